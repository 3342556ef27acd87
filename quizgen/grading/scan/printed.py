"""What the printer put on a sheet, drawn again from the record."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from io import BytesIO

import attrs
import cv2
import numpy as np
import pypdfium2
from reportlab.pdfgen.canvas import Canvas

from quizgen.grading.scan.cleaning import Darkness
from quizgen.grading.scan.locate import MARGIN, Frame
from quizgen.model.answer_sheet import Field
from quizgen.render.boxes import Box
from quizgen.render.drawing import MM as POINTS_PER_MM
from quizgen.writers.pdf.answer_sheet import printed_fields
from quizgen.writers.pdf.document import Document

# Darkness.
_PRINTED = 0.25
_USUAL_FRAME = 0.3


@attrs.frozen
class Form:
    """A blank page of the sheet. `distance` is each pixel's from the print, and `outlines` are for aligning."""

    frame: Frame
    darkness: Darkness
    distance: Darkness
    outlines: Darkness


@attrs.frozen
class _Page:
    """Equal to any page that is printed alike, as those of most papers of an exam are."""

    looks: Hashable
    document: Document = attrs.field(eq=False)
    fields: Sequence[Field] = attrs.field(eq=False)


def blank_form(document: Document, fields: Sequence[Field]) -> Form:
    sheet = document.exam.sheet
    places = tuple(attrs.evolve(field, answer=None) for field in fields)
    return _form(_Page((sheet, document.exam.assets.get(sheet.font), places), document, fields))


@lru_cache(maxsize=4)
def _form(page: _Page) -> Form:
    frame = Frame(page.fields[0].zoom)
    darkness = rendered(printed_fields(page.document, page.fields), frame.size, frame.scale, MARGIN)
    distance = cv2.distanceTransform((darkness < _PRINTED).view(np.uint8), cv2.DIST_L2, 3)
    return Form(frame, darkness, distance, outlines(cv2.GaussianBlur(darkness, (0, 0), 0.8)))


def outlines(darkness: Darkness) -> Darkness:
    """Thin lines and the edges of filled boxes, none darker than a frame, so that marks do not pull frames aside."""
    grey = cv2.convertScaleAbs(darkness, alpha=255)
    lines = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))
    filled = cv2.morphologyEx(grey - lines, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    return np.asarray(np.minimum(cv2.add(lines, filled >> 1), round(255 * _USUAL_FRAME)), np.float32)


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
