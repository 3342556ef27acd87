"""A panel's frame, ticks, grid and the names of its axes."""

from functools import lru_cache
from math import ceil

import attrs
import numpy as np
from matplotlib.ticker import MaxNLocator

from quizgen.model.figure import View
from quizgen.render import style
from quizgen.render.drawing import MM, Item, Shape, Text, polylines, rectangle, size_of
from quizgen.render.maths.formula import label

_TICK = 2.0
_NUMBER_SIZE = 7.5
_NAME_SIZE = 9.0
_WIDEST_UPRIGHT_NAME = 1.3  # ems; a longer name is turned to run along the y axis
_MM_PER_TICK = 8

# Each tick's distance along its axis in points, by its value.
_Ticks = dict[float, float]


@attrs.define
class DrawnAxes:
    """The `grid` goes between the marks and the `frame` over them. `left` and `bottom` are the margins needed."""

    grid: list[Item] = attrs.field(factory=list)
    frame: list[Item] = attrs.field(factory=list)
    left: float = 0.5
    bottom: float = 0.5


@lru_cache(maxsize=16)
def axes_of(view: View) -> DrawnAxes:
    """Panels with the same view share the result, so it must not be changed."""
    axes = DrawnAxes()
    if view.axes != "none":
        axes.frame.append(Shape(rectangle(0, 0, *size_of(view)), style.FRAME))
    if view.axes in ("ticks", "grid"):
        xs = {x: float(view.mm((x, 0))[0] * MM) for x in _tick_values(view.xlim, view.step[0], view.size[0])}
        ys = {y: float(view.mm((0, y))[1] * MM) for y in _tick_values(view.ylim, view.step[1], view.size[1])}
        _add_ticks(axes, view, xs, ys)
        if view.axes == "grid":
            axes.grid = _grid(view, xs, ys)
    _add_names(axes, view)
    return axes


def _tick_values(limits: tuple[float, float], step: float, length_mm: float) -> list[float]:
    low, high = limits
    if step:
        values = np.arange(ceil(low / step - 1e-9), high / step + 1e-9) * step
    else:
        locator = MaxNLocator(max(3, int(length_mm / _MM_PER_TICK)), steps=[1, 2, 5, 10])
        values = np.asarray(locator.tick_values(low, high))
    return [round(float(value), 8) + 0.0 for value in values if low - 1e-9 <= value <= high + 1e-9]


def _grid(view: View, xs: _Ticks, ys: _Ticks) -> list[Item]:
    width, height = size_of(view)
    rules = [(value, [(x, 0.0), (x, height)]) for value, x in xs.items()]
    rules += [(value, [(0.0, y), (width, y)]) for value, y in ys.items()]
    through_zero = [Shape(polylines([rule]), style.ZERO_AXIS) for value, rule in rules if value == 0]
    return [Shape(polylines(rule for _, rule in rules), style.GRID), *through_zero]


def _add_ticks(axes: DrawnAxes, view: View, xs: _Ticks, ys: _Ticks) -> None:
    """The last number of each axis is kept within the panel's length."""
    width, height = size_of(view)
    strokes = [[(x, 0.0), (x, -_TICK)] for x in xs.values()] + [[(0.0, y), (-_TICK, y)] for y in ys.values()]
    axes.frame.append(Shape(polylines(strokes), style.FRAME))
    for text, x in _numbered(xs, view.decimal_mark, across=True):
        half = label(text).width * _NUMBER_SIZE / 2
        start = min(x - half, width - 2 * half)
        axes.frame.append(Text(label(text), start, -_TICK - _NUMBER_SIZE, _NUMBER_SIZE))
    for text, y in _numbered(ys, view.decimal_mark, across=False):
        reach = _TICK + 1.5 + label(text).width * _NUMBER_SIZE
        baseline = min(y - 0.32 * _NUMBER_SIZE, height - 0.7 * _NUMBER_SIZE)
        axes.frame.append(Text(label(text), -reach, baseline, _NUMBER_SIZE))
        axes.left = max(axes.left, reach + 0.5)
    axes.bottom = _TICK + _NUMBER_SIZE + 1


def _numbered(positions: _Ticks, decimal_mark: str, across: bool) -> list[tuple[str, float]]:
    """The ticks that get a number: all, or every second or fifth if they would touch."""
    ticks = [
        (f"{value:g}".replace("-", "−").replace(".", decimal_mark), position) for value, position in positions.items()
    ]
    if len(ticks) < 2:
        return ticks
    room = max(label(text).width if across else 0.8 for text, _ in ticks) * _NUMBER_SIZE + 2
    spacing = ticks[1][1] - ticks[0][1]
    stride = next((count for count in (1, 2, 5) if count * spacing >= room), 10)
    start = list(positions).index(0) % stride if 0 in positions else 0  # so that zero has its number
    return ticks[start::stride]


def _add_names(axes: DrawnAxes, view: View) -> None:
    width, height = size_of(view)
    x_name, y_name = (label(text) if text else None for text in view.labels)
    if x_name:
        size = min(_NAME_SIZE, width / x_name.width)
        axes.frame.append(Text(x_name, (width - x_name.width * size) / 2, -axes.bottom - 0.85 * _NAME_SIZE, size))
        axes.bottom += 1.15 * _NAME_SIZE
    if y_name and y_name.width < _WIDEST_UPRIGHT_NAME:
        axes.left += y_name.width * _NAME_SIZE + 4
        axes.frame.append(Text(y_name, 0.5 - axes.left, height / 2 - 0.25 * _NAME_SIZE, _NAME_SIZE))
    elif y_name:
        size = min(_NAME_SIZE, height / y_name.width)
        axes.frame.append(Text(y_name, -axes.left - 3.5, (height - y_name.width * size) / 2, size, upright=False))
        axes.left += 3.5 + 0.8 * _NAME_SIZE
