from functools import partial
from math import sqrt
from typing import Any, Literal

import attrs
import numpy as np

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
            A cube of side $s$ has the volume $s^{ {{ features }} }$, which is also its expected share of the points. So
            even a few neighbours take a large part of every feature's range:
            $$s = \left(\frac{ {{ k }} }{ {{ total }} }\right)^{1/{{ features }}} = {{ answer }}.$$
        """,
        "half": r"""Gives the distance from the centre to a face:
            $({{ k }}/{{ total }})^{1/{{ features }}} / 2 = {{ answer }}$.""",
        "flat": r"Takes the square root, as in the plane: $\sqrt{ {{ k }}/{{ total }} } = {{ answer }}$.",
        "volume": "Gives the cube's volume: ${{ k }}/{{ total }} = {{ answer }}$.",
    },
)
# By the number of panels. One value comes from each band.
BANDS = {3: [(2, 3), (10, 12), (50, 60, 80)], 4: [(2,), (7, 8), (28, 30), (120, 150)]}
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
    too_small = 0.0
    too_large = 1.0
    while too_large - too_small > 1e-6:
        side = (too_small + too_large) / 2
        if shown["total"] * np.prod([side] * shown["features"]) < shown["k"]:
            too_small = side
        else:
            too_large = side
    return qg.Computed(too_small)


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
    cube, work = cube_part(draw)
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
        return rungs.draft(cube, given={"count": count}, work=work | {"source": TEXT.source})
    draft = _redundant_features.draft(draw, rungs.data, dimensions, picture)
    sliders = [rungs.slider] if rungs.slider else []
    return attrs.evolve(draft, parts=[*draft.parts, cube], work=work, explore=sliders)
