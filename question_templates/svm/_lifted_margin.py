"""The margin of three points on a line, once a kernel has lifted them onto a parabola."""

import numpy as np
from sklearn.svm import SVC

import quizgen as qg
from quizgen.kit import kernels
from quizgen.kit.answers import require_fraction

TEXT = qg.Messages(
    "lifted_margin",
    stem=r"""A hard-margin SVM with a bias is trained on three samples with one input. It uses the kernel
        $k(x, z) = {{ [factor, 1] | linear(['xz', 'x^2 z^2']) }}$. {{ table | table }}""",
    ask="What is the distance in feature space from the decision boundary to the nearest sample?",
    working=r"""The kernel belongs to $\phi(x) = ({{ [scale] | linear(['x']) }},\; x^2)$, which takes the samples to ${{ lifted[0] | vec }}$,
        ${{ lifted[1] | vec }}$ and ${{ lifted[2] | vec }}$. The two outer ones lie on the line
        ${{ line | linear(['\\phi_1', '\\phi_2', '']) }} = 0$, and the foot of the perpendicular from the middle one lies between them. So the
        boundary is parallel to that line, halfway to the middle sample:
        $$\frac{1}{2} \cdot \frac{|{ {{ line[:2] | products(middle) }} {{ line[2] | signed }} }|}{\sqrt{ {{ line[:2] | squares }} } } = {{ answer }}.$$""",
    slip={
        "width": "Gives the whole width of the margin.",
        "input": "Halves the smallest gap between the inputs, which is not measured in feature space.",
        "pair": "Halves the distance to the nearest sample of the other class, not to the segment between the two.",
    },
)
HARD = 1e6


def draft(draw: qg.Draw) -> qg.Draft:
    scale = draw.pick([1, 2, 3, 4, 5])
    x = np.sort(draw.rng.choice(np.arange(-4, 5), 3, replace=False))
    labels = draw.pick([-1, 1]) * np.array([1, -1, 1])
    left, middle, right = lifted = np.column_stack([scale * x, x**2])
    foot = (middle - left) @ (right - left) / ((right - left) @ (right - left))
    qg.require(0.1 < foot < 0.9 and x[0] != -x[2], "a sample is no support vector, or the boundary is level")
    products = np.outer(x, x)
    gram = scale**2 * products + products**2
    model = SVC(kernel="precomputed", C=HARD, tol=1e-9, max_iter=kernels.MOST_ITERATIONS).fit(gram, labels)
    # At the optimum of a hard margin, the multipliers add up to ‖w‖².
    margin = 1 / np.sqrt(np.abs(model.dual_coef_).sum())
    qg.require(margin > 0.2, "two decimals say too little about the margin")
    require_fraction(margin)

    nearest = np.linalg.norm(lifted[[0, 2]] - middle, axis=1).min()
    mistaken = {"width": 2 * margin, "input": np.diff(x).min() / 2, "pair": nearest / 2}
    slips = {TEXT.slip[name]: value for name, value in mistaken.items()}
    line = np.array([x[0] + x[2], -scale, -scale * x[0] * x[2]]) * np.sign(x[0] + x[2])
    working = TEXT.working(lifted=lifted, line=line // np.gcd.reduce(line), middle=middle)
    part = qg.numeric(TEXT.ask, round(margin, 5), slips=slips, explain=working, points=3, check=by_herons_formula)
    given = {"factor": scale**2, "table": [["$x$", *x], ["$y$", *labels]]}
    return qg.Draft([part], given=given, work={"scale": scale}, stem=TEXT.stem)


def by_herons_formula(shown: qg.Shown) -> qg.Computed:
    """Half the height of the triangle, whose sides come from the kernel alone."""

    def kernel(x: int, z: int) -> int:
        return int(shown["factor"] * x * z + (x * z) ** 2)

    left, middle, right = shown["table"][0][1:]
    pairs = [(left, right), (left, middle), (middle, right)]
    sides = np.sqrt([kernel(x, x) - 2 * kernel(x, z) + kernel(z, z) for x, z in pairs])
    half = sides.sum() / 2
    return qg.Computed(np.sqrt(half * np.prod(half - sides)) / sides[0])
