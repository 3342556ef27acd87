from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, classifiers, kernels, marks, rounding
from quizgen.kit.answers import require_fraction

from . import _exact, _grid
from ._grid import DECOY, PAIR, SUPPORTS, Band, Layout

TEXT = qg.Messages(
    title="Lagrange multipliers and the KKT conditions",
    stem=r"""
        A hard-margin SVM $f(\mathbf{x}) = \weights \cdot \mathbf{x} + \offset$ minimises $\tfrac{1}{2}\|\weights\|^2$
        under the usual constraints, for the points shown. These have integer coordinates, and the Lagrange
        multiplier of point $i$ is $\alpha_i$.
    """,
    hint=r"Set the Lagrangian's derivatives in $\weights$ and $\offset$ to zero. Which points may have $\alpha_i > 0$?",
    rows={
        "stem": r"""
            The optimum is $\weights = {{ w | vec }}$ and $\offset = {{ b }}$. Each row of the table is a candidate for
            the multipliers.

            {{ table | table }}
        """,
        "heading": "Row",
        "ask": "Which row satisfies all the KKT conditions?",
        "working": r"""
            The optimum meets its constraints and no multiplier is negative, so three conditions remain to be tested.
            Only points with $y f = 1$ may have $\alpha_i > 0$, and those are
            {{ support | listing }}. The multipliers of the two classes must have equal sums. And
            $\sum_i \alpha_i y_i \mathbf{x}_i$ must equal $\weights$. Only row {{ row }} passes all three:
            $${{ signed | products(coordinates[0]) }} = {{ w[0] }},$$
            $${{ signed | products(coordinates[1]) }} = {{ w[1] }}.$$
        """,
        "outside": r"Point {{ point }} has $y f = {{ level }} > 1$, so its multiplier must be 0.",
        "unbalanced": r"It has $\sum_i \alpha_i y_i = {{ balance }}$, which should be 0.",
        "other_weights": r"It has $\sum_i \alpha_i y_i \mathbf{x}_i = {{ total | vec }}$, which is not $\weights$.",
    },
    weight={
        "stem": """
            Solving the dual problem gives these multipliers.

            {{ table | table }}
        """,
        "ask": r"Use the multipliers to find $\weight_{{ axis }}$.",
        "method": r"""
            Setting the Lagrangian's derivative with respect to $\weights$ to zero gives
            $\weights = \sum_i \alpha_i y_i \mathbf{x}_i$. Only {{ support | listing }} contribute.
        """,
        "working": r"$$\weight_{{ axis }} = {{ signed | products(values) }} = {{ answer }}$$",
        "no_labels": r"Leaves out the labels $y_i$: ${{ factors | products(values) }} = {{ answer }}$.",
        "reversed": r"Swaps the two labels: ${{ factors | products(values) }} = {{ answer }}$.",
        "halved": r"""Keeps the objective's factor $\tfrac{1}{2}$:
            $\tfrac{1}{2} ({{ signed | products(values) }}) = {{ answer }}$.""",
    },
    missing={
        "stem": r"""
            The optimum has $\weight_{{ axis }} = {{ weight }}$ and these multipliers, of which two are missing.

            {{ table | table }}
        """,
        "ask": "Find the multiplier of point {{ point }}.",
        "working": r"""
            Setting the Lagrangian's derivatives to zero gives $\sum_i \alpha_i y_i = 0$ and
            $\weights = \sum_i \alpha_i y_i \mathbf{x}_i$. Take the latter along $x_{{ axis }}$, and there are two equations
            in two unknowns:
            $${{ balance | linear(unknowns + ['']) }} = 0,$$
            $${{ pulls | linear(unknowns + ['']) }} = {{ weight }}.$$
            Eliminating ${{ unknowns[1] }}$ leaves ${{ [step, rest] | linear([unknowns[0], '']) }} = {{ weight }}$, so
            $${{ unknowns[0] }} = \frac{ {{ [weight, -rest] | terms }} }{ {{ step }} } = {{ answer }}.$$
        """,
        "balance_only": "Copies the multiplier of {{ known }}, as if there were only two support vectors.",
        "reversed": "Swaps the two labels: $({{ [weight, rest] | terms }}) / {{ (-step) | paren }} = {{ answer }}$.",
    },
    bias={
        "ask": r"Find the bias $\offset$.",
        "other_weight": r"""
            By $\sum_i \alpha_i y_i = 0$, the multiplier of {{ point }} is {{ alpha }}. Then
            $\weights = \sum_i \alpha_i y_i \mathbf{x}_i$ gives the other weight:
            $$\weight_{{ other_axis }} = {{ signed | products(values) }} = {{ weight }}.$$
        """,
        "working": r"""A point with $\alpha_i > 0$ lies on its margin line, where $f = y$. Point {{ point }} gives
            $\offset = {{ y }} - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.""",
        "on_boundary": r"Sets $f = 0$ at {{ point }}: $0 - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.",
        "other_line": r"Sets $f = -y$ at {{ point }}: ${{ -y }} - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.",
        "outside": r"""Sets $f = y$ at {{ point }}, whose multiplier is 0:
            ${{ y }} - {{ w | vec }} \cdot {{ x | vec }} = {{ answer }}$.""",
    },
)
COUNT = 6
# Those whose multipliers are short decimals too.
BANDS = (
    *(Band((1, 3), gap) for gap in (4, 5, 8)),
    *(Band((1, 4), gap) for gap in (5, 10)),
    *(Band((2, 3), gap) for gap in (5, 10)),
)


