from itertools import combinations
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import marks

from ._outliers import Spot, scene, spots_on_paper
from ._refits import newcomer_part, rescaling_part

TEXT = qg.Messages(
    title="How a least-squares line reacts to changes",
    setting={
        "outside": """The line was fitted to the dots by ordinary least squares. The crosses A to D are not part of the
            data. Each part refers to this original fit.""",
        "inside": """The line was fitted by ordinary least squares to all the points, A to D included. Each part refers to this original fit.""",
    },
    hint="Each residual pulls on the line. The further the point is from the mean of the data, the more it turns it.",
    add={
        "increase": """One of A to D is added to the data. Which one would **increase** the slope most,
            taking its sign into account?""",
        "decrease": """One of A to D is added to the data. Which one would **decrease** the slope most,
            taking its sign into account?""",
    },
    remove={
        "increase": """One of A to D is removed from the data. Removing which one would **increase** the slope most,
            taking its sign into account?""",
        "decrease": """One of A to D is removed from the data. Removing which one would **decrease** the slope most,
            taking its sign into account?""",
    },
    lever=r"""
        A point shifts the line towards itself, and also turns it. The slope changes roughly in proportion to the
        point's residual times $x - \bar{x}$, and a positive product raises it.
    """,
    verdict={
        "add": """So look for a point that is both far out and well off the line, and whose product has the right
            sign: {{ key }}.""",
        "remove": """Removing a point takes its pull away, so look for the one that now pulls hardest **against** the
            change that is asked for: {{ key }}.""",
    },
    why={
        "opposite": r"Its residual times $x - \bar{x}$ is large but of the wrong sign, so the line would turn the other way.",
        "central": r"Its residual is the largest, but it lies so near $\bar{x}$ that the product is small.",
        "aligned": "It lies furthest out, but so close to the line that it hardly pulls.",
    },
    table="{{ table | table }}",
    heading={"point": "Point", "residual": "Residual", "product": "Product"},
    refit={"add": "fit with {{ key }}", "remove": "fit without {{ key }}"},
    prediction={
        "raised": """One of A to D is added to the data. For which of them would the refitted line predict a
            **higher** value at $x = {{ query }}$ (dotted)?""",
        "lowered": """One of A to D is added to the data. For which of them would the refitted line predict a
            **lower** value at $x = {{ query }}$ (dotted)?""",
    },
    seesaw=r"""
        A new point shifts the whole line a little towards itself, and also turns it about the mean of the data. On
        the point's own side of the mean, the two effects add up. On the other side they compete. If the new point
        has residual $r$ and the data's $x$ have variance $s^2$, the change in the prediction at $x_q$ has the sign of
        $$r \left(1 + \frac{(x - \bar{x})(x_q - \bar{x})}{s^2}\right).$$
        Here the bracket is zero at about $x = {{ turning_point | dp(1) }}$. For a point on that side that is even
        farther from the mean, the turn outweighs the shift, and the prediction moves the opposite way, like the other end of a seesaw.
    """,
    near={
        "above": "It lies above the line, on the same side of the mean as the dotted line, so the prediction rises.",
        "below": "It lies below the line, on the same side of the mean as the dotted line, so the prediction falls.",
    },
    central={
        "above": "It lies above the line, almost at the mean. It lifts the whole line, so the prediction rises.",
        "below": "It lies below the line, almost at the mean. It lowers the whole line, so the prediction falls.",
    },
    far={
        "above": "It lies above the line, far out on the other side of the mean. That end rises, so the prediction falls.",
        "below": "It lies below the line, far out on the other side of the mean. That end sinks, so the prediction rises.",
    },
)
# The ranges of a point's distances from the mean and from the line. The key is extreme in neither.
DISTANCES = {
    "key": ((4.0, 4.8), (1.8, 2.3)),
    "opposite": ((4.0, 4.8), (1.8, 2.3)),
    "aligned": ((5.4, 5.9), (0.2, 0.4)),
    "central": ((0.4, 0.7), (3.6, 4.2)),
}
# Towards the query from the mean. A point about one unit to the far side would leave the prediction as it is.
ARMS = (-5.4, -3.9, 0.0, 4.0)
FAR_ARMS = ARMS[:2]
# So far out that a point on the other side turns the line there by much more than it shifts it.
QUERY_ARM = 6
# In millimetres. A point this near to the mean is seen as lying at it.
AT_THE_MEAN = 2


