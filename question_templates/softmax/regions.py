from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, checking, datasets, geometry, marks

from . import _borders, _logits, _partitions
from ._logits import logits_at, printed_model
from ._partitions import classifier, logits_over, regions

TEXT = qg.Messages(
    title="Decision regions of softmax regression",
    hint="The softmax keeps the order of the logits. What must be true of two logits on the boundary between their classes?",
    stem="The table shows the weights and biases of a softmax regression model with three classes.",
    table="{{ model | table }}",
    alt="The input plane of a softmax regression model with three classes.",
    setting="Bias of class 1",
    heading={"region": "Region"},
    position="${{ x | vec }}$",
    rule="""The softmax keeps the order of the logits, so the predicted class is the one with the largest logit, whatever its
        sign.""",
    probes="Take a point well inside each region, and compute the three logits there. {{ probes | table }}",
    match={
        "stem": "The figure shows its decision regions.",
        "ask": "Match each class to its region.",
    },
    pick={
        "ask": """In each panel, $x_1$ runs across and $x_2$ runs up, and each region is labelled with its class. Which panel
            shows the model's decision regions?""",
        "probes": """Take a point well inside each region of panel {{ key }}, and compute the three logits there.
            {{ probes | table }}""",
        "meeting": "The boundaries meet where all three logits are equal, which is at ${{ corner | vec }}$.",
        "smallest": "Predicts the class with the smallest logit.",
        "bias": "Subtracts the biases.",
        "both": "Subtracts the biases, and predicts the class with the smallest result.",
    },
)
VIEW = qg.View.squared((-5, 5), (-5, 5), 5)
SMALL_VIEW = qg.View((-5.5, 5.5), (-5.5, 5.5), (33, 33), "ticks", step=(5, 5))
LATTICE = datasets.crossings((-4, 4)).astype(float)
REGIONS = "ABC"
NEAR_THE_MIDDLE = (-2, -1, 1, 2)
# Of the triangle of weight vectors, in degrees. The regions' angles are their supplements.
SHARPEST_CORNER = 35
# In units of the logits.
LEAD = 1.0
LARGEST_BIAS = 9


def sample(draw: qg.Draw, corner: Floats) -> Floats:
    """Whole weights and biases, whose borders meet at `corner`. All classes share a term, which moves no border."""
    triangles = draw.rng.integers(-2, 3, (40, 3, 2))
    sides = np.linalg.norm(triangles - np.roll(triangles, 1, axis=1), axis=2)
    short, middle, long = np.sort(sides, axis=1).T
    # The law of cosines, for the sharpest corner, which faces the shortest side.
    limit = 2 * middle * long * np.cos(np.radians(SHARPEST_CORNER))
    is_plump = (short > 0) & (middle**2 + long**2 - short**2 < limit)
    qg.require(is_plump.any(), "a region is nearly a half-plane")
    weights = triangles[is_plump][0] + draw.rng.integers(-2, 3, 2)
    biases = -weights @ corner
    biases += draw.rng.integers(-2, 3) - round(biases.mean())
    qg.require(np.abs(biases).max() <= LARGEST_BIAS, "a bias is large")
    return np.asarray(np.column_stack([weights, biases]) + 0.0)


def probes(model: Floats, names: str, text: qg.Message) -> qg.Message:
    """For the solution: the logits at a point in the middle of each class's region."""
    winners = classifier(model).predict(LATTICE)
    rows = []
    for group, name in enumerate(names):
        x = LATTICE[winners == group].mean(axis=0).round() + 0.0
        z = logits_at(model, x)
        qg.require((z >= z[group]).sum() == 1, "the middle of a region lies on a border")
        rows.append([name, TEXT.position(x=x), *z])
    header = [TEXT.heading.region, r"$\mathbf{x}$", "$z_1$", "$z_2$", "$z_3$"]
    return qg.sentences(TEXT.rule, text(probes=[header, *sorted(rows, key=lambda row: row[0])]))


def leads(shown: qg.Shown, panel: qg.Panel) -> dict[str, Floats]:
    """By the name of each region: how far each class's logit exceeds the others where that name stands."""
    found = {}
    for label in panel.find(qg.Label):
        z = printed_model(shown) @ [*label.xy, 1]
        found[label.text] = np.array([own - np.delete(z, group).max() for group, own in enumerate(z)])
    return found


