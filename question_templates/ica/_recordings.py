"""A table of recordings, only some of which ICA can separate."""

from itertools import combinations

import numpy as np

import quizgen as qg

TEXT = qg.Messages(
    "recordings",
    stem="""
        In each of four recordings, three independent sources $s_1$, $s_2$ and $s_3$ with the distributions below
        are mixed by an unknown invertible matrix. The sources have variances {{ variances | listing }}. ICA is given
        many samples of the three mixtures, in no particular order, and nothing else.

        {{ table | table }}
    """,
    heading="Recording",
    distribution={"gaussian": "Gaussian", "uniform": "uniform", "laplace": "Laplace", "exponential": "exponential"},
    ask="From which recordings can ICA separate **all three** sources?",
    working="""
        At most one source may be Gaussian. Whitening leaves a rotation to be found, and two independent Gaussians of
        unit variance stay independent at every angle. Unequal variances do not help, since the unknown matrix can
        rescale each source. Non-Gaussian sources may share a shape.
    """,
    why={
        "two Gaussians": "ICA can extract the source that is not Gaussian, but the two Gaussians stay mixed.",
        "one Gaussian": "The two sources that are not Gaussian fix two directions, which leaves one for the Gaussian.",
        "no Gaussian": "No source is Gaussian. It does no harm that some have distributions of the same shape.",
    },
)
EXCESS_KURTOSIS = {"gaussian": 0.0, "uniform": -1.2, "laplace": 3.0, "exponential": 6.0}
NON_GAUSSIAN = ("uniform", "laplace", "exponential")
CASES = {0: "no Gaussian", 1: "one Gaussian", 2: "two Gaussians"}
# The distributions in each recording, where 0 is the Gaussian. Only one recording has two Gaussians, since two
# such rows would form a group. Another distribution occurs in just the same pattern, so nothing singles that row out.
# Each layout has a recording with exactly one Gaussian, which tells "at most one" from "none".
LAYOUTS = (
    ((0, 0, 1), (1, 1, 0), (2, 2, 3), (3, 3, 2)),
    ((0, 0, 2), (1, 1, 2), (3, 3, 0), (3, 3, 1)),
    ((0, 0, 1), (1, 1, 2), (2, 2, 3), (3, 3, 0)),
)


def separable_form(draw: qg.Draw) -> qg.Draft:
    recordings = draw.shuffled(draw.per_entry(LAYOUTS))
    kinds = ["gaussian", *draw.shuffled(NON_GAUSSIAN)]
    table = [[TEXT.heading, "$s_1$", "$s_2$", "$s_3$"]]
    options = {}
    key = []
    for letter, recording in zip("ABCD", recordings, strict=True):
        table.append([letter, *(TEXT.distribution[kinds[index]] for index in draw.rng.permutation(recording))])
        gaussians = recording.count(0)
        options[letter] = TEXT.why[CASES[gaussians]]
        if gaussians <= 1:
            key.append(letter)
    part = qg.multiple(TEXT.ask, options, key, shuffle=False, explain=TEXT.working, check=by_contrast)
    variances = draw.shuffled(range(1, 13))[:3]
    return qg.Draft([part], given={"table": table, "variances": variances}, stem=TEXT.stem)


def by_contrast(shown: qg.Shown) -> qg.Computed:
    """In the plane of any two sources, the kurtosis of a white projection must depend on its angle."""
    angles = np.radians(np.arange(0, 90, 15))
    found = []
    for letter, *sources in shown["table"][1:]:
        pairs = combinations([EXCESS_KURTOSIS[source.name] for source in sources], 2)
        if all(np.ptp(one * np.cos(angles) ** 4 + other * np.sin(angles) ** 4) > 0 for one, other in pairs):
            found.append(letter)
    return qg.Computed(found)
