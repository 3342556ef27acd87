"""The pages of scanned files, as grey pixels."""

import warnings
from pathlib import Path

import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]

_LONG_SIDE = 2400  # about 200 dpi; more adds time and no accuracy
_CANNOT_OPEN = (OSError, ValueError, EOFError, SyntaxError, pypdfium2.PdfiumError, Image.DecompressionBombError)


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
            # The further frames of a phone's JPEG are previews and depth maps.
            return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
    except _CANNOT_OPEN:
        return 1


def load_page(path: Path, index: int) -> Pixels:
    try:
        if _is_pdf(path):
            with pypdfium2.PdfDocument(path) as document:
                page = document[index]
                return np.array(page.render(scale=_LONG_SIDE / max(page.get_size()), grayscale=True).to_pil())
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            image.seek(index)
            grey = image.convert("L")
        grey.thumbnail((_LONG_SIDE, _LONG_SIDE), Image.Resampling.BOX)
        return np.array(grey)
    except _CANNOT_OPEN as error:
        raise UnreadablePage("It cannot be opened. Save it as PDF, JPEG, PNG or TIFF, with no password.") from error
