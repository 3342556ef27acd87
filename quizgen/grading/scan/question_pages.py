"""Cut the answers to hand-marked parts out of a page of questions."""

from collections.abc import Iterator, Sequence

import numpy as np

from quizgen.grading.scan.cleaning import darkness_of
from quizgen.grading.scan.codes import Code, Points
from quizgen.grading.scan.images import Pixels, jpeg
from quizgen.grading.scan.locate import SQUARE, Located, fitted
from quizgen.model.answer_sheet import Area
from quizgen.model.page_identity import PageMap

_PIXELS_PER_MM = 6
# In mm. Students write past the last line, and the question above shows that nothing was cut off.
_ABOVE = 15.0
_BELOW = 18.0
_SLACK_WITH_ONE_CODE = 8  # one small code fixes the far end of the page only roughly
_PAPER_PATCH = 15 * _PIXELS_PER_MM
_LOOSE_FIT = 0.7  # in mm: codes that a turn and a scale cannot place this well were photographed at an angle


def crops_of(pixels: Pixels, codes: Sequence[Code], page_map: PageMap) -> Iterator[tuple[str, Area, bytes]]:
    """For each hand-marked part on the page: its name, a band of the page's whole width, and a JPEG of that."""
    places = [place for place in page_map.places if place.page == codes[0].identity.page]
    if not places:
        return
    located = Located(pixels, _homography(pixels, codes, page_map))
    slack = 0 if len(codes) > 1 else _SLACK_WITH_ONE_CODE
    for place in places:
        top = max(0.0, place.area.y - _ABOVE - slack)
        bottom = min(page_map.page.height, place.area.bottom + _BELOW + slack)
        band = Area(0, round(top, 1), page_map.page.width, round(bottom - top, 1))
        picture = located.picture(band, _PIXELS_PER_MM)
        evenly_lit = (255 * (1 - darkness_of(picture, _PAPER_PATCH))).astype(np.uint8)
        yield place.part, band, jpeg(evenly_lit, max(picture.shape))


def _homography(pixels: Pixels, codes: Sequence[Code], page_map: PageMap) -> Points:
    """The codes are alike, but each shows which way is up, and so which corner it is in."""
    middle = np.array(pixels.shape[::-1]) / 2
    upper, lower = page_map.codes
    seen = {}
    for code in codes:
        down = code.corners[3] - code.corners[0]
        seen[lower if (code.corners[0] - middle) @ down > 0 else upper] = code.corners
    printed = np.vstack([SQUARE * area.width + (area.x, area.y) for area in seen])
    corners = np.vstack(list(seen.values()))
    flat = fitted(printed, corners, with_perspective=False)
    error = abs(printed @ flat[:2, :2].T + flat[:2, 2] - corners).max() / np.hypot(*flat[0, :2])
    return fitted(printed, corners, with_perspective=True) if len(seen) > 1 and error > _LOOSE_FIT else flat
