from fractions import Fraction
from typing import Any, Literal

import numpy as np

import quizgen as qg
from question_templates._ml.exact_svm import satisfies_kkt, weights_from
from question_templates._ml.linear_classifiers import Line, multipliers, signs, svm
from question_templates.svm import _grid
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.rounding import exact

STEM = rf"""
A hard-margin SVM {_grid.SCORE} minimises $\frac{{1}}{{2}}\|\mathbf{{w}}\|^2$ subject to
$y_i f(\mathbf{{x}}_i) \geq 1$ for the points shown, which lie on grid crossings. The Lagrange multiplier of point $i$
is $\alpha_i$.
{{% if ask == "multipliers" %}}The optimum is {_grid.WEIGHTS}. Each row below is a candidate for the multipliers.
{{% elif ask == "weights" %}}Solving the dual gives:
{{% else %}}The optimum has $\mathbf{{w}} = {{{{ w | vec }}}}$ and these multipliers, of which one is missing:
{{% endif %}}{{{{ table | table }}}}
"""
SOLUTION = r"""
The KKT conditions ask for $\alpha_i \geq 0$, $\sum_i \alpha_i y_i = 0$,
$\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$, and $\alpha_i = 0$ wherever $y_i f(\mathbf{x}_i) > 1$.
Here the support vectors are {{ support | listing }}.
{%- if spare %} {{ spare }} lies on a margin line too, yet has $\alpha = 0$, which the conditions allow.{% endif %}
"""
SUM = r"{% for a, x in pulls %}{{ a if loop.first else a | signed }} \cdot {{ SHOW }} {% endfor %}"
NAMES = "PQRSTU"
Form = tuple[list[qg.Ask], list[list[Any]]]


def broken_condition(alphas: Floats, xy: Floats, y: Ints, f: Line) -> str:
    """The first KKT condition that these multipliers break, in words; empty if there is none."""
    for name, alpha, value in zip(NAMES, alphas, np.round(y * f(xy), 4), strict=True):
        if alpha and value > 1:
            return qg.text(
                "{{ name }} has $y f = {{ value }} > 1$, so its multiplier must be 0.", name=name, value=value
            )
    if balance := round(float(alphas @ y), 4):
        return qg.text(r"It has $\sum_i \alpha_i y_i = {{ balance }}$, not 0.", balance=balance)
    if not np.allclose(w := np.round(alphas * y @ xy, 4) + 0.0, f.w):
        return qg.text(r"It has $\sum_i \alpha_i y_i \mathbf{x}_i = {{ w | vec }}$, which is not $\mathbf{w}$.", w=w)
    return ""


def which_multipliers(draw: qg.Draw, alphas: Floats, xy: Floats, y: Ints, f: Line) -> Form:
    """Two mistakes, alone and together, so that the right row is no closer to the others than they are."""
    letters, rescale_all = draw.shuffled("ABCD"), draw.key([True, True, False])
    support = draw.pick(np.flatnonzero(alphas))
    rival = draw.pick(np.flatnonzero((y == y[support]) & (alphas != alphas[support])))
    order = np.arange(len(y))
    order[[support, rival]] = rival, support
    factor = np.where(rescale_all | (y == draw.pick([-1, 1])), draw.pick([0.5, 2]), 1)
    rows = dict(zip(letters, [alphas, alphas[order], alphas * factor, alphas[order] * factor], strict=True))
    qg.require(np.allclose(np.round(alphas * factor, 3), alphas * factor), "a multiplier has many decimals")
    options = {letter: broken_condition(row, xy, y, f) for letter, row in rows.items()}
    working = f"Row {letters[0]} weights only points on the margin lines, balances the classes, and gives "
    working += "$$" + SUM.replace("SHOW", "x | vec") + r"= {{ w | vec }} = \mathbf{w}.$$"
    part = qg.choice("Which row satisfies all the KKT conditions?", options, letters[0], explain=working, points=2)
    return [part], [[letter, *np.round(rows[letter], 4)] for letter in sorted(rows)]


def find_weights(alphas: Floats, xy: Floats, y: Ints, f: Line) -> Form:
    mistaken = {
        "Takes the circles as the positive class.": -f.w,
        r"Carries the objective's factor $\frac{1}{2}$ over to $\mathbf{w}$.": f.w / 2,
        r"Differentiates $\frac{1}{2}\|\mathbf{w}\|^2$ to $\frac{1}{2}\mathbf{w}$.": 2 * f.w,
        "Leaves out the labels $y_i$.": alphas @ xy,
    }
    parts = [
        qg.numeric(
            f"Use the multipliers to find $w_{axis + 1}$.",
            f.w[axis],
            symbol=f"w_{axis + 1}",
            slips={why: w[axis] for why, w in mistaken.items()},
            explain="$" + SUM.replace("SHOW", f"x[{axis}] | paren") + f"= {{{{ w[{axis}] }}}}$.",
        )
        for axis in range(2)
    ]
    return parts, [[r"$\alpha_i$", *alphas]]


