"""A built exam's files, each read again only when it has changed. A key press cannot wait for 300 papers."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from typing import Any, TypeVar

import attrs

from quizgen.engine.lock import engine_lock
from quizgen.exam.folder import GRADED
from quizgen.grading.identify import Register
from quizgen.grading.ledger import Ledger
from quizgen.grading.marking import Marker
from quizgen.grading.responses import Responses, read_responses
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.reading import read_rulings
from quizgen.grading.scan import readings
from quizgen.grading.scan.readings import Scans
from quizgen.model.exam import Paper
from quizgen.model.record import INDEX, Listed, Record
from quizgen.model.results import Column, Marked, columns
from quizgen.render.fonts import Typeface
from quizgen.studio.history import content_of
from quizgen.writers.tables import RESPONSES, blank_responses

T = TypeVar("T")


@attrs.frozen
class _LoadedRecord(Record):
    loaded: dict[str, Paper]

    def paper(self, listed: Listed) -> Paper:
        return self.loaded[listed.code]


@attrs.frozen
class _RememberingMarker(Marker):
    """Each page counts the marks of the whole class, of which at most one is new."""

    _marked: dict[tuple[str, str, str], tuple[Column, Marked]] = attrs.field(factory=dict)

    def mark_cell(self, version: str, name: str, cell: str) -> tuple[Column, Marked]:
        key = version, name, cell
        if key not in self._marked:
            self._marked[key] = Marker.mark_cell(self, *key)
        return self._marked[key]


@attrs.frozen
class Shelf:
    """What it hands out is shared between requests, and must not be changed."""

    folder: Path
    _kept: dict[str, tuple[object, Any]] = attrs.field(factory=dict)
    _lock: RLock = attrs.field(factory=RLock)

    def record(self) -> Record:
        return self._keep("record", lambda: self._stamp(INDEX), self._load_record)

    def marker(self) -> Marker:
        return self._keep("marker", lambda: self._with_exam(schema.NAME), self._load_marker)

    def table(self) -> Responses:
        return self._keep("table", lambda: self._with_exam(RESPONSES), self._load_table)

    def scans(self) -> Scans:
        return self._keep("scans", lambda: self._stamp(readings.NAME), lambda: Scans.open(self.folder))

    def ledger(self) -> Ledger | None:
        return self._keep("ledger", lambda: self._stamp(GRADED), lambda: Ledger.open(self.folder))

    def _keep(self, name: str, version: Callable[[], object], load: Callable[[], T]) -> T:
        with self._lock:
            before = version()
            if name in self._kept and self._kept[name][0] == before:
                kept: T = self._kept[name][1]
                return kept
            fresh = load()
            if version() == before:  # or it was saved while it was being read
                self._kept[name] = before, fresh
            return fresh

    def _stamp(self, name: str) -> object:
        """For the large files that only quizgen writes, each time as a new file."""
        if not (self.folder / name).exists():
            return None
        status = (self.folder / name).stat()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _with_exam(self, name: str) -> object:
        return self._stamp(INDEX), content_of(self.folder / name)

    def _load_record(self) -> Record:
        record = Record.open(self.folder)
        return _LoadedRecord(record.index, record.folders, {paper.code: paper for paper in record.papers()})

    def _load_parts(self) -> dict[str, list[Column]]:
        return {paper.code: columns(paper) for paper in self.record().papers()}

    def _load_marker(self) -> Marker:
        record = self.record()
        register = Register(record.index)
        parts = self._keep("parts", lambda: self._stamp(INDEX), self._load_parts)
        with engine_lock:
            face = Typeface.of(record.exam.sheet.font, record.exam.assets)
            rulings = read_rulings(self.folder / schema.NAME, register, parts, face)
        return _RememberingMarker(register, parts, record.exam.sheet.scoring, rulings)

    def _load_table(self) -> Responses:
        record = self.record()
        if (self.folder / RESPONSES).exists():
            return read_responses(self.folder / RESPONSES, record.columns(), advice="Save it as CSV UTF-8.")
        with TemporaryDirectory() as scratch:
            blank = Path(scratch, RESPONSES)
            blank.write_bytes(blank_responses(record))
            return read_responses(blank, record.columns())
