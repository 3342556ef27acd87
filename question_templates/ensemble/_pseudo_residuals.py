"""The target of the next tree under a loss for classification."""

from functools import partial
from math import exp, log1p

from scipy.special import expit

import quizgen as qg
from quizgen.kit import checking

from . import _facts

TEXT = qg.Messages(
    "pseudo_residuals",
    stem={
        "logistic": r"""Gradient boosting trains a classifier under the cross-entropy loss, with natural logarithms and the labels
            0 and 1. Its score $F(\mathbf{x})$ is the log-odds of class 1.""",
        "exponential": r"""Gradient boosting trains a classifier with the score $F(\mathbf{x})$ under the exponential loss
            $e^{-y F(\mathbf{x})}$, with the labels $-1$ and $+1$.""",
    },
    ask=r"""A training point has $y = {{ y }}$ and the current score $F(\mathbf{x}) = {{ score }}$. Compute the target to which
        the next tree is fitted at this point.""",
    method="The target is the pseudo-residual: the negative derivative of the point's loss with respect to its score.",
    working={
        "logistic": r"""For the cross-entropy, that is the label minus the predicted probability:
            ${{ y }} - 1 / (1 + e^{ {{ -score }} }) = {{ answer }}$.""",
        "exponential": r"""Here that is $y e^{-yF} = {{ y | paren }} \cdot e^{ {{ -y * score }} } = {{ answer }}$.""",
    },
    slip={
        "sign": "Gives the derivative itself, and not its negative.",
        "plain": "Subtracts the score from the label, as for the squared error.",
        "label": "Fits the label again.",
        "loss": "Gives the loss.",
    },
)


def _loss(name: str, y: int, score: float) -> float:
    return log1p(exp(score)) - y * score if name == "logistic" else exp(-y * score)


def _by_finite_differences(shown: qg.Shown) -> qg.Computed:
    name = "exponential" if shown["y"] == -1 else "logistic"
    return qg.Computed(-checking.slope(partial(_loss, name, shown["y"]), shown["score"]))


def draft(draw: qg.Draw) -> qg.Draft:
    facts = _facts.part(draw, "gradient")
    name = draw.per_entry(["logistic", "logistic", "exponential"])
    # At y = +1, the exponential loss equals its pseudo-residual.
    y = draw.pick([0, 1]) if name == "logistic" else -1
    score = draw.pick([-1, 1]) * draw.pick(range(10, 200, 5)) / 100
    target = y - expit(score) if name == "logistic" else y * exp(-y * score)
    slips = {TEXT.slip.sign: -target, TEXT.slip.plain: y - score, TEXT.slip.label: y}
    if name == "logistic":
        slips[TEXT.slip.loss] = _loss(name, y, score)
    prompt = TEXT.ask(y=y, score=score)
    working = qg.sentences(TEXT.method, TEXT.working[name](y=y, score=score))
    part = qg.numeric(prompt, target, slips=slips, explain=working, points=2, check=_by_finite_differences)
    return qg.Draft([part, facts], stem=TEXT.stem[name])
