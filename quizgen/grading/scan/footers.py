"""Tell which page a sheet is by its printed words, when its QR codes are lost."""

from collections.abc import Mapping
from typing import TypeVar

import cv2
import numpy as np

from quizgen.grading.scan.cleaning import Darkness, darkness_of
from quizgen.grading.scan.locate import MM, Located
from quizgen.grading.scan.printed import rendered
from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import Area
from quizgen.model.exam import Paper
from quizgen.model.record import Listed, Record
from quizgen.render.boxes import Box, column, space
from quizgen.render.drawing import MM as POINTS_PER_MM
from quizgen.writers.pdf.answer_sheet import sheet_title
from quizgen.writers.pdf.document import FOOTER, TOP, Document

Key = TypeVar("Key")

_LINE = 7  # in mm: the height that is kept for each candidate
_SLACK = 6.0  # in mm: the footer lies outside the corner marks, where the sheet is least flat
_LEAST_MATCH = 0.75
_LEAST_ROUGH_MATCH = 0.5  # of the whole line; below it, the pieces are not worth comparing
_LEAST_LEAD = 0.08  # over the closest rival
_GRAIN = 0.02
_PIECE = 3 * MM  # about two characters


def paper_by_footer(located: Located, record: Record) -> Listed | None:
    documents = {
        listed.code: Document(record.exam.in_language(listed.seat.language), Paper(listed.seat, listed.code, (), ()))
        for listed in record.index.papers
    }
    lines = {code: document.version_line() for code, document in documents.items()}
    height = next(iter(documents.values())).page_size[1]
    footer = Area(layout.WIDTH / 2 - 20, (height - TOP - FOOTER) / POINTS_PER_MM, 40, _LINE)
    code = _printed_in(located, footer, lines)
    return next((listed for listed in record.index.papers if listed.code == code), None)


def page_by_title(located: Located, document: Document, count: int) -> int | None:
    titles = {number: sheet_title(document, number, count) for number in range(1, count + 1)}
    x, y, box = titles[1]
    place = Area(x, y, box.width / POINTS_PER_MM, _LINE)
    return _printed_in(located, place, {number: title[2] for number, title in titles.items()})


def _printed_in(located: Located, place: Area, candidates: Mapping[Key, Box]) -> Key | None:
    """The candidate that matches all along its length, and better than its closest rival wherever the two differ."""
    seen = darkness_of(located.picture(place.grown(_SLACK)), 9 * MM)
    seen = cv2.GaussianBlur(seen, (0, 0), 0.7)
    # The correlation with spotless white is 0 / 0, which can come out as a perfect match.
    seen[::2, ::2] += _GRAIN
    fits: dict[Key, float] = {}
    for key, wanted in zip(candidates, _pictures(list(candidates.values())), strict=True):
        if wanted.shape[1] <= seen.shape[1]:
            _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(seen, wanted, cv2.TM_CCOEFF_NORMED))
            fits[key] = _worst_piece(seen, wanted, x, y) if match > _LEAST_ROUGH_MATCH else 0.0
    best = max(fits, key=fits.__getitem__, default=None)
    if best is None or fits[best] < _LEAST_MATCH:
        return None
    has_rival = any(fit > fits[best] - _LEAST_LEAD for key, fit in fits.items() if key != best)
    return None if has_rival else best


def _pictures(boxes: list[Box]) -> list[Darkness]:
    pitch = _LINE * POINTS_PER_MM
    stack = column([column([box, space(height=pitch - box.height)]) for box in boxes])
    size = round(stack.width / POINTS_PER_MM * MM) + 2, len(boxes) * _LINE * MM
    lines = np.split(cv2.GaussianBlur(rendered(stack, size, MM), (0, 0), 1.1), len(boxes))
    extents = (cv2.boundingRect((line > 0.1).astype(np.uint8)) for line in lines)
    return [line[y : y + height, x : x + width] for line, (x, y, width, height) in zip(lines, extents, strict=True)]


def _worst_piece(seen: Darkness, wanted: Darkness, x: int, y: int) -> float:
    height, width = wanted.shape
    padded = np.pad(seen, 2)
    matches = []
    for start in np.linspace(0, width - _PIECE, 2 * width // _PIECE).astype(int):
        around = padded[y : y + height + 4, x + start : x + start + _PIECE + 4]
        matches.append(cv2.matchTemplate(around, wanted[:, start : start + _PIECE], cv2.TM_CCOEFF_NORMED).max())
    return float(min(matches))
