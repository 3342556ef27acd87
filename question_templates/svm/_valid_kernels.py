"""Which matrices can be Gram matrices, and which constructions keep a kernel valid."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

TEXT = qg.Messages(
    "valid_kernels",
    stem="A kernel is called valid if it is an inner product in some feature space.",
    matrix={
        "ask": "Which of these can be the Gram matrix of two samples under a valid kernel?",
        "option": "${{ entries | matrix }}$",
        "method": """A Gram matrix is symmetric and positive semidefinite. For two samples, this means that neither the diagonal
            entries nor the determinant can be negative. Entries off the diagonal may be negative.""",
        "determinant": r"Its determinant is ${{ first }} \cdot {{ second }} - {{ mixed | paren }}^2 = {{ determinant }}$.",
    },
    built={
        "ask": "Which of these are valid for all valid kernels $k_1$ and $k_2$?",
        "method": """Positive constants are valid kernels, and so are sums and products of valid kernels. So multiply out. If no
            coefficient is negative, the result is valid. A negative one makes it fail for some kernels, even where all its
            values are positive.""",
        "limits": "Limits of valid kernels are valid too, so write an exponential as its power series.",
        "option": {
            "sum": "${{ first }}(k_1 + k_2) - {{ second }} k_2$",
            "product": "$(k_1 + {{ first }})(k_2 + 1) - {{ second }} k_2$",
            "square": "$(k_1 - {{ first }})^2 + {{ second }} k_1$",
            "gap": "$(k_1 - {{ first }} k_2)^2 + {{ second }} k_1 k_2$",
            "series": r"$\exp({{ first }} k_1) - {{ second }} k_1$",
            "lowered": r"${{ first }} \exp(k_2) - {{ second }}$",
        },
        "term": "The coefficient of ${{ term }}$ is ${{ coefficient }}$, and the others are positive.",
        "constant": "The constant term is ${{ coefficient }}$, and the other coefficients are positive.",
    },
)


class Construction(NamedTuple):
    """`build` takes two Gram matrices and the two printed numbers. The coefficient of `term` is `factors` times those."""

    build: Callable[[Floats, Floats, int, int], Floats]
    term: str
    factors: tuple[int, int]


# Each can be valid or not, so that its look gives nothing away.
CONSTRUCTIONS = {
    "sum": Construction(lambda k1, k2, first, second: first * (k1 + k2) - second * k2, "k_2", (1, -1)),
    "product": Construction(lambda k1, k2, first, second: (k1 + first) * (k2 + 1) - second * k2, "k_2", (1, -1)),
    "square": Construction(lambda k1, k2, first, second: (k1 - first) ** 2 + second * k1, "k_1", (-2, 1)),
    "gap": Construction(lambda k1, k2, first, second: (k1 - first * k2) ** 2 + second * k1 * k2, "k_1 k_2", (-2, 1)),
    "series": Construction(lambda k1, k2, first, second: np.exp(first * k1) - second * k1, "k_1", (1, -1)),
    "lowered": Construction(lambda k1, k2, first, second: first * np.exp(k2) - second, "", (1, -1)),
}
OPTIONS = 4
# Linear kernels on the two coordinates of a small square's corners. They expose a negative coefficient of any term above.
PROBES = [0.01 * np.outer(signs, signs) for signs in ([1, 1, -1, -1], [1, -1, 1, -1])]


def is_semidefinite(matrix: Floats) -> bool:
    return bool(np.linalg.eigvalsh(matrix)[0] > -1e-9 * (1 + np.abs(matrix).max()))


def matrix_part(draw: qg.Draw) -> qg.Ask:
    """Negative entries are as frequent among the valid matrices as among the others."""
    valid = draw.per_entry([1, 2])
    options = {}
    for index, sign in enumerate(draw.rng.permutation([1, 1, -1, -1])):
        first = draw.pick([1, 2, 3])
        second = draw.pick(range(5, 13))
        limit = int(np.sqrt(first * second))
        mixed = int(sign) * (limit - draw.pick([0, 1]) if index < valid else limit + 1)
        first, second = draw.rng.permutation([first, second]).tolist()
        option = TEXT.matrix.option(entries=[[first, mixed], [mixed, second]])
        options[option] = TEXT.matrix.determinant(
            first=first, second=second, mixed=mixed, determinant=first * second - mixed**2
        )
    qg.require(len(options) == OPTIONS, "two matrices are the same")
    key = list(options)[:valid]
    return qg.multiple(TEXT.matrix.ask, options, key, explain=TEXT.matrix.method, check=by_eigenvalues)


def by_eigenvalues(shown: qg.Shown) -> qg.Computed:
    return qg.Computed([option for option in shown.part.options if is_semidefinite(np.array(option.values["entries"]))])


def construction_part(draw: qg.Draw) -> qg.Ask:
    valid = draw.per_entry([1, 2, 3])
    options = {}
    names = draw.shuffled(CONSTRUCTIONS)[:OPTIONS]
    for index, name in enumerate(names):
        _, term, factors = CONSTRUCTIONS[name]
        first = draw.pick([3, 4, 5, 6])
        coefficient = draw.pick([0, 1] if index < valid else [-1, -2])
        second = (coefficient - factors[0] * first) // factors[1]
        option = TEXT.built.option[name](first=first, second=second)
        options[option] = (TEXT.built.term(term=term) if term else TEXT.built.constant)(coefficient=coefficient)
    key = list(options)[:valid]
    has_exponential = "series" in names or "lowered" in names
    method = qg.sentences(TEXT.built.method, TEXT.built.limits if has_exponential else "")
    return qg.multiple(TEXT.built.ask, options, key, explain=method, points=2, check=by_seeking_counterexamples)


def by_seeking_counterexamples(shown: qg.Shown) -> qg.Computed:
    def survives(option: qg.Message) -> bool:
        first = option.values["first"]
        second = option.values["second"]
        return is_semidefinite(CONSTRUCTIONS[option.name].build(PROBES[0], PROBES[1], first, second))

    return qg.Computed(list(filter(survives, shown.part.options)))


def draft(draw: qg.Draw) -> qg.Draft:
    return qg.Draft([matrix_part(draw), construction_part(draw)], stem=TEXT.stem)
