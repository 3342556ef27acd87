from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, datasets, geometry, marks
from quizgen.kit.components import principal, spread

from ._axes import COMPONENT, line_through

TEXT = qg.Messages(
    title="Do the classes survive PCA?",
    stem="""Each panel shows a dataset with two classes, on axes of equal scale. PCA is applied to each dataset
        as a whole, to project it onto its first principal component.""",
    onto_second="""Each panel shows a dataset with two classes, on axes of equal scale. PCA is applied to each dataset
        as a whole, to project it onto its **second** principal component.""",
    hint="Ignore the classes while you find the component. Then slide every point onto it at a right angle.",
    alt="Four datasets, each with two classes.",
    ask={
        "separable": "In which dataset can one threshold on the projection **separate** the classes?",
        "mixed": "In which dataset can **no** threshold on the projection separate the classes?",
        "all-separable": "In which datasets can one threshold on the projection **separate** the classes?",
        "second": "In which datasets can one threshold on that projection separate the classes?",
    },
    across={
        "look": """PCA never sees the labels. In each panel, find the long axis of all the points together. The second
            component is perpendicular to it, so it tells only on which side of that axis a point lies, and how far.
            A threshold works only if a line parallel to the long axis divides the classes. A gap along that axis is
            lost, however wide it is.""",
        "separable": "The long axis runs between the classes, so each has one side of it to itself.",
        "mixed": "The classes lie at opposite ends of the long axis, and each reaches to both sides of it.",
    },
    look="""PCA never sees the labels. In each panel, find the long axis of all the points together, and slide every
        point onto it at a right angle, as the markers along the line show. A threshold works only if one class ends along that
        axis before the other begins. A separation perpendicular to the axis is lost.""",
    why={
        "parallel": {
            "separable": "The streaks are short and far apart, so the long axis leads from one to the other.",
            "mixed": "The streaks are long and close together, so the long axis runs along them, and they overlap on it.",
        },
        "four groups": {
            "separable": "Each class has one end of the long axis to itself.",
            "mixed": "Each end of the long axis has one group of each class, and the two land on each other.",
        },
        "curved": {
            "separable": "The long axis passes through both bends, which lie on opposite sides of the mean.",
            "mixed": "The long axis runs between the two curves, and both cover the same stretch of it.",
        },
        "tee": {
            "separable": "The long axis follows the stem of the T, so the bar lands beyond the stem's end.",
            "mixed": "The long axis follows the bar of the T, so the stem lands in the middle of the bar.",
        },
        "vee": {
            "separable": "The V is wide, so the long axis runs across it, and each arm lands on its own side.",
            "mixed": "The V is narrow, so the long axis runs between its arms, which land on each other.",
        },
    },
    note={"separable": "separable after PCA", "mixed": "mixed after PCA"},
    threshold="threshold",
    heading={"panel": "Panel", "verdict": "After PCA"},
)

Stroke = list[tuple[float, float]]


class Layout(NamedTuple):
    """The strokes along which each class lies, with the long axis about horizontal."""

    one: list[Stroke]
    other: list[Stroke]


def opposite(*strokes: Stroke) -> Layout:
    """The second class is the first, turned by half a circle."""
    return Layout(list(strokes), [[(-x, -y) for x, y in stroke] for stroke in strokes])


def mirrored(stroke: Stroke, signs: tuple[int, int]) -> Layout:
    return Layout([stroke], [[(signs[0] * x, signs[1] * y) for x, y in stroke]])


# Each panel has another kind of shape, and each kind comes with either verdict, so that none is the odd one out.
# Only its proportions decide. The classes that PCA mixes mostly have the wider gap, so that the tidiest is no guide.
LAYOUTS = {
    "parallel": {
        "separable": opposite([(-2.3, -1.1), (-1.2, 1.3)]),
        "mixed": opposite([(-3.6, 0.8), (2.7, 0.8)]),
    },
    "four groups": {
        "separable": opposite([(-3.3, 0.8), (-0.5, 0.8)], [(-3.3, -0.8), (-0.5, -0.8)]),
        "mixed": opposite([(-2.7, 0.6), (-2.7, 1.7)], [(2.7, 0.6), (2.7, 1.7)]),
    },
    "curved": {
        "separable": opposite([(-3.2, 1.3), (-1.2, 0.8), (-0.5, 0), (-1.2, -0.8), (-3.2, -1.3)]),
        "mixed": opposite([(-3.4, 1.4), (-1.2, 0.65), (1.2, 0.65), (3.4, 1.4)]),
    },
    "tee": {
        "separable": Layout([[(-3.4, 0), (1.2, 0)]], [[(2.2, -1.7), (2.2, 1.7)]]),
        "mixed": Layout([[(-3.9, -0.7), (3.9, -0.7)]], [[(0, 0), (0, 1.3)]]),
    },
    "vee": {
        "separable": mirrored([(-3.2, -1.4), (-0.5, 1.4)], (-1, 1)),
        "mixed": mirrored([(-3.3, 0.5), (3.3, 1.25)], (1, -1)),
    },
}


def pulled_apart(layout: Layout) -> Layout:
    """Along the long axis, until the classes lie farther apart than any that the second component separates."""
    left = [[(x - 0.9, y) for x, y in stroke] for stroke in layout.one]
    right = [[(x + 0.9, y) for x, y in stroke] for stroke in layout.other]
    return Layout(left, right)


# What the first component mixes, the second separates. Only the T leaves too narrow a gap for that.
ON_THE_SECOND = {
    shape: {"separable": layouts["mixed"], "mixed": pulled_apart(layouts["separable"])}
    for shape, layouts in LAYOUTS.items()
    if shape != "tee"
}
VIEW = qg.View((-3.8, 3.8), (-3.8, 3.8), (41, 41))
PER_CLASS = 24
JITTER = 0.2
REACH = 3.6
# Of the projected points from the component, in data units.
NUDGE = 0.1


