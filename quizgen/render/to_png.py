"""A drawing as a PNG, through matplotlib's Agg rasteriser."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil

import numpy as np
import PIL.Image
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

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
    rectangle,
)

DPI = 192
MARGIN = 4.0


def to_png(drawing: Drawing, dpi: int = DPI) -> bytes:
    scale = dpi / 72
    size = (ceil((drawing.width + 2 * MARGIN) * scale), ceil((drawing.height + 2 * MARGIN) * scale))
    renderer = RendererAgg(*size, dpi)  # type: ignore[no-untyped-call]
    _path(renderer, rectangle(0, 0, *size), Pen(fill="#ffffff"), Affine2D(), None)
    _draw(renderer, drawing.items, Affine2D().translate(MARGIN, MARGIN).scale(scale), None)
    image = PIL.Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
    file = BytesIO()
    _with_palette(image).save(file, "PNG", dpi=(dpi, dpi))
    return file.getvalue()


def _with_palette(image: PIL.Image.Image) -> PIL.Image.Image:
    """A third of the size. The fast method averages colours, so paper white is put back."""
    reduced = image.quantize(256, PIL.Image.Quantize.FASTOCTREE)
    palette, paper = reduced.getpalette() or [], 3 * int(np.asarray(reduced)[0, 0])
    palette[paper : paper + 3] = [255, 255, 255]
    reduced.putpalette(palette)
    return reduced


def _moved(x: float, y: float, then: Affine2D, scale: float = 1.0) -> Affine2D:
    return Affine2D(then.get_matrix() @ [[scale, 0, x], [0, scale, y], [0, 0, 1]])


def _draw(renderer: RendererAgg, items: Sequence[Item], place: Affine2D, clip: Bbox | None) -> None:
    for item in items:
        match item:
            case Shape():
                _path(renderer, item.path, item.pen, place, clip)
            case Stamps():
                for x, y in item.positions.tolist():
                    _path(renderer, item.path, item.pen, _moved(x, y, place), clip)
            case Text():
                at, pen = _moved(item.x, item.y, place, item.size), Pen(fill=item.colour)
                if not item.upright:
                    at = Affine2D(at.get_matrix() @ Affine2D().rotate_deg(90).get_matrix())
                for index, x, y, size in item.formula.glyphs:
                    _path(renderer, glyph_outline(index), pen, _moved(x, y, at, size / GLYPH_UNITS), clip)
                for rule in item.formula.rules:
                    _path(renderer, rectangle(*rule), pen, at, clip)
            case Bitmap():
                (left, bottom), (right, top) = place.transform([(0, 0), (item.width, item.height)]).round().astype(int)
                image = PIL.Image.open(BytesIO(item.data)).convert("RGBA").resize((right - left, top - bottom))
                renderer.draw_image(renderer.new_gc(), left, bottom, np.asarray(image)[::-1])
            case Group():
                inner = _moved(item.x, item.y, place)
                _draw(
                    renderer,
                    item.items,
                    inner,
                    Bbox(inner.transform([(0, 0), item.clip])) if item.clip else clip,
                )


def _path(renderer: RendererAgg, path: Path, pen: Pen, place: Affine2D, clip: Bbox | None) -> None:
    context = renderer.new_gc()
    context.set_snap(False)
    context.set_clip_rectangle(clip)
    context.set_linewidth(pen.width if pen.stroke else 0)
    context.set_foreground(to_rgba(pen.stroke or pen.fill), isRGBA=True)
    context.set_capstyle("round")
    if pen.dash:
        context.set_dashes(0, list(pen.dash))
    renderer.draw_path(context, path, place, to_rgba(pen.fill) if pen.fill else None)  # type: ignore[no-untyped-call]
