"""The most probable path of a hidden Markov model."""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

import quizgen as qg

from . import _all_paths, _chains
from ._chains import STATES, Hmm, in_full

TEXT = qg.Messages(
    "hmm_decoding",
    ask="Which sequence of states $z_1, z_2, z_3$ is the most probable, given the observations?",
    path="${{ path | join(', ') }}$",
    method=r"""The Viterbi algorithm keeps, for each state, the joint probability $\delta_t$ of the best path that ends
        there. Each step takes the larger of the two ways in, and multiplies it by the emission probability.""",
    first=r"$$\delta_1({{ state }}) = {{ start }} \cdot {{ emit }} = {{ value }}$$",
    step=r"""$$\delta_{{ time }}({{ state }}) = \max({{ before[0] }} \cdot {{ moves[0] }},\ {{ before[1] }} \cdot {{ moves[1] }})
        \cdot {{ emit }} = {{ value }}$$""",
    back=r"""Now trace back. The larger $\delta_3$ is that of ${{ path[2] }}$. Its best way in came from ${{ path[1] }}$ at step 2,
        and the best way into that came from ${{ path[0] }}$ at step 1.""",
    joint="Its joint probability with the observations is {{ value }}.",
    shortcut={
        "emissions": "It takes the state that is most likely to emit each symbol, and ignores the transitions.",
        "greedy": "It takes the best next state at each step, and never revises a choice.",
    },
)
# The least ratio of the best path's probability to that of the next.
CLEAR_LEAD = 1.1


def greedy_path(model: Hmm, seen: Sequence[int]) -> tuple[int, ...]:
    path: list[int] = []
    for symbol in seen:
        arrivals = model.moves[path[-1]] if path else model.start
        path.append(int((arrivals * model.emits[:, symbol]).argmax()))
    return tuple(path)


def working(model: Hmm, seen: Sequence[int]) -> str:
    lines = _chains.recursion_lines(model, seen, np.max, TEXT)
    back = TEXT.back(path=[STATES[state] for state in model.best_path(seen)])
    return qg.sentences(TEXT.method, *lines, back)


def leading_to(draw: qg.Draw, model: Hmm, best: tuple[int, ...]) -> tuple[Hmm, tuple[int, ...]]:
    """A naming of the states, and observations, for which `best` is the best path though neither shortcut finds it."""
    fitting = [
        (named, seen)
        for named in (model, model.renamed())
        for seen in product(range(len(_chains.SYMBOLS)), repeat=len(best))
        if best not in shortcuts(named, seen).values() and named.best_path(seen) == best
    ]
    qg.require(fitting, "no observations need the whole recursion to find this path")
    return draw.pick(fitting)


def shortcuts(model: Hmm, seen: Sequence[int]) -> dict[str, tuple[int, ...]]:
    return {"emissions": tuple(model.emits[:, seen].argmax(axis=0).tolist()), "greedy": greedy_path(model, seen)}


def part(model: Hmm, seen: Sequence[int]) -> qg.Ask:
    """All eight paths are offered, so that the choice among them gives nothing away."""
    tempting = shortcuts(model, seen)
    options = {}
    for path in product(range(len(STATES)), repeat=len(seen)):
        remarks = [TEXT.shortcut[name] for name, found in tempting.items() if found == path]
        options[option(path)] = qg.sentences(TEXT.joint(value=in_full(prod(model.factors(path, seen)))), *remarks[:1])
    key = option(model.best_path(seen))
    return qg.choice(TEXT.ask, options, key, explain=working(model, seen), points=3, shuffle=False, check=by_all_paths)


def option(path: Sequence[int]) -> str:
    return str(TEXT.path(path=[STATES[state] for state in path]))


def by_all_paths(shown: qg.Shown) -> qg.Computed:
    joint = _all_paths.all_paths(shown, shown["seen"])
    *_, second, best = sorted(joint, key=joint.__getitem__)
    lead = qg.Margin("ratio of the two best paths' probabilities", joint[best] / joint[second], CLEAR_LEAD)
    return qg.Computed(TEXT.path(path=list(best)), lead)
