from typing import Literal

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues
from quizgen.kit.elimination import Limit, bends, only_pairing, ruled_out

from . import _methods

TEXT = qg.Messages(
    title="Recognising a method by its fit",
    stem="""Each panel shows the decision regions of a different classifier, trained on the points in that panel with
        $x_1$ and $x_2$ as its only features.""",
    curves_stem="""Each panel shows the prediction of a different regression method, fitted to the points in that
        panel with $x$ as its only feature.""",
    hint="Start with the method that has the least freedom, and cross out the panels that it cannot have drawn.",
    alt="Several models, each fitted to a dataset of its own.",
    ask="Match each method to its panel.",
    method={
        "logistic": "Logistic regression",
        "bayes": "Bayes classifier, one full-covariance Gaussian per class",
        "nearest": "1-NN",
        "svm": "SVM with an RBF kernel",
        "ridge": "Ridge regression",
        "network": "Network with one hidden layer of two ReLU units",
        "neighbours": r"Unweighted $\neighbours$-NN regression",
        "svr": "SVR with an RBF kernel",
    },
    note={
        "logistic": "logistic",
        "bayes": "Gaussian Bayes",
        "nearest": "1-NN",
        "svm": "RBF SVM",
        "ridge": "ridge",
        "network": "two ReLUs",
        "neighbours": r"$\neighbours$-NN",
        "svr": "RBF SVR",
    },
    look="A flexible method can imitate a simple one, so ask what each method **cannot** draw. Only one pairing survives.",
    finding={
        "logistic": "**Logistic regression: panel {{ panel }}.** Its boundary is one straight line.",
        "bayes": """**Bayes classifier: panel {{ panel }}.** Its boundary is a conic, such as an ellipse or a hyperbola,
            and no branch of a conic bends both ways.""",
        "nearest": """**1-NN: panel {{ panel }}.** Each training point is its own nearest neighbour, so it makes none
            of the training errors that are ringed in the figure.""",
        "svm": "**SVM: panel {{ panel }}.** It can draw almost any smooth shape, so it takes the panel that is left.",
        "ridge": """**Ridge regression: panel {{ panel }}.** It is a linear model whose penalty only shrinks the slope, so
            its prediction is one straight line.""",
        "network": """**Network: panel {{ panel }}.** Each ReLU unit adds at most one corner, so its prediction has at
            most three straight pieces.""",
        "neighbours": r"""**$\neighbours$-NN: panel {{ panel }}.** Its prediction is flat until the set of neighbours changes, so it
            is a staircase without slopes.""",
        "svr": "**SVR: panel {{ panel }}.** It can draw almost any smooth curve, so it takes the panel that is left.",
    },
    ringed="training error",
)
METHODS = {"boundaries": ("logistic", "bayes", "nearest", "svm"), "curves": ("ridge", "network", "neighbours", "svr")}
# In millimetres. A point nearer to the boundary could be on either side.
CLEAR_OF_BOUNDARY = 1
# With less, a curved panel could pass for the straight one at a glance.
PLAINLY_CURVED = 7


def off_straight(panel: qg.Panel) -> float:
    ink = cues.ink(panel, spacing=1.0)
    across = np.linalg.eigh(np.cov(ink.T))[1][:, 0]
    return float(np.ptp(ink @ across))


def counter_bend(panel: qg.Panel) -> float:
    """The most degrees by which one line turns against its main direction of bending."""
    return max(float(min(turns[turns > 0].sum(), -turns[turns < 0].sum())) for turns in bends(panel))


def clear_mistakes(panel: qg.Panel) -> Floats:
    mistakes = cues.misclassified(panel)
    return np.asarray(mistakes[cues.clearance(panel, mistakes) >= CLEAR_OF_BOUNDARY])


def sloping_share(panel: qg.Panel) -> float:
    across, up = np.abs(np.diff(cues.on_paper(panel)[0], axis=0)).T
    return float(across[up > 0.1 * across].sum() / across.sum())


def turning_beyond_two_corners(panel: qg.Panel) -> float:
    """In degrees. Measuring in steps spreads a corner over two of them."""
    (turns,) = bends(panel)
    return float(np.sort(np.abs(turns))[:-4].sum())


STRAIGHT = Limit("mm by which the line is not straight", off_straight, 4)
ONE_WAY = Limit("degrees of bending the other way", counter_bend, 45)
NO_MISTAKES = Limit("training points clearly misclassified", lambda panel: len(clear_mistakes(panel)), 2)
STEPS = Limit("share of the curve that slopes", sloping_share, 0.4)
TWO_CORNERS = Limit("degrees of bending beyond two corners", turning_beyond_two_corners, 60)
LIMITS = {
    "logistic": STRAIGHT,
    "bayes": ONE_WAY,
    "nearest": NO_MISTAKES,
    "ridge": STRAIGHT,
    "network": TWO_CORNERS,
    "neighbours": STEPS,
}


def by_elimination(shown: qg.Shown) -> qg.Seen:
    return only_pairing({item: LIMITS.get(item.name) for item in shown.part.items}, shown.panels)


def picture(draw: qg.Draw, method: str, count: int) -> qg.Panel:
    if method in METHODS["boundaries"]:
        panel = _methods.boundary(draw, method, (55, 55))
    else:
        panel = _methods.prediction(draw, method, (50, 42) if count == 3 else (66, 40))
    is_straight = LIMITS.get(method) is STRAIGHT
    qg.require(is_straight or STRAIGHT.measure(panel) >= PLAINLY_CURVED, "a flexible method draws nearly a line")
    return attrs.evolve(panel, note=TEXT.note[method])


def with_mistakes_ringed(panel: qg.Panel) -> qg.Panel:
    rings = qg.Points(clear_mistakes(panel), "ring", legend=TEXT.ringed, reveal=True)
    return attrs.evolve(panel, marks=[*panel.marks, rings]) if len(rings.xy) else panel


@qg.question_type("evaluation.which-model", TEXT, minutes=3)
def which_model(draw: qg.Draw, *, ask: Literal["boundaries", "curves"], panels: Literal[3, 4] = 4) -> qg.Draft:
    left_out = draw.per_entry(METHODS[ask]) if panels == 3 else None
    methods = [method for method in METHODS[ask] if method != left_out]
    letters = qg.Candidates(draw, methods)
    # On shared data, the odd picture out would be the same method on every paper.
    drawn = letters.panels({method: picture(draw, method, panels) for method in methods})
    findings = [
        qg.sentences(TEXT.finding[method](panel=letters[method]), ruled_out(LIMITS.get(method), drawn))
        for method in methods
    ]
    if "nearest" in methods:
        drawn = [with_mistakes_ringed(panel) for panel in drawn]
    key = {TEXT.method[method]: method for method in draw.shuffled(methods)}
    part = letters.match(TEXT.ask, key, explain=qg.paragraphs(TEXT.look, *findings), points=2, check=by_elimination)
    return qg.Draft(
        [part],
        qg.Figure(drawn, TEXT.alt, shared_axes=False),
        work={"findings": findings},  # for an instructor's own wording
        stem=TEXT.curves_stem if ask == "curves" else TEXT.stem,
    )
