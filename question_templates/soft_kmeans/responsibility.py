from math import dist, exp
from typing import Literal, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets
from quizgen.kit.conventions import Distance

TEXT = qg.Messages(
    title="One step of soft k-means by hand",
    stem=r"""
        Soft k-means with $\clusters = 3$ and stiffness $\beta = {{ beta }}$ compares point $i$ with centre $k$ by
        $d_{ik} = {{ distance.formula }}$.
        The centres are now {{ centres | listing }}. The table holds all the data, and the responsibility of
        centre {{ moved }} for every point but one.

        {{ table | table }}
    """,
    hint="Responsibilities are normalised over the centres. A new centre is normalised over the points.",
    centre=r"$\boldsymbol{\mu}_{{ number }} = {{ position | vec if position | length > 1 else position[0] }}$",
    point="${{ position | vec if position | length > 1 else position[0] }}$",
    column="$r_{i{{ moved }}}$",
    centre_heading="Centre",
    share={
        "ask": r"""Find $r_{ {{ point }}{{ asked }} }$, the responsibility of centre {{ asked }} for $\mathbf{x}_{{ point }}$.""",
        "working": r"""
            Soft k-means weighs each centre by $\exp(-\beta\, d_{ik})$. The responsibilities for
            $\mathbf{x}_{{ point }}$ must add up to 1, so divide by the sum of its three weights.

            {{ weighing | table }}

            $$r_{ {{ point }}{{ asked }} } = \frac{ {{ weights[asked - 1] | dp(3) }} }{ {{ weights | terms(3) }} }
            = {{ answer }}$$
        """,
    },
    share_slip={
        "squared": r"""Takes $d$ as the squared distance:
            $e^{ {{ own }} } / (e^{ {{ all[0] }} } + e^{ {{ all[1] }} } + e^{ {{ all[2] }} }) = {{ answer }}$.""",
        "halved": r"""Takes $d$ as half the squared distance:
            $e^{ {{ own }} } / (e^{ {{ all[0] }} } + e^{ {{ all[1] }} } + e^{ {{ all[2] }} }) = {{ answer }}$.""",
        "plain": r"""Takes $d$ as the distance, unsquared:
            $e^{ {{ own }} } / (e^{ {{ all[0] }} } + e^{ {{ all[1] }} } + e^{ {{ all[2] }} }) = {{ answer }}$.""",
        "sign": r"""Drops the minus sign in the exponent:
            $e^{ {{ own }} } / (e^{ {{ all[0] }} } + e^{ {{ all[1] }} } + e^{ {{ all[2] }} }) = {{ answer }}$.""",
        "unnormalised": "Gives the weight itself, and does not divide by the sum of the weights.",
    },
    update={
        "only": r"Find $\boldsymbol{\mu}_{{ moved }}$ after the next update of the centres. Use responsibilities to two decimals.",
        "first": r"""Find the **first** coordinate of $\boldsymbol{\mu}_{{ moved }}$ after the next update of the centres.
            Use responsibilities to two decimals.""",
        "second": r"""Find the **second** coordinate of $\boldsymbol{\mu}_{{ moved }}$ after the next update of the centres.
            Use responsibilities to two decimals.""",
    },
    update_working=r"""
        The weights for $\mathbf{x}_{{ point }}$ also give the missing responsibility:
        $r_{ {{ point }}{{ moved }} } = {{ weight | dp(3) }} / {{ total | dp(3) }} \approx {{ column[point - 1] | dp }}$.
        A centre moves to the mean of all the points, each weighted by the centre's responsibility for it:
        $$\frac{ {{ column | products(values) }} }{ {{ column | terms }} } = {{ answer }}.$$
        The responsibilities here are rounded to two decimals. Unrounded ones can give a slightly different result.
    """,
    update_slip={
        "plain_mean": r"Takes the plain mean of the data: $\frac{ {{ values | terms }} }{ {{ values | length }} } = {{ answer }}$.",
        "omitted": r"""Leaves out the point whose responsibility is missing:
            $\frac{ {{ shares | products(values) }} }{ {{ shares | terms }} } = {{ answer }}$.""",
        "count": r"Divides by the number of points: $\frac{ {{ pull }} }{ {{ values | length }} } = {{ answer }}$.",
        "undivided": r"Does not divide by the sum of the responsibilities: ${{ column | products(values) }} = {{ answer }}$.",
    },
)
# Small enough that the second-nearest centre keeps a share worth computing.
BETAS = {
    Distance.SQUARED: (0.1, 0.2, 0.25),
    Distance.HALVED: (0.2, 0.4, 0.5),
    Distance.PLAIN: (0.4, 0.5, 0.8),
}
COUNT = 4
# Three tolerances, so that a slip cannot pass for a rounding error.
CLEAR_OF_SLIPS = 0.03
# With a smaller sum of weights, three decimals in each would not give two in the result.
LEAST_TOTAL_WEIGHT = 0.3
UPDATE_TOLERANCE = 0.02
MISSING = "?"
# The column of the coordinate that is asked for.
AXES = {"only": 0, "first": 0, "second": 1}


