from math import sqrt
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import classifiers, rounding
from quizgen.kit.answers import require_fraction
from quizgen.kit.classifiers import Score

from . import _changes, _exact, _grid, _hulls
from ._exact import Example
from ._grid import Band, Layout

TEXT = qg.Messages(
    title="How an SVM responds to changed data",
    stem=r"""
        A hard-margin SVM $f(\mathbf{x}) = \weights \cdot \mathbf{x} + \offset$ was trained on the points shown, which
        have integer coordinates. It has $\weights = {{ w | vec }}$ and $\offset = {{ b }}$, and its margin is the band
        between its two margin lines. The SVM is trained again after a change to the data, and each change starts from
        the points shown.
    """,
    one_change=r"""
        A hard-margin SVM $f(\mathbf{x}) = \weights \cdot \mathbf{x} + \offset$ was trained on the points shown, which
        have integer coordinates. It has $\weights = {{ w | vec }}$ and $\offset = {{ b }}$. The points are then scaled
        and shifted, and the SVM is trained again.
    """,
    hint="Which points are the support vectors after the change, and what value must $y f$ have at each of them?",
    change={
        "ask": "Match each change to its effect. An effect may be used more than once.",
        "added": r"A point with $y = {{ '+' if y > 0 }}{{ y }}$ is added at ${{ target | vec }}$.",
        "moved": r"Point {{ point }} moves to ${{ target | vec }}$.",
        "method": r"""
            Work out $y f$ at the new position. If it is at least 1, the old margin is still allowed, and it stays the
            best unless a support vector has left. If it is below 1 while all the support vectors stay in place, the
            margin must narrow, unless the convex hulls of the two classes now meet. Then there is no solution.
        """,
    },
    effect={
        "same": "The margin stays the same.",
        "narrower": "The margin gets narrower.",
        "wider": "The margin gets wider.",
        "unsolvable": "The problem has no solution.",
    },
    because={
        "same": r"There $y f = {{ level }} \geq 1$, and all three support vectors are in place, so nothing changes.",
        "narrower": r"""There $y f = {{ level }} < 1$, so it breaks its constraint. The hulls are still apart, so a
            narrower margin fits between them.""",
        "wider": r"""It was one of the three support vectors, and now has $y f = {{ level }} > 1$. The other two cannot
            hold the margin alone, so it widens.""",
        "unsolvable": "That lies inside the convex hull of the other class, so no line separates the classes.",
    },
    removal={
        "ask": "Which points would, if removed on their own, leave a wider margin?",
        "method": """
            The margin is as wide as the shortest link between the convex hulls of the two classes, and such a link is
            perpendicular to the margin lines. Each hull touches its margin line in one point or along an edge. So remove
            each point in turn, and see whether a perpendicular still joins the two hulls where they touch their lines.
        """,
        "needed": "Without it, no perpendicular joins the hulls on the margin lines, so the hulls are farther apart.",
        "spare": "It is on a margin line, but without it a perpendicular still joins the hulls there.",
        "outside": "It lies beyond its margin line, so it plays no part in holding the margin.",
        "edge": "edge of a hull",
        "link": "a shortest link",
        "ring": "holds the margin",
    },
    scaling={
        "ask": r"Every point $\mathbf{x}$ is replaced by ${{ factor }}\,\mathbf{x}$. Find the new width of the margin.",
        "working": r"""
            The support vectors must keep $y f = 1$, so $\weights$ is divided by {{ factor }}, and the width
            $2 / \|\weights\|$ is multiplied by it:
            $${{ factor }} \cdot \frac{2}{\sqrt{ {{ w | squares }} }} = {{ answer }}.$$
        """,
        "unchanged": r"Keeps the old width: $2 / \sqrt{ {{ w | squares }} } = {{ answer }}$.",
        "inverted": r"""Scales $\weights$ in the same way as the points:
            $2 / ({{ factor }} \cdot \sqrt{ {{ w | squares }} }) = {{ answer }}$.""",
        "half": r"""Measures from the boundary to one margin line:
            ${{ factor }} / \sqrt{ {{ w | squares }} } = {{ answer }}$.""",
    },
    bias={
        "ask": r"""Find the bias $\offset$ after every point $\mathbf{x}$ is replaced by
            ${{ shrink }}\,\mathbf{x} + {{ shift | vec }}$.""",
        "working": r"""
            The boundary moves with the points, and the support vectors must keep $y f = 1$. So every point keeps its
            score. The scaling therefore divides $\weights$ by {{ shrink }} and leaves the bias alone. The shift then adds
            its dot product with the new weights to every score, and the bias must take that away again:
            $${{ b }} - ({{ w | products(shift) }}) / {{ shrink }} = {{ answer }}.$$
        """,
        "same_weights": r"""Moves the boundary but keeps $\weights$, so that the support vectors no longer have $y f = 1$:
            ${{ shrink }} \cdot {{ b | paren }} - ({{ w | products(shift) }}) = {{ answer }}$.""",
        "old_weights": r"""Makes up for the shift with the old weights:
            ${{ b }} - ({{ w | products(shift) }}) = {{ answer }}$.""",
        "added": r"""Adds the effect of the shift instead of taking it away:
            ${{ b }} + ({{ w | products(shift) }}) / {{ shrink }} = {{ answer }}$.""",
    },
    multiplier={
        "ask": r"""Point P has the Lagrange multiplier $\alpha = {{ alpha }}$. Find its multiplier after every point
            $\mathbf{x}$ is replaced by ${{ shrink }}\,\mathbf{x} + {{ shift | vec }}$.""",
        "working": r"""
            The shift changes only the bias, and the scaling divides $\weights$ by {{ shrink }}. In
            $\weights = \sum_i \alpha_i y_i \mathbf{x}_i$ the shift cancels, since $\sum_i \alpha_i y_i = 0$, and each
            $\mathbf{x}_i$ is multiplied by {{ shrink }}. So each multiplier is divided by {{ shrink }} twice:
            $${{ alpha }} / {{ shrink }}^2 = {{ answer }}.$$
        """,
        "unchanged": "Keeps the multiplier, because the support vectors stay the same.",
        "once": r"Scales the multiplier in the same way as $\weights$: ${{ alpha }} / {{ shrink }} = {{ answer }}$.",
        "as_points": r"""Scales the multiplier in the same way as the points:
            ${{ alpha }} \cdot {{ shrink }} = {{ answer }}$.""",
    },
)
COUNT = 10
# None of these bands is among `_grid.BANDS`, whose weights other types ask for and this one would print.
# Those with room for a point inside the margin, and for both hulls outside it.
ROOMY_BANDS = (Band((1, 1), 4), Band((1, 1), 5), Band((1, 2), 4), Band((1, 4), 8), Band((3, 4), 10))
# Those whose margin lines pass through many lattice points, none of them exactly opposite one on the other line.
CROWDED_BANDS = (Band((1, 1), 5), Band((1, 2), 4))
# Relative to the width. It admits a norm that was rounded to two decimals.
WIDTH_TOLERANCE = 0.01
SHRINKS = (0.2, 0.25, 0.3, 0.4, 0.6, 0.8)
SHIFTS = (-3, -2, -1, 1, 2, 3, 4)


