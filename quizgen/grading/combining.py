"""Join one file's rows to the results of earlier runs, and say what became of those."""

from collections import defaultdict
from collections.abc import Sequence, Set
from pathlib import PurePosixPath

import attrs

from quizgen.errors import phrased
from quizgen.exam.notices import counted, log, some
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Entry
from quizgen.grading.one_part import DASHES
from quizgen.model.results import spelt
from quizgen.writers.tables import RESPONSES


@attrs.frozen
class Batch:
    """The answered rows of one file. `blank` holds the keys of the students whose rows have no answers."""

    source: str
    entries: Sequence[Entry]
    blank: Set[str]
    was_named: bool


@attrs.define
class Combined:
    """`entries` holds everyone. The other lists say what happened to earlier results, each pair as (old, new)."""

    entries: list[Entry] = attrs.field(factory=list)
    kept: list[Entry] = attrs.field(factory=list)
    corrections: list[Entry] = attrs.field(factory=list)
    replaced: list[tuple[Entry, Entry]] = attrs.field(factory=list)
    renamed: list[tuple[Entry, Entry]] = attrs.field(factory=list)


def combine(earlier: Sequence[Entry], batch: Batch, register: Register) -> Combined:
    old_entries = {register.key(entry.student): entry for entry in earlier}
    new_entries = {register.key(entry.student): entry for entry in batch.entries}
    by_answers = {entry.fingerprint: entry for key, entry in new_entries.items() if key not in old_entries}
    combined = Combined()
    chosen: dict[str, Entry] = {}
    for key, old in old_entries.items():
        new = new_entries.get(key)
        twin = by_answers.get(old.fingerprint)
        if new is None and twin and _is_one_sheet(old, twin, register):
            combined.renamed.append((old, twin))
        elif new is None:
            combined.kept.append(old)
            chosen[key] = old
        elif not batch.was_named and old.corrects == new.fingerprint != old.fingerprint:
            # Grading again, as after a ruling, must not bring back a row that another file has corrected.
            combined.corrections.append(old)
            chosen[key] = old
        else:
            chosen[key] = _succeeding(old, new)
            if new.fingerprint != old.fingerprint:
                combined.replaced.append((old, new))
    # A file with everyone in it sets the order. Otherwise the rows stay where they were.
    order = [*chosen, *new_entries] if combined.kept else list(new_entries)
    combined.entries = [chosen.get(key) or new_entries[key] for key in dict.fromkeys(order)]
    return combined


def _is_one_sheet(old: Entry, twin: Entry, register: Register) -> bool:
    """A named paper is printed once, so the same answers to it in the same file are a row with its ID corrected."""
    return old.source == twin.source and bool(register.paper(old.version).seat.student_id)


def _succeeding(old: Entry, new: Entry) -> Entry:
    if new.version == old.version:
        new = attrs.evolve(new, feedback=old.feedback | new.feedback)  # a file without such a column erases nothing
    if new.source == RESPONSES:
        return new
    return attrs.evolve(new, corrects=old.fingerprint if old.source == RESPONSES else old.corrects)


def report(combined: Combined, batch: Batch, register: Register) -> None:
    file = _file_name(batch.source)
    by_source = defaultdict(list)
    for entry in combined.kept:
        by_source[entry.source].append(entry.student)
    for source, students in by_source.items():
        log.info(f"Kept {counted(len(students), 'student')} graded earlier from {_file_name(source)}: {some(students)}")
    if changes := [f"{new.student} ({spelt(old.points)} to {spelt(new.points)})" for old, new in combined.replaced]:
        log.warning(f"Replaced {counted(len(changes), 'earlier result')}, in points: {some(changes)}")
    _report_blanked(combined.replaced, batch.source)
    for old, new in combined.renamed:
        log.warning(f"The answers on {new.version} now count for {new.student}, and no longer for {old.student}.")
    if corrected := [f"{entry.student} ({_file_name(entry.source)})" for entry in combined.corrections]:
        kept = f"Kept the later correction for {some(corrected)}."
        log.warning(phrased(f"{kept} To go back to the rows in {file}, name it after the folder.", studio=kept))
    if doubts := _possible_ghosts(combined, batch, register):
        fix = phrased(
            "To drop a result, such as one under a wrong ID, grade the whole class's file with --replace.",
            studio="To drop a result, such as one under a wrong ID, use “Grade afresh”.",
        )
        log.warning("\n".join([*doubts, f"  {fix}"]))


def _report_blanked(replaced: Sequence[tuple[Entry, Entry]], source: str) -> None:
    """A row replaces all of a student's answers, which surprises someone who filled in only the corrections."""
    blanked = []
    other_files = set()
    for old, new in replaced:
        answered = [name for name, cell in old.answers.items() if cell and cell not in DASHES]
        if lost := [name for name in answered if not new.answers.get(name)]:
            blanked.append(f"{new.student} ({some(lost)})")
            if old.source != source:
                other_files.add(_file_name(old.source))
    if not blanked:
        return
    file = _file_name(source)
    message = f"These answers were filled in, and are now blank as in {file}: {some(blanked, separator='; ')}"
    if other_files and source != RESPONSES:
        # In this order, since `merge` starts from the answers as they were last graded.
        earlier = " and ".join(sorted(other_files))
        message += phrased(
            f"\n  To change only the cells that {file} fills, grade {earlier} again by naming it after the folder. "
            f"Then give {file} to `quizgen merge --overwrite`, and grade once more.",
            studio="",
        )
    log.warning(message)


def _possible_ghosts(combined: Combined, batch: Batch, register: Register) -> list[str]:
    """Sentences on the kept results that the instructor may have meant to remove."""
    by_answers = {entry.fingerprint: entry for entry in batch.entries}
    emptied = []
    twins = []
    for entry in combined.kept:
        if entry.source == batch.source or (batch.was_named and register.key(entry.student) in batch.blank):
            emptied.append(entry.student)
        elif twin := by_answers.get(entry.fingerprint):
            twins.append(f"{entry.student} and {twin.student}")
    doubts = []
    if emptied:
        doubts.append(f"{_file_name(batch.source)} has no answers for {some(emptied)}. The earlier ones still count.")
    if twins:
        doubts.append(f"These have the same paper and the same answers, and both count: {some(twins, separator='; ')}")
    return doubts


def _file_name(source: str) -> str:
    return PurePosixPath(source).name
