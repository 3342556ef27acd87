"""What question types of several topics share: data, fits, marks, cues and conventions. docs/kit.md lists it."""

from quizgen.numerics import geometry, rounding
from quizgen.numerics.arrays import Floats, Ints

__all__ = ["Floats", "Ints", "geometry", "rounding"]
