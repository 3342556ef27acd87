"""Take in an instructor's catalogues, and say what is left untranslated."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from quizgen.engine.translation import fidelity
from quizgen.engine.translation.catalogues import Entry, Translation, folder_names, key_of, usable_items
from quizgen.errors import QuizgenError
from quizgen.model.language_names import mentioned

TAG = r"^[A-Za-z]{2,3}(-\w+)*$"
USUAL_FOLDER = "translations"
_FAULT_IN = {"message": fidelity.fault_in_message, "label": fidelity.fault_in_label, "own": fidelity.fault_in_own_text}
_FILES_NAMED = 6


def check_tag(language: str) -> None:
    if not re.fullmatch(TAG, language):
        raise QuizgenError(f"{language[:40]!r} is no language tag. Write one such as fr, de or pt-BR.")


def has_nothing_to_do(folder: Path, language: str) -> bool:
    return Translation(language).is_english and not catalogue_files(folder, language)


def load(folder: Path, language: str, entries: Iterable[Entry]) -> Translation:
    """With the folder's translations of these entries. One that does not keep to its original is refused."""
    wanted = {entry.key: entry for entry in entries}
    built_in = Translation(language)
    own = {}
    for path in catalogue_files(folder, language):
        for item in usable_items(path):
            entry = wanted.get(key_of(item.context, item.english))
            if entry is None or item.text == built_in.find(entry):
                continue
            if fault := _FAULT_IN[entry.kind](entry.english, item.text):
                raise QuizgenError(f"{path}, line {item.line}: the translation {fault}.")
            own[entry.key] = item.text
    return Translation(language, own)


def load_and_warn(
    folder: Path, language: str, shown: Sequence[Entry], further: Sequence[Entry] = (), exam_file: str = ""
) -> Translation:
    """Warns if any of the `shown` entries stays English. The `further` ones are loaded without that."""
    translation = load(folder, language, [*shown, *further])
    warn_of_shortfall(translation, shown, exam_file)
    return translation


def catalogue_files(folder: Path, language: str) -> list[Path]:
    """Those for a region come after those for its language, and so win."""
    return [path for name in folder_names(language) for path in sorted(folder_of(folder, name).glob("*.po"))]


def folder_of(folder: Path, language: str) -> Path:
    """People write pt-BR, and gettext's tools pt_BR."""
    spellings = (path for path in sorted(folder.glob("*")) if path.name.lower().replace("_", "-") == language.lower())
    return next(spellings, folder / language.lower())


def warn_of_shortfall(translation: Translation, entries: Iterable[Entry], exam_file: str = "") -> None:
    if warning := _shortfall(translation, entries, exam_file):
        logging.getLogger("quizgen.notices").warning(warning)


def _shortfall(translation: Translation, entries: Iterable[Entry], exam_file: str) -> str:
    """A warning, if any of them would be printed in English."""
    command = f"quizgen translate {translation.language} {exam_file}".strip()
    if translation.is_english:
        return ""
    language = mentioned(translation.language)
    if not translation.exists:
        return (
            f"There is no translation for the language {language}, so quizgen's words stay English. "
            f"`{command}` writes the files to translate."
        )
    counts = Counter(entry.file for entry in entries if not translation.find(entry))
    if not counts:
        return ""
    files = [f"{file}.po ({count})" for file, count in counts.most_common(_FILES_NAMED)]
    if len(counts) > _FILES_NAMED:
        files.append(f"{len(counts) - _FILES_NAMED} more files")
    return (
        f"Some texts stay English, since their translation into {language} is missing or outdated: "
        f"{', '.join(files)}. `{command}` writes them out to translate."
    )
