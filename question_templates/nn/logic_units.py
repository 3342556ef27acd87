from functools import cache
from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

from . import _diagram, _separable, _threshold
from ._network import SMALL_WEIGHTS, Network
from ._separable import CORNERS
from ._threshold import BITS, gate

TEXT = qg.Messages(
    title="Logic with threshold units",
    hint="A threshold unit is on in a half-space. Try the inputs that bring its pre-activation closest to zero.",
    function={
        "ask": "Each input is 0 (false) or 1 (true). Which function does the network compute?",
        "working": "Go through the four inputs, and apply the threshold at every unit. {{ rows | table }}",
        "differs": r"At $\mathbf{x} = {{ x | vec }}$, this function is {{ wanted }}, but the network gives {{ 1 - wanted }}.",
    },
    # By their values at (0, 0), (0, 1), (1, 0) and (1, 1).
    named={
        "0001": "$x_1$ AND $x_2$",
        "0111": "$x_1$ OR $x_2$",
        "1110": "$x_1$ NAND $x_2$",
        "1000": "$x_1$ NOR $x_2$",
        "0110": "$x_1$ XOR $x_2$",
        "1001": "$x_1$ XNOR $x_2$",
        "0010": "$x_1$ AND (NOT $x_2$)",
        "0100": "(NOT $x_1$) AND $x_2$",
        "1011": "$x_1$ OR (NOT $x_2$)",
        "1101": "(NOT $x_1$) OR $x_2$",
    },
    weights={
        "stem": r"""A threshold unit outputs 1 if its pre-activation is positive, and 0 otherwise. Each of its inputs is 0
            (false) or 1 (true).""",
        "option": r"$\weights = {{ line[:3] | vec }}$, $\offset = { {{ line[3] | signed }} }$",
        "working": r"""A negated input needs a negative weight. The input outside the brackets needs the weight that is largest
            in size, since it can settle the result alone. The bias then decides which of AND and OR stands outside. To be
            sure, try all eight inputs.""",
        "differs": r"""At $\mathbf{x} = {{ x | vec }}$, the pre-activation is ${{ total }}$, but the function is
            {{ wanted }}.""",
    },
    formula={
        "and": r"""Which weights and bias compute ${{ terms[0] }} \wedge ({{ terms[1] }} \vee {{ terms[2] }})$? Here $\wedge$
            is AND, $\vee$ is OR and $\neg$ is NOT.""",
        "or": r"""Which weights and bias compute ${{ terms[0] }} \vee ({{ terms[1] }} \wedge {{ terms[2] }})$? Here $\wedge$
            is AND, $\vee$ is OR and $\neg$ is NOT.""",
    },
    vote={
        "ask": """Another such unit has {{ plain }} inputs with the weight $+{{ size }}$ and {{ negated }} with the weight
            $-{{ size }}$. Call an input of the first kind satisfied if it is 1, and one of the second kind if it is 0. The unit
            must output 1 exactly when at least {{ needed }} inputs are satisfied. What is the **largest** bias that
            works?""",
        "working": r"""With no input satisfied, the weighted sum is $-{{ size }} \cdot {{ negated }}$, and each satisfied input
            adds {{ size }} to it. With one fewer than are needed, the pre-activation may be zero but no more. So the largest
            bias is ${{ size }} \cdot {{ negated }} - {{ size }} \cdot ({{ needed }} - 1) = {{ answer }}$.""",
        "no_negation": r"Ignores the negative weights: $-{{ size }} \cdot ({{ needed }} - 1) = {{ answer }}$.",
        "strict": r"""Makes the pre-activation zero when enough inputs are satisfied, which leaves the unit off:
            ${{ size }} \cdot {{ negated }} - {{ size }} \cdot {{ needed }} = {{ answer }}$.""",
        "threshold": "Gives the threshold, which is minus the bias.",
    },
)
# The weights' sizes for the input outside the brackets and the two inside. It outweighs each of them, but not both.
SIZES = ((3, 2, 2), (4, 2, 3), (4, 3, 2), (2, 1, 1), (5, 3, 3), (4, 2, 2), (3, 1, 2), (3, 2, 1))


def truth_of(net: Network) -> str:
    return "".join(map(str, _threshold.output(net, BITS).astype(int)))


def build(kinds: Floats, signs: Floats, sizes: Floats) -> Network:
    """Each argument has a row for h_1, h_2 and y. A unit is an AND of its inputs or their negations, or else an OR."""
    weights = signs * sizes
    biases = [gate(row, bool(is_and)) for row, is_and in zip(weights, kinds, strict=True)]
    return _threshold.network(weights[:2].T, np.array(biases[:2]), weights[2], biases[2])


@cache
def designs() -> dict[str, list[tuple[Floats, Floats]]]:
    """By truth table: the kinds and signs of all networks in which each layer matters.

    The hidden units are not the same or opposite functions, and the output copies neither.
    """
    found: dict[str, list[tuple[Floats, Floats]]] = {}
    for kinds, signs in product(product([0.0, 1.0], repeat=3), product([-1.0, 1.0], repeat=6)):
        design = np.array(kinds), np.reshape(signs, (3, 2))
        net = build(*design, np.ones((3, 2)))
        hidden = _threshold.hidden(net, BITS)
        is_a_copy = (_threshold.output(net, BITS) == hidden.T).all(axis=1).any()
        if np.ptp(np.abs(np.diff(hidden))) and not is_a_copy:
            found.setdefault(truth_of(net), []).append(design)
    return found


