"""Q-learning from an empty table along one route through a grid, where the reward travels back a step per episode."""

from itertools import pairwise

import numpy as np
from scipy.stats import binom

import quizgen as qg
from quizgen.kit import Floats, answers

from . import _episodes, _grid
from ._episodes import Step
from ._grid import ARROWS, Grid

TEXT = qg.Messages(
    "repeated_route",
    stem="""An agent walks from $S$ along the arrows. The move that enters the shaded cell earns the reward shown there and
        ends the episode, and all other moves earn 0. The agent takes this route in each of {{ episodes }} episodes, and
        makes a tabular Q-learning update after every move. All Q-values start at 0.""",
    alt="A grid world with a route of arrows from a named cell to a terminal cell with a reward.",
    slider="Episodes",
    ask="After these episodes, what is the Q-value of the move shown in cell $T$?",
    rule=r"""Each move takes its Q-value a share $\rate$ of the way to the target $r + \gamma \max_{a'} Q(s', a')$. A cell is
        updated before the one that follows it, so its target has the value from the previous episode. The reward therefore
        travels back by one cell per episode.

        {{ rows | table }}""",
    heading={"episode": "After episode", "own": "Move from $T$", "next": "Next move", "third": "Move after that"},
    result=r"""The last update in $T$ is ${{ old }} + {{ rate }} \cdot ({{ discount }} \cdot {{ later }} - {{ old }}) = {{ answer }}$.""",
    slip={
        "backwards": "Lets the reward travel back along the whole route within one episode.",
        "converged": "Gives the value to which Q-learning would converge on this route.",
        "undiscounted": "Does not discount.",
        "rate": "Gives the weight of the learning rate to the old value, and not to the target.",
        "unreached": "Assumes that only the move that earns the reward is updated.",
    },
)
MOVES = 5


def history(reward: float, episodes: int, rate: float, discount: float, backwards: bool = False) -> Floats:
    """The Q-values of the route's moves: a row for the start, and one after each episode."""
    steps = [*(Step(place, 0, 0, place + 1) for place in range(MOVES - 1)), Step(MOVES - 1, 0, reward, None)]
    order = slice(None, None, -1 if backwards else 1)
    updates = _episodes.replay(np.zeros((MOVES, 1)), steps[order] * episodes, rate, discount)
    return np.vstack([np.zeros(MOVES), np.reshape([update.new for update in updates], (episodes, MOVES))[:, order]])


def draft(draw: qg.Draw, rate: float, discount: float) -> qg.Draft:
    grid = Grid(3, 4)
    route = [draw.pick(grid.cells)]
    while len(route) <= MOVES:
        free = [cell for cell in grid.neighbours(route[-1]) if cell not in route]
        qg.require(free, "the route runs into itself")
        route.append(draw.pick(free))
    # How many moves before the end the asked one is, and the number of episodes.
    distance, episodes = draw.per_entry([(2, 3), (3, 4)])
    reward = draw.pick(range(10, 101, 2))
    place = MOVES - distance
    values = history(reward, episodes, rate, discount)
    value = values[-1, place]
    answers.require_fraction(value)
    slips = {
        TEXT.slip.backwards: history(reward, episodes, rate, discount, backwards=True)[-1, place],
        TEXT.slip.converged: reward * discount ** (distance - 1),
        TEXT.slip.undiscounted: history(reward, episodes, rate, 1)[-1, place],
        TEXT.slip.rate: history(reward, episodes, 1 - rate, discount)[-1, place],
        TEXT.slip.unreached: 0,
    }
    header = [TEXT.heading[name] for name in TEXT.heading][: distance + 1]
    rows = [header, *([number, *values[number, place:]] for number in range(1, episodes))]
    working = qg.paragraphs(TEXT.rule(rows=rows), TEXT.result(old=values[-2, place], later=values[-2, place + 1]))
    part = qg.numeric(TEXT.ask, value, tolerance=0.02, slips=slips, explain=working, points=2, check=by_counting)

    arrows = {cell: ARROWS[grid.move_between(cell, target)] for cell, target in pairwise(route)}
    goal = {route[-1]: f"+{reward}"}

    def after(count: int) -> qg.Panel:
        learnt = {
            cell: f"{each:.2f}" for cell, each in zip(route, history(reward, count, rate, discount)[-1], strict=False)
        }
        return grid.panel(learnt | goal, arrows, terminals=goal)

    named = {cell: f"${name}$ {arrows[cell]}" for cell, name in [(route[0], "S"), (route[place], "T")]}
    panel = grid.panel(arrows | named | goal, {}, terminals=goal)
    return qg.Draft(
        [part],
        qg.Figure([panel], TEXT.alt),
        given={"episodes": episodes, "rate": rate, "discount": discount},
        stem=qg.sentences(TEXT.stem, _episodes.TEXT.rates),
        explore=[qg.Slider(TEXT.slider, [1, 2, 3, 4, 5, 6, 8, 12, 30], after, {episodes: ""})],
    )


def by_counting(shown: qg.Shown) -> qg.Computed:
    """In closed form: the limit, times the chance of at least `distance` successes in as many trials as episodes."""
    drawn = _grid.read(shown)
    cell = drawn.cell_of("$T$")
    distance = 0
    while cell not in drawn.numbers:
        cell = drawn.grid.after(cell, drawn.move_in(cell))
        distance += 1
    share = binom.sf(distance - 1, shown["episodes"], shown["rate"])
    return qg.Computed(drawn.numbers[cell] * shown["discount"] ** (distance - 1) * share)
