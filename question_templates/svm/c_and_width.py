from itertools import product
from typing import Any, Literal, NamedTuple

import attrs
import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, contours, cues, curves, datasets, geometry, kernels, marks
from quizgen.kit.conventions import Rbf, SoftMargin

from . import _in_gamma, _rbf_fits

TEXT = qg.Messages(
    title="RBF SVMs by their penalty and kernel width",
    stem=r"""
        Four SVMs were trained on the same $\samples = {{ count }}$ points. Their objective and their kernel are
        $${{ penalty.objective }} \qquad \text{and} \qquad k(\mathbf{x}, \mathbf{x}') = {{ kernel }}.$$
        They use every combination of $C = {{ penalties[0] }}$ or ${{ penalties[1] }}$ with $\sigma = {{ widths[0] }}$
        or ${{ widths[1] }}$.
    """,
    hint="Pair the panels by how tightly the dashed lines curl. In each pair, which has more rings off those lines?",
    alt="Four RBF SVMs on one dataset, with margin lines and ringed support vectors.",
    setting=r"$C = {{ c }}$, $\sigma = {{ width }}$",
    prompt={"match": "Match each setting to its panel.", "pick": "Which panel has {{ setting }}?"},
    explain=r"""
        A smaller $C$ and a larger $\sigma$ both tend to smooth the boundary, so each setting needs a cue of its own.

        **First find $\sigma$, from the dashed margin lines.** The decision function is built from bumps of width
        $\sigma$. In panels {{ narrow | listing }} the margin lines bend more, which points to narrow bumps. In panels
        {{ wide | listing }} they bend less: wide bumps overlap, so tight curls would take large multipliers, and $C$
        limits those.

        **Then find $C$ within each pair, from the rings.** A support vector that is off its own margin line has slack.
        The smaller $C$ makes slack cheaper, and leaves more rings off the dashed lines: panels {{ soft | listing }}.
        The larger $C$ makes slack dearer, and leaves fewer: panels {{ hard | listing }}.
    """,
    wrong={
        "narrower": r"It is one of the two panels whose margin lines bend more, so it has the smaller $\sigma$.",
        "wider": r"It is one of the two panels whose margin lines bend less, so it has the larger $\sigma$.",
        "softer": r"Its $\sigma$ is right, but it has more rings off the margin lines than panel {{ key }}: the smaller $C$.",
        "harder": r"Its $\sigma$ is right, but it has fewer rings off the margin lines than panel {{ key }}: the larger $C$.",
    },
    panel="Panel",
    slack="from a point with slack to its margin line",
    slider={
        "penalty": r"Penalty $C$, with $\sigma = {{ width }}$",
        "width": r"Kernel width $\sigma$, with $C = {{ c }}$",
    },
)
BORDERS: tuple[curves.Curve, ...] = (np.zeros_like, lambda x: 0.18 * x**2 - 0.5, lambda x: 0.5 * np.sin(x))
COUNT = 40
GRID_STEPS = 70
# As multiples of the median distance between two points.
WIDTHS = (0.22, 1.0)
WIDTH_STOPS = (0.1, 0.15, 0.3, 0.45, 0.7, 1.5, 2.5)
PRICE_STOPS = (0.1, 0.2, 1, 2, 5, 20, 500)
OFF_THE_LINE_MM = 1.0
POINTS_APART_MM = 2.2
# Where the decision function only just reaches ±1, its margin line is a speck.
LEAST_PEAK = 1.03
# With narrow bumps, a larger bias pushes one margin line away from the data.
LARGEST_BIAS = 0.6


class Setting(NamedTuple):
    """As the course states it."""

    c: float
    width: float

    def printed(self, rbf: Rbf) -> str:
        message: str = text_in(rbf).setting(c=self.c, width=self.width)
        return message


def text_in(rbf: Rbf) -> qg.Messages:
    return rbf.text(TEXT, _in_gamma.C_AND_WIDTH)


