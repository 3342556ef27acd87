"""Set Markdown as lines of boxes."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO

import attrs
import PIL.Image
from markdown_it.tree import SyntaxTreeNode

from quizgen.errors import QuizgenError
from quizgen.render import markdown
from quizgen.render.boxes import Box, Words, column, indented, row, rule, space, widened
from quizgen.render.drawing import INK, MM, Bitmap, Text
from quizgen.render.fonts import Typeface
from quizgen.render.formula import typeset
from quizgen.render.line_breaking import SPACE, Word, break_lines
from quizgen.render.table import set_table

MAX_IMAGE_HEIGHT = 110 * MM
_LIST_INDENT = 15.0
_RELATION = re.compile(r"\\left\b|\\begin\b|\{|\\right\b|\\end\b|\}|\\[{}]|=|\\approx\b")
_LONG_FORMULA = 11.0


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
        lines = break_lines(
            [list(self._runs(word, self.style)) for word in re.findall(r"[\S\xa0]+", text)], self.size, width
        )
        widest = max((line.width for line in lines), default=0)
        return column([widened(line, widest, align) for line in lines])

    def phrase(self, text: str, width: float = 1e6) -> Box:
        """An option or another short piece of Markdown."""
        return column(self._blocks(markdown.tree(text, markdown.is_one_line(text)).children, width))

    def lines(self, text: str, width: float) -> list[Box]:
        """Markdown as boxes to be stacked without gaps; a page may break between any two."""
        return self._blocks(markdown.tree(text).children, width)

    def _blocks(self, nodes: Sequence[SyntaxTreeNode], width: float, gap: float = 0.4) -> list[Box]:
        lines: list[Box] = []
        for node in nodes:
            if block := self._block(node, width):
                first = column([space(height=gap * self.size), block[0]]) if lines else block[0]
                lines += [
                    attrs.evolve(first, baseline=first.height - block[0].height + block[0].first_baseline),
                    *block[1:],
                ]
        return lines

    def _block(self, node: SyntaxTreeNode, width: float) -> list[Box]:
        match node.type:
            case "inline":
                alone = [child.type for child in node.children] == ["image"]
                return [widened(line, width, 0.5) if alone else line for line in self._inline(node, width)]
            case "heading":
                return self.but(style="b")._blocks(node.children, width)
            case "math_block":
                return [self._display(node.content, width)]
            case "bullet_list" | "ordered_list":
                return list(self._list(node, width))
            case "table":
                small = self.but(size=self.size * 0.95)
                return set_table(node, lambda cell, most: column(small._blocks(cell.children, most)), self.size, width)
            case "blockquote":
                return [indented(line, _LIST_INDENT) for line in self._blocks(node.children, width - 2 * _LIST_INDENT)]
            case "fence":
                code = self.but(size=self.size * 0.85)
                texts = node.content.expandtabs(4).rstrip("\n").split("\n")
                return [
                    line
                    for text in texts
                    for line in break_lines([list(code._runs(text or " ", "code"))], code.size, width)
                ]
            case "hr":
                return [rule(width)]
        return self._blocks(node.children, width)

    def _list(self, node: SyntaxTreeNode, width: float) -> Iterator[Box]:
        for number, item in enumerate(node.children, start=int(node.attrs.get("start", 1))):
            first, *rest = self._blocks(item.children, width - _LIST_INDENT) or [space()]
            bullet = self.plain(f"{number}." if node.type == "ordered_list" else "•")
            yield row([widened(bullet, _LIST_INDENT - 4, 1.0), first], gap=4)
            yield from (indented(line, _LIST_INDENT) for line in rest)

    def _display(self, tex: str, width: float) -> Box:
        pieces = [self._formula(tex.strip(), display=True)]
        if pieces[0].width > width * 1.1:
            pieces = [self._formula(piece, display=True) for piece in _split_at_relations(tex.strip())]
        lines = break_lines([[piece] for piece in pieces], self.size, width)
        return column([space(), *(widened(line, width, 0.5) for line in lines), space()], 1.0)

    def _formula(self, tex: str, display: bool = False) -> Box:
        formula = typeset(tex, display)
        ascent, descent = formula.ascent * self.size, formula.descent * self.size
        text = Text(formula, 0, descent, self.size, self.colour)
        # A piece that ends in a relation gets its space from the line, which may break there.
        width = formula.width - SPACE * tex.endswith(("=", r"\approx"))
        return Box(width * self.size, ascent + descent, items=[text], baseline=ascent)

    def image(self, name: str, width: float) -> Box:
        if name not in self.assets:
            raise QuizgenError(f"the image {name!r} is not part of the exam. Images belong in an exam file's own text.")
        image = PIL.Image.open(BytesIO(self.assets[name]))
        scale = 72 / max(96.0, float(image.info.get("dpi", (96,))[0]))
        bitmap = Bitmap(self.assets[name], image.width * scale, image.height * scale)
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
                lines += [
                    *break_lines(words, self.size, width),
                    *([] if piece == "\n" else [self._display(piece, width)]),
                ]
                words = [[]]
        return lines + break_lines(words, self.size, width)

    def _pieces(self, node: SyntaxTreeNode, style: str, width: float) -> Iterator[Words | Box | str]:
        """Things to set, and strings: a space, a forced line break, or TeX to be displayed."""
        for child in node.children:
            match child.type:
                case "text" | "code_inline":
                    setter = self if child.type == "text" else self.but(size=self.size * 0.85)
                    for text in re.split(r"([ \t]+)", child.content):
                        if text.strip(" \t"):
                            yield from setter._runs(text, style if child.type == "text" else "code")
                        elif text:
                            yield " "
                case "softbreak" | "hardbreak":
                    yield " " if child.type == "softbreak" else "\n"
                case "math_inline":
                    tex = child.content.strip()
                    first, *rest = _split_at_relations(tex) if typeset(tex).width > _LONG_FORMULA else [tex]
                    yield self._formula(first)
                    for piece in rest:
                        yield from (" ", self._formula(piece))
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


def _split_at_relations(tex: str) -> list[str]:
    """Pieces that each end with an outermost = or ≈, where TeX too would break a line."""
    cuts, depth = [0], 0
    for found in _RELATION.finditer(tex):
        depth += (found[0] in ("{", r"\left", r"\begin")) - (found[0] in ("}", r"\right", r"\end"))
        if depth == 0 and found[0] in ("=", r"\approx") and not tex[: found.start()].endswith("\\not"):
            cuts.append(found.end())
    return [piece for start, end in zip(cuts, [*cuts[1:], None], strict=True) if (piece := tex[start:end].strip())]
