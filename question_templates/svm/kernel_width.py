from functools import partial
from typing import Any, Literal

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import cues, datasets
from quizgen.kit.conventions import Rbf

from . import _in_gamma, _sketches
from ._rbf_fits import FAMILIES, WIDTHS, WIDTHS_BETWEEN, fit, picture, scores, similarities, tight_bends, widths
from ._remedy import remedies

TEXT = qg.Messages(
    title="RBF SVMs by their kernel width",
    stem=r"""
        Each panel shows an SVM with the RBF kernel $$k(\mathbf{x}, \mathbf{x}') = {{ kernel }}.$$
        The data and the penalty are the same throughout. Only the kernel width $\sigma$ differs.
    """,
    hint=r"A support vector's influence fades with distance, and $\sigma$ sets how quickly.",
    ladder={
        "own_data": r"""
            Each panel shows an SVM with the RBF kernel $$k(\mathbf{x}, \mathbf{x}') = {{ kernel }},$$
            trained on a dataset of its own. The penalty is the same throughout, the datasets have about the same
            scale, and the kernel width $\sigma$ differs.
        """,
        "largest": r"Which panel has the **largest** kernel width $\sigma$?",
        "smallest": r"Which panel has the **smallest** kernel width $\sigma$?",
        "alt": "The decision regions of RBF SVMs on data with two classes.",
        "setting": r"Kernel width $\sigma$",
        "look": r"""
            The decision function is built from bumps of width $\sigma$, one on each support vector. So compare how much
            the boundaries bend. The one in panel {{ lowest }} bends most, which points to narrow bumps. The one in
            panel {{ highest }} bends least: wide bumps overlap, so tight bends would take large multipliers, and the
            penalty limits those.
        """,
        "lower": r"Its boundary bends more than that of panel {{ key }}, so its $\sigma$ is smaller.",
        "higher": r"Its boundary bends less than that of panel {{ key }}, so its $\sigma$ is larger.",
    },
    sketch={
        "ask": r"""Two SVMs with this kernel and a penalty of {{ c }} on the slack are trained on these other points.
            Sketch the whole decision boundary for $\sigma = {{ narrow }}$ with solid lines, and that for
            $\sigma = {{ wide }}$ with dashed lines.""",
        "alt": "Two blocks of points, about one unit apart. Each block holds one point of the other class.",
        "explain": r"""With $\sigma = {{ narrow }}$, a bump is about as wide as the spacing of the points. The penalty lets a
            stray point's multiplier grow until it outweighs its neighbours, so each wins an island. With
            $\sigma = {{ wide }}$, every bump is wider than the whole dataset. The boundary is then nearly straight, and the
            stray points are given up.""",
        "rubric": {
            "narrow": "The solid boundary has a closed loop around each stray point, and a line of any shape through the gap.",
            "wide": """The dashed boundary has no loop, and is one straight or gently curved line anywhere in the gap. It may
                coincide with the solid one, if the student says so. Swapped line styles earn neither point.""",
        },
    },
    bending="Bending",
    loops="Closed loops",
    trend={
        "raised": r"""With the data held fixed, $\sigma$ is **raised** from the smallest of the panels' values to the
            largest. Which statements are true?""",
        "lowered": r"""With the data held fixed, $\sigma$ is **lowered** from the largest of the panels' values to the
            smallest. Which statements are true?""",
        "explain": r"""
            The wider the kernel, the farther the influence of each support vector reaches. The numbers below are for
            the data of panel {{ source }}.
        """,
        "similarity": {
            "rises": "The kernel value of two given points increases.",
            "falls": "The kernel value of two given points decreases.",
            "why": r"""
                A larger $\sigma$ brings the exponent closer to 0, and the kernel value closer to 1. Its mean over the
                pairs of support vectors goes from {{ low | dp }} to {{ high | dp }}.
            """,
            "why_lowered": r"""A smaller $\sigma$ makes the exponent more negative, and brings the kernel value closer
                to 0. Its mean over the pairs of support vectors goes from {{ high | dp }} to {{ low | dp }}.""",
        },
        "errors": {
            "rises": "The training error increases.",
            "falls": "The training error decreases.",
            "why": r"""
                With a larger $\sigma$ the boundary follows the points less closely: here the number of training errors
                goes from {{ low }} to {{ high }}.
            """,
            "why_lowered": r"""With a smaller $\sigma$ the boundary can follow the points more closely: here the number
                of training errors goes from {{ high }} to {{ low }}.""",
        },
        "distance": {
            "rises": "The distance between two given points in feature space increases.",
            "falls": "The distance between two given points in feature space decreases.",
            "why": r"""
                The squared distance is $2 - 2 k(\mathbf{x}, \mathbf{x}')$, and a larger $\sigma$ brings $k$ closer
                to 1. The mean squared distance between support vectors goes from {{ low | dp }} to {{ high | dp }}.
            """,
            "why_lowered": r"""The squared distance is $2 - 2 k(\mathbf{x}, \mathbf{x}')$, and a smaller $\sigma$ brings $k$
                closer to 0. The mean squared distance between support vectors goes from {{ high | dp }} to
                {{ low | dp }}.""",
        },
    },
)
COUNT = 64
# With names on their axes, three panels fit in a row only at this size.
NAMED_SIZE = (50, 50)
# Real classes may overlap so much that a straight boundary with many errors does not underfit, so "remedy" takes no data.
DATA_FORMS = ("largest", "smallest", "increasing", "decreasing", "match")
# Farther apart, since the bending at one width varies from sample to sample.
OWN_DATA_WIDTHS = {3: (0.07, 0.3, 2), 4: (0.05, 0.17, 0.55, 3)}


