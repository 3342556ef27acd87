from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import datasets, geometry

from . import _fits
from ._chains import chains_draft, row
from ._layouts import beside, packed

TEXT = qg.Messages(
    title="Which DBSCAN settings gave which result",
    stem=r"""
        DBSCAN was run on the same data with different settings. A point counts as one of its own neighbours. Each
        panel has its own markers for its clusters, and a scale bar.
    """,
    hint="Hold the bar against the data. Which points have enough neighbours to be core points?",
    alt="DBSCAN clusterings of one dataset, each with a scale.",
    match="Match each of these two settings to its panel.",
    identify=r"Which panel shows the result for $\varepsilon = {{ radius }}$ and $\mathrm{minPts} = {{ least }}$?",
    look=r"""
        Two places tell the settings apart. The large groups are dense, so they merge if $\varepsilon$ spans the gap
        between them, which is about {{ gap | dp(1) }} wide. However long it is, the line of points is a cluster only if
        it has a core point. Count the points within $\varepsilon$ of its middle point, itself included: there are
        {{ within.narrow }} for $\varepsilon = {{ radii[0] }}$, and {{ within.wide }} for $\varepsilon = {{ radii[1] }}$.
    """,
    shows={
        "narrow": {
            "lax": "In panel {{ letter }}, the large groups are apart and the line is a cluster.",
            "strict": "In panel {{ letter }}, the large groups are apart and the line is noise.",
        },
        "wide": {
            "lax": "In panel {{ letter }}, the large groups are merged and the line is a cluster.",
            "strict": "In panel {{ letter }}, the large groups are merged and the line is noise.",
        },
    },
    radius_is={
        "narrow": r"Its large groups are apart, so its $\varepsilon$ is less than the gap.",
        "wide": r"Its large groups are merged, so its $\varepsilon$ spans the gap.",
    },
    least_is={
        "lax": r"Its line is a cluster, which takes $\mathrm{minPts} \le {{ count }}$ at this $\varepsilon$.",
        "strict": r"Its line is noise, which takes $\mathrm{minPts} > {{ count }}$ at this $\varepsilon$.",
    },
)
BAR_HEIGHT = -5.9
VIEW = qg.View((-5.8, 5.8), (BAR_HEIGHT - 0.6, BAR_HEIGHT + 11))
SPACING = 0.37
# The radii of the two large groups.
SHAPES = {"discs": [(1.25, 1.25), (1.1, 1.1)], "stripes": [(0.75, 2.0)] * 2, "tee": [(0.75, 2.0), (1.4, 0.9)]}
RADII = [(0.8, 1.6), (0.85, 1.7), (0.9, 1.8)]
CLEAR_RATIO = 1.3
# The row has more points than any minPts, so whoever takes minPts for the least size of a cluster expects it to hold.
ROW_POINTS = 7
# As a share of the narrow radius, which then reaches one point on either side. The wide radius reaches two.
ROW_STEP = 0.81
WITHIN = {"narrow": 3, "wide": 5}
# Common sense expects the row to hold under a small minPts, and the narrow radius comes with the small values.
OUTCOMES = {"narrow": ("lax", "strict", "strict"), "wide": ("lax", "strict")}


class Setting(NamedTuple):
    radius: str
    least: str

    @property
    def needed(self) -> int:
        """Its minPts. Counting the point itself decides whether the row is a cluster."""
        return WITHIN[self.radius] + (self.least == "strict")


def lay_out(rng: np.random.Generator, family: str, radii: tuple[float, float]) -> datasets.Labelled:
    """Two large groups whose gap lies between the radii, and a row of points that is out of their reach."""
    first, second = (packed(rng, shape, SPACING) for shape in SHAPES[family])
    second = beside(first, second, np.sqrt(radii[0] * radii[1]), rng.uniform(-12, 12))
    line = row(ROW_POINTS, ROW_STEP * radii[0]) @ geometry.rotation(rng.uniform(-12, 12))
    lone = beside(np.vstack([first, second]), line, 1.45 * radii[1], rng.uniform(80, 100))
    points, groups = datasets.labelled([first, second, lone])
    turned = points @ geometry.rotation(rng.uniform(0, 360))
    middle = (turned.min(axis=0) + turned.max(axis=0)) / 2
    return (turned - middle).round(2), groups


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
    _, groups = connected_components(table <= 2.1 * SPACING * panel.view.scale[0])
    first, second, lone = (groups == group for group in np.argsort(-np.bincount(groups))[:3])
    gap = table[first][:, second].min()
    along = table[lone][:, lone]
    ratios = along[along > 0] / reach
    has_core = (along < reach).sum(axis=1).max() >= least
    margins = [
        qg.Margin("ratio of the bar and the gap", max(gap / reach, reach / gap), CLEAR_RATIO),
        qg.Margin("clearance of the row over the bar", table[lone][:, ~lone].min() / reach, 1.25),
        qg.Margin("ratio of the bar and a distance in the row", np.maximum(ratios, 1 / ratios).min(), 1.15),
        qg.Margin("mm between points", geometry.smallest_gap(points), 1.1),
    ]
    fitting = []
    for letter, candidate in shown.panels.items():
        _, markers = _fits.drawn_labels(candidate)
        is_merged = markers[first][0] == markers[second][0]
        is_cluster = markers[lone][0] >= 0
        if is_merged == (reach > gap) and is_cluster == has_core:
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


