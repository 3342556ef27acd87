"""What the long problems have in common: keys of one kind, and claims that are tried out on the printed data."""

from collections.abc import Callable, Mapping

import attrs
import numpy as np
from numpy.typing import ArrayLike

import quizgen as qg
from quizgen.kit import answers, claims

Check = Callable[[qg.Shown], qg.Computed]
# By the name of a claim, whether its true wording holds for the printed data.
Experiments = Mapping[str, Callable[[qg.Shown], object]]


def require_fractional(values: ArrayLike) -> None:
    """For a number, or for each cell of a table."""
    for value in np.ravel(values):
        answers.require_fraction(value)


def claims_part(draw: qg.Draw, text: qg.Messages, check: Check) -> qg.Ask:
    """`text` has the messages `ask` and `explain`, and the group `claims`."""
    part = claims.which_hold(draw, text.ask, text.claims, text.explain)
    return attrs.evolve(part, check=check, points=2.0)


def borne_out(shown: qg.Shown, experiments: Experiments) -> qg.Computed:
    """The printed claims with which their experiments agree."""
    right = []
    for option in shown.part.options:
        *_, claim, wording = option.id.split(".")
        if bool(experiments[claim](shown)) == (wording == "true"):
            right.append(option)
    return qg.Computed(right)
