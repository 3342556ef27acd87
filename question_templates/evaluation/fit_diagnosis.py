from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _regression
from question_templates.evaluation import _fit_pictures
from question_templates.evaluation._fit_pictures import TRAINING, VALIDATION
from quizgen.kit import cues as _cues
from quizgen.kit import curves

STEM = r"""
{% if ask == "fits" %}Three polynomials of different degrees are fitted to the same noisy samples of a smooth function.
{% elif ask == "learning-curves" %}Three polynomials of different degrees are fitted to noisy samples of one function.
The panels show their mean squared errors (MSE) as the training set grows. Judge each model at the largest size.
{% else %}A polynomial is fitted to noisy data. The plot shows its mean squared errors (MSE) as one hyper-parameter
varies. Three settings are marked A, B and C.
{% endif %}
"""
SOLUTION = r"""
A model that underfits is too stiff to follow the trend, so even its training error is high. One that overfits follows
the noise as well: its training error is the lowest, but its error on unseen data is far higher. The best model is the
one with the lowest validation error.
{{ table | table(2) }}
"""
REMEDY = """
On another task, a polynomial with a penalty on its weights has a training MSE of {{ training | dp }} and a validation
MSE of {{ validation | dp }}. The noise alone accounts for an MSE of {{ floor | dp }}. Which changes address the main
problem?
"""
DIAGNOSIS = """
{% if overfits %}The training error is below the noise level and the validation error far above it: the model overfits.
{% else %}Both errors are far above the noise level, and close to each other: the model underfits.{% endif %}
"""
VERDICTS = ("Underfits", "Fits well", "Overfits")
PICTURES = {
    "fits": _fit_pictures.fits,
    "validation-curve": _fit_pictures.validation_curve,
    "learning-curves": _fit_pictures.learning_curves,
}
FREER, STIFFER = "A freer model follows the noise even more closely.", "The model is too stiff already."
AGAINST_UNDERFITTING = {"Raise the degree": FREER, "Weaken the penalty": FREER}
AGAINST_OVERFITTING = {
    "Lower the degree": STIFFER,
    "Strengthen the penalty": STIFFER,
    "Collect more training data": "More data only closes the gap between the two errors, which is small already.",
}


@qg.question_type(
    "evaluation.fit-diagnosis",
    title="Underfitting and overfitting",
    stem=STEM,
    solution=SOLUTION,
    hint="Ask two things of each model: does it fit its training data, and would it do as well on new data?",
    difficulty="easy",
    minutes=3,
)
def fit_diagnosis(draw: qg.Draw, *, ask: Literal["fits", "validation-curve", "learning-curves"]) -> qg.Draft:
    letters, overfits = draw.shuffled("ABC"), draw.key([True, False])
    function = curves.curve(draw.rng, draw.key(["sine", "bump", "damped"]))
    panels, rows = PICTURES[ask](draw, function, letters)
    under, good, over = (errors[VALIDATION] for _, errors in rows)
    qg.require(min(under, over) > 1.4 * good, "the middle model is not clearly the best on unseen data")
    first = qg.matching("Match each diagnosis to a model.", dict(zip(VERDICTS, letters, strict=True)))

    floor = draw.pick([0.2, 0.3, 0.4, 0.5, 0.8])
    validation = round(floor * draw.rng.uniform(3, 6), 2)
    training = round(floor * draw.rng.uniform(0.1, 0.4) if overfits else validation * draw.rng.uniform(0.92, 0.97), 2)
    helpful = AGAINST_OVERFITTING if overfits else AGAINST_UNDERFITTING
    options = AGAINST_UNDERFITTING | AGAINST_OVERFITTING | dict.fromkeys(helpful, "")
    second = qg.multiple(REMEDY, options, helpful, explain=DIAGNOSIS)

    table = [[letter, setting, *errors] for letter, (setting, errors) in zip(letters, rows, strict=True)]
    alt = (
        "Three curves through the same points." if ask == "fits" else "Training and validation errors of three models."
    )
    return qg.Draft(
        [first, second],
        qg.Figure(panels, alt),
        given={"training": training, "validation": validation, "floor": floor},
        work={
            "overfits": overfits,
            "table": [["Model", "Setting", "Training MSE", "Validation MSE"], *table],
        },
    )


def from_the_fits(shown: qg.Shown) -> qg.Seen:
    bends = {label: _cues.bending(panel) for label, panel in shown.panels.items()}
    misses = {label: _regression.mean_miss(panel, panel.points()) for label, panel in shown.panels.items()}
    under, good, over = order = sorted(bends, key=bends.__getitem__)
    return qg.Seen(
        order,
        qg.Margin("ratio of bending", bends[over] / bends[good], 2),
        qg.Margin("ratio of distances from the points", misses[under] / misses[good], 2),
        qg.Margin("mm between curves", _cues.curve_distance(shown.panels[good], shown.panels[over]), 3),
    )


def heights(panel: qg.Panel, x: float) -> list[float]:
    """The training and the validation error at `x`, in millimetres."""
    paths = (panel.paths(group=group)[0] for group in (TRAINING, VALIDATION))
    return [float(np.interp(x, *path[path[:, 0].argsort()].T) * panel.view.scale[1]) for path in paths]


def from_the_errors(shown: qg.Shown) -> qg.Seen:
    errors = {label: heights(panel, panel.view.xlim[1]) for label, panel in shown.panels.items()}
    errors |= {label.text: heights(shown.panel, label.xy[0]) for label in shown.panel.find(qg.Label)}
    training, validation = ({label: both[group] for label, both in errors.items()} for group in (TRAINING, VALIDATION))
    under, good, over = order = sorted(training, key=training.__getitem__, reverse=True)
    gap = {label: validation[label] - training[label] for label in errors}
    return qg.Seen(
        order,
        qg.Margin("mm more training error", training[under] - training[good], 5),
        qg.Margin("mm more validation error", min(validation[under], validation[over]) - validation[good], 5),
        qg.Margin("ratio of gaps between the errors", gap[over] / max(gap[under], gap[good], 1), 2),
    )


@fit_diagnosis.verifier
def by_the_symptoms(shown: qg.Shown) -> list[qg.Finding]:
    bias, gap = shown["training"] - shown["floor"], shown["validation"] - shown["training"]
    cures = ("Lower", "Strengthen", "Collect") if gap > bias else ("Raise", "Weaken")
    return [
        from_the_fits(shown) if shown["ask"] == "fits" else from_the_errors(shown),
        qg.Computed(
            [option for option in shown.parts[1].options if option.startswith(cures)],
            qg.Margin("difference between bias and gap, in noise levels", abs(gap - bias) / shown["floor"], 1),
        ),
    ]
