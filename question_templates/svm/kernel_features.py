from itertools import combinations_with_replacement, product
from math import comb, isqrt
from typing import Literal

import numpy as np
from sklearn.metrics.pairwise import polynomial_kernel

import quizgen as qg
from quizgen.kit.answers import require_fraction

from . import _gram, _lifted_margin, _valid_kernels
from ._monomials import printed_features, spelt

TEXT = qg.Messages(
    title="Kernels and their feature spaces",
    hint=r"A kernel is the inner product of two feature vectors: $k(\mathbf{x}, \mathbf{z}) = \phi(\mathbf{x}) \cdot \phi(\mathbf{z})$.",
    stem=r"""The kernel $k(\mathbf{x}, \mathbf{z}) = (\mathbf{x} \cdot \mathbf{z} + {{ constant }})^{{ power }}$ takes inputs
        $\mathbf{x} = (x_1, x_2)$. It has a feature map in which each feature is a different monomial with a positive coefficient.""",
    factor={
        "ask": "What is the coefficient of the monomial ${{ monomial }}$ in that feature map?",
        "working": r"""Multiply out $(x_1 z_1 + x_2 z_2 + {{ constant }})^{{ power }}$. The term ${{ monomial }} \, {{ twin }}$ can be picked from the
            brackets in {{ ways }} ways, each with the coefficient {{ each }}. It is one feature of $\mathbf{x}$ times the same feature of
            $\mathbf{z}$, so each carries the square root: $\sqrt{ {{ ways }} \cdot {{ each }} } = {{ answer }}$.""",
        "unrooted": "Leaves out the square root.",
        "once": "Counts the term only once.",
        "halved": "Halves the coefficient, where it has to take the square root.",
    },
    kernel={
        "stem": r"A feature map takes $\mathbf{x} = (x_1, x_2)$ to $\phi(\mathbf{x}) = ({{ entries }})$.",
        "ask": r"Which is its kernel $k(\mathbf{x}, \mathbf{z})$?",
        "option": r"${{ terms | linear(['(\\mathbf{x} \\cdot \\mathbf{z})^2', '\\, \\mathbf{x} \\cdot \\mathbf{z}', '']) }}$",
        "working": r"""The kernel is $\phi(\mathbf{x}) \cdot \phi(\mathbf{z})$, in which each factor appears twice:
            $${{ terms | linear(['x_1^2 z_1^2', 'x_2^2 z_2^2', 'x_1 x_2 z_1 z_2', 'x_1 z_1', 'x_2 z_2', '']) }}.$$ The first three terms are a
            multiple of $(x_1 z_1 + x_2 z_2)^2$, and the next two a multiple of $x_1 z_1 + x_2 z_2$.""",
        "square": "It gives $x_1^2 z_1^2$ the coefficient {{ found }}, not {{ wanted }}.",
        "linear": "It gives $x_1 z_1$ the coefficient {{ found }}, not {{ wanted }}.",
    },
    dimension={
        "ask": r"""Now take inputs with {{ inputs }} entries, and the kernel $(\mathbf{x} \cdot \mathbf{z} + 1)^{{ degree }}$. What is the smallest
            number of features with which it can be written as an inner product?""",
        "working": r"""There is one feature for each monomial of degree 0 to {{ degree }} in {{ inputs }} variables. The degrees contribute
            ${{ counts | terms }} = {{ answer }}$.""",
        "top": "Counts only the highest degree, as for a kernel without the constant.",
        "ordered": "Counts each order of the factors as a feature of its own.",
        "unmixed": "Leaves out the mixed products.",
        "no_constant": "Leaves out the constant feature.",
    },
)
SQUARED_FACTORS = (6, 10, 12, 14, 16, 36, 64, 100)
EXPONENTS = {(1, 0): "x_1", (0, 1): "x_2", (2, 0): "x_1^2", (0, 2): "x_2^2", (1, 1): "x_1 x_2"}
PROBES = np.array([(1.0, 2.0), (-3.0, 1.0), (2.0, 5.0)])


