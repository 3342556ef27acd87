from typing import Literal

import numpy as np
from scipy.spatial import ConvexHull

import quizgen as qg
from question_templates._conventions import Penalty
from question_templates._linear_models import across, spaced
from question_templates._ml.linear_classifiers import Line, separable, svm, widest_gap
from question_templates.svm._problems import PROBLEMS, which_formula
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.kit.datasets import Labelled, arc, disc

STEM = r"""
A linear SVM $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + b$ is trained on $M$ points $\mathbf{x}_i$ with labels
$y_i \in \{-1, +1\}$. Where they appear, $\xi_i$ are slacks, $C$ is the penalty and $\alpha_i$ are Lagrange
multipliers. The panels show four training sets.
"""
SOLUTION = r"""
A hard margin demands $y_i f(\mathbf{x}_i) \geq 1$ of every point. Some $\mathbf{w}$ and $b$ achieve that exactly when a
straight line separates the classes, however narrowly, that is, when their convex hulls do not meet. A soft margin
always has a solution, because slack can make up for any point.
"""
SIZE, VISIBLE_MM = (41, 41), 2.5
SEPARABLE = ("clouds", "stripes", "corner", "cap")
INSEPARABLE = ("stray", "sandwich", "checkers", "cup")


def sample(rng: np.random.Generator, family: str) -> Labelled:
    """Each separable family has an inseparable twin that is as tidy or as untidy."""
    match family:
        case "clouds" | "stray":
            first, second = (disc(rng, 12, (x, 0), (1.3, 2), rng.uniform(-15, 15)) for x in (-1.8, 1.8))
            if family == "stray":
                first, second = np.vstack([first, second[:1]]), second[1:]
        case "stripes":
            first, second = (disc(rng, 12, (side * 0.8, side * 0.9), (3, 0.6)) for side in (-1, 1))
        case "sandwich":
            first = np.vstack([disc(rng, 7, (0, y), (2.2, 0.55)) for y in (-1.8, 1.8)])
            second = disc(rng, 10, (rng.uniform(-1, 1), 0), (2.8, 0.55))
        case "corner" | "checkers":
            corners = [disc(rng, 6, xy, 1.0) for xy in [(-1.6, -1.6), (-1.6, 1.6), (1.6, 1.6), (1.6, -1.6)]]
            halves = (corners[:1], corners[1:]) if family == "corner" else (corners[::2], corners[1::2])
            first, second = map(np.vstack, halves)
        case _:
            first = arc(rng, 13, 2.6, (10, 170), 0.12)
            second = disc(rng, 9, (0, -1.3 if family == "cap" else 0.4), (1.4, 1.1))
    return spaced(datasets.turned(rng, datasets.labelled([first, second])), 0.4)


@qg.question_type(
    "svm.formulation",
    title="The SVM's optimisation problem",
    stem=STEM,
    solution=SOLUTION,
    hint="What does a hard margin demand of every single training point, and what does slack change about that?",
)
def formulation(
    draw: qg.Draw,
    *,
    ask: Literal["primal", "lagrangian", "dual"],
    margin: Literal["hard", "soft"],
    penalty: Penalty = "C",
) -> qg.Draft:
    solvable, count = draw.key([True, False]), draw.key([1, 2, 2, 3])
    families = draw.shuffled([*draw.shuffled(SEPARABLE)[:count], *draw.shuffled(INSEPARABLE)[count:]])
    panels, options, key = [], {}, []
    for letter, family in zip("ABCD", families, strict=True):
        xy, labels = sample(draw.rng, family)
        view, apart = qg.View.around(xy, SIZE), separable(xy, labels)
        marks: list[qg.Mark] = [*_drawing.classes(xy, labels, _drawing.SIGNED_CLASSES)]
        if apart:
            marks.append(qg.Lines(across(view, Line.of(svm(xy, labels))), legend="SVM boundary", reveal=True))
        else:
            hulls = [own[ConvexHull(own).vertices] for own in (xy[labels == 0], xy[labels == 1])]
            marks.append(qg.Lines([[*hull, hull[0]] for hull in hulls], "guide", legend="convex hull", reveal=True))
        panels.append(qg.Panel(view, marks, letter, note="separable" if apart else "not separable"))
        options[letter] = "A straight line separates the classes." if apart else "The convex hulls overlap."
        key += [letter] * (apart == solvable)
    verdict = "a solution" if solvable else "no solution"
    parts = [
        qg.multiple(f"For which training sets does the hard-margin problem have **{verdict}**?", options, key),
        which_formula(draw, PROBLEMS[ask, margin], "C" if penalty == "C" else r"\frac{C}{M}"),
    ]
    return qg.Draft(parts, qg.Figure(panels, "Four datasets, each of two classes.", shared_axes=False))


@formulation.verifier
def with_a_ruler(shown: qg.Shown) -> list[qg.Seen | None]:
    gaps = {
        letter: widest_gap(*(panel.view.mm(panel.points(group=group)) for group in (1, 0)))
        for letter, panel in shown.panels.items()
    }
    solvable = "no solution" not in shown.parts[0].prompt
    clearance = qg.Margin("mm of gap or overlap between the classes", min(map(abs, gaps.values())), VISIBLE_MM)
    return [qg.Seen([letter for letter, gap in gaps.items() if (gap > 0) == solvable], clearance), None]
