"""Experience as a chain of steps: learning from it, drawing it, and reading it back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, diagrams

TEXT = qg.Messages(
    "episodes",
    state="$s_{{ state }}$",
    action="$a_{{ action }}$",
    reward="$r = {{ reward }}$",
    step="$a_{{ action }}$, $r = {{ reward }}$",
    end="end",
    rates=r"The learning rate is $\rate = {{ rate }}$, and the discount factor is $\gamma = {{ discount }}$.",
)
# In millimetres.
PITCH = 30


class Step(NamedTuple):
    """States and actions count from 0. `target` is None if the episode ends, and `following` is the action taken there."""

    state: int
    action: int
    reward: float
    target: int | None
    following: int = 0


class Update(NamedTuple):
    step: Step
    old: float
    later: float
    new: float


def replay(
    table: Floats, steps: Sequence[Step], rate: float, discount: float, on_policy: bool = False, stale: bool = False
) -> list[Update]:
    """Q-learning, or SARSA if `on_policy`. With one action per state, both are TD(0). `stale` is a slip: targets use the first table."""
    current = table.astype(float)
    for_targets = table if stale else current
    updates = []
    for step in steps:
        row = np.zeros(table.shape[1]) if step.target is None else for_targets[step.target]
        old = current[step.state, step.action]
        later = row[step.following] if on_policy else row.max()
        current[step.state, step.action] += rate * (step.reward + discount * later - old)
        updates.append(Update(step, old, later, current[step.state, step.action]))
    return updates


def chain(steps: Sequence[Step], has_actions: bool) -> qg.Panel:
    states = [steps[0].state, *(step.target for step in steps)]
    nodes = [
        qg.Node(str(place), TEXT.end, "box") if state is None else qg.Node(str(place), TEXT.state(state=state + 1))
        for place, state in enumerate(states)
    ]
    texts = [
        TEXT.step(action=step.action + 1, reward=step.reward) if has_actions else TEXT.reward(reward=step.reward)
        for step in steps
    ]
    edges = [qg.Edge(str(place), str(place + 1), text) for place, text in enumerate(texts)]
    return diagrams.placed(nodes, edges, {node.id: (PITCH * place, 0) for place, node in enumerate(nodes)}, (7, 7))


def read(panel: qg.Panel) -> tuple[list[int], list[int], list[int]]:
    """The states, actions and rewards in order, as printed. The end of an episode is state 0."""
    drawn = diagrams.Structure.of(panel.marks)
    nodes = [getattr(node.text, "values", {}) for node in drawn.nodes.values()]
    edges = [getattr(edge.text, "values", {}) for edge in drawn.edges]
    return (
        [each.get("state", 0) for each in nodes],
        [each.get("action", 1) for each in edges],
        [each["reward"] for each in edges],
    )
