"""Turn a fuzzer's bytes into inputs that get some way into a parser: words of its language, or a file with slips."""

import copy
import json
import random
from datetime import date

from quizgen.exam.file.schema import ExamFile, PartTable, QuestionTable
from quizgen.model.expressions import FUNCTIONS

MARKER = "Z"  # a letter that no command has, so that each one must reach the page
_ODD = ["\xa0", "\u200b", "\ufeff", "\u2028", "\uffff", "−", "²", "٣", "ß", "µ", "é", "e\u0301", "中", "א", "😀"]
_NUMBERS = ["0", "1", "2", "10", "0.5", "1.25", "999999999", "9" * 320]
ANSWERS = [*"ABCDabcd_,;>./ -+e%", "1,250", "0.75", "e999", "nan", "inf", *_NUMBERS, *_ODD]
FORMULAS = [
    *"xyvAte+-*/^%()[],<>",
    *["==", "//", " and ", " or ", "not ", " if ", " else ", "'a'", "1e999", "True", "[0]", "(x)", "(v)", "(A)"],
    *(f"{name}(" for name in FUNCTIONS),
    *_NUMBERS,
    *_ODD[-10:-5],
]
_ARITHMETIC = r"""\frac \sqrt \binom \cdot \times \ln \log_ \exp \max \det \pi \% \top \circ \| \lceil \rceil \infty
    \approx \le \quad \left \right \begin{pmatrix} \end{pmatrix} \begin{aligned} \end{aligned} \\ \, {2} {-1} (1,2)
    \begin{pmatrix}1&2\\3&4\end{pmatrix} {999999999}"""
WORKING = [*"+-/^_(){}[],&|=<e", *_ARITHMETIC.split(), *_NUMBERS]
_TYPESETTING = r"""\text \textbf \mathbf \mathbb \mathcal \bm \hat \vec \overline \underbrace \overset \operatorname
    \sum \int \lim \limits \big \Big \middle \not \color{red} \color \boxed \phantom \hspace \kern {1em} {99999em} \tag
    \label \substack \over \choose \abs \sfrac \href \style \newcommand \def \a #1 \displaystyle \hline \xrightarrow
    \pmod \! \begin{cases} \end{cases} \begin{array}{cc} \end{array} \genfrac \rm \{ \} \langle {x} {} \alpha &#x0;
    &lt;"""
TEX = [
    *"+-^_(){}[]&|=<'. x%~$",
    *[MARKER, f"{{{MARKER}}}"] * 4,
    *_ARITHMETIC.split(),
    *_TYPESETTING.split(),
    *_NUMBERS[:5],
    *_ODD,
]
MARKDOWN = [
    *"*_`$|\\\n\t #>-+~\"'[]()!&<",
    *[
        "\n\n",
        "**",
        "```",
        "$$",
        "- ",
        "1. ",
        "a) ",
        "• ",
        "    ",
        "word ",
        *[MARKER] * 6,
        "$x^2$",
        "$5",
        "|a|b|\n|-|-|\n",
        "---",
    ],
    *[r"\(", r"\)", r"\[", r"\]", r"\textbf{", r"\texttt{", "}", r"\'", "![a](", "<script>", "[a](b)", "x = 1\n"],
    *["&#1;", "&#xfdd0;", "&#xfdd1;", "&nbsp;", "\ufdd0", r"\begin{align}", r"\end{align}", *_NUMBERS[:3], *_ODD],
]

