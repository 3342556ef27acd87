from collections.abc import Callable
from math import exp, log
from typing import Literal

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import factorial

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction

from . import _families, _mle_claims, _step_densities

TEXT = qg.Messages(
    title="Maximum-likelihood estimation",
    stem=r"""These observations are independent and identically distributed: $${{ data | join(",\\quad ") }}.$$ {{ model }}""",
    hint="Write the probability of the whole sample as a product, take its logarithm, and find where that is largest.",
    peak={
        "ask": "Find the largest value that the log-likelihood of the sample can take. Use natural logarithms.",
        "working": r"""The log-likelihood is largest at the estimate. The values $p(x_i)$ of independent observations
            multiply, so their logarithms add. In the order of the sample, these give $${{ logs | terms(3) }} = {{ answer }}.$$""",
        "added": "Adds the values $p(x_i)$ instead of multiplying them, and then takes the logarithm.",
        "averaged": "Gives the mean per observation, not the sum.",
        "decimal": "Uses logarithms to base 10.",
    },
    table={
        "stem": r"""A variable $x$ has the distribution below, where $0 < \theta < 1$. The last row counts its values in a
            sample of independent draws. {{ rows | table }}""",
        "count": "Count",
        "working": r"""Raise each probability to its count, and multiply. Up to a constant factor, the likelihood is
            $\theta^u (1 - \theta)^v$ with $$u = {{ counts | products(ups) }} = {{ up }}, \qquad
            v = {{ counts | products(downs) }} = {{ down }}.$$ The derivative of its logarithm,
            $u / \theta - v / (1 - \theta)$, is zero at $\hat\theta = {{ up }} / ({{ up }} + {{ down }}) = {{ answer }}$.""",
        "complement": r"Gives $1 - \hat\theta$: ${{ down }} / ({{ up }} + {{ down }}) = {{ answer }}$.",
        "one_cell": "Matches the first probability to its frequency, and ignores what the other counts say.",
        "no_counts": "Uses each value once, whatever its count.",
    },
)
# Whole numbers are quicker to add, so those samples are larger.
SAMPLE_SIZES = {"poisson": (8, 10), "geometric": (5, 6), "gaussian": (5, 6)}
# Densities whose estimate a student has to derive, not recall.
UNNAMED = ("power", "pareto", "gamma")
# Admits terms that were rounded to two decimals.
PEAK_TOLERANCE = 0.05
# Each probability is factor × θ^up × (1 - θ)^down, and is listed as (TeX, factor, up, down).
TABLES = (
    ((r"$\theta^2$", 1, 2, 0), (r"$2\theta(1 - \theta)$", 2, 1, 1), (r"$(1 - \theta)^2$", 1, 0, 2)),
    ((r"$\theta$", 1, 1, 0), (r"$\theta(1 - \theta)$", 1, 1, 1), (r"$(1 - \theta)^2$", 1, 0, 2)),
    ((r"$\theta^2$", 1, 2, 0), (r"$\theta(1 - \theta)$", 1, 1, 1), (r"$1 - \theta$", 1, 0, 1)),
    (
        (r"$\theta^3$", 1, 3, 0),
        (r"$\theta^2(1 - \theta)$", 1, 2, 1),
        (r"$\theta(1 - \theta)$", 1, 1, 1),
        (r"$1 - \theta$", 1, 0, 1),
    ),
)
CELLS = {tex: (factor, up, down) for table in TABLES for tex, factor, up, down in table}
# For the checks: each density as the stem prints it, of x and θ.
DENSITIES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "poisson": lambda x, theta: theta**x * np.exp(-theta) / factorial(x),
    "exponential": lambda x, theta: theta * np.exp(-theta * x),
    "geometric": lambda x, theta: np.clip(1 - theta, 0, 1) ** x * theta,
    "gaussian": lambda x, theta: np.exp(-((x - x.mean()) ** 2) / (2 * theta)) / np.sqrt(2 * np.pi * theta),
    "power": lambda x, theta: theta * x ** (theta - 1),
    "pareto": lambda x, theta: theta / x ** (theta + 1),
    "gamma": lambda x, theta: theta**3 * x**2 * np.exp(-theta * x) / 2,
}


def grid_maximum(likelihood: Callable[[Floats], Floats], top: float = 60) -> tuple[float, float]:
    """Its place and height, on finer and finer grids. It needs no derivative, so it also finds a peak at a jump."""
    low = 1e-3
    high = top
    for _ in range(4):
        grid = np.linspace(low, high, 600)
        heights = likelihood(grid)
        best = int(heights.argmax())
        low = grid[max(best - 1, 0)]
        high = grid[min(best + 1, len(grid) - 1)]
    return float(grid[best]), float(heights[best])


