from math import exp, log
from typing import Any, Literal

import attrs
import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit

import quizgen as qg
from quizgen.kit import contours, datasets, geometry, marks
from quizgen.kit.classifiers import Score
from quizgen.kit.conventions import SIGMOID, Labels

from ._model import library_model
from ._whole_weights import CUTS, LIMITS, Weights, cuts_of, four_models, model_through, origin_of

TEXT = qg.Messages(
    title="Logistic regression: weights and boundary",
    stem=r"""
        A logistic regression model computes $P(y = {{ '+' if labels.negative }}1 \mid \mathbf{x})$ from the score
        $z = \weight_1 x_1 + \weight_2 x_2 + \offset$ in the usual way. The shading marks where this probability exceeds
        0.5. The boundary cuts both axes at whole numbers.
    """,
    hint="Which score goes with the probability on a line? Find where the line cuts each axis, and which way $z$ grows.",
    alt="Straight decision boundaries on squared paper, each shaded on one side.",
    legend="predicts $y = {{ '+' if labels.negative }}1$",
    model=r"$(\weight_1, \weight_2, \offset) = {{ weights | vec }}$",
    note="${{ weights | vec }}$",
    ask={
        "panel": "Which panel shows the model with {{ model }}?",
        "weights": "Which weights give this picture?",
        "match": "Match each model to its panel. One panel is left over.",
    },
    method=r"""
        The probability exceeds 0.5 exactly where $z > 0$. The boundary $z = 0$ cuts the axes at
        $x_1 = -\offset / \weight_1$ and $x_2 = -\offset / \weight_2$. At the origin $z = \offset$, so the origin is shaded
        if $\offset > 0$. The arrow shows the direction of $(\weight_1, \weight_2)$, which points into the shaded side.

        {{ table | table }}
    """,
    heading={"first": "Cuts $x_1$ at", "second": "Cuts $x_2$ at", "origin": "Origin"},
    origin={"shaded": "shaded", "white": "white"},
    why={
        "shaded": "Its boundary cuts the axes at $x_1 = {{ cuts[0] }}$ and $x_2 = {{ cuts[1] }}$, and the origin is shaded.",
        "white": "Its boundary cuts the axes at $x_1 = {{ cuts[0] }}$ and $x_2 = {{ cuts[1] }}$, and the origin is white.",
    },
    sketch={
        "ask": r"""Another such model has $(\weight_1, \weight_2, \offset) = {{ weights | vec }}$. Draw its decision boundary,
            and shade the side on which it predicts the positive class.""",
        "alt": "Empty squared paper.",
        "explain": r"""The boundary is the line $z = 0$. It cuts the axes at $x_1 = -\offset / \weight_1 = {{ cuts[0] }}$ and
            $x_2 = -\offset / \weight_2 = {{ cuts[1] }}$. The positive class is predicted where $z > 0$, and at the origin
            $z = {{ weights[2] }}$.""",
        "rubric": {
            "line": """A straight line cuts the axes at $x_1 = {{ cuts[0] }}$ and $x_2 = {{ cuts[1] }}$, each to within a
                quarter of a cell.""",
            "side": "{{ side }}",
        },
    },
    drawn_side={
        "shaded": "The shaded side of the student's own line is the one with the origin.",
        "white": "The shaded side of the student's own line is the one without the origin.",
    },
    contour={
        "stem": r"""
            A logistic regression model computes $p = P(y = {{ '+' if labels.negative }}1 \mid \mathbf{x})$ from the
            score $z = \weight_1 x_1 + \weight_2 x_2 + \offset$ in the usual way. The figure shows its decision boundary,
            and the line on which $p = {{ level }}$. Each of them cuts both axes at whole numbers.
        """,
        "alt": "A straight decision boundary and a parallel line of equal probability, on squared paper.",
        "legend": "$p = {{ level }}$",
        "ask": r"Find the weight $\weight_{{ axis }}$.",
        "working": r"""
            On the boundary $z = 0$, and on the dashed line $z$ is the logarithm of the odds,
            $\ln({{ level }} / {{ 1 - level }})$. Along the $x_{{ axis }}$ axis only the term
            $\weight_{{ axis }} x_{{ axis }}$ changes. The boundary cuts that axis at ${{ start }}$, and the dashed
            line cuts it at ${{ end }}$, so the weight is
            $$\frac{\ln({{ level }} / {{ 1 - level }})}{ {{ end }} - {{ start | paren }} } = {{ answer }}.$$
        """,
        "linear": r"Uses the change in $p$ instead of that in $z$: $({{ level }} - 0.5) / {{ step | paren }} = {{ answer }}$.",
        "inverted": r"Inverts the odds: $\ln({{ 1 - level }} / {{ level }}) / {{ step | paren }} = {{ answer }}$.",
        "margin": r"""Mistakes the dashed line for a margin line, on which $z = {{ side }}$:
            ${{ side }} / {{ step | paren }} = {{ answer }}$.""",
    },
    change={
        "scaled": r"""Another such model gives a point the probability {{ p }}. Find that probability after $\weight_1$,
            $\weight_2$ and $\offset$ are all multiplied by {{ amount }}.""",
        "shifted": r"""Another such model gives a point the probability {{ p }}. Find that probability after $\offset$ is
            replaced by $\offset {{ amount | signed }}$.""",
    },
    invert=r"""The probability is ${{ sigmoid }}$, so the score is the logarithm of the odds:
        $z = \ln({{ p }} / {{ 1 - p }}) = {{ z | dp(3) }}$.""",
    scaled={
        "working": r"""The boundary stays where it is, but every score is multiplied by {{ amount }}:
            $$\frac{1}{1 + \exp({{ -amount }} \times {{ z | paren(3) }})} = {{ answer }}.$$""",
        "unchanged": "Keeps the probability, because the boundary does not move.",
        "reversed": r"Divides the score instead: $1 / (1 + \exp({{ (-z) | dp(3) }} / {{ amount }})) = {{ answer }}$.",
        "as_score": r"Mistakes the probability for the score: $1 / (1 + \exp({{ -amount }} \times {{ p }})) = {{ answer }}$.",
    },
    shifted={
        "working": r"""Every score changes by as much as the bias does:
            $$\frac{1}{1 + e^{-({{ z | dp(3) }} {{ amount | signed }})}} = {{ answer }}.$$""",
        "unchanged": "Keeps the probability, because the weights do not change.",
        "reversed": r"""Moves the score the other way:
            $1 / (1 + e^{-({{ z | dp(3) }} {{ (-amount) | signed }})}) = {{ answer }}$.""",
        "as_score": r"""Mistakes the probability for the score:
            $1 / (1 + e^{-({{ p }} {{ amount | signed }})}) = {{ answer }}$.""",
    },
)
AMOUNTS = {"scaled": (0.4, 0.5, 1.5, 2, 3), "shifted": (-2, -1.5, -1, 1, 1.5, 2)}
PROBABILITIES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9)
# Where a line cuts the x₁ axis and the x₂ axis. Its whole multiples are parallel to it.
SLANTS = [(1, 1), (1, -1), (1, 2), (1, -2), (2, 1), (2, -1)]
LEVELS = (0.02, 0.05, 0.1, 0.15, 0.2, 0.8, 0.85, 0.9, 0.95, 0.98)


