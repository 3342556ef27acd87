"""Formulas and printed working, against exact fractions. One random tree is spelt in both languages."""

from fractions import Fraction
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizgen.engine.arithmetic import NotPlain, evaluate, tokens_of
from quizgen.engine.working import WrongWorking, results_in
from quizgen.model.expressions import Term, Undefined, parsed

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)
X = Fraction(-3, 2)


class Spelt(NamedTuple):
    """With no more brackets than school rules ask for. `binding` is that of its outermost step."""

    value: Fraction
    formula: str
    tex: str
    binding: int = ATOM

    def at_least(self, binding):
        return self if self.binding >= binding else Spelt(self.value, f"({self.formula})", rf"\left({self.tex}\right)")


def number(quarters):
    return Spelt(Fraction(quarters, 4), f"{quarters / 4:g}", f"{quarters / 4:g}")


def combined(step, first, second):
    if step in "+-":
        second = second.at_least(PRODUCT)
        value = first.value + second.value if step == "+" else first.value - second.value
        return Spelt(value, f"{first.formula} {step} {second.formula}", f"{first.tex} {step} {second.tex}", SUM)
    if step == "max":
        return Spelt(
            max(first.value, second.value),
            f"max({first.formula}, {second.formula})",
            rf"\max({first.tex}, {second.tex})",
            POWER,
        )
    left, right = first.at_least(PRODUCT), second.at_least(SIGNED)
    if step == "/" and abs(second.value) > 0.01:
        tex = rf"\frac{{ {first.tex} }}{{ {second.tex} }}"
        return Spelt(first.value / second.value, f"{left.formula} / {right.formula}", tex, PRODUCT)
    return Spelt(
        first.value * second.value, f"{left.formula} * {right.formula}", rf"{left.tex} \cdot {right.tex}", PRODUCT
    )


def changed(step, inner):
    if step == "abs":
        return Spelt(abs(inner.value), f"abs({inner.formula})", rf"\left|({inner.tex})\right|")
    if step == "-":
        inner = inner.at_least(POWER)
        return Spelt(-inner.value, f"-{inner.formula}", f"-{inner.tex}", SIGNED)
    inner = inner.at_least(ATOM)
    return Spelt(inner.value**2, f"{inner.formula}^2", f"{inner.tex}^2", POWER)


def steps(inner):
    of_two = st.builds(combined, st.sampled_from(["+", "-", "*", "/", "max"]), inner, inner)
    return of_two | st.builds(changed, st.sampled_from(["-", "square", "abs"]), inner)


leaves = st.integers(0, 48).map(number) | st.just(Spelt(X, "x", "(-1.5)"))
trees = steps(st.recursive(leaves, steps, max_leaves=4)).filter(lambda tree: abs(tree.value) < 1000)


@seeded
@given(trees)
def test_a_formula_has_its_value_also_when_it_is_written_down_for_follow_through(tree):
    expected = pytest.approx(float(tree.value), abs=1e-8)
    formula = parsed(tree.formula)
    assert formula.value({"x": float(X)}) == expected
    if "x" in formula.names:
        assert parsed(formula.value({"x": Term.named("a")}).text).value({"a": float(X)}) == expected


@seeded
@given(trees, st.sampled_from([-2, 2]))
def test_working_holds_with_its_rounded_value_and_with_no_other(tree, miss):
    assert evaluate(tokens_of(tree.tex)).value == pytest.approx(float(tree.value), abs=1e-8)
    hundredths = round(100 * tree.value)
    assert results_in(f"${tree.tex} = {hundredths / 100:.2f}$")[-1].value == hundredths / 100
    with pytest.raises(WrongWorking):
        results_in(f"${tree.tex} = {(hundredths + miss) / 100:.2f}$")


@pytest.mark.parametrize(
    ("tex", "value"),
    [
        ("2 3", 23),
        (r"1\,000 + 1", 1001),
        ("{-3}^2", -9),
        ("2{-3}", -1),
        (r"2 \cdot {1 + 3}", 5),
        (r"\frac1{1 + 3} {2}", 0.5),
        (r"\sqrt[3]{4 + 4}", 2),
    ],
)
def test_working_is_read_as_it_prints(tex, value):
    assert evaluate(tokens_of(tex)).value == pytest.approx(value)


@pytest.mark.parametrize(
    "tex",
    [
        r"\binom{2.5}{1}",
        r"\binom{999999999}{99999999}",
        r"\binom{1/0}{1}",
        r"\begin{pmatrix} 4 & 0 \\ 0 & 4 \end{pmatrix}^{0.5}",
        "(1{,}000)",
        "(" * 2000,
    ],
    ids=lambda tex: tex[:30],
)
def test_working_that_cannot_be_followed_has_no_value(tex):
    with pytest.raises(NotPlain):
        evaluate(tokens_of(tex))


@pytest.mark.parametrize("tex", ["0.25 + 1 = 1/0", "1/0 = 2/0"])
def test_nothing_equals_a_division_by_zero(tex):
    with pytest.raises(WrongWorking):
        results_in(f"${tex}$")


@pytest.mark.parametrize("formula", ["1e999", "9" * 400, "[1e100, 1]"], ids=lambda formula: formula[:9])
def test_a_huge_number_is_refused_though_no_step_touches_it(formula):
    with pytest.raises(Undefined):
        parsed(formula).value({})
