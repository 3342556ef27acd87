"""Principal components as they are marked in a solution."""

import quizgen as qg
from quizgen.kit import Floats

COMPONENT = qg.Messages("principal_axes", first="first component", second="second component")
# In data units, and longer than any panel is wide.
_REACH = 30


def line_through(point: Floats, heading: Floats) -> Floats:
    return point + _REACH * heading * [[-1], [1]]


def revealed_axis(mean: Floats, axis: Floats, component: str) -> qg.Lines:
    return qg.Lines([line_through(mean, axis)], "accent", legend=COMPONENT[component], reveal=True)
