"""What question types of several topics share: data, fits, marks, cues and conventions. All of it is public."""

from quizgen.numerics import geometry, rounding
from quizgen.numerics.arrays import Floats, Ints

__all__ = ["Floats", "Ints", "geometry", "rounding"]
