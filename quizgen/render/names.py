"""Put each name beside its mark where it covers the least ink."""

from collections.abc import Sequence

import attrs
import numpy as np

from quizgen.numerics.arrays import Floats
from quizgen.render.drawing import Item, Pen, Shape, Text, rectangle
from quizgen.render.maths.formula import label

SIZE = 9.0
_CLEAR_ENOUGH = 3.0
# In points of clearance: what leaving the panel and standing further off cost per point, and the last choice in all.
_OVERHANG_COST = 3.0
_REMOTENESS_COST = 0.4
_ORDER_COST = 0.6
_EXTRA_REACH = (0.0, 5.0, 10.0)  # to step out of a clump of points
_ANGLES = np.radians([45, 135, -45, -135, 90, 0, 180, -90, 20, 160, -20, -160, 70, 110, -70, -110])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@attrs.frozen(eq=False)
class Name:
    """`text` goes `radius` away from one of the `anchors`, which are in order of preference."""

    text: str
    anchors: Floats
    radius: float
    colour: str


def centred(text: str, x: float, y: float, size: float, colour: str, backed: bool = False) -> list[Item]:
    """If it is `backed`, it stands on a white patch."""
    formula = label(text)
    left = x - formula.width * size / 2
    baseline = y - 0.3 * size
    written = Text(formula, left, baseline, size, colour)
    if not backed:
        return [written]
    above = formula.ascent * size + 1
    below = max(formula.descent, 0.05) * size + 1
    patch = rectangle(left - 1, baseline - below, formula.width * size + 2, above + below)
    return [Shape(patch, Pen(fill="#ffffff")), written]


def fitted(text: str, room: float, size: float = SIZE) -> float:
    """The size, up to `size`, at which the text is no wider than `room`."""
    return min(size, room / max(label(text).width, 1e-9))


def place(names: Sequence[Name], ink: Floats, size: tuple[float, float]) -> list[Item]:
    """`ink` has a row (x, y, radius) for each spot that is already drawn on."""
    items: list[Item] = []
    for name in names:
        half = np.array([label(name.text).width * SIZE / 2, 0.38 * SIZE])
        x, y = _best_centre(name, half, ink, size)
        items += centred(name.text, x, y, SIZE, name.colour)
        along = np.linspace(x - half[0], x + half[0], 2 + len(name.text))
        ink = np.vstack([ink, np.column_stack([along, np.full_like(along, y), np.full_like(along, half[1])])])
    return items


def _best_centre(name: Name, half: Floats, ink: Floats, size: tuple[float, float]) -> Floats:
    """`half` is half the width and the height of its text."""
    own = np.hypot(*(ink[:, :2] - name.anchors[0]).T) < 0.01  # the named mark, and any ring around it
    others = ink[~own]
    reach = ink[own, 2].max(initial=name.radius) + 1.2 + np.abs(_DIRECTIONS) @ half * 0.92
    offsets = np.vstack([_DIRECTIONS * (reach[:, None] + extra) for extra in _EXTRA_REACH])
    centres = (name.anchors[:, None] + offsets).reshape(-1, 2)

    gaps = np.maximum(np.abs(centres[:, None] - others[:, :2]) - half, 0)
    clearance = (np.hypot(gaps[..., 0], gaps[..., 1]) - others[:, 2]).min(axis=1, initial=_CLEAR_ENOUGH)
    overhang = np.maximum(half + 1 - centres, centres + half + 1 - size).clip(min=0).sum(axis=1)
    remoteness = np.tile(np.repeat(_EXTRA_REACH, len(_DIRECTIONS)), len(name.anchors))
    order = np.arange(len(centres)) / len(centres)
    merit = clearance - _OVERHANG_COST * overhang - _REMOTENESS_COST * remoteness - _ORDER_COST * order
    return np.asarray(centres[np.argmax(merit)])
