"""Put a planned exam into its language."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.translation import own
from quizgen.engine.translation.catalogues import Entry, Translation
from quizgen.engine.translation.entries import TITLE, labels_in, message_entries, paper_entries
from quizgen.exam.file import bundled_data
from quizgen.model.exam import Exam, Slot
from quizgen.practice.texts import practice_entries


def spoken(
    exam: Exam, types: Collection[QuestionType], folder: Path, labels: Mapping[str, str], exam_file: str = ""
) -> Exam:
    """With quizgen's words in the language of its sheet. `labels` are the instructor's own, and win."""
    language = exam.sheet.language
    own.check_tag(language)
    if own.has_nothing_to_do(folder, language):
        return exam
    on_the_paper = [*(entry for entry in paper_entries() if entry.context not in labels), *message_entries(types)]
    on_the_paper += [entry for slot in exam.slots for entry in _data_entries(slot)]
    translation = own.load_and_warn(folder, language, on_the_paper, practice_entries(), exam_file)
    title = translation.text(TITLE) if exam.sheet.title == TITLE.english else exam.sheet.title
    sheet = attrs.evolve(exam.sheet, title=title, labels=labels_in(translation, labels))
    slots = tuple(_with_data_named(slot, translation) for slot in exam.slots)
    return attrs.evolve(exam, sheet=sheet, slots=slots, translations=dict(translation.own))


def dataset_entries() -> list[Entry]:
    return list(map(_data_entry, bundled_data.printed_names()))


def _data_entry(name: str) -> Entry:
    return Entry("datasets", "name", name, "label")


def _data_entries(slot: Slot) -> list[Entry]:
    """Those of a bundled dataset's names that the instructor has not replaced."""
    data = slot.data
    if data is None or data.name not in bundled_data.TITLES:
        return []
    names = {data.name, data.target, *data.features, *data.classes}
    return [entry for entry in dataset_entries() if entry.english in names]


def _with_data_named(slot: Slot, translation: Translation) -> Slot:
    texts = {entry.english: translation.text(entry) for entry in _data_entries(slot)}
    if slot.data is None or not texts:
        return slot

    def translated(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(texts.get(name, name) for name in names)

    data = slot.data
    name, target = translated([data.name, data.target])
    named = attrs.evolve(
        data, name=name, target=target, features=translated(data.features), classes=translated(data.classes)
    )
    return attrs.evolve(slot, data=named)


def without_a_file(exam: Exam, language: str, types: Collection[QuestionType]) -> Exam:
    """For an exam that flags describe."""
    sheet = attrs.evolve(exam.sheet, language=language)
    return spoken(attrs.evolve(exam, sheet=sheet), types, Path(own.USUAL_FOLDER), {})
