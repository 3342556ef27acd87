"""Commands for browsing question types."""

import json
from pathlib import Path
from typing import Any

import click

from quizgen.cli.shared import PATH, folders_option, jobs_option, patterns_argument, progress_bar


@click.command("list")
@patterns_argument
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects, options included.")
@folders_option
def list_types(patterns: tuple[str, ...], as_json: bool, type_folders: tuple[Path, ...]) -> None:
    """List the question types; with a PATTERN, their options too."""
    from quizgen.engine.listing import summaries

    types = summaries(patterns, type_folders)
    if as_json:
        click.echo(json.dumps(types, indent=2))
        return
    width = max(len(each["id"]) for each in types)
    for each in types:
        facts = [each["style"], each["difficulty"], f"{each['minutes']:g} min", *["text only"] * each["text_only"]]
        click.echo(f"{click.style(each['id'].ljust(width), bold=True)}  {each['title']} ({', '.join(facts)})")
        for name, option in each["options"].items() if patterns else ():
            default = "drawn per exam" if option["default"] is None else f"default {json.dumps(option['default'])}"
            click.echo(f"    {name} = {' | '.join(map(json.dumps, option['values']))}  ({default})")


@click.command()
@click.argument("type_id", metavar="TYPE")
@click.option("--seed", type=int, metavar="N", help="Which variant. [default: a random one]")
@click.option(
    "-f",
    "--format",
    "file_format",
    type=click.Choice(["pdf", "html", "png", "json"], case_sensitive=False),
    default="pdf",
    show_default=True,
)
@click.option("--set", "settings", multiple=True, metavar="OPTION=VALUE", help="Set one of the type's options.")
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help="Where to write. [default: under output/; JSON is printed]",
)
@folders_option
def show(
    type_id: str,
    seed: int | None,
    file_format: str,
    settings: tuple[str, ...],
    output: Path | None,
    type_folders: tuple[Path, ...],
) -> None:
    """Preview one question with its solution."""
    import secrets

    from quizgen.exam.api import generate
    from quizgen.exam.folder import unused_name
    from quizgen.exam.previews import preview

    seed = secrets.randbelow(10_000) if seed is None else seed
    content = preview(
        generate(type_id, seed=seed, type_folders=type_folders, **dict(map(_setting, settings))), file_format
    )
    if file_format == "json" and output is None:
        click.echo(content)
        return
    _save(output or unused_name(f"{type_id}-seed-{seed}", f".{file_format}"), content)


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = (piece.strip() for piece in text.partition("="))
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value


@click.command()
@patterns_argument
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to write. [default: a new folder under output/]")
@jobs_option
@folders_option
def gallery(patterns: tuple[str, ...], output: Path | None, jobs: int | None, type_folders: tuple[Path, ...]) -> None:
    """Write a web page with three variants of each type."""
    with progress_bar() as progress:
        from quizgen.exam import previews
        from quizgen.exam.folder import unused_name
        from quizgen.exam.workers import Workers

        page = previews.gallery(patterns, type_folders, Workers(jobs, progress))
    _save((output or unused_name("gallery")) / "index.html", page)


def _save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with click.open_file(str(path), "wb", atomic=True) as file:
        file.write(content)
    click.echo(f"Open {path}")
