from typing import Literal

import numpy as np
from scipy.special import expit

import quizgen as qg
from quizgen.kit import Floats, checking
from quizgen.kit.answers import require_fraction

from . import _chain_rule, _matrix_gradient
from ._losses import BY_LIBRARY

TEXT = qg.Messages(
    title="The gradient of a loss",
    stem=r"""A linear model computes $f = \weight_1 x_1 + \weight_2 x_2 + \offset$. It is trained on these examples.

        {{ ([["$x_1$", "$x_2$", "$y$"]] + rows) | table }}""",
    loss={
        "squared": "Each example has the squared loss $L = (y - f)^2$.",
        "absolute": "Each example's loss $L$ is its absolute error.",
        "hinge": "Each example's loss $L$ is the hinge loss of its score $f$.",
        "logistic": "Each example's loss $L$ is the logistic loss of its score $f$, with the natural logarithm.",
    },
    definition={
        "hinge": r"That is $L = \max(0,\, 1 - y f)$.",
        "logistic": r"That is $L = \ln(1 + e^{-y f})$.",
    },
    objective={
        "sum": r"The objective $J$ is the **sum** of the losses, plus ${{ strength }} (\weight_1^2 + \weight_2^2)$.",
        "mean": r"The objective $J$ is the **mean** of the losses, plus ${{ strength }} (\weight_1^2 + \weight_2^2)$.",
    },
    hint="Follow the path from the weight to the loss, and multiply the derivatives along it. The penalty adds a term of its own.",
    ask=r"""Compute $\partial J / \partial \weight_{{ index }}$ at $\weights = {{ w | vec }}$ and $\offset = {{ b }}$.""",
    slope={
        "squared": r"The squared loss has $\partial L / \partial f = 2 (f - y)$.",
        "absolute": r"""The absolute error $|y - f|$ has $\partial L / \partial f = +1$ where $f > y$ and $-1$ where
            $f < y$, however large the error is.""",
        "hinge": r"""The hinge loss $\max(0,\, 1 - y f)$ has $\partial L / \partial f = -y$ where $y f < 1$, even if the
            example is classified correctly. Where $y f > 1$, it is flat.""",
        "logistic": r"The logistic loss $\ln(1 + e^{-y f})$ has $\partial L / \partial f = -y / (1 + e^{y f})$.",
    },
    steps=r"""By the chain rule, each example contributes this slope times
        $\partial f / \partial \weight_{{ index }} = x_{{ index }}$.

        {{ ([["$y$", "$f$", "$\\partial L / \\partial f$", "$x_" ~ index ~ "$"]] + steps) | table }}

        The penalty contributes $2 \cdot {{ strength }} \weight_{{ index }}$.""",
    result={
        "sum": r"""$$\frac{\partial J}{\partial \weight_{{ index }}} = {{ slopes | products(inputs) }}
            + 2 \cdot {{ strength }} \cdot {{ w[index - 1] | paren }} = {{ answer }}$$""",
        "mean": r"""$$\frac{\partial J}{\partial \weight_{{ index }}} = \frac{ {{ slopes | products(inputs) }} }{ {{ slopes | length }} }
            + 2 \cdot {{ strength }} \cdot {{ w[index - 1] | paren }} = {{ answer }}$$""",
    },
    slip={
        "sign": r"Gets the sign of $\partial L / \partial f$ wrong.",
        "inner": r"Leaves out the inner derivative $x_{{ index }}$.",
        "penalty": "Leaves out the penalty.",
        "sum": "Takes the mean of the losses, not their sum.",
        "mean": "Takes the sum of the losses, not their mean.",
        "squared": "Loses the factor 2 of the squared loss.",
        "absolute": "Uses the error $f - y$ as the slope, not just its sign.",
        "hinge": "Counts only the misclassified examples, and not those that are correct with $y f < 1$.",
        "logistic": r"Uses $1 + e^{-y f}$ as the denominator of the slope.",
    },
)
# The logistic loss needs a calculator for each example, so it has fewer.
COUNTS = {"squared": 3, "absolute": 4, "hinge": 4, "logistic": 2}
LARGEST_SCORE = {"squared": 6, "absolute": 6, "hinge": 4, "logistic": 2}
# Admits slopes that were rounded to two decimals.
LOGISTIC_TOLERANCE = 0.03
LEAST_ANSWER = 0.3


def slopes_of(loss: str, y: Floats, f: Floats) -> tuple[Floats, Floats]:
    """∂L/∂f for each example, and what the loss's own misconception makes of it."""
    return {
        "squared": (2 * (f - y), f - y),
        "absolute": (np.sign(f - y), f - y),
        "hinge": (-y * (y * f < 1), -y * (y * f < 0)),
        "logistic": (-y * expit(-y * f), -y * expit(y * f)),
    }[loss]


