from functools import partial
from math import exp, lgamma, sqrt
from typing import Any, Literal

import attrs
from scipy.optimize import brentq

import quizgen as qg
from quizgen.kit import Floats

from . import _distances, _redundant_features

TEXT = qg.Messages(
    title="Distances in many dimensions",
    stem=r"""For each panel, {{ count }} points were drawn with $\dimensions$ independent features, each uniform
        between 0 and 1. The histogram shows the Euclidean distances between all pairs of points, divided by their
        mean. Only $\dimensions$ differs.""",
    hint="A squared distance adds up one random term per feature. What does averaging many terms do to the spread?",
    source="uniform between 0 and 1",
    ladder={
        "alt": "Histograms of the distances between random points.",
        "setting": r"Dimension $\dimensions$",
        "look": r"""
            Compare the widths of the histograms. A squared distance is a sum of $\dimensions$ independent terms, so
            its mean grows like $\dimensions$, but its standard deviation only like $\sqrt{\dimensions}$. With few
            features some pairs are far closer than others, as in panel {{ lowest }}. With many, all distances crowd
            around their mean, as in panel {{ highest }}, and the nearest neighbours stand out far less from the rest.
        """,
        "lower": r"Its histogram is wider than that of panel {{ key }}, so its $\dimensions$ is smaller.",
        "higher": r"Its histogram is narrower than that of panel {{ key }}, so its $\dimensions$ is larger.",
    },
    width="Width",
    cube={
        "ask": r"""
            Another dataset has $\samples = {{ total }}$ points spread uniformly over $[0, 1]^{ {{ features }} }$. A
            cubic neighbourhood inside it is to hold $\neighbours = {{ k }}$ points on average. Find its side length $s$.
        """,
        "working": r"""
            A cube of side $s$ has the volume $s^{ {{ features }} }$, which is also its expected share of the points. Set
            that share equal to $\neighbours / \samples$, and solve for $s$:
            $$s = \left(\frac{ {{ k }} }{ {{ total }} }\right)^{1/{{ features }}} = {{ answer }}.$$
        """,
        "half": r"""Gives the distance from the centre to a face:
            $({{ k }}/{{ total }})^{1/{{ features }}} / 2 = {{ answer }}$.""",
        "flat": r"Takes the square root, as in the plane: $\sqrt{ {{ k }}/{{ total }} } = {{ answer }}$.",
        "volume": "Gives the cube's volume: ${{ k }}/{{ total }} = {{ answer }}$.",
    },
    spread={
        "ask": """In another dataset, with {{ before }} independent uniform features, the standard deviation of the
            distances is {{ percent | dp(1) }}% of their mean. Estimate this percentage for {{ after }} such features.""",
        "working": r"""
            With $\dimensions$ features, a squared distance adds up that many independent terms, so its mean grows like $\dimensions$ and its
            standard deviation like $\sqrt{\dimensions}$. So the standard deviation, as a share of the mean, falls like $1/\sqrt{\dimensions}$. For the distances
            themselves, this ratio is about half as large, so it falls in the same way:
            $${{ percent }} \cdot \sqrt{ {{ before }}/{{ after }} } = {{ answer }}.$$
        """,
        "linear": r"Lets the spread fall like $1/\dimensions$: ${{ percent }} \cdot {{ before }}/{{ after }} = {{ answer }}$.",
        "grows": r"""Lets the standard deviation grow like $\sqrt{\dimensions}$, with the mean unchanged:
            ${{ percent }} \cdot \sqrt{ {{ after }}/{{ before }} } = {{ answer }}$.""",
        "unchanged": "Assumes that the standard deviation keeps pace with the mean.",
    },
)
# By the number of panels. One value comes from each band.
BANDS = {3: [(2, 3), (10, 12), (50, 60, 80)], 4: [(2,), (7, 8), (28, 30), (120, 150)]}
# The relative spread of the distances is this over the root of the dimension. The squared difference of two uniform
# values has the mean 1/6 and the variance 7/180, and the root halves the relative spread.
SPREAD_PERCENT = 100 * sqrt(7 / 180) / (1 / 6) / 2
STOPS = (2, 3, 5, 8, 20, 35, 50)
LADDER = qg.Ladder(
    TEXT.ladder,
    r"\dimensions",
    [qg.Cue(TEXT.width, _distances.width, rises=False, ratio=1.7, gap=2, show="", mark=_distances.gauge)],
)


