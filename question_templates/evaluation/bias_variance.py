from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import curves

from . import _decomposition
from ._polynomials import Task, smoother

TEXT = qg.Messages(
    title="Bias, variance and noise",
    stem=r"""Targets are $y = f(x) + \varepsilon$, where the noise has mean 0 and standard deviation {{ noise }}. A regression model is
        fitted to each of five training sets, and predicts these values at an input where $f(x) = {{ truth }}$. Take the five sets
        to be equally likely, and to be the only ones that can occur. {{ table | table }}""",
    heading={"set": "Training set", "prediction": "Prediction"},
    hint="The expected squared error is the sum of three terms. Which of them does each number feed?",
    bias={
        "ask": "What is the model's squared bias at this input?",
        "working": r"""Bias compares the mean prediction with $f(x)$. The mean is $({{ predictions | terms }}) / 5 = {{ mean }}$, so the
            squared bias is $({{ mean }} - {{ truth | paren }})^2 = {{ answer }}$.""",
        "unsquared": "Gives the size of the bias, not its square.",
        "error": "Squares each prediction's error before averaging, which includes the variance.",
    },
    total={
        "ask": "What is its expected squared error on a new target at this input?",
        "working": r"""The expected error is the sum of the squared bias, the variance and the variance of the noise. The variance is the
            mean squared distance of the predictions from their own mean,
            $$\frac{ {{ deviations | squares }} }{5} = {{ variance }}.$$ That makes
            ${{ bias }} + {{ variance }} + {{ noise }}^2 = {{ answer }}$.""",
    },
    slip={
        "no_noise": "Leaves out the noise.",
        "noise_unsquared": "Adds the standard deviation of the noise, not its variance.",
        "bias_unsquared": "Adds the size of the bias, not its square.",
        "no_variance": "Leaves out the variance.",
        "no_bias": "Leaves out the bias.",
        "all_shrink": "Divides the whole error by the number of models.",
        "noise_shrinks": "Lets the noise shrink too.",
        "bias_shrinks": "Lets the squared bias shrink too.",
        "factor_unsquared": "Does not square the divisor in the variance.",
        "one_sample": "Leaves out the number of samples in the variance of the sum.",
    },
    averaged={
        "ask": """At some input, another model has bias {{ offset }} and variance {{ variance }}, and its expected squared error on a new
            target is {{ total }}. The predictions of {{ models }} such models, trained on independent training sets, are averaged. What
            is the expected squared error of the average?""",
        "working": r"""The noise accounts for the rest of the error, ${{ total }} - {{ offset }}^2 - {{ variance }} = {{ noise }}$. Averaging
            independent predictions divides the variance by their number, and changes neither the bias nor the noise. That gives
            ${{ offset }}^2 + {{ variance }} / {{ models }} + {{ noise }} = {{ answer }}$.""",
    },
    estimator={
        "stem": r"""The samples $x_1, \dots, x_{ {{ count }} }$ are independent, with mean $\mu = {{ mean }}$ and variance {{ spread }}. The
            mean is estimated by
            $$\hat{\mu} = \frac{ {% if prior %}{{ prior }} + {% endif %}\sum_i x_i}{ {{ divisor }} }.$$""",
        "bias": r"What is the bias of $\hat{\mu}$, with its sign?",
        "bias_working": r"""The bias is the expected estimate minus the true value. Each sample has the expectation $\mu$, which gives
            $({% if prior %}{{ prior }} + {% endif %}{{ count }} \cdot {{ mean | paren }}) / {{ divisor }} - {{ mean | paren }} = {{ answer }}$.""",
        "expectation": "Gives the expected estimate, and does not subtract the true value.",
        "reversed": "Subtracts the estimate from the true value.",
        "unbiased": "Takes the estimator to be unbiased, as the plain mean of the samples is.",
        "error": r"What is the mean squared error of $\hat{\mu}$?",
        "error_working": r"""The mean squared error is the squared bias plus the variance. The variances of independent samples add up, a
            constant adds none, and the divisor enters squared. That gives
            ${{ bias | paren }}^2 + {{ count }} \cdot {{ spread }} / {{ divisor }}^2 = {{ answer }}$.""",
    },
)
SETS = 5
# Admits terms that were each rounded to two decimals.
TOLERANCE = 0.03


def from_refits(draw: qg.Draw) -> qg.Draft:
    """A straight line is refitted to a curve, at an input where it misses that."""
    shape = curves.curve(draw.rng, draw.pick(curves.FAMILIES))
    level = draw.pick(range(4, 9))
    task = Task(lambda x: level + 2 * shape(x), draw.pick([1.2, 1.4, 1.5, 1.6, 1.8]), 5)
    place = draw.rng.uniform(*curves.X_RANGE, 1)
    targets = np.column_stack([task.sample(draw.rng)[:, 1] for _ in range(SETS)])
    predictions = (smoother(task.x, place, 1) @ targets)[0].round(1)
    truth = round(float(task.function(place)[0]), 1)
    mean = predictions.mean()
    variance = predictions.var()
    gap = abs(mean - truth)
    noise = task.noise**2
    qg.require(0.4 < gap < 2.5 and variance > 0.15, "a term is too small or too large")

    slips = {TEXT.bias.unsquared: gap, TEXT.bias.error: gap**2 + variance}
    bias = qg.numeric(
        TEXT.bias.ask, gap**2, slips=slips, name="bias", explain=TEXT.bias.working, check=by_pairs_of_errors
    )
    error = gap**2 + variance + noise
    slips = {
        TEXT.slip.no_noise: error - noise,
        TEXT.slip.noise_unsquared: error - noise + task.noise,
        TEXT.slip.bias_unsquared: gap + variance + noise,
        TEXT.slip.no_variance: error - variance,
    }
    total = qg.numeric(
        TEXT.total.ask,
        error,
        tolerance=TOLERANCE,
        slips=slips,
        follows="bias + variance + noise^2",
        explain=TEXT.total.working,
        points=2,
        check=by_every_outcome,
    )
    table = [[TEXT.heading.set, *range(1, SETS + 1)], [TEXT.heading.prediction, *predictions]]
    work = {
        "predictions": predictions,
        "mean": mean,
        "deviations": predictions - mean,
        "variance": variance,
        "bias": gap**2,
    }
    return qg.Draft([bias, total], given={"noise": task.noise, "truth": truth, "table": table}, work=work)