def given_of(layout: Layout) -> dict[str, Any]:
    return {"w": layout.f.w, "b": layout.f.b}


def single_changes(draw: qg.Draw, is_move: bool) -> qg.Draft:
    effects = [name for name in TEXT.effect if is_move or name != "wider"]
    kinds = draw.shuffled(kind for aim in effects for kind in _changes.kinds_of(aim, is_move))[:3]
    layout = _grid.lay_out(draw, ROOMY_BANDS, COUNT)
    taken = layout.points
    names: dict[int, str] = {}
    key = {}
    reasons = []
    pointers: list[qg.Mark] = [_hulls.outlines(layout.points, layout.labels)]
    for kind in kinds:
        change = _changes.change_of(draw, kind, layout, taken, is_move)
        taken = np.vstack([taken, change.target])
        if change.source is None:
            item = TEXT.change.added(y=2 * change.label - 1, target=change.target)
            pointers.append(qg.Points([change.target], "start", group=change.label, reveal=True))
        else:
            name = names.setdefault(change.source, "PQR"[len(names)])
            item = TEXT.change.moved(point=name, target=change.target)
            pointers.append(qg.Arrow(layout.points[change.source], change.target, "accent", reveal=True))
        effect = _changes.effect(layout, *change.applied(layout))
        key[item] = TEXT.effect[effect]
        reasons.append(qg.sentences(item, TEXT.because[effect](level=change.level(layout.f))))

    options = [TEXT.effect[name] for name in effects]
    working = qg.paragraphs(TEXT.change.method, *reasons)
    part = qg.matching(TEXT.change.ask, key, options, explain=working, points=2, check=effects_by_solving_again)
    classes = layout.classes([names.get(index, "") for index in range(COUNT)])
    figure = _grid.figure([*classes, *layout.lines(shows=1), *pointers])
    return qg.Draft([part], figure, given=given_of(layout), work={"width": layout.f.width})


