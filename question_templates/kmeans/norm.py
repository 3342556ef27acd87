from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, contours, cues, geometry, marks

TEXT = qg.Messages(
    title="k-means under other norms",
    stem=r"""
        Each panel assigns every position to its nearest centre. The centres have integer coordinates.
        One panel measures distance with the $L_1$ norm, one with the $L_2$ norm and one with the $L_\infty$ norm.
    """,
    hint="Take a point on a border near the edge of a panel. Under which norm is it equally far from both centres?",
    alt="Three divisions of the plane among a few centres, on squared paper.",
    legend={"centre": "centre", "ball": "equally far from a centre"},
    norm={"cityblock": "$L_1$", "euclidean": "$L_2$", "chebyshev": r"$L_\infty$"},
    setting="Norm",
    match="Match each norm to its panel.",
    pick="Which panel uses the {{ wanted }} norm?",
    look=r"""
        Look at the direction in which the borders leave each panel. Under $L_2$ a border is the perpendicular bisector
        of two centres, with no kink (panel {{ euclidean }}). $L_1$ adds the horizontal and the vertical gap, so beyond
        both centres a step outwards along an axis adds the same to both distances: the borders end parallel to the
        axes (panel {{ cityblock }}). $L_\infty$ takes the larger gap, so, far out, a horizontal gap to one centre has to
        equal a vertical gap to the other: the borders end along diagonals (panel {{ chebyshev }}).
    """,
    sign={
        "cityblock": "Its borders end parallel to the axes, as under $L_1$.",
        "euclidean": "Its borders are perpendicular bisectors, as under $L_2$.",
        "chebyshev": r"Its borders end along diagonals, as under $L_\infty$.",
    },
    centre=r"""
        A variant of k-means minimises the sum of the **$L_1$ distances** from the points to their centres. Find the
        first coordinate of the best centre for a cluster that consists of the points
        $${{ members | map('vec') | join(', \\quad ') }}.$$
    """,
    working=r"""
        The cost is a sum over the coordinates, so only the values {{ values | listing }} matter. A sum of absolute
        differences falls as long as the centre moves towards the majority of the values. So it is least at their
        median, $x_1 = {{ answer }}$.
    """,
    slip={
        "mean": r"Takes the mean, which is best for squared $L_2$ distances: $\frac{ {{ values | terms }} }{5} = {{ answer }}$.",
        "range": r"Takes the middle of the range: $\frac{ {{ values[0] }} + {{ values[-1] }} }{2} = {{ answer }}$.",
        "unsorted": "Takes the middle point of the list, without sorting the values.",
    },
    cost="$L_1$ distances",
)
# Each norm's name in SciPy, and its order.
NORMS = {"cityblock": 1, "euclidean": 2, "chebyshev": np.inf}
VIEW = qg.View.squared((0, 8), (0, 8), 5.1)
CLEAR_DEGREES = 12
# The direction of a border is read over this last stretch before the frame.
LAST_MM = 4
LARGEST_VALUE = 25


def oblique_centres(rng: np.random.Generator, count: int) -> Floats:
    """No two share a row, column or diagonal, where whole areas would be tied and the norms would look alike."""
    tries = rng.integers(1, 8, (3000, count, 2))
    gaps = np.sort([np.abs(tries[:, one] - tries[:, other]) for one, other in combinations(range(count), 2)])
    short = gaps[..., 0]
    long = gaps[..., 1]
    usable = tries[((long >= 3) & (short >= 0.25 * long) & (short <= 0.6 * long)).all(axis=0)]
    qg.require(len(usable), "no oblique centres")
    return np.asarray(usable[0], dtype=float)


def touching_balls(centres: Floats, norm: str) -> qg.Lines:
    """Around the two closest centres, the positions at half their distance. These outlines meet on the border."""
    length = partial(np.linalg.norm, ord=NORMS[norm], axis=-1)
    first, second = min(combinations(centres, 2), key=lambda pair: length(pair[0] - pair[1]))
    directions = np.array([geometry.direction(degrees) for degrees in range(0, 361, 9)])
    ball = directions / np.reshape(length(directions), (-1, 1)) * length(first - second) / 2
    return qg.Lines([first + ball, second + ball], "accent", legend=TEXT.legend.ball, reveal=True)


def picture(centres: Floats, norm: str) -> qg.Panel:
    grid = VIEW.grid(140)
    distances = contours.evaluate(partial(cdist, XB=centres, metric=norm), grid)
    # The tiny handicaps break exact ties at the grid's nodes, which would fray the outlines.
    regions = marks.winning_regions(grid, 1e-6 * np.arange(len(centres)) - distances)
    crosses = qg.Points(centres, "centre", legend=TEXT.legend.centre)
    return qg.Panel(VIEW, [*regions, crosses, touching_balls(centres, norm)], note=TEXT.norm[norm])


