"""Bayesian networks of binary variables: their tables, inference, and how both are printed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, diagrams, grids

Assignment = Mapping[str, int]
Parents = Mapping[str, str]
# Without 0.5, at which a value and its complement could be confused without harm.
PROBABILITIES = (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9)


class Network(NamedTuple):
    """Each variable is a letter. Its table has an axis for each parent, and holds the probabilities of the value 1."""

    parents: Parents
    tables: Mapping[str, Floats]

    @classmethod
    def sample(cls, rng: np.random.Generator, parents: Parents) -> "Network":
        tables = {name: rng.choice(PROBABILITIES, (2,) * len(above), replace=False) for name, above in parents.items()}
        return cls(parents, tables)

    def probability(self, event: Assignment) -> float:
        """By variable elimination."""
        factors = [np.stack([1 - table, table], axis=-1) for table in self.tables.values()]
        axes = ",".join(self.parents[name] + name for name in self.tables)
        return float(np.einsum(f"{axes}->{''.join(event)}", *factors)[tuple(event.values())])

    def factor(self, name: str, values: Assignment) -> float:
        one = float(self.tables[name][tuple(values[parent] for parent in self.parents[name])])
        return round(one if values[name] else 1 - one, 4)

    def ancestry(self, names: Iterable[str]) -> list[str]:
        """These variables and their ancestors. The others sum to 1."""
        found = set(names)
        for name in reversed(list(self.parents)):
            if name in found:
                found.update(self.parents[name])
        return [name for name in self.parents if name in found]

    def terms(self, event: Assignment) -> list[list[float]]:
        """The factors of each product in the sum for this event."""
        needed = self.ancestry(event)
        return [[self.factor(name, values) for name in needed] for values in completions(needed, event)]


def completions(names: Iterable[str], event: Assignment) -> Iterator[dict[str, int]]:
    hidden = [name for name in names if name not in event]
    for values in product([0, 1], repeat=len(hidden)):
        yield {**event, **dict(zip(hidden, values, strict=True))}


def spelt(event: Assignment) -> str:
    return ", ".join(f"{name}{{=}}{value}" for name, value in sorted(event.items()))


def conditional(name: str, above: Iterable[str]) -> str:
    condition = ", ".join(sorted(above))
    return rf"P({name} \mid {condition})" if condition else f"P({name})"


def factorised(parents: Parents) -> str:
    return r"\, ".join(conditional(name, above) for name, above in parents.items())


def sum_of_products(terms: Iterable[Iterable[float]]) -> str:
    return " + ".join(r" \cdot ".join(f"{factor:g}" for factor in term) for term in terms)


def graph_panel(parents: Parents) -> qg.Panel:
    nodes = [qg.Node(name, f"${name}$") for name in parents]
    edges = [qg.Edge(parent, name) for name, above in parents.items() for parent in above]
    return diagrams.graph(nodes, edges, pitch=(16, 13), border=(5, 4))


def table_panel(network: Network, name: str) -> qg.Panel:
    above = network.parents[name]
    rows = [[*values, network.tables[name][values]] for values in product([0, 1], repeat=len(above))]
    # A lone number needs no heading beside its caption.
    columns = [*(f"${parent}$" for parent in above), "$P$"] if above else []
    cells = qg.Cells(rows, columns=columns, shade=[[0.15] * len(above) + [0]] * len(rows))
    width = max(9, 18 / (len(above) + 1))
    return grids.panel(cells, cell=(width, 5.5), caption="$" + conditional(f"{name}{{=}}1", above) + "$")


def drawn_parents(shown: qg.Shown) -> dict[str, list[str]]:
    drawn = diagrams.Structure.of(shown.panel.marks)
    return {name: sorted(drawn.parents(name)) for name in sorted(drawn.nodes)}


def enumerated(shown: qg.Shown, event: Assignment) -> float:
    """The event's probability from the printed graph and tables, by adding up every assignment that agrees with it."""
    parents = drawn_parents(shown)
    tables = {}
    for name, panel in zip(parents, shown.figure.panels[1:], strict=True):
        [cells] = panel.find(qg.Cells)
        tables[name] = {tuple(row[:-1]): row[-1] for row in cells.numbers().tolist()}

    def factor(name: str, values: Assignment) -> float:
        one: float = tables[name][tuple(values[parent] for parent in parents[name])]
        return one if values[name] else 1 - one

    return sum(prod(factor(name, values) for name in parents) for values in completions(parents, event))


def event_in(tex: str) -> dict[str, int]:
    return {name: int(value) for name, value in re.findall(r"([A-Z])\{=\}(\d)", tex)}
