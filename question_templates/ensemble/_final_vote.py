"""How AdaBoost's finished ensemble classifies new points."""

from itertools import product
from math import prod
from typing import Any

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, rounding

from . import _facts, _stumps
from ._stumps import Coefficient

TEXT = qg.Messages(
    "final_vote",
    stem="""AdaBoost has run for {{ rounds }} rounds. The table gives the weighted error of each round's classifier, and what
        that classifier predicts for four new points. {{ rows | table }}""",
    heading={"round": "Round", "error": "Weighted error", "point": "$P_{{ number }}$"},
    vote="${{ '+' if vote > 0 }}{{ vote }}$",
    ask="Which points does the ensemble classify as $+1$?",
    working=r"""Here the coefficients are {{ alphas | listing }}. The ensemble predicts the sign of the votes' sum, each
        weighted by its coefficient. So a minority of accurate classifiers can outvote the rest.""",
    score="Its weighted votes give ${{ terms | terms(2) }} = {{ total | dp(2) }}$.",
)
ROUNDS = 5
POINTS = 4
# All with two decimals, so that they line up.
ERRORS = np.array([hundredths / 100 for hundredths in range(8, 46) if hundredths % 10])
# Every way in which the rounds can vote on a point.
VOTES = np.fliplr(list(product([1, -1], repeat=ROUNDS)))
# In log-odds.
CLEAR_SCORE = 0.2


def _columns(draw: qg.Draw, errors: Floats, signs: list[int]) -> Ints:
    """Votes with these outcomes. The majority is overturned at one point, and the best classifier at another."""
    scores = VOTES @ np.log((1 - errors) / errors)
    outcomes = np.sign(scores) * (np.abs(scores) > CLEAR_SCORE)
    against_the_majority = (np.sign(VOTES.sum(axis=1)) != outcomes) & (np.sign(VOTES @ (1 - errors)) != outcomes)
    against_the_best = VOTES[:, errors.argmin()] != outcomes
    is_close = np.abs(VOTES.sum(axis=1)) == 1
    kinds = draw.rng.permutation([against_the_majority, against_the_best, is_close, is_close])
    chosen: list[int] = []
    for kind, sign in zip(kinds, signs, strict=True):
        fitting = np.setdiff1d(np.flatnonzero(kind & (outcomes == sign)), chosen)
        qg.require(len(fitting), "no vote overturns the majority, or none the best classifier")
        chosen.append(draw.pick(fitting))
    return np.asarray(VOTES[chosen].T)


def _by_multiplying_odds(shown: qg.Shown) -> qg.Computed:
    def odds(column: int) -> Any:
        return prod((1 / rounding.exact(row[1]) - 1) ** row[column].values["vote"] for row in shown["rows"][1:])

    return qg.Computed([option for option in shown.part.options if odds(option.values["number"] + 1) > 1])


def draft(draw: qg.Draw, convention: Coefficient) -> qg.Draft:
    facts = _facts.part(draw, "adaboost")
    positives = draw.per_entry([1, 2, 3])
    errors = draw.rng.choice(ERRORS, ROUNDS, replace=False)
    votes = _columns(draw, errors, draw.shuffled([1] * positives + [-1] * (POINTS - positives)))
    alphas = np.array([_stumps.coefficient(error, convention) for error in errors])
    names = [TEXT.heading.point(number=number) for number in range(1, POINTS + 1)]
    rows = [[TEXT.heading.round, TEXT.heading.error, *names]]
    for number, (error, row) in enumerate(zip(errors.tolist(), votes.tolist(), strict=True), start=1):
        rows.append([number, error, *(TEXT.vote(vote=vote) for vote in row)])

    terms = votes.T * alphas.round(2)
    options = {name: TEXT.score(terms=each, total=each.sum()) for name, each in zip(names, terms, strict=True)}
    key = [name for name, score in zip(names, alphas @ votes, strict=True) if score > 0]
    working = qg.sentences(_stumps.TEXT.rule[convention], TEXT.working(alphas=[f"{alpha:.2f}" for alpha in alphas]))
    part = qg.multiple(TEXT.ask, options, key, shuffle=False, explain=working, points=2, check=_by_multiplying_odds)
    return qg.Draft([part, facts], given={"rows": rows, "rounds": ROUNDS}, stem=TEXT.stem)
