from typing import Literal

import attrs
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import quizgen as qg
from quizgen.kit import Floats, cues, datasets, geometry, marks
from quizgen.kit.claims import which_hold
from quizgen.kit.components import COMPASS, principal

from . import _fisher_by_hand

TEXT = qg.Messages(
    title="Fisher’s linear discriminant",
    stem="""The points of two classes are to be projected onto a line. Both axes have the same scale, and the arrows start at
        the overall mean. A direction and its opposite count as the same.""",
    hint="Fisher's criterion compares the gap between the projected means with the spread of the projections within each class.",
    alt="Two long, parallel clouds of points, with four arrows from their common mean.",
    joining="line through the means",
    fisher={
        "ask": "Which arrow is closest to the direction onto which **Fisher's linear discriminant** projects?",
        "working": """Fisher's criterion is the squared gap between the projected means, divided by the scatter of the projections
            within the classes. These classes are long and thin, so that scatter is tiny across them, and the best direction is
            nearly perpendicular to their long axis: arrow {{ best }}.""",
        "joining": "It is near the line through the means. The gap is large there, but so is the spread within each class.",
        "along": "It runs roughly along the classes, where the spread within them is largest.",
        "oblique": "It runs obliquely to the classes, and roughly across the line through the means, so the gap is small.",
    },
    pca={
        "ask": "Which arrow is closest to the **first principal component** of all the points?",
        "along": """PCA ignores the labels, and takes the direction in which all the points together spread most. Here the length of
            the classes contributes more to that than the gap between them: arrow {{ widest }}.""",
        "joining": """PCA ignores the labels, and takes the direction in which all the points together spread most. Here the gap
            between the classes contributes more to that than their length: arrow {{ widest }}.""",
        "less": r"The variance along it is about ${{ percent | dp(0) }}\%$ of that along arrow {{ widest }}.",
    },
    sketch={
        "ask": """The figure shows two other classes, at the same scale on both axes. Draw a solid line onto which Fisher's
            linear discriminant projects them. A classifier sets its threshold midway between the projected means. Draw its
            decision boundary as a dashed line.""",
        "alt": "Two long, parallel clouds of points.",
        "explain": """The classes are long and thin, so their projections scatter least across them. The best direction is
            nearly perpendicular to their long axis, and far from the line through the means. All points with the same
            projection lie on a line at a right angle to that direction, and the boundary is the one through the midpoint
            of the means.""",
        "rubric": {
            "direction": "The solid line is within about 20° of the one shown. Its position does not matter.",
            "boundary": """The dashed line is within about 15° of a right angle to the student's own solid line, and passes
                within about 3 mm of the midpoint of the means.""",
        },
    },
    projection="line of projection",
    theory="Which statements about Fisher's linear discriminant are true in general?",
    theory_explain="It maximises the between-class scatter of the projections relative to their within-class scatter.",
    claim={
        "rank": {
            "true": "With 3 classes and 10 features, it finds at most 2 useful directions.",
            "false": "With 3 classes and 10 features, it can find 3 useful directions.",
            "why": "Three means lie in a plane, so the between-class scatter has a rank of at most 2.",
        },
        "length": {
            "true": r"Doubling $\weights$ leaves the criterion unchanged.",
            "false": r"Doubling $\weights$ multiplies the criterion by four.",
            "why": "Numerator and denominator both grow by the factor four.",
        },
        "round": {
            "true": "For two spherical classes, it projects onto the line through their means.",
            "false": "For two classes of equal covariance, it projects onto the line through their means.",
            "why": """The difference of the means is multiplied by the inverse within-class scatter. A multiple of the identity
                keeps its direction, but other matrices in general turn it.""",
        },
        "boundary": {
            "true": "For two classes, its direction is perpendicular to the boundary of Gaussian LDA.",
            "false": "For two classes, its direction is parallel to the boundary of Gaussian LDA.",
            "why": "Gaussian LDA sets a threshold on the same projection, so the direction is the normal of its boundary.",
        },
        "regression": {
            "true": "For two classes, least squares on the labels (with a bias) gives its direction.",
            "false": "For two classes, the first principal component of the class means gives its direction.",
            "why": """Like the weights of least squares, its direction is the inverse within-class scatter times the difference of
                the means, and not that difference alone.""",
        },
        "shift": {
            "true": "Its direction stays the same if all the points are shifted by the same vector.",
            "false": "Its direction stays the same if the points of one class are shifted by the same vector.",
            "why": """A shift leaves the within-class scatter alone. The difference of the means stays the same only if all
                classes move together.""",
        },
        "singular": {
            "true": "With more features than points, the within-class scatter matrix is singular.",
            "false": "With more points than features, the between-class scatter matrix is invertible.",
            "why": "The rank of the within-class scatter is below the number of points, and that of the between-class scatter is below the number of classes.",
        },
        "same_means": {
            "true": "For two classes with the same mean, the criterion is zero in every direction.",
            "false": "For two classes with the same mean, it finds the direction in which their variances differ most.",
            "why": "The numerator is the squared gap between the projected means, and takes no account of the variances.",
        },
    },
)
# Four lines 45 degrees apart, so that none stands out.
ARROWS = ("across", "joining", "along", "oblique")
SIZE = 30
# Half the length of a class and the distance between the means, by the arrow that PCA then follows.
LAYOUTS = {"along": (4.0, 2.1), "joining": (2.2, 4.6)}
THICKNESS = 0.4
MOST_OFF = 13


