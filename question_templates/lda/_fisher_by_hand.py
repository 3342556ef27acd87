"""Fisher's discriminant by hand: the best direction, and the criterion along a given one."""

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import minimize_scalar

import quizgen as qg
from quizgen.kit import Floats, answers

TEXT = qg.Messages(
    "fisher_by_hand",
    direction={
        "stem": r"""Two classes of equal size have these means and covariance matrices:
            $$\boldsymbol{\mu}_1 = {{ means[0] | vec }}, \quad \boldsymbol{\Sigma}_1 = {{ matrices[0] | matrix }}, \qquad
            \boldsymbol{\mu}_2 = {{ means[1] | vec }}, \quad \boldsymbol{\Sigma}_2 = {{ matrices[1] | matrix }}.$$""",
        "ask": r"Fisher's linear discriminant projects onto a direction $\weights = (1, t)$. Find $t$.",
        "working": r"""The best direction is the inverse of the within-class scatter times the difference of the means. With equal
            sizes, that scatter is proportional to $\boldsymbol{\Sigma}_1 + \boldsymbol{\Sigma}_2 = {{ within | matrix }}$. The
            length of $\weights$ does not matter, so the determinant can be left out of the inverse:
            $$\weights \propto {{ adjugate | matrix }} {{ gap | matrix }} = {{ normal | matrix }}.$$
            So $t = {{ normal[1] }} / {{ normal[0] | paren }} = {{ answer }}$.""",
        "means": "Takes the line through the means, which ignores the spread within the classes.",
        "uninverted": "Multiplies by the scatter matrix instead of its inverse.",
        "diagonal": "Ignores the entries off the diagonal.",
        "one_class": "Uses the covariance matrix of class 1 alone.",
    },
    criterion={
        "stem": r"""Class 1 has the points ${% for point in classes[0] %}{{ point | vec }}{{ "" if loop.last else ",\\ " }}{% endfor %}$,
            and class 2 has ${% for point in classes[1] %}{{ point | vec }}{{ "" if loop.last else ",\\ " }}{% endfor %}$.""",
        "ask": r"""Find Fisher's criterion for the direction $\weights = {{ heading | vec }}$. Take the between-class scatter to be
            $(\boldsymbol{\mu}_2 - \boldsymbol{\mu}_1)(\boldsymbol{\mu}_2 - \boldsymbol{\mu}_1)^\top$, and the within-class scatter to be
            a sum over the points, not a mean.""",
        "working": r"""Project first. The values of $\weights^\top \mathbf{x}$ are ${{ scores[0] | vec }}$ for class 1 and
            ${{ scores[1] | vec }}$ for class 2, with the means ${{ centres[0] }}$ and ${{ centres[1] }}$. The squared deviations from
            these add up to ${{ squares[0] }}$ and ${{ squares[1] }}$. The criterion divides the squared gap between the means by the total of the two scatters: $({{ centres[1] }} - {{ centres[0] | paren }})^2 / ({{ squares | terms }}) = {{ answer }}$.""",
        "unsquared": "Does not square the gap between the means.",
        "total": "Measures the scatter from the overall mean, not within the classes.",
        "inverted": "Divides the within-class scatter by the between-class scatter.",
        "variances": "Divides each class's scatter by its size.",
    },
)
MATRICES = ((2, 1, 1), (3, 1, 1), (3, 1, 2), (2, 2, 3), (4, 2, 2), (3, 2, 3), (5, 2, 1), (4, 1, 1))
HEADINGS = ((1, 1), (1, -1), (1, 2), (2, 1), (2, -1), (1, -2))
SIZE = 3
STEEPEST = 5


def fisher_direction(within: Floats, gap: Floats) -> Floats:
    """The leading generalised eigenvector of the between-class and within-class scatter."""
    return np.asarray(eigh(np.outer(gap, gap), within)[1][:, -1])


