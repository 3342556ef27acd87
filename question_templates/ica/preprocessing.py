from itertools import permutations
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

from ._scatter import FAMILIES, SOURCES
from ._stages import Looks, recording
from ._unmixing import standardised

TEXT = qg.Messages(
    title="Centring, whitening and unmixing",
    stem="""They are mixed linearly. The raw data are centred, then whitened, and then unmixed by ICA. The panels show
        these four stages, all at one scale. The lines cross at the origin.""",
    own_data="""Each panel comes from a different linear mixture of two independent sources, and has equal scales on both
        axes. In one, the data have only been centred. The others show PCA scores, whitened data, and sources of unit
        variance unmixed by ICA.""",
    hint="Which steps remove the correlation, which even out the spread, and which make the coordinates independent?",
    alt="Four clouds of points at different stages of processing.",
    ask={
        "match": "Match each stage to its panel.",
        "order": "Put the panels in the order of processing.",
    },
    stage={"raw": "Raw", "centred": "Centred", "scores": "PCA scores", "whitened": "Whitened", "unmixed": "Unmixed"},
    look={
        "raw": "The **raw** data, panel {{ raw }}, are the only ones whose mean is away from the origin.",
        "centred": """**Centring** only shifts the cloud, so it leaves the correlation: panel {{ centred }} lies about
            the origin, but is stretched along a slant.""",
        "scores": """**PCA scores** are uncorrelated, but keep their unequal variances: panel {{ scores }} is stretched
            along the horizontal axis. Its coordinates happen to be independent too, since its mixing directions were
            perpendicular. Only their unequal variances rule it out as the output of ICA.""",
        "whitened": """**Whitening** makes the variance the same in every direction, but leaves a rotation open: panel
            {{ whitened }} as a whole neither rises nor falls, but its coordinates are still dependent. Slide a narrow
            vertical strip across it, and the heights at which the strip holds points change.""",
        "unmixed": """**ICA** rotates white data until one coordinate says nothing about the other: in panel
            {{ unmixed }} some vertical strips may hold more points than others, but in every strip the points
            are spread alike from bottom to top, and both coordinates have the same variance.""",
    },
    outline="Judge a variance by all the points, and not by the outline of the cloud.",
    claims="Which statements are true?",
    claims_working="""Correlation shows as a rising or falling trend through the whole cloud. Independence
        asks for more: the distribution of one coordinate must be the same wherever the other lies.""",
    claim={
        "uncorrelated": "The data in panel {{ panel }} have a diagonal covariance matrix.",
        "independent": "The data in panel {{ panel }} have statistically independent coordinates.",
        "white": "The data in panel {{ panel }} would keep their covariance matrix if rotated by 45°.",
    },
    why={
        "uncorrelated": {
            "holds": "The cloud as a whole has no rising or falling trend, so the covariance of its coordinates is zero.",
            "fails": "The cloud is strongly stretched along a slant, so the covariance of its coordinates is not zero.",
        },
        "independent": {
            "holds": "The heights have about the same distribution in every vertical strip: each coordinate is one source.",
            "fails": """Slide a narrow vertical strip across the cloud. The heights at which it holds points change, so
                one coordinate tells where the other can lie.""",
        },
        "white": {
            "holds": r"The data are white, and a rotation $\mathbf{R}$ keeps them so: $\mathbf{R}\mathbf{I}\mathbf{R}^\top = \mathbf{I}$.",
            "fails": "The variance is far larger in one direction than across it, and the rotation would turn that direction.",
        },
    },
)
ONE_RECORDING = ("raw", "centred", "whitened", "unmixed")
OWN_RECORDINGS = ("centred", "scores", "whitened", "unmixed")
# The stages of which each claim is true.
TRUE_OF = {
    "uncorrelated": ("scores", "whitened", "unmixed"),
    "independent": ("scores", "unmixed"),
    "white": ("whitened", "unmixed"),
}
SIZE = (41, 41)


def picture(points: Floats, view: qg.View, stage: str) -> qg.Panel:
    cross = qg.Lines([[(x, 0) for x in view.xlim], [(0, y) for y in view.ylim]], "guide")
    return qg.Panel(view, [cross, qg.Points(points.round(2), "faint")], note=TEXT.stage[stage])


def stages_by_looks(shown: qg.Shown) -> qg.Seen:
    looks = {label: Looks.of(panel) for label, panel in shown.panels.items()}
    labels = {TEXT.stage[each.stage]: label for label, each in looks.items()}
    margins = [margin for each in looks.values() for margin in each.margins()]
    margins.sort(key=lambda margin: margin.measured / margin.needed)
    if shown.part.prompt.name == "order":
        return qg.Seen([labels.get(TEXT.stage[stage]) for stage in ONE_RECORDING], *margins)
    return qg.Seen(labels, *margins)


