"""Commands for browsing question types."""

import json
from pathlib import Path
from typing import Any

import click

from quizgen.cli.shared import PATH, folders_option, jobs_option, patterns_argument, progress_bar, settings_option


@click.command("list")
@patterns_argument
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects, options included.")
@folders_option
def list_types(patterns: tuple[str, ...], as_json: bool, type_folders: tuple[Path, ...]) -> None:
    """List the question types; with a PATTERN, their options too."""
    types = _summaries(patterns, type_folders)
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


def _summaries(patterns: tuple[str, ...], folders: tuple[Path, ...]) -> list[dict[str, Any]]:
    from quizgen.engine.listing import indexed_summaries

    if not folders and (indexed := indexed_summaries(patterns)):
        return indexed
    from quizgen.engine import registry

    return [found.summary() for found in registry.load(folders).select(patterns)]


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
@settings_option
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help="Where to write. [default: under output/; JSON is printed]",
)
@click.option("--messages", is_flag=True, help="List the texts that an exam file can replace, with their placeholders.")
@folders_option
def show(
    type_id: str,
    seed: int | None,
    file_format: str,
    settings: dict[str, Any],
    output: Path | None,
    messages: bool,
    type_folders: tuple[Path, ...],
) -> None:
    """Preview one question with its solution, or list its messages."""
    import secrets

    from quizgen.exam.api import generate
    from quizgen.exam.folder import unused_name
    from quizgen.exam.previews import message_listing, preview

    if messages:
        click.echo(message_listing(type_id, type_folders))
        return
    seed = secrets.randbelow(10_000) if seed is None else seed
    content = preview(generate(type_id, seed=seed, type_folders=type_folders, **settings), file_format)
    if file_format == "json" and output is None:
        click.echo(content)
        return
    _save(output or unused_name(f"{type_id}-seed-{seed}", f".{file_format}"), content)
    click.echo(
        f"To reword it, `quizgen show {type_id} --messages` lists its messages and their placeholders.", err=True
    )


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
