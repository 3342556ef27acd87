"""Turn an instructor's figure into the PNG that the record keeps and every format shows."""

import re
import warnings
from io import BytesIO
from pathlib import Path

import matplotlib
import numpy as np
import PIL.Image
import PIL.ImageChops
import PIL.ImageOps
import pypdfium2
import resvg_py
from lxml import etree

from quizgen.errors import QuizgenError
from quizgen.render.fonts import Typeface
from quizgen.render.images import SCREEN_DPI

_LONGEST_SIDE = 2000
_VECTOR_DPI = 400
_FORMATS = ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP"]
_MARGIN_INCHES = 0.04
_SAVE_AS_PDF = "Export the figure as PDF or PNG."

# An image, and its width in inches.
Sized = tuple[PIL.Image.Image, float]


def stored_png(name: str, content: bytes) -> bytes:
    reader = {".svg": _from_svg, ".pdf": _from_pdf}.get(Path(name).suffix.lower(), _from_pixels)
    image, inches = reader(name, content)
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    file = BytesIO()
    _on_white(image).save(file, "PNG", dpi=(image.width / inches,) * 2)
    return file.getvalue()


def is_blank(png: bytes) -> bool:
    return _inked_area(PIL.Image.open(BytesIO(png))) is None


def _on_white(image: PIL.Image.Image) -> PIL.Image.Image:
    return PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")


def _inked_area(image: PIL.Image.Image) -> tuple[int, int, int, int] | None:
    return PIL.ImageChops.invert(_on_white(image)).getbbox()


def _from_pixels(name: str, content: bytes) -> Sized:
    try:
        with warnings.catch_warnings(action="error", category=PIL.Image.DecompressionBombWarning):
            opened = PIL.Image.open(BytesIO(content), formats=_FORMATS)
        image = _with_8_bits(PIL.ImageOps.exif_transpose(opened)).convert("RGBA")
    except (PIL.Image.DecompressionBombWarning, PIL.Image.DecompressionBombError) as error:
        raise QuizgenError(f"{name} has too many pixels. Scale it down.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise QuizgenError(f"{name} cannot be read as an image. Save it as PNG, JPEG, SVG or PDF.") from error
    return image, image.width / max(SCREEN_DPI, float(opened.info.get("dpi", (SCREEN_DPI,))[0]))


def _with_8_bits(image: PIL.Image.Image) -> PIL.Image.Image:
    """Pillow would clip deeper greys, which turns nearly all of them white."""
    if not image.mode.startswith(("I", "F")):
        return image
    values = np.nan_to_num(np.asarray(image, dtype=float))
    white = max(1.0 if image.mode == "F" else 65535.0, values.max())
    return PIL.Image.fromarray(np.round(255 * values.clip(0) / white).astype(np.uint8))


def _from_pdf(name: str, content: bytes) -> Sized:
    try:
        with pypdfium2.PdfDocument(content) as document:
            if len(document) != 1:
                raise QuizgenError(f"{name} has {len(document)} pages. Save the figure's page as a file of its own.")
            page = document[0]
            # A figure is often a small part of its page, so the page gets more pixels than are kept.
            dpi = min(_VECTOR_DPI, 2 * _LONGEST_SIDE * 72 / max(page.get_size()))
            image = page.render(scale=dpi / 72).to_pil().copy()
    except pypdfium2.PdfiumError as error:
        raise QuizgenError(f"{name} cannot be read as a PDF. Save it again, with no password.") from error
    if area := _inked_area(image):
        image = PIL.ImageOps.expand(image.crop(area), round(_MARGIN_INCHES * dpi), "white")
    return image, image.width / dpi


def _from_svg(name: str, content: bytes) -> Sized:
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities="internal", no_network=True))
        _check_svg(name, root)
        svg = etree.tostring(root, encoding="unicode")
        inches = _drawn_svg(svg, None).width / SCREEN_DPI
        return _drawn_svg(svg, min(_LONGEST_SIDE, round(inches * _VECTOR_DPI))), inches
    except (etree.XMLSyntaxError, ValueError) as error:
        raise QuizgenError(f"{name} cannot be read as an SVG. {_SAVE_AS_PDF}") from error


def _check_svg(name: str, root: etree._Element) -> None:
    """Refuse what would be missing from the picture."""
    if any("".join(box.itertext()).strip() for box in root.iter("{*}foreignObject", "{*}flowRoot")):
        raise QuizgenError(f"{name} keeps its text in a form that only a browser or its editor draws. {_SAVE_AS_PDF}")
    for node in root.iter("{*}image", "{*}feImage", "{*}use"):
        links = [value for key, value in node.attrib.items() if key.endswith("href")]
        if outside := [link for link in links if not re.match(r"\s*(#|data:)", link)]:
            raise QuizgenError(f"{name} links to {outside[0][:60]}. Embed that image in it. {_SAVE_AS_PDF}")
    for text in root.iter("{*}text"):
        if not Typeface().can_print(" ".join("".join(text.itertext()).split())):
            raise QuizgenError(f"{name} has letters that no built-in font has. {_SAVE_AS_PDF}")


def _drawn_svg(svg: str, width: int | None) -> PIL.Image.Image:
    """With quizgen's own fonts, so that it looks the same on every machine."""
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        width=width,
        dpi=SCREEN_DPI,
        skip_system_fonts=True,
        font_dirs=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))],
        font_family="DejaVu Sans",
        serif_family="DejaVu Sans",
        sans_serif_family="DejaVu Sans",
        cursive_family="DejaVu Sans",
        fantasy_family="DejaVu Sans",
        monospace_family="DejaVu Sans Mono",
    )
    return PIL.Image.open(BytesIO(bytes(png)))
