"""The gradient of a penalised least-squares objective, in matrix notation."""

from itertools import product

import numpy as np
from scipy.optimize import approx_fprime

import quizgen as qg
from quizgen.kit import Floats

TEXT = qg.Messages(
    "matrix_gradient",
    layout={
        "rows": r"The matrix $\mathbf{X}$ has one row for each sample, and $\mathbf{y}$ holds the targets.",
        "columns": r"The matrix $\mathbf{X}$ has one column for each sample, and $\mathbf{y}$ holds the targets.",
    },
    weighted=r"The diagonal matrix $\mathbf{R}$ holds the samples' weights.",
    fixed={
        "anchor": r"The vector $\mathbf{v}$ is fixed.",
        "transform": r"The square matrix $\mathbf{Q}$ is fixed, and is not symmetric.",
    },
    objective=r"""All vectors are columns. A linear model is trained on the objective
        $$J(\weights) = {{ data_term }} + {{ penalty_term }}.$$""",
    ask=r"Which expression is the gradient $\nabla_{\weights} J$?",
    option=r"${{ data_part }} + {{ penalty_part }}$",
    working=r"""For a symmetric matrix $\mathbf{S}$, the gradient of $\mathbf{u}^\top \mathbf{S} \mathbf{u}$ with respect to
        $\mathbf{u}$ is $2 \mathbf{S} \mathbf{u}$; a squared norm is the case $\mathbf{S} = \mathbf{I}$. If
        $\mathbf{u} = \mathbf{U} \weights + \mathbf{c}$, the chain rule multiplies this from the left by
        $\mathbf{U}^\top$. So the data term gives ${{ data_part }}$, and the penalty gives ${{ penalty_part }}$.
        The shapes confirm this: the residual has one entry per sample, and the gradient needs one per weight.""",
    fault={
        "sign": "The residual has the wrong sign.",
        "transpose": "The matrix in front of the residual is the wrong way round.",
        "plain": "The penalty's gradient is off by a factor of 2.",
        "anchor": r"The penalty grows away from $\mathbf{v}$, so its gradient points along $\weights - \mathbf{v}$.",
        "transform": r"The chain rule puts $\mathbf{Q}^\top$ on the left of $\mathbf{Q} \weights$.",
    },
)
X = r"\mathbf{X}"
X_TRANSPOSED = r"\mathbf{X}^\top"
# The penalty, its gradient but for the factor, and a mistaken gradient.
PENALTIES = {
    "plain": (r"\|\weights\|^2", r"\weights", r"\weights"),
    "anchor": (r"\|\weights - \mathbf{v}\|^2", r"(\weights - \mathbf{v})", r"(\mathbf{v} - \weights)"),
    "transform": (
        r"\|\mathbf{Q} \weights\|^2",
        r"\mathbf{Q}^\top \mathbf{Q} \weights",
        r"\mathbf{Q} \mathbf{Q}^\top \weights",
    ),
}
SIZE = 3


def residuals(design: str) -> list[str]:
    return [rf"{design} \weights - \mathbf{{y}}", rf"\mathbf{{y}} - {design} \weights"]


