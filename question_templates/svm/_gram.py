"""An entry of a Gram matrix, and a distance in feature space."""

from itertools import product

import numpy as np
from sklearn.metrics.pairwise import polynomial_kernel

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction

from ._monomials import printed_features, spelt

TEXT = qg.Messages(
    "gram_matrix",
    gram={
        "stem": r"The samples are $\mathbf{x}_1 = {{ samples[0] | vec }}$, $\mathbf{x}_2 = {{ samples[1] | vec }}$ and $\mathbf{x}_3 = {{ samples[2] | vec }}$.",
        "ask": r"""The feature map takes $(u, v)$ to $({{ entries }})$. What is the entry in row {{ row }} and column {{ column }} of the Gram
            matrix?""",
        "working": r"""That entry is the inner product of the two feature vectors. For this map it can be had without them, as
            $(\mathbf{x}_{{ row }} \cdot \mathbf{x}_{{ column }} + {{ constant }})^2 = ({{ inner }} + {{ constant }})^2 = {{ answer }}$.""",
        "input": "Takes the inner product of the inputs.",
        "no_constant": "Leaves out the constant feature.",
        "factors": "Leaves out the factors in front of $uv$, $u$ and $v$.",
    },
    distance={
        "ask": r"""Another kernel is $k(\mathbf{x}, \mathbf{z}) = (\mathbf{x} \cdot \mathbf{z} + 1)^{{ degree }}$. How far apart are $\mathbf{x}_{{ row }}$
            and $\mathbf{x}_{{ column }}$ in its feature space?""",
        "working": r"""The squared distance multiplies out into inner products, which the kernel supplies:
            $\|\phi(\mathbf{x}) - \phi(\mathbf{z})\|^2 = k(\mathbf{x}, \mathbf{x}) - 2 k(\mathbf{x}, \mathbf{z}) + k(\mathbf{z}, \mathbf{z})$. So the
            distance is $\sqrt{ {{ first }} - 2 \cdot {{ mixed | paren }} + {{ second }} } = {{ answer }}$.""",
        "input": "Gives the distance between the inputs.",
        "squared": "Leaves out the square root.",
        "kernel": "Gives the kernel's value, which is an inner product.",
    },
)


def draft(draw: qg.Draw) -> qg.Draft:
    samples = draw.rng.choice([-3, -2, -1, 1, 2, 3], (3, 2))
    qg.require(len(np.unique(samples, axis=0)) == 3, "two samples are the same")
    shared, column, other = draw.rng.permutation(3).tolist()
    constant = draw.pick([1, 2, 3, 4])
    entry = polynomial_kernel(samples, degree=2, gamma=1, coef0=constant)[shared, column]
    inner = samples[shared] @ samples[column]
    from_factors = np.prod(samples[[shared, column]]) + (2 * constant - 1) * inner
    mistaken = {"input": inner, "no_constant": entry - constant**2, "factors": entry - from_factors}
    place = {"row": shared + 1, "column": column + 1}
    entries = spelt([1, 1, 2, 2 * constant, 2 * constant, constant**2], ("u^2", "v^2", "u v", "u", "v", ""))
    first = qg.numeric(
        TEXT.gram.ask(entries=entries, **place),
        entry,
        decimals=0,
        slips={TEXT.gram[name]: value for name, value in mistaken.items()},
        explain=TEXT.gram.working(constant=constant, inner=inner, **place),
        check=by_the_printed_features,
    )

    degree = draw.per_entry([2, 3])
    (own, mixed), (_, others) = polynomial_kernel(samples[[shared, other]], degree=degree, gamma=1, coef0=1)
    distance = np.sqrt(own - 2 * mixed + others)
    require_fraction(distance)
    mistaken = {"input": np.linalg.norm(samples[shared] - samples[other]), "squared": distance**2, "kernel": mixed}
    second = qg.numeric(
        TEXT.distance.ask(degree=degree, row=shared + 1, column=other + 1),
        distance,
        slips={TEXT.distance[name]: value for name, value in mistaken.items()},
        explain=TEXT.distance.working(first=own, mixed=mixed, second=others),
        points=2,
        check=by_all_products,
    )
    return qg.Draft([first, second], given={"samples": samples}, stem=TEXT.gram.stem)


def asked_pair(shown: qg.Shown) -> Floats:
    return np.asarray(shown["samples"], dtype=float)[[shown["row"] - 1, shown["column"] - 1]]


def by_the_printed_features(shown: qg.Shown) -> qg.Computed:
    first, second = printed_features(shown["entries"], asked_pair(shown))
    return qg.Computed(first @ second)


def by_all_products(shown: qg.Shown) -> qg.Computed:
    """The ordered products of the entries and a 1 are a feature map too."""
    first, second = (
        np.prod(list(product([*sample, 1], repeat=shown["degree"])), axis=1) for sample in asked_pair(shown)
    )
    return qg.Computed(np.linalg.norm(first - second))
