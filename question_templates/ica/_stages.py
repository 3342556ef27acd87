"""A recording at each stage of its processing, and how a stage is recognised in a panel."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, geometry
from quizgen.kit.components import cloud_on_paper, principal, spread

from ._scatter import CLOSE_FIT, misfit, oblique_columns, sample, seen_directions
from ._unmixing import independent, standardised

# The ratio of the largest to the smallest standard deviation in a cloud that is plainly not white.
STRETCHED = 1.8
# In degrees from the axes of the plot.
TILTED = 20
# In millimetres from the origin.
OFF_CENTRE = 6


class Recording(NamedTuple):
    sources: Floats
    raw: Floats

    def at(self, stage: str) -> Floats:
        fit = principal(self.raw)
        match stage:
            case "raw":
                return self.raw
            case "centred":
                return self.raw - fit.mean
            case "scores":
                return fit.scores(self.raw)
            case "whitened":
                return fit.whitened(self.raw)
            case _:
                return independent(self.raw).sources


def recording(rng: np.random.Generator, family: str, stage: str = "") -> Recording:
    """Its long axis is slanted, which makes the correlation plain to see."""
    slant = rng.choice([45, 135]) + rng.uniform(-12, 12)
    if stage == "scores":
        # Perpendicular columns make the scores as tidy as unmixed sources, so that only their spread tells them apart.
        columns = geometry.rotation(slant).T * [[rng.uniform(2.6, 3)], [1]]
    else:
        columns = oblique_columns(rng, slant) * rng.uniform(0.85, 1.05, (2, 1))
    sources = standardised(sample(rng, family))
    mean = rng.uniform(2.0, 2.4) * geometry.direction(rng.uniform(0, 360))
    return Recording(sources, np.round(sources @ columns + mean, 2))


class Looks(NamedTuple):
    """What a student sees in a panel. `slant` is the tilt of its long axis, and `tilt` that of its edges or arms."""

    shift: float
    stretch: float
    slant: float
    tilt: float

    @classmethod
    def of(cls, panel: qg.Panel) -> "Looks":
        cloud = spread(panel)
        shift = np.hypot(*(cloud_on_paper(panel).mean(axis=0) - panel.view.mm((0, 0))))
        return cls(shift, cloud.ratio, misfit(cloud.axes, np.eye(2)), misfit(seen_directions(panel), np.eye(2)))

    @property
    def is_stretched(self) -> bool:
        return self.stretch > (1 + STRETCHED) / 2

    @property
    def is_slanted(self) -> bool:
        return self.is_stretched and self.slant > TILTED / 2

    @property
    def is_tilted(self) -> bool:
        return self.tilt > CLOSE_FIT

    @property
    def stage(self) -> str:
        if self.shift > OFF_CENTRE / 2:
            return "raw"
        if self.is_stretched:
            return "centred" if self.is_slanted else "scores"
        return "whitened" if self.is_tilted else "unmixed"

    def margins(self) -> list[qg.Margin]:
        seen = [
            (self.is_stretched, qg.Margin("elongation of a cloud that is not white", self.stretch, STRETCHED)),
            (self.is_slanted, qg.Margin("degrees by which a long axis is slanted", self.slant, TILTED)),
            (self.is_tilted, qg.Margin("degrees by which edges or arms are tilted", self.tilt, TILTED)),
            (self.stage == "raw", qg.Margin("mm from the raw mean to the origin", self.shift, OFF_CENTRE)),
        ]
        return [margin for is_present, margin in seen if is_present]
