"""A figure is data: panels of marks, each with the window and the size at which it is printed."""

from collections.abc import Iterable
from typing import Any, Literal, Self, TypeVar

import attrs
import numpy as np
from numpy.typing import ArrayLike

from quizgen.model.marks import Lines, Mark, Points, one_of
from quizgen.numerics.arrays import Floats

MAX_PANEL_MM = (174, 180)
ANY_GROUP = -1

Axes = Literal["none", "box", "ticks", "grid"]
M = TypeVar("M", bound=Mark)


def _pair(values: Iterable[Any]) -> tuple[float, float]:
    first, second = (round(float(value), 4) for value in values)
    return first, second


def _marks(marks: Iterable[Mark]) -> tuple[Mark, ...]:
    return tuple(marks)


def _panels(panels: Iterable["Panel"]) -> tuple["Panel", ...]:
    """Lettered ones in the order of their letters, since the order in which they were made could give the key away."""
    listed = list(panels)
    places = [place for place, panel in enumerate(listed) if len(panel.label) == 1]
    moved = dict(zip(places, sorted(places, key=lambda place: listed[place].label), strict=True))
    return tuple(listed[moved.get(place, place)] for place in range(len(listed)))


@attrs.frozen
class View:
    """A window on the data and its printed size in millimetres.

    `axes` is "none", a plain "box", a box with "ticks", or a "grid" from which coordinates can be read.
    `step` sets the spacing of ticks and grid lines in x and y; 0 leaves it to the painter.
    The exam's language sets `decimal_mark`.
    """

    xlim: tuple[float, float] = attrs.field(converter=_pair)
    ylim: tuple[float, float] = attrs.field(converter=_pair)
    size: tuple[float, float] = attrs.field(default=(55, 55), converter=_pair)
    axes: Axes = attrs.field(default="box", validator=one_of(Axes))
    labels: tuple[str, str] = ("", "")
    step: tuple[float, float] = attrs.field(default=(0, 0), converter=_pair)
    decimal_mark: str = attrs.field(default=".", kw_only=True)

    def __attrs_post_init__(self) -> None:
        if not (self.xlim[0] < self.xlim[1] and self.ylim[0] < self.ylim[1]):
            raise ValueError("a view's limits must run from low to high")
        if not all(0 < side <= most for side, most in zip(self.size, MAX_PANEL_MM, strict=True)):
            raise ValueError(f"a panel is at most {MAX_PANEL_MM[0]} mm wide and {MAX_PANEL_MM[1]} mm high")

    @classmethod
    def around(
        cls,
        xy: ArrayLike,
        size: tuple[float, float] = (55, 55),
        *,
        equal: bool = True,
        pad: float = 0.07,
        **settings: Any,
    ) -> Self:
        """The window that holds all of `xy`, with the same scale on both axes if `equal`."""
        points = np.asarray(xy, dtype=float).reshape(-1, 2)
        low = points.min(axis=0)
        high = points.max(axis=0)
        half = (high - low) * (0.5 + pad)
        if equal:
            half = (half / size).max() * np.array(size)
        middle = (low + high) / 2
        xlim, ylim = np.column_stack([middle - half, middle + half])
        return cls(xlim, ylim, size, **settings)

    @classmethod
    def squared(cls, xlim: tuple[int, int], ylim: tuple[int, int], cell: float = 6.5) -> Self:
        """Squared paper over whole-number limits, `cell` millimetres to the unit."""
        across = xlim[0] - 0.5, xlim[1] + 0.5
        up = ylim[0] - 0.5, ylim[1] + 0.5
        size = (across[1] - across[0]) * cell, (up[1] - up[0]) * cell
        return cls(across, up, size, "grid", labels=("$x_1$", "$x_2$"), step=(1, 1))

    @property
    def scale(self) -> Floats:
        """Millimetres per data unit, in x and in y."""
        return np.array([self.size[0] / (self.xlim[1] - self.xlim[0]), self.size[1] / (self.ylim[1] - self.ylim[0])])

    def mm(self, xy: ArrayLike) -> Floats:
        """Where data coordinates fall on paper, from the panel's lower left corner."""
        return np.asarray(np.subtract(xy, (self.xlim[0], self.ylim[0])) * self.scale)

    def grid(self, steps: int = 80) -> tuple[Floats, Floats]:
        """Evenly spaced x and y values across the window."""
        return np.linspace(*self.xlim, steps), np.linspace(*self.ylim, steps)


@attrs.frozen
class Panel:
    """`label` is the name that answers use, `caption` is printed beside it, `note` is for the solution."""

    view: View
    marks: tuple[Mark, ...] = attrs.field(converter=_marks)
    label: str = ""
    caption: str = ""
    note: str = ""

    def find(self, kind: type[M], role: str | None = None, group: int | None = ANY_GROUP) -> list[M]:
        return [
            mark
            for mark in self.marks
            if isinstance(mark, kind)
            and role in (None, getattr(mark, "role", None))
            and group in (ANY_GROUP, mark.group)
        ]

    def points(self, role: str = "data", group: int | None = ANY_GROUP) -> Floats:
        """The positions of all points with this role, as one array."""
        return np.concatenate([np.empty((0, 2)), *(mark.xy for mark in self.find(Points, role, group))])

    def paths(self, role: str = "main", group: int | None = ANY_GROUP) -> list[Floats]:
        """All polylines with this role."""
        return [path for mark in self.find(Lines, role, group) for path in mark.paths]

    def unsolved(self) -> "Panel":
        return attrs.evolve(self, marks=[mark for mark in self.marks if not mark.reveal], note="")


@attrs.frozen
class Figure:
    """`alt` says in one sentence what is drawn, and never which answer is right.

    Labelled panels are compared with each other, so they must share one view unless `shared_axes` is off.
    """

    panels: tuple[Panel, ...] = attrs.field(converter=_panels)
    alt: str
    shared_axes: bool = True

    def unsolved(self) -> "Figure":
        """The figure as the student gets it."""
        return attrs.evolve(self, panels=[panel.unsolved() for panel in self.panels])

    def labelled(self) -> dict[str, Panel]:
        return {panel.label: panel for panel in self.panels if panel.label}


@attrs.frozen
class Sweep:
    """One dataset fitted at each value of a parameter, by the value as printed.

    `own` names the question's panel at each value that the question uses.
    """

    name: str
    stops: dict[str, Panel]
    own: dict[str, str] = attrs.field(factory=dict)
