"""A table of test samples by falling score, the counts at each cut through it, and the curves that these give."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, geometry

TEXT = qg.Messages("ranked_samples", score="Score", actual="Actual class")
SIGNS = ("$-$", "$+$")
SCORES = np.arange(1, 20) / 20
CLEAR_MM = 4


class Counts(NamedTuple):
    hits: int
    alarms: int
    misses: int
    rejections: int

    @property
    def precision(self) -> float:
        return self.hits / (self.hits + self.alarms)

    @property
    def recall(self) -> float:
        return self.hits / (self.hits + self.misses)


def falling_scores(rng: np.random.Generator, count: int) -> Floats:
    return -np.sort(-rng.choice(SCORES, count, replace=False))


def ranking(rng: np.random.Generator, count: int, positives: int) -> Ints:
    """The labels in the order of a mediocre classifier."""
    labels = (np.arange(count) < positives).astype(int)
    return labels[np.argsort(-0.7 * labels + rng.standard_normal(count))]


def spelt(labels: Ints) -> str:
    return ", ".join(SIGNS[label] for label in labels)


def given(scores: Floats, labels: Ints) -> dict[str, object]:
    table = [[TEXT.score, *(f"{score:.2f}" for score in scores)], [TEXT.actual, *(SIGNS[label] for label in labels)]]
    return {"count": len(labels), "table": table}


def printed_counts(shown: qg.Shown, threshold: float) -> Counts:
    scores, signs = (row[1:] for row in shown["table"])
    cells = [(float(score) >= threshold, sign == SIGNS[1]) for score, sign in zip(scores, signs, strict=True)]
    return Counts(*map(cells.count, [(True, True), (True, False), (False, True), (False, False)]))


def every_cut(shown: qg.Shown) -> list[Counts]:
    """By falling threshold."""
    return [printed_counts(shown, float(score)) for score in shown["table"][0][1:]]


def curves_apart(shown: qg.Shown) -> qg.Margin:
    """How plainly the two most alike of the panels differ."""
    curves = [panel.view.mm(panel.paths()[0]) for panel in shown.panels.values()]
    apart = min(geometry.hausdorff(*pair) for pair in combinations(curves, 2))
    return qg.Margin("mm between two curves", apart, CLEAR_MM)
