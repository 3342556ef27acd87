from itertools import combinations, pairwise
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from question_templates._conventions import SOFT_RESPONSIBILITY, Distance
from question_templates._ml import soft_kmeans
from quizgen.kit import datasets
from quizgen.kit.marks import AXES
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = rf"""
Soft k-means with $K = 2$ starts from the centres $\boldsymbol{{\mu}}_1$ and $\boldsymbol{{\mu}}_2$. One EM iteration
computes the responsibilities {SOFT_RESPONSIBILITY}, and then moves each centre to the responsibility-weighted mean of
the data. The lettered crosses are possible positions, not data.
"""
STIFF = r"""
With so large a $\beta$, each point gives practically all its responsibility to the nearer centre. The dashed line
halves the way between the starting centres. On the side of $\boldsymbol{\mu}_1$
{{ "lies the group" if first | length == 1 else "lie the groups" }} at {{ first | listing }}, so
$\boldsymbol{\mu}_1$ moves to {{ stops[0] }} and
$\boldsymbol{\mu}_2$ to {{ other }}.
{%- if iterations == 2 %} The second iteration divides the points between {{ stops[0] }} and {{ other }} (dotted line).
{% if stops[0] == stops[1] %}No point changes sides, so $\boldsymbol{\mu}_1$ stays at {{ stops[1] }}.
{% else %}One group changes sides, which takes $\boldsymbol{\mu}_1$ on to {{ stops[1] }}.{% endif %}{% endif %}
"""
SOFT = r"""
Now $\beta\, d_{ik}$ is close to 0 for every point, so all responsibilities are close to $1/2$. Both centres become the
plain mean of all the data, wherever they started.
"""
SUBSETS = [subset for size in (1, 2, 3) for subset in combinations(range(3), size)]
SMALL_BETA = 0.001
DIVIDERS: tuple[Literal["dashed", "dotted"], ...] = ("dashed", "dotted")


def bisector(centres: Floats) -> Floats:
    across = (centres[1] - centres[0]) @ geometry.rotation(90)
    return np.asarray(centres.mean(axis=0) + np.outer([-20, 20], across / np.linalg.norm(across)))


def starting_centres(draw: qg.Draw, groups: list[Floats], owned: tuple[int, ...], spots: Floats) -> Floats:
    """Two starts, clear of the data, that give the first centre exactly the `owned` groups."""
    points = np.concatenate(groups)
    sign = np.repeat([1 if index in owned else -1 for index in range(3)], list(map(len, groups)))
    tries = np.round(draw.rng.uniform(points.min(axis=0) - 1, points.max(axis=0) + 1, (600, 2, 2)), 1)
    squared = ((tries[:, :, None] - points) ** 2).sum(axis=3)
    apart = np.linalg.norm(tries[:, 0] - tries[:, 1], axis=1) + 1e-9
    clear = (sign * (squared[:, 1] - squared[:, 0])).min(axis=1) / (2 * apart) > 0.45
    free = np.linalg.norm(tries[:, :, None] - np.vstack([points, spots]), axis=3).min(axis=(1, 2)) > 0.9
    usable = tries[clear & free & (apart > 1.8)]
    # The cross nearest to the start is the obvious guess, so it may be right no more often than any other.
    obvious = cdist(usable[:, 0], spots).argmin(axis=1) == SUBSETS.index(owned)
    usable = usable[obvious == (draw.key(range(len(spots))) == 0)]
    qg.require(len(usable), "no clear starting centres")
    return np.asarray(usable[0])