def picture(model: Weights, cell: float, note: str = "") -> qg.Panel:
    f = Score(np.array(model[:2], dtype=float), model[2])
    view = qg.View.squared(LIMITS, LIMITS, cell)
    grid = view.grid(2)
    foot = -f.b * f.w / (f.w @ f.w)
    drawn: list[qg.Mark] = [
        qg.Region(contours.above(grid, contours.evaluate(f, grid)), legend=TEXT.legend),
        marks.straight(view, f.w, f.b),
        qg.Arrow(foot, foot + 1.6 * f.w / np.linalg.norm(f.w), "accent", reveal=True),
    ]
    return qg.Panel(view, drawn, note=note)


def sketch(draw: qg.Draw, figure: qg.Figure) -> qg.Sketch:
    """Its line is none of those in the question's `figure`."""
    lines = [path for panel in figure.panels for mark in panel.find(qg.Lines) for path in mark.paths]

    def is_new(cuts: tuple[int, int]) -> bool:
        return all(np.abs(geometry.distances_to_line(np.diag(cuts), line)).max() > 0.1 for line in lines)

    model = model_through(*draw.pick(filter(is_new, CUTS)), factor=draw.pick([-1, 1]))
    plain = picture(model, cell=7)
    panel = attrs.evolve(plain, marks=[attrs.evolve(mark, reveal=True) for mark in plain.marks])
    values = {"weights": model, "cuts": cuts_of(model), "side": TEXT.drawn_side[origin_of(model)]}
    return qg.Sketch(TEXT.sketch, panel, values)


def shows(panel: qg.Panel, model: qg.Message) -> bool:
    """Whether scikit-learn predicts the positive class at exactly those lattice points that are shaded."""
    *w, b = model.values["weights"]
    points = datasets.crossings(LIMITS).astype(float)
    probabilities = library_model(w, b).predict_proba(points)[:, 1]
    shaded = geometry.contains(panel.find(qg.Region)[0].paths, points)
    return bool(((probabilities > 0.5) == shaded)[probabilities != 0.5].all())


def by_shading(shown: qg.Shown) -> qg.Computed:
    def panel_of(model: qg.Message) -> str:
        (letter,) = (letter for letter, panel in shown.panels.items() if shows(panel, model))
        return letter

    match shown.part.prompt.name:
        case "panel":
            return qg.Computed(panel_of(shown["model"]))
        case "match":
            return qg.Computed({model: panel_of(model) for model in shown.part.items})
    (option,) = (model for model in shown.part.options if shows(shown.panel, model))
    return qg.Computed(option)


