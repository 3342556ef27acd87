from typing import Literal, NamedTuple

import numpy as np
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.svm import SVC

import quizgen as qg
from question_templates import _kernel_sums as sums
from question_templates._conventions import RBF_KERNEL
from quizgen.kit import datasets, kernels
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import direction

STEM = (
    'A hard-margin SVM with the kernel {% if kernel == "rbf" %}'
    + RBF_KERNEL
    + r""" and $\sigma = {{ size }}$
{%- else %}$k(\mathbf{x}, \mathbf{x}') = ({{ size }} + \mathbf{x} \cdot \mathbf{x}')^2$
{%- endif %} was trained on the points below. Its decision function is
$f(\mathbf{x}) = \sum_i \alpha_i y_i\, k(\mathbf{x}_i, \mathbf{x}) + b$
{%- if ask == "value" %}, with $b = {{ b }}${% endif %}. The multipliers are rounded; use them as printed.
{{ ([["$i$", 1, 2, 3, 4, 5]] + rows) | table }}
"""
)
SOLUTION = r"""
The kernel gives the dot product of two points in feature space without going there. So $f$ needs just one kernel value
for each support vector; the points with $\alpha_i = 0$ drop out.
"""
KERNEL_VALUE = r"""
{% if rbf %}The squared distance is {{ inner }}, so $k = \exp(-{{ inner }}/{{ 2 * size**2 }}) = {{ k | dp }}$.
{% else %}The dot product is ${{ inner }}$, so $k = ({{ size }} {{ inner | signed }})^2 = {{ k }}$.{% endif %}
"""
STEPS = r"""
At $\mathbf{x} = {{ at | vec }}$ the support vectors give:
{{ steps | table }}
{% if ask == "value" %}So $f = {{ sum }} {{ b | signed }} \approx {{ answer | dp }}$, and the predicted class is
${{ "+1" if answer > 0 else "-1" }}$.
{% else %}With a hard margin, every support vector lies on its margin line, where $f(\mathbf{x}_i) = y_i$. Hence
$b = {{ target }} - ({{ sum }}) \approx {{ answer | dp }}$.{% endif %}
"""
COUNT = 5


class Kernel(NamedTuple):
    """`size` is the RBF kernel's width, or the constant in the quadratic kernel."""

    rbf: bool
    size: float

    def matrix(self, points: Floats, others: Floats) -> Floats:
        if self.rbf:
            return kernels.similarities(points, others, self.size)
        return np.asarray(polynomial_kernel(points, others, degree=2, gamma=1, coef0=self.size))

    def inner(self, point: Floats, others: Floats) -> Floats:
        """The squared distances or dot products from which the kernel values follow."""
        return np.asarray(((others - point) ** 2).sum(axis=1) if self.rbf else others @ point)

    def mistaken(self, point: Floats, others: Floats) -> dict[str, Floats]:
        if self.rbf:
            return sums.mistaken_gaussians(point, others, self.size)
        dots = others @ point
        return {"Forgets to square.": self.size + dots, "Squares the dot product alone.": self.size + dots**2}


def kernel_value(draw: qg.Draw, k: Kernel, points: Floats) -> tuple[dict[str, object], qg.Ask]:
    """A part, and what it prints, on a point of its own: one slip is then not charged again in the next part."""
    index = int(draw.rng.integers(COUNT))
    u = np.round(points[index] + draw.rng.uniform(1.5, 3) * direction(draw.rng.uniform(0, 360)), 1) + 0.0
    value, inner = k.matrix(u[None], points)[0, index], k.inner(u, points)[index]
    return {"index": index + 1, "u": u}, qg.numeric(
        r"Compute $k(\mathbf{x}_{{ index }}, \mathbf{u})$ for $\mathbf{u} = {{ u | vec }}$.",
        value,
        symbol="k",
        slips={why: wrong[index] for why, wrong in k.mistaken(u, points).items()},
        explain=qg.text(KERNEL_VALUE, rbf=k.rbf, size=k.size, inner=inner, k=value),
    )