def sample(draw: qg.Draw) -> datasets.Labelled:
    return draw.data.classes(COUNT) if draw.data else draw.key(FAMILIES)(draw.rng, COUNT)


def training_errors(model: Any) -> int:
    """Every point that it gets wrong is a support vector."""
    return int((scores(model, model.support_vectors_) * model.dual_coef_[0] < 0).sum())


def mean_similarity(model: Any) -> float:
    """Over the pairs of different support vectors."""
    values = similarities(model, model.support_vectors_)
    return float(values[np.triu_indices_from(values, 1)].mean())


def mean_squared_distance(model: Any) -> float:
    return 2 - 2 * mean_similarity(model)


def ladder_in(rbf: Rbf, text: qg.Messages) -> qg.Ladder:
    narrows = rbf is Rbf.GAMMA
    return qg.Ladder(
        text.ladder,
        rbf.symbol,
        [
            qg.Cue(text.bending, cues.bending, rises=narrows, ratio=2, gap=60, show="", mark=tight_bends),
            qg.Cue(text.loops, cues.islands, rises=narrows),
        ],
        [qg.Contrast("share of the area that changes class", cues.area_changed, 0.05)],
    )


def trends_in(rbf: Rbf, text: qg.Messages) -> qg.Trends:
    with_the_width = {"similarity": mean_similarity, "errors": training_errors}
    against_the_width = {"distance": mean_squared_distance}
    if rbf is Rbf.GAMMA:
        return qg.Trends(text.trend, rising=against_the_width, falling=with_the_width)
    return qg.Trends(text.trend, rising=with_the_width, falling=against_the_width)


def ladder_form(draw: qg.Draw, ask: str, panels: int, rbf: Rbf, text: qg.Messages) -> qg.Draft:
    multiples = OWN_DATA_WIDTHS if ask == "own-data" else WIDTHS
    candidates = partial(widths, multiples=multiples[panels], rbf=rbf)
    stops = partial(widths, multiples=WIDTHS_BETWEEN, rbf=rbf)
    fitted = partial(fit, rbf=rbf)
    pictured = partial(picture, size=NAMED_SIZE) if draw.data else picture
    rungs = ladder_in(rbf, text).climb(draw, ask, sample, candidates, fitted, pictured, count=panels, stops=stops)
    trend = trends_in(rbf, text).ask(draw, *rungs.ends)
    draft = rungs.draft(trend, given={"kernel": rbf.kernel}, work={"source": rungs.order[0]})
    return attrs.evolve(draft, stem=draft.stem or text.stem)


def sketch(draw: qg.Draw, rbf: Rbf, text: qg.Messages) -> qg.Sketch:
    narrow, wide = map(rbf.stated, (_sketches.NARROW, _sketches.WIDE))
    settings: dict[str, object] = {"c": _sketches.RBF_PENALTY, "narrow": narrow, "wide": wide}
    return qg.Sketch(text.sketch, _sketches.two_widths(draw, rbf), settings)


@qg.question_type("svm.kernel-width", TEXT, difficulty="easy", deep=["remedy"], data="classes", data_forms=DATA_FORMS)
def kernel_width(
    draw: qg.Draw, *, ask: Literal[qg.LadderForm, "remedy"], panels: Literal[3, 4] = 3, rbf: Rbf
) -> qg.Draft:
    text = rbf.text(TEXT, _in_gamma.KERNEL_WIDTH)
    draft = remedies(draw, rbf) if ask == "remedy" else ladder_form(draw, ask, panels, rbf, text)
    return attrs.evolve(draft, hint=text.hint, sketch=partial(sketch, draw, rbf, text))
