from itertools import product
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

import quizgen as qg
from quizgen.kit import Floats

from . import _shrinkage

TEXT = qg.Messages(
    title="Priors, penalties and the MAP estimate",
    stem=r"""A linear model $y_i = \weights^\top \mathbf{x}_i + \varepsilon_i$ has the residuals
        $r_i = y_i - \weights^\top \mathbf{x}_i$. All noise terms and weights are independent.""",
    hint="Take the negative logarithm of likelihood times prior, and drop whatever does not depend on the parameters.",
    noise={
        "gaussian": "The noise is Gaussian, with mean 0 and variance ${{ noise }}$.",
        "laplace": "The noise has a Laplace distribution, with mean 0 and scale ${{ noise }}$.",
    },
    prior={
        "gaussian": "Each weight has a Gaussian prior, with mean 0 and variance ${{ spread }}$.",
        "laplace": "Each weight has a Laplace prior, with mean 0 and scale ${{ spread }}$.",
    },
    model="{{ noise_model }} {{ prior_model }}",
    objective={
        "gaussian": {
            "gaussian": r"$\sum_i r_i^2 + \lambda \sum_j \weight_j^2$",
            "laplace": r"$\sum_i r_i^2 + \lambda \sum_j |\weight_j|$",
        },
        "laplace": {
            "gaussian": r"$\sum_i |r_i| + \lambda \sum_j \weight_j^2$",
            "laplace": r"$\sum_i |r_i| + \lambda \sum_j |\weight_j|$",
        },
    },
    which=r"For a suitable $\lambda$, the MAP estimate minimises one of these objectives. Which?",
    method=r"""The MAP estimate minimises the negative logarithm of likelihood times prior. Up to a constant, a Gaussian
        with variance $v$ turns a value $z$ into $z^2 / (2v)$, and a Laplace distribution with scale $\tau$ turns it
        into $|z| / \tau$. The noise decides the loss, and the prior decides the penalty.""",
    loss={
        "gaussian": "Squared residuals come from Gaussian noise.",
        "laplace": "Absolute residuals come from Laplace noise.",
    },
    penalty={
        "gaussian": "Squared weights come from a Gaussian prior.",
        "laplace": "Absolute weights come from a Laplace prior.",
    },
    strength={
        "ask": r"Find that $\lambda$.",
        "working": r"""The negative log posterior divides each term by twice its variance if it is Gaussian, and by its
            scale if it is Laplace. So the loss is divided by ${{ loss }}$ and the penalty by
            ${{ penalty }}$. Multiplying by ${{ loss }}$ does not move the minimum, and leaves
            $\lambda = {{ loss }} / {{ penalty }} = {{ answer }}$.""",
        "inverted": "Inverts the ratio, so that a wider prior shrinks more: ${{ penalty }} / {{ loss }} = {{ answer }}$.",
        "no_noise": "Leaves out the factor of the loss: $1 / {{ penalty }} = {{ answer }}$.",
        "half": "Loses the 2 in the exponent of the Gaussian density.",
        "product": r"Multiplies the two divisors: ${{ loss }} \cdot {{ penalty }} = {{ answer }}$.",
    },
    reverse={
        "stem": r"Training minimises {{ objective }} with $\lambda = {{ strength }}$.",
        "which": "Under which assumptions is the result a MAP estimate?",
        "gaussian": {
            "gaussian": "Gaussian noise and a Gaussian prior",
            "laplace": "Gaussian noise and a Laplace prior",
        },
        "laplace": {"gaussian": "Laplace noise and a Gaussian prior", "laplace": "Laplace noise and a Laplace prior"},
        "ask": """The noise has the variance (if Gaussian) or scale (if Laplace) ${{ noise }}$. What is the variance (if
            Gaussian) or scale (if Laplace) of the prior?""",
        "working": r"""Call it $u$. The negative log posterior divides each term by twice its variance if it is Gaussian, and
            by its scale if it is Laplace. So it divides the loss by ${{ loss }}$ and the penalty by
            ${{ [factor] | linear(["u"]) }}$. That makes $\lambda = \frac{ {{ loss }} }{ {{ [factor] | linear(["u"]) }} }$, and
            $u = {{ loss }} / {% if factor > 1 %}({{ factor }} \cdot {{ strength }}){% else %}{{ strength }}{% endif %} = {{ answer }}$.""",
        "reciprocal": "Solves for $1 / u$.",
        "no_noise": r"Leaves out the factor of the loss: $1 / ({{ factor }} \cdot {{ strength }}) = {{ answer }}$.",
        "inverted": r"""Inverts the ratio, so that a stronger penalty means a wider prior:
            ${{ loss }} \cdot {{ strength }} / {{ factor }} = {{ answer }}$.""",
    },
)
# The negative log density is |z|^power / (factor × width), plus a constant.
POWERS = {"gaussian": 2, "laplace": 1}
FACTORS = {"gaussian": 2, "laplace": 1}
PAIRS = list(product(POWERS, repeat=2))
WIDTHS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9)
PROBES = np.array([0.5, 1.0, 2.0, 3.0])


class Model(NamedTuple):
    """The families of the noise and of the prior, and the variance or scale of each."""

    families: tuple[str, str]
    noise: float
    spread: float

    @property
    def loss(self) -> float:
        return FACTORS[self.families[0]] * self.noise

    @property
    def penalty(self) -> float:
        return FACTORS[self.families[1]] * self.spread


def costs(family: str, width: float) -> Floats:
    """How far SciPy's negative log density rises from 0 to each of the probes."""
    density, scale = (stats.norm, sqrt(width)) if family == "gaussian" else (stats.laplace, width)
    return np.asarray(density.logpdf(0, scale=scale) - density.logpdf(PROBES, scale=scale))


