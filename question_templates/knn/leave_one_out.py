from collections.abc import Sequence
from functools import cache
from itertools import product
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, marks

from . import _on_the_grid as grid

TEXT = qg.Messages(
    title="Training and leave-one-out error of nearest neighbours",
    stem=r"""The figure shows the {{ points }} training points of a $\neighbours$-NN classifier, whose classes are
        the circles and the triangles. All coordinates are integers, and no tie affects an answer.""",
    uses={
        "euclidean": "The classifier takes an unweighted vote, and uses the Euclidean distance.",
        "manhattan": "The classifier takes an unweighted vote, and uses the Manhattan distance.",
    },
    hint="Find each point's nearest other points once. The two errors differ in whether the point itself votes.",
    nearest="""
        Both parts need each point's nearest other points. The table gives them with their distances, in bold where
        they are of the opposite class.

        {{ table | table }}
    """,
    alt="Named points of two classes on squared paper.",
    ringed="misclassified when left out",
    heading={"point": "Point", 1: "Nearest", 2: "Second nearest", 3: "Third nearest"},
    left_out={
        "ask": r"""Which points are misclassified in **leave-one-out** cross-validation with
            $\neighbours = {{ neighbours }}$?""",
        1: """A point that is left out has no vote of its own. It is misclassified if its nearest other point is of
            the opposite class, which holds for the ringed points.""",
        3: """A point that is left out has no vote of its own. It is misclassified if at least two of its three
            nearest other points are of the opposite class, which holds for the ringed points.""",
    },
    kept={
        1: "Its nearest other point, {{ voters[0] }}, is of its own class.",
        3: "Its voters are {{ voters | listing }}. At least two of them are of its own class.",
    },
    lost={
        1: "Its nearest other point, {{ voters[0] }}, is of the opposite class.",
        3: "Its voters are {{ voters | listing }}. At least two of them are of the opposite class.",
    },
    training={
        "ask": r"""Of the points that leave-one-out cross-validation with $\neighbours = {{ neighbours }}$ misclassifies,
            exactly one is **not a training error** with $\neighbours = 3$. Which one?""",
        "working": """For the training error a point stays in the training set, so it is its own nearest neighbour and
            has one of the three votes. It loses only if both of its two nearest other points are of the opposite
            class. So look for the ringed point that has one of its own class among those two.""",
        "outvoted": "Both {{ voters | listing }} are of the opposite class, so it loses even with its own vote.",
        "saved": "It is misclassified when left out, but its own vote and that of {{ ally }} make a majority.",
        "never_missed": r"Leave-one-out with $\neighbours = {{ neighbours }}$ classifies it correctly.",
    },
)
# Points that look like the one saved by its own vote, to those who forget that vote.
FEWEST_CANDIDATES = 2
LAYOUTS_TRIED = 10


def lay_out(draw: qg.Draw, count: int, ranks: Sequence[int], metric: str) -> Floats:
    """Add points one by one, skipping any that would cause a tie. A point's own rank is 1."""
    spots = datasets.lattice(draw.rng, 81, grid.LIMITS, grid.LIMITS)
    xy = spots[:1]
    while len(xy) < count:
        layouts = np.concatenate([np.broadcast_to(xy, (len(spots), *xy.shape)), spots[:, None]], axis=1)
        has_room_for_a_name = grid.distances(spots, xy, "manhattan").min(axis=1) > 1
        is_free = has_room_for_a_name & are_free_of_ties(layouts, ranks, metric)
        qg.require(is_free.any(), "no room for a point without a tie")
        xy = layouts[is_free.argmax()]
    return xy


def are_free_of_ties(layouts: Floats, ranks: Sequence[int], metric: str) -> Any:
    """For each layout, whether every point's neighbours of these ranks are clearly nearer than the next ones."""
    across, up = np.moveaxis(layouts[:, :, None] - layouts[:, None], -1, 0)
    steps = np.diff(np.sort(grid.FORMULAS[metric](across, up)))
    return (steps[..., [rank - 1 for rank in ranks if rank < layouts.shape[1]]] > grid.CLEAR_GAP).all(axis=(1, 2))


def nearest_others(xy: Floats, count: int, metric: str) -> Ints:
    return np.argsort(grid.distances(xy, xy, metric), axis=1, kind="stable")[:, 1 : 1 + count]