def draft(draw: qg.Draw) -> qg.Draft:
    layout = draw.key(["rows", "columns"])
    penalty = draw.key(PENALTIES)
    is_weighted = draw.per_entry([False, True])
    is_halved = draw.key([False, True])
    is_penalty_halved = draw.key([False, True])
    design = X if layout == "rows" else X_TRANSPOSED
    back = X_TRANSPOSED if layout == "rows" else X

    residual = draw.key(residuals(design))
    square = rf"({residual})^\top \mathbf{{R}} ({residual})" if is_weighted else rf"\|{residual}\|^2"
    data_term = (r"\tfrac{1}{2} " if is_halved else "") + square
    norm, right_pull, wrong_pull = PENALTIES[penalty]
    penalty_term = (r"\tfrac{\lambda}{2} " if is_penalty_halved else r"\lambda ") + norm

    def data_part(front: str, inside: str) -> str:
        two = "" if is_halved else "2 "
        weighting = r"\mathbf{R} " if is_weighted else ""
        return f"{two}{front} {weighting}({inside})"

    uphill, downhill = residuals(design)
    data_parts = {
        data_part(back, uphill): "",
        data_part(back, downhill): TEXT.fault.sign,
        data_part(design, uphill): TEXT.fault.transpose,
        data_part(design, downhill): qg.sentences(TEXT.fault.sign, TEXT.fault.transpose),
    }
    factor = r"\lambda" if is_penalty_halved else r"2 \lambda"
    other_factor = r"2 \lambda" if is_penalty_halved else r"\lambda"
    mistaken = f"{other_factor if penalty == 'plain' else factor} {wrong_pull}"
    penalty_parts = {f"{factor} {right_pull}": "", mistaken: TEXT.fault[penalty]}
    options = {}
    for data, pull in product(data_parts, penalty_parts):
        faults = list(filter(None, [data_parts[data], penalty_parts[pull]]))
        options[TEXT.option(data_part=data, penalty_part=pull)] = qg.sentences(*faults) if faults else ""
    [key] = [option for option, fault in options.items() if not fault]
    part = qg.choice(TEXT.ask, options, key, explain=TEXT.working(**key.values), points=2, check=by_differences)
    stem = qg.sentences(TEXT.layout[layout], TEXT.weighted if is_weighted else "", TEXT.fixed.get(penalty, ""))
    given = {"data_term": data_term, "penalty_term": penalty_term}
    return qg.Draft([part], given=given, stem=qg.sentences(stem, TEXT.objective))


def value_of(tex: str, symbols: dict[str, Floats]) -> Floats:
    """A printed product of factors, each of which is a symbol, a difference in brackets or a squared norm."""
    total = np.array(1.0)
    rest = tex.strip()
    while rest:
        if rest.startswith(r"\|"):
            inside, _, rest = rest[2:].partition(r"\|^2")
            factor = np.asarray(np.sum(difference(inside, symbols) ** 2))
        elif rest.startswith("("):
            inside, _, rest = rest[1:].partition(")")
            factor = difference(inside, symbols)
        else:
            name = next(name for name in symbols if rest.startswith(name))
            factor = symbols[name]
            rest = rest.removeprefix(name)
        total = np.dot(total, factor.T if rest.startswith(r"^\top") else factor)
        rest = rest.removeprefix(r"^\top").strip()
    return total


def difference(tex: str, symbols: dict[str, Floats]) -> Floats:
    first, *others = (value_of(term, symbols) for term in tex.split(" - "))
    return np.asarray(first - sum(others))


def by_differences(shown: qg.Shown) -> qg.Computed:
    """Evaluates the printed formulas on random matrices. They are square, so that a wrong transpose has a value too."""
    rng = np.random.default_rng(0)
    strength = 0.7
    numbers = {"2": 2, r"\lambda": strength, r"\tfrac{1}{2}": 0.5, r"\tfrac{\lambda}{2}": strength / 2}
    symbols = {name: np.array(number) for name, number in numbers.items()}
    symbols |= {name: rng.normal(size=(SIZE, SIZE)) for name in (X, r"\mathbf{Q}")}
    symbols |= {name: rng.normal(size=SIZE) for name in (r"\weights", r"\mathbf{y}", r"\mathbf{v}")}
    symbols[r"\mathbf{R}"] = np.diag(rng.uniform(1, 2, SIZE))

    def objective(w: Floats) -> float:
        return sum(float(value_of(shown[term], symbols | {r"\weights": w})) for term in ("data_term", "penalty_term"))

    gradient = approx_fprime(symbols[r"\weights"], objective)
    values = {option: sum(value_of(tex, symbols) for tex in option.values.values()) for option in shown.part.options}
    [right] = [option for option, value in values.items() if np.allclose(value, gradient, atol=1e-4)]
    return qg.Computed(right)
