"""How the spread of random initial weights sets the spread of a layer's values."""

from itertools import product
from math import sqrt

import numpy as np
from scipy.special import ndtr, ndtri
from scipy.stats import binom

import quizgen as qg
from quizgen.kit import Floats, checking
from quizgen.kit.answers import require_fraction

TEXT = qg.Messages(
    "nn_weight_scale",
    variance=r"""A pre-activation is a sum of independent terms with mean zero, one for each input, so their variances add
        up.""",
    scale={
        "stem": """All weights of a network are drawn independently from Gaussians with mean zero, and all biases start at
            zero.""",
    },
    spread={
        "ask": """The first layer has {{ inputs }} independent inputs and {{ units }} units. Each input has mean zero and the standard
            deviation {{ input_sd }}, and the weights have the standard deviation {{ weight_sd }}. What is the standard
            deviation of a unit's pre-activation?""",
        "working": r"So its standard deviation is $\sqrt{ {{ inputs }} } \cdot {{ weight_sd }} \cdot {{ input_sd }} = {{ answer }}$.",
        "added": r"Adds up the standard deviations: ${{ inputs }} \cdot {{ weight_sd }} \cdot {{ input_sd }} = {{ answer }}$.",
        "variance": r"Gives the variance: ${{ inputs }} \cdot {{ weight_sd }}^2 \cdot {{ input_sd }}^2 = {{ answer }}$.",
        "units": r"Counts the units, not the inputs: $\sqrt{ {{ units }} } \cdot {{ weight_sd }} \cdot {{ input_sd }} = {{ answer }}$.",
        "one_term": r"Takes a single term: ${{ weight_sd }} \cdot {{ input_sd }} = {{ answer }}$.",
    },
    keep={
        "ask": """A later layer of {{ fan_out }} units takes its inputs from {{ fan_in }} ReLU units. Which standard deviation
            of its weights gives its pre-activations the same variance as the pre-activations of those ReLU units?""",
        "working": r"""A ReLU sets the negative half of a symmetric distribution to zero, which halves the mean square. So the
            variance is kept if ${{ fan_in }} \, \sigma^2 / 2 = 1$, for weights with the standard deviation $\sigma$. This is
            He initialisation: $\sigma = \sqrt{2 / {{ fan_in }} } = {{ answer }}$.""",
        "linear": r"Ignores that the ReLU halves the mean square: $\sqrt{1 / {{ fan_in }} } = {{ answer }}$.",
        "variance": "Gives the variance: $2 / {{ fan_in }} = {{ answer }}$.",
        "fan_out": r"Counts the layer's units, not its inputs: $\sqrt{2 / {{ fan_out }} } = {{ answer }}$.",
        "glorot": r"Uses Glorot's rule, which is meant for tanh: $\sqrt{2 / ({{ fan_in }} + {{ fan_out }})} = {{ answer }}$.",
    },
    histogram={
        "stem": """A wide layer of tanh units has {{ inputs }} independent inputs, each with mean zero and the standard deviation
            {{ input_sd }}. Its weights are drawn from a Gaussian with mean zero and the standard deviation {{ weight_sd }},
            and its biases are zero. Each histogram is scaled to its tallest bar.""",
        "alt": "Four histograms of the values of a layer's units.",
        "axis": "unit's value",
        "ask": "Which histogram shows the values of its units before training?",
        "setting": "Standard deviation of the weights",
        "spread": r"""So its standard deviation is $\sqrt{ {{ inputs }} } \cdot {{ weight_sd }} \cdot {{ input_sd }} = {{ spread }}$.""",
    },
    regime={
        "tiny": "Nearly all values lie close to 0.",
        "small": "The values form a bell well inside the range of tanh, where it is almost linear.",
        "moderate": "The values spread fairly evenly over the whole range of tanh.",
        "large": "Most units are saturated near −1 or 1, where they pass almost no gradient.",
    },
    needs="It is what pre-activations with a standard deviation of {{ spread | dp(2) }} give.",
)
EDGES = np.linspace(-1, 1, 21)
VIEW = qg.View((-1.1, 1.1), (0, 1.08), (33, 26), "ticks", (TEXT.histogram.axis, ""), (0.5, 1))
INPUT_COUNTS = (16, 25, 36, 64, 100, 144, 256, 400, 900)
WEIGHT_SDS = (0.01, 0.02, 0.05, 0.1)
INPUT_SDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
# Standard deviations of the pre-activation.
REGIMES = {"tiny": (0.02, 0.05), "small": (0.2, 0.3), "moderate": (0.7, 0.9), "large": (6, 12)}
SAMPLED_UNITS = 40
# A standard Gaussian, as equally likely values.
QUANTILES = ndtri((np.arange(20_000) + 0.5) / 20_000)


