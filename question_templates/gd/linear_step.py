from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, rounding
from quizgen.kit.answers import require_fraction

from ._linear_model import BIAS, Model, Problem, from_the_printed_loss, sample, wrong_slopes
from ._linear_working import errors_of, method_of, second_update, slope_of

TEXT = qg.Messages(
    title="A gradient step for linear or logistic regression",
    stem=r"""At present $\weights = {{ weights | vec }}$ and $\offset = {{ bias }}$. The learning rate is
        $\rate = {{ rate }}$.""",
    model={
        "linear": r"""A linear regression with weights $\weights$ and bias $\offset$ has the loss
            ${% if divisor > 1 %}\frac{1}{ {{ divisor }} }{% endif %}(\hat{y} - y)^2$ on one sample.""",
        "logistic": r"""A logistic regression with weights $\weights$ and bias $\offset$ predicts the probability $\hat{y}$ of
            $y = 1$. Its loss on one sample is the cross-entropy, with the natural logarithm.""",
    },
    cross_entropy=r"That is $-y \ln \hat{y} - (1 - y) \ln(1 - \hat{y})$.",
    digits="Keep three decimals in the probabilities.",
    data="{{ table | table }}",
    heading="Sample",
    hint="The gradient of one sample's loss is proportional to its error times its input. The input of the bias is 1.",
    rule={
        "mean": "Batch gradient descent takes one step on $L$, the **mean** of the losses.",
        "sum": "Batch gradient descent takes one step on $L$, the **sum** of the losses.",
        "penalised": r"""Batch gradient descent takes one step on $L$, the **mean** of the losses plus
            ${{ penalty }} \, \|\weights\|^2$.""",
        "stochastic": "Stochastic gradient descent visits the samples one at a time, in the order of the table.",
        "clipped": """Gradient descent takes one step on this sample. The gradient with respect to all three parameters is
            clipped by its Euclidean norm, with threshold {{ threshold }}.""",
    },
    ask={
        "slope": r"Compute $\partial L / \partial \weight_{{ index }}$ at the present parameters.",
        "weight": r"What is $\weight_{{ index }}$ after the step?",
        "bias": r"What is $\offset$ after the step?",
        "first": r"What is $\offset$ after the update for sample 1?",
        "second": r"What is $\weight_{{ index }}$ after the update for sample 2?",
        "norm": "What is the norm of the gradient before it is clipped?",
    },
    constant="The input of the bias is 1.",
    pull=r"The penalty adds $2 \cdot {{ penalty }} \, \weight_{{ index }}$ to the mean of the samples' derivatives.",
    unpenalised="The input of the bias is 1, and no penalty acts on it.",
    step=r"The step gives ${{ start }} - {{ rate }} \cdot {{ slope | paren }} = {{ answer }}$.",
    moved=r"""The first update moves all the parameters, to $\weights = {{ moved[:2] | vec }}$ and $\offset = {{ moved[2] }}$.
        The second starts from there.""",
    norm=r"The gradient is ${{ gradient | vec }}$, and its norm is $\sqrt{ {{ gradient | squares }} } = {{ answer }}$.",
    clip=r"""The norm is above the threshold, so the whole gradient is scaled down to the length {{ threshold }}, and keeps its
        direction. The step gives
        ${{ start }} - {{ rate }} \cdot {{ slope | paren }} \cdot {{ threshold }} / {{ length }} = {{ answer }}$.""",
    slip={
        "sign": "Reverses the sign of the gradient.",
        "second_sign": "Reverses the sign of the gradient in the second update.",
        "sum": "Adds up the samples' gradients, and does not average them.",
        "mean": "Averages the samples' gradients, though the loss is their sum.",
        "halved": "Loses the factor 2 from the square.",
        "doubled": r"Forgets that the $\frac{1}{2}$ in the loss cancels the 2.",
        "score": "Uses the score in place of the probability.",
        "no_input": "Leaves out the factor $x_j$.",
        "unmoved": "Does not update the bias.",
        "no_penalty": "Leaves out the penalty.",
        "half_penalty": "Loses the factor 2 from the square in the penalty.",
        "stale": "Computes the second gradient at the old parameters, as a batch would.",
        "restart": "Leaves out the first update.",
        "unclipped": "Does not clip the gradient.",
        "entrywise": "Clips each entry by itself, which changes the direction.",
        "no_bias": "Leaves out the entry for the bias.",
        "absolute": "Adds up the absolute values.",
        "squared": "Leaves out the square root.",
    },
)
SAMPLES = {"batch": 3, "penalised": 2, "stochastic": 2, "clipped": 1}
# The stem asks for probabilities with three decimals, but two nearly always pass as well.
TOLERANCES = {"linear": 0.01, "logistic": 0.02}
CLIPPED_STEP = "start - rate * slope * threshold / norm"


