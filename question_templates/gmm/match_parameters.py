from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, datasets, geometry, marks

from ._clouds import clearance, clouds
from ._look_alikes import FEATURES, Component, four_mixtures, inverted

TEXT = qg.Messages(
    title="A Gaussian mixture and its sample",
    opening={
        "parameters": "The {{ count }} points shown were drawn from one of four Gaussian mixtures.",
        "precision": "The {{ count }} points shown were drawn from one of four Gaussian mixtures.",
        "sample": "One of the panels shows {{ count }} points drawn from a given Gaussian mixture.",
        "match": "Each panel shows {{ count }} points drawn from one of four Gaussian mixtures.",
    },
    one_mixture=r"""
        Its parameters are
        {% for weight, mean, covariance in mixtures[0] %}
        $$\pi_{{ loop.index }} = {{ weight }}, \quad \boldsymbol{\mu}_{{ loop.index }} = {{ mean | vec }}, \quad
        \boldsymbol{\Sigma}_{{ loop.index }} = {{ covariance | matrix }}{{ "." if loop.last else "," }}$$ {% endfor %}
    """,
    four_mixtures=r"""
        All four have the weights $\pi_1 = {{ mixtures[0][0][0] }}$ and $\pi_2 = {{ mixtures[0][1][0] }}$, and the means
        $\boldsymbol{\mu}_1 = {{ mixtures[0][0][1] | vec }}$ and $\boldsymbol{\mu}_2 = {{ mixtures[0][1][1] | vec }}$.
    """,
    covariances=r"""
        Their covariance matrices differ.

        | Mixture | $\boldsymbol{\Sigma}_1$ | $\boldsymbol{\Sigma}_2$ |
        |:-:|:-:|:-:|{% for first, second in mixtures %}
        | {{ loop.index }} | ${{ first[2] | matrix }}$ | ${{ second[2] | matrix }}$ |{% endfor %}
    """,
    precisions=r"""
        Their precision matrices, the inverses of the covariance matrices, differ.

        | Mixture | $\boldsymbol{\Lambda}_1$ | $\boldsymbol{\Lambda}_2$ |
        |:-:|:-:|:-:|{% for first, second in mixtures %}
        | {{ loop.cycle("A", "B", "C", "D") }} | ${{ first[2] | matrix }}$ | ${{ second[2] | matrix }}$ |{% endfor %}
    """,
    hint="Use the means to tell the clouds apart. Which entries of a covariance matrix stretch a cloud, and which tilt it?",
    alt="Points that form two clouds, on numbered axes.",
    contour="two standard deviations",
    mixture="Mixture {{ number }}",
    ask={
        "parameters": "Which mixture is it?",
        "precision": "Which mixture is it?",
        "sample": "Which panel is it?",
        "match": "Match each mixture to its panel.",
    },
    method="""
        Find each component's cloud by its mean, and compare its shape with the covariance matrix. The diagonal holds the
        variances along $x_1$ and $x_2$. A positive entry off the diagonal makes the cloud rise to the right, and a
        negative one makes it fall. If that entry is 0, the cloud is stretched along the axis with the larger variance.
    """,
    inverting=r"""
        First turn each precision matrix into a covariance matrix. To invert such a matrix, swap its diagonal entries,
        change the sign of the others, and divide by the determinant.
    """,
    inverses=r"""
        For mixture {{ letter }}, this gives
        {% for determinant, adjugate in inverses %}
        $$\boldsymbol{\Sigma}_{{ loop.index }} = \boldsymbol{\Lambda}_{{ loop.index }}^{-1}
        = \frac{1}{ {{ determinant }} } {{ adjugate | matrix }}{{ "." if loop.last else "," }}$$ {% endfor %}
    """,
    look={
        "rising": "The cloud at ${{ mean | vec }}$ rises to the right.",
        "falling": "The cloud at ${{ mean | vec }}$ falls to the right.",
        "wide": "The cloud at ${{ mean | vec }}$ is stretched along $x_1$.",
        "tall": "The cloud at ${{ mean | vec }}$ is stretched along $x_2$.",
    },
    would_look={
        "rising": "Its cloud at ${{ mean | vec }}$ would rise to the right.",
        "falling": "Its cloud at ${{ mean | vec }}$ would fall to the right.",
        "wide": "Its cloud at ${{ mean | vec }}$ would be stretched along $x_1$.",
        "tall": "Its cloud at ${{ mean | vec }}$ would be stretched along $x_2$.",
    },
    in_panel="Panel {{ letter }} fits both matrices.",
    pairing="Mixture {{ number }} is in panel {{ letter }}.",
    feature={
        "place": "which cloud is slanted",
        "tilt": "which way the slanted cloud leans",
        "stretch": "the axis along which the other cloud is stretched",
    },
)
COUNT = 100
# Degrees between a cloud and the long axis of a matrix. Rivals are 45° or 90° off, less the scatter of a sample.
MOST_OFF = 12
LEAST_RIVAL_OFF = 33
# What each form calls its mixtures.
NUMBERED = [TEXT.mixture(number=number) for number in range(1, 5)]
NAMES: dict[str, Sequence[str]] = {"parameters": NUMBERED, "sample": NUMBERED, "match": NUMBERED, "precision": "ABCD"}


