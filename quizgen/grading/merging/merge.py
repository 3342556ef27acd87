"""Enter each marker's cells into responses.csv. If any two disagree, nothing is entered."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.folder import changing
from quizgen.exam.notices import log, some
from quizgen.exam.people.headings import IDENTITY, MAIN_NAME
from quizgen.exam.people.sheet import squashed
from quizgen.grading.ledger import Ledger, source_name
from quizgen.grading.marking import Marker
from quizgen.grading.merging import origins
from quizgen.grading.merging.origins import Origins
from quizgen.grading.merging.rows import RowFinder
from quizgen.grading.own_table import lines_of, open_own_table
from quizgen.grading.problems import placed, refuse
from quizgen.grading.responses import Responses, Row, read_responses, report_reading
from quizgen.model.answers import Multiple, Numeric, Open, Unreadable
from quizgen.model.serial import to_json
from quizgen.writers.tables import RESPONSES, to_csv

_REFUSAL = "Nothing was merged."


@attrs.frozen
class Merged:
    """`taken` counts the new cells of each file, `changed` describes those replaced, and `unmarked` counts by part."""

    taken: dict[str, int]
    changed: list[str]
    unmarked: Counter[str]


@attrs.frozen
class _Offer:
    """One cell of a marker's file, and the `row` of responses.csv that it is for."""

    source: str
    place: str
    row: Row
    heading: str
    cell: str


def merge_files(folder: Path, files: Sequence[Path], overwrite: bool = False, encoding: str | None = None) -> Merged:
    """With `overwrite`, the files win over what responses.csv holds. They must still agree with each other."""
    with changing(folder) as (stage, record):
        marker = Marker.of(record, folder)
        table = open_own_table(stage, record, _REFUSAL)
        finder = RowFinder(table, marker)
        enter_corrections(Ledger.open(folder), finder, marker)
        tables = {source_name(folder, path): _markers_table(folder, path, marker, encoding) for path in files}
        merger = _Merger(marker, finder, Origins.open(folder), overwrite)
        merger.enter(merger.offers(tables))
        refuse(_REFUSAL, merger.complaints)
        stage.write([(RESPONSES, _saved(table)), (origins.NAME, to_json(merger.origins))])
        stage.merge()
    return Merged({source: merger.taken[source] for source in tables}, merger.changed, _unmarked(table, marker))


@attrs.frozen
class _Merger:
    marker: Marker
    finder: RowFinder
    origins: Origins
    overwrite: bool
    complaints: list[str] = attrs.field(factory=list)
    changed: list[str] = attrs.field(factory=list)
    taken: Counter[str] = attrs.field(factory=Counter)

    def offers(self, tables: dict[str, Responses]) -> Iterator[_Offer]:
        rows = [(source, table, row) for source, table in tables.items() for row in table.rows]
        # Rows with a version code come first: they say which paper the rows without one are about.
        for source, table, row in sorted(rows, key=lambda found: not found[2].cells["version"]):
            place = f"{table.sheet.path}, row {row.number}"
            # A marker's copy of responses.csv may still hold the scanner's doubts, which say nothing.
            cells = {name: row.cells[name] for name in table.parts if not row.cells[name].startswith("?")}
            cells |= {heading: row.cells[heading] for heading in table.feedback}
            if self.marker.is_total(row) or not any(cells.values()):
                continue
            try:
                own_row = self.finder.find(row.cells["student"], row.cells["version"])
                self.finder.check_name(own_row, _name_in(row, table))
                problems = self.marker.unreadable(own_row.cells["version"], attrs.evolve(row, cells=cells))
            except Unreadable as error:
                self.complaints.append(f"{place}: {error}.")
                continue
            self.complaints.extend(placed(place, problems))
            if not problems:
                yield from (_Offer(source, place, own_row, name, cell) for name, cell in cells.items() if cell)

    def enter(self, offers: Iterator[_Offer]) -> None:
        by_cell = defaultdict(list)
        for offer in offers:
            by_cell[self.finder.key(offer.row), offer.heading].append(offer)
        for (student, heading), rivals in by_cell.items():
            earlier = self.origins.given(student, heading)
            row = rivals[0].row
            news = rivals
            if row.cells.get(heading) and not self.overwrite:
                # What a file gave before has been dealt with, even if it has been overruled since.
                news = [each for each in rivals if not self._is_same(each, earlier.get(each.source, ""))]
            self._enter_cell(news, earlier)
            entered = row.cells.get(heading, "")
            for offer in rivals:
                # In the spelling that stands, by which the history finds the file again.
                spelling = entered if self._is_same(offer, entered) else offer.cell
                self.origins.note(student, heading, offer.source, spelling)

    def _enter_cell(self, offers: Sequence[_Offer], earlier: dict[str, str]) -> None:
        if not offers:
            return
        first = offers[0]
        who = first.row.cells["student"] or first.row.cells["version"]
        conflict = f"Conflict for {who}, column {first.heading}: {first.place} has {first.cell[:40]!r}"
        if rival := next((offer for offer in offers if not self._is_same(first, offer.cell)), None):
            self.complaints.append(f"{conflict}, and {rival.place} has {rival.cell[:40]!r}. Correct one.")
            return
        current = first.row.cells.get(first.heading, "")
        if self._is_same(first, current):
            return
        if current and not (current.startswith("?") and first.heading in self.marker.names):
            givers = [file for file, cell in earlier.items() if self._is_same(attrs.evolve(first, cell=cell), current)]
            is_own_correction = givers and set(givers) <= {offer.source for offer in offers}
            if not (self.overwrite or is_own_correction):
                holder = f"{RESPONSES} has {current[:40]!r}" + (f", from {' and '.join(givers)}" if givers else "")
                fix = phrased("Correct one, or give --overwrite.", studio="Correct one.")
                self.complaints.append(f"{conflict}, and {holder}. {fix}")
                return
            self.changed.append(f"{who}, {first.heading} ({current[:20]} to {first.cell[:20]})")
        first.row.cells[first.heading] = first.cell
        self.taken[first.source] += 1

    def _is_same(self, offer: _Offer, other: str) -> bool:
        """Whether both mean the same, as "0,5" and "0.50" do, or "c, a" and "AC"."""
        if offer.cell == other:
            return True
        if not other or offer.heading not in self.marker.names:
            return False
        try:
            return self._meaning(offer, offer.cell) == self._meaning(offer, other)
        except Unreadable:
            return False

    def _meaning(self, offer: _Offer, cell: str) -> object:
        column, mark = self.marker.mark_cell(offer.row.cells["version"], offer.heading, cell)
        answer = column.answer
        if isinstance(answer, Open):
            return mark.criteria or mark.points
        if not mark.response:
            return ""
        if isinstance(answer, Numeric):
            return answer.read(mark.response)
        letters = [letter for letter in mark.response.upper() if letter.isalpha() or letter == "_"]
        return set(letters) if isinstance(answer, Multiple) else letters


