"""Find the QR codes that say which page a picture shows."""

from collections.abc import Iterator

import attrs
import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from quizgen.grading.scan.images import Pixels, resized
from quizgen.model.page_identity import PageIdentity

Points = NDArray[np.float64]

_LEAST_CONTRAST = 0.35  # a paler code shows through from the other side of the paper
_CORNER_SHARE = 0.22


@attrs.frozen
class Code:
    """`corners` are in pixels, and run clockwise from the code's own top left."""

    identity: PageIdentity
    corners: Points


def codes_in(pixels: Pixels) -> list[Code]:
    found = []
    for barcode in zxingcpp.read_barcodes(pixels, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False):
        place = barcode.position
        clockwise = place.top_left, place.top_right, place.bottom_right, place.bottom_left
        corners = np.array([(point.x, point.y) for point in clockwise], dtype=float)
        identity = PageIdentity.parse(barcode.text)
        if identity and _is_on_this_side(pixels, corners):
            found.append(Code(identity, corners))
    return found


def upright(pixels: Pixels) -> Pixels:
    """The page, turned the way that its code stands. One without a legible code stays as it lies."""
    codes = codes_in(pixels) or codes_in_corners(pixels)
    if not codes:
        return pixels
    right, down = codes[0].corners[1] - codes[0].corners[0]
    quarter_turns = round(np.arctan2(down, right) / (np.pi / 2))
    return np.ascontiguousarray(np.rot90(pixels, quarter_turns))


def code_in_poor_picture(pixels: Pixels) -> Code | None:
    """For a small picture, since it is searched several times."""
    for scale, version in _retouched(pixels):
        for code in codes_in(version):
            return Code(code.identity, code.corners / scale)
    return None


def codes_in_corners(pixels: Pixels) -> list[Code]:
    """A closer look at the places where a question page has its codes, whichever way up it lies."""
    side = max(1, round(_CORNER_SHARE * min(pixels.shape)))
    height, width = pixels.shape
    found = []
    for x, y in [(0, 0), (width - side, 0), (0, height - side), (width - side, height - side)]:
        if code := code_in_poor_picture(pixels[y : y + side, x : x + side]):
            found.append(Code(code.identity, code.corners + np.array([x, y])))
    return found


def _retouched(pixels: Pixels) -> Iterator[tuple[float, Pixels]]:
    yield 1, np.ascontiguousarray(pixels)
    large = resized(pixels, 2)
    yield 2, large
    soft = cv2.GaussianBlur(large, (0, 0), 2.2)
    yield 2, soft
    yield 2, cv2.addWeighted(large, 2.5, cv2.GaussianBlur(large, (0, 0), 4), -1.5, 0)
    # A white streak or thin toner breaks the modules, and heavy toner joins them.
    for operation in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE):
        yield 2, cv2.morphologyEx(soft, operation, np.ones((5, 5), np.uint8))


def _is_on_this_side(pixels: Pixels, corners: Points) -> bool:
    left, top = np.maximum(corners.min(axis=0), 0).astype(int)
    right, bottom = corners.max(axis=0).astype(int)
    dark, light = np.percentile(pixels[top : bottom + 1, left : right + 1], [10, 90])
    is_mirrored = cv2.contourArea(corners.astype(np.float32), oriented=True) < 0
    return bool(light - dark > _LEAST_CONTRAST * light and not is_mirrored)