class Problem(NamedTuple):
    points: Floats
    centres: Floats
    beta: float
    distance: Distance

    def weights(self, distance: Distance) -> Floats:
        """Indexed [point, centre]."""
        return np.asarray(np.exp(-self.beta * distance.formula(cdist(self.points, self.centres))))

    @property
    def responsibilities(self) -> Floats:
        return normalised(self.weights(self.distance))


def normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def mistaken_weights(problem: Problem) -> dict[str, Floats]:
    mistaken = {other.value: problem.weights(other) for other in Distance if other != problem.distance}
    return mistaken | {"sign": 1 / problem.weights(problem.distance)}


def telling_points(problem: Problem, asked: int) -> Ints:
    """Whether each point's responsibility is worth computing, and differs from what the slips give."""
    weights = problem.weights(problem.distance)
    shares = problem.responsibilities[:, asked]
    rivals = [weights, *map(normalised, mistaken_weights(problem).values())]
    is_telling = (np.abs(np.array(rivals)[..., asked] - shares) > CLEAR_OF_SLIPS).all(axis=0)
    is_mixed = (shares > 0.08) & (shares < 0.92)
    return np.asarray(is_telling & is_mixed & (weights.sum(axis=1) > LEAST_TOTAL_WEIGHT))


def deciding_points(problem: Problem, moved: int, values: Floats) -> Ints:
    """Whether the update goes wrong if a point's responsibility is left out, taken as 1, or computed by a slip."""
    shares = problem.responsibilities[:, moved]
    guesses: list[Floats | int] = [0, 1, *(normalised(wrong)[:, moved] for wrong in mistaken_weights(problem).values())]
    errors = np.array([guess - shares for guess in guesses])
    shifts = errors * (values - np.average(values, weights=shares)) / (shares.sum() + errors)
    return np.asarray((np.abs(shifts) > 2 * UPDATE_TOLERANCE).all(axis=0))


def share_part(problem: Problem, point: int, asked: int) -> qg.Ask:
    weights = problem.weights(problem.distance)
    shares = problem.responsibilities[:, asked]
    slips = {TEXT.share_slip.unnormalised: weights[point, asked]}
    for name, wrong in mistaken_weights(problem).items():
        exponents = np.log(wrong[point])
        slips[TEXT.share_slip[name](own=exponents[asked], all=exponents)] = normalised(wrong)[point, asked]
    gaps = problem.distance.formula(cdist(problem.points, problem.centres)[point])
    weighing = [[TEXT.centre_heading, 1, 2, 3], ["$d$", *gaps], [r"$\exp(-\beta d)$", *weights[point].round(3)]]
    numbers = {"point": point + 1, "asked": asked + 1}
    working = TEXT.share.working(weighing=weighing, weights=weights[point], **numbers)
    return qg.numeric(TEXT.share.ask(**numbers), shares[point], slips=slips, explain=working, check=share_by_hand)


def responsibility_by_hand(shown: qg.Shown, point: list[float], centre: int) -> float:
    factor, power = {"squared": (1, 2), "halved": (0.5, 2), "plain": (1, 1)}[shown["distance"]]
    gaps = [dist(point, shown.numbers(each)) for each in shown["centres"]]
    weights = [exp(-shown["beta"] * factor * gap**power) for gap in gaps]
    return weights[centre - 1] / sum(weights)


