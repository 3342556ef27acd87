"""What must hold of any input to each of quizgen's parsers. fuzz.py searches for breaches; the tests try a few."""

import math
import re
import unicodedata
import warnings
import zlib
from functools import partial

import numpy as np
from fuzz_inputs import ANSWERS, EXAM, FORMULAS, MARKDOWN, MARKER, RULINGS, TEX, WORKING, mutated, spelt
from lxml import etree

import quizgen as qg
from quizgen.engine.working import WrongWorking, results_in
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.loading import load_plan
from quizgen.grading.marking import Marker
from quizgen.grading.responses import read_responses
from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Option, Ordering, Unreadable, numbers_of
from quizgen.model.expressions import parsed
from quizgen.model.record import Record
from quizgen.model.results import columns
from quizgen.render import markdown
from quizgen.render.proof import has_lost_backslash

LONGEST_MESSAGE = 600
_HIDES_ITS_ARGUMENT = re.compile(r"```|~~~|\\(label|def|newcommand|href|style|hspace|kern|genfrac)")
_BUILT_ONE_IN = 4  # of the exam files that load, since a build takes far longer than the loading
_OPTIONS = tuple(map(Option, "pqrs"))
_CLOSED = (
    Choice(_OPTIONS, "B"),
    Multiple(_OPTIONS, "AC"),
    Ordering(_OPTIONS, "CABD"),
    Matching(_OPTIONS, "DA", ("one", "two")),
    Numeric(0.75, 0.005, 2, unit="%"),
    Numeric(1250, 0, 0, decimal_mark=","),
)
_VALUES = {"x": 2.0, "y": -0.5, "v": np.array([1.0, 0.0]), "A": np.array([[1.0, 2.0], [3.0, 4.0]]), "t": "text"}


def is_read(check, text):
    """False if it is refused properly. Any exception is a fault, and so is a library's warning."""
    try:
        with warnings.catch_warnings(action="error"):
            check(text)
    except (qg.QuizgenError, Unreadable, WrongWorking) as refusal:
        assert 0 < len(str(refusal)) < LONGEST_MESSAGE + len(text), "a long message"
        return False
    return True


def answers(text):
    readable = [answer for answer in _CLOSED if is_read(answer.credit, text)]
    if not readable:
        raise Unreadable("as any kind")
    for answer in readable:
        assert 0 <= answer.credit(text) <= 1
        if isinstance(answer, Numeric):
            assert math.isfinite(answer.read(text))
        elif answer.credit(text) == 1:
            assert set(re.findall(r"\w", text.upper())) == set(answer.key)


def formulas(text):
    for entry in np.ravel(np.array(parsed(text).value(_VALUES), dtype=object)):
        assert isinstance(entry, str) or abs(entry) < 1e100


def working(text):
    results_in(f"${text}$")


def users_text(text, folder):
    """What the proofreader lets through becomes well-formed HTML, with no letter lost and no markup of the user's."""
    if has_lost_backslash(text):
        raise qg.QuizgenError("The exam file refuses it.")
    Assets(folder).proofread(text)
    for maths in (markdown.mathml.markup, markdown.tex_delimited):
        page = etree.fromstring(f"<div>{markdown.to_html(text, math=maths)}</div>")
        assert not page.xpath("//script | //a | //*[@href or @onclick]")
        if not _HIDES_ITS_ARGUMENT.search(text):
            assert unicodedata.normalize("NFKC", "".join(page.itertext())).count(MARKER) >= text.count(MARKER), "lost"
    markdown.to_plain(text)


def exam_file(text, folder):
    """A file that loads can be built, and its keys earn full credit."""
    path = folder / "exam.toml"
    path.write_text(text, encoding="utf-8")
    load_plan(path, None, 1, ())
    if zlib.crc32(text.encode()) % _BUILT_ONE_IN:
        return
    built = qg.build(path, formats="solutions,html,moodle", seed=1, output=folder / "built", force=True, jobs=1)
    for column in columns(next(Record.open(built).papers())):
        if key := column.answer.spelling():
            assert column.answer.credit(key) == 1
        assert all(math.isfinite(number.tolerance) for number in numbers_of(column.answer))


def sat_exam(folder):
    """Its record, and one student's answers."""
    (folder / "exam.toml").write_text(mutated(EXAM, b""), encoding="utf-8")
    record = Record.open(qg.build(folder / "exam.toml", formats="json", seed=1, output=folder / "built", jobs=1))
    paper = next(record.papers())
    cells = {column.name: column.answer.spelling() or "1" for column in columns(paper)} | {"1": "A"}
    (folder / "responses.csv").write_text(
        f"student,version,{','.join(cells)}\n7,{paper.code},{','.join(cells.values())}"
    )
    return record, read_responses(folder / "responses.csv", record.columns())


def grading_file(text, folder, record, responses):
    (folder / "grading.toml").write_text(text, encoding="utf-8")
    marker = Marker.of(record, folder)
    [result] = marker.mark_entries(marker.mark(responses, "responses.csv"))
    assert 0 <= result.points <= result.most
    grade = marker.rulings.scale.grade(result)
    assert grade in marker.rulings.scale.names or not grade or math.isfinite(float(grade))


def target(name, folder):
    """The way from the fuzzer's bytes to a text, and the check of that text."""
    match name:
        case "answers":
            return partial(spelt, ANSWERS), answers
        case "formulas":
            return partial(spelt, FORMULAS), formulas
        case "working":
            return lambda data: f"{spelt(WORKING, data)} = 2", working
        case "tex":
            return lambda data: f"${spelt(TEX, data)}$", partial(users_text, folder=folder)
        case "markdown":
            return partial(spelt, MARKDOWN), partial(users_text, folder=folder)
        case "exam-file":
            return partial(mutated, EXAM, keeps_one_question=True), partial(exam_file, folder=folder)
    record, responses = sat_exam(folder)
    return partial(mutated, RULINGS), partial(grading_file, folder=folder, record=record, responses=responses)
