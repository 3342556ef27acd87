"""A part that asks which changes of coordinates a constrained Gaussian mixture can follow."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, geometry

TEXT = qg.Messages(
    "covariance_invariance",
    ask={
        "spherical": """A dataset is transformed, and a mixture with **spherical** covariances is fitted to it again by
            maximum likelihood. Which transformations are sure to leave all responsibilities unchanged?""",
        "diagonal": """A dataset is transformed, and a mixture with **diagonal** covariances is fitted to it again by
            maximum likelihood. Which transformations are sure to leave all responsibilities unchanged?""",
    },
    explain="""Imagine the ellipses transformed along with the data. Suppose that every ellipse which the model can draw
        turns into one that it can draw, and conversely. Then the best fit moves along with the data, and every point keeps its
        responsibilities. Otherwise the best fit can change.""",
    # The two groups are alike in length and share no words, so that only their meaning sorts them.
    rigid={
        "rotation": "Rotating by 30°",
        "mirror": "Reflecting in an arbitrary line",
        "principal": "Applying PCA with all axes kept",
    },
    scaling={
        "stretch": "Quadrupling $x_1$",
        "standardisation": "Standardising all the features",
        "units": "Changing one feature's units",
    },
    why={
        "spherical": {
            "rigid": "This keeps all distances, so a circle stays a circle.",
            "scaling": "This can scale the axes by different factors, which stretches a circle into an ellipse.",
        },
        "diagonal": {
            "rigid": "This can tilt an ellipse that lay along an axis, and a diagonal matrix cannot draw a tilt.",
            "scaling": "This only rescales the axes, so an ellipse that lay along an axis still does.",
        },
    },
)
OPTIONS = 4
# What these do to an ellipse has to be known, whereas the others say it. So they are always on offer.
BY_NAME = {"rigid": "principal", "scaling": "standardisation"}


def offered(draw: qg.Draw, group: str, count: int) -> list[str]:
    others = draw.shuffled(name for name in TEXT[group] if name != BY_NAME[group])
    return [TEXT[group][name] for name in [BY_NAME[group], *others][:count]]


def invariance_part(draw: qg.Draw) -> qg.Ask:
    kind, harmless, harmful = draw.key([("spherical", "rigid", "scaling"), ("diagonal", "scaling", "rigid")])
    ticks = draw.per_entry(range(1, OPTIONS))
    key = offered(draw, harmless, ticks)
    others = offered(draw, harmful, OPTIONS - ticks)
    options = dict.fromkeys(key, TEXT.why[kind][harmless]) | dict.fromkeys(others, TEXT.why[kind][harmful])
    return qg.multiple(TEXT.ask[kind], options, key, explain=TEXT.explain, theory=True, check=by_transforming)


def transformations(points: Floats) -> dict[str, Floats]:
    """As matrices that act on column vectors."""
    mirror = np.array([1, 2]) / np.sqrt(5)
    return {
        "rotation": geometry.rotation(30),
        "principal": np.linalg.eigh(np.cov(points.T))[1].T,
        "mirror": 2 * np.outer(mirror, mirror) - np.eye(2),
        "stretch": np.diag([4.0, 1.0]),
        "standardisation": np.diag(1 / points.std(axis=0)),
        "units": np.diag([1.0, 2.54]),
    }


def by_transforming(shown: qg.Shown) -> qg.Computed:
    """Transform a matrix of the kind that is asked about, and see whether it is still of that kind."""
    is_spherical = shown.part.prompt.name == "spherical"
    covariance = np.diag([1, 1 if is_spherical else 3])
    matrices = transformations(shown.panel.points("faint"))
    harmless = []
    for option in shown.part.options:
        (across, together), (_, upwards) = matrices[option.name] @ covariance @ matrices[option.name].T
        breach = abs(together) + (abs(across - upwards) if is_spherical else 0)
        if breach < 1e-12:
            harmless.append(option)
    return qg.Computed(harmless)
