import statistics
from typing import Literal

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction
from quizgen.kit.conventions import Divisor

from . import _invariance, _two_features

TEXT = qg.Messages(
    title="Feature scaling",
    stem="""A feature has these values in a small dataset.

        {{ [[headings[0]] + train, [headings[1]] + test + [""] * (train | length - test | length)] | table }}""",
    heading={"train": "Training set", "test": "Test set"},
    hint="A scaler is part of the model. Ask what it estimates, from which samples, and what it then does to every sample.",
    standard={
        "ask": r"""The feature is standardised for a model. To find the variance of $\samples$ values, divide by
            ${{ divisor.formula }}$. What does the test value {{ value }} become?""",
        "working": r"""The mean and the standard deviation come from the training set alone, and are then applied to every
            sample. The mean is $({{ train | terms }}) / {{ train | length }} = {{ mean }}$, and the variance is
            $({{ deviations | squares }}) / {{ over }} = {{ variance }}$. So the value becomes
            $({{ value }} - {{ mean }}) / \sqrt{ {{ variance }} } = {{ answer }}$.""",
    },
    range={
        "ask": """The feature is prepared for a model by min–max scaling to $[{{ low }}, 1]$, without clipping. What does the
            test value {{ value }} become?""",
        "working": r"""The minimum and the maximum come from the training set alone, so a test value can land outside the
            interval. The map takes {{ train | min }} to ${{ low }}$ and {{ train | max }} to 1, so the value becomes
            $${% if low %}-1 + 2 \cdot {% endif %}\frac{ {{ value }} - {{ train | min }} }{ {{ train | max }} - {{ train | min }} } = {{ answer }}.$$""",
    },
    slip={
        "own": "Fits the scaler to the test set.",
        "pooled": "Fits the scaler to the training and test sets together.",
        "variance": "Divides by the variance, not by the standard deviation.",
        "divisor": "Uses the other divisor for the variance.",
        "maximum": "Divides by the maximum, not by the range.",
    },
)
TRAINING = 5
TEST = 3


def columns(draw: qg.Draw) -> tuple[Floats, Floats]:
    """The training values have a whole mean. The first test value is the one that is asked for."""
    centre = draw.pick(range(15, 60))
    train = centre + draw.rng.choice(np.arange(-8, 9), TRAINING, replace=False)
    train[train.argmax()] += -train.sum() % TRAINING
    test = centre + draw.rng.choice(np.setdiff1d(np.arange(-13, 14), train - centre), TEST, replace=False)
    return train, test


def value_draft(draw: qg.Draw, parts: list[qg.Ask], train: Floats, test: Floats) -> qg.Draft:
    headings = [TEXT.heading.train, TEXT.heading.test]
    given = {
        "train": train.tolist(),
        "test": draw.rng.permutation(test).tolist(),
        "value": test[0],
        "headings": headings,
    }
    return qg.Draft(parts, given=given)


def standard_form(draw: qg.Draw, divisor: Divisor, *more_parts: qg.Ask) -> qg.Draft:
    train, test = columns(draw)

    def scaled(fitted_to: Floats, convention: Divisor = divisor) -> float:
        # scikit-learn divides by the number of values.
        correction = np.sqrt(convention.formula(len(fitted_to)) / len(fitted_to))
        return float(StandardScaler().fit(fitted_to[:, None]).transform([test[:1]]).item() * correction)

    deviations = train - train.mean()
    over = divisor.formula(TRAINING)
    variance = deviations @ deviations / over
    slips = {
        TEXT.slip.own: scaled(test),
        TEXT.slip.pooled: scaled(np.concatenate([train, test])),
        TEXT.slip.variance: (test[0] - train.mean()) / variance,
        TEXT.slip.divisor: scaled(train, next(other for other in Divisor if other != divisor)),
    }
    working = TEXT.standard.working(mean=train.mean(), deviations=deviations, over=over, variance=variance)
    part = qg.numeric(TEXT.standard.ask, scaled(train), slips=slips, explain=working, points=2, check=by_z_score)
    require_fraction(scaled(train))
    return value_draft(draw, [part, *more_parts], train, test)


def by_z_score(shown: qg.Shown) -> qg.Computed:
    spread = statistics.stdev if shown["divisor"] == Divisor.ONE_LESS else statistics.pstdev
    return qg.Computed((shown["value"] - statistics.mean(shown["train"])) / spread(shown["train"]))


def range_form(draw: qg.Draw) -> qg.Draft:
    low = draw.per_entry([0, -1])
    train, test = columns(draw)

    def scaled(fitted_to: Floats) -> float:
        return float(MinMaxScaler((low, 1)).fit(fitted_to[:, None]).transform([test[:1]]).item())

    slips = {
        TEXT.slip.own: scaled(test),
        TEXT.slip.pooled: scaled(np.concatenate([train, test])),
        TEXT.slip.maximum: low + (1 - low) * (test[0] - train.min()) / train.max(),
    }
    prompt = TEXT.range.ask(low=low)
    part = qg.numeric(prompt, scaled(train), slips=slips, explain=TEXT.range.working(low=low), check=by_straight_line)
    require_fraction(scaled(train))
    return value_draft(draw, [part], train, test)


def by_straight_line(shown: qg.Shown) -> qg.Computed:
    line = np.polyfit([min(shown["train"]), max(shown["train"])], [shown["low"], 1], 1)
    return qg.Computed(np.polyval(line, shown["value"]))


@qg.question_type(
    "pipeline.scaling",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=4,
    text_only=True,
    deep=["standardise", "neighbour", "weights", "methods"],
)
def scaling(
    draw: qg.Draw, *, ask: Literal["standardise", "min-max", "neighbour", "weights", "methods"], divisor: Divisor
) -> qg.Draft:
    if ask == "standardise":
        return standard_form(draw, divisor)
    if ask == "methods":
        return standard_form(draw, divisor, _invariance.part(draw))
    forms = {
        "min-max": range_form,
        "neighbour": _two_features.neighbour_form,
        "weights": _two_features.weights_form,
    }
    return forms[ask](draw)
