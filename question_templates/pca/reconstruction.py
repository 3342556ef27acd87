from functools import cache, partial
from typing import Literal, NamedTuple

import attrs
import numpy as np
from sklearn.datasets import load_digits

import quizgen as qg
from quizgen.kit import Floats, Ints
from quizgen.kit.components import Principal, principal

TEXT = qg.Messages(
    title="Digits reconstructed from principal components",
    stem=r"""PCA is fitted to a collection of handwritten digits, each an image of $8 \times 8$ pixels. The first panel
        shows four of them.""",
    leading="""Each of the panels A to C shows the same four, reconstructed from the first $p$ principal components,
        with its own $p$.""",
    hint="With no components at all, every image would be reconstructed as the mean image. Which components move it most?",
    alt="Four handwritten digits, and three reconstructions of them.",
    originals="Originals",
    ladder={
        "setting": "Number of components $p$",
        "match": "Match each number of components $p$ to its panel.",
        "increasing": "Sort the panels by **increasing** number of components $p$.",
        "decreasing": "Sort the panels by **decreasing** number of components $p$.",
        "look": """Compare each panel with the originals. A reconstruction is the mean image plus a weighted sum of the
            components. The fewer there are, the closer the digits stay to that blurred mean: panel {{ lowest }}. No
            further component can raise the squared error, so the closest copy, panel {{ highest }}, has the most.""",
    },
    selection={
        "stem": """The panels A to C show the same four, reconstructed from three sets of the 64 principal components.
            In no particular order, these sets are components {{ ranges[0] | join('–') }},
            {{ ranges[1] | join('–') }} and {{ ranges[2] | join('–') }}.""",
        "span": "{{ start }}–{{ end }}",
        "ask": "Which panel uses components {{ start }}–{{ end }}?",
        "look": """
            Components are numbered by falling variance, so which ones are kept matters more than how many. The last
            ones hold hardly any variance: they leave all four digits at nearly the same mean image, as in panel
            {{ last }}. The first few tell the digits apart, but roughly, as in panel {{ few }}. More of the leading
            components give the closest copy, panel {{ many }}.
        """,
        "few": "Its digits differ from each other but lack detail, as with only the first few components.",
        "many": "It is the closest copy, so it has the larger set of leading components.",
        "last": "Its four digits are all close to the mean image, so it has none of the leading components.",
    },
    heading={"panel": "Panel", "components": "Components", "variance": "Variance kept (%)"},
    table="{{ rows | table }}",
    storage={
        "ask": r"""A collection of $\samples = {{ images }}$ such images is compressed by PCA with {{ kept }} components.
            How many numbers are stored to reconstruct all the images, the mean image included?""",
        "working": r"""Each image has {{ kept }} scores. Each component has 64 pixels, and so has the mean image:
            ${{ images }} \cdot {{ kept }} + {{ kept }} \cdot 64 + 64 = {{ answer }}$.""",
        "scores": r"Leaves out the components: ${{ images }} \cdot {{ kept }} + 64 = {{ answer }}$.",
        "no_mean": r"Leaves out the mean image: ${{ images }} \cdot {{ kept }} + {{ kept }} \cdot 64 = {{ answer }}$.",
        "scalars": r"Counts one number for each component: ${{ images }} \cdot {{ kept }} + {{ kept }} + 64 = {{ answer }}$.",
        "all": r"Stores all 64 components: ${{ images }} \cdot {{ kept }} + 64 \cdot 64 + 64 = {{ answer }}$.",
        "means": r"""Stores the mean once for every image:
            ${{ images }} \cdot {{ kept }} + {{ kept }} \cdot 64 + {{ images }} \cdot 64 = {{ answer }}$.""",
        "bases": r"""Stores the components once for every image:
            ${{ images }} \cdot {{ kept }} + {{ images }} \cdot {{ kept }} \cdot 64 + 64 = {{ answer }}$.""",
    },
)
PIXELS = 64
FEW = (1, 2, 3)
SOME = (9, 10, 12, 14)
MANY = (32, 36, 40, 48)
SLIDER_STOPS = (0, 1, 2, 5, 10, 20, 40, PIXELS)
VIEW = qg.View((0, 1), (0, 1), (38, 38))
# Between neighbouring panels, in per cent of the range from white to black.
LEAST_GAP = 6


class Form(NamedTuple):
    """`counts` are the numbers of leading components that its panels show."""

    stem: str
    part: qg.Ask
    panels: list[qg.Panel]
    table: str
    counts: list[int]


@cache
def digits() -> tuple[Floats, Ints, Principal]:
    """The UCI optical digits (Alpaydin and Kaynak) that scikit-learn bundles, from 0 for white to 1 for black."""
    pixels, labels = load_digits(return_X_y=True)
    return pixels / 16, labels, principal(pixels / 16)


def mosaic(images: Floats) -> qg.Panel:
    tiles = [np.pad(image.reshape(8, 8), ((1, 0), (1, 0))) for image in images.clip(0, 1).round(2)]
    return qg.Panel(VIEW, [qg.Image(np.pad(np.block([tiles[:2], tiles[2:]]), (0, 1)))])


def reconstructed(images: Floats, start: int, end: int) -> qg.Panel:
    """From the components `start` to `end`, which are counted from 1."""
    fit = digits()[2]
    scores = fit.scores(images)[:, :end]
    scores[:, : start - 1] = 0
    return mosaic(fit.rebuilt(scores))


