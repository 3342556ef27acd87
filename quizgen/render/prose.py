"""Set Markdown as lines of boxes."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import attrs
from markdown_it.tree import SyntaxTreeNode
from matplotlib.colors import is_color_like, to_hex

from quizgen.render import markdown
from quizgen.render.boxes import Box, Words, column, indented, row, rule, space, widened
from quizgen.render.drawing import INK, MM, Bitmap, Text
from quizgen.render.fonts import Typeface
from quizgen.render.images import size_in_points, stored_image
from quizgen.render.line_breaking import SPACE, Word, break_lines, word_width
from quizgen.render.maths.formula import typeset
from quizgen.render.maths.pieces import Piece, pieces
from quizgen.render.table import TableSetter

MAX_IMAGE_HEIGHT = 110 * MM
_LIST_INDENT = 15.0
_BLOCK_GAP = 0.4  # ems
_CODE_SCALE = 0.85
_LONG_FORMULA = 11.0  # ems
_SHRUNK_BEFORE_BROKEN = 1.1
_NARROW_CELL = 100.0


@attrs.frozen
class Setter:
    """A typeface, size, style ("", "b", "i") and colour to set text in."""

    face: Typeface = attrs.field(factory=Typeface)
    assets: Mapping[str, bytes] = attrs.field(factory=dict)
    size: float = 10.5
    style: str = ""
    colour: str = INK

    def but(self, size: float | None = None, style: str | None = None, colour: str | None = None) -> "Setter":
        style = self.style if style is None else style
        return Setter(self.face, self.assets, size or self.size, style, colour or self.colour)

    def plain(self, text: str, width: float = 1e6, align: float = 0.0) -> Box:
        """Text with no markup at all."""
        words: list[Word] = [list(self._runs(word, self.style)) for word in re.findall(r"[\S\xa0]+", text)]
        lines = break_lines(words, self.size, width)
        widest = max((line.width for line in lines), default=0)
        return column([widened(line, widest, align) for line in lines])

    def phrase(self, text: str, width: float = 1e6) -> Box:
        """An option or another short piece of Markdown."""
        return column(self._blocks(markdown.tree(text, markdown.is_one_line(text)).children, width))

    def lines(self, text: str, width: float) -> list[Box]:
        """Markdown as boxes to be stacked without gaps; a page may break between any two."""
        return self._blocks(markdown.tree(text).children, width)

    def _blocks(self, nodes: Sequence[SyntaxTreeNode], width: float) -> list[Box]:
        lines: list[Box] = []
        for node in nodes:
            if block := self._block(node, width):
                first, *rest = block
                spaced = column([space(height=_BLOCK_GAP * self.size), first]) if lines else first
                baseline = spaced.height - first.height + first.first_baseline
                lines += [attrs.evolve(spaced, baseline=baseline), *rest]
        return lines

    def _block(self, node: SyntaxTreeNode, width: float) -> list[Box]:
        match node.type:
            case "inline":
                alone = [child.type for child in node.children] == ["image"]
                return [widened(line, width, 0.5) if alone else line for line in self._inline(node, width)]
            case "heading":
                return self.but(style="b")._blocks(node.children, width)
            case "math_block":
                return self._display(node.content, width)
            case "bullet_list" | "ordered_list":
                return list(self._list(node, width))
            case "table":
                small = self.but(size=self.size * 0.95)
                return TableSetter(small._cell, small._longest_word, self.size).lines(node, width)
            case "blockquote":
                return [indented(line, _LIST_INDENT) for line in self._blocks(node.children, width - 2 * _LIST_INDENT)]
            case "fence":
                return self._code(node.content, width)
            case "hr":
                return [rule(width)]
        return self._blocks(node.children, width)

    def _code(self, code: str, width: float) -> list[Box]:
        small = self.but(size=self.size * _CODE_SCALE)
        lines = []
        for text in code.expandtabs(4).rstrip("\n").split("\n"):
            as_one_word: Word = list(small._runs(text or " ", "code"))  # which keeps its spaces
            lines += break_lines([as_one_word], small.size, width)
        return lines

    def _cell(self, cell: SyntaxTreeNode, width: float) -> Box:
        # Not as a block, which would centre a lone image in the whole width.
        return column([line for content in cell.children for line in self._inline(content, width)])

    def _longest_word(self, cell: SyntaxTreeNode) -> float:
        words: list[Word] = [[]]
        for content in cell.children:
            for piece in self._pieces(content, self.style, _NARROW_CELL):
                if isinstance(piece, Words | Box):
                    words[-1].append(piece)
                elif piece.strip():
                    words += [[box] for box in self._formula(piece.strip(), _NARROW_CELL, display=True)]
                else:
                    words.append([])
        return max(map(word_width, words))

    def _list(self, node: SyntaxTreeNode, width: float) -> Iterator[Box]:
        is_numbered = node.type == "ordered_list"
        bullets = [self.plain(f"{number}." if is_numbered else "•") for number in markdown.item_numbers(node)]
        indent = max(_LIST_INDENT, *(bullet.width + 4 for bullet in bullets))
        for bullet, item in zip(bullets, node.children, strict=True):
            first, *rest = self._blocks(item.children, width - indent) or [space()]
            yield row([widened(bullet, indent - 4, 1.0), first], gap=4)
            yield from (indented(line, indent) for line in rest)

    def _display(self, tex: str, width: float) -> list[Box]:
        fits = typeset(tex, display=True).width * self.size <= width * _SHRUNK_BEFORE_BROKEN
        boxes = self._formula(tex, float("inf") if fits else width, display=True)
        lines = break_lines([[box] for box in boxes], self.size, width)
        return [column([space(), widened(line, width, 0.5), space()], 1.0) for line in lines]

    def _formula(self, tex: str, width: float, display: bool = False) -> list[Box]:
        """Its pieces, between which a line may break."""
        is_long = not display and typeset(tex).width > _LONG_FORMULA
        *first, last = pieces(tex, display, width / self.size, always_at_relations=is_long)
        # The line puts a space after each piece, in place of the one that the formula has there.
        return [*(self._piece(piece, piece.width - SPACE) for piece in first), self._piece(last, last.width)]

    def _piece(self, piece: Piece, width: float) -> Box:
        ascent = piece.ascent * self.size
        descent = piece.descent * self.size
        texts = [Text(layer, 0, descent, self.size, self._ink(colour)) for colour, layer in piece.layers.items()]
        return Box(width * self.size, ascent + descent, items=texts, baseline=ascent)

    def _ink(self, colour: str) -> str:
        return to_hex(colour) if colour != "black" and is_color_like(colour) else self.colour

    def image(self, name: str, width: float) -> Box:
        content = stored_image(self.assets, name)
        bitmap = Bitmap(content, *size_in_points(content))
        return Box(bitmap.width, bitmap.height, items=[bitmap]).shrunk_to(width, MAX_IMAGE_HEIGHT)

    def _inline(self, node: SyntaxTreeNode, width: float) -> list[Box]:
        lines: list[Box] = []
        words: list[Word] = [[]]
        for piece in self._pieces(node, self.style, width):
            if isinstance(piece, Words | Box):
                words[-1].append(piece)
            elif piece == " ":
                words.append([])
            else:
                lines += break_lines(words, self.size, width)
                if piece != "\n":
                    lines += self._display(piece.strip(), width)
                words = [[]]
        return lines + break_lines(words, self.size, width)

    def _pieces(self, node: SyntaxTreeNode, style: str, width: float) -> Iterator[Words | Box | str]:
        """Things to set, and strings: a space, a forced line break, or TeX to be displayed."""
        for child in node.children:
            match child.type:
                case "text" | "code_inline":
                    setter = self if child.type == "text" else self.but(size=self.size * _CODE_SCALE)
                    for text in re.split(r"([ \t]+)", child.content):
                        if text.strip(" \t"):
                            yield from setter._runs(text, style if child.type == "text" else "code")
                        elif text:
                            yield " "
                case "softbreak" | "hardbreak":
                    yield " " if child.type == "softbreak" else "\n"
                case "math_inline":
                    first, *rest = self._formula(child.content, width)
                    yield first
                    for box in rest:
                        yield from (" ", box)
                case "math_inline_double":
                    yield f"{child.content} "
                case "image":
                    yield self.image(str(child.attrs["src"]), width)
                case _:
                    added = {"strong": "b", "em": "i"}.get(child.type, "")
                    yield from self._pieces(child, "".join(sorted({*style, *added})), width)

    def _runs(self, text: str, style: str) -> Iterator[Words]:
        for run, name in self.face.runs(unicodedata.normalize("NFC", text), style):
            yield Words(run, name, self.size, self.colour)
