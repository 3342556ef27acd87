"""The threshold that minimises the expected cost: on a ROC curve, and for calibrated probabilities."""

from functools import cache, partial
from itertools import combinations

import numpy as np
from scipy.optimize import brentq
from sklearn.metrics import roc_curve

import quizgen as qg
from quizgen.kit import Floats, marks

TEXT = qg.Messages(
    "operating_points",
    stem="""The figure shows a classifier's ROC curve, with four thresholds marked on it. Where the classifier will be used,
        {{ percent }}% of the samples are positive. A false positive costs {{ alarm }}, a false negative costs {{ miss }}, and a correct decision costs nothing.""",
    alt="A concave ROC curve with four named points.",
    axis={"across": "FPR", "up": "TPR"},
    equal_cost="equal expected cost",
    setting="Cost of a false negative",
    best={
        "ask": "Which threshold has the lowest expected cost?",
        "method": r"""The FPR is the share of the negative samples that raise a false alarm, and $1 - \mathrm{TPR}$ is the share of the positive samples that
            are missed. So the expected cost per sample is
            $${{ alarm }} \cdot {{ negatives }} \cdot \mathrm{FPR} + {{ miss }} \cdot {{ positives }} \cdot (1 - \mathrm{TPR}).$$
            It is the same all along the dashed line, and higher below it.""",
        "cost": r"It costs ${{ per_alarm }} \cdot {{ fpr }} + {{ per_miss }} \cdot {{ fnr }} = {{ cost }}$.",
    },
    calibrated={
        "ask": """In another task, {{ share }}% of the samples are positive, a false positive costs {{ alarm }} and a false
            negative costs {{ miss }}. A classifier gives calibrated probabilities of the positive class. Which threshold on
            them minimises the expected cost?""",
        "working": r"""At probability $p$, predicting positive costs ${{ alarm }}\,(1 - p)$ on average, and predicting negative costs
            ${{ miss }}\,p$. A calibrated probability already allows for the shares of the classes. The two costs are equal at
            $p = {{ alarm }} / ({{ alarm }} + {{ miss }}) = {{ answer }}$.""",
        "swapped": "Swaps the two costs.",
        "half": "Minimises the number of errors, whatever they cost.",
        "prior": "Weights the costs by the shares of the classes, and so counts those twice.",
    },
)
PERCENTS = (10, 20, 30, 40, 60, 70, 80, 90)
COSTS = (2, 3, 4, 5, 8, 10)
# Pieces of a curve in tenths, across and up. Their slopes fall, so any five in this order make a concave curve.
STEEP_PIECES = ((0, 2), (0, 3), (0, 4), (1, 4), (1, 3), (1, 2), (2, 3), (1, 1), (2, 2))
FLAT_PIECES = ((3, 2), (2, 1), (3, 1), (4, 1), (5, 1), (2, 0), (3, 0), (4, 0))
VIEW = qg.View((-0.06, 1.06), (-0.06, 1.14), (62, 66), "grid", (TEXT.axis.across, TEXT.axis.up), (0.1, 0.1))
# Each wrong threshold costs at least this many times as much as the best.
LEAD = 1.08


@cache
def concave_curves() -> list[Floats]:
    """Each as the shares of the negatives and the positives that get one of five falling scores."""
    fives = (np.array(pieces) for pieces in combinations(STEEP_PIECES + FLAT_PIECES, 5))
    whole = (steps for steps in fives if (steps.sum(axis=0) == 10).all())
    return [steps / 10 for steps in whole if (np.diff(np.arctan2(steps[:, 1], steps[:, 0])) < -0.1).all()]


def expected_costs(points: Floats, percent: int, alarm: float, miss: float) -> Floats:
    positives = percent / 100
    return np.asarray(alarm * (1 - positives) * points[:, 0] + miss * positives * (1 - points[:, 1]))


