"""A stack of convolution and pooling layers on a square image: its table, and its sizes by formula and by counting."""

from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

import quizgen as qg

TEXT = qg.Messages(
    "cnn_stack",
    stem=r"""A convolutional network takes images of ${{ width }} \times {{ width }}$ pixels with {{ channels }} channels. The
        padding is the number of zeros added on **each** side, and a window that does not fit is dropped.""",
    table="{{ layers | table }}",
    heading={
        "number": "Layer",
        "kind": "Type",
        "filters": "Filters",
        "window": "Window",
        "stride": "Stride",
        "padding": "Padding",
    },
    kind={"convolution": "convolution", "pooling": "max pooling"},
    window=r"${{ size }} \times {{ size }}$",
    rule="""The first window takes up its own width of the padded input, and each further stride that fits adds one more
        position.""",
    step=r"""After layer {{ number }}, the width is
        $\lfloor ({{ before }} + 2 \cdot {{ padding }} - {{ window }}) / {{ stride }} \rfloor + 1 = {{ after }}$.""",
    product=r"""That gives ${{ factors | join(" \\cdot ") }} = {{ answer }}$.""",
)
FILTERS = (6, 8, 10, 12, 16, 20)
Check = Callable[[qg.Shown], qg.Finding]


class Layer(NamedTuple):
    """A pooling layer has no `filters`."""

    window: int
    stride: int = 1
    padding: int = 0
    filters: int = 0

    def width_after(self, width: int) -> int:
        return (width + 2 * self.padding - self.window) // self.stride + 1

    def formula_after(self, width: str) -> str:
        """`width_after` as a formula for follow-through, over the formula for `width`."""
        return f"(({width} + 2 * {self.padding} - {self.window}) // {self.stride} + 1)"

    def starts(self, width: int) -> list[int]:
        """Where its windows begin, with the first pixel at 0."""
        end = width + self.padding
        return [start for start in range(-self.padding, end, self.stride) if start + self.window <= end]


def widths(width: int, layers: Sequence[Layer]) -> list[int]:
    """Of the input, and after each layer."""
    found = [width]
    for layer in layers:
        found.append(layer.width_after(found[-1]))
    return found


def working(width: int, layers: Sequence[Layer]) -> qg.Message:
    sizes = widths(width, layers)
    steps = []
    for index, (window, stride, padding, _) in enumerate(layers):
        step = TEXT.step(number=index + 1, before=sizes[index], after=sizes[index + 1])
        steps.append(step(window=window, stride=stride, padding=padding))
    return qg.sentences(TEXT.rule, *steps)


def table(layers: Sequence[Layer]) -> list[list[object]]:
    rows: list[list[object]] = [[TEXT.heading[name] for name in TEXT.heading]]
    for number, layer in enumerate(layers, start=1):
        kind = TEXT.kind.convolution if layer.filters else TEXT.kind.pooling
        rows.append([number, kind, layer.filters or "–", TEXT.window(size=layer.window), layer.stride, layer.padding])
    return rows


def printed(shown: qg.Shown) -> list[Layer]:
    return [
        Layer(window.values["size"], stride, padding, filters if kind == TEXT.kind.convolution else 0)
        for _, kind, filters, window, stride, padding in shown["layers"][1:]
    ]


def counted_shape(shown: qg.Shown, depth: int) -> tuple[int, int]:
    """The width and the channels after this many layers, by listing the positions of each window."""
    width = shown["width"]
    channels = shown["channels"]
    for layer in printed(shown)[:depth]:
        width = len(layer.starts(width))
        channels = layer.filters or channels
    return width, channels


def product_part(
    prompt: str, method: str, right: list[int], mistaken: dict[str, list[int]], check: Check, follows: str = ""
) -> qg.Ask:
    slips: dict[str, float] = {
        qg.sentences(why, TEXT.product(factors=each)): prod(each) for why, each in mistaken.items()
    }
    working = qg.paragraphs(method, TEXT.product(factors=right))
    return qg.numeric(
        prompt, prod(right), decimals=0, follows=follows, slips=slips, explain=working, points=2, check=check
    )
