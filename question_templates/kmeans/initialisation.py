from itertools import combinations, islice
from typing import Any, Literal

import numpy as np

import quizgen as qg
from question_templates._ml import kmeans
from question_templates.kmeans import _by_hand
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = """
k-means with $K = {{ clusters }}$ and the Euclidean distance was run three times on the same data, each time from new
starting centres and until nothing changed. Panels A to C show the results; points with the same marker are in the same
cluster. The RSS is the sum of the squared distances from the points to their clusters' means.
"""
SOLUTION = """
Draw the borders halfway between the starting centres (dashed). Each centre wins the groups on its side and moves to
their mean (arrows). Every group is then still nearest to its own centre, so the run ends.
"""
BEST = """
Distances count squared, so the RSS is lowest where only close groups share a centre. k-means cannot leave the other two
results, because every point in them is already nearest to its own mean. That is why it is run from several starts.
"""
CLEAR_MM, RSS_RATIO = 2.0, 1.5
VIEW = qg.View((0, 11), (0, 9), (55, 45))
RADIUS, CLEARANCE, INSIDE = 0.45, CLEAR_MM / VIEW.scale[0], np.array([(0.8, 0.8), (10.2, 8.2)])


def layout(draw: qg.Draw, groups: int) -> tuple[Floats, list[list[int]]]:
    """Where the groups lie, and three pairs that can stably share a centre: the closest pair and two wider ones."""
    layouts = draw.rng.uniform(INSIDE[0], INSIDE[1], (3000, groups, 2))
    pairs = list(map(list, combinations(range(groups), 2)))
    widths, stable = np.empty((len(layouts), len(pairs))), np.empty((len(layouts), len(pairs)), dtype=bool)
    for index, pair in enumerate(pairs):
        ends, others = layouts[:, pair, None], np.delete(layouts, pair, axis=1)[:, None]
        shared = ends.mean(axis=1, keepdims=True)
        own, rival, apart = (np.linalg.norm(v, axis=3) for v in (ends - shared, ends - others, others - shared))
        widths[:, index] = 2 * own[:, 0, 0]
        stable[:, index] = ((rival**2 - own**2) / (2 * apart)).min(axis=(1, 2)) > RADIUS + CLEARANCE
    closest, second = np.sort(widths)[:, :2].T
    wider = stable & (widths > 1.28 * closest[:, None])
    usable = np.flatnonzero((wider.sum(axis=1) >= 2) & (second > 1.15 * closest))
    qg.require(len(usable), "no layout with several optima")
    chosen = [widths[usable[0]].argmin(), *draw.rng.permutation(np.flatnonzero(wider[usable[0]]))[:2]]
    return layouts[usable[0]], [pairs[index] for index in chosen]


def tight_group(draw: qg.Draw, middle: Floats) -> Floats:
    ring = datasets.polygon(draw.rng, 6, 0.85 * RADIUS, 0.1 * RADIUS)
    return np.asarray(middle + np.vstack([ring, (0, 0)]))


def run_towards(draw: qg.Draw, points: Floats, middles: Floats, pair: list[int]) -> tuple[Any, Floats]:
    """A fit in which `pair` shares a centre, and its start, which lies well off the result but clear of any tie."""
    goal = np.vstack([middles[pair].mean(axis=0), np.delete(middles, pair, axis=0)])
    offsets = draw.rng.uniform(1, 2.8, (1500, len(goal))) * np.exp(2j * np.pi * draw.rng.random((1500, len(goal))))
    tries = np.round(goal + np.stack([offsets.real, offsets.imag], axis=2), 2)
    tries = tries[((tries > INSIDE[0] - 0.3) & (tries < INSIDE[1] + 0.3)).all(axis=(1, 2))]
    gaps = np.linalg.norm(tries[:, None] - middles[:, None], axis=3)
    tries = tries[(gaps.argmin(axis=2) == kmeans.assign(middles, goal)).all(axis=1) & (gaps.min(axis=(1, 2)) > 1)]
    spaced = (start for start in tries if geometry.smallest_gap(start) > 1.5)
    starts = list(islice((start for start in spaced if kmeans.clearances(points, start).min() > CLEARANCE), 1))
    qg.require(starts, "no clear start")
    return kmeans.fit_from(points, starts[0]), starts[0]


