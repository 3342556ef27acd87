"""Commands for browsing question types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from quizgen.cli.shared import (
    PATH,
    folders_option,
    jobs_option,
    language_option,
    notices_as_errors,
    patterns_argument,
    progress_bar,
    settings_option,
)


@click.command("list")
@patterns_argument
@click.option("--json", "as_json", is_flag=True, help="Print an array of objects, options included.")
@folders_option
def list_types(patterns: tuple[str, ...], as_json: bool, type_folders: tuple[Path, ...]) -> None:
    """List the question types by area; with a PATTERN, their options too."""
    from quizgen.model.topics import by_area

    types = _summaries(patterns, type_folders)
    if as_json:
        click.echo(json.dumps(types, indent=2))
        return
    by_id = {each["id"]: each for each in types}
    width = max(map(len, by_id))
    if patterns:
        for each in types:
            click.echo("\n".join([_row(each, width), *_option_rows(each)]))
        return
    blocks = []
    for area, ids in by_area(by_id).items():
        heading = click.style(f"{area.name} ({area.id})" if area.id else area.name, underline=True)
        blocks.append("\n".join([heading, *(_row(by_id[type_id], width) for type_id in ids)]))
    click.echo("\n\n".join(blocks))


def _row(summary: dict[str, Any], width: int) -> str:
    facts = [summary["style"], summary["difficulty"], f"{summary['minutes']:g} min"]
    if summary["text_only"]:
        facts.append("text only")
    if summary["sketch"]:
        facts.append("sketch")
    if summary["data"]:
        facts.append(f"own data: {summary['data']}")
    return f"{click.style(summary['id'].ljust(width), bold=True)}  {summary['title']} ({', '.join(facts)})"


def _option_rows(summary: dict[str, Any]) -> Iterator[str]:
    for name, option in summary["options"].items():
        default = "drawn per exam" if option["default"] is None else f"default {json.dumps(option['default'])}"
        yield f"    {name} = {' | '.join(map(json.dumps, option['values']))}  ({default})"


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
@language_option
@folders_option
def show(
    type_id: str,
    seed: int | None,
    file_format: str,
    settings: dict[str, Any],
    output: Path | None,
    messages: bool,
    language: str | None,
    type_folders: tuple[Path, ...],
) -> None:
    """Preview one question with its solution, or list its messages."""
    import secrets

    from quizgen.engine import registry
    from quizgen.exam.previews import message_listing, preview_of_type

    if messages:
        click.echo(message_listing(type_id, type_folders))
        return
    seed = secrets.randbelow(10_000) if seed is None else seed
    question_type = registry.load(type_folders).get(type_id)
    with notices_as_errors():
        content = preview_of_type(question_type, seed, settings, language or "en", file_format)
    if file_format == "json" and output is None:
        click.echo(content)
        return
    with _destination(output, f"{type_id}-seed-{seed}", f".{file_format}") as path:
        _save(path, content)
    if question_type.is_built_in:
        command = f"quizgen show {type_id} --messages"
        click.echo(f"To reword it, `{command}` lists its messages and their placeholders.", err=True)


@click.command()
@patterns_argument
@click.option("-o", "--output", type=PATH, metavar="DIR", help="Where to write. [default: a new folder under output/]")
@jobs_option
@folders_option
def gallery(patterns: tuple[str, ...], output: Path | None, jobs: int | None, type_folders: tuple[Path, ...]) -> None:
    """Write a web page with three variants of each type."""
    with progress_bar() as progress:
        from quizgen.exam import previews
        from quizgen.exam.workers import Workers

        page = previews.gallery(patterns, type_folders, Workers(jobs, progress))
    with _destination(output, "gallery") as folder:
        _save(folder / "index.html", page)


@contextmanager
def _destination(output: Path | None, stem: str, suffix: str = "") -> Iterator[Path]:
    """A name that was reserved under output/ is given back if nothing could be written to it."""
    from quizgen.exam.folder import unused_name

    path = output or unused_name(stem, suffix)
    try:
        yield path
    except BaseException:
        if not output:
            with suppress(OSError):
                path.unlink() if suffix else path.rmdir()
        raise


def _save(path: Path, content: bytes) -> None:
    from quizgen.exam.saving import save_whole

    save_whole({path: content})
    click.echo(f"Open {path}")
