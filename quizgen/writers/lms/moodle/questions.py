"""A variant as a Moodle question, ready to be written in either of Moodle's file formats."""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.model.answers import Lettered, Open, Ordering, Table
from quizgen.model.exam import Exam
from quizgen.model.labels import fill
from quizgen.model.question import Part
from quizgen.model.scoring import Scoring
from quizgen.writers.lms import styles
from quizgen.writers.lms.markup import LetteredPart, Markup
from quizgen.writers.lms.moodle import cloze, controls
from quizgen.writers.lms.moodle.controls import Control
from quizgen.writers.lms.moodle.text import PREFIX, inert
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.portions import Portion, portions
from quizgen.writers.lms.solutions import solution_html
from quizgen.writers.lms.variants import Variant

# Moodle pads a question by 20 pixels. Most of that is needed to keep three panels in one row.
_OVERHANG = 16


@attrs.frozen
class MoodleQuestion:
    """Has either one `control`, or `gaps` that stand at the placeholders in its text."""

    name: str
    points: float
    text: str
    solution: str
    control: Control | None = None
    gaps: tuple[Control, ...] = ()


def markup_for(exam: Exam) -> Markup:
    return Markup(exam.sheet.labels, exam.assets, PREFIX, overhang=_OVERHANG)


def moodle_portions(pool: Pool) -> list[Portion]:
    """The whole entry, unless it has an open part: a cloze cannot hold an essay."""

    def are_closed(*parts: Part) -> bool:
        return not any(isinstance(part.answer, Open) for part in parts)

    return portions(pool, are_closed)


@attrs.frozen
class Composer:
    """Composes one variant's share of a portion. `markup` gathers the images."""

    markup: Markup
    scoring: Scoring
    portion: Portion
    variant: Variant

    @property
    def parts(self) -> list[LetteredPart]:
        return self.portion.parts(self.variant)

    def question(self) -> MoodleQuestion:
        letter, part = self.parts[0]
        control = controls.lone_control(self.markup, part, self.penalty(part)) if len(self.parts) == 1 else None
        if control is None:
            return self.as_cloze()
        replies = tuple(attrs.evolve(reply, text=inert(reply.text)) for reply in control.replies)
        return self._around(self._prompt(letter, part), control=attrs.evolve(control, replies=replies))

    def without_control(self) -> MoodleQuestion:
        """A lone ordering or matching, for a question type that brings its own drop-downs."""
        return self._around(self._prompt_and_options(*self.parts[0]))

    def as_cloze(self) -> MoodleQuestion:
        """Formulas stay outside the gaps, since a drop-down cannot show them."""
        body = ""
        gaps: list[Control] = []
        for letter, part in self.parts:
            body += self._prompt_and_options(letter, part)
            rows: list[Sequence[str]] = []
            for gap in controls.gaps(self.markup, part, self.scoring, self.penalty(part)):
                gaps.append(gap)
                rows.append((inert(gap.caption), cloze.placeholder(len(gaps))))
            if isinstance(part.answer, Table):
                body += self._grid(part.answer, [placeholder for _, placeholder in rows])
            else:
                body += styles.gap_rows(rows)
        return self._around(body, gaps=gaps)

    def penalty(self, part: Part) -> float:
        return controls.penalty_for(part.answer, self.variant.question, self.scoring)

    def _grid(self, table: Table, placeholders: Sequence[str]) -> str:
        boxes = map(styles.narrow, placeholders)
        rows = self.markup.grid(table, [""] * len(placeholders))
        return styles.grid([inert(cell) if cell else next(boxes) for cell in row] for row in rows)

    def _around(self, body: str, control: Control | None = None, gaps: Sequence[Control] = ()) -> MoodleQuestion:
        markup = self.markup
        first_letter, _ = self.parts[0]
        opening = markup.reference(self.variant) + markup.statement(self.variant)
        opening += markup.earlier_prompts(self.variant, first_letter)
        return MoodleQuestion(
            name=f"{self.portion.name} {self.variant.name}",
            points=self.portion.points,
            text=inert(opening) + body,
            solution=inert(solution_html(markup, self.variant, self.parts)),
            control=control,
            gaps=tuple(gaps),
        )

    def _prompt_and_options(self, letter: str, part: Part) -> str:
        options = self.markup.option_list(part.answer) if isinstance(part.answer, Lettered) else ""
        if controls.is_whole_order(part.answer, self.scoring):
            options += self.markup.ends(part.answer)
        return self._prompt(letter, part) + inert(options)

    def _prompt(self, letter: str, part: Part) -> str:
        return inert(self.markup.prompt(letter, part, self._remarks(part)) + self.markup.sketch(self.variant, part))

    def _remarks(self, part: Part) -> Iterator[str]:
        labels = self.markup.labels
        if controls.is_whole_order(part.answer, self.scoring):
            yield self.markup.whole_rule(part.answer)
        elif isinstance(part.answer, Ordering):
            yield labels.ordering
        if penalty := self.penalty(part):
            yield fill(labels.wrong_choice, percent=labels.for_share(penalty))
        if len(self.parts) > 1:
            yield self.markup.worth(part)
