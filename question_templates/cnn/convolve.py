from collections.abc import Callable
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, grids
from quizgen.kit.answers import require_fraction

from . import _backward, _edges, _windows
from ._windows import explained, grid, slide, total, window

Pooling = Literal["max", "average"]

TEXT = qg.Messages(
    title="Convolution and pooling by hand",
    hint="First find the window of the input that belongs to an output value. Then lay the filter on it.",
    filter={
        "stem": """A convolutional layer has the filter shown, the bias ${{ bias }}$ and the stride 2. It pads its input with a
            border of zeros that is one cell wide.""",
        "ask": "Compute the output in row {{ row }} and column {{ column }}, before any activation.",
        "working": """With the padding, the first window is centred on the top left value of the input, and each stride moves
            the centre by two. So this window is centred on row {{ centre[0] }} and column {{ centre[1] }}, and reaches into the
            padding. Multiply it by the filter entry by entry, add up, and add the bias.""",
        "no_stride": "Ignores the stride.",
        "no_bias": "Leaves out the bias.",
        "no_padding": "Moves the window so that it lies inside the input.",
    },
    pool={
        "max": r"""A filter slides over the input with stride 1, no padding and no bias. A ReLU follows, and then **max**
            pooling with a $2 \times 2$ window and stride 2.""",
        "average": r"""A filter slides over the input with stride 1, no padding and no bias. A ReLU follows, and then
            **average** pooling with a $2 \times 2$ window and stride 2.""",
        "ask": "Compute the pooled output in row {{ row }} and column {{ column }}.",
        "working": """This output pools rows {{ 2 * row - 1 }} and {{ 2 * row }} and columns {{ 2 * column - 1 }} and
            {{ 2 * column }} of the feature map, which come from the framed part of the input. There the filter gives
            ${{ sums | matrix }}$, and the ReLU sets the negative values to zero.""",
        "no_stride": "Moves the pooling window by one, not by two.",
        "no_relu": "Leaves out the ReLU.",
    },
    pooled={
        "max": r"That gives $\max{{ values | vec }} = {{ answer }}$.",
        "average": "That gives $({{ values | terms }}) / 4 = {{ answer }}$.",
    },
    wrong_pooling={"sum": "Adds up the window.", "max": "Takes the maximum.", "average": "Takes the mean."},
    channels={
        "stem": """A convolutional layer has two input channels and one filter. The filter has a slice for each channel, and
            the bias ${{ bias }}$. The stride is 1, and there is no padding.""",
        "image": "channel {{ number }}",
        "filter": "slice {{ number }}",
        "ask": "Compute the output in row {{ row }} and column {{ column }}, before any activation.",
        "working": """A filter has weights for every input channel, and makes a single output channel. Multiply each channel's
            window by its own weights, add up over both channels, and add the bias once.""",
        "one_channel": "Uses channel {{ number }} alone.",
        "two_biases": "Adds the bias once for each channel.",
    },
)
WEIGHTS = (-2.0, -1.0, 1.0, 2.0)
BIASES = (-3, -2, -1, 1, 2, 3)
# In a 3 × 3 filter, so that every paper has the same number of products.
ZEROS = 3
POOLS: dict[str, Callable[[Floats], float]] = {"max": np.max, "average": np.mean}


def one_filter(draw: qg.Draw) -> qg.Draft:
    """The window lies at the middle of an edge, where both the stride and the padding matter."""
    row, column = draw.key([(0, 1), (1, 0), (1, 2), (2, 1)])
    image = draw.rng.integers(0, 7, (5, 5)).astype(float)
    kernel = draw.rng.permutation([*draw.rng.choice(WEIGHTS, 9 - ZEROS), *np.zeros(ZEROS)]).reshape(3, 3)
    bias = draw.pick(BIASES)
    padded = np.pad(image, 1)
    covered = window(padded, 2 * row, 2 * column, 3)
    qg.require(np.count_nonzero(kernel * covered) in (3, 4), "the window takes more or less work than on other papers")

    text = TEXT.filter
    mistaken = {
        _windows.TEXT.flipped: total(np.flip(kernel), covered, bias),
        text.no_stride: total(kernel, window(padded, row, column, 3), bias),
        text.no_padding: total(kernel, window(image, row, column, 3), bias),
        text.no_bias: total(kernel, covered),
    }
    working = qg.sentences(text.working(centre=[2 * row + 1, 2 * column + 1]), total(kernel, covered, bias)[0])
    value = slide(image, kernel, stride=2, padding=1)[row, column] + bias
    part = qg.numeric(text.ask, value, decimals=0, slips=explained(mistaken), explain=working, points=2, check=by_bands)
    top = max(0, 2 * row - 1)
    left = max(0, 2 * column - 1)
    frame = grids.outline(top, left, (3 if row == 1 else 2, 3 if column == 1 else 2))
    panels = [grid(image, _windows.TEXT.caption.image, [frame]), grid(kernel, _windows.TEXT.caption.filter)]
    return draft_of(part, panels, text.stem, {"bias": bias, "row": row + 1, "column": column + 1})


def draft_of(part: qg.Ask, panels: list[qg.Panel], stem: str, given: dict[str, int]) -> qg.Draft:
    return qg.Draft(
        [part], qg.Figure(panels, _windows.TEXT.alt), given, stem=qg.sentences(stem, _windows.TEXT.convention)
    )


