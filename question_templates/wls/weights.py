from itertools import pairwise
from typing import Any, Literal, NamedTuple

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import Floats, cues, marks, regression
from quizgen.kit.conventions import GAUSSIAN

from ._balance import balance_part
from ._sketches import two_fits

TEXT = qg.Messages(
    title="How weights move a least-squares line",
    stem=r"""
        Weighted least squares minimises $$\sum_i {{ error }}.$$ Each panel shows the fit to the same data under one of
        these settings of the weights $\beta_i$.

        {{ [[heading] + range(1, panels + 1) | list, [of_ringed] + ringed, [of_others] + others] | table }}
    """,
    own_data="""Each panel shows a straight line fitted to a different dataset, with {{ ringed_count }} ringed points and
        {{ other_count }} others. Each of the methods below produced one of the lines, and one line is left over.""",
    hint="Which weight does a ringed point get, as a multiple of the weight of any other point?",
    alt="Straight lines through data in which some points are ringed.",
    heading={"setting": "Setting", "ringed": "Each ringed point", "others": "Each other point", "panel": "Panel"},
    ratio=r"Ratio $\rho$ of the weights",
    note=r"$\rho = {{ ratio }}$",
    setting="Setting {{ number }}",
    ask={
        "match": "Match each setting to its panel.",
        "line": "Which panel shows the fit under **setting 1**?",
        "methods": "Match each method to its panel.",
    },
    look=r"""
        Multiplying all weights by one positive number does not move the minimum, so only the ratio $\rho$ of a ringed point's
        weight to another point's weight matters. Look at where each line runs between the two groups: the larger
        $\rho$, the nearer it comes to the ringed points.
    """,
    table="{{ table | table }}",
    why={
        "higher": r"Its line is nearer to the ringed points than that of panel {{ key }}, so its $\rho$ is larger.",
        "lower": r"Its line is further from the ringed points than that of panel {{ key }}, so its $\rho$ is smaller.",
    },
    method={
        "residual": "Least squares, with each ringed point's residual first multiplied by {{ factor }}",
        "deviation": """Maximum likelihood, with Gaussian noise of standard deviation {{ factor }} for the ringed points
            and 1 for the others""",
        "variance": """Maximum likelihood, with Gaussian noise of variance {{ factor }} for the ringed points and 1 for
            the others""",
    },
    share=r"""The two groups have about the same mean $x$, so their total weights set how far the line runs from the other
        points towards the ringed ones: a share of about
        ${{ ringed_count }}\rho / ({{ ringed_count }}\rho + {{ other_count }})$ of the way.""",
    place=r"That puts the line about {{ percent }}% of the way to the ringed points: panel {{ letter }}.",
    sketch={
        "ask": """The figure below shows another dataset, with {{ heavy }} ringed points and {{ light }} others. Draw the least-squares
            line for equal weights (dashed), and the one for weight {{ weight }} on each ringed point and 1 on each other point
            (solid). Take care over how far each lies from the two rows.""",
        "alt": "Two parallel rows of points, of which the shorter is ringed.",
        "explain": r"""The rows are parallel and have the same mean $x$, so each line is parallel to them and passes through the
            weighted mean. Its share of the way to the ringed points is their share of the total weight:
            ${{ heavy }} / {{ heavy + light }}$ for equal weights, and ${{ heavy * weight }} / {{ heavy * weight + light }}$ for the others.""",
        "rubric": {
            "ordinary": "The dashed line is about parallel to the rows, 15% to 35% of the way to the ringed points.",
            "weighted": "The solid line is about parallel to the rows, {{ percent - 10 }}% to {{ percent + 10 }}% of the way to the ringed points.",
        },
    },
    as_weights={
        "residual": r"""A factor of {{ factor }} on a residual is squared along with it, so
            $\rho = {{ factor }}^2 = {{ ratio }}$.""",
        "deviation": r"""A maximum-likelihood weight is one over the variance, so a standard deviation of {{ factor }} gives
            $\rho = 1 / {{ factor }}^2 = {{ ratio }}$.""",
        "variance": r"""A maximum-likelihood weight is one over the variance, so a variance of {{ factor }} gives
            $\rho = 1 / {{ factor }} = {{ ratio }}$.""",
    },
)
RINGED = 3
OTHERS = 15
# With those counts, the line runs a tenth, half, four fifths and nearly all of the way to the ringed points.
RATIOS = (0.5, 5, 20, 200)
# For the slider only.
STOPS = (0.1, 1, 2, 10, 50)
# The power of its factor that each method makes the ratio of the weights.
POWERS = {"residual": 2, "deviation": -2, "variance": -1}
# The ratio of the spare line, and the factors of the methods, of which the last needs a fourth panel. With a line to
# spare, neither ranking nor elimination settles the match. In all but the last series, weights of one over the
# standard deviation lead to the spare line.
SERIES = (
    (2, {"variance": 0.2, "deviation": 0.2, "residual": 0.5}),
    (2, {"variance": 0.04, "deviation": 0.4, "residual": 0.5}),
    (5, {"variance": 0.5, "deviation": 0.2, "residual": 25}),
    (5, {"variance": 0.04, "deviation": 0.8, "residual": 25}),
    (25, {"variance": 0.2, "deviation": 0.8, "residual": 25}),
)
SIZES = {3: (50, 48), 4: (68, 44)}
# Between the two groups. On paper it is over 20 mm, so that a seventh of it is plain to see.
GAP = 6