def function(draw: qg.Draw) -> qg.Draft:
    offered = draw.shuffled(TEXT.named)[:4]
    truth = offered[0]
    net = build(*draw.pick(designs()[truth]), draw.rng.choice(np.abs(SMALL_WEIGHTS), (3, 2)))
    qg.require(truth_of(net._replace(b=-net.b, c=-net.c)) != truth, "subtracting the biases gives the key too")
    options = {TEXT.named[truth]: ""}
    for other in offered[1:]:
        place = next(place for place in range(len(BITS)) if other[place] != truth[place])
        options[TEXT.named[other]] = TEXT.function.differs(x=BITS[place], wanted=int(other[place]))
    values = np.column_stack([BITS, _threshold.hidden(net, BITS), _threshold.output(net, BITS)])
    working = TEXT.function.working(rows=[["$x_1$", "$x_2$", "$h_1$", "$h_2$", "$y$"], *values])
    part = qg.choice(TEXT.function.ask, options, TEXT.named[truth_of(net)], explain=working, points=2, check=by_arrows)
    stem = qg.sentences(_diagram.TEXT.setting, _threshold.TEXT.unit)
    return qg.Draft([part], qg.Figure([_diagram.diagram(net)], _diagram.TEXT.alt), stem=stem)


def by_arrows(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(TEXT.named["".join(f"{y:.0f}" for y in _threshold.drawn_output(shown, BITS))])


def unit_for(order: list[int], signs: Floats, sizes: Floats, is_and: bool) -> Floats:
    """Weights and a bias for a formula whose inputs stand in this `order`, the first outside the brackets."""
    weights = np.zeros(3)
    weights[order] = signs * sizes
    needed = sizes[0] + sizes[1:].min() if is_and else sizes[0]
    return np.append(weights, 0.5 - needed - weights.clip(max=0).sum())


def formula_part(draw: qg.Draw) -> qg.Ask:
    """All options have the right signs, so the sizes and the bias have to be tried out."""
    is_and = draw.key([True, False])
    outside, *inside = draw.shuffled(range(3))
    order = [outside, *sorted(inside)]
    signs = draw.rng.permutation([1.0, -1.0, draw.pick([1.0, -1.0])])
    rival_order = [order[1], order[0], order[2]]
    # The key comes first. The others swap AND with OR, put another input outside the brackets, or do both.
    lines = [
        unit_for(places, own_signs, np.array(draw.pick(SIZES), dtype=float), kind)
        for places, own_signs in [(order, signs), (rival_order, signs[[1, 0, 2]])]
        for kind in (is_and, not is_and)
    ]
    qg.require(len({line[3] > 0 for line in lines}) == 1, "the sign of a bias tells AND from OR")
    outputs = [CORNERS @ line[:3] + line[3] for line in lines]
    options = {TEXT.weights.option(line=lines[0]): ""}
    for line, totals in zip(lines[1:], outputs[1:], strict=True):
        place = np.flatnonzero((totals > 0) != (outputs[0] > 0))[0]
        why = TEXT.weights.differs(x=CORNERS[place], total=totals[place], wanted=int(outputs[0][place] > 0))
        options[TEXT.weights.option(line=line)] = why
    terms = [rf"\neg x_{index + 1}" if sign < 0 else f"x_{index + 1}" for index, sign in zip(order, signs, strict=True)]
    prompt = TEXT.formula["and" if is_and else "or"](terms=terms)
    return qg.choice(prompt, options, next(iter(options)), explain=TEXT.weights.working, points=2, check=by_the_formula)


def by_the_formula(shown: qg.Shown) -> qg.Computed:
    first, second, third = (CORNERS[:, int(term[-1]) - 1] != ("neg" in term) for term in shown["terms"])
    wanted = first & (second | third) if shown.part.prompt.name == "and" else first | (second & third)
    with_bias = np.column_stack([CORNERS, np.ones(len(CORNERS))])
    (right,) = (each for each in shown.part.options if np.array_equal(with_bias @ each.values["line"] > 0, wanted))
    return qg.Computed(right)


def weights(draw: qg.Draw) -> qg.Draft:
    size = draw.pick([2, 3, 4, 5])
    plain, negated = draw.rng.integers(2, 7, 2).tolist()
    needed = draw.pick(range(2, plain + negated))
    text = TEXT.vote
    bias = size * (negated - needed + 1)
    slips = {text.no_negation: -size * (needed - 1), text.strict: bias - size, text.threshold: -bias}
    vote = qg.numeric(text.ask, bias, decimals=0, slips=slips, explain=text.working, check=by_every_count)
    given = {"size": size, "plain": plain, "negated": negated, "needed": needed}
    return qg.Draft([formula_part(draw), vote], given=given, stem=TEXT.weights.stem)


def by_every_count(shown: qg.Shown) -> qg.Computed:
    """Of the ones among each kind of input. The bias must cancel the largest sum at which the unit is to be off."""
    counts = product(range(shown["plain"] + 1), range(shown["negated"] + 1))
    off = [shown["size"] * (up - down) for up, down in counts if up + shown["negated"] - down < shown["needed"]]
    return qg.Computed(-max(off))


FORMS = {"function": function, "weights": weights, "separable": _separable.draft, "region": _threshold.region}


@qg.question_type("nn.logic-units", TEXT, style="calculation", minutes=4, deep=["weights", "separable", "region"])
def logic_units(draw: qg.Draw, *, ask: Literal["function", "weights", "separable", "region"]) -> qg.Draft:
    return FORMS[ask](draw)
