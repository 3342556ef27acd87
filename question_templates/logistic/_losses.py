"""The losses of the SVM and of logistic regression: as curves to recognise, and as numbers to work out and compare."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import hinge_loss

import quizgen as qg
from quizgen.kit import Floats, contours, cues, datasets
from quizgen.kit.classifiers import Score

from ._model import LEAST_SCORE, MOST_SCORE, library_model, loss_tolerance

TEXT = qg.Messages(
    "two_losses",
    formulas=r"""With $y = \pm 1$, the SVM's hinge loss is ${{ hinge }}$, and the log loss of logistic regression is
        ${{ log }}$.""",
    method={"hinge": "Soft-margin SVM", "log": "Logistic regression"},
    curves={
        "positive": "Match each method to the panel that shows its loss for an example of the **positive** class.",
        "negative": "Match each method to the panel that shows its loss for an example of the **negative** class.",
        "working": r"""
            Check each curve's height at $f = 0$, the side on which it rises, and its shape. The hinge loss is 1 at $f = 0$, and falls
            in a straight line to exactly 0 at $f = {{ y }}$, as in panel {{ first }}. The log loss is
            $\ln 2 \approx 0.69$ at $f = 0$, never quite reaches 0, and approaches a straight line on the wrong side, as in
            panel {{ second }}.
        """,
        "axis": "loss",
        "at_zero": "loss at $f = 0$",
        "alt": "Four loss curves, plotted against the score.",
        "hinge": "hinge loss",
        "log": "log loss",
    },
    example={
        "hinge": r"""What is the loss of the **SVM** on the example $\mathbf{x} = {{ x | vec }}$ with
            $y = {{ '+' if y > 0 }}{{ y }}$?""",
        "log": r"""What is the loss of **logistic regression** on the example $\mathbf{x} = {{ x | vec }}$ with
            $y = {{ '+' if y > 0 }}{{ y }}$?""",
        "score": r"The score is $f = {{ w | products(x) }} {{ b | signed }} = {{ score }}$, so $y f = {{ level }}$.",
    },
    hinge={
        "working": r"The SVM uses the hinge loss, ${{ hinge }} = \max(0,\, 1 - {{ level | paren }}) = {{ answer }}$.",
        "other_class": r"Uses the other label: $\max(0,\, 1 {{ level | signed }}) = {{ answer }}$.",
        "other_loss": r"Gives the log loss: $\ln(1 + e^{ {{ -level }} }) = {{ answer }}$.",
        "no_margin": r"Penalises only being on the wrong side: $\max(0,\, {{ -level }}) = {{ answer }}$.",
    },
    log={
        "working": r"""Logistic regression uses the log loss,
            ${{ log }} = \ln(1 + e^{ {{ -level }} }) = {{ answer }}$.""",
        "other_class": r"Uses the other label: $\ln(1 + e^{ {{ level }} }) = {{ answer }}$.",
        "other_loss": r"Gives the hinge loss: $\max(0,\, 1 - {{ level | paren }}) = {{ answer }}$.",
        "base_ten": r"Takes the logarithm to base 10: $\log_{10}(1 + e^{ {{ -level }} }) = {{ answer }}$.",
    },
    compare={
        "higher": "For which of these examples does the SVM have a **higher** loss than logistic regression?",
        "lower": "For which of these examples does the SVM have a **lower** loss than logistic regression?",
        "option": r"$y = {{ '+' if y > 0 }}{{ y }}$ and $f = {{ score }}$",
        "working": r"""The two are equal at $y f \approx 0.54$. For smaller $y f$, which includes every misclassified
            example, the hinge loss is higher. For larger $y f$ it is lower: it reaches 0, which the log loss never does.""",
        "why": r"With $y f = {{ level }}$, the hinge loss is {{ first | dp }} and the log loss is {{ second | dp }}.",
    },
)
HINGE = qg.Formula(r"\max(0,\, 1 - y f)", lambda level: np.maximum(0, 1 - level), level="y f")
LOG = qg.Formula(r"\ln(1 + e^{-y f})", lambda level: np.logaddexp(0, -level), level="y f")
LOSSES = {"hinge": HINGE, "log": LOG}

Curve = Callable[[Floats], Any]
# As functions of y f. Each pair looks alike as the two losses do, so that these are neither typical nor odd.
RIVALS: tuple[tuple[Curve, Curve], ...] = (
    (lambda level: HINGE(-level), lambda level: LOG(-level)),
    (lambda level: HINGE(level + 1), lambda level: LOG(level + 1.3)),
    (lambda level: HINGE(level - 1), lambda level: LOG(level - 1.3)),
    (lambda level: HINGE(level) ** 2, lambda level: np.exp(-level)),
)
VIEW = qg.View((-3, 3), (-0.3, 4.2), (32, 32), "grid", ("$f$", TEXT.curves.axis), (1, 1))
# In millimetres: a line's width, and a difference between two curves that is plain to see.
SAME_CURVE = 0.3
OTHER_CURVE = 2.5
# Values of y f on either side of the point where the two losses are equal. Some of the first are classified correctly.
HINGE_HIGHER = [step / 20 for step in range(-30, 7) if step]
HINGE_LOWER = [step / 20 for step in range(16, 51)]


def by_library(name: str, scores: ArrayLike, y: int) -> Floats:
    """The loss at each score, according to scikit-learn."""
    column = np.reshape(scores, (-1, 1))
    if name == "log":
        return np.asarray(-library_model([1], 0).predict_log_proba(column)[:, int(y > 0)])
    # It wants to see both classes, so each score comes with a weightless one of the other.
    return np.array([hinge_loss([y, -y], [score, 0], sample_weight=[1, 0]) for (score,) in column])


def curves_part(draw: qg.Draw) -> tuple[qg.Ask, qg.Figure]:
    y = draw.key([1, -1])
    curves: dict[Any, Curve] = {**LOSSES, **dict(enumerate(draw.key(RIVALS)))}
    letters = qg.Candidates(draw, curves)
    scores = np.linspace(*VIEW.xlim, 61)
    pictures = {}
    for name, curve in curves.items():
        path = contours.thinned(np.column_stack([scores, curve(y * scores)]), VIEW.grid(2))
        drawn: list[qg.Mark] = [qg.Lines([path])]
        if name in LOSSES:
            drawn.append(qg.Points([(0, LOSSES[name](0.0))], "ring", legend=TEXT.curves.at_zero, reveal=True))
        pictures[name] = qg.Panel(VIEW, drawn, note=TEXT.curves.get(name, ""))

    prompt = TEXT.curves["positive" if y > 0 else "negative"]
    look = TEXT.curves.working(y=y, first=letters["hinge"], second=letters["log"])
    key = {TEXT.method[name]: name for name in LOSSES}
    part = letters.match(prompt, key, explain=qg.sentences(TEXT.formulas, look), check=read_curves)
    return part, qg.Figure(letters.panels(pictures), TEXT.curves.alt)


def read_curves(shown: qg.Shown) -> qg.Seen:
    y = 1 if shown.part.prompt.name == "positive" else -1
    scores = np.array([-2.0, 0.0, 2.0])
    found = {}
    leads = []
    for item in shown.part.items:
        heights = by_library(item.name, scores, y)
        on_curve = np.column_stack([scores, heights])
        misses = {letter: np.abs(cues.heights_above(panel, on_curve)).max() for letter, panel in shown.panels.items()}
        found[item], runner_up, *_ = sorted(misses, key=misses.__getitem__)
        assert misses[found[item]] < SAME_CURVE, "no panel shows this loss"
        leads.append(misses[runner_up])
    return qg.Seen(found, qg.Margin("mm to the next most similar curve", min(leads), OTHER_CURVE))


def example_part(draw: qg.Draw, name: str, f: Score, y: int) -> qg.Ask:
    """The example has a hinge loss, and not a whole one."""
    points = datasets.crossings((-3, 4))
    levels = np.round(y * f(points), 1)
    usable = (levels > -MOST_SCORE) & (levels < 1) & (np.abs(levels) > LEAST_SCORE) & (levels % 1 != 0)
    usable &= points.all(axis=1)
    qg.require(usable.any(), "no example near the boundary")
    index = draw.pick(np.flatnonzero(usable))
    level = float(levels[index])

    text = TEXT[name]
    loss = LOSSES[name]
    mistaken = {text.other_class: loss(-level)}
    if name == "hinge":
        mistaken |= {text.other_loss: LOG(level), text.no_margin: max(0, -level)}
    else:
        mistaken |= {text.other_loss: HINGE(level), text.base_ten: LOG(level) / np.log(10)}
    slips = {slip(level=level): value for slip, value in mistaken.items()}
    tolerance = loss_tolerance(np.exp(-LOG(level))) if name == "log" else None
    score = TEXT.example.score(x=points[index], score=y * level, level=level)
    working = qg.sentences(score, text.working(level=level))
    prompt = TEXT.example[name](x=points[index], y=y)
    return qg.numeric(prompt, loss(level), tolerance=tolerance, slips=slips, explain=working, check=loss_by_library)


def loss_by_library(shown: qg.Shown) -> qg.Computed:
    scores = library_model(shown["w"], shown["b"]).decision_function([shown["x"]])
    return qg.Computed(by_library(shown.part.prompt.name, scores, shown["y"])[0])


def comparison_part(draw: qg.Draw) -> qg.Ask:
    ticks = draw.per_entry([1, 2, 2, 3])
    asked = draw.key(["higher", "lower"])
    right, wrong = (HINGE_HIGHER, HINGE_LOWER) if asked == "higher" else (HINGE_LOWER, HINGE_HIGHER)
    levels = draw.shuffled(right)[:ticks] + draw.shuffled(wrong)[: 4 - ticks]
    options = {}
    # With both labels in one list, the order of the options by label and score would tell their order by y f.
    y = draw.key([1, -1])
    for level in levels:
        why = TEXT.compare.why(level=level, first=HINGE(level), second=LOG(level))
        options[TEXT.compare.option(y=y, score=y * level)] = why
    working = qg.sentences(TEXT.formulas, TEXT.compare.working)
    key = list(options)[:ticks]
    return qg.multiple(TEXT.compare[asked], options, key, explain=working, points=2, check=compare_by_library)


def compare_by_library(shown: qg.Shown) -> qg.Computed:
    def verdict(option: qg.Message) -> str:
        hinge, log = (by_library(name, option.values["score"], option.values["y"])[0] for name in ("hinge", "log"))
        return "higher" if hinge > log else "lower"

    return qg.Computed([option for option in shown.part.options if verdict(option) == shown.part.prompt.name])
