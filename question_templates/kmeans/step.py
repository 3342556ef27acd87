from fractions import Fraction
from functools import partial
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, answers, clusters, rounding

from . import _by_hand, _sketches
from ._hand_runs import CLEARANCE, CLUSTERS, LIMITS, Run, on_grid, on_line

TEXT = qg.Messages(
    title="k-means by hand",
    stem=r"""
        The points shown have integer coordinates. Carry out **two iterations** of k-means (each an assignment step,
        then an update step) with the Euclidean distance, starting from the centres {{ starts | listing }}.
    """,
    on_line=r"""
        Run k-means **to convergence** on the one-dimensional data below, starting from the centres
        {{ starts | listing }}.

        {{ table | table }}
    """,
    hint="Assign every point before you move any centre. The old centre is not one of the points.",
    alt="Named points and three starting centres on squared paper.",
    start=r"""${% if position | length > 1 %}\boldsymbol{\mu}_{{ number }} = {{ position | vec }}{% else %}\mu_{{ number }} = {{ position[0] }}{% endif %}$""",
    symbol=r"$\boldsymbol{\mu}_{{ number }}$",
    position="${{ position | vec if position | length > 1 else position[0] }}$",
    legend={"start": "starting centre", "moved": "first update", "first": "first borders", "second": "next borders"},
    heading={
        "point": "Point",
        "step": "Step",
        "cluster": "Cluster {{ number }}",
        "assign": "Assignment {{ number }}",
        "update": "Update {{ number }}",
        "borders": "Borders",
    },
    change={
        "iteration": "Which points change cluster in the second assignment step?",
        "convergence": "Which points change cluster in the second assignment step?",
    },
    change_working={
        "iteration": """
            Assign each point to its nearest starting centre (dashed borders), move each centre to the mean of its
            points, and assign again (dotted borders). Close to a border, compare the squared distances.

            {{ steps | table }}
        """,
        "convergence": r"""
            In one dimension, the border between two neighbouring clusters is the midpoint of their centres. The first
            borders are $\frac{ {{ origins[:2] | terms }} }{2} = {{ midpoints[0] }}$ and
            $\frac{ {{ origins[1:] | terms }} }{2} = {{ midpoints[1] }}$. Assign the points, move each centre to the mean
            of its points, and find the new borders. A point changes cluster only if a border passes it, and after the
            second update none does.

            {{ steps | table }}
        """,
    },
    border_pair="${{ borders[0] | dp }}$ and ${{ borders[1] | dp }}$",
    stays="""It is close to a border, but its squared distance is {{ own | dp }} to the updated centre {{ old }}, and
        {{ other | dp }} to centre {{ rival }}.""",
    moves="""It was in cluster {{ old }}, but its squared distance is {{ own | dp }} to the updated centre {{ old }}, and
        only {{ other | dp }} to centre {{ rival }}.""",
    inside="It stays in the region of centre {{ old }}, at least 0.5 from the dotted borders.",
    unpassed="No border passes $x = {{ x }}$.",
    passed="""A border moves from {{ before | dp }} to {{ after | dp }}, past $x = {{ x }}$: the point goes from
        cluster {{ old }} to cluster {{ new }}.""",
    centre={
        "iteration": r"Find the $x_{{ axis }}$-coordinate of $\boldsymbol{\mu}_{{ moved }}$ after the second update step.",
        "convergence": r"Find the final value of $\mu_{{ moved }}$.",
    },
    centre_working=r"""A centre is the mean of its cluster's points:
        $\frac{ {{ coordinates | terms }} }{ {{ coordinates | length }} } = {{ answer }}$.""",
    centre_slip={
        "early": r"Stops after one iteration: $\frac{ {{ values | terms }} }{ {{ values | length }} } = {{ answer }}$.",
        "unmoved": "Leaves the centre where it started.",
    },
    rss={
        "iteration": """What does cluster {{ scored }} contribute to the k-means objective (the RSS) just after the
            second update step?""",
        "convergence": "What does cluster {{ scored }} contribute to the final k-means objective (the RSS)?",
    },
    rss_working=r"""The objective adds up the squared distances from the points to their centre, which is now at
        {{ centre }}: $${{ squares | terms }} = {{ answer }}.$$""",
    rss_slip={
        "unsquared": "Adds the distances without squaring them: ${{ values | terms(3) }} = {{ answer }}$.",
        "averaged": r"Averages the squared distances: $\frac{ {{ total }} }{ {{ count }} } = {{ answer }}$.",
        "start": "Measures from the starting centre: ${{ values | terms }} = {{ answer }}$.",
    },
    sketch={
        "ask": """Carry out **one iteration** of k-means on this other dataset by eye, with the Euclidean distance. Draw the borders
            between the clusters of the assignment step, and mark the three centres after the update step.""",
        "alt": "Four groups of six points, and three starting centres.",
        "explain": """Each border lies on the perpendicular bisector of two starting centres, whatever the gaps in the data. Each centre
            then moves to the mean of its points. One centre has two groups of equal size, and ends halfway between them.""",
        "rubric": {
            "borders": """Three straight borders meet in a point. Each passes about midway between two starting centres, within 15° of
                the model.""",
            "centres": "Each of the three new centres is within 5 mm of the model.",
        },
    },
)
# Nearer to a border than this, a sketch does not settle the side.
CLOSE = 0.5


