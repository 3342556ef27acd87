"""A question that shows one fit with the multipliers of the points on its tube's edges, and asks for the penalty."""

import numpy as np
from scipy.optimize import minimize_scalar

import quizgen as qg
from quizgen.kit import Floats, cues, curves, kernels, marks
from quizgen.kit.conventions import Rbf, SoftMargin

from . import _in_gamma
from ._tubes import KERNEL, OBJECTIVES, Fit, curve_in_tube, stated_kernel, view_of

TEXT = qg.Messages(
    "svr_penalty",
    stem=r"""
        Support vector regression (SVR) with an RBF kernel of width $\sigma = {{ width }}$ was fitted to the
        $\samples = {{ count }}$ points shown, by minimising
        $${{ objective }}.$$
        The multiplier $\alpha_i$ belongs to the upper edge of the tube, and $\alpha_i^*$ to the lower edge. Only the
        named points lie exactly on an edge.

        {{ multipliers | table }}
    """,
    alt="A regression curve inside a tube, with points above, below and inside the tube, and on its edges.",
    point="Point",
    ask="Find the penalty $C$.",
    method=r"""
        Both multipliers of a point inside the tube are 0. A point outside has one at the bound ${{ bound }}$,
        however far away it is. There are {{ above }} points above the tube and {{ below }} below it. The dual requires
        $\sum_i \alpha_i = \sum_i \alpha_i^*$, so
        $${{ above }} \cdot {{ bound }} + {{ upper | terms }} = {{ below }} \cdot {{ bound }} + {{ lower | terms }}.$$
    """,
    working={
        "C": r"Hence $C = ({{ free | terms }}) / {{ divisor }} = {{ answer }}$.",
        "C/M": r"Hence $C = {{ count }} \cdot ({{ free | terms }}) / {{ divisor }} = {{ answer }}$.",
    },
    slip={
        "all_outside": "Puts all the points outside the tube on one side of the equation.",
        "unsigned": "Puts all the printed multipliers on one side of the equation.",
        "largest": "Takes the largest printed multiplier for the bound.",
    },
    setting="Penalty $C$",
    outside="multiplier at its bound",
)
COUNT = 16
# Its γ, 0.5, needs no rounding.
WIDTH = 1.0
SIZE = (66, 62)
# In hundredths. None gives a whole C under either convention.
PRICES = [price for price in range(26, 150) if price % 25]
PRICE_STOPS = (0.02, 0.05, 0.1, 0.2, 2, 5, 20)
# One side of the tube has this many more points outside it, which this many points on the other edge make up for.
SURPLUS = 2
BALANCING = 3
# Of the points on the tube's edges: those that balance, and a lone one on the other edge.
NAMES = "PQRS"
# As multiples of the price, with which the curve's height grows too: ε, and the range of the slacks.
RADIUS = 1.2
SLACKS = (1.0, 2.2)
# In millimetres. A point any nearer to an edge would seem to lie on it.
CLEAR = 1.5


