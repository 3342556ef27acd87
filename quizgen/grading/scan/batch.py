"""Scan a batch of files into responses.csv and review.html."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.folder import Staging, changing, is_unfilled
from quizgen.exam.workers import Progress, Workers
from quizgen.grading.own_table import lines_of, open_own_table
from quizgen.grading.responses import Responses
from quizgen.grading.scan import crops, readings
from quizgen.grading.scan.entering import Clerk
from quizgen.grading.scan.pending import Pending, pending
from quizgen.grading.scan.readings import KNOWN, Reading, Scans
from quizgen.grading.scan.review import review_file
from quizgen.grading.scan.settling import read_decisions, settle
from quizgen.grading.scan.sources import named_files, pages_in, with_home
from quizgen.model.serial import to_json
from quizgen.writers.files import File
from quizgen.writers.tables import RESPONSES, to_csv

_QUESTIONS_PER_PAGE = 5  # what a page costs, in the unit by which workers are started
_REFUSAL = "Nothing was entered."


@attrs.frozen
class Summary:
    """`fates` accounts for every page of this batch, and `settled` counts the cells that decisions filled.

    `replaced` is responses.csv as it was just before the pages were entered, if there was one.
    """

    folder: Path
    fates: Counter[str]
    settled: int
    pending: Pending
    replaced: bytes | None


def scan(
    folder: str | Path,
    files: str | Path | Iterable[str | Path] = (),
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Read scanned pages and saved decisions, as `quizgen scan` does, and return the path of responses.csv."""
    paths = map(Path, [files] if isinstance(files, str | Path) else files)
    return scan_files(Path(folder), paths, Workers(jobs, progress)).folder / RESPONSES


def can_scan() -> bool:
    """Whether the extra "scan" is installed."""
    return all(map(find_spec, ("cv2", "pillow_heif", "zxingcpp")))


def scan_files(folder: Path, named: Iterable[Path], workers: Workers) -> Summary:
    if not can_scan():
        raise QuizgenError('Scanning needs the extra "scan". In quizgen\'s folder, run: pip install ".[scan]"')
    folder = with_home(folder)
    with changing(folder) as (stage, record):
        if not record.exam.sheet.answer_sheet:
            raise QuizgenError(f"The exam in {folder} has no answer sheet. Type the answers into {RESPONSES} instead.")
        files = list(named_files(named))
        decisions = {path: read_decisions(path) for path in files if path.suffix.lower() == ".json"}
        pages = list(pages_in(path for path in files if path not in decisions))
        open_own_table(stage, record, _REFUSAL)  # to fail early
        responses = folder / RESPONSES
        earlier = Scans.open(folder) if responses.exists() else Scans()
        # A blank table means a fresh start, unless nothing that was scanned had anything to put in it.
        scans = Scans() if any(page.cells for page in earlier.pages.values()) and is_unfilled(responses) else earlier
        known = [page_id for page_id, _, _ in pages if page_id in scans.pages]
        stack = _read(stage, [page for page in pages if page[0] not in scans.pages], workers)

        replaced = responses.read_bytes() if responses.exists() else None
        table = open_own_table(stage, record, _REFUSAL)  # it may have been edited meanwhile
        clerk = Clerk(record, table, scans)
        settled = sum(settle(clerk, given, path.name) for path, given in decisions.items())
        clerk.join_rows()
        clerk.enter(stack)
        for page_id in known:
            clerk.restore(page_id)
        fates = Counter(scans.pages[page_id].fate for page_id in stack) + Counter({KNOWN: len(pages) - len(stack)})
        left = pending(clerk)
        stage.write([(RESPONSES, _saved(clerk.table)), (readings.NAME, to_json(scans)), *_overviews(clerk, left)])
        workers.announce("Saving")
        stage.merge()
    return Summary(folder, fates, settled, left, replaced)


def _overviews(clerk: Clerk, left: Pending) -> list[File]:
    files = [review_file(clerk, left)]
    index = crops.crop_index(clerk)
    if index.crops or clerk.record.path(crops.NAME).exists():
        files.append((crops.NAME, to_json(index)))
    return files


def _read(stage: Staging, pages: Sequence[tuple[str, Path, int]], workers: Workers) -> dict[str, Reading]:
    from quizgen.grading.scan.pages import read_page

    # Absolute, because a worker may have started in another directory.
    jobs = {page_id: (stage.folder.absolute(), page_id, path, index) for page_id, path, index in pages}
    results = workers.map("Reading pages", read_page, list(jobs.values()), _QUESTIONS_PER_PAGE * len(jobs))
    stack = {}
    for page_id, (reading, pictures) in zip(jobs, results, strict=True):
        stack[page_id] = reading
        stage.write(pictures)
    return stack


def _saved(table: Responses) -> bytes:
    """In the encoding that it came in, so that what was typed keeps its bytes even if that was guessed wrongly."""
    first, *others = lines_of(table)
    if table.sheet.encoding in ("utf-8", "cp1252"):
        with suppress(UnicodeEncodeError):
            return to_csv(first, others, table.sheet.encoding)
    return to_csv(first, others, "utf-8-sig")
