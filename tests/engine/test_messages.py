"""Words are filled in after verification, through one lookup."""

import pytest

import quizgen as qg
from quizgen.engine.generate import Job
from quizgen.engine.inventory import check_replacements
from quizgen.engine.lookup import ORIGINAL, Lookup
from quizgen.engine.symbols import SYMBOLS
from quizgen.model.exam import Wording

TEXT = qg.Messages(
    title="Extremes",
    stem=r"""Here are $\samples = 3$ numbers:
        {{ numbers | listing }}.""",
    reminder="To compare two numbers, subtract them.",
    ask={"largest": "Which is the **largest**?", "smallest": "Which is the **smallest**?"},
    place={"first": "The first.", "second": "The second.", "third": "The third."},
    why="That is {{ value }}.",
)
PLACES = ["first", "second", "third"]


def by_sorting(shown):
    order = sorted(PLACES, key=lambda place: shown["numbers"][PLACES.index(place)])
    return qg.Computed(TEXT.place[order[-1 if shown.part.prompt.name == "largest" else 0]])


@qg.question_type("test.extremes", TEXT, style="concept")
def extremes(draw):
    asked = draw.key(["largest", "smallest"])
    numbers = draw.shuffled([2, 5, 7])
    key = PLACES[numbers.index(7 if asked == "largest" else 2)]
    options = {TEXT.place[place]: TEXT.why(value=value) for place, value in zip(PLACES, numbers, strict=True)}
    return qg.Draft(
        [qg.choice(TEXT.ask[asked], options, TEXT.place[key], check=by_sorting)], given={"numbers": numbers}
    )


def drawn(seed=0, **messages):
    return Job(extremes, {}, (seed,), Wording(messages=messages)).run()


def test_a_message_spells_its_id_and_never_its_words():
    assert "largest" in TEXT.ask.largest
    assert "Which" not in TEXT.ask.largest
    assert TEXT.why(value=1) == TEXT.why(value=1) != TEXT.why(value=2)


def test_a_message_cannot_be_spliced_into_a_string():
    with pytest.raises(ValueError, match="Give it to a template as a value"):
        ORIGINAL.fill(f"Now: {TEXT.ask.largest}")


def test_symbols_come_from_the_table_and_wrapped_lines_are_joined():
    stem = TEXT.stem(numbers=[1, 2])
    assert ORIGINAL.fill(stem) == "Here are $M = 3$ numbers: 1 and 2."
    assert Lookup(symbols=SYMBOLS | {"samples": "n"}).fill(stem) == "Here are $n = 3$ numbers: 1 and 2."


def test_a_closed_book_leaves_out_the_reminder_and_nothing_else():
    open_book, closed_book = (qg.generate(extremes, seed=1, closed_book=closed) for closed in (False, True))
    assert open_book.stem == f"{closed_book.stem} To compare two numbers, subtract them."
    assert open_book.parts == closed_book.parts


def test_each_drawn_wording_is_replaced_by_its_own_text_and_keeps_its_key():
    french = {"ask.largest": "Le plus grand ?", "ask.smallest": "Le plus petit ?", "place.first": "Le premier."}
    prompts = {}
    for seed in range(8):
        original, replaced = drawn(seed), drawn(seed, **french)
        prompts[original.parts[0].prompt] = replaced.parts[0].prompt
        assert replaced.key == original.key
        assert "Le premier." in [option.text for option in replaced.parts[0].answer.options]
        assert replaced.parts[0].basis == "instructor"
    assert prompts == {"Which is the **largest**?": "Le plus grand ?", "Which is the **smallest**?": "Le plus petit ?"}


def test_a_part_stays_verified_if_only_its_solution_is_reworded():
    assert drawn(why="It is {{ value }}.").parts[0].basis == "verified"


@pytest.mark.parametrize(
    ("replacements", "complaint"),
    [
        ({"ask.larger": "Which?"}, "Did you mean 'ask.largest'"),
        ({"ask.smallest": "Which is the **largest**?"}, "would read the same"),
        ({"place.first": "One.", "place.second": "One."}, "would read the same"),
        ({"stem": "Here are three numbers."}, "must keep {{ numbers }}"),
        ({"ask.largest": "Is it {{ value }}?"}, "no placeholder 'value'"),
        ({"why": " "}, "is empty"),
    ],
)
def test_a_replacement_that_could_move_a_key_is_refused(replacements, complaint):
    with pytest.raises(qg.QuizgenError, match=complaint):
        check_replacements(extremes, replacements)


def test_a_check_cannot_close_over_the_sampler():
    key = 2
    with pytest.raises(ValueError, match="outside the sampler"):
        qg.numeric("?", key, slips={}, check=lambda shown: qg.Computed(key))
    with pytest.raises(ValueError, match="outside the sampler"):
        qg.numeric("?", key, slips={}, check=lambda shown, key=key: qg.Computed(key))


def doubled(shown):
    return qg.Computed(2 * shown["r"])


def doubling(stem="Let $r = {{ r }}$.", slips=None, explain="working", check=doubled):
    text = qg.Messages(title="Doubling", stem=stem, ask="Double it.", working=r"$2 \cdot {{ r }} = {{ answer }}$")

    @qg.question_type("own.doubling", text, style="calculation")
    def sampler(draw):
        part = qg.numeric(text.ask, 6, decimals=0, slips=slips or {}, explain=text.get(explain, ""), check=check)
        return qg.Draft([part], given={"r": 3}, work={"twice": 6})

    return sampler


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        ({"stem": "Let $r = {{ r * r }}$."}, "'r' is 3, which is never printed"),
        ({"stem": r"Let $r = \frac{{{ r }}}{1}$."}, "put a space between a brace and a placeholder"),
        ({"slips": [5, 9]}, "slips maps each mistake"),
        ({"explain": "none"}, "part 1 needs explain="),
        ({"check": None}, "part 1 has no second solution"),
        ({"check": lambda shown: qg.Computed(shown["twice"])}, "put 'twice' in given"),
    ],
)
def test_a_newcomers_mistake_is_named_with_its_fix(mistake, complaint):
    assert qg.generate(doubling(), seed=1).key == ("6",)
    with pytest.raises(qg.QuizgenError, match=complaint):
        qg.generate(doubling(**mistake), seed=1)


def test_a_sentence_after_a_table_is_no_cell_of_it():
    text = qg.Messages(counts="{{ rows | table }}", note="Count them.")
    joined = qg.sentences(text.note, qg.paragraphs(text.counts(rows=[["a"], [1]])), text.note)
    assert ORIGINAL.fill(joined).endswith("|\n\nCount them.")


def test_a_misconception_has_one_id_in_every_variant():
    variants = [qg.generate("soft-kmeans.responsibility", seed=seed).parts[1].answer.slips for seed in (1, 2)]
    first, second = ({slip.why_id: slip.why for slip in slips} for slips in variants)
    ids = {"update_slip.omitted", "update_slip.plain_mean", "update_slip.count", "update_slip.undivided"}
    assert first.keys() == second.keys() == ids
    assert first != second