def telling_layout(draw: qg.Draw, count: int, k: int, metric: str) -> Floats:
    """Under the Manhattan distance, it seeks one in which some point's voters are not those that look nearest."""
    for _ in range(LAYOUTS_TRIED):
        xy = lay_out(draw, count, (k + 1, 3), metric)
        voters, by_eye = (np.sort(nearest_others(xy, k, each)) for each in (metric, "euclidean"))
        if metric == "euclidean" or (voters != by_eye).any():
            break
    return xy


@cache
def balanced_labellings(count: int) -> Ints:
    """Every way to label the points that gives classes of about equal size."""
    return np.array([labels for labels in product([0, 1], repeat=count) if abs(2 * sum(labels) - count) <= 2])


def is_outnumbered(labellings: Ints, voters: Ints) -> Any:
    """Indexed [labelling, point]: whether most of the point's `voters` are of the opposite class."""
    return (labellings[:, voters] != labellings[..., None]).mean(axis=2) > 0.5


def defies_the_eye(labellings: Ints, xy: Floats, is_missed: Any) -> Any:
    """For each labelling, whether some point is classified correctly nearer to the other class than some error is."""
    is_opposite = labellings[:, :, None] != labellings[:, None, :]
    to_other_class = np.where(is_opposite, grid.distances(xy, xy, "euclidean"), np.inf).min(axis=2)
    nearest_kept = np.where(is_missed, np.inf, to_other_class).min(axis=1)
    farthest_missed = np.where(is_missed, to_other_class, 0).max(axis=1)
    return nearest_kept < farthest_missed


def is_unremarkable(labellings: Ints, xy: Floats, is_missed: Any, is_saved: Any) -> Any:
    """For each labelling, whether the saved point is neither the error nearest to its own class nor the farthest."""
    is_ally = (labellings[:, :, None] == labellings[:, None, :]) & ~np.eye(len(xy), dtype=bool)
    to_own_class = np.where(is_ally, grid.distances(xy, xy, "euclidean"), np.inf).min(axis=2)
    saved = np.where(is_saved, to_own_class, 0).max(axis=1, keepdims=True)
    is_rival = is_missed & ~is_saved
    return (is_rival & (to_own_class <= saved)).any(axis=1) & (is_rival & (to_own_class > saved)).any(axis=1)


def fitting_labels(xy: Floats, metric: str, k: int, missed: int) -> Ints:
    """Rows of labels that give this number of leave-one-out errors, all but one of them training errors."""
    labellings = balanced_labellings(len(xy))
    is_missed = is_outnumbered(labellings, nearest_others(xy, k, metric))
    is_saved = is_missed & ~is_outnumbered(labellings, nearest_others(xy, 2, metric))
    fits = (is_missed.sum(axis=1) == missed) & (is_saved.sum(axis=1) == 1)
    fits &= defies_the_eye(labellings, xy, is_missed) & is_unremarkable(labellings, xy, is_missed, is_saved)
    # Without its own vote, the saved point must lose as narrowly as another error does.
    votes_against = (labellings[:, nearest_others(xy, 3, metric)] != labellings[..., None]).sum(axis=2)
    loses_narrowly = is_missed & (votes_against == 2)
    fits &= (loses_narrowly & is_saved).any(axis=1) & (loses_narrowly.sum(axis=1) >= FEWEST_CANDIDATES)
    # Going by the nearest point alone, or by the points that look nearest, must not give the key.
    for shortcut in {(1, "euclidean"), (k, "euclidean")} - {(k, metric)}:
        fits &= (is_outnumbered(labellings, nearest_others(xy, *shortcut)) != is_missed).any(axis=1)
    return np.asarray(labellings[fits])


def training_set(draw: qg.Draw, count: int, metric: str, k: int, missed: int) -> datasets.Labelled:
    for _ in range(LAYOUTS_TRIED):
        xy = telling_layout(draw, count, k, metric)
        labellings = fitting_labels(xy, metric, k, missed)
        if len(labellings):
            break
    qg.require(len(labellings), "no labels give these errors")
    return xy, draw.rng.choice(labellings)


def rankings(shown: qg.Shown) -> list[list[grid.Neighbour]]:
    """For each point, all the points from itself outwards."""
    return [grid.neighbours(shown.panel, point, shown["metric"]) for point in shown.panel.points().tolist()]