def power_and_price(family: str, width: float) -> tuple[int, float]:
    """The power law that those costs follow."""
    power, log_price = np.polyfit(np.log(PROBES), np.log(costs(family, width)), 1)
    return round(power), float(np.exp(log_price))


def family_of(message: str, group: qg.Messages) -> str:
    return next(family for family in group if group[family] == message)


def pair_part(model: Model, prompt: str, wording: qg.Messages) -> qg.Ask:
    noise, prior = model.families
    is_forward = wording is TEXT.objective
    options = {}
    for loss, penalty in PAIRS:
        # A reason speaks of the objective at hand: the option's own, or the one in the stem.
        its_loss, its_penalty = (loss, penalty) if is_forward else model.families
        about_loss = TEXT.loss[its_loss] if loss != noise else ""
        about_penalty = TEXT.penalty[its_penalty] if penalty != prior else ""
        options[wording[loss][penalty]] = qg.sentences(about_loss, about_penalty)
    key = wording[noise][prior]
    explain = qg.sentences(TEXT.method, TEXT.loss[noise], TEXT.penalty[prior])
    check = objective_by_densities if is_forward else assumptions_by_densities
    return qg.choice(prompt, options | {key: ""}, key, explain=explain, check=check)


def stated_laws(shown: qg.Shown) -> tuple[tuple[int, float], tuple[int, float]]:
    noise = power_and_price(family_of(shown["noise_model"], TEXT.noise), shown["noise"])
    return noise, power_and_price(family_of(shown["prior_model"], TEXT.prior), shown["spread"])


def objective_by_densities(shown: qg.Shown) -> qg.Computed:
    by_power = {power: family for family, power in POWERS.items()}
    (loss, _), (penalty, _) = stated_laws(shown)
    return qg.Computed(TEXT.objective[by_power[loss]][by_power[penalty]])


def strength_by_densities(shown: qg.Shown) -> qg.Computed:
    (_, loss), (_, penalty) = stated_laws(shown)
    return qg.Computed(penalty / loss)


def fitting_families(shown: qg.Shown) -> tuple[str, str]:
    by_power = {power_and_price(family, 1)[0]: family for family in POWERS}
    loss, penalty = next(pair for pair in PAIRS if TEXT.objective[pair[0]][pair[1]] == shown["objective"])
    return by_power[POWERS[loss]], by_power[POWERS[penalty]]


def assumptions_by_densities(shown: qg.Shown) -> qg.Computed:
    noise, prior = fitting_families(shown)
    return qg.Computed(TEXT.reverse[noise][prior])


def width_by_densities(shown: qg.Shown) -> qg.Computed:
    noise, prior = fitting_families(shown)
    wanted = shown["strength"] * power_and_price(noise, shown["noise"])[1]
    return qg.Computed(power_and_price(prior, 1)[1] / wanted)


def require_telling(answer: float) -> None:
    qg.require(answer >= 0.1, "two decimals say little about so small an answer")
    qg.require(round(answer, 2) % 0.5, "a round answer comes up so often that it could be guessed")


def to_objective(model: Model) -> qg.Draft:
    strength = model.loss / model.penalty
    require_telling(strength)
    text = TEXT.strength
    slips = {text.inverted: 1 / strength, text.no_noise: 1 / model.penalty, text.product: model.loss * model.penalty}
    noise, prior = model.families
    if noise != prior:
        slips[text.half] = model.noise / model.spread
    number = qg.numeric(
        text.ask, strength, symbol=r"\lambda", slips=slips, explain=text.working, points=2, check=strength_by_densities
    )
    given = {
        "noise": model.noise,
        "spread": model.spread,
        "noise_model": TEXT.noise[noise],
        "prior_model": TEXT.prior[prior],
    }
    work = {"loss": model.loss, "penalty": model.penalty}
    parts = [pair_part(model, TEXT.which, TEXT.objective), number]
    return qg.Draft(parts, given=given, work=work, stem=qg.sentences(TEXT.stem, TEXT.model, _shrinkage.LAPLACE))


def to_prior(families: tuple[str, str], noise: float, strength: float) -> qg.Draft:
    factor = FACTORS[families[1]]
    loss = FACTORS[families[0]] * noise
    model = Model(families, noise, loss / (factor * strength))
    require_telling(model.spread)
    text = TEXT.reverse
    slips = {
        text.reciprocal: 1 / model.spread,
        text.no_noise: model.spread / loss,
        text.inverted: loss * strength / factor,
    }
    number = qg.numeric(text.ask, model.spread, slips=slips, explain=text.working, points=2, check=width_by_densities)
    given = {"objective": TEXT.objective[families[0]][families[1]], "strength": strength, "noise": noise}
    parts = [pair_part(model, text.which, text), number]
    stem = qg.sentences(TEXT.stem, text.stem, _shrinkage.LAPLACE)
    return qg.Draft(parts, given=given, work={"loss": loss, "factor": factor}, stem=stem)


@qg.question_type("probability.map-prior", TEXT, style="calculation", minutes=5, text_only=True)
def map_prior(draw: qg.Draw, *, ask: Literal["objective", "prior", "mean", "slope"]) -> qg.Draft:
    if ask == "mean":
        return _shrinkage.of_a_mean(draw)
    if ask == "slope":
        return _shrinkage.of_a_slope(draw)
    noise, prior = draw.key(PAIRS)
    if ask == "prior":
        return to_prior((noise, prior), draw.pick(WIDTHS), draw.pick(WIDTHS))
    return to_objective(Model((noise, prior), draw.pick(WIDTHS), draw.pick(WIDTHS)))
