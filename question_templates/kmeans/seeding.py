from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, datasets

from . import _plus_plus, _seed_pairs
from ._plus_plus import chances, weights_of

TEXT = qg.Messages(
    title="Choosing the starting centres for k-means",
    stem="""The points shown have integer coordinates. Starting centres for k-means are chosen among them, one at a
        time, using the Euclidean distance. The two ringed points have been chosen so far, first {{ chosen[0] }} and then
        {{ chosen[1] }}.""",
    hint="For each point, only the nearest of the centres chosen so far matters.",
    alt="Named points on squared paper, two of them ringed.",
    legend={"chosen": "already a centre", "nearest": "to the nearest centre"},
    heading={"point": "Point", "to": "$d^2$ to {{ name }}", "least": r"$d_{\min}^2$"},
    probability={
        "ask": """Standard k-means++ chooses the third centre in a single draw. What is the probability that it chooses
            {{ asked }}?""",
        "working": r"""{{ rows | table }}

            The probability of {{ asked }} is $$\frac{ {{ own }} }{ {{ weights | terms }} } = {{ answer }}.$$""",
        "last": "Measures the distances of the unchosen points from the latest centre only.",
        "summed": "Adds the squared distances to both centres, and does not take the smaller.",
        "farthest": "Assumes that the farthest point is always chosen. It is only the most likely one.",
    },
    farthest={
        "ask": "Two more centres are chosen by farthest-first traversal. Which points are they?",
        "third": "Third centre",
        "fourth": "Fourth centre",
        "working": """Farthest-first traversal takes the point whose distance to its **nearest** centre is the largest.
            Squared distances $d^2$ give the same order as distances.

            {{ rows | table }}

            The smaller of the first two rows is largest for {{ third }}, at {{ gaps[0] }}. Once {{ third }} is a centre,
            the smallest of all three rows is largest for {{ fourth }}, at {{ gaps[1] }}. Adding up the distances, or
            measuring from the latest centre only, would give another answer.""",
    },
)
LIMITS = (0, 7)
# The first `FREE` of them can be chosen next, and the last two are the centres so far.
NAMES = "PQRSTUV"
FREE = 5

Gather = Callable[..., Any]


def distance_rows(points: Floats, centres: Sequence[int]) -> list[list[Any]]:
    squares = cdist(points[centres], points[:FREE], "sqeuclidean")
    rows = [[TEXT.heading.to(name=NAMES[centre]), *row] for centre, row in zip(centres, squares, strict=True)]
    return [[TEXT.heading.point, *NAMES[:FREE]], *rows]


def probability_part(points: Floats, asked: int) -> qg.Ask:
    squares = cdist(points[:FREE], points[FREE:], "sqeuclidean")
    weights = weights_of(points[:FREE], points[FREE:])
    qg.require(weights[asked] >= 0.08 * weights.sum(), "the probability is tiny")
    qg.require(len(set(squares.argmin(axis=1))) == 2, "one centre is the nearer for all points")
    mistaken = {
        _plus_plus.TEXT.unsquared: np.sqrt(weights),
        TEXT.probability.last: squares[:, 1],
        TEXT.probability.summed: squares.sum(axis=1),
    }
    slips = {why: wrong[asked] / wrong.sum() for why, wrong in mistaken.items()}
    with_first_centre = squares[asked, 1] / cdist(points, points[-1:], "sqeuclidean").sum()
    miss = abs(with_first_centre - weights[asked] / weights.sum())
    qg.require(miss > 2 * _plus_plus.TOLERANCE, "measuring all points from the latest centre works too")
    slips[TEXT.probability.farthest] = float(weights[asked] == weights.max())
    rows = [*distance_rows(points, [FREE, FREE + 1]), [TEXT.heading.least, *weights]]
    working = TEXT.probability.working(rows=rows, asked=NAMES[asked], own=weights[asked], weights=weights)
    return qg.numeric(
        TEXT.probability.ask(asked=NAMES[asked]),
        weights[asked] / weights.sum(),
        decimals=3,
        tolerance=_plus_plus.TOLERANCE,
        slips=slips,
        explain=qg.paragraphs(_plus_plus.TEXT.rule, working),
        points=2,
        check=probability_in_fractions,
    )


def traverse(points: Floats, gather: Gather = np.min) -> tuple[list[int], list[Floats]]:
    """The next two centres, and the scores of the free points by which each was chosen."""
    centres = [FREE, FREE + 1]
    scores = []
    for _ in range(2):
        score = gather(cdist(points[:FREE], points[centres]), axis=1)
        score[centres[2:]] = 0
        centres.append(int(score.argmax()))
        scores.append(score)
    return centres[2:], scores