def part(
    problem: Problem,
    name: str,
    value: float,
    mistaken: dict[str, Any],
    *working: str,
    points: int = 1,
    follows: str = "",
) -> qg.Ask:
    require_fraction(value)
    return qg.numeric(
        TEXT.ask[name],
        value,
        tolerance=TOLERANCES[problem.model],
        slips={TEXT.slip[slip]: wrong for slip, wrong in mistaken.items()},
        name=name,
        follows=follows,
        explain=qg.sentences(*working),
        points=points,
        check=from_the_printed_loss,
    )


def bias_part(
    problem: Problem, name: str, gradient: Floats, rows: list[int], count: int, rate: float, method: str
) -> qg.Ask:
    start = problem.start[BIAS]
    slope = gradient[BIAS]
    mistaken = wrong_slopes(problem, rows, BIAS, slope, count) | {"unmoved": 0}
    working, printed = slope_of(problem, problem.start, rows, BIAS, count)
    results = {slip: start - rate * wrong for slip, wrong in mistaken.items()}
    return part(problem, name, start - rate * slope, results, method, working, TEXT.step(start=start, slope=printed))


def batch_parts(problem: Problem, index: int, rate: float, is_mean: bool, penalty: float) -> list[qg.Ask]:
    rows = list(range(len(problem.inputs)))
    count = len(rows) if is_mean else 1
    start = problem.start[index]
    gradient = np.sum([problem.gradient(problem.start, row) for row in rows], axis=0) / count
    slope = gradient[index]
    working, printed = slope_of(problem, problem.start, rows, index, count, penalty)
    method = method_of(problem, rows)
    if penalty:
        pull = 2 * penalty * start
        mistaken = {
            "sum": slope * count + pull,
            "sign": -slope - pull,
            "no_penalty": slope,
            "half_penalty": slope + pull / 2,
        }
        results = {slip: start - rate * wrong for slip, wrong in mistaken.items()}
        step = TEXT.step(start=start, slope=printed)
        first = part(
            problem, "weight", start - rate * (slope + pull), results, method, TEXT.pull, working, step, points=2
        )
    else:
        mistaken = {"sum": slope * count} if is_mean else {"mean": slope / len(rows)}
        mistaken |= wrong_slopes(problem, rows, index, slope, count)
        mistaken["no_input"] = problem.factor * problem.errors(problem.start).sum() / count
        first = part(problem, "slope", slope, mistaken, method, working(answer=rounding.half_up(slope, 2)), points=2)
    bias_input = TEXT.unpenalised if penalty else TEXT.constant
    return [first, bias_part(problem, "bias", gradient, rows, count, rate, bias_input)]


