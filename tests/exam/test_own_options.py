"""Shuffling an instructor's options must not change what they mean."""

import pytest
from exam_files import build_text, own_question
from lxml import etree

import quizgen as qg

KERNELS = ["RBF", "Linear", "Polynomial"]


def orders(tmp_path, options, **keys):
    """The different orders on twelve papers, whose keys all name the first option."""
    entry = own_question(keys.pop("text", "Which?"), "single", options=options, answer=options[0], **keys)
    answers = [paper.questions[0].parts[0].answer for paper in build_text(tmp_path, entry, versions=12).papers()]
    assert {answer.option(answer.key).text for answer in answers} == {options[0]}
    return {tuple(option.text for option in answer.options) for answer in answers}


@pytest.mark.parametrize(
    "last",
    [
        "None of the above",
        "**All** of the above.",
        "none of these",
        "Neither",
        "Ni l’un ni l’autre",
        "All answers are correct",
        "Aucune des réponses ci-dessus",
        "Keine der genannten",
        "Ninguna de las anteriores",
        "Nessuna delle precedenti",
        "Geen van bovenstaande",
        "Todas as alternativas acima",
    ],
)
def test_an_option_about_the_others_stays_in_place(tmp_path, last):
    found = orders(tmp_path, [*KERNELS, last])
    assert {order[-1] for order in found} == {last}
    assert len(found) > 2


def test_no_option_crosses_all_of_the_above(tmp_path):
    found = orders(tmp_path, ["RBF", "Linear", "All of the above", "Median", "Mode"])
    assert {frozenset(order[:2]) for order in found} == {frozenset(["RBF", "Linear"])}
    assert len(found) == 4


@pytest.mark.parametrize(
    "naming",
    [
        "Both A and B",
        "A and C only",
        "(a) and (b)",
        "a or b",
        "A, B",
        "A & C",
        "$A$ and $B$",
        "Only B",
        "A is right but not Linear",
        "Same as (b), but slower",
        "A et B",
        "Les deux premières réponses",
        "Die ersten beiden",
        "Same as above, but with momentum",
        "Options 1 and 2",
        "The first two",
        "d) Sigmoid",
    ],
)
def test_options_that_name_a_letter_keep_their_order_and_the_build_says_so(tmp_path, caplog, naming):
    assert orders(tmp_path, [*KERNELS, naming]) == {(*KERNELS, naming)}
    assert "line 1 (question 1): the options keep their order" in caplog.text


@pytest.mark.parametrize(
    "keys", [{"solution": "B is no kernel."}, {"solution": "The last option fails."}, {"text": "Is option C right?"}]
)
def test_a_question_or_solution_that_names_a_letter_keeps_the_order(tmp_path, keys):
    assert orders(tmp_path, KERNELS, **keys) == {tuple(KERNELS)}


@pytest.mark.parametrize(
    "ordinary",
    [
        "A linear kernel",
        "Increase $C$",
        "$P(A|B)$",
        "It is a kernel",
        "Points above the line",
        "f(a) grows",
        "Les deux premières composantes",
    ],
)
def test_ordinary_options_are_shuffled(tmp_path, caplog, ordinary):
    assert len({order.index(ordinary) for order in orders(tmp_path, [*KERNELS, ordinary])}) > 2
    assert caplog.messages == []


@pytest.mark.parametrize("pin", ["Linear", "b", ["B"]])
def test_any_option_can_be_pinned(tmp_path, pin):
    assert orders(tmp_path, KERNELS, pin=pin) == {tuple(KERNELS), tuple(KERNELS[::-1])}


def test_a_pin_belongs_to_its_part(tmp_path):
    part = '[[question.part]]\nprompt = "Which?"\nkind = "multiple"\noptions = ["x", "y", "z"]\nanswer = ["x"]\n'
    papers = list(build_text(tmp_path, f'[[question]]\ntext = "Two."\n{part}{part}pin = "x"', versions=12).papers())
    first_keys, second_keys = zip(*(paper.questions[0].key for paper in papers), strict=True)
    assert (set(first_keys), set(second_keys)) == ({"A", "B", "C"}, {"A"})


def test_a_pin_must_name_an_option(tmp_path):
    with pytest.raises(qg.QuizgenError, match=r"line 6 \(question 1, pin\).*Did you mean 'Linear'"):
        orders(tmp_path, KERNELS, pin="Liner")


def test_none_of_the_above_ends_a_matching(tmp_path):
    entry = own_question("Match.", "matching", options=["Zero"]) + 'answer = { x = "None of the above", y = "One" }'
    answers = [paper.questions[0].parts[0].answer for paper in build_text(tmp_path, entry, versions=6).papers()]
    assert {(answer.options[-1].text, answer.key[0]) for answer in answers} == {("None of the above", "C")}


def test_every_option_may_be_right_in_every_format(tmp_path):
    entry = own_question("Which?", "multiple", options=KERNELS, answer=KERNELS)
    record = build_text(tmp_path, entry, "pdf,solutions,html,json,moodle,canvas,qti21")
    answer = next(record.papers()).questions[0].parts[0].answer
    assert (answer.credit("ABC"), answer.credit("B")) == (1, pytest.approx(1 / 3))
    assert etree.parse(tmp_path / "out/lms/moodle.xml").xpath("//answer/@fraction") == ["33.33333"] * 3