def sample(draw: qg.Draw, loss: str, w: Floats, b: float) -> tuple[Floats, Floats]:
    """No example sits on a kink. For the hinge loss, each of its three ranges has one."""
    count = COUNTS[loss]
    values = [-3, -2, -1, 1, 2, 3]
    grid = draw.rng.permutation([(first, second) for first in values for second in values]).astype(float)
    scores = grid @ w + b
    usable = (scores != 0) & (np.abs(scores) <= LARGEST_SCORE[loss])
    if loss == "hinge":
        # Correct but inside the margin, correct beyond it, misclassified, and either of the last two.
        near = np.flatnonzero(usable & (np.abs(scores) < 1))[:1]
        far = np.flatnonzero(usable & (np.abs(scores) > 1))[: count - 1]
        chosen = np.concatenate([near, far])
        qg.require(len(chosen) == count, "no example lies inside the margin")
        y = np.sign(scores[chosen]) * [1, 1, -1, draw.pick([-1, 1])]
    else:
        chosen = np.flatnonzero(usable)[:count]
        qg.require(len(chosen) == count, "too few examples have a small score")
        errors = draw.rng.choice(values, count)
        y = np.array([-1.0, 1.0]) if loss == "logistic" else np.round(scores[chosen]) + errors
    order = draw.rng.permutation(count)
    return grid[chosen][order], y[order] + 0.0


def batch_form(draw: qg.Draw, loss: str, total: str) -> qg.Draft:
    index = draw.key([0, 1])
    w = draw.rng.choice([-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2], 2, replace=False)
    b = draw.pick([-1, -0.5, 0.5, 1])
    strength = draw.pick([0.1, 0.2, 0.3, 0.4])
    x, y = sample(draw, loss, w, b)
    f = x @ w + b
    slopes, mistaken = slopes_of(loss, y, f)
    inputs = x[:, index]
    shares = {"sum": 1, "mean": 1 / len(y)}
    share = shares.pop(total)
    [other_share] = shares.values()
    pull = 2 * strength * w[index]
    value = share * slopes @ inputs + pull
    require_fraction(value)
    qg.require(abs(value) > LEAST_ANSWER, "the tolerance is a large share of the answer")
    slips = {
        TEXT.slip.sign: pull - share * slopes @ inputs,
        TEXT.slip.inner: share * slopes.sum() + pull,
        TEXT.slip.penalty: value - pull,
        TEXT.slip[total]: other_share * slopes @ inputs + pull,
        TEXT.slip[loss]: share * mistaken @ inputs + pull,
    }
    printed = slopes.round(3) + 0.0
    work = {"slopes": printed, "inputs": inputs, "steps": np.column_stack([y, f, printed, inputs]).tolist()}
    part = qg.numeric(
        TEXT.ask,
        value,
        tolerance=LOGISTIC_TOLERANCE if loss == "logistic" else None,
        slips=slips,
        explain=qg.sentences(TEXT.slope[loss], TEXT.steps, TEXT.result[total]),
        points=3,
        check=by_differences,
    )
    given = {"rows": np.column_stack([x, y]).tolist(), "w": w, "b": b, "strength": strength, "index": index + 1}
    recall = qg.reminder(TEXT.definition[loss]) if loss in TEXT.definition else ""
    stem = qg.paragraphs(TEXT.stem, qg.sentences(TEXT.loss[loss], recall, TEXT.objective[total]))
    return qg.Draft([part], given=given, work=work, stem=stem)


def by_differences(shown: qg.Shown) -> qg.Computed:
    """A central difference of the objective, with each loss from the library."""
    rows = np.array(shown["rows"])
    combine = np.sum if shown["total"] == "sum" else np.mean

    def objective(w: Floats) -> float:
        losses = [BY_LIBRARY[shown["ask"]](y, w @ x + shown["b"]) for *x, y in rows]
        return float(combine(losses) + shown["strength"] * w @ w)

    direction = np.eye(2)[shown["index"] - 1]
    return qg.Computed(checking.slope(lambda step: objective(shown["w"] + step * direction)))


@qg.question_type(
    "loss.gradient",
    TEXT,
    style="calculation",
    difficulty="medium",
    minutes=6,
    text_only=True,
    deep=["chain-rule", "matrix", "absolute", "hinge", "logistic"],
)
def gradient(
    draw: qg.Draw,
    *,
    ask: Literal["chain-rule", "matrix", "squared", "absolute", "hinge", "logistic"],
    total: Literal["sum", "mean"],
) -> qg.Draft:
    """`total` is for the forms that name a loss."""
    if ask == "chain-rule":
        return _chain_rule.draft(draw)
    if ask == "matrix":
        return _matrix_gradient.draft(draw)
    return batch_form(draw, ask, total)
