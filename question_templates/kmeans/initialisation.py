from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, marks
from quizgen.kit.clusters import borders, means

from . import _by_hand
from ._marks import LEGENDS, next_assignment
from ._optima import GROUP_RADIUS, RSS_RATIO, VIEW, Run, two_optima

TEXT = qg.Messages(
    title="How the start decides the result of k-means",
    stem=r"""
        k-means with $\clusters = {{ clusters }}$ and the Euclidean distance is run to convergence from the starting
        centres shown. Panels A to D are partitions of the same data, with one marker for each cluster.
    """,
    hint="Give each group to its nearest starting centre, move the centres, and check whether any group changes sides.",
    alt="Tight groups of points with starting centres, and four partitions of them.",
    start="Start {{ number }}",
    only_start="Start",
    legend={"start": "starting centre", "move": "first update"},
    note={
        "global": "global optimum",
        "local": "local optimum",
        "passing": "not converged",
        "start": "ends in {{ end }}",
    },
    match="In which partition does the run from each start end?",
    predict="In which partition does the run end?",
    route="""
        The first assignment (dashed) gives partition {{ first }}, but the run goes on. Once the centres have
        moved to the means (arrows), the group ringed in {{ first }} is nearer to another centre and changes cluster.
        That gives partition {{ final }}, in which every point is nearest to its own mean.
    """,
    from_start="Take start {{ number }}.",
    not_reached={
        "early": "This is only the first assignment. The ringed group changes cluster in the second.",
        "passing": "No run can end here, since the ringed group is nearer to another cluster's mean.",
        "stable": """It is stable, but the first two assignments from this start group the points differently, and after
            them no point changes cluster.""",
    },
    optimum="""Which partition is a **local** optimum, in which k-means can get stuck although a better partition
        exists?""",
    optimum_working="""
        k-means stops where every point is nearest to its own cluster's mean. Imagine the means in each panel: only
        {{ stable | listing }} pass this test. Of these two, {{ local }} leaves its points farther from their means
        on the whole: it has the larger sum of squared distances. That is why k-means is run from several starts.
    """,
    not_local={
        "passing": "k-means would not stop here: the ringed group changes cluster.",
        "global": "k-means stops here, but no partition has a smaller sum of squared distances.",
    },
)
GROUP_SIZE = 5
CLEAR_MM = 1.5
# A wider gap between the optima would make the local one absurd at a glance.
MOST_RSS_RATIO = 3.5
RESULTS = [(optimum, stage) for optimum in ("global", "local") for stage in ("first", "final")]


def tight_group(rng: np.random.Generator, middle: Floats) -> Floats:
    side = 2 * 0.88 * GROUP_RADIUS * np.sin(np.pi / GROUP_SIZE)
    return np.asarray(middle + datasets.polygon(rng, GROUP_SIZE, side, 0.07 * GROUP_RADIUS))


def start_panel(points: Floats, run: Run, caption: str, end: str) -> qg.Panel:
    moved = means(points, np.repeat(run.route.first, GROUP_SIZE), len(run.start))
    drawn: list[qg.Mark] = [
        qg.Points(points, "faint"),
        qg.Points(run.start, "start", group=2, legend=TEXT.legend.start),
        qg.Lines(borders(run.start), "dashed", legend=LEGENDS.border, reveal=True),
    ]
    for old, new in zip(run.start, moved, strict=True):
        drawn.append(qg.Arrow(old, new, "accent", legend=TEXT.legend.move, reveal=True))
    return qg.Panel(VIEW, drawn, caption=caption, note=TEXT.note.start(end=end))


def result_panel(rng: np.random.Generator, points: Floats, of_groups: Ints, note: str) -> qg.Panel:
    count = int(of_groups.max()) + 1
    # Markers of its own keep a partition from looking like the one that it leads to.
    labels = rng.permutation(count)[np.repeat(of_groups, GROUP_SIZE)]
    pointers = next_assignment(points, labels, count, hide_means=True)
    return qg.Panel(VIEW, [*marks.classes(points, labels), *pointers], note=note)


def route(results: qg.Candidates, optimum: str) -> str:
    message: str = TEXT.route(first=results[optimum, "first"], final=results[optimum, "final"])
    return message


