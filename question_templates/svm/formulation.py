from typing import Literal

import attrs
import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import classifiers, datasets, marks
from quizgen.kit.classifiers import Score
from quizgen.kit.conventions import RBF, SoftMargin
from quizgen.kit.datasets import Labelled, arc, disc

from . import _hulls, _problems

TEXT = qg.Messages(
    title="The SVM's optimisation problem",
    stems={
        "hard": r"""
            A hard-margin SVM with the score $f(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$ minimises
            $\tfrac{1}{2} \|\weights\|^2$ under the usual constraints. The panels show four training sets.
        """,
        "soft": r"""
            A soft-margin SVM with the score $f(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$ minimises
            ${{ penalty.objective }}$ under the usual constraints. The panels show four training sets.
        """,
    },
    models={
        "hard": r"""
            Unless stated otherwise, an SVM has the score $f(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$ and
            a hard margin: it minimises $\tfrac{1}{2} \|\weights\|^2$ under the usual constraints. Each panel shows a
            training set. The caption says whether its SVM has a hard or a soft margin, and names the kernel.
        """,
        "soft": r"""
            Unless stated otherwise, an SVM has the score $f(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$ and
            a soft margin: it minimises ${{ penalty.objective }}$ under the usual constraints. Each panel shows a
            training set. The caption says whether its SVM has a hard or a soft margin, and names the kernel.
        """,
        "feasible": "In which panels can **all constraints** of the primal problem be met?",
        "infeasible": "In which panels is it **impossible** to meet all constraints of the primal problem?",
        "working": "Only a hard margin with the linear kernel can fail here, and only if no line separates the classes.",
    },
    model={"line": "hard, linear", "slack": "soft, linear", "rbf": "hard, RBF"},
    forgives={
        "slack": "No line separates the classes, but large enough slack variables meet every constraint.",
        "rbf": "No line separates the classes, but the RBF kernel separates any distinct points, whatever their labels.",
    },
    hint="What does a hard margin demand of every single training point, and what does slack change about that?",
    alt="Four datasets, each of two classes.",
    primal={
        "separable": "For which training sets does the problem have **a solution**?",
        "inseparable": "For which training sets does the problem have **no solution**?",
        "working": r"Every point must have $y_i f(\mathbf{x}_i) \geq 1$, which takes a line that separates the classes.",
    },
    dual={
        "separable": "For which training sets is the objective of the dual problem **bounded** above?",
        "inseparable": "For which training sets is the objective of the dual problem **unbounded** above?",
        "working": """
            The dual's maximum equals the primal's minimum if some line separates the classes. If none does, some
            constraint is always broken, and growing multipliers raise the dual objective without limit.
        """,
    },
    slack={
        "separable": r"For which training sets is the optimal $\sum_i \xi_i$ **zero** once $C$ is large enough?",
        "inseparable": r"For which training sets is the optimal $\sum_i \xi_i$ **above zero** for every $C$?",
        "working": """
            A large enough $C$ makes the SVM do without slack if it can, which takes a line that separates the classes.
        """,
    },
    look=r"""
        To find out whether a line separates the classes, outline the convex hull of each, and see whether the two
        overlap. Any gap between the hulls is enough, however narrow.
    """,
    why={
        "separable": "The line drawn in its panel separates the classes.",
        "inseparable": "The convex hulls overlap, so every line leaves some point on the wrong side.",
    },
    note={"separable": "separable", "inseparable": "not separable"},
)
SIZE = (41, 41)
# In millimetres, the gap or the overlap that is hardest to see among the four.
LEAST_CLEARANCE = 2.5
MOST_CLEARANCE = 7
# Each separable family has an inseparable twin that is as tidy or as untidy.
FAMILIES = {
    "separable": ("straggler", "stripes", "corner", "cap"),
    "inseparable": ("stray", "sandwich", "checkers", "cup"),
}


def sample(rng: np.random.Generator, family: str) -> Labelled:
    match family:
        case "straggler":
            # Nearer to the other class than to its own, but a slanted line passes between them.
            left, right = (disc(rng, 11, (x, y), (1.2, 1.4)) for x, y in [(-2, 0.6), (1.8, -0.4)])
            groups = [np.vstack([left, rng.uniform((1.6, 2.4), (2.4, 2.8))]), right]
        case "stray":
            left, right = (disc(rng, 12, (x, 0), (1.3, 2), rng.uniform(-15, 15)) for x in (-1.8, 1.8))
            groups = [np.vstack([left, right[:1]]), right[1:]]
        case "stripes":
            groups = [disc(rng, 12, (side * 0.8, side * 0.9), (3, 0.6)) for side in (-1, 1)]
        case "sandwich":
            slices = np.vstack([disc(rng, 7, (0, y), (2.2, 0.55)) for y in (-1.8, 1.8)])
            groups = [slices, disc(rng, 10, (rng.uniform(-1, 1), 0), (2.8, 0.55))]
        case "corner" | "checkers":
            corners = [disc(rng, 6, xy, 1.0) for xy in [(-1.6, -1.6), (-1.6, 1.6), (1.6, 1.6), (1.6, -1.6)]]
            halves = (corners[:1], corners[1:]) if family == "corner" else (corners[::2], corners[1::2])
            groups = [np.vstack(half) for half in halves]
        case _:
            height = -1.3 if family == "cap" else 0.4
            groups = [arc(rng, 13, 2.6, (10, 170), 0.12), disc(rng, 9, (0, height), (1.4, 1.1))]
    return datasets.spaced(datasets.turned(rng, datasets.labelled(groups)), 0.4)