def midpoints(centres: Floats) -> Floats:
    """The borders between sorted centres on a line."""
    return np.asarray((centres[:-1, 0] + centres[1:, 0]) / 2)


def reason_on_grid(run: Run, index: int) -> Any:
    old, new = run.labels[:, index]
    squares = ((run.centres[1] - run.points[index]) ** 2).sum(axis=1)
    rival = next(k for k in squares.argsort() if k != old)
    values = {"old": old + 1, "rival": rival + 1, "own": squares[old], "other": squares[rival]}
    if old != new:
        return TEXT.moves(**values)
    is_close = clusters.clearances(run.points, run.centres[1])[index] < CLOSE
    return TEXT.stays(**values) if is_close else TEXT.inside(old=old + 1)


def reason_on_line(run: Run, index: int) -> Any:
    old, new = run.labels[:, index]
    if old == new:
        return TEXT.unpassed(x=run.points[index, 0])
    before, after = (midpoints(centres)[min(old, new)] for centres in run.centres[:2])
    return TEXT.passed(before=before, after=after, x=run.points[index, 0], old=old + 1, new=new + 1)


def change_part(run: Run, names: list[str], form: str) -> qg.Ask:
    reason = reason_on_grid if form == "iteration" else reason_on_line
    options = {name: reason(run, index) for index, name in enumerate(names)}
    key = [names[index] for index in run.changes]
    return qg.multiple(TEXT.change[form], options, key, explain=TEXT.change_working[form], points=2, check=changes)


def centre_part(run: Run, moved: int, axis: int, form: str) -> qg.Ask:
    position = run.centres[2, moved, axis]
    answers.require_fraction(position)
    start = run.centres[0, moved, axis]
    early = run.points[run.labels[0] == moved, axis]
    slips = {TEXT.centre_slip.unmoved: start, TEXT.centre_slip.early(values=early): early.mean()}
    return qg.numeric(TEXT.centre[form], position, slips=slips, explain=TEXT.centre_working, check=centre)


def rss_part(run: Run, members: Floats, squares: Floats, scored: int, form: str) -> qg.Ask:
    total = squares.sum()
    answers.require_fraction(total)
    from_start = ((members - run.centres[0, scored]) ** 2).sum(axis=1)
    slips = {
        TEXT.rss_slip.unsquared(values=np.sqrt(squares)): np.sqrt(squares).sum(),
        TEXT.rss_slip.averaged(total=total, count=len(squares)): squares.mean(),
        TEXT.rss_slip.start(values=from_start): from_start.sum(),
    }
    working = TEXT.rss_working(centre=TEXT.position(position=run.centres[2, scored]))
    return qg.numeric(TEXT.rss[form], total, slips=slips, tolerance=0.05, explain=working, check=contribution)


def steps_table(run: Run, names: list[str], form: str) -> list[list[str]]:
    rows = [[TEXT.heading.step, *(TEXT.heading.cluster(number=k + 1) for k in range(CLUSTERS))]]
    for number, labels in enumerate(run.labels, start=1):
        members = [", ".join(sorted(np.array(names)[labels == k])) for k in range(CLUSTERS)]
        rows.append([TEXT.heading.assign(number=number), *members])
        rounded = [[rounding.half_up(value, 2) for value in centre] for centre in run.centres[number]]
        centres = [TEXT.position(position=position) for position in rounded]
        rows.append([TEXT.heading.update(number=number), *centres])
    if form == "convergence":
        rows[0].append(TEXT.heading.borders)
        for assignment, update, centres in zip(rows[1::2], rows[2::2], run.centres[1:], strict=True):
            assignment.append("")
            update.append(TEXT.border_pair(borders=midpoints(centres)))
    return rows


