"""Tell which paper a typed version code means, and which student a typed ID."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from quizgen.errors import phrased
from quizgen.exam.codes import is_well_formed
from quizgen.model.answers import Unreadable
from quizgen.model.exam import Seat
from quizgen.model.record import Index, Listed


@lru_cache(maxsize=4096)  # the studio looks up every row's code after each mark
def _bare(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper()


def _digits(student_id: str) -> str:
    return re.sub(r"\D", "", student_id).lstrip("0")


def comparable(student_id: str) -> str:
    """Spreadsheets drop leading zeros."""
    return student_id.casefold().lstrip("0")


class Register:
    """An exam's papers and its roster."""

    def __init__(self, index: Index) -> None:
        self.papers = {_bare(listed.code): listed for listed in index.papers}
        self.roster = {each.seat.student_id.casefold(): each.seat for each in index.papers if each.seat.student_id}
        self._by_stream = {listed.seat.stream: listed for listed in index.papers}
        self._by_digits: dict[str, list[Seat]] = defaultdict(list)
        for student_id, seat in self.roster.items():
            self._by_digits[_digits(student_id)].append(seat)

    def find_paper(self, code: str) -> Listed | None:
        return self.papers.get(_bare(code))

    def paper(self, code: str) -> Listed:
        if found := self.find_paper(code):
            return found
        if not code:
            raise Unreadable("the version code is missing. Copy it from the foot of the paper")
        if is_well_formed(_bare(code)):
            fix = phrased("Grade it in that build's folder", studio="Choose that built exam, and enter it there")
            raise Unreadable(f"{code!r} is a version code from another build. {fix}")
        close = get_close_matches(_bare(code)[:20], self.papers, n=1, cutoff=0.7)
        guess = f"; it may be {self.papers[close[0]].code}" if close else ""
        raise Unreadable(f"{code[:20]!r} is mistyped. Copy the code from the foot of the paper{guess}")

    def paper_of(self, typed: str) -> Listed | None:
        """The paper that was printed for this student."""
        seat = self.student(typed)
        return self._by_stream[seat.stream] if seat else None

    def absent(self, present: Iterable[Seat | None]) -> list[Seat]:
        streams = {seat.stream for seat in present if seat}
        return [seat for seat in self.roster.values() if seat.stream not in streams]

    def key(self, typed: str) -> str:
        """The same for every spelling of one student's ID."""
        seat = self.student(typed)
        return seat.stream if seat else comparable(typed)

    def student(self, typed: str) -> Seat | None:
        """Digits alone will do if they fit one student: spreadsheets drop zeros, and the ID grid has no letters."""
        if typed.casefold() in self.roster:
            return self.roster[typed.casefold()]
        alike = self._by_digits.get(_digits(typed), []) if typed.isdigit() and _digits(typed) else []
        return alike[0] if len(alike) == 1 else None
