"""Find an answer sheet in a picture, flatten it, even out its lighting and read its QR code."""

import attrs
import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from quizgen.grading.scan.images import Pixels, UnreadablePage
from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import Area

Darkness = NDArray[np.float32]

PIXELS_PER_MM = 8
_MARGIN = 5.0
_LEAST_PIXELS_PER_MM = 4.0
_SEARCH_SIZES = (1100, 1700, 2400)
_BLANK_BELOW = 0.0002  # the share of a page that specks may cover
_PAPER_PATCH = 9  # in mm; wider than any mark, so that some paper always shows in it


@attrs.frozen
class FlatSheet:
    """`darkness` runs from 0 for bare paper, even in shadow, to 1 for black."""

    darkness: Darkness

    def cut(self, area: Area, border: float = 0.0) -> Darkness:
        left, top = (round((edge + _MARGIN - border) * PIXELS_PER_MM) for edge in (area.x, area.y))
        width, height = (round((side + 2 * border) * PIXELS_PER_MM) for side in (area.width, area.height))
        return self.darkness[top : top + height, left : left + width]


def is_blank(pixels: Pixels) -> bool:
    height, width = pixels.shape
    inner = pixels[height // 20 : -height // 20, width // 20 : -width // 20]
    paper = float(np.median(inner[::8, ::8])) if inner.size else 0.0
    return paper > 150 and float((inner < 0.85 * paper).mean()) < _BLANK_BELOW


def flatten(pixels: Pixels) -> tuple[FlatSheet, str]:
    """The sheet, and the text of its QR code."""
    seen, printed = _corners(pixels)
    homography = cv2.findHomography(seen, (printed + _MARGIN) * PIXELS_PER_MM - 0.5)[0]
    sides = np.linalg.norm(seen.reshape(-1, 4, 2) - np.roll(seen.reshape(-1, 4, 2), 1, axis=1), axis=2)
    if homography is None or sides.min() / layout.CORNER < _LEAST_PIXELS_PER_MM:
        raise UnreadablePage("It is too coarse. Scan it at 150 dpi or more, or photograph it from closer.")
    size = [round((side + 2 * _MARGIN) * PIXELS_PER_MM) for side in (layout.WIDTH, layout.HEIGHT)]
    flat = cv2.warpPerspective(pixels, homography, size, borderMode=cv2.BORDER_REPLICATE)
    sheet = FlatSheet(1 - np.minimum(flat / np.maximum(_paper(flat), 1), 1))
    return sheet, _qr_text(sheet)


def _corners(pixels: Pixels) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The corners of the corner marks, in the picture and on the sheet. Three marks are enough."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), settings)
    found: dict[int, NDArray[np.float32]] = {}
    for size in _SEARCH_SIZES:
        scale = min(1.0, size / max(pixels.shape))
        if scale * min(pixels.shape) < 100 or len(found) == len(layout.CORNERS):
            break
        quads, ids, _ = detector.detectMarkers(
            cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        )
        numbers = [] if ids is None else np.ravel(ids).tolist()
        for number, quad in zip(numbers, quads, strict=True):
            # A filled box can pass for a mark, but it is far smaller.
            large = cv2.arcLength(quad, True) > 0.6 * max(cv2.arcLength(other, True) for other in quads)
            if number < len(layout.CORNERS) and large:
                if numbers.count(number) > 1:
                    raise UnreadablePage("It shows more than one sheet. Scan them one at a time.")
                found.setdefault(number, (quad.reshape(4, 2) + 0.5) / scale - 0.5)
    if len(found) < 3:
        raise UnreadablePage("Its corner marks were not found. If it is an answer sheet, scan all of it again.")
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * layout.CORNER
    printed = np.vstack([square + layout.CORNERS[number] for number in found])
    return np.vstack(list(found.values())).astype(np.float32), printed.astype(np.float32)


def _paper(flat: Pixels) -> NDArray[np.float32]:
    """How bright bare paper would be at each place."""
    shrink = PIXELS_PER_MM // 2
    small = cv2.resize(flat, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA).astype(np.float32)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((2 * _PAPER_PATCH + 1,) * 2, np.uint8))
    return np.asarray(cv2.resize(closed, flat.shape[::-1]), dtype=np.float32)


def _qr_text(sheet: FlatSheet) -> str:
    grey = (255 * (1 - sheet.cut(layout.QR_CODE, 3))).astype(np.uint8)
    for code in zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode):
        return str(code.text)
    raise UnreadablePage("Its QR code cannot be read. Scan it again, or type its answers into responses.csv.")
