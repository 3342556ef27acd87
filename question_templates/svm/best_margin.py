from itertools import pairwise
from typing import Any, Literal

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, classifiers, cues, datasets, geometry, marks
from quizgen.kit.classifiers import Score
from quizgen.kit.datasets import Labelled

from . import _separators, _sketches

TEXT = qg.Messages(
    title="Comparing linear boundaries",
    stem="Each panel shows the same training points and a different linear decision boundary.",
    hint="For each line, find the training point that is closest to it, measured at a right angle.",
    alt="Two classes of points, with a different straight boundary in each panel.",
    band="band up to the nearest point",
    boundary="Boundary",
    margin="Margin",
    svm={
        "ask": "Which boundary does a hard-margin linear SVM find?",
        "working": """
            The SVM keeps as far as it can from the nearest point, and takes no notice of the bulk of either class. So
            widen each line into a band until it touches a point. The band in panel {{ key }} is the widest. It touches
            both classes.
        """,
        "note": "SVM",
    },
    order={
        "stem": r"""The geometric margin of a boundary $\weights \cdot \mathbf{x} + \offset = 0$ is
            $$\min_i \frac{y_i (\weights \cdot \mathbf{x}_i + \offset)}{\|\weights\|}.$$""",
        "ask": "Sort the boundaries by **decreasing** margin.",
        "largest": "largest margin",
        "smallest": "smallest margin",
        "working": """
            The fraction is a point's distance from the line, with a minus sign if it is on the wrong side. Every line
            here separates the classes, so the margin is the distance to the nearest point, of either class.
            Room on the other side does not help. Widen each line into a band, equally on both sides,
            until it touches a point. The band is widest in panel {{ order[0] }}, and narrowest in panel {{ order[-1] }}.
        """,
    },
    objective={
        "stem": r"""Each boundary is written as $\weights \cdot \mathbf{x} + \offset = 0$, scaled so that the constraints
            of a hard-margin SVM hold, at least one of them with equality.""",
        "increasing": r"Sort the boundaries by **increasing** $\|\weights\|$.",
        "decreasing": r"Sort the boundaries by **decreasing** $\|\weights\|$.",
        "largest": r"largest $\|\weights\|$",
        "smallest": r"smallest $\|\weights\|$",
        "working": r"""
            With this scaling the nearest point has $y (\weights \cdot \mathbf{x} + \offset) = 1$, so its distance from
            the line is $1 / \|\weights\|$. Widen each line into a band, equally on both sides, until it touches a point
            of either class. The band is widest in panel {{ order[0] }}, which therefore has the smallest
            $\|\weights\|$, and narrowest in panel {{ order[-1] }}, which has the largest.
        """,
    },
    outlier={
        "stem": "The point P is an outlier of its class.",
        "included": "Which boundary does a hard-margin linear SVM find if P is **included**?",
        "left_out": "Which boundary does a hard-margin linear SVM find if P is **left out**?",
        "with": """
            A hard margin makes no exception for an outlier: P must be on the correct side, and counts like any other
            point. Of the lines that get every point right, the one in panel {{ key }} is farthest from its nearest
            point. (The bands in the figure ignore P.)
        """,
        "without": """
            Cover P, and widen each line into a band until it touches another point, as the figure does. The band in panel
            {{ key }} is the widest. Such sensitivity to a single point is a reason to prefer a soft margin.
        """,
        "note_with": "SVM with P",
        "note_without": "SVM without P",
    },
    sketch={
        "ask": "Draw the decision boundary of a hard-margin linear SVM for these other points, and ring its support vectors.",
        "alt": "Two classes of points with a gap between them.",
        "explain": """The widest empty band has one edge through two points of one class, and the other edge through one
            point of the other class. These three are the support vectors, and the boundary runs along the middle of the
            band. No other point has any influence on it.""",
        "rubric": {
            "support": "Rings the three support vectors, and no other point.",
            "boundary": """The line is straight, and keeps to the middle half of the band as it passes the three support
                vectors.""",
        },
    },
    fault={
        "wrong_side": "It puts P on the wrong side, which a hard margin does not allow.",
        "means": "It lies halfway between the class means, but one stray point leaves it a narrower band.",
        "off_centre": "It is nearer to one class than to the other, so a parallel shift would widen its margin.",
        "tilted": "It is about as near to one class as to the other, but at this angle the gap between them is narrower.",
    },
)
# In millimetres: how far a line keeps from any point, and the least by which two margins differ.
CLEAR = 1.2
LEAST_STEP = 1.5
# Between the two margins that are hardest to tell apart.
LEAST_RATIO = 1.4
MOST_RATIO = 2.6
# In millimetres, the range of each margin to be sorted, by the number of panels.
GRADES = {3: [(5.6, 6.4), (3.4, 3.8), (1.3, 1.7)], 4: [(6.7, 7.4), (4.6, 4.75), (2.9, 3.05), (1.25, 1.35)]}
# The radii of the left cloud, and how far the right one is staggered.
SHAPES = [((1, 1.7), 0.0), ((0.8, 2.0), 1.2), ((1.2, 1.3), 0.6), ((0.7, 2.2), 0.3)]
# Corners of boxes between the clouds. A stray point keeps the best line from looking like the natural one.
STRAY = (0.0, 0.6), (0.5, 2.6)
OUTLIER = (-0.9, 1.5), (-0.2, 2.8)
# A line is plainly off centre if one class is this many times as far from it as the other.
OFF_CENTRE = 1.25


