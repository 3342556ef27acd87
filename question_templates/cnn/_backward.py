"""Gradients through a convolution, whose weights are shared between positions."""

import numpy as np
from scipy.signal import convolve2d

import quizgen as qg
from quizgen.kit import Floats

from . import _windows

TEXT = qg.Messages(
    "cnn_backward",
    stem=r"""A filter slides over the input with stride 1 and no padding, which gives the output $Y$. The third grid is the
        gradient of the loss $E$ with respect to $Y$.""",
    caption=r"$\partial E / \partial Y$",
    alt="Grids of numbers for an input, a filter and the gradient at the output.",
    weight={
        "ask": "Compute the gradient of $E$ with respect to the filter's weight in row {{ row }} and column {{ column }}.",
        "working": """The weight is used at all four positions, so it collects a term from each: that output's gradient times
            the input value that the weight covered there.""",
        "one_position": "Uses only the output in the weight's own row and column.",
        "averaged": "Takes the mean over the positions, not the sum.",
        "flipped": "Turns the gradient's grid by half a turn.",
    },
    pixel={
        "ask": "Compute the gradient of $E$ with respect to the input value in the centre.",
        "working": """The centre lies in all four windows. In the top left window it meets the filter's bottom right weight, and
            so on. So each output's gradient is multiplied by the weight in the opposite corner.""",
        "unflipped": "Pairs each output with the weight in the same corner.",
        "no_weights": "Leaves out the weights.",
    },
)
ENTRIES = (-3.0, -2.0, -1.0, 1.0, 2.0, 3.0)


def change_of_loss(shown: qg.Shown, image: Floats, kernel: Floats) -> qg.Computed:
    """The output is linear in the input and in the filter, so a unit step in one of them gives an exact slope."""
    return qg.Computed((_windows.by_matrix(image, kernel) * _windows.printed(shown)[2]).sum())


def by_a_step_in_the_weight(shown: qg.Shown) -> qg.Computed:
    step = np.zeros((2, 2))
    step[shown["row"] - 1, shown["column"] - 1] = 1
    return change_of_loss(shown, _windows.printed(shown)[0], step)


def by_a_step_in_the_centre(shown: qg.Shown) -> qg.Computed:
    return change_of_loss(shown, np.pad([[1.0]], 1), _windows.printed(shown)[1])


def gradients(image: Floats, kernel: Floats, upstream: Floats) -> tuple[Floats, Floats]:
    """With respect to the filter and to the input."""
    return _windows.slide(image, upstream), convolve2d(upstream, kernel)


def draft(draw: qg.Draw) -> qg.Draft:
    row = draw.key([0, 1])
    column = draw.key([0, 1])
    image = draw.rng.integers(1, 7, (3, 3)).astype(float)
    kernel, upstream = (draw.rng.choice(ENTRIES, (2, 2), replace=False) for _ in range(2))
    of_kernel, of_image = gradients(image, kernel, upstream)
    qg.require(of_kernel[row, column] != of_image[1, 1], "the two answers are equal")
    covered = _windows.window(image, row, column, 2)

    text = TEXT.weight
    only_own = np.zeros((2, 2))
    only_own[row, column] = upstream[row, column]
    slips = _windows.explained(
        {text.one_position: _windows.total(only_own, covered), text.flipped: _windows.total(np.flip(upstream), covered)}
    )
    if of_kernel[row, column] % 4 == 0:
        slips[text.averaged] = of_kernel[row, column] / 4
    working = qg.sentences(text.working, _windows.total(upstream, covered)[0])
    prompt = text.ask(row=row + 1, column=column + 1)
    first = qg.numeric(
        prompt,
        of_kernel[row, column],
        decimals=0,
        slips=slips,
        explain=working,
        points=2,
        check=by_a_step_in_the_weight,
    )

    text = TEXT.pixel
    slips = _windows.explained({text.unflipped: _windows.total(upstream, kernel)}) | {text.no_weights: upstream.sum()}
    working = qg.sentences(text.working, _windows.total(upstream, np.flip(kernel))[0])
    second = qg.numeric(
        text.ask, of_image[1, 1], decimals=0, slips=slips, explain=working, check=by_a_step_in_the_centre
    )
    captions = _windows.TEXT.caption
    panels = [
        _windows.grid(image, captions.image),
        _windows.grid(kernel, captions.filter),
        _windows.grid(upstream, TEXT.caption),
    ]
    stem = qg.sentences(TEXT.stem, _windows.TEXT.convention)
    return qg.Draft([first, second], qg.Figure(panels, TEXT.alt), stem=stem)