def multipliers_of(draw: qg.Draw, price: int, fewer: int) -> list[int]:
    """The α - α* in hundredths, falling, with the surplus above the tube. They add up to 0, and four are free."""
    lone = int(draw.rng.integers(5, price // 2))
    total = SURPLUS * price + lone
    shares = total // BALANCING + draw.rng.integers(-price // 8, price // 8, BALANCING - 1)
    balancing = sorted([*shares.tolist(), total - int(shares.sum())])
    qg.require(balancing[-1] < price - 1, "a free multiplier reaches the bound")
    inside = COUNT - 2 * fewer - SURPLUS - BALANCING - 1
    return [*[price] * (fewer + SURPLUS), lone, *[0] * inside, *(-share for share in balancing), *[-price] * fewer]


def points_for(draw: qg.Draw, falling: Floats, price: float) -> tuple[Floats, Floats]:
    """Points for which these α - α* are optimal, as each is put where its multiplier requires, and their α - α*."""
    x = np.linspace(*curves.X_RANGE, COUNT + 2)[1:-1] + draw.rng.uniform(-0.1, 0.1, COUNT)
    wave = np.sin(draw.rng.uniform(0.7, 1.0) * x + draw.rng.uniform(0, 2 * np.pi))
    signed = np.empty(COUNT)
    signed[np.argsort(-wave)] = falling
    slacks = np.where(np.abs(signed) == price, draw.rng.uniform(*SLACKS, COUNT), 0)
    near_the_curve = draw.rng.uniform(-0.15, 0.15, COUNT)
    residuals = np.where(signed == 0, near_the_curve, np.sign(signed) * (RADIUS + slacks))
    y = KERNEL(x[:, None] - x, WIDTH) @ signed + price * residuals
    return np.column_stack([x, y]).round(4), signed


def picture(fit: Fit, names: list[str]) -> qg.Panel:
    data = qg.Points(fit.points, names=names, legend=marks.LEGENDS.data)
    return qg.Panel(view_of(fit.points, SIZE, fit.model.epsilon, "box"), [data, *curve_in_tube(fit, steps=101)])


def find_penalty(draw: qg.Draw, penalty: SoftMargin, rbf: Rbf) -> qg.Draft:
    hundredths = draw.pick(PRICES)
    price = hundredths / 100
    side = draw.key([1, -1])
    falling = side * np.array(multipliers_of(draw, hundredths, fewer=draw.key([2, 3]))) / 100
    points, signed = points_for(draw, falling, price)
    is_outside = np.abs(signed) == price
    is_free = (signed != 0) & ~is_outside
    free = signed[is_free]
    names = np.full(COUNT, "")
    names[is_free] = list(NAMES)

    def worked(terms: Floats, divisor: int) -> tuple[str, float]:
        working = TEXT.working[penalty](free=sorted(terms, reverse=True), divisor=divisor)
        return working, penalty.printed_c(terms.sum() / divisor, COUNT)

    slips: dict[str, float] = {TEXT.slip.largest: penalty.printed_c(np.abs(free).max(), COUNT)}
    for name, terms, divisor in [("all_outside", -side * free, is_outside.sum()), ("unsigned", np.abs(free), SURPLUS)]:
        working, value = worked(terms, divisor)
        slips[qg.sentences(TEXT.slip[name], working)] = value
    working, c = worked(-side * free, SURPLUS)
    method = TEXT.method(
        bound=penalty.price,
        above=(signed == price).sum(),
        below=(signed == -price).sum(),
        upper=free[free > 0],
        lower=-free[free < 0],
    )
    explain = qg.paragraphs(method, working)
    part = qg.numeric(TEXT.ask, c, symbol="C", slips=slips, explain=explain, points=2, check=by_matching_the_curve)

    def refit(c: float) -> qg.Panel:
        return picture(Fit.of(points, penalty.price(c, COUNT), RADIUS * price, WIDTH), names.tolist())

    panel = refit(c)
    rings = qg.Points(points[is_outside], "ring", legend=TEXT.outside, reveal=True)
    table = [[TEXT.point, *NAMES], [r"$\alpha_i$", *free.clip(0)], [r"$\alpha_i^*$", *(-free).clip(0)]]
    given = {"count": COUNT, "width": rbf.stated(WIDTH), "objective": OBJECTIVES[penalty], "multipliers": table}
    slider = qg.Slider(TEXT.setting, sorted([c, *(penalty.printed_c(stop, COUNT) for stop in PRICE_STOPS)]), refit)
    figure = qg.Figure([qg.Panel(panel.view, [*panel.marks, rings])], TEXT.alt)
    stem = rbf.text(TEXT, _in_gamma.PENALTY).stem
    return qg.Draft([part], figure, given=given | stated_kernel(rbf), explore=[slider], stem=stem)


def by_matching_the_curve(shown: qg.Shown) -> qg.Computed:
    """Counts nothing: it searches for the penalty at which a fit has the drawn curve and the printed multipliers."""
    (data,) = shown.panel.find(qg.Points, "data")
    is_named = np.array(data.names) != ""
    _, upper, lower = (row[1:] for row in shown["multipliers"])
    x, y = shown.panel.paths()[0].T
    epsilon = cues.band_heights(shown.panel).mean() / shown.panel.view.scale[1] / 2

    def fit_at(price: float) -> Fit:
        return Fit.of(data.xy, price, epsilon, shown["rbf"].sigma(shown["width"]))

    price = minimize_scalar(lambda price: np.sum((fit_at(price).predict(x) - y) ** 2), bounds=(0.1, 2)).x
    fitted = kernels.signed_multipliers(fit_at(price).model)[is_named]
    assert np.allclose(fitted, np.subtract(upper, lower), atol=0.005), "the printed multipliers are not optimal"
    clearance = cues.clearance(shown.panel, data.xy[~is_named], "dashed").min()
    margin = qg.Margin("mm from an unnamed point to an edge", clearance, CLEAR)
    return qg.Computed(shown["penalty"].printed_c(price, shown["count"]), margin)
