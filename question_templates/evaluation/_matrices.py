"""Confusion matrices on which no measure can pass for another."""

from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Ints

MEASURES = ("precision", "recall", "error", "f1", "specificity", "tpr", "fpr")
# The chances of TP, FP, FN and TN: a classifier that is useful, but errs in both ways.
CHANCES = {"figure": (0.34, 0.16, 0.16, 0.34), "table": (0.25, 0.1, 0.1, 0.55)}
# The lower this is, the more those chances vary from paper to paper.
CONCENTRATION = 14
# Two measures that are this far apart cannot pass for each other, however they are rounded.
DISTINCT = 0.02
TABLES_TRIED = 40


class Counts(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    def fractions(self, measure: str) -> tuple[tuple[int, int], dict[str, tuple[int, int]]]:
        """The measure's numerator and denominator, and those of its slips."""
        tp, fp, fn, tn = self
        total = sum(self)
        match measure:
            case "precision":
                slips = {"as_recall": (tp, tp + fn), "other_class": (tn, tn + fn), "accuracy": (tp + tn, total)}
                return (tp, tp + fp), slips
            case "recall" | "tpr":
                slips = {"by_predictions": (tp, tp + fp), "other_class": (tn, tn + fp), "by_all": (tp, total)}
                return (tp, tp + fn), slips
            case "fpr":
                slips = {"by_predictions": (fp, tp + fp), "by_all": (fp, total), "specificity": (tn, tn + fp)}
                return (fp, fp + tn), slips
            case "specificity":
                slips = {"by_rejections": (tn, tn + fn), "sensitivity": (tp, tp + fn), "precision": (tp, tp + fp)}
                return (tn, tn + fp), slips | {"accuracy": (tp + tn, total)}
            case "error":
                slips = {"accuracy": (tp + tn, total), "alarms_only": (fp, total), "misses_only": (fn, total)}
                return (fp + fn, total), slips
            case _:
                slips = {"halved": (tp, 2 * tp + fp + fn), "other_class": (2 * tn, 2 * tn + fp + fn)}
                return (2 * tp, 2 * tp + fp + fn), slips

    def value(self, measure: str) -> float:
        (numerator, denominator), _ = self.fractions(measure)
        return numerator / denominator

    @property
    def mean_of_precision_and_recall(self) -> float:
        return (self.tp / (self.tp + self.fp) + self.tp / (self.tp + self.fn)) / 2

    def stands_apart(self, measure: str) -> bool:
        """Whether no other familiar measure would be accepted in its place."""
        tp, _, fn, tn = self
        accuracy = (tp + tn) / sum(self)
        negative_precision = tn / (tn + fn)
        miss_rate = fn / (tp + fn)
        rivals = [*map(self.value, MEASURES), accuracy, negative_precision, miss_rate]
        if measure == "f1":
            rivals.append(self.mean_of_precision_and_recall)
        names_of_its_own = 2 if measure in ("recall", "tpr") else 1
        return sum(abs(rival - self.value(measure)) < DISTINCT for rival in rivals) == names_of_its_own

    def cases(self) -> tuple[Ints, Ints]:
        """The actual and the predicted label of each."""
        return np.repeat([1, 0, 1, 0], self), np.repeat([1, 1, 0, 0], self)


def telling_counts(draw: qg.Draw, count: int, data: str, measures: tuple[str, ...]) -> Counts:
    chances = draw.rng.dirichlet(CONCENTRATION * np.array(CHANCES[data]), TABLES_TRIED)
    tables = [Counts(*row) for row in (1 + draw.rng.multinomial(count - 4, chances)).tolist()]
    better_than_chance = [each for each in tables if each.tp * each.tn > 2 * each.fp * each.fn]
    usable = [each for each in better_than_chance if all(map(each.stands_apart, measures))]
    qg.require(usable, "another measure gives the answer")
    return usable[0]
