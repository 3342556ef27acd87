from itertools import combinations_with_replacement
from math import log
from typing import Any, Literal

import numpy as np

import quizgen as qg
from question_templates._ml import em
from quizgen.kit import mixtures
from quizgen.kit.mixtures import KINDS
from quizgen.numerics.arrays import Floats

STEM = r"""
Four Gaussian mixtures were fitted by EM to the same $M = {{ count }}$ points in $N = {{ dimensions }}$ dimensions. The
table gives each model's number of components $K$, its number of free parameters $B$ and its log-likelihood $\ln L$.
Use $\mathrm{ {{ criterion }} } = -2 \ln L + {% if criterion == "AIC" %}2B{% else %}B \ln M{% endif %}$.
{{ table | table }}
"""
SOLUTION = r"""
The likelihood alone favours the largest model, so {{ criterion }} charges
{% if criterion == "AIC" %}2{% else %}$\ln {{ count }} = {{ price | dp(3) }}${% endif %} for each parameter.
The lowest value wins.
{{ scores | table(1) }}
"""
COUNTING = r"""
The weights sum to 1, which leaves {{ k - 1 }} free. The means have ${{ k }} \cdot {{ n }} = {{ k * n }}$ entries.
{% if kind == "full" %}A full covariance matrix is symmetric, so it has $N(N + 1)/2 = {{ each }}$ free entries.
{% elif kind == "diagonal" %}A diagonal covariance matrix has $N = {{ n }}$ variances.
{% else %}A spherical covariance matrix has a single variance.
{% endif %}In all, ${{ k - 1 }} + {{ k * n }} + {{ k }} \cdot {{ each }} = {{ total }}$.
"""
# Each model contains the one before it: (components added, covariance type).
CHAINS = (
    [(0, "spherical"), (0, "diagonal"), (0, "full"), (1, "full")],
    [(0, "spherical"), (1, "spherical"), (1, "diagonal"), (1, "full")],
    [(0, "diagonal"), (1, "diagonal"), (1, "full"), (2, "full")],
    [(0, "diagonal"), (1, "diagonal"), (2, "diagonal"), (3, "diagonal")],
)


def sample(rng: np.random.Generator, count: int, dimensions: int, components: int, kind: str) -> list[Floats]:
    """Clouds that need this model, but only just, so that the penalty matters."""
    groups, strength = [], rng.uniform(0.6, 1.15)
    stretch = {"spherical": 0, "diagonal": 0.4, "full": 0.65}[kind] * strength
    for axis, rows in enumerate(np.array_split(range(count), components)):
        cloud = rng.standard_normal((len(rows), dimensions)) * rng.permutation(
            np.exp(np.linspace(-stretch, stretch, dimensions))
        )
        if kind == "full":
            cloud = cloud @ np.linalg.qr(rng.standard_normal((dimensions, dimensions)))[0]
        cloud[:, axis] += 3.2 * strength
        groups.append(np.round(cloud, 2))
    return groups


def fit(groups: list[Floats], components: int, kind: str) -> Any:
    """EM from the true groups, merged or halved until there is one for each component."""
    while len(groups) > components:
        groups = [*groups[2:], np.vstack(groups[:2])]
    while len(groups) < components:
        groups = [*groups[1:], *np.array_split(groups[0][groups[0][:, -1].argsort()], 2)]
    return mixtures.fit_from_groups(groups, kind=KINDS[kind], tol=1e-3)


def counting(draw: qg.Draw, k: int, n: int, kind: str) -> qg.Ask:
    each, total = em.covariance_parameters(n, kind), em.free_parameters(k, n, kind)
    square, shared = total + k * (n * n - each), total - (k - 1) * each
    slips = {
        "Counts all the weights, although they sum to 1.": total + 1,
        "Forgets the weights.": total - (k - 1),
        "Forgets the means.": total - k * n,
        "Counts one covariance matrix for all components.": shared,
        "Counts all $N^2$ entries of each covariance matrix.": square,
        "Counts all $N^2$ entries of each matrix, and all the weights.": square + 1,
    }
    prompt = (
        "For other data, in $N = {{ n }}$ dimensions, a mixture has $K = {{ k }}$ components, each with its own "
        "**{{ kind }}** covariance matrix. How many free parameters does it have?"
    )
    working = qg.text(COUNTING, k=k, n=n, kind=kind, each=each, total=total)
    return qg.numeric(prompt, total, decimals=0, slips=dict(draw.shuffled(slips.items())), explain=working)