def from_the_latest(distances: Floats, axis: int) -> Floats:
    return np.asarray(distances.take(-1, axis=axis))


def with_the_farthest_last(draw: qg.Draw, points: Floats) -> Floats:
    """Reordered so that the second centre is the one that the traversal itself would have taken."""
    distances = cdist(points[:1], points)[0]
    first, *free, second = distances.argsort()
    qg.require(distances[second] > distances[free[-1]], "two points are equally far")
    return points[[*draw.rng.permutation(free), first, second]]


def farthest_part(points: Floats) -> qg.Ask:
    picks, scores = traverse(points)
    qg.require(all(np.diff(np.sort(score))[-1] > 1e-9 for score in scores), "two points are equally far")
    qg.require(scores[0][picks[1]] < np.sort(scores[0])[-2], "the third centre need not be taken into account")
    mistaken = [traverse(points, rule)[0] for rule in (np.sum, from_the_latest)]
    qg.require(picks not in mistaken, "a wrong rule works too")
    third, fourth = (NAMES[pick] for pick in picks)
    gaps = [round(score.max() ** 2) for score in scores]
    rows = distance_rows(points, [FREE, FREE + 1, picks[0]])
    return qg.matching(
        TEXT.farthest.ask,
        {TEXT.farthest.third: third, TEXT.farthest.fourth: fourth},
        NAMES[:FREE],
        explain=TEXT.farthest.working(rows=rows, third=third, fourth=fourth, gaps=gaps),
        first_letter=NAMES[0],
        points=2,
        whole=True,
        check=farthest_in_fractions,
    )


def spokes(points: Floats) -> list[Floats]:
    """From each free point to its nearest centre, or to both if they tie.

    Of those that run the same way, only the longest is kept, since two dashed lines add up to a solid one.
    """
    squares = cdist(points[:FREE], points[FREE:], "sqeuclidean")
    links = np.argwhere(squares == squares.min(axis=1, keepdims=True))
    longest = {}
    for point, centre in sorted(links, key=lambda link: squares[tuple(link)]):
        step = (points[point] - points[FREE + centre]).astype(int)
        heading = tuple(step // np.gcd(*step))
        longest[centre, heading] = points[[point, FREE + centre]]
    return list(longest.values())


def figure(points: Floats) -> qg.Figure:
    centres = points[FREE:]
    marks: list[qg.Mark] = [
        qg.Lines(spokes(points), "dashed", legend=TEXT.legend.nearest, reveal=True),
        qg.Points(points, names=NAMES),
        qg.Points(centres, "ring", legend=TEXT.legend.chosen),
    ]
    return qg.Figure([qg.Panel(qg.View.squared(LIMITS, LIMITS), marks)], TEXT.alt)


def drawn_points(shown: qg.Shown) -> dict[str, list[Fraction]]:
    [mark] = shown.panel.find(qg.Points, "data")
    return {name: list(map(Fraction, xy)) for name, xy in zip(mark.names, mark.xy.tolist(), strict=True)}


def probability_in_fractions(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(float(chances(drawn_points(shown), shown["chosen"])[shown["asked"]]))


def farthest_in_fractions(shown: qg.Shown) -> qg.Computed:
    """The farthest point is the one that k-means++ is most likely to take."""
    chosen = list(shown["chosen"])
    for _ in shown.part.items:
        likelihoods = chances(drawn_points(shown), chosen)
        chosen.append(max(likelihoods, key=likelihoods.__getitem__))
    return qg.Computed(chosen[2:])


@qg.question_type(
    "kmeans.seeding", TEXT, style="calculation", difficulty="easy", minutes=4, deep=("probability", "pair")
)
def seeding(draw: qg.Draw, *, ask: Literal["probability", "pair", "farthest"]) -> qg.Draft:
    if ask == "pair":
        return _seed_pairs.draft(draw)
    points = draw.rng.permutation(datasets.lattice(draw.rng, len(NAMES), LIMITS, LIMITS))
    if ask == "probability":
        qg.require(np.linalg.norm(points[-1] - points[-2]) >= 4, "the first two centres are close together")
        part = probability_part(points, draw.key(range(FREE)))
    else:
        points = with_the_farthest_last(draw, points)
        part = farthest_part(points)
    return qg.Draft([part], figure(points), given={"chosen": list(NAMES[FREE:])})
