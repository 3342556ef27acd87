from collections.abc import Sequence
from typing import Literal, NamedTuple

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, curves, marks
from quizgen.kit.conventions import Rbf

from . import _in_gamma, _measured
from ._tubes import Fit, Span, curve_in_tube, stated_kernel, view_of

TEXT = qg.Messages(
    title="What changed between two SVR fits",
    stem=r"""Support vector regression (SVR) with an RBF kernel of width $\sigma$ was fitted twice to the same data.
        Between the two fits, either $\varepsilon$ or $\sigma$ was changed, but not both.""",
    hint=r"Which points become support vectors, and how far from the curve does that start to happen?",
    alt="Two regression curves through the same noisy points.",
    before="Before",
    after="After",
    settings=r"$\varepsilon = {{ epsilon }}$, $\sigma = {{ width }}$",
    prompt="What was changed between the two fits?",
    change={
        "epsilon_up": r"$\varepsilon$ was increased.",
        "epsilon_down": r"$\varepsilon$ was decreased.",
        "width_up": r"$\sigma$ was increased.",
        "width_down": r"$\sigma$ was decreased.",
    },
    effect={
        "epsilon_up": "That would make the tube taller, so that points farther from the curve lie inside it.",
        "epsilon_down": "That would make the tube thinner, so that points nearer to the curve lie outside it.",
        "width_up": "That would smooth the curve, and leave the height of the tube as it was.",
        "width_down": "That would let the curve bend more sharply, and leave the height of the tube as it was.",
    },
    look={
        "tube": r"""Look at the tube first. Its edges lie $\varepsilon$ above and below the curve, so its vertical
            height shows $\varepsilon$ and nothing else.""",
        "rings": r"""Find the tube first. Support vectors lie on or outside it, and the points without a ring lie inside it. So
            its edges, $\varepsilon$ above and below the curve, lie between the farthest point without a ring and the
            nearest ring, measured vertically.""",
    },
    found={
        "epsilon_up": r"Here the tube's height grows from {{ 2 * before[0] }} to {{ 2 * after[0] }}.",
        "epsilon_down": r"Here the tube's height shrinks from {{ 2 * before[0] }} to {{ 2 * after[0] }}.",
        "width_up": r"""Here the tube's height is {{ 2 * before[0] }} in both panels, so the change was to $\sigma$. The curve
            is built from bumps of width $\sigma$. It bends less after the change, so the bumps have become wider.""",
        "width_down": r"""Here the tube's height is {{ 2 * before[0] }} in both panels, so the change was to $\sigma$. The curve
            is built from bumps of width $\sigma$. It bends more after the change, so the bumps have become narrower.""",
    },
    both={
        "stem": r"""Support vector regression (SVR) with an RBF kernel of width $\sigma$ was fitted twice to the same
            data. All three of $\varepsilon$, $\sigma$ and $C$ were changed between the fits.""",
        "ask": r"How did $\varepsilon$ and $\sigma$ change? A letter may be used twice.",
        "epsilon": r"$\varepsilon$",
        "width": r"$\sigma$",
        "up": "It was increased.",
        "down": "It was decreased.",
        "settings": r"$\varepsilon = {{ epsilon }}$, $\sigma = {{ width }}$, $C = {{ price }}$",
        "closeness": r"""How closely the curve follows the data is no guide to $\varepsilon$ here. The fit with the
            thinner tube has the smaller $C$, which makes slack cheaper, and its curve is on average the farther from
            the points.""",
        "bumps": r"""The curve is built from bumps of width $\sigma$, so the fit with the shorter wiggles has the
            smaller $\sigma$. Here $\sigma$ goes from {{ before[1] }} to {{ after[1] }}.""",
    },
    gauge=r"height of the tube, $2\varepsilon$",
    slider={"epsilon": r"Tube radius $\varepsilon$", "width": r"Kernel width $\sigma$"},
)
# So few points, and so much noise, that the rings stand apart and even the thinner tube is taller than a ring.
COUNT = 30
NOISE = 0.24
PRICE = 5
SIZE = (74, 56)
EPSILON_STOPS = (0.03, 0.06, 0.1, 0.25, 0.3, 0.6, 0.9)
WIDTH_STOPS = (0.15, 0.4, 0.6, 0.9, 2, 4, 8)
# In millimetres. Heights that differ by less are the same to the eye.
SAME_HEIGHT = 0.3
# Where all settings change, the thin tube comes with so low a price that its curve is the farther from the data.
# These are the prices for narrow and for wide bumps, of which more overlap.
LOW_PRICES = {"narrow": 0.15, "wide": 0.06}
THIN_TUBES = (0.08, 0.1)
TALL_TUBES = (0.32, 0.35)
# The least ratio of the two curves' mean distances from the data.
PLAINLY_FARTHER = 1.2


class Settings(NamedTuple):
    """`width` is as the course states it."""

    epsilon: float
    width: float
    price: float = PRICE


def text_in(rbf: Rbf) -> qg.Messages:
    return rbf.text(TEXT, _in_gamma.WHAT_CHANGED)


