from collections.abc import Callable
from math import sqrt
from typing import Literal

import numpy as np
from scipy.spatial.distance import pdist

import quizgen as qg
from quizgen.numerics.arrays import Floats

STEM = """
For each panel, {{ count }} points were drawn with $N$ independent features, each {{ source }}. The histogram shows the
Euclidean distances between all pairs of points, divided by their mean. Only $N$ differs.
"""
SOLUTION = r"""
A squared distance is a sum of $N$ independent terms. Its mean grows like $N$ but its standard deviation only like
$\sqrt{N}$, so relative to their mean the distances crowd together as $N$ grows. The nearest neighbour is then hardly
nearer than any other point, and says little about the query's class.
{{ table }}
"""
CUBE = r"""
Another dataset has $M = {{ total }}$ points spread uniformly over the unit cube $[0, 1]^N$, with $N = {{ features }}$.
How long is the side of a smaller cube inside it that holds, on average, $K = {{ k }}$ of them?
"""
CUBE_WORKING = r"""
A cube of side $s$ holds the share $s^N$ of the points, so
$s = (K/M)^{1/N} = {{ k / total }}^{1/{{ features }}} = {{ side | dp }}$. To find only {{ 100 * k / total }}% of the
data, the neighbourhood must span {{ (100 * side) | dp(0) }}% of every feature's range.
"""
SOURCES: dict[str, Callable[..., Floats]] = {
    "uniform between 0 and 1": np.random.Generator.random,
    "standard normal": np.random.Generator.standard_normal,
}
DIMENSIONS = {3: [(2, 3), (10, 12, 15), (80, 100, 150)], 4: [(2,), (6, 7, 8), (25, 30), (150, 200)]}
BIN = 0.08
EDGES = np.arange(45) * BIN  # the mean, at 1, falls in the middle of a bin


def spread(panel: qg.Panel) -> float:
    """The width of the stretch that holds the middle 90% of the bars' area, in the axis's units."""
    (bars,) = panel.find(qg.Bars)
    x, heights = bars.xy.T
    edges = np.append(x - bars.width / 2, x[-1] + bars.width / 2)
    low, high = np.interp([0.05, 0.95], np.append(0, heights.cumsum()) / heights.sum(), edges)
    return float(high - low)


LADDER = qg.Ladder(
    "dimension",
    "N",
    [
        qg.Cue("spread (middle 90%)", spread, rises=False, ratio=1.7, show="{:.2f}"),
        qg.Cue("width on paper", lambda panel: spread(panel) * panel.view.scale[0], rises=False, gap=2.5, show=""),
    ],
)


def histogram(points: Floats) -> qg.Bars:
    distances = pdist(np.round(points, 2))
    percent = np.round(100 * np.histogram(distances / distances.mean(), EDGES)[0] / len(distances), 1)
    return qg.Bars(np.column_stack([EDGES[:-1] + BIN / 2, percent])[percent > 0], BIN)


@qg.question_type(
    "knn.dimensionality",
    title="Distances in many dimensions",
    stem=STEM,
    solution=SOLUTION,
    hint="A squared distance adds up one random term per feature. What does averaging many terms do to the spread?",
    minutes=4,
)
def dimensionality(
    draw: qg.Draw,
    *,
    ask: Literal["match", "increasing", "decreasing", "largest", "smallest"],
    panels: Literal[3, 4] = 3,
) -> qg.Draft:
    source, count = draw.key(SOURCES), draw.key([100, 150, 200])
    bars = {n: histogram(SOURCES[source](draw.rng, (count, n))) for n in map(draw.key, DIMENSIONS[panels])}
    tops = np.vstack([mark.xy for mark in bars.values()]).max(axis=0)
    size, names = (46, 40) if panels == 3 else (62, 32), ("distance / mean distance", "% of pairs")
    view = qg.View((0, max(2.2, tops[0] + BIN)), (0, 1.06 * tops[1]), size, "ticks", names, (0.5, 0))
    rungs = LADDER.pick(draw, {n: qg.Panel(view, [mark]) for n, mark in bars.items()}, panels)

    # Powers of two, so that a square-root key is enough.
    features = draw.pick([4, 8, 16])
    total, k = (
        draw.pick([200, 500, 1000, 2000, 5000]),
        draw.pick([3, 5, 7, 9, 11, 15, 21, 25]),
    )
    side = (k / total) ** (1 / features)
    slips = {
        "Gives half the side, from the centre to a face.": side / 2,
        "Uses the exponent $2/N$ instead of $1/N$.": side**2,
        "Gives the cube's volume.": k / total,
    }
    return qg.Draft(
        [rungs.ask(ask), qg.numeric(CUBE, side, slips=slips, explain=CUBE_WORKING)],
        qg.Figure(rungs.panels, "Histograms of the distances between random points."),
        given={"source": source, "count": count, "features": features, "total": total, "k": k},
        work={"table": rungs.table, "side": side},
    )


@dimensionality.verifier
def by_spread(shown: qg.Shown) -> list[qg.Finding]:
    side, features = shown["k"] / shown["total"], shown["features"]
    while features > 1:
        side, features = sqrt(side), features / 2
    return [LADDER.read(shown, shown["ask"]), qg.Computed(side)]
