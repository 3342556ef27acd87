"""A convention's printed formula is the one that it computes, and the one that the library fits."""

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics.pairwise import rbf_kernel

import quizgen as qg
from quizgen.kit.conventions import GAUSSIAN, RBF, Distance, Divisor, SoftMargin, gamma


def test_a_formula_that_prints_something_else_can_be_neither_printed_nor_computed():
    wrong = qg.Formula(r"\exp(-d^2 / \sigma^2)", lambda d, s: np.exp(-(d**2) / (2 * s**2)), d="d", s=r"\sigma")
    for use in (str, lambda formula: formula(1, 1)):
        with pytest.raises(ValueError, match="is not what its function computes"):
            use(wrong)


def test_a_formula_with_an_undeclared_symbol_is_refused():
    with pytest.raises(ValueError, match="not plain arithmetic"):
        str(qg.Formula("a x", lambda x: x, x="x"))


def test_the_kernel_is_the_one_that_scikit_learn_fits():
    assert rbf_kernel([[0, 0]], [[3, 4]], gamma(2.5)).item() == pytest.approx(RBF(5, 2.5)) == np.exp(-2)


def test_the_density_is_scipy_s():
    assert GAUSSIAN(1, 3, 4) == pytest.approx(norm(3, 2).pdf(1))


def test_each_choice_has_its_textbook_value():
    assert [margin.objective(2, 3, 10, 5) for margin in SoftMargin] == [32, 8]
    assert [margin.printed_c(2, 5) for margin in SoftMargin] == [2, 10]
    assert [distance.formula(4) for distance in Distance] == [16, 8, 4]
    assert [divisor.formula(5) for divisor in Divisor] == [5, 4]