def picture(points: Floats, names: list[str], percent: int, alarm: int, miss: float, reveal: bool = False) -> qg.Panel:
    best = points[expected_costs(points, percent, alarm, miss).argmin()]
    normal = np.array([alarm * (100 - percent), -miss * percent])
    level = marks.straight(VIEW, normal, -normal @ best, role="dashed", legend=TEXT.equal_cost, reveal=reveal)
    return qg.Panel(VIEW, [qg.Lines([[(0, 0), *points, (1, 1)]]), level, qg.Points(points, names=names)])


def draft(draw: qg.Draw) -> qg.Draft:
    key = draw.key(range(4))
    letters = qg.Candidates(draw, range(4))
    shares = draw.pick(concave_curves())
    labels = np.tile([0, 1], len(shares))
    scores = -np.repeat(range(len(shares)), 2)
    fpr, tpr, _ = roc_curve(labels, scores, sample_weight=shares.ravel(), drop_intermediate=False)
    points = np.column_stack([fpr, tpr])[1:-1].round(1)

    def is_telling(percent: int, alarm: int, miss: int) -> bool:
        """The key wins clearly, but not if the shares of the classes are ignored."""
        costs = expected_costs(points, percent, alarm, miss)
        unweighted = expected_costs(points, 50, alarm, miss)
        return bool(np.delete(costs, key).min() > LEAD * costs[key] and unweighted[key] > unweighted.min() + 1e-9)

    settings = [(percent, *pair) for percent in PERCENTS for cost in COSTS for pair in [(1, cost), (cost, 1)]]
    usable = [setting for setting in settings if is_telling(*setting)]
    qg.require(usable, "no costs favour that point")
    percent, alarm, miss = draw.pick(usable)

    weights = {"per_alarm": alarm * (100 - percent) / 100, "per_miss": miss * percent / 100}
    why = {
        rank: TEXT.best.cost(fpr=points[rank, 0], fnr=1 - points[rank, 1], cost=cost, **weights)
        for rank, cost in enumerate(expected_costs(points, percent, alarm, miss))
    }
    part = letters.pick_one(TEXT.best.ask, key, why, explain=TEXT.best.method, points=2, check=in_a_population)
    at_cost = partial(picture, points, [letters[rank] for rank in range(4)], percent, alarm)
    slider = qg.Slider(
        TEXT.setting, [miss * factor for factor in (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20)], at_cost, {miss: ""}
    )
    given = {"percent": percent, "alarm": alarm, "miss": miss}
    work = {"positives": percent / 100, "negatives": 1 - percent / 100}
    figure = qg.Figure([at_cost(miss, reveal=True)], TEXT.alt)
    return qg.Draft([part, calibrated_part(draw)], figure, given=given, work=work, explore=[slider], stem=TEXT.stem)


def in_a_population(shown: qg.Shown) -> qg.Computed:
    """Whole numbers of errors among a thousand samples."""
    positives = 10 * shown["percent"]
    (mark,) = shown.panel.find(qg.Points)
    totals = {}
    for name, (fpr, tpr) in zip(mark.names, mark.xy, strict=True):
        alarms = round(fpr * (1000 - positives))
        misses = positives - round(tpr * positives)
        totals[name] = alarms * shown["alarm"] + misses * shown["miss"]
    return qg.Computed(min(totals, key=totals.__getitem__))


def calibrated_part(draw: qg.Draw) -> qg.Ask:
    alarm, miss = draw.rng.choice(np.arange(1, 16), 2, replace=False).tolist()
    share = draw.pick([10, 20, 30, 40])
    weighted = alarm * (100 - share)
    mistaken = {"swapped": miss / (alarm + miss), "half": 0.5, "prior": weighted / (weighted + miss * share)}
    return qg.numeric(
        TEXT.calibrated.ask(alarm=alarm, miss=miss, share=share),
        alarm / (alarm + miss),
        slips={TEXT.calibrated[name]: value for name, value in mistaken.items()},
        explain=TEXT.calibrated.working(alarm=alarm, miss=miss),
        check=by_indifference,
    )


def by_indifference(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(brentq(lambda chance: shown["alarm"] * (1 - chance) - shown["miss"] * chance, 0, 1))
