"""What a piece of source relies on: packages, fonts, and files beside the paper."""

import hashlib
import re
from io import BytesIO
from typing import Any

import attrs
from reportlab.pdfgen.canvas import Canvas

from quizgen.render.drawing import Drawing
from quizgen.render.fonts import ROMAN, font
from quizgen.render.to_pdf import draw
from quizgen.writers.latex.symbols import PACKAGES

_COMMAND = re.compile(r"\\[A-Za-z]+")


@attrs.define
class Needs:
    """`fonts` has the file of each font by its command, and `foreign` the characters that are set in them."""

    packages: set[str] = attrs.field(factory=set)
    files: dict[str, bytes] = attrs.field(factory=dict)
    fonts: dict[str, str] = attrs.field(factory=dict)
    foreign: set[str] = attrs.field(factory=set)

    def include(self, other: "Needs") -> None:
        self.packages |= other.packages
        self.files |= other.files
        self.fonts |= other.fonts
        self.foreign |= other.foreign

    def add_formula(self, tex: str) -> None:
        self.packages.add("amsmath")
        self.packages.update(PACKAGES[command] for command in _COMMAND.findall(tex) if command in PACKAGES)

    def graphic(self, name: str, content: bytes, options: str = "") -> str:
        """The command that prints a file. Its `name` must be quizgen's choice, and never a user's."""
        path = f"figures/{name}"
        self.packages.add("graphicx")
        self.files[path] = content
        return rf"\includegraphics[{options}]{{{path}}}" if options else rf"\includegraphics{{{path}}}"


def named_by_content(kind: str, content: bytes, suffix: str) -> str:
    """Papers share such a file."""
    return f"{kind}-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}"


def pdf_of(drawing: Drawing, zoom: float = 1.0) -> bytes:
    """One page of the drawing's size, with a point to spare for strokes on its edge."""
    file = BytesIO()
    font(ROMAN)  # which registers it
    settings: dict[str, Any] = {"invariant": True, "initialFontName": ROMAN}
    canvas = Canvas(file, (drawing.width * zoom + 2, drawing.height * zoom + 2), **settings)
    canvas.addLiteral(f"{zoom:.4f} 0 0 {zoom:.4f} 1 1 cm")
    draw(canvas, drawing.items)
    canvas.showPage()
    canvas.save()
    return file.getvalue()
