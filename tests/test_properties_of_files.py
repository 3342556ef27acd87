"""Users' text, the exam file and grading.toml. The checks of benchmarks/fuzz.py are run here on a few inputs."""

import math
import random
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import fuzz_targets
import pytest
from exam_files import own_question
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

import quizgen as qg
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.loading import plan_of
from quizgen.exam.file.source import Source
from quizgen.exam.file.tables import validated
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.scale import read_scale
from quizgen.model.exam import Seat
from quizgen.model.results import Result
from quizgen.render import markdown
from quizgen.render.maths.formula import typeset
from quizgen.render.proof import check_text

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)
TWO_PLACES = [
    *("@ + @", r"\frac{@}{@}", "{@}^{@}", "{@}_{@}", r"\left| @ \right| * @", r"\sqrt{@} < @", r"\hat{@} \bm{@}"),
    *(r"\binom{@}{@}", r"\norm{@}_{@}", r"\begin{pmatrix} @ \\ @ \end{pmatrix}", r"\text{7 $@$} @"),
]
SETTINGS = ["@", "Let @ be *it*.", "**@**", "- @\n- two", "| a | b |\n|-|-|\n| @ | c |", "a\tb\n@\tc", "> @"]


def filled(template, *pieces):
    for piece in pieces:
        template = template.replace("@", piece, 1)
    return template


formulas = st.recursive(
    st.sampled_from("123456"), lambda inner: st.builds(filled, st.sampled_from(TWO_PLACES), inner, inner), max_leaves=5
)


def digits_in(text):
    return re.findall("[0-9]", unicodedata.normalize("NFKC", text))


@seeded
@given(formulas, st.sampled_from(SETTINGS), st.sampled_from(["$@$", r"\(@\)", "$$@$$"]))
def test_a_formula_is_found_whole_and_prints_every_digit_in_its_order(tex, setting, delimiters):
    text = filled(setting, filled(delimiters, tex))
    check_text(text)
    assert [found for found, _ in markdown.formulas(text)] == [tex]
    page = etree.fromstring(f"<div>{markdown.to_html(text)}</div>")
    assert digits_in("".join(page.itertext())) == digits_in(typeset(tex).text) == digits_in(tex)


def test_a_formula_that_would_lose_its_end_is_refused():
    with pytest.raises(qg.QuizgenError, match="twice in a row"):
        check_text(r"$a \not\not= b$")


def test_the_language_of_a_fence_cannot_break_the_xml():
    assert etree.fromstring(markdown.to_html("~~~\uffff\nx\n~~~")).findtext("code") == "x\n"


def plan_from(text):
    return plan_of(Source(Path("exam.toml"), text), Assets(Path()), None, 1, ())


def only_answer(text):
    return plan_from(text).exam.slots[0].fixed.parts[0].answer