def kind_and_picture(data: Labelled) -> tuple[str, qg.Panel]:
    view = qg.View.around(data[0], SIZE)
    if classifiers.separable(*data):
        kind = "separable"
        f = Score.of(classifiers.svm(*data))
        proof = marks.straight(view, f.w, f.b, legend=marks.LEGENDS.boundary, reveal=True)
    else:
        kind = "inseparable"
        proof = _hulls.outlines(*data)
    return kind, qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), proof], note=TEXT.note[kind])


def which_sets(draw: qg.Draw, text: qg.Messages) -> tuple[qg.Ask, qg.Figure]:
    ticks = draw.per_entry([1, 2, 2, 3])
    wanted, other = draw.shuffled(FAMILIES)
    families = [*draw.shuffled(FAMILIES[wanted])[:ticks], *draw.shuffled(FAMILIES[other])[ticks:]]
    letters = qg.Candidates(draw, families, first_letter="P")
    kinds = {}
    pictures = {}
    for family in families:
        kinds[family], pictures[family] = kind_and_picture(sample(draw.rng, family))
        qg.require(family in FAMILIES[kinds[family]], "a sample is not like its family")

    why = {family: TEXT.why[kind] for family, kind in kinds.items()}
    working = qg.sentences(text.working, TEXT.look)
    part = letters.pick_all(text[wanted], families[:ticks], why, explain=working, check=with_a_ruler)
    return part, qg.Figure(letters.panels(pictures), TEXT.alt, shared_axes=False)


def which_models(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure]:
    """Neither the picture nor the caption decides alone: some tangled sets can be fitted, and some hard margins."""
    failures = draw.per_entry([1, 2])
    asked = draw.per_entry(["feasible", "infeasible"])
    apart = draw.key(FAMILIES["separable"])
    tangled = draw.shuffled(FAMILIES["inseparable"])[:3]
    models = dict(zip([apart, *tangled], ["line"] * (1 + failures) + draw.shuffled(TEXT.forgives), strict=False))
    letters = qg.Candidates(draw, models, first_letter="P")
    pictures = {}
    why = {}
    for family, model in models.items():
        kind, panel = kind_and_picture(sample(draw.rng, family))
        qg.require(family in FAMILIES[kind], "a sample is not like its family")
        pictures[family] = attrs.evolve(panel, caption=TEXT.model[model], note="")
        why[family] = TEXT.why[kind] if model == "line" else TEXT.forgives[model]

    key = tangled[:failures] if asked == "infeasible" else [apart, *tangled[failures:]]
    working = qg.sentences(TEXT.models.working, TEXT.look)
    part = letters.pick_all(TEXT.models[asked], key, why, explain=working, check=by_meeting_the_constraints)
    return part, qg.Figure(letters.panels(pictures), TEXT.alt, shared_axes=False)


def gaps_on_paper(shown: qg.Shown) -> tuple[dict[str, float], qg.Margin]:
    gaps = {
        letter: _hulls.widest_gap(*(panel.view.mm(panel.points(group=group)) for group in (0, 1)))
        for letter, panel in shown.panels.items()
    }
    least = min(map(abs, gaps.values()))
    return gaps, qg.Margin("mm of gap or overlap between the classes", least, LEAST_CLEARANCE, MOST_CLEARANCE)


def is_feasible(panel: qg.Panel, gap: float) -> bool:
    if panel.caption == TEXT.model.rbf:
        # If the kernel matrix is invertible, some multipliers give every point its own label as its score.
        points = panel.view.mm(panel.points())
        return bool(np.linalg.matrix_rank(RBF(cdist(points, points), LEAST_CLEARANCE)) == len(points))
    return gap > 0 or panel.caption == TEXT.model.slack


def by_meeting_the_constraints(shown: qg.Shown) -> qg.Seen:
    gaps, clearance = gaps_on_paper(shown)
    wanted = shown.part.prompt.name == "feasible"
    found = [letter for letter, panel in shown.panels.items() if is_feasible(panel, gaps[letter]) == wanted]
    return qg.Seen(found, clearance)


def with_a_ruler(shown: qg.Shown) -> qg.Seen:
    gaps, clearance = gaps_on_paper(shown)
    wants_a_gap = shown.part.prompt.name == "separable"
    return qg.Seen([letter for letter, gap in gaps.items() if (gap > 0) == wants_a_gap], clearance)


@qg.question_type("svm.formulation", TEXT, minutes=3, deep=["models"])
def formulation(
    draw: qg.Draw,
    *,
    ask: Literal["primal", "lagrangian", "dual", "models"],
    margin: Literal["hard", "soft"],
    penalty: SoftMargin,
) -> qg.Draft:
    is_soft = margin == "soft"
    piece = draw.per_entry(["primal", "lagrangian", "dual"]) if ask == "models" else ask
    terms = _problems.dual_part(draw) if piece == "dual" else _problems.constraint_part(draw, piece, is_soft)
    if ask == "models":
        sets, figure = which_models(draw)
        return qg.Draft([sets, terms], figure, stem=TEXT.models[margin])
    about_hard_margin = TEXT.primal if ask == "primal" else TEXT.dual
    sets, figure = which_sets(draw, TEXT.slack if is_soft else about_hard_margin)
    return qg.Draft([sets, terms], figure, stem=TEXT.stems[margin])
