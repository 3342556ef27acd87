"""The pages of scanned files, as grey pixels."""

import warnings
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]

_LONG_SIDE = 2600  # about 220 dpi; more adds time and no accuracy
_PDF_LONG_SIDE = 2400
_LONE_DOTS_IN_DITHER = 0.1  # the share of the black pixels that have none left or right of them
_CANNOT_OPEN = (OSError, ValueError, EOFError, SyntaxError, RuntimeError, Image.DecompressionBombError)
_DITHER_BLUR = 0.9  # in pixels: joins the dots by which a black-and-white scan shows grey

pillow_heif.register_heif_opener()


class UnreadablePage(Exception):
    """The message says what to do about it."""


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def count_pages(path: Path) -> int:
    """A file that does not open counts as one page, and fails when that is loaded."""
    try:
        if _is_pdf(path):
            with pypdfium2.PdfDocument(path) as document:
                return max(1, len(document))
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            # The further frames of a phone's picture are previews and depth maps.
            return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
    except _CANNOT_OPEN:
        return 1


def load_page(path: Path, index: int) -> tuple[Pixels, bool]:
    """The page, and whether it is stark: black and white without dither, which can lose a mark without a trace."""
    try:
        pixels, bilevel = _from_pdf(path, index) if _is_pdf(path) else _from_image(path, index)
    except _CANNOT_OPEN as error:
        advice = "Save it as PDF, JPEG, PNG, TIFF or HEIC, with no password."
        raise UnreadablePage(f"It cannot be opened. {advice}") from error
    scale = min(1.0, _LONG_SIDE / max(pixels.shape))
    if bilevel is None:
        return resized(pixels, scale), False
    return resized(cv2.GaussianBlur(pixels, (0, 0), _DITHER_BLUR / scale), scale), not _is_dithered(bilevel)


def resized(pixels: Pixels, scale: float) -> Pixels:
    size = [max(1, round(side * scale)) for side in pixels.shape[::-1]]
    # Averaging is quick only for whole factors.
    if (factor := int(1 / scale + 0.3)) > 1 and min(pixels.shape) > factor:
        pixels = cv2.resize(pixels, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    if size == list(pixels.shape[::-1]):
        return pixels
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR))


def jpeg(pixels: Pixels, long_side: int) -> bytes:
    small = resized(pixels, min(1.0, long_side / max(pixels.shape)))
    return bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1])


def _from_pdf(path: Path, index: int) -> tuple[Pixels, Pixels | None]:
    """The page, and the black-and-white picture on it, if there is one."""
    with pypdfium2.PdfDocument(path) as document:
        page = document[index]
        pixels = np.array(page.render(scale=_PDF_LONG_SIDE / max(page.get_size()), grayscale=True).to_pil())
        for image in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            if image.get_metadata().bits_per_pixel == 1:
                return pixels, _grey(image.get_bitmap().to_pil())
        return pixels, None


def _from_image(path: Path, index: int) -> tuple[Pixels, Pixels | None]:
    with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
        if index:
            image.seek(index)
        image.draft("L", None)  # a JPEG file then decodes no colours
        pixels = _grey(image)
    sample = pixels[::5, ::5]
    has_greys = ((sample > 40) & (sample < 215)).mean() > 0.0005
    return pixels, None if has_greys else pixels


def _is_dithered(bilevel: Pixels) -> bool:
    black = bilevel[::3] < 128
    lone = black[:, 1:-1] & ~black[:, :-2] & ~black[:, 2:]
    return bool(lone.sum() > _LONE_DOTS_IN_DITHER * black.sum())


def _grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        # Pillow would cut these off at 255. Scanners fill 10, 12 or 16 of the bits.
        deep = np.asarray(image, np.float32)
        return np.asarray(cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-6)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image if image.mode == "L" else image.convert("L"))
