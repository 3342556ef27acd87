from itertools import accumulate
from typing import Literal

import numpy as np
from sklearn.decomposition import PCA

import quizgen as qg
from quizgen.numerics.arrays import Floats

STEM = r"""
PCA is applied to {{ source }}. The covariance matrix of the centred data has these {{ dimensions }} eigenvalues
{%- if order == "shuffled" %}, in no particular order{% endif %}:
$${{ eigenvalues | join(",\\quad ") }}$$
"""
SOLUTION = r"""
Each eigenvalue is the variance along one principal component, so the total variance is their sum,
${{ ranked | terms }} = {{ total }}$. Components are taken in order of falling eigenvalue.
{{ table | table }}
"""
SHARES = {
    "kept": "What percentage of the total variance do the first {{ k }} principal components explain together?",
    "lost": "What percentage of the total variance is lost if only the first {{ k }} principal components are kept?",
    "single": "What percentage of the total variance does principal component {{ k }} explain on its own?",
}
WORKING = r"$100 \cdot \dfrac{ {{ counted | terms }} }{ {{ total }} } = {{ share | dp(1) }}$"
SOURCES = (
    "readings from a robot's force sensors",
    "a table of body measurements",
    "features of handwritten digits",
    "a weather station's records",
)
TARGETS = (50, 60, 70, 75, 80, 85, 90, 95, 98)
COUNTS = (1, 2, 3, 4)


def data_with_spectrum(rng: np.random.Generator, eigenvalues: Floats, count: int = 30) -> Floats:
    noise = rng.standard_normal((count, len(eigenvalues)))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(count - 1)
    return np.asarray(white * np.sqrt(eigenvalues) @ np.linalg.qr(rng.standard_normal((len(eigenvalues),) * 2))[0])


@qg.question_type(
    "pca.explained-variance",
    title="Explained variance from eigenvalues",
    stem=STEM,
    solution=SOLUTION,
    hint="An eigenvalue is already a variance. Sort them, and compare running totals with their sum.",
    style="calculation",
    difficulty="easy",
    text_only=True,
)
def explained_variance(
    draw: qg.Draw,
    *,
    ask: Literal["kept", "lost", "single"],
    order: Literal["sorted", "shuffled"],
    dimensions: Literal[5, 6, 7],
) -> qg.Draft:
    needed, k = draw.key(COUNTS), draw.key([2, 3])
    ranked = np.round(draw.rng.uniform(5, 16) * np.cumprod([1, *draw.rng.uniform(0.3, 0.85, dimensions - 1)]), 1)
    qg.require(len(set(ranked)) == dimensions and ranked[-1] > 0, "two eigenvalues are equal, or one is zero")
    percent = 100 * PCA(svd_solver="full").fit(data_with_spectrum(draw.rng, ranked)).explained_variance_ratio_
    running = np.concatenate([[0], percent.cumsum()])
    targets = [target for target in TARGETS if running[needed - 1] < target <= running[needed]]
    qg.require(targets, "no round target needs that many components")
    target = draw.pick(targets)

    counted = {"kept": slice(0, k), "lost": slice(k, None), "single": slice(k - 1, k)}[ask]
    share = percent[counted].sum()
    slips = {
        "Squares the eigenvalues, which are variances already.": 100 * (ranked**2)[counted].sum() / (ranked**2).sum(),
        "Takes square roots, and so compares standard deviations.": 100
        * (ranked**0.5)[counted].sum()
        / (ranked**0.5).sum(),
    } | {
        "kept": {
            "Gives the share that is lost.": 100 - share,
            "Counts only the last of these components.": percent[k - 1],
        },
        "lost": {
            "Gives the share that is kept.": 100 - share,
            "Counts only the first dropped component.": percent[k],
        },
        "single": {
            "Adds in the components before it.": running[k],
            "Divides by the largest eigenvalue.": 100 * ranked[k - 1] / ranked[0],
        },
    }[ask]
    short, spare = (
        "That explains only {:.1f}%.",
        "That explains {:.1f}%, but fewer components already reach the target.",
    )
    options = {str(n): "" if n == needed else (short if n < needed else spare).format(running[n]) for n in COUNTS}
    parts = [
        qg.numeric(SHARES[ask], share, decimals=1, unit="%", slips=slips, explain=WORKING + "%."),
        qg.choice(
            "What is the smallest number of components that explains at least {{ target }}% of the variance?",
            options,
            str(needed),
            shuffle=False,
            explain="The running share first reaches {{ target }}% at component {{ needed }}.",
        ),
    ]
    printed = ranked if order == "sorted" else draw.rng.permutation(ranked)
    qg.require(order == "sorted" or set(printed[:k]) != set(ranked[:k]), "the shuffle left the leaders in front")
    table = [
        ["Component", *range(1, dimensions + 1)],
        ["Eigenvalue", *ranked],
        ["Running share", *(f"{total:.1f}%" for total in running[1:])],
    ]
    return qg.Draft(
        parts,
        given={"source": draw.key(SOURCES), "eigenvalues": printed, "k": k, "target": target},
        work={
            "ranked": ranked,
            "total": ranked.sum(),
            "counted": ranked[counted],
            "share": share,
            "needed": needed,
            "table": table,
        },
    )


@explained_variance.verifier
def by_hand(shown: qg.Shown) -> list[qg.Computed]:
    values, k = sorted(shown["eigenvalues"], reverse=True), shown["k"]
    running = [100 * total / sum(values) for total in accumulate(values)]
    share = {
        "kept": running[k - 1],
        "lost": 100 - running[k - 1],
        "single": 100 * values[k - 1] / sum(values),
    }
    needed = 1 + sum(total < shown["target"] for total in running)
    clearance = qg.Margin(
        "percentage points from the target", min(abs(total - shown["target"]) for total in running), 1
    )
    return [qg.Computed(share[shown["ask"]]), qg.Computed(str(needed), clearance)]
