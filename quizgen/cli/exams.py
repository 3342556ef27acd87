"""Commands that write exams."""

from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import Any

import click

from quizgen.cli.shared import (
    PATH,
    encoding_option,
    folders_option,
    jobs_option,
    language_option,
    name_files,
    progress_bar,
)
from quizgen.exam.notices import counted

_EXPORTS = "pdf, solutions, html, proof, latex, json, moodle-quiz, moodle, canvas, qti21"
_WORTH_OPENING = {
    "print*.pdf": "handouts, ready to print double-sided",
    "proof.pdf": "every wording with its key, for a colleague to check",
    "lms/**/*-notes.txt": "how to import the file beside it",
    "lms/**/*.mbz": "the whole Moodle quiz, {megabytes:.1f} MB in one upload",
    "lms/**/moodle*.xml": "questions for Moodle's question bank",
    "lms/**/canvas.zip": "the quiz, for Canvas's import",
    "lms/**/qti21.zip": "the test, for a platform that reads QTI 2.1",
    "lms/*.apkg": "a practice deck for students",
    "site/index.html": "a practice site for students; share its whole folder",
    "solutions": "keys and worked solutions",
    "quiz": "self-marking web pages, which hold the answers",
    "latex": "editable source for the exam class, which holds the answers",
    "questions.json": "every variant, for other programs",
    "key.csv": "every key",
    "papers.csv": "who has which paper",
    "responses.csv": "to fill in for `quizgen grade`",
}


@click.command()
@click.argument("exam", type=PATH, required=False, metavar="[EXAM.toml]")
@click.option(
    "-t", "--type", "types", multiple=True, metavar="PATTERN", help="An id, a topic or a glob such as 'svm.*'."
)
@click.option("-n", "--questions", type=int, metavar="N", help="Questions per paper. [default: one of each type named]")
@click.option("--versions", type=int, metavar="N", help="Different papers, or variants per pool. [default: 1]")
@click.option("--roster", type=PATH, metavar="FILE", help="A CSV file or workbook of students, for named papers.")
@click.option("--id-column", metavar="HEADING", help="The roster's column of IDs. [default: by its heading]")
@click.option(
    "--name-columns",
    multiple=True,
    metavar="HEADING,...",
    help="The roster's columns that make up a name, in order. [default: by their headings]",
)
@encoding_option
@click.option("--spares", type=int, default=0, metavar="N", help="Unnamed papers in addition to the roster's.")
@click.option("--seed", type=int, metavar="N", help="Repeats a build. [default: the exam file's, or long and random]")
@click.option(
    "-f",
    "--format",
    "formats",
    multiple=True,
    metavar="FORMAT,...",
    help=f"Any of {_EXPORTS}, anki, site. [default: pdf,solutions,html]",
)
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to write. [default: a new folder under output/]")
@jobs_option
@click.option("--add", is_flag=True, help="Add the roster's new students, or more versions, to the exam in DIR.")
@click.option("--resit", type=PATH, metavar="EARLIER", help="Ask what the exam in EARLIER asked, in new variants.")
@click.option("--allow-repeats", is_flag=True, help="Let a resit reuse variants where no new one is left.")
@click.option("--force", is_flag=True, help="Replace the exam in DIR, unless it has responses.")
@language_option
@folders_option
def build(**arguments: Any) -> None:
    """Build an exam; with no arguments, a sample across the topics."""
    with progress_bar() as progress:
        from quizgen.exam import api

        before = _count_papers(arguments["output"]) if arguments["add"] and arguments["output"] else 0
        folder = api.build(**arguments, progress=progress)
    if arguments["add"]:
        _name_additions(folder, before)
    else:
        _summarise(folder)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "-f", "--format", "formats", multiple=True, required=True, metavar="FORMAT,...", help=f"Any of {_EXPORTS}."
)
@jobs_option
def export(folder: Path, formats: tuple[str, ...], jobs: int | None) -> None:
    """Write more formats from the record in DIR."""
    with progress_bar() as progress:
        from quizgen.exam import writing

        earlier = _worth_opening(folder)
        writing.export(folder, formats, jobs=jobs, progress=progress)
    _summarise(folder, earlier)


def _count_papers(folder: Path) -> int:
    from quizgen.exam.folder import changing

    with changing(folder) as (_, record):
        return len(record.index.papers)


def _summarise(folder: Path, earlier: Container[Path] = ()) -> None:
    """What was there `earlier` is named after what is new."""
    from quizgen.model.record import Record

    record = Record.open(folder)
    slots = record.exam.slots
    minutes = sum(slot.minutes for slot in slots)
    levels = Counter(slot.difficulty or "unrated" for slot in slots)
    mix = ", ".join(f"{levels[level]} {level}" for level in ("easy", "medium", "hard", "unrated") if levels[level])
    click.echo(
        f"{counted(len(record.index.papers), 'paper')} of {counted(len(slots), 'question')} ({mix}), "
        f"{counted(next(record.papers()).points, 'point')}, about {counted(minutes, 'minute')}."
    )
    present = _worth_opening(folder)
    name_files({path: present[path] for path in sorted(present, key=lambda path: path in earlier)})


def _worth_opening(folder: Path) -> dict[Path, str]:
    return {
        path: what.format(megabytes=path.stat().st_size / 1e6)
        for pattern, what in _WORTH_OPENING.items()
        for path in sorted(folder.glob(pattern), key=lambda p: p.stem)
    }


def _name_additions(folder: Path, before: int) -> None:
    from quizgen.exam.folder import is_unfilled
    from quizgen.model.record import Record
    from quizgen.writers.names import paper_name
    from quizgen.writers.tables import RESPONSES

    index = Record.open(folder).index
    added = index.papers[before:]
    if not added:
        click.echo("Everyone on the roster already has a paper. Nothing was added.")
        return
    click.echo(f"Added {counted(len(added), 'paper')}. The {counted(before, 'earlier paper')} did not change.")
    if not is_unfilled(folder / RESPONSES):
        click.echo(f"{RESPONSES} is in use, so it was left alone. Add their rows, or let `quizgen scan` do it.")
    for listed in added if "pdf" in index.formats else ():
        click.echo(f"Open {folder / 'handout' / paper_name(listed.seat, listed.code)}.pdf")
