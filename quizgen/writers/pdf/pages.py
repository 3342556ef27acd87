"""Break a column of blocks into well-filled pages."""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.render.boxes import Box
from quizgen.render.drawing import MM

# What a break costs, in units where a page left half empty costs 25.
FREE = 0.0
BETWEEN_LINES = 8.0
BETWEEN_PARTS = 24.0
AWAY_FROM_THE_DATA = 90.0
BEFORE_FIRST_PART = 250.0
LAST_RESORT = 1e5
_EMPTY_PAGE = 100.0
_EXTRA_PAGE = 20.0
_LAST_PAGE_WEIGHT = 0.15  # of its emptiness
_GIVE = 0.35  # the share by which gaps may shrink
_TIGHT_PAGE = 3.0  # the cost of that
_MOST_EXTRA_GAP = 9 * MM
# A page that looks unfinished is worse than a break between two parts, but better than parting one from its data.
_MOST_EMPTY = 1 / 3
_UNFINISHED_PAGE = 25.0


@attrs.frozen
class Block:
    """`cost` is that of a page break just before it, after which `resumes` heads the new page."""

    box: Box
    gap: float = 0.0
    cost: float = LAST_RESORT
    resumes: Box | None = None
    needs_full_width: bool = False

    @property
    def break_cost(self) -> float:
        """A long table may break between any two rows."""
        return min(self.cost, BETWEEN_PARTS) if self.box.heading else self.cost

    def opening(self) -> list["Block"]:
        """This block at the top of a page, below whatever is repeated there."""
        repeated = [Block(box) for box in (self.resumes, self.box.heading) if box]
        return [*repeated, self] if repeated else [attrs.evolve(self, gap=0.0)]


Page = list[tuple[float, Box]]


def paginate(blocks: Sequence[Block], height: float) -> list[Page]:
    """Pages of (distance from the top, box), with the breaks that cost least over the whole document."""
    # At n: the least cost of setting the first n blocks, and the block that then opens the last page.
    best: list[tuple[float, int]] = [(0.0, 0)] + [(float("inf"), 0)] * len(blocks)
    for start in range(len(blocks)):
        for end, used in _possible_ends(blocks, start, height):
            following = blocks[end] if end < len(blocks) else None
            cost = best[start][0] + _page_cost(used, height, following) + _EXTRA_PAGE
            best[end] = min(best[end], (cost, start))
    pages = []
    end = len(blocks)
    while end:
        _, start = best[end]
        pages.append(_fill(blocks[start:end], height, last=end == len(blocks)))
        end = start
    return pages[::-1]


def _possible_ends(blocks: Sequence[Block], start: int, height: float) -> Iterator[tuple[int, float]]:
    """Where a page that opens at `start` can end, and the height that it then uses. It always holds one block."""
    used = _height(blocks[start].opening())
    give = 0.0
    yield start + 1, used
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        used += block.gap + block.box.height
        give += _GIVE * block.gap
        if used - give > height:
            return
        yield index + 1, used


def _page_cost(used: float, height: float, following: Block | None) -> float:
    empty_share = 1 - used / height
    cost = _EMPTY_PAGE * empty_share**2
    if used > height:
        cost += _TIGHT_PAGE
    if following is None:
        return cost * _LAST_PAGE_WEIGHT
    cost += following.break_cost
    return cost + _UNFINISHED_PAGE if empty_share > _MOST_EMPTY else cost


def _height(blocks: Sequence[Block]) -> float:
    return sum(block.gap + block.box.height for block in blocks)


def _fill(blocks: Sequence[Block], height: float, last: bool) -> Page:
    blocks = [*blocks[0].opening(), *blocks[1:]]
    spare = height - _height(blocks)
    if spare < 0 and (gaps := sum(block.gap for block in blocks)):
        blocks = [attrs.evolve(block, gap=block.gap * max(0.0, 1 + spare / gaps)) for block in blocks]
    spare = max(0.0, spare)
    openings = sum(block.cost == FREE for block in blocks[1:])
    extra_gap = 0.0 if last or not openings else min(_MOST_EXTRA_GAP, spare / openings)
    page: Page = []
    y = 0.0
    for block in blocks:
        y += block.gap + (extra_gap if page and block.cost == FREE else 0)
        page.append((y, block.box.shrunk_to(block.box.width, height - y)))
        y += block.box.height
    return page
