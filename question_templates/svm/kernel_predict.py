from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import factorial
from sklearn.svm import SVC

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry, kernels
from quizgen.kit.answers import require_fraction
from quizgen.kit.conventions import Rbf

from . import _in_gamma

TEXT = qg.Messages(
    title="A kernel SVM's decision function",
    setting={
        "rbf": r"""A hard-margin SVM was trained on the points below, with the kernel
            $$k(\mathbf{x}, \mathbf{x}') = {{ formula }}, \qquad \sigma = {{ size }}.$$""",
        "polynomial": r"""A hard-margin SVM was trained on the points below, with the kernel
            $$k(\mathbf{x}, \mathbf{x}') = {{ formula }}, \qquad c = {{ size }}.$$""",
    },
    model=r"""It minimises $\tfrac{1}{2} \|\weights\|^2$, and its decision function is
        $f(\mathbf{x}) = \weights \cdot \boldsymbol{\phi}(\mathbf{x}) + \offset$, where $\boldsymbol{\phi}$ is the
        kernel's feature map.""",
    data={
        "value": r"""The bias is $\offset = {{ b }}$. Use the rounded multipliers as printed; one of them is missing.
            {{ ([['$i$', 1, 2, 3, 4, 5]] + rows) | table }}""",
        "offset": r"Use the rounded multipliers as printed. {{ ([['$i$', 1, 2, 3, 4, 5]] + rows) | table }}",
    },
    hint="Every dot product in feature space is a kernel value. What else do the KKT conditions tell you?",
    point="${{ position | vec }}$",
    heading={"rbf": "Squared distance", "polynomial": "Dot product"},
    distance={
        "prompt": r"""Compute the **squared** distance between $\mathbf{x}_{{ index }}$ and $\mathbf{u} = {{ u | vec }}$
            in feature space.""",
        "method": r"""Multiply out the square. Each dot product in feature space is a kernel value:
            $$\|\boldsymbol{\phi}(\mathbf{x}_{{ index }}) - \boldsymbol{\phi}(\mathbf{u})\|^2
            = k(\mathbf{x}_{{ index }}, \mathbf{x}_{{ index }}) + k(\mathbf{u}, \mathbf{u})
            - 2\, k(\mathbf{x}_{{ index }}, \mathbf{u}).$$""",
        "rbf": r"""The RBF kernel of a point with itself is 1, and in input space the squared distance is
            ${{ difference | squares }} = {{ inner[2] }}$. So the result is
            $1 + 1 - 2 \exp(-{{ inner[2] }} / {{ 2 * size**2 }}) = {{ answer }}$.""",
        "polynomial": r"""In input space the three dot products are ${{ inner[0] }}$, ${{ inner[1] }}$ and
            ${{ inner[2] }}$. So the result is $$({{ size }} {{ inner[0] | signed }})^2 + ({{ size }}
            {{ inner[1] | signed }})^2 - 2 \cdot ({{ size }} {{ inner[2] | signed }})^2 = {{ answer }}.$$""",
    },
    distance_slip={
        "input": "Takes the squared distance in input space: ${{ difference | squares }} = {{ answer }}$.",
        "kernel": r"Takes the kernel value for the squared distance: $k(\mathbf{x}_{{ index }}, \mathbf{u}) = {{ answer }}$.",
        "once": "Subtracts the mixed term only once: ${{ own | terms }} - {{ mixed }} = {{ answer }}$.",
    },
    prompt={
        "value": r"Compute $f(\mathbf{x})$ at $\mathbf{x} = {{ query | vec }}$.",
        "offset": r"Find the bias $\offset$ from the support vector $\mathbf{x}_{{ anchor }}$.",
    },
    start={
        "value": r"""The dual requires $\sum_i \alpha_i y_i = 0$. The printed multipliers give
            ${{ others | terms }} = {{ -missing }}$, so the missing product $\alpha_i y_i$ is ${{ missing }}$.""",
        "offset": r"""With a hard margin, every support vector lies on its margin, so
            $f(\mathbf{x}_{{ anchor }}) = y_{{ anchor }} = {{ target }}$.""",
    },
    steps=r"""At the optimum, $\weights = \sum_i \alpha_i y_i\, \boldsymbol{\phi}(\mathbf{x}_i)$.
        So by the kernel trick, $f(\mathbf{x}) = \sum_i \alpha_i y_i\, k(\mathbf{x}_i, \mathbf{x}) + \offset$, and only
        the support vectors enter the sum. At $\mathbf{x} = {{ at | vec }}$ they give: {{ steps | table }}""",
    result={
        "value": r"$$f(\mathbf{x}) = {{ weights | products(values) }} {{ constant | signed }} = {{ answer }}$$",
        "offset": r"$$\offset = {{ constant }} - ({{ weights | products(values) }}) = {{ answer }}$$",
    },
    slip={
        "rbf": r"Divides by $\sigma^2$ instead of $2\sigma^2$.",
        "polynomial": "Does not square in the kernel.",
        "no_labels": "Leaves out the labels $y_i$.",
        "skipped": "Takes the missing multiplier to be 0.",
        "no_bias": "Leaves out the bias.",
        "on_boundary": "Puts the support vector on the decision boundary, where $f = 0$.",
    },
)
QUADRATIC = qg.Formula(
    r"(c + \mathbf{x} \cdot \mathbf{x}')^2", lambda dot, c: (c + dot) ** 2, dot=r"\mathbf{x} \cdot \mathbf{x}'", c="c"
)
COUNT = 5
MISSING = "?"
LIMITS = (-2, 2)
SPARE_SPOTS = datasets.crossings((-3, 3)).astype(float)
# Further from 1 than rounding can move a score.
BEYOND_THE_MARGIN = 1.08
SIZES = {"rbf": (1.5, 2), "polynomial": (1, 2, 3)}
# The polynomial kernel has larger values, and so smaller multipliers.
DECIMALS = {"rbf": 2, "polynomial": 3}
LARGEST_MULTIPLIER = 6
# Wide enough for a student who rounds each kernel value to two decimals.
TOLERANCE = 0.03
# Of the exponential series. For these inputs, the rest lies far below the printed precision.
SERIES_TERMS = 40


