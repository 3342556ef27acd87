from itertools import pairwise
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates import _regression
from question_templates._ml.em import Mixture
from question_templates.gmr import _candidates
from question_templates.gmr._candidates import RIGHT, WHY_NOT
from quizgen.kit import cues as _cues
from quizgen.kit import mixtures as gmr
from quizgen.numerics.arrays import Floats

STEM = r"""
Every panel shows the same mixture of three Gaussians with equal priors, each drawn as its contour at two standard
deviations. Gaussian mixture regression (GMR) uses it to predict $y$ (vertical) from $x$ (horizontal).
"""
SOLUTION = r"""
GMR blends the components with weights $h_k(x) \propto \pi_k\, \mathcal{N}(x \mid \mu_{k,x}, \Sigma_{k,xx})$, which pass
smoothly from one to the next.
{% if ask == "curve" %}Each component predicts a line of slope $\Sigma_{xy}/\Sigma_{xx}$ through its centre. That line
halves every vertical chord of the ellipse, so it runs through the leftmost and rightmost points and is flatter than
the long axis.
{% else %}Where one component rules, the variance is its conditional one, $\Sigma_{yy} - \Sigma_{xy}^2/\Sigma_{xx}$, so
the band's edges meet the ellipse straight above and below the centre. Where two share the weight, the spread between
their predictions adds to the variance, and the band swells.
{% endif %}
"""
PROMPTS = {
    "curve": r"Which panel shows the prediction $\mathrm{E}[y \mid x]$?",
    "band": r"Which band shows the prediction plus and minus two standard deviations of $p(y \mid x)$?",
}
FAR = r"""
Far away, the density that decays most slowly wins, however distant its centre. From left to right, the standard
deviations in $x$ are {{ widths | listing }}.
"""
PLACES = ("The left one", "The middle one", "The right one")
# Plump ellipses part the prediction from the long axis. Slim ones that disagree part the four bands.
SHAPES = {"curve": {"correlation": 0.6, "disagreement": 1.8}, "band": {"correlation": 0.75, "disagreement": 4.2}}
FAR_AWAY = 1e3
ON_MM, OFF_MM, SWELLING_MM = 1.0, 2.5, 9.0


def mixture_in_a_row(draw: qg.Draw, correlation: float, disagreement: float) -> Mixture:
    """Where neighbours meet, their own predictions differ by about `disagreement`."""
    widths = np.round(np.array(draw.shuffled([1.55, 1.0, 0.85])) + draw.rng.uniform(-0.05, 0.05, 3), 2)
    heights = draw.rng.uniform(0.95, 1.3, 3)
    tilts = np.array(draw.key([(1, -1, 1), (1, 1, 1), (1, 1, -1), (1, -1, -1)])) * draw.key([1, -1])
    xy = tilts * (correlation + draw.rng.uniform(-0.05, 0.05, 3)) * widths * heights
    half_extents = 2.05 * np.column_stack([widths, xy / widths])
    steps = half_extents[:-1] + half_extents[1:]
    steps[:, 1] -= tilts[:-1] * (disagreement + draw.rng.uniform(-0.5, 0.5, 2))
    means = np.vstack([(0, 0), steps.cumsum(axis=0)])
    covariances = np.array([[widths**2, xy], [xy, heights**2]]).T
    return Mixture(np.full(3, 1 / 3), np.round(means, 2), np.round(covariances, 4))


def outer_sides(outlines: Floats) -> Floats:
    return outlines[[outlines[:, 0].argmin(), outlines[:, 0].argmax()]]


def followed(mixture: Mixture, x: float) -> int:
    """The component whose own prediction is nearest to that of the mixture."""
    at = np.array([x])
    own = _candidates.predictions(mixture, at)
    return int(np.abs(own - gmr.conditional(*mixture, at)[0]).argmin())


