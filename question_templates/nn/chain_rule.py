from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking

from . import _expressions, _graph
from ._network import SMALL_WEIGHTS

TEXT = qg.Messages(
    title="The chain rule in a network",
    hint="Find every path from the variable to the result. Multiply the local derivatives along a path, and add up the paths.",
    stem=r"""A layer computes $\mathbf{z} = W \mathbf{x}$ and $\mathbf{h} = \mathrm{ReLU}(\mathbf{z})$. During
        backpropagation, it receives the gradient of the loss $E$ with respect to $\mathbf{h}$.
        $$W = {{ weights | matrix }}, \qquad \mathbf{x} = {{ x | matrix }}, \qquad
        \frac{\partial E}{\partial \mathbf{h}} = {{ upstream | matrix }}$$""",
    gate=r"""The forward pass gives $\mathbf{z} = {{ z | vec }}$. A ReLU passes the gradient where its input is positive and
        blocks it elsewhere, so $\partial E / \partial \mathbf{z} = {{ delta | vec }}$.""",
    weight={
        "ask": r"""Compute $\partial E / \partial W_{ {{ row }}{{ column }} }$, for the weight in row {{ row }} and column
            {{ column }}.""",
        "working": r"""This weight multiplies $x_{{ column }}$ and affects $z_{{ row }}$ alone, so its gradient is
            ${{ delta[row - 1] }} \cdot {{ x[column - 1] | paren }} = {{ answer }}$.""",
        "transposed": r"Swaps the row and the column: ${{ delta[column - 1] }} \cdot {{ x[row - 1] | paren }} = {{ answer }}$.",
        "own_weight": r"""Multiplies by the weight itself:
            ${{ delta[row - 1] }} \cdot {{ weights[row - 1][column - 1] | paren }} = {{ answer }}$.""",
        "value": r"""Takes the ReLU's value for its slope:
            ${{ delta[row - 1] }} \cdot {{ z[row - 1] }} \cdot {{ x[column - 1] | paren }} = {{ answer }}$.""",
    },
    input={
        "ask": r"Compute $\partial E / \partial x_{{ source }}$.",
        "working": r"""The input $x_{{ source }}$ reaches every unit, through column {{ source }} of $W$. So the gradient goes
            back through $W^\top$, which adds up those paths.""",
        "result": "That gives ${{ factors | products(errors) }} = {{ answer }}$.",
        "untransposed": r"Multiplies by $W$, not by $W^\top$.",
        "ungated": "Lets the inactive unit pass its gradient.",
        "one_path": "Follows only the path through unit {{ number }}.",
    },
)
# A factor of ±1 could be left out unnoticed.
FACTORS = (-5.0, -4.0, -3.0, -2.0, 2.0, 3.0, 4.0, 5.0)
GRADIENTS = (*FACTORS, -7.0, -6.0, 6.0, 7.0)
UNITS = 3


def weight_part(weights: Floats, x: Floats, delta: Floats, row: int, column: int) -> qg.Ask:
    text = TEXT.weight
    gradients = np.outer(delta, x)
    slips = {
        text.transposed: gradients[column, row],
        text.own_weight: delta[row] * weights[row, column],
        text.value: gradients[row, column] * (weights @ x)[row],
    }
    working = qg.sentences(TEXT.gate, text.working)
    return qg.numeric(
        text.ask, gradients[row, column], decimals=0, slips=slips, explain=working, check=by_nudging_the_weight
    )


def input_part(weights: Floats, upstream: Floats, delta: Floats, source: int) -> qg.Ask:
    text = TEXT.input
    outgoing = weights[:, source]
    mistaken = {text.untransposed: (weights[source], delta), text.ungated: (outgoing, upstream)}
    mistaken |= {text.one_path(number=unit + 1): (outgoing[[unit]], delta[[unit]]) for unit in np.flatnonzero(delta)}
    slips: dict[str, float] = {
        qg.sentences(why, text.result(factors=factors, errors=errors)): factors @ errors
        for why, (factors, errors) in mistaken.items()
    }
    working = qg.sentences(text.working, text.result(factors=outgoing, errors=delta))
    gradient = (weights.T @ delta)[source]
    return qg.numeric(
        text.ask, gradient, decimals=0, slips=slips, explain=working, points=2, check=by_nudging_the_input
    )


def slope(shown: qg.Shown, along_weights: Floats | float, along_x: Floats | float) -> float:
    """Of a loss that is linear in the layer's outputs, with the printed gradient."""

    def loss(nudge: float) -> float:
        z = (shown["weights"] + nudge * along_weights) @ (shown["x"] + nudge * along_x)
        return float(shown["upstream"] @ np.maximum(z, 0))

    return checking.slope(loss)


def by_nudging_the_weight(shown: qg.Shown) -> qg.Computed:
    axes = np.eye(UNITS)
    return qg.Computed(slope(shown, np.outer(axes[shown["row"] - 1], axes[shown["column"] - 1]), 0))


def by_nudging_the_input(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(slope(shown, 0, np.eye(UNITS)[shown["source"] - 1]))


def layer(draw: qg.Draw) -> qg.Draft:
    """The matrix is square, so that its shape does not say whether to transpose it. One unit is inactive."""
    row, column, _ = draw.shuffled(range(UNITS))
    inactive = draw.key(unit for unit in range(UNITS) if unit != row)
    source = draw.key(range(UNITS))
    x = draw.rng.choice(SMALL_WEIGHTS, UNITS, replace=False)
    x[column] = draw.pick(FACTORS)
    upstream = draw.rng.choice(GRADIENTS, UNITS, replace=False)
    weights = draw.rng.choice(SMALL_WEIGHTS, (UNITS, UNITS))
    qg.require((weights @ x).all(), "a unit sits on its kink")
    weights *= (np.sign(weights @ x) * np.where(np.arange(UNITS) == inactive, -1, 1))[:, None]
    z = weights @ x
    delta = np.where(z > 0, upstream, 0)
    parts = [weight_part(weights, x, delta, row, column), input_part(weights, upstream, delta, source)]
    given = {
        "weights": weights,
        "x": x,
        "upstream": upstream,
        "row": row + 1,
        "column": column + 1,
        "source": source + 1,
    }
    return qg.Draft(parts, given=given, work={"z": z, "delta": delta})


FORMS = {"graph": _graph.draft, "layer": layer, "matrix": _expressions.matrix, "skip": _expressions.skip}


@qg.question_type("nn.chain-rule", TEXT, style="calculation", minutes=4, deep=["layer", "matrix"])
def chain_rule(draw: qg.Draw, *, ask: Literal["graph", "layer", "matrix", "skip"]) -> qg.Draft:
    return FORMS[ask](draw)
