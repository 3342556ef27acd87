from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.small_networks import Activation, with_whole_numbers
from question_templates.nn import _diagram

STEM = (
    f"The figure shows a neural network. {_diagram.HOW_TO_READ}"
    + r"""

For the input $\mathbf{x} = {{ x | vec }}$, the forward pass gives $h_1 = {{ h[0] }}$, $h_2 = {{ h[1] }}$ and
$y = {{ y }}$. The target is $t = {{ target }}$ and the loss is $E = \frac{1}{2}(y - t)^2$.
{%- if ask == "update" %} All weights take one step of gradient descent together, with the learning rate
$\eta = {{ rate }}$.{% endif %}
{% if activation != "relu" %}Recall that $g' = {{ "g\\,(1 - g)" if activation == "sigmoid" else "1 - g^2" }}$, and keep
three decimals as you work.{% endif %}
"""
)
SOLUTION = r"""
Backpropagation is the chain rule. The error at the output is $\partial E / \partial y = y - t = {{ error }}$. On its
way back, it is multiplied by each weight and each activation's slope that it passes. A weight's gradient is the error
that reaches the head of its arrow, times the value at the tail.
"""
PROMPTS = {
    "gradient": r"Compute $\partial E / \partial %(symbol)s$, where $%(symbol)s$ is the weight from %(arrow)s.",
    "update": "What is the weight $%(symbol)s$ from %(arrow)s after the step?",
}
OUTER = r"""
$\partial E / \partial v = (y - t)\, h_{{ outer }} = {{ error }} \cdot {{ h[outer - 1] | paren }} = {{ gradients.v }}$.
"""
INNER = r"""
The slope of $h_{{ inner }}$ is $g' = {{ slope }}$, and its weight to the output is ${{ onward }}$. So
$\partial E / \partial w = {{ error }} \cdot {{ onward | paren }} \cdot {{ slope }} \cdot {{ x[source - 1] | paren }}
{{ "=" if activation == "relu" else "\\approx" }} {{ gradients.w }}$.
"""
STEP = r"""{%% if ask == "update" %%}The step gives
${{ before.%(s)s }} - {{ rate }} \cdot {{ gradients.%(s)s | paren }} = {{ after.%(s)s | dp }}$.{%% endif %%}"""
ARROWS = {"v": "$h_{{ outer }}$ to $y$", "w": "$x_{{ source }}$ to $h_{{ inner }}$"}
TOLERANCE = 0.04  # admits a slope that was rounded to three decimals


def ask_about(symbol: str, ask: str, weight: float, rate: float, gradient: float, slips: dict[str, float]) -> qg.Ask:
    """`slips` are wrong gradients; for an update, they are carried through the step."""
    prompt = PROMPTS[ask] % {"symbol": symbol, "arrow": ARROWS[symbol]}
    value = gradient
    if ask == "update":
        value, slips = weight - rate * gradient, {why: weight - rate * slip for why, slip in slips.items()}
        slips["Steps up the gradient instead of down."] = weight + rate * gradient
        slips["Leaves out the learning rate."] = weight - gradient
    else:
        slips = slips | {"Uses $t - y$, which reverses the sign.": -gradient}
    explain = (OUTER if symbol == "v" else INNER) + STEP % {"s": symbol}
    return qg.numeric(prompt, value, slips=slips, tolerance=TOLERANCE, explain=explain)


@qg.question_type(
    "nn.gradient-step",
    title="One step of backpropagation",
    stem=STEM,
    solution=SOLUTION,
    hint="Follow the path from the weight to the loss, and multiply the derivatives along it.",
    style="calculation",
    minutes=5,
)
def gradient_step(draw: qg.Draw, *, ask: Literal["gradient", "update"], activation: Activation) -> qg.Draft:
    i, rate = draw.key([0, 1]), draw.pick([0.1, 0.2] if activation == "relu" else [0.2, 0.4, 0.5])
    x = draw.rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], 2, replace=False)
    x[i] = draw.pick([-3, -2, 2, 3])
    net = with_whole_numbers(draw.rng, x, 2, activation)
    h, y = net.hidden(x), net.predict(x[None])[0]
    slopes = {"relu": 1.0 * (h > 0), "sigmoid": h * (1 - h), "tanh": 1 - h**2}[activation]
    # The steeper unit passes most of the gradient back; of two ReLUs, only one is active.
    j, outer = int(slopes.argmax()), int(np.abs(h).argmax())
    target = round(y) + draw.pick([-3, -2, 2, 3])
    stepped, error = net.stepped(x, target, rate), y - target
    before, after = {"v": net.v[outer], "w": net.w[i, j]}, {"v": stepped.v[outer], "w": stepped.w[i, j]}
    gradients = {symbol: (before[symbol] - after[symbol]) / rate for symbol in "vw"}

    doubled = r"Forgets that the $\frac{1}{2}$ in the loss cancels the 2."
    slips = {
        "v": {
            doubled: 2 * gradients["v"],
            "Multiplies by the weight, not by the value it carries.": error * before["v"],
        },
        "w": {doubled: 2 * gradients["w"], "Leaves out the input.": gradients["w"] / x[i]},
    }
    if net.v[j] != 1:
        slips["w"]["Leaves out the weight from the hidden unit to the output."] = gradients["w"] / net.v[j]
    if activation != "relu":
        slips["w"]["Leaves out the activation's slope."] = gradients["w"] / slopes[j]
    given = {"x": x, "h": h.round(3), "y": round(y, 3), "target": target}
    given |= {"outer": outer + 1, "inner": j + 1, "source": i + 1} | ({"rate": rate} if ask == "update" else {})
    work = {"error": error, "slope": slopes[j], "onward": net.v[j], "before": before, "after": after}
    return qg.Draft(
        [ask_about(symbol, ask, before[symbol], rate, gradients[symbol], slips[symbol]) for symbol in "vw"],
        qg.Figure([_diagram.diagram(net)], _diagram.described(net)),
        given=given,
        work=work | {"gradients": {symbol: round(gradient, 2) for symbol, gradient in gradients.items()}},
    )


@gradient_step.verifier
def by_nudging_the_weight(shown: qg.Shown) -> list[qg.Computed]:
    net, inputs = _diagram.read(shown), dict(zip(("x_1", "x_2"), shown["x"].tolist(), strict=True))
    printed = {"h_1": shown["h"][0], "h_2": shown["h"][1], "y": shown["y"]}
    if any(abs(net.value(unit, inputs) - value) > 0.001 for unit, value in printed.items()):
        raise ValueError("the printed forward pass is not that of the drawn network")

    def loss(arrow: tuple[str, str], nudge: float) -> float:
        nudged = net._replace(weights=net.weights | {arrow: net.weights[arrow] + nudge})
        return float((nudged.value("y", inputs) - shown["target"]) ** 2 / 2)

    findings = []
    for arrow in (f"h_{shown['outer']}", "y"), (f"x_{shown['source']}", f"h_{shown['inner']}"):
        gradient = (loss(arrow, 1e-5) - loss(arrow, -1e-5)) / 2e-5
        answer = gradient if shown["ask"] == "gradient" else net.weights[arrow] - shown["rate"] * gradient
        findings.append(qg.Computed(answer))
    return findings
