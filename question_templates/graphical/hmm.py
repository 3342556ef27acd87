from collections.abc import Sequence
from math import prod
from typing import Literal, SupportsFloat

import numpy as np

import quizgen as qg

from . import _all_paths, _chains, _decoding
from ._chains import STATES, SYMBOLS, Hmm, in_full, normalised

TEXT = qg.Messages(
    title="Inference in a hidden Markov model",
    stem=r"""A hidden Markov model has the states $U$ and $V$. At each step $t$, the state $z_t$ emits one of the symbols $p$,
        $q$ and $r$ as the observation $x_t$. The first state has $P(z_1 = U) = {{ start[0] }}$ and
        $P(z_1 = V) = {{ start[1] }}$.""",
    seen="""The observations are
        {% for symbol in seen %}$x_{{ loop.index }} = {{ symbol }}${{ "." if loop.last else "," }} {% endfor %}""",
    hint="Go one step at a time, and keep one number for each state: first the transition, then the emission.",
    alt="A state diagram with transition probabilities, and a table of emission probabilities.",
    caption={"moves": "Transition probabilities", "emits": "Emission probabilities"},
    forward={
        "method": r"""The forward variable $\alpha_t$ is the joint probability of a state and the observations up to
            step $t$. Each step adds up the ways into a state, and multiplies by its emission probability.""",
        "first": r"$$\alpha_1({{ state }}) = {{ start }} \cdot {{ emit }} = {{ value }}$$",
        "step": r"""$$\alpha_{{ time }}({{ state }}) = ({{ before | products(moves) }}) \cdot {{ emit }} =
            {{ value }}$$""",
    },
    filtering={
        "ask": r"Compute $P(z_2 = {{ state }} \mid x_1, x_2)$.",
        "result": r"Normalise: $$\frac{ {{ own }} }{ {{ weights | terms }} } = {{ answer }}.$$",
    },
    prediction={
        "ask": r"Compute $P(x_3 = {{ symbol }} \mid x_1, x_2)$.",
        "result": r"""Take the filtered distribution ${{ belief | vec(3) }}$ through one transition, which gives
            ${{ ahead | vec(3) }}$ for $z_3$. Weight the emission probabilities by it:
            ${{ emits | products(ahead, 3) }} = {{ answer }}$.""",
    },
    path={
        "ask": "What is the joint probability of these observations and the sequence of states ${{ path | join(', ') }}$?",
        "result": r"""Multiply the probability of the first state by that of each emission and transition in turn:
            ${{ factors | join(" \\cdot ") }} = {{ answer }}$.""",
    },
    likelihood={
        "ask": "Compute the likelihood $P(x_1, x_2, x_3)$.",
        "result": "Sum over the last state: ${{ weights | terms }} = {{ answer }}$.",
    },
    smoothing={
        "ask": r"Compute $P(z_2 = {{ state }} \mid x_1, x_2, x_3)$.",
        "method": r"The backward variable $\beta_2$ is the probability of the later observation, given the state.",
        "step": r"$$\beta_2({{ state }}) = {{ moves | products(emits) }} = {{ value }}$$",
        "result": r"""Multiply $\alpha_2$ by $\beta_2$, and normalise:
            $$\frac{ {{ own[0] }} \cdot {{ own[1] }} }{ {{ alphas | products(betas) }} } = {{ answer }}.$$""",
    },
    stationary={
        "ask": "In the long run, what fraction of the observations equal ${{ symbol }}$?",
        "result": r"""The distribution of the state tends to the stationary one, $\pi$, whatever the start. Under it, the flows
            between the states balance: ${{ leaving[0] }}\,\pi_U = {{ leaving[1] }}\,\pi_V$. So $\pi$ is proportional to
            ${{ weights | vec }}$. Weight the emission probabilities by it:
            $$\frac{ {{ weights | products(emits) }} }{ {{ weights | terms }} } = {{ answer }}.$$""",
    },
    slip={
        "transposed": "Reads the transitions against the direction of their arrows.",
        "unnormalised": "Does not divide by the probability of the observations.",
        "latest": "Uses only the observation at that step, and not the earlier one.",
        "filtered": "Ignores the later observation, which is filtering and not smoothing.",
        "no_move": "Leaves out the transition to the next step.",
        "certain": "Treats the more probable state as certain.",
        "no_start": "Leaves out the probability of the first state.",
        "no_moves": "Multiplies only the emission probabilities, which conditions on the states.",
        "no_emissions": "Leaves out the emission probabilities.",
        "best_path": "Takes the probability of the best path alone.",
        "independent": "Multiplies the observations' marginal probabilities, as if they were independent.",
        "start": "Weights the states as at the first step.",
        "equal": "Weights the two states equally.",
        "swapped": "Gives more weight to the state that is left more readily.",
    },
)
# Admits intermediate results that were rounded to four decimals.
SMALL_TOLERANCE = 0.0003