def searched(shown: qg.Shown) -> tuple[float, float]:
    family = next(name for name in _families.FAMILIES if shown["model"] == _families.TEXT[name].model)
    x = np.array(shown["data"], dtype=float)[:, None]

    def likelihood(theta: Floats) -> Floats:
        if family == "uniform":
            is_inside = (-theta <= x) & (x <= shown["reach"] * theta)
            return np.asarray(np.prod(is_inside / ((shown["reach"] + 1) * theta), axis=0))
        return np.asarray(DENSITIES[family](x, theta).prod(axis=0))

    return grid_maximum(likelihood)


def estimate_by_search(shown: qg.Shown) -> qg.Computed:
    theta, _ = searched(shown)
    if shown["ask"] == "poisson":
        return qg.Computed(theta ** shown["asked"] * exp(-theta) / factorial(shown["asked"]))
    return qg.Computed(theta)


def peak_by_search(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(log(searched(shown)[1]))


def peak_part(logs: Floats, follows: str) -> qg.Ask:
    slips = {
        TEXT.peak.added: np.log(np.exp(logs).sum()),
        TEXT.peak.averaged: logs.mean(),
        TEXT.peak.decimal: logs.sum() / np.log(10),
    }
    working = TEXT.peak.working(logs=logs)
    return qg.numeric(
        TEXT.peak.ask,
        logs.sum(),
        tolerance=PEAK_TOLERANCE,
        slips=slips,
        follows=follows,
        explain=working,
        points=2,
        check=peak_by_search,
    )


def from_a_sample(draw: qg.Draw, family: str) -> qg.Draft:
    count = draw.per_entry(SAMPLE_SIZES.get(family, (4, 5)))
    fit = _families.FAMILIES[family](draw, count)
    require_fraction(fit.target)
    text = _families.TEXT[family]
    estimate = qg.numeric(
        text.get("ask", _families.TEXT.ask),
        fit.target,
        slips=fit.slips,
        name="theta",
        explain=qg.sentences(_families.TEXT.method, text.likelihood, text.working),
        points=3 if family in UNNAMED else 2,
        check=estimate_by_search,
    )
    follows = _families.PEAKS.get(family, "")
    second = _mle_claims.part(draw) if family in UNNAMED else peak_part(fit.log_densities, follows)
    given = {"data": fit.data, "model": text.model, **fit.given}
    work = {"count": count, "total": fit.data.sum(), **fit.work}
    return qg.Draft([estimate, second], given=given, work=work)


def from_a_table(draw: qg.Draw) -> qg.Draft:
    printed, factors, ups, downs = zip(*draw.per_entry(TABLES), strict=True)
    counts = draw.rng.integers(2, 20, len(printed))
    up = int(counts @ ups)
    down = int(counts @ downs)

    def cost(theta: float) -> float:
        return -up * log(theta) - down * log(1 - theta)

    estimate = minimize_scalar(cost, bounds=(1e-6, 1 - 1e-6), method="bounded", options={"xatol": 1e-9}).x
    slips = {
        TEXT.table.complement: down / (up + down),
        TEXT.table.one_cell: (counts[0] / counts.sum() / factors[0]) ** (1 / ups[0]),
        TEXT.table.no_counts: sum(ups) / (sum(ups) + sum(downs)),
    }
    working = TEXT.table.working(counts=counts, ups=ups, downs=downs)
    # Rounded so that the optimiser's last digits cannot decide a half.
    part = qg.numeric(_families.TEXT.ask, round(estimate, 6), slips=slips, explain=working, points=3, check=by_cells)
    rows = [["$x$", *range(1, len(counts) + 1)], ["$p(x)$", *printed], [TEXT.table.count, *counts]]
    work = {"up": up, "down": down}
    return qg.Draft([part, _mle_claims.part(draw)], given={"rows": rows}, work=work, stem=TEXT.table.stem)


def by_cells(shown: qg.Shown) -> qg.Computed:
    _, (_, *printed), (_, *counts) = shown["rows"]

    def likelihood(theta: Floats) -> Floats:
        chances = [factor * theta**up * (1 - theta) ** down for factor, up, down in map(CELLS.__getitem__, printed)]
        return np.asarray(np.prod([chance**count for chance, count in zip(chances, counts, strict=True)], axis=0))

    return qg.Computed(grid_maximum(likelihood, top=1)[0])


@qg.question_type(
    "probability.mle",
    TEXT,
    style="calculation",
    minutes=7,
    deep=["exponential", "gaussian", "poisson", "geometric", "uniform", "derive", "table"],
)
def mle(
    draw: qg.Draw,
    *,
    ask: Literal["exponential", "gaussian", "poisson", "geometric", "uniform", "derive", "table", "panels"],
) -> qg.Draft:
    if ask == "panels":
        return _step_densities.draft(draw, _mle_claims.part(draw))
    if ask == "table":
        return from_a_table(draw)
    return from_a_sample(draw, draw.per_entry(UNNAMED) if ask == "derive" else ask)