def with_strays(rng: np.random.Generator, border: curves.Curve) -> datasets.Labelled:
    """Evenly spread classes on either side of a gap along y = border(x), and one point of each on the far side."""
    points = datasets.disc(rng, COUNT, (0, 0), (3.2, 2.6))
    height = points[:, 1] - border(points[:, 0])
    is_upper = height > 0
    slant = rng.choice([-1, 1])
    for side in (-1, 1):
        x = side * slant * rng.uniform(0.9, 1.5)
        stray = np.hypot(points[:, 0] - x, height - 0.8 * side).argmin()
        is_upper[stray] = not is_upper[stray]
    points[:, 1] += 0.25 * np.sign(height)
    return datasets.turned(rng, datasets.labelled([points[is_upper], points[~is_upper]]))


def view_of(points: Floats) -> qg.View:
    return qg.View.around(points, (64, 64), pad=0.1, labels=marks.AXES)


def picture(data: datasets.Labelled, model: Any) -> qg.Panel:
    view = view_of(data[0])
    grid = view.grid(GRID_STEPS)
    values = kernels.decision_on_grid(model, grid)
    margins = [*contours.level(grid, values, -1), *contours.level(grid, values, 1)]
    return qg.Panel(
        view,
        [
            *marks.classes(*data, marks.SIGNED_CLASSES),
            *marks.decision_regions(grid, values),
            qg.Lines(margins, "dashed", legend=marks.LEGENDS.margin_lines),
            marks.support_vectors(model.support_vectors_),
        ],
    )


def off_the_lines(panel: qg.Panel) -> Floats:
    rings = panel.points("ring")
    return np.asarray(rings[cues.clearance(panel, rings, "dashed", 0.3) > OFF_THE_LINE_MM])


def solved(data: datasets.Labelled, model: Any, note: str) -> qg.Panel:
    """The picture, in whose solution each point with a multiplier at its bound is tied to its own margin line."""
    panel = picture(data, model)
    grid = panel.view.grid(GRID_STEPS)
    values = kernels.decision_on_grid(model, grid)
    qg.require(min(values.max(), -values.min()) > LEAST_PEAK, "a margin line is missing")
    strokes = []
    for label in (-1, 1):
        line = geometry.samples_along(contours.level(grid, values, label), 0.05)
        bounded = model.support_vectors_[np.isclose(model.dual_coef_[0], label * model.C)]
        strokes += list(zip(bounded, line[cdist(bounded, line).argmin(axis=1)], strict=True))
    pointers = [qg.Lines(strokes, "accent", legend=TEXT.slack, reveal=True)] if strokes else []
    return attrs.evolve(panel, marks=[*panel.marks, *pointers], note=note)


def by_margin_lines(shown: qg.Shown) -> qg.Seen:
    panels = shown.panels
    bends = {letter: cues.bending(panel, "dashed") for letter, panel in panels.items()}
    curliest = sorted(bends, key=bends.__getitem__, reverse=True)
    margins = [qg.Margin("ratio of bending between the pairs", bends[curliest[1]] / bends[curliest[2]], 2, most=11)]
    slack = {letter: len(off_the_lines(panel)) for letter, panel in panels.items()}
    low_c, high_c = sorted(shown["penalties"])
    found = {}
    narrowest_first = sorted(shown["widths"], reverse=shown["rbf"] is Rbf.GAMMA)
    for width, pair in zip(narrowest_first, (curliest[:2], curliest[2:]), strict=True):
        hard, soft = sorted(pair, key=slack.__getitem__)
        found[low_c, width] = soft
        found[high_c, width] = hard
        margins += [
            qg.Margin("rings off the lines, difference", slack[soft] - slack[hard], 8),
            qg.Margin("rings off the lines, ratio", slack[soft] / max(1, slack[hard]), 2),
        ]
    fewer, more = sorted(cues.training_errors(panels[letter]) for letter in curliest[:2])
    margins.append(qg.Margin("errors that the larger C removes in the curly pair", more - fewer, 2))

    def panel_of(text: str) -> str:
        c, width = shown.numbers(text)
        return found[c, width]

    if shown.part.prompt.name == "match":
        return qg.Seen([panel_of(item) for item in shown.part.items], *margins)
    return qg.Seen(panel_of(shown.part.prompt), *margins)