def stages_part(panels: qg.Candidates, ask: str) -> qg.Ask:
    stages = list(panels.letters)
    explain = qg.paragraphs(*(TEXT.look[stage] for stage in stages), TEXT.outline)
    if ask == "order":
        ends = (TEXT.stage.raw, TEXT.stage.unmixed)
        return panels.order(TEXT.ask.order, stages, ends, one_bit=True, explain=explain, check=stages_by_looks)
    key = {TEXT.stage[stage]: stage for stage in stages}
    if ask == "match":
        # One recording shows its own first two stages. What is left to know is which of the white panels comes first.
        return panels.match(TEXT.ask.match, key, one_bit=True, explain=explain, check=stages_by_looks)
    return panels.match(TEXT.ask.match, key, whole=True, points=2, explain=explain, check=stages_by_looks)


def properties(points: Floats, sources: Floats) -> dict[str, bool]:
    covariance = np.cov(points.T, ddof=0)
    likeness_to_sources = np.abs(np.corrcoef(points.T, sources.T)[:2, 2:]).max(axis=1)
    return {
        "uncorrelated": abs(covariance[0, 1]) < 0.01,
        "independent": likeness_to_sources.min() > 0.99,
        "white": np.allclose(covariance, np.eye(2), atol=0.01),
    }


def subjects(draw: qg.Draw, stages: list[str]) -> dict[str, str]:
    """A different stage for each claim, chosen so that no claim is true more often than another."""
    true = draw.shuffled(TRUE_OF)[: draw.per_entry([1, 2])]
    choices = [dict(zip(TRUE_OF, chosen, strict=True)) for chosen in permutations(stages, len(TRUE_OF))]
    fitting = [each for each in choices if all((each[name] in TRUE_OF[name]) == (name in true) for name in each)]
    # The white cloud that is still tilted is the one that misleads.
    return draw.key([each for each in fitting if "whitened" in each.values()] or fitting)


def claims_part(draw: qg.Draw, panels: qg.Candidates, facts: dict[str, dict[str, bool]]) -> qg.Ask:
    options = {}
    key = []
    for name, stage in subjects(draw, list(facts)).items():
        claim = TEXT.claim[name](panel=panels[stage])
        options[claim] = TEXT.why[name]["holds" if facts[stage][name] else "fails"]
        if facts[stage][name]:
            key.append(claim)
    return qg.multiple(TEXT.claims, options, key, first_letter="E", explain=TEXT.claims_working, check=claims_by_looks)


def claims_by_looks(shown: qg.Shown) -> qg.Computed:
    true = []
    for claim in shown.part.options:
        looks = Looks.of(shown.panels[claim.values["panel"]])
        failures = {"uncorrelated": looks.is_slanted, "independent": looks.is_tilted, "white": looks.is_stretched}
        if not failures[claim.name]:
            true.append(claim)
    return qg.Computed(true)


@qg.question_type("ica.preprocessing", TEXT, minutes=4, deep=["own-data"])
def preprocessing(draw: qg.Draw, *, ask: Literal["match", "order", "own-data"]) -> qg.Draft:
    has_own_data = ask == "own-data"
    stages = OWN_RECORDINGS if has_own_data else ONE_RECORDING
    panels = qg.Candidates(draw, stages)
    families = draw.shuffled(name for name in FAMILIES if name != "sparse")
    if has_own_data:
        # Sparse sources make a cross, which looks dependent even where it is not. So it goes only where it is.
        families.insert(stages.index(draw.key(["centred", "whitened"])), "sparse")
        recordings = {stage: recording(draw.rng, family, stage) for stage, family in zip(stages, families, strict=True)}
    else:
        recordings = dict.fromkeys(stages, recording(draw.rng, families[0]))
    clouds = {stage: recordings[stage].at(stage) for stage in stages}

    pictures = {}
    for stage, points in clouds.items():
        held = [points, -points] if has_own_data else list(clouds.values())
        pictures[stage] = picture(points, qg.View.around(held, SIZE, pad=0.05), stage)
    facts = {stage: properties(points, recordings[stage].sources) for stage, points in clouds.items()}
    parts = [stages_part(panels, ask), claims_part(draw, panels, facts)]

    # For an instructor's own wording.
    raw = recordings["centred"].raw
    _, features, phrase = FAMILIES[families[0]]
    own_wording = {
        "family": phrase,
        "features": features,
        "mean": raw.mean(axis=0),
        "correlation": standardised(raw).prod(axis=1).mean(),
    }
    return qg.Draft(
        parts,
        qg.Figure(panels.panels(pictures), TEXT.alt, shared_axes=not has_own_data),
        work=panels.letters | own_wording,
        stem=TEXT.own_data if has_own_data else qg.sentences(SOURCES.family[families[0]], TEXT.stem),
    )
