"""A drawing as a self-contained SVG. Text becomes outlines, so it needs no font."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache

import attrs
from matplotlib.path import Path

from quizgen.render.drawing import (
    GLYPH_UNITS,
    Bitmap,
    Drawing,
    Group,
    Item,
    Pen,
    Shape,
    Stamps,
    Text,
    glyph_outline,
    segments,
)

_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # by matplotlib's path codes


def to_svg(drawing: Drawing) -> str:
    writer = _Writer()
    body = "".join(writer.elements(drawing.items))
    width = f"{drawing.width:.1f}"
    height = f"{drawing.height:.1f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}">'
        f"<defs>{''.join(writer.definitions.values())}</defs>"
        f'<g transform="matrix(1 0 0 -1 0 {height})" stroke-linejoin="round" stroke-linecap="round">{body}</g></svg>'
    )


@attrs.define
class _Writer:
    definitions: dict[str, str] = attrs.field(factory=dict)

    def define(self, template: str) -> str:
        """The id of a definition, which `template` leaves open as `{id}`."""
        self.definitions.setdefault(template, template.replace("{id}", f"d{len(self.definitions)}"))
        return f"d{list(self.definitions).index(template)}"

    def elements(self, items: Sequence[Item]) -> Iterator[str]:
        for item in items:
            match item:
                case Shape():
                    yield f'<path d="{_data(item.path, 1)}" {_paint(item.pen)}/>'
                case Stamps():
                    name = self.define(f'<path id="{{id}}" d="{_data(item.path, 2)}"/>')
                    uses = (f'<use href="#{name}" x="{x:.1f}" y="{y:.1f}"/>' for x, y in item.positions.tolist())
                    yield f"<g {_paint(item.pen)}>{''.join(uses)}</g>"
                case Text():
                    yield from self._text(item)
                case Bitmap():
                    yield (
                        f'<image transform="scale(1 -1)" y="{-item.height:.2f}" width="{item.width:.2f}" '
                        f'height="{item.height:.2f}" preserveAspectRatio="none" '
                        f'href="data:image/png;base64,{b64encode(item.data).decode()}"/>'
                    )
                case Group():
                    clip = ""
                    if item.clip:
                        rect = f'<rect width="{item.clip[0]:.2f}" height="{item.clip[1]:.2f}"/>'
                        name = self.define(f'<clipPath id="{{id}}">{rect}</clipPath>')
                        clip = f' clip-path="url(#{name})"'
                    inner = "".join(self.elements(item.items))
                    yield f'<g transform="translate({item.x:.2f} {item.y:.2f})"{clip}>{inner}</g>'

    def _text(self, text: Text) -> Iterator[str]:
        turn = "" if text.upright else " rotate(90)"
        yield f'<g fill="{text.colour}" transform="translate({text.x:.2f} {text.y:.2f}){turn} scale({text.size:.2f})">'
        for index, x, y, size in text.formula.glyphs:
            name = self.define(_glyph(index))
            scale = f"{size / GLYPH_UNITS:.3g}"
            yield f'<use href="#{name}" transform="matrix({scale} 0 0 {scale} {x:.3f} {y:.3f})"/>'
        for x, y, width, height in text.formula.rules:
            yield f'<rect x="{x:.3f}" y="{y:.3f}" width="{width:.3f}" height="{height:.3f}"/>'
        yield "</g>"


@cache
def _glyph(index: int) -> str:
    return f'<path id="{{id}}" d="{_data(glyph_outline(index), 0)}"/>'


def _data(path: Path, decimals: int) -> str:
    return "".join(
        _COMMANDS[code] + " ".join(f"{value:.{decimals}f}" for value in values) if code in _COMMANDS else "Z"
        for code, values in segments(path)
    )


def _paint(pen: Pen) -> str:
    stroke = f' stroke="{pen.stroke}" stroke-width="{pen.width}"' if pen.stroke else ""
    dash = f' stroke-dasharray="{" ".join(map(str, pen.dash))}"' if pen.dash else ""
    return f'fill="{pen.fill or "none"}"{stroke}{dash}'