def two_classes(draw: qg.Draw, *boxes: tuple[Any, Any]) -> Labelled:
    """Two clouds well apart. The right one gets a further point in each of the `boxes`, and these come last."""
    radii, stagger = draw.pick(SHAPES)
    left = datasets.disc(draw.rng, 9, (-1.5 - radii[0], 0), radii, draw.rng.uniform(-20, 20))
    right = datasets.disc(draw.rng, 9, (2.4, stagger), (1, 1.5), draw.rng.uniform(-30, 30))
    mirror = (1, draw.pick([-1, 1]))
    strays = [draw.rng.uniform(*box) * mirror for box in boxes]
    points, labels = datasets.turned(draw.rng, datasets.labelled([left, np.vstack([right, *strays])]))
    # Backwards, so that a crowded cloud loses a point and never a stray.
    points, labels = datasets.spaced((points[::-1], labels[::-1]), 0.4)
    return points[::-1], labels[::-1]


def view_of(data: Labelled) -> qg.View:
    return qg.View.around(data[0], pad=0.08)


def plainly_below(margin: float, view: qg.View) -> float:
    """The largest margin that is plain to tell from this one."""
    return float(min(margin / LEAST_RATIO, margin - LEAST_STEP / view.scale[0]))


def rivals_of(draw: qg.Draw, best: Score, data: Labelled, view: qg.View) -> list[Score]:
    return _separators.with_margin(draw, data, 1.05 * CLEAR / view.scale[0], plainly_below(best.width / 2, view))


def fault(line: Score, data: Labelled) -> str:
    points, labels = data
    levels = classifiers.signs(labels) * line(points)
    nearer, farther = sorted(levels[labels == label].min() for label in (0, 1))
    name = "off_centre" if farther > OFF_CENTRE * nearer else "tilted"
    reason: str = TEXT.fault["wrong_side" if nearer < 0 else name]
    return reason


def picture(view: qg.View, classes: list[qg.Points], line: Score, data: Labelled, note: str = "") -> qg.Panel:
    """The solution adds the widest band about the line that holds none of `data`."""
    reach = line.margin(*data) * np.linalg.norm(line.w)
    edges = [path for side in (-1, 1) for path in marks.straight(view, line.w, line.b + side * reach).paths]
    band = qg.Lines(edges, "dashed", legend=TEXT.band, reveal=True)
    return qg.Panel(view, [*classes, marks.straight(view, line.w, line.b), band], note=note)


def draft(
    parts: list[qg.Ask], letters: qg.Candidates, pictures: list[qg.Panel], margins: list[float], more_stem: str = ""
) -> qg.Draft:
    figure = qg.Figure(letters.panels(dict(enumerate(pictures))), TEXT.alt)
    # For an instructor's own wording.
    shares = sorted((letters[index], f"{max(0, margin) / max(margins):.0%}") for index, margin in enumerate(margins))
    table = list(zip((TEXT.boundary, TEXT.margin), *shares, strict=True))
    return qg.Draft(parts, figure, work={"table": table}, stem=qg.sentences(TEXT.stem, more_stem))