def forward_working(model: Hmm, seen: Sequence[int]) -> str:
    return qg.sentences(TEXT.forward.method, *_chains.recursion_lines(model, seen, np.sum, TEXT.forward))


def worded(**slips: SupportsFloat) -> dict[str, float]:
    return {TEXT.slip[name]: float(value) for name, value in slips.items()}


def filtering(model: Hmm, seen: Sequence[int], state: int) -> qg.Ask:
    weights = model.forward(seen)[-1]
    slips = worded(
        transposed=model.transposed().filtered(seen)[-1, state],
        unnormalised=weights[state],
        latest=normalised(model.start @ model.moves * model.emits[:, seen[-1]])[state],
    )
    working = qg.sentences(forward_working(model, seen), TEXT.filtering.result(own=weights[state], weights=weights))
    prompt = TEXT.filtering.ask(state=STATES[state])
    value = model.filtered(seen)[-1, state]
    return qg.numeric(
        prompt, value, slips=slips, name="filtered", explain=working, points=2, check=_all_paths.state_by_all_paths
    )


def prediction(model: Hmm, seen: Sequence[int], state: int, symbol: int) -> qg.Ask:
    """It builds on the filtered probability of `state`."""
    belief = model.filtered(seen)[-1]
    emits = model.emits[:, symbol]
    ahead = belief @ model.moves
    slips = worded(no_move=belief @ emits, certain=model.moves[belief.argmax()] @ emits)
    prompt = TEXT.prediction.ask(symbol=SYMBOLS[symbol])
    working = TEXT.prediction.result(
        belief=belief, ahead=ahead, emits=emits, own=model.moves[state], other=model.moves[1 - state]
    )
    return qg.numeric(
        prompt,
        ahead @ emits,
        slips=slips,
        follows="filtered * dot(own, emits) + (1 - filtered) * dot(other, emits)",
        explain=working,
        check=_all_paths.symbol_by_all_paths,
    )


def one_path(model: Hmm, seen: Sequence[int], path: Sequence[int]) -> qg.Ask:
    factors = model.factors(path, seen)
    qg.require(prod(factors) > 0.002, "the path is very unlikely")
    slips = worded(no_start=prod(factors[1:]), no_moves=prod(factors[1::2]), no_emissions=prod(factors[::2]))
    prompt = TEXT.path.ask(path=[STATES[state] for state in path])
    working = TEXT.path.result(factors=factors)
    return qg.numeric(prompt, prod(factors), decimals=4, slips=slips, explain=working, check=_all_paths.path_among_all)