def offered(draw: qg.Draw) -> list[Setting]:
    """A setting, its twin with the other minPts, and the same for the other radius. Only the row tells twins apart."""
    settings = []
    for radius in draw.shuffled(WITHIN):
        least = draw.key(OUTCOMES[radius])
        settings += [Setting(radius, least), Setting(radius, "lax" if least == "strict" else "strict")]
    return settings


@qg.question_type("dbscan.which-parameters", TEXT, deep=["chains"])
def which_parameters(
    draw: qg.Draw, *, ask: Literal["match", "identify", "chains"], panels: Literal[3, 4] = 3
) -> qg.Draft:
    if ask == "chains":
        return chains_draft(draw, panels, VIEW, bars)
    settings = offered(draw)[:panels]
    wanted = settings[0]
    candidates = qg.Candidates(draw, settings)
    lengths = draw.key(RADII)
    radii = dict(zip(WITHIN, lengths, strict=True))
    points, groups = lay_out(draw.rng, draw.key(SHAPES), lengths)
    # With a single bar, nothing says whether the radius is the small or the large one. The gap has to be measured.
    scale = bars(list(lengths) if ask == "match" else [radii[wanted.radius]])
    at_gap = points[groups == 0][geometry.nearest_distances(points[groups == 0], points[groups == 1]).argmin()]

    pictures = {}
    for setting in settings:
        radius = radii[setting.radius]
        found = _fits.required(points, radius, setting.needed)
        qg.require((found.labels[groups < 2] >= 0).all(), "a large group frays")
        reaches = [_fits.neighbourhood(position, radius) for position in (at_gap, points[groups == 2][ROW_POINTS // 2])]
        note = _fits.TEXT.setting(radius=radius, least=setting.needed)
        drawn = _fits.shuffled_marks(draw.rng, points, found.labels)
        pictures[setting] = qg.Panel(VIEW, [*drawn, *scale, *reaches], note=note)

    def seen_in(setting: Setting) -> str:
        sentence: str = TEXT.shows[setting.radius][setting.least](letter=candidates[setting])
        return sentence

    if ask == "match":
        # With a panel to spare, "a larger minPts gives more noise" does not settle the matching.
        asked = sorted(settings[::2])
        key = {pictures[setting].note: setting for setting in asked}
        working = qg.paragraphs(TEXT.look, qg.sentences(*map(seen_in, asked)))
        part = candidates.match(TEXT.match, key, explain=working, whole=True, check=by_gap_and_count)
    else:
        prompt = TEXT.identify(radius=radii[wanted.radius], least=wanted.needed)
        why = {setting: objection(setting, wanted) for setting in settings[1:]}
        working = qg.sentences(TEXT.look, seen_in(wanted))
        part = candidates.pick_one(prompt, wanted, why, explain=working, check=by_gap_and_count)

    gap = geometry.nearest_distances(at_gap[None], points[groups == 1])[0]
    work = {"gap": gap, "radii": lengths, "within": WITHIN}
    # For an instructor's own wording.
    work |= {"clump": ROW_POINTS, "counts": sorted(setting.needed for setting in settings)}
    figure = qg.Figure(candidates.panels(pictures), TEXT.alt)
    explore = sliders((points, groups), radii, wanted, candidates.letters, scale)
    return qg.Draft([part], figure, work=work, explore=explore)


def objection(setting: Setting, wanted: Setting) -> str:
    if setting.radius != wanted.radius:
        reason: str = TEXT.radius_is[setting.radius]
    else:
        reason = TEXT.least_is[setting.least](count=WITHIN[setting.radius])
    return reason


def sliders(
    data: datasets.Labelled, radii: dict[str, float], wanted: Setting, letters: dict[Setting, str], scale: list[qg.Mark]
) -> list[qg.Slider]:
    """Between them, they pass through all panels."""
    points, groups = data
    anchors = [int(np.flatnonzero(groups == group)[0]) for group in range(3)]

    def refit(radius: float, least: int) -> qg.Panel | None:
        drawn = _fits.steady_marks(points, _fits.required(points, radius, least), anchors)
        return qg.Panel(VIEW, [*drawn, *scale]) if drawn else None

    def over_least(radius: float) -> qg.Slider:
        own = {setting.needed: letter for setting, letter in letters.items() if radii[setting.radius] == radius}
        stops = sorted({2, 3, 4, 5, 6, 9, 12, 15, *own})
        return qg.Slider(_fits.TEXT.least(radius=radius), stops, partial(refit, radius), own)

    least = wanted.needed
    own = {radii[setting.radius]: letter for setting, letter in letters.items() if setting.needed == least}
    stops = sorted({*radii.values(), 0.3, 0.5, 1.2, 2.5, 3.2, 4.0})
    over_radius = qg.Slider(_fits.TEXT.radius_at(least=least), stops, partial(refit, least=least), own)
    return [over_radius, *map(over_least, radii.values())]