class Problem(NamedTuple):
    layout: Layout
    alphas: Floats
    names: qg.Candidates

    def table(self, heading: str, rows: dict[str, Any]) -> list[list[Any]]:
        """With a column for each point, in the order of their names."""
        order = sorted(range(COUNT), key=self.names.__getitem__)
        header = [heading, *(self.names[index] for index in order)]
        return [header, *([name, *(rows[name][index] for index in order)] for name in sorted(rows))]


class Form(NamedTuple):
    stem: str
    parts: list[qg.Ask]
    given: dict[str, Any]
    work: dict[str, Any]


def which_row(draw: qg.Draw, problem: Problem) -> Form:
    """Two mistakes, alone and together, so that the right row is no more like the others than they are."""
    layout, alphas, _ = problem
    rows = qg.Candidates(draw, ["right", "swapped", "scaled", "both"])
    support = draw.pick(PAIR)
    rival = DECOY if draw.per_entry([True, False]) else sum(PAIR) - support
    order = np.arange(COUNT)
    order[[support, rival]] = rival, support
    is_scaled = np.full(COUNT, True) if draw.per_entry([True, False]) else layout.labels == draw.key([0, 1])
    factors = np.where(is_scaled, draw.key([0.5, 2]), 1)
    values = {"right": alphas, "swapped": alphas[order], "scaled": alphas * factors, "both": alphas[order] * factors}

    why = {name: broken_condition(problem, row) for name, row in values.items() if name != "right"}
    working = TEXT.rows.working(row=rows["right"], coordinates=layout.points[list(SUPPORTS)].T)
    part = rows.pick_one(TEXT.rows.ask, "right", why, explain=working, points=2, check=row_by_kkt)
    table = problem.table(TEXT.rows.heading, {rows[name]: row.round(4) for name, row in values.items()})
    return Form(TEXT.rows.stem, [part], {"w": layout.f.w, "b": layout.f.b, "table": table}, {})


def broken_condition(problem: Problem, row: Floats) -> str:
    layout = problem.layout
    balance = round(float(row @ layout.signs), 4)
    total = np.round(row * layout.signs @ layout.points, 4) + 0.0
    if row[DECOY]:
        return str(TEXT.rows.outside(point=problem.names[DECOY], level=layout.levels[DECOY]))
    return str(TEXT.rows.unbalanced(balance=balance) if balance else TEXT.rows.other_weights(total=total))


def row_by_kkt(shown: qg.Shown) -> qg.Computed:
    examples = _exact.examples_in(shown.panel)
    f = _exact.printed_separator(shown)
    rows = {letter: [rounding.exact(entry) for entry in row] for letter, *row in shown["table"][1:]}
    (letter,) = (letter for letter, row in rows.items() if _exact.satisfies_kkt(examples, row, f))
    return qg.Computed(letter)


