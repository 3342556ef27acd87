from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, marks
from quizgen.kit.answers import require_fraction

from . import _grid, _hulls
from ._grid import LONE, PAIR, SUPPORTS, Layout
from ._solved_again import exact_bias, exact_support, exact_weight, width_by_geometry

TEXT = qg.Messages(
    title="A hard-margin SVM by hand",
    stem=r"""
        A hard-margin linear SVM $f(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$ is trained on the points
        shown, which have integer coordinates. As usual, $f$ is scaled so that its margin lines are $f = +1$ and
        $f = -1$.
    """,
    hint="Find where the convex hulls of the two classes come closest. That need not be at two of the points.",
    link="shortest link",
    support={
        "ask": "Which points are support vectors?",
        "working": """
            Outline the convex hull of each class, and find the shortest link between the hulls. It can end on an edge,
            so looking for the closest pair of points is not enough. Here it runs from {{ lone }} to the edge between
            {{ pair | listing }}. One margin line follows that edge, and the other is parallel to it through
            {{ lone }}.
        """,
        "outside": r"It has $y f = {{ level }} > 1$, so it lies beyond its margin line.",
    },
    scale=r"""
        The vector $\mathbf{n} = {{ normal | vec }}$ is perpendicular to the edge between {{ pair | listing }}, and
        points towards the positive class. On the positive margin line $\mathbf{n} \cdot \mathbf{x} = {{ high }}$, and on
        the negative one it is ${{ low }}$. Over this step of {{ high - low }}, $f$ must change by 2, so
        $\weights = \frac{2}{ {{ high - low }} }\, \mathbf{n} = {{ w | vec }}$.
    """,
    weight={
        "ask": r"Find the weight $\weight_{{ axis }}$.",
        "working": r"$$\weight_{{ axis }} = \frac{2}{ {{ high - low }} } \cdot {{ entry | paren }} = {{ answer }}$$",
        "reversed": r"""Lets $\weights$ point towards the negative class:
            $\frac{2}{ {{ high - low }} } \cdot {{ (-entry) | paren }} = {{ answer }}$.""",
        "halved": r"""Lets $f$ change by 1 across the margin:
            $\frac{1}{ {{ high - low }} } \cdot {{ entry | paren }} = {{ answer }}$.""",
        "closest": r"""Bisects a closest pair of points, {{ closest | listing }}:
            $2 \cdot {{ step[axis - 1] | paren }} / ({{ step | squares }}) = {{ answer }}$.""",
    },
    bias={
        "ask": r"Find the bias $\offset$.",
        "from_weights": r"""Find the bias $\offset$. Any support vector would do, but use the one with $y = +1$ that comes
            first in the alphabet.""",
        "working": r"""The support vector {{ positive }} has $f = +1$, so
            $\offset = 1 - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.""",
        "on_boundary": r"Sets $f = 0$ at {{ positive }}: $0 - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.",
        "other_line": r"Sets $f = -1$ at {{ positive }}: $-1 - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.",
        "added": r"""Adds $\weights \cdot \mathbf{x}$ instead of subtracting it:
            $1 + {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.""",
    },
    width={
        "ask": "Find the distance between the two margin lines.",
        "working": r"""Across the margin $f$ changes by 2, at a rate of $\|\weights\|$ per unit of distance:
            $$\frac{2}{\|\weights\|} = \frac{2}{\sqrt{ {{ w | squares }} }} = {{ answer }}.$$""",
        "half": r"Measures from the boundary to one margin line: $1 / \sqrt{ {{ w | squares }} } = {{ answer }}$.",
        "closest": r"""Measures between a closest pair of points, {{ closest | listing }}:
            $\sqrt{ {{ step | squares }} } = {{ answer }}$.""",
    },
    sketch={
        "ask": "On this copy of the points, draw the decision boundary as a solid line and the two margin lines as dashed lines.",
        "alt": "The same points on squared paper.",
        "explain": """One margin line passes through {{ pair | listing }}, and the other is parallel to it through {{ lone }}.
            The boundary runs midway between them.""",
        "rubric": {
            "margins": """One dashed line passes through {{ pair | listing }}, and the other through {{ lone }}. They are
                parallel to within about 10°.""",
            "boundary": """The solid line separates the classes, and runs midway between the student's own two dashed lines,
                to within a quarter of a cell.""",
        },
    },
)
# Admits a norm that was rounded to two decimals.
WIDTH_TOLERANCE = 0.04
# The first weight fixes the factor on the normal, so a wrong sign or scale in it carries over to the second.
SECOND_WEIGHT = "w1 * normal[1] / normal[0]"


def quantities(layout: Layout, names: qg.Candidates) -> dict[str, Any]:
    """What the working prints."""
    points, labels, f = layout
    edge = (points[PAIR[1]] - points[PAIR[0]]).astype(int)
    normal = np.array([-edge[1], edge[0]]) // np.gcd(*edge)
    normal *= int(np.sign(normal @ f.w))
    low, high = sorted(int(points[index] @ normal) for index in (LONE, PAIR[0]))
    positive = min((index for index in SUPPORTS if labels[index]), key=names.__getitem__)

    gaps = np.where(labels[:, None] > labels, cdist(points, points), np.inf)
    near_positive, near_negative = np.unravel_index(gaps.argmin(), gaps.shape)
    to_other_class = np.minimum(gaps.min(axis=0), gaps.min(axis=1))
    is_nearest_wrong = to_other_class[len(SUPPORTS) :].min() < to_other_class[list(SUPPORTS)].max()
    qg.require(is_nearest_wrong, "the support vectors are the points nearest to the other class")
    return {
        "lone": names[LONE],
        "pair": sorted(names[index] for index in PAIR),
        "support": sorted(names[index] for index in SUPPORTS),
        "normal": normal,
        "low": low,
        "high": high,
        "w": f.w,
        "b": f.b,
        "width": f.width,
        "positive": names[positive],
        "x": points[positive],
        "closest": sorted([names[near_positive], names[near_negative]]),
        "step": points[near_positive] - points[near_negative],
    }


