from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Ints, answers

from . import _diagram, _grid_policies
from ._diagram import ACTIONS, STATES
from ._mdp import Mdp

TEXT = qg.Messages(
    title="The value of a policy",
    stem=r"""The policy $\pi$ takes $a_{{ policy[0] }}$ in $s_1$, $a_{{ policy[1] }}$ in $s_2$ and $a_{{ policy[2] }}$ in $s_3$.""",
    known=r"Its values in these states are ${{ values | vec(1) }}$, rounded to one decimal.",
    hint="Write the Bellman equation for the actions that the policy takes. A state's own value can be on both sides.",
    value={
        "ask": r"Compute $V^\pi(s_{{ state }})$ for an infinite horizon.",
        "method": r"""The policy is fixed, so the Bellman equations have no maximum, and are linear. Write $v_i$ for $V^\pi(s_i)$,
            and solve them one at a time, starting with the state that the policy never leaves.""",
        "kept": r"""$$v_{{ state }} = {{ reward }} + {{ discount }}\,v_{{ state }} \quad\Rightarrow\quad
            v_{{ state }} = \frac{ {{ reward }} }{1 - {{ discount }} } = {{ value }}$$""",
        "looping": r"""$$v_{{ state }} = {{ reward }} + {{ discount }}\,({{ stay }}\,v_{{ state }} + {{ leave }}\,v_{{ target }})
            \quad\Rightarrow\quad v_{{ state }} = \frac{ {{ reward }} + {{ discount }} \cdot {{ leave }} \cdot {{ later | paren }} }{1 -
            {{ discount }} \cdot {{ stay }} } = {{ value | dp(3) }}$$""",
        "result": r"""$$v_{{ state }} = {{ reward }} + {{ discount }} \cdot ({{ chances | products(values, 3) }}) = {{ answer }}$$""",
    },
    improve={
        "ask": r"""One step of policy improvement is applied to $\pi$. Which action does the new policy take in each state? A
            letter may be used more than once.""",
        "rule": r"""The new policy is greedy with respect to $V^\pi$. In each state it takes the action with the larger $Q$, which
            is the reward plus the discounted expectation of $V^\pi$ at the next state.""",
        "best": "For the action of the old policy, $Q$ is the old value again, up to rounding.",
    },
    slip={
        "optimal": "Takes the best action in each state, though the policy is fixed.",
        "late": "Discounts the first reward as well.",
        "short": "Looks only one step beyond the first reward.",
        "constant": "Counts the first reward for ever, as if the agent stayed where it is.",
    },
)
# Admits values that were rounded to two decimals on the way.
TOLERANCE = 0.03


def solvable_in_turn(draw: qg.Draw, order: list[int]) -> tuple[Mdp, Ints]:
    """Under the policy, the first state leads to the other two, the second to itself or the third, and that to itself."""
    first, second, third = order
    certain = {first: first, second: first, third: third}
    mdp = _diagram.sample(draw, [certain[state] for state in range(STATES)])
    policy = mdp.moves.max(axis=2).argmin(axis=1)
    policy[third] = 1 - policy[third]
    return mdp, policy


def evaluation(draw: qg.Draw) -> tuple[Mdp, Ints, qg.Ask]:
    order = draw.shuffled(range(STATES))
    first, second, third = order
    mdp, policy = solvable_in_turn(draw, order)
    moves = mdp.moves[range(STATES), policy]
    rewards = mdp.rewards[range(STATES), policy]
    values = mdp.evaluated(policy)
    answers.require_fraction(values[first])
    slips = {
        TEXT.slip.optimal: mdp.optimal()[first],
        TEXT.slip.late: mdp.discount * values[first],
        TEXT.slip.short: rewards[first] + mdp.discount * moves[first] @ rewards,
        TEXT.slip.constant: rewards[first] / (1 - mdp.discount),
    }
    text = TEXT.value
    kept = text.kept(state=third + 1, reward=rewards[third], value=values[third])
    looping = text.looping(state=second + 1, reward=rewards[second], value=values[second])
    looping = looping(stay=moves[second, second], leave=moves[second, third], target=third + 1, later=values[third])
    result = text.result(
        state=first + 1, reward=rewards[first], chances=moves[first, order[1:]], values=values[order[1:]]
    )
    part = qg.numeric(
        text.ask(state=first + 1),
        values[first],
        tolerance=TOLERANCE,
        slips=slips,
        explain=qg.sentences(text.method, kept, looping, result),
        points=3,
        check=by_the_series,
    )
    return mdp, policy, part


def by_the_series(shown: qg.Shown) -> qg.Computed:
    """Adds up the discounted expected reward of each step."""
    drawn = _diagram.read(shown)
    policy = [action - 1 for action in shown["policy"]]
    chances = {shown["state"] - 1: 1.0}
    total = 0.0
    for step in range(_grid_policies.LONG_RUN):
        total += drawn.discount**step * sum(
            each * drawn.rewards[state, policy[state]] for state, each in chances.items()
        )
        following = dict.fromkeys(range(STATES), 0.0)
        for state, action, target, chance in drawn.arrows:
            if action == policy[state]:
                following[target] += chances.get(state, 0) * chance
        chances = following
    return qg.Computed(total)


def improvement(draw: qg.Draw) -> qg.Draft:
    mdp = _diagram.sample(draw)
    policy = draw.rng.integers(ACTIONS, size=STATES)
    values = mdp.evaluated(policy).round(1)
    improved = mdp.backup(values).argmax(axis=1)
    shortcuts = [policy, 1 - policy, mdp.rewards.argmax(axis=1), (mdp.moves @ values).argmax(axis=1)]
    qg.require(not any(np.array_equal(improved, each) for each in shortcuts), "a shortcut gives the new policy")
    lines = [_diagram.backup_line(mdp, values, state, action) for state, action in np.ndindex(STATES, ACTIONS)]
    working = qg.sentences(TEXT.improve.rule, *lines, TEXT.improve.best)
    part = _diagram.choice_of_actions(TEXT.improve.ask, improved, explain=working, points=2, check=by_looking_ahead)
    given = {"discount": mdp.discount, "policy": policy + 1, "values": values}
    stem = qg.paragraphs(_diagram.TEXT.stem, qg.sentences(TEXT.stem, TEXT.known))
    return qg.Draft([part], _diagram.figure(mdp), given=given, stem=stem)


def by_looking_ahead(shown: qg.Shown) -> qg.Computed:
    drawn = _diagram.read(shown)
    later = shown["values"].__getitem__
    return _diagram.best_actions(
        [[drawn.action_value(state, action, later) for action in range(ACTIONS)] for state in range(STATES)]
    )


@qg.question_type("rl.policy-value", TEXT, style="calculation", difficulty="medium", minutes=6)
def policy_value(draw: qg.Draw, *, ask: Literal["diagram", "improve", "grid", "random"]) -> qg.Draft:
    if ask == "improve":
        return improvement(draw)
    if ask == "grid":
        return _grid_policies.arrows_draft(draw)
    if ask == "random":
        return _grid_policies.random_draft(draw)
    mdp, policy, part = evaluation(draw)
    given = {"discount": mdp.discount, "policy": policy + 1}
    return qg.Draft([part], _diagram.figure(mdp), given=given, stem=qg.paragraphs(_diagram.TEXT.stem, TEXT.stem))
