from collections.abc import Callable
from typing import Literal

import numpy as np
from scipy import stats

import quizgen as qg
from question_templates._ml.sources import standardised
from quizgen.numerics.arrays import Floats
from quizgen.numerics.rounding import exact

STEM = r"""
The excess kurtosis of a centred variable $y$ is the signed number
$\kappa = \mathrm{E}[y^4] / \mathrm{E}[y^2]^2 - 3$. The panels show histograms of a whitened dataset
projected onto different directions, so each has mean 0 and variance 1.
"""
SOLUTION = r"""
A Gaussian has $\kappa = 0$. The fourth power is dominated by values far from the mean. At a fixed variance, long tails
must be balanced by many values near zero, so a tall, narrow peak with long tails has $\kappa > 0$. A flat histogram has
no tails and $\kappa < 0$; two separate peaks bring $\kappa$ towards its minimum of $-2$.
{{ table }}
"""
SEEK = r"""
Four projections of another centred dataset have the moments below. Which does ICA prefer, if it uses kurtosis to
measure how far each is from a Gaussian?
{{ moments | table }}
"""
SEEKING = r"""
Mixing makes signals more Gaussian, so ICA seeks the projection that is least so: the largest $|\kappa|$, whichever its
sign. Here $\kappa$ is {{ excesses | listing }}.
"""
SHAPES: dict[str, Callable[[np.random.Generator, int], Floats]] = {
    "two peaks": lambda rng, count: rng.choice([-1, 1], count) + rng.normal(0, rng.uniform(0.25, 0.4), count),
    "flat": lambda rng, count: rng.uniform(-1, 1, count) + rng.normal(0, rng.uniform(0, 0.06), count),
    "bell": lambda rng, count: rng.standard_normal(count),
    "peaked": lambda rng, count: rng.laplace(size=count) * rng.uniform(0.5, 1, count),
}
BIN_WIDTH, SAMPLES, FARTHEST = 0.4, 6000, 4.4
BINS = BIN_WIDTH * (np.arange(-12, 14) - 0.5)


def central_bar(panel: qg.Panel) -> float:
    tops = panel.find(qg.Bars)[0].xy
    return float(tops[tops[:, 0] == 0, 1].sum() * panel.view.scale[1])


PEAK = qg.Cue("weight in the peak and the tails", central_bar, rises=True, gap=3, show="")
LADDER = qg.Ladder("excess kurtosis", r"\kappa", [PEAK])


def histograms(draw: qg.Draw, count: int) -> dict[float, tuple[str, qg.Panel]]:
    view = qg.View((BINS[0], BINS[-1]), (0, 0.8), (36 if count == 4 else 50, 36), "ticks", ("$y$", ""), (2, 0.2))
    drawn = {}
    for shape in draw.shuffled(SHAPES)[:count]:
        sample = standardised(SHAPES[shape](draw.rng, SAMPLES))
        y = standardised(sample[np.abs(sample) < FARTHEST])
        bars = np.column_stack([BINS[:-1] + BIN_WIDTH / 2, np.histogram(y, BINS, density=True)[0]])
        qg.require(np.abs(y).max() < BINS[-1] and bars[:, 1].max() < view.ylim[1], "a histogram leaves its panel")
        panel = qg.Panel(view, [qg.Bars(bars[bars[:, 1] > 0], BIN_WIDTH)])
        drawn[round(float(stats.kurtosis(y, fisher=True, bias=True)), 1) + 0.0] = shape, panel
    return drawn


def rival_excesses(draw: qg.Draw) -> Floats:
    """The winner, a runner-up of the opposite sign, and two that are closer to zero."""
    sign, largest = draw.key([-1, 1]), draw.rng.integers(12, 19)
    lesser = draw.rng.choice(np.arange(-5, 6), 2, replace=False)
    return np.asarray(np.array([sign * largest, -sign * draw.rng.integers(7, largest - 2), *lesser]) / 10)


@qg.question_type(
    "ica.kurtosis",
    title="Kurtosis and the direction that ICA seeks",
    stem=STEM,
    solution=SOLUTION,
    hint="A Gaussian has zero excess kurtosis, and is what ICA tries to get away from.",
    minutes=4,
)
def kurtosis(
    draw: qg.Draw, *, ask: Literal["increasing", "decreasing", "largest", "smallest"], panels: Literal[3, 4] = 4
) -> qg.Draft:
    drawn = histograms(draw, panels)
    rungs = LADDER.pick(draw, {excess: panel for excess, (_, panel) in drawn.items()}, panels)
    shapes = [["Panel", "Shape", r"$\kappa$"], *([letter, drawn[k][0], k] for letter, k in rungs.values.items())]

    excesses = rival_excesses(draw)[draw.shuffled(range(4))]
    variances = draw.rng.permutation([1.0, *draw.rng.choice([0.5, 2, 3, 4, 5], 3, replace=False)])
    moments = [
        ["Projection", 1, 2, 3, 4],
        [r"$\mathrm{E}[y^2]$", *variances],
        [r"$\mathrm{E}[y^4]$", *np.round((excesses + 3) * variances**2, 4)],
    ]
    key = f"Projection {np.abs(excesses).argmax() + 1}"
    options = {
        f"Projection {number}": rf"Its $|\kappa|$ is only {abs(excess):g}, so it is closer to a Gaussian."
        for number, excess in enumerate(excesses, start=1)
    }
    return qg.Draft(
        [rungs.ask(ask), qg.choice(SEEK, options | {key: ""}, key, shuffle=False, explain=SEEKING)],
        qg.Figure(rungs.panels, "Histograms of projections with equal mean and variance."),
        given={"moments": moments},
        work={"table": qg.text("{{ rows | table }}", rows=shapes), "excesses": [f"${k + 0.0:g}$" for k in excesses]},
    )


@kurtosis.verifier
def by_peak_and_moments(shown: qg.Shown) -> list[qg.Finding]:
    *_, (runner_up, _), (largest, number) = sorted(
        (abs(exact(fourth) / exact(second) ** 2 - 3), number)
        for number, second, fourth in zip(*(row[1:] for row in shown["moments"]), strict=True)
    )
    lead = qg.Margin("lead in absolute excess kurtosis", float(largest - runner_up), 0.25)
    return [LADDER.read(shown, shown["ask"]), qg.Computed(f"Projection {number}", lead)]
