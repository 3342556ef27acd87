"""What a page of an answer sheet says."""

import attrs
import numpy as np

from quizgen.errors import phrased
from quizgen.grading.identify import Register
from quizgen.grading.scan.aligning import aligned
from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.fields import Verdict, read_field
from quizgen.grading.scan.findings import Findings
from quizgen.grading.scan.images import jpeg
from quizgen.grading.scan.locate import MM, Frame, Located
from quizgen.grading.scan.printed import blank_form
from quizgen.grading.scan.readings import Cell, Reading
from quizgen.model import answer_sheet as layout
from quizgen.model.answer_sheet import STUDENT, Area, Field
from quizgen.model.results import NO_ANSWER
from quizgen.writers.pdf.document import Document

_HEADING = Area(0, -1, layout.WIDTH, 26)
_WHOLE = Area(0, 0, layout.WIDTH, layout.HEIGHT).grown(10)
_PICTURE_SIDE = 800


def read_answers(
    reading: Reading, located: Located, document: Document, fields: list[Field], register: Register, stark: bool
) -> Reading:
    form = blank_form(document, fields)
    frame = form.frame
    sheet = aligned(located.flat(frame), form)
    found = Findings(sheet, form, fields, stark)
    cells = {STUDENT: Cell(document.paper.seat.student_id)}
    for field in fields:
        verdict = read_field(found, field)
        if field.answer is None:
            verdict = _student(verdict, field, register)
        if verdict.doubt:
            around = field.area.grown(2.5 * field.zoom)
            for blot in found.blots[field.name]:
                around = around.joined(blot.area.grown(1))
            picture = _picture(sheet, around, frame)
            cells[field.name] = Cell("", verdict.doubt, picture, verdict.answer, verdict.blames_scan)
        else:
            cells[field.name] = Cell(verdict.answer)
    reading = attrs.evolve(reading, cells=cells)
    if not cells[STUDENT].value:
        name = jpeg(located.picture(_HEADING, MM / 2), _PICTURE_SIDE)
        reading = attrs.evolve(reading, picture=name)
    if found.elsewhere:
        problem = "Its boxes were read, but something is written away from them."
        return attrs.evolve(reading, problem=problem, picture=jpeg(located.picture(_WHOLE, MM / 2), 1000))
    return reading


def _student(verdict: Verdict, grid: Field, register: Register) -> Verdict:
    if verdict.answer == NO_ANSWER:
        return Verdict("", "No ID is marked.")
    seat = register.student(verdict.answer)
    if seat or verdict.doubt:
        return Verdict(seat.student_id if seat else verdict.answer, verdict.doubt)
    if register.roster:
        roster = phrased("roster", studio="class list")
        return Verdict(verdict.answer, f"The ID {verdict.answer} is not on the {roster}.")
    if len(verdict.answer) < len(grid.lines):
        return Verdict(verdict.answer, f"The ID {verdict.answer} has fewer than {len(grid.lines)} digits.")
    return verdict


def _picture(sheet: Darkness, area: Area, frame: Frame) -> bytes:
    # Brightness is squared, so that a faint mark shows.
    return jpeg((255 * (1 - sheet[frame.window(area)]) ** 2).astype(np.uint8), _PICTURE_SIDE)
