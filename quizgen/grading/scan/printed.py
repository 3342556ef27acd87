"""What the printer put on a sheet, drawn again from the record."""

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from io import BytesIO

import attrs
import cv2
import numpy as np
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.locate import MARGIN, Frame
from quizgen.model.answer_sheet import Area, Field
from quizgen.render.boxes import Box
from quizgen.render.drawing import MM as POINTS_PER_MM
from quizgen.writers.pdf.answer_sheet import printed_fields
from quizgen.writers.pdf.document import Document

FORMS_KEPT = 4
_PRINTED = 0.25  # darkness


@attrs.frozen(eq=False)
class Form:
    """A blank page of the sheet. Its `fields` have no answers, and `distance` is each pixel's from the print.

    Many scans share one form, so whatever follows from it alone is worked out once and cached.
    """

    frame: Frame
    fields: tuple[Field, ...]
    darkness: Darkness
    distance: Darkness

    @cached_property
    def boxes(self) -> list[Area]:
        """Those that can be marked."""
        return [box for field in self.fields for line in field.lines for box in line.boxes()]

    @cached_property
    def framed(self) -> list[Area]:
        """Those, and each field's box "Change"."""
        return self.boxes + [field.change for field in self.fields]


@attrs.frozen
class _Page:
    """Equal to any page that is printed alike, as those of most papers of an exam are."""

    looks: Hashable
    places: tuple[Field, ...]
    document: Document = attrs.field(eq=False)
    fields: Sequence[Field] = attrs.field(eq=False)


def blank_form(document: Document, fields: Sequence[Field]) -> Form:
    sheet = document.exam.sheet
    places = tuple(attrs.evolve(field, answer=None) for field in fields)
    return _form(_Page((sheet, document.exam.assets.get(sheet.font)), places, document, fields))


@lru_cache(maxsize=FORMS_KEPT)
def _form(page: _Page) -> Form:
    frame = Frame(page.fields[0].zoom)
    darkness = rendered(printed_fields(page.document, page.fields), frame.size, frame.scale, MARGIN)
    distance = cv2.distanceTransform((darkness < _PRINTED).view(np.uint8), cv2.DIST_L2, 3)
    return Form(frame, page.places, darkness, distance)


def rendered(box: Box, size: tuple[int, int], scale: float, margin: int = 0) -> Darkness:
    """The box in a picture of `size`, at `scale` pixels to the millimetre and `margin` pixels from the corner."""
    width, height = size
    file = BytesIO()
    canvas = Canvas(file, size, pageCompression=0)
    canvas.translate(margin, height - margin)
    canvas.scale(scale / POINTS_PER_MM, scale / POINTS_PER_MM)
    box.draw(canvas, 0, 0)
    canvas.save()
    with pypdfium2.PdfDocument(file.getvalue()) as pdf:
        grey = pdf[0].render(scale=1, grayscale=True).to_numpy().reshape(height, width)
        return np.asarray((255 - grey) * np.float32(1 / 255), np.float32)
