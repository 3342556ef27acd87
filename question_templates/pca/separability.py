from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.components import principal
from question_templates._spread import revealed_axis, spread
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats

STEM = r"""
Each panel shows a dataset with two classes, on axes of equal scale. PCA is applied to each dataset as a whole, and its
points are projected onto the **first** principal component.
"""
SOLUTION = r"""
PCA never sees the labels. Its first component is the long axis of all the points together, whether or not the classes
differ along it. One threshold separates them only if one class ends along that axis before the other begins.
{{ table | table }}
"""
PROMPTS = {
    "separable": "In which dataset can one threshold on the projection **separate** the classes?",
    "mixed": "In which dataset can **no** threshold on the projection separate the classes?",
    "all-separable": "In which datasets can one threshold on the projection **separate** the classes?",
}
# Ellipses as (class, centre, radii, tilt), with the long axis about horizontal. Every layout leaves a clear gap
# between the classes, so that a gap alone gives nothing away.
Layout = list[tuple[int, tuple[float, float], tuple[float, float], float]]
APART: dict[str, Layout] = {
    "lie end to end": [(0, (-1.75, 0), (1.4, 0.6), 0), (1, (1.75, 0), (1.4, 0.6), 0)],
    "are parallel, but far apart": [(0, (-2, 0), (1.6, 0.4), 90), (1, (2, 0), (1.6, 0.4), 90)],
    "are parallel, but strongly staggered": [(0, (-1.7, 0), (1.5, 0.3), 25), (1, (1.7, 0), (1.5, 0.3), 25)],
    "form a T with a long stem": [(0, (-1, 0), (1.9, 0.45), 0), (1, (2, 0), (1.4, 0.45), 90)],
    "form two round groups": [(0, (-1.3, 0), (1.1, 1.1), 0), (1, (1.3, 0), (0.9, 0.9), 0)],
}
MIXED: dict[str, Layout] = {
    "lie side by side": [(0, (0, -0.72), (3.2, 0.2), 0), (1, (0, 0.72), (3.2, 0.2), 0)],
    "are parallel and slightly staggered": [(0, (-0.35, -0.68), (3, 0.2), 0), (1, (0.35, 0.68), (3, 0.2), 0)],
    "alternate": [(0, (-2.4, 0), (0.7, 0.8), 0), (1, (0, 0), (0.9, 1.1), 0), (0, (2.4, 0), (0.7, 0.8), 0)],
    "lie side by side, one shorter": [(0, (0, -0.6), (3.4, 0.2), 0), (1, (0, 0.6), (2.1, 0.25), 0)],
    "fan out": [(0, (0, 0.68), (3.2, 0.18), 6), (1, (0, -0.68), (3.2, 0.18), -6)],
}
VIEW = qg.View((-3.8, 3.8), (-3.8, 3.8), (41, 41))
PER_CLASS = 24


def two_classes(rng: np.random.Generator, layout: Layout) -> datasets.Labelled:
    groups = []
    for label in range(2):
        own = [ellipse[1:] for ellipse in layout if ellipse[0] == label]
        groups.append(np.vstack([datasets.disc(rng, PER_CLASS // len(own), *ellipse) for ellipse in own]))
    points, labels = datasets.turned(rng, datasets.labelled(groups))
    return np.round(points * 3.5 / np.hypot(*points.T).max(), 2), labels


@qg.question_type(
    "pca.separability",
    title="Do the classes survive PCA?",
    stem=STEM,
    solution=SOLUTION,
    hint="Ignore the classes while you find the long axis. Then slide every point onto it at a right angle.",
    minutes=2,
)
def separability(draw: qg.Draw, *, ask: Literal["separable", "mixed", "all-separable"]) -> qg.Draft:
    count = {"separable": 1, "mixed": 3, "all-separable": draw.key([1, 2, 2, 3])}[ask]
    families = draw.shuffled(draw.shuffled(APART)[:count] + draw.shuffled(MIXED)[count - 4 :])
    panels, options, keys, table = [], {}, [], [["Panel", "The classes", "Along the first component they"]]
    for letter, family in zip("ABCD", families, strict=True):
        points, labels = two_classes(draw.rng, (APART | MIXED)[family])
        fit = principal(points)
        one, other = (fit.scores(points[labels == label])[:, 0] for label in range(2))
        apart = bool(one.max() < other.min() or other.max() < one.min())
        qg.require(apart == (family in APART), "a layout does not project as planned")
        marks = [*_drawing.classes(points, labels, ("class 1", "class 2"))]
        axis = revealed_axis(fit.mean, fit.axes[0], "first component")
        panels.append(qg.Panel(VIEW, [*marks, axis], letter, note="separable" if apart else "not separable"))
        outcome = "fall on either side of one gap" if apart else "overlap or interleave"
        table.append([letter, family, outcome])
        options[letter] = f"Along the first component, the classes {outcome}."
        if apart != (ask == "mixed"):
            keys.append(letter)
    options |= dict.fromkeys(keys, "")
    part = (
        qg.multiple(PROMPTS[ask], options, keys) if ask == "all-separable" else qg.choice(PROMPTS[ask], options, *keys)
    )
    return qg.Draft([part], qg.Figure(panels, "Four datasets, each with two classes."), work={"table": table})


def fewest_errors(one: Floats, other: Floats) -> float:
    """The share of points on the wrong side of the best threshold."""
    thresholds = np.concatenate([one, other])[:, None]
    wrong = ((one > thresholds).sum(axis=1) + (other <= thresholds).sum(axis=1)) / len(thresholds)
    return float(np.minimum(wrong, 1 - wrong).min())


@separability.verifier
def by_gap_along_the_long_axis(shown: qg.Shown) -> qg.Seen:
    found, margins = [], []
    for label, panel in shown.panels.items():
        cloud = spread(panel)
        one, other = (panel.view.mm(panel.points(group=group)) @ cloud.axes[0] for group in range(2))
        gap = max(one.min() - other.max(), other.min() - one.max())
        margins += [
            cloud.margin(),
            qg.Margin("mm between separable classes", gap, 2.5)
            if gap > 0
            else qg.Margin("share of errors in mixed classes", fewest_errors(one, other), 0.2),
        ]
        if (gap > 0) != (shown["ask"] == "mixed"):
            found.append(label)
    return qg.Seen(found if shown["ask"] == "all-separable" else "".join(found), *margins)
