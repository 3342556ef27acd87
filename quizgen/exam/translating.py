"""Write the catalogues that a translator fills in, and bring earlier ones up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import attrs

from quizgen import kit
from quizgen.engine import registry
from quizgen.engine.authoring import QuestionType
from quizgen.engine.translation import own, po_files
from quizgen.engine.translation.catalogues import Entry, Translation
from quizgen.engine.translation.entries import message_entries, paper_entries
from quizgen.engine.translation.po_files import Item
from quizgen.exam.file.own_texts import own_entries
from quizgen.exam.file.schema import ExamFile, validate
from quizgen.exam.file.source import Source
from quizgen.exam.languages import dataset_entries
from quizgen.exam.resit.front import with_a_question
from quizgen.practice.texts import practice_entries


@attrs.frozen
class Catalogue:
    path: Path
    content: bytes
    texts: int
    missing: int
    outdated: int


def catalogues(
    language: str, exam: Path | None, patterns: Sequence[str], folder: Path | None, type_folders: Sequence[Path]
) -> list[Catalogue]:
    """Those that lack a translation, exist already, or are for a topic that `patterns` name."""
    own.check_tag(language)
    own_texts: list[Entry] = []
    if exam:
        as_written = Source.read(exam)
        source = with_a_question(as_written)
        file = validate(source)
        known = registry.load([*type_folders, *(exam.parent / name for name in file.type_folders)])
        types = _possible_types(source, file, known)
        folder = folder or exam.parent / file.translations
        is_for_a_resit = source != as_written and "language" not in file.given()  # its language is not known here
        if is_for_a_resit or file.language.lower() != language.lower():
            own_texts = own_entries(source.parse(), exam)
    else:
        known = registry.load(type_folders)
        types = [] if patterns else known.select([])
    named = known.select(patterns) if patterns else []
    folder = folder or Path(own.USUAL_FOLDER)
    named_files = {Entry.of(found.text.title).file for found in named if found.text}

    by_file = defaultdict(list)
    for entry in [*own_texts, *all_entries(known, [*types, *named])]:
        by_file[entry.file].append(entry)
    built_in = Translation(language)
    found = []
    for name, entries in by_file.items():
        path = own.folder_of(folder, language) / f"{name}.po"
        is_lacking = not built_in.is_english and not all(map(built_in.find, entries))
        if is_lacking or entries[0] in own_texts or path.exists() or name in named_files:
            found.append(_updated(path, entries, built_in))
    return found


def _possible_types(source: Source, file: ExamFile, known: registry.Registry) -> list[QuestionType]:
    tables = [*file.question, *(table for section in file.section for table in section.question)]
    generated = [table for table in tables if table.type or table.pick]
    with source.at():
        return [found for table in generated for found in known.select([table.type] if table.type else table.patterns)]


def all_entries(known: registry.Registry, types: Sequence[QuestionType]) -> list[Entry]:
    """A catalogue holds a whole topic, so the other types of their topics are imported too."""
    for module in iter_modules(kit.__path__):
        import_module(f"{kit.__name__}.{module.name}")
    import_module("quizgen.engine.generate")  # for the engine's own messages
    topics = sorted({f"{found.topic}.*" for found in types})
    messages = message_entries(known.select(topics) if topics else [])
    return [*paper_entries(), *practice_entries(), *dataset_entries(), *messages]


def up_to_date(path: Path, entries: Sequence[Entry], built_in: Translation) -> tuple[list[Item], list[Item]]:
    """An item for each entry, with the file's translation if it has one, and the file's items that are left over."""
    earlier = [item for item in po_files.read(path) if item.text] if path.exists() else []
    items = list(_items(entries, earlier, built_in))
    carried = {(item.context, item.text) for item in items}
    return items, [item for item in earlier if (item.context, item.text) not in carried]


def _updated(path: Path, entries: Sequence[Entry], built_in: Translation) -> Catalogue:
    items, obsolete = up_to_date(path, entries, built_in)
    content = po_files.to_bytes(built_in.language, items, obsolete)
    missing = sum(not item.text for item in items)
    return Catalogue(path, content, len(items), missing, sum(item.is_fuzzy for item in items))


def _items(entries: Sequence[Entry], earlier: Sequence[Item], built_in: Translation) -> Iterator[Item]:
    exact = {(item.context, item.english): item for item in earlier}
    current = {(entry.context, entry.english) for entry in entries}
    superseded = {item.context: item for item in earlier if (item.context, item.english) not in current}
    contexts = [entry.context for entry in entries]
    for entry in entries:
        if item := exact.get((entry.context, entry.english)):
            yield item
        elif (item := superseded.get(entry.context)) and contexts.count(entry.context) == 1:
            yield attrs.evolve(item, english=entry.english, is_fuzzy=True, earlier_english=item.english)
        else:
            yield Item(entry.context, entry.english, built_in.find(entry))
