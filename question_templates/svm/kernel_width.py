from functools import partial
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import classifiers, cues, datasets, geometry, kernels, marks, rounding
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
        "distance": {
            "rises": "The distance between two given points in feature space increases.",
            "falls": "The distance between two given points in feature space decreases.",
            "why": r"""
                The squared distance is $2 - 2 k(\mathbf{x}, \mathbf{x}')$, and a larger $\sigma$ brings $k$ closer
                to 1. Its mean over the pairs of support vectors is {{ low | dp }} against {{ high | dp }}.
            """,
        },
    },
    remedy={
        "stem": r"""
            The figure shows a soft-margin SVM with its training data. It has the usual parameter $C$, and the RBF kernel
            $$k(\mathbf{x}, \mathbf{x}') = {{ kernel }}.$$
        """,
        "alt": "The decision regions of an RBF SVM on data with two classes.",
        "ask": "The model either overfits or underfits. Which changes, each on its own, act against its fault?",
    },
    fault={
        "overfits": """The boundary curls around single points, and so follows the noise: the model overfits. It has to
            become less flexible.""",
        "underfits": """The boundary is nearly straight, and misses whole groups of training points: the model
            underfits. It has to become more flexible.""",
    },
    tighter={
        "width": r"Decrease $\sigma$.",
        "penalty": "Increase $C$.",
        "scale": r"Multiply all inputs by 5, and keep $\sigma$.",
    },
    looser={
        "width": r"Increase $\sigma$.",
        "penalty": "Decrease $C$.",
        "scale": r"Divide all inputs by 5, and keep $\sigma$.",
    },
    effect={
        "tighter": {
            "width": "Narrower bumps allow tighter bends, so the model becomes more flexible.",
            "penalty": "Slack costs more, so the model bends more readily to the training points.",
            "scale": r"All distances grow, which acts like a smaller $\sigma$: the model becomes more flexible.",
        },
        "looser": {
            "width": "Wider bumps smooth the boundary, so the model becomes less flexible.",
            "penalty": "Slack costs less, so the model bends less readily to single training points.",
            "scale": r"All distances shrink, which acts like a larger $\sigma$: the model becomes less flexible.",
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
# Farther apart, since the bending at one width varies from sample to sample.
OWN_DATA_WIDTHS = {3: (0.07, 0.3, 2), 4: (0.05, 0.17, 0.55, 3)}
# For the slider only.
WIDTHS_BETWEEN = (0.1, 0.14, 0.5, 0.9)
PENALTY = 10
# Degrees in a millimetre, which is a radius of about 4 mm.
TIGHT_BEND = 14
# For each fault, the width as a multiple of the median distance, and the families in which it is plain to see.
FAULTS = {"overfits": (0.08, (FAMILIES[0], FAMILIES[3])), "underfits": (2.5, FAMILIES[1:3])}
# In degrees. An underfitting boundary bends by less than the first, and an overfitting one by more than the second.
NEARLY_STRAIGHT, CURLY = 90, 900
# A change in the total slack by less than this is no remedy.
CLEAR_SLACK = 1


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


def mean_similarity(model: Any) -> float:
    """Over the pairs of different support vectors."""
    values = gram_matrix(model)
    return float(values[np.triu_indices_from(values, 1)].mean())


def mean_squared_distance(model: Any) -> float:
    return 2 - 2 * mean_similarity(model)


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
    rising={"similarity": mean_similarity, "errors": training_errors},
    falling={"distance": mean_squared_distance},
)


def total_slack(data: datasets.Labelled, width: float, c: float = PENALTY) -> float:
    scores = kernels.fit_svc(*data, c, width).decision_function(data[0])
    return float(np.maximum(0, 1 - classifiers.signs(data[1]) * scores).sum())


def slack_after(data: datasets.Labelled, width: float, setting: str, direction: str) -> float:
    power = 1 if direction == "tighter" else -1
    if setting == "width":
        return total_slack(data, width / 5**power)
    if setting == "penalty":
        return total_slack(data, width, PENALTY * 100.0**power)
    return total_slack((data[0] * 5.0**power, data[1]), width)


def remedies(draw: qg.Draw) -> qg.Draft:
    """A change acts against overfitting if the new fit keeps less closely to the training data, and conversely."""
    fault = draw.key(FAULTS)
    multiple, families = FAULTS[fault]
    cure, harm = ("looser", "tighter") if fault == "overfits" else ("tighter", "looser")
    cures = draw.per_entry([1, 2])
    changes = dict(zip(draw.shuffled(TEXT.tighter), [cure] * cures + [harm] * (3 - cures), strict=True))
    data = draw.key(families)(draw.rng, 64)
    (width,) = widths(data, (multiple,))
    panel = picture(data, fit(data, width))
    qg.require(panel, "the model predicts one class everywhere")
    assert panel

    before = total_slack(data, width)
    options = {}
    key = []
    for setting, direction in changes.items():
        options[TEXT[direction][setting]] = TEXT.effect[direction][setting]
        rise = slack_after(data, width, setting, direction) - before
        qg.require(direction == harm or abs(rise) > CLEAR_SLACK, "a change hardly matters")
        if (rise if fault == "overfits" else -rise) > CLEAR_SLACK:
            key.append(TEXT[direction][setting])
    part = qg.multiple(TEXT.remedy.ask, options, key, explain=TEXT.fault[fault], check=by_diagnosis)

    stops = sorted({width, *widths(data, (*WIDTHS[3], *WIDTHS_BETWEEN))})
    slider = qg.Slider(TEXT.ladder.setting, stops, lambda stop: picture(data, fit(data, stop)))
    figure = qg.Figure([qg.Panel(panel.view, [*panel.marks, *tight_bends(panel)])], TEXT.remedy.alt)
    return qg.Draft([part], figure, given={"kernel": RBF}, explore=[slider], stem=TEXT.remedy.stem)


def by_diagnosis(shown: qg.Shown) -> qg.Seen:
    bending = cues.bending(shown.panel)
    if bending > NEARLY_STRAIGHT:
        cures = TEXT.looser
        margin = qg.Margin("degrees by which the boundary bends", bending, CURLY)
    else:
        cures = TEXT.tighter
        margin = qg.Margin("training errors", cues.training_errors(shown.panel), 10)
    return qg.Seen([option for option in shown.part.options if option == cures[option.name]], margin)


@qg.question_type("svm.kernel-width", TEXT, difficulty="easy", deep=["remedy"])
def kernel_width(draw: qg.Draw, *, ask: Literal[qg.LadderForm, "remedy"], panels: Literal[3, 4] = 3) -> qg.Draft:
    if ask == "remedy":
        return remedies(draw)
    multiples = OWN_DATA_WIDTHS if ask == "own-data" else WIDTHS
    candidates = partial(widths, multiples=multiples[panels])
    stops = partial(widths, multiples=WIDTHS_BETWEEN)
    rungs = LADDER.climb(draw, ask, sample, candidates, fit, picture, count=panels, stops=stops)
    return rungs.draft(TRENDS.ask(draw, *rungs.ends), given={"kernel": RBF})
