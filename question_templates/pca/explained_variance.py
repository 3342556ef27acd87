from fractions import Fraction
from itertools import accumulate
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, rounding
from quizgen.kit.components import principal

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
    hint="An eigenvalue is already a variance. Sort them, and compare running totals with their sum.",
    solution="""
        Each eigenvalue is the variance along one principal component, so the total variance is their sum,
        ${{ ranked | terms }} = {{ total }}$. Components are numbered from the largest eigenvalue down.

        {{ table | table }}
    """,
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
        "single": r"""Take eigenvalue number {{ k }} from the top, and divide by the total:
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
        "top": r"Divides by the largest eigenvalue: $100 \cdot {{ part }} / {{ whole }} = {{ answer }}$.",
    },
    enough={
        "ask": "What is the smallest number of components that explains at least {{ target }}% of the variance?",
        "working": r"""The target is a variance of ${{ target / 100 }} \cdot {{ total }} = {{ target * total / 100 }}$.
            Add eigenvalues from the largest down: their sum first reaches it at component {{ needed }}.""",
        "short": "That explains only {{ percent | dp(1) }}%.",
        "spare": "That explains {{ percent | dp(1) }}%, but fewer components already reach the target.",
    },
)
TARGETS = (50, 60, 70, 75, 80, 85, 90, 95, 98)
COUNTS = (1, 2, 3, 4)
# In percentage points, so that rounding cannot decide whether the target is reached.
CLEAR_OF_TARGET = 1


def falling_eigenvalues(rng: np.random.Generator, dimensions: int) -> Floats:
    ratios = rng.uniform(0.3, 0.85, dimensions - 1)
    ranked = np.round(rng.uniform(5, 16) * np.cumprod([1, *ratios]), 1)
    qg.require(len(set(ranked)) == dimensions and ranked[-1] > 0, "two eigenvalues are equal, or one is zero")
    return np.asarray(ranked)


def fitted_percentages(eigenvalues: Floats) -> Floats:
    """From PCA on two opposite points on each axis, whose covariance is proportional to these eigenvalues."""
    spokes = np.diag(np.sqrt(eigenvalues))
    variances = principal(np.vstack([spokes, -spokes])).variances
    return np.asarray(100 * variances / variances.sum())


def share_part(ask: str, ranked: Floats, k: int, counted: slice, share: float) -> qg.Ask:
    qg.require(not rounding.half_up(share, 1).is_integer(), "the share is a whole number")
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
    slips = {}
    for name, (part, whole) in ratios.items():
        slips[TEXT.slip[name](part=part, whole=whole)] = 100 * round(part, 3) / round(whole, 3)
    working = TEXT.working[ask]
    return qg.numeric(TEXT.share[ask], share, decimals=1, unit="%", slips=slips, explain=working, check=share_by_hand)


def running_percentages(shown: qg.Shown) -> list[Fraction]:
    """For no component, for one, and so on."""
    eigenvalues = sorted(map(rounding.exact, shown["eigenvalues"]), reverse=True)
    return [100 * kept / sum(eigenvalues) for kept in accumulate(eigenvalues, initial=Fraction(0))]


def share_by_hand(shown: qg.Shown) -> qg.Computed:
    running = running_percentages(shown)
    k = shown["k"]
    shares = {"kept": running[k], "lost": 100 - running[k], "single": running[k] - running[k - 1]}
    return qg.Computed(float(shares[shown.part.prompt.name]))


def enough_part(needed: int, running: Floats) -> qg.Ask:
    options = {}
    for count in COUNTS:
        reason = TEXT.enough.short if count < needed else TEXT.enough.spare
        options[str(count)] = "" if count == needed else reason(percent=running[count])
    working = TEXT.enough.working
    return qg.choice(TEXT.enough.ask, options, str(needed), shuffle=False, explain=working, check=enough_by_counting)


def enough_by_counting(shown: qg.Shown) -> qg.Computed:
    surpluses = [float(percent - shown["target"]) for percent in running_percentages(shown)]
    clearance = qg.Margin("percentage points from the target", min(map(abs, surpluses)), CLEAR_OF_TARGET, most=5)
    return qg.Computed(str(sum(surplus < 0 for surplus in surpluses)), clearance)


@qg.question_type("pca.explained-variance", TEXT, style="calculation", difficulty="easy", minutes=3, text_only=True)
def explained_variance(
    draw: qg.Draw,
    *,
    ask: Literal["kept", "lost", "single"],
    order: Literal["sorted", "shuffled"],
    dimensions: Literal[5, 6, 7],
) -> qg.Draft:
    needed = draw.key(COUNTS)
    k = draw.per_entry([2, 3])
    ranked = falling_eigenvalues(draw.rng, dimensions)
    printed = ranked if order == "sorted" else draw.rng.permutation(ranked)
    qg.require(order == "sorted" or set(printed[:k]) != set(ranked[:k]), "the shuffle left the leaders in front")
    is_in_place = order == "shuffled" and printed[k - 1] == ranked[k - 1]
    qg.require(not is_in_place, "the shuffle left the component in its place")

    percentages = fitted_percentages(ranked)
    running = np.concatenate([[0], percentages.cumsum()])
    targets = [target for target in TARGETS if running[needed - 1] < target <= running[needed]]
    qg.require(targets, "no round target needs that many components")
    counted = {"kept": slice(0, k), "lost": slice(k, None), "single": slice(k - 1, k)}[ask]
    share = percentages[counted].sum()
    parts = [share_part(ask, ranked, k, counted, share), enough_part(needed, running)]

    table = [
        [TEXT.heading.component, *range(1, dimensions + 1)],
        [TEXT.heading.eigenvalue, *ranked],
        [TEXT.heading.running, *(f"{rounding.half_up(percent, 1):.1f}" for percent in running[1:])],
    ]
    work = {"ranked": ranked, "total": ranked.sum(), "counted": ranked[counted], "needed": needed, "table": table}
    # For an instructor's own wording.
    work |= {"share": share, "source": "a dataset"}
    given = {"eigenvalues": printed, "k": k, "target": draw.pick(targets)}
    return qg.Draft(parts, given=given, work=work, stem=TEXT.spectrum[order])
