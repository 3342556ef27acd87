"""The table of an entry's wordings."""

from collections.abc import Iterator

from quizgen.render.boxes import Box, column, indented, row, rule, spread, widened
from quizgen.render.drawing import MM
from quizgen.writers.pdf.document import MUTED, Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, LAST_RESORT, Block
from quizgen.writers.pdf.proof.contents import Entry, Phrasing, Phrasings

_SIZE = 9.5
_SMALL = 8.0
_COUNT_WIDTH = 12 * MM
_VERDICT_WIDTH = 18 * MM
_CODE_WIDTH = 19 * MM
_GUTTER = 8.0
_HAIRLINE = "#c8c8c8"


def wording_blocks(document: Document, entry: Entry) -> Iterator[Block]:
    for index, wordings in enumerate(entry.wordings):
        yield Block(_heading(document, wordings), 6, BETWEEN_LINES if index else LAST_RESORT)
        for number, wording in enumerate(wordings.listed):
            yield Block(_row(document, wording, entry.example.code), 1.5, BETWEEN_LINES if number else LAST_RESORT)
        if wordings.left_out:
            remark = f"Left out for lack of room: {wordings.left_out} more. They are in the papers' solutions."
            yield Block(document.text.but(size=_SIZE, style="b").plain(remark, document.width), 2)


def _heading(document: Document, wordings: Phrasings) -> Box:
    small = document.text.but(size=_SMALL, colour=MUTED)
    name = f"({wordings.part}) {wordings.place}" if wordings.part else wordings.place
    left = row([widened(small.plain("Papers"), _COUNT_WIDTH, 1.0), small.but(_SIZE, "b").plain(name)], _GUTTER)
    return column([spread(left, small.plain("First on"), document.width), rule(document.width, 0.4, MUTED)], 1)


def _row(document: Document, wording: Phrasing, example: str) -> Box:
    text = document.text.but(size=_SIZE)
    small = text.but(size=_SMALL, colour=MUTED)
    cells = [widened(text.plain(str(wording.papers)), _COUNT_WIDTH, 1.0)]
    if wording.right or wording.wrong:
        cells.append(widened(_verdict(document, wording), _VERDICT_WIDTH))
    room = document.width - _CODE_WIDTH - sum(cell.width + _GUTTER for cell in cells) - _GUTTER
    words = [text.phrase(wording.text, room)]
    if wording.has_other_formulas:
        words.append(small.but(style="i").plain("This formula stands for many others."))
    source = small.plain("above" if wording.code == example else wording.code)
    line = row([*cells, widened(column(words), room), widened(source, _CODE_WIDTH, 1.0)], _GUTTER)
    return column([line, indented(rule(document.width - _COUNT_WIDTH, 0.2, _HAIRLINE), _COUNT_WIDTH)], 1.5)


def _verdict(document: Document, wording: Phrasing) -> Box:
    plain = document.text.but(size=_SMALL)
    bold = plain.but(style="b")
    if wording.right and wording.wrong:
        return column([bold.plain(f"right on {wording.right}"), plain.plain(f"wrong on {wording.wrong}")])
    return bold.plain("right") if wording.right else plain.plain("wrong")
