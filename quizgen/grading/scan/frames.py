"""Compare the printed frames in a scan with those of the form."""

from functools import lru_cache
from itertools import compress

import attrs
import numpy as np

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.ink import Indices, Mask
from quizgen.grading.scan.printed import FORMS_KEPT, Form
from quizgen.model.answer_sheet import Area

_BAND = 3  # pixels to each side of the print
_NEIGHBOURS = 13
# Shares of the ink in other frames.
_LEAST_FRAME = 0.45
_MOST_FRAME = 1.3
_MOST_FRAME_AMONG_CIRCLES = 1.1  # a small, pale circle runs along the frame and adds little to it


@attrs.frozen
class _Frames:
    """`pixels` index the flattened sheet. They lie along the frames, each of which has its run from one of `starts`.

    `neighbours` lists for each frame all of them, the nearest first.
    """

    areas: list[Area]
    pixels: Indices
    starts: Indices
    printed: Darkness
    neighbours: Indices

    def sums(self, values: Darkness) -> Darkness:
        return np.asarray(np.add.reduceat(values, self.starts))


def odd_frames(sheet: Darkness, form: Form, explained: Mask, may_circle: bool) -> tuple[list[Area], list[Area]]:
    """Of one page's boxes, those whose frame is missing, and those whose frame hides a stroke of the pen."""
    frames = _frames(form)
    is_bare = ~explained.take(frames.pixels)
    printed = frames.sums(frames.printed * is_bare)
    shares = frames.sums(sheet.take(frames.pixels) * is_bare) / np.maximum(printed, 1)
    # A mark may cover all of its frame.
    is_known = printed > 0.3 * frames.sums(frames.printed)
    if not is_known.any():
        return [], []
    usual = max(float(np.median(shares[is_known])), 0.2)
    known_neighbours = frames.neighbours[is_known[frames.neighbours]].reshape(len(shares), -1)
    nearby = shares[known_neighbours[:, :_NEIGHBOURS]]
    level = np.median(nearby, axis=1)
    spread = np.median(abs(nearby - level[:, None]), axis=1)
    missing = compress(frames.areas, is_known & (shares < _LEAST_FRAME * usual))
    most = _MOST_FRAME_AMONG_CIRCLES if may_circle else _MOST_FRAME
    traced = compress(frames.areas, is_known & (shares > most * level + 3 * spread))
    return list(missing), list(traced)


@lru_cache(maxsize=FORMS_KEPT)
def _frames(form: Form) -> _Frames:
    areas = form.framed
    bands = [_band(form, area) for area in areas]
    pixels = np.concatenate(bands)
    starts = np.cumsum([0, *map(len, bands[:-1])])
    centres = np.array([area.centre for area in areas]) @ [1, 1j]
    neighbours = np.argsort(abs(centres[:, None] - centres), axis=1)
    return _Frames(areas, pixels, starts, form.darkness.take(pixels), neighbours)


def _band(form: Form, area: Area) -> Indices:
    window = form.frame.window(area, _BAND + 1)
    rows, columns = np.nonzero(form.distance[window] <= _BAND)
    return np.asarray((rows + window[0].start) * form.distance.shape[1] + columns + window[1].start)