def match(draw: qg.Draw, model: Floats) -> tuple[list[qg.Ask], list[qg.Panel]]:
    """The tints go with the letters, so that their order tells nothing."""
    letters = "".join(draw.shuffled(REGIONS))
    own_tips = classifier(model).predict(model[:, :2]) == np.arange(3)
    qg.require(not own_tips.all(), "each weight vector points into its own region")
    key = dict(zip(marks.NUMBERED_CLASSES, letters, strict=False))
    part = qg.matching(TEXT.match.ask, key, explain=probes(model, letters, TEXT.probes), points=2, check=by_the_letters)
    drawn = regions(VIEW, logits_over(VIEW, model[np.argsort(list(letters))]), REGIONS)
    return [part], [qg.Panel(VIEW, drawn)]


def by_the_letters(shown: qg.Shown) -> qg.Seen:
    found = leads(shown, shown.panel)
    owners = {shown.part.items[lead.argmax()]: letter for letter, lead in found.items()}
    weakest = min(lead.max() for lead in found.values())
    return qg.Seen(owners, qg.Margin("lead of the top logit at a region's letter", weakest, LEAD))


def pick(draw: qg.Draw, model: Floats, corner: Floats) -> tuple[list[qg.Ask], list[qg.Panel]]:
    """Any of the four models is as likely a draw as the others, so no picture stands out."""
    models = {"right": model, "smallest": -model, "bias": model * [1, 1, -1], "both": model * [-1, -1, 1]}
    candidates = qg.Candidates(draw, models)
    panels = {
        name: qg.Panel(SMALL_VIEW, regions(SMALL_VIEW, logits_over(SMALL_VIEW, each))) for name, each in models.items()
    }
    working = qg.paragraphs(
        probes(model, "123", TEXT.pick.probes(key=candidates["right"])), TEXT.pick.meeting(corner=corner)
    )
    part = candidates.pick_one(TEXT.pick.ask, "right", TEXT.pick, explain=working, points=2, check=by_the_tints)
    return [part], candidates.panels(panels)


def by_the_tints(shown: qg.Shown) -> qg.Seen:
    """The panel in which the most points lie on the tint of their largest logit."""
    # Off the lattice, since borders pass through it.
    points = LATTICE + np.array([0.13, 0.29])
    winners = logits_at(printed_model(shown), points).argmax(axis=1)
    misses = {}
    for letter, panel in shown.panels.items():
        hits = (geometry.contains(tint.paths, points[winners == tint.group]).sum() for tint in panel.find(qg.Region))
        misses[letter] = 1 - sum(hits) / len(points)
    return checking.closest(misses, "share of the plane that rules out a rival", 0.25)


def border(draw: qg.Draw, model: Floats) -> tuple[list[qg.Ask], list[qg.Panel]]:
    """The handout's grid is empty."""
    parts, spots = _borders.parts(draw, model)
    return parts, [qg.Panel(VIEW, [*regions(VIEW, logits_over(VIEW, model), reveal=True), *spots])]


@qg.question_type("softmax.regions", TEXT, minutes=4, deep=["border", "possible"])
def decision_regions(draw: qg.Draw, *, ask: Literal["match", "pick", "border", "possible"]) -> qg.Draft:
    if ask == "possible":
        return _partitions.possible(draw)
    corner = np.array([draw.key(NEAR_THE_MIDDLE), draw.key(NEAR_THE_MIDDLE)], dtype=float)
    model = sample(draw, corner)
    if ask == "match":
        parts, panels = match(draw, model)
    elif ask == "pick":
        parts, panels = pick(draw, model, corner)
    else:
        parts, panels = border(draw, model)

    def with_bias(bias: float) -> qg.Panel:
        moved = model.copy()
        moved[0, 2] = bias
        return qg.Panel(VIEW, regions(VIEW, logits_over(VIEW, moved)))

    slider = qg.Slider(TEXT.setting, (model[0, 2] + np.arange(-4, 5)).tolist(), with_bias, own={model[0, 2]: ""})
    table = _logits.model_table(model)
    about_figure = {"match": TEXT.match.stem, "pick": "", "border": _borders.TEXT.sketch}[ask]
    stem = qg.paragraphs(qg.sentences(TEXT.stem, about_figure), TEXT.table)
    return qg.Draft(parts, qg.Figure(panels, TEXT.alt), {"model": table}, explore=[slider], stem=stem)
