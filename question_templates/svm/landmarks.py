from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _kernel_sums as sums
from quizgen.kit import contours, datasets, kernels
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
A point $\mathbf{x}$ is described by its similarities
$f_j = \exp(-\|\mathbf{x} - \mathbf{l}_j\|^2 / (2\sigma^2))$ to three landmarks, with $\sigma = {{ width }}$.
A linear classifier on these features predicts the positive class where its score
$$s = {{ theta[0] }} {% for weight in theta[1:] %}{{ weight | signed }}\, f_{{ loop.index }} {% endfor %}$$
is at least 0. All points lie on grid crossings.
"""
SOLUTION = r"""
A similarity is 1 at its landmark and has almost vanished $3\sigma$ away. So each weight acts only near its own
landmark, and far from all three only the constant ${{ theta[0] }}$ is left. Unlike the support vectors of a kernel SVM,
landmarks need not be training points, and their weights need not sum to 0. Here $2\sigma^2 = {{ 2 * width**2 }}$.
{{ table | table(2) }}
"""
SIMILARITY = r"""
The squared distance from P to $\mathbf{l}_{{ landmark }}$ is {{ squared }}, so
$f_{{ landmark }} = \exp(-{{ squared }}/{{ 2 * width**2 }}) = {{ similarity | dp }}$.
"""
SCORE = r"""
$s = {{ theta[0] }} {{ "" if theta[1] < 0 else "+" }} {{ sum }} \approx {{ score | dp }}$,
so Q is predicted to be {{ "positive" if score > 0 else "negative" }}.
"""
LIMITS = (0, 8)
LATTICE = datasets.crossings(LIMITS).astype(float)
# Classes can be judged by eye where the bumps are narrow; a score is more instructive where they overlap.
WIDTHS = {"score": (1.5, 1.6, 1.7, 1.8, 1.9, 2.0), "classes": (1.0, 1.1, 1.2, 1.3, 1.4, 1.5)}
CLEAR_SCORE = 0.25


def features(points: Floats, centres: Floats, width: float) -> Floats:
    return np.column_stack([np.ones(len(points)), kernels.similarities(points, centres, width)])


def add_spot(draw: qg.Draw, taken: Floats, allowed: Floats, apart: float = 1.5) -> Floats:
    """`taken`, and one more of the `allowed` grid crossings, with room for its name."""
    free = allowed[geometry.nearest_distances(allowed, taken) > apart]
    qg.require(len(free), "no suitable grid crossing")
    return np.vstack([taken, draw.pick(free)])


@qg.question_type(
    "svm.landmarks",
    title="Similarities to landmarks",
    stem=STEM,
    solution=SOLUTION,
    hint="Count squares to get each squared distance. What is the score of a point far from every landmark?",
    style="calculation",
    minutes=5,
)
def landmarks(draw: qg.Draw, *, ask: Literal["score", "classes"]) -> qg.Draft:
    width, index = draw.key(WIDTHS[ask]), draw.key(range(3))
    positive = draw.shuffled([True, False, draw.key([True, False]), draw.key([True, False])])
    sign, inner = draw.key([1, -1]), LATTICE[~np.isin(LATTICE, LIMITS).any(axis=1)]
    strengths = [draw.pick([2, 3]), draw.pick([1.5, 2]), draw.pick([-2, -1.5, 2.5])]
    theta = sign * np.array([-draw.pick([0.5, 1]), *draw.rng.permutation(strengths)])
    centres = add_spot(draw, add_spot(draw, draw.pick(inner)[None], inner, 2.5), inner, 2.5)
    everywhere = features(LATTICE, centres, width)
    reach, scores = everywhere[:, 1 + index], everywhere @ theta
    spots = add_spot(draw, centres, LATTICE[(reach > 0.04) & (reach < 0.75)], 1.2)
    if ask == "score":
        names = ["P", "Q"]
        spots = add_spot(
            draw, spots, LATTICE[((everywhere[:, 1:] > 0.1).sum(axis=1) > 1) & (np.abs(scores) > 0.1)], 1.2
        )
    else:
        names = ["P", *"ABCD"]
        near, may_be_far = everywhere[:, 1:].max(axis=1) > 0.1, draw.key(range(4))
        for place, wanted in enumerate(positive):
            clear = (scores if wanted else -scores) > CLEAR_SCORE
            spread = geometry.nearest_distances(LATTICE, spots[3:]) > 2
            spots = add_spot(draw, spots, LATTICE[clear & spread & (near | (place == may_be_far))], 0.5)
    points = spots[3:]
    values = features(points, centres, width)
    scores = values @ theta

    # This slip comes first because it yields middling values, which would otherwise be good guesses.
    slips = {r"Divides by $(2\sigma)^2$ instead of $2\sigma^2$.": np.sqrt(values[0, 1 + index])}
    slips |= {why: wrong[index] for why, wrong in sums.mistaken_gaussians(points[0], centres, width).items()}
    first = qg.numeric(
        "Compute $f_{{ landmark }}$ for P.",
        values[0, 1 + index],
        symbol=f"f_{index + 1}",
        slips=slips,
        explain=SIMILARITY,
    )
    if ask == "score":
        slips = {
            why: theta[0] + theta[1:] @ wrong
            for why, wrong in sums.mistaken_gaussians(points[1], centres, width).items()
        }
        slips["Leaves out the constant."] = scores[1] - theta[0]
        prompt = "Compute $s$ for Q."
        second = qg.numeric(
            prompt, scores[1], symbol="s", slips=slips, tolerance=sums.TOLERANCE, explain=SCORE, points=2
        )
    else:
        options = {name: f"Its score is ${score:.2f}$." for name, score in zip(names[1:], scores[1:], strict=True)}
        key = [name for name, score in zip(names[1:], scores[1:], strict=True) if score >= 0]
        second = qg.multiple("Which of A to D are predicted to be positive?", options, key, points=2)

    view = qg.View.squared(LIMITS, LIMITS)
    grid = view.grid(50)
    field = contours.evaluate(lambda xy: features(xy, centres, width) @ theta, grid)
    marks: list[qg.Mark] = [
        qg.Points(centres, "centre", names=[rf"$\mathbf{{l}}_{j}$" for j in (1, 2, 3)], legend="landmark"),
        qg.Points(points, names=names),
        qg.Region(contours.above(grid, field), group=0, legend="positive", reveal=True),
        qg.Lines(contours.level(grid, field), "thin", reveal=True),
    ]
    squared = ((points[:, None] - centres) ** 2).sum(axis=2).astype(int)
    rows = [[names[n], ", ".join(map(str, squared[n])), *values[n, 1:], scores[n]] for n in range(1, len(names))]
    return qg.Draft(
        [first, second],
        qg.Figure([qg.Panel(view, marks)], "Three landmarks and some named points on squared paper."),
        given={"width": width, "theta": theta, "landmark": index + 1},
        work={
            "table": [["Point", "Squared distances", "$f_1$", "$f_2$", "$f_3$", "Score"], *rows],
            "squared": squared[0, index],
            "similarity": values[0, 1 + index],
            "sum": sums.written_out(theta[1:], values[1, 1:]) if ask == "score" else "",
            "score": scores[1],
        },
    )


@landmarks.verifier
def from_the_grid(shown: qg.Shown) -> list[qg.Computed]:
    (named,), centres = shown.panel.find(qg.Points, "data"), shown.panel.points("centre").tolist()
    offset, *weights = shown["theta"]
    similar = {
        name: [sums.gaussian(point, centre, shown["width"]) for centre in centres]
        for name, point in zip(named.names, named.xy.tolist(), strict=True)
    }
    score = {name: offset + sum(w * f for w, f in zip(weights, row, strict=True)) for name, row in similar.items()}
    first = qg.Computed(similar["P"][shown["landmark"] - 1])
    if shown["ask"] == "score":
        return [first, qg.Computed(score["Q"])]
    options = shown.parts[1].options
    margin = qg.Margin("score nearest to zero", min(abs(score[name]) for name in options), CLEAR_SCORE)
    return [first, qg.Computed([name for name in options if score[name] >= 0], margin)]