def by_pairs_of_errors(shown: qg.Shown) -> qg.Computed:
    """The expected product of the errors of two independent fits."""
    errors = np.subtract(shown["table"][1][1:], shown["truth"])
    return qg.Computed(np.outer(errors, errors).mean())


def by_every_outcome(shown: qg.Shown) -> qg.Computed:
    """Only the noise's mean and variance matter, so two values can stand for it."""
    targets = shown["truth"] + shown["noise"] * np.array([-1, 1])
    return qg.Computed(np.mean([(guess - target) ** 2 for guess, target in product(shown["table"][1][1:], targets)]))


def averaged_part(draw: qg.Draw) -> qg.Ask:
    offset = draw.pick(range(4, 16)) / 10
    variance = draw.pick(range(8, 31)) / 10
    noise = draw.pick(range(3, 12)) / 10
    models = draw.pick([4, 5, 10])
    total = round(offset**2 + variance + noise, 2)
    error = offset**2 + variance / models + noise
    slips = {
        TEXT.slip.all_shrink: total / models,
        TEXT.slip.noise_shrinks: offset**2 + (variance + noise) / models,
        TEXT.slip.bias_shrinks: (offset**2 + variance) / models + noise,
        TEXT.slip.no_noise: error - noise,
    }
    values = {"offset": offset, "variance": variance, "total": total, "models": models}
    working = TEXT.averaged.working(noise=noise, **values)
    return qg.numeric(
        TEXT.averaged.ask(**values), error, slips=slips, explain=working, points=2, check=by_every_ensemble
    )


def by_every_ensemble(shown: qg.Shown) -> qg.Computed:
    """Each model errs by its bias, plus or minus its standard deviation."""
    signs = np.array(list(product([-1, 1], repeat=shown["models"])))
    errors = shown["offset"] + np.sqrt(shown["variance"]) * signs
    return qg.Computed(shown["total"] - np.mean(errors**2) + np.mean(errors.mean(axis=1) ** 2))


def estimator(draw: qg.Draw) -> qg.Draft:
    """The mean of the samples and of some extra ones, which are zero or a prior guess."""
    count = draw.pick(range(3, 9))
    extra = draw.pick([1, 2, 3, 4])
    prior = extra * draw.pick([1, 2, 3, 4]) * draw.per_entry([0, 1])
    mean = draw.pick([-4, -3, -2, 2, 3, 4, 5, 6])
    spread = draw.pick([2, 3, 4, 6, 8, 9])
    divisor = count + extra
    bias = (prior + count * mean) / divisor - mean
    variance = count * spread / divisor**2
    qg.require(round(bias, 2) % 1 and abs(bias) < 2, "the bias is whole, or swamps the variance")
    slips = {TEXT.estimator.expectation: bias + mean, TEXT.estimator.reversed: -bias, TEXT.estimator.unbiased: 0}
    first = qg.numeric(
        TEXT.estimator.bias, bias, slips=slips, name="bias", explain=TEXT.estimator.bias_working, check=by_every_sample
    )
    slips = {
        TEXT.slip.no_bias: variance,
        TEXT.slip.no_variance: bias**2,
        TEXT.slip.factor_unsquared: bias**2 + variance * divisor,
        TEXT.slip.one_sample: bias**2 + variance / count,
    }
    second = qg.numeric(
        TEXT.estimator.error,
        bias**2 + variance,
        tolerance=TOLERANCE,
        slips=slips,
        follows="bias^2 + count * spread / divisor^2",
        explain=TEXT.estimator.error_working(bias=round(bias, 4)),
        points=2,
        check=by_every_sample,
    )
    given = {"count": count, "mean": mean, "spread": spread, "prior": prior, "divisor": divisor}
    return qg.Draft([first, second], given=given, stem=TEXT.estimator.stem)


def by_every_sample(shown: qg.Shown) -> qg.Computed:
    """Of a distribution on two values that has the printed mean and variance."""
    samples = shown["mean"] + np.sqrt(shown["spread"]) * np.array(list(product([-1, 1], repeat=shown["count"])))
    errors = (shown["prior"] + samples.sum(axis=1)) / shown["divisor"] - shown["mean"]
    return qg.Computed(np.mean(errors if shown.part.prompt.name == "bias" else errors**2))


@qg.question_type("evaluation.bias-variance", TEXT, style="calculation", minutes=4)
def bias_variance(draw: qg.Draw, *, ask: Literal["refits", "fits", "curves", "estimator"]) -> qg.Draft:
    if ask == "fits":
        return _decomposition.refits(draw, averaged_part(draw))
    return {"refits": from_refits, "curves": _decomposition.terms, "estimator": estimator}[ask](draw)
