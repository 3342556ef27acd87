"""Moodle XML: a category for each exam entry, holding its variants."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
from lxml import etree
from lxml.builder import E

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Part, Question
from quizgen.writers.files import File
from quizgen.writers.lms import notes
from quizgen.writers.lms.cloze import cloze_text
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.pools import Pool, Variant

MAX_BYTES = 1_900_000  # unconfigured PHP accepts uploads of 2 MB
# The only grades that the importer accepts, in percent.
GRADES = (
    0,
    100,
    90,
    83.33333,
    80,
    75,
    70,
    66.66667,
    60,
    50,
    40,
    33.33333,
    30,
    25,
    20,
    16.66667,
    14.28571,
    12.5,
    11.11111,
    10,
    5,
)
_MOST_EQUAL_SHARES = 10
_PREFIX = "@@PLUGINFILE@@/"
_OPENING, _CLOSING = b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', b"</quiz>\n"


def moodle_files(exam: Exam, pools: Sequence[Pool]) -> list[File]:
    writer = _Writer(exam, Markup(exam.sheet.labels, exam.assets, _PREFIX))
    # The first version code sets this build's categories apart from an earlier import of the same exam.
    top = f"{' '.join(exam.sheet.title.split())[:100]} {pools[0].variants[0].name}".strip()
    volumes, marks = [bytearray(_OPENING)], []
    for pool in pools:
        for name, points, questions in writer.categories(pool):
            marks.append(f"{name}: {points:g}")
            path = "/".join(["$course$", "top", top.replace("/", "//"), name])
            heading = category = _xml(E.question(E.category(E.text(path)), type="category"))
            for question in map(_xml, questions):
                if len(volumes[-1]) > len(_OPENING) and len(volumes[-1] + heading + question + _CLOSING) > MAX_BYTES:
                    volumes.append(bytearray(_OPENING))
                    heading = category
                volumes[-1] += heading + question
                heading = b""
    names = ["moodle.xml", *(f"moodle-{number}.xml" for number in range(2, len(volumes) + 1))]
    steps = [
        f"In the course's question bank choose Import and Moodle XML format, and upload {', '.join(names)}. "
        "Upload each file once: a second import doubles its questions.",
        f'Make a quiz, and add one random question from each subcategory of "{top}".',
        "Moodle gives each random question 1 mark. Set these maximum marks instead:",
    ]
    files = [(f"lms/{name}", bytes(volume + _CLOSING)) for name, volume in zip(names, volumes, strict=True)]
    return [*files, notes.note("moodle", steps, _differences(exam, pools), marks)]


def nearest_grade(percent: float) -> float:
    return min(GRADES, key=lambda grade: abs(grade - abs(percent))) * (-1 if percent < 0 else 1)


def _xml(element: Any) -> bytes:
    return bytes(etree.tostring(element, encoding="utf-8", xml_declaration=False)) + b"\n"


def _has_open_part(question: Question) -> bool:
    return any(isinstance(part.answer, Open) for part in question.parts)


def _needs_cloze(question: Question) -> bool:
    answer = question.parts[0].answer
    shares = max(len(answer.key), len(answer.options) - len(answer.key)) if isinstance(answer, Multiple) else 0
    return len(question.parts) > 1 or shares > _MOST_EQUAL_SHARES


@attrs.frozen
class _Writer:
    exam: Exam
    markup: Markup

    def categories(self, pool: Pool) -> Iterator[tuple[str, float, list[Any]]]:
        first = pool.variants[0].question
        if not _has_open_part(first):
            yield pool.name, first.points, [self._whole(pool, variant) for variant in pool.variants]
            return
        for letter, part in first.lettered_parts():  # a cloze cannot hold an essay
            alone = attrs.evolve(pool.variants[0], question=attrs.evolve(first, parts=(part,)))
            name = f"{pool.name} {letter}".strip()
            yield name, part.points, [self._whole(Pool(name, ()), alone)]

    def _whole(self, pool: Pool, variant: Variant) -> Any:
        markup, question = self.markup, variant.question
        details: list[Any] = []
        if _needs_cloze(question):
            kind, text = "cloze", cloze_text(markup, variant, self.exam.sheet.scoring)
        else:
            part = question.parts[0]
            listed = markup.option_list(part.answer) if isinstance(part.answer, Matching) else ""
            kind, details = self._details(part)
            text = markup.statement(variant) + markup.prompt("", part) + listed
        return E.question(
            E.name(E.text(f"{pool.name} {variant.name}")),
            self._rich("questiontext", text),
            self._rich("generalfeedback", markup.solution(variant, question.lettered_parts())),
            E.defaultgrade(f"{question.points:g}"),
            E.penalty("0"),
            *details,
            type=kind,
        )

    def _details(self, part: Part) -> tuple[str, list[Any]]:
        answer, markup, scoring = part.answer, self.markup, self.exam.sheet.scoring
        match answer:
            case Choice() | Multiple():
                single = isinstance(answer, Choice)
                loss = 100 * scoring.penalty if single else 100 / (len(answer.options) - len(answer.key))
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
                return "essay", [
                    E.responseformat("editor"),
                    E.responsefieldlines(str(min(40, -(-answer.lines // 5) * 5))),
                ]

    def _option(self, answer: Lettered, letter: str, percent: float) -> Any:
        return self._rich("answer", self.markup.option(answer, letter), fraction=f"{nearest_grade(percent):.7g}")

    def _rich(self, tag: str, html: str, *more: Any, **attributes: str) -> Any:
        """Every field has a file store of its own, so each carries the images that it shows."""
        names = dict.fromkeys(piece.partition('"')[0] for piece in html.split(f'src="{_PREFIX}')[1:])
        images = self.markup.images
        files = (E.file(b64encode(images[name]).decode(), name=name, path="/", encoding="base64") for name in names)
        return E(tag, E.text(html), *files, *more, format="html", **attributes)


def _differences(exam: Exam, pools: Sequence[Pool]) -> list[str]:
    scoring, questions = exam.sheet.scoring, [pool.variants[0].question for pool in pools]
    answers: list[Answer] = notes.answers_in(pools)
    in_cloze = [part.answer for q in questions if _needs_cloze(q) and not _has_open_part(q) for part in q.parts]
    partly = any(isinstance(a, Multiple | Matching) for a in answers) or any(isinstance(a, Ordering) for a in in_cloze)
    conditions = {
        "Moodle gives partial credit for ticking several options and for matching, and for ordering within a "
        "question of several parts. It has no all-or-nothing setting for these.": scoring.rule != "partial" and partly,
        "Only single choices carry the penalty. On its own, such a question costs "
        f"{nearest_grade(100 * scoring.penalty):g}%, the nearest grade that Moodle accepts. No floor is applied, "
        "so a question can score below zero.": scoring.penalty > 0,
        "Within a question of several parts, the loss for a wrong tick is rounded up to a whole percent.": any(
            isinstance(answer, Multiple) for answer in in_cloze
        ),
        "Ordering questions need Moodle 4.4 or newer, or the ordering plug-in.": any(
            isinstance(answer, Ordering) and answer not in in_cloze for answer in answers
        ),
        "Moodle reads 0.75 but not 3/4, and 0,75 only where the site's language uses a comma.": any(
            isinstance(answer, Numeric) for answer in answers
        ),
        "Open questions are marked by hand. A question with an open part is split into one for each part.": any(
            map(_has_open_part, questions)
        ),
    }
    return [text for text, applies in conditions.items() if applies] + notes.layout_differences(exam)