@seeded
@given(st.integers(-(10**12) + 1, 10**12 - 1), st.integers(0, 10))
@example(999_999_999_998, 0)
@example(1_234_567_890_123 // 10, 9)
def test_an_own_number_is_the_key_and_its_neighbour_is_not(digits, decimals):
    number = Decimal(digits).scaleb(-decimals)
    answer = only_answer(f'question = [{{ text = "?", kind = "numeric", answer = {number:f} }}]')
    assert Decimal(answer.spelling()) == number
    assert answer.credit(f"{number:f}") == 1
    assert answer.credit(f"{number + Decimal(1).scaleb(-answer.decimals):f}") == 0


def test_a_table_with_lists_in_its_cells_is_refused():
    with pytest.raises(qg.QuizgenError, match="in equal rows"):
        only_answer(own_question("?", "table", answer=[1, [2, [3]]]))


@pytest.mark.parametrize("key", ["logo", "font", "translations", "type_folders"])
def test_a_name_that_no_file_can_have_is_refused_at_its_line(key):
    with pytest.raises(qg.QuizgenError, match=rf"line 1 \({key}\)"):
        plan_from(f'{key} = "{"a" * 290}"\n{own_question("?")}')


def test_a_number_too_small_for_any_decimals_does_not_become_zero():
    with pytest.raises(qg.QuizgenError, match=r"line 4 .* smaller unit"):
        only_answer(own_question("?", "numeric", answer=2e-12))


@seeded
@given(st.lists(st.sampled_from(["A", "b", "C", "yes", "1", "B or C"]), min_size=2, unique=True), st.data())
def test_an_own_choice_has_the_named_option_as_its_key_or_is_queried(options, data):
    right = data.draw(st.sampled_from(options))
    letters = "ABCDEF"[: len(options)]
    text = own_question("?", "single", options=options, answer=right)
    if right.upper() in set(letters) - {letters[options.index(right)]}:
        with pytest.raises(qg.QuizgenError, match="one option's text and another's letter"):
            only_answer(text)
    else:
        answer = only_answer(text)
        assert answer.option(answer.key).text == right


@seeded
@given(st.lists(st.sampled_from(["plain", "remark", "long text", "parts"]), min_size=1, max_size=4), st.data())
def test_a_mistake_is_reported_at_its_own_line(sorts, data):
    entries = {
        "plain": 'text = "?"\nkind = "open"\nlines = 3',
        "remark": '# lines = 2\ntext = "?"\n\nkind = "open"\nlines = 3  # [[question]]',
        "long text": "text = '''\nRun this:\nlines = 5\n[x]\n'''\nkind = 'open'\nlines = 3",
        "parts": 'text = "?"' + '\n[[question.part]]\nprompt = "?"\nkind = "open"\nlines = 3' * 2,
    }
    lines = "".join(f"[[question]]\n{entries[sort]}\n" for sort in sorts).splitlines()
    spoilt = data.draw(st.sampled_from([index for index, line in enumerate(lines) if line.startswith("lines = 3")]))
    lines[spoilt] = "lines = -1"
    with pytest.raises(qg.QuizgenError, match=f"line {spoilt + 1} "):
        plan_from("\n".join(lines))


@seeded
@given(st.integers(0, 90), st.integers(2, 99), st.sampled_from(["up", "down", "nearest"]), st.booleans())
@example(45, 50, "down", False)
def test_a_grade_lies_on_the_lines_of_its_scale(thirds, passing, rounding, less_is_better):
    worst, best = (6, 1) if less_is_better else (1, 6)
    table = f'worst = {worst}, best = {best}, step = 0.1, through = [[{passing}, 4]], rounding = "{rounding}"'
    source = Source(Path("grading.toml"), f"grade = {{ {table} }}")
    scale = read_scale(source, validated(source, schema.File, schema.FORMAT))

    percent = Fraction(100 * thirds, 90)
    steps_to_pass = 10 * abs(4 - worst)
    if percent <= passing:
        steps = steps_to_pass * percent / passing
    else:
        steps = steps_to_pass + (50 - steps_to_pass) * (percent - passing) / (100 - passing)
    whole = {"up": math.ceil(steps), "down": math.floor(steps), "nearest": math.floor(steps + Fraction(1, 2))}[rounding]
    grade = scale.grade(Result(Seat(), "", {}, sum([1 / 3] * thirds), 30))
    assert Fraction(grade) == worst + Fraction(whole, 50) * (best - worst)


@pytest.mark.parametrize(
    ("name", "inputs", "longest"),
    [
        *((name, 300, 4) for name in ("answers", "formulas", "working")),
        *((name, 60, 8) for name in ("tex", "markdown")),
        *((name, 20, 8) for name in ("exam-file", "grading-file")),
    ],
)
def test_what_the_fuzzer_checks(tmp_path, name, inputs, longest):
    decode, check = fuzz_targets.target(name, tmp_path)
    chance = random.Random(1)
    texts = [decode(chance.randbytes(chance.randint(1, longest))) for _ in range(inputs)]
    assert {fuzz_targets.is_read(check, text) for text in texts} == {True, False}
