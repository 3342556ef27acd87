"""Commands for after the exam."""

from pathlib import Path

import click

from quizgen.cli.shared import PATH, encoding_option, jobs_option, name_files, progress_bar
from quizgen.exam.notices import counted, some


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("responses", type=PATH, required=False, metavar="[RESPONSES]")
@click.option("--replace", is_flag=True, help="Forget the results of earlier runs, and keep only this file's.")
@encoding_option
@jobs_option
def grade(folder: Path, responses: Path | None, replace: bool, encoding: str | None, jobs: int | None) -> None:
    """Grade a CSV file or workbook of responses; by default, DIR/responses.csv.

    Students graded earlier keep their results, unless the file has new answers for them.
    """
    with progress_bar() as progress:
        from quizgen.exam.workers import Workers
        from quizgen.grading.grade import grade_exam

        graded = grade_exam(folder, responses, Workers(jobs, progress), replace, encoding)
    mean = sum(result.points for result in graded.results) / len(graded.results)
    click.echo(f"Graded {counted(len(graded.results), 'student')}: mean {mean:.1f} of {graded.results[0].most:g}.")
    if absent := [seat.student_id for seat in graded.absent]:
        click.echo(f"Left out {counted(len(absent), 'student')} with no answers: {some(absent)}")
    name_files(
        {
            folder / "analysis.html": "scores, question statistics and misconceptions",
            folder / "grades.csv": "everyone's points",
            folder / "gradebook": "uploads for Moodle and Canvas",
            folder / "feedback": "a PDF for each student",
            folder / "grading.toml": "void a question, accept an answer or set a scale, then grade again",
        }
    )


@click.command()
@click.argument("folder", type=PATH, metavar="DIR")
@click.argument("files", type=PATH, nargs=-1, required=True, metavar="FILE...")
@jobs_option
def scan(folder: Path, files: tuple[Path, ...], jobs: int | None) -> None:
    """Read answer sheets from PDFs, images or folders of them into DIR/responses.csv."""
    with progress_bar() as progress:
        from quizgen.exam.workers import Workers
        from quizgen.grading.scan.batch import scan_files

        summary = scan_files(folder, files, Workers(jobs, progress))
    fates = ", ".join(f"{count} {fate}" for fate, count in summary.fates.items())
    click.echo(f"{counted(summary.fates.total(), 'page')}: {fates}.")
    click.echo(f"{counted(summary.open_cells, 'cell')} to settle; {counted(summary.missing, 'student')} missing.")
    name_files(
        {
            folder / "review.html": "what could not be read for certain",
            folder / "responses.csv": "the answers; correct them here, then run `quizgen grade`",
        }
    )
