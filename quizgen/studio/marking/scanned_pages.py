"""One student's scanned pages, as an appeal needs them."""

from functools import lru_cache
from pathlib import Path

import attrs
import flask
from werkzeug.exceptions import NotFound

from quizgen.engine.lock import engine_lock
from quizgen.exam.notices import counted
from quizgen.grading.scan import batch
from quizgen.grading.scan.readings import Reading
from quizgen.grading.scan.sources import file_id, place_of
from quizgen.model.answers import Open
from quizgen.model.results import NO_ANSWER, Column, spelt
from quizgen.studio.marking.desk import Desk, file_in_build, open_desk, shelf
from quizgen.studio.marking.open_parts import WrittenAnswer
from quizgen.studio.marking.scripts import Script
from quizgen.studio.marking.step import blueprint, marking_page, named_script
from quizgen.studio.marking.uploads import FOLDER, MOST_FILES
from quizgen.studio.workspace import workspace

_LONG_SIDE = 2000  # pixels: about 170 dpi, at which a pencil mark still shows


@attrs.frozen
class ScannedPage:
    """Unless its file `is_kept` in the exam's folder, there are only the pictures that were cut from it."""

    id: str
    reading: Reading
    is_kept: bool


@blueprint.get("/scans")
def scans_of() -> str:
    """The student's ID is enough; a `version` names one of their papers."""
    desk = open_desk()
    script = _script_asked_for(desk)
    pages = [
        ScannedPage(page_id, page, is_kept=batch.can_scan() and _kept_file(page_id, page) is not None)
        for page_id, page in desk.pages_of(script).items()
    ]
    pages.sort(key=lambda page: (bool(page.reading.pagination), page.reading.page))
    return marking_page("scans_of.html", desk, script=script, pages=pages, entry_in_words=_entry_in_words)


@blueprint.get("/scans/page")
def whole_page() -> flask.Response:
    page_id = flask.request.args.get("page", "")
    page = shelf().scans().pages.get(page_id)
    path = _kept_file(page_id, page) if page and batch.can_scan() else None
    if path is None:
        raise NotFound("That page is no longer among the scans.")
    # These need the extra "scan".
    from quizgen.grading.scan.codes import upright
    from quizgen.grading.scan.images import UnreadablePage, jpeg, load_page

    _, index = place_of(page_id)
    try:
        with engine_lock:  # pdfium serves one thread at a time
            pixels, _ = load_page(path, index)
    except UnreadablePage as error:
        raise NotFound(str(error)) from error
    response = flask.Response(jpeg(upright(pixels), _LONG_SIDE), mimetype="image/jpeg")
    response.headers["Cache-Control"] = "private, max-age=3600"  # its address holds a hash of the scan
    return response


def _script_asked_for(desk: Desk) -> Script:
    """Someone who sat a spare paper also has the blank row of their own."""
    named = named_script()
    key = desk.marker.register.key
    theirs = [script for script in desk.scripts if script.key == named]
    theirs = theirs or [each for each in desk.scripts if each.student and key(each.student) == key(named.student)]
    if not theirs:
        raise NotFound("No paper of that student has been scanned or typed in here.")
    return max(theirs, key=lambda script: (script.is_answered, len(desk.pages_of(script))))


def _entry_in_words(desk: Desk, script: Script, column: Column) -> str:
    cell = script.cell(column)
    if cell == NO_ANSWER:
        return "no answer"
    if not cell or cell.startswith("?"):
        return "nothing yet"
    if isinstance(column.answer, Open) and (mark := WrittenAnswer(desk, script, column).mark):
        return f"{spelt(mark.points)} of {counted(mark.most, 'point')}"
    return cell


def _kept_file(page_id: str, page: Reading) -> Path | None:
    """Known by its content, so that another file of the same name never shows somebody else's page."""
    wanted, _ = place_of(page_id)
    kept = file_in_build(FOLDER).glob("[!.]*")
    likeliest_first = sorted(kept, key=lambda path: not page.source.startswith(path.name))
    for path in likeliest_first:
        is_own_file = path.is_file() and path.resolve().is_relative_to(workspace().root)
        if is_own_file and _file_id(path, path.stat().st_mtime_ns) == wanted:
            return path
    return None


@lru_cache(maxsize=2 * MOST_FILES)
def _file_id(path: Path, modified: int) -> str:
    """`modified` is part of the cache key."""
    return file_id(path)
