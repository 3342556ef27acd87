from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml import em
from question_templates.bayes._classes import RULE
from quizgen.kit import contours, datasets
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry

STEM = rf"""
{RULE}. Here the priors are equal, and each class density is a mixture of $K$ Gaussians with full covariance matrices,
fitted by EM to that class's points. The panels show the same training data with a different $K$ in each.
"""
SOLUTION = """
With one Gaussian per class, the boundary is a single conic section, such as an ellipse or a hyperbola. More components
let each density follow the shape of its class and, in the end, a few stray points. So the boundary bends more as $K$
grows, and here the number of misclassified training points falls.
{{ table }}
"""
FEW, MANY = (2, 3), (10, 12, 15)
COUNT, SWAPPED = 120, 5
SPECK_MM = 7


LADDER = qg.Ladder(
    "number of components",
    "K",
    [
        qg.Cue("total bending", _cues.bending, rises=True, ratio=2, gap=60, show="{:.0f}°"),
        qg.Cue("training errors", _cues.training_errors, rises=False, gap=2),
    ],
    [qg.Contrast("share of the area that differs", _cues.area_changed, 0.05)],
)


def two_classes(rng: np.random.Generator, family: str) -> datasets.Labelled:
    """Curved classes of equal size, with a few labels swapped so that there is something to overfit."""
    if family == "moons":
        points, labels = datasets.moons(rng, COUNT, 0.3)
    elif family == "spirals":
        points, labels = datasets.spirals(rng, COUNT, 0.25)
    else:
        centres = [(x, y) for y in (-1.2, 1.2) for x in (-2.2, 0, 2.2)]
        clouds = [datasets.disc(rng, COUNT // 6, centre, 1.1) for centre in centres]
        points, labels = datasets.turned(rng, datasets.labelled([np.vstack(clouds[0::2]), np.vstack(clouds[1::2])]))
    strays = np.concatenate([rng.choice(np.flatnonzero(labels == own), SWAPPED, replace=False) for own in range(2)])
    labels[strays] = 1 - labels[strays]
    return points, labels


@qg.question_type(
    "bayes.gmm-components",
    title="GMM classifiers by their number of components",
    stem=STEM,
    solution=SOLUTION,
    hint="Which boundary could two single Gaussians produce? Which one chases individual points?",
    difficulty="easy",
)
def gmm_components(
    draw: qg.Draw, *, ask: Literal["increasing", "decreasing", "largest", "smallest", "match"]
) -> qg.Draft:
    family, raised = draw.key(["moons", "spirals", "chequered"]), draw.key([True, False])
    points, labels = two_classes(draw.rng, family)
    view = qg.View.around(points, pad=0.04)
    grid, data = view.grid(70), _drawing.classes(points, labels, ("class 1", "class 2"))
    fits: dict[float, qg.Panel] = {}
    for k in (1, draw.pick(FEW), draw.pick(MANY)):
        models = (em.fit_spread_out(points[labels == own], k, reg_covar=0.04, tol=1e-2) for own in range(2))
        first, second = (contours.evaluate(model.score_samples, grid) for model in models)
        fits[k] = qg.Panel(view, [*data, *_drawing.decision_regions(grid, second - first)])
        # A speck would count as a full turn, and hide the point under it.
        islands = filter(geometry.is_closed, _cues.on_paper(fits[k]))
        qg.require(all(geometry.length(island) >= SPECK_MM for island in islands), "an island is too small to see")
    rungs = LADDER.pick(draw, fits)
    why = two_claims(
        f"What is to be expected when $K$ is {'raised' if raised else 'lowered'} by a large factor?",
        Claim.either(
            "The training likelihood %s",
            ("rises", "falls"),
            raised,
            "A larger mixture can do all that a smaller one can, so it fits the training data at least as well.",
        ),
        Claim.either(
            "the boundary depends %s on the sample drawn",
            ("more", "less"),
            raised,
            "With more components, each is estimated from fewer points, so the fit varies more.",
        ),
    )
    figure = qg.Figure(rungs.panels, "Decision regions of three classifiers on one dataset with two classes.")
    return qg.Draft([rungs.ask(ask), why], figure, work={"table": rungs.table})


@gmm_components.verifier
def by_bending(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]
