from functools import partial
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml import nearest_neighbours as knn
from quizgen.kit import contours, datasets
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry

STEM = """
Each panel shows the decision regions of a $K$-nearest-neighbour classifier (Euclidean distance, majority vote) on the
same $M = {{ count }}$ training points, some of which are mislabelled. Only $K$ differs.
"""
SOLUTION = """
With $K = 1$, every training point rules the area nearest to it, so even a mislabelled point wins a patch for its
class. With more voters, lone points are outvoted. Once $K$ is a sizeable share of $M$, the vote reaches so far
that it also flattens the real shape of the classes. The boundary gets shorter at each of these steps.
{{ table }}
"""


def boundary_length(panel: qg.Panel) -> float:
    return sum(map(geometry.length, _cues.on_paper(panel))) / panel.view.size[0]


def meander(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Two classes that interlock in deep, narrow lobes, which a small K follows and a large K misses."""
    points = datasets.disc(rng, count, (0, 0), 3.0)
    upper = points[:, 1] > rng.uniform(1.7, 2.1) * np.sin(rng.uniform(1.6, 1.9) * points[:, 0] + rng.uniform(0, 7))
    return datasets.turned(rng, datasets.labelled([points[upper], points[~upper]]))


LADDER = qg.Ladder(
    "number of neighbours",
    "K",
    [
        qg.Cue("boundary length", boundary_length, rises=False, ratio=1.4, show="{:.1f} panel widths"),
        qg.Cue("islands", _cues.islands, rises=False),
    ],
    [qg.Contrast("share of the area that changes class", _cues.area_changed, 0.08)],
)
FAMILIES: tuple[datasets.Sampler, ...] = (
    partial(datasets.moons, noise=0.35),
    meander,
    partial(datasets.spirals, noise=0.28),
)
# One K comes from each band. Within a band, chance decides which boundary is the longer.
BANDS = ((1,), (5, 7), (51, 55, 61))


@qg.question_type(
    "knn.order-k",
    title="k-NN decision regions by K",
    stem=STEM,
    solution=SOLUTION,
    hint="Look at points surrounded by the other class. How many voters does it take to overrule one?",
    difficulty="easy",
)
def order_k(draw: qg.Draw, *, ask: Literal["increasing", "decreasing", "largest", "smallest", "match"]) -> qg.Draft:
    family, count, raised = draw.key(FAMILIES), draw.key([100, 120]), draw.key([True, False])
    points, labels = knn.mislabelled(draw.rng, family(draw.rng, count), count // 10)
    qg.require(min(labels.sum(), count - labels.sum()) > 0.4 * count, "one class is much the smaller")
    view = qg.View.around(points, pad=0.04)
    grid, data = view.grid(70), _drawing.classes(points, labels, ("class 1", "class 2"))
    ks = [draw.pick(band) for band in BANDS]
    leads = contours.evaluate(partial(knn.leads, points, labels, largest_k=ks[-1]), grid)

    def fit(k: int) -> qg.Panel:
        return qg.Panel(view, [*data, *_drawing.decision_regions(grid, leads[..., k // 2])])

    rungs = LADDER.pick(draw, {k: panel for k in ks if (panel := fit(k)).paths()})
    why = two_claims(
        f"What tends to happen when $K$ is made much {'larger' if raised else 'smaller'}?",
        Claim.either(
            "The classifier's bias %s",
            ("rises", "falls"),
            raised,
            "A large $K$ lets distant points vote, which blurs real structure: the bias is higher.",
        ),
        Claim.either(
            "its variance %s",
            ("falls", "rises"),
            raised,
            "A large $K$ averages over many labels, so the vote depends less on the sample: the variance is lower.",
        ),
    )
    figure = qg.Figure(rungs.panels, "The decision regions of k-NN classifiers on one dataset with two classes.")
    slider = qg.Slider("Number of neighbours $K$", (1, 3, 5, 7, 11, 17, 25, 37, ks[-1]), fit)
    return qg.Draft([rungs.ask(ask), why], figure, {"count": count}, {"table": rungs.table}, [slider])


@order_k.verifier
def by_boundary_length(shown: qg.Shown) -> list[qg.Seen | None]:
    seen = LADDER.read(shown, shown["ask"])
    *_, second, most = sorted(map(_cues.islands, shown.panels.values()))
    return [qg.Seen(seen.answer, qg.Margin("extra islands", most - second, 2), *seen.margins), None]
