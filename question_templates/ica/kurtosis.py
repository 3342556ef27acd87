from typing import Literal

import numpy as np
from scipy import stats

import quizgen as qg
from quizgen.kit import Floats, rounding

from ._shapes import SHAPES, shapes_for, shapes_of_both_signs
from ._unmixing import standardised

TEXT = qg.Messages(
    title="Kurtosis and the direction that ICA seeks",
    stem="""The panels show histograms of a whitened dataset projected onto different directions, so each has mean 0
        and variance 1.""",
    symbol=r"Let $\kappa$ be the excess kurtosis of a projection $y$.",
    definition=r"The excess kurtosis of a centred variable is $$\kappa = {{ excess }}.$$",
    hint="The fourth power gives most weight to values far from the mean. ICA tries to get away from a Gaussian.",
    alt="Histograms of projections with equal mean and variance.",
    density="density",
    ask={
        "largest": r"Which panel has the **largest** $\kappa$?",
        "smallest": r"Which panel has the **smallest** $\kappa$?",
        "increasing": r"Sort the panels by **increasing** $\kappa$.",
        "decreasing": r"Sort the panels by **decreasing** $\kappa$.",
    },
    sign={
        "sub": "Which projections are **sub-Gaussian**, as measured by their kurtosis?",
        "super": "Which projections are **super-Gaussian**, as measured by their kurtosis?",
    },
    sides=r"""A projection is sub-Gaussian if $\kappa < 0$, and super-Gaussian if $\kappa > 0$. Neither the number of
        peaks nor their height decides this.""",
    end={"largest": r"largest $\kappa$", "smallest": r"smallest $\kappa$"},
    look=r"""
        Ask how much the distance from the mean varies. If all values lie at the same distance, at $\pm 1$, then
        $\kappa$ has its minimum of $-2$. It rises as values move from there both towards the centre and outwards. A
        Gaussian has $\kappa = 0$, and a value at $\pm 3$ adds as much to the fourth moment as 81 values at $\pm 1$.

        {{ rows | table }}
    """,
    heading={"panel": "Panel", "shape": "Shape", "projection": "Projection"},
    shape={
        "bimodal": r"two equal modes near $\pm 1$",
        "trimodal": "three equal modes, without tails",
        "spired": "a tall central mode, without tails",
        "flat": "flat, without tails",
        "bell": "Gaussian",
        "peaked": "two long tails",
        "skewed": "one long tail",
        "lopsided": "a small second mode far out",
        "lobes": "small modes far out on both sides",
    },
    why={
        "bimodal": r"Its values gather near $\pm 1$, which brings $\kappa$ close to its minimum of $-2$.",
        "trimodal": r"Its peaks are tall, but the outer ones lie near $\pm 1.2$ and no values lie far out, so $\kappa < 0$.",
        "spired": r"Its central peak is tall, but half of its values lie near $\pm 1.4$ and none far out, so $\kappa < 0$.",
        "flat": r"It is nearly uniform, so $\kappa$ is about $-1.2$: below a Gaussian, but well above the minimum.",
        "bell": r"It is Gaussian, so $\kappa$ is about 0.",
        "peaked": r"Its two long tails hold enough values far from the mean to make $\kappa > 0$.",
        "skewed": r"It has only one long tail, but that holds enough values far from the mean to make $\kappa > 0$.",
        "lopsided": r"It is bimodal, but the small mode lies far out and acts as a heavy tail, so $\kappa > 0$.",
        "lobes": r"Its small outer modes act as heavy tails, so $\kappa > 0$.",
    },
    note=r"$\kappa = {{ value | dp(1) }}$",
    tails=r"$y = \pm 2$",
    table="{{ rows | table }}",
    seek={
        "ask": """Four projections of another centred dataset have the moments below. ICA scales each to unit variance,
            and judges it by its kurtosis. Rank them from the best candidate for a source to the worst.

            {{ moments | table }}""",
        "most": "best",
        "least": "worst",
        "working": r"""
            Mixing tends to make signals more Gaussian, so ICA favours the projections that are least so. Rank them by
            the size of the excess kurtosis $\kappa$, whatever its sign. Scaling to unit variance divides the fourth
            moment by the square of the second.

            {{ ranking | table }}
        """,
        "excess": r"${{ fourth }} / {{ second }}^2 - 3 = {{ value }}$",
    },
)
EXCESS = qg.Formula(
    r"\frac{\mathbb{E}[y^4]}{(\mathbb{E}[y^2])^2} - 3",
    lambda second, fourth: fourth / second**2 - 3,
    second=r"\mathbb{E}[y^2]",
    fourth=r"\mathbb{E}[y^4]",
)
BIN_WIDTH = 0.4
BINS = BIN_WIDTH * (np.arange(-12, 14) - 0.5)
# Samples beyond this are left out, so that the histogram holds everything that decides the answer.
FARTHEST = 4.4
TALLEST = 1.0
LEAST_GAP = 0.35
PROJECTIONS = "PQRS"


