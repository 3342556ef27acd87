"""One layer with a wanted output size: the padding that it needs, and what it costs."""

from itertools import count

import numpy as np

import quizgen as qg

from ._stack import FILTERS, Layer, product_part

TEXT = qg.Messages(
    "cnn_design",
    design={
        "stem": r"""A convolutional layer has {{ filters }} filters with a window of ${{ window }} \times {{ window }}$ and the stride
            {{ stride }}. Its input is ${{ width }} \times {{ width }}$ with {{ channels }} channels, and its output must be
            ${{ wanted }} \times {{ wanted }}$. A window that does not fit is dropped.""",
    },
    padded={
        "ask": "What is the smallest number of columns of zero padding that it needs, left and right **together**?",
        "working": r"""The first window covers {{ window }} columns, and each of the others reaches one stride further. The input
            supplies {{ width }} columns, so the padding must supply ${{ window }} + ({{ wanted }} - 1) \cdot {{ stride }} - {{ width }} = {{ answer }}$.""",
        "no_first": r"Forgets that the first position needs no stride: ${{ window }} + {{ wanted }} \cdot {{ stride }} - {{ width }} = {{ answer }}$.",
        "no_window": r"Leaves out the window: ${{ wanted }} \cdot {{ stride }} - {{ width }} = {{ answer }}$.",
        "one_side": "Gives the padding of one side.",
    },
    cost={
        "ask": """How many multiplications of a weight by an input value does the layer need for one image? Count the zeros
            of the padding as input values.""",
        "working": "Each output value is the dot product of one filter with one window, across all input channels.",
        "weights": "Counts each weight once, but it is used at every position.",
        "no_channels": "Leaves out the input channels.",
        "no_stride": "Takes a window at every pixel of the input.",
    },
)


def draft(draw: qg.Draw) -> qg.Draft:
    """The padding is at most a window less one on each side, so that every window sees some of the input."""
    window = draw.pick([5, 7, 9, 11])
    stride = draw.per_entry([2, 3])
    zeros = 2 * draw.pick(range(1, window - 1))
    wanted = draw.pick(range(8, 21))
    width = window + (wanted - 1) * stride - zeros
    qg.require(width > max(window, wanted), "the input is tiny")
    channels = draw.pick([3, 4])
    filters = draw.pick(FILTERS)

    text = TEXT.padded
    slips = {text.no_first: zeros + stride, text.one_side: zeros / 2}
    if wanted * stride >= width:
        slips[text.no_window] = wanted * stride - width
    padded = qg.numeric(text.ask, zeros, decimals=0, slips=slips, explain=text.working, check=by_adding_columns)
    text = TEXT.cost
    mistaken = {
        text.weights: [filters, window, window, channels],
        text.no_channels: [wanted, wanted, filters, window, window],
        text.no_stride: [width, width, filters, window, window, channels],
    }
    right = [wanted, wanted, filters, window, window, channels]
    cost = product_part(text.ask, text.working, right, mistaken, by_unrolling)
    given = {
        "window": window,
        "stride": stride,
        "width": width,
        "wanted": wanted,
        "channels": channels,
        "filters": filters,
    }
    return qg.Draft([padded, cost], given=given, stem=TEXT.design.stem)


def by_adding_columns(shown: qg.Shown) -> qg.Computed:
    layer = Layer(shown["window"], shown["stride"])
    return qg.Computed(next(zeros for zeros in count() if len(layer.starts(shown["width"] + zeros)) == shown["wanted"]))


def by_unrolling(shown: qg.Shown) -> qg.Computed:
    """Each filter multiplies every entry of every window of the padded input once."""
    width = shown["width"] + by_adding_columns(shown).answer
    padded = np.empty((shown["channels"], width, width))
    windows = np.lib.stride_tricks.sliding_window_view(padded, (shown["channels"], shown["window"], shown["window"]))
    return qg.Computed(windows[:, :: shown["stride"], :: shown["stride"]].size * shown["filters"])
