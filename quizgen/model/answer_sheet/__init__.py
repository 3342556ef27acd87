"""Where everything lies on an answer sheet, in millimetres from its top left corner.

Printed sheets are read by these same layouts, so a change needs a new layout and must keep the earlier ones.
"""

from quizgen.model.answer_sheet import first, second
from quizgen.model.answer_sheet.geometry import (
    BOX,
    CORNER,
    CORNER_BITS,
    CORNERS,
    HEADING,
    HEIGHT,
    PITCH,
    SIGN,
    STUDENT,
    WIDTH,
    Area,
    BoxRow,
    Field,
)
from quizgen.model.exam import Paper, Sheet

__all__ = [
    "BOX",
    "CORNER",
    "CORNERS",
    "CORNER_BITS",
    "HEADING",
    "HEIGHT",
    "LAYOUTS",
    "NEWEST_LAYOUT",
    "PITCH",
    "SIGN",
    "STUDENT",
    "WIDTH",
    "Area",
    "BoxRow",
    "Field",
    "sheet_pages",
]

LAYOUTS = {1: first.LAYOUT, 2: second.LAYOUT}
NEWEST_LAYOUT = max(LAYOUTS)


def sheet_pages(sheet: Sheet, paper: Paper) -> list[list[Field]]:
    """The fields on each page of this paper's answer sheet."""
    if not sheet.answer_sheet:
        return []
    return LAYOUTS[sheet.layout].pages(sheet, paper)