def match_part(results: qg.Candidates, order: list[str]) -> qg.Ask:
    key = {}
    working = []
    for number, optimum in enumerate(order, start=1):
        key[TEXT.start(number=number)] = optimum, "final"
        working.append(qg.sentences(TEXT.from_start(number=number), route(results, optimum)))
    return results.match(TEXT.match, key, explain=qg.paragraphs(*working), points=2, check=by_following_the_groups)


def predict_part(results: qg.Candidates, reached: str, other: str) -> qg.Ask:
    why = {
        (reached, "first"): TEXT.not_reached.early,
        (other, "first"): TEXT.not_reached.passing,
        (other, "final"): TEXT.not_reached.stable,
    }
    working = route(results, reached)
    return results.pick_one(TEXT.predict, (reached, "final"), why, explain=working, check=by_following_the_groups)


def optimum_part(results: qg.Candidates) -> qg.Ask:
    why = {
        ("global", "first"): TEXT.not_local.passing,
        ("local", "first"): TEXT.not_local.passing,
        ("global", "final"): TEXT.not_local["global"],
    }
    local = results["local", "final"]
    working = TEXT.optimum_working(stable=sorted([local, results["global", "final"]]), local=local)
    return results.pick_one(TEXT.optimum, ("local", "final"), why, explain=working, check=by_stability)


def drawn_clusters(panel: qg.Panel) -> list[list[Any]]:
    return sorted(sorted(panel.view.mm(mark.xy).tolist()) for mark in panel.find(qg.Points, "data"))


def ending(points: list[Any], outcome: _by_hand.Outcome) -> list[list[Any]]:
    return sorted(sorted(points[index] for index in cluster) for cluster in outcome.clusters)


def by_following_the_groups(shown: qg.Shown) -> qg.Seen:
    reached = []
    clearances = []
    for panel in shown.figure.panels:
        if not panel.label:
            points = panel.view.mm(panel.points("faint")).tolist()
            outcome = _by_hand.iterate(points, panel.view.mm(panel.points("start")).tolist())
            final = ending(points, outcome)
            reached += [label for label, each in shown.panels.items() if drawn_clusters(each) == final]
            clearances.append(outcome.clearance)
    answer = reached if shown.part.prompt.name == "match" else "".join(reached)
    return qg.Seen(answer, qg.Margin("mm from any point to a border", min(clearances), CLEAR_MM))


def by_stability(shown: qg.Shown) -> qg.Seen:
    rss = {}
    clearances = []
    for label, panel in shown.panels.items():
        drawn = drawn_clusters(panel)
        points = [point for cluster in drawn for point in cluster]
        outcome = _by_hand.iterate(points, list(map(_by_hand.mean, drawn)), iterations=1)
        clearances.append(outcome.clearance)
        if ending(points, outcome) == drawn:
            rss[label] = sum(map(_by_hand.scatter, drawn))
    best, *worse = sorted(rss, key=rss.__getitem__)
    return qg.Seen(
        "".join(worse),
        qg.Margin("RSS of the local optimum over the lowest", max(rss.values()) / rss[best], RSS_RATIO, MOST_RSS_RATIO),
        qg.Margin("mm from any point to a border", min(clearances), CLEAR_MM),
    )


@qg.question_type("kmeans.initialisation", TEXT, minutes=4)
def initialisation(draw: qg.Draw, *, ask: Literal["match", "predict"], clusters: Literal[3, 4]) -> qg.Draft:
    results = qg.Candidates(draw, RESULTS)
    middles, runs = two_optima(draw.rng, clusters)
    points, _ = datasets.labelled([tight_group(draw.rng, middle) for middle in middles])
    pictures = {}
    for optimum, run in runs.items():
        pictures[optimum, "first"] = result_panel(draw.rng, points, run.route.first, TEXT.note.passing)
        pictures[optimum, "final"] = result_panel(draw.rng, points, run.route.final, TEXT.note[optimum])

    if ask == "match":
        order = draw.shuffled(runs)
        part = match_part(results, order)
        captions = {optimum: TEXT.start(number=number) for number, optimum in enumerate(order, start=1)}
    else:
        # The tidiest partition is right only one time in three.
        reached, other = draw.key([("global", "local"), ("local", "global"), ("local", "global")])
        part = predict_part(results, reached, other)
        captions = {reached: TEXT.only_start}
    starts = [start_panel(points, runs[name], caption, results[name, "final"]) for name, caption in captions.items()]
    figure = qg.Figure([*starts, *results.panels(pictures)], TEXT.alt)
    return qg.Draft([part, optimum_part(results)], figure, given={"clusters": clusters})