def direction_part(draw: qg.Draw) -> tuple[qg.Ask, dict[str, object]]:
    sign = draw.pick([1, -1])
    entries = [draw.pick(MATRICES)[:: draw.pick([1, -1])] for _ in range(2)]
    matrices = np.array([[[first, sign * shared], [sign * shared, second]] for first, shared, second in entries])
    gap = draw.rng.choice([-3, -2, -1, 1, 2, 3, 4], 2)
    means = draw.rng.integers(0, 5, 2) + np.array([0 * gap, gap])
    within = matrices.sum(axis=0)
    adjugate = np.trace(within) * np.eye(2, dtype=int) - within
    normal = adjugate @ gap
    qg.require(abs(normal[1]) < STEEPEST * abs(normal[0]), "the direction is nearly vertical")
    qg.require(normal[1] % normal[0], "a whole answer is easier than other papers have")
    text = TEXT.direction
    mistaken = {
        text.means: gap,
        text.uninverted: within @ gap,
        text.diagonal: gap / within.diagonal(),
        text.one_class: np.linalg.solve(matrices[0], gap).round(9),
    }
    slips = {why: rise / run for why, (run, rise) in mistaken.items() if run}
    run, rise = fisher_direction(within, gap)
    working = text.working(within=within, adjugate=adjugate, gap=gap, normal=normal)
    part = qg.numeric(
        text.ask, round(rise / run, 9), symbol="t", slips=slips, explain=working, points=3, check=by_sweeping
    )
    return part, {"means": means, "matrices": matrices}


def by_sweeping(shown: qg.Shown) -> qg.Computed:
    gap = np.subtract(*shown["means"])

    def criterion(slope: float) -> float:
        heading = np.array([1, slope])
        return float((heading @ gap) ** 2 / sum(heading @ matrix @ heading for matrix in shown["matrices"]))

    rough = max(np.linspace(-STEEPEST, STEEPEST, 101), key=criterion)
    peak = minimize_scalar(lambda slope: -criterion(slope), bounds=(rough - 0.1, rough + 0.1), options={"xatol": 1e-8})
    return qg.Computed(peak.x)


def criterion_part(draw: qg.Draw) -> tuple[qg.Ask, dict[str, object]]:
    deviations = draw.rng.integers(-2, 3, (2, SIZE, 2))
    deviations[:, -1] -= deviations.sum(axis=1)
    means = draw.rng.integers(1, 8, (2, 1, 2))
    classes = means + deviations
    qg.require(len(np.unique(classes.reshape(-1, 2), axis=0)) == 2 * SIZE, "two points coincide")
    heading = np.array(draw.pick(HEADINGS))
    scores = classes @ heading
    centres = scores.mean(axis=1)
    squares = ((scores - centres[:, None]) ** 2).sum(axis=1)
    gap = abs(centres[1] - centres[0])
    qg.require(gap > 1 and squares.all(), "the means nearly coincide, or a class has no spread")
    value = gap**2 / squares.sum()
    answers.require_fraction(value)
    text = TEXT.criterion
    slips = {
        text.unsquared: value / gap,
        text.total: gap**2 / (scores.size * scores.var()),
        text.inverted: 1 / value,
        text.variances: SIZE * value,
    }
    working = text.working(scores=scores, centres=centres, squares=squares)
    part = qg.numeric(
        text.ask(heading=heading), value, slips=slips, explain=working, points=3, check=by_scatter_matrices
    )
    return part, {"classes": classes}


def by_scatter_matrices(shown: qg.Shown) -> qg.Computed:
    first, second = np.asarray(shown["classes"])
    gap = second.mean(axis=0) - first.mean(axis=0)
    within = sum((len(points) - 1) * np.cov(points.T) for points in (first, second))
    heading = np.asarray(shown["heading"])
    return qg.Computed(heading @ np.outer(gap, gap) @ heading / (heading @ within @ heading))
