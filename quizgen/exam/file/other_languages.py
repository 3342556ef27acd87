"""Load an exam file once more for each of its other languages, and hold the result to the first."""

from collections.abc import Callable
from pathlib import Path

import attrs

from quizgen.engine.translation import own
from quizgen.engine.translation.catalogues import Translation
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file.own_texts import catalogue_name, own_entries, with_texts_changed
from quizgen.exam.file.source import Source
from quizgen.exam.notices import counted, log, some
from quizgen.model.answers import Answer, Lettered, Matching
from quizgen.model.exam import Exam, Slot, Translated
from quizgen.model.language_names import mentioned
from quizgen.model.office import minutes_in

_LONGEST_QUOTE = 30


@attrs.frozen
class _InAnotherLanguage(Source):
    translation: Translation

    def parse(self) -> dict[str, object]:
        data = with_texts_changed(Source.parse(self), self.path, self.translation.text)
        return data | {"language": self.translation.language, "other_languages": []}

    def error(self, place: tuple[str | int, ...], message: str) -> QuizgenError:
        language = mentioned(self.translation.language)
        return Source.error(self, place, f"translated into {language}, {message} {_where(self)}")

    def note(self, place: tuple[str | int, ...], message: str) -> None:
        """The first loading has said it."""


def translated(source: Source, exam: Exam, language: str, folder: Path, load: Callable[[Source], Exam]) -> Translated:
    entries = own_entries(source.parse(), source.path)
    translation = own.load(folder, language, entries)
    if left := [_quoted(entry.english) for entry in entries if not translation.find(entry)]:
        opening = phrased(f"{source.path}: papers in", studio="Papers in")
        fix = phrased(
            f"`quizgen translate {language} {source.path}` writes them out.", studio="Write them under Translations."
        )
        log.warning(
            "%s %s keep %s of yours untranslated: %s. %s",
            *(opening, mentioned(language), counted(len(left), "text"), some(left, 4), fix),
        )
    other = load(_InAnotherLanguage(source.path, source.text, translation))
    if minutes_in(exam.sheet.duration) and minutes_in(other.sheet.duration) not in (0, minutes_in(exam.sheet.duration)):
        raise source.error(
            ("duration",),
            f"in {mentioned(language)} it reads {other.sheet.duration!r}, which is another length of time. "
            f"{_where(source)}",
        )
    for number, (slot, twin) in enumerate(zip(exam.slots, other.slots, strict=True), start=1):
        if _keys(slot) != _keys(twin):
            raise QuizgenError(
                f"{source.path}: translated into {mentioned(language)}, question {number} has another key. "
                f"Give its different options different words. {_where(source)}"
            )
    # The streams stay, since an own question's is named after its text.
    slots = (
        attrs.evolve(slot, wording=twin.wording, fixed=twin.fixed, recipe=twin.recipe, data=twin.data)
        for slot, twin in zip(exam.slots, other.slots, strict=True)
    )
    return Translated(other.sheet, other.sections, tuple(slots), other.translations)


def _where(source: Source) -> str:
    return f"The translation is in {catalogue_name(source.path)}.po."


def _keys(slot: Slot) -> list[object]:
    return [_key(part.answer) for part in slot.fixed.parts] if slot.fixed else []


def _key(answer: Answer) -> object:
    """A matching's options are lettered in the order of the alphabet, so only their pattern counts."""
    if isinstance(answer, Matching):
        return len(answer.options), [answer.key.index(letter) for letter in answer.key]
    return (len(answer.options), answer.key) if isinstance(answer, Lettered) else answer.spelling()


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return repr(line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…")
