from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml import sources
from question_templates._ml.components import independent, principal
from question_templates._spread import heading, spread
from question_templates.ica._scatter import FAMILIES, best_fitting, misfit, seen_directions
from quizgen.numerics.geometry import angle_between, rotation

STEM = r"""
Two independent sources, {{ family }}, are mixed as $\mathbf{x} = \mathbf{A}\mathbf{s}$. Every panel shows the same
samples of $\mathbf{x}$, on axes of equal scale, with a different pair of directions. One pair is the principal
components, and one is the mixing directions that ICA finds (the columns of its estimate of $\mathbf{A}$). The lengths
and signs of the arrows mean nothing.
"""
SOLUTION = r"""
Principal components are always perpendicular, and the first follows the long axis of the cloud: panel {{ pca }}.

Changing one source alone moves a point along one column of $\mathbf{A}$, so the columns run parallel to the
{{ features }} of the cloud. They need not be perpendicular; here ICA finds them {{ angle | dp(0) }}° apart: panel
{{ ica }}. Of the other two pairs, one is perpendicular but turned away from the long axis, and one is oblique but
turned away from the {{ features }}.
"""
REASONS = {
    "PCA": "These are the principal components: perpendicular, with one along the long axis.",
    "ICA": "These are ICA's directions: they follow the {features}, and are not perpendicular.",
    "upright": "These are perpendicular, but follow neither the long axis nor both {features}.",
    "oblique": "These are not perpendicular, and do not follow both {features} either.",
}
PROPERTIES = (
    ("only %s needs non-Gaussian sources", "ICA", "PCA works on any data; ICA cannot unmix Gaussian sources."),
    ("only %s ranks its components by variance", "PCA", "ICA cannot tell the variance of a source, so has no order."),
    ("only %s depends on the covariance alone", "PCA", "ICA needs higher moments too, such as the kurtosis."),
    (
        "only %s gives independent outputs here",
        "ICA",
        "PCA's scores are uncorrelated, but each still mixes both sources.",
    ),
)


@qg.question_type(
    "ica.versus-pca",
    title="Directions from ICA and from PCA",
    stem=STEM,
    solution=SOLUTION,
    hint="One method looks for the largest variance at right angles. The other follows the shape of the cloud.",
    minutes=3,
)
def versus_pca(draw: qg.Draw, *, ask: Literal["both", "ica"]) -> qg.Draft:
    letters, family = dict(zip(draw.shuffled(REASONS), "ABCD", strict=True)), draw.key(FAMILIES)
    (kinds, features), columns = FAMILIES[family], sources.oblique_columns(draw.rng, draw.rng.uniform(0, 180))
    points = np.round(sources.standardised(sources.cloud(draw.rng, kinds)) @ columns, 2)
    pca, ica = principal(points).axes, independent(points).directions
    qg.require(misfit(ica, columns) <= 8, "ICA misses the true directions")
    # One wrong pair of each sort, so that a right angle alone settles nothing.
    upright, oblique = (pair @ rotation(draw.pick([-1, 1]) * draw.rng.uniform(34, 44)) for pair in (pca, ica))
    pairs = {"PCA": pca, "ICA": ica, "upright": upright, "oblique": oblique}

    reach = np.abs(points).max()
    view = qg.View.around([(-reach, -reach), (reach, reach)], (41, 41), pad=0.04)
    panels = []
    for name, letter in letters.items():
        tips = [draw.pick([-0.75, 0.75]) * reach * axis / np.linalg.norm(axis) for axis in pairs[name]]
        marks: list[qg.Mark] = [
            qg.Points(points, "faint"),
            *(qg.Arrow((0, 0), tip) for tip in draw.rng.permutation(tips)),
        ]
        panels.append(qg.Panel(view, marks, letter, note=name if name in ("PCA", "ICA") else "neither"))
    if ask == "both":
        key = {method: letters[method] for method in ("PCA", "ICA")}
        which = qg.matching("Which panel shows the directions that each method finds?", key, "ABCD")
    else:
        options = {letter: REASONS[name].format(features=features) for name, letter in letters.items()}
        which = qg.choice(
            "Which panel shows the directions that ICA finds?", options | {letters["ICA"]: ""}, letters["ICA"]
        )
    first, second = (
        Claim.either(
            wording.replace("only", "Only") if place == 0 else wording, ("PCA", "ICA"), method == "PCA", because
        )
        for place, (wording, method, because) in enumerate(draw.shuffled(PROPERTIES)[:2])
    )
    return qg.Draft(
        [which, two_claims("How do the two methods differ?", first, second)],
        qg.Figure(panels, "One cloud of points, drawn four times with different pairs of arrows."),
        given={"family": family},
        work={"pca": letters["PCA"], "ica": letters["ICA"], "features": features, "angle": angle_between(*ica)},
    )


@versus_pca.verifier
def by_shape(shown: qg.Shown) -> list[qg.Seen | None]:
    pairs = {
        label: np.array([heading(panel, arrow) for arrow in panel.find(qg.Arrow)])
        for label, panel in shown.panels.items()
    }
    ica = best_fitting(pairs, seen_directions(shown.panel, shown["family"]), rivals_beyond=15)
    if shown["ask"] == "ica":
        return [ica, None]
    cloud = spread(shown.panel)
    perpendicular = {label: pair for label, pair in pairs.items() if angle_between(*pair) > 65}
    pca = best_fitting(perpendicular, cloud.axes, rivals_beyond=30)
    return [qg.Seen({"PCA": pca.answer, "ICA": ica.answer}, cloud.margin(1.5), *pca.margins, *ica.margins), None]