@qg.question_type(
    "gmm.choose-model",
    title="Choosing a Gaussian mixture by AIC or BIC",
    stem=STEM,
    solution=SOLUTION,
    hint="Is a high or a low value better? When you count, remember that the weights sum to 1.",
    style="calculation",
    minutes=5,
    text_only=True,
)
def choose_model(draw: qg.Draw, *, criterion: Literal["BIC", "AIC"]) -> qg.Draft:
    best, chain, fewest = draw.key(range(4)), draw.key(CHAINS), draw.key([1, 2])
    k, n, kind = draw.pick(range(2, 10)), draw.pick([2, 3, 4, *range(7, 21)]), draw.key(KINDS)
    count, dimensions = draw.pick([120, 150, 200, 250]), draw.pick([5, 6])
    models = [(fewest + added, shape) for added, shape in chain]
    groups = sample(draw.rng, count, dimensions, *models[best])
    points, fits = np.vstack(groups), [fit(groups, *model) for model in models]
    likelihoods = np.round([model.score(points) * count for model in fits], 1)
    qg.require((np.diff(likelihoods) > 0).all(), "a larger model is stuck in a poor optimum")
    winner = np.argmin([model.bic(points) if criterion == "BIC" else model.aic(points) for model in fits])
    qg.require(winner == best, "another model wins")

    sizes = np.array([em.free_parameters(size, dimensions, shape) for size, shape in models])
    price = np.log(count) if criterion == "BIC" else 2.0
    values = -2 * likelihoods + price * sizes
    names = [f"Model {number}" for number in range(1, 5)]
    options = {
        name: f"Its {criterion} is higher by {value - values[best]:.1f}: "
        + ("it saves parameters but fits too poorly." if index < best else "its extra parameters gain too little.")
        for index, (name, value) in enumerate(zip(names, values, strict=True))
    }
    table = [
        ["Model", "$K$", "Covariances", "$B$", r"$\ln L$"],
        *([i + 1, *models[i], int(sizes[i]), f"{likelihoods[i]:.1f}"] for i in range(4)),
    ]
    scores = [["", *names], [r"$-2 \ln L$", *-2 * likelihoods], ["Penalty", *price * sizes], [criterion, *values]]
    chosen = qg.choice(
        "Which model does {{ criterion }} select?", options | {names[best]: ""}, names[best], shuffle=False
    )
    return qg.Draft(
        [chosen, counting(draw, k, n, kind)],
        given={"count": count, "dimensions": dimensions, "table": table, "k": k, "n": n, "kind": kind},
        work={"price": price, "scores": scores},
    )


def count_one_by_one(components: int, dimensions: int, kind: str) -> int:
    entries = list(combinations_with_replacement(range(dimensions), 2))
    free = {"full": entries, "diagonal": [(i, j) for i, j in entries if i == j], "spherical": entries[:1]}[kind]
    return sum((component > 0) + dimensions + len(free) for component in range(components))


@choose_model.verifier
def by_hand(shown: qg.Shown) -> list[qg.Computed]:
    for _, k, kind, size, _ in shown["table"][1:]:
        assert size == count_one_by_one(k, shown["dimensions"], kind), "the table miscounts a model's parameters"
    price = log(shown["count"]) if shown["criterion"] == "BIC" else 2
    ranked = sorted((price * size - 2 * float(score), number) for number, _, _, size, score in shown["table"][1:])
    return [
        qg.Computed(f"Model {ranked[0][1]}", qg.Margin("lead over the second best", ranked[1][0] - ranked[0][0], 6)),
        qg.Computed(count_one_by_one(shown["k"], shown["n"], shown["kind"])),
    ]
