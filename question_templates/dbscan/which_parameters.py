from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import datasets, geometry

from . import _fits
from ._chains import chains_draft
from ._layouts import beside, clump, packed, spaced

TEXT = qg.Messages(
    title="Which DBSCAN settings gave which result",
    stem=r"""
        DBSCAN was run on the same data with different settings. A point counts as one of its own neighbours. Each panel
        has its own markers for its clusters, and a bar shows a length on the scale of the data.
    """,
    hint="Hold the bar against the data. Which points have enough neighbours to be core points?",
    alt="DBSCAN clusterings of one dataset, each with a scale.",
    slider=r"$\varepsilon$, with $\mathrm{minPts} = {{ least }}$",
    match="Match each setting to its panel.",
    identify=r"Which panel shows the result for $\varepsilon = {{ radius }}$ and $\mathrm{minPts} = {{ least }}$?",
    look=r"""
        Two places tell the settings apart. The large groups merge if $\varepsilon$ spans the gap between them, which is
        about {{ gap | dp(1) }} wide. The small group has {{ clump }} points, all within $\varepsilon$ of each other and out
        of reach of the rest. So each has {{ clump }} neighbours, itself included: the group is a cluster if
        $\mathrm{minPts} \le {{ clump }}$, and noise otherwise.
    """,
    shows={
        "narrow": {
            "lax": "In panel {{ letter }}, the large groups are apart and the small group is a cluster.",
            "strict": "In panel {{ letter }}, the large groups are apart and the small group is noise.",
        },
        "wide": {
            "lax": "In panel {{ letter }}, the large groups are merged and the small group is a cluster.",
            "strict": "In panel {{ letter }}, the large groups are merged and the small group is noise.",
        },
    },
    radius_is={
        "narrow": r"Its large groups are apart, so its $\varepsilon$ is less than the gap.",
        "wide": r"Its large groups are merged, so its $\varepsilon$ spans the gap.",
    },
    least_is={
        "lax": r"Its small group is a cluster, so it has $\mathrm{minPts} \le {{ clump }}$.",
        "strict": r"Its small group is noise, so it has $\mathrm{minPts} > {{ clump }}$.",
    },
)
REACH = 4.3
BAR_HEIGHT = -5.9
VIEW = qg.View((-5.8, 5.8), (BAR_HEIGHT - 0.6, BAR_HEIGHT + 11))
SPACING = 0.37
# The radii of the two large groups.
SHAPES = {"discs": [(1.25, 1.25), (1.1, 1.1)], "stripes": [(0.75, 2.0)] * 2, "tee": [(0.75, 2.0), (1.4, 0.9)]}
RADII = [(0.8, 1.6), (0.8, 1.7), (0.9, 1.8)]
CLEAR_RATIO = 1.3


class Setting(NamedTuple):
    radius: str
    least: str


def lay_out(rng: np.random.Generator, family: str, radii: tuple[float, float], size: int) -> datasets.Labelled:
    """Two large groups whose gap lies between the radii, a small group of this size, and a few lone points."""
    first, second = (packed(rng, shape, SPACING) for shape in SHAPES[family])
    second = beside(first, second, np.sqrt(radii[0] * radii[1]), rng.uniform(-12, 12))
    large = datasets.turned(rng, datasets.labelled([first, second]))[0] + 1.3 * geometry.direction(rng.uniform(0, 360))
    anywhere = rng.uniform(-REACH, REACH, (200, 2))
    isolation = CLEAR_RATIO * radii[1] + 0.55
    spots = spaced(anywhere[geometry.nearest_distances(anywhere, large) > isolation], isolation)
    qg.require(len(spots), "no room for the small group")
    small = spots[0] + clump(rng, size, 0.43 * radii[0])
    return datasets.labelled([large[: len(first)], large[len(first) :], small, spots[1:4]])


def bars(lengths: list[float]) -> list[qg.Mark]:
    drawn: list[qg.Mark] = []
    for left, length in zip((-3.6, 1.6), lengths, strict=False):
        ends = [[(x, BAR_HEIGHT - 0.15), (x, BAR_HEIGHT + 0.15)] for x in (left, left + length)]
        drawn += [qg.Lines([[(left, BAR_HEIGHT), (left + length, BAR_HEIGHT)]]), qg.Lines(ends, "thin")]
        drawn.append(qg.Label((left - 0.8, BAR_HEIGHT), f"{length:g}"))
    return drawn


def panels_that_fit(shown: qg.Shown, radius: float, least: int) -> tuple[list[str], list[qg.Margin]]:
    """Predict the two features from the bar and the count, and look for them in the markers."""
    panel = shown.panel
    printed = [float(label.text) for label in panel.find(qg.Label)]
    reach = geometry.length(panel.view.mm(panel.paths()[printed.index(radius)]))
    points, _ = _fits.drawn_labels(panel)
    table = cdist(points, points)
    _, groups = connected_components(table <= 2 * SPACING * panel.view.scale[0])
    first, second, small = (groups == group for group in np.argsort(-np.bincount(groups))[:3])
    gap = table[first][:, second].min()
    margins = [
        qg.Margin("ratio of the bar and the gap", max(gap / reach, reach / gap), CLEAR_RATIO),
        qg.Margin("clearance of the small group over the bar", table[small][:, ~small].min() / reach, 1.25),
        qg.Margin("bar over the small group's width", reach / table[small][:, small].max(), 1.05),
        qg.Margin("mm between points", geometry.smallest_gap(points), 1.1),
    ]
    fitting = []
    for letter, candidate in shown.panels.items():
        _, markers = _fits.drawn_labels(candidate)
        is_merged = markers[first][0] == markers[second][0]
        is_cluster = markers[small][0] >= 0
        if is_merged == (reach > gap) and is_cluster == (small.sum() >= least):
            fitting.append(letter)
    return fitting, margins