class Groups(NamedTuple):
    ringed: Floats
    others: Floats


def two_groups(draw: qg.Draw) -> Groups:
    """On parallel lines and with the same mean x, so that the weights shift the fit and hardly turn it."""
    slope = draw.rng.uniform(-0.4, 0.4)
    side = draw.pick([1, -1])
    level = draw.rng.uniform(-0.8, 0.8)

    def along(count: int, reach: float, height: float) -> Floats:
        x = np.linspace(-reach, reach, count) + draw.rng.uniform(-0.12, 0.12, count)
        y = slope * x + level + height + draw.rng.uniform(-0.35, 0.35, count)
        return np.column_stack([x, y]).round(2)

    return Groups(along(RINGED, 3.8, side * GAP / 2), along(OTHERS, 5, -side * GAP / 2))


def picture(groups: Groups, ratio: float, size: tuple[int, int]) -> qg.Panel:
    view = qg.View((-5.6, 5.6), (-6.2, 6.2), size, labels=marks.CURVE_AXES)
    points = np.vstack(groups)
    line = regression.fit(points, np.repeat([ratio, 1], [RINGED, OTHERS]))
    drawn: list[qg.Mark] = [
        qg.Points(points),
        qg.Points(groups.ringed, "ring"),
        marks.regression_line(view, *line),
        marks.residuals(groups.ringed, line.at(groups.ringed[:, 0])),
    ]
    return qg.Panel(view, drawn, note=TEXT.note(ratio=ratio))


def slider(groups: Groups, letters: dict[float, str]) -> qg.Slider:
    return qg.Slider(TEXT.ratio, sorted({*letters, *STOPS}), lambda ratio: picture(groups, ratio, SIZES[3]), letters)


def towards_the_rings(shown: qg.Shown) -> tuple[list[str], qg.Margin]:
    """The panels, from the line that is furthest from its ringed points to the nearest."""
    misses = {letter: cues.mean_miss(panel, panel.points("ring")) for letter, panel in shown.panels.items()}
    order = sorted(misses, key=misses.__getitem__, reverse=True)
    step = min(misses[further] - misses[nearer] for further, nearer in pairwise(order))
    return order, qg.Margin("mm nearer to the ringed points", step, 2.5)


def settings_form(draw: qg.Draw, ask: str, panels: int) -> qg.Draft:
    ratios = draw.shuffled(RATIOS[:panels])
    letters = qg.Candidates(draw, ratios)
    # No setting has the same rank by its ringed points' weight as by its ratio, so that weight alone misleads.
    rotation = draw.key(range(1, panels))
    ranked = np.roll(np.sort(draw.rng.choice([10, 20, 40, 60, 100, 200], panels, replace=False)), rotation)
    ringed = [int(ranked[RATIOS.index(ratio)]) for ratio in ratios]
    others = [round(weight / ratio, 2) for weight, ratio in zip(ringed, ratios, strict=True)]
    balance, wording = balance_part(draw)
    groups = two_groups(draw)
    pictures = letters.panels({ratio: picture(groups, ratio, SIZES[panels]) for ratio in ratios})

    settings: dict[str, Any] = {"explain": qg.paragraphs(TEXT.look, TEXT.table), "one_bit": True, "check": by_ratios}
    if ask == "match":
        key = {TEXT.setting(number=number): ratio for number, ratio in enumerate(ratios, start=1)}
        part = letters.match(TEXT.ask.match, key, **settings)
    else:
        right = ratios[0]
        wrong = [ratio for ratio in ratios if ratio != right]
        why = {ratio: TEXT.why["higher" if ratio > right else "lower"](key=letters[right]) for ratio in wrong}
        part = letters.pick_one(TEXT.ask.line, right, why, **settings)
    table = [
        [TEXT.heading.setting, *range(1, panels + 1)],
        [TEXT.ratio, *ratios],
        [TEXT.heading.panel, *(letters[ratio] for ratio in ratios)],
    ]
    headings = {"heading": TEXT.heading.setting, "of_ringed": TEXT.heading.ringed, "of_others": TEXT.heading.others}
    return qg.Draft(
        [part, balance],
        qg.Figure(pictures, TEXT.alt),
        given={"ringed": ringed, "others": others},
        work={"table": table, **wording},
        explore=[slider(groups, letters.letters)],
        stem=TEXT.stem(error=regression.WEIGHTED_ERROR, **headings),
    )