def left_out_part(voters: dict[str, list[str]], missed: list[str], k: int) -> qg.Ask:
    options = {}
    for name, near in voters.items():
        reason = TEXT.lost[k] if name in missed else TEXT.kept[k]
        options[name] = reason(voters=near)
    working = qg.paragraphs(TEXT.nearest, TEXT.left_out[k])
    return qg.multiple(TEXT.left_out.ask, options, missed, explain=working, points=2, check=by_leaving_out)


def by_leaving_out(shown: qg.Shown) -> qg.Computed:
    k = shown["neighbours"]
    ranked = rankings(shown)
    missed = [own.name for own, *others in ranked if grid.majority(others, k) != own.group]
    return qg.Computed(missed, grid.no_tie(*((others, k) for _, *others in ranked)))


def training_part(names: Sequence[str], labels: Ints, others: Ints, missed: list[str], outvoted: list[str]) -> qg.Ask:
    text = TEXT.training
    options = {}
    for name, label, near in zip(names, labels, others[:, :2], strict=True):
        if name in outvoted:
            options[name] = text.outvoted(voters=[names[other] for other in near])
        elif name in missed:
            options[name] = text.saved(ally=next(names[other] for other in near if labels[other] == label))
        else:
            options[name] = text.never_missed
    (saved,) = set(missed) - set(outvoted)
    return qg.choice(text.ask, options, saved, explain=text.working, check=by_voting_for_itself)


def by_voting_for_itself(shown: qg.Shown) -> qg.Computed:
    k = shown["neighbours"]
    ranked = rankings(shown)
    missed = [each for each in ranked if grid.majority(each[1:], k) != each[0].group]
    (saved,) = [each[0].name for each in missed if grid.majority(each, 3) == each[0].group]
    return qg.Computed(saved, grid.no_tie(*((each, 3) for each in ranked)))


def neighbour_table(names: Sequence[str], labels: Ints, others: Ints, distances: Floats) -> list[list[str]]:
    rows = []
    for point, near in enumerate(others):
        cells = [names[point]]
        for other in near:
            name = names[other] if labels[other] == labels[point] else f"**{names[other]}**"
            cells.append(f"{name} ({grid.printed(distances[point, other])})")
        rows.append(cells)
    header = [TEXT.heading.point, *(TEXT.heading[rank + 1] for rank in range(others.shape[1]))]
    return [header, *sorted(rows)]


@qg.question_type("knn.leave-one-out", TEXT, style="calculation", minutes=6)
def leave_one_out(
    draw: qg.Draw, *, neighbours: Literal[1, 3], metric: grid.Metric, points: Literal[7, 8, 9] = 8
) -> qg.Draft:
    ticks = draw.per_entry([4] if points == 7 else [4, 5])
    names = draw.shuffled(ascii_uppercase[:points])
    xy, labels = training_set(draw, points, metric, neighbours, ticks)
    distances = grid.distances(xy, xy, metric)
    others = nearest_others(xy, max(neighbours, 2), metric)

    # Given no queries, scikit-learn leaves each training point out of its own vote.
    is_missed = grid.classifier(xy, labels, neighbours, metric).predict(None) != labels
    is_outvoted = grid.classifier(xy, labels, 3, metric).predict(xy) != labels
    missed = sorted(names[point] for point in np.flatnonzero(is_missed))
    outvoted = sorted(names[point] for point in np.flatnonzero(is_outvoted))
    voters = {name: [names[other] for other in near[:neighbours]] for name, near in zip(names, others, strict=True)}
    drawn = [*marks.classes(xy, labels, names=names), qg.Points(xy[is_missed], "ring", legend=TEXT.ringed, reveal=True)]
    return qg.Draft(
        [left_out_part(voters, missed, neighbours), training_part(names, labels, others, missed, outvoted)],
        qg.Figure([qg.Panel(qg.View.squared(grid.LIMITS, grid.LIMITS), drawn)], TEXT.alt),
        work={"table": neighbour_table(names, labels, others, distances), "missed": missed, "outvoted": outvoted},
        stem=qg.sentences(TEXT.stem, TEXT.uses[metric], grid.definition(metric)),
    )
