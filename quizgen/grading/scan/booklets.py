"""Tell which pages of unnamed papers belong together. Several students may have written on copies of one paper."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import attrs

from quizgen.grading.scan.readings import BLANK, Reading

_CONVINCING_RUN = 4  # pages in order; fewer can be the end of one copy and the start of the next


@attrs.frozen
class _Page:
    """`position` is its place in the stack, and `rank` its place in the paper."""

    id: str
    position: int
    rank: tuple[bool, int]

    @property
    def has_id(self) -> bool:
        return self.rank == (True, 1)


def owners(stack: Mapping[str, Reading]) -> dict[str, str]:
    """For each page whose place in the stack leaves no doubt, the page of the same copy that has the ID grid."""
    by_code = defaultdict(list)
    printed = ((page_id, page) for page_id, page in stack.items() if page.fate != BLANK)
    for position, (page_id, page) in enumerate(printed):
        if page.code:
            by_code[page.code].append(_Page(page_id, position, (not page.pagination, page.page)))
    found: dict[str, str] = {}
    for pages in by_code.values():
        for copy in _copies(pages):
            for owner in (page for page in copy if page.has_id):
                found |= {page.id: owner.id for page in copy if page is not owner}
    return found


def _copies(pages: Sequence[_Page]) -> Iterator[Sequence[_Page]]:
    if max(Counter(page.rank for page in pages).values()) == 1:
        yield pages
        return
    if pages[0].rank > pages[-1].rank:
        pages = pages[::-1]  # the stack was fed from its back
    runs = _runs(pages)
    ends = min(page.rank for page in pages), max(page.rank for page in pages)
    is_whole = [(run[0].rank, run[-1].rank) == ends for run in runs]
    # Where fronts and backs were scanned apart, the last front meets a back that may be anyone's.
    is_orderly = (pages[0].rank, pages[-1].rank) == ends
    for number, run in enumerate(runs):
        if len(run) >= _CONVINCING_RUN or (is_orderly and all(is_whole[max(0, number - 1) : number + 2])):
            yield run


def _runs(pages: Sequence[_Page]) -> list[list[_Page]]:
    """Pages that follow each other both in the stack and in the paper."""
    runs = [[pages[0]]]
    for page in pages[1:]:
        last = runs[-1][-1]
        if abs(page.position - last.position) == 1 and page.rank > last.rank:
            runs[-1].append(page)
        else:
            runs.append([page])
    return runs
