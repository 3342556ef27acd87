"""Gradients as expressions: through a matrix product, and round a skip connection."""

from itertools import pairwise, permutations, product

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking, diagrams

TEXT = qg.Messages(
    "nn_expressions",
    matrix={
        "stem": r"""A linear layer computes $Z = {{ factors | join(" ") }}$ from its weight matrix $W$ and a matrix $X$ that holds
            a mini-batch. The loss $E$ is a scalar. Its gradient with respect to a matrix has the shape of that matrix, and
            $G = \partial E / \partial Z$.""",
        "ask": r"Which expression is $\partial E / \partial {{ source }}$?",
        "option": r"""${{ terms | join(" ") }}$""",
        "rule": r"""For a product $Z = U V$, each entry of $U$ affects a whole row of $Z$, and each entry of $V$ a whole column.
            Summing over those gives $\partial E / \partial U = G V^\top$ and $\partial E / \partial V = U^\top G$: the other
            factor is transposed, and stays on its side.""",
        "plain": r"""Here that gives ${{ terms | join(" ") }}$.""",
        "transposed": r"""Here that gives ${{ before | join(" ") }}$ for ${{ source }}^\top$, and its transpose
            ${{ terms | join(" ") }}$ for ${{ source }}$ itself.""",
        "belongs": r"""This is the gradient for the layer $Z = {{ other | join(" ") }}$.""",
    },
    shape={
        "ask": r"""The layer has {{ inputs }} inputs and {{ units }} units, and the mini-batch has {{ batch }} samples. What is
            the shape of $\partial E / \partial {{ source }}$, as rows by columns?""",
        "option": r"${{ shape[0] }} \times {{ shape[1] }}$",
        "working": r"""In the product, the left factor has a column for each of the layer's inputs, and the right factor a row for
            each. The remaining dimension of $W$ counts the units, and that of $X$ the samples. The product is
            ${{ factors | join(" ") }}$, so ${{ source }}$ itself is ${{ shape[0] }} \times {{ shape[1] }}$, and so is its gradient.""",
        "transposed": "This is the correct shape with rows and columns swapped.",
        "other": "This is the shape of ${{ other }}$.",
    },
    skip={
        "stem": r"""The graph shows a small network with a skip connection. All values are scalars, $u$ and $v$ are weights,
            and $g$ is a differentiable activation.""",
        "alt": "A computation graph from the input x to the output y, with a skip connection.",
        "ask": r"Which expression is $\partial y / \partial u$?",
        "working": r"""Multiply the local derivatives along each path from $u$ to $y$, and add up the paths. The weight enters
            through ${{ names[0] }} = u x$, which gives the factor $x$. The activation gives $g'({{ names[0] }})$, its slope at
            its own input, and the last product gives $v$.""",
        "at_output": "Evaluates the slope at the activation's output, not at its input.",
    },
    node={
        "weighted": r"${{ name }} = {{ weight }} \, {{ reads }}$",
        "activated": "${{ name }} = g({{ reads }})$",
        "added": "$y = {{ reads }} + {{ skipped }}$",
    },
    # By the node at which the skip connection starts.
    gradient={
        "input": r"$v \, g'({{ at }}) \, x$",
        "sum": r"$(v \, g'({{ at }}) + 1) \, x$",
        "unit": r"$(v + 1) \, g'({{ at }}) \, x$",
    },
    route={
        "input": "The skip connection starts at $x$, which does not depend on $u$, so it adds no path.",
        "sum": "The skip connection adds a second path, which bypasses both the activation and $v$.",
        "unit": "The skip connection adds a second path, which passes the activation but bypasses $v$.",
    },
    mistaken={
        "input": "Leaves out the path along the skip connection.",
        "sum": "Lets the skip connection start at the activation's input.",
        "unit": "Lets the skip connection start at the activation's output.",
    },
)
TRANSPOSE = r"^\top"
# Arbitrary values of x, u and v, at which no two of the expressions agree.
PROBE = (0.7, 1.3, -1.9)
Terms = tuple[str, ...]


def transposed(terms: Terms) -> Terms:
    return tuple(term[0] if term.endswith(TRANSPOSE) else term + TRANSPOSE for term in reversed(terms))


def gradient_of_factor(factors: Terms, source: str) -> Terms:
    """With respect to the factor that holds `source`, as it stands in the product."""
    left, right = factors
    return ("G", *transposed((right,))) if left.startswith(source) else (*transposed((left,)), "G")


def gradient(factors: Terms, source: str) -> Terms:
    terms = gradient_of_factor(factors, source)
    return terms if source in factors else transposed(terms)


def evaluated(terms: Terms, matrices: dict[str, Floats]) -> Floats:
    left, right = (matrices[term[0]].T if term.endswith(TRANSPOSE) else matrices[term] for term in terms)
    return left @ right


def by_nudging_each_entry(shown: qg.Shown) -> qg.Computed:
    """With square matrices, for which every option has the right shape. The loss is linear, so one step is exact."""
    matrices = dict(zip("WXG", np.random.default_rng(0).normal(size=(3, 3, 3)), strict=True))
    steps = np.eye(9).reshape(9, 3, 3)
    slopes = [(matrices["G"] * evaluated(shown["factors"], matrices | {shown["source"]: step})).sum() for step in steps]
    (right,) = (
        each for each in shown.part.options if np.allclose(evaluated(each.values["terms"], matrices).ravel(), slopes)
    )
    return qg.Computed(right)


