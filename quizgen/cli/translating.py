"""The command that writes catalogues for a translator."""

from pathlib import Path

import click

from quizgen.cli.shared import PATH, folders_option


@click.command()
@click.argument("language")
@click.argument("exam", type=PATH, required=False, metavar="[EXAM.toml]")
@click.option(
    "-t", "--type", "types", multiple=True, metavar="PATTERN", help="Topics to write. [default: the exam's, or all]"
)
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where the languages are kept. [default: translations/]")
@folders_option
def translate(
    language: str, exam: Path | None, types: tuple[str, ...], output: Path | None, type_folders: tuple[Path, ...]
) -> None:
    """Write gettext files for a LANGUAGE such as es, or update them."""
    from quizgen.exam.saving import save_whole
    from quizgen.exam.translating import catalogues

    found = catalogues(language, exam, types, output, type_folders)
    save_whole({catalogue.path: catalogue.content for catalogue in found})
    for catalogue in found:
        click.echo(
            f"{catalogue.path}: {catalogue.missing} missing, {catalogue.outdated} outdated, of {catalogue.texts}"
        )
    if any(catalogue.missing or catalogue.outdated for catalogue in found):
        click.echo("Open them in a gettext editor such as Poedit. Outdated texts are marked as fuzzy.")
    else:
        click.echo("Nothing is left to translate.")
