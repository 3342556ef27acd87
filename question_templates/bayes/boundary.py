from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.em import Mixture
from question_templates.bayes import _classes
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = rf"""
{_classes.RULE}. Here the priors are equal and both class densities are Gaussian. {_classes.ELLIPSES}
Both axes have the same scale.
"""
SOLUTION = """
With equal covariances the quadratic terms cancel, so the boundary is a straight line through the midpoint of the means.
Join the means: where that segment crosses an ellipse, the ellipse's tangent is parallel to the boundary. For circles,
it is at a right angle to the segment. If one class is tighter in every direction, the wider one wins far from both
means, so the boundary bends around the tighter class.

In panel {{ key }}, {{ cause }}, and the boundary {{ effect }}.
"""
CAUSES = {
    "round": "the covariances are equal and spherical",
    "slanted": "the covariances are equal and slanted",
    "tight 1": "class 1 is the tighter",
    "tight 2": "class 2 is the tighter",
}
EFFECTS = {
    "round": "is the perpendicular bisector of the means",
    "slanted": "is a straight line at a slant to the segment between the means",
    "tight 1": "bends around class 1",
    "tight 2": "bends around class 2",
}
PROMPTS = {
    "boundary": "The panels show the same two classes. Which one shows their decision boundary?",
    "covariances": "The panels show the same decision boundary. Which pair of classes produces it?",
}
VIEW = qg.View((-4.4, 4.4), (-4.4, 4.4), (41, 41))
STRAIGHT_MM = 0.3


def four_cases(draw: qg.Draw) -> dict[str, Mixture]:
    angle, stretch = draw.rng.uniform(0, 360), draw.key([1.0, 1.3])
    tilt = angle + draw.pick([-1, 1]) * draw.rng.uniform(35, 50)
    means = np.round(np.outer([-1, 1], geometry.direction(angle)) * draw.rng.uniform(1.55, 1.8), 2)
    sizes = draw.rng.uniform(0.65, 0.8), draw.rng.uniform(1.4, 1.6)
    tight, wide = (_classes.covariance((size * stretch, size / stretch), tilt) for size in sizes)
    pairs = {
        "round": [np.eye(2) * round(draw.rng.uniform(1.0, 1.5), 2)] * 2,
        "slanted": [_classes.covariance((draw.rng.uniform(1.7, 2.0), 0.75), tilt)] * 2,
        "tight 1": [tight, wide],
        "tight 2": [wide, tight],
    }
    return {case: Mixture(np.array([0.5, 0.5]), means, np.array(pair)) for case, pair in pairs.items()}


@qg.question_type(
    "bayes.boundary",
    title="The Bayes boundary from class covariances",
    stem=STEM,
    solution=SOLUTION,
    hint="Are the two ellipses alike? If they are not, which class is the more probable far from both means?",
)
def boundary(draw: qg.Draw, *, ask: Literal["boundary", "covariances"]) -> qg.Draft:
    true, shown = draw.key(CAUSES), dict(zip("ABCD", draw.shuffled(CAUSES), strict=True))
    cases = four_cases(draw)
    panels, options = [], {}
    for letter, case in shown.items():
        ellipses, line = (true, case) if ask == "boundary" else (case, true)
        marks = [*_classes.densities(cases[ellipses]), _classes.boundary(VIEW, cases[line])]
        if case != true and ask == "covariances":
            marks.append(
                qg.Lines(_classes.boundary(VIEW, cases[case]).paths, "accent", legend="true boundary", reveal=True)
            )
        panels.append(qg.Panel(VIEW, marks, letter, note="correct" if case == true else ""))
        options[letter] = (
            f"Its boundary {EFFECTS[line]}, which happens when {CAUSES[line]}."
            if ask == "boundary"
            else f"Here {CAUSES[ellipses]}, so the true boundary {EFFECTS[ellipses]}."
        )
    key = next(letter for letter, case in shown.items() if case == true)
    return qg.Draft(
        [qg.choice(PROMPTS[ask], options | {key: ""}, key)],
        qg.Figure(panels, "Two Gaussian classes and a line or curve between them, in four versions."),
        work={"key": key, "cause": CAUSES[true], "effect": EFFECTS[true]},
    )


def crossing(path: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Where a path crosses the segment between the means, and its direction there."""
    points = geometry.resample(path, 0.2)
    index = int(geometry.nearest_distances(points[1:-1], geometry.resample(means, 0.2)).argmin())
    return points[index + 1], points[index + 2] - points[index]


def read_panel(panel: qg.Panel) -> tuple[bool, list[qg.Margin]]:
    """Whether the boundary suits the ellipses, and how plainly."""
    means = panel.view.mm(np.vstack([panel.points(group=group) for group in range(2)]))
    outlines = [panel.view.mm(panel.find(qg.Ellipse, group=group)[0].outline()) for group in range(2)]
    sizes = [geometry.length(outline) for outline in outlines]
    path = panel.view.mm(max(panel.paths(), key=geometry.length))
    place, along = crossing(path, means)
    tangent = np.array([place, place + along])
    depths, sides = geometry.distances_to_line(path, tangent), geometry.distances_to_line(means, tangent)
    bend = depths[np.abs(depths).argmax()]
    curved, unequal = abs(bend) > STRAIGHT_MM, max(sizes) / min(sizes) > 1.01
    margins = [qg.Margin("mm of bend", abs(bend), 5)] * int(curved)
    margins += [qg.Margin("ratio of the ellipses' sizes", max(sizes) / min(sizes), 1.5)] * unequal
    if curved or unequal:
        return bool(curved and unequal and bend * sides[np.argmin(sizes)] > 0), margins
    angle = geometry.angle_between(along, crossing(outlines[0], means)[1])
    return angle < 6, [] if angle < 6 else [qg.Margin("degrees between the straight lines", angle, 25)]


@boundary.verifier
def by_bend_and_lean(shown: qg.Shown) -> qg.Seen:
    readings = {label: read_panel(panel) for label, panel in shown.panels.items()}
    margins = [margin for _, found in readings.values() for margin in found]
    return qg.Seen("".join(label for label, (suits, _) in readings.items() if suits), *margins)