def shape_part(factors: Terms, source: str, sizes: dict[str, int]) -> qg.Ask:
    text = TEXT.shape
    outer = {"W": sizes["units"], "X": sizes["batch"]}
    shapes = {}
    for place, factor in enumerate(factors):
        is_outer_first = (place == 0) != factor.endswith(TRANSPOSE)
        shape = (outer[factor[0]], sizes["inputs"])
        shapes[factor[0]] = shape if is_outer_first else shape[::-1]
    (other,) = set(shapes) - {source}
    key = text.option(shape=shapes[source])
    options = {key: "", text.option(shape=shapes[source][::-1]): text.transposed}
    options[text.option(shape=shapes[other])] = text.other(other=other)
    options[text.option(shape=shapes[other][::-1])] = text.other(other=other + TRANSPOSE)
    working = text.working(source=source, shape=shapes[source])
    return qg.choice(text.ask(source=source, **sizes), options, key, explain=working, check=by_trying_the_product)


def by_trying_the_product(shown: qg.Shown) -> qg.Computed:
    """Of all ways to lay the two matrices out, one lets them be multiplied."""
    of_weights = permutations([shown["units"], shown["inputs"]])
    of_batch = permutations([shown["batch"], shown["inputs"]])
    for layout in product(of_weights, of_batch):
        shapes = dict(zip("WX", layout, strict=True))
        left, right = (shapes[term[0]][::-1] if term.endswith(TRANSPOSE) else shapes[term] for term in shown["factors"])
        if left[1] == right[0]:
            return qg.Computed(TEXT.shape.option(shape=shapes[shown["source"]]))
    raise ValueError("the matrices cannot be multiplied")


def matrix(draw: qg.Draw) -> qg.Draft:
    """Each option is the gradient for one of four layouts, of which the stem prints one."""
    source, other = draw.shuffled("WX")
    layouts = draw.shuffled([("W", "X"), ("X", "W"), ("W" + TRANSPOSE, "X"), ("X", "W" + TRANSPOSE)])
    factors = layouts[0]
    text = TEXT.matrix
    options = {text.option(terms=gradient(each, source)): text.belongs(other=each) for each in layouts}
    terms = gradient(factors, source)
    key = text.option(terms=terms)
    options[key] = ""
    step = (
        text.plain if source in factors else text.transposed(before=gradient_of_factor(factors, source), source=source)
    )
    working = qg.sentences(text.rule, step(terms=terms))
    first = qg.choice(text.ask(source=source), options, key, explain=working, check=by_nudging_each_entry)
    counts = draw.rng.choice([8, 10, 12, 16, 20, 24, 32, 50, 64, 100, 128], 3, replace=False).tolist()
    second = shape_part(factors, other, dict(zip(("inputs", "units", "batch"), counts, strict=True)))
    return qg.Draft([first, second], given={"factors": factors}, stem=text.stem)


def by_nudging_the_weight(shown: qg.Shown) -> qg.Computed:
    """With tanh for the activation. The skip connection is read off the arrows."""
    drawn = diagrams.Structure.of(shown.panel.marks)
    chain = sorted(drawn.nodes, key=lambda node: drawn.nodes[node].xy[0])
    x, u, v = PROBE

    def values(weight: float) -> dict[str, float]:
        return dict(zip(chain, [x, weight * x, np.tanh(weight * x), v * np.tanh(weight * x)], strict=False))

    slope = checking.slope(lambda weight: sum(values(weight)[node] for node in drawn.parents("y")), at=u)

    def claim(option: qg.Message) -> float:
        own = np.cosh(values(u)[option.values["at"]]) ** -2
        return float({"input": v * own, "sum": v * own + 1, "unit": (v + 1) * own}[option.name] * x)

    (right,) = (option for option in shown.part.options if np.isclose(claim(option), slope))
    return qg.Computed(right)


def skip(draw: qg.Draw) -> qg.Draft:
    """The nodes are named at random, so that no letter stands for the right point of evaluation."""
    start, rival = draw.shuffled(TEXT.gradient)[:2]
    names = draw.shuffled("acpqrs")[:3]
    total, unit, last = names
    skipped = {"input": "x", "sum": total, "unit": unit}[start]
    nodes = [
        qg.Node("x", "$x$"),
        qg.Node(total, TEXT.node.weighted(name=total, weight="u", reads="x"), "box"),
        qg.Node(unit, TEXT.node.activated(name=unit, reads=total), "box"),
        qg.Node(last, TEXT.node.weighted(name=last, weight="v", reads=unit), "box"),
        qg.Node("y", TEXT.node.added(reads=last, skipped=skipped), "box"),
    ]
    edges = [*(qg.Edge(one.id, other.id) for one, other in pairwise(nodes)), qg.Edge(skipped, "y", bend=11)]
    panel = diagrams.placed(nodes, edges, {node.id: (26 * place, 0) for place, node in enumerate(nodes)}, (12, 5))

    key = TEXT.gradient[start](at=total)
    options = {
        key: "",
        TEXT.gradient[start](at=unit): TEXT.skip.at_output,
        TEXT.gradient[rival](at=total): TEXT.mistaken[rival],
        TEXT.gradient[rival](at=unit): qg.sentences(TEXT.mistaken[rival], TEXT.skip.at_output),
    }
    working = qg.sentences(TEXT.skip.working(names=names), TEXT.route[start])
    part = qg.choice(TEXT.skip.ask, options, key, explain=working, points=2, check=by_nudging_the_weight)
    return qg.Draft([part], qg.Figure([panel], TEXT.skip.alt), stem=TEXT.skip.stem)
