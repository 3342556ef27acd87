from itertools import product
from typing import Literal

import numpy as np
from scipy.sparse.csgraph import connected_components

import quizgen as qg
from question_templates._ml import dbscan
from question_templates.dbscan._rules import CORE_RULE, MIN_POINTS
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = rf"""
DBSCAN was run on the same data with different settings. {CORE_RULE} The bars show the two radii that were used, on
the scale of the data. Within a panel, each cluster has its own marker.
"""
SOLUTION = r"""
Two features tell the settings apart. The gap between the two large groups is about {{ gap | dp(1) }} wide, so
$\varepsilon = {{ radii[0] }}$ keeps them apart and $\varepsilon = {{ radii[1] }}$ joins them. The small group has
{{ clump }} points, all within $\varepsilon$ of each other and out of reach of the rest. It is a cluster with
$\mathrm{minPts} = {{ counts[0] }}$, but has no core point with $\mathrm{minPts} = {{ counts[1] }}$ and is then noise.
"""
REACH = 4.3
BAR_HEIGHT = -5.9
SHAPES = {"discs": [(1.25, 1.25), (1.1, 1.1)], "stripes": [(0.75, 2.0)] * 2, "tee": [(0.75, 2.0), (1.4, 0.9)]}


def setting(radius: float, least: int) -> str:
    return rf"$\varepsilon = {radius:g}$, ${MIN_POINTS} = {least}$"


def large_groups(rng: np.random.Generator, family: str, gap: float) -> Floats:
    """Two dense groups, the second moved away until `gap` lies between them."""
    radii = SHAPES[family]
    first, second = (dbscan.packed(rng, shape, 0.37) for shape in radii)
    second += (4, rng.uniform(-0.8, 0.8))
    for _ in range(4):
        second[:, 0] += gap - geometry.nearest_distances(second, first).min()
    return datasets.turned(rng, datasets.labelled([first, second]))[0]


def lay_out(rng: np.random.Generator, family: str, radii: tuple[float, float], gap: float, clump: int) -> Floats:
    large = large_groups(rng, family, gap) + 1.3 * geometry.direction(rng.uniform(0, 360))
    anywhere, clear = rng.uniform(-REACH, REACH, (200, 2)), 1.3 * radii[1] + 0.4
    spots = dbscan.spaced(anywhere[geometry.nearest_distances(anywhere, large) > clear], clear)
    qg.require(len(spots), "no room for the small group")
    small = spots[0] + datasets.polygon(rng, clump, 0.43 * 2 * np.sin(np.pi / clump), 0.05) * radii[0]
    return np.round(np.vstack([large, small, spots[1:4]]), 2)


@qg.question_type(
    "dbscan.which-parameters",
    title="Which DBSCAN settings gave which result",
    stem=STEM,
    solution=SOLUTION,
    hint="Hold the bars against the gaps between the groups, and count the points of the smallest group.",
)
def which_parameters(draw: qg.Draw, *, ask: Literal["match", "identify"], panels: Literal[3, 4] = 3) -> qg.Draft:
    corners = draw.shuffled(product(range(2), repeat=2))[:panels]
    wanted, family, clump = draw.key("ABCD"[:panels]), draw.key(SHAPES), draw.key([4, 5])
    radii, counts = draw.key([(0.8, 1.6), (0.8, 1.7), (0.9, 1.8)]), (clump - 1, clump + draw.key([2, 3]))
    gap = float(np.sqrt(radii[0] * radii[1]))
    points = lay_out(draw.rng, family, radii, gap, clump)
    view = qg.View((-5.8, 5.8), (BAR_HEIGHT - 0.6, BAR_HEIGHT + 11))
    bars: list[qg.Mark] = []
    for left, radius in zip((-3.2, 1.4), radii, strict=True):
        ends = [[(x, BAR_HEIGHT - 0.15), (x, BAR_HEIGHT + 0.15)] for x in (left, left + radius)]
        bars += [qg.Lines([[(left, BAR_HEIGHT), (left + radius, BAR_HEIGHT)]]), qg.Lines(ends, "thin")]
        bars.append(qg.Label((left - 0.8, BAR_HEIGHT), f"{radius:g}"))

    drawn, key, looks = [], {}, {}
    for letter, (wide, strict) in zip("ABCD", corners, strict=False):
        fit = dbscan.cluster(points, radii[wide], counts[strict])
        qg.require(fit, "the result depends on rounding or on the order of the points")
        assert fit
        text = setting(radii[wide], counts[strict])
        drawn.append(qg.Panel(view, [*_drawing.classes(points, fit.labels), *bars], letter, note=text))
        key[text] = letter
        looks[letter] = (
            f"The large groups are {'joined' if wide else 'apart'} and the small group is "
            f"{'noise' if strict else 'a cluster'}: {text}."
        )
    if ask == "match":
        part = qg.matching("Which panel belongs to each setting?", dict(sorted(key.items())))
    else:
        # Both counts are printed, as both radii are, so that each cue is a choice of two.
        asked = next(text for text in key if key[text] == wanted)
        prompt = f"Each run used ${MIN_POINTS} = {counts[0]}$ or ${counts[1]}$."
        part = qg.choice(f"{prompt} Which panel shows {asked}?", looks, wanted)
    return qg.Draft(
        [part],
        qg.Figure(drawn, "DBSCAN clusterings of one dataset, each with two scale bars."),
        work={"gap": gap, "radii": radii, "counts": counts, "clump": clump},
    )


def read_panel(panel: qg.Panel, counts: list[int]) -> tuple[str, list[qg.Margin]]:
    """The setting, from whether the large groups share a marker and whether the small one is noise."""
    radii = sorted(float(label.text) for label in panel.find(qg.Label))
    short, long = sorted(geometry.length(panel.view.mm(path)) for path in panel.paths())
    marks = panel.find(qg.Points)
    xy = panel.view.mm(np.vstack([mark.xy for mark in marks]))
    markers = np.concatenate([[-1 if mark.group is None else mark.group] * len(mark.xy) for mark in marks])
    table = dbscan.distances(xy, xy)
    _, groups = connected_components(table <= short)
    first, second, small = (groups == group for group in np.argsort(-np.bincount(groups))[:3])
    qg.require(all(len(set(markers[group])) == 1 for group in (first, second, small)), "a group has mixed markers")
    gap = table[first][:, second].min()
    margins = [
        qg.Margin("gap over the short bar", gap / short, 1.3),
        qg.Margin("long bar over the gap", long / gap, 1.3),
        qg.Margin("clearance of the small group over the long bar", table[small][:, ~small].min() / long, 1.25),
        qg.Margin("short bar over the small group's width", short / table[small][:, small].max(), 1),
        qg.Margin(
            "points between the small group and minPts", min(small.sum() - counts[0], counts[1] - small.sum()), 1
        ),
        qg.Margin("mm between points", geometry.smallest_gap(xy), 0.9),
    ]
    joined, dissolved = markers[first][0] == markers[second][0], markers[small][0] < 0
    return setting(radii[int(joined)], counts[int(dissolved)]), margins


@which_parameters.verifier
def by_gap_and_count(shown: qg.Shown) -> qg.Seen:
    (part,) = shown.parts
    printed = [shown.numbers(item)[1] for item in part.items] or shown.numbers(part.prompt)[:2]
    readings = {label: read_panel(panel, sorted(set(map(int, printed)))) for label, panel in shown.panels.items()}
    seen = {text: label for label, (text, _) in readings.items()}
    answer = seen if part.items else next((label for text, label in seen.items() if text in part.prompt), None)
    return qg.Seen(answer, *readings["A"][1])