def scale(draw: qg.Draw) -> qg.Draft:
    inputs, units = draw.rng.choice([20, 30, 50, 64, 100, 128, 200, 256, 300, 784], 2, replace=False).tolist()
    weight_sd = draw.pick([0.05, 0.1, 0.2, 0.3, 0.5])
    input_sd = draw.pick([0.5, 2, 3, 4])
    term = weight_sd * input_sd
    spread = sqrt(inputs) * term
    require_fraction(spread)
    text = TEXT.spread
    slips = {text.added: inputs * term, text.variance: spread**2, text.units: sqrt(units) * term, text.one_term: term}
    working = qg.sentences(TEXT.variance, text.working)
    first = qg.numeric(text.ask, spread, slips=slips, explain=working, check=by_coin_tosses)

    fan_in, fan_out = draw.rng.choice([20, 24, 32, 40, 48, 64, 80, 100, 128, 160, 256, 512], 2, replace=False).tolist()
    text = TEXT.keep
    slips = {
        text.linear: sqrt(1 / fan_in),
        text.variance: 2 / fan_in,
        text.fan_out: sqrt(2 / fan_out),
        text.glorot: sqrt(2 / (fan_in + fan_out)),
    }
    second = qg.numeric(text.ask, sqrt(2 / fan_in), decimals=3, slips=slips, explain=text.working, check=by_integrating)
    given = {"inputs": inputs, "units": units, "weight_sd": weight_sd, "input_sd": input_sd}
    return qg.Draft([first, second], given=given | {"fan_in": fan_in, "fan_out": fan_out}, stem=TEXT.scale.stem)


def by_coin_tosses(shown: qg.Shown) -> qg.Computed:
    """Only the variances matter, so let each term be plus or minus its standard deviation, and list the sums."""
    count = shown["inputs"]
    term = shown["weight_sd"] * shown["input_sd"]
    heads = np.arange(count + 1)
    return qg.Computed(sqrt(binom.pmf(heads, count, 0.5) @ (term * (2 * heads - count)) ** 2))


def by_integrating(shown: qg.Shown) -> qg.Computed:
    """The mean square of a ReLU's value, for a standard Gaussian input."""
    mean_square = np.mean(np.maximum(QUANTILES, 0) ** 2)
    return qg.Computed(1 / sqrt(shown["fan_in"] * mean_square))


def chart(values: Floats) -> qg.Panel:
    """Scaled to its tallest bar."""
    counts, _ = np.histogram(values, EDGES)
    tops = np.column_stack([(EDGES[:-1] + EDGES[1:]) / 2, counts / counts.max()])
    return qg.Panel(VIEW, [qg.Bars(tops[counts > 0], width=EDGES[1] - EDGES[0])])


def by_the_limiting_shape(shown: qg.Shown) -> qg.Seen:
    """A sum of many terms is nearly Gaussian, which gives the share of the values below each edge."""
    with np.errstate(divide="ignore"):
        sums = np.arctanh(EDGES)
    expected = np.diff(ndtr(sums / sqrt(shown["inputs"]) / shown["weight_sd"] / shown["input_sd"]))
    misses = {}
    for letter, panel in shown.panels.items():
        centres, heights = panel.find(qg.Bars)[0].xy.T
        shares, _ = np.histogram(centres, EDGES, weights=heights / heights.sum())
        misses[letter] = 1 - np.minimum(shares, expected).sum()
    return checking.closest(misses, "share of the values that rules out a rival", 0.2)


def histogram(draw: qg.Draw) -> qg.Draft:
    """The weights' spread is drawn first, so that it does not tell the regime by itself."""
    regime = draw.key(REGIMES)
    weight_sd = draw.key(WEIGHT_SDS)
    low, high = REGIMES[regime]
    fitting = [
        (count, sd) for count, sd in product(INPUT_COUNTS, INPUT_SDS) if low <= sqrt(count) * sd * weight_sd <= high
    ]
    inputs, input_sd = draw.pick(fitting)
    x = draw.rng.normal(0, input_sd, (SAMPLED_UNITS, inputs))
    sums = x @ draw.rng.normal(0, weight_sd, (inputs, SAMPLED_UNITS))
    spread = sqrt(inputs) * weight_sd * input_sd

    spreads = {name: draw.rng.uniform(*bounds) for name, bounds in REGIMES.items()} | {regime: spread}
    candidates = qg.Candidates(draw, REGIMES)
    panels = candidates.panels({name: chart(np.tanh(sums * each / spread)) for name, each in spreads.items()})
    why = {name: qg.sentences(TEXT.regime[name], TEXT.needs(spread=each)) for name, each in spreads.items()}
    why[regime] = TEXT.regime[regime]
    working = qg.sentences(TEXT.variance, TEXT.histogram.spread(spread=round(spread, 4)))
    part = candidates.pick_one(TEXT.histogram.ask, regime, why, explain=working, points=2, check=by_the_limiting_shape)

    def at(sd: float) -> qg.Panel:
        return chart(np.tanh(sums * sd / weight_sd))

    own = {weight_sd: candidates[regime]}
    slider = qg.Slider(TEXT.histogram.setting, (0.002, 0.005, *WEIGHT_SDS, 0.2, 0.5, 1), at, own=own)
    given = {"inputs": inputs, "input_sd": input_sd, "weight_sd": weight_sd}
    return qg.Draft([part], qg.Figure(panels, TEXT.histogram.alt), given, explore=[slider], stem=TEXT.histogram.stem)