def by_ratios(shown: qg.Shown) -> qg.Seen:
    order, margin = towards_the_rings(shown)
    numbers = np.argsort(np.divide(shown["ringed"], shown["others"])) + 1
    found = dict(zip(numbers.tolist(), order, strict=True))
    if shown.part.prompt.name == "line":
        return qg.Seen(found[1], margin)
    return qg.Seen({item: found[item.values["number"]] for item in shown.part.items}, margin)


def methods_form(draw: qg.Draw, panels: int) -> qg.Draft:
    spare, series = draw.per_entry(SERIES)
    factors = dict(list(series.items())[: panels - 1])
    ratios = {method: round(factor ** POWERS[method], 4) for method, factor in factors.items()} | {"spare": spare}
    letters = qg.Candidates(draw, ratios)
    listed = draw.shuffled(factors)
    balance, wording = balance_part(draw)
    data = {name: two_groups(draw) for name in ratios}
    pictures = letters.panels({name: picture(data[name], ratios[name], SIZES[panels]) for name in ratios})

    reasons = []
    for method in listed:
        ratio = ratios[method]
        place = TEXT.place(percent=round(100 * RINGED * ratio / (RINGED * ratio + OTHERS)), letter=letters[method])
        reasons.append(qg.sentences(TEXT.as_weights[method](factor=factors[method], ratio=ratio), place))
    key = {TEXT.method[method](factor=factors[method]): method for method in listed}
    explain = qg.paragraphs(qg.sentences(TEXT.look, TEXT.share(ringed_count=RINGED, other_count=OTHERS)), *reasons)
    part = letters.match(TEXT.ask.methods, key, explain=explain, points=2, whole=True, check=by_carrying_out)
    return qg.Draft(
        [part, balance],
        qg.Figure(pictures, TEXT.alt),
        work=wording,
        explore=[slider(data[listed[0]], {ratios[method]: letters[method] for method in factors})],
        stem=TEXT.own_data(ringed_count=RINGED, other_count=OTHERS),
    )


def constant_fitted_by(method: qg.Message, ringed_count: int, other_count: int) -> float:
    """Carries the method out, without any weights, on ringed points at height 1 and others at height 0."""
    factor = method.values["factor"]
    heights = np.linspace(0, 1, 1001)
    if method.name == "residual":
        cost = ringed_count * (factor * (1 - heights)) ** 2 + other_count * heights**2
    else:
        variance = factor if method.name == "variance" else factor**2
        cost = -(GAUSSIAN(1, heights, variance) ** ringed_count) * GAUSSIAN(0, heights, 1) ** other_count
    return float(heights[cost.argmin()])


def share_of_the_way(panel: qg.Panel) -> float:
    """How far the line runs from the other points towards the ringed ones."""
    ringed = cues.heights_above(panel, panel.points("ring"))
    everything = cues.heights_above(panel, panel.points())
    others = (everything.sum() - ringed.sum()) / (len(everything) - len(ringed))
    return float(others / (others - ringed.mean()))


def by_carrying_out(shown: qg.Shown) -> qg.Seen:
    shares = {letter: share_of_the_way(panel) for letter, panel in shown.panels.items()}
    found = {}
    leads = []
    for method in shown.part.items:
        expected = constant_fitted_by(method, shown["ringed_count"], shown["other_count"])
        (best, letter), (rival, _), *_ = sorted((abs(share - expected), letter) for letter, share in shares.items())
        found[method] = letter
        leads.append(rival - best)
    _, step = towards_the_rings(shown)
    return qg.Seen(found, step, qg.Margin("lead of the best line, as a share of the gap", min(leads), 0.12))


@qg.question_type("wls.weights", TEXT, difficulty="easy", minutes=4, deep=["methods"], fallbacks={r"\beta": "w"})
def weights(draw: qg.Draw, *, ask: Literal["match", "line", "methods"], panels: Literal[3, 4] = 3) -> qg.Draft:
    draft = methods_form(draw, panels) if ask == "methods" else settings_form(draw, ask, panels)
    return attrs.evolve(draft, sketch=lambda: two_fits(draw, TEXT.sketch))
