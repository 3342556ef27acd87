from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import sources
from question_templates._ml.components import independent, principal
from question_templates._spread import middle, spread
from question_templates.ica._scatter import FAMILIES, misfit, seen_directions
from quizgen.numerics.geometry import direction

STEM = r"""
Two independent sources, {{ family }}, are mixed linearly and recorded. To recover them, the raw data are centred, then
whitened, and then unmixed by ICA, which returns sources of unit variance. The panels show the data at these four
stages, in no particular order. All have the same scale on both axes, and the lines cross at the origin.
"""
SOLUTION = r"""
- **Raw, {{ raw }}.** The mean, ${{ mean | vec(1) }}$, is away from the origin.
- **Centred, {{ centred }}.** The same shape, moved to the origin. It is still stretched along a slant: the two
  coordinates have a correlation of ${{ correlation | dp }}$.
- **Whitened, {{ whitened }}.** The spread is the same in every direction, but the {{ features }} are still tilted. The
  coordinates are uncorrelated, and yet not independent.
- **Unmixed, {{ unmixed }}.** ICA rotates the white data until the {{ features }} are parallel to the axes, so that one
  coordinate says nothing about the other.
"""
IDENTITY = r"""
Whitening makes the covariance matrix the identity, and a rotation $\mathbf{R}$ keeps it so:
$\mathbf{R}\mathbf{I}\mathbf{R}^\top = \mathbf{I}$. Centring does not change the covariance at all.
"""
STAGES = ("raw", "centred", "whitened", "unmixed")
# Each question, and whether it is the white panels that answer it.
PROPERTIES = {
    "In which panels is the covariance matrix the identity?": True,
    "In which panels are the two coordinates uncorrelated?": True,
    "In which panels is the variance the same in every direction?": True,
    "In which panels are the two coordinates correlated?": False,
}


@qg.question_type(
    "ica.preprocessing",
    title="Centring, whitening and unmixing",
    stem=STEM,
    solution=SOLUTION,
    hint="One step shifts the cloud, one evens out its spread, and one only rotates it.",
    minutes=3,
)
def preprocessing(draw: qg.Draw, *, ask: Literal["match", "order"]) -> qg.Draft:
    letters = dict(zip(STAGES, draw.shuffled("ABCD"), strict=True))
    family, prompt = draw.key(FAMILIES), draw.key(PROPERTIES)
    kinds, features = FAMILIES[family]
    # A slanted long axis makes the correlation plain to see.
    columns = sources.oblique_columns(draw.rng, draw.pick([45, 135]) + draw.rng.uniform(-12, 12))
    columns *= draw.rng.uniform(0.8, 1.05, (2, 1))
    offset = draw.rng.uniform(1.8, 2.4) * direction(draw.rng.uniform(0, 360))
    raw = np.round(sources.standardised(sources.cloud(draw.rng, kinds)) @ columns + offset, 2)
    fit = principal(raw)
    clouds = np.round([raw, raw - fit.mean, fit.whitened(raw), independent(raw).sources], 2)

    view = qg.View.around(clouds, (41, 41), pad=0.04)
    cross = qg.Lines([[(x, 0) for x in view.xlim], [(0, y) for y in view.ylim]], "guide")
    panels = {
        letter: qg.Panel(view, [cross, qg.Points(cloud, group=0)], letter, note=stage)
        for (stage, letter), cloud in zip(letters.items(), clouds, strict=True)
    }
    if ask == "match":
        stages = qg.matching("Which panel shows each stage?", {s.capitalize(): letters[s] for s in STAGES})
    else:
        stages = qg.ordering("Put the panels in the order of processing.", list(letters.values()), ("raw", "unmixed"))
    white = {
        letter: np.allclose(np.cov(cloud.T, ddof=0), np.eye(2), atol=0.01)
        for letter, cloud in zip(letters.values(), clouds, strict=True)
    }
    keys = [letter for letter in white if white[letter] == PROPERTIES[prompt]]
    reason = "It is stretched along a slant." if PROPERTIES[prompt] else "Its covariance matrix is the identity."
    options = {letter: "" if letter in keys else reason for letter in white}
    return qg.Draft(
        [stages, qg.multiple(prompt, options, keys, explain=IDENTITY)],
        qg.Figure([panels[letter] for letter in "ABCD"], "One dataset at four stages of processing."),
        given={"family": family},
        work={**letters, "features": features, "mean": fit.mean, "correlation": np.asarray(np.corrcoef(raw.T))[0, 1]},
    )


@preprocessing.verifier
def by_position_and_shape(shown: qg.Shown) -> list[qg.Seen]:
    panels = shown.panels
    stretch = {label: spread(panel).ratio for label, panel in panels.items()}
    ranked = sorted(panels, key=stretch.__getitem__)
    even, stretched = ranked[:2], ranked[2:]
    (_, centred), (shift, raw) = sorted(
        (float(np.hypot(*(middle(panels[label]) - panels[label].view.mm((0, 0))))), label) for label in stretched
    )
    (level, unmixed), (tilt, whitened) = sorted(
        (misfit(seen_directions(panels[label], shown["family"]), np.eye(2)), label) for label in even
    )
    elongation = qg.Margin("elongation, stretched over white", stretch[stretched[0]] / stretch[even[1]], 1.8)
    order = [raw, centred, whitened, unmixed]
    return [
        qg.Seen(
            order,
            elongation,
            qg.Margin("mm from the raw mean to the origin", shift, 6),
            qg.Margin("degrees of tilt after whitening", tilt, 20),
            qg.Margin("degrees to spare in the unmixed tilt", 8 - level, 0),
        ),
        qg.Seen(stretched if " correlated" in shown.parts[1].prompt else even, elongation),
    ]
