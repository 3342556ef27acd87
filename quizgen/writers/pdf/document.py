"""The page itself: its size, the title block, the footer and the finished bytes."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import attrs
from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from quizgen.model.exam import Exam, Paper, Seat
from quizgen.model.labels import Labels, fill
from quizgen.render.boxes import Box, column, row, rule, space, spread, widened
from quizgen.render.drawing import MM
from quizgen.render.fonts import ROMAN, Typeface, font
from quizgen.render.prose import Setter
from quizgen.writers.pdf.pages import Block, paginate

TEXT_WIDTH, TOP, BOTTOM, FOOTER = 174 * MM, 16 * MM, 20 * MM, 15 * MM
LARGE_PRINT = 18 / 10.5
MUTED = "#505050"

rl_config.useA85 = 0  # its text encoding adds a quarter to every stream


@attrs.frozen
class Document:
    """Large print lays out a smaller page and magnifies it, so text and figures grow alike."""

    exam: Exam
    paper: Paper
    zoom: float = 1.0

    @property
    def labels(self) -> Labels:
        return self.exam.sheet.labels

    @property
    def text(self) -> Setter:
        return Setter(Typeface.of(self.exam.sheet.font, self.exam.assets), self.exam.assets)

    @property
    def seat(self) -> Seat:
        """The paper's seat, less a name or an ID that cannot be printed."""
        seat = self.paper.seat
        face = self.text.face
        name = seat.name if face.can_print(seat.name) else ""
        student_id = seat.student_id if face.can_print(seat.student_id) else ""
        return attrs.evolve(seat, name=name, student_id=student_id)

    @property
    def width(self) -> float:
        return TEXT_WIDTH / self.zoom

    def title_block(self, subtitle: str = "") -> Box:
        sheet, text, labels = self.exam.sheet, self.text, self.labels
        logo = text.image(sheet.logo, self.width).shrunk_to(self.width * 0.22, 18 * MM) if sheet.logo else space()
        room = self.width - 2 * logo.width - 8 * bool(sheet.logo)
        counts = [labels.for_questions(len(self.paper.questions)), labels.for_points(self.paper.points)]
        counts = [count.replace(" ", "\N{NO-BREAK SPACE}") for count in counts]
        lines = [
            text.but(size=12).plain(sheet.course, room, 0.5),
            text.but(size=18, style="b").plain(": ".join(filter(None, [sheet.title, subtitle])), room, 0.5),
            text.but(colour=MUTED).plain(" · ".join(filter(None, [sheet.date, sheet.duration, *counts])), room, 0.5),
        ]
        centre = column([widened(line, self.width - 2 * logo.width, 0.5) for line in lines if line.height], 1)
        return column([row([logo, centre], align="middle"), rule(self.width, 1.0)], 6)

    def to_bytes(self, blocks: Sequence[Block], detachable: Sequence[Box] = ()) -> bytes:
        """`detachable` pages follow on a sheet of their own when printed double-sided."""
        sheet = self.exam.sheet
        page_width, page_height = {"a4": A4, "letter": LETTER}[sheet.paper]
        pages = paginate(blocks, (page_height - TOP - BOTTOM) / self.zoom)
        if detachable and len(pages) % 2:
            note = self.text.but(size=9.5, style="i", colour=MUTED).plain(self.labels.blank_page, self.width)
            pages.append([(100 * MM, widened(note, self.width, 0.5))])
        pages += [[(0, page)] for page in detachable]
        file = BytesIO()
        font(ROMAN)
        settings: dict[str, Any] = {"invariant": True, "initialFontName": ROMAN, "lang": sheet.language}
        canvas = Canvas(file, (page_width, page_height), **settings)
        canvas.setTitle(sheet.title)
        canvas.setAuthor(sheet.course)
        canvas.setSubject("")
        canvas.setCreator("quizgen")
        left = (page_width - TEXT_WIDTH) / 2
        for number, page in enumerate(pages, start=1):
            self._footer(number, len(pages)).draw(canvas, left, FOOTER)
            canvas.addLiteral(f"{self.zoom:.4f} 0 0 {self.zoom:.4f} {left:.2f} {page_height - TOP:.2f} cm")
            for down, box in page:
                box.draw(canvas, 0, -down)
            canvas.showPage()
        canvas.save()
        return file.getvalue()

    def _footer(self, page: int, pages: int) -> Box:
        small = self.text.but(size=8.5 * min(self.zoom, 1.3), colour=MUTED)
        whose = self.seat.caption or self.exam.sheet.title
        version = row([small.plain(self.labels.version), small.but(style="b").plain(self.paper.code)], 3)
        side = (TEXT_WIDTH - version.width) / 2
        while (owner := small.plain(whose)).width > 1.3 * side:
            whose = whose[: -2 - len(whose) // 10].rstrip() + "…"
        left = row([widened(owner.shrunk_to(side - 8), side), version])
        right = small.plain(fill(self.labels.page, page=page, pages=pages)).shrunk_to(side - 8)
        return column([rule(TEXT_WIDTH, 0.3, MUTED), spread(left, right, TEXT_WIDTH)], 2)
