"""The HTML that every platform gets for a statement, a part and a solution."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from html import escape

import attrs

from quizgen.model.answers import Choice, Lettered, Multiple, Numeric, Ordering
from quizgen.model.labels import Labels
from quizgen.model.question import Part
from quizgen.render import markdown
from quizgen.render.images import width_on_screen
from quizgen.writers.explain import slip_lines, stated_key
from quizgen.writers.lms.variants import Png, Variant

LetteredPart = tuple[str, Part]


@attrs.frozen
class Markup:
    """Writes well-formed XHTML, and gathers in `images` the files that it refers to under `prefix`."""

    labels: Labels
    assets: Mapping[str, bytes]
    prefix: str = ""
    math: Callable[[str, bool], str] = markdown.tex_delimited
    images: dict[str, bytes] = attrs.field(factory=dict)

    def block(self, text: str) -> str:
        return markdown.to_html(text, self._picture, self.math)

    def inline(self, text: str) -> str:
        return markdown.to_html(text, self._picture, self.math, inline=markdown.is_one_line(text))

    def statement(self, variant: Variant) -> str:
        return self.block(variant.question.stem) + self._figure(variant.figure)

    def prompt(self, letter: str, part: Part, typed: bool = True) -> str:
        """The prompt, and how to answer where the platform's controls do not make that plain."""
        answer, remarks = part.answer, []
        if isinstance(answer, Numeric):
            remarks = [f"({answer.unit})"] * bool(answer.unit) + [self.labels.how_to_answer(answer)]
            remarks += [self.labels.number_format] * (typed and answer.decimals > 0)
        elif isinstance(answer, Multiple):
            remarks = [self.labels.how_to_answer(answer)]
        html = self.block(markdown.led_by(f"**({letter})**", part.prompt) if letter else part.prompt)
        if isinstance(answer, Ordering) and all(answer.ends):
            html += f"<p>{' → '.join(map(self.inline, answer.ends))}</p>"
        return html + (f"<p><em>{escape(' '.join(remarks))}</em></p>" if remarks else "")

    def lone_part(self, variant: Variant, letter: str, part: Part) -> str:
        """One part as a question of its own. Earlier prompts stay, since they may print numbers that it needs."""
        earlier = [
            f"({other}) {p.prompt} *{markdown.escape(self.labels.asked_apart)}*"
            for other, p in variant.question.lettered_parts()
            if other < letter
        ]
        context = "".join(
            f"<blockquote>{self.block(text)}</blockquote>" for text in earlier if not variant.question.is_own
        )
        return self.statement(variant) + context + self.prompt(letter, part)

    def option(self, answer: Lettered, letter: str) -> str:
        """With its letter, because solutions speak of options by letter."""
        return (
            letter if answer.bare else f"<strong>{letter}</strong>\N{EN SPACE}{self.inline(answer.option(letter).text)}"
        )

    def option_list(self, answer: Lettered) -> str:
        """For answers given in a drop-down, which can hold letters only."""
        return "" if answer.bare else "".join(f"<div>{self.option(answer, letter)}</div>" for letter in answer.letters)

    def places(self, answer: Ordering) -> list[str]:
        names = [answer.ends[0], *[""] * (len(answer.key) - 2), answer.ends[1]]
        return [f"{n} ({self.inline(name)})" if name else str(n) for n, name in enumerate(names, start=1)]

    def number_caption(self, answer: Numeric) -> str:
        return self.inline(f"${answer.symbol} =$") if answer.symbol else escape(f"{self.labels.answer}:")

    def solution(self, variant: Variant, parts: Iterable[LetteredPart]) -> str:
        question = variant.question
        html = self._figure(variant.solved) + self.block(question.solution)
        if question.is_own:
            html += f"<p><em>{escape(self.labels.instructor_key)}</em></p>"
        for letter, part in parts:
            answer, reasons = part.answer, []
            heading = escape(f"{f'({letter}) ' * bool(letter)}{self.labels.answer}:")
            html += f"<p><strong>{heading}</strong> {self.inline(stated_key(answer, self.labels))}</p>"
            if question.is_reworded(part):
                html += f"<p><em>{escape(self.labels.reworded_key)}</em></p>"
            if isinstance(answer, Numeric):
                reasons = [f"✗ {line}" for line in slip_lines(answer)]
            elif isinstance(answer, Choice | Multiple):
                explained = (each for each in answer.letters if answer.option(each).why)
                reasons = [
                    f"{'✓' if each in answer.key else '✗'} **{each}** {answer.option(each).why}" for each in explained
                ]
            html += self.block(part.explanation) + "".join(f"<div>{self.inline(reason)}</div>" for reason in reasons)
        return html

    def take_images(self) -> dict[str, bytes]:
        """Those gathered since the last call."""
        taken = dict(self.images)
        self.images.clear()
        return taken

    def _figure(self, png: Png | None) -> str:
        return f'<p><img src="{self._url(png.data)}" alt="{escape(png.alt)}" width="{png.width}" /></p>' if png else ""

    def _picture(self, name: str) -> markdown.Picture:
        return self._url(self.assets[name]), width_on_screen(self.assets[name])

    def _url(self, content: bytes) -> str:
        name = f"quizgen{hashlib.sha256(content).hexdigest()[:20]}.png"
        self.images[name] = content
        return self.prefix + name