def by_gap_and_count(shown: qg.Shown) -> qg.Seen:
    answer = []
    margins = []
    for setting in shown.part.items or [shown.part.prompt]:
        radius, least = shown.numbers(setting)
        fitting, more = panels_that_fit(shown, radius, int(least))
        answer += fitting
        margins += more
    return qg.Seen(answer if shown.part.items else "".join(answer), *margins)


@qg.question_type("dbscan.which-parameters", TEXT, deep=["chains"])
def which_parameters(
    draw: qg.Draw, *, ask: Literal["match", "identify", "chains"], panels: Literal[3, 4] = 3
) -> qg.Draft:
    if ask == "chains":
        return chains_draft(draw, panels, VIEW, bars)
    settings = draw.shuffled(Setting(*pair) for pair in product(["narrow", "wide"], ["lax", "strict"]))[:panels]
    wanted = settings[0]
    candidates = qg.Candidates(draw, settings)
    size = draw.key([4, 5])
    lengths = draw.key(RADII)
    radii = dict(zip(["narrow", "wide"], lengths, strict=True))
    # Counting the point itself decides whether the small group is a cluster.
    counts = {"lax": size, "strict": size + 1}
    points, groups = lay_out(draw.rng, draw.key(SHAPES), lengths, size)
    # With a single bar, nothing says whether the radius is the small or the large one. The gap has to be measured.
    scale = bars(list(lengths) if ask == "match" else [radii[wanted.radius]])
    at_gap = points[groups == 0][geometry.nearest_distances(points[groups == 0], points[groups == 1]).argmin()]

    pictures = {}
    for setting in settings:
        radius = radii[setting.radius]
        found = _fits.required(points, radius, counts[setting.least])
        qg.require((found.labels[groups < 2] >= 0).all(), "a large group frays")
        reaches = [_fits.neighbourhood(position, radius) for position in (at_gap, points[groups == 2][0])]
        note = _fits.TEXT.setting(radius=radius, least=counts[setting.least])
        pictures[setting] = qg.Panel(
            VIEW, [*_fits.shuffled_marks(draw.rng, points, found), *scale, *reaches], note=note
        )

    def seen_in(setting: Setting) -> str:
        sentence: str = TEXT.shows[setting.radius][setting.least](letter=candidates[setting])
        return sentence

    if ask == "match":
        key = {pictures[setting].note: setting for setting in sorted(settings)}
        working = qg.paragraphs(TEXT.look, qg.sentences(*map(seen_in, sorted(settings))))
        part = candidates.match(TEXT.match, key, explain=working, whole=True, check=by_gap_and_count)
    else:
        prompt = TEXT.identify(radius=radii[wanted.radius], least=counts[wanted.least])
        why = {setting: objection(setting, wanted) for setting in settings[1:]}
        working = qg.sentences(TEXT.look, seen_in(wanted))
        part = candidates.pick_one(prompt, wanted, why, explain=working, check=by_gap_and_count)

    work = {"gap": geometry.nearest_distances(at_gap[None], points[groups == 1])[0], "clump": size}
    # For an instructor's own wording.
    work |= {"radii": lengths, "counts": tuple(counts.values())}
    figure = qg.Figure(candidates.panels(pictures), TEXT.alt)
    return qg.Draft([part], figure, work=work, explore=sliders((points, groups), lengths, size, scale))


def objection(setting: Setting, wanted: Setting) -> str:
    about_radius = TEXT.radius_is[setting.radius] if setting.radius != wanted.radius else ""
    about_least = TEXT.least_is[setting.least] if setting.least != wanted.least else ""
    return qg.sentences(about_radius, about_least)


def sliders(data: datasets.Labelled, radii: tuple[float, float], size: int, scale: list[qg.Mark]) -> list[qg.Slider]:
    points, groups = data
    anchors = [int(np.flatnonzero(groups == group)[0]) for group in range(3)]

    def refit(radius: float, least: int) -> qg.Panel | None:
        drawn = _fits.steady_marks(points, _fits.required(points, radius, least), anchors)
        return qg.Panel(VIEW, [*drawn, *scale]) if drawn else None

    stops = sorted({*radii, 0.3, 0.5, 1.2, 2.5, 3.2, 4.0})
    return [
        qg.Slider(TEXT.slider(least=size), stops, lambda radius: refit(radius, size)),
        qg.Slider(_fits.TEXT.least(radius=radii[0]), [2, 3, 4, 5, 6, 9, 12, 15], lambda least: refit(radii[0], least)),
    ]
