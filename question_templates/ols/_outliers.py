"""A cloud of points whose least-squares line is known exactly, and lettered points around it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, geometry, marks, regression
from quizgen.kit.regression import Line

TEXT = qg.Messages(
    "ols_outliers",
    alt="A cloud of points with its fitted line, and four lettered points.",
    fit="least-squares line",
    candidate="not in the data",
    pivot="mean of the data",
    slider="The $x$ of point {{ letter }}, at a fixed residual",
    refit="fit with that point",
    without="fit without that point",
)
# Of the cloud. The far outliers lie beyond it.
HALF_WIDTH = 3.8
NOISE = 0.45
# In millimetres: room for a point's letter.
ROOM = 4


class Spot(NamedTuple):
    """A place, by how far it is to the right of the mean and above the line."""

    arm: float
    residual: float


class Scene(NamedTuple):
    """`line` is the fit to `data`, whose mean is at `mean_x`. The outliers, by letter, may be part of the data."""

    line: Line
    mean_x: int
    cloud: Floats
    outliers: dict[str, Floats]
    are_fitted: bool

    @property
    def named(self) -> Floats:
        return np.array(list(self.outliers.values()))

    @property
    def data(self) -> Floats:
        return np.vstack([self.cloud, self.named]) if self.are_fitted else self.cloud

    @property
    def view(self) -> qg.View:
        reach = np.array([self.mean_x - 6, self.mean_x + 6])
        ends = np.column_stack([reach, self.line.at(reach)])
        everything = np.vstack([self.cloud, self.named, ends])
        return qg.View.around(everything, (80, 56), equal=False, pad=0.08, axes="ticks", labels=marks.CURVE_AXES)

    def others(self, letter: str) -> Floats:
        """The data without this outlier."""
        return np.array([point for point in self.data if (point != self.outliers[letter]).any()])

    def refit(self, letter: str) -> Line:
        """With this outlier removed if it is part of the data, and added if it is not."""
        return regression.fit(self.others(letter) if self.are_fitted else np.vstack([self.data, self.outliers[letter]]))

    def figure(self, *more: qg.Mark) -> qg.Figure:
        view = self.view
        named = view.mm(self.named)
        clearance = geometry.nearest_distances(named, view.mm(self.cloud)).min()
        qg.require(min(clearance, geometry.smallest_gap(named)) > ROOM, "a lettered point is crowded")
        if self.are_fitted:
            outliers = qg.Points(self.named, names=list(self.outliers), legend=marks.LEGENDS.data)
        else:
            outliers = qg.Points(self.named, "start", names=list(self.outliers), legend=TEXT.candidate)
        drawn: list[qg.Mark] = [
            qg.Points(self.cloud, legend=marks.LEGENDS.data),
            outliers,
            marks.regression_line(view, *self.line, legend=TEXT.fit),
            marks.residuals(self.named, self.line.at(self.named[:, 0])),
            qg.Points([self.data.mean(axis=0)], "ring", legend=TEXT.pivot, reveal=True),
        ]
        return qg.Figure([qg.Panel(view, [*drawn, *more])], TEXT.alt)

    def slider(self, letter: str) -> qg.Slider:
        """Slides one outlier along the line, to show its leverage."""
        view = self.view
        own_x, own_y = self.outliers[letter]
        others = self.others(letter)

        def refit(x: float) -> qg.Panel | None:
            moved = (x, own_y + self.line.slope * (x - own_x))
            drawn: list[qg.Mark] = [
                qg.Points(others, legend=marks.LEGENDS.data),
                qg.Points([moved], "start", names=[letter]),
                marks.regression_line(view, *regression.fit(others), role="dashed", legend=TEXT.without),
                marks.regression_line(view, *regression.fit(np.vstack([others, moved])), legend=TEXT.refit),
            ]
            return qg.Panel(view, drawn) if view.ylim[0] < moved[1] < view.ylim[1] else None

        stops = {float(own_x), *range(self.mean_x - 6, self.mean_x + 7)}
        return qg.Slider(TEXT.slider(letter=letter), sorted(stops), refit, {float(own_x): letter})


def scene(draw: qg.Draw, spots: Mapping[str, Spot], count: int, are_fitted: bool) -> Scene:
    """`count` points in the cloud, and an outlier for each letter of `spots`."""
    slope = draw.key([1, -1]) * draw.pick(range(2, 9)) / 10
    line = Line(slope, draw.pick(range(7, 15)) / 2 + (10 if slope < 0 else 0))
    mean_x = draw.pick([6, 7, 8])
    letters = sorted(spots)
    arms, residuals = np.round([spots[letter] for letter in letters], 1).T
    # Outliers that are part of the data count towards its mean and its fit.
    share = 1 if are_fitted else 0

    along = np.linspace(-HALF_WIDTH, HALF_WIDTH, count) + draw.rng.uniform(-0.15, 0.15, count)
    along -= (along.sum() + share * arms.sum()) / count
    noise = draw.rng.normal(0, NOISE, count)
    # The line is the fit if the residuals add up to zero, and so do their products with x. Make them do so.
    design = np.vander(along, 2).T
    imbalance = design @ noise + share * np.vander(arms, 2).T @ residuals
    noise -= np.linalg.pinv(design) @ imbalance

    def placed(across: Floats, up: Floats) -> Floats:
        return np.round(np.column_stack([mean_x + across, line.at(mean_x + across) + up]), 6)

    outliers = dict(zip(letters, placed(arms, residuals), strict=True))
    return Scene(line, mean_x, placed(along, noise), outliers, are_fitted)


def spots_on_paper(panel: qg.Panel) -> dict[str, Spot]:
    """Of the lettered points, in millimetres."""
    [named] = [mark for mark in panel.find(qg.Points) if mark.names]
    arms = panel.view.mm(named.xy)[:, 0] - panel.view.mm(panel.points())[:, 0].mean()
    return dict(zip(named.names, map(Spot, arms, cues.heights_above(panel, named.xy)), strict=True))
