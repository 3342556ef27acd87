"""F1, purity and the Rand index: how each is asked, worked out from a table of counts, and got wrong."""

from math import comb
from typing import Any, NamedTuple

import numpy as np

from quizgen.numerics.arrays import Ints

CLASSES, CLUSTERS = ("class U", "class V", "class W"), ("Cluster 1", "Cluster 2", "Cluster 3")
PROMPTS = {
    "f1": "Find the clustering's F1 score. For each class, take the highest $2PR/(P + R)$ of any cluster, where $P$ is "
    "precision and $R$ recall. Then average over the classes, weighted by their sizes.",
    "purity": "Find the clustering's purity: the share of the labelled points that belong to the most frequent class "
    "of their cluster.",
    "rand": "Find the Rand index: the share of the pairs of labelled points that are together in both class and "
    "cluster, or apart in both.",
}
F1 = r"""
$2PR/(P + R)$ equals twice the shared points, divided by the class's size plus the cluster's.
{{ pairings | table }}
The weighted mean is $({% for n, f in weighted %}{{ n }} \cdot {{ f | dp(3) }}{{ " + " if not loop.last }}{% endfor %})
/ {{ labelled }} = {{ score | dp(3) }}$.
"""
PURITY = "Add the largest count of each cluster: $({{ largest | terms }}) / {{ labelled }} = {{ score | dp(3) }}$."
RAND = """
A set of $n$ points has $n(n - 1)/2$ pairs, so there are {{ pairs }} in all. Adding this up over the rows,
{{ in_class }} pairs share a class; over the columns, {{ in_cluster }} share a cluster; and over the cells,
{{ in_both }} share both. That leaves ${{ pairs }} - {{ in_class }} - {{ in_cluster }} + {{ in_both }} = {{ apart }}$
that share neither, and the index is $({{ in_both }} + {{ apart }}) / {{ pairs }} = {{ score | dp(3) }}$.
"""


class Working(NamedTuple):
    score: float
    slips: dict[str, float]
    template: str
    values: dict[str, Any]


def f1(counts: Ints) -> Working:
    sizes, filled = counts.sum(axis=1), counts.sum(axis=0)
    scores = 2 * counts / (sizes[:, None] + filled)
    best = scores.max(axis=1)
    slips = {
        "Averages over the classes without weighting them.": best.mean(),
        "Takes the best class for each cluster.": scores.max(axis=0) @ filled / counts.sum(),
    }
    rows = [[CLASSES[c], *(f"{score:.3f}" for score in row)] for c, row in enumerate(scores)]
    values = {"pairings": [["F1", *CLUSTERS], *rows], "weighted": list(zip(sizes, best, strict=True))}
    return Working(best @ sizes / counts.sum(), slips, F1, values)


def purity(counts: Ints) -> Working:
    largest = counts.max(axis=0)
    slips = {
        "Takes the largest count of each class, not of each cluster.": counts.max(axis=1).sum() / counts.sum(),
        "Averages the clusters' shares without weighting them by size.": (largest / counts.sum(axis=0)).mean(),
    }
    return Working(largest.sum() / counts.sum(), slips, PURITY, {"largest": largest})


def rand(counts: Ints) -> Working:
    pairs, in_class, in_cluster, in_both = (
        sum(comb(size, 2) for size in np.ravel(counts.sum(axis=axes))) for axes in [(0, 1), (1,), (0,), ()]
    )
    apart = pairs - in_class - in_cluster + in_both
    slips = {
        "Counts only the pairs that are together in both.": in_both / pairs,
        "Counts only the pairs that are apart in both.": apart / pairs,
        "Counts all pairs from different clusters as right.": (in_both + pairs - in_cluster) / pairs,
    }
    values = {"pairs": pairs, "in_class": in_class, "in_cluster": in_cluster, "in_both": in_both, "apart": apart}
    return Working((in_both + apart) / pairs, slips, RAND, values)


# Each takes counts indexed [class, cluster].
WORKINGS = {"f1": f1, "purity": purity, "rand": rand}