def stochastic_parts(problem: Problem, index: int, rate: float) -> list[qg.Ask]:
    method = method_of(problem, [0])
    gradient = problem.gradient(problem.start, 0)
    first = bias_part(problem, "first", gradient, [0], 1, rate, method)
    moved = problem.start - rate * gradient
    qg.require(0.05 < abs(problem.errors(moved)[1]) % 1 < 0.95, "the second prediction is nearly whole")
    slope = problem.gradient(moved, 1)[index]
    stale = problem.factor * problem.errors(problem.start)[1] * problem.inputs[1, index]
    mistaken = {"stale": moved[index] - rate * stale, "restart": problem.start[index] - rate * stale}
    mistaken["second_sign"] = moved[index] + rate * slope
    working, printed = slope_of(problem, moved, [1], index)
    steps = [TEXT.moved(moved=moved.round(3)), errors_of(problem, moved, [1]), working]
    step = TEXT.step(start=moved[index].round(3), slope=printed)
    follows = second_update(problem, moved, index)
    second = part(problem, "second", moved[index] - rate * slope, mistaken, *steps, step, points=2, follows=follows)
    return [first, second]


def clipped_parts(problem: Problem, index: int, rate: float, threshold: float) -> list[qg.Ask]:
    printed = (problem.factor * problem.errors(problem.start) * problem.inputs[0]).round(3)
    qg.require(abs(printed[index]) > threshold, "the entry is within the threshold")
    gradient = problem.gradient(problem.start, 0)
    length = float(np.linalg.norm(gradient))
    qg.require(round(length, 2) == round(float(np.linalg.norm(printed)), 2), "rounding moves the last digit")
    mistaken = {"no_bias": np.linalg.norm(gradient[:BIAS]), "absolute": np.abs(gradient).sum(), "squared": length**2}
    method = method_of(problem, [0])
    first = part(problem, "norm", length, mistaken, method, TEXT.norm(gradient=printed), points=2)
    start = problem.start[index]
    slope = gradient[index]
    clipped = slope * threshold / length
    slopes = {"unclipped": slope, "entrywise": np.sign(slope) * threshold, "sign": -clipped}
    results = {slip: start - rate * wrong for slip, wrong in slopes.items()}
    working = TEXT.clip(start=start, slope=printed[index], length=round(length, 3))
    return [first, part(problem, "weight", start - rate * clipped, results, working, follows=CLIPPED_STEP)]


@qg.question_type("gd.linear-step", TEXT, style="calculation", minutes=5, text_only=True)
def linear_step(
    draw: qg.Draw,
    *,
    ask: Literal["batch", "stochastic", "penalised", "clipped"],
    model: Model,
    total: Literal["mean", "sum"] = "mean",
) -> qg.Draft:
    """`total` says how the form "batch" combines the losses."""
    problem = sample(draw, model, SAMPLES[ask])
    index = draw.key([0, 1])
    rate = draw.pick([0.1, 0.2] if model == "linear" else [0.3, 0.4, 0.5])
    samples = np.column_stack([np.arange(1, SAMPLES[ask] + 1), problem.inputs[:, :BIAS], problem.targets]).astype(int)
    table = [[TEXT.heading, "$x_1$", "$x_2$", "$y$"], *samples.tolist()]
    given = {
        "weights": problem.start[:BIAS],
        "bias": problem.start[BIAS],
        "rate": rate,
        "index": index + 1,
        "table": table,
    }
    if model == "linear":
        given["divisor"] = 1 if problem.factor == 2 else 2
    if ask == "stochastic":
        parts = stochastic_parts(problem, index, rate)
    elif ask == "clipped":
        given["threshold"] = draw.pick([1.5, 2, 3] if model == "linear" else [0.6, 0.8, 1])
        parts = clipped_parts(problem, index, rate, given["threshold"])
    elif ask == "penalised":
        given["penalty"] = draw.pick([0.3, 0.4, 0.6, 0.8])
        parts = batch_parts(problem, index, rate, True, given["penalty"])
    else:
        parts = batch_parts(problem, index, rate, total == "mean", 0)
    setting = qg.sentences(TEXT.stem, TEXT.rule[total if ask == "batch" else ask])
    if model == "linear":
        stem = qg.sentences(TEXT.model.linear, setting)
    else:
        stem = qg.sentences(TEXT.model.logistic, qg.reminder(TEXT.cross_entropy), setting, TEXT.digits)
    return qg.Draft(parts, given=given, stem=qg.paragraphs(stem, TEXT.data))
