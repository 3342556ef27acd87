"""A backward pass through a drawn computation graph that branches."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from math import prod
from typing import NamedTuple

import quizgen as qg
from quizgen.kit import checking, diagrams

TEXT = qg.Messages(
    "nn_graph",
    stem="""The computation graph is evaluated at $x = {{ inputs[0] }}$, $y = {{ inputs[1] }}$ and $z = {{ inputs[2] }}$.""",
    alt="A computation graph from the inputs x, y and z to the output f.",
    gate={
        "sum": "${{ name }} = {{ reads[0] }} + {{ reads[1] }}$",
        "difference": "${{ name }} = {{ reads[0] }} - {{ reads[1] }}$",
        "product": r"${{ name }} = {{ reads[0] }} \cdot {{ reads[1] }}$",
        "max": r"${{ name }} = \max({{ reads[0] }}, {{ reads[1] }})$",
        "square": "${{ name }} = {{ reads[0] }}^2$",
    },
    value="${{ value }}$",
    ask=r"Compute $\partial f / \partial {{ source }}$.",
    forward=r"""The forward pass gives ${% for name, value in values %}{{ name }} = {{ value }}{{ ', \\ ' if not loop.last }}{% endfor %}$.
        Each arrow then has a local derivative, which the figure shows. For a product, that is the other factor. For a
        maximum, it is 1 for the larger input and 0 for the smaller.""",
    single="One path leads from ${{ source }}$ to $f$, so multiply the local derivatives along it.",
    several="Several paths lead from ${{ source }}$ to $f$. Multiply the local derivatives along each, and add up the paths.",
    result=r"""That gives ${% for path in paths %}{{ path | map("paren") | join(" \\cdot ") }}{{ ' + ' if not loop.last }}{% endfor %}
        = {{ answer }}$.""",
    slip={
        "one_path": r"""Follows only the path ${{ nodes | join(" \\to ") }}$.""",
        "multiplied": "Multiplies the paths together.",
        "own_factor": "Takes a product's derivative to be the same factor, not the other one.",
        "at_output": "Evaluates the derivative of the square at its output.",
        "both_inputs": "Lets the maximum pass the gradient to both inputs.",
        "no_minus": "Loses the minus sign of the difference.",
        "local": "Gives the local derivative of the first arrow alone.",
    },
)
OPERATIONS: dict[str, Callable[..., float]] = {
    "sum": lambda a, b: a + b,
    "difference": lambda a, b: a - b,
    "product": lambda a, b: a * b,
    "max": max,
    "square": lambda a: a**2,
}
INPUTS = "xyz"
LARGEST = 150
# In millimetres.
COLUMN = 36
ROW = 11


class Shape(NamedTuple):
    """What each gate `reads`, where each node stands, and the inputs with one path and with several."""

    reads: dict[str, str]
    places: dict[str, tuple[float, float]]
    single: str
    branching: str


SHAPES = (
    Shape(
        {"p": "xy", "q": "yz", "r": "p", "f": "rq"},
        {"x": (0.2, 2), "y": (0.2, 1), "z": (0.2, 0), "p": (1, 1.8), "q": (1.5, 0.2), "r": (2, 1.8), "f": (3, 1)},
        "x",
        "y",
    ),
    Shape(
        {"p": "xy", "q": "p", "r": "pz", "f": "qr"},
        {"x": (0.2, 2), "y": (0.2, 1), "z": (0.2, 0), "p": (1, 1.4), "q": (2.1, 2), "r": (2.1, 0), "f": (3, 1)},
        "z",
        "x",
    ),
    Shape(
        {"p": "xy", "q": "p", "r": "qy", "f": "rz"},
        {"x": (0.2, 2), "y": (0.2, 0.3), "z": (2, -0.8), "p": (1, 2), "q": (2, 2), "r": (2, 0.3), "f": (3, 0.3)},
        "x",
        "y",
    ),
    # Three paths, of which the maximum blocks one.
    Shape(
        {"p": "xy", "q": "yz", "r": "py", "f": "rq"},
        {
            "x": (0.2, 2.4),
            "y": (0.2, 1.2),
            "z": (0.2, 0),
            "p": (1.1, 2.4),
            "q": (1.6, 0),
            "r": (2.1, 1.2),
            "f": (3.1, 0.6),
        },
        "z",
        "y",
    ),
)


class Gate(NamedTuple):
    operation: str
    reads: str


Graph = Mapping[str, Gate]


def forward(graph: Graph, inputs: Mapping[str, float]) -> dict[str, float]:
    """The gates are listed in an order in which they can be evaluated."""
    values = dict(inputs)
    for name, gate in graph.items():
        values[name] = OPERATIONS[gate.operation](*(values[each] for each in gate.reads))
    return values


def local(graph: Graph, values: Mapping[str, float], source: str, target: str, slip: str = "") -> float:
    """The derivative on one arrow, or what this `slip` makes of it."""
    operation, reads = graph[target]
    if operation == "square":
        return 2 * values[target if slip == "at_output" else source]
    other = reads.replace(source, "")
    if operation == "product":
        return values[source if slip == "own_factor" else other]
    if operation == "max":
        return int(values[source] > values[other] or slip == "both_inputs")
    is_subtracted = operation == "difference" and source == reads[1]
    return -1 if is_subtracted and slip != "no_minus" else 1


def backward(graph: Graph, values: Mapping[str, float]) -> dict[str, float]:
    """Reverse accumulation: the derivative of the last gate with respect to every node."""
    gradients = dict.fromkeys(values, 0.0) | {list(graph)[-1]: 1.0}
    for target, gate in reversed(list(graph.items())):
        for source in gate.reads:
            gradients[source] += gradients[target] * local(graph, values, source, target)
    return gradients


def routes(graph: Graph, source: str) -> list[str]:
    """Each as the names of its nodes."""
    onward = [route for target, gate in graph.items() if source in gate.reads for route in routes(graph, target)]
    return [source + route for route in onward] or [source]


def part(graph: Graph, values: Mapping[str, float], source: str, opening: str) -> qg.Ask:
    found = routes(graph, source)

    def factors(slip: str = "") -> list[list[float]]:
        return [[local(graph, values, *arrow, slip) for arrow in pairwise(route)] for route in found]

    paths = factors()
    live = {route: path for route, path in zip(found, paths, strict=True) if prod(path)}
    qg.require(len(live) == min(2, len(paths)), "too few or too many paths carry a gradient")
    mistaken = {TEXT.slip[slip]: factors(slip) for slip in ("own_factor", "at_output", "both_inputs", "no_minus")}
    mistaken = {why: each for why, each in mistaken.items() if each != paths}
    if len(paths) > 1:
        mistaken |= {TEXT.slip.one_path(nodes=list(route)): [path] for route, path in live.items()}
        mistaken[TEXT.slip.multiplied] = [[prod(path) for path in live.values()]]
    slips: dict[str, float] = {
        qg.sentences(why, TEXT.result(paths=each)): sum(map(prod, each)) for why, each in mistaken.items()
    }
    if len(paths) == 1:
        slips[TEXT.slip.local] = paths[0][0]
    method = (TEXT.several if len(paths) > 1 else TEXT.single)(source=source)
    working = qg.paragraphs(opening, qg.sentences(method, TEXT.result(paths=paths)))
    gradient = backward(graph, values)[source]
    qg.require(0 < abs(gradient) <= LARGEST, "a gradient is zero or large")
    points = 2 if len(paths) > 1 else 1
    return qg.numeric(
        TEXT.ask(source=source), gradient, decimals=0, slips=slips, explain=working, points=points, check=by_nudging
    )


def by_nudging(shown: qg.Shown) -> qg.Computed:
    drawn = diagrams.Structure.of(shown.panel.marks)
    printed = dict(zip(INPUTS, shown["inputs"], strict=True))

    def value(node: str, nudge: float) -> float:
        text = drawn.nodes[node].text
        if not isinstance(text, qg.Message):
            return float(printed[node] + (nudge if node == shown["source"] else 0))
        if set(text.values["reads"]) != set(drawn.parents(node)):
            raise ValueError("a gate's arrows are not those of its formula")
        return OPERATIONS[text.name](*(value(each, nudge) for each in text.values["reads"]))

    return qg.Computed(checking.slope(lambda nudge: value("f", nudge)))


def diagram(graph: Graph, values: Mapping[str, float], shape: Shape) -> qg.Panel:
    """The solution adds each arrow's local derivative."""
    nodes = [qg.Node(name, f"${name}$") for name in INPUTS]
    edges = []
    for name, gate in graph.items():
        nodes.append(qg.Node(name, TEXT.gate[gate.operation](name=name, reads=gate.reads), "box"))
        for source in gate.reads:
            derivative = TEXT.value(value=local(graph, values, source, name))
            edges += [qg.Edge(source, name), qg.Edge(source, name, derivative, "accent", reveal=True)]
    places = {name: (COLUMN * x, ROW * y) for name, (x, y) in shape.places.items()}
    return diagrams.placed(nodes, edges, places, (15, 5))


