from itertools import combinations, pairwise
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, clusters, datasets, geometry, marks
from quizgen.kit.conventions import Distance

from . import _em

TEXT = qg.Messages(
    title="Where soft k-means moves its centres",
    stem=r"""
        Soft k-means with $\clusters = 2$ starts from the centres $\boldsymbol{\mu}_1$ and $\boldsymbol{\mu}_2$. It has
        the stiffness $\beta$, and compares point $i$ with centre $k$ by $d_{ik} = {{ distance.formula }}$. The lettered
        crosses are possible answers, not data.
    """,
    hint=r"Compare $\beta\,|d_{i1} - d_{i2}|$ with 1. Is each point shared, or does it belong to one centre?",
    alt="Three tight groups of points, two starting centres and eight lettered crosses.",
    symbol=r"$\boldsymbol{\mu}_{{ number }}$",
    setting=r"Stiffness $\beta$",
    legend={"first": "first border", "second": "second border", "move": r"path of $\boldsymbol{\mu}_1$ in (a)"},
    hard={
        "once": r"With $\beta = {{ stiffness }}$, where is $\boldsymbol{\mu}_1$ after **one iteration**?",
        "twice": r"With $\beta = {{ stiffness }}$, where is $\boldsymbol{\mu}_1$ after **two iterations**?",
    },
    soft=r"From the same start but with $\beta = {{ small }}$, where is $\boldsymbol{\mu}_1$ after many iterations?",
    first_iteration=r"""
        The responsibilities are $r_{ik} \propto \exp(-\beta\, d_{ik})$.
        With so large a $\beta$, practically all the responsibility goes to the nearer centre, as in k-means.
        Draw the perpendicular bisector of the starting centres (dashed). Each centre moves to the mean of the points on
        its side: $\boldsymbol{\mu}_1$ to {{ stops[0] }}, and $\boldsymbol{\mu}_2$ to {{ other }}.
    """,
    second_iteration=r"""
        The second iteration divides the points between {{ stops[0] }} and {{ other }} (dotted). One group changes sides,
        which takes $\boldsymbol{\mu}_1$ on to {{ stops[1] }}.
    """,
    soft_working=r"""
        Now $\beta\, d_{ik}$ is small for every point, so all responsibilities are close to $1/2$. Both centres move almost
        to the plain mean of all the data. That makes the responsibilities more even still, so the centres merge there.
    """,
    cross={
        "group": r"""This is the mean of one group, but $\boldsymbol{\mu}_1$ moves to the mean of the points around
            {{ owned | listing }}.""",
        "pair": r"""This is the mean of the groups at {{ groups | listing }}, but $\boldsymbol{\mu}_1$ moves to the mean of
            the points around {{ owned | listing }}.""",
        "soft_group": "This is the mean of one group, but the points of the other two get about the same weight.",
        "soft_pair": """This is the mean of the groups at {{ groups | listing }}, but the points of the third group get about
            the same weight.""",
        "all": r"This is the mean of all the data, where $\boldsymbol{\mu}_1$ would go with a very small $\beta$.",
        "halfway": "This is halfway between the starting centres, but a centre moves to a mean of the data.",
        "early": r"This is where $\boldsymbol{\mu}_1$ is after only one iteration.",
    },
)
# A cross is named by the groups whose mean it is, so the one between the starts has none.
Cross = tuple[int, ...]
SUBSETS: list[Cross] = [subset for size in (1, 2, 3) for subset in combinations(range(3), size)]
EVERYTHING = SUBSETS[-1]
HALFWAY: Cross = ()
# Groups 0 and 1 are the close pair. A centre that has 2 and one of them loses that one in the second iteration.
UNSETTLED = [(0,), (1,), (0, 2), (1, 2)]
SMALL_BETA = 0.001
SLIDER_BETAS = (SMALL_BETA, 0.01, 0.03, 0.1, 0.3, 1, 3)
GROUP_RADIUS = 0.7
# In the data's units, of which one is about 6 mm.
CLEARANCE = 0.4
ROOM = 0.95
CROSSES_APART_MM = 5
CLEAR_MM = 2