def _name_in(row: Row, table: Responses) -> str:
    other_headings = (heading for heading in table.headings if heading != "student")
    return " ".join(row.cells[heading] for heading in other_headings if squashed(heading) in MAIN_NAME)


def _markers_table(folder: Path, path: Path, marker: Marker, encoding: str | None) -> Responses:
    if source_name(folder, path) == RESPONSES:
        raise QuizgenError(f"{path} is the file that the others are merged into. Name only the markers' files.")
    table = read_responses(path, marker.columns, encoding, is_partial=True)
    report_reading(table)
    if ignored := [repr(heading) for heading in table.ignored if squashed(heading) not in IDENTITY]:
        log.warning(f"Not merged from {path}, since no part has such a heading: {some(ignored)}")
    if not any(row.cells[heading] for row in table.rows for heading in [*table.parts, *table.feedback]):
        raise QuizgenError(
            f"{path} holds no marks. It needs a column headed with a part, such as '{marker.names[-1]}'."
        )
    return table


def enter_corrections(ledger: Ledger | None, finder: RowFinder, marker: Marker) -> None:
    """Answers graded from other files go in first, or a merged cell would bring back the row that they replaced."""
    for entry in ledger.entries if ledger else ():
        if entry.source == RESPONSES:
            continue
        rows = finder.answered_rows(entry.student)
        if any(marker.fingerprint(row) != entry.corrects for row in rows):
            continue  # the row has been edited since, and wins
        for row in rows:
            row.cells |= dict.fromkeys(marker.names, "")
        try:
            finder.find(entry.student, entry.version).cells |= entry.answers | entry.feedback
        except Unreadable as error:
            raise QuizgenError(f"{_REFUSAL} {entry.source}, as graded earlier: {error}.") from error


def _saved(table: Responses) -> bytes:
    first, *others = lines_of(table)
    content = to_csv(first, others)
    # Excel needs the byte-order mark to read accents.
    return content if content.isascii() else to_csv(first, others, "utf-8-sig")


def _unmarked(table: Responses, marker: Marker) -> Counter[str]:
    unmarked: Counter[str] = Counter()
    for row in filter(marker.is_answered, table.rows):
        if listed := marker.register.find_paper(row.cells["version"]):
            by_hand = [column.name for column in marker.parts[listed.code] if isinstance(column.answer, Open)]
            unmarked.update(name for name in by_hand if not row.cells[name])
    return unmarked
