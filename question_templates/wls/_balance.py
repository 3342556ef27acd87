"""A part on the condition that a weighted fit meets: its weighted residuals add up to zero."""

import quizgen as qg
from quizgen.kit import regression

TEXT = qg.Messages(
    "wls_balance",
    ask="""In another problem, a line with an intercept minimises a weighted sum of squared residuals. There are
        {{ count }} points of weight {{ known }}, whose mean residual is ${{ residual }}$, and {{ rest }} points of weight
        {{ other }}. What is the mean residual of those {{ rest }} points?""",
    working=r"""
        At the minimum, the derivative of the cost with respect to the intercept is zero, so the weighted residuals add
        up to zero. The second group must cancel the first, which requires a mean residual of
        $$-\frac{ {{ count }} \cdot {{ known }} \cdot {{ residual | paren }} }{ {{ rest }} \cdot {{ other }} }
        = {{ answer }}.$$
    """,
    unweighted=r"""Lets the plain residuals add up to zero, as in ordinary least squares:
        $-{{ count }} \cdot {{ residual | paren }} / {{ rest }} = {{ answer }}$.""",
    uncounted=r"""Balances one point against one, and leaves out the sizes of the groups:
        $-{{ known }} \cdot {{ residual | paren }} / {{ other }} = {{ answer }}$.""",
    same_side=r"""Puts both groups on the same side of the line:
        $\frac{ {{ count }} \cdot {{ known }} \cdot {{ residual | paren }} }{ {{ rest }} \cdot {{ other }} } = {{ answer }}$.""",
    equal_costs=r"""Lets both groups add the same amount to the cost:
        $-{{ residual | paren }} \cdot \sqrt{\frac{ {{ count }} \cdot {{ known }} }{ {{ rest }} \cdot {{ other }} } }
        = {{ answer }}$.""",
)
# The ratio of the groups' total weights. Beyond it, one of the mean residuals is implausibly large.
MOST_LOPSIDED = 5


def balance_part(draw: qg.Draw) -> tuple[qg.Ask, dict[str, float]]:
    """The part, and its answer for an instructor's own wording."""
    count, rest = draw.rng.choice([3, 4, 5, 6, 8, 10], 2, replace=False).tolist()
    known, other = draw.rng.choice([2, 3, 4, 5, 8], 2, replace=False).tolist()
    residual = draw.key([1, -1]) * draw.pick(range(4, 25)) / 10
    leverage = count * known / (rest * other)
    qg.require(1 / MOST_LOPSIDED <= leverage <= MOST_LOPSIDED, "one group dwarfs the other")
    balancing = -residual * leverage
    qg.require(round(balancing, 2) % 1, "a whole answer is easier than other papers have")

    values = {"count": count, "rest": rest, "known": known, "other": other, "residual": residual}
    slips = {
        TEXT.unweighted(**values): -residual * count / rest,
        TEXT.uncounted(**values): -residual * known / other,
        TEXT.same_side(**values): residual * leverage,
        TEXT.equal_costs(**values): -residual * leverage**0.5,
    }
    part = qg.numeric(TEXT.ask(**values), balancing, slips=slips, explain=TEXT.working(**values), check=by_an_example)
    return part, {"matching": balancing}


def by_an_example(shown: qg.Shown) -> qg.Computed:
    """Fits two such groups, level and centred on x = 0, and scales the heights to give the printed residual."""
    count = shown["count"]
    rest = shown["rest"]
    xs = [*range(1 - count, count, 2), *range(1 - rest, rest, 2)]
    ys = [1] * count + [0] * rest
    weights = [shown["known"]] * count + [shown["other"]] * rest
    _, height = regression.solve_exactly(xs, ys, weights)
    return qg.Computed(-height * shown["residual"] / (1 - height))
