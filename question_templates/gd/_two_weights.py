"""Two steps of gradient descent on a quadratic in two weights, and an exact line search."""

import numpy as np
from scipy.optimize import minimize_scalar

import quizgen as qg
from quizgen.kit.answers import require_fraction

from ._bowl import Bowl

TEXT = qg.Messages(
    "two_weight_steps",
    stem=r"""The loss $L = {{ terms | linear(['\\weight_1^2', '\\weight_1 \\weight_2', '\\weight_2^2']) }}$ is minimised by
        gradient descent, starting at $\weights = {{ start | vec }}$.""",
    ask={
        "pair": r"With the learning rate $\rate = {{ rate }}$, what is $\weight_{{ index }}$ after two steps?",
        "search": "Which learning rate would an exact line search choose for the first step?",
    },
    gradient=r"""The gradient is $({{ hessian[0] | linear(['\\weight_1', '\\weight_2']) }},\;
        {{ hessian[1] | linear(['\\weight_1', '\\weight_2']) }})$. At the start it is ${{ first | vec }}$, and both weights move at
        once, to ${{ middle | vec }}$. There the gradient is ${{ second | vec }}$, so the second step gives
        ${{ middle[index - 1] }} - {{ rate }} \cdot {{ second[index - 1] | paren }} = {{ answer }}$.""",
    search=r"""An exact line search minimises $L(\weights - \rate \mathbf{g})$ over $\rate$, where $\mathbf{g} = {{ first | vec }}$ is
        the gradient. With the Hessian $H = {{ hessian | matrix }}$, we have $H \mathbf{g} = {{ bent | vec }}$, and the derivative vanishes at
        $$\rate = \frac{\mathbf{g} \cdot \mathbf{g} }{\mathbf{g} \cdot H \mathbf{g} }
        = \frac{ {{ first | squares }} }{ {{ first | products(bent) }} } = {{ answer }}.$$""",
    slip={
        "reused": "Uses the first gradient for both steps.",
        "ascent": "Adds the step, and so goes uphill.",
        "in_turn": "Updates one weight, and uses its new value in the derivative for the other.",
        "unmixed": "Leaves the mixed term out of the gradient.",
        "level": "Goes on until the loss is back at its old value.",
    },
)


def draft(draw: qg.Draw) -> qg.Draft:
    index = draw.key([0, 1])
    squares = draw.rng.choice([1, 2, 3], 2, replace=False)
    mixed = draw.pick([-2, -1, 1, 2])
    bowl = Bowl.of(np.diag(2 * squares) + mixed * (1 - np.eye(2)))
    start = draw.rng.choice([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0], 2)
    rate = draw.pick([0.1, 0.2])
    _, middle, end = bowl.descend(start, rate, 2)
    first = bowl.gradient(start)
    qg.require(first.all(), "a weight stays put")
    require_fraction(end[index])
    in_turn = start.copy()
    for turn in (0, 1, 0, 1):
        in_turn[turn] -= rate * bowl.gradient(in_turn)[turn]
    slips = {
        TEXT.slip.reused: (2 * middle - start)[index],
        TEXT.slip.ascent: bowl.descend(start, -rate, 2)[-1, index],
        TEXT.slip.unmixed: Bowl.of(np.diag(2 * squares)).descend(start, rate, 2)[-1, index],
        TEXT.slip.in_turn: in_turn[index],
    }
    steps = qg.numeric(TEXT.ask.pair, end[index], slips=slips, explain=TEXT.gradient, points=2, check=by_eigenvectors)

    bent = bowl.hessian @ first
    best = bowl.best_rate(start)
    search = qg.numeric(
        TEXT.ask.search,
        best,
        decimals=3,
        slips={TEXT.slip.level: 2 * best},
        explain=TEXT.search,
        points=2,
        check=by_searching,
    )
    given = {"terms": [squares[0], mixed, squares[1]], "start": start, "rate": rate, "index": index + 1}
    work = {"hessian": bowl.hessian, "first": first, "middle": middle, "second": bowl.gradient(middle), "bent": bent}
    return qg.Draft([steps, search], given=given, work=work, stem=TEXT.stem)


def printed_bowl(shown: qg.Shown) -> Bowl:
    first, mixed, second = shown["terms"]
    return Bowl.of([[2 * first, mixed], [mixed, 2 * second]])


def by_eigenvectors(shown: qg.Shown) -> qg.Computed:
    curvatures, axes = np.linalg.eigh(printed_bowl(shown).hessian)
    end = axes @ ((1 - shown["rate"] * curvatures) ** 2 * (shown["start"] @ axes))
    return qg.Computed(end[shown["index"] - 1])


def by_searching(shown: qg.Shown) -> qg.Computed:
    bowl = printed_bowl(shown)
    return qg.Computed(minimize_scalar(lambda rate: bowl.loss(bowl.descend(shown["start"], rate, 1)[-1])).x)