class Kernel(NamedTuple):
    """`size` is the RBF kernel's width as the course states it, or the constant in the quadratic kernel."""

    name: str
    size: float
    rbf: Rbf = Rbf.SIGMA

    @property
    def text(self) -> qg.Messages:
        return self.rbf.text(TEXT, _in_gamma.KERNEL_PREDICT)

    def inner(self, points: Floats, others: Floats) -> Floats:
        """The squared distances or dot products from which the kernel values follow."""
        return np.asarray(cdist(points, others, "sqeuclidean") if self.name == "rbf" else points @ others.T)

    def matrix(self, points: Floats, others: Floats) -> Floats:
        if self.name == "rbf":
            return np.asarray(self.rbf.kernel(cdist(points, others), self.size))
        return np.asarray(QUADRATIC(points @ others.T, self.size))

    def mistaken(self, point: Floats, others: Floats) -> Floats:
        """The values that the slip of the kernel's name leads to."""
        (inner,) = self.inner(point[None], others)
        if self.name == "rbf":
            return self.rbf.confused(self.matrix(point[None], others)[0])
        return np.asarray(self.size + inner)


class Model(NamedTuple):
    """As printed. `weights` are the products α y."""

    kernel: Kernel
    points: Floats
    labels: Ints
    weights: Floats
    bias: float

    @property
    def support(self) -> Ints:
        return np.flatnonzero(self.weights)

    def values(self, at: Floats) -> Floats:
        """The kernel values of the support vectors."""
        return np.asarray(self.kernel.matrix(at[None], self.points[self.support])[0])


class Sum(NamedTuple):
    """A kernel sum, and the bias that is added to it or the label from which it is taken."""

    weights: Floats
    values: Floats
    constant: float

    def result(self, ask: str) -> float:
        total = float(self.weights @ self.values)
        return self.constant + total if ask == "value" else self.constant - total

    def worked(self, ask: str) -> str:
        message: str = TEXT.result[ask](weights=self.weights, values=self.values.round(4), constant=self.constant)
        return message


