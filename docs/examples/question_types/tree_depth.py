from typing import Literal

import numpy as np
from sklearn.tree import DecisionTreeRegressor

import quizgen as qg
from quizgen.kit import curves, marks

TEXT = qg.Messages(
    title="Regression trees by depth",
    stem="Each panel shows a regression tree fitted to the same data with a different maximum depth $d$.",
    hint="How many leaves can a tree of depth $d$ have?",
    ladder={
        "alt": "Step functions through scattered points.",
        "setting": "Maximum depth $d$",
        "look": """A tree of depth $d$ has at most $2^d$ leaves, and predicts one value in each. So count the steps:
            panel {{ lowest }} has the fewest, and panel {{ highest }} the most.""",
        "lower": "It has fewer steps than panel {{ key }}, so its tree is shallower.",
        "higher": "It has more steps than panel {{ key }}, so its tree is deeper.",
    },
    steps="Steps",
)


def sample(draw):
    function = curves.curve(draw.rng, draw.key(curves.FAMILIES))
    return curves.sample(draw.rng, function, count=60, noise=0.25)


def fit(points, depth):
    return DecisionTreeRegressor(max_depth=depth, random_state=0).fit(points[:, :1], points[:, 1])


def picture(points, tree):
    view = qg.View.around(points, (55, 45), equal=False)
    x = np.linspace(*curves.X_RANGE, 400)
    prediction = np.column_stack([x, tree.predict(x[:, None])])
    data = qg.Points(points, "faint", legend=marks.LEGENDS.data)
    return qg.Panel(view, [data, qg.Lines([prediction], legend=marks.LEGENDS.prediction)])


def visible_steps(panel):
    """What the student is taught to look for, measured on paper: jumps of at least 1 mm."""
    heights = panel.view.mm(panel.paths()[0])[:, 1]
    return int((np.abs(np.diff(heights)) >= 1).sum())


LADDER = qg.Ladder(TEXT.ladder, "d", [qg.Cue(TEXT.steps, visible_steps, rises=True, ratio=2, gap=3)])


@qg.question_type("tree.depth", TEXT, minutes=1)
def depth(draw, *, ask: Literal["largest", "smallest", "increasing", "match"]):
    return LADDER.climb(draw, ask, sample, [1, 2, 3, 4, 6], fit, picture).draft()