def start_panel(points: Floats, model: Any, start: Floats, caption: str, result: str) -> qg.Panel:
    marks: list[qg.Mark] = [
        qg.Points(points, "faint"),
        qg.Points(start, "centre", legend="starting centre"),
        qg.Lines(kmeans.borders(start), "dashed", reveal=True),
        *(qg.Arrow(old, new, "accent", reveal=True) for old, new in zip(start, model.cluster_centers_, strict=True)),
    ]
    return qg.Panel(VIEW, marks, caption=caption, note=f"leads to {result}")


@qg.question_type(
    "kmeans.initialisation",
    title="How the start decides the result of k-means",
    stem=STEM,
    solution=SOLUTION,
    hint="Give each group to its nearest starting centre, move the centres, and check whether any group changes sides.",
)
def initialisation(draw: qg.Draw, *, ask: Literal["match", "predict"], clusters: Literal[3, 4]) -> qg.Draft:
    letters, order = draw.shuffled("ABC"), draw.shuffled(range(3))
    middles, pairs = layout(draw, clusters + 1)
    points, _ = datasets.labelled([tight_group(draw, middle) for middle in middles])
    runs = [run_towards(draw, points, middles, pair) for pair in pairs]
    qg.require(all(model.n_iter_ == 2 for model, _ in runs), "a group changes sides on the way")
    lowest = runs[0][0].inertia_
    qg.require(lowest < kmeans.best_fit(points, clusters, 20).inertia_ + 1e-6, "the global optimum is not among them")

    starts = {f"Start {n}": run for n, run in enumerate(order, start=1)} if ask == "match" else {"Start": order[0]}
    results = []
    for letter, (model, _) in sorted(zip(letters, runs, strict=True), key=lambda pair: pair[0]):
        marks = _drawing.classes(points, draw.rng.permutation(clusters)[model.labels_])
        results.append(qg.Panel(VIEW, marks, letter, note=f"RSS {model.inertia_:.0f}"))
    if ask == "match":
        first = qg.matching("Which result does each start lead to?", {n: letters[run] for n, run in starts.items()})
    else:
        others = dict.fromkeys(letters, "It is stable too, but is reached from different starting centres.")
        first = qg.choice(
            "Which result does the start shown lead to?", others | {letters[order[0]]: ""}, letters[order[0]]
        )
    higher = {
        letter: f"Its RSS is {model.inertia_ / lowest:.1f} times that of {letters[0]}."
        for letter, (model, _) in zip(letters[1:], runs[1:], strict=True)
    }
    prompt = "Two of the results are only local optima of the RSS. Which is the global optimum?"
    panels = [start_panel(points, *runs[run], name, letters[run]) for name, run in starts.items()]
    return qg.Draft(
        [first, qg.choice(prompt, higher | {letters[0]: ""}, letters[0], explain=BEST)],
        qg.Figure([*panels, *results], "Tight groups of points with starting centres, and three clusterings of them."),
        given={"clusters": clusters},
    )


@initialisation.verifier
def by_following_the_groups(shown: qg.Shown) -> list[qg.Seen]:
    results = {
        label: [panel.view.mm(mark.xy).tolist() for mark in panel.find(qg.Points)]
        for label, panel in shown.panels.items()
    }
    reached, clearances = [], []
    for panel in shown.figure.panels[:-3]:
        points, start = (panel.view.mm(panel.points(role)).tolist() for role in ("faint", "centre"))
        outcome = _by_hand.iterate(points, start)
        ending = sorted(sorted(points[index] for index in cluster) for cluster in outcome.clusters)
        reached += [label for label, groups in results.items() if sorted(map(sorted, groups)) == ending]
        clearances.append(outcome.clearance)
    spread = sorted((sum(map(_by_hand.scatter, groups)), label) for label, groups in results.items())
    return [
        qg.Seen(
            reached if shown["ask"] == "match" else "".join(reached),
            qg.Margin("mm from any point to a border", min(clearances), CLEAR_MM),
        ),
        qg.Seen(spread[0][1], qg.Margin("runner-up's RSS over the lowest", spread[1][0] / spread[0][0], RSS_RATIO)),
    ]