def trained(draw: qg.Draw, kernel: Kernel) -> Model:
    """The support vectors come first. Points that are then added beyond the margin leave the optimum as it is."""
    support_count = draw.per_entry([3, 4])
    support = datasets.lattice(draw.rng, support_count, LIMITS, LIMITS)
    labels = draw.pick([1, -1]) * np.resize([1, -1], support_count)
    gram = kernel.matrix(support, support)
    fit = SVC(kernel="precomputed", C=1e3, tol=1e-8, max_iter=kernels.MOST_ITERATIONS).fit(gram, labels)
    qg.require(len(fit.support_) == support_count, "a point is no support vector")
    qg.require(np.abs(fit.dual_coef_).max() < LARGEST_MULTIPLIER, "a multiplier is unwieldy")
    weights = kernels.rounded_multipliers(fit, DECIMALS[kernel.name])
    drift = gram @ (weights - kernels.signed_multipliers(fit))
    qg.require(np.abs(drift).max() < TOLERANCE, "rounding alters the model")
    bias = round(float(fit.intercept_[0]), 2)

    scores = kernel.matrix(SPARE_SPOTS, support) @ weights + bias
    added = draw.rng.permutation(np.flatnonzero(np.abs(scores) > BEYOND_THE_MARGIN))[: COUNT - support_count]
    qg.require(support_count + len(added) == COUNT, "too few spots lie beyond the margin")
    order = draw.rng.permutation(COUNT)
    points = np.vstack([support, SPARE_SPOTS[added]])
    labels = np.append(labels, np.where(scores[added] > 0, 1, -1))
    weights = np.append(weights, np.zeros(len(added)))
    return Model(kernel, points[order], labels[order], weights[order], bias)


def distance_part(draw: qg.Draw, model: Model) -> qg.Ask:
    """On a point of its own, so that one slip is not charged again in the next part."""
    kernel = model.kernel
    index = int(draw.pick(model.support))
    step = draw.rng.uniform(1.5, 3) * geometry.direction(draw.rng.uniform(0, 360))
    # Whole numbers keep the polynomial's arithmetic light, but would leave the RBF kernel too few different values.
    u = np.round(model.points[index] + step, 1 if kernel.name == "rbf" else 0) + 0.0
    qg.require(kernel.name == "rbf" or np.abs(u).max() <= 3, "the powers are unwieldy")
    pair = np.array([model.points[index], u])
    # The rows and the columns of: each point with itself, and the one with the other.
    entries = (0, 1, 0), (0, 1, 1)
    first, second, mixed = kernel.matrix(pair, pair)[entries]
    difference = (pair[0] - u).round(1)
    slips = {
        TEXT.distance_slip.input(difference=difference): difference @ difference,
        TEXT.distance_slip.kernel(index=index + 1): mixed,
        TEXT.distance_slip.once(own=[first, second], mixed=round(mixed, 4)): first + second - mixed,
    }
    working = kernel.text.distance[kernel.name](difference=difference, inner=kernel.inner(pair, pair)[entries].round(2))
    return qg.numeric(
        TEXT.distance.prompt(index=index + 1, u=u),
        first + second - 2 * mixed,
        decimals=2 if kernel.name == "rbf" else 0,
        tolerance=0.02 if kernel.name == "rbf" else 0,
        slips=slips,
        explain=qg.sentences(TEXT.distance.method(index=index + 1), working),
        check=distance_of_features,
    )


def sum_part(model: Model, ask: str, at: Floats, anchor: int) -> qg.Ask:
    """The multiplier of `anchor` is missing if the value is asked. Otherwise the bias is to be found from it."""
    constant = model.bias if ask == "value" else model.labels[anchor]
    right = Sum(model.weights[model.support], model.values(at), constant)
    qg.require(abs(right.result(ask)) > 0.1, "the answer is nearly zero")
    require_fraction(right.result(ask))
    rounding_error = right.weights @ (right.values - right.values.round(2))
    qg.require(abs(rounding_error) < TOLERANCE - 0.01, "rounding would cost the mark")
    mistaken = {
        model.kernel.name: right._replace(values=model.kernel.mistaken(at, model.points[model.support])),
        "no_labels": right._replace(weights=np.abs(right.weights)),
        "no_bias" if ask == "value" else "on_boundary": right._replace(constant=0),
    }
    is_printed = model.support != anchor
    if ask == "value":
        mistaken["skipped"] = Sum(right.weights[is_printed], right.values[is_printed], constant)
    slips: dict[str, float] = {
        qg.sentences(model.kernel.text.slip[name], wrong.worked(ask)): wrong.result(ask)
        for name, wrong in mistaken.items()
    }
    start = TEXT.start[ask](others=right.weights[is_printed], missing=model.weights[anchor])
    return qg.numeric(
        TEXT.prompt[ask],
        right.result(ask),
        symbol=r"f(\mathbf{x})" if ask == "value" else r"\offset",
        slips=slips,
        tolerance=TOLERANCE,
        explain=qg.paragraphs(start, TEXT.steps, right.worked(ask)),
        check=in_feature_space,
        points=2,
    )


