"""Which clustering can follow from raising ε alone? The wrong ones are real fits, in which another setting changed."""

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets

from . import _fits
from ._layouts import beside, clump, packed

TEXT = qg.Messages(
    "dbscan_raised",
    stem=r"""
        The first panel shows the result of DBSCAN with $\mathrm{minPts} = {{ least }}$. The lettered panels show runs on
        the same data with other settings. Each panel has its own markers for its clusters.
    """,
    alt="A DBSCAN clustering, and further clusterings of the same data.",
    given="First run",
    ask=r"In one of these runs, $\varepsilon$ was **larger** and $\mathrm{minPts}$ was unchanged. Which?",
    explain=r"""
        A larger $\varepsilon$ only adds neighbours. So no point that was in a cluster can become noise, and core points
        that shared a cluster still do. Check each cluster of the first run against each panel: the outlined points break
        one of these rules. Only panel {{ key }} keeps both. Panel {{ tidiest }} has the fewest crosses, but they are
        points that were in a cluster.
    """,
    why={
        "split": r"Two dense groups that shared a cluster are now apart. A larger $\varepsilon$ would keep the chain between them.",
        "lost": r"The small tight cluster has become noise, which a larger $\varepsilon$ alone cannot cause.",
    },
    broken=r"not explained by a larger $\varepsilon$",
)
# Lengths are about millimetres on paper. Each radius lies well between two of the distances in the data.
SPACING = 2.0
NARROW_GAP = 3.4
WIDE_GAP = 5.1
SPARSE_SPACING = 7.4
ISOLATION = 10.5
RADII = {"tiny": 2.8, "first": 4.0, "larger": 6.2, "huge": 8.9}
LEAST = 4
RAISED_LEAST = 6
# The settings of the wrong panels, by what rules each out and a name to tell them apart.
WRONG = {
    ("split", "alone"): (RADII["tiny"], LEAST),
    ("lost", "patch"): (RADII["huge"], RAISED_LEAST),
    ("lost", "alone"): (RADII["larger"], RAISED_LEAST),
}
KEY = ("key", "")
# Added to a group's variances, so that its outline clears the markers.
OUTLINE_ROOM = 1.2


def five_groups(rng: np.random.Generator) -> datasets.Labelled:
    """Three dense groups in a row, with a narrow and a wide gap; a sparse patch; and a small tight clump."""
    first, second, third = (packed(rng, (rng.uniform(3.6, 4.4), rng.uniform(4.4, 6)), SPACING) for _ in range(3))
    second = beside(first, second, NARROW_GAP, rng.uniform(-30, 30))
    third = beside(second, third, WIDE_GAP, rng.uniform(-10, 40))
    dense = np.vstack([first, second, third])
    sides = rng.permutation([-70, -130]) + rng.uniform(-10, 10, 2)
    sparse = beside(dense, np.vstack([clump(rng, 6, SPARSE_SPACING), (0, 0)]), ISOLATION, sides[0])
    small = beside(np.vstack([dense, sparse]), clump(rng, 5, 1.4), ISOLATION, sides[1])
    points, groups = datasets.labelled([first, second, third, sparse, small])
    return datasets.turned(rng, (points, groups))[0], groups


def offenders(before: Ints, after: Ints) -> Ints:
    """The points that have dropped out of their cluster, or have parted from its majority."""
    found: list[int] = []
    for label in range(before.max() + 1):
        members = np.flatnonzero(before == label)
        majority = np.bincount(after[members] + 1, minlength=1).argmax() - 1
        found += members[(after[members] != majority) | (after[members] < 0)].tolist()
    return np.array(found, dtype=int)


def outline(group: Floats) -> qg.Ellipse:
    """One ellipse that passes outside the group's markers."""
    spread = np.cov(group.T, bias=True) + OUTLINE_ROOM * np.eye(2)
    return qg.Ellipse(group.mean(axis=0), spread, "dashed", sigmas=2.2, legend=TEXT.broken, reveal=True)


def by_what_is_kept(shown: qg.Shown) -> qg.Seen:
    """A pair that shared a cluster must still do so."""
    points, before = _fits.drawn_labels(shown.panel)
    together = (before[:, None] == before) & (before >= 0)
    broken = {}
    for letter, panel in shown.panels.items():
        _, after = _fits.drawn_labels(panel)
        still = (after[:, None] == after) & (after >= 0)
        broken[letter] = int((together & ~still).any(axis=1).sum())
    possible = [letter for letter, count in broken.items() if not count]
    fewest = min(filter(None, broken.values()), default=0)
    closest = np.sort(cdist(points, points))[:, 1].min()
    margins = qg.Margin("points that rule a panel out", fewest, 5), qg.Margin("mm between points", closest, 0.9)
    return qg.Seen("".join(possible), *margins)


def raised_draft(draw: qg.Draw, count: int, last_part: qg.Ask) -> qg.Draft:
    # The sparse patch stays noise, so that the panel with the least noise is a wrong one.
    settings = dict([(KEY, (RADII["larger"], LEAST)), *WRONG.items()][:count])
    candidates = qg.Candidates(draw, settings)
    points, groups = five_groups(draw.rng)
    view = qg.View.around(points, (50, 50), pad=0.05)
    before = _fits.required(points, RADII["first"], LEAST)
    qg.require(before.clusters == 3 and (before.labels[groups == 3] < 0).all(), "the first run is not as planned")

    pictures = {}
    for name, (radius, least) in settings.items():
        after = _fits.required(points, radius, least)
        qg.require((after.labels[groups < 3] >= 0).all(), "a dense group frays")
        is_patch_held = radius == RADII["huge"]
        qg.require(((after.labels[groups == 3] >= 0) == is_patch_held).all(), "the sparse patch is not as planned")
        drawn = _fits.shuffled_marks(draw.rng, points, after.labels)
        if len(broken := offenders(before.labels, after.labels)):
            drawn.append(outline(points[broken]))
        pictures[name] = qg.Panel(view, drawn, note=_fits.TEXT.setting(radius=radius, least=least))
    note = _fits.TEXT.setting(radius=before.radius, least=LEAST)
    given = qg.Panel(view, _fits.shuffled_marks(draw.rng, points, before.labels), caption=TEXT.given, note=note)

    why = {name: TEXT.why[name[0]] for name in WRONG}
    explain = TEXT.explain(key=candidates[KEY], tidiest=candidates["lost", "patch"])
    part = candidates.pick_one(TEXT.ask, KEY, why, explain=explain, check=by_what_is_kept)
    anchors = [int(np.flatnonzero(groups == group)[-1]) for group in range(5)]

    def refit(radius: float) -> qg.Panel:
        return qg.Panel(view, _fits.steady_marks(points, _fits.required(points, radius, LEAST), anchors))

    own = {radius: candidates[name] for name, (radius, least) in settings.items() if least == LEAST}
    own[before.radius] = TEXT.given
    slider = qg.Slider(_fits.TEXT.radius, sorted([*RADII.values(), 4.6, 8, 11, 14]), refit, own)
    figure = qg.Figure([given, *candidates.panels(pictures)], TEXT.alt)
    return qg.Draft([part, last_part], figure, given={"least": LEAST}, explore=[slider], stem=TEXT.stem)