@qg.question_type(
    "soft-kmeans.step",
    title="Where soft k-means moves its centres",
    stem=STEM,
    hint=r"Compare $\beta\,|d_{i1} - d_{i2}|$ with 1. Is each point shared, or does it belong to one centre?",
    minutes=4,
)
def step(draw: qg.Draw, *, iterations: Literal[1, 2], distance: Distance = "squared") -> qg.Draft:
    letters, stiffness, owned = draw.shuffled("ABCDEFG"), draw.key([10, 20, 50]), draw.key(SUBSETS[:6])
    moves_again = draw.key([True, False]) and iterations == 2
    middles = draw.rng.permutation(
        [(0, 0), (draw.rng.uniform(3, 4.2), 0), (draw.rng.uniform(-3.5, 1.5), draw.rng.uniform(5.5, 8))]
    )
    middles = middles @ geometry.rotation(draw.rng.uniform(0, 360))
    middles += 1.5 - middles.min(axis=0)
    groups = [np.round(datasets.disc(draw.rng, draw.pick([10, 14, 18]), middle, 0.62), 2) for middle in middles]
    points = np.concatenate(groups)
    spots = np.round([np.concatenate([groups[index] for index in subset]).mean(axis=0) for subset in SUBSETS], 2)
    path = [starting_centres(draw, groups, owned, spots)]
    for _ in range(iterations):
        path.append(soft_kmeans.step(points, path[-1], stiffness, distance))
    merged = soft_kmeans.converge(points, path[0], SMALL_BETA, distance)
    assert merged is not None

    def letter_at(position: Floats) -> str:
        gaps = np.linalg.norm(spots - position, axis=1)
        qg.require(gaps.min() < 0.05, "a group is split between the centres")
        return letters[int(gaps.argmin())]

    stops = [letter_at(centres[0]) for centres in path[1:]]
    qg.require((stops[0] != stops[-1]) == moves_again, "the second iteration is of the other kind")
    about = ["It is the mean of the group around it"] * 3
    about += [f"It is the mean of the groups at {letters[a]} and {letters[b]}" for a, b in SUBSETS[3:6]] + [
        "It is the mean of all the data"
    ]
    stiff = {
        letter: f"{text}, which is not the set of points that this centre wins."
        for letter, text in zip(letters, about, strict=True)
    }
    stiff |= {stops[0]: "It is where the first iteration ends.", stops[-1]: ""}
    soft = {letter: f"{text} only." for letter, text in zip(letters, about, strict=True)} | {letter_at(merged[0]): ""}
    prompts = [
        r"With $\beta = {{ stiffness }}$, where is $\boldsymbol{\mu}_1$ after "
        + ("**one iteration**?" if iterations == 1 else "**two iterations**?"),
        r"From the same start but with $\beta = {{ small }}$, where is $\boldsymbol{\mu}_1$ after many iterations?",
    ]
    marks: list[qg.Mark] = [
        qg.Points(points, "faint", legend="data"),
        qg.Points(
            path[0],
            "start",
            group=2,
            names=[r"$\boldsymbol{\mu}_1$", r"$\boldsymbol{\mu}_2$"],
            legend="starting centre",
        ),
        qg.Points(spots, "centre", names=letters),
        *(qg.Lines([bisector(centres)], role, reveal=True) for centres, role in zip(path[:-1], DIVIDERS, strict=False)),
        *(
            qg.Arrow(old[0], new[0], "accent", reveal=True, legend="move in (a)")
            for old, new in pairwise(path)
            if np.linalg.norm(new[0] - old[0]) > 0.1
        ),
    ]
    view = qg.View.around(np.vstack([points, path[0]]), (70, 70), axes="ticks", labels=AXES)
    return qg.Draft(
        [
            qg.choice(prompts[0], stiff, stops[-1], explain=STIFF, points=2),
            qg.choice(prompts[1], soft, letter_at(merged[0]), explain=SOFT, theory=True),
        ],
        qg.Figure(
            [qg.Panel(view, marks)],
            "Three tight groups of points, two starting centres and seven lettered crosses.",
        ),
        given={"stiffness": stiffness, "small": SMALL_BETA},
        work={
            "first": sorted(letters[index] for index in owned),
            "stops": stops,
            "other": letter_at(path[1][1]),
        },
    )


@step.verifier
def by_nearest_centre(shown: qg.Shown) -> list[qg.Seen]:
    panel = shown.panel
    points, centres, spots = (panel.view.mm(panel.points(role)) for role in ("faint", "start", "centre"))
    clearance = np.inf
    for _ in range(shown["iterations"]):
        side = (points - centres.mean(axis=0)) @ (centres[0] - centres[1]) / np.linalg.norm(centres[0] - centres[1])
        clearance = min(clearance, np.abs(side).min())
        centres = np.array([points[side > 0].mean(axis=0), points[side < 0].mean(axis=0)])
    spaced = qg.Margin("mm between crosses", geometry.smallest_gap(spots), 5)
    stiff, soft = (
        panel.find(qg.Points, "centre")[0].names[i]
        for i in cdist([centres[0], points.mean(axis=0)], spots).argmin(axis=1)
    )
    return [
        qg.Seen(stiff, qg.Margin("mm from any point to the dividing line", clearance, 2), spaced),
        qg.Seen(soft, spaced),
    ]
