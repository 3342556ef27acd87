"""Read grading.toml, and check each ruling against the exam."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.tables import validated
from quizgen.grading.identify import Register
from quizgen.grading.responses import plain_heading
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.decided import Adjustment, FurtherKey, Rulings, Target
from quizgen.grading.rulings.rubric import read_rubric
from quizgen.grading.rulings.scale import read_scale
from quizgen.grading.wrong_answers import find_name, has_words, wrong_answers
from quizgen.model.answers import Choice, Closed, Multiple, Numeric, Open, Unreadable
from quizgen.model.exam import Seat
from quizgen.model.results import Column, part_in, question_in
from quizgen.render.fonts import Typeface
from quizgen.render.markdown import image_names
from quizgen.render.proof import check_text
from quizgen.render.prose import Setter

Found = list[tuple[str, Column]]

_TRIAL_WIDTH = 400  # points; any will do to find a letter that cannot be printed


def read_rulings(path: Path, register: Register, parts: Mapping[str, list[Column]], face: Typeface) -> Rulings:
    """`parts` holds the columns of each version code. `face` has to print the comments."""
    if not path.exists():
        return Rulings()
    source = Source.read(path)
    file = validated(source, schema.File, schema.FORMAT)
    allowed = frozenset((register.student(who) or Seat(student_id=who)).stream for who in file.allow)
    reader = _Reader(source, register, parts, face, Rulings(scale=read_scale(source, file), allowed=allowed))
    for index, void in enumerate(file.void):
        reader.void(("void", index), void)
    if len(reader.rulings.removed) == sum(map(len, parts.values())):
        raise source.error(("void",), "every question is void. Keep at least one.")
    for index, accept in enumerate(file.accept):
        reader.accept(("accept", index), accept)
    for index, slip in enumerate(file.slip):
        reader.slip(("slip", index), slip)
    for index, rubric in enumerate(file.rubric):
        reader.rubric(("rubric", index), rubric)
    for index, adjust in enumerate(file.adjust):
        reader.adjust(("adjust", index), adjust)
    return reader.rulings


@attrs.frozen
class _Reader:
    """Each public method adds one entry of the file to `rulings`."""

    source: Source
    register: Register
    parts: Mapping[str, list[Column]]
    face: Typeface
    rulings: Rulings

    def void(self, place: Place, entry: schema.Void) -> None:
        found = self._find(place, entry.question, entry.version)
        if entry.wording:
            with self._blaming(*place, "wording"):
                found = _worded(entry.wording, found)
        voided = self.rulings.credited if entry.version or entry.wording else self.rulings.removed
        voided.update((code, column.name) for code, column in found)

    def accept(self, place: Place, entry: schema.Accept) -> None:
        found = self._find(place, entry.question, entry.version)
        with self._blaming(*place, "answer"):
            column = _one_part(found)
            keys = list(_further_keys(entry.answer, found))
        if entry.points is not None:
            self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        for target, key in keys:
            further = FurtherKey(key, f"accepted answer {entry.answer}", entry.points, entry.comment)
            self.rulings.keys[target].append(further)

    def slip(self, place: Place, entry: schema.Slip) -> None:
        found = self._find(place, entry.question)
        with self._blaming(*place, "question"):
            column = _one_part(found)
            if isinstance(column.answer, Multiple | Open):
                raise Unreadable("this part has no slips of its own. Use [[accept]], [[adjust]] or [[rubric]]")
        self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        offered = wrong_answers({code: column.answer for code, column in found})
        with self._blaming(*place, "name"):
            names = {find_name(typed, offered) for typed in entry.name}
        reached = set()
        for code, column in found:
            for wrong in offered[code]:
                if wrong.name in names:
                    further = FurtherKey(wrong.as_key, f"slip {wrong.name}", entry.points, entry.comment)
                    self.rulings.keys[code, column.name].append(further)
                    reached.add(code)
        if len(reached) < len(found):
            self.source.note(
                place,
                f"only {len(reached)} of {len(found)} papers have this slip. If the others word it differently, "
                'list each wording, as in name = ["too large", "too small"].',
            )

    def rubric(self, place: Place, entry: schema.Rubric) -> None:
        found = self._find(place, entry.question)
        with self._blaming(*place, "question"):
            column = _one_part(found)
            if not isinstance(column.answer, Open):
                raise Unreadable("only an open part is marked by a rubric. Use [[slip]], [[accept]] or [[adjust]]")
            if (found[0][0], column.name) in self.rulings.rubrics:
                raise Unreadable("this part already has a rubric. Join the two")
        self._check_points((*place, "start"), entry.start, column)
        for index, item in enumerate(entry.item):
            self._check_comment((*place, "item", index), item.comment)
        rubric = read_rubric(self.source, place, entry, column.part.points)
        self.rulings.rubrics.update({(code, column.name): rubric for code, column in found})

    def adjust(self, place: Place, entry: schema.Adjust) -> None:
        # Which paper the student sat is not known yet, but a printed name has the same points on all of them.
        with self._blaming(*place, "question"):
            column = _one_part(self._find(place, entry.question, version=next(iter(self.parts))))
        self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        if not entry.reason.strip():
            raise self.source.error((*place, "reason"), "it is empty. Say why, for the history.")
        key = self.register.key(entry.student), column.name
        if key in self.rulings.adjustments:
            raise self.source.error(place, f"{entry.student!r} already has an entry for {column.name}. Keep one.")
        self.rulings.adjustments[key] = Adjustment(entry, self.source.describe(place))

    def _find(self, place: Place, question: str, version: str = "") -> Found:
        with self._blaming(*place, "version"):
            codes = [self.register.paper(version).code] if version else list(self.parts)
        wanted = plain_heading(question)
        found = []
        for code in codes:
            for column in self.parts[code]:
                name = column.name if version else column.item
                if wanted in (name, part_in(name), question_in(name)):
                    found.append((code, column))
        if not found:
            raise self.source.error(
                (*place, "question"), f'there is no question {question!r}. Write it as "2" or "2b".'
            )
        return found

    def _check_points(self, place: Place, points: float, column: Column) -> None:
        if not 0 <= points <= column.part.points:
            raise self.source.error(place, f"give from 0 to {column.part.points:g}, which is what this part is worth.")

    def _check_comment(self, place: Place, comment: str) -> None:
        with self.source.at(*place, "comment"):
            if image_names(comment):
                raise QuizgenError("a comment cannot hold an image. Remove it.")
            check_text(comment)
            Setter(self.face).lines(comment, _TRIAL_WIDTH)

    @contextmanager
    def _blaming(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            raise self.source.error(place, f"{error}.") from error


def _one_part(found: Found) -> Column:
    if len({column.item for _, column in found}) > 1:
        if len({part_in(column.item) for _, column in found}) == 1:
            raise Unreadable(f'this part is a table. Name one cell, as in "{found[0][1].item}"')
        raise Unreadable('this question has several parts. Name one, as in "2b"')
    return found[0][1]


def _worded(words: str, found: Found) -> Found:
    """The prompt decides. Only if no prompt has the words are they looked for in the stem."""
    _one_part(found)
    worded = [(code, column) for code, column in found if has_words(column.part.prompt, words)]
    worded = worded or [(code, column) for code, column in found if has_words(column.stem, words)]
    if not worded:
        fix = phrased("Copy a few from analysis.html", studio="Copy a few from the analysis")
        raise Unreadable(f"no paper asks it in these words. {fix}")
    if len(worded) == len(found):
        raise Unreadable("every paper has these words. Give some that only one wording has")
    return worded


def _further_keys(typed: str, found: Sequence[tuple[str, Column]]) -> Iterator[tuple[Target, Closed]]:
    first = found[0][1].part
    same_for_all = all(column.part == first for _, column in found)
    matched = False
    for code, column in found:
        answer = column.answer
        if isinstance(answer, Open):
            fix = phrased("Change its points in the response file", studio="Change its points under Mark")
            raise Unreadable(f"this part is marked by hand. {fix}")
        texts = [] if not isinstance(answer, Choice) or answer.bare else [o.text.casefold() for o in answer.options]
        if isinstance(answer, Choice) and typed.casefold() in texts:
            key: Closed = attrs.evolve(answer, key=answer.letters[texts.index(typed.casefold())])
        elif not same_for_all:
            continue
        elif isinstance(answer, Numeric):
            key = attrs.evolve(answer, value=answer.read(typed))
        else:
            key = attrs.evolve(answer, key=answer.as_key(typed))
        matched = True
        yield (code, column.name), key
    if not matched:
        fix = phrased(
            "Add a `version`, or give a single choice's text", studio="Name a paper, or give a single choice's text"
        )
        raise Unreadable(f"this part differs between papers. {fix}")