def sample(draw: qg.Draw, widest: str) -> tuple[Floats, dict[str, Floats]]:
    """The points of both classes, and the heading of each arrow."""
    length, distance = LAYOUTS[widest]
    half_gap = distance / 2 * geometry.direction(draw.rng.uniform(44, 52))
    points = np.vstack([datasets.disc(draw.rng, SIZE, side * half_gap, (length, THICKNESS)) for side in (-1, 1)])
    turn = geometry.rotation(draw.rng.uniform(0, 360)) * [1, draw.pick([1, -1])]
    headings: dict[str, Floats] = {name: geometry.direction(90 - 45 * step) @ turn for step, name in enumerate(ARROWS)}
    return (points @ turn).round(3), headings


def closest(headings: dict[str, Floats], direction: Floats) -> str:
    name = min(headings, key=lambda name: geometry.angle_between(headings[name], direction))
    qg.require(geometry.angle_between(headings[name], direction) < MOST_OFF, "no arrow is near the direction")
    return name


def arrows_form(draw: qg.Draw) -> qg.Draft:
    arrows = qg.Candidates(draw, ARROWS)
    widest = draw.key(LAYOUTS)
    points, headings = sample(draw, widest)
    labels = np.repeat([0, 1], SIZE)
    best = closest(headings, LinearDiscriminantAnalysis(solver="eigen").fit(points, labels).scalings_[:, 0])
    first_component = closest(headings, principal(points).axes[0])
    qg.require(best == "across" and first_component == widest, "a direction is not as planned")
    fisher = arrows.pick_one(TEXT.fisher.ask, best, TEXT.fisher, explain=TEXT.fisher.working, check=by_projecting)
    variances = {name: np.var(points @ heading) for name, heading in headings.items()}
    why = {name: TEXT.pca.less(percent=100 * variances[name] / variances[widest]) for name in ARROWS if name != widest}
    pca = arrows.pick_one(TEXT.pca.ask, widest, why, explain=TEXT.pca[widest], check=by_projecting)

    centre = points.mean(axis=0)
    reach = np.hypot(*(points - centre).T).max()
    means = [points[labels == label].mean(axis=0) for label in (0, 1)]
    drawn: list[qg.Mark] = [*marks.classes(points, labels, marks.NUMBERED_CLASSES)]
    drawn.append(qg.Lines([means], "dashed", legend=TEXT.joining, reveal=True))
    for name in sorted(ARROWS, key=arrows.__getitem__):
        drawn.append(qg.Arrow(centre, centre + draw.pick([1, -1]) * 1.08 * reach * headings[name], name=arrows[name]))
    view = qg.View.around([centre - reach, centre + reach], (70, 70), pad=0.13)
    figure = qg.Figure([qg.Panel(view, drawn)], TEXT.alt)
    return qg.Draft([fisher, pca], figure, work={"best": arrows[best], "widest": arrows[widest]})


def by_projecting(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    first, second = (panel.view.mm(panel.points(group=group)) @ COMPASS.T for group in (0, 1))
    separation = (first.mean(axis=0) - second.mean(axis=0)) ** 2 / (first.var(axis=0) + second.var(axis=0))
    scores = separation if shown.part.prompt == TEXT.fisher.ask else np.vstack([first, second]).var(axis=0)
    best = COMPASS[scores.argmax()]
    angles = {arrow.name: geometry.angle_between(cues.heading(panel, arrow), best) for arrow in panel.find(qg.Arrow)}
    nearest, rival, *_ = sorted(angles, key=angles.__getitem__)
    return qg.Seen(nearest, qg.Margin("degrees to the nearest wrong arrow", angles[rival], 30))


def sketch(draw: qg.Draw) -> qg.Sketch:
    points, _ = sample(draw, "joining")  # where the line through the means is the most tempting
    labels = np.repeat([0, 1], SIZE)
    best = LinearDiscriminantAnalysis(solver="eigen").fit(points, labels).scalings_[:, 0]
    across = np.array([-best[1], best[0]])
    centre = points.mean(axis=0)
    means = [points[labels == label].mean(axis=0) for label in (0, 1)]
    view = qg.View.around(points, (68, 68), pad=0.1)
    answer = [
        marks.straight(view, across, -across @ centre, legend=TEXT.projection, reveal=True),
        marks.straight(view, best, -best @ centre, role="dashed", legend=marks.LEGENDS.boundary, reveal=True),
        qg.Lines([means], "dotted", legend=TEXT.joining, reveal=True),
    ]
    return qg.Sketch(TEXT.sketch, qg.Panel(view, [*marks.classes(points, labels, marks.NUMBERED_CLASSES), *answer]))


def by_hand(draw: qg.Draw, ask: str) -> qg.Draft:
    forms = {"direction": _fisher_by_hand.direction_part, "criterion": _fisher_by_hand.criterion_part}
    part, given = forms[ask](draw)
    parts = [part, which_hold(draw, TEXT.theory, TEXT.claim, TEXT.theory_explain)]
    return qg.Draft(parts, given=given, stem=_fisher_by_hand.TEXT[ask].stem)


@qg.question_type("lda.fisher", TEXT, style="calculation", minutes=5)
def fisher(draw: qg.Draw, *, ask: Literal["arrows", "direction", "criterion"]) -> qg.Draft:
    draft = arrows_form(draw) if ask == "arrows" else by_hand(draw, ask)
    return attrs.evolve(draft, sketch=lambda: sketch(draw))
