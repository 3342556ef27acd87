"""The long axis of a drawn cloud, and marks that show a fitted component."""

import numpy as np

import quizgen as qg
from quizgen.kit.components import COMPASS as COMPASS
from quizgen.kit.components import cloud_on_paper as cloud_on_paper
from quizgen.kit.components import spread as spread
from quizgen.kit.cues import heading as heading
from quizgen.numerics.arrays import Floats


def middle(panel: qg.Panel) -> Floats:
    return np.asarray(cloud_on_paper(panel).mean(axis=0))


def revealed_axis(centre: Floats, axis: Floats, legend: str) -> qg.Lines:
    """A line across the whole panel, for the solution."""
    return qg.Lines([[centre - 30 * axis, centre + 30 * axis]], "accent", legend=legend, reveal=True)
