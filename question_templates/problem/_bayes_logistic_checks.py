"""The second route through naive Bayes and logistic regression: the examples one by one, and numerical derivatives."""

from itertools import product

import numpy as np
from scipy.special import expit

import quizgen as qg
from quizgen.kit import Floats, checking, classifiers

from . import _shared

# Weights of logistic regression that differ by less than this count as equal.
SAME = 1e-3


def examples(shown: qg.Shown) -> tuple[Floats, Floats]:
    """A row of features for each, and the labels."""
    table = np.array(list(product([0, 1], repeat=3)), dtype=float)
    listed = table.repeat(np.ravel(shown["counts"]), axis=0)
    return listed[:, 1:], listed[:, 0]


def padded(rows: Floats) -> Floats:
    """Smoothing acts like one more example that is all 0, and one that is all 1."""
    return np.vstack([rows, np.zeros(rows.shape[1]), np.ones(rows.shape[1])])


def log_odds(x: Floats, y: Floats, query: Floats) -> float:
    logs = [np.log(np.mean(padded(x[y == label]) == query, axis=0)).sum() for label in (0, 1)]
    return float(logs[1] - logs[0] + np.log(y.mean() / (1 - y.mean())))


def bayes_weights(x: Floats, y: Floats) -> Floats:
    """With the bias last."""
    bias = log_odds(x, y, np.zeros(x.shape[1]))
    return np.array([*(log_odds(x, y, unit) - bias for unit in np.eye(x.shape[1])), bias])


def logistic_weights(x: Floats, y: Floats) -> Floats:
    score = classifiers.Score.of(classifiers.unpenalised_logistic(1e-8, 500).fit(x, y))
    return np.append(score.w, score.b)


def scores(x: Floats, parameters: Floats) -> Floats:
    return np.asarray(x @ parameters[:-1] + parameters[-1])


def log_loss(x: Floats, y: Floats, parameters: Floats) -> float:
    return float(np.logaddexp(0, (1 - 2 * y) * scores(x, parameters)).sum())


def conditionals(shown: qg.Shown) -> qg.Computed:
    x, y = examples(shown)
    return qg.Computed([padded(x[y == label]).mean(axis=0) for label in (0, 1)])


def posterior(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(expit(log_odds(*examples(shown), shown["query"])))


def weights(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(bayes_weights(*examples(shown)))


def gradient(shown: qg.Shown) -> qg.Computed:
    x, y = examples(shown)
    start = bayes_weights(x, y)
    direction = np.eye(3)[shown["feature"] - 1]
    return qg.Computed(checking.slope(lambda step: log_loss(x, y, start + step * direction)))


def copied(shown: qg.Shown) -> qg.Computed:
    x, y = examples(shown)
    with_copy = x[:, [0, 1, shown["feature"] - 1]]
    return qg.Computed(expit(log_odds(with_copy, y, shown["longer"])))


def logistic_fits_better(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    return log_loss(x, y, logistic_weights(x, y)) < log_loss(x, y, bayes_weights(x, y)) - SAME


def copy_is_harmless(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    longer = x[:, [0, 1, 0]]
    return np.allclose(scores(longer, logistic_weights(longer, y)), scores(x, logistic_weights(x, y)), atol=SAME)


def tenfold_moves_bayes(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    more = x.repeat(10, axis=0), y.repeat(10)
    logistic_stays = np.allclose(logistic_weights(*more), logistic_weights(x, y), atol=SAME)
    return logistic_stays and not np.allclose(bayes_weights(*more)[:2], bayes_weights(x, y)[:2])


def mean_is_share(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    probabilities = expit(scores(x, logistic_weights(x, y)))
    return bool(abs(probabilities.mean() - y.mean()) < SAME)


def dropping_moves_logistic(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    change = abs(logistic_weights(x[:, :1], y)[0] - logistic_weights(x, y)[0])
    qg.require(change > 10 * SAME, "the second feature hardly matters to the first weight")
    return bool(np.isclose(bayes_weights(x[:, :1], y)[0], bayes_weights(x, y)[0]))


def swap_negates_both(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    return all(np.allclose(fit(x, 1 - y), -fit(x, y), atol=SAME) for fit in (bayes_weights, logistic_weights))


def recoding_moves_both_biases(shown: qg.Shown) -> bool:
    x, y = examples(shown)
    recoded = abs(x - [1, 0])
    bayes, logistic = (abs(fit(recoded, y)[-1] - fit(x, y)[-1]) for fit in (bayes_weights, logistic_weights))
    qg.require(logistic > 10 * SAME, "the first feature hardly matters to logistic regression")
    return bool(bayes > SAME)


def claims(shown: qg.Shown) -> qg.Computed:
    experiments = {
        "loss": logistic_fits_better,
        "copy": copy_is_harmless,
        "tenfold": tenfold_moves_bayes,
        "mean": mean_is_share,
        "swapped": swap_negates_both,
        "recoded": recoding_moves_both_biases,
        "dropped": dropping_moves_logistic,
    }
    return _shared.borne_out(shown, experiments)
