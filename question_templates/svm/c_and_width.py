from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._conventions import RBF_KERNEL, SOFT_MARGIN, Penalty, penalty_factor
from question_templates._ml import curved_classes
from quizgen.kit import contours, kernels
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.kit.curves import Curve
from quizgen.numerics import geometry
from quizgen.numerics.rounding import significant

STEM = f"""
Four SVMs with the RBF kernel {RBF_KERNEL} minimise {SOFT_MARGIN} on the same $M = {{{{ count }}}}$ points. They use
every combination of $C = {{{{ penalties[0] }}}}$ or ${{{{ penalties[1] }}}}$ with
$\\sigma = {{{{ widths[0] }}}}$ or ${{{{ widths[1] }}}}$.
"""
SOLUTION = r"""
A smaller $C$ and a larger $\sigma$ both smooth the boundary, so the boundary alone does not settle it.

**First $\sigma$, from the shape of the margin lines.** The decision function is a sum of bumps of width $\sigma$.
With narrow bumps, the margin lines curl around small groups of points whatever $C$ is: {{ narrow | listing }}.
With wide bumps, they can only bend gently: {{ wide | listing }}.

**Then $C$, within each pair.** A support vector that is off its margin line has slack. A large $C$ makes slack dear,
so the margin lines close in on the boundary and fewer points have any. With narrow bumps, it even pays to bend the
boundary around stray points. The table counts the points clearly off the lines, and a whole loop as 360°.
{{ table | table }}
"""
BORDERS: tuple[Curve, ...] = (np.zeros_like, lambda x: 0.18 * x**2 - 0.5, lambda x: 0.5 * np.sin(x))
COUNT = 40
OFF_THE_LINE_MM, POINTS_APART_MM = 1.0, 2.2


def violators(panel: qg.Panel) -> int:
    """The ringed points that lie clearly off the margin lines."""
    return int((_cues.clearance(panel, panel.points("ring"), "dashed", 0.3) > OFF_THE_LINE_MM).sum())


def setting(c: float, width: float) -> str:
    return rf"$C = {c:g}$, $\sigma = {width:g}$"


@qg.question_type(
    "svm.c-and-width",
    title="RBF SVMs by their penalty and kernel width",
    stem=STEM,
    solution=SOLUTION,
    hint="Pair the panels by how tightly the dashed lines curl. In each pair, which has more points off those lines?",
    difficulty="hard",
    minutes=4,
)
def c_and_width(draw: qg.Draw, *, ask: Literal["match", "pick"], penalty: Penalty = "C") -> qg.Draft:
    letters, border, wanted = draw.shuffled("ABCD"), draw.key(BORDERS), draw.key(range(4))
    points, labels = curved_classes.with_strays(draw.rng, COUNT, border)
    widths = [significant(multiple * kernels.typical_distance(points)) for multiple in (0.22, 1.0)]
    scale = penalty_factor(penalty, COUNT)
    penalties = [draw.pick([0.4, 0.5]) * scale, draw.pick([50, 100]) * scale]
    settings = dict(zip(letters, product(penalties, widths), strict=True))
    view = qg.View.around(points, (64, 64), pad=0.1)
    qg.require(geometry.smallest_gap(view.mm(points)) > POINTS_APART_MM, "two points overlap")
    grid, data, panels = view.grid(70), _drawing.classes(points, labels, _drawing.SIGNED_CLASSES), []
    for letter, (c, width) in sorted(settings.items()):
        model = kernels.fit_svc(points, labels, c / scale, width)
        values = kernels.decision_on_grid(model, grid)
        qg.require(values.min() < -1.03 and values.max() > 1.03, "a margin line is missing")
        qg.require(width == widths[1] or abs(model.intercept_[0]) < 0.6, "the offset pushes a margin line far out")
        marks = [
            *data,
            *_drawing.decision_regions(grid, values),
            qg.Lines(
                [*contours.level(grid, values, -1), *contours.level(grid, values, 1)], "dashed", legend="margin lines"
            ),
            _drawing.support_vectors(model.support_vectors_),
        ]
        panels.append(qg.Panel(view, marks, letter, note=setting(c, width)))

    if ask == "match":
        part = qg.matching(
            "Which panel belongs to each setting?", {setting(*settings[x]): x for x in letters}, points=2
        )
    else:
        key, (c, width) = letters[wanted], settings[letters[wanted]]
        shape = "curl tightly, so it has the smaller" if width == widths[1] else "bend gently, so it has the larger"
        slack = "more points have slack: the smaller" if c == penalties[1] else "fewer points have slack: the larger"
        options = {
            letter: rf"Its $\sigma$ is right, but {slack} $C$."
            if other == width
            else rf"Its margin lines {shape} $\sigma$."
            for letter, (_, other) in settings.items()
        }
        part = qg.choice(f"Which panel has {setting(c, width)}?", options | {key: ""}, key, points=2)
    rows = [
        [p.label, *settings[p.label], f"{_cues.bending(p, 'dashed'):.0f}°", violators(p), _cues.training_errors(p)]
        for p in panels
    ]
    header = ["Panel", "$C$", r"$\sigma$", "Bending of the margin lines", "Points with slack", "Errors"]
    return qg.Draft(
        [part],
        qg.Figure(panels, "Four RBF SVMs on one dataset, with margin lines and ringed support vectors."),
        given={"count": COUNT, "penalties": penalties, "widths": widths},
        work={
            "narrow": sorted(letters[::2]),
            "wide": sorted(letters[1::2]),
            "table": [header, *sorted(rows, key=lambda row: (row[2], row[1]))],
        },
    )


@c_and_width.verifier
def by_margin_lines(shown: qg.Shown) -> qg.Seen:
    bends = {letter: _cues.bending(panel, "dashed") for letter, panel in shown.panels.items()}
    slack = {letter: violators(panel) for letter, panel in shown.panels.items()}
    curliest = sorted(bends, key=bends.__getitem__, reverse=True)
    margins = [qg.Margin("ratio of bending between the pairs", bends[curliest[1]] / bends[curliest[2]], 2)]
    errors = [_cues.training_errors(shown.panels[letter]) for letter in sorted(curliest[:2], key=slack.__getitem__)]
    margins.append(qg.Margin("errors that the larger C removes in the curly pair", errors[1] - errors[0], 2))
    found: dict[str, str] = {}
    for width, pair in zip(shown["widths"], (curliest[:2], curliest[2:]), strict=True):
        soft, hard = sorted(pair, key=slack.__getitem__, reverse=True)
        found |= {setting(c, width): letter for c, letter in zip(shown["penalties"], (soft, hard), strict=True)}
        margins += [
            qg.Margin("points with slack, difference", slack[soft] - slack[hard], 8),
            qg.Margin("points with slack, ratio", slack[soft] / max(1, slack[hard]), 2),
        ]
    if shown["ask"] == "match":
        return qg.Seen(found, *margins)
    return qg.Seen(found[setting(*shown.numbers(shown.parts[0].prompt))], *margins)
