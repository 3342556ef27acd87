"""An Anki deck of practice questions: the question on the front, its key and solution on the back."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import count
from json import dumps
from pathlib import Path
from tempfile import TemporaryDirectory

import genanki

from quizgen.model.answers import Lettered, Matching, Table
from quizgen.model.exam import Sheet
from quizgen.model.serial import digest
from quizgen.writers.files import archive
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.solutions import solution_html
from quizgen.writers.lms.styles import gap_rows
from quizgen.writers.lms.variants import Variant

# Anki skips notes whose type has changed, so this id and these fields are fixed for good.
_NOTE_TYPE = genanki.Model(
    1_766_665_020,
    "quizgen question",
    fields=[{"name": "Name"}, {"name": "Question"}, {"name": "Solution"}],
    templates=[{"name": "Question", "qfmt": "{{Question}}", "afmt": '{{FrontSide}}<hr id="answer">{{Solution}}'}],
    css=".card { max-width: 48em; margin: 1em auto; font: 18px/1.5 sans-serif; text-align: left; }\n"
    "img { max-width: 100%; height: auto; } td, th { padding: 0.1em 0.6em; }",
)


def write_anki(sheet: Sheet, pools: Sequence[Pool], folder: Path) -> None:
    markup = Markup(sheet.labels, {})
    course = (sheet.course or sheet.title).replace("::", ":")  # which would start a subdeck
    decks: dict[str, genanki.Deck] = {}
    media: dict[str, int] = {}  # a package stores each image under a number
    with archive(folder / "lms/practice.apkg") as package, TemporaryDirectory() as scratch:
        for pool in pools:
            topic = pool.name.partition(".")[0]
            name = f"{course}::{topic}"
            deck = decks.setdefault(name, genanki.Deck(_deck_id(name), name))
            for position, variant in enumerate(pool):
                back = solution_html(markup, variant, variant.question.lettered_parts())
                fields = [f"{pool.name} {variant.name}", _front(markup, variant), back]
                # The GUID follows the draw, not the text, so a corrected note replaces the old one.
                deck.add_note(genanki.Note(_NOTE_TYPE, fields, tags=[pool.name], guid=variant.name, due=position))
            for image, content in markup.take_images().items():
                if image not in media:
                    media[image] = len(media)
                    package.add(str(media[image]), content)
        package.add("media", dumps(dict(enumerate(media))).encode())
        collection = Path(scratch, "collection.anki2")
        _write_collection(collection, list(decks.values()))
        package.copy(collection.name, collection)


def _deck_id(name: str) -> int:
    """The same in every build, and between 2³⁰ and 2³¹ as genanki advises."""
    return 2**30 + int.from_bytes(digest(name)) % 2**30


def _write_collection(path: Path, decks: list[genanki.Deck]) -> None:
    now = time.time()  # an update applies only if it is newer
    with closing(sqlite3.connect(path)) as database:
        genanki.Package(decks).write_to_db(database.cursor(), now, count(int(now * 1000)))
        database.commit()


def _front(markup: Markup, variant: Variant) -> str:
    html = markup.statement(variant)
    for letter, part in variant.question.lettered_parts():
        html += markup.prompt(letter, part, typed=False) + markup.ends(part.answer) + markup.sketch(variant, part)
        if isinstance(part.answer, Table):
            html += gap_rows(markup.grid(part.answer, ["?"] * len(part.answer.cells)))
        if isinstance(part.answer, Matching):
            items = "".join(f"<li>{markup.inline(item)}</li>" for item in part.answer.prompts)
            html += f"<ul>{items}</ul>"
        if isinstance(part.answer, Lettered):
            html += markup.option_list(part.answer)
    return html
