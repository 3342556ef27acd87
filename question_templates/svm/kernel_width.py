from functools import partial
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import cues, datasets, geometry, kernels, marks, rounding
from quizgen.kit.conventions import RBF

TEXT = qg.Messages(
    title="RBF SVMs by their kernel width",
    stem=r"""
        Each panel shows an SVM with the RBF kernel $$k(\mathbf{x}, \mathbf{x}') = {{ kernel }}.$$
        The data and the penalty are the same throughout. Only the kernel width $\sigma$ differs.
    """,
    hint=r"Each support vector sways the decision only within a distance of about $\sigma$.",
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
            The decision function is a sum of bumps of width $\sigma$, one on each support vector. So look at the size
            of the smallest features of each boundary. In panel {{ lowest }} it curls around single points and small
            groups, which takes narrow bumps. In panel {{ highest }} it passes such points by: wide bumps overlap, and
            at this penalty the multipliers cannot grow large enough to make tight bends of them.
        """,
        "lower": r"Its boundary has tighter bends than that of panel {{ key }}, so its $\sigma$ is smaller.",
        "higher": r"Its boundary is smoother than that of panel {{ key }}, so its $\sigma$ is larger.",
    },
    bending="Bending",
    loops="Closed loops",
    tight="tight bend",
    trend={
        "raised": r"""Such a model is trained again on the same data, with $\sigma$ **raised** by a large factor.
            Which statements are true?""",
        "lowered": r"""Such a model is trained again on the same data, with $\sigma$ **lowered** by a large factor.
            Which statements are true?""",
        "explain": r"""
            A narrow kernel lets each support vector act on its own neighbourhood alone, and a wide one makes all of
            them act everywhere. The numbers below compare the smallest $\sigma$ shown with the largest, on one dataset.
        """,
        "similarity": {
            "rises": "The kernel value of two given points increases.",
            "falls": "The kernel value of two given points decreases.",
            "why": r"""
                A larger $\sigma$ brings the exponent closer to 0, and the kernel value closer to 1. Its mean over the
                pairs of support vectors is {{ low | dp }} against {{ high | dp }}.
            """,
        },
        "errors": {
            "rises": "The training error increases.",
            "falls": "The training error decreases.",
            "why": r"""
                With a larger $\sigma$ the boundary can no longer go round single points: {{ low }} training errors
                against {{ high }}.
            """,
        },
        "memory": {
            "rises": "The influence of a point's own label on the score at that point increases.",
            "falls": "The influence of a point's own label on the score at that point decreases.",
            "why": r"""
                With a larger $\sigma$ the other points have their say too. A support vector's own term makes up
                {{ (100 * low) | dp(0) }}% of the kernel sum at its position, against {{ (100 * high) | dp(0) }}%.
            """,
        },
    },
)
FAMILIES: tuple[datasets.Sampler, ...] = (
    partial(datasets.moons, noise=0.4),
    datasets.wave,
    partial(datasets.spirals, noise=0.25),
    partial(datasets.blobs, apart=2.0),
)
# As multiples of the median distance between two points, by the number of panels.
WIDTHS = {3: (0.07, 0.2, 0.35, 1.5), 4: (0.05, 0.12, 0.18, 0.28, 0.45, 0.75, 1.8)}
PENALTY = 10
# Degrees in a millimetre, which is a radius of about 4 mm.
TIGHT_BEND = 14


def sample(draw: qg.Draw) -> datasets.Labelled:
    return draw.key(FAMILIES)(draw.rng, 64)


def widths(data: datasets.Labelled, multiples: tuple[float, ...]) -> list[float]:
    typical = kernels.typical_distance(data[0])
    return [rounding.significant(multiple * typical) for multiple in multiples]


def fit(data: datasets.Labelled, width: float) -> Any:
    return kernels.fit_svc(*data, PENALTY, width)


def picture(data: datasets.Labelled, model: Any) -> qg.Panel | None:
    view = qg.View.around(data[0], pad=0.1)
    regions = marks.decision_regions(view.grid(), kernels.decision_on_grid(model, view.grid()))
    panel = qg.Panel(view, [*marks.classes(*data, marks.SIGNED_CLASSES), *regions])
    return panel if panel.paths() else None


def tight_bends(panel: qg.Panel) -> list[qg.Mark]:
    pieces = []
    for path in panel.paths():
        points = geometry.resample(path, 1 / panel.view.scale[0])
        steps = np.diff(points, axis=0)
        turns = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
        pieces += [points[index : index + 3] for index in np.flatnonzero(np.degrees(turns) > TIGHT_BEND)]
    return [qg.Lines(pieces, "accent", legend=TEXT.tight, reveal=True)] if pieces else []


def gram_matrix(model: Any) -> Any:
    """Of its support vectors, among which is every point that it gets wrong."""
    vectors = model.support_vectors_
    return np.exp(-model.gamma * ((vectors[:, None] - vectors) ** 2).sum(axis=2))


def training_errors(model: Any) -> int:
    scores = gram_matrix(model) @ model.dual_coef_[0] + model.intercept_[0]
    return int((scores * model.dual_coef_[0] < 0).sum())


def own_share(model: Any) -> float:
    sizes = np.abs(model.dual_coef_[0])
    return float(np.mean(sizes / (gram_matrix(model) @ sizes)))


LADDER = qg.Ladder(
    TEXT.ladder,
    r"\sigma",
    [
        qg.Cue(TEXT.bending, cues.bending, rises=False, ratio=2, gap=60, show="", mark=tight_bends),
        qg.Cue(TEXT.loops, cues.islands, rises=False),
    ],
    [qg.Contrast("share of the area that changes class", cues.area_changed, 0.05)],
)
TRENDS = qg.Trends(
    TEXT.trend,
    rising={"similarity": lambda model: gram_matrix(model).mean(), "errors": training_errors},
    falling={"memory": own_share},
)


@qg.question_type("svm.kernel-width", TEXT, difficulty="easy", deep=["own-data"])
def kernel_width(draw: qg.Draw, *, ask: qg.LadderForm, panels: Literal[3, 4] = 3) -> qg.Draft:
    candidates = partial(widths, multiples=WIDTHS[panels])
    stops = partial(widths, multiples=(0.1, 0.14, 0.5, 0.9))
    rungs = LADDER.climb(draw, ask, sample, candidates, fit, picture, count=panels, stops=stops)
    return rungs.draft(TRENDS.ask(draw, *rungs.ends), given={"kernel": RBF})