def change_part(draw: qg.Draw) -> qg.Ask:
    change = draw.per_entry(AMOUNTS)
    amount = draw.pick(AMOUNTS[change])
    p = draw.pick(PROBABILITIES)
    z = log(p / (1 - p))
    if change == "scaled":
        changed = z * amount
        reverse = z / amount
        as_score = p * amount
    else:
        changed = z + amount
        reverse = z - amount
        as_score = p + amount
    qg.require(abs(changed) < 3.2, "the new probability is next to 0 or 1")

    text = TEXT[change]
    numbers = {"p": p, "z": z, "amount": amount}
    slips = {text.unchanged: p, text.reversed(**numbers): SIGMOID(reverse), text.as_score(**numbers): SIGMOID(as_score)}
    working = qg.sentences(TEXT.invert(sigmoid=SIGMOID, p=p, z=z), text.working(**numbers))
    prompt = TEXT.change[change](p=p, amount=amount)
    return qg.numeric(prompt, SIGMOID(changed), slips=slips, explain=working, check=by_odds)


def by_odds(shown: qg.Shown) -> qg.Computed:
    """Scaling the score raises the odds to a power, and adding to it multiplies them."""
    odds = shown["p"] / (1 - shown["p"])
    odds = odds ** shown["amount"] if shown.part.prompt.name == "scaled" else odds * exp(shown["amount"])
    return qg.Computed(odds / (1 + odds))


def from_contour(draw: qg.Draw) -> qg.Draft:
    """The boundary fixes the weights only up to a factor, which the second line supplies."""
    axis = draw.key([0, 1])
    level = draw.pick(LEVELS)
    slant = np.array(draw.pick(SLANTS))
    multiples = [multiple for multiple in range(-4, 5) if 0 < abs(multiple * slant).max() <= LIMITS[1]]
    near, far = draw.rng.choice(multiples, 2, replace=False)
    start = int(near * slant[axis])
    end = int(far * slant[axis])
    step = end - start
    qg.require(2 <= abs(step) <= 4, "the lines are too close together or too far apart")

    text = TEXT.contour
    weight = log(level / (1 - level)) / step
    side = 1 if level > 0.5 else -1
    slips = {text.linear: (level - 0.5) / step, text.inverted: -weight, text.margin: side / step}
    prompt = text.ask(axis=axis + 1)
    part = qg.numeric(prompt, weight, slips=slips, explain=text.working, points=2, check=by_fitting_both_lines)
    view = qg.View.squared(LIMITS, LIMITS, 6)
    lines = [
        marks.straight(view, 1 / slant, -near, legend=marks.LEGENDS.boundary),
        marks.straight(view, 1 / slant, -far, role="dashed", legend=text.legend),
    ]
    figure = qg.Figure([qg.Panel(view, lines)], text.alt)
    work = {"axis": axis + 1, "start": start, "end": end, "step": step, "side": side}
    return qg.Draft(
        [part, change_part(draw)],
        figure,
        given={"level": level},
        work=work,
        stem=text.stem,
        sketch=lambda: sketch(draw, figure),
    )


def by_fitting_both_lines(shown: qg.Shown) -> qg.Computed:
    """Search for the model that gives the ends of the two lines their probabilities."""
    ends = np.vstack([shown.panel.paths(role)[0][[0, -1]] for role in ("main", "dashed")])
    wanted = np.repeat([0.5, shown["level"]], 2)
    found = least_squares(lambda model: expit(ends @ model[:2] + model[2]) - wanted, np.zeros(3), gtol=1e-12)
    return qg.Computed(float(found.x[shown["axis"] - 1]))


def working_table(models: list[Weights]) -> list[list[Any]]:
    header = [r"$\weight_1$", r"$\weight_2$", r"$\offset$", *(TEXT.heading[name] for name in TEXT.heading)]
    return [header, *([*model, *cuts_of(model), TEXT.origin[origin_of(model)]] for model in models)]


@qg.question_type("logistic.weights", TEXT, style="calculation", difficulty="easy", minutes=4, deep=["contour"])
def weights(draw: qg.Draw, *, ask: Literal["panel", "weights", "match", "contour"], labels: Labels) -> qg.Draft:
    if ask == "contour":
        return from_contour(draw)
    models = four_models(draw)
    letters = qg.Candidates(draw, models)
    written = {model: TEXT.model(weights=model) for model in models}
    why = {model: TEXT.why[origin_of(model)](cuts=cuts_of(model)) for model in models[1:]}
    panels = letters.panels({model: picture(model, 3.4, TEXT.note(weights=model)) for model in models})
    asked = draw.shuffled(models)[:3] if ask == "match" else models[:1]
    true = models[0]

    match ask:
        case "panel":
            prompt = TEXT.ask.panel(model=written[true])
            part = letters.pick_one(prompt, true, why, explain=TEXT.method, check=by_shading)
        case "weights":
            panels = [picture(true, 6)]
            options = {written[model]: why.get(model, "") for model in models}
            part = qg.choice(TEXT.ask.weights, options, written[true], explain=TEXT.method, check=by_shading)
        case "match":
            key = {written[model]: model for model in asked}
            part = letters.match(TEXT.ask.match, key, explain=TEXT.method, points=2, check=by_shading)
    figure = qg.Figure(panels, TEXT.alt)
    work = {"table": working_table(asked)}
    return qg.Draft([part, change_part(draw)], figure, work=work, sketch=lambda: sketch(draw, figure))