def share_by_hand(shown: qg.Shown) -> qg.Computed:
    point = shown.numbers(shown["table"][1][shown["point"]])
    return qg.Computed(responsibility_by_hand(shown, point, shown["asked"]))


def update_part(problem: Problem, point: int, moved: int, column: Floats, coordinate: str) -> qg.Ask:
    values = problem.points[:, AXES[coordinate]]
    position = np.average(values, weights=column)
    unrounded = np.average(values, weights=problem.responsibilities[:, moved])
    qg.require(abs(position - unrounded) < 0.015, "rounding the table moves the centre")
    pull = column @ values
    printed = np.delete(column, point)
    others = np.delete(values, point)
    slips = {
        TEXT.update_slip.omitted(shares=printed, values=others): np.average(others, weights=printed),
        TEXT.update_slip.plain_mean(values=values): values.mean(),
        TEXT.update_slip.count(pull=pull, values=values): pull / COUNT,
        TEXT.update_slip.undivided(column=column, values=values): pull,
    }
    weights = problem.weights(problem.distance)[point]
    missing = {"point": point + 1, "weight": weights[moved], "total": weights.sum()}
    working = TEXT.update_working(column=column, values=values, **missing)
    prompt = TEXT.update[coordinate]
    return qg.numeric(
        prompt, position, tolerance=UPDATE_TOLERANCE, slips=slips, explain=working, check=update_by_repeating
    )


def update_by_repeating(shown: qg.Shown) -> qg.Computed:
    """A weighted mean is the plain mean of a list that holds each point once for every hundredth of its weight."""
    axis = AXES[shown.part.prompt.name]
    _, points, shares = (row[1:] for row in shown["table"])
    repeated = []
    for point, share in zip(points, shares, strict=True):
        position = shown.numbers(point)
        weight = responsibility_by_hand(shown, position, shown["moved"]) if share == MISSING else float(share)
        repeated += [position[axis]] * round(100 * weight)
    return qg.Computed(sum(repeated) / len(repeated))


@qg.question_type(
    "soft-kmeans.responsibility", TEXT, style="calculation", minutes=5, text_only=True, fallbacks={"k": "j"}
)
def responsibility(draw: qg.Draw, *, dimensions: Literal[1, 2], distance: Distance) -> qg.Draft:
    asked, moved, _ = draw.shuffled(range(3))
    beta = draw.key(BETAS[distance])
    coordinate = draw.key(["only"] if dimensions == 1 else ["first", "second"])
    limits = [(0, 9), (0, 0)] if dimensions == 1 else [(0, 5), (0, 5)]
    spots = datasets.lattice(draw.rng, COUNT + 3, *limits)[:, :dimensions]
    problem = Problem(np.array(sorted(spots[:COUNT].tolist())), spots[COUNT:], beta, distance)
    column = problem.responsibilities[:, moved].round(2)
    qg.require(column.sum() > 0.7 and column.min() > 0, "the centre has too little responsibility")

    # One point serves both parts, so that the update needs a responsibility but no further exponentials.
    values = problem.points[:, AXES[coordinate]]
    usable = np.flatnonzero(telling_points(problem, asked) & deciding_points(problem, moved, values))
    qg.require(len(usable), "no point tells the right formula from the slips")
    point = int(draw.pick(usable))

    share = share_part(problem, point, asked)
    update = update_part(problem, point, moved, column, coordinate)
    table = [
        ["$i$", *range(1, COUNT + 1)],
        [r"$\mathbf{x}_i$", *(TEXT.point(position=position) for position in problem.points)],
        [TEXT.column, *(MISSING if index == point else f"{value:.2f}" for index, value in enumerate(column))],
    ]
    centres = [TEXT.centre(number=index + 1, position=centre) for index, centre in enumerate(problem.centres)]
    given = {"beta": beta, "moved": moved + 1, "centres": centres, "table": table}
    # For an instructor's own wording.
    work = {
        "coordinate": coordinate.replace("only", "first"),
        "share": share.unrounded,
        "position": update.unrounded,
        "pulls": list(zip(column, values, strict=True)),
    }
    return qg.Draft([share, update], given=given, work=work)
