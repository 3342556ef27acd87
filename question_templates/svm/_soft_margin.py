"""Linear soft-margin SVMs on two overlapping classes: the data, the picture, and what the penalty does to them."""

from typing import Any

import numpy as np

import quizgen as qg
from quizgen.kit import cues, datasets, marks

TEXT = qg.Messages(
    "soft_margin",
    gauge="margin width",
    trend={
        "raised": r"""With the data held fixed, $C$ is **raised** from the smallest of the panels' values to the
            largest. Which statements about the optimum are true?""",
        "lowered": r"""With the data held fixed, $C$ is **lowered** from the largest of the panels' values to the
            smallest. Which statements about the optimum are true?""",
        "explain": r"""
            The objective trades a short $\weights$ against little slack, and $C$ is the rate of exchange. The numbers
            below are for the data of panel {{ source }}.
        """,
        "norm": {
            "rises": r"$\|\weights\|$ increases.",
            "falls": r"$\|\weights\|$ decreases.",
            "why": r"""A larger $C$ makes slack dearer, so a longer $\weights$ is worth its cost: from {{ low | dp }} to
                {{ high | dp }}.""",
            "why_lowered": r"""A smaller $C$ makes slack cheaper, so $\weights$ can be shorter: from {{ high | dp }} to
                {{ low | dp }}.""",
        },
        "slack": {
            "rises": r"The total slack $\sum_i \xi_i$ increases.",
            "falls": r"The total slack $\sum_i \xi_i$ decreases.",
            "why": """A larger $C$ makes slack dearer, so less of it is accepted: from
                {{ low | dp(1) }} to {{ high | dp(1) }}.""",
            "why_lowered": r"""A smaller $C$ makes slack cheaper, so more of it is accepted: from {{ high | dp(1) }} to
                {{ low | dp(1) }}.""",
        },
        "support": {
            "rises": "The number of support vectors increases.",
            "falls": "The number of support vectors decreases.",
            "why": "The margin narrows, and here fewer points lie on it or violate it: from {{ low }} to {{ high }}.",
            "why_lowered": r"""The margin widens, and here more points lie on it or violate it: from {{ high }} to
                {{ low }}.""",
        },
        "multiplier": {
            "rises": r"The maximum multiplier $\alpha_i$ increases.",
            "falls": r"The maximum multiplier $\alpha_i$ decreases.",
            "why": r"A larger $C$ raises the bound on every $\alpha_i$: the maximum goes from {{ low }} to {{ high }}.",
            "why_lowered": r"""A smaller $C$ lowers the bound on every $\alpha_i$: the maximum goes from {{ high }} to
                {{ low }}.""",
        },
    },
)
# In millimetres. A narrower margin cannot be seen, and a wider one leaves the panel.
NARROWEST_MARGIN = 2
WIDEST_MARGIN = 35
# Between the class means, in standard deviations: a few points of each class reach into the other.
APART = 3.4


def overlapping_classes(draw: qg.Draw, count: int) -> datasets.Labelled:
    share, spreads = draw.key([(0.5, (1, 1)), (0.5, (0.9, 1.7)), (0.4, (1, 1.25))])
    first_size = round(count * share)
    tilt = draw.rng.uniform(-15, 15)
    first = datasets.gaussian(draw.rng, first_size, (0, 0), spreads, tilt)
    second = datasets.gaussian(draw.rng, count - first_size, (APART, 0), spreads, tilt)
    return datasets.turned(draw.rng, datasets.labelled([first, second]))


def picture(data: datasets.Labelled, model: Any, size: tuple[float, float] = (55, 55)) -> qg.Panel | None:
    view = qg.View.around(data[0], size)
    lines = marks.linear_margin(view, model.coef_[0], model.intercept_[0])
    rings = marks.support_vectors(model.support_vectors_)
    panel = qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *lines, rings])
    is_visible = len(panel.paths("dashed")) == 2 and NARROWEST_MARGIN <= cues.margin_width(panel) <= WIDEST_MARGIN
    return panel if is_visible else None


def gauge(panel: qg.Panel) -> list[qg.Mark]:
    """A stroke across the margin, at the middle of the boundary."""
    start, end = panel.paths()[0][[0, -1]]
    along = (end - start) / np.linalg.norm(end - start)
    reach = np.array([-along[1], along[0]]) * cues.margin_width(panel) / panel.view.scale[0] / 2
    middle = (start + end) / 2
    return [qg.Lines([[middle - reach, middle + reach]], "accent", legend=TEXT.gauge, reveal=True)]


def _total_slack(model: Any) -> float:
    """Only a support vector can have any."""
    labels = np.sign(model.dual_coef_[0])
    scores = model.support_vectors_ @ model.coef_[0] + model.intercept_[0]
    return float(np.maximum(0, 1 - labels * scores).sum())


TRENDS = qg.Trends(
    TEXT.trend,
    rising={
        "norm": lambda model: np.linalg.norm(model.coef_),
        "multiplier": lambda model: np.abs(model.dual_coef_).max(),
    },
    falling={"slack": _total_slack, "support": lambda model: len(model.support_)},
)