def which_is_the_svm(draw: qg.Draw, letters: qg.Candidates, count: int) -> qg.Draft:
    data = two_classes(draw, STRAY)
    view = view_of(data)
    best = Score.of(classifiers.svm(*data))
    natural = _separators.between_means(data)
    is_a_rival = CLEAR / view.scale[0] < natural.margin(*data) < plainly_below(best.width / 2, view)
    qg.require(is_a_rival, "the line between the means is too good or too bad")
    qg.require(np.abs(natural(data[0])).argmin() == len(data[0]) - 1, "another point is nearer than the stray")
    rivals = rivals_of(draw, best, data, view)
    lines = _separators.evenly_alike(draw, view, [[best], [natural], *[rivals] * (count - 2)], asked=1)

    why = {index: fault(lines[index], data) for index in range(2, count)} | {1: TEXT.fault.means}
    part = letters.pick_one(TEXT.svm.ask, 0, why, explain=TEXT.svm.working(key=letters[0]), check=widest_on_paper)
    classes = marks.classes(*data, marks.SIGNED_CLASSES)
    pictures = [picture(view, classes, line, data, TEXT.svm.note if line is best else "") for line in lines]
    return draft([part], letters, pictures, [line.margin(*data) for line in lines])


def graded_lines(draw: qg.Draw, count: int) -> tuple[list[qg.Panel], list[float]]:
    """The pictures and their margins, from the widest down."""
    data = two_classes(draw)
    view = view_of(data)
    pools = [_separators.with_margin(draw, data, *np.divide(grade, view.scale[0])) for grade in GRADES[count]]
    lines = _separators.evenly_alike(draw, view, pools, asked=count)
    classes = marks.classes(*data, marks.SIGNED_CLASSES)
    return [picture(view, classes, line, data) for line in lines], [line.margin(*data) for line in lines]


def sort_by_margin(draw: qg.Draw, letters: qg.Candidates, count: int) -> qg.Draft:
    ends = TEXT.order.largest, TEXT.order.smallest
    working = TEXT.order.working(order=[letters[index] for index in range(count)])
    part = letters.order(TEXT.order.ask, range(count), ends, explain=working, whole=True, check=order_on_paper)
    return draft([part], letters, *graded_lines(draw, count), TEXT.order.stem)


def sort_by_norm(draw: qg.Draw, letters: qg.Candidates, count: int) -> qg.Draft:
    text = TEXT.objective
    direction = draw.key(["increasing", "decreasing"])
    step = 1 if direction == "increasing" else -1
    first, last = [text.smallest, text.largest][::step]
    working = text.working(order=[letters[index] for index in range(count)])
    key = range(count)[::step]
    part = letters.order(text[direction], key, (first, last), explain=working, whole=True, check=norms_on_paper)
    return draft([part], letters, *graded_lines(draw, count), text.stem)