def find_weights(problem: Problem) -> Form:
    table = problem.table(_grid.TEXT.point, {r"$\alpha_i$": problem.alphas})
    return Form(TEXT.weight.stem, [weight_part(problem, 1), weight_part(problem, 2)], {"table": table}, {})


def weight_part(problem: Problem, axis: int) -> qg.Ask:
    values = problem.layout.points[list(SUPPORTS), axis - 1]
    sizes = problem.alphas[list(SUPPORTS)]
    signed = sizes * problem.layout.signs[list(SUPPORTS)]
    slips = {
        TEXT.weight.no_labels(factors=sizes, values=values): sizes @ values,
        TEXT.weight.reversed(factors=-signed, values=values): -signed @ values,
        TEXT.weight.halved(values=values): signed @ values / 2,
    }
    working = qg.paragraphs(TEXT.weight.method if axis == 1 else "", TEXT.weight.working(axis=axis, values=values))
    prompt = TEXT.weight.ask(axis=str(axis))
    symbol = rf"\weight_{axis}"
    return qg.numeric(prompt, signed @ values, symbol=symbol, slips=slips, explain=working, check=weight_by_primal)


def primal_solution(shown: qg.Shown) -> tuple[_exact.Separator, dict[str, Fraction]]:
    """From the figure alone. The multipliers that are printed have to agree with it."""
    examples = _exact.examples_in(shown.panel)
    f = _exact.solved(examples)
    alphas = _exact.multipliers(examples, f)
    assert alphas, "the multipliers are not unique"
    by_name = {example.name: alpha for example, alpha in zip(examples, alphas, strict=True)}
    names, entries = (row[1:] for row in shown["table"])
    for name, entry in zip(names, entries, strict=True):
        assert entry == "?" or rounding.exact(entry) == by_name[name], "a printed multiplier is not optimal"
    return f, by_name


def weight_by_primal(shown: qg.Shown) -> qg.Computed:
    f, _ = primal_solution(shown)
    return qg.Computed(float({"1": f.w1, "2": f.w2}[shown["axis"]]))


def find_bias(draw: qg.Draw, problem: Problem) -> Form:
    """With only one multiplier missing, the sum or the difference of the other two would be an easy guess.

    With both weights printed, the bias would take no more than a line midway between the classes.
    """
    asked, other, known = draw.shuffled(SUPPORTS)
    points = problem.layout.points
    axis = int(np.abs(points[asked] - points[other]).argmax())
    entries = ["?" if index in (asked, other) else alpha for index, alpha in enumerate(problem.alphas)]
    table = problem.table(_grid.TEXT.point, {r"$\alpha_i$": entries})
    given = {"axis": axis + 1, "weight": problem.layout.f.w[axis], "table": table}
    parts = [missing_part(problem, axis, asked, other, known), bias_part(problem, 1 - axis, other, known)]
    # How w moves with the asked multiplier, once the other missing one has restored the balance. One weight is printed.
    pull = problem.layout.signs[asked] * (points[asked] - points[other])
    pull[axis] = 0
    return Form(TEXT.missing.stem, parts, given, {"pull": pull, "optimal": problem.alphas[asked]})


def missing_part(problem: Problem, axis: int, asked: int, other: int, known: int) -> qg.Ask:
    layout, alphas, names = problem
    # The coefficients of the two unknowns, and the constant, in each equation.
    balance = layout.signs[[asked, other, known]] * (1, 1, alphas[known])
    pulls = balance * layout.points[[asked, other, known], axis] + 0.0
    step, _, rest = np.round(pulls - layout.points[other, axis] * balance, 4) + 0.0
    qg.require(rest and pulls[:2].all(), "a multiplier drops out by itself")
    weight = layout.f.w[axis]
    numbers = {"weight": weight, "step": step, "rest": rest}
    slips = {
        TEXT.missing.balance_only(known=names[known]): alphas[known],
        TEXT.missing.reversed(**numbers): (weight + rest) / -step,
    }
    unknowns = [rf"\alpha_{{\mathrm{{{names[index]}}}}}" for index in (asked, other)]
    prompt = TEXT.missing.ask(point=names[asked])
    working = TEXT.missing.working(axis=axis + 1, balance=balance, pulls=pulls.round(4), unknowns=unknowns, **numbers)
    alpha = alphas[asked]
    require_fraction(alpha)
    return qg.numeric(
        prompt, alpha, decimals=3, name="multiplier", slips=slips, explain=working, points=2, check=multiplier_by_primal
    )


