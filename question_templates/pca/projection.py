from typing import Literal

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks
from quizgen.kit.components import COMPASS, cloud_on_paper, principal, spread

from . import _sketches
from ._axes import line_through, revealed_axis
from ._telling_points import LEAST_LEAD_RATIO, real_cloud, telling_points, tilted_cloud

TEXT = qg.Messages(
    title="Points projected onto a principal component",
    plot={
        "same": "The plot shows a dataset with four of its points named. Both axes have the same scale.",
        "different": """The plot shows a dataset with four of its points named. The two features are in different
            units, so the axes have different scales.""",
    },
    stem="""Each of the panels A to D shows the order of the named points after projection onto one direction. A
        direction and its opposite count as the same.""",
    hint="Sketch the component through the mean, and drop a perpendicular onto it from each named point.",
    alt="A cloud with four named points, and four orders of those points along a line.",
    strip={
        "first": "Which panel shows the projection onto the **first** principal component?",
        "second": "Which panel shows the projection onto the **second** principal component?",
        "unscaled": """PCA is applied without standardising the features. Which panel shows the projection onto the
            **first** principal component?""",
    },
    unscaled={
        "look": r"""PCA sees the numbers, and not the picture. By the ticks, $x_{{ wide }}$ spreads {{ factor }} times as
            far as the other feature, so it has ${{ factor }}^2$ times the variance. The first component therefore lies
            almost along the $x_{{ wide }}$ axis. Along it, the points come in the order {{ order | listing }}, or the
            reverse. Only panel {{ key }} has this order.""",
        "first": "This is the order along the long axis as drawn, which is the first component only after standardising.",
        "second": "This is the order across the long axis as drawn, which is the second component after standardising.",
        "narrow": "This is the order along the feature with the far smaller variance.",
        "standardised": """The cloud is drawn with equal spread along both axes, so the plot already has the shape of the standardised
            data, whose second component runs through the mean, at a right angle to the long axis as drawn.""",
        "along": "along",
        "across": "across",
        "axis": "second component after standardising",
    },
    look={
        "first": "The first component runs through the mean, along the long axis of the cloud.",
        "second": "The second component runs through the mean, at a right angle to the long axis of the cloud.",
    },
    stripes="Take the stripes as one cloud: it spreads more from stripe to stripe than along them.",
    feet="""Drop a perpendicular onto the component from each named point. Their feet come in the order {{ order | listing }}, or
        the reverse, since the sign of a component is arbitrary. Only panel {{ key }} has this order.""",
    why={
        "first": "This is the order along the long axis, which is the first component.",
        "second": "This is the order across the long axis, which is the second component.",
        "x1": "This is the order along the horizontal axis, $x_1$.",
        "x2": "This is the order along the vertical axis, $x_2$.",
    },
    note={"first": "PC 1", "second": "PC 2", "x1": "$x_1$", "x2": "$x_2$"},
    error={
        "first": "Only the **first** component is kept. Which named point has the largest reconstruction error?",
        "second": "Only the **second** component is kept. Which named point has the largest reconstruction error?",
        "standardised": """Now both features are standardised, PCA is run again, and only the **second** component is
            kept. Which named point has the largest reconstruction error, in standardised units?""",
    },
    error_working="""A point is reconstructed at the foot of its perpendicular, so its error is its distance from the
        line of the component. Of the named points, {{ worst }} has the longest perpendicular.""",
    error_why={
        "farthest": "It lies far from the mean, but distance along the kept component is not an error.",
        "nearer": "Its perpendicular is {{ percent }}% as long as that of {{ worst }}.",
    },
    perpendicular="reconstruction error",
    order="order",
    sketch={
        "ask": """PCA is applied to this other dataset, whose axes have the same scale, and only the first component is kept.
            Draw the line on which all reconstructions lie, and mark those of U and V.""",
        "alt": "A slanted cloud of points, with a named point on either side of it.",
        "explain": """The reconstructions lie on the line through the mean along the first component. Each is the point of
            that line nearest to the original: the foot of the perpendicular, and not the point straight above or below.""",
        "rubric": {
            "line": "The line runs along the cloud, within 15° of the model, and within 5 mm of it at the middle of the cloud.",
            "feet": "Both marks lie on the student's line, at the feet of the perpendiculars from U and V (within 15°).",
        },
    },
)
NAMES = "PQRS"
# What catches the eye mostly runs along the component that is not asked for.
SHAPES = {
    "first": ("stripes", "stripes", "stripes", "ellipse"),
    "second": ("ellipse", "band", "groups"),
    "unscaled": ("ellipse", "band", "groups"),
}
# How many times as far one feature spreads as the other, where their units differ.
FACTORS = (10, 20)
DIRECTIONS = ("first", "second", "x1", "x2")
STRIP = qg.View((-1, 1), (-0.5, 3.5), (16, 40))


