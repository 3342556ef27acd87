"""Markdown as LaTeX, with no package or macro that plain source can do without."""

import re
from collections.abc import Iterator, Sequence

import attrs
from markdown_it.tree import SyntaxTreeNode

from quizgen.render import markdown
from quizgen.render.drawing import MM
from quizgen.render.images import size_in_points, stored_image
from quizgen.render.prose import MAX_IMAGE_HEIGHT
from quizgen.writers.latex.characters import Speller
from quizgen.writers.latex.formulas import Formulas
from quizgen.writers.latex.needs import Needs, named_by_content
from quizgen.writers.latex.source import environment, indented, lines
from quizgen.writers.latex.tables import tabular

SIZE = 11.0  # of the type, in points
_LIST_INDENT = 2.5  # ems
_DEEPEST_LIST = 3  # LaTeX nests six lists, and questions, parts and options are three of them
_CODE_CHARACTER = 0.5  # ems
_STYLES = {"strong": r"\textbf", "em": r"\emph"}


@attrs.frozen
class Prose:
    """`room` is the width of the line in ems, and `depth` the number of Markdown's lists around it."""

    speller: Speller
    room: float
    depth: int = 0

    @property
    def needs(self) -> Needs:
        return self.speller.needs

    def narrower(self, ems: float) -> "Prose":
        return attrs.evolve(self, room=self.room - ems)

    def plain(self, text: str) -> str:
        """Text with no markup at all."""
        return re.sub(" +", " ", self.speller.text(text)).strip(" ")

    def formula(self, tex: str) -> str:
        return Formulas(self.speller, self.room).inline(tex)

    def phrase(self, text: str) -> str:
        """An option or another short piece of Markdown."""
        return self.line(text) if markdown.is_one_line(text) else self.text(text)

    def line(self, text: str) -> str:
        """Markdown that fits in a box or a cell."""
        return self.within_line(markdown.tree(text, inline=True))

    def text(self, text: str) -> str:
        return self._blocks(markdown.tree(text).children)

    def blocks(self, text: str) -> list[str]:
        return [self._block(node) for node in markdown.tree(text).children]

    def within_line(self, node: SyntaxTreeNode) -> str:
        return "".join(self._pieces(node, is_paragraph=False))

    def image(self, name: str, widest: float = 1e6, tallest: float = MAX_IMAGE_HEIGHT) -> str:
        """The limits are in points."""
        content = stored_image(self.speller.assets, name)
        width, height = size_in_points(content)
        width = min(width, widest, width * tallest / height)
        size = r"\linewidth" if width > self.room * SIZE else f"{width / MM:.1f}mm"
        return self.needs.graphic(named_by_content("image", content, "png"), content, f"width={size}")

    def _blocks(self, nodes: Sequence[SyntaxTreeNode]) -> str:
        source = ""
        for node in nodes:
            block = self._block(node)
            # An empty line before a displayed formula would print as one.
            gap = "\n" if block.startswith(r"\[") else "\n\n"
            source += gap + block if source and block else block
        return source

    def _block(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "inline":
                words = "".join(self._pieces(node, is_paragraph=True))
                words = "\n".join(filter(None, (line.strip(" ") for line in words.split("\n"))))
                is_picture = [child.type for child in node.children] == ["image"]
                return environment("center", words) if is_picture else words
            case "heading":
                return rf"\textbf{{{self.within_line(node)}}}\nopagebreak"
            case "math_block":
                return Formulas(self.speller, self.room).displayed(node.content)
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "blockquote":
                inner = self._nested()._blocks(node.children)
                return environment("quote", lines(r"\relax", inner)) if self.depth < _DEEPEST_LIST else _shifted(inner)
            case "table":
                return tabular(node, self)
            case "fence":
                return self._code(node.content)
            case "hr":
                return r"\noindent\rule{\linewidth}{0.4pt}"
        return self._blocks(node.children)

    def _nested(self) -> "Prose":
        indent = _LIST_INDENT if self.depth < _DEEPEST_LIST else 1
        return attrs.evolve(self.narrower(indent), depth=self.depth + 1)

    def _list(self, node: SyntaxTreeNode) -> str:
        is_numbered = node.type == "ordered_list"
        is_too_deep = self.depth >= _DEEPEST_LIST
        items = []
        for number, item in zip(markdown.item_numbers(node), node.children, strict=True):
            body = indented(self._nested()._blocks(item.children)).lstrip()
            if is_too_deep:
                bullet = f"{number}." if is_numbered else "--"
                items.append(rf"\noindent\llap{{{bullet} }}{body}\par")
            else:
                items.append(rf"\item[{number}.] {body}" if is_numbered else rf"\item {body}")
        if is_too_deep:
            return _shifted(lines(*items))
        return environment("enumerate" if is_numbered else "itemize", lines(*items))

    def _code(self, code: str) -> str:
        r"""Not verbatim, which its own \end would close, and which no command takes as an argument."""
        most = max(20, int(self.room / _CODE_CHARACTER))
        rows = []
        for line in code.expandtabs(4).rstrip("\n").split("\n"):
            for start in range(0, len(line) or 1, most):
                spelt = self.speller.text(line[start : start + most].rstrip(), is_code=True)
                spelt = re.sub("^ +| {2,}", lambda spaces: "~" * len(spaces[0]), spelt.replace(r"\allowbreak{}", ""))
                rows.append(spelt if spelt[:1] not in ("", "~") else rf"\mbox{{}}{spelt}")
        return environment("flushleft", "\\\\\n".join(rows), r"\ttfamily\small\frenchspacing")

    def _pieces(self, node: SyntaxTreeNode, is_paragraph: bool) -> Iterator[str]:
        formulas = Formulas(self.speller, self.room)
        for child in node.children:
            match child.type:
                case "text":
                    yield self.speller.text(child.content)
                case "code_inline":
                    yield rf"\texttt{{{self.speller.text(child.content, is_code=True)}}}"
                case "hardbreak" if is_paragraph:
                    is_after_display = child.previous_sibling and child.previous_sibling.type == "math_inline_double"
                    yield "\n" if is_after_display else "\\leavevmode\\\\\n"
                case "softbreak" | "hardbreak":
                    yield " "
                case "math_inline":
                    yield formulas.inline(child.content)
                case "math_inline_double" if is_paragraph:
                    yield f"\n{formulas.displayed(child.content)}\n"
                case "math_inline_double":
                    yield formulas.inline(child.content, r"\displaystyle ")
                case "image" if is_paragraph:
                    yield self.image(str(child.attrs["src"]))
                case "image":  # it hangs from the line, so that an option's letter stands at its top
                    yield rf"\raisebox{{\dimexpr 0.8em-\height}}{{{self.image(str(child.attrs['src']))}}}"
                case "strong" | "em":
                    yield f"{_STYLES[child.type]}{{{self.within_line(child)}}}"
                case _:
                    yield self.within_line(child)


def _shifted(source: str) -> str:
    return lines(r"\par\begingroup\addtolength{\leftskip}{1em}", indented(source), r"\par\endgroup")
