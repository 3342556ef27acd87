"""The HTML that every platform gets for a statement and a part."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape

import attrs

from quizgen.model.answers import (
    Answer,
    Choice,
    Lettered,
    Matching,
    Multiple,
    Numeric,
    Open,
    Ordering,
    Table,
    numbers_of,
)
from quizgen.model.exam import Section
from quizgen.model.labels import Labels, fill
from quizgen.model.question import Part
from quizgen.render import markdown
from quizgen.render.images import width_on_screen
from quizgen.writers.lms import styles
from quizgen.writers.lms.formulas import breakable
from quizgen.writers.lms.pictures import FigurePngs, Png
from quizgen.writers.lms.variants import Variant

LetteredPart = tuple[str, Part]

_EMPTY_CELL = "\N{NO-BREAK SPACE}"
_DOLLAR_BEFORE_DOLLAR = re.compile(r"\$(?=\$)(?![^<>]*>)")  # outside any tag


@attrs.frozen
class Markup:
    """Writes well-formed XHTML, and gathers in `images` the files that it refers to under `prefix`.

    `overhang` is how many pixels of the platform's padding a figure may use on each side.
    """

    labels: Labels
    assets: Mapping[str, bytes]
    prefix: str = ""
    math: Callable[[str, bool], str] = breakable
    overhang: int = 0
    images: dict[str, bytes] = attrs.field(factory=dict)

    def block(self, text: str) -> str:
        return self._html(text, inline=False)

    def inline(self, text: str) -> str:
        return self._html(text, inline=markdown.is_one_line(text))

    def statement(self, variant: Variant) -> str:
        return self.block(variant.question.stem) + self.figure(variant.figure)

    def earlier_prompts(self, variant: Variant, before: str) -> str:
        """For a part that is asked apart from those before it, which may print numbers that it needs."""
        parts = dict(variant.question.lettered_parts())
        about = justified_letter(parts[before])
        html = ""
        for letter, part in parts.items():
            is_needed = letter <= about if about else letter < before  # a reason needs nothing after its own part
            if is_needed:
                is_to_justify = letter == about
                prompt = self.block(markdown.led_by(f"({letter})", part.prompt))
                if is_to_justify and isinstance(part.answer, Lettered):
                    prompt += self.option_list(part.answer) + self.ends(part.answer)
                remark = self.labels.asked_again if is_to_justify else self.labels.asked_apart
                html += f"<blockquote>{prompt}{self.block(f'*{markdown.escape(remark)}*')}</blockquote>"
        return html

    def figure(self, picture: FigurePngs | None) -> str:
        if picture is None:
            return ""
        panels = [self._image(png) for png in picture.panels]
        if len(panels) == 4:  # two and two, where three and one would single one out
            pairs = panels[:2], panels[2:]
            panels = [f'<span style="{styles.PAIR}">{"".join(pair)}</span>' for pair in pairs]
        rows = ["".join(panels), "".join(map(self._image, picture.legend))]
        content = "".join(f"<div>{row}</div>" for row in rows if row)
        return f'<div style="{styles.figure(self.overhang)}">{content}</div>'

    def sketch(self, variant: Variant, part: Part) -> str:
        """The figure to draw on, if the part has one."""
        return self.figure(variant.sketch) if is_sketch(part.answer) else ""

    def grid(self, table: Table, boxes: Sequence[str]) -> list[list[str]]:
        """The table's rows, with its headings around the platform's `boxes`."""
        rows = table.in_rows(boxes)
        leads = [self.inline(heading) or _EMPTY_CELL for heading in table.rows]
        if table.symbol and not leads:
            leads = [self.inline(f"${table.symbol} =$"), *[_EMPTY_CELL] * (len(rows) - 1)]
        headings = [self.inline(heading) or _EMPTY_CELL for heading in table.columns]
        if leads:
            rows = [[lead, *row] for lead, row in zip(leads, rows, strict=True)]
        if not headings:
            return rows
        corner = [_EMPTY_CELL] if leads else []
        return [corner + headings, *rows]

    def prompt(self, letter: str, part: Part, remarks: Iterable[str] = (), typed: bool = True) -> str:
        """The prompt, how to answer where the platform's controls do not make that plain, and further `remarks`."""
        answer = part.answer
        html = self.block(markdown.led_by(f"**({letter})**", part.prompt) if letter else part.prompt)
        said = escape(" ".join([*self._how_to_answer(answer, typed), *remarks]))
        if not said:
            return html
        if html.endswith("</p>"):
            return f"{html.removesuffix('</p>')} <em>{said}</em></p>"
        return f"{html}<p><em>{said}</em></p>"

    def ends(self, answer: Answer) -> str:
        """What the places stand for, where they have no captions to show it."""
        if isinstance(answer, Matching):
            return "".join(styles.line(f"{place}. {self.inline(item)}") for place, item in enumerate(answer.prompts, 1))
        if isinstance(answer, Ordering) and all(answer.ends):
            return f"<p>{' → '.join(map(self.inline, answer.ends))}</p>"
        return ""

    def whole_rule(self, answer: Answer) -> str:
        """For an answer that is one drop-down of all its arrangements."""
        return self.labels.whole_order if isinstance(answer, Ordering) else self.labels.whole_matching

    def worth(self, part: Part) -> str:
        return f"({self.labels.for_points(part.points)})"

    def reference(self, variant: Variant) -> str:
        """The version and question number under which key.csv and the solutions hold this variant."""
        text = fill(self.labels.reference, version=variant.name, number=variant.number)
        return f'<p style="{styles.REFERENCE}">{escape(text)}</p>'

    def heading(self, section: Section) -> str:
        title = f"<h4>{escape(section.title)}</h4>" if section.title else ""
        return title + self.block(section.instructions)

    def option(self, answer: Lettered, letter: str) -> str:
        """With its letter, because solutions speak of options by letter."""
        if answer.bare:
            return letter
        return f"<strong>{letter}</strong>\N{EN SPACE}{self.inline(answer.option(letter).text)}"

    def option_list(self, answer: Lettered) -> str:
        """For answers given in a drop-down, which can hold letters only."""
        if answer.bare:
            return ""
        lines = (styles.line(self.option(answer, letter)) for letter in answer.letters)
        return f'<div style="margin-bottom:1em">{"".join(lines)}</div>'

    def menus(self, answer: Choice | Ordering | Matching) -> list[tuple[str, str]]:
        """The caption and the right letter of each drop-down that the answer takes."""
        if isinstance(answer, Choice):
            return [(self.answer_caption(), answer.key)]
        captions = self.places(answer) if isinstance(answer, Ordering) else map(self.inline, answer.prompts)
        return list(zip(captions, answer.key, strict=True))

    def answer_caption(self) -> str:
        return escape(self.labels.answer + self.labels.colon)

    def places(self, answer: Ordering) -> list[str]:
        names = [answer.ends[0], *[""] * (len(answer.key) - 2), answer.ends[1]]
        return [f"{n} ({self.inline(name)})" if name else str(n) for n, name in enumerate(names, start=1)]

    def number_caption(self, answer: Numeric) -> str:
        return self.inline(f"${answer.symbol} =$") if answer.symbol else self.answer_caption()

    def images_in(self, html: str) -> dict[str, bytes]:
        names = re.findall(rf'<img [^>]*?src="{re.escape(self.prefix)}([^"]+)"', html)
        return {name: self.images[name] for name in names}

    def take_images(self) -> dict[str, bytes]:
        """Those gathered since the last call."""
        taken = dict(self.images)
        self.images.clear()
        return taken

    def _html(self, text: str, inline: bool) -> str:
        html = styles.styled(markdown.to_html(text, self._picture, self.math, inline=inline))
        if self.math is not breakable:
            return html
        # MathJax would take two dollar signs for a formula's start, but does not read across tags.
        return _DOLLAR_BEFORE_DOLLAR.sub("<span>$</span>", html)

    def _how_to_answer(self, answer: Answer, typed: bool) -> Iterator[str]:
        if isinstance(answer, Numeric) and answer.unit:
            yield f"({answer.unit})"
        if isinstance(answer, Numeric | Multiple | Table):
            yield self.labels.how_to_answer(answer)
        if typed and any(number.decimals for number in numbers_of(answer)):
            yield self.labels.number_format
        if typed and is_sketch(answer):
            yield self.labels.attach_sketch

    def _image(self, png: Png) -> str:
        source = self._url(png.data)
        return f'<img src="{source}" alt="{escape(png.alt)}" width="{png.width}" style="{styles.PANEL}" />'

    def _picture(self, name: str) -> markdown.ImageSource:
        return self._url(self.assets[name]), width_on_screen(self.assets[name])

    def _url(self, content: bytes) -> str:
        name = f"quizgen{hashlib.sha256(content).hexdigest()[:20]}.png"
        self.images[name] = content
        return self.prefix + name


def is_sketch(answer: Answer) -> bool:
    return isinstance(answer, Open) and answer.sketch is not None


def justified_letter(part: Part) -> str:
    """Of the part for which this one asks the reason, if it does."""
    return part.answer.about if isinstance(part.answer, Open) else ""
