"""The value of a policy in a grid world: one that is drawn as arrows, and the random one."""

from statistics import fmean

import numpy as np

import quizgen as qg
from quizgen.kit import answers, grids

from . import _grid
from ._grid import ARROWS, STEPS, Cell, Grid

TEXT = qg.Messages(
    "grid_policies",
    arrows={
        "stem": r"""An agent follows the policy $\pi$ shown by the arrows for ever, and each move works as intended. The number
            in a cell is the reward for any move that **leaves** that cell. The discount factor is $\gamma = {{ discount }}$.""",
        "alt": "A grid world with a reward and an arrow in each cell. One cell is named.",
        "ask": r"Compute $V^\pi(S)$ for the framed cell $S$.",
        "loop": r"""From $S$, the agent collects ${{ lead_in[0] }}$ and ${{ lead_in[1] }}$. It then goes back and forth between
            two cells, and collects ${{ loop[0] }}$ and ${{ loop[1] }}$ in turn. The value $v$ of the first of these cells
            satisfies $v = {{ loop[0] }} + \gamma \cdot {{ loop[1] | paren }} + \gamma^2 v$, so
            $$v = \frac{ {{ loop[0] }} + {{ discount }} \cdot {{ loop[1] | paren }} }{1 - {{ discount }}^2} = {{ value | dp(3) }}.$$""",
        "result": r"""The first reward is not discounted: $V^\pi(S) = {{ lead_in[0] }} + {{ discount }} \cdot {{ lead_in[1] | paren }} +
            {{ discount }}^2 \cdot {{ value | paren(3) }} = {{ answer }}$.""",
        "legend": "the loop",
        "slider": r"Discount factor $\gamma$",
    },
    random={
        "stem": r"""An agent in this grid world moves up, down, left or right. A move off the grid leaves it where it is. Every
            move earns the reward ${{ living }}$, the episode ends in a shaded cell, and the discount factor is
            $\gamma = {{ discount }}$. The cells show the rounded values $V^\pi$ of the uniformly random policy $\pi$.""",
        "alt": "A grid world with the value of each cell but one, which is named.",
        "ask": r"Compute $V^\pi(S)$ from the values shown.",
        "result": r"""The Bellman equation averages over the four moves. One of them leaves the agent in $S$, so the unknown
            value $v$ is on both sides:
            $$v = {{ living }} + \frac{ {{ discount }} }{4} (v {% for each in values %}{{ each | signed }}{% endfor %}).$$
            Solve for it:
            $$v = \frac{ {{ living }} + {{ discount / 4 }} \cdot {{ values | sum | paren }} }{1 - {{ discount / 4 }} } = {{ answer }}.$$""",
    },
    slip={
        "late": "Discounts the first reward as well.",
        "once": "Goes round the loop only once.",
        "every_step": r"Divides the loop's rewards by $1 - \gamma$, though a round takes two steps.",
        "no_delay": "Does not discount the value of the loop for the two moves that lead to it.",
        "best": "Takes the best move, though the policy is fixed.",
        "dropped": "Counts the move off the grid as leading to a value of 0.",
        "three": "Averages over the three neighbours only.",
        "no_reward": "Leaves out the reward.",
    },
)
DISCOUNT_STOPS = (0, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
TOLERANCE = 0.02
# Steps after which what is left of a discounted sum is negligible.
LONG_RUN = 200


def looping_policy(draw: qg.Draw, grid: Grid) -> tuple[dict[Cell, str], list[Cell]]:
    """A policy, and four cells on which it leads from the first to a loop between the last two."""
    route = [draw.pick(grid.cells)]
    while len(route) < 4:
        route.append(draw.pick(cell for cell in grid.neighbours(route[-1]) if cell not in route))
    targets = {cell: draw.pick(grid.neighbours(cell)) for cell in grid.cells}
    targets |= dict(zip(route, [*route[1:], route[2]], strict=True))
    return {cell: grid.move_between(cell, target) for cell, target in targets.items()}, route


def loop_frame(one: Cell, other: Cell) -> qg.Lines:
    size = (2, 1) if one[1] == other[1] else (1, 2)
    return grids.outline(*min(one, other), size, legend=TEXT.arrows.legend)


def arrows_draft(draw: qg.Draw) -> qg.Draft:
    grid = Grid(3, 4)
    policy, route = looping_policy(draw, grid)
    rewards = {cell: draw.pick([-4, -3, -2, -1, 1, 2, 3, 4, 5, 6]) for cell in grid.cells}
    discount = draw.per_entry([0.5, 0.8, 0.9])
    mdp = grid.process({}, discount)._replace(rewards=np.outer(list(rewards.values()), np.ones(len(STEPS))))
    actions = np.array([list(STEPS).index(move) for move in policy.values()])

    def values_at(discount: float) -> dict[Cell, float]:
        return dict(zip(grid.cells, mdp._replace(discount=discount).evaluated(actions), strict=True))

    values = values_at(discount)
    value = values[route[0]]
    of_loop = values[route[2]]
    answers.require_fraction(value)
    first, second, third, fourth = (rewards[cell] for cell in route)
    lead_in = first + discount * second
    one_round = third + discount * fourth
    slips = {
        TEXT.slip.late: discount * value,
        TEXT.slip.once: lead_in + discount**2 * one_round,
        TEXT.slip.every_step: lead_in + discount**2 * one_round / (1 - discount),
        TEXT.slip.no_delay: lead_in + of_loop,
    }
    loop = TEXT.arrows.loop(lead_in=[first, second], loop=[third, fourth], value=of_loop)
    working = qg.sentences(loop, TEXT.arrows.result(lead_in=[first, second], value=of_loop))
    part = qg.numeric(
        TEXT.arrows.ask, value, tolerance=TOLERANCE, slips=slips, explain=working, points=2, check=by_walking
    )

    def value_panel(discount: float) -> qg.Panel:
        texts = {cell: f"{each:z.1f}".replace("-", "−") for cell, each in values_at(discount).items()}
        return grid.panel(texts, {cell: ARROWS[move] for cell, move in policy.items()})

    texts = {cell: f"${rewards[cell]:+d}$ {ARROWS[move]}" for cell, move in policy.items()}
    panel = grid.panel(texts, {route[0]: "$S$"}, loop_frame(*route[2:]), framed=route[0])
    slider = qg.Slider(TEXT.arrows.slider, DISCOUNT_STOPS, value_panel, {discount: ""})
    figure = qg.Figure([panel], TEXT.arrows.alt)
    return qg.Draft([part], figure, given={"discount": discount}, stem=TEXT.arrows.stem, explore=[slider])


def by_walking(shown: qg.Shown) -> qg.Computed:
    drawn = _grid.read(shown)
    rewards = {cell: shown.numbers(text)[0] for cell, text in drawn.texts.items()}
    cell = drawn.cell_of("$S$")
    total = 0.0
    for step in range(LONG_RUN):
        total += shown["discount"] ** step * rewards[cell]
        cell = drawn.grid.after(cell, drawn.move_in(cell))
    return qg.Computed(total)


def random_draft(draw: qg.Draw) -> qg.Draft:
    grid = Grid(*draw.pick([(3, 4), (4, 4), (3, 5)]))
    terminals = {grid.cells[index]: 0.0 for index in draw.rng.choice(len(grid.cells), 2, replace=False)}
    discount = draw.per_entry([0.8, 0.9, 1.0])
    living = draw.pick([-1, -2, -3, -4, -5])
    exact = grid.process(terminals, discount, living).evaluated(np.full((len(grid.cells), len(STEPS)), 1 / len(STEPS)))
    values = dict(zip(grid.cells, exact.round(2) + 0.0, strict=True))
    cell = draw.pick(each for each in grid.cells if len(grid.neighbours(each)) == 3 and each not in terminals)
    around = np.array([values[each] for each in grid.neighbours(cell)])
    # From the printed values, so that their rounding cannot move the key away from what a student finds.
    share = discount / len(STEPS)
    value = (living + share * around.sum()) / (1 - share)
    answers.require_fraction(value, 1)
    nearest = min(abs(value - other) for each, other in values.items() if each != cell)
    qg.require(nearest > 0.15, "another cell shows the value")
    slips = {
        TEXT.slip.best: living + discount * around.max(),
        TEXT.slip.dropped: living + share * around.sum(),
        TEXT.slip.three: living + discount * around.mean(),
        TEXT.slip.no_reward: share * around.sum() / (1 - share),
    }
    working = TEXT.random.result(values=around)
    part = qg.numeric(TEXT.random.ask, value, decimals=1, slips=slips, explain=working, points=2, check=by_repeating)
    texts = {each: f"{other:.2f}".replace("-", "−") for each, other in values.items()} | {cell: "$S$"}
    figure = qg.Figure([grid.panel(texts, {}, terminals=terminals)], TEXT.random.alt)
    return qg.Draft([part], figure, given={"living": living, "discount": discount}, stem=TEXT.random.stem)


def by_repeating(shown: qg.Shown) -> qg.Computed:
    """Iterative policy evaluation, of the one cell."""
    drawn = _grid.read(shown)
    cell = drawn.cell_of("$S$")
    values = drawn.numbers | {cell: 0.0}
    for _ in range(LONG_RUN):
        values[cell] = fmean(
            shown["living"] + shown["discount"] * values[drawn.grid.after(cell, move)] for move in STEPS
        )
    return qg.Computed(values[cell])
