"""Find where the room for each hand-marked answer has landed on the pages."""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.model.answer_sheet import Area
from quizgen.model.page_identity import Place
from quizgen.render.boxes import Box
from quizgen.render.drawing import MM
from quizgen.writers.pdf.pages import Page


@attrs.frozen
class _AnswerRoom(Box):
    part: str = ""


def room_for(part: str, box: Box) -> Box:
    """The same box, which can be found again however it is nested."""
    return _AnswerRoom(box.width, box.height, [(0, 0, box)], part=part)


def places_on(pages: Sequence[Page], left: float, top: float, zoom: float) -> Iterator[Place]:
    """`left` and `top` are the page's margins, in points."""
    for number, page in enumerate(pages, start=1):
        areas: dict[str, Area] = {}
        for down, box in page:
            for part, area in _rooms(box, left, top + down * zoom, zoom):
                areas[part] = area.joined(areas.get(part, area))
        for part, area in areas.items():
            millimetres = (round(length / MM, 1) for length in attrs.astuple(area))
            yield Place(part, number, Area(*millimetres))


def _rooms(box: Box, x: float, y: float, scale: float) -> Iterator[tuple[str, Area]]:
    if isinstance(box, _AnswerRoom):
        yield box.part, Area(x, y, box.width * scale, box.height * scale)
        return
    for right, down, child in box.children:
        yield from _rooms(child, x + right * scale, y + down * scale, scale * box.scale)