def printed_optimum(shown: qg.Shown) -> tuple[list[Example], _exact.Separator]:
    examples = _exact.examples_in(shown.panel)
    f = _exact.printed_separator(shown)
    assert f == _exact.hard_margin(examples), "the printed weights and bias are not optimal"
    return examples, f


def exact_effect(old: _exact.Separator, changed: list[Example]) -> str:
    new = _exact.hard_margin(changed)
    if new is None:
        return "unsolvable"
    if new == old:
        return "same"
    assert new.squared_norm != old.squared_norm, "the margin moves but keeps its width"
    return "wider" if new.squared_norm < old.squared_norm else "narrower"


def effects_by_solving_again(shown: qg.Shown) -> qg.Computed:
    examples, f = printed_optimum(shown)
    effects = {}
    for item in shown.part.items:
        x1, x2 = map(int, item.values["target"])
        if item.name == "added":
            changed = [*examples, Example("", x1, x2, int(item.values["y"]))]
        else:
            changed = [one._replace(x1=x1, x2=x2) if one.name == item.values["point"] else one for one in examples]
        effects[item] = TEXT.effect[exact_effect(f, changed)]
    return qg.Computed(effects)


def removals(draw: qg.Draw) -> qg.Draft:
    """Five points lie on the margin lines, and only one or two of them are needed."""
    count = 8
    names = qg.Candidates(draw, range(count))
    needed_count = draw.per_entry([1, 2])
    layout = _grid.lay_out(draw, CROWDED_BANDS, count, spare=2)
    on_lines = np.flatnonzero(layout.levels == 1).tolist()
    needed = [index for index in on_lines if effect_of_removing(layout, index) == "wider"]
    qg.require(len(needed) == needed_count, "another number of points holds the margin")

    why = dict.fromkeys(range(count), TEXT.removal.outside)
    why |= dict.fromkeys(on_lines, TEXT.removal.spare)
    why |= dict.fromkeys(needed, TEXT.removal.needed)
    part = names.pick_all(
        TEXT.removal.ask, needed, why, explain=TEXT.removal.method, points=2, check=removals_by_solving_again
    )
    sides = [sorted(layout.points[(layout.levels == 1) & (layout.labels == label)].tolist()) for label in (0, 1)]
    drawn: list[qg.Mark] = [
        *layout.classes(list(names.letters.values())),
        *layout.lines(shows=2),
        qg.Lines([side for side in sides if len(side) > 1], "accent", legend=TEXT.removal.edge, reveal=True),
        shortest_link(layout),
        qg.Points(layout.points[needed], "ring", legend=TEXT.removal.ring, reveal=True),
    ]
    return qg.Draft([part], _grid.figure(drawn), given=given_of(layout), work={"width": layout.f.width})


def shortest_link(layout: Layout) -> qg.Lines:
    """Across the margin, in the middle of the range over which the two hulls face each other."""
    w = layout.f.w
    b = layout.f.b
    along = np.array([-w[1], w[0]])
    places = [layout.points[(layout.levels == 1) & (layout.labels == label)] @ along for label in (0, 1)]
    middle = (max(map(min, places)) + min(map(max, places))) / 2
    ends = [(middle * along + (level - b) * w) / (w @ w) for level in (-1, 1)]
    return qg.Lines([ends], "dotted", legend=TEXT.removal.link, reveal=True)


def effect_of_removing(layout: Layout, index: int) -> str:
    return _changes.effect(layout, np.delete(layout.points, index, axis=0), np.delete(layout.labels, index))


def removals_by_solving_again(shown: qg.Shown) -> qg.Computed:
    examples, f = printed_optimum(shown)
    effects = {gone.name: exact_effect(f, [one for one in examples if one != gone]) for gone in examples}
    return qg.Computed([name for name, effect in effects.items() if effect == "wider"])


