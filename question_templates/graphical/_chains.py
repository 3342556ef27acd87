"""Hidden Markov models: the recursions and the drawing."""

from collections.abc import Callable, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple, SupportsFloat

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, diagrams, grids

STATES = "UV"
SYMBOLS = "pqr"
# Each state's chance of staying, in tenths. The next state depends on the present one, and the direction of an arrow matters.
STAYS = [
    (one, other)
    for one, other in product(range(1, 10), repeat=2)
    if abs(one + other - 10) >= 2 and abs(one - other) >= 2
]


class Hmm(NamedTuple):
    """`start` is the distribution of the first state. Each row of `moves` and of `emits` belongs to one state."""

    start: Floats
    moves: Floats
    emits: Floats

    def forward(self, seen: Sequence[int], gather: Callable[..., Any] = np.sum) -> Floats:
        """A row for each step. With `np.max`, this is the Viterbi recursion."""
        rows = [self.start * self.emits[:, seen[0]]]
        for symbol in seen[1:]:
            rows.append(gather(rows[-1][:, None] * self.moves, axis=0) * self.emits[:, symbol])
        return np.array(rows)

    def backward(self, seen: Sequence[int]) -> Floats:
        rows = [np.ones(len(self.start))]
        for symbol in seen[:0:-1]:
            rows.insert(0, self.moves @ (self.emits[:, symbol] * rows[0]))
        return np.array(rows)

    def filtered(self, seen: Sequence[int]) -> Floats:
        return normalised(self.forward(seen))

    def smoothed(self, seen: Sequence[int]) -> Floats:
        return normalised(self.forward(seen) * self.backward(seen))

    def best_path(self, seen: Sequence[int]) -> tuple[int, ...]:
        scores = self.forward(seen, np.max)
        path = [int(scores[-1].argmax())]
        for row in scores[-2::-1]:
            path.insert(0, int((row * self.moves[:, path[0]]).argmax()))
        return tuple(path)

    def factors(self, path: Sequence[int], seen: Sequence[int]) -> list[float]:
        """Of the path's joint probability with the observations, in the order in which they happen."""
        arrivals = [self.start[path[0]], *(self.moves[step] for step in pairwise(path))]
        return [float(each) for pair in zip(arrivals, self.emits[path, seen], strict=True) for each in pair]

    def renamed(self) -> "Hmm":
        """With the names of the two states exchanged."""
        return Hmm(self.start[::-1], self.moves[::-1, ::-1], self.emits[::-1])

    def transposed(self) -> "Hmm":
        return self._replace(moves=self.moves.T)


def normalised(rows: Floats) -> Floats:
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def in_full(probability: SupportsFloat) -> str:
    """A product of up to six tenths, with all its digits and no zeros after them."""
    return f"{float(probability):.6f}".rstrip("0")


def recursion_lines(model: Hmm, seen: Sequence[int], gather: Callable[..., Any], text: qg.Messages) -> list[str]:
    """For a solution: a line for each step and state of `Hmm.forward`, in the messages `first` and `step`."""
    table = model.forward(seen, gather)
    lines = []
    for (step, state), value in np.ndenumerate(table):
        if step == 0:
            line = text.first(start=model.start[state])
        else:
            line = text.step(time=step + 1, before=table[step - 1], moves=model.moves[:, state])
        lines.append(line(state=STATES[state], emit=model.emits[state, seen[step]], value=in_full(value)))
    return lines


def sample(draw: qg.Draw) -> Hmm:
    first = draw.pick([2, 3, 4, 6, 7, 8])
    stay, other_stay = draw.pick(STAYS)
    rows = [row for row in product(range(1, 8), repeat=len(SYMBOLS)) if sum(row) == 10]
    one = draw.pick(rows)
    other = draw.pick(row for row in rows if all(np.not_equal(row, one)))
    moves = [[stay, 10 - stay], [10 - other_stay, other_stay]]
    return Hmm(np.array([first, 10 - first]) / 10, np.array(moves) / 10, np.array([one, other]) / 10)


def panels(model: Hmm, transitions: str, emissions: str) -> list[qg.Panel]:
    """With these captions."""
    nodes = [qg.Node(name, f"${name}$") for name in STATES]
    edges = [qg.Edge(STATES[i], STATES[j], f"${value:g}$") for (i, j), value in np.ndenumerate(model.moves)]
    cells = qg.Cells(model.emits, rows=[f"${name}$" for name in STATES], columns=[f"${name}$" for name in SYMBOLS])
    return [diagrams.ring(nodes, edges, caption=transitions), grids.panel(cells, cell=(10, 6.5), caption=emissions)]