def with_names(xy: Floats) -> list[qg.Points]:
    return [qg.Points(xy[group], "centre", group=group, names=[name]) for group, name in enumerate(NAMES)]


def strip(view: qg.View, heights: Floats, note: str) -> qg.Panel:
    """Evenly spaced, since the true spacing would single out the asked component."""
    places = heights.argsort().argsort()
    line = qg.Lines([[(0, y) for y in STRIP.ylim]], "guide")
    return qg.Panel(view, [line, *with_names(np.column_stack([np.zeros(len(NAMES)), places]))], note=note)


def named_on_paper(panel: qg.Panel) -> Floats:
    """P, Q, R and S, in millimetres from the mean of all the points."""
    return np.asarray(panel.view.mm(panel.points("centre")) - cloud_on_paper(panel).mean(axis=0))


def strip_by_order(shown: qg.Shown) -> qg.Seen:
    """For each strip, find the directions along which the named points come in its order."""
    cloud = spread(shown.panel)
    if shown.part.prompt.name == "unscaled":
        # The cloud fills its panel both ways, so the axis with the wider range of ticks has nearly all the variance.
        axis = np.eye(2)[np.argmin(shown.panel.view.scale)]
    else:
        along, across = cloud.axes
        axis = across if shown.part.prompt.name == "second" else along
    spots = named_on_paper(shown.panel)
    orders = (spots @ COMPASS.T).argsort(axis=0).T
    angles = np.degrees(np.arccos(np.abs(COMPASS @ axis).clip(max=1)))
    turns = {}
    for label, panel in shown.panels.items():
        order = named_on_paper(panel)[:, 1].argsort()
        fits = (orders == order).all(axis=1) | (orders == order[::-1]).all(axis=1)
        turns[label] = angles[fits].min(initial=90)
    nearest, rival, *_ = sorted(turns, key=turns.__getitem__)
    return qg.Seen(
        nearest,
        cloud.margin(),
        qg.Margin("mm between the projected points", np.diff(np.sort(spots @ axis)).min(), 2.5),
        qg.Margin("degrees to a direction that fits a wrong panel", turns[rival], 15),
    )


def error_part(ask: str, worst: str, errors: dict[str, float], farthest: str) -> qg.Ask:
    options = {
        name: TEXT.error_why.nearer(percent=round(100 * error / errors[worst])) for name, error in errors.items()
    }
    options |= {farthest: TEXT.error_why.farthest, worst: ""}
    prompt = TEXT.error.standardised if ask == "unscaled" else TEXT.error[ask]
    remarks = [TEXT.unscaled.standardised] if ask == "unscaled" else []
    explain = qg.sentences(*remarks, TEXT.error_working)
    return qg.choice(prompt, options, worst, first_letter="P", explain=explain, check=error_by_ruler)


def error_by_ruler(shown: qg.Shown) -> qg.Seen:
    along, across = spread(shown.panel).axes
    dropped = across if shown.part.prompt.name == "first" else along
    distances = np.abs(named_on_paper(shown.panel) @ dropped)
    runner_up, largest = np.sort(distances)[-2:]
    return qg.Seen(
        NAMES[distances.argmax()],
        qg.Margin("lead in distance from the line, mm", largest - runner_up, 4),
        qg.Margin("lead in distance from the line, ratio", largest / runner_up, LEAST_LEAD_RATIO),
    )


def strip_part(strips: qg.Candidates, ask: str, shape: str) -> qg.Ask:
    why = {name: TEXT.why[name] for name in DIRECTIONS if name != ask}
    remarks = [TEXT.stripes] if shape == "stripes" else []
    explain = qg.sentences(*remarks, TEXT.look[ask], TEXT.feet)
    return strips.pick_one(TEXT.strip[ask], ask, why, explain=explain, check=strip_by_order)


def unscaled_part(strips: qg.Candidates, key: str, units: Floats) -> qg.Ask:
    text = TEXT.unscaled
    why = {"first": text.first, "second": text.second, "x2" if key == "x1" else "x1": text.narrow}
    explain = text.look(wide=int(units.argmax()) + 1, factor=int(units.max()))
    return strips.pick_one(TEXT.strip.unscaled, key, why, explain=explain, check=strip_by_order)