def slope_form(draw: qg.Draw, ask: str) -> qg.Draft:
    direction = draw.key(["increase", "decrease"])
    turn = 1 if direction == "increase" else -1
    letters = qg.Candidates(draw, DISTANCES)
    # The three far points are never all on one side, where they would drag the mean out of the cloud.
    sides = [*draw.shuffled([1, -1, draw.key([1, -1])]), draw.key([1, -1])]
    pull = turn if ask == "add" else -turn
    spots = {}
    for (name, (arms, residuals)), side in zip(DISTANCES.items(), sides, strict=True):
        sign = side * (-pull if name == "opposite" else pull)
        spots[letters[name]] = Spot(side * draw.rng.uniform(*arms), sign * draw.rng.uniform(*residuals))
    drawn = scene(draw, spots, draw.per_entry([12, 16]), are_fitted=ask == "remove")

    refits = {letter: drawn.refit(letter) for letter in drawn.outliers}
    best = max(DISTANCES, key=lambda name: turn * refits[letters[name]].slope)
    qg.require(best == "key", "another point turns the line further")
    key = letters[best]
    explain = qg.paragraphs(qg.sentences(TEXT.lever, TEXT.verdict[ask](key=key)), TEXT.table)
    choice = letters.pick_one(TEXT[ask][direction], best, TEXT.why, explain=explain, check=by_leverage)
    rescaling, wording = rescaling_part(draw, drawn.data, drawn.line, drawn.mean_x)

    table = [[TEXT.heading.point, TEXT.heading.residual, r"$x - \bar{x}$", TEXT.heading.product]]
    for letter, (x, y) in drawn.outliers.items():
        residual = y - drawn.line.at(x)
        arm = x - drawn.mean_x
        table.append([letter, f"{residual:.1f}", f"{arm:.1f}", f"{residual * arm:.2f}"])
    # For an instructor's own wording.
    wording |= {"w": drawn.line.slope, "b": drawn.line.intercept, "value": round(rescaling.unrounded, 2)}
    new_line = marks.regression_line(
        drawn.view, *refits[key], role="dashed", legend=TEXT.refit[ask](key=key), reveal=True
    )
    return qg.Draft(
        [choice, rescaling],
        drawn.figure(new_line),
        work={"table": table, **wording},
        explore=[drawn.slider(key)],
        stem=TEXT.setting.outside if ask == "add" else TEXT.setting.inside,
    )


def by_leverage(shown: qg.Shown) -> qg.Seen:
    sign = 1 if shown.part.prompt in (TEXT.add.increase, TEXT.remove.decrease) else -1
    pulls = {letter: sign * spot.arm * spot.residual for letter, spot in spots_on_paper(shown.panel).items()}
    *_, rival, best = sorted(pulls, key=pulls.__getitem__)
    return qg.Seen(best, qg.Margin("residual times arm, ratio", pulls[best] / max(pulls[rival], 1), 2.5, most=6))


def prediction_form(draw: qg.Draw) -> qg.Draft:
    direction = draw.key(["raised", "lowered"])
    wanted = 1 if direction == "raised" else -1
    side = draw.key([1, -1])
    letters = qg.Candidates(draw, ARMS)
    # Ticking just the far pair, or just the other, would put all crosses on one side of the line, which is a giveaway.
    choices = [arms for arms in combinations(ARMS, draw.per_entry([2, 3])) if arms not in (FAR_ARMS, ARMS[2:])]
    planned = draw.key(choices)
    spots = {}
    why = {}
    for arm in ARMS:
        effect = wanted if arm in planned else -wanted
        residual = (-effect if arm in FAR_ARMS else effect) * draw.rng.uniform(2.2, 3.6)
        spots[letters[arm]] = Spot(side * (arm + draw.rng.uniform(-0.2, 0.2)), residual)
        place = TEXT.far if arm in FAR_ARMS else TEXT.near if arm else TEXT.central
        why[arm] = place["above" if residual > 0 else "below"]
    # With the newcomer of the second part, there are ten to divide by.
    drawn = scene(draw, spots, 9, are_fitted=False)

    query = drawn.mean_x + side * QUERY_ARM
    key = [arm for arm in ARMS if wanted * (drawn.refit(letters[arm]).at(query) - drawn.line.at(query)) > 0]
    seesaw = TEXT.seesaw(turning_point=drawn.mean_x - drawn.data[:, 0].var() / (query - drawn.mean_x))
    ticking = letters.pick_all(TEXT.prediction[direction](query=query), key, why, explain=seesaw, check=by_seesaw)
    newcomer = newcomer_part(draw, drawn.data, drawn.line, drawn.mean_x)
    dotted = qg.Lines([[(query, end) for end in drawn.view.ylim]], "dotted")
    farthest = letters[min(planned)]
    refit = drawn.refit(farthest)
    new_line = marks.regression_line(
        drawn.view, *refit, role="dashed", legend=TEXT.refit.add(key=farthest), reveal=True
    )
    figure = drawn.figure(dotted, new_line)
    return qg.Draft([ticking, newcomer], figure, explore=[drawn.slider(farthest)], stem=TEXT.setting.outside)


def by_seesaw(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    wanted = 1 if shown.part.prompt.name == "raised" else -1
    side = np.sign(shown["query"] - panel.points()[:, 0].mean())
    spots = spots_on_paper(panel)
    opposed = {letter: -side * spot.arm for letter, spot in spots.items() if side * spot.arm < -AT_THE_MEAN}
    ticked = [letter for letter, spot in spots.items() if (wanted * spot.residual > 0) != (letter in opposed)]
    off_the_line = min(abs(spot.residual) for spot in spots.values())
    beyond_the_mean = min(opposed.values())
    return qg.Seen(ticked, qg.Margin("mm off the line", off_the_line, 6), qg.Margin("mm of arm", beyond_the_mean, 15))


@qg.question_type("ols.perturb", TEXT, minutes=4, deep=["prediction"])
def perturb(draw: qg.Draw, *, ask: Literal["add", "remove", "prediction"]) -> qg.Draft:
    return prediction_form(draw) if ask == "prediction" else slope_form(draw, ask)