def asked_entry(shown: qg.Shown, output: Floats) -> qg.Computed:
    return qg.Computed(output[shown["row"] - 1, shown["column"] - 1])


def by_bands(shown: qg.Shown) -> qg.Computed:
    image, kernel = _windows.printed(shown)
    return asked_entry(shown, _windows.by_matrix(image, kernel, stride=2, padding=1) + shown["bias"])


def pool(draw: qg.Draw, pooling: Pooling) -> qg.Draft:
    """Never the top left output, which is the same at any stride."""
    row, column = draw.key([(0, 1), (1, 0), (1, 1)])
    image = draw.rng.integers(0, 7, (5, 5)).astype(float)
    kernel = draw.rng.permutation([1.0, -1.0, draw.pick([2.0, 3.0]), -2.0]).reshape(2, 2)
    feature_map = slide(image, kernel)
    sums = window(feature_map, 2 * row, 2 * column, 2)
    qg.require(sums.min() < 0 and (sums > 0).sum() > 1, "the ReLU leaves all of the window, or too little")
    values = sums.clip(min=0) + 0.0

    text = TEXT.pool
    mistaken = {
        _windows.TEXT.flipped: window(slide(image, np.flip(kernel)), 2 * row, 2 * column, 2).clip(min=0),
        text.no_stride: window(feature_map, row, column, 2).clip(min=0),
    }
    is_max = pooling == "max"
    if not is_max:
        mistaken[text.no_relu] = sums
    result = TEXT.pooled[pooling]
    slips: dict[str, float] = {
        qg.sentences(why, result(values=each.ravel())): POOLS[pooling](each) for why, each in mistaken.items()
    }
    slips[TEXT.wrong_pooling.sum] = values.sum()
    if not is_max:
        slips[TEXT.wrong_pooling.max] = values.max()
    elif values.mean().is_integer():
        slips[TEXT.wrong_pooling.average] = values.mean()
    value = POOLS[pooling](values)
    if not is_max:
        require_fraction(value)
    working = qg.sentences(text.working(sums=sums), result(values=values.ravel()))
    part = qg.numeric(
        text.ask, value, decimals=0 if is_max else 2, slips=slips, explain=working, points=2, check=by_blocks
    )
    frame = grids.outline(2 * row, 2 * column, (3, 3))
    panels = [grid(image, _windows.TEXT.caption.image, [frame]), grid(kernel, _windows.TEXT.caption.filter)]
    return draft_of(part, panels, text[pooling], {"row": row + 1, "column": column + 1})


def by_blocks(shown: qg.Shown) -> qg.Computed:
    image, kernel = _windows.printed(shown)
    blocks = np.maximum(_windows.by_matrix(image, kernel), 0).reshape(2, 2, 2, 2)
    return asked_entry(shown, blocks.max(axis=(1, 3)) if shown["pooling"] == "max" else blocks.sum(axis=(1, 3)) / 4)


def channels(draw: qg.Draw) -> qg.Draft:
    row, column = draw.key([(0, 1), (1, 0), (1, 1)])
    images = draw.rng.integers(0, 6, (2, 3, 3)).astype(float)
    kernels = draw.rng.choice(WEIGHTS, (2, 2, 2))
    bias = draw.pick(BIASES)
    covered = np.array([window(image, row, column, 2) for image in images])

    text = TEXT.channels
    mistaken = {text.one_channel(number=index + 1): total(kernels[index], covered[index], bias) for index in range(2)}
    mistaken[text.two_biases] = total(kernels, covered, 2 * bias)
    mistaken[_windows.TEXT.flipped] = total(np.flip(kernels, axis=(1, 2)), covered, bias)
    value = sum(slide(*pair)[row, column] for pair in zip(images, kernels, strict=True)) + bias
    working = qg.sentences(text.working, total(kernels, covered, bias)[0])
    part = qg.numeric(
        text.ask, value, decimals=0, slips=explained(mistaken), explain=working, points=2, check=by_channel
    )
    frame = grids.outline(row, column, (2, 2))
    panels = [grid(image, text.image(number=number), [frame]) for number, image in enumerate(images, start=1)]
    panels += [grid(kernel, text.filter(number=number)) for number, kernel in enumerate(kernels, start=1)]
    return draft_of(part, panels, text.stem, {"bias": bias, "row": row + 1, "column": column + 1})


def by_channel(shown: qg.Shown) -> qg.Computed:
    first, second, *kernels = _windows.printed(shown)
    return asked_entry(
        shown, _windows.by_matrix(first, kernels[0]) + _windows.by_matrix(second, kernels[1]) + shown["bias"]
    )


@qg.question_type("cnn.convolve", TEXT, style="calculation", minutes=4, deep=["filter", "pool", "channels", "gradient"])
def convolve(
    draw: qg.Draw, *, ask: Literal["filter", "pool", "channels", "edges", "gradient"], pooling: Pooling
) -> qg.Draft:
    """Only the form "pool" follows `pooling`."""
    if ask == "pool":
        return pool(draw, pooling)
    return {"filter": one_filter, "channels": channels, "edges": _edges.draft, "gradient": _backward.draft}[ask](draw)
