"""Outlines of a function sampled on a grid, with `values` indexed [y, x]."""

from collections.abc import Callable, Iterable

import contourpy
import numpy as np

from quizgen.numerics.arrays import Floats

Grid = tuple[Floats, Floats]
_INVISIBLE = 2e-4  # of a panel's side


def evaluate(function: Callable[[Floats], Floats], grid: Grid) -> Floats:
    """Apply a function of (x, y) rows, such as an estimator's `decision_function`, to the whole grid."""
    xs, ys = grid
    values = np.asarray(function(np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])))
    return values.reshape(len(ys), len(xs), *values.shape[1:])


def level(grid: Grid, values: Floats, height: float = 0.0) -> list[Floats]:
    """The curves along which the function equals `height`."""
    lines = contourpy.contour_generator(*grid, values, line_type="Separate").lines(height)
    return [thinned(np.asarray(line), grid) for line in lines]


def above(grid: Grid, values: Floats, height: float = 0.0) -> list[Floats]:
    """The rings around the area where the function exceeds `height`."""
    generator = contourpy.contour_generator(*grid, values, fill_type="OuterOffset")
    polygons: Iterable[tuple[Floats, Floats]] = zip(*generator.filled(height, np.inf), strict=True)
    rings = (ring for points, offsets in polygons for ring in np.split(points, offsets[1:-1].astype(int)))
    return [thinned(ring, grid) for ring in rings]


def straight(normal: Floats, offset: float, grid: Grid) -> list[Floats]:
    """The line normal · x + offset = 0 from edge to edge, or nothing if it misses the grid."""
    xs, ys = (axis[[0, -1]] for axis in grid)
    values = normal[0] * xs + normal[1] * ys[:, None] + offset
    return level((xs, ys), values)


def thinned(path: Floats, grid: Grid) -> Floats:
    """The path without the points and digits that make no visible difference on a panel of this extent."""
    width, height = (axis[-1] - axis[0] for axis in grid)
    scaled = path[:, 0] / width + 1j * path[:, 1] / height
    kept = np.arange(len(path))
    # Each round drops every second point that lies on the chord between its neighbours.
    for _ in range(5):
        points = scaled[kept]
        chord = points[2::2] - points[:-2:2]
        offset = points[1:-1:2] - points[:-2:2]
        needed = np.ones(len(kept), dtype=bool)
        needed[1:-1:2] = np.abs((chord.conj() * offset).imag) >= _INVISIBLE * np.abs(chord)
        if needed.all():
            break
        kept = kept[needed]
    return np.round(path[kept], 3) if min(width, height) > 3 else path[kept]