def histogram(draw: qg.Draw, shape: str, view: qg.View) -> tuple[float, qg.Panel]:
    sample = draw.pick([-1, 1]) * standardised(SHAPES[shape](draw.rng))
    y = standardised(sample[np.abs(sample) < FARTHEST])
    heights = np.histogram(y, BINS, density=True)[0]
    qg.require(np.abs(y).max() < BINS[-1] and heights.max() < TALLEST, "a histogram leaves its panel")
    tops = np.column_stack([BINS[:-1] + BIN_WIDTH / 2, heights])
    excess = float(stats.kurtosis(y, fisher=True, bias=True))
    tails = qg.Lines([[(x, 0), (x, TALLEST)] for x in (-2, 2)], "dashed", legend=TEXT.tails, reveal=True)
    return excess, qg.Panel(view, [qg.Bars(tops[heights > 0], BIN_WIDTH), tails], note=TEXT.note(value=excess))


def shapes_part(panels: qg.Candidates, ask: str, excesses: dict[str, float], explain: str) -> qg.Ask:
    order = sorted(excesses, key=excesses.__getitem__)
    if ask in ("largest", "smallest"):
        key = order[-1] if ask == "largest" else order[0]
        why = {shape: TEXT.why[shape] for shape in order if shape != key}
        return panels.pick_one(TEXT.ask[ask], key, why, explain=explain, check=shapes_by_bars)
    ends = (TEXT.end.smallest, TEXT.end.largest)
    if ask == "decreasing":
        order.reverse()
        ends = (TEXT.end.largest, TEXT.end.smallest)
    return panels.order(TEXT.ask[ask], order, ends, one_bit=True, explain=explain, check=shapes_by_bars)


def sign_part(panels: qg.Candidates, side: str, excesses: dict[str, float], explain: str) -> qg.Ask:
    key = [shape for shape, excess in excesses.items() if (excess < 0) == (side == "sub")]
    return panels.pick_all(TEXT.sign[side], key, TEXT.why, explain=explain, check=signs_by_bars)


def signs_by_bars(shown: qg.Shown) -> qg.Seen:
    sign = -1 if shown.part.prompt.name == "sub" else 1
    excesses = {label: sign * excess_of_bars(panel) for label, panel in shown.panels.items()}
    nearest = qg.Margin("distance in kurtosis from a Gaussian", min(map(abs, excesses.values())), 0.75)
    return qg.Seen([label for label, excess in excesses.items() if excess > 0], nearest)


def excess_of_bars(panel: qg.Panel) -> float:
    places, heights = panel.find(qg.Bars)[0].xy.T
    return float(EXCESS(np.average(places**2, weights=heights), np.average(places**4, weights=heights)))


def shapes_by_bars(shown: qg.Shown) -> qg.Seen:
    excesses = {label: excess_of_bars(panel) for label, panel in shown.panels.items()}
    rising = sorted(excesses, key=excesses.__getitem__)
    gaps = np.diff(sorted(excesses.values()))
    answer, gap = {
        "smallest": (rising[0], gaps[0]),
        "largest": (rising[-1], gaps[-1]),
        "increasing": (rising, gaps.min()),
        "decreasing": (rising[::-1], gaps.min()),
    }[shown.part.prompt.name]
    # Past a whole unit, no gap is any plainer to see.
    return qg.Seen(answer, qg.Margin("gap in excess kurtosis", min(gap, 1.0), LEAST_GAP))