@qg.question_type(
    "svm.kernel-predict",
    title="A kernel SVM's decision function",
    stem=STEM,
    solution=SOLUTION,
    hint="Points with $\\alpha_i = 0$ drop out. Work out one kernel value for each of the others.",
    style="calculation",
    minutes=5,
    text_only=True,
)
def kernel_predict(draw: qg.Draw, *, ask: Literal["value", "offset"], kernel: Literal["rbf", "polynomial"]) -> qg.Draft:
    k = Kernel(kernel == "rbf", draw.key([1.5, 2] if kernel == "rbf" else [1, 2, 3]))
    spots = datasets.lattice(draw.rng, COUNT + 1, (-2, 2), (-2, 2))
    points, query = spots[1:], spots[0]
    ranks = np.hypot(*(points - draw.rng.uniform(-3, 3, 2)).T).argsort().argsort()
    y = draw.pick([1, -1]) * np.where(ranks < draw.pick([2, 3]), 1, -1)
    matrix = k.matrix(points, points)
    model = SVC(kernel="precomputed", C=1e3, tol=1e-8).fit(matrix, y)
    qg.require(len(model.support_) in (3, 4) and np.abs(model.dual_coef_).max() < 6, "unwieldy multipliers")
    weights, b = sums.rounded_multipliers(model, 2 if k.rbf else 3), round(float(model.intercept_[0]), 2)
    qg.require(np.abs(matrix @ weights + b - model.decision_function(matrix)).max() < 0.05, "rounding alters the model")
    anchor = int(draw.pick(model.support_))
    at = query if ask == "value" else points[anchor]
    values = k.matrix(at[None], points)[0]
    total = float(weights @ values)
    totals = {why: float(weights @ wrong) for why, wrong in k.mistaken(at, points).items()}
    totals["Leaves out the labels $y_i$."] = float(np.abs(weights) @ values)
    if ask == "value":
        answer, symbol = total + b, r"f(\mathbf{x})"
        prompt = r"Compute $f(\mathbf{x})$ at $\mathbf{x} = {{ query | vec }}$."
        slips = {why: wrong + b for why, wrong in totals.items()} | {"Leaves out $b$.": total}
    else:
        answer, symbol = y[anchor] - total, "b"
        prompt = r"Find the offset $b$ from the support vector $\mathbf{x}_{{ anchor }}$."
        slips = {why: y[anchor] - wrong for why, wrong in totals.items()}
        slips["Sets $f = 0$ at a support vector."] = -total
    qg.require(abs(answer) > 0.1, "the answer is nearly zero")
    second = qg.numeric(prompt, answer, symbol=symbol, slips=slips, tolerance=sums.TOLERANCE, explain=STEPS, points=2)
    given, first = kernel_value(draw, k, points)

    header = [
        "$i$",
        r"$\alpha_i y_i$",
        "Squared distance" if k.rbf else "Dot product",
        r"$k(\mathbf{x}_i, \mathbf{x})$",
    ]
    steps = [[n + 1, weights[n], k.inner(at, points)[n], values[n].round(3)] for n in np.flatnonzero(weights)]
    rows = [
        [r"$\mathbf{x}_i$", *(qg.text("${{ point | vec }}$", point=point) for point in points)],
        ["$y_i$", *(f"${label:+d}$" for label in y)],
        [r"$\alpha_i$", *np.abs(weights)],
    ]
    given |= {"b": b, "query": query} if ask == "value" else {"anchor": anchor + 1}
    work = {"at": at, "steps": [header, *steps], "sum": sums.written_out(weights, values), "target": y[anchor]}
    given |= {"rows": rows, "size": k.size}
    return qg.Draft([first, second], None, given=given, work=work | {"answer": answer})


@kernel_predict.verifier
def term_by_term(shown: qg.Shown) -> list[qg.Computed]:
    def k(first: list[float], second: list[float]) -> float:
        if shown["kernel"] == "rbf":
            return sums.gaussian(first, second, shown["size"])
        return float(shown["size"] + first[0] * second[0] + first[1] * second[1]) ** 2

    (_, *cells), (_, *signs), (_, *alphas) = shown["rows"]
    points, y = [shown.numbers(cell) for cell in cells], [shown.numbers(sign)[0] for sign in signs]
    at = list(shown["query"]) if shown["ask"] == "value" else points[shown["anchor"] - 1]
    total = sum(alpha * label * k(point, at) for alpha, label, point in zip(alphas, y, points, strict=True))
    return [
        qg.Computed(k(points[shown["index"] - 1], list(shown["u"]))),
        qg.Computed(total + shown["b"] if shown["ask"] == "value" else y[shown["anchor"] - 1] - total),
    ]