def support_part(layout: Layout, names: qg.Candidates) -> qg.Ask:
    why = {index: TEXT.support.outside(level=level) for index, level in enumerate(layout.levels) if level > 1}
    return names.pick_all(TEXT.support.ask, SUPPORTS, why, explain=TEXT.support.working, check=exact_support)


def weight_part(work: dict[str, Any], axis: int, finds_support: bool = False) -> qg.Ask:
    """If it `finds_support`, no earlier part has asked for the support vectors, and this one includes that work."""
    weight = work["w"][axis - 1]
    entry = work["normal"][axis - 1]
    step = work["step"]
    slips = {
        TEXT.weight.reversed(entry=entry): -weight,
        TEXT.weight.halved(entry=entry): weight / 2,
        TEXT.weight.closest(axis=axis): 2 * step[axis - 1] / (step @ step),
    }
    working = qg.paragraphs(
        TEXT.support.working if finds_support else "",
        TEXT.scale if axis == 1 else "",
        TEXT.weight.working(axis=axis, entry=entry),
    )
    prompt = TEXT.weight.ask(axis=str(axis))
    return qg.numeric(
        prompt,
        weight,
        symbol=rf"\weight_{axis}",
        name=f"w{axis}",
        follows=SECOND_WEIGHT if axis == 2 else "",
        slips=slips,
        explain=working,
        points=2 if finds_support else 1,
        check=exact_weight,
    )


def bias_part(work: dict[str, Any], weights: str = "") -> qg.Ask:
    """`weights` is their formula over the earlier answers. Without it, this part includes the work of finding them.

    Wrong weights give another bias at each support vector, so for follow-through the prompt says which to use.
    """
    require_fraction(work["b"])
    product = work["w"] @ work["x"]
    slips = {TEXT.bias.on_boundary: -product, TEXT.bias.other_line: -1 - product, TEXT.bias.added: 1 + product}
    return qg.numeric(
        TEXT.bias.from_weights if weights else TEXT.bias.ask,
        work["b"],
        symbol=r"\offset",
        follows=f"1 - dot({weights}, x)" if weights else "",
        slips=slips,
        explain=qg.paragraphs("" if weights else TEXT.scale, TEXT.bias.working),
        points=1 if weights else 2,
        check=exact_bias,
    )


def width_part(work: dict[str, Any], weights: str = "") -> qg.Ask:
    norm = np.linalg.norm(work["w"])
    slips = {
        TEXT.width.half: 1 / norm,
        TEXT.width.closest: np.linalg.norm(work["step"]),
    }
    return qg.numeric(
        TEXT.width.ask,
        work["width"],
        tolerance=WIDTH_TOLERANCE,
        follows=f"2 / norm({weights})" if weights else "",
        slips=slips,
        explain=TEXT.width.working,
        check=width_by_geometry,
    )


def shortest_link(layout: Layout) -> qg.Lines:
    lone: Floats = layout.points[LONE]
    foot = lone - layout.signs[LONE] * layout.f.w * layout.f.width**2 / 2
    return qg.Lines([[lone, foot]], "accent", legend=TEXT.link, reveal=True)


def sketch(layout: Layout, names: qg.Candidates, work: dict[str, Any]) -> qg.Sketch:
    view = qg.View.squared(_grid.LIMITS, _grid.LIMITS, cell=7)
    panel = qg.Panel(view, [*layout.classes(list(names.letters.values())), *layout.lines(shows=0)])
    return qg.Sketch(TEXT.sketch, panel, {"pair": work["pair"], "lone": work["lone"]})


def parts_of(ask: str, work: dict[str, Any], support: qg.Ask) -> list[qg.Ask]:
    if ask == "unguided":  # the points that face the gap are too often the support vectors to earn marks of their own
        return [weight_part(work, 1, finds_support=True), bias_part(work, f"[w1, {SECOND_WEIGHT}]")]
    if ask == "offset-and-margin":
        return [support, bias_part(work), width_part(work)]
    parts = [support, weight_part(work, 1), weight_part(work, 2)]
    if ask == "all":
        parts += [bias_part(work, "[w1, w2]"), width_part(work, "[w1, w2]")]
    return parts


@qg.question_type("svm.solve-by-hand", TEXT, style="calculation", minutes=6, deep=["unguided"])
def solve_by_hand(
    draw: qg.Draw, *, ask: Literal["weights", "offset-and-margin", "all", "unguided"], points: Literal[6, 8, 10] = 8
) -> qg.Draft:
    names = qg.Candidates(draw, range(points))
    layout = _grid.lay_out(draw, _grid.BANDS, points)
    work = quantities(layout, names)
    parts = parts_of(ask, work, support_part(layout, names))
    drawn: list[qg.Mark] = [
        *layout.classes(list(names.letters.values())),
        *layout.lines(shows=0),
        _hulls.outlines(layout.points, layout.labels),
        shortest_link(layout),
        marks.support_vectors(layout.points[list(SUPPORTS)], reveal=True),
    ]
    return qg.Draft(parts, _grid.figure(drawn), work=work, sketch=lambda: sketch(layout, names, work))
