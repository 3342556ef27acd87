"""Read grading.toml, and check each ruling against the exam."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import attrs

from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.tables import validated
from quizgen.exam.notices import some
from quizgen.grading.identify import Register
from quizgen.grading.other_headings import names_instead
from quizgen.grading.responses import plain_heading
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.decided import Adjustment, FurtherKey, Rulings
from quizgen.grading.rulings.matching import Found, further_keys, one_part, worded_with
from quizgen.grading.rulings.reach import papers_without_a_wrong_option
from quizgen.grading.rulings.rubric import read_rubric
from quizgen.grading.rulings.scale import read_scale
from quizgen.grading.wrong_answers import find_name, wrong_answers
from quizgen.model.answers import Multiple, Open, Unreadable
from quizgen.model.exam import Seat
from quizgen.model.language_names import mentioned
from quizgen.model.results import Column, part_in, question_in
from quizgen.render.fonts import Typeface
from quizgen.render.markdown import image_names, to_plain
from quizgen.render.proof import check_text
from quizgen.render.prose import Setter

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
    reader.note_missed_languages()
    for index, slip in enumerate(file.slip):
        reader.slip(("slip", index), slip)
    reader.note_free_points()
    for index, rubric in enumerate(file.rubric):
        reader.rubric(("rubric", index), rubric)
    for index, adjust in enumerate(file.adjust):
        reader.adjust(("adjust", index), adjust)
    return reader.rulings


@attrs.frozen
class _Reader:
    """Adds the file's entries to `rulings`, each by the method of its name.

    `reached` has the version codes that the entries of one kind for one part apply to, and the last entry's place.
    `last_key` has, by part, the place of the last entry that gives it a further key.
    """

    source: Source
    register: Register
    parts: Mapping[str, list[Column]]
    face: Typeface
    rulings: Rulings
    reached: dict[tuple[str | int, str], tuple[Place, set[str]]] = attrs.field(factory=dict)
    last_key: dict[str, Place] = attrs.field(factory=dict)

    def void(self, place: Place, entry: schema.Void) -> None:
        found = self._find(place, entry.question, entry.version)
        if entry.wording:
            with self._blaming(*place, "wording"):
                found = worded_with(entry.wording, found)
            self._reach(place, found[0][1], [code for code, _ in found])
        earns_points = entry.full_points or entry.version or entry.wording
        voided = self.rulings.credited if earns_points else self.rulings.removed
        voided.update((code, column.name) for code, column in found)

    def accept(self, place: Place, entry: schema.Accept) -> None:
        found = self._find(place, entry.question, entry.version)
        with self._blaming(*place, "answer"):
            column = one_part(found)
            keys = list(further_keys(entry.answer, found))
        if entry.points is not None:
            self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        self.last_key[column.item] = place
        for target, key in keys:
            further = FurtherKey(key, f"accepted answer {entry.answer}", entry.points, entry.comment)
            self.rulings.keys[target].append(further)
        if not entry.version:
            self._reach(place, column, [code for (code, _), _ in keys])

    def slip(self, place: Place, entry: schema.Slip) -> None:
        found = self._find(place, entry.question)
        with self._blaming(*place, "question"):
            column = one_part(found)
            if isinstance(column.answer, Multiple | Open):
                raise Unreadable("this part has no slips of its own. Use [[accept]], [[adjust]] or [[rubric]]")
        self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        offered = wrong_answers({code: column.answer for code, column in found})
        with self._blaming(*place, "name"):
            names = {find_name(typed, offered) for typed in entry.name}
        self.last_key[column.item] = place
        reached = set()
        for code, column in found:
            for wrong in offered[code]:
                if wrong.name in names:
                    words = f"points for the answer {wrong.as_key.spelling()} (“{to_plain(wrong.text)}”)"
                    further = FurtherKey(wrong.as_key, f"slip {wrong.name}", entry.points, entry.comment, words)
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
            column = one_part(found)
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
            column = one_part(self._find(place, entry.question, version=next(iter(self.parts))))
        self._check_points((*place, "points"), entry.points, column)
        self._check_comment(place, entry.comment)
        if not entry.reason.strip():
            raise self.source.error((*place, "reason"), "it is empty. Say why, for the history.")
        key = self.register.key(entry.student), column.name
        if key in self.rulings.adjustments:
            raise self.source.error(place, f"{entry.student!r} already has an entry for {column.name}. Keep one.")
        self.rulings.adjustments[key] = Adjustment(entry, self.source.describe(place))

    def note_missed_languages(self) -> None:
        """Words are matched as they are printed, so an entry passes over the papers in another language."""
        language_of = {listed.code: listed.seat.language for listed in self.register.papers.values()}
        for place, codes in self.reached.values():
            for language in sorted(set(language_of.values()) - {language_of[code] for code in codes}):
                name = mentioned(language) if language else "the exam's own language"
                self.source.note(place, f"it applies to no paper in {name}. If it should, add one in their words.")

    def note_free_points(self) -> None:
        for item, place in self.last_key.items():
            found = self._find(place, item)
            if codes := papers_without_a_wrong_option(found, self.rulings):
                papers = "every paper" if len(codes) == len(found) else some(codes)
                fix = phrased(
                    "use [[accept]] with a `version` and that letter",
                    studio="remove that ruling, and accept that letter on its paper",
                )
                problem = f"every option of question {item} now earns full points, on {papers}"
                self.source.note(place, f"{problem}. If you meant only one option, {fix}.")

    def _reach(self, place: Place, column: Column, codes: Sequence[str]) -> None:
        subject = place[0], column.item
        _, earlier = self.reached.get(subject, (place, set()))
        self.reached[subject] = place, {*earlier, *codes}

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
            names = [column.name if version else column.item for column in self.parts[codes[0]]]
            fix = names_instead(wanted, names) or 'Write it as "2" or "2b".'
            raise self.source.error((*place, "question"), f"there is no question {question!r}. {fix}")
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
