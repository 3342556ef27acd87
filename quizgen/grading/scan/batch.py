"""Scan a batch of files into responses.csv and review.html."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.folder import changing, is_unfilled
from quizgen.exam.workers import Progress, Workers
from quizgen.grading.responses import Responses, read_responses
from quizgen.grading.scan import readings
from quizgen.grading.scan.entering import Clerk
from quizgen.grading.scan.readings import KNOWN, Scans
from quizgen.grading.scan.review import missing_students, open_cells, review_html
from quizgen.model.results import closed_parts
from quizgen.model.serial import to_json
from quizgen.writers.tables import RESPONSES, blank_responses, to_csv

_QUESTIONS_PER_PAGE = 3  # what a page costs, in the unit by which workers are started
_ENCODING_ADVICE = "Save it as CSV UTF-8."


@attrs.frozen
class Summary:
    """`fates` accounts for every page of this batch."""

    fates: Counter[str]
    open_cells: int
    missing: int


def scan(
    folder: str | Path,
    files: str | Path | Iterable[str | Path],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Read answer sheets, as `quizgen scan` does, and return the path of responses.csv."""
    paths = map(Path, [files] if isinstance(files, str | Path) else files)
    scan_files(Path(folder), paths, Workers(jobs, progress))
    return Path(folder, RESPONSES)


def scan_files(folder: Path, files: Iterable[Path], workers: Workers) -> Summary:
    if not all(map(find_spec, ("cv2", "pypdfium2", "zxingcpp"))):
        raise QuizgenError('Scanning needs the extra "scan". In quizgen\'s folder, run: pip install ".[scan]"')
    from quizgen.grading.scan.pages import read_page

    with changing(folder) as (stage, record):
        if not record.exam.sheet.answer_sheet:
            raise QuizgenError(f"The exam in {folder} has no answer sheet. Type the answers into {RESPONSES} instead.")
        pages = list(_pages(files))
        parts = record.columns()
        responses = folder / RESPONSES

        def read_table() -> Responses:
            if responses.exists():
                return read_responses(responses, parts, advice=_ENCODING_ADVICE)
            stage.write([(RESPONSES, blank_responses(record))])
            return read_responses(stage.root / RESPONSES, parts)

        read_table()  # to fail early
        scans = Scans.open(folder) if responses.exists() and not is_unfilled(responses) else Scans()
        known = [page_id for page_id, _ in pages if page_id in scans.pages]
        # Absolute, because a worker may have started in another directory.
        new = {page_id: (folder.absolute(), *place) for page_id, place in pages if page_id not in scans.pages}
        found = list(workers.map("Reading pages", read_page, list(new.values()), _QUESTIONS_PER_PAGE * len(new)))

        table = read_table()  # it may have been edited meanwhile
        clerk = Clerk(record, table, scans)
        fates = Counter(clerk.enter(page_id, page).fate for page_id, page in zip(new, found, strict=True))
        fates += Counter({KNOWN: len(pages) - len(new)})
        for page_id in known:
            clerk.restore(page_id)
        cells = open_cells(table, scans)
        missing = missing_students(table, closed_parts(parts), clerk.register)
        stage.write(
            [
                (RESPONSES, _saved(table)),
                ("review.html", review_html(record.exam.sheet.title, scans, cells, missing)),
                (readings.NAME, to_json(scans)),
            ]
        )
        stage.merge()
    return Summary(fates, len(cells), len(missing))


def _saved(table: Responses) -> bytes:
    """In the encoding that it came in, so that what was typed keeps its bytes even if that was guessed wrongly."""
    lines = [*table.above, table.headings, *(list(row.cells.values()) for row in table.rows)]
    if table.sheet.encoding in ("utf-8", "cp1252"):
        with suppress(UnicodeEncodeError):
            return to_csv(lines[0], lines[1:], table.sheet.encoding)
    return to_csv(lines[0], lines[1:], "utf-8-sig")


def _pages(files: Iterable[Path]) -> Iterator[tuple[str, tuple[Path, int]]]:
    from quizgen.grading.scan.images import count_pages

    total = 0
    for given in files:
        inside = sorted(given.glob("[!.]*")) if given.is_dir() else [given]
        if not (paths := [path.absolute() for path in inside if path.is_file()]):
            raise QuizgenError(f"{given}: no such file, or an empty folder. Name the scanned PDFs or images.")
        for path in paths:
            count = count_pages(path)
            if (total := total + count) > limits.MAX_SCANNED_PAGES:
                raise QuizgenError(f"{path}: that makes over {limits.MAX_SCANNED_PAGES:,} pages. Scan fewer at once.")
            with path.open("rb") as file:
                name = hashlib.file_digest(file, "sha256").hexdigest()[:20]
            yield from ((f"{name}-{index}", (path, index)) for index in range(count))
