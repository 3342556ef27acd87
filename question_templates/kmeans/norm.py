from functools import partial
from itertools import combinations
from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import contours
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
Each panel assigns every position to the nearest of the same {{ "two" if clusters == 2 else "three" }} centres, which
lie on grid crossings. For a difference $(a, b)$, one panel measures distance by $L_1 = |a| + |b|$, one by
$L_2 = \sqrt{a^2 + b^2}$ and one by $L_\infty = \max(|a|, |b|)$.
"""
REGIONS = r"""
Under $L_2$ a border is the perpendicular bisector of two centres, one straight line. Under $L_1$, a step outwards along
an axis adds the same to both distances, so far from the centres the borders run parallel to the axes. Under $L_\infty$,
far away one distance is a horizontal gap and the other a vertical one, so the borders run out along diagonals.
"""
CENTRE = r"""
A cluster in another dataset holds the points
{% for p in members %}${{ p | vec }}${{ ", " if not loop.last }}{% endfor %}.
What is the first coordinate of the centre that minimises the sum of their {{ cost }} to it?
"""
BEST = r"""
The cost is a sum over the coordinates, so only the values {{ values | listing }} matter.
{% if absolute %}A sum of absolute differences falls as long as the centre moves towards the majority of the values, so
it is least at their median, {{ best }}. The mean would be the best centre for squared $L_2$ distances.
{% else %}A sum of squared differences is least at the mean, ${{ values.sum() }} / 5 = {{ best }}$. For $L_1$ distances
it would be the median.{% endif %}
"""
METRICS = {"$L_1$": "cityblock", "$L_2$": "euclidean", r"$L_\infty$": "chebyshev"}
SIGNS = {
    "$L_1$": "its borders run out parallel to the axes",
    "$L_2$": "its borders are perpendicular bisectors",
    r"$L_\infty$": "its borders run out along diagonals",
}
COSTS = {True: "$L_1$ distances", False: "squared $L_2$ distances"}
CLEAR_DEGREES, LAST_MM, WIDEST = 12, 4, 25


def oblique_centres(draw: qg.Draw, count: int) -> Floats:
    """No two share a row, column or diagonal, where whole areas would be tied and the norms would look alike."""
    tries = draw.rng.integers(1, 8, (3000, count, 2))
    gaps = np.sort([np.abs(tries[:, one] - tries[:, other]) for one, other in combinations(range(count), 2)])
    short, long = gaps[..., 0], gaps[..., 1]
    usable = tries[((long >= 3) & (short >= 0.25 * long) & (short <= 0.6 * long)).all(axis=0)]
    qg.require(len(usable), "no oblique centres")
    return np.asarray(usable[0], dtype=float)


def best_centre(draw: qg.Draw) -> tuple[qg.Ask, dict[str, object], dict[str, object]]:
    absolute = draw.key([True, False])
    # A whole mean and mid-range look just like the median, so that the answer's form gives nothing away.
    xs = draw.rng.integers(0, WIDEST + 1, (300, 5))
    xs = xs[(xs.sum(axis=1) % 5 == 0) & (np.ptp(xs, axis=1) % 2 == 0)][0]
    members = np.column_stack([xs, draw.rng.choice(10, 5, replace=False)])
    values = np.sort(members[:, 0])
    mean, median = float(values.mean()), float(np.median(values))
    slips = {"Takes the mean.": mean} if absolute else {"Takes the median.": median}
    slips["Takes the middle of the range."] = (values[0] + values[-1]) / 2
    best = median if absolute else mean
    part = qg.numeric(CENTRE, best, decimals=0, slips=slips, explain=BEST)
    return part, {"members": members, "cost": COSTS[absolute]}, {"values": values, "best": best, "absolute": absolute}


@qg.question_type(
    "kmeans.norm",
    title="k-means under other norms",
    stem=STEM,
    hint="Take a point on a border near the edge of a panel. Under which norm is it equally far from both centres?",
    minutes=4,
)
def norm(draw: qg.Draw, *, ask: Literal["match", "pick"], clusters: Literal[2, 3]) -> qg.Draft:
    letters, wanted = dict(zip(METRICS, draw.shuffled("ABC"), strict=True)), draw.key(METRICS)
    second, given, work = best_centre(draw)
    centres, view = oblique_centres(draw, clusters), qg.View.squared((0, 8), (0, 8), 5.1)
    grid, panels = view.grid(140), []
    for name, letter in sorted(letters.items(), key=lambda pair: pair[1]):
        distances = contours.evaluate(partial(cdist, XB=centres, metric=METRICS[name]), grid)
        # The offsets break exact ties at grid nodes, which would fray the outlines.
        regions = _drawing.winning_regions(grid, 1e-6 * np.arange(clusters) - distances)
        panels.append(qg.Panel(view, [*regions, qg.Points(centres, "centre", legend="centre")], letter, note=name))
    if ask == "match":
        first = qg.matching("Which panel belongs to each norm?", letters, explain=REGIONS)
    else:
        options = {letter: f"It uses {name}: {SIGNS[name]}." for name, letter in letters.items()}
        first = qg.choice(
            "Which panel uses {{ wanted }}?", options | {letters[wanted]: ""}, letters[wanted], explain=REGIONS
        )
        given["wanted"] = wanted
    figure = qg.Figure(panels, "Three divisions of the plane among the same centres, on squared paper.")
    return qg.Draft([first, second], figure, given=given, work=work)


def exit_angles(panel: qg.Panel) -> list[float]:
    """Degrees from the nearest axis, 0 to 45, at which the borders reach the frame."""
    angles = []
    for path in _cues.on_paper(panel, "thin"):
        stops = geometry.resample(path, LAST_MM)
        for end, before in [stops[:2], stops[:-3:-1]]:
            if min(*end, *(panel.view.size - end)) < 0.1:
                angles.append(min(geometry.angle_between(end - before, axis) for axis in np.eye(2)))
    return angles


@norm.verifier
def by_direction_of_borders(shown: qg.Shown) -> list[qg.Finding]:
    angles = {label: exit_angles(panel) for label, panel in shown.panels.items()}
    upright, oblique, diagonal = order = sorted(angles, key=lambda label: np.mean(angles[label]))
    gap = min(min(angles[oblique]) - max(angles[upright]), min(angles[diagonal]) - max(angles[oblique]))
    found = dict(zip(METRICS, order, strict=True))
    power, values = 2 if "squared" in shown["cost"] else 1, [float(x) for x, _ in shown["members"]]
    tenths = min(range(10 * WIDEST + 1), key=lambda centre: sum(abs(value - centre / 10) ** power for value in values))
    return [
        qg.Seen(
            found if shown["ask"] == "match" else found[shown["wanted"]],
            qg.Margin("degrees between the panels' outer borders", gap, CLEAR_DEGREES),
        ),
        qg.Computed(tenths / 10),
    ]
