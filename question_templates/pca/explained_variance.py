from fractions import Fraction
from itertools import accumulate
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, answers, rounding

from ._spectra import (
    falling_eigenvalues,
    fitted_percentages,
    in_print,
    running_total,
    standardised_eigenvalues,
    targets_for,
)

TEXT = qg.Messages(
    title="Explained variance from eigenvalues",
    spectrum={
        "sorted": r"""
            PCA is applied to a dataset with {{ dimensions }} features. Its covariance matrix has these eigenvalues:
            $${{ eigenvalues | join(",\\quad ") }}$$
        """,
        "shuffled": r"""
            PCA is applied to a dataset with {{ dimensions }} features. Its covariance matrix has these eigenvalues,
            in no particular order:
            $${{ eigenvalues | join(",\\quad ") }}$$
        """,
    },
    standardised={
        "sorted": r"""
            A dataset has {{ dimensions }} features. They are standardised, and PCA is applied. The four largest
            eigenvalues of the covariance matrix are:
            $${{ eigenvalues | join(",\\quad ") }}$$
        """,
        "shuffled": r"""
            A dataset has {{ dimensions }} features. They are standardised, and PCA is applied. The four largest
            eigenvalues of the covariance matrix are, in no particular order:
            $${{ eigenvalues | join(",\\quad ") }}$$
        """,
    },
    hint="An eigenvalue is already a variance. All the eigenvalues add up to the total variance of the features.",
    total={
        "listed": """
            Each eigenvalue is the variance along one principal component, so the total variance is their sum,
            ${{ ranked | terms }} = {{ total }}$. Components are numbered from the largest eigenvalue down.

            {{ table | table }}
        """,
        "trace": """
            A standardised feature has variance 1, so the total variance is {{ dimensions }}. PCA only rotates the
            data, so all {{ dimensions }} eigenvalues add up to the same, although only four are listed.

            {{ table | table }}
        """,
    },
    error={
        "ask": r"""Each standardised point $\mathbf{x}$ is reconstructed as $\hat{\mathbf{x}}$ from the first {{ k }}
            principal components. Find the mean of $\|\mathbf{x} - \hat{\mathbf{x}}\|^2$ over the dataset. Variances
            are computed with the number of points as the divisor.""",
        "working": """The mean squared error is the variance along the components that are dropped, which is the total
            less the {{ k }} largest eigenvalues: ${{ dimensions }} - ({{ counted | terms }}) = {{ answer }}$.""",
        "listed": "Leaves out the eigenvalues that are not listed: ${{ dropped | terms }} = {{ answer }}$.",
        "fourth": "Leaves out the eigenvalues that are not listed, and gives only the fourth.",
        "kept": "Gives the variance that is kept: ${{ counted | terms }} = {{ answer }}$.",
        "share": "Gives the share of the variance that is lost: ${{ lost }} / {{ dimensions }} = {{ answer }}$.",
        "last": "Subtracts only the eigenvalue of component {{ k }}: ${{ dimensions }} - {{ counted[-1] }} = {{ answer }}$.",
    },
    heading={"component": "Component", "eigenvalue": "Eigenvalue", "running": "Cumulative share (%)"},
    share={
        "kept": "What percentage of the total variance do the first {{ k }} principal components explain together?",
        "lost": "What percentage of the total variance is lost if only the first {{ k }} principal components are kept?",
        "single": "What percentage of the total variance does principal component {{ k }} explain on its own?",
    },
    working={
        "kept": r"""Add the {{ k }} largest eigenvalues, and divide by the total:
            $$100 \cdot \frac{ {{ counted | terms }} }{ {{ total }} } = {{ answer }}.$$""",
        "lost": r"""Add all but the {{ k }} largest eigenvalues, and divide by the total:
            $$100 \cdot \frac{ {{ counted | terms }} }{ {{ total }} } = {{ answer }}.$$""",
        "single": r"""Take the eigenvalue of component {{ k }}, and divide it by the total:
            $$100 \cdot \frac{ {{ counted | terms }} }{ {{ total }} } = {{ answer }}.$$""",
    },
    slip={
        "squared": r"Squares the eigenvalues, which are variances already: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "roots": r"""Takes square roots, and so compares standard deviations:
            $100 \cdot {{ part | dp(3) }} / {{ whole | dp(3) }} = {{ answer }}$.""",
        "lost": r"Gives the share that is lost: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "kept": r"Gives the share that is kept: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "last": r"Counts only component {{ k }}: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "next": r"Counts only component {{ k + 1 }}: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "earlier": r"Adds in the components before it: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "unsorted": r"Takes the eigenvalues in the printed order: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
        "top": r"Divides by the largest eigenvalue: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
    },
    enough={
        "ask": "What is the smallest number of components that explains at least {{ target }}% of the variance?",
        "working": r"""The target is a variance of ${{ target / 100 }} \cdot {{ total }} = {{ target * total / 100 }}$.
            Add eigenvalues from the largest down: their sum first reaches it at component {{ needed }}.""",
        "one": "1 component",
        "several": "{{ count }} components",
        "short": "That explains only {{ percent | dp(1) }}%.",
        "spare": "That explains {{ percent | dp(1) }}%, but fewer components already reach the target.",
    },
)
COUNTS = (1, 2, 3, 4)
# Where one component is enough, dividing by the listed eigenvalues alone does no harm, so that case is rare.
STANDARDISED_COUNTS = (1, 2, 2, 2, 3, 3, 3, 4, 4, 4)
# In percentage points, so that rounding cannot decide whether the target is reached.
CLEAR_OF_TARGET = 1


def share_part(ask: str, ranked: Floats, printed: Floats, k: int, counted: slice, share: float) -> qg.Ask:
    answers.require_fraction(share, 1)
    total = ranked.sum()
    ratios = {
        "squared": ((ranked[counted] ** 2).sum(), (ranked**2).sum()),
        "roots": (np.sqrt(ranked[counted]).sum(), np.sqrt(ranked).sum()),
    }
    ratios |= {
        "kept": {"lost": (ranked[k:].sum(), total), "last": (ranked[k - 1], total)},
        "lost": {"kept": (ranked[:k].sum(), total), "next": (ranked[k], total)},
        "single": {"earlier": (ranked[:k].sum(), total), "top": (ranked[k - 1], ranked[0])},
    }[ask]
    if (printed != ranked).any():
        ratios["unsorted"] = (printed[counted].sum(), total)
    slips = {}
    for name, (part, whole) in ratios.items():
        slips[TEXT.slip[name](part=part, whole=whole)] = 100 * round(part, 3) / round(whole, 3)
    working = qg.paragraphs(TEXT.total.listed, TEXT.working[ask])
    return qg.numeric(TEXT.share[ask], share, decimals=1, unit="%", slips=slips, explain=working, check=share_by_hand)


def running_percentages(shown: qg.Shown) -> list[Fraction]:
    """For no component, for one, and so on."""
    eigenvalues = sorted(map(rounding.exact, shown["eigenvalues"]), reverse=True)
    total = shown["dimensions"] if shown["ask"] == "standardised" else sum(eigenvalues)
    return [100 * kept / total for kept in accumulate(eigenvalues, initial=Fraction(0))]


def share_by_hand(shown: qg.Shown) -> qg.Computed:
    running = running_percentages(shown)
    k = shown["k"]
    shares = {"kept": running[k], "lost": 100 - running[k], "single": running[k] - running[k - 1]}
    return qg.Computed(float(shares[shown.part.prompt.name]))


def error_part(ranked: Floats, k: int) -> qg.Ask:
    error = ranked[k:].sum()
    answers.require_fraction(error)
    dropped = ranked[k : len(COUNTS)]
    slips = {
        TEXT.error.listed(dropped=dropped) if len(dropped) > 1 else TEXT.error.fourth: dropped.sum(),
        TEXT.error.kept: ranked[:k].sum(),
        TEXT.error.share(lost=error): error / len(ranked),
        TEXT.error.last: len(ranked) - ranked[k - 1],
    }
    working = qg.paragraphs(TEXT.total.trace, TEXT.error.working)
    return qg.numeric(TEXT.error.ask, error, slips=slips, explain=working, check=error_by_share)


def error_by_share(shown: qg.Shown) -> qg.Computed:
    lost = 1 - running_percentages(shown)[shown["k"]] / 100
    return qg.Computed(float(lost * shown["dimensions"]))


def components(count: int) -> str:
    option: str = TEXT.enough.one if count == 1 else TEXT.enough.several(count=count)
    return option


def enough_part(needed: int, running: Floats) -> qg.Ask:
    options = {}
    for count in COUNTS:
        reason = TEXT.enough.short if count < needed else TEXT.enough.spare
        options[components(count)] = "" if count == needed else reason(percent=running[count])
    key = components(needed)
    return qg.choice(
        TEXT.enough.ask, options, key, shuffle=False, explain=TEXT.enough.working, check=enough_by_counting
    )


def enough_by_counting(shown: qg.Shown) -> qg.Computed:
    surpluses = [float(percent - shown["target"]) for percent in running_percentages(shown)]
    clearance = qg.Margin("percentage points from the target", min(map(abs, surpluses)), CLEAR_OF_TARGET, most=5)
    return qg.Computed(components(sum(surplus < 0 for surplus in surpluses)), clearance)


def working_table(ranked: Floats, running: Floats) -> list[list[object]]:
    return [
        [TEXT.heading.component, *range(1, len(ranked) + 1)],
        [TEXT.heading.eigenvalue, *ranked],
        [TEXT.heading.running, *(f"{rounding.half_up(percent, 1):.1f}" for percent in running[1 : len(ranked) + 1])],
    ]


def standardised_form(draw: qg.Draw, order: str, dimensions: int, needed: int, k: int) -> qg.Draft:
    """The listed eigenvalues do not add up to the total variance."""
    ranked = standardised_eigenvalues(draw.rng, dimensions)
    listed = ranked[: len(COUNTS)]
    printed = in_print(draw, listed, order, k)
    running = running_total(100 * ranked / dimensions)
    # Shares of the listed sum are too large, so they give too few components, unless one is enough.
    too_easy = targets_for(needed, running_total(100 * listed / listed.sum())) if needed > 1 else []
    targets = [target for target in targets_for(needed, running) if target not in too_easy]
    qg.require(targets, "no round target needs that many components")
    parts = [error_part(ranked, k), enough_part(needed, running)]
    given = {"eigenvalues": printed, "k": k, "target": targets[0] if needed > 1 else targets[-1]}
    work = {"total": dimensions, "counted": ranked[:k], "needed": needed, "table": working_table(listed, running)}
    return qg.Draft(parts, given=given, work=work, stem=TEXT.standardised[order])


def share_form(draw: qg.Draw, ask: str, order: str, dimensions: int, needed: int, k: int) -> qg.Draft:
    ranked = falling_eigenvalues(draw.rng, dimensions)
    printed = in_print(draw, ranked, order, k)
    percentages = fitted_percentages(ranked)
    running = running_total(percentages)
    targets = targets_for(needed, running)
    qg.require(targets, "no round target needs that many components")
    counted = {"kept": slice(0, k), "lost": slice(k, None), "single": slice(k - 1, k)}[ask]
    share = percentages[counted].sum()
    parts = [share_part(ask, ranked, printed, k, counted, share), enough_part(needed, running)]

    table = working_table(ranked, running)
    work = {"ranked": ranked, "total": ranked.sum(), "counted": ranked[counted], "needed": needed, "table": table}
    # For an instructor's own wording.
    work |= {"share": share, "source": "a dataset"}
    given = {"eigenvalues": printed, "k": k, "target": draw.pick(targets)}
    return qg.Draft(parts, given=given, work=work, stem=TEXT.spectrum[order])


@qg.question_type(
    "pca.explained-variance",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=3,
    text_only=True,
    deep=["standardised"],
)
def explained_variance(
    draw: qg.Draw,
    *,
    ask: Literal["kept", "lost", "single", "standardised"],
    order: Literal["sorted", "shuffled"],
    dimensions: Literal[5, 6, 7],
) -> qg.Draft:
    needed = draw.key(STANDARDISED_COUNTS if ask == "standardised" else COUNTS)
    k = draw.per_entry([2, 3])
    if ask == "standardised":
        return standardised_form(draw, order, dimensions, needed, k)
    return share_form(draw, ask, order, dimensions, needed, k)