def find_offset(draw: qg.Draw, alphas: Floats, xy: Floats, y: Ints, f: Line) -> Form:
    qg.require(len(set(alphas[alphas > 0])) == 3, "a multiplier could be found by copying or doubling another")
    hidden, used = map(int, draw.rng.permutation(np.flatnonzero(alphas))[:2])
    sides = [np.flatnonzero((alphas > 0) & (y == side)) for side in (1, -1)]
    balance = " = ".join(" + ".join(rf"\alpha_{NAMES[index]}" for index in side) for side in sides)
    first, second = np.delete(alphas, hidden)[np.delete(alphas, hidden) > 0]
    if (y[alphas > 0] == y[hidden]).sum() == 1:
        wrong = {"Subtracts two multipliers that belong to the same class.": abs(first - second)}
    else:
        wrong = {"Adds two multipliers that belong to different classes.": first + second}
    missing = qg.numeric(
        rf"Find $\alpha_{NAMES[hidden]}$.",
        alphas[hidden],
        decimals=3,
        symbol=rf"\alpha_{NAMES[hidden]}",
        slips=wrong,
        explain=rf"$\sum_i \alpha_i y_i = 0$ means ${balance}$.",
    )
    working = qg.text(
        r"{{ name }} has $\alpha > 0$, so $f = y$ there: $b = {{ y }} - {{ w | vec }} \cdot {{ x | vec }} = {{ b }}$.",
        **{"name": NAMES[used], "y": y[used], "w": f.w, "x": xy[used], "b": f.b},
    )
    slips = {
        "Sets $f = 0$ at a support vector.": f.b - y[used],
        "Sets $f = -y$ at a support vector.": f.b - 2 * y[used],
        r"Adds $\mathbf{w} \cdot \mathbf{x}$ to $y$ instead of subtracting it.": 2 * y[used] - f.b,
    }
    offset = qg.numeric("Find the offset $b$.", f.b, symbol="b", slips=slips, explain=working)
    return [missing, offset], [[r"$\alpha_i$", *("?" if index == hidden else a for index, a in enumerate(alphas))]]


@qg.question_type(
    "svm.dual",
    title="Lagrange multipliers and the KKT conditions",
    stem=STEM,
    solution=SOLUTION,
    hint=r"Set the Lagrangian's derivatives in $\mathbf{w}$ and $b$ to zero. Which points may have $\alpha_i > 0$?",
    style="calculation",
    difficulty="hard",
    minutes=5,
)
def dual(draw: qg.Draw, *, ask: Literal["multipliers", "weights", "offset"]) -> qg.Draft:
    # Always three points on the margin lines: with a fourth, the multipliers would not be unique.
    spare = 0 if ask == "offset" else draw.key([0, 0, 1])
    normal, gap = _grid.friendly_margin(draw, 3 - spare)
    xy, labels = _grid.lay_out(draw, normal, [gap], 3 - spare, len(NAMES) - spare, spare)
    order = draw.rng.permutation(len(NAMES))
    xy, labels = xy[order], labels[order]
    model, y = svm(xy, labels), signs(labels)
    f, alphas = Line.of(model).rounded(4), multipliers(model)
    qg.require(np.allclose(np.round(alphas, 3), alphas, rtol=0, atol=1e-9), "a multiplier has many decimals")

    if ask == "multipliers":
        (parts, rows), given = which_multipliers(draw, alphas, xy, y, f), {"w": f.w, "b": f.b}
    elif ask == "weights":
        (parts, rows), given = find_weights(alphas, xy, y, f), {}
    else:
        (parts, rows), given = find_offset(draw, alphas, xy, y, f), {"w": f.w}
    rings = _drawing.support_vectors(xy[alphas > 0], reveal=True)
    marks: list[qg.Mark] = [
        *_grid.data(xy, labels, list(NAMES)),
        *_grid.margin_lines(f, reveal=ask != "multipliers"),
        rings,
    ]
    work = {
        "w": f.w,
        "pulls": sorted(zip((alphas * y)[alphas > 0], xy[alphas > 0].tolist(), strict=True), reverse=True),
        "support": [NAMES[index] for index in np.flatnonzero(alphas)],
        "spare": NAMES[order.argmax()] if spare else "",
    }
    return qg.Draft(
        parts,
        _grid.figure(marks),
        given=given | {"table": [["Row" if len(rows) > 1 else "Point", *NAMES], *rows]},
        work=work,
    )


@dual.verifier
def in_exact_arithmetic(shown: qg.Shown) -> list[qg.Computed]:
    read, rows = _grid.Reading.of(shown.panel), {name: row for name, *row in shown["table"][1:]}
    f = read.hard_margin()
    assert f is not None
    if shown["ask"] == "multipliers":
        assert f == _grid.printed_separator(shown)
        (key,) = (name for name, row in rows.items() if satisfies_kkt(read.points, read.signs, [*map(exact, row)], f))
        return [qg.Computed(key)]
    (row,) = rows.values()
    alphas = [Fraction(0) if entry == "?" else exact(entry) for entry in row]
    w1, w2, balance = weights_from(read.points, read.signs, alphas)
    answers = [w1, w2]
    if "?" in row:
        hidden = row.index("?")
        alphas[hidden] = -balance * read.signs[hidden]
        answers = [alphas[hidden], f.b]
    assert satisfies_kkt(read.points, read.signs, alphas, f), "the printed multipliers are not optimal"
    return [qg.Computed(float(answer)) for answer in answers]
