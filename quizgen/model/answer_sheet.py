"""Where everything lies on an answer sheet, in millimetres from its top left corner.

Printed sheets are read by this same layout, so any change to it needs a new `LAYOUT` and must keep the old one.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from string import digits

import attrs

from quizgen.model.answers import Answer, Choice, Lettered, Multiple, Numeric, Open
from quizgen.model.exam import Paper, Sheet
from quizgen.model.results import columns

LAYOUT = "QG1"
STUDENT = "student"
SIGN = -1  # the group of a number's minus sign
WIDTH, HEIGHT = 174.0, 240.0
BOX, PITCH, HEADING = 4.0, 5.4, 3.2
FIELD_WIDTH, FIELD_GAP = 84.0, 2.6
CORNER = 10.0
CORNERS = ((0.0, 0.0), (WIDTH - CORNER, 0.0), (0.0, HEIGHT - CORNER), (WIDTH - CORNER, HEIGHT - CORNER))
# The first four ArUco markers of OpenCV's DICT_4X4_50, row by row, with 1 for white.
CORNER_BITS = ("1011010100110010", "0000111110011010", "0011001100101101", "1001100101000110")

_TOP, _BOTTOM = 43.0, HEIGHT - CORNER - 3
_BOXES_LEFT, _ACROSS = 15.0, 10
_CHANGE_LEFT, _CHANGE_HEIGHT = 70.0, 7.2
_USUAL_PLACES, _WHOLE_NUMBER_PLACES = 3, 5  # more than most keys need, so that the grid says nothing about them


@attrs.frozen
class Area:
    x: float
    y: float
    width: float
    height: float


QR_CODE = Area(WIDTH - CORNER - 25, 0, 21, 21)


@attrs.frozen
class Line:
    """A row of boxes, one for each of `values`. The lines of one `group` make one choice."""

    values: str
    group: int
    caption: str
    x: float
    y: float
    headed: bool

    def boxes(self) -> list[Area]:
        return [Area(self.x + PITCH * index, self.y, BOX, BOX) for index in range(len(self.values))]


@attrs.frozen
class Field:
    """The boxes for one part, or for the ID if it has no `answer`. A part too large for a page has no lines."""

    name: str
    answer: Answer | None
    lines: tuple[Line, ...]
    area: Area

    @property
    def change(self) -> Area:
        return Area(self.area.x + _CHANGE_LEFT, self.area.y, FIELD_WIDTH - _CHANGE_LEFT, _CHANGE_HEIGHT)

    def moved(self, x: float, y: float) -> "Field":
        lines = tuple(attrs.evolve(line, x=line.x + x, y=line.y + y) for line in self.lines)
        return attrs.evolve(self, lines=lines, area=attrs.evolve(self.area, x=x, y=y))


def qr_text(code: str, page: int) -> str:
    return f"{LAYOUT}:{code}:{page}"


def sheet_pages(sheet: Sheet, paper: Paper) -> list[list[Field]]:
    """Fields run down two columns. Unnamed papers repeat the ID grid on each page, since pages get separated."""
    if not sheet.answer_sheet or paper.seat.large_print:
        return []
    identity = []
    if not paper.seat.student_id:
        identity = [_field(STUDENT, None, [(str(n + 1), digits) for n in range(sheet.id_digits)]).moved(0, _TOP)]
    pages: list[list[Field]] = []
    side, y = 1, _BOTTOM
    for column in columns(paper):
        if isinstance(answer := column.part.answer, Open):
            continue
        field = _field(column.name, answer, list(_groups(answer)))
        if field.area.height > _BOTTOM - _TOP:
            field = _field(column.name, answer, [])
        while y + field.area.height > _BOTTOM:
            side, y = 1 - side, _TOP
            if side == 0:
                pages.append(list(identity))
                y += sum(each.area.height + FIELD_GAP for each in identity)
        pages[-1].append(field.moved(side * (WIDTH - FIELD_WIDTH), y))
        y += field.area.height + FIELD_GAP
    return pages


def _groups(answer: Lettered | Numeric) -> Iterator[tuple[str, str]]:
    if isinstance(answer, Choice | Multiple):
        yield "", answer.letters
    elif isinstance(answer, Lettered):
        yield from product(map(str, range(1, len(answer.key) + 1)), [answer.letters])
    else:
        needed = len(str(int(abs(answer.value) + answer.tolerance)))
        places = max(needed, _USUAL_PLACES if answer.decimals else _WHOLE_NUMBER_PLACES)
        for power in range(places - 1, -answer.decimals - 1, -1):
            yield f"{10.0**power:.{max(0, -power)}f}", digits


def _field(name: str, answer: Answer | None, groups: Sequence[tuple[str, str]]) -> Field:
    lines: list[Line] = []
    y = 0.0
    for group, (caption, values) in enumerate(groups):
        for start in range(0, len(values), _ACROSS):
            shown = values[start : start + _ACROSS]
            headed = not lines or lines[-1].values != shown
            y += HEADING * headed
            lines.append(Line(shown, group, caption, _BOXES_LEFT, y, headed))
            y += PITCH
    if isinstance(answer, Numeric) and lines:
        lines.append(Line("-", SIGN, "", 0.5, HEADING + 2 * PITCH, True))
    return Field(name, answer, tuple(lines), Area(0, 0, FIELD_WIDTH, max(y, _CHANGE_HEIGHT + 2.6)))
