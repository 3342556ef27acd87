"""Commands that write exams."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from quizgen.cli.shared import PATH, jobs_option, progress_bar

_FORMATS = "pdf, solutions, html"
_WORTH_OPENING = {
    "print.pdf": "all handouts, ready to print double-sided",
    "solutions": "keys and worked solutions",
    "quiz": "self-marking web pages, which hold the answers",
    "key.csv": "every key",
}


@click.command()
@click.option(
    "-t",
    "--type",
    "types",
    multiple=True,
    metavar="PATTERN",
    help="An id, a topic or a glob such as 'svm.*'.",
)
@click.option("-n", "--questions", type=int, metavar="N", help="Questions per paper. [default: one of each type named]")
@click.option("--versions", type=int, default=1, metavar="N", help="How many different papers. [default: 1]")
@click.option("--seed", type=int, metavar="N", help="Repeats a build. [default: long and random]")
@click.option(
    "-f",
    "--format",
    "formats",
    multiple=True,
    default=["pdf,solutions,html"],
    metavar="FORMAT,...",
    help=f"Any of {_FORMATS}. [default: pdf,solutions,html]",
)
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to write. [default: a new folder under output/]")
@jobs_option
@click.option("--force", is_flag=True, help="Replace the exam in DIR, unless it has responses.")
def build(**arguments: Any) -> None:
    """Build an exam; with no arguments, a sample across the topics."""
    with progress_bar() as progress:
        from quizgen.exam import api

        folder = api.build(**arguments, progress=progress)
    _summarise(folder)


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.option(
    "-f",
    "--format",
    "formats",
    multiple=True,
    required=True,
    metavar="FORMAT,...",
    help=f"Any of {_FORMATS}.",
)
@jobs_option
def export(folder: Path, formats: tuple[str, ...], jobs: int | None) -> None:
    """Write more formats from the record in DIR."""
    with progress_bar() as progress:
        from quizgen.exam import api

        api.export(folder, formats, jobs=jobs, progress=progress)
    _summarise(folder)


def _summarise(folder: Path) -> None:
    from quizgen.model.record import Record

    record = Record.open(folder)
    paper, count, slots = next(record.papers()), len(record.index.papers), record.exam.slots
    levels = Counter(slot.difficulty for slot in slots)
    mix = ", ".join(f"{levels[level]} {level}" for level in ("easy", "medium", "hard") if levels[level])
    click.echo(
        f"{count} paper{'s' * (count != 1)} of {len(slots)} question{'s' * (len(slots) != 1)} ({mix}), "
        f"{paper.points:g} points, about {sum(slot.minutes for slot in slots):g} minutes."
    )
    present = [folder / name for name in _WORTH_OPENING if (folder / name).exists()]
    for path in present:
        click.echo(f"  {path!s:<{max(len(str(other)) for other in present)}}  {_WORTH_OPENING[path.name]}")
    click.echo(f"Open {min(present[0].iterdir()) if present[0].is_dir() else present[0]}")
