from functools import cache
from typing import Literal

import numpy as np
from sklearn.datasets import load_digits

import quizgen as qg
from question_templates._ml.components import Principal, principal
from quizgen.numerics.arrays import Floats, Ints

STEM = r"""
PCA is fitted to a collection of handwritten digits, each an image of $8 \times 8$ pixels. The first panel shows four of
them. Each of the panels A to C shows the same four, reconstructed from the first $p$ principal components, with a
different $p$ for each panel.
"""
SOLUTION = r"""
A reconstruction is the mean image plus a weighted sum of the first $p$ components. With few components, every digit
stays close to the same blurred mean. Each further component restores detail and can only lower the squared error, which
is zero with all 64. The table gives the root mean square difference from the originals, on a scale from white to black.
{{ table }}
"""
STORAGE = r"""
To compress $M = {{ images }}$ such images with {{ kept }} components, we store each image's scores, the components and
the mean image. How many numbers is that in all?
"""
COUNTING = r"""
Each image has {{ kept }} scores, while each component and the mean have 64 pixels:
${{ images }} \cdot {{ kept }} + {{ kept }} \cdot 64 + 64 = {{ total }}$, against ${{ images * 64 }}$ uncompressed.
"""
FEW, SOME, MANY = (1, 2, 3), (9, 10, 12, 14), (32, 36, 40, 48)
VIEW = qg.View((0, 1), (0, 1), (38, 38))


@cache
def digits() -> tuple[Floats, Ints, Principal]:
    """The UCI optical digits (Alpaydin and Kaynak) that scikit-learn bundles, from 0 for white to 1 for black."""
    pixels, labels = load_digits(return_X_y=True)
    return pixels / 16, labels, principal(pixels / 16)


def mosaic(images: Floats) -> qg.Image:
    tiles = [np.pad(image.reshape(8, 8), ((1, 0), (1, 0))) for image in images.clip(0, 1).round(2)]
    return qg.Image(np.pad(np.block([tiles[:2], tiles[2:]]), (0, 1)))


def ladder(originals: qg.Panel) -> qg.Ladder:
    def difference(panel: qg.Panel) -> float:
        squares = (panel.find(qg.Image)[0].pixels - originals.find(qg.Image)[0].pixels) ** 2
        return float(100 * np.sqrt(squares.sum() / (4 * 64)))

    cue = qg.Cue("difference from the originals", difference, rises=False, ratio=1.7, gap=6, show="{:.0f}%")
    return qg.Ladder("number of components", "p", [cue])


@qg.question_type(
    "pca.reconstruction",
    title="Digits reconstructed from principal components",
    stem=STEM,
    solution=SOLUTION,
    hint="With no components at all, every image would be reconstructed as the mean image.",
    difficulty="easy",
    minutes=3,
)
def reconstruction(draw: qg.Draw, *, ask: Literal["match", "increasing", "decreasing"]) -> qg.Draft:
    pixels, labels, fit = digits()
    chosen = pixels[[draw.rng.choice(np.flatnonzero(labels == digit)) for digit in draw.shuffled(range(10))[:4]]]
    originals, scores = qg.Panel(VIEW, [mosaic(chosen)], caption="Originals"), fit.scores(chosen)
    fits: dict[float, qg.Panel] = {
        p: qg.Panel(VIEW, [mosaic(fit.rebuilt(scores[:, :p]))]) for p in map(draw.pick, (FEW, SOME, MANY))
    }
    rungs = ladder(originals).pick(draw, fits)

    images, kept = draw.pick(range(100, 1001, 50)), draw.pick([4, 5, 6, 8, 15, 16, 20, 25])
    codes, basis, mean = fit.scores(pixels[:images])[:, :kept].size, fit.axes[:kept].size, fit.mean.size
    storage = qg.numeric(
        STORAGE,
        codes + basis + mean,
        decimals=0,
        slips={
            "Counts only the scores.": codes,
            "Leaves out the mean image.": codes + basis,
            "Counts one number for each component.": codes + kept + mean,
            "Stores a mean image with every component.": codes + 2 * basis,
            "Stores all 64 components.": codes + fit.axes.size + mean,
            "Stores the mean once for every image.": codes + basis + images * mean,
        },
        explain=COUNTING,
    )
    return qg.Draft(
        [rungs.ask(ask), storage],
        qg.Figure([originals, *rungs.panels], "Four handwritten digits, and three reconstructions of them."),
        given={"images": images, "kept": kept},
        work={"table": rungs.table, "total": codes + basis + mean},
    )


@reconstruction.verifier
def by_likeness(shown: qg.Shown) -> list[qg.Finding]:
    stored = shown["images"] * shown["kept"] + (shown["kept"] + 1) * 8 * 8
    return [ladder(shown.panel).read(shown, shown["ask"]), qg.Computed(stored)]
