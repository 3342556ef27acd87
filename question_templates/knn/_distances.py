"""The histogram of the distances within a dataset, and its width."""

import numpy as np
from scipy.spatial.distance import pdist

import quizgen as qg
from quizgen.kit import Floats

TEXT = qg.Messages(
    "pair_distances", across="distance / mean distance", up="% of pairs", gauge="middle 90% of the distances"
)
BIN = 0.08
# The mean, at 1, falls in the middle of a bin. The last edge is beyond the diagonal of a square.
EDGES = np.arange(36) * BIN
# By the number of panels, each high enough for the narrowest histogram.
VIEWS = {
    3: qg.View((0, EDGES[-1]), (0, 55), (46, 42), "ticks", (TEXT.across, TEXT.up), (0.5, 0)),
    4: qg.View((0, EDGES[-1]), (0, 72), (66, 36), "ticks", (TEXT.across, TEXT.up), (0.5, 0)),
}


def histogram(points: Floats, panels: int) -> qg.Panel:
    distances = pdist(points)
    counts, _ = np.histogram(distances / distances.mean(), EDGES)
    percent = np.round(100 * counts / len(distances), 1)
    bars = np.column_stack([EDGES[:-1] + BIN / 2, percent])[percent > 0]
    return qg.Panel(VIEWS[panels], [qg.Bars(bars, BIN)])


def _middle(panel: qg.Panel) -> Floats:
    """The ends of the stretch that holds the middle 90% of the bars' area."""
    (bars,) = panel.find(qg.Bars)
    x, heights = bars.xy.T
    edges = np.append(x - bars.width / 2, x[-1] + bars.width / 2)
    return np.asarray(np.interp([0.05, 0.95], np.append(0, heights.cumsum()) / heights.sum(), edges))


def width(panel: qg.Panel) -> float:
    """In millimetres."""
    return float(np.ptp(_middle(panel)) * panel.view.scale[0])


def gauge(panel: qg.Panel) -> list[qg.Mark]:
    height = 0.96 * panel.view.ylim[1]
    return [qg.Lines([[(end, height) for end in _middle(panel)]], "accent", legend=TEXT.gauge, reveal=True)]
