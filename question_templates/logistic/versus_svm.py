from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import classifiers, contours, cues, datasets, geometry, marks
from quizgen.kit.classifiers import Score
from quizgen.kit.datasets import Labelled

from . import _losses

TEXT = qg.Messages(
    title="The losses of logistic regression and the SVM",
    stem=r"""
        A soft-margin SVM and logistic regression both use a score $f(\mathbf{x}) = \weights \cdot \mathbf{x} + \offset$,
        and predict $y = +1$ where it is positive. They differ in their loss functions. Logarithms
        are natural. Let $\weights = {{ w | vec }}$ and $\offset = {{ b }}$.
    """,
    hint="Write both losses as functions of $y f$. How large is each for a point well on the correct side?",
    refit={
        "stem": """
            A soft-margin SVM and unpenalised logistic regression each learn a linear score $f$, and predict $y = +1$
            where it is positive. Both were trained twice: first without the ringed points, and then with them. The SVM's
            slack penalty per point was the same both times. Each panel shows one method; a solid line may cover a dashed
            one. Logarithms are natural.
        """,
        "svm": "Which panel shows **the SVM**?",
        "logistic": "Which panel shows **logistic regression**?",
        "working": r"""
            See whether the boundary moves. The ringed points lie on the correct side, beyond the SVM's margin, which is drawn in panel {{ still }}. The
            hinge loss is exactly 0 for them, so they change nothing. The
            log loss is never 0, so together they can move the boundary, as in panel {{ moved }}.
        """,
        "added": "added point",
        "margin": "edges of the SVM's margin",
        "before": "boundary before",
        "after": "boundary after",
        "alt": "Two linear classifiers before and after points are added.",
    },
    why={
        "svm": "Its boundary does not move, as expected of a loss that is 0 for all the new points.",
        "logistic": "Its boundary moves. The SVM's would not, since all the new points lie beyond its margin on the correct side.",
    },
    note={"svm": "SVM", "logistic": "logistic regression"},
)
PRICE = 10.0
ADDED = 14
# In millimetres: how far one boundary moves, and the width of a line, within which the other stays.
LEAST_MOVE = 3.0
MOST_MOVE = 8.5
STILL = 0.3
# In data units, so that markers do not touch.
SPACING = 0.25


def logistic_fit(data: Labelled) -> Score:
    return Score.of(classifiers.unpenalised_logistic(tolerance=1e-7, iterations=100).fit(*data))


def with_easy_points(draw: qg.Draw, data: Labelled, f: Score) -> Labelled:
    """Add a flat cloud just beyond a margin line and off to one side, where the log loss has the most leverage."""
    label = draw.key([0, 1])
    points, labels = data
    outwards = (2 * label - 1) * f.w / np.linalg.norm(f.w)
    along = outwards @ geometry.rotation(draw.pick([-90, 90]))
    foot = -f.b * f.w / (f.w @ f.w)
    cloud = datasets.disc(draw.rng, ADDED, (f.width / 2 + 0.85, 3.1), (0.7, 1.6))
    added = np.round(foot + cloud @ np.array([outwards, along]), 2)
    qg.require(((2 * label - 1) * f(added)).min() > 1.02, "a new point is inside the margin")
    return datasets.spaced((np.vstack([points, added]), np.append(labels, [label] * ADDED)), SPACING)


def before_and_after(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure]:
    letters = qg.Candidates(draw, TEXT.note, first_letter="P")
    asked = draw.key(TEXT.note)
    clouds = [datasets.disc(draw.rng, 13, (x, 0), (1.7, 1.9), draw.rng.uniform(0, 180)) for x in (-0.9, 0.9)]
    data = datasets.spaced(datasets.turned(draw.rng, datasets.labelled(clouds)), SPACING)
    # On separable classes, the weights of logistic regression would grow without end.
    qg.require(not classifiers.separable(*data), "the classes do not overlap")
    first_svm = Score.of(classifiers.svm(*data, PRICE))
    more = with_easy_points(draw, data, first_svm)
    added = more[0][len(data[0]) :]
    view = qg.View.around(more[0], (70, 70))
    qg.require(geometry.nearest_distances(added, data[0]).min() * view.scale[0] > 2, "a ring covers an old point")

    fits = {
        "svm": (first_svm, Score.of(classifiers.svm(*more, PRICE))),
        "logistic": (logistic_fit(data), logistic_fit(more)),
    }
    points = [*marks.classes(*more, marks.SIGNED_CLASSES), qg.Points(added, "ring", legend=TEXT.refit.added)]
    edges = [path for side in (-1, 1) for path in contours.straight(first_svm.w, first_svm.b + side, view.grid(2))]
    margin = qg.Lines(edges, "accent", legend=TEXT.refit.margin, reveal=True)
    pictures = {}
    for method, (before, after) in fits.items():
        old = marks.straight(view, before.w, before.b, role="dashed", legend=TEXT.refit.before)
        new = marks.straight(view, after.w, after.b, legend=TEXT.refit.after)
        lines = [old, new, margin] if method == "svm" else [old, new]
        pictures[method] = qg.Panel(view, [*points, *lines], note=TEXT.note[method])
    working = TEXT.refit.working(still=letters["svm"], moved=letters["logistic"])
    part = letters.pick_one(TEXT.refit[asked], asked, TEXT.why, explain=working, one_bit=True, check=by_movement)
    return part, qg.Figure(letters.panels(pictures), TEXT.refit.alt)


def by_movement(shown: qg.Shown) -> qg.Seen:
    moves = {}
    for letter, panel in shown.panels.items():
        (before,) = cues.on_paper(panel, "dashed")
        (after,) = cues.on_paper(panel)
        moves[letter] = float(np.abs(geometry.distances_to_line(after, before)).max())
    still, moving = sorted(moves, key=moves.__getitem__)
    return qg.Seen(
        still if shown.part.prompt.name == "svm" else moving,
        qg.Margin("mm that one boundary moves", moves[moving], LEAST_MOVE, MOST_MOVE),
        qg.Margin("mm by which the other stays within a line's width", STILL - moves[still], 0),
    )


@qg.question_type("logistic.versus-svm", TEXT, style="calculation", minutes=4)
def versus_svm(draw: qg.Draw, *, ask: Literal["curves", "values", "boundaries"]) -> qg.Draft:
    work = {"hinge": _losses.HINGE, "log": _losses.LOG}
    if ask == "boundaries":
        comparison = _losses.comparison_part(draw)
        part, figure = before_and_after(draw)
        return qg.Draft([part, comparison], figure, work=work, stem=TEXT.refit.stem)

    y = draw.key([1, -1])
    w1, w2, b = draw.rng.choice([-1, 1], 3) * draw.rng.choice([2, 3, 4, 5, 6, 7, 8, 9, 11, 12], 3) / 10
    f = Score(np.array([w1, w2]), b)
    given = {"w": f.w, "b": f.b}
    log_loss = _losses.example_part(draw, "log", f, y)
    if ask == "values":
        return qg.Draft([_losses.example_part(draw, "hinge", f, -y), log_loss], given=given, work=work)
    part, figure = _losses.curves_part(draw)
    return qg.Draft([part, log_loss], figure, given=given, work=work)