def rival_excesses(draw: qg.Draw) -> Floats:
    """By falling size. The first two have opposite signs, so that sorting the signed values fails either way round."""
    sign = draw.key([-1, 1])
    signs = np.array([sign, -sign, *draw.rng.choice([-1, 1], 2)])
    tenths = draw.rng.integers([15, 10, 5, 1], [19, 14, 9, 4])
    return np.asarray(signs * tenths / 10)


def seeking_form(draw: qg.Draw) -> qg.Draft:
    letters = qg.Candidates(draw, range(4), first_letter=PROJECTIONS[0])
    excesses = rival_excesses(draw)
    seconds = draw.rng.choice([0.5, 1, 2, 3, 4, 5], 4, replace=False)
    fourths = np.round((excesses + 3) * seconds**2, 4)
    qg.require((np.diff(fourths) > 0).any() and (np.diff(seconds) > 0).any(), "a moment alone gives the order")
    ranking = [[TEXT.heading.projection, r"$\kappa$", r"$\lvert\kappa\rvert$"]]
    for place, (second, fourth, value) in enumerate(zip(seconds, fourths, excesses, strict=True)):
        ranking.append([letters[place], TEXT.seek.excess(second=second, fourth=fourth, value=value), abs(value)])
    ends = (TEXT.seek.most, TEXT.seek.least)
    working = TEXT.seek.working(ranking=ranking)
    part = letters.order(TEXT.seek.ask, range(4), ends, whole=True, points=2, explain=working, check=seek_by_formula)
    printed = sorted(range(4), key=letters.__getitem__)
    moments = [
        [TEXT.heading.projection, *PROJECTIONS],
        [r"$\mathbb{E}[y^2]$", *seconds[printed]],
        [r"$\mathbb{E}[y^4]$", *fourths[printed]],
    ]
    # For an instructor's own wording.
    work = {"excesses": [f"${value:g}$" for value in excesses[printed]]}
    return qg.Draft([part], given={"moments": moments}, work=work)


def seek_by_formula(shown: qg.Shown) -> qg.Computed:
    _, *columns = zip(*shown["moments"], strict=True)
    sizes = {letter: abs(EXCESS(*map(rounding.exact, moments))) for letter, *moments in columns}
    gap = qg.Margin("gap in absolute excess kurtosis", float(np.diff(sorted(sizes.values())).min()), 0.15)
    return qg.Computed(sorted(sizes, key=sizes.__getitem__, reverse=True), gap)


@qg.question_type("ica.kurtosis", TEXT, style="calculation", minutes=5, deep=["sign"])
def kurtosis(
    draw: qg.Draw, *, ask: Literal["increasing", "decreasing", "largest", "smallest", "sign"], panels: Literal[3, 4] = 4
) -> qg.Draft:
    shapes = shapes_of_both_signs(draw) if ask == "sign" else shapes_for(draw, ask, panels)
    letters = qg.Candidates(draw, shapes)
    seeking = seeking_form(draw)
    size = (30 if len(shapes) == 4 else 43, 34)
    view = qg.View((BINS[0], BINS[-1]), (0, TALLEST), size, "ticks", ("$y$", TEXT.density), (2, 0.5))
    excesses = {}
    pictures = {}
    for shape in shapes:
        excesses[shape], pictures[shape] = histogram(draw, shape, view)

    rows = [[TEXT.heading.panel, TEXT.heading.shape, r"$\kappa$"]]
    for shape in sorted(shapes, key=excesses.__getitem__, reverse=ask in ("decreasing", "largest")):
        rows.append([letters[shape], TEXT.shape[shape], f"{rounding.half_up(excesses[shape], 1) + 0.0:.1f}"])
    definition = TEXT.definition(excess=EXCESS)
    look = TEXT.look(rows=rows)
    if ask == "sign":
        part = sign_part(letters, draw.key(TEXT.sign), excesses, qg.paragraphs(definition, TEXT.sides, look))
    else:
        part = shapes_part(letters, ask, excesses, qg.paragraphs(definition, look))
    return qg.Draft(
        [part, *seeking.parts],
        qg.Figure(letters.panels(pictures), TEXT.alt),
        given=seeking.given,
        work={**seeking.work, "table": TEXT.table(rows=rows)},
        stem=TEXT.stem if ask == "sign" else qg.sentences(TEXT.stem, TEXT.symbol),
    )