def difference(originals: qg.Panel, panel: qg.Panel) -> float:
    """The root mean square over the four digits, in per cent of the range from white to black."""
    squares = (panel.find(qg.Image)[0].pixels - originals.find(qg.Image)[0].pixels) ** 2
    return float(100 * np.sqrt(squares.sum() / (4 * PIXELS)))


def ladder(originals: qg.Panel) -> qg.Ladder:
    measure = partial(difference, originals)
    cue = qg.Cue("difference from the originals", measure, rises=False, ratio=1.7, gap=LEAST_GAP, show="")
    return qg.Ladder(TEXT.ladder, "p", [cue])


def order_by_likeness(shown: qg.Shown) -> qg.Seen:
    return ladder(shown.panel).check(shown)


def leading_form(draw: qg.Draw, ask: str, images: Floats) -> Form:
    counts = [draw.pick(choices) for choices in (FEW, SOME, MANY)]
    rungs = ladder(mosaic(images)).pick(draw, {count: reconstructed(images, 1, count) for count in counts})
    part = rungs.ask(ask, explain=TEXT.ladder.look(lowest=rungs.order[0], highest=rungs.order[-1]))
    return Form(TEXT.leading, attrs.evolve(part, check=order_by_likeness), rungs.panels, rungs.table, counts)


def selection_form(draw: qg.Draw, images: Floats) -> Form:
    """The largest set is the worst and the smallest is not, so that counting components gets every panel wrong."""
    ranges = {
        "few": (1, draw.key([4, 5, 6])),
        "many": (1, draw.key([18, 20, 22, 24])),
        "last": (draw.key([31, 33, 35]), PIXELS),
    }
    panels = qg.Candidates(draw, ranges)
    asked = draw.key(ranges)
    spans = {name: TEXT.selection.span(start=start, end=end) for name, (start, end) in ranges.items()}
    pictures = {name: attrs.evolve(reconstructed(images, *ranges[name]), note=spans[name]) for name in ranges}

    variances = digits()[2].variances
    rows = [[TEXT.heading.panel, TEXT.heading.components, TEXT.heading.variance]]
    for name, (start, end) in ranges.items():
        rows.append([panels[name], spans[name], round(100 * variances[start - 1 : end].sum() / variances.sum())])
    table = TEXT.table(rows=rows)
    why = {name: TEXT.selection[name] for name in ranges if name != asked}
    explain = qg.paragraphs(TEXT.selection.look(**panels.letters), table)
    start, end = ranges[asked]
    part = panels.pick_one(
        TEXT.selection.ask(start=start, end=end), asked, why, explain=explain, check=selection_by_likeness
    )
    stem = TEXT.selection.stem(ranges=draw.shuffled(ranges.values()))
    return Form(stem, part, panels.panels(pictures), table, [ranges["few"][1], ranges["many"][1]])


def selection_by_likeness(shown: qg.Shown) -> qg.Seen:
    """A set is better if it starts earlier, or starts as early and ends later."""
    best_first = sorted(shown["ranges"], key=lambda span: (span[0], -span[1]))
    differences = {label: difference(shown.panel, panel) for label, panel in shown.panels.items()}
    closest_first = sorted(differences, key=differences.__getitem__)
    gap = np.diff(sorted(differences.values())).min()
    answer = closest_first[best_first.index((shown["start"], shown["end"]))]
    return qg.Seen(answer, qg.Margin("difference from the originals, between panels", gap, LEAST_GAP))


def storage_part(images: int, kept: int) -> qg.Ask:
    pixels, _, fit = digits()
    scores = fit.scores(pixels[:images])[:, :kept].size
    components = fit.axes[:kept].size
    mean = fit.mean.size
    slips = {
        TEXT.storage.scores: scores + mean,
        TEXT.storage.no_mean: scores + components,
        TEXT.storage.scalars: scores + kept + mean,
        TEXT.storage.all: scores + fit.axes.size + mean,
        TEXT.storage.means: scores + components + images * mean,
        TEXT.storage.bases: scores + images * components + mean,
    }
    total = scores + components + mean
    working = TEXT.storage.working
    return qg.numeric(TEXT.storage.ask, total, decimals=0, slips=slips, explain=working, check=storage_by_component)


def storage_by_component(shown: qg.Shown) -> qg.Computed:
    """Each component brings its own pixels, and one more score for every image."""
    return qg.Computed(8 * 8 + shown["kept"] * (8 * 8 + shown["images"]))


@qg.question_type("pca.reconstruction", TEXT, difficulty="easy", minutes=3, deep=["selection"])
def reconstruction(draw: qg.Draw, *, ask: Literal["match", "increasing", "decreasing", "selection"]) -> qg.Draft:
    pixels, labels, _ = digits()
    chosen = pixels[[draw.rng.choice(np.flatnonzero(labels == digit)) for digit in draw.rng.permutation(10)[:4]]]
    form = selection_form(draw, chosen) if ask == "selection" else leading_form(draw, ask, chosen)
    given = {"images": draw.key(range(100, 1001, 50)), "kept": draw.key([4, 5, 6, 8, 15, 16, 20, 25])}
    storage = storage_part(**given)
    originals = attrs.evolve(mosaic(chosen), caption=TEXT.originals)
    stops = sorted({*SLIDER_STOPS, *form.counts})
    return qg.Draft(
        [form.part, storage],
        qg.Figure([originals, *form.panels], TEXT.alt),
        given=given,
        work={"table": form.table, "total": round(storage.unrounded)},
        explore=[qg.Slider(TEXT.ladder.setting, stops, partial(reconstructed, chosen, 1))],
        stem=qg.sentences(TEXT.stem, form.stem),
    )
