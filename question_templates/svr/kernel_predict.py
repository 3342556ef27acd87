from fractions import Fraction
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _kernel_sums as sums
from question_templates._conventions import Penalty, penalty_factor
from question_templates.svr._tubes import KERNEL, OBJECTIVE
from quizgen.kit import kernels
from quizgen.numerics.rounding import exact

STEM = (
    rf"""
Support vector regression minimises {OBJECTIVE} and predicts $f(x) = \sum_i (\alpha_i - \alpha_i^*)\, k(x_i, x) + b$,
where $\alpha_i$ belongs to the tube's upper edge and $\alpha_i^*$ to its lower edge. With {KERNEL},
"""
    + r"""$\sigma = {{ width }}$, $\varepsilon = {{ epsilon }}$ and $C = {{ c }}$, training on $M = 5$ points gave these
rounded multipliers{% if ask == "value" %} and $b = {{ b }}${% endif %}.
{{ ([["$i$", 1, 2, 3, 4, 5]] + rows) | table }}
"""
)
SOLUTION = r"""
Only the support vectors, which have a non-zero multiplier, enter the sum. At $x = {{ at }}$, with
$2\sigma^2 = {{ 2 * width**2 }}$, their kernel values are:
{{ steps | table }}
"""
VALUE = r"$f({{ at }}) = {{ sum }} {{ b | signed }} \approx {{ answer | dp }}$."
OFFSET = r"""
Its multiplier lies strictly between 0 and the bound {{ bound }}, so the point is on the tube's
{{ "upper" if side > 0 else "lower" }} edge: $f({{ at }}) = y_{{ anchor }} {{ "-" if side > 0 else "+" }} \varepsilon
= {{ target }}$. Hence $b = {{ target }} - ({{ sum }}) \approx {{ answer | dp }}$.
"""
ADMISSIBLE = r"""
The dual has two constraints: no multiplier exceeds ${{ penalty }} = {{ bound }}$, and
$\sum_i (\alpha_i - \alpha_i^*) = 0$. It is the sums that balance; the numbers of support vectors above and below
the curve need not.
"""
COUNT = 5


def candidate(draw: qg.Draw, bound: int, fault: str) -> tuple[str, str]:
    """Five values of α - α* and their verdict. How many are positive is no clue to the `fault`."""
    positives = draw.key([1, 2, 2, 3])
    signs = np.array([1] * positives + [-1] * (4 - positives))
    limit, step = bound * 10, bound  # in tenths
    tenths = signs * step * draw.rng.integers(1, 16 if fault == "bound" else 11, (600, 4))
    unbalanced, largest = np.abs(tenths.sum(axis=1)), np.abs(tenths).max(axis=1)
    suitable = (unbalanced >= 2 * step) & (unbalanced <= 5 * step) if fault == "sum" else unbalanced == 0
    rows = tenths[suitable & (largest > limit if fault == "bound" else largest >= 0.7 * limit)]
    qg.require(len(rows), "no multipliers with this fault")
    values = draw.rng.permutation([*rows[0], 0]) / 10
    verdicts = {
        "none": "The sum is 0, and every multiplier is within the bound.",
        "sum": f"The sum is ${values.sum():.1f}$, not 0.",
        "bound": f"The sum is 0, but a multiplier of {np.abs(values).max():.1f} exceeds the bound.",
    }
    return qg.text("${{ values | vec(1) }}$", values=values), verdicts[fault]