def scattered(rng: np.random.Generator, strokes: list[Stroke]) -> Floats:
    paths = [np.array(stroke) for stroke in strokes]
    steps = PER_CLASS // len(paths) - 1
    points = np.vstack([geometry.resample(path, geometry.length(path) / steps) for path in paths])
    return np.asarray(points + rng.uniform(-JITTER, JITTER, points.shape))


def two_classes(rng: np.random.Generator, layout: Layout) -> datasets.Labelled:
    points, labels = datasets.turned(rng, datasets.labelled([scattered(rng, strokes) for strokes in layout]))
    # Off centre, so that the classes which cross the middle of their panel do not all look alike.
    slack = rng.uniform(0.2, 0.5)
    shift = slack * geometry.direction(rng.uniform(0, 360))
    return np.round(points * (REACH - slack) / np.hypot(*points.T).max() + shift, 2), labels


def picture(data: datasets.Labelled, planned: str, component: str) -> qg.Panel:
    points, labels = data
    fit = principal(points)
    kept, dropped = fit.axes if component == "first" else fit.axes[::-1]
    scores = (points - fit.mean) @ kept
    lower, upper = sorted((scores[labels == label] for label in (0, 1)), key=np.mean)
    verdict = "separable" if lower.max() < upper.min() else "mixed"
    qg.require(verdict == planned, "a layout does not project as planned")
    drawn: list[qg.Mark] = [*marks.classes(points, labels, marks.NUMBERED_CLASSES)]
    drawn.append(qg.Lines([line_through(fit.mean, kept)], "thin", legend=COMPONENT[component], reveal=True))
    feet = fit.mean + np.outer(scores, kept)
    for label in (0, 1):
        # Each class keeps to one side of the line, so that neither hides the other.
        side = np.sign((points[labels == label] - fit.mean).mean(axis=0) @ dropped) if verdict == "mixed" else 0
        drawn.append(qg.Points(feet[labels == label] + NUDGE * side * dropped, "faint", group=label, reveal=True))
    if verdict == "separable":
        cut = fit.mean + kept * (lower.max() + upper.min()) / 2
        drawn.append(qg.Lines([line_through(cut, dropped)], "dashed", legend=TEXT.threshold, reveal=True))
    return qg.Panel(VIEW, drawn, note=TEXT.note[verdict])


def fewest_errors(one: Floats, other: Floats) -> float:
    """The share of points on the wrong side of the best threshold."""
    thresholds = np.concatenate([one, other])[:, None]
    wrong = ((one > thresholds).sum(axis=1) + (other <= thresholds).sum(axis=1)) / len(thresholds)
    return float(np.minimum(wrong, 1 - wrong).min())


def by_trying_thresholds(shown: qg.Shown) -> qg.Seen:
    asked = shown.part.prompt.name
    found = []
    elongations = []
    margins = []
    for label, panel in shown.panels.items():
        cloud = spread(panel)
        along, across = cloud.axes
        axis = across if asked == "second" else along
        one, other = (panel.view.mm(panel.points(group=group)) @ axis for group in (0, 1))
        errors = fewest_errors(one, other)
        elongations.append(cloud.margin())
        if errors:
            margins.append(qg.Margin("share of errors in mixed classes", errors, 0.2))
        else:
            margins.append(qg.Margin("mm between separable classes", np.abs(one[:, None] - other).min(), 2.5))
        if bool(errors) == (asked == "mixed"):
            found.append(label)
    roundest = min(elongations, key=lambda margin: margin.measured)
    return qg.Seen("".join(found) if asked in ("separable", "mixed") else found, roundest, *margins)


@qg.question_type("pca.separability", TEXT, minutes=2, deep=["second"])
def separability(draw: qg.Draw, *, ask: Literal["separable", "mixed", "all-separable", "second"]) -> qg.Draft:
    separable_count = {"separable": 1, "mixed": 3}.get(ask, draw.per_entry([1, 2, 2, 3]))
    component, layouts = ("second", ON_THE_SECOND) if ask == "second" else ("first", LAYOUTS)
    shapes = draw.shuffled(layouts)[:4]
    verdicts = {shape: "separable" if place < separable_count else "mixed" for place, shape in enumerate(shapes)}
    panels = qg.Candidates(draw, shapes)
    pictures = {}
    for shape, verdict in verdicts.items():
        pictures[shape] = picture(two_classes(draw.rng, layouts[shape][verdict]), verdict, component)

    why = {shape: TEXT.why[shape][verdict] for shape, verdict in verdicts.items()}
    keys = [shape for shape, verdict in verdicts.items() if (verdict == "mixed") == (ask == "mixed")]
    if ask == "second":
        why = {shape: TEXT.across[verdict] for shape, verdict in verdicts.items()}
        part = panels.pick_all(TEXT.ask[ask], keys, why, explain=TEXT.across.look, check=by_trying_thresholds)
    elif ask == "all-separable":
        part = panels.pick_all(TEXT.ask[ask], keys, why, explain=TEXT.look, check=by_trying_thresholds)
    else:
        part = panels.pick_one(TEXT.ask[ask], keys[0], why, explain=TEXT.look, check=by_trying_thresholds)
    # For an instructor's own wording.
    rows = sorted([panels[shape], TEXT.note[verdict]] for shape, verdict in verdicts.items())
    table = [[TEXT.heading.panel, TEXT.heading.verdict], *rows]
    stem = TEXT.onto_second if ask == "second" else TEXT.stem
    return qg.Draft([part], qg.Figure(panels.panels(pictures), TEXT.alt), work={"table": table}, stem=stem)