@qg.question_type(
    "gmr.components",
    title="From a mixture to its regression",
    stem=STEM,
    solution=SOLUTION,
    hint="Cut the ellipses with a vertical line. Where is the middle of each cut, and how much does each one count?",
    difficulty="hard",
    minutes=3,
)
def components(draw: qg.Draw, *, ask: Literal["curve", "band"]) -> qg.Draft:
    side, mixture = draw.key(["left", "right"]), mixture_in_a_row(draw, **SHAPES[ask])
    ellipses = [qg.Ellipse(*shape, "thin") for shape in zip(mixture.means, mixture.covariances, strict=True)]
    outlines = np.vstack([ellipse.outline() for ellipse in ellipses])
    x = np.linspace(outlines[:, 0].min() - 0.1, outlines[:, 0].max() + 0.1, 101 if ask == "curve" else 81).round(2)
    mixed: list[qg.Mark] = [*ellipses, qg.Points(mixture.means)]
    if ask == "curve":
        candidates = _candidates.curves(mixture, x)
        mixed.append(qg.Points(outer_sides(outlines), "ring", legend="leftmost and rightmost point", reveal=True))
        names = [RIGHT, "long axes", *draw.shuffled(["no covariance", "no blending", "one line"])[:2]]
    else:
        candidates = _candidates.bands(mixture, x)
        names = list(candidates)
    shown = dict(zip("ABCD", draw.shuffled(names), strict=True))
    paths = [path for name in names for mark in candidates[name] if isinstance(mark, qg.Lines) for path in mark.paths]
    view = qg.View.around(np.vstack([outlines, *paths]), (80, 48), equal=ask == "curve", pad=0.02)
    panels = [
        qg.Panel(view, [*mixed, *candidates[name]], letter, note="correct" * (name == RIGHT))
        for letter, name in shown.items()
    ]
    key = next(letter for letter, name in shown.items() if name == RIGHT)
    first = qg.choice(PROMPTS[ask], {letter: WHY_NOT.get(name, "") for letter, name in shown.items()}, key)

    winner = PLACES[followed(mixture, FAR_AWAY if side == "right" else -FAR_AWAY)]
    nearest = PLACES[-1 if side == "right" else 0]
    narrower = {
        place: "It is " + "the nearest, but " * (place == nearest) + "not the widest in $x$." for place in PLACES
    }
    second = qg.choice(
        "Far beyond the plotted range, as $x$ goes to the {{ side }} without limit, which component does the "
        "prediction follow?",
        narrower | {winner: ""},
        winner,
        shuffle=False,
        explain=FAR,
    )
    return qg.Draft(
        [first, second],
        qg.Figure(panels, f"The same three ellipses four times, each time with another {ask}."),
        given={"side": side},
        work={"widths": np.sqrt(mixture.covariances[:, 0, 0]).round(2)},
    )


def curve_fault(panel: qg.Panel, outlines: list[Floats]) -> float:
    """In mm, the curve's largest jump, or else how far it misses a centre or a side of the outer ellipses."""
    if len(panel.paths()) > 1:
        return max(float(abs(b[0, 1] - a[-1, 1])) for a, b in pairwise(_cues.on_paper(panel)))
    landmarks = np.vstack([panel.points(), outer_sides(np.vstack(outlines))])
    return float(np.abs(_regression.heights_above(panel, landmarks)).max())


def band_fault(panel: qg.Panel, outlines: list[Floats]) -> float:
    """In mm, how far an edge misses an ellipse above its centre, or the band falls short of swelling clearly."""
    x, heights, centres = panel.paths("dashed")[0][:, 0], _cues.band_heights(panel), panel.points()[:, 0]
    at_centres = np.interp(centres, x, heights)
    chords = [
        np.ptp(panel.view.mm(outline)[np.abs(outline[:, 0] - centre).argsort()[:2], 1])
        for outline, centre in zip(outlines, centres, strict=True)
    ]
    swelling = max(
        heights[(centres[k] < x) & (x < centres[k + 1])].max() - at_centres[k : k + 2].max() for k in range(2)
    )
    return float(max(np.abs(at_centres - chords).max() / 2, ON_MM + SWELLING_MM - swelling))


@components.verifier
def by_the_ellipses(shown: qg.Shown) -> list[qg.Seen]:
    outlines = sorted((ellipse.outline() for ellipse in shown.panel.find(qg.Ellipse)), key=lambda o: o[:, 0].mean())
    fault = curve_fault if shown["ask"] == "curve" else band_fault
    (least, best), (rival, _), *_ = sorted((fault(panel, outlines), label) for label, panel in shown.panels.items())
    widths = [np.ptp(shown.panel.view.mm(outline)[:, 0]) for outline in outlines]
    *_, runner_up, widest = sorted(widths)
    return [
        qg.Seen(
            best,
            qg.Margin("mm to spare in the best panel", ON_MM - least, 0),
            qg.Margin("mm of fault in every other panel", rival, OFF_MM),
        ),
        qg.Seen(PLACES[widths.index(widest)], qg.Margin("ratio of ellipse widths", widest / runner_up, 1.4)),
    ]