def multiplier_by_primal(shown: qg.Shown) -> qg.Computed:
    _, alphas = primal_solution(shown)
    return qg.Computed(float(alphas[shown["point"]]))


def bias_part(problem: Problem, axis: int, missing: int, used: int) -> qg.Ask:
    """The weight along `axis` and the multiplier of the point `missing` have to be found first."""
    layout = problem.layout
    require_fraction(layout.f.b)
    qg.require(abs(layout.f.b) != abs(layout.f.w[1 - axis]), "the bias copies the printed weight")
    products = layout.points @ layout.f.w

    def at(index: int) -> dict[str, Any]:
        return {"point": problem.names[index], "x": layout.points[index], "y": layout.signs[index]}

    slips = {
        TEXT.bias.on_boundary(**at(used)): -products[used],
        TEXT.bias.other_line(**at(used)): -layout.signs[used] - products[used],
        TEXT.bias.outside(**at(DECOY)): layout.signs[DECOY] - products[DECOY],
    }
    other_weight = TEXT.bias.other_weight(
        point=problem.names[missing],
        alpha=problem.alphas[missing],
        other_axis=axis + 1,
        values=layout.points[list(SUPPORTS), axis],
        weight=layout.f.w[axis],
    )
    working = qg.paragraphs(other_weight, TEXT.bias.working(**at(used)))
    return qg.numeric(
        TEXT.bias.ask,
        layout.f.b,
        symbol=r"\offset",
        follows="y - dot(w + (multiplier - optimal) * pull, x)",
        slips=slips,
        explain=working,
        points=2,
        check=bias_by_primal,
    )


def bias_by_primal(shown: qg.Shown) -> qg.Computed:
    f, _ = primal_solution(shown)
    assert {1: f.w1, 2: f.w2}[shown["axis"]] == rounding.exact(shown["weight"]), "the printed weight is not optimal"
    return qg.Computed(float(f.b))


def fitted_multipliers(layout: Layout) -> Floats:
    model = classifiers.svm(layout.points, layout.labels)
    alphas = np.abs(kernels.signed_multipliers(model))
    qg.require(np.allclose(alphas, alphas.round(3), rtol=0, atol=1e-5), "a multiplier has many decimals")
    qg.require(not np.isclose(*alphas[list(PAIR)]), "two multipliers are equal")
    return alphas.round(3)


@qg.question_type("svm.dual", TEXT, style="calculation", difficulty="hard", minutes=6)
def dual(draw: qg.Draw, *, ask: Literal["multipliers", "weights", "offset"]) -> qg.Draft:
    names = qg.Candidates(draw, range(COUNT), first_letter="P")
    layout = _grid.lay_out(draw, BANDS, COUNT)
    problem = Problem(layout, fitted_multipliers(layout), names)
    match ask:
        case "multipliers":
            form = which_row(draw, problem)
        case "weights":
            form = find_weights(problem)
        case "offset":
            form = find_bias(draw, problem)

    supports = layout.points[list(SUPPORTS)]
    signed = (problem.alphas * layout.signs)[list(SUPPORTS)]
    rings = marks.support_vectors(supports, reveal=True)
    figure = _grid.figure([*layout.classes(list(names.letters.values())), *layout.lines(shows=0), rings])
    work = {"w": layout.f.w, "signed": signed, "support": sorted(names[index] for index in SUPPORTS)}
    # For an instructor's own wording.
    work |= {"pulls": list(zip(signed, supports.tolist(), strict=True)), "spare": ""}
    return qg.Draft(
        form.parts, figure, given=form.given, work=work | form.work, stem=qg.sentences(TEXT.stem, form.stem)
    )
