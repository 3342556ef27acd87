"""An instructor's own questions with variables."""

import math
import re

import pytest
from exam_files import build_text

import quizgen as qg
from quizgen.model.expressions import parsed

PRECISION = """
[[question]]
variables = { tp = "20..60", fp = "5..30", cost = [2, 5, 10] }
require = "tp > fp"
text = 'Of the samples flagged, {{ tp }} are positive and {{ fp }} are not. Find the precision.'
kind = "numeric"
formula = "tp / (tp + fp)"
decimals = 2
"""
NEURON = """
[[question]]
variables = { w = { each = "1..4", size = 2 }, x = [[1, -2], [3, 1]], b = "-1.0..1.0 step 0.5" }
derived = { products = "w * x" }
text = 'Weights {{ w }}, input {{ x }} and bias {{ b }}.'
[[question.part]]
prompt = "Products?"
kind = "table"
name = "p"
formula = "products"
decimals = 0
[[question.part]]
prompt = "Score?"
kind = "numeric"
name = "z"
formula = "sum(p) + b"
decimals = 1
slips = { 'Forgets {{ b }}.' = "sum(p)" }
solution = 'It is {{ answer }}.'
[[question.part]]
prompt = "Sign?"
kind = "single"
options = ["plus", "minus"]
formula = "'A' if z > 0 else 'B'"
"""


def questions(folder, text, versions=12, **settings):
    return [paper.questions[0] for paper in build_text(folder, text, versions=versions, **settings).papers()]


def numbers_in(text):
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def test_each_paper_has_its_own_numbers_and_their_key(tmp_path):
    drawn = questions(tmp_path, PRECISION, versions=30)
    assert len({question.stem for question in drawn}) > 25
    for question in drawn:
        tp, fp = numbers_in(question.stem)
        assert 20 <= tp <= 60 and 5 <= fp < tp
        assert question.parts[0].answer.value == pytest.approx(tp / (tp + fp), abs=0.00501)
        assert question.parts[0].basis == "instructor"


def test_every_variant_is_exported_and_late_papers_leave_the_others_alone(tmp_path):
    first = questions(tmp_path, PRECISION, versions=3)
    assert (tmp_path / "out/questions.json").read_text(encoding="utf-8").count("samples flagged") == 3
    later = questions(tmp_path, PRECISION, versions=2, add=True, force=False, formats=None)
    assert later[:3] == first
    assert len(later) == 5


def test_same_for_all(tmp_path):
    assert len({question.stem for question in questions(tmp_path, PRECISION + "same_for_all = true")}) == 1


def test_vectors_slips_choices_and_follow_through(tmp_path):
    for question in questions(tmp_path, NEURON):
        w1, w2, x1, x2, b = numbers_in(question.stem)
        table, score, sign = question.parts
        z = w1 * x1 + w2 * x2 + b
        assert [cell.value for cell in table.answer.cells] == [w1 * x1, w2 * x2]
        assert (score.answer.value, score.explanation) == (z, f"It is {z:.1f}.")
        assert [(slip.value, numbers_in(slip.why)) for slip in score.answer.slips] == [(z - b, [b])]
        assert parsed(score.answer.follows).value({"a1": 10, "a2": 20}) == 30 + b
        assert sign.answer.option(sign.answer.key).text == ("plus" if z > 0 else "minus")


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("{{ n }} and {{ n / 8 }} and {{ n / 7 | dp(1) }}", "−12 and −1.5 and −1.7"),
        ("${{ n }}^2 + 3 - {{ n }}$", "${(-12)}^2 + 3 - {(-12)}$"),
        (r"$\frac{{ -n }}{{ 34 }} x^{{ -n }} {{ n | signed }}$", r"$\frac{12}{34} x^{12} - 12$"),
        ("$2{{ -n }} + {{ n }}{{ 3 }} + (1){{ n }} = {{ n }}x$", "$2{(12)} + {(-12)}{(3)} + (1){(-12)} = {-12}x$"),
        (r"$\frac{{{ n }}}{2}$", r"$\frac{{-12}}{2}$"),
        ("{{ [n, 1] }} `{{ n }}` {{ word }}", "$({-12}, 1)$ `-12` ridge"),
    ],
)
def test_placeholders(tmp_path, written, printed):
    text = f"[[question]]\nvariables = {{ n = -12, word = ['ridge'] }}\nkind = 'open'\ntext = '{written}'"
    assert questions(tmp_path, text, versions=1)[0].stem == printed


def test_a_key_may_not_rest_on_digits_that_are_not_printed(tmp_path):
    text = """[[question]]
        variables = { "µ" = "1..5" }
        derived = { p = "µ / 7" }
        text = 'Find $-ln {{ p | dp(2) }}$.'
        kind = "numeric"
        formula = "-ln(p)"
        decimals = 3"""
    with pytest.raises(qg.QuizgenError, match=r"line 4 .*'p' is printed rounded"):
        build_text(tmp_path, text)
    for question in questions(tmp_path, text.replace("µ / 7", "round(µ / 7, 2)"), versions=3):
        assert question.parts[0].answer.accepts(-math.log(numbers_in(question.stem)[0]))