def draft(draw: qg.Draw) -> qg.Draft:
    """Every graph has a product, a maximum, and a sum or a difference."""
    shape = draw.per_entry(SHAPES)
    pairs = sum(len(reads) == 2 for reads in shape.reads.values())
    operations = draw.rng.permutation(["max", draw.pick(["sum", "difference"]), *["product"] * (pairs - 2)]).tolist()
    graph = {name: Gate(operations.pop() if len(reads) > 1 else "square", reads) for name, reads in shape.reads.items()}
    inputs = draw.rng.choice([-4, -3, -2, 2, 3, 4, 5], len(INPUTS), replace=False).tolist()
    values = forward(graph, dict(zip(INPUTS, inputs, strict=True)))
    qg.require(max(map(abs, values.values())) <= LARGEST, "a value is large")
    ties = [len({values[each] for each in gate.reads}) < len(gate.reads) for gate in graph.values()]
    qg.require(not any(ties), "a gate has equal inputs")
    opening = TEXT.forward(values=[(name, values[name]) for name in graph])
    parts = [part(graph, values, shape.single, opening), part(graph, values, shape.branching, "")]
    figure = qg.Figure([diagram(graph, values, shape)], TEXT.alt)
    return qg.Draft(parts, figure, given={"inputs": inputs}, stem=TEXT.stem)