def low_and_high(draw: qg.Draw, changed: str, rbf: Rbf) -> list[Settings]:
    return sorted(settings._replace(width=rbf.stated(settings.width)) for settings in in_sigma(draw, changed))


def in_sigma(draw: qg.Draw, changed: str) -> list[Settings]:
    if draw.data:
        return [Settings(*each, _measured.PRICE) for each in _measured.radii_and_widths(draw, changed)]
    if changed == "epsilon":
        width = draw.pick([1.0, 1.2, 1.5])
        return [Settings(draw.pick([0.14, 0.16]), width), Settings(draw.pick([0.4, 0.45]), width)]
    epsilon = draw.pick([0.18, 0.2, 0.22])
    return [Settings(epsilon, draw.pick([0.22, 0.25])), Settings(epsilon, draw.pick([1.2, 1.5]))]


def all_changed(draw: qg.Draw, points: Floats, directions: dict[str, str], rbf: Rbf) -> list[Settings]:
    """Before and after. Common sense takes the closer fit to have the smaller ε, and is wrong."""
    narrow, wide = (rbf.stated(settings.width) for settings in in_sigma(draw, "width"))
    widens = directions["width"] == ("up" if wide > narrow else "down")
    if widens == (directions["epsilon"] == "up"):
        thin = Settings(draw.pick(THIN_TUBES), narrow, LOW_PRICES["narrow"])
        tall = Settings(draw.pick(TALL_TUBES), wide)
    else:
        thin = Settings(draw.pick(THIN_TUBES), wide, LOW_PRICES["wide"])
        tall = Settings(draw.pick(TALL_TUBES), narrow)
    is_misleading = mean_miss(points, thin, rbf) > PLAINLY_FARTHER * mean_miss(points, tall, rbf)
    qg.require(is_misleading, "the closer fit has the thinner tube")
    return [thin, tall] if directions["epsilon"] == "up" else [tall, thin]


def fitted(points: Floats, settings: Settings, rbf: Rbf) -> Fit:
    return Fit.of(points, settings.price, settings.epsilon, rbf.sigma(settings.width))


def mean_miss(points: Floats, settings: Settings, rbf: Rbf) -> float:
    x, y = points.T
    return float(np.abs(y - fitted(points, settings, rbf).predict(x)).mean())


def picture(fit: Fit, has_tube: bool, has_rings: bool, span: Span) -> qg.Panel:
    """What the handout lacks, the solution adds."""
    *tube, curve = curve_in_tube(fit, steps=161, span=span)
    rings = marks.support_vectors(fit.points[fit.model.support_], reveal=not has_rings)
    tube = [attrs.evolve(mark, reveal=not has_tube) for mark in tube]
    data = qg.Points(fit.points, legend=marks.LEGENDS.data)
    return qg.Panel(view_of(fit.points, SIZE, 0.3, "ticks", span), [data, *tube, curve, rings])


def gauge(fit: Fit) -> qg.Lines:
    """A stroke across the tube, in the widest gap between two points."""
    inputs = fit.points[:, 0]
    gap = np.diff(inputs).argmax()
    x = inputs[gap : gap + 2].mean()
    (y,) = fit.predict(np.array([x]))
    stroke = [(x, y - fit.model.epsilon), (x, y + fit.model.epsilon)]
    return qg.Lines([stroke], "accent", legend=TEXT.gauge, reveal=True)


def sliders(points: Floats, span: Span, before: Settings, after: Settings, rbf: Rbf) -> list[qg.Slider]:
    """The first starts from the fit before the change, and the second from the fit after it."""
    captions = {before: TEXT.before, after: TEXT.after}

    def varying(name: str, start: Settings, stops: Sequence[float]) -> qg.Slider:
        values = sorted({*stops, getattr(before, name), getattr(after, name)})
        settings = {value: start._replace(**{name: value}) for value in values}
        own = {value: captions[each] for value, each in settings.items() if each in captions}

        def refit(value: float) -> qg.Panel:
            return picture(fitted(points, settings[value], rbf), has_tube=True, has_rings=True, span=span)

        return qg.Slider(text_in(rbf).slider[name], values, refit, own)

    widths = list(map(rbf.stated, WIDTH_STOPS))
    return [varying("epsilon", before, EPSILON_STOPS), varying("width", after, widths)]


def tube_height(panel: qg.Panel) -> float:
    """In millimetres: between the dashed lines, or else from the ring that is nearest to the curve."""
    if panel.paths("dashed"):
        return float(cues.band_heights(panel).mean())
    return 2 * float(np.abs(cues.heights_above(panel, panel.points("ring"))).min())


def shows_a_rise(bends: list[float], rbf: Rbf) -> bool:
    """A curve bends less for a larger σ, and more for a larger γ."""
    before, after = bends
    return after < before if rbf is Rbf.SIGMA else after > before


