"""The instructor's own texts in the exam's other languages, kept in the file that `quizgen translate` writes."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import attrs
import flask

from quizgen.engine.translation import own, po_files
from quizgen.engine.translation.catalogues import Entry, Translation
from quizgen.engine.translation.po_files import Item
from quizgen.errors import QuizgenError
from quizgen.exam.file.own_texts import catalogue_name, own_entries
from quizgen.exam.file.source import SourceError
from quizgen.exam.translating import up_to_date
from quizgen.model.language_names import language_name
from quizgen.model.serial import digest
from quizgen.studio import exam_file
from quizgen.studio.composing.controls import typed
from quizgen.studio.composing.entries import entries_of
from quizgen.studio.composing.languages import translations_folder
from quizgen.studio.composing.shared import blueprint, exam_page, shows_an_exam
from quizgen.studio.exam_file import Loaded
from quizgen.studio.history import write
from quizgen.studio.pages import changing, done, seen
from quizgen.studio.phrasing import sentence
from quizgen.studio.problems import Conflict, FieldError
from quizgen.studio.workspace import workspace

_FIELD = "translation"
# The loader says where the translation is, which is plain at its field.
_WHERE = re.compile(r"^.*\.po, line \d+: |^(.*\.toml: )?translated into '[^']*', | The translation is in \S+\.po\.$")


@attrs.frozen
class Row:
    """`earlier` is a translation that papers do not use, since it was made for other words or marked as unsure."""

    entry: Entry
    text: str
    earlier: Item | None

    @property
    def identity(self) -> str:
        return _identity(self.entry)


@attrs.frozen
class _OwnTexts:
    exam: Loaded
    language: str

    @property
    def path(self) -> Path:
        folder = own.folder_of(translations_folder(self.exam.data), self.language)
        return workspace().inside(folder / f"{catalogue_name(workspace().exam_file)}.po")

    def in_use(self) -> Translation:
        return own.load(translations_folder(self.exam.data), self.language, _texts_in(self.exam.data))

    def rows_by_heading(self) -> dict[str, list[Row]]:
        """A text that occurs twice has one translation, and is listed where it comes first."""
        entries = _texts_in(self.exam.data)
        items, obsolete = up_to_date(self.path, entries, Translation(self.language))
        in_use = self.in_use()
        rows = {}
        for entry, item in zip(entries, items, strict=True):
            text = in_use.find(entry)
            rows[entry] = Row(entry, text, None if text else _earlier(item, obsolete))
        grouped = {
            heading: [rows.pop(entry) for entry in _texts_in(piece) if entry in rows]
            for heading, piece in _pieces(self.exam)
        }
        return {heading: group for heading, group in grouped.items() if group}

    def file_with(self, entry: Entry, text: str) -> bytes:
        entries = _texts_in(self.exam.data)
        items, obsolete = up_to_date(self.path, entries, Translation(self.language))
        index = entries.index(entry)
        items[index] = attrs.evolve(items[index], text=text, is_fuzzy=False, earlier_english="")
        return po_files.to_bytes(self.language, items, obsolete)


@blueprint.get("/translations")
@shows_an_exam
def translations(exam: Loaded) -> str:
    languages = list(exam.plan.exam.other_languages)
    asked = flask.request.args.get("language")
    language = asked if asked in languages else next(iter(languages), "")
    groups = {}
    if language:
        texts = _OwnTexts(exam, language)
        seen([texts.path])
        groups = texts.rows_by_heading()
    values = {"languages": languages, "language": language, "groups": groups, "language_name": language_name}
    return exam_page("composing/translations.html", exam, **values)


@blueprint.post("/translations/<language>/<identity>")
def translate(language: str, identity: str) -> flask.Response:
    exam = exam_file.current()
    entry = next((each for each in _texts_in(exam.data) if _identity(each) == identity), None)
    if entry is None or language not in exam.plan.exam.other_languages:
        raise Conflict("The exam no longer has that text or that language, so the translation was not saved.")
    form = flask.request.form
    text = typed(entry.english if "as-it-is" in form else form.get(_FIELD, ""))
    texts = _OwnTexts(exam, language)
    with changing(f"Translate into {language_name(language)}", texts.path):
        write(texts.path, texts.file_with(entry, text))
        _check_exam()
        if text and texts.in_use().find(entry) != text:
            raise FieldError(_FIELD, f"Another file beside {texts.path.name} translates this too. Remove it there.")
    return done()


def _check_exam() -> None:
    try:
        exam_file.current()
    except QuizgenError as error:
        problem = error.problem if isinstance(error, SourceError) else str(error)
        raise FieldError(_FIELD, sentence(_WHERE.sub("", problem))) from error


def _texts_in(data: dict[str, Any]) -> list[Entry]:
    return own_entries(data, workspace().exam_file)


def _identity(entry: Entry) -> str:
    return digest(entry.key).hex()[:16]


def _pieces(exam: Loaded) -> Iterator[tuple[str, dict[str, Any]]]:
    """The exam file in the order of the paper, each piece with its heading."""
    yield "Front page", _without_entries(exam.data)
    for entry in entries_of(exam):
        if entry.group and entry.place[-1] == 0:
            yield f"Section {entry.group}", _without_entries(exam.data["section"][entry.group - 1])
        yield entry.name.capitalize(), dict(entry.table)


def _without_entries(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in ("question", "section")}


def _earlier(item: Item, obsolete: list[Item]) -> Item | None:
    """So that mending a word of the original does not cost its translation."""
    if item.text.strip():
        return item
    by_original = {each.english: each for each in obsolete if each.context == item.context}
    for original in get_close_matches(item.english, by_original, n=1):
        return attrs.evolve(by_original[original], earlier_english=original)
    return None
