"""Matching models to panels by ruling pairs out.

A flexible model can imitate a simple one, so no picture proves which model drew it. A matching is fair when every
wrong pairing gives some model a panel that it visibly cannot have drawn.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import cues
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

_TEXT = qg.Messages(
    "ruled_out",
    one="That rules out panel {{ label }}.",
    several="That rules out panels {{ labels | listing }}.",
)


class Limit(NamedTuple):
    """A feature that a model cannot draw. It is plain to see once `measure` reaches `needed`."""

    feature: str
    measure: Callable[[qg.Panel], float]
    needed: float

    def breach(self, panel: qg.Panel) -> qg.Margin:
        return qg.Margin(self.feature, self.measure(panel), self.needed)


def only_pairing(limits: Mapping[str, Limit | None], panels: Mapping[str, qg.Panel], *margins: qg.Margin) -> qg.Seen:
    """The pairing that breaks no limit, by the clearest objection to its closest rival."""
    breaches = {
        (model, label): limit.breach(panel)
        for model, limit in limits.items()
        for label, panel in panels.items()
        if limit
    }

    def strength(margin: qg.Margin) -> float:
        return margin.measured / margin.needed

    objections = {
        order: max((breaches[pair] for pair in zip(limits, order, strict=True) if pair in breaches), key=strength)
        for order in permutations(panels)
    }
    best, rival, *_ = sorted(objections, key=lambda order: strength(objections[order]))
    return qg.Seen({} if objections[best].met else dict(zip(limits, best, strict=True)), objections[rival], *margins)


def ruled_out(limit: Limit | None, panels: Sequence[qg.Panel]) -> str:
    """A sentence for the solution, to follow the statement of a model's limit."""
    labels = sorted(panel.label for panel in panels if limit and limit.breach(panel).met)
    if not labels:
        return ""
    sentence: str = _TEXT.one(label=labels[0]) if len(labels) == 1 else _TEXT.several(labels=labels)
    return sentence


def bends(panel: qg.Panel, spacing: float = 1.5) -> list[Floats]:
    """For each main line, the signed degrees by which it turns every `spacing` millimetres."""
    steps = (np.diff(geometry.resample(path, spacing), axis=0) for path in cues.on_paper(panel))
    return [np.degrees(np.diff(np.unwrap(np.arctan2(step[:, 1], step[:, 0])))) for step in steps]