def likelihood(model: Hmm, seen: Sequence[int]) -> qg.Ask:
    weights = model.forward(seen)[-1]
    states = [model.start @ np.linalg.matrix_power(model.moves, step) for step in range(len(seen))]
    slips = worded(
        transposed=model.transposed().forward(seen)[-1].sum(),
        best_path=model.forward(seen, np.max)[-1].max(),
        independent=prod(each @ model.emits[:, symbol] for each, symbol in zip(states, seen, strict=True)),
    )
    return qg.numeric(
        TEXT.likelihood.ask,
        weights.sum(),
        decimals=4,
        tolerance=SMALL_TOLERANCE,
        slips=slips,
        explain=qg.sentences(forward_working(model, seen), TEXT.likelihood.result(weights=list(map(in_full, weights)))),
        points=2,
        check=_all_paths.sum_of_all_paths,
    )


def smoothing(model: Hmm, seen: Sequence[int], state: int) -> qg.Ask:
    alphas = model.forward(seen)[1]
    betas = model.backward(seen)[1]
    slips = worded(
        filtered=model.filtered(seen)[1, state],
        transposed=model.transposed().smoothed(seen)[1, state],
        no_move=normalised(alphas * model.emits[:, seen[2]])[state],
    )
    text = TEXT.smoothing
    lines = [
        text.step(state=name, moves=moves, emits=model.emits[:, seen[2]], value=beta)
        for name, moves, beta in zip(STATES, model.moves, betas, strict=True)
    ]
    result = text.result(own=[alphas[state], betas[state]], alphas=alphas, betas=betas)
    working = qg.sentences(forward_working(model, seen[:2]), text.method, *lines, result)
    prompt = text.ask(state=STATES[state])
    value = model.smoothed(seen)[1, state]
    return qg.numeric(prompt, value, slips=slips, explain=working, points=3, check=_all_paths.state_by_all_paths)


def stationary(model: Hmm, symbol: int) -> qg.Ask:
    leaving = 1 - model.moves.diagonal()
    emits = model.emits[:, symbol]
    slips = worded(start=model.start @ emits, equal=emits.mean(), swapped=normalised(leaving) @ emits)
    working = TEXT.stationary.result(leaving=leaving, weights=leaving[::-1], emits=emits)
    prompt = TEXT.stationary.ask(symbol=SYMBOLS[symbol])
    value = normalised(leaving[::-1]) @ emits
    return qg.numeric(
        prompt,
        value,
        decimals=3,
        tolerance=0.004,
        slips=slips,
        explain=working,
        points=2,
        check=_all_paths.after_many_steps,
    )


def figure(model: Hmm) -> qg.Figure:
    return qg.Figure(_chains.panels(model, TEXT.caption.moves, TEXT.caption.emits), TEXT.alt)


@qg.question_type(
    "graphical.hmm",
    TEXT,
    style="calculation",
    difficulty="medium",
    minutes=8,
    deep=("filtering", "smoothing", "viterbi", "stationary"),
)
def hmm(draw: qg.Draw, *, ask: Literal["filtering", "likelihood", "smoothing", "viterbi", "stationary"]) -> qg.Draft:
    model = _chains.sample(draw)
    state = draw.key([0, 1])
    symbol = draw.pick(range(len(SYMBOLS)))
    if ask == "stationary":
        return qg.Draft([stationary(model, symbol)], figure(model), given={"start": model.start})
    path = tuple(draw.key([0, 1]) for _ in range(3))
    seen: Sequence[int] = draw.rng.integers(len(SYMBOLS), size=2 if ask == "filtering" else 3).tolist()
    if ask == "filtering":
        parts = [filtering(model, seen, state), prediction(model, seen, state, symbol)]
    elif ask == "likelihood":
        parts = [one_path(model, seen, path), likelihood(model, seen)]
    elif ask == "smoothing":
        parts = [smoothing(model, seen, state)]
    else:
        model, seen = _decoding.leading_to(draw, model, path)
        parts = [_decoding.part(model, seen)]
    given = {"start": model.start, "seen": [SYMBOLS[each] for each in seen]}
    return qg.Draft(parts, figure(model), given=given, stem=qg.sentences(TEXT.stem, TEXT.seen))
