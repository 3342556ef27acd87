"""A drawing as a PNG, through matplotlib's Agg rasteriser."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
import PIL.Image
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from quizgen.render import drawing
from quizgen.render.drawing import Bitmap, Drawing, Group, Item, Pen, Shape, Stamps, Text
from quizgen.render.maths.formula import Formula

DPI = 192
MARGIN = 4.0
_COMPRESSION = 3  # a third of the usual level's time, for a sixth more bytes


def to_png(picture: Drawing, dpi: int = DPI) -> bytes:
    file = BytesIO()
    _with_palette(pixels_of(picture, dpi)).save(file, "PNG", dpi=(dpi, dpi), compress_level=_COMPRESSION)
    return file.getvalue()


def pixels_of(picture: Drawing, dpi: int, margin: float = MARGIN) -> NDArray[np.uint8]:
    """Red, green, blue and opacity, with the top row first."""
    scale = dpi / 72
    size = (ceil((picture.width + 2 * margin) * scale), ceil((picture.height + 2 * margin) * scale))
    renderer: Any = RendererAgg(*size, dpi)  # type: ignore[no-untyped-call]
    pixels = np.asarray(renderer.buffer_rgba())
    pixels.fill(255)
    _draw(renderer, picture.items, Affine2D().translate(margin, margin).scale(scale), None)
    return pixels


def _with_palette(pixels: NDArray[np.uint8]) -> PIL.Image.Image:
    """A third of the size. A figure is mostly runs of one colour, so only the first pixel of each is quantised."""
    colours = pixels.view(np.uint32).ravel()
    starts = np.flatnonzero(np.concatenate([[True], colours[1:] != colours[:-1]]))
    lengths = np.diff(starts, append=len(colours))
    runs = colours[starts].view(np.uint8).reshape(-1, 4)[:, :3]
    reduced = PIL.Image.fromarray(runs[None]).quantize(256, PIL.Image.Quantize.FASTOCTREE)
    indices = np.asarray(reduced)[0]
    palette = np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)
    # The quantiser averages colours, so those of paper and tints are put back.
    flat = np.flatnonzero(lengths > 20)
    flat = flat[np.argsort(lengths[flat], kind="stable")]
    palette[indices[flat]] = runs[flat]
    image = PIL.Image.fromarray(np.repeat(indices, lengths).reshape(pixels.shape[:2]))
    image.putpalette(palette.tobytes())
    return image


def _moved(x: float, y: float, then: Affine2D, scale: float = 1.0) -> Affine2D:
    return Affine2D(then.get_matrix() @ [[scale, 0, x], [0, scale, y], [0, 0, 1]])


def _draw(renderer: Any, items: Sequence[Item], place: Affine2D, clip: Bbox | None) -> None:
    for item in items:
        match item:
            case Shape():
                renderer.draw_path(_context(item.pen, clip), item.path, place, _face(item.pen))
            case Stamps():
                size = Affine2D().scale(renderer.dpi / 72)
                positions = Path(item.positions)
                renderer.draw_markers(_context(item.pen, clip), item.path, size, positions, place, _face(item.pen))
            case Text():
                at = _moved(item.x, item.y, place, item.size)
                pen = Pen(fill=item.colour)
                if not item.upright:
                    at = Affine2D(at.get_matrix() @ Affine2D().rotate_deg(90).get_matrix())
                for outline in _outlines(item.formula):
                    renderer.draw_path(_context(pen, clip), outline, at, _face(pen))
            case Bitmap():
                (left, bottom), (right, top) = place.transform([(0, 0), (item.width, item.height)]).round().astype(int)
                image = PIL.Image.open(BytesIO(item.data)).convert("RGBA").resize((right - left, top - bottom))
                renderer.draw_image(renderer.new_gc(), left, bottom, np.asarray(image)[::-1])
            case Group():
                inner = _moved(item.x, item.y, place)
                _draw(renderer, item.items, inner, Bbox(inner.transform([(0, 0), item.clip])) if item.clip else clip)


@lru_cache(maxsize=1024)
def _outlines(formula: Formula) -> list[Path]:
    """Its glyphs as one path. Rules wind the other way, and would cut holes where they touch a glyph."""
    glyphs = (
        drawing.glyph_outline(index).transformed(_moved(x, y, Affine2D(), size / drawing.GLYPH_UNITS))
        for index, x, y, size in formula.glyphs
    )
    return [Path.make_compound_path(*glyphs), *(drawing.rectangle(*rule) for rule in formula.rules)]


def _face(pen: Pen) -> tuple[float, float, float, float] | None:
    return to_rgba(pen.fill) if pen.fill else None


def _context(pen: Pen, clip: Bbox | None) -> GraphicsContextBase:
    context = GraphicsContextBase()
    context.set_snap(False)
    context.set_clip_rectangle(clip)
    context.set_linewidth(pen.width if pen.stroke else 0)
    context.set_foreground(to_rgba(pen.stroke or pen.fill), isRGBA=True)
    context.set_capstyle("round")
    if pen.dash:
        context.set_dashes(0, list(pen.dash))
    return context