def with_and_without_outlier(draw: qg.Draw, letters: qg.Candidates, count: int) -> qg.Draft:
    data = two_classes(draw, OUTLIER)
    points, labels = data
    rest = points[:-1], labels[:-1]
    view = view_of(data)
    with_p = Score.of(classifiers.svm(*data))
    without_p = Score.of(classifiers.svm(*rest))
    qg.require(with_p.width / 2 < plainly_below(without_p.width / 2, view), "the outlier hardly matters")

    def is_a_rival(line: Score) -> bool:
        margin = line.margin(*data)
        return bool(abs(margin) > CLEAR / view.scale[0] and margin < plainly_below(with_p.width / 2, view))

    qg.require(is_a_rival(without_p), "the outlier hardly matters")
    rivals = list(filter(is_a_rival, rivals_of(draw, without_p, rest, view) + rivals_of(draw, with_p, data, view)))
    # Some other line must get P right by a fair margin, or no margins would have to be compared.
    fair = with_p.width / 2 / MOST_RATIO
    serious = [line for line in rivals if max(line.margin(*data), without_p.margin(*data)) > fair]
    pools = [[with_p], [without_p], serious, *[rivals] * (count - 3)]
    lines = _separators.evenly_alike(draw, view, pools, asked=2)

    parts = []
    forms = [(TEXT.outlier.included, TEXT.outlier["with"], data), (TEXT.outlier.left_out, TEXT.outlier.without, rest)]
    for key, (prompt, working, used) in enumerate(forms):
        why = {index: fault(line, used) for index, line in enumerate(lines) if index != key}
        parts.append(letters.pick_one(prompt, key, why, explain=working(key=letters[key]), check=widest_on_paper))
    classes = marks.classes(*data, marks.SIGNED_CLASSES, [""] * len(rest[0]) + ["P"])
    notes = {0: TEXT.outlier.note_with, 1: TEXT.outlier.note_without}
    pictures = [picture(view, classes, line, rest, notes.get(index, "")) for index, line in enumerate(lines)]
    return draft(parts, letters, pictures, [line.margin(*data) for line in lines], TEXT.outlier.stem)


def margin_on_paper(panel: qg.Panel, ignores_p: bool) -> float:
    """Millimetres from the line to the nearest point; negative if the line does not separate the classes."""
    (line,) = cues.on_paper(panel)
    sides: list[Floats] = []
    for mark in panel.find(qg.Points):
        kept = mark.xy[[name != "P" for name in mark.names]] if ignores_p else mark.xy
        sides.append(geometry.distances_to_line(panel.view.mm(kept), line) * (1 if mark.group else -1))
    distances = np.concatenate(sides)
    return float(max(distances.min(), -distances.max()))


def ranked_on_paper(shown: qg.Shown, places: int) -> tuple[list[str], list[qg.Margin]]:
    """The panels from the widest margin down, and how clear the first `places` of them are."""
    ignores_p = shown.part.prompt.name == "left_out"
    seen = {letter: margin_on_paper(panel, ignores_p) for letter, panel in shown.panels.items()}
    ranked = sorted(seen, key=seen.__getitem__, reverse=True)
    steps = list(pairwise(seen[letter] for letter in ranked[:places]))
    ratio = min(wide / max(narrow, CLEAR) for wide, narrow in steps)
    return ranked, [
        qg.Margin("ratio of two margins", ratio, LEAST_RATIO, MOST_RATIO),
        qg.Margin("mm between two margins", min(wide - narrow for wide, narrow in steps), LEAST_STEP),
        qg.Margin("mm between a line and a point", min(map(abs, seen.values())), CLEAR),
    ]


def widest_on_paper(shown: qg.Shown) -> qg.Seen:
    ranked, margins = ranked_on_paper(shown, places=2)
    return qg.Seen(ranked[0], *margins)


def order_on_paper(shown: qg.Shown) -> qg.Seen:
    ranked, margins = ranked_on_paper(shown, places=len(shown.panels))
    return qg.Seen(ranked, *margins)


def norms_on_paper(shown: qg.Shown) -> qg.Seen:
    """Scale each line's unit normal until the nearest point scores 1."""
    norms = {letter: 1 / margin_on_paper(panel, ignores_p=False) for letter, panel in shown.panels.items()}
    _, margins = ranked_on_paper(shown, places=len(norms))
    return qg.Seen(sorted(norms, key=norms.__getitem__, reverse=shown.part.prompt.name == "decreasing"), *margins)


FORMS = {"svm": which_is_the_svm, "order": sort_by_margin, "outlier": with_and_without_outlier, "norm": sort_by_norm}


@qg.question_type("svm.best-margin", TEXT, difficulty="easy", minutes=2, deep=["norm"])
def best_margin(
    draw: qg.Draw, *, ask: Literal["svm", "order", "outlier", "norm"], panels: Literal[3, 4] = 3
) -> qg.Draft:
    question = FORMS[ask](draw, qg.Candidates(draw, range(panels)), panels)
    return attrs.evolve(question, sketch=lambda: qg.Sketch(TEXT.sketch, _sketches.widest_band(draw)))
