"""Where marking stands, and what is left before grading."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import attrs

from quizgen.grading.scan import batch, readings
from quizgen.grading.scan.pending import Pending, pending
from quizgen.model.answer_sheet import STUDENT
from quizgen.model.answers import Open, Unreadable
from quizgen.studio.marking import scanning
from quizgen.studio.marking.desk import Desk, build_folder, file_in_build, open_desk
from quizgen.studio.marking.open_parts import OpenPart, open_parts
from quizgen.studio.marking.scripts import Script
from quizgen.studio.marking.step import blueprint, marking_page
from quizgen.studio.marking.uploads import MOST_FILES, SUFFIXES
from quizgen.studio.marking.wording import sentence, still_open
from quizgen.studio.pages import seen
from quizgen.studio.workspace import workspace

_FATES = {
    readings.READ: "with answers",
    readings.QUESTIONS: "with questions",
    readings.KNOWN: "scanned before",
}


@attrs.frozen
class Obstacle:
    """It stops grading, and is neither a doubt nor an unmarked part. One without a `script` is mended in the file."""

    script: Script | None
    message: str


@blueprint.get("/")
def index() -> str:
    seen([file_in_build(readings.NAME)])
    desk = open_desk()
    job = _latest_scan()
    parts = list(open_parts(desk))
    return marking_page(
        "overview.html",
        desk,
        left=_pending(desk),
        parts=parts,
        unseen=_unseen_answers(desk, parts),
        obstacles=list(_obstacles(desk)),
        answered=sum(script.is_answered for script in desk.scripts),
        fates=_in_words(Counter(page.fate for page in desk.scans.pages.values())),
        scan_job=job,
        latest_fates=_in_words(job.result.fates) if job and job.result else "",
        can_scan=batch.can_scan(),
        suffixes=SUFFIXES,
        most_gigabytes=scanning.MOST_BYTES // 10**9,
        most_files=MOST_FILES,
    )


def _pending(desk: Desk) -> Pending:
    """A written page that only waits for the doubt about its sheet's ID needs no question of its own."""
    left = pending(desk.clerk)
    queries = (desk.scans.queries[number - 1] for number in desk.open_doubts)
    unnamed = {query.page_id for query in queries if query.column == STUDENT}
    ownerless = {page_id: page for page_id, page in left.ownerless.items() if page.owner not in unnamed}
    return attrs.evolve(left, ownerless=ownerless)


def _unseen_answers(desk: Desk, parts: list[OpenPart]) -> dict[Script, list[str]]:
    """Those still to mark that no scan shows. None are missed if only the answer sheets were scanned."""
    if not any(page.crops for page in desk.scans.pages.values()):
        return {}
    unseen = defaultdict(list)
    for answer in (answer for part in parts for answer in part.waiting if answer.script.student):
        shown = {crop.part for page in desk.written_pages(answer.script) for crop in page.crops}
        if answer.column.name not in shown:
            unseen[answer.script].append(answer.column.name)
    return unseen


def _latest_scan() -> scanning.ScanJob | None:
    job = workspace().jobs.latest
    return job if isinstance(job, scanning.ScanJob) and job.folder == build_folder() else None


def _in_words(fates: Counter[str]) -> str:
    return ", ".join(f"{count} {_FATES.get(fate, fate)}" for fate, count in fates.items() if count)


def _obstacles(desk: Desk) -> Iterator[Obstacle]:
    register = desk.marker.register
    for row in filter(desk.marker.is_answered, desk.table.rows):
        try:
            register.paper(row.cells["version"])
        except Unreadable as error:
            yield Obstacle(None, f"Row {row.number} of responses.csv: {sentence(str(error))}")
    answered = [script for script in desk.scripts if script.is_answered]
    papers_of = Counter(register.key(script.student) for script in answered if script.student)
    for script in answered:
        if papers_of[register.key(script.student)] > 1:
            yield Obstacle(script, "This student has answers on more than one paper. Check the name on each sheet.")
        yield from (Obstacle(script, message) for message in dict.fromkeys(_problems(desk, script)))


def _problems(desk: Desk, script: Script) -> Iterator[str]:
    by_hand = {column.name for column in script.columns if isinstance(column.answer, Open)}
    queries = {f"?{number}" for number, waiting in desk.open_doubts.items() if waiting is script}
    for name, what in desk.marker.problems(script.row):
        cell = script.row.cells[name]
        if cell in queries or (name in by_hand and not cell):
            continue
        if cell.startswith("?"):
            yield still_open(name, cell)
        elif name != "student" and not script.has_closed_answers and not cell:
            yield "There are points, but no other answers. Scan the answer sheet, or type them in."
        else:
            yield sentence(what) if name == "student" else f"Part {name}: {sentence(what)}"