def by_tube_and_bending(shown: qg.Shown) -> qg.Seen:
    before, after = shown.figure.panels
    heights = [tube_height(before), tube_height(after)]
    bends = [cues.bending(before), cues.bending(after)]
    if max(heights) - min(heights) < SAME_HEIGHT:
        return qg.Seen(
            text_in(shown["rbf"]).change["width_up" if shows_a_rise(bends, shown["rbf"]) else "width_down"],
            qg.Margin("mm between the curves", cues.curve_distance(before, after), 3, most=10),
            qg.Margin("ratio of bending", max(bends) / min(bends), 2.5),
        )
    return qg.Seen(
        TEXT.change["epsilon_up" if heights[1] > heights[0] else "epsilon_down"],
        qg.Margin("mm of tube height", max(heights) - min(heights), 5),
        qg.Margin("ratio of tube heights", max(heights) / min(heights), 2),
        qg.Margin("likeness of bending", min(bends) / max(bends), 0.7),
    )


def height_range(panel: qg.Panel) -> tuple[float, float]:
    """In millimetres, what the handout allows: the tube holds every point without a ring, and no ring lies inside it."""
    if panel.paths("dashed"):
        return tube_height(panel), tube_height(panel)
    gaps = np.sort(np.abs(cues.heights_above(panel, panel.points())))
    inside = gaps[: len(gaps) - len(panel.points("ring"))]
    return 2 * float(inside.max(initial=0)), tube_height(panel)


def by_each_cue(shown: qg.Shown) -> qg.Seen:
    heights = list(map(height_range, shown.figure.panels))
    (_, thin_at_most), (tall_at_least, _) = sorted(heights)
    bends = list(map(cues.bending, shown.figure.panels))
    is_up = {"epsilon": heights[1] > heights[0], "width": shows_a_rise(bends, shown["rbf"])}
    text = text_in(shown["rbf"]).both
    return qg.Seen(
        {text[name]: text["up" if rose else "down"] for name, rose in is_up.items()},
        qg.Margin("mm of tube height", tall_at_least - thin_at_most, 5),
        qg.Margin("ratio of bending", max(bends) / min(bends), 2.5),
    )


def one_change(key: str, cue: str, text: qg.Messages) -> qg.Ask:
    options = {text.change[name]: "" if name == key else text.effect[name] for name in text.change}
    explain = qg.sentences(text.look[cue], text.found[key])
    return qg.choice(text.prompt, options, text.change[key], explain=explain, check=by_tube_and_bending)


def two_changes(directions: dict[str, str], cue: str, text: qg.Messages) -> qg.Ask:
    key = {text.both[name]: text.both[direction] for name, direction in directions.items()}
    tube = qg.sentences(TEXT.look[cue], TEXT.found[f"epsilon_{directions['epsilon']}"])
    explain = qg.paragraphs(tube, TEXT.both.closeness, text.both.bumps)
    options = [TEXT.both.up, TEXT.both.down]
    return qg.matching(text.both.ask, key, options, explain=explain, check=by_each_cue, whole=True)


@qg.question_type(
    "svr.what-changed", TEXT, difficulty="easy", minutes=2, deep=["both"], data="curve", data_forms=["tube", "rings"]
)
def what_changed(
    draw: qg.Draw, *, ask: Literal["tube", "rings", "both"], support_vectors: bool = True, rbf: Rbf
) -> qg.Draft:
    """Unless `ask = "tube"`, the tube has to be inferred from the support vectors, if those are not switched off."""
    text = text_in(rbf)
    key = draw.key(text.change)
    changed, direction = key.split("_")
    if draw.data:
        points, span = _measured.sample(draw)
    else:
        points = curves.sample(draw.rng, curves.curve(draw.rng, draw.key(curves.FAMILIES)), COUNT, NOISE)
        span = curves.X_RANGE
    cue = "rings" if support_vectors and ask != "tube" else "tube"
    if ask == "both":
        directions = {name: draw.key(["up", "down"]) for name in ("epsilon", "width")}
        before, after = all_changed(draw, points, directions, rbf)
        part = two_changes(directions, cue, text)
    else:
        low, high = low_and_high(draw, changed, rbf)
        before, after = (low, high) if direction == "up" else (high, low)
        part = one_change(key, cue, text)

    panels = []
    supports = []
    for caption, settings in [(TEXT.before, before), (TEXT.after, after)]:
        fit = fitted(points, settings, rbf)
        panel = picture(fit, has_tube=cue == "tube", has_rings=support_vectors, span=span)
        note = (text.both.settings if ask == "both" else text.settings)(**settings._asdict())
        panels.append(qg.Panel(panel.view, [*panel.marks, gauge(fit)], caption=caption, note=note))
        supports.append(len(fit.model.support_))

    work = {"before": list(before[:2]), "after": list(after[:2]), "supports": supports}
    figure = qg.Figure(panels, TEXT.alt)
    draft = qg.Draft([part], figure, stated_kernel(rbf), work, explore=sliders(points, span, before, after, rbf))
    if ask == "both":
        return attrs.evolve(draft, stem=text.both.stem)
    return attrs.evolve(draft, stem=text.stem, work=work | {"key": text.change[key]})
