"""What standardising two features does to a distance, and to the parameters of a linear model."""

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import quizgen as qg
from quizgen.kit.answers import require_fraction

TEXT = qg.Messages(
    "two_features",
    heading={"point": "Point", "query": "Query", "mean": "Mean", "variance": "Variance"},
    statistics="""The features are standardised with these statistics of the whole training set.

        {{ [["", "$x_1$", "$x_2$"], [headings[0]] + means, [headings[1]] + variances] | table }}""",
    neighbour={
        "stem": """A 1-NN classifier uses the Euclidean distance between standardised features. These are a query and four of
            the training points, in the original units.

            {{ rows | table }}""",
        "ask": "Which of the four points is nearest to the query?",
        "working": """The means cancel in a difference. So divide each difference from the query by that feature's standard
            deviation, which is the root of its variance: {{ spreads | listing }}.""",
        "why": "Its squared distance is ${{ steps | squares }} = {{ total }}$.",
    },
    weights={
        "stem": r"""A linear model is fitted to standardised features $z_1$ and $z_2$, and comes out as
            $f = {{ fit | linear(["z_1", "z_2", ""]) }}$.""",
        "ask": r"""The same model is written in the original units, as $f = \weight_1 x_1 + \weight_2 x_2 + \offset$. Compute
            $\offset$.""",
        "working": r"""Each $z_j$ is $x_j$ minus its mean, divided by its standard deviation, which is the root of the variance.
            The intercept is the prediction at $x_1 = x_2 = 0$:
            $$\offset = {{ fit[0] }} \cdot \frac{0 - {{ means[0] }} }{ {{ spreads[0] }} } {{ fit[1] | signed }} \cdot
            \frac{0 - {{ means[1] }} }{ {{ spreads[1] }} } {{ fit[2] | signed }} = {{ answer }}.$$""",
        "variance": "Divides by the variances, not by the standard deviations.",
        "same": "Assumes that scaling leaves the intercept as it is.",
        "sign": "Adds the means where it should subtract them.",
        "unscaled": "Undoes the centring, but not the division by the standard deviations.",
    },
)
CANDIDATES = 4
# The second nearest point's squared distance, as a multiple of the nearest one's.
CLEAR_LEAD = 1.2


def scaler_for(means: list[int], spreads: list[int]) -> StandardScaler:
    """Two points, one standard deviation to either side of the mean, have just these statistics."""
    return StandardScaler().fit(means + np.outer([-1, 1], spreads))


def statistics_of(draw: qg.Draw) -> tuple[list[int], list[int]]:
    """The means and the standard deviations of two features on different scales."""
    spreads = draw.shuffled([draw.pick([2, 4, 5]), draw.pick([20, 25, 40, 50])])
    return [int(draw.rng.integers(4 * spread, 7 * spread)) for spread in spreads], spreads


def printed(means: list[int], spreads: list[int]) -> dict[str, object]:
    variances = [spread**2 for spread in spreads]
    return {"means": means, "variances": variances, "headings": [TEXT.heading.mean, TEXT.heading.variance]}


def neighbour_form(draw: qg.Draw) -> qg.Draft:
    means, spreads = statistics_of(draw)
    query = means + np.round(draw.rng.uniform(-1, 1, 2) * spreads)
    # In standard deviations. The first is to be the nearest, though others are nearer in one feature or the other.
    angles = np.radians([draw.rng.uniform(20, 70), *draw.rng.uniform([0, 78, 15], [12, 90, 75])])
    radii = draw.rng.uniform(1, 1.5) * np.array([1, *draw.rng.uniform(1.15, 1.5, CANDIDATES - 1)])
    signs = draw.rng.choice([-1, 1], (CANDIDATES, 2))
    steps = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]) * signs
    points = query + np.round(steps * spreads)
    scaler = scaler_for(means, spreads)
    search = NearestNeighbors(n_neighbors=1).fit(scaler.transform(points))
    nearest = search.kneighbors(scaler.transform([query]), return_distance=False).item()
    # The slips are not to scale at all, and to divide by the variances.
    for divisors in (1, np.square(spreads)):
        mistaken = np.linalg.norm((points - query) / divisors, axis=1).argmin()
        qg.require(mistaken != nearest, "a slip gives the right answer")

    letters = qg.Candidates(draw, range(CANDIDATES))
    named = sorted([letters[index], *point] for index, point in enumerate(points.tolist()))
    rows = [[TEXT.heading.point, "$x_1$", "$x_2$"], [TEXT.heading.query, *query.tolist()], *named]
    scaled = (points - query) / spreads + 0.0
    why = {index: TEXT.neighbour.why(steps=step, total=round(step @ step, 2)) for index, step in enumerate(scaled)}
    working = TEXT.neighbour.working(spreads=spreads)
    part = letters.pick_one(TEXT.neighbour.ask, nearest, why, explain=working, points=2, check=by_weighted_distance)
    given = {"rows": [list(column) for column in zip(*rows, strict=True)], **printed(means, spreads)}
    return qg.Draft([part], given=given, stem=qg.paragraphs(TEXT.neighbour.stem, TEXT.statistics))


def by_weighted_distance(shown: qg.Shown) -> qg.Computed:
    _, (_, *query), *points = zip(*shown["rows"], strict=True)
    squares = {letter: np.sum(np.subtract(point, query) ** 2 / shown["variances"]) for letter, *point in points}
    first, second, *_ = sorted(squares, key=squares.__getitem__)
    return qg.Computed(
        first, qg.Margin("ratio of the two least distances", squares[second] / squares[first], CLEAR_LEAD)
    )


def weights_form(draw: qg.Draw) -> qg.Draft:
    means, spreads = statistics_of(draw)
    weights = draw.rng.choice([-6, -5, -4, -3, -2, 2, 3, 4, 5, 6], 2, replace=False)
    intercept = draw.pick(range(5, 40))
    origin = scaler_for(means, spreads).transform([[0, 0]])[0]
    value = intercept + weights @ origin
    require_fraction(value)
    slips = {
        TEXT.weights.same: intercept,
        TEXT.weights.sign: intercept - weights @ origin,
        TEXT.weights.unscaled: intercept - weights @ means,
        TEXT.weights.variance: intercept + weights @ (origin / spreads),
    }
    working = TEXT.weights.working(spreads=spreads)
    part = qg.numeric(
        TEXT.weights.ask,
        value,
        tolerance=0.05,
        symbol=r"\offset",
        slips=slips,
        explain=working,
        points=2,
        check=by_refitting,
    )
    given = {"fit": [*weights.tolist(), intercept], **printed(means, spreads)}
    return qg.Draft([part], given=given, stem=qg.sentences(TEXT.weights.stem, TEXT.statistics))


def by_refitting(shown: qg.Shown) -> qg.Computed:
    """A plane through three of the model's predictions, in the original units."""
    standardised = np.array([[0, 0, 1], [1, 0, 1], [0, 1, 1]])
    original = standardised * [*np.sqrt(shown["variances"]), 1] + [*shown["means"], 0]
    return qg.Computed(np.linalg.solve(original, standardised @ shown["fit"])[-1])