def three_groups(draw: qg.Draw) -> list[Floats]:
    rng = draw.rng
    middles = np.array([(0, 0), (rng.uniform(2.9, 3.4), 0), (rng.uniform(-1, 4), rng.uniform(8.5, 10))])
    middles = middles @ geometry.rotation(rng.uniform(0, 360))
    middles += 1.5 - middles.min(axis=0)
    # The innermost points of each disc are left out, to make room for a cross.
    return [datasets.disc(rng, draw.pick([14, 18]), middle, GROUP_RADIUS)[4:].round(2) for middle in middles]


def starting_centres(draw: qg.Draw, groups: list[Floats], means: Floats, owned: Cross, end: Cross) -> Floats:
    """Two starts, clear of the data and the crosses, that give the first centre exactly the `owned` groups."""
    points = np.concatenate(groups)
    wanted = np.array([int(index not in owned) for index in range(3)])
    tries = draw.rng.uniform(points.min(axis=0) - 1, points.max(axis=0) + 1, (4000, 2, 2)).round(1)
    tries = tries[(clusters.nearest(means[:3], tries) == wanted).all(axis=1)]
    # The nearest cross and the nearest group are the obvious guesses, so neither is right.
    to_crosses = cdist(tries[:, 0], means)
    to_groups = to_crosses[:, :3]
    right = SUBSETS.index(end)
    tries = tries[(to_crosses.argmin(axis=1) != right) & (to_groups.argmin(axis=1) != right)]
    is_clear = clusters.clearances(points[None], tries).min(axis=1) > CLEARANCE
    drawn = np.concatenate([tries, tries.mean(axis=1, keepdims=True)], axis=1)
    is_free = np.linalg.norm(drawn[:, :, None] - np.vstack([points, means]), axis=3).min(axis=(1, 2)) > ROOM
    usable = tries[is_clear & is_free & (np.linalg.norm(tries[:, 0] - tries[:, 1], axis=1) > 2 * ROOM)]
    qg.require(len(usable), "no clear starting centres")
    return np.asarray(usable[0])


def cross_at(crosses: dict[Cross, Floats], position: Floats) -> Cross:
    name = min(crosses, key=lambda name: float(np.linalg.norm(crosses[name] - position)))
    qg.require(np.linalg.norm(crosses[name] - position) < 0.05, "a group is split between the centres")
    return name


def descriptions(letters: qg.Candidates, end: Cross) -> dict[Cross, str]:
    """Why each cross is wrong, if the first centre ends at the mean of the groups in `end`."""
    about = {EVERYTHING: TEXT.cross.all, HALFWAY: TEXT.cross.halfway}
    is_soft = end == EVERYTHING
    owned = sorted(letters[(group,)] for group in end)
    for group in range(3):
        about[(group,)] = TEXT.cross.soft_group if is_soft else TEXT.cross.group(owned=owned)
    for pair in combinations(range(3), 2):
        groups = sorted(letters[(group,)] for group in pair)
        about[pair] = TEXT.cross.soft_pair(groups=groups) if is_soft else TEXT.cross.pair(groups=groups, owned=owned)
    return about


def path_marks(path: list[Floats]) -> list[qg.Mark]:
    pointers: list[qg.Mark] = [qg.Lines(clusters.borders(path[0]), "dashed", legend=TEXT.legend.first, reveal=True)]
    if len(path) > 2:
        pointers.append(qg.Lines(clusters.borders(path[1]), "dotted", legend=TEXT.legend.second, reveal=True))
    for old, new in pairwise(path):
        pointers.append(qg.Arrow(old[0], new[0], "accent", legend=TEXT.legend.move, reveal=True))
    return pointers


def cross_nearest(panel: qg.Panel, position: Floats) -> tuple[str, qg.Margin]:
    (mark,) = panel.find(qg.Points, "centre")
    crosses = panel.view.mm(mark.xy)
    spacing = qg.Margin("mm between crosses", geometry.smallest_gap(crosses), CROSSES_APART_MM)
    return mark.names[cdist([position], crosses).argmin()], spacing


