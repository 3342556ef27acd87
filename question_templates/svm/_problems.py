"""The SVM's primal, Lagrangian and dual, each with the places at which students go wrong."""

from itertools import product
from typing import NamedTuple

import quizgen as qg


class Slot(NamedTuple):
    """A piece of a formula, right and wrong. The two look equally long, so that neither stands out."""

    right: str
    wrong: str
    because: str


class Problem(NamedTuple):
    """`formula` has `<name>` where each slot goes. No two wrong pieces together make an equivalent problem."""

    prompt: str
    formula: str
    slots: dict[str, Slot]


_NORM = r"\frac{1}{2}\|\mathbf{w}\|^2"
_VALUE = r"y_i (\mathbf{w} \cdot \mathbf{x}_i + b)"
_SHORTEST = Slot(r"\min", r"\max", r"The margin is $2/\|\mathbf{w}\|$ wide, so a wide one needs a short $\mathbf{w}$.")
_AT_LEAST = Slot(r"\geq", r"\leq", r"A point far out on its own side has a large $y f$, and must be allowed.")
_PUNISHES = Slot("-", "+", r"With $\alpha_i \geq 0$, a broken constraint must raise $L$, so its term is subtracted.")
_DUAL = (
    r"$<goal>_{\boldsymbol{\alpha}} \sum_i \alpha_i <sign> \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j\, "
    r"\mathbf{x}_i \cdot \mathbf{x}_j$ subject to $<bounds>$ and $\sum_i \alpha_i y_i = <balance>$"
)
_DUAL_SLOTS = {
    "goal": Slot(r"\max", r"\min", "The dual is a lower bound on the primal, so it is maximised."),
    "sign": Slot(
        "-", "+", r"Putting $\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$ into $L$ leaves $-" + _NORM + "$."
    ),
    "balance": Slot("0", "1", r"Setting $\partial L / \partial b = 0$ gives $\sum_i \alpha_i y_i = 0$."),
}
_UNBOUNDED, _BOXED = r"\alpha_i \geq 0", r"0 \leq \alpha_i \leq <price>"

PROBLEMS = {
    ("primal", "hard"): Problem(
        "Which is the primal problem of the hard-margin SVM?",
        rf"$<goal>_{{\mathbf{{w}}, b}} {_NORM}$ subject to ${_VALUE} <relation> <level>$ for all $i$",
        {
            "goal": _SHORTEST,
            "relation": _AT_LEAST,
            "level": Slot("1", "0", r"With 0 on the right, $\mathbf{w} = \mathbf{0}$ and $b = 0$ would be allowed."),
        },
    ),
    ("primal", "soft"): Problem(
        "Which is the primal problem of the soft-margin SVM?",
        rf"$<goal>_{{\mathbf{{w}}, b, \boldsymbol{{\xi}}}} {_NORM} <cost> <price> \sum_i \xi_i$ subject to "
        rf"${_VALUE} <relation> 1 <relief> \xi_i$ and $\xi_i \geq 0$",
        {
            "goal": _SHORTEST,
            "cost": Slot("+", "-", "Slack is a cost, so it is added to the norm term."),
            "relation": _AT_LEAST,
            "relief": Slot("-", "+", r"Slack relaxes the constraint: $y f$ may fall short of 1 by $\xi_i$."),
        },
    ),
    ("lagrangian", "hard"): Problem(
        r"Which is the Lagrangian of the hard-margin SVM, with multipliers $\alpha_i \geq 0$?",
        rf"$L = {_NORM} <sign> \sum_i \alpha_i [<value> <level> 1]$",
        {
            "sign": _PUNISHES,
            "level": Slot("-", "+", r"The constraint $y f \geq 1$ is written as $y f - 1 \geq 0$."),
            "value": Slot(
                _VALUE,
                r"(y_i \mathbf{w} \cdot \mathbf{x}_i + b)",
                "The label multiplies the whole score, $b$ included.",
            ),
        },
    ),
    ("lagrangian", "soft"): Problem(
        r"Which is the Lagrangian of the soft-margin SVM, with multipliers $\alpha_i \geq 0$ and $\mu_i \geq 0$?",
        rf"$L = {_NORM} + <price> \sum_i \xi_i <sign> \sum_i \alpha_i [{_VALUE} - 1 <relief> \xi_i] "
        r"<floor> \sum_i \mu_i \xi_i$",
        {
            "sign": _PUNISHES,
            "relief": Slot("+", "-", r"The constraint $y f \geq 1 - \xi$ is written as $y f - 1 + \xi \geq 0$."),
            "floor": Slot("-", "+", r"A negative slack must raise $L$, so $\mu_i \xi_i$ is subtracted."),
        },
    ),
    ("dual", "hard"): Problem(
        "Which is the dual problem of the hard-margin SVM?",
        _DUAL,
        _DUAL_SLOTS | {"bounds": Slot(_UNBOUNDED, _BOXED, "Only the price of slack caps the multipliers.")},
    ),
    ("dual", "soft"): Problem(
        "Which is the dual problem of the soft-margin SVM?",
        _DUAL,
        _DUAL_SLOTS | {"bounds": Slot(_BOXED, _UNBOUNDED, "The price of slack caps each multiplier.")},
    ),
}


def which_formula(draw: qg.Draw, problem: Problem, price: str) -> qg.Ask:
    """Four options that cross two mistakes, so that no vote among them finds the right one."""
    varied, options = draw.shuffled(problem.slots)[:2], {}
    for mistakes in product([False, True], repeat=2):
        wrong = [name for name, mistaken in zip(varied, mistakes, strict=True) if mistaken]
        formula = problem.formula
        for name, slot in problem.slots.items():
            formula = formula.replace(f"<{name}>", slot.wrong if name in wrong else slot.right)
        options[formula.replace("<price>", price)] = " ".join(problem.slots[name].because for name in wrong)
    return qg.choice(problem.prompt, options, next(iter(options)), theory=True)
