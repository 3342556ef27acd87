from functools import cache
from itertools import combinations, product
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import sources
from question_templates._ml.components import independent
from question_templates.ica._scatter import FAMILIES, best_fitting, misfit, seen_directions
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import angle_between
from quizgen.numerics.rounding import exact

STEM = r"""
Two independent sources, {{ family }}, take values between $-1$ and $1$. The plot shows samples of their mixture
$\mathbf{x} = \mathbf{A}\mathbf{s}$, where $\mathbf{x}$ and $\mathbf{s}$ are column vectors.
"""
SOLUTION = r"""
Since $\mathbf{x} = s_1 \mathbf{a}_1 + s_2 \mathbf{a}_2$, changing one source moves a point along one **column** of
$\mathbf{A}$. The {{ features }} of the cloud run along ${{ a.T[0] | vec }}$ and ${{ a.T[1] | vec }}$, so
$$\mathbf{A} = {{ a | matrix }}{% if ask == "unmixing" %}, \qquad
\mathbf{A}^{-1} = \frac{1}{ {{ determinant }} } {{ adjugate | matrix }}{% endif %}.$$
{% if ask == "unmixing" -%}
Each row of an unmixing matrix is perpendicular to one column of $\mathbf{A}$, and so cancels that source.
{%- else -%}
Swapping the columns or changing their signs would only rename or flip the sources; no other option is of that kind.
{%- endif %}
"""
PROMPTS = {
    "mixing": r"Which matrix could be $\mathbf{A}$?",
    "unmixing": r"For which $\mathbf{W}$ does $\mathbf{W}\mathbf{x}$ give the sources, up to order, sign and scale?",
}
UNMIX = r"""
Two other sources are mixed as $\mathbf{x} = \mathbf{B}\mathbf{s}$ with $\mathbf{B} = {{ b | matrix }}$. Find
$s_{{ index }}$ for the sample $\mathbf{x} = {{ x | vec }}$.
"""
INVERTING = r"""
$\mathbf{s} = \mathbf{B}^{-1}\mathbf{x} = \dfrac{1}{ {{ b_determinant }} } {{ b_adjugate | matrix }} {{ x | matrix }}
= {{ s | matrix(2) }}$.
"""
REASONS = (
    r"This is $\mathbf{A}$, which mixes the sources and does not unmix them.",
    r"This is $\mathbf{A}^\top$: the mixing directions are its rows.",
    r"This is a multiple of $\mathbf{A}^{-1}$, which unmixes the sources.",
    r"This is a multiple of $\mathbf{A}^{-1}$ transposed: its columns are perpendicular to the mixing directions.",
)


def adjugate(matrix: Floats) -> Floats:
    (a, b), (c, d) = matrix
    return np.array([[d, -b], [-c, a]])


def look_alikes(matrix: Floats) -> list[Floats]:
    """Each of the four has the other three as its look-alikes, so that none stands out as the original."""
    return [matrix, matrix.T, adjugate(matrix), adjugate(matrix).T]


def readable(matrix: Floats) -> bool:
    """Whether the look-alikes all have long columns, well apart, and no two mix along nearly the same directions."""
    return (
        min(np.hypot(*matrix).min(), np.hypot(*matrix.T).min()) >= 2
        and min(angle_between(*matrix), angle_between(*matrix.T)) >= 35
        and all(misfit(one.T, other.T) >= 22 for one, other in combinations(look_alikes(matrix), 2))
    )


@cache
def matrices() -> list[Floats]:
    every = (np.reshape(entries, (2, 2)) for entries in product(np.arange(-3.0, 4), repeat=4))
    return list(filter(readable, every))


@qg.question_type(
    "ica.mixing",
    title="The mixing matrix behind a scatter plot",
    stem=STEM,
    solution=SOLUTION,
    hint=r"Hold one source fixed and vary the other. In which direction does $\mathbf{x}$ move?",
    style="calculation",
    minutes=5,
)
def mixing(draw: qg.Draw, *, ask: Literal["mixing", "unmixing"]) -> qg.Draft:
    family, index = draw.key(FAMILIES), draw.key([0, 1])
    kinds, features = FAMILIES[family]
    a, b = draw.pick(matrices()), draw.pick(matrices())
    points = np.round(sources.cloud(draw.rng, kinds, side=18) @ a.T, 2)
    qg.require(misfit(independent(points).directions, a.T) <= 8, "ICA misses the true directions")
    qg.require(not any((b == other).all() for other in look_alikes(a)), "the second matrix is among the options")
    texts = [qg.text("${{ rows | matrix }}$", rows=rows) for rows in look_alikes(a)]
    key = texts[0 if ask == "mixing" else 2]
    which = qg.choice(PROMPTS[ask], [(t, "" if t == key else why) for t, why in zip(texts, REASONS, strict=True)], key)

    x = draw.rng.choice([tenth / 10 for tenth in range(-35, 36) if tenth], 2)
    s = np.linalg.solve(b, x)
    slips = {
        r"Multiplies by $\mathbf{B}$, not by its inverse.": (b @ x)[index],
        r"Inverts the transpose of $\mathbf{B}$.": np.linalg.solve(b.T, x)[index],
        "Does not divide by the determinant.": (adjugate(b) @ x)[index],
        "Gives the other source.": s[1 - index],
    }
    unmix = qg.numeric(UNMIX, s[index], symbol=f"s_{index + 1}", tolerance=0.04, slips=slips, explain=INVERTING)

    reach = int(np.abs(a).sum(axis=1).max())
    marks: list[qg.Mark] = [
        qg.Points(points, group=0),
        *(qg.Arrow((0, 0), a[:, i], "accent", name=rf"$\mathbf{{a}}_{i + 1}$", reveal=True) for i in range(2)),
    ]
    view = qg.View.squared((-reach, reach), (-reach, reach), cell=62 / (2 * reach + 1))
    work = {"a": a, "adjugate": adjugate(a), "determinant": round(np.linalg.det(a)), "features": features}
    return qg.Draft(
        [which, unmix],
        qg.Figure([qg.Panel(view, marks)], "Samples of two mixed sources on squared paper."),
        given={"family": family, "b": b, "x": x, "index": index + 1},
        work=work | {"b_adjugate": adjugate(b), "b_determinant": round(np.linalg.det(b)), "s": s},
    )


@mixing.verifier
def by_shape_and_cramers_rule(shown: qg.Shown) -> list[qg.Finding]:
    implied = {}
    for text in shown.parts[0].options:
        p, q, r, t = shown.numbers(text)
        # A mixing direction is a column of A, and is perpendicular to a row of W.
        implied[text] = np.array([(p, r), (q, t)] if shown["ask"] == "mixing" else [(-q, p), (-t, r)])
    (a, b), (c, d) = ([int(entry) for entry in row] for row in shown["b"])
    x1, x2 = (exact(value) for value in shown["x"])
    numerator = x1 * d - b * x2 if shown["index"] == 1 else a * x2 - x1 * c
    return [
        best_fitting(implied, seen_directions(shown.panel, shown["family"]), rivals_beyond=20),
        qg.Computed(float(numerator / (a * d - b * c))),
    ]
