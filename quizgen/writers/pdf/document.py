"""The page itself: its size, the title block, the footer and the finished bytes."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import attrs
from reportlab import rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from quizgen.model import page_identity
from quizgen.model.answer_sheet import Area
from quizgen.model.exam import Exam, Paper, Seat
from quizgen.model.labels import Labels, fill
from quizgen.model.office import minutes_in
from quizgen.model.page_identity import PageIdentity, PageMap
from quizgen.render.boxes import Box, column, row, rule, space, spread, widened
from quizgen.render.drawing import MM
from quizgen.render.fonts import ROMAN, Typeface, font
from quizgen.render.prose import Setter
from quizgen.writers.pdf.codes import qr_modules, square_of
from quizgen.writers.pdf.pages import Block, Page, paginate
from quizgen.writers.pdf.places import places_on

TEXT_WIDTH = 174 * MM
TOP = 16 * MM
BOTTOM = 20 * MM
FOOTER = 15 * MM
LARGE_PRINT = 18 / 10.5
# In large print, a figure takes the first of these with which it fits a page together with its stem.
SMALLER_ZOOMS = (1.5, 1.25)
TALLEST_FIGURE = 195 * MM
MUTED = "#505050"
_CODE_SIDE = 10.5  # in mm: three pixels to a module at 150 dpi
_CODE_INSET = 5.5  # in mm: office printers reach to about 4.5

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

    @property
    def duration(self) -> str:
        """For the title. A paper with extra time states its own total instead, wherever that can be worked out."""
        usual = self.exam.sheet.duration
        return "" if self.paper.seat.extra_time and minutes_in(usual) else usual

    def title_block(self, subtitle: str = "", points: float | None = None) -> Box:
        """`points` replaces the paper's own, as after a part was made void."""
        sheet = self.exam.sheet
        text = self.text
        labels = self.labels
        logo = space()
        room = self.width
        if sheet.logo:
            logo = text.image(sheet.logo, self.width).shrunk_to(self.width * 0.22, 18 * MM)
            room = self.width - 2 * logo.width - 8  # as much on the right, to keep the title centred
        most = self.paper.points if points is None else points
        counts = [labels.for_questions(len(self.paper.questions)), labels.for_points(most)]
        counts = [count.replace(" ", "\N{NO-BREAK SPACE}") for count in counts]
        between = " – " if ":" in sheet.title else f"{labels.colon} "
        title = between.join(filter(None, [sheet.title, subtitle]))
        lines = [
            text.but(size=12).plain(sheet.course, room, 0.5),
            text.but(size=18, style="b").plain(title, room, 0.5),
            text.but(colour=MUTED).plain(" · ".join(filter(None, [sheet.date, self.duration, *counts])), room, 0.5),
        ]
        centre = column([widened(line, self.width - 2 * logo.width, 0.5) for line in lines if line.height], 1)
        return column([row([logo, centre], align="middle"), rule(self.width, 1.0)], 6)

    @property
    def page_size(self) -> tuple[float, float]:
        return {"a4": A4, "letter": LETTER}[self.exam.sheet.paper]

    @property
    def left(self) -> float:
        return (self.page_size[0] - TEXT_WIDTH) / 2

    def to_bytes(self, blocks: Sequence[Block]) -> bytes:
        return self.printed(self.paginated(blocks))

    def paginated(self, blocks: Sequence[Block]) -> list[Page]:
        return paginate(blocks, (self.page_size[1] - TOP - BOTTOM) / self.zoom)

    def in_whole_sheets(self, pages: Sequence[Page]) -> list[Page]:
        """With a blank page if need be, so that what follows starts a fresh sheet when printed double-sided."""
        if len(pages) % 2 == 0:
            return list(pages)
        note = self.text.but(size=9.5, style="i", colour=MUTED).plain(self.labels.blank_page, self.width)
        return [*pages, [(100 * MM / self.zoom, widened(note, self.width, 0.5))]]

    def page_map(self, pages: Sequence[Page], cover: int = 0) -> PageMap | None:
        """Question pages get an identity if the exam is to be scanned, except in the first layout."""
        if not self.exam.sheet.answer_sheet or self.exam.sheet.layout == 1:
            return None
        width, height = (round(side / MM, 1) for side in self.page_size)
        far = _CODE_INSET + _CODE_SIDE
        # In opposite corners, so that a staple, a fold or a cut edge leaves one, and the two fix the page's skew.
        codes = (
            Area(width - far, _CODE_INSET, _CODE_SIDE, _CODE_SIDE),
            Area(_CODE_INSET, height - far, _CODE_SIDE, _CODE_SIDE),
        )
        places = tuple(places_on(pages, self.left, TOP, self.zoom))
        return PageMap(page_identity.FORMAT, Area(0, 0, width, height), codes, len(pages), places, cover)

    def printed(self, pages: Sequence[Page], detachable: Sequence[Box] = (), page_map: PageMap | None = None) -> bytes:
        """`detachable` pages are drawn at their own size, and start a fresh sheet when printed double-sided."""
        sheet = self.exam.sheet
        if detachable:
            pages = self.in_whole_sheets(pages)
        file = BytesIO()
        font(ROMAN)  # which registers it
        settings: dict[str, Any] = {"invariant": True, "initialFontName": ROMAN, "lang": sheet.language}
        canvas = Canvas(file, self.page_size, **settings)
        canvas.setTitle(sheet.title)
        canvas.setAuthor(sheet.course)
        canvas.setSubject("")
        canvas.setCreator("quizgen")
        top = self.page_size[1] - TOP
        count = len(pages) + len(detachable)
        for number, page in enumerate(pages, start=1):
            self._footer(number, count).draw(canvas, self.left, FOOTER)
            if page_map:
                self._identify(canvas, number, page_map)
            canvas.addLiteral(f"{self.zoom:.4f} 0 0 {self.zoom:.4f} {self.left:.2f} {top:.2f} cm")
            for down, box in page:
                box.draw(canvas, 0, -down)
            canvas.showPage()
        for number, box in enumerate(detachable, start=len(pages) + 1):
            self._footer(number, count).draw(canvas, self.left, FOOTER)
            box.draw(canvas, self.left, top)
            canvas.showPage()
        canvas.save()
        return file.getvalue()

    def version_line(self) -> Box:
        """The middle of the footer."""
        small = self._footer_text
        return row([small.plain(self.labels.version), small.but(style="b").plain(self.paper.code)], 3)

    @property
    def _footer_text(self) -> Setter:
        return self.text.but(size=8.5 * min(self.zoom, 1.3), colour=MUTED)

    def _identify(self, canvas: Canvas, number: int, page_map: PageMap) -> None:
        identity = PageIdentity(self.exam.sheet.layout, self.paper.code, number, page_map.pagination)
        code = square_of(qr_modules(identity.text, sturdy=False), _CODE_SIDE * MM)
        for area in page_map.codes:
            code.draw(canvas, area.x * MM, self.page_size[1] - area.y * MM)

    def _owner(self, widest: float) -> Box:
        """Whose paper it is, or else its title, cut short by a tenth at a time."""
        whose = self.seat.caption or self.exam.sheet.title
        while (line := self._footer_text.plain(whose)).width > widest:
            whose = whose[: -2 - len(whose) // 10].rstrip() + "…"
        return line

    def _footer(self, page: int, pages: int) -> Box:
        small = self._footer_text
        version = self.version_line()
        side = (TEXT_WIDTH - version.width) / 2
        owner = self._owner(1.3 * side)  # what is only a little too wide is set smaller
        left = row([widened(owner.shrunk_to(side - 8), side), version])
        right = small.plain(fill(self.labels.page, page=page, pages=pages)).shrunk_to(side - 8)
        return column([rule(TEXT_WIDTH, 0.3, MUTED), spread(left, right, TEXT_WIDTH)], 2)