def figure(run: Run, names: list[str]) -> qg.Figure:
    symbols = [TEXT.symbol(number=k + 1) for k in range(CLUSTERS)]
    marks: list[qg.Mark] = [
        qg.Points(run.points, names=names),
        qg.Points(run.centres[0], "start", group=2, names=symbols, legend=TEXT.legend.start),
        qg.Points(run.centres[1], "centre", legend=TEXT.legend.moved, reveal=True),
        qg.Lines(clusters.borders(run.centres[0]), "dashed", legend=TEXT.legend.first, reveal=True),
        qg.Lines(clusters.borders(run.centres[1]), "dotted", legend=TEXT.legend.second, reveal=True),
    ]
    return qg.Figure([qg.Panel(qg.View.squared(LIMITS, LIMITS), marks)], TEXT.alt)


def in_fractions(shown: qg.Shown, iterations: int) -> tuple[dict[str, Any], _by_hand.Outcome]:
    """The printed points by name, and where k-means takes them."""
    if shown.part.prompt.name == "iteration":
        (mark,) = shown.panel.find(qg.Points, "data")
        printed = dict(zip(mark.names, mark.xy.tolist(), strict=True))
    else:
        names, values = (row[1:] for row in shown["table"])
        printed = {name: [value] for name, value in zip(names, values, strict=True)}
    points = {name: list(map(Fraction, row)) for name, row in printed.items()}
    start = [list(map(Fraction, shown.numbers(text))) for text in shown["starts"]]
    return points, _by_hand.iterate(list(points.values()), start, iterations)


def iterations_asked(shown: qg.Shown) -> int:
    return 2 if shown.part.prompt.name == "iteration" else 100


def changes(shown: qg.Shown) -> qg.Computed:
    points, before = in_fractions(shown, 1)
    _, after = in_fractions(shown, iterations_asked(shown))
    names = list(points)
    left = [names[i] for old, new in zip(before.clusters, after.clusters, strict=True) for i in old if i not in new]
    needed = CLEARANCE[len(after.centres[0])]
    return qg.Computed(left, qg.Margin("distance from a point to a border", after.clearance, needed))


def centre(shown: qg.Shown) -> qg.Computed:
    _, outcome = in_fractions(shown, iterations_asked(shown))
    axis = shown["axis"] - 1 if shown.part.prompt.name == "iteration" else 0
    return qg.Computed(float(outcome.centres[shown["moved"] - 1][axis]))


def contribution(shown: qg.Shown) -> qg.Computed:
    points, outcome = in_fractions(shown, iterations_asked(shown))
    rows = list(points.values())
    return qg.Computed(_by_hand.scatter([rows[index] for index in outcome.clusters[shown["scored"] - 1]]))


@qg.question_type("kmeans.step", TEXT, style="calculation", difficulty="easy", minutes=8)
def step(draw: qg.Draw, *, ask: Literal["iteration", "convergence"], points: Literal[10, 12] = 10) -> qg.Draft:
    # The numbers are about different clusters, so that a slip in one leaves the other standing.
    listed, moved, scored = draw.shuffled(range(CLUSTERS))
    movers = draw.per_entry([1, 2])
    names = list(ascii_uppercase[:points])
    given: dict[str, Any] = {"moved": moved + 1, "scored": scored + 1}
    if ask == "iteration":
        axis = draw.key([0, 1])
        run = on_grid(draw.rng, points, movers, moved, scored)
        given["axis"] = axis + 1
    else:
        axis = 0
        run = on_line(draw.rng, points, movers, moved, scored)
        given["table"] = [[TEXT.heading.point, *names], ["$x$", *(f"{x:.1f}" for x in run.points[:, 0])]]
    given["starts"] = [TEXT.start(number=k + 1, position=start) for k, start in enumerate(run.centres[0])]

    labels = run.labels[1]
    coordinates = run.points[labels == moved, axis]
    members = run.points[labels == scored]
    squares = ((members - run.centres[2, scored]) ** 2).sum(axis=1)
    parts = [
        change_part(run, names, ask),
        centre_part(run, moved, axis, ask),
        rss_part(run, members, squares, scored, ask),
    ]
    work: dict[str, Any] = {"steps": steps_table(run, names, ask), "coordinates": coordinates, "squares": squares}
    # For an instructor's own wording.
    work |= {"listed": listed + 1, "position": coordinates.mean()}
    sketch = partial(_sketches.iteration, draw, TEXT.sketch)
    if ask == "iteration":
        return qg.Draft(parts, figure(run, names), given=given, work=work, sketch=sketch)
    work |= {"origins": run.centres[0, :, 0], "midpoints": midpoints(run.centres[0]).round(2)}
    return qg.Draft(parts, given=given, work=work, stem=TEXT.on_line, sketch=sketch)
