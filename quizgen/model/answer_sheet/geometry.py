"""What all layouts of the answer sheet are made of."""

from collections.abc import Callable, Iterable
from string import digits

import attrs

from quizgen.model.answers import Answer, Choice, Lettered, Multiple
from quizgen.model.exam import Paper, Sheet

STUDENT = "student"
SIGN = -1  # the group of a number's minus sign
WIDTH = 174.0
HEIGHT = 240.0
BOX = 4.0
PITCH = 5.4
HEADING = 3.2
FIELD_GAP = 2.6
CORNER = 10.0
CORNERS = ((0.0, 0.0), (WIDTH - CORNER, 0.0), (0.0, HEIGHT - CORNER), (WIDTH - CORNER, HEIGHT - CORNER))
# The first four ArUco markers of OpenCV's DICT_4X4_50, row by row, with 1 for white.
CORNER_BITS = ("1011010100110010", "0000111110011010", "0011001100101101", "1001100101000110")
BOXES_ACROSS = 10

# The caption of one choice, and the values to choose from.
Group = tuple[str, str]


@attrs.frozen
class Area:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def grown(self, by: float) -> "Area":
        return Area(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, right: float, down: float) -> "Area":
        return Area(self.x + right, self.y + down, self.width, self.height)

    def zoomed(self, zoom: float) -> "Area":
        return Area(self.x * zoom, self.y * zoom, self.width * zoom, self.height * zoom)

    def joined(self, other: "Area") -> "Area":
        """The smallest area that holds both."""
        x = min(self.x, other.x)
        y = min(self.y, other.y)
        return Area(x, y, max(self.right, other.right) - x, max(self.bottom, other.bottom) - y)


MAIN_CODE = Area(WIDTH - CORNER - 25, 0, 21, 21)


@attrs.frozen
class BoxRow:
    """A row of boxes, one for each of `values`. The lines of one `group` make one choice.

    `written` is a box in which the row's digit may be written as well.
    """

    values: str
    group: int
    caption: str
    x: float
    y: float
    headed: bool
    written: Area | None = None
    zoom: float = 1.0

    def boxes(self) -> list[Area]:
        side = BOX * self.zoom
        return [Area(self.x + PITCH * self.zoom * index, self.y, side, side) for index in range(len(self.values))]

    def moved(self, right: float, down: float) -> "BoxRow":
        written = self.written and self.written.moved(right, down)
        return attrs.evolve(self, x=self.x + right, y=self.y + down, written=written)

    def zoomed(self, zoom: float) -> "BoxRow":
        written = self.written and self.written.zoomed(zoom)
        return attrs.evolve(self, x=self.x * zoom, y=self.y * zoom, written=written, zoom=self.zoom * zoom)


@attrs.frozen
class Field:
    """The boxes for one part, or for the ID if it has no `answer`. A part too large for a page has no lines."""

    name: str
    answer: Answer | None
    lines: tuple[BoxRow, ...]
    area: Area
    change: Area
    zoom: float = 1.0

    def frames(self) -> list[Area]:
        """Every box that is printed."""
        marked = [box for line in self.lines for box in line.boxes()]
        written = [line.written for line in self.lines if line.written]
        return [*marked, *written, self.change]

    def moved(self, right: float, down: float) -> "Field":
        lines = tuple(line.moved(right, down) for line in self.lines)
        return attrs.evolve(self, lines=lines, area=self.area.moved(right, down), change=self.change.moved(right, down))

    def zoomed(self, zoom: float) -> "Field":
        lines = tuple(line.zoomed(zoom) for line in self.lines)
        return Field(self.name, self.answer, lines, self.area.zoomed(zoom), self.change.zoomed(zoom), self.zoom * zoom)


@attrs.frozen
class Layout:
    """`codes` are the places of a page's QR codes, which all say the same."""

    pages: Callable[[Sheet, Paper], list[list[Field]]]
    codes: tuple[Area, ...]


def id_groups(sheet: Sheet) -> list[Group]:
    return [(str(place + 1), digits) for place in range(sheet.id_digits)]


def letter_groups(answer: Lettered) -> list[Group]:
    if isinstance(answer, Choice | Multiple):
        return [("", answer.letters)]
    return [(str(place + 1), answer.letters) for place in range(len(answer.key))]


def digit_groups(whole_places: int, decimals: int) -> list[Group]:
    powers = range(whole_places - 1, -decimals - 1, -1)
    return [(f"{10.0**power:.{max(0, -power)}f}", digits) for power in powers]


def stacked(groups: Iterable[Group], left: float) -> tuple[list[BoxRow], float]:
    """A line for each group, or several for a long one; and their height."""
    lines: list[BoxRow] = []
    y = 0.0
    for group, (caption, values) in enumerate(groups):
        for start in range(0, len(values), BOXES_ACROSS):
            shown = values[start : start + BOXES_ACROSS]
            headed = not lines or lines[-1].values != shown
            if headed:
                y += HEADING
            lines.append(BoxRow(shown, group, caption, left, y, headed))
            y += PITCH
    return lines, y
