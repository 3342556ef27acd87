"""A covariance matrix of three features, whose first component is found by trying candidates."""

from itertools import permutations, product

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, answers

from ._power_iteration import leading_by_iteration

TEXT = qg.Messages(
    "pca_three_features",
    candidates={
        "ask": "Which of these vectors points along the first principal component?",
        "vector": "${{ vector | vec }}$",
        "working": r"""There is no need to solve a cubic. Multiply each vector by $\boldsymbol{\Sigma}$: an eigenvector comes back as
            a multiple of itself, and the factor is its eigenvalue. Of the three eigenvectors, the first component is
            the one with the largest eigenvalue.""",
        "eigenvector": r"$\boldsymbol{\Sigma}$ maps it to ${{ image | vec }}$, so it is an eigenvector with eigenvalue {{ value }}.",
        "other": r"$\boldsymbol{\Sigma}$ maps it to ${{ image | vec }}$, which is not a multiple of it.",
    },
    along={
        "ask": r"""The data are projected orthogonally onto the line with direction $\mathbf{d} = {{ direction | vec }}$.
            What is their variance along that line?""",
        "working": r"""The variance along a unit vector $\mathbf{u}$ is $\mathbf{u}^\top \boldsymbol{\Sigma} \mathbf{u}$. With
            $\mathbf{u} = \mathbf{d} / \|\mathbf{d}\|$ and $\boldsymbol{\Sigma} \mathbf{d} = {{ image | vec }}$, it is
            $$\frac{\mathbf{d}^\top \boldsymbol{\Sigma} \mathbf{d}}{\|\mathbf{d}\|^2} =
            \frac{ {{ direction | products(image) }} }{ {{ direction | squares }} } = {{ answer }}.$$""",
        "unscaled": r"Does not scale $\mathbf{d}$ to unit length.",
        "once": r"Divides by $\|\mathbf{d}\|$, and not by its square.",
        "diagonal": "Uses the variances of the features, but leaves out their covariances.",
    },
)
# The rows of each are orthogonal.
BASES = (
    [(1, 2, 2), (2, 1, -2), (2, -2, 1)],
    [(1, 1, 1), (1, -1, 0), (1, 1, -2)],
)


def candidates_part(draw: qg.Draw, covariance: Floats, basis: Floats) -> qg.Ask:
    """The vector that is no eigenvector has the entries of one that is, so that it does not stand out."""
    lookalikes = [np.array(order) * [1, 1, sign] for order, sign in product(permutations(draw.pick(basis)), [1, -1])]
    stranger = draw.pick(each for each in lookalikes if np.cross(each, covariance @ each).any())
    options = {}
    for vector in [*basis, stranger]:
        vector = vector * np.sign(vector[vector != 0][0])
        image = covariance @ vector
        why = TEXT.candidates.eigenvector(image=image, value=image @ vector / (vector @ vector))
        is_eigenvector = not np.cross(vector, image).any()
        options[TEXT.candidates.vector(vector=vector)] = why if is_eigenvector else TEXT.candidates.other(image=image)
    leading = np.linalg.eigh(covariance).eigenvectors[:, -1]
    key = list(options)[np.abs(basis @ leading).argmax()]
    return qg.choice(
        TEXT.candidates.ask, options, key, explain=TEXT.candidates.working, points=2, check=vector_by_iteration
    )


def along_part(draw: qg.Draw, covariance: Floats) -> qg.Ask:
    direction = draw.rng.permutation([0, draw.pick([1, -1]), draw.pick([2, 3])])
    image = covariance @ direction
    length = np.linalg.norm(direction)
    variance = direction @ image / length**2
    answers.require_fraction(variance)
    slips = {
        TEXT.along.unscaled: variance * length**2,
        TEXT.along.once: variance * length,
        TEXT.along.diagonal: direction**2 @ covariance.diagonal() / length**2,
    }
    prompt = TEXT.along.ask(direction=direction)
    working = TEXT.along.working(direction=direction, image=image)
    return qg.numeric(prompt, variance, decimals=1, slips=slips, explain=working, check=variance_of_a_sum)


def draft(draw: qg.Draw) -> qg.Draft:
    basis = np.array(draw.shuffled(draw.per_entry(BASES)))[:, draw.shuffled(range(3))]
    basis = basis * [draw.key([-1, 1]) for _ in range(3)]
    lengths = (basis**2).sum(axis=1)
    # Whole multiples of these outer products keep the entries whole. The first vector gets the largest eigenvalue.
    multiples = draw.rng.integers(1, [7 if length < 9 else 4 for length in lengths[:2]])
    qg.require(multiples[0] * lengths[0] > multiples[1] * lengths[1], "another eigenvalue is the largest")
    covariance = draw.pick(range(1, 7)) * np.eye(3) + basis[:2].T * multiples @ basis[:2]
    parts = [candidates_part(draw, covariance, basis), along_part(draw, covariance)]
    return qg.Draft(parts, given={"covariance": covariance})


def vector_by_iteration(shown: qg.Shown) -> qg.Computed:
    leading = leading_by_iteration(np.asarray(shown["covariance"], dtype=float))
    [parallel] = [each for each in shown.part.options if np.allclose(np.cross(shown.numbers(each), leading), 0)]
    return qg.Computed(parallel)


def variance_of_a_sum(shown: qg.Shown) -> qg.Computed:
    """Var(pX + qY) = p² Var X + q² Var Y + 2pq Cov(X, Y)."""
    covariance = np.asarray(shown["covariance"], dtype=float)
    (i, p), (j, q) = [(index, factor) for index, factor in enumerate(shown["direction"]) if factor]
    of_the_sum = p**2 * covariance[i, i] + q**2 * covariance[j, j] + 2 * p * q * covariance[i, j]
    return qg.Computed(of_the_sum / (p**2 + q**2))
