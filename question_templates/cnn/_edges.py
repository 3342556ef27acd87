"""Which filter made a feature map."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, grids

from . import _windows

TEXT = qg.Messages(
    "cnn_edges",
    stem="""A filter slides over the input with stride 1, no padding and no bias, and a ReLU follows. As is usual in
        networks, the filter is not flipped. Within each shaded grid, larger numbers are darker.""",
    alt="A binary image, the feature map that was computed from it, and four filters.",
    ask="Which filter gives this output?",
    working="""A filter responds most where its positive weights lie on ones and its negative weights on zeros. At the
        opposite edge the sum is negative, and the ReLU sets it to zero. Take the framed window, where the output has its
        largest value, and try each filter there.""",
    response="Its sum over the framed window is ${{ total }}$, and the output there is ${{ wanted }}$.",
)
# Edge detectors. With its three quarter turns, each is a set of options in which none stands out.
KERNELS = (
    ((1, 0, -1), (1, 0, -1), (1, 0, -1)),
    ((1, 0, -1), (2, 0, -2), (1, 0, -1)),
    ((1, 1, 0), (1, 0, -1), (0, -1, -1)),
    ((2, 1, 0), (1, 0, -1), (0, -1, -2)),
)
SIZE = 7
CELL = (5.0, 5.0)
DARKEST = 0.22


def sample(draw: qg.Draw) -> Floats:
    """Two overlapping rectangles, at least two cells each way, of ones on zeros or of zeros on ones."""
    image = np.zeros((SIZE, SIZE))
    for _ in range(2):
        top, left = draw.rng.integers(1, 4, 2)
        bottom, right = draw.rng.integers(4, SIZE, 2)
        image[top : max(bottom, top + 2), left : max(right, left + 2)] = 1
    return 1 - image if draw.pick([True, False]) else image


def shaded(numbers: Floats, caption: str, frame: qg.Mark) -> qg.Panel:
    return grids.panel(qg.Cells(numbers, shade=DARKEST * numbers / numbers.max()), frame, cell=CELL, caption=caption)


def by_recomputing(shown: qg.Shown) -> qg.Computed:
    image, output, *kernels = _windows.printed(shown)
    fits = (np.array_equal(_windows.by_matrix(image, kernel).clip(min=0), output) for kernel in kernels)
    (letter,) = (letter for letter, does_fit in zip(shown.panels, fits, strict=True) if does_fit)
    return qg.Computed(letter)


def draft(draw: qg.Draw) -> qg.Draft:
    base = np.array(draw.per_entry(KERNELS), dtype=float)
    kernels = [np.rot90(base, turns) for turns in range(4)]
    right = draw.key(range(4))
    image = sample(draw)
    sums = [_windows.slide(image, kernel) for kernel in kernels]
    output = sums[right].clip(min=0) + 0.0
    row, column = map(int, np.unravel_index(output.argmax(), output.shape))
    totals = [each[row, column] for each in sums]
    qg.require(totals.count(output.max()) == 1, "two filters agree where the output is largest")

    candidates = qg.Candidates(draw, range(4))
    why = {turns: TEXT.response(total=total, wanted=output.max()) for turns, total in enumerate(totals)}
    part = candidates.pick_one(TEXT.ask, right, why, explain=TEXT.working, points=2, check=by_recomputing)
    captions = _windows.TEXT.caption
    panels = [
        shaded(image, captions.image, grids.outline(row, column, (3, 3))),
        shaded(output, captions.output, grids.outline(row, column)),
        *candidates.panels({turns: grids.panel(qg.Cells(kernel), cell=(6, 6)) for turns, kernel in enumerate(kernels)}),
    ]
    return qg.Draft([part], qg.Figure(panels, TEXT.alt), stem=TEXT.stem)
