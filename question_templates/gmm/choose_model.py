from itertools import combinations_with_replacement
from math import log
from typing import Literal

import numpy as np

import quizgen as qg

from ._covariances import KINDS

TEXT = qg.Messages(
    title="Choosing a Gaussian mixture by AIC or BIC",
    stem=r"""
        Four Gaussian mixtures were fitted to the same $\samples = {{ count }}$ points in
        $\dimensions = {{ dimensions }}$ dimensions. Each component has a covariance matrix of its own.

        {{ table | table }}

        For a model with $p$ free parameters and likelihood $L$, use $\mathrm{ {{ criterion }} } = {{ formula }}$.
    """,
    hint="Count the weights, the means and the covariances separately. Is a high or a low value of the criterion better?",
    heading={
        "model": "Model",
        "components": "Components",
        "covariances": "Covariances",
        "weights": "Weights",
        "means": "Means",
    },
    kind={"spherical": "spherical", "diagonal": "diagonal", "full": "full"},
    criterion=r"$\mathrm{ {{ criterion }} }$",
    select=r"Which model does the $\mathrm{ {{ criterion }} }$ select?",
    selection=r"""
        Count each model's free parameters. The weights sum to 1, so one of them is not free. Each mean has
        {{ dimensions }} entries. A spherical covariance matrix has one free entry, a diagonal one {{ dimensions }},
        and a full one, being symmetric, {{ triangle }}. Each parameter adds {{ price }} to the criterion, and the
        lowest value wins.

        {{ scores | table(1) }}
    """,
    too_small="It saves parameters, but loses more in likelihood: its value is higher by about {{ excess | dp(1) }}.",
    too_large="""Its likelihood is higher, but by too little to pay for its extra parameters: its value is higher by
        about {{ excess | dp(1) }}.""",
    size={
        "spherical": """Another mixture, in {{ n }} dimensions, has {{ k }} components, each with its own **spherical**
            covariance matrix. How many free parameters does it have?""",
        "diagonal": """Another mixture, in {{ n }} dimensions, has {{ k }} components, each with its own **diagonal**
            covariance matrix. How many free parameters does it have?""",
        "full": """Another mixture, in {{ n }} dimensions, has {{ k }} components, each with its own **full**
            covariance matrix. How many free parameters does it have?""",
    },
    entries={
        "spherical": "A spherical covariance matrix has a single variance.",
        "diagonal": "A diagonal covariance matrix has one variance for each of the {{ n }} dimensions.",
        "full": r"A full covariance matrix is symmetric, so it has ${{ n }} \cdot {{ n + 1 }} / 2 = {{ each }}$ free entries.",
    },
    total=r"""{{ entries }} Add up the free weights, the means and the covariances:
        $({{ k }} - 1) + {{ k }} \cdot {{ n }} + {{ k }} \cdot {{ each }} = {{ answer }}$.""",
    slip={
        "all_weights": "Counts all the weights, although they sum to 1: ${{ counts | terms }} = {{ answer }}$.",
        "no_weights": "Forgets the weights: ${{ counts | terms }} = {{ answer }}$.",
        "no_means": "Forgets the means: ${{ counts | terms }} = {{ answer }}$.",
        "square": "Counts every entry of each covariance matrix: ${{ counts | terms }} = {{ answer }}$.",
    },
)
SYMBOLS = {"fit": r"\ln L", "size": "p", "count": r"\samples"}
CRITERIA = {
    "BIC": qg.Formula(
        r"-2 \ln L + p \ln \samples", lambda fit, size, count: -2 * fit + size * np.log(count), **SYMBOLS
    ),
    "AIC": qg.Formula(r"-2 \ln L + 2p", lambda fit, size, count: -2 * fit + 2 * size, **SYMBOLS),
}
# Each model contains the one before it: (components added, covariance type). All three types are in every chain.
CHAINS = (
    [(0, "spherical"), (0, "diagonal"), (0, "full"), (1, "full")],
    [(0, "spherical"), (1, "spherical"), (1, "diagonal"), (1, "full")],
    [(0, "spherical"), (0, "diagonal"), (1, "diagonal"), (1, "full")],
    [(0, "spherical"), (1, "diagonal"), (1, "full"), (2, "full")],
)
# By how much a rival's criterion is higher. The least is safe from rounding, and the most leaves no elbow in the table.
LEAST_EXCESS = 4
MOST_EXCESS = 14
# Even a useless parameter adds about 0.5 to the log-likelihood. Much less would be no plausible fit.
LEAST_GAIN_PER_PARAMETER = 0.3