@qg.question_type(
    "svr.kernel-predict",
    title="An SVR prediction from its multipliers",
    stem=STEM,
    solution=SOLUTION,
    hint="Each support vector adds a bump of height $\\alpha_i - \\alpha_i^*$. How does the dual limit these?",
    style="calculation",
    minutes=6,
    text_only=True,
)
def kernel_predict(draw: qg.Draw, *, ask: Literal["value", "offset"], penalty: Penalty = "C") -> qg.Draft:
    faults = draw.shuffled(["none", "sum", draw.key(["none", "bound"]), draw.key(["none", "sum", "bound"])])
    width, epsilon, bound = draw.key([1.5, 2.0]), draw.pick([0.3, 0.4, 0.5]), draw.key([2, 3, 4])
    query, *inputs = draw.rng.choice(8, COUNT + 1, replace=False).tolist()
    x = np.sort(inputs).astype(float)
    y = np.round(draw.rng.uniform(2, 4) + 1.5 * np.sin(draw.rng.uniform(0.6, 1) * x + draw.rng.uniform(0, 7)), 1)
    model = kernels.fit_svr(np.column_stack([x, y]), bound, epsilon, width)
    weights, b = sums.rounded_multipliers(model, 2), round(float(model.intercept_[0]), 2)
    free = np.flatnonzero((weights != 0) & (np.abs(weights) < 0.95 * bound))
    qg.require(len(model.support_) in (3, 4) and len(free) and np.abs(weights).max() <= bound, "unwieldy multipliers")
    anchor = int(draw.pick(free))
    side, at = np.sign(weights[anchor]), query if ask == "value" else x[anchor]
    values = kernels.similarities(np.array([[at]]), x[:, None], width)[0]
    total, target = float(weights @ values), round(y[anchor] - side * epsilon, 2)
    totals = {
        why: float(weights @ wrong) for why, wrong in sums.mistaken_gaussians(np.array([at]), x[:, None], width).items()
    }
    totals[r"Adds $\alpha_i^*$ instead of subtracting it."] = float(np.abs(weights) @ values)
    if ask == "value":
        answer, prompt, symbol, explain = (
            total + b,
            "Compute the prediction at $x = {{ query }}$.",
            f"f({query})",
            VALUE,
        )
        slips = {why: wrong + b for why, wrong in totals.items()} | {"Leaves out $b$.": total}
    else:
        answer, prompt, symbol, explain = (
            target - total,
            "Find $b$ from the support vector $x_{{ anchor }}$.",
            "b",
            OFFSET,
        )
        slips = {why: target - wrong for why, wrong in totals.items()}
        slips["Puts the support vector on the curve instead of the tube's edge."] = answer + side * epsilon
        slips["Puts the support vector on the wrong edge."] = answer + 2 * side * epsilon
    first = qg.numeric(prompt, answer, symbol=symbol, slips=slips, tolerance=sums.TOLERANCE, explain=explain, points=2)

    options = [candidate(draw, bound, fault) for fault in faults]
    second = qg.multiple(
        r"If only the $y_i$ were different, which of these could be the five values $\alpha_i - \alpha_i^*$?",
        options,
        [text for (text, _), fault in zip(options, faults, strict=True) if fault == "none"],
        explain=ADMISSIBLE,
    )
    rows = [["$x_i$", *x], ["$y_i$", *y], [r"$\alpha_i$", *weights.clip(0)], [r"$\alpha_i^*$", *(-weights).clip(0)]]
    given = {"rows": rows, "width": width, "epsilon": epsilon, "c": bound * penalty_factor(penalty, COUNT)}
    given |= {"b": b, "query": query} if ask == "value" else {"anchor": anchor + 1}
    header = ["$i$", r"$\alpha_i - \alpha_i^*$", "$(x - x_i)^2$", "$k(x_i, x)$"]
    steps = [header, *([n + 1, weights[n], (at - x[n]) ** 2, values[n].round(3)] for n in np.flatnonzero(weights))]
    work = {"at": at, "steps": steps, "sum": sums.written_out(weights, values), "answer": answer}
    return qg.Draft([first, second], None, given=given, work=work | {"bound": bound, "side": side, "target": target})


@kernel_predict.verifier
def term_by_term(shown: qg.Shown) -> list[qg.Computed]:
    x, y, upper, lower = (row[1:] for row in shown["rows"])
    at = shown["query"] if shown["ask"] == "value" else x[shown["anchor"] - 1]
    total = sum(
        (a - star) * sums.gaussian([xi], [at], shown["width"]) for xi, a, star in zip(x, upper, lower, strict=True)
    )
    if shown["ask"] == "value":
        answer = total + shown["b"]
    else:
        index = shown["anchor"] - 1
        answer = y[index] + (-1 if upper[index] else 1) * shown["epsilon"] - total
    bound = Fraction(shown["c"], len(x) if shown["penalty"] == "C/M" else 1)
    lists = {text: [exact(value) for value in shown.numbers(text)] for text in shown.parts[1].options}
    admissible = [text for text, values in lists.items() if sum(values) == 0 and max(map(abs, values)) <= bound]
    return [qg.Computed(answer), qg.Computed(admissible)]
