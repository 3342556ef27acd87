"""What one scanned page is, and what it says."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import attrs
import cv2

from quizgen.errors import phrased
from quizgen.grading.identify import Register
from quizgen.grading.scan.answer_pages import read_answers
from quizgen.grading.scan.cleaning import is_blank, without_streaks
from quizgen.grading.scan.codes import Code, code_in_poor_picture, codes_in, codes_in_corners
from quizgen.grading.scan.footers import page_by_title, paper_by_footer
from quizgen.grading.scan.images import Pixels, UnreadablePage, jpeg, load_page
from quizgen.grading.scan.locate import Located, NoCorners, locate
from quizgen.grading.scan.question_pages import crops_of
from quizgen.grading.scan.readings import BLANK, QUESTIONS, READ, UNMARKED, UNREADABLE, Crop, Reading
from quizgen.model.answer_sheet import LAYOUTS, sheet_pages
from quizgen.model.page_identity import FORMAT, PageIdentity, PageMap, page_map_file
from quizgen.model.record import INDEX, Listed, Record, read_stored
from quizgen.writers.files import File
from quizgen.writers.pdf.document import Document

_THUMBNAIL = 700


def read_page(folder: Path, page_id: str, path: Path, index: int) -> tuple[Reading, list[File]]:
    """The reading, and the pictures of any hand-marked parts."""
    cv2.setNumThreads(1)  # pages are read side by side instead
    source = f"{path.name}, page {index + 1}"
    try:
        pixels, stark = load_page(path, index)
    except UnreadablePage as error:
        return Reading(source, UNREADABLE, str(error)), []
    record, register = _exam_in(folder, (folder / INDEX).stat().st_mtime_ns)
    page = _Page(record, register, page_id, source, without_streaks(pixels), stark)
    try:
        return page.read()
    except UnreadablePage as error:
        if isinstance(error, NoCorners) and record.exam.sheet.layout == 1:
            # The question pages of this layout have nothing to be known by.
            return Reading(source, UNMARKED, picture=jpeg(pixels, _THUMBNAIL // 3)), []
        return Reading(source, UNREADABLE, str(error), jpeg(pixels, _THUMBNAIL)), []


@lru_cache(maxsize=1)
def _exam_in(folder: Path, modified: int) -> tuple[Record, Register]:
    """Opened once by each worker. `modified` is part of the cache key, since workers outlive a batch."""
    record = Record.open(folder)
    return record, Register(record.index)


@attrs.frozen
class _Page:
    record: Record
    register: Register
    page_id: str
    source: str
    pixels: Pixels
    stark: bool

    def read(self) -> tuple[Reading, list[File]]:
        codes = codes_in(self.pixels)
        if codes and all(code.identity.pagination for code in codes):
            return self._questions(codes)
        if not codes and is_blank(self.pixels):
            return Reading(self.source, BLANK), []
        try:
            located = locate(self.pixels)
        except NoCorners as error:
            if small := [code for code in codes_in_corners(self.pixels) if code.identity.pagination]:
                return self._questions(small)
            if codes:
                sheet = f"answer sheet {codes[0].identity.page} of {self._listed(codes[0].identity).code}"
                raise UnreadablePage(f"It is {sheet}, but lacks its corner marks. Scan all of it again.") from error
            raise
        return self._answers(located), []

    def _listed(self, identity: PageIdentity) -> Listed:
        listed = self.register.find_paper(identity.code)
        if not listed or identity.layout not in LAYOUTS:
            raise _foreign()
        return listed

    def _questions(self, codes: Sequence[Code]) -> tuple[Reading, list[File]]:
        identity = codes[0].identity
        if any(code.identity != identity for code in codes):
            raise UnreadablePage("It shows more than one page. Scan them one at a time.")
        listed = self._listed(identity)
        path = self.record.path(page_map_file(listed.code, identity.pagination))
        if not path.exists():
            raise _foreign()
        page_map = read_stored(path, PageMap, FORMAT)
        if len(codes) == 1 and any(place.page == identity.page for place in page_map.places):
            closer = [code for code in codes_in_corners(self.pixels) if code.identity == identity]
            codes = closer if len(closer) > 1 else codes
        crops = []
        files = []
        for part, area, picture in crops_of(self.pixels, codes, page_map):
            name = f"crops/{part}/{listed.code}-{self.page_id}.jpg"
            crops.append(Crop(part, name, area))
            files.append((name, picture))
        reading = Reading(self.source, QUESTIONS, code=listed.code, page=identity.page, layout=identity.layout)
        return attrs.evolve(reading, pagination=identity.pagination, crops=tuple(crops)), files

    def _answers(self, located: Located) -> Reading:
        identity = _identity_by_code(located) or self._identity_by_words(located)
        listed = self._listed(identity)
        # The same exam, built again by a later quizgen, has the same papers but may have a newer layout.
        document = self._document(listed, identity.layout)
        pages = sheet_pages(document.exam.sheet, document.paper)
        if identity.page > len(pages):
            raise _foreign()
        reading = Reading(self.source, READ, code=listed.code, page=identity.page, layout=identity.layout)
        return read_answers(reading, located, document, pages[identity.page - 1], self.register, self.stark)

    def _document(self, listed: Listed, layout: int) -> Document:
        exam = self.record.exam.in_language(listed.seat.language)
        return Document(attrs.evolve(exam, sheet=attrs.evolve(exam.sheet, layout=layout)), self.record.paper(listed))

    def _identity_by_words(self, located: Located) -> PageIdentity:
        layout = self.record.exam.sheet.layout
        if listed := paper_by_footer(located, self.record):
            document = self._document(listed, layout)
            count = len(sheet_pages(document.exam.sheet, document.paper))
            if page := 1 if count <= 1 else page_by_title(located, document, count):
                return PageIdentity(layout, listed.code, page)
        fix = phrased(
            "Scan it again, or type its answers into responses.csv.", studio="Scan it again, or type in its answers."
        )
        raise UnreadablePage(f"Its QR code cannot be read. {fix}")


def _foreign() -> UnreadablePage:
    fix = phrased("Scan it into that folder.", studio="Choose that built exam, and scan it there.")
    return UnreadablePage(f"It belongs to another exam or build. {fix}")


def _identity_by_code(located: Located) -> PageIdentity | None:
    for area in dict.fromkeys(area for layout in LAYOUTS.values() for area in layout.codes):
        code = code_in_poor_picture(located.picture(area.grown(4)))
        if code and not code.identity.pagination:
            return code.identity
    return None
