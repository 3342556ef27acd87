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
    leading="""Each of the panels A to C shows the same four, reconstructed from the first $p$ principal components.
        The value of $p$ differs from panel to panel.""",
    hint="""With no components at all, every image would be reconstructed as the mean image. Which components account for
        most of an image's difference from that mean?""",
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
        "stem": """Two of the panels A to D show the same four, each reconstructed from only some of the 64 principal
            components. The other two were made in other ways.""",
        "span": "Components {{ start }}–{{ end }}",
        "ask": "Match each set of components to its panel.",
        "few": """A reconstruction is the mean image plus a weighted sum of components, each of which is a whole image.
            The first {{ end }} hold {{ percent }}% of the variance, so they give smooth digits that differ from each
            other: panel {{ panel }}.""",
        "last": """The components from {{ start }} on are more numerous, but hold only {{ percent }}% of the variance. They
            leave all four digits close to the mean image: panel {{ panel }}.""",
    },
    impostor={
        "copy": "Panel {{ panel }} is an exact copy, but each of the two sets of components leaves out some of the variance.",
        "faded": "Panel {{ panel }} is paler but keeps every detail, whereas PCA loses detail and moves towards the mean.",
        "coarse": "Panel {{ panel }} averages blocks of pixels, but every component has the full resolution.",
        "noisy": "Panel {{ panel }} adds noise, even at the left and right edges, where the images hardly vary and PCA adds next to nothing.",
        "pixels": "Panel {{ panel }} keeps only the lower pixels, but PCA selects components, which combine pixels from all over the image.",
    },
    note={
        "faded": "faded",
        "coarse": "pixels merged",
        "copy": "exact copy",
        "noisy": "noise added",
        "pixels": "pixels dropped",
    },
    span="{{ start }}–{{ end }}",
    storage={
        "ask": """PCA with {{ kept }} components is used to compress {{ images }} such images. How many numbers must be
            stored in all? Count everything that is needed to reconstruct the images.""",
        "working": r"""Each image has {{ kept }} scores. Each component takes 64 numbers, and the mean image another 64:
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
# Over these pairs, neither the most typical panel nor the closest copy is mostly a right one.
IMPOSTORS = [("copy", "coarse"), ("copy", "pixels"), ("noisy", "coarse"), ("faded", "pixels"), ("faded", "pixels")]
SLIDER_STOPS = (0, 1, 2, 5, 10, 20, 40, PIXELS)
VIEW = qg.View((0, 1), (0, 1), (38, 38))
# They give five digits for the key and for the slips near it, so that its length does not stand out in a choice.
# With fewer values, papers share a key often enough for one number to be worth guessing.
IMAGES = range(1000, 1751, 10)
KEPT = (10, 12, 15, 16, 20, 24, 25, 30)
# Five to a row.
SMALL_VIEW = qg.View((0, 1), (0, 1), (31, 31))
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


def impostors(rng: np.random.Generator, images: Floats, start: int) -> dict[str, Floats]:
    """What a loss of components might be thought to do."""
    blocks = images.reshape(-1, 4, 2, 4, 2).mean(axis=(2, 4))
    return {
        "faded": 0.6 * images,
        "coarse": blocks.repeat(2, axis=1).repeat(2, axis=2),
        "copy": images,
        "noisy": images + rng.normal(0, 0.2, images.shape),
        "pixels": images * (np.arange(1, PIXELS + 1) >= start),
    }


def selection_form(draw: qg.Draw, images: Floats) -> Form:
    few = draw.key([5, 6, 7])
    start = draw.key([25, 29, 33])
    ranges = {"few": (1, few), "last": (start, PIXELS)}
    others = draw.key(IMPOSTORS)
    panels = qg.Candidates(draw, [*ranges, *others])
    variances = digits()[2].variances
    pictures = {}
    key = {}
    reasons = []
    for name, (first, end) in ranges.items():
        pictures[name] = attrs.evolve(reconstructed(images, first, end), note=TEXT.span(start=first, end=end))
        key[TEXT.selection.span(start=first, end=end)] = name
        percent = round(100 * variances[first - 1 : end].sum() / variances.sum())
        reasons.append(TEXT.selection[name](start=first, end=end, percent=percent, panel=panels[name]))
    made_up = impostors(draw.rng, images, start)
    pictures |= {name: attrs.evolve(mosaic(made_up[name]), note=TEXT.note[name]) for name in others}
    ruled_out = qg.sentences(*(TEXT.impostor[name](panel=panels[name]) for name in others))
    explain = qg.paragraphs(qg.sentences(*reasons), ruled_out)
    part = panels.match(TEXT.selection.ask, key, whole=True, explain=explain, check=selection_by_projecting)
    small = {name: attrs.evolve(picture, view=SMALL_VIEW) for name, picture in pictures.items()}
    return Form(TEXT.selection.stem, part, panels.panels(small), "", [few])


def images_in(panel: qg.Panel) -> Floats:
    pixels = panel.find(qg.Image)[0].pixels
    return np.array([pixels[top : top + 8, left : left + 8].ravel() for top in (1, 10) for left in (1, 10)])


def selection_by_projecting(shown: qg.Shown) -> qg.Seen:
    """Project the printed originals onto eigenvectors of the covariance matrix, and find the panel that is most alike."""
    collection = digits()[0]
    mean = collection.mean(axis=0)
    eigenvectors = np.linalg.eigh(np.cov(collection.T))[1][:, ::-1]
    answer = {}
    margins = []
    for item in shown.part.items:
        kept = eigenvectors[:, item.values["start"] - 1 : item.values["end"]]
        expected = mosaic(mean + (images_in(shown.panel) - mean) @ kept @ kept.T)
        differences = {label: difference(expected, panel) for label, panel in shown.panels.items()}
        nearest, rival, *_ = sorted(differences, key=differences.__getitem__)
        answer[item] = nearest
        margins.append(qg.Margin("difference from the nearest wrong panel", differences[rival], 2 * LEAST_GAP))
    return qg.Seen(answer, *margins)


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
    given = {"images": draw.key(IMAGES), "kept": draw.key(KEPT)}
    storage = storage_part(**given)
    originals = attrs.evolve(mosaic(chosen), view=form.panels[0].view, caption=TEXT.originals)
    stops = sorted({*SLIDER_STOPS, *form.counts})
    return qg.Draft(
        [form.part, storage],
        qg.Figure([originals, *form.panels], TEXT.alt),
        given=given,
        work={"table": form.table, "total": round(storage.unrounded)},
        explore=[qg.Slider(TEXT.ladder.setting, stops, partial(reconstructed, chosen, 1))],
        stem=qg.sentences(TEXT.stem, form.stem),
    )
