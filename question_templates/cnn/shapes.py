from typing import Literal

import quizgen as qg

from . import _design, _field, _parameters, _stack
from ._stack import FILTERS, Layer, product_part

TEXT = qg.Messages(
    title="Sizes and parameters of a convolutional network",
    hint="Follow the image through the layers, and note its width and its channels after each. What does one filter cover?",
    width={
        "ask": "How wide is the output of layer 1?",
        "one_side": "Pads one side only.",
        "no_first": "Counts the strides, and forgets the first position.",
        "no_stride": "Ignores the stride.",
    },
    values={
        "ask": "How many numbers does layer 3 output for one image?",
        "working": "Each filter makes one channel, however many its input has.",
        "no_channels": "Counts one channel only.",
        "all_channels": "Gives each filter an output for every input channel.",
        "no_pooling": "Lets the pooling layer keep the width.",
    },
)
WIDTHS = (48, 56, 60, 64, 72, 84, 96)


def size_parts(width: int, layers: list[Layer]) -> list[qg.Ask]:
    first, pooling, last = layers
    text = TEXT.width
    after = first.width_after(width)
    slips = {
        text.one_side: first.width_after(width - first.padding),
        text.no_stride: first._replace(stride=1).width_after(width),
        text.no_first: after - 1,
    }
    qg.require(after != width // first.stride, "dividing by the stride gives the key too")
    # Two slips may not give one number.
    if slips[text.one_side] == slips[text.no_first]:
        del slips[text.no_first]
    working = _stack.working(width, [first])
    wide = qg.numeric(text.ask, after, decimals=0, name="first_width", slips=slips, explain=working, check=by_positions)

    text = TEXT.values
    end = _stack.widths(width, layers)[-1]
    unpooled = last.width_after(after)
    mistaken = {
        text.no_channels: [end, end],
        text.all_channels: [end, end, last.filters, first.filters],
        text.no_pooling: [unpooled, unpooled, last.filters],
    }
    method = qg.sentences(_stack.working(width, layers), text.working)
    own_end = last.formula_after(pooling.formula_after("first_width"))
    follows = f"{own_end}^2 * {last.filters}"
    return [wide, product_part(text.ask, method, [end, end, last.filters], mistaken, by_counting_values, follows)]


def by_positions(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(_stack.counted_shape(shown, 1)[0])


def by_counting_values(shown: qg.Shown) -> qg.Computed:
    width, channels = _stack.counted_shape(shown, 3)
    return qg.Computed(width * width * channels)


def sample(draw: qg.Draw) -> list[Layer]:
    first, last = sorted(draw.rng.choice(FILTERS, 2, replace=False).tolist())
    window = draw.pick([5, 7, 9])
    return [
        Layer(window, draw.pick([2, 3]), draw.pick(range(1, window // 2 + 1)), first),
        Layer(draw.pick([2, 3]), 2),
        Layer(draw.pick([3, 4, 5]), 1, draw.pick([0, 1]), last),
    ]


@qg.question_type(
    "cnn.shapes", TEXT, style="calculation", minutes=4, text_only=True, deep=["size", "parameters", "receptive-field"]
)
def shapes(draw: qg.Draw, *, ask: Literal["size", "parameters", "receptive-field", "design"]) -> qg.Draft:
    if ask == "design":
        return _design.draft(draw)
    width = draw.pick(WIDTHS)
    channels = draw.pick([3, 4])
    layers = sample(draw)
    qg.require(_stack.widths(width, layers)[-1] > 2, "little of the image is left")
    if ask == "size":
        parts = size_parts(width, layers)
    elif ask == "parameters":
        parts = _parameters.parts(width, channels, layers, draw.pick([5, 10, 20, 50]))
    else:
        qg.require(len(_field.traced(layers)) < width - 8, "the field covers most of the image")
        parts = [_field.field_part(layers), _field.depth_part(draw.pick([3, 5, 7]), draw.pick(range(20, 100)))]
    given = {"width": width, "channels": channels, "layers": _stack.table(layers)}
    return qg.Draft(parts, given=given, stem=qg.paragraphs(_stack.TEXT.stem, _stack.TEXT.table))
