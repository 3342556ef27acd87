"""The margin of a given separator, and the bound on the perceptron's mistakes that follows from it."""

from fractions import Fraction

import numpy as np

import quizgen as qg
from quizgen.kit import datasets
from quizgen.kit.answers import require_fraction

TEXT = qg.Messages(
    "mistake_bound",
    stem=r"""A perceptron without a bias starts at $\weights = \mathbf{0}$, and cycles through these samples. The weights
        $\mathbf{u} = {{ separator | vec }}$ classify all of them correctly. {{ table | table }}""",
    margin={
        "ask": r"What is the geometric margin $\gamma$ of $\mathbf{u}$ on these samples?",
        "working": r"""The margin is the distance from the boundary to the nearest sample. The values of
            $y\, \mathbf{u} \cdot \mathbf{x}$ are ${{ products | vec }}$. Dividing the smallest by $\|\mathbf{u}\|$ gives
            $\gamma = {{ least }} / \sqrt{ {{ separator | squares }} } = {{ answer }}$.""",
        "functional": r"Does not divide by $\|\mathbf{u}\|$.",
        "squared": r"Divides by $\|\mathbf{u}\|^2$.",
        "canonical": r"Gives $1 / \|\mathbf{u}\|$, which needs the nearest sample to have a score of $\pm 1$.",
    },
    bound={
        "ask": """What bound on the number of updates does the perceptron convergence theorem give with this margin? Do not
            round it to a whole number.""",
        "working": r"""The bound is $R^2 / \gamma^2$, where $R$ is the largest norm of an input. It depends on neither the
            number of samples nor their order. The input ${{ longest | vec }}$ has the largest norm, so
            $$\frac{R^2}{\gamma^2} = \frac{ {{ longest | squares }} }{ {{ least }}^2 / {{ length }} } = {{ answer }}.$$""",
        "unsquared": r"Gives $R / \gamma$.",
        "functional": r"Does not divide the margin by $\|\mathbf{u}\|$.",
        "nearest": "Takes $R$ from the sample that is nearest to the boundary.",
    },
)
SEPARATORS = ((1, 2), (1, 3), (2, 3), (3, 4))
# Admits a margin that was rounded to two decimals.
TOLERANCE_SHARE = 0.02


def draft(draw: qg.Draw) -> qg.Draft:
    separator = draw.rng.permutation(draw.pick(SEPARATORS)) * draw.rng.choice([-1, 1], 2)
    crossings = datasets.crossings((-4, 4), (-4, 4)).astype(int)
    length = int(separator @ separator)
    labels = draw.rng.permutation([1, 1, -1, -1])
    points = labels[:, None] * draw.rng.permutation(crossings[crossings @ separator > 0.7 * np.sqrt(length)])[:4]
    products = labels * (points @ separator)
    least = products.min()
    margin = least / np.sqrt(length)
    squares = (points**2).sum(axis=1)
    bound = squares.max() / margin**2
    require_fraction(margin)
    require_fraction(bound, decimals=1)

    mistaken = {"functional": least, "squared": least / length, "canonical": 1 / np.sqrt(length)}
    slips = {TEXT.margin[name]: value for name, value in mistaken.items()}
    first = qg.numeric(
        TEXT.margin.ask,
        margin,
        symbol=r"\gamma",
        name="margin",
        slips=slips,
        explain=TEXT.margin.working,
        check=by_projecting,
    )
    nearest = squares[products.argmin()]
    mistaken = {"unsquared": np.sqrt(bound), "functional": squares.max() / least**2, "nearest": nearest / margin**2}
    second = qg.numeric(
        TEXT.bound.ask,
        bound,
        decimals=1,
        tolerance=max(0.1, round(TOLERANCE_SHARE * bound, 1)),
        follows="dot(longest, longest) / margin^2",
        slips={TEXT.bound[name]: value for name, value in mistaken.items()},
        explain=TEXT.bound.working,
        check=in_fractions,
    )
    table = [["$x_1$", "$x_2$", "$y$"], *np.column_stack([points, labels]).tolist()]
    work = {"products": products, "least": least, "length": length, "longest": points[squares.argmax()]}
    return qg.Draft([first, second], given={"separator": separator, "table": table}, work=work, stem=TEXT.stem)


def squared_distances(shown: qg.Shown) -> list[tuple[Fraction, Fraction]]:
    """Of each sample from the origin, and by Pythagoras from the boundary."""
    first, second = map(int, shown["separator"])
    from_origin = [Fraction(x**2 + y**2) for x, y, _ in shown["table"][1:]]
    along = [Fraction((first * y - second * x) ** 2, first**2 + second**2) for x, y, _ in shown["table"][1:]]
    return [(whole, whole - part) for whole, part in zip(from_origin, along, strict=True)]


def by_projecting(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(float(min(across for _, across in squared_distances(shown))) ** 0.5)


def in_fractions(shown: qg.Shown) -> qg.Computed:
    from_origin, from_boundary = zip(*squared_distances(shown), strict=True)
    return qg.Computed(float(max(from_origin) / min(from_boundary)))
