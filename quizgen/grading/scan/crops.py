"""crops/index.json: whose answer each picture of a hand-marked part shows."""

from collections.abc import Iterator
from functools import cache

import attrs

from quizgen.grading.scan.entering import Clerk
from quizgen.model.answer_sheet import Area
from quizgen.model.results import columns

FORMAT = 1
NAME = "crops/index.json"


@attrs.frozen
class ListedCrop:
    """`part` is numbered as on the student's paper, and `item` as in the exam file. `student` is empty if unknown.

    An answer that runs over a page break has a crop for each `page`, and a page that was scanned twice has two.
    """

    student: str
    version: str
    part: str
    item: str
    page: int
    file: str
    source: str
    area: Area


@attrs.frozen
class CropIndex:
    format: int
    crops: tuple[ListedCrop, ...]


def crop_index(clerk: Clerk) -> CropIndex:
    crops = sorted(_listed(clerk), key=lambda crop: (crop.item, crop.student, crop.version, crop.page))
    return CropIndex(FORMAT, tuple(crops))


def _listed(clerk: Clerk) -> Iterator[ListedCrop]:
    @cache
    def items(code: str) -> dict[str, str]:
        return {column.name: column.item for column in columns(clerk.record.paper(clerk.register.paper(code)))}

    for page in clerk.scans.pages.values():
        for crop in page.crops:
            item = items(page.code)[crop.part]
            student = clerk.student_of(page)
            yield ListedCrop(student, page.code, crop.part, item, page.page, crop.file, page.source, crop.area)