def picture(
    rng: np.random.Generator, mixture: list[Component], side: float, label: str = "", note: str = ""
) -> qg.Panel:
    groups = [
        mean + datasets.gaussian(rng, round(weight * COUNT), (0, 0)) @ np.linalg.cholesky(covariance).T
        for weight, mean, covariance in mixture
    ]
    points = qg.Points(rng.permutation(datasets.labelled(groups)[0]))
    contours = [qg.Ellipse(mean, matrix, "accent", legend=TEXT.contour, reveal=True) for _, mean, matrix in mixture]
    view = qg.View((-9, 9), (-9, 9), (side, side), "ticks", marks.AXES, (4, 4))
    return qg.Panel(view, [points, *contours], label, note=note)


def described(wording: qg.Messages, mixture: list[Component], unlike: Sequence[Component] = ()) -> str:
    """A sentence for each component that is not also in `unlike`."""
    return qg.sentences(*(wording[each.look](mean=each.mean) for each in mixture if each not in unlike))


def inversion(mixture: list[Component], letter: str) -> str:
    """How the mixture's covariance matrices follow from its precision matrices."""
    inverses = []
    for component in mixture:
        determinant = 1 / np.linalg.det(component.covariance)
        adjugate = determinant * np.array(component.covariance)
        inverses.append([round(determinant, 2), adjugate.round(2) + 0.0])
    return qg.sentences(TEXT.inverting, TEXT.inverses(letter=letter, inverses=inverses))


def which_mixture(draw: qg.Draw, mixtures: list[list[Component]], ask: str) -> tuple[qg.Ask, list[qg.Panel]]:
    place = draw.key(range(4))
    true = mixtures[place]
    names = NAMES[ask]
    options = {
        name: "" if mixture == true else described(TEXT.would_look, mixture, unlike=true)
        for name, mixture in zip(names, mixtures, strict=True)
    }
    inverting = inversion(true, names[place]) if ask == "precision" else ""
    explain = qg.paragraphs(inverting, qg.sentences(TEXT.method, described(TEXT.look, true)))
    part = qg.choice(TEXT.ask[ask], options, names[place], shuffle=False, explain=explain, check=by_direction)
    return part, [picture(draw.rng, true, 62, note=names[place])]


def which_panel(draw: qg.Draw, mixtures: list[list[Component]]) -> tuple[qg.Ask, list[qg.Panel]]:
    """The given mixture is the first."""
    letters = qg.Candidates(draw, range(4))
    why = {place: described(TEXT.look, mixtures[place], unlike=mixtures[0]) for place in range(1, 4)}
    explain = qg.paragraphs(
        TEXT.method, qg.sentences(TEXT.in_panel(letter=letters[0]), described(TEXT.look, mixtures[0]))
    )
    part = letters.pick_one(TEXT.ask.sample, 0, why, explain=explain, check=by_direction)
    return part, [picture(draw.rng, mixture, 46, letters[place]) for place, mixture in enumerate(mixtures)]