def test_a_trace_follows_through_within_itself(tmp_path):
    text = """[[question]]
        variables = { start = "11..19" }
        text = "From {{ start }}."
        kind = "table"
        name = "w"
        formula = "[2 * start, 2 * w[0], w[0] + w[1]]"
        decimals = 0"""
    (question,) = questions(tmp_path, text, versions=1)
    (start,) = numbers_in(question.stem)
    cells = [(cell.value, cell.follows) for cell in question.parts[0].answer.cells]
    assert cells == [(2 * start, ""), (4 * start, "(2 * a1)"), (6 * start, "(a1 + a2)")]


def test_answer_is_a_slips_own_number_and_a_choices_text(tmp_path):
    text = NEURON.replace("Forgets {{ b }}", "Gets {{ answer }}") + "solution = 'So {{ answer }}.'"
    drawn = questions(tmp_path, text)
    for _, score, sign in (question.parts for question in drawn):
        assert numbers_in(score.answer.slips[0].why) == [score.answer.slips[0].value]
        assert sign.explanation == f"So {sign.answer.option(sign.answer.key).text}."
    assert len({question.parts[2].answer.options for question in drawn}) == 2


def test_text_without_variables_is_left_alone(tmp_path):
    text = "[[question]]\nkind = 'open'\ntext = 'Is $x^{{2}}$ like {{ x }}?'"
    assert questions(tmp_path, text, versions=1)[0].stem == "Is $x^{{2}}$ like {{ x }}?"


def test_a_fixed_question_can_have_a_table_and_follow_through(tmp_path):
    text = """[[question]]
        text = "Fixed."
        part = [
            { prompt = "A?", kind = "table", answer = [[1, 2.5], [3, 4]], name = "A" },
            { prompt = "Trace?", kind = "numeric", formula = "A[0][0] + A[1][1]", decimals = 0 },
        ]"""
    (question,) = questions(tmp_path, text, versions=1)
    assert question.key == ("1.0; 2.5; 3.0; 4.0", "5")
    assert question.parts[1].answer.follows == "(a1 + a4)"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("tp > fp", "tp > 100", r"line 4 .*none of 1,000 draws.*'tp > 100' is false"),
        ("tp > fp", "tp", r"line 4 .*must be one comparison"),
        ("tp / (tp + fp)", "9^9^9^9", r"line 7 .*over 1e100"),
        ("tp / (tp + fp)", "tp / (fp - fp)", r"line 7 .*divides by zero"),
        ("tp / (tp + fp)", "tp / (tp + fq)", r"line 7 .*no value called 'fq'"),
        ("tp / (tp + fp)", "__import__('os')", r"line 7 .*no function"),
        ("tp / (tp + fp)", "tp / 1e6", r"line 7 .*writing 0 would earn"),
        ("tp / (tp + fp)", "[tp, fp]", r"line 7 .*kind = \"table\""),
        ("tp / (tp + fp)", "tp > fp", r"line 7 .*must give a number"),
        ("decimals = 2", "", r"line 7 .*Add decimals"),
        ("decimals = 2", "decimals = 2\nanswer = 1", r"line 7 .*not both"),
        ("decimals = 2", "decimals = 2\nslips = { same = 'tp / (fp + tp)' }", r"line 9 .*gives the right answer"),
        ("{{ fp }}", "{{ fn }}", r"line 5 .*no value called 'fn'"),
        ("{{ fp }}", "{{ fp }", r"line 5 .*second closing brace"),
        ("{{ fp }}", "{{ answer }}", r"line 5 .*no value called 'answer'"),
        ("{{ fp }}", "{{ 9^9^9^9 }}", r"line 5 .*over 1e100"),
        ("{{ fp }}", "{{ fp | upper }}", r"line 5 .*no filter"),
        ("20..60", "60..20", r"line 3 .*smaller end first"),
        ("20..60", "20-60", r"line 3 .*Write a range"),
        ("cost =", "lambda =", r"line 3 .*lambda_"),
        ("[2, 5, 10]", "[2, 'a']", r"line 3 .*only numbers"),
        ("[2, 5, 10]", "{ each = '1..2', size = 1000000000 }", r"line 3 .*36 entries"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, old, new, complaint):
    with pytest.raises(qg.QuizgenError, match=complaint):
        build_text(tmp_path, PRECISION.replace(old, new))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (PRECISION.replace("(tp + fp)", "(tp + cost)"), "'cost', which students never see"),
        (NEURON.replace("sum(p) + b", "sum(p) + b if p[0] > 0 else b"), "no follow-through marks"),
        (PRECISION.replace("{{ fp }}", "{{ fp / 7 }}"), "is printed rounded"),
        (PRECISION.replace("tp / (tp + fp)", "tp % 2 * fp"), "writing 0 earns"),
        (NEURON.replace('"w * x"', '"w * x / 3"').replace("sum(p) + b", "9 * sum(p) + b"), "the rounded answers"),
    ],
    ids=["unprinted", "decision", "rounded", "zero", "rounding"],
)
def test_what_would_be_unfair_is_pointed_out(tmp_path, caplog, text, warning):
    build_text(tmp_path, text)
    assert warning in caplog.text


def test_two_spellings_of_one_letter_are_one_name(tmp_path):
    variables = '{ "\N{GREEK SMALL LETTER MU}" = "1..5", "\N{MICRO SIGN}" = "6..9" }'
    with pytest.raises(qg.QuizgenError, match="two values are called"):
        build_text(tmp_path, f'question = [{{ text = "?", kind = "open", variables = {variables} }}]')