def plot(points: Floats, named: list[int], feet: Floats, axis: qg.Lines, units: Floats) -> qg.Panel:
    """The `units` change the ticks, and leave the picture as it is."""
    even = qg.View.around(points, (58, 58), pad=0.05, axes="ticks", labels=marks.AXES)
    xlim, ylim = np.multiply([even.xlim, even.ylim], units[:, None]).tolist()
    view = attrs.evolve(even, xlim=tuple(xlim), ylim=tuple(ylim), step=tuple(units.tolist()))
    others = qg.Points(np.delete(points, named, axis=0) * units, "faint")
    perpendiculars = np.stack([points[named], feet[named]], axis=1) * units
    errors = qg.Lines(perpendiculars, "dashed", legend=TEXT.perpendicular, reveal=True)
    return qg.Panel(view, [others, *with_names(points[named] * units), axis, errors])


@qg.question_type("pca.projection", TEXT, minutes=3, deep=["unscaled"], data="points", data_forms=["first", "second"])
def projection(draw: qg.Draw, *, ask: Literal["first", "second", "unscaled"]) -> qg.Draft:
    strips = qg.Candidates(draw, DIRECTIONS)
    names = draw.shuffled(NAMES)
    shape = draw.per_entry(SHAPES[ask])
    # Where the first component is kept, the worst point is the one that anyone sees off the trend.
    kept = "first" if ask == "first" else "second"
    if draw.data:
        shape = "real"
        points = real_cloud(draw)
    else:
        points = tilted_cloud(draw, shape)
    if ask == "unscaled":
        # With equal spreads on paper, the picture is that of the standardised data.
        points = np.round(points * points.std(axis=0).mean() / points.std(axis=0), 2)
    fit = principal(points)
    axes = dict(zip(DIRECTIONS, [*fit.axes, *np.eye(2)], strict=True))
    along = np.column_stack([points @ axis * draw.pick([1, -1]) for axis in axes.values()])
    heights = along / np.ptp(along, axis=0)
    feet = fit.mean + np.outer((points - fit.mean) @ axes[kept], axes[kept])
    errors = np.hypot(*(points - feet).T)
    distances = np.hypot(*(points - fit.mean).T)
    chosen = telling_points(draw.rng, heights, errors, distances)
    named = dict(zip(names, chosen, strict=True))
    by_name = [named[name] for name in NAMES]

    notes = {name: TEXT.note[name] for name in DIRECTIONS}
    if ask == "unscaled":
        units = np.array(draw.shuffled([1.0, draw.key(FACTORS)]))
        key = ("x1", "x2")[np.abs(principal(points * units).axes[0]).argmax()]
        first_part = unscaled_part(strips, key, units)
        notes |= {"first": TEXT.unscaled.along, "second": TEXT.unscaled.across}
        axis = qg.Lines([line_through(fit.mean, axes[kept]) * units], "accent", legend=TEXT.unscaled.axis, reveal=True)
    else:
        units = np.ones(2)
        key = kept
        first_part = strip_part(strips, ask, shape)
        axis = revealed_axis(fit.mean, axes[kept], kept)
    order = sorted(NAMES, key=lambda name: points[named[name]] @ axes[key])
    qg.require("".join(order) not in (NAMES, NAMES[::-1]), "the answer is in alphabetical order")

    # An unnamed axis would get the name of a feature.
    view = attrs.evolve(STRIP, labels=(TEXT.order, "")) if draw.data else STRIP
    pictures = {name: strip(view, heights[by_name, column], notes[name]) for column, name in enumerate(DIRECTIONS)}
    own_errors = {name: errors[named[name]] for name in NAMES}
    work = {
        "key": strips[key],
        "worst": names[0],
        "order": order,
        # For an instructor's own wording.
        "errors": [f"{error:.1f} ({name})" for name, error in own_errors.items()],
    }
    return qg.Draft(
        [first_part, error_part(ask, names[0], own_errors, names[distances[chosen].argmax()])],
        qg.Figure([plot(points, by_name, feet, axis, units), *strips.panels(pictures)], TEXT.alt),
        work=work,
        sketch=lambda: _sketches.reconstructions(draw, TEXT.sketch),
        stem=qg.sentences(TEXT.plot.different if ask == "unscaled" else TEXT.plot.same, TEXT.stem),
    )
