"""grading.toml: the instructor's decisions after the exam."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated

import attrs
from pydantic import Field

from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.tables import Line, Table, Texts, validated
from quizgen.grading.identify import Register
from quizgen.grading.responses import plain_heading
from quizgen.model.answers import Choice, Closed, Numeric, Open, Unreadable
from quizgen.model.exam import Seat
from quizgen.model.results import Column

NAME, FORMAT = "grading.toml", 1
TEMPLATE = """\
# Rulings for `quizgen grade`. Edit this file and grade again.
# Without `version`, questions are numbered as in analysis.html; with it, as printed on that paper.

format = 1
# allow = ["004217"]      # students who sat another student's paper, or are not on the roster; keep it above the tables

# [[void]]                # takes a question or a part out of everyone's total
# question = "2b"
# version = "K3F9-2QXM"   # only on this paper, where it then earns full points

# [[accept]]              # a further right answer
# question = "3"
# answer = "C"            # where the letters differ between papers, the option's text
# version = "K3F9-2QXM"   # only on this paper

# [scale]                 # the lowest percentage for each grade
# A = 85
# B = 70
# C = 50
# F = 0
"""


class _Void(Table):
    question: Line
    version: Line = ""


class _Accept(_Void):
    answer: Line


class _File(Table):
    format: int = FORMAT
    allow: Texts = []
    void: list[_Void] = []
    accept: list[_Accept] = []
    scale: dict[str, Annotated[float, Field(ge=0, le=100)]] = {}


Target = tuple[str, str]


@attrs.frozen
class Rulings:
    """Parts are named by version code and printed name. `keys` holds their further right answers."""

    removed: set[Target] = attrs.field(factory=set)
    credited: set[Target] = attrs.field(factory=set)
    keys: dict[Target, list[Closed]] = attrs.field(factory=lambda: defaultdict(list))
    scale: dict[str, float] = attrs.field(factory=dict)
    allowed: frozenset[str] = frozenset()

    def grade(self, percent: float) -> str:
        reached = (name for name, lowest in self.scale.items() if percent >= lowest)
        return max(reached, key=self.scale.__getitem__, default="")


def read_rulings(path: Path, register: Register, parts: Mapping[str, list[Column]]) -> Rulings:
    """`parts` holds the columns of each version code."""
    if not path.exists():
        return Rulings()
    source = Source.read(path)
    file = validated(source, _File, FORMAT)
    if file.scale and (0 not in file.scale.values() or len(set(file.scale.values())) < len(file.scale)):
        raise source.error(("scale",), "give each grade a different lowest percentage, and the last one 0.")
    if len(file.scale) > 1 and max(file.scale.values()) <= 1:
        raise source.error(("scale",), "these are percentages, so write 85 and not 0.85.")
    allowed = frozenset((register.student(who) or Seat(student_id=who)).stream for who in file.allow)
    rulings = Rulings(scale=file.scale, allowed=allowed)

    def targets(place: Place, ruling: _Void) -> list[tuple[str, Column]]:
        try:
            codes = [register.paper(ruling.version).code] if ruling.version else list(parts)
        except Unreadable as error:
            raise source.error((*place, "version"), f"{error}.") from error
        if found := list(_named(ruling, {code: parts[code] for code in codes})):
            return found
        raise source.error((*place, "question"), f'there is no question {ruling.question!r}. Write it as "2" or "2b".')

    for index, void in enumerate(file.void):
        voided = rulings.credited if void.version else rulings.removed
        voided.update((code, column.name) for code, column in targets(("void", index), void))
    if len(rulings.removed) == sum(map(len, parts.values())):
        raise source.error(("void",), "every question is void. Keep at least one.")
    for index, accept in enumerate(file.accept):
        try:
            for target, key in _further_keys(accept.answer, targets(("accept", index), accept)):
                rulings.keys[target].append(key)
        except Unreadable as error:
            raise source.error(("accept", index, "answer"), f"{error}.") from error
    return rulings


def _named(ruling: _Void, parts: Mapping[str, list[Column]]) -> Iterator[tuple[str, Column]]:
    wanted = plain_heading(ruling.question)
    for code, columns in parts.items():
        for column in columns:
            name = column.name if ruling.version else column.item
            if wanted in (name, re.sub(r"\D", "", name)):
                yield code, column


def _further_keys(typed: str, targets: list[tuple[str, Column]]) -> Iterator[tuple[Target, Closed]]:
    if len({column.item for _, column in targets}) > 1:
        raise Unreadable('this question has several parts. Name one, as in "2b"')
    first = targets[0][1].part
    same_for_all = all(column.part == first for _, column in targets)
    matched = False
    for code, column in targets:
        answer = column.part.answer
        if isinstance(answer, Open):
            raise Unreadable("this part is marked by hand. Change its points in the response file")
        texts = [] if not isinstance(answer, Choice) or answer.bare else [o.text.casefold() for o in answer.options]
        if isinstance(answer, Choice) and typed.casefold() in texts:
            key: Closed = attrs.evolve(answer, key=answer.letters[texts.index(typed.casefold())])
        elif not same_for_all:
            continue
        elif isinstance(answer, Numeric):
            key = attrs.evolve(answer, value=answer.read(typed))
        else:
            key = attrs.evolve(answer, key=answer.as_key(typed))
        matched = True
        yield (code, column.name), key
    if not matched:
        raise Unreadable("this part differs between papers. Add a `version`, or give a single choice's text")