def pick_part(letters: qg.Candidates, key: Setting, rbf: Rbf) -> qg.Ask:
    text = text_in(rbf)
    reasons = {}
    for other in letters.letters:
        if other.width != key.width:
            reasons[other] = text.wrong["narrower" if rbf.sigma(other.width) < rbf.sigma(key.width) else "wider"]
        elif other.c != key.c:
            reasons[other] = text.wrong["softer" if other.c < key.c else "harder"](key=letters[key])
    prompt = TEXT.prompt.pick(setting=key.printed(rbf))
    return letters.pick_one(prompt, key, reasons, explain=text.explain, check=by_margin_lines)


def match_part(letters: qg.Candidates, settings: list[Setting], rbf: Rbf) -> qg.Ask:
    key = {setting.printed(rbf): setting for setting in settings}
    explain = text_in(rbf).explain
    return letters.match(TEXT.prompt.match, key, explain=explain, check=by_margin_lines, points=2, whole=True)


def sliders(
    data: datasets.Labelled,
    penalties: list[float],
    widths: list[float],
    penalty: SoftMargin,
    rbf: Rbf,
    letters: qg.Candidates,
) -> list[qg.Slider]:
    """Between them, they pass through all four panels."""
    names = text_in(rbf).slider

    def refit(c: float, width: float) -> qg.Panel:
        return picture(data, kernels.fit_svc(*data, penalty.price(c, COUNT), rbf.sigma(width)))

    def over_penalties(width: float) -> qg.Slider:
        stops = sorted({*penalties, *(penalty.printed_c(price, COUNT) for price in PRICE_STOPS)})
        own = {c: letters[Setting(c, width)] for c in penalties}
        return qg.Slider(names.penalty(width=width), stops, lambda c: refit(c, width), own)

    hard = penalties[1]
    stops = sorted({*widths, *_rbf_fits.widths(data, WIDTH_STOPS, rbf)})
    own = {width: letters[Setting(hard, width)] for width in widths}
    over_widths = qg.Slider(names.width(c=hard), stops, lambda width: refit(hard, width), own)
    return [*map(over_penalties, widths), over_widths]


@qg.question_type("svm.c-and-width", TEXT, difficulty="hard", minutes=4)
def c_and_width(draw: qg.Draw, *, ask: Literal["match", "pick"], penalty: SoftMargin, rbf: Rbf) -> qg.Draft:
    data = with_strays(draw.rng, draw.key(BORDERS))
    qg.require(geometry.smallest_gap(view_of(data[0]).mm(data[0])) > POINTS_APART_MM, "two points overlap")
    narrow, wide = _rbf_fits.widths(data, WIDTHS, rbf)
    widths = sorted([narrow, wide])
    penalties = [penalty.printed_c(draw.pick(prices), COUNT) for prices in ([0.4, 0.5], [50, 100])]
    settings = [Setting(c, width) for c, width in product(penalties, widths)]
    letters = qg.Candidates(draw, settings, first_letter="P")
    panels = {}
    for setting in settings:
        model = kernels.fit_svc(*data, penalty.price(setting.c, COUNT), rbf.sigma(setting.width))
        qg.require(setting.width == wide or abs(model.intercept_[0]) < LARGEST_BIAS, "the bias is too large")
        panels[setting] = solved(data, model, setting.printed(rbf))

    part = match_part(letters, settings, rbf) if ask == "match" else pick_part(letters, draw.key(settings), rbf)
    header = [TEXT.panel, "$C$", f"${rbf.symbol}$"]
    work = {
        "narrow": sorted(letters[setting] for setting in settings if setting.width == narrow),
        "wide": sorted(letters[setting] for setting in settings if setting.width == wide),
        "soft": sorted(letters[setting] for setting in settings if setting.c == penalties[0]),
        "hard": sorted(letters[setting] for setting in settings if setting.c == penalties[1]),
        "table": [header, *([letters[setting], *setting] for setting in settings)],
    }
    return qg.Draft(
        [part],
        qg.Figure(letters.panels(panels), TEXT.alt),
        given={"count": COUNT, "penalties": penalties, "widths": widths, "kernel": rbf.kernel},
        work=work,
        explore=sliders(data, penalties, widths, penalty, rbf, letters),
        stem=text_in(rbf).stem,
    )
