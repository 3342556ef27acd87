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

from quizgen.model.answers import Lettered, Matching
from quizgen.model.exam import Sheet
from quizgen.model.serial import digest
from quizgen.writers.files import File, zipped
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.pools import Pool, Variant

# Anki skips notes whose type has changed, so this id and these fields are fixed for good.
_NOTE_TYPE = genanki.Model(
    1_766_665_020,
    "quizgen question",
    fields=[{"name": "Name"}, {"name": "Question"}, {"name": "Solution"}],
    templates=[{"name": "Question", "qfmt": "{{Question}}", "afmt": '{{FrontSide}}<hr id="answer">{{Solution}}'}],
    css=".card { max-width: 48em; margin: 1em auto; font: 18px/1.5 sans-serif; text-align: left; }\n"
    "img { max-width: 100%; height: auto; } td, th { padding: 0.1em 0.6em; }",
)


def anki_files(sheet: Sheet, pools: Sequence[Pool]) -> list[File]:
    markup = Markup(sheet.labels, {})
    decks: dict[str, genanki.Deck] = {}
    for pool in pools:
        name = f"{(sheet.course or sheet.title).replace('::', ':')}::{pool.name.partition('.')[0]}"
        deck = decks.setdefault(name, genanki.Deck(2**30 + int.from_bytes(digest(name)) % 2**30, name))
        for position, variant in enumerate(pool.variants):
            back = markup.solution(variant, variant.question.lettered_parts())
            fields = [f"{pool.name} {variant.name}", _front(markup, variant), back]
            # The GUID follows the draw, not the text, so a corrected note replaces the old one.
            deck.add_note(genanki.Note(_NOTE_TYPE, fields, tags=[pool.name], guid=variant.name, due=position))
    with TemporaryDirectory() as scratch:
        path, now = Path(scratch, "collection.anki2"), time.time()  # an update applies only if it is newer
        with closing(sqlite3.connect(path)) as database:
            genanki.Package(list(decks.values())).write_to_db(database.cursor(), now, count(int(now * 1000)))
            database.commit()
        files = {path.name: path.read_bytes(), "media": dumps(dict(enumerate(markup.images))).encode()}
    return [("lms/practice.apkg", zipped(files | {str(n): image for n, image in enumerate(markup.images.values())}))]


def _front(markup: Markup, variant: Variant) -> str:
    html = markup.statement(variant)
    for letter, part in variant.question.lettered_parts():
        html += markup.prompt(letter, part, typed=False)
        if isinstance(part.answer, Matching):
            html += f"<ul>{''.join(f'<li>{markup.inline(item)}</li>' for item in part.answer.prompts)}</ul>"
        if isinstance(part.answer, Lettered):
            html += markup.option_list(part.answer)
    return html
