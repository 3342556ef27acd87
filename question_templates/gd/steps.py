from math import ceil, log
from typing import Literal

import numpy as np
from scipy.optimize import newton

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction

from . import _optimisers, _two_weights
from ._bowl import Bowl

TEXT = qg.Messages(
    title="Steps of gradient descent",
    stem=r"""The loss $L(\weight) = {{ terms | linear(['\\weight^4', '\\weight^3', '\\weight^2', '\\weight', '']) }}$ is to be
        minimised, starting at $\weight = {{ start }}$. Gradient descent uses the learning rate $\rate = {{ rate }}$.""",
    heavy_ball=r"""It has heavy-ball momentum with coefficient $\beta = {{ momentum }}$. The velocity starts at 0, and each new
        gradient enters it in full, without a factor $1 - \beta$.""",
    hint="Compute the gradient anew at each iterate, and step against it.",
    ask={
        "plain": r"What is $\weight$ after two steps of gradient descent?",
        "count": r"After how many steps is $\weight$ first less than {{ reach }} away from the minimiser?",
        "momentum": r"What is $\weight$ after each of the first three steps?",
        "ramp": r"""The same optimiser is run on a loss whose derivative is {{ slope }} everywhere. To what value does the
            length of its steps tend?""",
        "newton": r"What is $\weight$ after one step of Newton's method from the same start, with no damping?",
    },
    slope=r"""Each step subtracts $\rate$ times the derivative at the present weight, which is
        $L'(\weight) = {{ derivative | linear(['\\weight^3', '\\weight^2', '\\weight', '']) }}$.""",
    step=r"""At ${{ before }}$ the derivative is ${{ slope }}$, and the step leads to
        ${{ before }} - {{ rate }} \cdot {{ slope | paren }} = {{ answer }}$.""",
    count=r"""The minimiser is ${{ best }}$, at a distance of {{ distance }} from the start. Each step multiplies the distance by
        $|1 - \rate L''| = {{ factor }}$. So the number of steps $t$ must exceed
        $\ln({{ reach }} / {{ distance }}) / \ln {{ factor }}$, which is about {{ needed | dp(2) }}. That takes $t = {{ answer }}$.""",
    velocity=r"""Each step sets $v \leftarrow \beta v + L'(\weight)$ and then $\weight \leftarrow \weight - \rate v$, where
        $L'(\weight) = {{ derivative | linear(['\\weight^3', '\\weight^2', '\\weight', '']) }}$.""",
    heading="Step {{ number }}",
    push=r"""Step {{ number }} gives $v = {{ momentum }} \cdot {{ old | paren }} {{ slope | signed }} = {{ new }}$ and
        $\weight = {{ before }} - {{ rate }} \cdot {{ new | paren }} = {{ after }}$.""",
    ramp=r"""The velocity is the geometric series ${{ slope }}\,(1 + \beta + \beta^2 + \dots)$, so the length of a step tends to
        ${{ rate }} \cdot {{ slope }} / (1 - {{ momentum }}) = {{ answer }}$.""",
    newton=r"""Newton's method jumps to the minimum of the parabola that matches $L'$ and $L''$, so $1 / L''$ takes the place of the
        learning rate. At the start, $L' = {{ slope }}$ and $L'' = {{ curvature }}$, which gives
        ${{ start }} - {{ slope | paren }} / {{ curvature }} = {{ answer }}$.""",
    slip={
        "reused": "Uses the first gradient for both steps.",
        "ascent": "Adds the step, and so goes uphill.",
        "value": "Steps by the value of the loss, not by its derivative.",
        "early": "Stops one step early.",
        "down": "Rounds the number of steps down.",
        "removed": r"Multiplies the distance by $\rate L''$, which is the share that a step removes.",
        "loss": "Uses the square, which is the factor by which the excess loss shrinks.",
        "plain": "Leaves out the momentum.",
        "damped": r"Multiplies each new gradient by $1 - \beta$.",
        "short": "Remembers only the last gradient, not the whole velocity.",
        "rate": "Multiplies Newton's step by the learning rate.",
        "root": "Looks for a zero of $L$, not of $L'$.",
    },
)
NUDGE = 1e-4
# More than the slowest run needs.
MOST_STEPS = 100
# The next weight on a parabola. The last step was the learning rate times the old velocity.
HEAVY_BALL = "{now} + momentum * ({now} - {before}) - rate * (derivative[2] * {now} + derivative[3])"


