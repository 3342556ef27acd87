from typing import Literal

import numpy as np
from scipy.optimize import brentq

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from quizgen.kit import cues as _cues
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = (
    f"Weighted least squares minimises {_regression.WEIGHTED_COST}. "
    + r"""Each panel shows the fit to the same data
under one of these settings of the weights $\beta_i$.
{{ [["Setting", 1, 2, 3, 4][:panels + 1], ["Each ringed point"] + ringed, ["Each other point"] + others] | table }}
"""
)
SOLUTION = r"""
Multiplying all weights by one number does not move the minimum, so only the ratio $\rho$ of a ringed point's weight to
another point's weight matters. The larger it is, the closer the line comes to the ringed points.
{{ table | table }}
"""
BALANCE = r"""
In another problem, a point of weight {{ known }} has a residual of {{ residual }}. How large a residual makes a point
of weight {{ other }} add just as much to the cost?
"""
BALANCED = r"""
A weight multiplies the squared residual, so ${{ other }}\, r^2 = {{ known }} \cdot {{ residual }}^2$ and
$|r| = {{ residual }} \sqrt{ {{ known }} / {{ other }} } = {{ matching | dp }}$.
"""
RATIOS = (0.1, 1, 4, 50)
LADDER = qg.Ladder(
    "ratio of weights",
    r"\rho",
    [qg.Cue("mm from the ringed points", lambda p: _regression.mean_miss(p, p.points("ring")), rises=False, gap=2)],
    [qg.Contrast("mm between lines", _cues.curve_distance, 3)],
)


def two_groups(draw: qg.Draw) -> tuple[Floats, Floats]:
    """Six points to be ringed, and twelve others that follow a different line."""
    mirror, side, slope = draw.key([1, -1]), draw.key([1, -1]), draw.rng.uniform(-0.25, 0.25)
    start, lift, tilt = draw.key([(-4.5, 4, 0), (-4.5, 3.5, 0.5), (-2, 2, 0.7), (-4.5, 0, 1.1)])
    groups = []
    for x, rise in [(np.linspace(start, 4.5, 6), side), (np.linspace(-5, 5, 12), 0)]:
        x = x + draw.rng.uniform(-0.15, 0.15, len(x))
        y = slope * x + rise * (lift + tilt * x) + draw.rng.normal(0, 0.25, len(x))
        groups.append(np.round(np.column_stack([mirror * x, y]), 2))
    return groups[0], groups[1]


@qg.question_type(
    "wls.weights",
    title="Weighted least squares: the effect of the weights",
    stem=STEM,
    solution=SOLUTION,
    hint="What happens to the best line if every weight is doubled?",
    difficulty="easy",
    minutes=3,
)
def weights(draw: qg.Draw, *, ask: Literal["match", "line"], panels: Literal[3, 4] = 3) -> qg.Draft:
    ratios, asked = draw.shuffled(RATIOS)[:panels], draw.key(range(panels))
    # Drawn apart from the ratios, so that a large weight on the ringed points says nothing by itself.
    ringed = draw.shuffled([5, 10, 20, 100, 200])[:panels]
    others = [round(weight / ratio, 2) for weight, ratio in zip(ringed, ratios, strict=True)]
    marked, rest = two_groups(draw)
    points = np.vstack([marked, rest])
    view = qg.View.around(points, (55, 48) if panels == 3 else (41, 48), equal=False)
    qg.require(geometry.nearest_distances(view.mm(marked), view.mm(rest)).min() > 2.6, "a ring touches another point")
    data = [qg.Points(points), qg.Points(marked, "ring")]
    fits = {}
    for ratio, *pair in zip(ratios, ringed, others, strict=True):
        line = least_squares.fit(points, np.repeat(pair, [len(marked), len(rest)]))
        fits[ratio] = qg.Panel(view, [*data, _regression.across(view, line)])
    rungs = LADDER.pick(draw, fits, panels)
    letters = [rungs.order[sorted(ratios).index(ratio)] for ratio in ratios]
    if ask == "match":
        pairs = {f"Setting {number}": letter for number, letter in enumerate(letters, start=1)}
        first = qg.matching("Which panel belongs to each setting?", pairs)
    else:
        options = {
            letter: f"Its line is {'closer to' if ratio > ratios[asked] else 'further from'} the ringed points, "
            f"which count for {'more' if ratio > ratios[asked] else 'less'} there: setting {number}."
            for number, (letter, ratio) in enumerate(zip(letters, ratios, strict=True), start=1)
        }
        prompt = f"Which panel belongs to **setting {asked + 1}**?"
        first = qg.choice(prompt, options | {letters[asked]: ""}, letters[asked])

    known, other = draw.rng.choice([1, 2, 3, 4, 5, 8, 10], 2, replace=False).tolist()
    residual = draw.pick(range(8, 41)) / 10
    matching = residual * (known / other) ** 0.5
    slips = {
        "Lets the weight multiply the residual instead of its square.": residual * known / other,
        "Lets the heavier point lie further away.": residual * (other / known) ** 0.5,
        "Ignores the weights.": residual,
    }
    second = qg.numeric(BALANCE, matching, tolerance=0.03, symbol="|r|", slips=slips, explain=BALANCED)
    table = [["Setting", *range(1, panels + 1)], [r"Ratio $\rho$", *ratios], ["Panel", *letters]]
    return qg.Draft(
        [first, second],
        qg.Figure(rungs.panels, "Straight lines through one dataset, some of whose points are ringed."),
        given={"ringed": ringed, "others": others, "known": known, "other": other, "residual": residual},
        work={"table": table, "matching": matching},
    )


@weights.verifier
def by_distance_from_the_rings(shown: qg.Shown) -> list[qg.Finding]:
    rising = LADDER.read(shown, "increasing")
    settings = sorted(range(shown["panels"]), key=lambda index: shown["ringed"][index] / shown["others"][index])
    found = {f"Setting {index + 1}": letter for index, letter in zip(settings, rising.answer, strict=True)}
    answer = found if shown["ask"] == "match" else found[f"Setting {shown.numbers(shown.parts[0].prompt)[0]:g}"]
    cost = shown["known"] * shown["residual"] ** 2
    return [qg.Seen(answer, *rising.margins), qg.Computed(brentq(lambda r: shown["other"] * r**2 - cost, 0, 100))]
