from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.optimize import brentq
from sklearn.metrics import log_loss

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets
from quizgen.kit.classifiers import Score
from quizgen.kit.conventions import SIGMOID, Labels

from ._model import LEAST_SCORE, MOST_SCORE, library_model, loss_tolerance, written

TEXT = qg.Messages(
    title="Logistic regression: probability and log loss",
    story={
        "exam": """A logistic regression model predicts whether a student passes, from the hours of study $x_1$ and the
            lectures missed $x_2$.""",
        "grasp": """A logistic regression model predicts whether a robot's grasp holds, from the grip force $x_1$ and
            the object's mass $x_2$.""",
        "seed": """A logistic regression model predicts whether a seed sprouts, from the soil moisture $x_1$ and the
            planting depth $x_2$.""",
        "loan": """A logistic regression model predicts whether a loan is repaid, from the income $x_1$ and the existing
            debt $x_2$.""",
    },
    stem=r"""
        It has $\weights = {{ w | vec }}$ and $\offset = {{ b }}$. The label $y = {{ '+' if labels.negative }}1$ means yes.
        This positive class is predicted where the score $z = \weights \cdot \mathbf{x} + \offset$ is positive. Logarithms are natural.

        {{ examples | table }}
    """,
    hint="The sigmoid turns the score into the probability of the positive class. The loss asks how probable the true class was.",
    unknown="unknown",
    heading={"example": "Example", "own": "Probability of its class", "loss": "Log loss"},
    probability={
        "ask": "What probability does the model give to $y = {{ wanted }}$ for example Q?",
        "score": r"The score of Q is $z = {{ w | products(x) }} {{ b | signed }} = {{ z }}$.",
        "yes": r"""The probability of the positive class is the sigmoid of the score:
            $${{ sigmoid }} = \frac{1}{1 + e^{ {{ -z }} }} = {{ answer }}.$$""",
        "no": r"""The probability of the positive class is the sigmoid of the score, so take the complement:
            $$1 - {{ sigmoid }} = 1 - \frac{1}{1 + e^{ {{ -z }} }} = {{ answer }}.$$""",
        "other_class": r"Gives the probability of the other class: $1 / (1 + e^{ {{ exponent }} }) = {{ answer }}$.",
        "no_bias": r"Leaves out the bias: $1 / (1 + e^{ {{ exponent }} }) = {{ answer }}$.",
        "odds": r"Gives the odds: $e^{ {{ exponent }} } = {{ answer }}$.",
    },
    feature={
        "ask": "For which $x_1$ does the model give example Q a probability of {{ chance }} that $y = {{ wanted }}$?",
        "working": r"""
            The score is the logarithm of the odds of the positive class. That class must have probability {{ p }}, so
            $z = \ln({{ p }} / {{ 1 - p }}) = {{ z | dp(3) }}$. The second feature and the bias contribute
            ${{ w[1] }} \cdot {{ x2 }} {{ b | signed }} = {{ rest }}$ to it, which leaves
            $$x_1 = \frac{\ln({{ p }} / {{ 1 - p }}) - {{ rest | paren }} }{ {{ w[0] }} } = {{ answer }}.$$
        """,
        "other_class": r"""Assigns that probability to the other class:
            $(\ln({{ 1 - p }} / {{ p }}) - {{ rest | paren }}) / {{ w[0] }} = {{ answer }}$.""",
        "no_sigmoid": r"Mistakes the probability for the score: $({{ p }} - {{ rest | paren }}) / {{ w[0] }} = {{ answer }}$.",
        "no_odds": r"""Takes the logarithm of the probability, not of the odds:
            $(\ln {{ p }} - {{ rest | paren }}) / {{ w[0] }} = {{ answer }}$.""",
    },
    ask={"single": "Find the log loss of example R.", "mean": "Find the mean log loss of examples R, S and T."},
    method=r"""
        The log loss is minus the logarithm of the probability that the model gives to the true class. With
        $p = {{ sigmoid }}$, that probability is $p$ for a positive example and $1 - p$ for a negative one.

        {{ table | table }}
    """,
    single={
        "working": r"$$-\ln {{ own[0] | dp(3) }} = {{ answer }}$$",
        "other_class": r"Uses the probability of the other class: $-\ln {{ (1 - own[0]) | dp(3) }} = {{ answer }}$.",
        "base_ten": r"Takes the logarithm to base 10: $-\log_{10} {{ own[0] | dp(3) }} = {{ answer }}$.",
        "no_logarithm": "Gives the probability of the other class, and takes no logarithm.",
        "base_two": r"Takes the logarithm to base 2: $-\log_2 {{ own[0] | dp(3) }} = {{ answer }}$.",
    },
    mean={
        "working": r"$$\frac{ {{ losses | terms(3) }} }{3} = {{ answer }}$$",
        "all_yes": r"Uses $p$ for every example, whatever its label: $({{ wrong | terms(3) }}) / 3 = {{ answer }}$.",
        "base_ten": r"Takes logarithms to base 10: $({{ wrong | terms(3) }}) / 3 = {{ answer }}$.",
        "undivided": r"Adds the losses without dividing: ${{ losses | terms(3) }} = {{ answer }}$.",
    },
)
CANDIDATES = datasets.crossings((1, 7), (1, 6)).astype(float)
CHANCES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.85, 0.9)
# Admits a logarithm of the odds that was rounded to two decimals, and is then divided by a weight of at least 0.4.
FEATURE_TOLERANCE = 0.02