def descend(loss: np.poly1d, start: float, rate: float, steps: int) -> Floats:
    path = [start]
    for _ in range(steps):
        path.append(path[-1] - rate * loss.deriv()(path[-1]))
    return np.array(path)


def printed_slope(shown: qg.Shown, weight: float) -> float:
    """By a complex step, which needs no formula for the derivative."""
    return float(np.polyval(shown["terms"], complex(weight, 1e-20)).imag / 1e-20)


def plain_part(loss: np.poly1d, start: float, rate: float) -> qg.Ask:
    _, middle, end = descend(loss, start, rate, 2)
    require_fraction(end)
    by_value = start - rate * loss(start)
    slips = {
        TEXT.slip.reused: 2 * middle - start,
        TEXT.slip.ascent: descend(loss, start, -rate, 2)[-1],
        TEXT.slip.value: by_value - rate * loss(by_value),
        TEXT.slip.early: middle,
    }
    first = TEXT.step(before=start, slope=loss.deriv()(start), answer=middle)
    second = TEXT.step(before=middle, slope=loss.deriv()(middle))
    working = qg.sentences(TEXT.slope, first, second)
    return qg.numeric(TEXT.ask.plain, end, slips=slips, explain=working, points=2, check=by_numerical_slopes)


def by_numerical_slopes(shown: qg.Shown) -> qg.Computed:
    middle = shown["start"] - shown["rate"] * printed_slope(shown, shown["start"])
    return qg.Computed(middle - shown["rate"] * printed_slope(shown, middle))


def count_part(bowl: Bowl, start: float, rate: float, reach: float) -> qg.Ask:
    distances = np.abs(bowl.descend(start, rate, MOST_STEPS)[:, 0] - bowl.centre)
    count = int(np.argmax(distances < reach))
    factor = round(distances[1] / distances[0], 4)
    needed = log(reach / distances[0]) / log(factor)
    qg.require(count > 5 and 0.1 < needed % 1 < 0.9, "the count is short, or a close call")
    slips = {
        TEXT.slip.down: count - 1,
        TEXT.slip.loss: ceil(needed / 2),
        TEXT.slip.removed: ceil(log(reach / distances[0]) / log(1 - factor)),
    }
    working = TEXT.count(best=bowl.centre[0], distance=distances[0], factor=factor, needed=needed, reach=reach)
    prompt = TEXT.ask.count(reach=reach)
    return qg.numeric(prompt, count, decimals=0, slips=slips, explain=working, points=2, check=by_logarithms)


def by_logarithms(shown: qg.Shown) -> qg.Computed:
    square, linear, _ = shown["terms"][2:]
    distance = abs(shown["start"] + linear / (2 * square))
    return qg.Computed(ceil(log(shown["reach"] / distance) / log(abs(1 - 2 * square * shown["rate"]))))


def momentum_part(bowl: Bowl, start: float, rate: float, momentum: float) -> qg.Ask:
    path = bowl.descend(start, rate, 3, momentum)
    gradients = bowl.gradient(path)[:, 0]
    weights = path[:, 0]
    velocities = np.append(0, -np.diff(weights) / rate)
    lines = [
        TEXT.push(
            number=step + 1,
            old=velocities[step],
            slope=gradients[step],
            new=velocities[step + 1],
            before=weights[step],
            after=weights[step + 1],
        )
        for step in range(3)
    ]
    slips = {
        TEXT.slip.plain: bowl.descend(start, rate, 3)[1:, 0],
        TEXT.slip.damped: bowl.descend(start, rate * (1 - momentum), 3, momentum)[1:, 0],
        TEXT.slip.short: np.append(weights[1:3], weights[2] - rate * (gradients[2] + momentum * gradients[1])),
    }
    return qg.table(
        TEXT.ask.momentum,
        weights[1:],
        slips=slips,
        columns=[TEXT.heading(number=number) for number in (1, 2, 3)],
        name="w",
        follows=["", HEAVY_BALL.format(now="w[0]", before="start"), HEAVY_BALL.format(now="w[1]", before="w[0]")],
        explain=qg.paragraphs(TEXT.velocity, *lines),
        points=3,
        check=by_matrix_power,
    )


def by_matrix_power(shown: qg.Shown) -> qg.Computed:
    """The state is the distance from the minimiser now and one step ago."""
    square, linear, _ = shown["terms"][2:]
    best = -linear / (2 * square)
    momentum = shown["momentum"]
    update = np.array([[1 + momentum - 2 * square * shown["rate"], -momentum], [1, 0]])
    shares = np.array([np.linalg.matrix_power(update, steps)[0].sum() for steps in (1, 2, 3)])
    return qg.Computed(best + shares * (shown["start"] - best))