def cube_part(draw: qg.Draw) -> tuple[qg.Ask, dict[str, Any]]:
    # Powers of two, so that a square-root key is enough.
    features = draw.pick([4, 8, 16])
    total = draw.pick([200, 300, 400, 500, 800, 1000])
    k = draw.pick([5, 7, 9, 11, 15, 21, 25])
    side = (k / total) ** (1 / features)
    slips = {TEXT.cube.half: side / 2, TEXT.cube.flat: sqrt(k / total), TEXT.cube.volume: k / total}
    values = {"features": features, "total": total, "k": k}
    prompt = TEXT.cube.ask(**values)
    part = qg.numeric(prompt, side, slips=slips, symbol="s", explain=TEXT.cube.working, check=side_by_bisection)
    return part, values | {"side": side}


def side_by_bisection(shown: qg.Shown) -> qg.Computed:
    def surplus(side: float) -> float:
        return float(shown["total"] * side ** shown["features"] - shown["k"])

    return qg.Computed(brentq(surplus, 0, 1))


def spread_part(draw: qg.Draw) -> tuple[qg.Ask, dict[str, Any]]:
    # Enough features for the law to hold to the printed decimal.
    before = draw.pick(range(50, 125, 5))
    # Not 4, which would put every other answer half-way between two roundings.
    multiple = draw.pick([3, 5, 6, 8, 9, 10])
    percent = round(SPREAD_PERCENT / sqrt(before), 1)
    estimate = percent / sqrt(multiple)
    qg.require(not round(estimate, 1).is_integer(), "the estimate is a whole number")
    text = TEXT.spread
    slips = {text.linear: percent / multiple, text.grows: percent * sqrt(multiple), text.unchanged: percent}
    values = {"before": before, "after": before * multiple, "percent": percent}
    part = qg.numeric(
        text.ask(**values),
        estimate,
        decimals=1,
        tolerance=0.15,
        unit="%",
        slips=slips,
        explain=text.working,
        check=spread_by_chi,
    )
    return part, values


def spread_by_chi(shown: qg.Shown) -> qg.Computed:
    """Fit a chi distribution to the printed percentage, and add degrees of freedom in step with the features."""

    def percent(freedom: float) -> float:
        mean = sqrt(2) * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2))
        return 100 * sqrt(freedom - mean**2) / mean

    fitted = brentq(lambda freedom: percent(freedom) - shown["percent"], 10, 1000)
    return qg.Computed(percent(fitted * shown["after"] / shown["before"]))


def first_features(points: Floats, count: int) -> Floats:
    return points[:, :count]


@qg.question_type("knn.dimensionality", TEXT, minutes=4, deep=["redundant"])
def dimensionality(
    draw: qg.Draw,
    *,
    ask: Literal["match", "increasing", "decreasing", "largest", "smallest", "redundant"],
    panels: Literal[3, 4] = 3,
) -> qg.Draft:
    count = draw.per_entry([100, 150, 200])
    dimensions = [draw.key(band) for band in BANDS[panels]]
    picture = partial(_distances.histogram, panels=panels)
    second, work = spread_part(draw) if ask == "redundant" else cube_part(draw)
    rungs = LADDER.climb(
        draw,
        ask,
        lambda draw: draw.rng.random((count, dimensions[-1])).round(2),
        dimensions,
        first_features,
        lambda _, points: picture(points),
        count=panels,
        stops=STOPS,
    )
    if ask != "redundant":
        # `source` is for an instructor's own wording.
        return rungs.draft(second, given={"count": count}, work=work | {"source": TEXT.source})
    draft, letters = _redundant_features.draft(draw, rungs.data, dimensions, picture)
    sliders = [attrs.evolve(rungs.slider, own=letters)] if rungs.slider else []
    return attrs.evolve(draft, parts=[*draft.parts, second], work=work, explore=sliders)
