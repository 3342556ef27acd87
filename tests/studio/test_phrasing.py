"""The studio never sends an instructor to a flag or a command."""

import ast
import re
from functools import partial
from pathlib import Path

import pytest
from instructors import get

import quizgen
from quizgen.cli import main
from quizgen.errors import QuizgenError, in_the_studio
from quizgen.exam.people.delimited import encoding_advice
from quizgen.exam.workers import Workers
from quizgen.model.record import Record
from quizgen.studio.jobs import Job, Jobs

PACKAGE = Path(quizgen.__file__).parent
# No page translates an exam, so the studio has to name that command too.
COMMANDS = "|".join(set(main.commands) - {"translate", "studio"})
FLAG_OR_COMMAND = re.compile(rf"(^| )(--[a-z]|-[a-z]([ ,.]|$))| --$|\bquizgen ({COMMANDS})\b|\bthe command\b")
# The command line, the practice server, what only flags can get wrong, and the comments in grading.toml.
NEVER_ON_A_PAGE = ("cli/", "practice/server.py", "exam/api.py", "exam/previews.py", "grading/rulings/schema.py")
# Which argument of these is the command line's wording.
COMMAND_LINE_ARGUMENT = {"phrased": 0, "unsettled": 2}


def name_called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def texts_for_pages(node):
    """Every string but the docstrings and the command line's wordings."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    position = COMMAND_LINE_ARGUMENT.get(name_called(node))
    for child in ast.iter_child_nodes(node):
        if position is None or child is not node.args[position]:
            yield from texts_for_pages(child)


def phrased_on_import(node):
    """Such a wording would be chosen once, before any page is asked for."""
    if name_called(node) == "phrased":
        yield node.lineno
    for child in [node.args] if isinstance(node, ast.FunctionDef) else ast.iter_child_nodes(node):
        yield from phrased_on_import(child)


def faults(source):
    tree = ast.parse(source)
    return [*filter(FLAG_OR_COMMAND.search, texts_for_pages(tree)), *phrased_on_import(tree)]


def test_no_message_that_a_page_can_show_names_a_flag_or_a_command():
    sources = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    found = {name: faults(source) for name, source in sources.items() if not name.startswith(NEVER_ON_A_PAGE)}
    assert {name: texts for name, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    "source",
    [
        'def f(): raise QuizgenError(f"{path} is full. Give --force.")',
        'def f(): log.warning("Choose another with -o.")',
        'def f(): return phrased("Use `quizgen merge`.", studio="Use `quizgen merge`.")',
        'FIX = phrased("Give --replace.", studio="Grade afresh.")',
    ],
)
def test_the_search_finds_such_a_message(source):
    assert len(faults(source)) == 1


def test_a_request_gets_the_studios_advice_and_leaves_the_command_lines_alone(app, folder):
    app.add_url_rule("/unbuilt", "unbuilt", partial(Record.open, folder))
    assert "Choose another built exam." in get(app, "unbuilt").text
    with pytest.raises(QuizgenError, match="`quizgen build`"):
        Record.open(folder)


def open_record(folder, progress):
    Record.open(folder)


def test_a_jobs_process_gives_the_studios_advice(folder):
    jobs = Jobs()
    jobs.start(Job("Open", "/"), open_record, folder)
    jobs.wait()
    assert jobs.latest.error.endswith("Choose another built exam.")


def test_workers_give_the_advice_of_whoever_started_them():
    def advice():
        return set(Workers(jobs=2).map("Advising", encoding_advice, [(), ()], questions=0))

    with in_the_studio():
        assert advice() == {"Save it as CSV UTF-8."}
    assert advice() == {encoding_advice()}