def match_all(draw: qg.Draw, mixtures: list[list[Component]]) -> tuple[qg.Ask, list[qg.Panel]]:
    letters = qg.Candidates(draw, range(4))
    key = {}
    pairings = []
    panels = []
    for place, mixture in enumerate(mixtures):
        name = NUMBERED[place]
        key[name] = place
        pairings.append(
            qg.sentences(TEXT.pairing(number=place + 1, letter=letters[place]), described(TEXT.look, mixture))
        )
        panels.append(picture(draw.rng, mixture, 46, letters[place], name))
    explain = qg.paragraphs(TEXT.method, *pairings)
    return letters.match(TEXT.ask.match, key, explain=explain, points=2, check=by_direction), panels


def long_axis(covariance: Any) -> Floats:
    return np.asarray(np.linalg.eigh(covariance)[1][:, -1])


def degrees_off(found: list[Floats], mixture: list[Component], is_precision: bool) -> float:
    """The larger of the angles between a component's long axis and that of the cloud at its mean."""
    angles = []
    for _, mean, matrix in mixture:
        cloud = found[int(np.argmin([np.linalg.norm(each.mean(axis=0) - mean) for each in found]))]
        angle = geometry.angle_between(long_axis(np.cov(cloud.T)), long_axis(matrix))
        # The precision is greatest across a cloud.
        angles.append(90 - angle if is_precision else angle)
    return max(angles)


def by_direction(shown: qg.Shown) -> qg.Seen:
    seen = {panel.label: clouds(panel, 2) for panel in shown.figure.panels}
    form = shown.part.prompt.name
    angles = {
        (name, label): degrees_off(found, mixture, form == "precision")
        for name, mixture in zip(NAMES[form], shown["mixtures"], strict=False)
        for label, found in seen.items()
    }
    ranked = sorted(angles, key=angles.__getitem__)
    pairs = 4 if form == "match" else 1
    answers = {"match": dict(ranked[:pairs]), "sample": ranked[0][1]}
    return qg.Seen(
        answers.get(form, ranked[0][0]),
        qg.Margin("degrees by which the nearest rival is off", angles[ranked[pairs]], LEAST_RIVAL_OFF),
        qg.Margin("degrees to spare in the match", MOST_OFF - angles[ranked[pairs - 1]], 0),
        min((clearance(shown.panel.view, found) for found in seen.values()), key=lambda margin: margin.measured),
    )


FORMS: dict[str, Callable[..., tuple[qg.Ask, list[qg.Panel]]]] = {
    "parameters": partial(which_mixture, ask="parameters"),
    "precision": partial(which_mixture, ask="precision"),
    "sample": which_panel,
    "match": match_all,
}


def stem_of(ask: str) -> str:
    if ask == "sample":
        return qg.sentences(TEXT.opening[ask], TEXT.one_mixture)
    return qg.sentences(
        TEXT.opening[ask], TEXT.four_mixtures, TEXT.precisions if ask == "precision" else TEXT.covariances
    )


@qg.question_type("gmm.match-parameters", TEXT, deep=["precision"])
def match_parameters(draw: qg.Draw, *, ask: Literal["parameters", "sample", "match", "precision"]) -> qg.Draft:
    varied = draw.key(combinations(FEATURES, 2))
    tabled = four_mixtures(draw, varied)
    # As precisions, the same matrices defeat the guesses that a minus sign means falling and a large entry means wide.
    mixtures = list(map(inverted, tabled)) if ask == "precision" else tabled
    part, panels = FORMS[ask](draw, mixtures)
    printed = tabled[:1] if ask == "sample" else tabled
    # For an instructor's own wording.
    work = {
        "differences": [TEXT.feature[feature] for feature in varied],
        "looks": {number: described(TEXT.look, each) for number, each in enumerate(mixtures[: len(printed)], 1)},
    }
    given = {"mixtures": [list(map(list, mixture)) for mixture in printed], "count": COUNT}
    return qg.Draft([part], qg.Figure(panels, TEXT.alt), given=given, work=work, stem=stem_of(ask))