def feature_map(draw: qg.Draw) -> qg.Draft:
    power = draw.per_entry([2, 3])
    constant = draw.pick(range(2, 16))
    first, second = draw.pick([(1, 0), (0, 1)] if power == 2 else [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)])
    ways = comb(power, first) * comb(power - first, second)
    each = constant ** (power - first - second)
    factor = np.sqrt(ways * each)
    require_fraction(factor)
    mistaken = {"unrooted": ways * each, "once": np.sqrt(each), "halved": ways * each / 2}
    monomial = EXPONENTS[first, second]
    part = qg.numeric(
        TEXT.factor.ask(monomial=monomial),
        factor,
        slips={TEXT.factor[name]: value for name, value in mistaken.items()},
        explain=TEXT.factor.working(monomial=monomial, twin=monomial.replace("x", "z"), ways=ways, each=each),
        points=2,
        check=by_fitting_the_kernel,
    )
    return qg.Draft([part, dimension_part(draw)], given={"power": power, "constant": constant})


def by_fitting_the_kernel(shown: qg.Shown) -> qg.Computed:
    """As a function of x, the kernel at z = (1, 1) is a polynomial whose coefficients are the squared factors."""
    grid = np.array(list(product(range(4), repeat=2)), dtype=float)
    values = polynomial_kernel(grid, [(1, 1)], degree=shown["power"], gamma=1, coef0=shown["constant"])
    powers = np.polynomial.polynomial.polyvander2d(grid[:, 0], grid[:, 1], (3, 3))
    squares = np.linalg.solve(powers, values).reshape(4, 4)
    (place,) = [exponents for exponents, monomial in EXPONENTS.items() if monomial == shown["monomial"]]
    return qg.Computed(np.sqrt(squares[place]))


def mistaken_square(draw: qg.Draw, square: int) -> int:
    """A whole factor is left unsquared, a root sign is overlooked, or a 2 is added or lost."""
    root = isqrt(square)
    misread = root if root**2 == square else square**2
    return draw.pick([misread, misread, 2 * square, square // 2])


def kernel_of_map(draw: qg.Draw) -> qg.Draft:
    square, linear, constant = draw.rng.choice(SQUARED_FACTORS, 3, replace=False).tolist()
    wrong_square, wrong_linear = (mistaken_square(draw, each) for each in (square, linear))
    squares = {square: "", wrong_square: TEXT.kernel.square(found=wrong_square, wanted=square)}
    linears = {linear: "", wrong_linear: TEXT.kernel.linear(found=wrong_linear, wanted=linear)}
    options = {
        TEXT.kernel.option(terms=[high, low, constant]): squares[high] or linears[low]
        for high, low in product(squares, linears)
    }
    terms = [square, square, 2 * square, linear, linear, constant]
    key = TEXT.kernel.option(terms=[square, linear, constant])
    part = qg.choice(TEXT.kernel.ask, options, key, explain=TEXT.kernel.working(terms=terms), points=2, check=on_probes)
    return qg.Draft([part], given={"entries": spelt(terms)}, stem=TEXT.kernel.stem)


def on_probes(shown: qg.Shown) -> qg.Computed:
    rows = printed_features(shown["entries"], PROBES)
    kernels = {option: np.polyval(option.values["terms"], PROBES @ PROBES.T) for option in shown.part.options}
    (only,) = [option for option, values in kernels.items() if np.allclose(values, rows @ rows.T)]
    return qg.Computed(only)


def dimension_part(draw: qg.Draw) -> qg.Ask:
    degree = draw.per_entry([2, 3])
    inputs = draw.pick(range(3, 21))
    counts = [comb(inputs + power - 1, power) for power in range(degree + 1)]
    total = comb(inputs + degree, degree)
    mistaken = {
        "top": counts[-1],
        "ordered": (inputs + 1) ** degree,
        "unmixed": inputs * degree + 1,
        "no_constant": total - 1,
    }
    return qg.numeric(
        TEXT.dimension.ask(inputs=inputs, degree=degree),
        total,
        decimals=0,
        slips={TEXT.dimension[name]: value for name, value in mistaken.items()},
        explain=TEXT.dimension.working(inputs=inputs, degree=degree, counts=counts),
        check=by_listing_monomials,
    )


def by_listing_monomials(shown: qg.Shown) -> qg.Computed:
    factors = [*range(shown["inputs"]), "one"]
    return qg.Computed(len(list(combinations_with_replacement(factors, shown["degree"]))))


@qg.question_type(
    "svm.kernel-features", TEXT, style="calculation", minutes=5, text_only=True, deep=["map", "gram", "margin", "valid"]
)
def kernel_features(draw: qg.Draw, *, ask: Literal["map", "kernel", "gram", "margin", "valid"]) -> qg.Draft:
    return {
        "map": feature_map,
        "kernel": kernel_of_map,
        "gram": _gram.draft,
        "margin": _lifted_margin.draft,
        "valid": _valid_kernels.draft,
    }[ask](draw)
