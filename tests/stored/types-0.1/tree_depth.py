from typing import Literal

import numpy as np
from sklearn.tree import DecisionTreeRegressor

import quizgen as qg

STEM = r"Each panel shows a regression tree fitted to the same data with a different maximum depth."
SOLUTION = r"""
A tree of depth $d$ has at most $2^d$ leaves, and predicts one value in each. Deeper trees make more steps.
{{ table }}
"""


def visible_steps(panel):
    """What the student is taught to look for, measured on paper: jumps of at least 1 mm."""
    heights = panel.view.mm(panel.paths()[0])[:, 1]
    return int((np.abs(np.diff(heights)) >= 1).sum())


LADDER = qg.Ladder("depth", "d", [qg.Cue("number of steps", visible_steps, rises=True, ratio=2, gap=3)])


@qg.question_type("tree.depth", title="Regression trees by depth", stem=STEM, solution=SOLUTION)
def depth(draw, *, ask: Literal["largest", "smallest", "increasing", "match"]):
    x = np.round(np.sort(draw.rng.uniform(0, 10, 60)), 2)
    y = np.round(np.sin(0.7 * x + draw.rng.uniform(0, 6)) + draw.rng.normal(0, 0.25, 60), 2)
    points, grid = np.column_stack([x, y]), np.linspace(0, 10, 400)
    view = qg.View.around(points, (55, 45), equal=False)
    fits = {}
    for limit in (1, 2, 3, 4, 6):
        tree = DecisionTreeRegressor(max_depth=limit, random_state=0).fit(x[:, None], y)
        curve = np.column_stack([grid, tree.predict(grid[:, None])])
        fits[limit] = qg.Panel(view, [qg.Points(points, "faint", legend="data"), qg.Lines([curve], legend="fit")])
    rungs = LADDER.pick(draw, fits)
    figure = qg.Figure(rungs.panels, alt="Three step functions through the same points.")
    return qg.Draft([rungs.ask(ask)], figure, work={"table": rungs.table})


@depth.verifier
def by_counting_steps(shown):
    return LADDER.read(shown, shown["ask"])
