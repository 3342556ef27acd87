"""The checks of the perceptron questions. They count mistakes and take inner products, and never update a weight."""

import numpy as np

import quizgen as qg
from quizgen.kit import Ints

from ._updates import NAMES, PASSES, Training, padded


def mistake_counts(training: Training, passes: int = 1) -> Ints:
    inputs, labels, start = training
    gram = inputs @ inputs.T
    counts = np.zeros(len(labels), dtype=int)
    for row in list(range(len(labels))) * passes:
        score = inputs[row] @ start + (counts * labels) @ gram[row]
        if labels[row] * score <= 0:
            counts[row] += 1
    return counts


def printed_rows(shown: qg.Shown) -> Ints:
    """Each sample's two inputs, its label and any further column, in the order of the names."""
    if shown["ask"] != "picture":
        return np.array([row[1:] for row in shown["table"][1:]])
    rows = {
        name: (*xy, 1 if mark.group else -1)
        for mark in shown.panel.find(qg.Points)
        for name, xy in zip(mark.names, mark.xy, strict=True)
    }
    return np.array([rows[name] for name in NAMES], dtype=int)


def printed_run(shown: qg.Shown) -> tuple[Training, Ints]:
    """With the number of updates that each sample causes."""
    rows = printed_rows(shown)
    inputs = padded(rows[:, :2], shown["bias"])
    labels = rows[:, 2]
    start = np.asarray(shown["start"]) if shown["ask"] in ("picture", "one-pass") else np.zeros_like(inputs[0])
    training = Training(inputs, labels, start)
    match shown["ask"]:
        case "picture":
            return training, (labels * (inputs @ start) <= 0).astype(int)
        case "counts":
            return training, rows[:, 3]
        case "one-pass":
            return training, mistake_counts(training)
    return training, mistake_counts(training, 2 * PASSES)


def by_inner_products(shown: qg.Shown) -> qg.Computed:
    (inputs, labels, start), counts = printed_run(shown)
    query = padded(shown["query"], shown["bias"])
    return qg.Computed(start @ query + (counts * labels) @ (inputs @ query))


def by_listing_mistakes(shown: qg.Shown) -> qg.Computed:
    _, counts = printed_run(shown)
    return qg.Computed([NAMES[row] for row in np.flatnonzero(counts)])


def by_the_drawn_points(shown: qg.Shown) -> qg.Computed:
    _, counts = printed_run(shown)
    (row,) = np.flatnonzero(counts)
    return qg.Computed(NAMES[row])


def by_counting_updates(shown: qg.Shown) -> qg.Computed:
    _, counts = printed_run(shown)
    (option,) = [each for each in shown.part.options if each.values["count"] == counts.sum()]
    return qg.Computed(option)
