from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, across_the_panels, two_claims
from question_templates._conventions import Penalty, penalty_factor
from question_templates.svr._tubes import KERNEL, OBJECTIVE, refitted, tube_panels
from quizgen.kit import cues as _cues
from quizgen.kit import curves, kernels
from quizgen.numerics.rounding import geometric

STEM = rf"""
Support vector regression with the kernel {KERNEL}, which minimises {OBJECTIVE}, was fitted to the same
$M = {{{{ count }}}}$ points in each panel. Only the penalty $C$ differs; $\varepsilon$ and $\sigma$ are fixed.
"""
SOLUTION = r"""
$C$ is the price of slack, the vertical distance by which a point lies outside the tube. When $C$ is small,
$\|\mathbf{w}\|^2$ dominates the objective: the curve stays close to the constant $b$ and leaves many points far
outside. As $C$ grows, the curve reaches further towards the peaks and troughs of the data, and the slack falls.
{{ table }}
"""


def swing(panel: qg.Panel) -> float:
    return float(np.ptp(_cues.on_paper(panel)[0][:, 1]))


def mean_slack(panel: qg.Panel) -> float:
    x, y = panel.view.mm(panel.points()).T
    lower, upper = (np.interp(x, *edge.T) for edge in _cues.on_paper(panel, "dashed"))
    return float(np.abs(y - y.clip(lower, upper)).mean())


def in_units_of_y(millimetres: Callable[[qg.Panel], float], panel: qg.Panel) -> str:
    return f"{millimetres(panel) / panel.view.scale[1]:.2f}"


LADDER = qg.Ladder(
    "penalty",
    "C",
    [
        qg.Cue("rise from trough to peak", swing, rises=True, ratio=1.25, gap=5, show=partial(in_units_of_y, swing)),
        qg.Cue("mean slack", mean_slack, rises=False, ratio=1.4, gap=0.7, show=partial(in_units_of_y, mean_slack)),
    ],
    [qg.Contrast("mm between the curves", _cues.curve_distance, 2)],
)
PENALTIES = (0.01, 0.02, 0.03, 0.05, 0.08, 0.1, 0.15, 0.2, 10)


@qg.question_type(
    "svr.order-c",
    title="SVR fits by their penalty C",
    stem=STEM,
    solution=SOLUTION,
    hint="Which curve would the objective choose if points outside the tube cost almost nothing?",
    difficulty="easy",
)
def order_c(
    draw: qg.Draw,
    *,
    ask: Literal["decreasing", "increasing", "largest", "smallest", "match"],
    panels: Literal[3, 4] = 3,
    penalty: Penalty = "C",
) -> qg.Draft:
    family, count, raised = draw.key(curves.FAMILIES), draw.key([30, 40]), draw.key([True, False])
    points = curves.sample(draw.rng, curves.curve(draw.rng, family), count, 0.14)
    epsilon, width = draw.pick([0.12, 0.15, 0.18]), draw.pick([0.8, 1.0, 1.2])
    models = [kernels.fit_svr(points, c, epsilon, width) for c in PENALTIES]
    factor = penalty_factor(penalty, count)
    printed = [round(c * factor, 3) for c in PENALTIES]
    fits = tube_panels(points, models, (55, 48) if panels == 3 else (70, 46), "box", rings=False, steps=61)
    rungs = LADDER.pick(draw, dict(zip(printed, fits, strict=True)), panels)
    why = two_claims(
        across_the_panels("C", raised),
        Claim(
            "The tube's vertical thickness stays the same",
            f"The tube's vertical thickness {'shrinks' if raised else 'grows'}",
            r"Unlike a classifier's margin, the tube is set by hand: its thickness is $2\varepsilon$ whatever $C$ is.",
        ),
        Claim.either(
            "the total slack %s",
            ("falls", "rises"),
            raised,
            "The larger $C$ is, the more each unit of slack costs, so the less of it the optimum accepts.",
        ),
    )
    figure = qg.Figure(rungs.panels, "Regression curves on the same points, each inside a tube.")
    stops = geometric(0.005 * factor, 20 * factor, 9, 1)
    slider = qg.Slider("Penalty $C$", stops, lambda c: refitted(fits[0].view, points, c / factor, epsilon, width))
    return qg.Draft([rungs.ask(ask), why], figure, {"count": count}, {"table": rungs.table}, [slider])


@order_c.verifier
def by_flatness(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]