def covariance_entries(dimensions: int, kind: str) -> int:
    return {"spherical": 1, "diagonal": dimensions, "full": dimensions * (dimensions + 1) // 2}[kind]


def parameter_counts(components: int, dimensions: int, kind: str) -> list[int]:
    """Of the weights, the means and the covariances."""
    return [components - 1, components * dimensions, components * covariance_entries(dimensions, kind)]


def count_one_by_one(components: int, dimensions: int, kind: str) -> int:
    entries = list(combinations_with_replacement(range(dimensions), 2))
    free = {"full": entries, "diagonal": [(i, j) for i, j in entries if i == j], "spherical": entries[:1]}[kind]
    return sum((component > 0) + dimensions + len(free) for component in range(components))


def size_part(draw: qg.Draw, kind: str) -> qg.Ask:
    components = draw.pick(range(3, 10))
    dimensions = draw.pick(range(7, 21))
    weights, means, covariances = parameter_counts(components, dimensions, kind)
    each = covariance_entries(dimensions, kind)
    miscounts = {
        "all_weights": [components, means, covariances],
        "no_weights": [means, covariances],
        "no_means": [weights, covariances],
        "square": [weights, means, components * dimensions**2],
    }
    slips = {TEXT.slip[name](counts=miscounts[name]): sum(miscounts[name]) for name in draw.shuffled(miscounts)}
    prompt = TEXT.size[kind](k=components, n=dimensions)
    working = TEXT.total(entries=TEXT.entries[kind](n=dimensions, each=each), k=components, n=dimensions, each=each)
    total = weights + means + covariances
    return qg.numeric(prompt, total, decimals=0, slips=slips, explain=working, check=size_by_listing)


def size_by_listing(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(count_one_by_one(shown["k"], shown["n"], shown.part.prompt.name))


def by_penalised_likelihood(shown: qg.Shown) -> qg.Computed:
    """The lowest criterion is the highest log-likelihood after a charge for each parameter."""
    charge = log(shown["count"]) / 2 if shown["criterion"] == "BIC" else 1
    merits = {
        letter: float(fit) - charge * count_one_by_one(components, shown["dimensions"], kind.name)
        for letter, components, kind, fit in shown["table"][1:]
    }
    *_, second, best = sorted(merits, key=merits.__getitem__)
    return qg.Computed(best, qg.Margin("lead over the second best", 2 * (merits[best] - merits[second]), LEAST_EXCESS))


@qg.question_type("gmm.choose-model", TEXT, style="calculation", minutes=7, text_only=True, fallbacks={"p": "d"})
def choose_model(draw: qg.Draw, *, criterion: Literal["BIC", "AIC"]) -> qg.Draft:
    kind = draw.per_entry(KINDS)
    letters = qg.Candidates(draw, range(4), draw.first_letter(4))
    # Never the last, which the likelihood alone would select.
    best = draw.key(range(3))
    fewest = draw.pick([2, 3, 4])
    models = [(fewest + added, shape) for added, shape in draw.pick(CHAINS)]
    count = draw.pick([200, 250, 300, 400, 500])
    dimensions = draw.pick([4, 5, 6])
    counts = np.array([parameter_counts(components, dimensions, shape) for components, shape in models])
    sizes = counts.sum(axis=1)

    # The log-likelihoods are worked back from the criterion, so that their steps say nothing about the winner.
    formula = CRITERIA[criterion]
    wanted = draw.rng.uniform(LEAST_EXCESS, MOST_EXCESS, 4) * (np.arange(4) != best)
    wanted += count * draw.rng.uniform(4, 7)
    fits = np.round((formula(0, sizes, count) - wanted) / 2, 1)
    qg.require((np.diff(fits) >= LEAST_GAIN_PER_PARAMETER * np.diff(sizes)).all(), "a larger model gains too little")
    values = formula(fits, sizes, count)

    heading = TEXT.heading
    table = [[heading.model, heading.components, heading.covariances, r"$\ln L$"]]
    scores = [[heading.model, heading.weights, heading.means, heading.covariances, "$p$", TEXT.criterion]]
    why = {}
    for place in sorted(range(4), key=letters.__getitem__):
        components, shape = models[place]
        table.append([letters[place], components, TEXT.kind[shape], f"{fits[place]:.1f}"])
        scores.append([letters[place], *map(str, counts[place]), str(sizes[place]), values[place]])
        if place != best:
            reason = TEXT.too_small if place < best else TEXT.too_large
            why[place] = reason(excess=values[place] - values[best])
    selection = letters.pick_one(
        TEXT.select, best, why, explain=TEXT.selection, points=2, check=by_penalised_likelihood
    )
    work = {"price": formula(0, 1, count), "scores": scores, "triangle": covariance_entries(dimensions, "full")}
    return qg.Draft(
        [selection, size_part(draw, kind)],
        given={"count": count, "dimensions": dimensions, "table": table, "formula": formula},
        work=work | {"kind": TEXT.kind[kind]},
    )
