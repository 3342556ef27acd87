from functools import partial
from typing import Literal

import quizgen as qg
from question_templates import _cues, _drawing
from question_templates._asking import Claim, two_claims
from question_templates._conventions import RBF_KERNEL
from quizgen.ml import datasets, kernels
from quizgen.ml.rounding import geometric, significant

STEM = rf"""
Each panel shows an SVM with the RBF kernel {RBF_KERNEL}. The data and the penalty $C$ are the same throughout;
only the kernel width $\sigma$ differs.
"""
SOLUTION = r"""
The decision function is a sum of bumps of width $\sigma$, one on each support vector. Narrow bumps let the boundary
curl around individual points. Wide ones overlap, so the boundary can only bend gently. The table adds up each
boundary's changes of direction, a whole loop counting as 360°.
{{ table }}
"""
LADDER = qg.Ladder(
    "kernel width",
    r"\sigma",
    [
        qg.Cue("total bending", _cues.bending, rises=False, ratio=2, gap=60, show="{:.0f}°"),
        qg.Cue("closed loops", _cues.islands, rises=False, show=""),
    ],
    [qg.Contrast("share of the area that changes class", _cues.area_changed, 0.05)],
)
FAMILIES: tuple[datasets.Sampler, ...] = (
    partial(datasets.moons, noise=0.4),
    datasets.wave,
    partial(datasets.spirals, noise=0.25),
    partial(datasets.blobs, apart=2.0),
)
# As multiples of the median distance between two points.
WIDTHS = {3: (0.07, 0.2, 0.35, 1.5), 4: (0.05, 0.12, 0.18, 0.28, 0.45, 0.75, 1.8)}


@qg.question_type(
    "svm.kernel-width",
    title="RBF SVMs by their kernel width",
    stem=STEM,
    solution=SOLUTION,
    hint="Each support vector sways the decision only within a distance of about $\\sigma$.",
    difficulty="easy",
)
def kernel_width(
    draw: qg.Draw,
    *,
    ask: Literal["largest", "smallest", "increasing", "decreasing", "match"],
    panels: Literal[3, 4] = 3,
) -> qg.Draft:
    family, widened = draw.key(FAMILIES), draw.key([True, False])
    points, labels = family(draw.rng, 64)
    view = qg.View.around(points, pad=0.1)
    grid, data = view.grid(), _drawing.classes(points, labels, _drawing.SIGNED_CLASSES)
    typical_distance = kernels.typical_distance(points)

    def fit(width: float) -> qg.Panel:
        model = kernels.fit_svc(points, labels, 10, width)
        return qg.Panel(view, [*data, *_drawing.decision_regions(grid, kernels.decision_on_grid(model, grid))])

    widths = [significant(multiple * typical_distance) for multiple in WIDTHS[panels]]
    fits = {width: panel for width in widths if (panel := fit(width)).paths()}
    rungs = LADDER.pick(draw, fits, panels)
    why = two_claims(
        rf"What happens as $\sigma$ becomes very {'large' if widened else 'small'}?",
        Claim.either(
            "The kernel value of two distinct points %s",
            ("rises", "falls"),
            widened,
            r"The exponent is divided by $\sigma^2$, so a larger $\sigma$ brings the kernel value closer to 1.",
        ),
        Claim.either(
            "the model tends to %s",
            ("underfit", "overfit"),
            widened,
            "A very narrow kernel memorises single points and overfits; a very wide one misses real structure.",
        ),
    )
    figure = qg.Figure(rungs.panels, "The decision regions of RBF SVMs on one dataset with two classes.")
    slider = qg.Slider(r"Kernel width $\sigma$", geometric(widths[0], widths[-1], 9), fit)
    return qg.Draft([rungs.ask(ask), why], figure, work={"table": rungs.table}, explore=[slider])


@kernel_width.verifier
def by_bending(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]