def by_sides(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    points = panel.view.mm(panel.points("faint"))
    first, second = panel.view.mm(panel.points("start"))
    clearance = np.inf
    for _ in range({"once": 1, "twice": 2}[shown.part.prompt.name]):
        side = (points - (first + second) / 2) @ (first - second) / np.linalg.norm(first - second)
        clearance = min(clearance, np.abs(side).min())
        first = points[side > 0].mean(axis=0)
        second = points[side < 0].mean(axis=0)
    letter, spacing = cross_nearest(panel, first)
    return qg.Seen(letter, spacing, qg.Margin("mm from any point to the border", clearance, CLEAR_MM))


def soft_part(letters: qg.Candidates, key: Cross) -> qg.Ask:
    why = descriptions(letters, key) | {key: ""}
    return letters.pick_one(TEXT.soft, key, why, explain=TEXT.soft_working, theory=True, check=by_overall_mean)


def by_overall_mean(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    return qg.Seen(*cross_nearest(panel, panel.view.mm(panel.points("faint")).mean(axis=0)))


@qg.question_type("soft-kmeans.step", TEXT, minutes=4, fallbacks={"k": "j"})
def step(draw: qg.Draw, *, iterations: Literal[1, 2], distance: Distance) -> qg.Draft:
    letters = qg.Candidates(draw, [*SUBSETS, HALFWAY])
    stiffness = draw.key([20, 50, 100])
    owned = draw.key(UNSETTLED)
    settled = (2,) if 2 in owned else (0, 1)
    end = owned if iterations == 1 else settled
    groups = three_groups(draw)
    points = np.concatenate(groups)
    means = np.round([np.concatenate([groups[index] for index in subset]).mean(axis=0) for subset in SUBSETS], 2)
    start = starting_centres(draw, groups, means, owned, end)
    crosses = {**dict(zip(SUBSETS, means, strict=True)), HALFWAY: start.mean(axis=0)}

    def run(beta: float) -> list[Floats]:
        path = [start]
        for _ in range(iterations):
            path.append(_em.iterate(points, path[-1], beta, distance))
        return path

    path = run(stiffness)
    stops = [cross_at(crosses, centres[0]) for centres in path[1:]]
    qg.require(stops[-1] == end, "no group changes sides")
    why = descriptions(letters, end) | {stops[0]: TEXT.cross.early} | {end: ""}
    prompt = TEXT.hard.once if iterations == 1 else TEXT.hard.twice
    working = qg.sentences(*[TEXT.first_iteration, TEXT.second_iteration][:iterations])
    hard = letters.pick_one(prompt, end, why, explain=working, points=iterations, check=by_sides)

    merged = _em.converge(points, start, SMALL_BETA, distance)
    assert merged is not None
    soft = soft_part(letters, cross_at(crosses, merged[0]))

    view = qg.View.around(np.vstack([points, start]), (70, 70), pad=0.09, axes="ticks", labels=marks.AXES)
    symbols = [TEXT.symbol(number=1), TEXT.symbol(number=2)]
    setting = [
        qg.Points(points, "faint", legend=marks.LEGENDS.data),
        qg.Points(start, "start", group=2, names=symbols, legend=_em.LEGENDS.start),
    ]
    answers = qg.Points(list(crosses.values()), "centre", names=[letters[name] for name in crosses])

    def moved(beta: float) -> qg.Panel:
        ends = run(beta)[-1]
        arrows = [qg.Arrow(old, new, "accent") for old, new in zip(start, ends, strict=True)]
        return qg.Panel(view, [*setting, *arrows, qg.Points(ends, "centre", legend=_em.LEGENDS.centre)])

    work = {"stops": [letters[stop] for stop in stops], "other": letters[cross_at(crosses, path[1][1])]}
    # For an instructor's own wording.
    work["first"] = sorted(letters[(group,)] for group in owned)
    return qg.Draft(
        [hard, soft],
        qg.Figure([qg.Panel(view, [*setting, answers, *path_marks(path)])], TEXT.alt),
        given={"stiffness": stiffness, "small": SMALL_BETA},
        work=work,
        explore=[qg.Slider(TEXT.setting, [*SLIDER_BETAS, stiffness], moved, {SMALL_BETA: "", stiffness: ""})],
    )
