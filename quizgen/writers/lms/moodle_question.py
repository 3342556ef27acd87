"""One variant as a question in Moodle XML."""

from base64 import b64encode
from math import ceil
from typing import Any

import attrs
from lxml.builder import E

from quizgen.model.answers import Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Part, Question
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.cloze import cloze_text
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.variants import Variant

# The only grades that the importer accepts, in percent.
GRADES = (*range(0, 101, 10), 5, 12.5, 25, 75, 11.11111, 14.28571, 16.66667, 33.33333, 66.66667, 83.33333)
_MOST_EQUAL_SHARES = 10
_PREFIX = "@@PLUGINFILE@@/"


def question_element(exam: Exam, category: str, variant: Variant) -> Any:
    return _Writer(exam.sheet.scoring, Markup(exam.sheet.labels, exam.assets, _PREFIX)).question(category, variant)


def nearest_grade(percent: float) -> float:
    return min(GRADES, key=lambda grade: abs(grade - abs(percent))) * (-1 if percent < 0 else 1)


def needs_cloze(question: Question) -> bool:
    answer = question.parts[0].answer
    shares = max(len(answer.key), len(answer.options) - len(answer.key)) if isinstance(answer, Multiple) else 0
    return len(question.parts) > 1 or shares > _MOST_EQUAL_SHARES


@attrs.frozen
class _Writer:
    scoring: Scoring
    markup: Markup

    def question(self, category: str, variant: Variant) -> Any:
        markup, question = self.markup, variant.question
        details: list[Any] = []
        if needs_cloze(question):
            kind, text = "cloze", cloze_text(markup, variant, self.scoring)
        else:
            part = question.parts[0]
            listed = markup.option_list(part.answer) if isinstance(part.answer, Matching) else ""
            kind, details = self._details(part)
            text = markup.statement(variant) + markup.prompt("", part) + listed
        return E.question(
            E.name(E.text(f"{category} {variant.name}")),
            self._rich("questiontext", text),
            self._rich("generalfeedback", markup.solution(variant, question.lettered_parts())),
            E.defaultgrade(f"{question.points:g}"),
            E.penalty("0"),
            *details,
            type=kind,
        )

    def _details(self, part: Part) -> tuple[str, list[Any]]:
        answer, markup, scoring = part.answer, self.markup, self.scoring
        match answer:
            case Choice() | Multiple():
                single = isinstance(answer, Choice)
                loss = 100 / answer.ticks_to_lose_all if isinstance(answer, Multiple) else 100 * scoring.penalty
                grades = {letter: 100 / len(answer.key) if letter in answer.key else -loss for letter in answer.letters}
                settings = [E.single(str(single).lower()), E.shuffleanswers("false"), E.answernumbering("none")]
                return "multichoice", settings + [self._option(answer, *graded) for graded in grades.items()]
            case Ordering():
                grading = "ABSOLUTE_POSITION" if scoring.rule == "partial" else "ALL_OR_NOTHING"
                # Without selecttype Moodle shows six items at most; without shownumcorrect the import dies.
                settings = [
                    E.layouttype("VERTICAL"),
                    E.selecttype("ALL"),
                    E.gradingtype(grading),
                    E.shownumcorrect("1"),
                ]
                return "ordering", settings + [self._option(answer, letter, 100) for letter in answer.key]
            case Matching():
                pairs = [*zip(map(markup.inline, answer.prompts), answer.key, strict=True)]
                pairs += [("", letter) for letter in answer.letters if letter not in answer.key]
                items = [self._rich("subquestion", item, E.answer(E.text(letter))) for item, letter in pairs]
                return "matching", [E.shuffleanswers("false"), *items]
            case Numeric():
                key = E.answer(E.text(answer.spelling()), E.tolerance(answer.tolerance_spelling()), fraction="100")
                return "numerical", [key]
            case Open():
                lines = min(40, 5 * ceil(answer.lines / 5))
                return "essay", [E.responseformat("editor"), E.responsefieldlines(str(lines))]

    def _option(self, answer: Lettered, letter: str, percent: float) -> Any:
        return self._rich("answer", self.markup.option(answer, letter), fraction=f"{nearest_grade(percent):.7g}")

    def _rich(self, tag: str, html: str, *more: Any, **attributes: str) -> Any:
        """Every field has a file store of its own, so each carries the images that it shows."""
        names = dict.fromkeys(piece.partition('"')[0] for piece in html.split(f'src="{_PREFIX}')[1:])
        images = self.markup.images
        files = (E.file(b64encode(images[name]).decode(), name=name, path="/", encoding="base64") for name in names)
        return E(tag, E.text(html), *files, *more, format="html", **attributes)
