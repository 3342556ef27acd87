import json

from hypothesis import given, settings
from hypothesis import strategies as st
from support import EVERY_KIND, QUICK_TYPE

import quizgen as qg
from quizgen.exam.file.loading import load_plan
from quizgen.exam.file.schema import ExamFile, QuestionTable
from quizgen.model.answers import Multiple, Numeric, Option
from quizgen.model.exam import Paper, Seat
from quizgen.model.question import Part, Question
from quizgen.model.scoring import Scoring
from quizgen.model.serial import from_plain, to_json

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
numbers = st.floats(-1e6, 1e6)


@seeded
@given(numbers, st.integers(0, 4), st.sampled_from(".,"))
def test_a_number_is_read_back_with_either_decimal_mark(value, decimals, mark):
    answer = Numeric(round(value, decimals), 0, decimals)
    assert answer.read(f" {answer.spelling().replace('.', mark)} ") == answer.value


@seeded
@given(st.permutations("ABCD"), st.integers(1, 4), st.sampled_from(["", " ", ", "]))
def test_ticks_earn_the_same_in_any_order_and_case(letters, count, separator):
    answer = EVERY_KIND.parts[1].answer
    assert answer.credit(separator.join(letters[:count]).lower()) == answer.credit("".join(sorted(letters[:count])))


@seeded
@given(st.lists(st.lists(st.floats(-5, 5), max_size=4), max_size=5))
def test_a_floor_for_each_question_never_costs_points(questions):
    assert Scoring(floor="question").total(questions) >= Scoring(floor="exam").total(questions) >= 0


@seeded
@given(st.text(), st.lists(st.tuples(numbers, numbers), min_size=1, max_size=5), numbers)
def test_a_paper_survives_the_record(text, xy, value):
    figure = qg.Figure(
        [qg.Panel(qg.View((0, 1), (0, 1)), [qg.Points(xy), qg.Lines([xy * 2]), qg.Label(xy[0], text)])], text
    )
    parts = (Part(text, Numeric(value, 0.5, 2)), Part("?", Multiple((Option(text, text), Option("b")), "A")))
    questions = (Question("a.b", text, text, parts, figure, options={"n": 1, "yes": True, "text": text}), EVERY_KIND)
    paper = Paper(Seat(0, text, text, {text: text}), "CODE", questions, (1, 0))
    assert from_plain(json.loads(to_json(paper)), Paper) == paper


def entries(model):
    scalars = st.one_of(st.booleans(), st.integers(-2, 3), st.floats(-2, 3), st.text("aB1$\\{ ", max_size=5))
    values = st.one_of(
        scalars, st.lists(scalars, max_size=3), st.sampled_from(["numeric", "single", "ordering", "pca"])
    )
    return st.dictionaries(
        st.sampled_from([field.alias or name for name, field in model.model_fields.items()]), values, max_size=2
    )


@settings(seeded, max_examples=200)
@given(entries(ExamFile), entries(QuestionTable), st.sampled_from([{"type": QUICK_TYPE}, {"text": "?", "answer": 1}]))
def test_an_exam_file_loads_or_is_refused_by_name(tmp_path_factory, top, question, base):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    lines = [[f"{key} = {json.dumps(value)}" for key, value in table.items()] for table in (top, base | question)]
    path.write_text("\n".join([*lines[0], "[[question]]", *lines[1]]))
    try:
        assert load_plan(path, None, 1, ()).exam.slots
    except qg.QuizgenError as error:
        assert str(error).startswith(str(path))
