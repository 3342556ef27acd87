from collections.abc import Sequence
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints

from . import _cutting, _dendrograms, _merging, _which_dendrogram
from ._dendrograms import NAMES, Merge, braced
from ._merging import COUNT, LINKAGES

TEXT = qg.Messages(
    title="Agglomerative clustering and dendrograms",
    stem="""Agglomerative clustering is applied to these one-dimensional data, with the distance $|x - x'|$.

        {{ table | table }}""",
    hint="Merge the two closest clusters, and then work out the new cluster's distance to each of the others.",
    point="Point",
    height={
        "ask": {
            "last": "At what height does the last merge take place?",
            "previous": "At what height do three clusters become two?",
        },
        "single": r"That height is $\min{{ values | vec }} = {{ answer }}$.",
        "complete": r"That height is $\max{{ values | vec }} = {{ answer }}$.",
        "average": r"That height is $\frac{ {{ values | terms }} }{ {{ values | length }} } = {{ answer }}$.",
    },
    slip={
        "single": "Uses single linkage.",
        "complete": "Uses complete linkage.",
        "average": "Uses average linkage.",
        "rounded": "Uses average linkage, and rounds its height of {{ height | dp(1) }}.",
        "stale": "Merges at the smallest entries of the original table in turn, without updating it.",
    },
    members={
        "ask": "The clustering is stopped at two clusters. Which points are then in the same cluster as {{ name }}?",
        "with": "It is in {{ cluster }}.",
    },
)


def members_part(distances: Floats, merges: Sequence[Merge], linkage: str) -> qg.Ask:
    """It asks about the last point, so that the others can be ticked by their letters."""
    name = NAMES[COUNT - 1]
    own, other = sorted(merges[-1].clusters, key=lambda cluster: name not in cluster)
    options = {each: TEXT.members["with"](cluster=braced(own if each in own else other)) for each in NAMES[: COUNT - 1]}
    return qg.multiple(
        TEXT.members.ask(name=name),
        options,
        set(own) - {name},
        explain=_merging.working(distances, merges, linkage),
        first_letter=NAMES[0],
        points=2,
        check=members_by_hand,
    )


def height_part(distances: Floats, merges: Sequence[Merge], linkage: str) -> qg.Ask:
    """With complete linkage the last height is just the largest entry, so there the merge before it is asked."""
    step = -2 if linkage == "complete" else -1
    first, second, height = merges[step]
    is_whole = linkage != "average"
    qg.require(is_whole or round(height, 1) % 1, "the height is a whole number")
    mistaken = [name for name in LINKAGES if name != linkage]
    slips = {TEXT.slip[name]: _dendrograms.merges_of(distances, name)[step].height for name in mistaken}
    if is_whole and slips[TEXT.slip.average] % 1:
        average = slips.pop(TEXT.slip.average)
        slips[TEXT.slip.rounded(height=average)] = average
    stale = np.sort(distances[np.triu_indices(COUNT, 1)])[: COUNT - 1][step]
    # On a line, the gaps between neighbours are often the smallest entries, and then this is single linkage.
    if stale != _dendrograms.merges_of(distances, "single")[step].height:
        slips[TEXT.slip.stale] = stale
    return qg.numeric(
        TEXT.height.ask["previous" if step == -2 else "last"],
        height,
        decimals=0 if is_whole else 1,
        slips=slips,
        explain=TEXT.height[linkage](values=_dendrograms.between(distances, first, second)),
        check=height_by_hand,
    )


def naming(draw: qg.Draw, distances: Floats, linkage: str) -> Ints:
    """An order of the points in which the last has as many companions as on the other papers."""
    splits = {name: _dendrograms.merges_of(distances, name)[-1].clusters for name in LINKAGES}
    qg.require(len(set(splits.values())) > 1, "every linkage gives the same two clusters")
    size = draw.per_entry([2, 3])
    fitting = [NAMES.index(name) for cluster in splits[linkage] if len(cluster) == size for name in cluster]
    qg.require(fitting, "one cluster is a single point")
    last = draw.pick(fitting)
    return np.append(draw.rng.permutation(np.delete(np.arange(COUNT), last)), last)


def by_hand(draw: qg.Draw, linkage: str, is_line: bool) -> qg.Draft:
    # With one scale for all papers, the last height under single linkage would nearly always be the same.
    least_gap = draw.pick(range(6, 15))
    xs = _merging.gaps(draw, least_gap).cumsum()
    distances = cdist(xs[:, None], xs[:, None]) if is_line else _merging.in_the_plane(draw, least_gap)
    order = naming(draw, distances, linkage)
    xs = xs[order]
    distances = distances[np.ix_(order, order)]
    merges = _dendrograms.merges_of(distances, linkage)
    parts = [members_part(distances, merges, linkage), height_part(distances, merges, linkage)]
    table = [[TEXT.point, *NAMES[:COUNT]], ["$x$", *xs]] if is_line else _merging.distance_table(distances)
    stem = qg.paragraphs(TEXT.stem if is_line else _merging.TEXT.stem, _dendrograms.conventions(linkage))
    slider = _merging.by_linkage(distances, distances.max(), {linkage: ""})
    return qg.Draft(parts, given={"table": table}, stem=stem, explore=[slider])


def members_by_hand(shown: qg.Shown) -> qg.Computed:
    merges, lead = _merging.printed_merges(shown)
    cluster = merges[-1].first if shown["name"] in merges[-1].first else merges[-1].second
    return qg.Computed(set(cluster) - {shown["name"]}, lead)


def height_by_hand(shown: qg.Shown) -> qg.Computed:
    merges, _ = _merging.printed_merges(shown)
    return qg.Computed(merges[-1 if shown.part.prompt.name == "last" else -2].height)


@qg.question_type(
    "clustering.dendrogram", TEXT, style="calculation", difficulty="medium", minutes=5, deep=("which", "table")
)
def dendrogram(
    draw: qg.Draw, *, ask: Literal["which", "table", "line", "cut"], linkage: Literal["single", "complete", "average"]
) -> qg.Draft:
    if ask == "cut":
        return _cutting.draft(draw, linkage)
    if ask == "which":
        return _which_dendrogram.draft(draw, linkage)
    return by_hand(draw, linkage, is_line=ask == "line")
