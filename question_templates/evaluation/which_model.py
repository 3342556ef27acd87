from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import quizgen as qg
from question_templates._ml import nearest_neighbours as knn
from question_templates._ml.linear_classifiers import unpenalised_logistic
from quizgen.kit import contours, curves, datasets, kernels
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.kit.elimination import STRAIGHT, Limit, bends, only_pairing, ruled_out

STEM = """
{% if ask == "boundaries" %}Different classifiers were trained on the same points, with $x_1$ and $x_2$ as their only
features. Each panel shows the decision boundary of one of them.
{% else %}Different regression methods were fitted to the same points. Each panel shows the prediction of one of them.
{% endif %}Every method listed was used exactly once.
"""
SOLUTION = """
A flexible method can imitate a simple one, so ask what each method **cannot** draw. Only one pairing survives.
{% for line in findings %}
- {{ line }}{% endfor %}
"""


def counter_bend(panel: qg.Panel) -> float:
    """The most degrees by which one line turns against its main direction of bending."""
    return max(float(min(turns[turns > 0].sum(), -turns[turns < 0].sum())) for turns in bends(panel))


def clear_mistakes(panel: qg.Panel) -> float:
    """Training points on the wrong tint, a millimetre or more from the boundary."""
    return int((_cues.clearance(panel, _cues.misclassified(panel)) >= 1).sum())


def sloping_share(panel: qg.Panel) -> float:
    across, up = np.abs(np.diff(_cues.on_paper(panel)[0], axis=0)).T
    return float(across[up > 0.1 * across].sum() / across.sum())


ONE_WAY = Limit("degrees of bending the other way", counter_bend, 45)
NO_MISTAKES = Limit("training points clearly misclassified", clear_mistakes, 2)
STEPS = Limit("share of the curve that slopes", sloping_share, 0.5)


class Method(NamedTuple):
    name: str
    short: str
    limit: Limit | None
    because: str


METHODS = {
    "boundaries": [
        Method("Logistic regression", "logistic", STRAIGHT, "Its boundary is one straight line."),
        Method(
            "Bayes classifier, one full-covariance Gaussian per class",
            "Gaussian Bayes",
            ONE_WAY,
            "Its boundary is a conic, such as an ellipse or a hyperbola, and no branch of one bends both ways.",
        ),
        Method(
            "1-nearest neighbour",
            "1-NN",
            NO_MISTAKES,
            "Each training point is its own nearest neighbour, so none lies in the wrong region.",
        ),
        Method(
            "SVM with an RBF kernel", "RBF SVM", None, "It can draw almost any smooth shape, and gets what is left."
        ),
    ],
    "curves": [
        Method("Linear regression", "linear", STRAIGHT, "Its prediction is one straight line."),
        Method("Polynomial regression of degree 2", "degree 2", ONE_WAY, "A parabola bends one way only."),
        Method(
            "Unweighted $K$-nearest-neighbour regression",
            "k-NN",
            STEPS,
            "Its prediction is flat until the set of neighbours changes, so it is a staircase without slopes.",
        ),
        Method(
            "SVR with an RBF kernel", "RBF SVR", None, "It can draw almost any smooth curve, and gets what is left."
        ),
    ],
}


def hook(rng: np.random.Generator, count: int) -> datasets.Labelled:
    """Two interlocking arcs of unequal size. Equal ones would have one covariance, and a straight Bayes boundary."""
    large = datasets.arc(rng, count // 2, 2.6, (-20, 200), 0.3)
    small = (2.3, 0.5) - datasets.arc(rng, count // 2, 1.7, (0, 170), 0.3)
    return datasets.turned(rng, datasets.labelled([large, small]))


FAMILIES: tuple[datasets.Sampler, ...] = (partial(datasets.wave, noise=0.15), hook)


def boundaries(draw: qg.Draw, size: tuple[int, int]) -> list[qg.Panel]:
    points, labels = knn.mislabelled(draw.rng, draw.key(FAMILIES)(draw.rng, 60), 3)
    view = qg.View.around(points, size)
    grid, data = view.grid(), _drawing.classes(points, labels, ("class 1", "class 2"))
    functions = [
        unpenalised_logistic(1e-6, 200).fit(points, labels).decision_function,
        QuadraticDiscriminantAnalysis(reg_param=0.0).fit(points, labels).decision_function,
        lambda rows: knn.leads(points, labels, rows)[:, 0],
    ]
    svm = kernels.fit_svc(points, labels, 3, 1.2)
    scores = [*(contours.evaluate(function, grid) for function in functions), kernels.decision_on_grid(svm, grid)]
    return [qg.Panel(view, [*data, *_drawing.decision_regions(grid, values)]) for values in scores]


def regression_curves(draw: qg.Draw, size: tuple[int, int]) -> list[qg.Panel]:
    samples = curves.sample(draw.rng, curves.curve(draw.rng, draw.key(curves.FAMILIES)), 22, 0.16)
    x, (inputs, targets) = np.linspace(*curves.X_RANGE, 81), samples.T
    svr = kernels.fit_svr(samples, 10, 0.1, 1.6)
    line, parabola = (np.column_stack([x, np.polyval(np.polyfit(inputs, targets, degree), x)]) for degree in (1, 2))
    steps = knn.regression_steps(samples, draw.key([1, 3, 4]), curves.X_RANGE)
    paths = [line, parabola, steps, np.column_stack([x, svr.predict(x[:, None])])]
    view = qg.View.around(np.vstack([samples, *paths]), size, equal=False, pad=0.04, labels=("$x$", "$y$"))
    data = qg.Points(samples, "faint", legend="training point")
    return [qg.Panel(view, [data, qg.Lines([path.round(3)], legend="prediction")]) for path in paths]


@qg.question_type(
    "evaluation.which-model",
    title="Which method drew this?",
    stem=STEM,
    solution=SOLUTION,
    hint="Start with the method that has the least freedom, and cross out the panels that it cannot have drawn.",
)
def which_model(draw: qg.Draw, *, ask: Literal["boundaries", "curves"], panels: Literal[3, 4] = 4) -> qg.Draft:
    listed, letters = draw.shuffled(range(4))[:panels], draw.shuffled("ABCD"[:panels])
    size = (55, 55) if ask == "boundaries" else (50, 42) if panels == 3 else (66, 40)
    fits = (boundaries if ask == "boundaries" else regression_curves)(draw, size)
    methods, letter_of = METHODS[ask], dict(zip(listed, letters, strict=True))
    drawn = [qg.Panel(fits[i].view, fits[i].marks, letter, note=methods[i].short) for i, letter in letter_of.items()]
    qg.require(all(panel.paths() for panel in drawn), "a classifier predicts one class everywhere")
    findings = [
        f"**{methods[i].name}: panel {letter_of[i]}.** {methods[i].because} {qg.text('{{ s }}', s=ruled_out(methods[i].limit, drawn))}"
        for i in sorted(listed)
    ]
    part = qg.matching("Which panel did each method produce?", {methods[i].name: letter_of[i] for i in listed})
    figure = qg.Figure(drawn, "Several models fitted to one dataset.")
    return qg.Draft([part], figure, work={"findings": findings})


@which_model.verifier
def by_elimination(shown: qg.Shown) -> qg.Seen:
    limits = {method.name: method.limit for method in METHODS[shown["ask"]]}
    return only_pairing({item: limits[item] for item in shown.parts[0].items}, shown.panels)