def ramp_part(draw: qg.Draw, rate: float, momentum: float) -> qg.Ask:
    slope = draw.pick([1.3, 1.7, 2.1, 2.3, 2.7, 3.1, 3.3, 3.7, 4.3, 4.7])
    plain = rate * slope
    slips = {TEXT.slip.plain: plain, TEXT.slip.short: plain * (1 + momentum)}
    prompt = TEXT.ask.ramp(slope=slope)
    return qg.numeric(prompt, plain / (1 - momentum), slips=slips, explain=TEXT.ramp(slope=slope), check=by_running)


def by_running(shown: qg.Shown) -> qg.Computed:
    step = 0.0
    for _ in range(300):
        step = shown["momentum"] * step + shown["rate"] * shown["slope"]
    return qg.Computed(step)


def newton_part(loss: np.poly1d, start: float, rate: float) -> qg.Ask:
    slope = loss.deriv()(start)
    curvature = loss.deriv(2)(start)
    qg.require(slope and curvature > 0, "Newton's step does not go downhill")
    # So wide a tolerance stops SciPy after one step.
    end = newton(loss.deriv(), start, loss.deriv(2), tol=1e9)
    qg.require(abs(rate * curvature - 1) > 0.1, "a step of gradient descent passes for Newton's")
    require_fraction(end)
    slips = {
        TEXT.slip.ascent: 2 * start - end,
        TEXT.slip.rate: start + rate * (end - start),
        TEXT.slip.root: start - loss(start) / slope,
    }
    working = TEXT.newton(slope=slope, curvature=curvature)
    return qg.numeric(TEXT.ask.newton, end, slips=slips, explain=working, check=by_a_touching_parabola)


def by_a_touching_parabola(shown: qg.Shown) -> qg.Computed:
    nudges = NUDGE * np.array([-1, 0, 1])
    square, linear, _ = np.polyfit(nudges, np.polyval(shown["terms"], shown["start"] + nudges), 2)
    return qg.Computed(shown["start"] - linear / (2 * square))


def on_a_quartic(draw: qg.Draw) -> qg.Draft:
    """On a parabola, Newton's step would just be the minimiser."""
    terms = [1, 0, draw.pick([-2, -1, 1, 2, 3]), draw.pick([-7, -5, -3, -2, 2, 3, 5, 7]), draw.pick(range(1, 6))]
    start = draw.pick([-1, 1])
    rate = draw.pick([0.05, 0.1])
    loss = np.poly1d(terms)
    parts = [plain_part(loss, start, rate), newton_part(loss, start, rate)]
    return qg.Draft(parts, given={"terms": terms, "start": start, "rate": rate}, work={"derivative": loss.deriv().coef})


def on_a_parabola(draw: qg.Draw, has_momentum: bool) -> qg.Draft:
    square = draw.pick([0.5, 1, 1.5, 2])
    best = draw.pick([-4, -3, -2, -1, 1, 2, 3, 4])
    start = best + draw.pick([-5, -4, -3, -2, 2, 3, 4, 5])
    rate = draw.pick([0.1, 0.2])
    terms = [0, 0, square, -2 * square * best, draw.pick(range(1, 10))]
    bowl = Bowl.of(2 * square, best)
    given = {"terms": terms, "start": start, "rate": rate}
    work = {"derivative": np.polyder(terms)}
    if has_momentum:
        momentum = draw.pick([0.5, 0.6, 0.8, 0.9])
        parts = [momentum_part(bowl, start, rate, momentum), ramp_part(draw, rate, momentum)]
        stem = qg.sentences(TEXT.stem, TEXT.heavy_ball)
        return qg.Draft(parts, given=given | {"momentum": momentum}, work=work, stem=stem)
    reach = draw.pick([0.01, 0.001])
    parts = [plain_part(np.poly1d(terms), start, rate), count_part(bowl, start, rate, reach)]
    return qg.Draft(parts, given=given, work=work)


@qg.question_type("gd.steps", TEXT, style="calculation", difficulty="easy", minutes=5, fallbacks={r"\beta": r"\mu"})
def steps(draw: qg.Draw, *, ask: Literal["one-weight", "two-weights", "momentum", "newton", "paths"]) -> qg.Draft:
    if ask == "two-weights":
        return _two_weights.draft(draw)
    if ask == "paths":
        return _optimisers.draft(draw)
    if ask == "newton":
        return on_a_quartic(draw)
    return on_a_parabola(draw, has_momentum=ask == "momentum")