def features(shown: qg.Shown, point: Any) -> Floats:
    """The feature map itself, so that the checks use no kernel value at all."""
    size = shown["size"]
    x1, x2 = point
    if shown["kernel"] == "polynomial":
        scales = np.sqrt([size**2, 2 * size, 2 * size, 1, 2, 1])
        return np.asarray(scales * [1, x1, x2, x1**2, x1 * x2, x2**2])
    powers = np.arange(SERIES_TERMS)
    sigma = shown["rbf"].sigma(size)
    across, up = (np.exp(-(t**2) / 2) * t**powers / np.sqrt(factorial(powers)) for t in (x1 / sigma, x2 / sigma))
    return np.outer(across, up).ravel()


def training_features(shown: qg.Shown) -> Floats:
    return np.array([features(shown, shown.numbers(cell)) for cell in shown["rows"][0][1:]])


def distance_of_features(shown: qg.Shown) -> qg.Computed:
    difference = training_features(shown)[shown["index"] - 1] - features(shown, shown["u"])
    return qg.Computed(difference @ difference)


def in_feature_space(shown: qg.Shown) -> qg.Computed:
    _, signs, multipliers = (row[1:] for row in shown["rows"])
    labels = np.array([shown.numbers(sign)[0] for sign in signs])
    products = labels * [np.nan if value == MISSING else value for value in multipliers]
    products[np.isnan(products)] = -np.nansum(products)
    lifted = training_features(shown)
    w = products @ lifted
    if shown.part.prompt.name == "value":
        return qg.Computed(w @ features(shown, shown["query"]) + shown["b"])
    anchor = shown["anchor"] - 1
    return qg.Computed(labels[anchor] - w @ lifted[anchor])


def rows_of(model: Model, hidden: int | None) -> list[list[Any]]:
    return [
        [r"$\mathbf{x}_i$", *(TEXT.point(position=point) for point in model.points)],
        ["$y_i$", *(f"${label:+d}$" for label in model.labels)],
        [r"$\alpha_i$", *(MISSING if index == hidden else abs(weight) for index, weight in enumerate(model.weights))],
    ]


def working(model: Model, at: Floats, anchor: int) -> dict[str, Any]:
    weights = model.weights[model.support]
    values = model.values(at).round(4)
    (inner,) = model.kernel.inner(at[None], model.points[model.support])
    header = ["$i$", r"$\alpha_i y_i$", TEXT.heading[model.kernel.name], r"$k(\mathbf{x}_i, \mathbf{x})$"]
    steps = zip(model.support + 1, weights, inner, values, strict=True)
    return {
        "at": at,
        "steps": [header, *map(list, steps)],
        "sum": round(float(weights @ values), 3),
        "target": model.labels[anchor],
    }


@qg.question_type("svm.kernel-predict", TEXT, style="calculation", minutes=6, text_only=True)
def kernel_predict(
    draw: qg.Draw, *, ask: Literal["value", "offset"], kernel: Literal["rbf", "polynomial"], rbf: Rbf
) -> qg.Draft:
    size = draw.key(SIZES[kernel])
    if kernel == "rbf":
        size = rbf.stated(size)
    model = trained(draw, Kernel(kernel, size, rbf))
    anchor = int(draw.pick(model.support))
    given: dict[str, Any] = {"formula": rbf.kernel if kernel == "rbf" else QUADRATIC, "size": size}
    if ask == "value":
        (at,) = datasets.lattice(draw.rng, 1, LIMITS, LIMITS)
        qg.require(at.tolist() not in model.points.tolist(), "the query is a training point")
        given |= {"rows": rows_of(model, hidden=anchor), "b": model.bias, "query": at}
    else:
        at = model.points[anchor]
        given |= {"rows": rows_of(model, hidden=None), "anchor": anchor + 1}
    second = sum_part(model, ask, at, anchor)
    return qg.Draft(
        [distance_part(draw, model), second],
        given=given,
        work=working(model, at, anchor) | {"answer": second.unrounded},
        stem=qg.sentences(model.kernel.text.setting[kernel], TEXT.model, TEXT.data[ask]),
    )
