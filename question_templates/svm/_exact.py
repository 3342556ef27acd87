"""Linear SVMs in the plane, read off squared paper and solved in exact arithmetic. The checks use these."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import quizgen as qg
from quizgen.kit import rounding


class Example(NamedTuple):
    name: str
    x1: int
    x2: int
    y: int


class Separator(NamedTuple):
    w1: Fraction
    w2: Fraction
    b: Fraction

    def level(self, example: Example) -> Fraction:
        """y f(x), which is 1 on the example's own margin line."""
        return example.y * (self.w1 * example.x1 + self.w2 * example.x2 + self.b)

    @property
    def squared_norm(self) -> Fraction:
        return self.w1**2 + self.w2**2


def examples_in(panel: qg.Panel) -> list[Example]:
    """In the order of their names."""
    examples = []
    for group, y in enumerate((-1, 1)):
        for mark in panel.find(qg.Points, "data", group):
            names = mark.names or [""] * len(mark.xy)
            examples += [Example(name, int(x1), int(x2), y) for name, (x1, x2) in zip(names, mark.xy, strict=True)]
    return sorted(examples)


def printed_separator(shown: qg.Shown) -> Separator:
    return Separator(*map(rounding.exact, [*shown["w"], shown["b"]]))


def hard_margin(examples: Sequence[Example]) -> Separator | None:
    """The widest separator, scaled to ±1 on its margin lines, or None if no line separates the classes."""
    candidates = []
    for n1, n2 in set(_normals(examples)):
        high = min(n1 * x1 + n2 * x2 for _, x1, x2, y in examples if y > 0)
        low = max(n1 * x1 + n2 * x2 for _, x1, x2, y in examples if y < 0)
        gap = high - low
        if gap > 0:
            candidates.append(Separator(Fraction(2 * n1, gap), Fraction(2 * n2, gap), Fraction(-high - low, gap)))
    return min(candidates, key=lambda separator: separator.squared_norm, default=None)


def solved(examples: Sequence[Example]) -> Separator:
    separator = hard_margin(examples)
    assert separator, "no line separates the classes"
    return separator


def _normals(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    """The widest band either runs along two points of one class, or is square to the link between two others."""
    for first, second in combinations(examples, 2):
        step1 = first.x1 - second.x1
        step2 = first.x2 - second.x2
        if first.y == second.y:
            yield from [(step2, -step1), (-step2, step1)]
        else:
            yield first.y * step1, first.y * step2


def weighted_sums(examples: Sequence[Example], alphas: Sequence[Fraction]) -> list[Fraction]:
    """Σ α y x1, Σ α y x2 and Σ α y, which at the optimum are w1, w2 and 0."""
    terms = [[alpha * entry for entry in _signed_row(example)] for example, alpha in zip(examples, alphas, strict=True)]
    return [sum(column, Fraction(0)) for column in zip(*terms, strict=True)]


def satisfies_kkt(
    examples: Sequence[Example], alphas: Sequence[Fraction], f: Separator, price: Fraction | None = None
) -> bool:
    """Whether these multipliers prove `f` optimal, at this price of slack or else for a hard margin."""
    for example, alpha in zip(examples, alphas, strict=True):
        level = f.level(example)
        is_in_bounds = alpha >= 0 and (price is None or alpha <= price)
        if not is_in_bounds or (level > 1 and alpha != 0) or (level < 1 and alpha != price):
            return False
    return weighted_sums(examples, alphas) == [f.w1, f.w2, 0]


def multipliers(examples: Sequence[Example], f: Separator, price: Fraction | None = None) -> list[Fraction] | None:
    """The multipliers that prove `f` optimal, if exactly three points on its margin lines fix them."""
    alphas = [price if price and f.level(example) < 1 else Fraction(0) for example in examples]
    free = [index for index, example in enumerate(examples) if f.level(example) == 1]
    rows = [_signed_row(examples[index]) for index in free]
    if len(rows) != 3 or _determinant(rows) == 0:
        return None
    w1, w2, balance = weighted_sums(examples, alphas)
    missing = [f.w1 - w1, f.w2 - w2, -balance]
    for place, index in enumerate(free):  # Cramer's rule
        alphas[index] = _determinant([*rows[:place], missing, *rows[place + 1 :]]) / _determinant(rows)
    return alphas if satisfies_kkt(examples, alphas, f, price) else None


def _signed_row(example: Example) -> list[Fraction]:
    return [Fraction(example.y * entry) for entry in (example.x1, example.x2, 1)]


def _determinant(rows: Sequence[Sequence[Fraction]]) -> Fraction:
    (a, b, c), (d, e, f), (g, h, i) = rows
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
