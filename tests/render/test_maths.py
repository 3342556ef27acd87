"""Formulas of the kind found in lecture notes keep every symbol, on paper and in a page."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import pytest
from ziamath.nodes import Mnode

from quizgen.errors import TextError
from quizgen.render.maths import mathml
from quizgen.render.maths.formula import typeset
from quizgen.render.maths.layout import lay_out
from quizgen.render.maths.pieces import pieces
from quizgen.render.proof import check_text

CORPUS = Path(__file__).with_name("formulas.txt").read_text(encoding="utf-8").splitlines()
# Arguments that steer the layout and are not printed.
UNPRINTED = re.compile(
    r"\\begin\{(sub)?array\}\{[^}]*\}|\\begin\{alignat\*?\}\{\d\}|\\(newcommand|def).*"
    r"|\\(begin|end|(text)?color|label|hspace\*?|[hv]?phantom)\{[^}]*\}|\\\\\[[^]]*\]|\\[A-Za-z]+|&[lg]t;"
)


def letters_and_digits(text):
    plain = unicodedata.normalize("NFKD", text)
    return Counter(character for character in plain if character.isascii() and character.isalnum())


def shown(tex, display=False):
    return unicodedata.normalize("NFKC", "".join(mathml.element(tex, display).itertext())).replace(" ", "")


@pytest.mark.parametrize("display", [False, True])
@pytest.mark.parametrize("tex", CORPUS)
def test_no_letter_or_digit_is_lost(tex, display):
    check_text(f"$${tex}$$" if display else f"${tex}$")
    written = letters_and_digits(UNPRINTED.sub(" ", tex))
    assert not written - letters_and_digits(shown(tex, display))
    assert "\\" not in shown(tex, display)
    assert len(typeset(tex, display).glyphs) >= written.total()


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        ("95% + x", "95%+x"),
        (r"\operatorname*{arg\,max}_k", "argmaxk"),
        (r"a \not= b \not\in C", "a≠b∉C"),
        (r"\text{pr\'ecision, na\"ive}", "précision,naïve"),
        (r"\big\| w \big\|", "‖w‖"),
        (r"\text{max\_depth}", "max_depth"),
        (r"X \perp\!\!\!\perp Y", "X⫫Y"),
        (r"x \sim p", "x\N{TILDE OPERATOR}p"),
    ],
)
def test_signs_are_those_that_latex_prints(tex, expected):
    assert shown(tex) == expected


def test_a_sized_bar_does_not_grow_with_its_row():
    tall = r"\frac{\frac{a}{b}}{\frac{c}{d}}"
    alone = typeset(r"\big|", True)
    beside = pieces(rf"\big| x = {tall}", True, 100, always_at_relations=True)[0]
    assert beside.ascent == pytest.approx(alone.ascent)


def test_limits_stand_beside_a_sum_inside_a_fraction():
    beside = typeset(r"\frac{1}{\sum_{j=1}^K x}", True)
    stacked = typeset(r"\frac{1}{\sum\limits_{j=1}^K x}", True)
    assert beside.descent < stacked.descent


def test_the_work_grows_with_the_length_and_not_with_the_depth(monkeypatch):
    made = []
    make = Mnode.__init__
    monkeypatch.setattr(Mnode, "__init__", lambda *given, **named: made.append(1) or make(*given, **named))

    def nodes(depth):
        made.clear()
        lay_out.__wrapped__(r"\left(\frac{1}{" * depth + "x" + r"}\right)" * depth, True)
        return len(made)

    assert nodes(12) < 2.2 * nodes(6)


def test_a_long_formula_breaks_after_its_signs():
    lines = pieces(" + ".join(f"w_{{{term}}} x" for term in range(40)), True, 30)
    assert max(line.width for line in lines) <= 30
    assert all(line.layers["black"].text.endswith("+") for line in lines[:-1])


@pytest.mark.parametrize(
    ("tex", "advice"),
    [
        (r"\cancel{x}", "Say in words"),
        (r"\mymacro{x}", "not a known command"),
        (r"\begin{tikzcd} a \end{tikzcd}", "not a known environment"),
        (r"\frac{1}{" * 60 + "x" + "}" * 60, "deep"),
        (r"\frac{" + "x" * 300 + "}{2}", "too large for the page"),
    ],
)
def test_what_cannot_be_printed_is_refused(tex, advice):
    with pytest.raises(TextError, match=advice):
        check_text(f"${tex}$")


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        ("2^3", "2^3"),
        (r"\frac{1}{n+1}", "1/(n+1)"),
        (r"\sqrt{12}", "√12"),
        (r"\sigma_1^2", "σ1^2"),
        ("x_1", "x1"),
        (r"\begin{pmatrix}1&-2\\3&4.5\end{pmatrix}", "(1, −2; 3, 4.5)"),
        (r"\begin{aligned}a&=1\\b&=2\end{aligned}", "a=1; b=2"),
        (r"\binom{5}{2}", "(5; 2)"),
        (r"(1\quad 2)", "(1 2)"),
    ],
)
def test_a_formula_keeps_its_meaning_as_plain_text(tex, line):
    assert typeset(tex).text == line
