from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import Literal

import numpy as np
from scipy.stats.contingency import expected_freq

import quizgen as qg
from quizgen.kit import Ints

from . import _moments, _two_events

TEXT = qg.Messages(
    title="Joint and conditional probabilities",
    stem="""Each member of a population has three binary attributes, $X$, $Y$ and $Z$. The table counts the members with each
        combination of values. One member is drawn at random. {{ rows | table }}""",
    hint="Conditioning keeps only the outcomes that fit, and rescales them. Independence means that probabilities multiply.",
    conditional={
        "ask": r"Find $P(X = {{ x }} \mid Y = {{ y }})$.",
        "working": """Keep the members with $Y = {{ y }}$, whatever their $Z$, and take the share of them with $X = {{ x }}$:
            $({{ both | terms }}) / ({{ kept | terms }}) = {{ answer }}$.""",
        "reversed": r"Reverses the condition, and gives $P(Y = {{ y }} \mid X = {{ x }})$.",
        "joint": "Divides by the whole population, which gives the joint probability.",
        "added": r"Adds $P(X = {{ x }} \mid Y = {{ y }}, Z)$ over both values of $Z$, without weighting them.",
    },
    which="Are $X$ and $Y$ independent, and are they conditionally independent given $Z$?",
    verdict={
        "both": "Independent, and conditionally independent",
        "marginal": "Independent, but not conditionally independent",
        "conditional": "Not independent, but conditionally independent",
        "neither": "Not independent, and not conditionally independent",
    },
    method="""Two binary variables are independent when the share with $X = 1$ is the same for $Y = 0$ as for $Y = 1$.
        Conditional independence asks the same within **each** value of $Z$. Neither property implies the other.""",
    compare=r"""$\frac{ {{ ones[0] }} }{ {{ sizes[0] }} } {{ "=" if is_equal else "\\ne" }} \frac{ {{ ones[1] }} }{ {{ sizes[1] }} }$""",
    shares="In the whole population, {{ whole }}. For $Z = 0$, {{ slices[0] }}, and for $Z = 1$, {{ slices[1] }}.",
    overall={
        "True": "In the whole population the shares agree.",
        "False": "In the whole population the shares differ.",
    },
    within={
        "True": "The shares agree within both values of $Z$.",
        "False": "The shares differ within at least one value of $Z$.",
    },
)
# Whether X and Y are independent, and whether they are so given Z.
VERDICTS = {"both": (True, True), "marginal": (True, False), "conditional": (False, True), "neither": (False, False)}
# The (x, y) of each column of the table.
COLUMNS = list(product((0, 1), repeat=2))


def independent_block(rng: np.random.Generator) -> Ints:
    return np.outer(rng.choice(np.arange(1, 6), 2, replace=False), rng.choice(np.arange(1, 6), 2, replace=False))


def sample(draw: qg.Draw, verdict: str) -> Ints:
    """Counts indexed [z, x, y]."""
    first = independent_block(draw.rng)
    second = independent_block(draw.rng)
    if verdict == "both":
        # Y may depend on Z, as long as X does not.
        rows = draw.rng.choice(np.arange(1, 6), 2, replace=False)
        return np.array([np.outer(rows, draw.rng.integers(1, 6, 2)) for _ in range(2)])
    if verdict == "marginal":
        # Split an independent table at random, and leave no cell empty.
        whole = 2 * first
        part = draw.rng.binomial(whole - 2, draw.rng.uniform(0.2, 0.8, (2, 2))) + 1
        return np.array([part, whole - part])
    if verdict == "neither":
        # One value of Z passes the test, which catches those who check only one.
        second = second + np.diag(draw.rng.integers(1, 5, 2))
    return draw.rng.permutation(np.array([first, second]))


def is_independent(block: Ints) -> bool:
    return bool(np.allclose(block, expected_freq(block)))


def compared(block: Ints) -> str:
    return str(TEXT.compare(ones=block[1], sizes=block.sum(axis=0), is_equal=is_independent(block)))


def conditional_part(draw: qg.Draw, counts: Ints) -> qg.Ask:
    x = draw.pick([0, 1])
    y = draw.pick([0, 1])
    both = counts[:, x, y]
    kept = counts[:, :, y]
    text = TEXT.conditional
    slips = {
        text.reversed(x=x, y=y): both.sum() / counts[:, x].sum(),
        text.joint: both.sum() / counts.sum(),
        text.added(x=x, y=y): (both / kept.sum(axis=1)).sum(),
    }
    working = text.working(x=x, y=y, both=both, kept=kept.ravel())
    return qg.numeric(text.ask(x=x, y=y), both.sum() / kept.sum(), slips=slips, explain=working, check=by_members)


def from_counts(draw: qg.Draw) -> qg.Draft:
    verdict = draw.key(VERDICTS)
    counts = sample(draw, verdict)
    found = is_independent(counts.sum(axis=0)), all(map(is_independent, counts))
    qg.require(found == VERDICTS[verdict], "an independence holds by accident")
    reasons = TEXT.overall[found[0]], TEXT.within[found[1]]
    options = {}
    for name, claims in VERDICTS.items():
        objections = [why for why, claim, fact in zip(reasons, claims, found, strict=True) if claim != fact]
        options[TEXT.verdict[name]] = qg.sentences(*objections)
    shares = TEXT.shares(whole=compared(counts.sum(axis=0)), slices=list(map(compared, counts)))
    explain = qg.sentences(TEXT.method, shares)
    key = TEXT.verdict[verdict]
    which = qg.choice(
        TEXT.which, options | {key: ""}, key, shuffle=False, explain=explain, points=2, check=by_definition
    )
    return qg.Draft([conditional_part(draw, counts), which], given={"rows": tabled(counts)})


def tabled(counts: Ints) -> list[list[object]]:
    header: list[object] = ["$(X, Y)$", *(f"$({x}, {y})$" for x, y in COLUMNS)]
    return [header, *([f"$Z = {z}$", *block.ravel()] for z, block in enumerate(counts))]


def chance(shown: qg.Shown, pattern: Sequence[int | None]) -> Fraction:
    """Of the (z, x, y) that fit `pattern`, in which None stands for any value."""
    fitting = 0
    everyone = 0
    for z, (_, *counts) in enumerate(shown["rows"][1:]):
        for (x, y), count in zip(COLUMNS, counts, strict=True):
            everyone += int(count)
            if all(wanted in (None, value) for wanted, value in zip(pattern, (z, x, y), strict=True)):
                fitting += int(count)
    return Fraction(fitting, everyone)


def by_members(shown: qg.Shown) -> qg.Computed:
    both = chance(shown, (None, shown["x"], shown["y"]))
    condition = chance(shown, (None, None, shown["y"]))
    return qg.Computed(float(both / condition))


def by_definition(shown: qg.Shown) -> qg.Computed:
    def factorises(z: int | None) -> bool:
        return all(
            chance(shown, (z, x, y)) * chance(shown, (z, None, None))
            == chance(shown, (z, x, None)) * chance(shown, (z, None, y))
            for x, y in product((0, 1), repeat=2)
        )

    found = factorises(None), factorises(0) and factorises(1)
    return qg.Computed(next(TEXT.verdict[name] for name, claims in VERDICTS.items() if claims == found))


FORMS = {"independence": from_counts, "union": _two_events.draft, "moments": _moments.draft}


@qg.question_type(
    "probability.events",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=5,
    text_only=True,
    deep=["moments"],
)
def events(draw: qg.Draw, *, ask: Literal["independence", "union", "moments"]) -> qg.Draft:
    return FORMS[ask](draw)