_CALCULATED = {"prompt": "Double it.", "kind": "numeric", "formula": "2 * x", "decimals": 1, "name": "d"}
EXAM = {
    "duration": "90 min",
    "scoring": {"deduction": 0.25, "follow_through": 0.5},
    "notation": {"preset": "bishop"},
    "labels": {"name": "Nom"},
    "extra_time": {"1": "25%"},
    "lms": {"time_limit": 5},
    "cover": {"rules": "None."},
    "question": [
        {"text": "One?", "kind": "single", "options": ["p", "q", "r"], "answer": "q", "pin": ["r"]},
        {"text": "Some?", "kind": "multiple", "options": ["p", "q", "r"], "answer": ["p", "q"]},
        {"text": "Order?", "kind": "ordering", "answer": ["p", "q", "r"], "ends": ["first", "last"]},
        {"text": "Match?", "kind": "matching", "answer": {"a": "1", "b": "2"}, "options": ["3"]},
        {"text": "Number?", "kind": "numeric", "answer": 1.5, "tolerance": 0.1, "slips": {"Doubles it.": "3"}},
        {"text": "Table?", "kind": "table", "answer": [[1, 2], [3, 4]], "rows": ["a", "b"], "symbol": "W"},
        {"text": "Why?", "kind": "open", "points": 2, "lines": 3},
        {
            "text": "Take {{ x }} and ${{ v | matrix }}$.",
            "variables": {"x": "1..9", "v": {"each": "1..3", "size": 2}},
            "derived": {"y": "x + 1"},
            "require": "x > 1",
            "part": [_CALCULATED, {"prompt": "Scale.", "kind": "table", "formula": "d * v", "decimals": 0}],
        },
        {"type": "evaluation.mse", "options": {"ask": "compute"}, "wording": {"messages": {"title": "Errors"}}},
    ],
}
RULINGS = {
    "allow": ["7"],
    "void": [{"question": "2"}],
    "accept": [{"question": "1", "answer": "A", "points": 0.5, "comment": "Fair."}],
    "slip": [{"question": "5", "name": "doubles", "points": 0.5}],
    "adjust": [{"student": "7", "question": "6a.1", "points": 0.25, "reason": "Appeal"}],
    "rubric": [{"question": "7", "start": 0, "item": [{"code": "a", "points": 1, "comment": "Good."}]}],
    "grade": {"worst": 1, "best": 6, "step": 0.25, "through": [[60, 4]], "rounding": "up"},
}
_KEYS = [*ExamFile.model_fields, *QuestionTable.model_fields, *PartTable.model_fields, "from", "version", "scale"]
_VALUES = [
    *[0, 1, -1, 2, 3, 26, 0.5, 1e-300, 1e300, 10**400, 999_999_999_999, float("inf"), float("nan"), True, date.min],
    *["", " ", "A", "p", "1", "6", "8b", "x", "v", "d", "answer", "1..2", "0..0", "1/0", "[x, x]", "1e999", "'A'", "$"],
    *["{{ x }}", "{{ answer }}", "{{ v | dp(99) }}", "{{ x | terms }}", "{", "{0}", "%", "9" * 290, "![a](a.png)"],
    *["numeric", "table", "single", "ordering", "open", "fr", "evaluation", "a\nb", "w " * 140, *_ODD],
]


def spelt(words, data):
    """Each byte is a word, or, past the last word, a printable character."""
    return "".join(words[byte] if byte < len(words) else _spare(words, byte) for byte in data)


def _spare(words, byte):
    return chr(32 + byte % 95) if byte % 4 == 0 else words[byte % len(words)]


def mutated(document, data, keeps_one_question=False):
    """As TOML, with a slip for every eight bytes, up to four."""
    document = copy.deepcopy(document)
    if keeps_one_question:  # a quick build, and a slip is likelier to hit it
        document["question"] = [random.Random(data[:1]).choice(document["question"])]
    for start in range(0, min(len(data), 32), 8):
        _slip(document, random.Random(data[start : start + 8]))
    return "".join(f"{_toml(key)} = {_toml(value)}\n" for key, value in document.items())


def _slip(document, chance):
    holder, key = chance.choice(list(_places(document)))
    if chance.random() < 0.15:
        del holder[key]
    elif isinstance(holder, dict) and chance.random() < 0.15:
        holder[_value_like("", chance)] = holder.pop(key)
    elif isinstance(holder, dict) and chance.random() < 0.3:
        holder[chance.choice(_KEYS)] = _any_value(chance)
    else:
        holder[key] = _value_like(holder[key], chance) if chance.random() < 0.6 else _any_value(chance)


def _places(holder):
    for key, inner in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(inner, dict | list):
            yield from _places(inner)


def _value_like(value, chance):
    sort = str if isinstance(value, str) else int | float
    return chance.choice([each for each in _VALUES if isinstance(each, sort)])


def _any_value(chance):
    roll = chance.random()
    if roll < 0.25:
        return [_any_value(chance) for _ in range(chance.randrange(4))]
    if roll < 0.35:
        return {_value_like("", chance): _any_value(chance) for _ in range(chance.randrange(3))}
    return chance.choice(_VALUES)


def _toml(value):
    match value:
        case dict():
            return "{" + ", ".join(f"{_toml(key)} = {_toml(inner)}" for key, inner in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_toml, value)) + "]"
        case str() | bool():
            return json.dumps(value, ensure_ascii=False)
    return str(value)