def multiplier_part(f: Score, shrink: float) -> qg.Ask:
    """About the lone support vector. The multipliers add up to ‖w‖², and those of each class to half of that."""
    alpha = round(float(f.w @ f.w) / 2, 6)
    qg.require(alpha == round(alpha, 4), "the multiplier has too many decimals")
    require_fraction(alpha / shrink**2)
    text = TEXT.multiplier
    numbers = {"alpha": alpha, "shrink": shrink}
    slips = {text.unchanged: alpha, text.once(**numbers): alpha / shrink, text.as_points(**numbers): alpha * shrink}
    working = text.working(**numbers)
    return qg.numeric(text.ask(**numbers), alpha / shrink**2, slips=slips, explain=working, check=exact_multiplier)


def rescalings(draw: qg.Draw) -> qg.Draft:
    factor = draw.pick([0.4, 1.5, 2.5, 3, 4])
    layout = _grid.lay_out(draw, ROOMY_BANDS, COUNT)
    shift = draw.rng.choice(SHIFTS, 2)
    points, labels, f = layout

    width = Score.of(classifiers.svm(factor * points, labels)).width
    require_fraction(width)
    scaling = qg.numeric(
        TEXT.scaling.ask,
        width,
        tolerance=max(0.02, round(WIDTH_TOLERANCE * width, 2)),
        slips={TEXT.scaling.unchanged: f.width, TEXT.scaling.inverted: f.width / factor, TEXT.scaling.half: width / 2},
        explain=TEXT.scaling.working,
        check=exact_width,
    )
    parts = [scaling, multiplier_part(f, draw.pick(SHRINKS))]
    given = given_of(layout) | {"factor": factor, "shift": shift}
    return qg.Draft(parts, figure_with_p(layout), given=given, work={"width": f.width})


def figure_with_p(layout: Layout) -> qg.Figure:
    return _grid.figure([*layout.classes(["P"] + [""] * (COUNT - 1)), *layout.lines(shows=1)])


def new_units(draw: qg.Draw) -> qg.Draft:
    """Geometry gives the new boundary, but only the SVM's own scaling gives its bias and its multipliers."""
    layout = _grid.lay_out(draw, ROOMY_BANDS, COUNT)
    shrink = draw.pick(SHRINKS)
    shift = draw.rng.choice(SHIFTS, 2)
    f = layout.f
    step = f.w @ shift
    new_bias = f.b - step / shrink
    require_fraction(new_bias)
    text = TEXT.bias
    slips = {text.same_weights: shrink * f.b - step, text.old_weights: f.b - step, text.added: f.b + step / shrink}
    bias = qg.numeric(text.ask, new_bias, symbol=r"\offset", slips=slips, explain=text.working, check=exact_bias)
    given = given_of(layout) | {"shrink": shrink, "shift": shift}
    parts = [bias, multiplier_part(f, shrink)]
    return qg.Draft(parts, figure_with_p(layout), given=given, work={"width": f.width}, stem=TEXT.one_change)


def exact_width(shown: qg.Shown) -> qg.Computed:
    """The points are scaled by the factor's numerator alone, so that their coordinates stay whole."""
    examples, _ = printed_optimum(shown)
    numerator, denominator = rounding.exact(shown["factor"]).as_integer_ratio()
    f = _exact.solved([one._replace(x1=numerator * one.x1, x2=numerator * one.x2) for one in examples])
    return qg.Computed(2 / sqrt(f.squared_norm) / denominator)


def moved_examples(shown: qg.Shown) -> list[Example]:
    examples, _ = printed_optimum(shown)
    shrink = rounding.exact(shown["shrink"])
    step1, step2 = map(int, shown["shift"])
    return [one._replace(x1=shrink * one.x1 + step1, x2=shrink * one.x2 + step2) for one in examples]  # type: ignore[arg-type]


def exact_bias(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(float(_exact.solved(moved_examples(shown)).b))


def exact_multiplier(shown: qg.Shown) -> qg.Computed:
    moved = moved_examples(shown)
    alphas = _exact.multipliers(moved, _exact.solved(moved))
    assert alphas, "the multipliers are not unique"
    (alpha,) = (alpha for one, alpha in zip(moved, alphas, strict=True) if one.name == "P")
    return qg.Computed(float(alpha))


@qg.question_type("svm.perturb", TEXT, style="calculation", minutes=4, deep=["new-units"])
def perturb(draw: qg.Draw, *, ask: Literal["move", "add", "remove", "rescale", "new-units"]) -> qg.Draft:
    if ask == "new-units":
        return new_units(draw)
    if ask == "remove":
        return removals(draw)
    if ask == "rescale":
        return rescalings(draw)
    return single_changes(draw, is_move=ask == "move")