class Known(NamedTuple):
    """The examples whose labels are printed."""

    scores: Floats
    labels: Ints

    @property
    def own(self) -> Floats:
        """The probability of the true class."""
        p = SIGMOID(self.scores)
        return np.asarray(np.where(self.labels, p, 1 - p))


def probability_part(f: Score, x: Floats, is_yes: bool) -> qg.Ask:
    z = round(float(f(x)), 1)
    sign = 1 if is_yes else -1
    text = TEXT.probability
    slips = {
        text.other_class(exponent=sign * z): SIGMOID(-sign * z),
        text.no_bias(exponent=-sign * (z - f.b) + 0.0): SIGMOID(sign * (z - f.b)),
        text.odds(exponent=sign * z): np.exp(sign * z),
    }
    working = qg.sentences(text.score(x=x, z=z), text["yes" if is_yes else "no"](z=z))
    return qg.numeric(text.ask, SIGMOID(sign * z), slips=slips, explain=working, check=probability_by_library)


def probability_of_wanted(shown: qg.Shown, x1: float) -> float:
    x2 = shown["examples"][2][1]
    column = 1 if int(shown["wanted"]) == 1 else 0
    return float(library_model(shown["w"], shown["b"]).predict_proba([[x1, x2]])[0, column])


def probability_by_library(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(probability_of_wanted(shown, shown["examples"][1][1]))


def feature_part(f: Score, x2: float, is_yes: bool, chance: float) -> qg.Ask:
    p = chance if is_yes else round(1 - chance, 2)
    z = np.log(p / (1 - p))
    rest = round(f.w[1] * x2 + f.b, 1) + 0.0
    x1 = (z - rest) / f.w[0]
    qg.require(0.5 < x1 < 9, "the feature has no sensible value")
    text = TEXT.feature
    mistaken = {text.other_class: -z, text.no_sigmoid: p, text.no_odds: np.log(p)}
    slips = {slip(p=p, rest=rest): (score - rest) / f.w[0] for slip, score in mistaken.items()}
    working = text.working(p=p, z=z, x2=x2, rest=rest)
    return qg.numeric(
        text.ask(chance=chance),
        x1,
        tolerance=FEATURE_TOLERANCE,
        symbol="x_1",
        slips=slips,
        explain=working,
        points=2,
        check=feature_by_search,
    )


def feature_by_search(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(brentq(lambda x1: probability_of_wanted(shown, x1) - shown["chance"], 0, 10, xtol=1e-6))


def single_loss_part(known: Known) -> qg.Ask:
    (own,) = known.own
    text = TEXT.single
    slips = {text.other_class: -np.log(1 - own), text.base_ten: -np.log10(own), text.base_two: -np.log2(own)}
    slips[text.no_logarithm] = 1 - own
    working = qg.paragraphs(TEXT.method, text.working)
    tolerance = loss_tolerance(own)
    return qg.numeric(
        TEXT.ask.single, -np.log(own), tolerance=tolerance, slips=slips, explain=working, check=loss_by_library
    )


def mean_loss_part(known: Known) -> qg.Ask:
    losses = -np.log(known.own)
    as_if_yes = -np.log(SIGMOID(known.scores))
    in_base_ten = -np.log10(known.own)
    text = TEXT.mean
    slips = {
        text.all_yes(wrong=as_if_yes): as_if_yes.mean(),
        text.base_ten(wrong=in_base_ten): in_base_ten.mean(),
        text.undivided(losses=losses): losses.sum(),
    }
    working = qg.paragraphs(TEXT.method, text.working(losses=losses))
    tolerance = loss_tolerance(1 / np.mean(1 / known.own))
    return qg.numeric(
        TEXT.ask.mean, losses.mean(), tolerance=tolerance, slips=slips, explain=working, points=2, check=loss_by_library
    )


def loss_by_library(shown: qg.Shown) -> qg.Computed:
    _, x1, x2, labels = (row[2:] for row in shown["examples"])
    probabilities = library_model(shown["w"], shown["b"]).predict_proba(np.column_stack([x1, x2]))
    truths = [int(shown.numbers(label) == [1]) for label in labels]
    return qg.Computed(log_loss(truths, probabilities, labels=[0, 1]))


def model_of(draw: qg.Draw) -> Score:
    """In every story the first feature helps and the second harms. The boundary runs through the usual values."""
    w = draw.rng.choice([0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.1, 1.2], 2, replace=False) * (1, -1)
    f = Score(w, float(-w @ draw.rng.uniform(2, 5, 2))).rounded(1)
    qg.require(f.b, "the bias is zero")
    return f


def working_table(names: str, known: Known) -> list[list[Any]]:
    header = [TEXT.heading.example, "$z$", "$p$", TEXT.heading.own, TEXT.heading.loss]
    numbers = np.column_stack([SIGMOID(known.scores), known.own, -np.log(known.own)])
    rows = zip(names, known.scores, numbers, strict=True)
    return [header, *([name, score, *(f"{number:.3f}" for number in row)] for name, score, row in rows)]


@qg.question_type(
    "logistic.cost", TEXT, style="calculation", difficulty="easy", minutes=4, text_only=True, deep=["mean", "inverse"]
)
def cost(draw: qg.Draw, *, ask: Literal["single", "mean", "inverse"], labels: Labels) -> qg.Draft:
    story = TEXT.story[draw.key(TEXT.story)]
    asks_for_yes = draw.key([True, False])
    chance = draw.key(CHANCES)
    # Every paper needs both p and 1 - p.
    truths = np.array(draw.shuffled([0, 1, draw.key([0, 1])]) if ask == "mean" else [int(not asks_for_yes)])
    names = "QRST"[: len(truths) + 1]

    f = model_of(draw)
    sizes = np.abs(f(CANDIDATES))
    usable = CANDIDATES[(sizes > LEAST_SCORE) & (sizes < MOST_SCORE)]
    qg.require(len(usable) >= len(names), "too few examples near the boundary")
    points = draw.rng.permutation(usable)[: len(names)]
    known = Known(np.round(f(points[1:]), 1), truths)

    first_features: list[Any] = list(points[:, 0])
    if ask == "inverse":
        first = feature_part(f, points[0, 1], asks_for_yes, chance)
        first_features[0] = TEXT.unknown
    else:
        first = probability_part(f, points[0], asks_for_yes)
    loss = mean_loss_part(known) if ask == "mean" else single_loss_part(known)
    examples = [
        [TEXT.heading.example, *names],
        ["$x_1$", *first_features],
        ["$x_2$", *points[:, 1]],
        ["$y$", TEXT.unknown, *(f"${written(bool(truth), labels)}$" for truth in truths)],
    ]
    given = {"w": f.w, "b": f.b, "examples": examples, "wanted": written(asks_for_yes, labels)}
    work = {"story": story, "sigmoid": SIGMOID, "own": known.own, "table": working_table(names[1:], known)}
    return qg.Draft([first, loss], given=given, work=work, stem=qg.sentences(story, TEXT.stem))