def exit_angles(panel: qg.Panel) -> list[float]:
    """Degrees from the nearest axis, 0 to 45, at which the borders reach the frame."""
    angles = []
    for path in cues.on_paper(panel, "thin"):
        stops = geometry.resample(path, LAST_MM)
        for end, before in [stops[:2], stops[:-3:-1]]:
            if min(*end, *(panel.view.size - end)) < 0.1:
                angles.append(min(geometry.angle_between(end - before, axis) for axis in np.eye(2)))
    return angles


def by_direction_of_borders(shown: qg.Shown) -> qg.Seen:
    angles = {label: exit_angles(panel) for label, panel in shown.panels.items()}
    upright, oblique, diagonal = sorted(angles, key=lambda label: np.mean(angles[label]))
    gap = min(min(angles[oblique]) - max(angles[upright]), min(angles[diagonal]) - max(angles[oblique]))
    found = {TEXT.norm.cityblock: upright, TEXT.norm.euclidean: oblique, TEXT.norm.chebyshev: diagonal}
    answer = found if shown.part.prompt.name == "match" else found[shown["wanted"]]
    return qg.Seen(answer, qg.Margin("degrees between the panels' outer borders", gap, CLEAR_DEGREES))


def cluster_members(rng: np.random.Generator) -> Ints:
    """Five points. Their mean and mid-range are whole like their median, so the answer's form gives nothing away."""
    tries = rng.random((300, LARGEST_VALUE + 1)).argsort(axis=1)[:, :5]
    mid_ranges = (tries.min(axis=1) + tries.max(axis=1)) / 2
    middle_of_the_list = tries[:, 2]
    centres = np.sort([tries.mean(axis=1), np.median(tries, axis=1), mid_ranges, middle_of_the_list], axis=0)
    are_whole = (centres % 1 == 0).all(axis=0)
    are_distinct = (np.diff(centres, axis=0) > 0).all(axis=0)
    is_usable = are_whole & are_distinct
    qg.require(is_usable.any(), "two rules give the same centre")
    return np.column_stack([tries[is_usable][0], rng.choice(10, 5, replace=False)])


def centre_part(members: Ints) -> qg.Ask:
    values = np.sort(members[:, 0])
    slips = {
        TEXT.slip.mean: values.mean(),
        TEXT.slip.range: (values[0] + values[-1]) / 2,
        TEXT.slip.unsorted: members[2, 0],
    }
    return qg.numeric(TEXT.centre, values[2], decimals=0, slips=slips, explain=TEXT.working, check=by_trying)


def by_trying(shown: qg.Shown) -> qg.Computed:
    values = [float(x) for x, _ in shown["members"]]
    candidates = [tenths / 10 for tenths in range(10 * LARGEST_VALUE + 1)]
    return qg.Computed(min(candidates, key=lambda centre: sum(abs(value - centre) for value in values)))


@qg.question_type("kmeans.norm", TEXT, minutes=4)
def norm(draw: qg.Draw, *, ask: Literal["match", "pick"], clusters: Literal[2, 3]) -> qg.Draft:
    panels = qg.Candidates(draw, NORMS)
    members = cluster_members(draw.rng)
    best_centre = centre_part(members)
    # With the same centres throughout, the L2 picture would lie visibly between the other two.
    centres = {name: oblique_centres(draw.rng, clusters) for name in NORMS}
    pictures = {name: picture(centres[name], name) for name in NORMS}

    given: dict[str, Any] = {"members": members.tolist()}
    look = TEXT.look(**panels.letters)
    if ask == "match":
        key = {TEXT.norm[name]: name for name in NORMS}
        part = panels.match(TEXT.match, key, explain=look, whole=True, check=by_direction_of_borders)
    else:
        # Anyone would find the everyday distance in the tidiest panel.
        wanted = draw.key(["cityblock", "chebyshev"])
        given["wanted"] = TEXT.norm[wanted]
        part = panels.pick_one(TEXT.pick, wanted, TEXT.sign, explain=look, check=by_direction_of_borders)
    work = {"values": np.sort(members[:, 0])}
    # For an instructor's own wording.
    released = {"cost": TEXT.cost, "absolute": True, "best": best_centre.unrounded}
    names = {name: TEXT.norm[name] for name in NORMS}
    slider = qg.Slider(TEXT.setting, names, partial(picture, centres["euclidean"]), panels.letters)
    figure = qg.Figure(panels.panels(pictures), TEXT.alt)
    return qg.Draft([part, best_centre], figure, given=given, work=work | released, explore=[slider])
