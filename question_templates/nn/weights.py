from collections.abc import Callable
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.small_networks import Activation, Network
from question_templates.nn import _diagram
from quizgen.kit import contours
from quizgen.numerics.arrays import Floats

STEM = rf"""
{{% if ask == "curve" %}}The diagram shows a neural network with one input $x$. {_diagram.HOW_TO_READ}
{{% else %}}The plot shows the output of a neural network with one input and two hidden units,
$$y = v_1\, g(w_1 x + b_1) + v_2\, g(w_2 x + b_2) {{{{ c | signed }}}},$$ whose activation is {_diagram.ACTIVATION}.
{{% endif %}}
"""
SOLUTION = r"""
A hidden unit $g(w x + b)$ {{ "switches on" if activation == "relu" else "is halfway between 0 and 1" }} at $x = -b/w$.
It is active to the right of that point if $w > 0$, and to the left if $w < 0$. Its weight to the output scales it.
{% for j in (0, 1) %}
- Unit {{ j + 1 }} is active to the {{ "right" if net.w[0, j] > 0 else "left" }} of $x = {{ -net.b[j] / net.w[0, j] }}$,
  where {% if activation == "relu" %}it adds ${{ net.v[j] * net.w[0, j] }}$ to the slope{% else %}its contribution
  tends to ${{ net.v[j] }}${% endif %}.
{%- endfor %}

With the output's bias of ${{ net.c }}$, that gives:
{{ table | table }}
"""
OPTION = r"$\mathbf{w} = {{ net.w[0] | vec }}$, $\mathbf{b} = {{ net.b | vec }}$, $\mathbf{v} = {{ net.v | vec }}$"
# Each undoes itself, so any of the four networks made from two of them could as well be the key.
MIX_UPS: dict[str, Callable[[Network], Network]] = {
    "the switching points are mirrored about $x = 0$": lambda net: net._replace(b=-net.b),
    "unit 1 is active on the wrong side": lambda net: net._replace(w=net.w * (-1, 1), b=net.b * (-1, 1)),
    "unit 2 enters the output with the wrong sign": lambda net: net._replace(v=net.v * (1, -1)),
}
WHOLE_X = np.arange(-4.0, 5.0)
X = np.linspace(-4, 4, 81)
TALLEST = 16


def sample_network(draw: qg.Draw, activation: Activation) -> Network:
    switches = draw.pick([(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a - b) >= 2 and a != -b])
    w_sizes, v_sizes = ([1, 2], [0.5, 1, 1, 2]) if activation == "relu" else ([3, 4, 5], [1, 2, 3])
    w, v = (draw.rng.choice(sizes, 2) * draw.rng.choice([-1.0, 1.0], 2) for sizes in (w_sizes, v_sizes))
    if activation == "relu":
        v = np.sign(v) * np.minimum(np.abs(v), 2 / np.abs(w))
    return Network(w[None], -w * switches + 0.0, v, draw.pick([-2.0, -1.0, 1.0, 2.0]), activation)


def plots(curves: list[Floats], size: tuple[float, float]) -> list[qg.Panel]:
    low, high = np.floor(np.min(curves)), np.ceil(np.max(curves))
    qg.require(high - low <= TALLEST, "the curves are too steep to read")
    view = qg.View((-4, 4), (low - 0.5, high + 0.5), size, "grid", ("$x$", "$y$"), (1, 1))
    paths = (contours.thinned(np.column_stack([X, curve]), view.grid(2)) for curve in curves)
    return [qg.Panel(view, [qg.Lines([path])]) for path in paths]


@qg.question_type(
    "nn.weights",
    title="A network's weights and its output curve",
    stem=STEM,
    solution=SOLUTION,
    hint="Find where each hidden unit's weighted sum is zero, and on which side of that point it is positive.",
    style="calculation",
    minutes=4,
)
def weights(draw: qg.Draw, *, ask: Literal["curve", "weights"], activation: Literal["relu", "sigmoid"]) -> qg.Draft:
    letters, (first, second, _) = draw.shuffled("ABCD"), draw.shuffled(MIX_UPS)
    net = sample_network(draw, activation)
    rivals = {first: MIX_UPS[first](net), second: MIX_UPS[second](net)}
    rivals[f"{first}, and {second}"] = MIX_UPS[second](rivals[first])
    curves = [network.predict(X[:, None]) for network in (net, *rivals.values())]
    right, *wrong = (curve[np.isin(X.round(6), WHOLE_X)].round(1) + 0.0 for curve in curves)
    reasons = [""]
    for mix_up, values in zip(rivals, wrong, strict=True):
        at = np.abs(values - right).argmax()
        reasons.append(f"Here {mix_up}. At $x = {WHOLE_X[at]:g}$ it gives ${values[at]:g}$, not ${right[at]:g}$.")

    if ask == "curve":
        part = qg.choice("Which panel shows the network's output?", zip(letters, reasons, strict=True), letters[0])
        drawn = dict(zip(letters, plots(curves, (46, 42)), strict=True))
        panels = [qg.Panel(drawn[letter].view, drawn[letter].marks, letter) for letter in sorted(letters)]
        figure = qg.Figure([_diagram.diagram(net, 56), *panels], f"{_diagram.described(net)} Four curves follow.")
    else:
        texts = [qg.text(OPTION, net=network) for network in (net, *rivals.values())]
        part = qg.choice("Which weights does it have?", zip(texts, reasons, strict=True), texts[0])
        # The rivals pass the same test as the key, or the gentlest weights would be the best guess.
        qg.require(np.ptp(curves, axis=1).max() <= TALLEST, "the curves are too steep to read")
        figure = qg.Figure(plots(curves[:1], (56, 50)), "A network's output against its input.")
    work = {"net": net, "table": [["$x$", *WHOLE_X], ["$y$", *right]]}
    return qg.Draft([part], figure, given={"c": net.c} if ask == "weights" else {}, work=work)


def misfit(net: _diagram.Reading, plot: qg.Panel) -> float:
    """The most millimetres by which the curve misses the network's output at a whole x."""
    (curve,) = plot.paths()
    return max(abs(net.value("y", {"x": x}) - np.interp(x, *curve.T)) for x in WHOLE_X) * float(plot.view.scale[1])


@weights.verifier
def by_trying_inputs(shown: qg.Shown) -> qg.Seen:
    if shown["ask"] == "curve":
        misfits = {label: misfit(_diagram.read(shown), plot) for label, plot in shown.panels.items()}
    else:
        misfits = {}
        for option in shown.parts[0].options:
            w1, w2, b1, b2, v1, v2 = shown.numbers(option)
            arrows = {("x", "h_1"): w1, ("x", "h_2"): w2, ("h_1", "y"): v1, ("h_2", "y"): v2}
            net = _diagram.Reading(arrows, {"h_1": b1, "h_2": b2, "y": shown["c"]}, shown["activation"])
            misfits[option] = misfit(net, shown.panel)
    best, rival, *_ = sorted(misfits, key=misfits.__getitem__)
    return qg.Seen(best if misfits[best] < 0.3 else "", qg.Margin("mm by which a rival misses", misfits[rival], 4))
