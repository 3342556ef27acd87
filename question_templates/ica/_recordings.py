"""A table of recordings, only some of which ICA can separate."""

import numpy as np

import quizgen as qg
from quizgen.numerics.arrays import Ints

NON_GAUSSIAN = ("uniform", "Laplace", "exponential")
# Each case: how many sources are Gaussian, and the rank of the mixing matrix.
SEPARABLE = ((0, 2), (1, 2), (1, 2))
INSEPARABLE = ((2, 2), (0, 1), (1, 1))
SINGULAR = "One mixture is a multiple of the other, so the mixing matrix has no inverse."
GAUSSIAN = "Both sources are Gaussian, so after whitening every rotation looks equally independent."
FINE = "The mixing matrix has an inverse, and at most one source is Gaussian."


def mixing_matrix(draw: qg.Draw, rank: int) -> Ints:
    """The second row is a multiple of the first, unless one entry is moved to give the full rank."""
    row = np.array([draw.pick([1, 2, 3]), draw.pick([-3, -2, -1, 1, 2, 3])])
    matrix = np.array([row, draw.pick([-3, -2, 2, 3]) * row])
    if rank == 2:
        column = draw.pick([0, 1])
        matrix[1, column] = draw.pick(n for n in (-9, -6, -4, -3, -2, 2, 3, 4, 6, 9) if n != matrix[1, column])
    return draw.rng.permutation(matrix)


def mixture(row: Ints) -> str:
    first, second = ({1: "", -1: "-"}.get(weight, str(weight)) for weight in row.tolist())
    return f"${first}s_1 + {second}s_2$".replace("+ -", "- ")


def recordings(draw: qg.Draw) -> qg.Draft:
    count = draw.key([1, 2, 2, 3])
    cases = draw.shuffled(draw.shuffled(SEPARABLE)[:count] + draw.shuffled(INSEPARABLE)[count - 4 :])
    table, options = [["Recording", "$s_1$", "$s_2$", "$x_1$", "$x_2$"]], {}
    for number, (gaussians, rank) in enumerate(cases, start=1):
        kinds = ["Gaussian"] * gaussians + [draw.pick(NON_GAUSSIAN) for _ in range(2 - gaussians)]
        matrix = mixing_matrix(draw, rank)
        table.append([str(number), *map(str, draw.rng.permutation(kinds)), *map(mixture, matrix)])
        singular = np.linalg.matrix_rank(matrix) < 2
        options[f"Recording {number}"] = SINGULAR if singular else GAUSSIAN if gaussians == 2 else FINE
    keys = [name for name, reason in options.items() if reason == FINE]
    prompt = "From which recordings can ICA recover both sources, up to order, sign and scale?"
    return qg.Draft([qg.multiple(prompt, options, keys, shuffle=False)], given={"table": table})


def weights(mixture: str) -> list[int]:
    terms = mixture.strip("$").replace(" ", "").removesuffix("s_2").split("s_1")
    return [int(term if term[-1:].isdigit() else term + "1") for term in terms]


def separable(table: list[list[str]]) -> list[str]:
    """The recordings that meet both conditions, read from the printed table."""
    found = []
    for number, *kinds, first, second in table[1:]:
        (a, b), (c, d) = weights(first), weights(second)
        if a * d != b * c and kinds != ["Gaussian", "Gaussian"]:
            found.append(f"Recording {number}")
    return found
