"""What an entry changes of its type: the parts that it drops, their points, and the data. Each is tried out."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import ascii_lowercase

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.draw import generator, pick
from quizgen.engine.generate import Job
from quizgen.engine.registry import Registry
from quizgen.engine.retries import MAX_ATTEMPTS, NoFairQuestion
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.own_data import MOST_ROWS, read_data
from quizgen.exam.file.schema import DataTable, QuestionTable
from quizgen.exam.file.source import Place, Source
from quizgen.model.answers import addressed, numbers_of
from quizgen.model.exam import Slot
from quizgen.model.expressions import parsed
from quizgen.model.own import Dataset
from quizgen.model.question import OptionValue, Question
from quizgen.render.markdown import escape, to_plain

# Data that pass with a part of the attempts will hardly ever fail a paper, which gets them all.
_DATA_TRIALS = 4
_TRIAL_ATTEMPTS = MAX_ATTEMPTS // 4
_PROBE_ATTEMPTS = 12
_ENOUGH_ALTERNATIVES = 6
_REFERS_BACK = re.compile(
    r"\b((?:of|with|for|at|after) that|those|same|then|now|too|again|another|second|instead|also)\b", re.IGNORECASE
)


def options_for_data(
    question_type: QuestionType, chosen: Mapping[str, OptionValue], *stream: int | str
) -> dict[str, OptionValue]:
    """With a form that can take a course's own data."""
    forms = question_type.data_forms
    if forms and "ask" in chosen and chosen["ask"] not in forms:
        raise QuizgenError(f"{question_type.id} takes your data only with ask = {' or '.join(map(json.dumps, forms))}.")
    deeper = [form for form in forms if form in question_type.deep]
    return {"ask": pick(generator(*stream, "data form"), deeper or forms), **chosen} if forms else dict(chosen)


@attrs.frozen
class Tailor:
    source: Source
    known: Registry
    assets: Assets
    table: QuestionTable
    place: Place

    def fitted(self, question_type: QuestionType, slot: Slot) -> Slot:
        table = self.table
        if table.data:
            with self.source.at(*self.place, "data"):
                slot = self._with_data(question_type, slot, table.data)
        if table.drop or isinstance(table.points, list):
            self._require_a_form(question_type, slot)
        if table.drop:
            with self.source.at(*self.place, "drop"):
                slot = self._with_dropped(question_type, slot)
        if isinstance(table.points, list):
            slot = self.with_points(slot, _trial(question_type, slot))
        return slot

    def with_points(self, slot: Slot, question: Question) -> Slot:
        points = self.table.points
        if not isinstance(points, list):
            return slot
        if len(points) != len(question.parts):
            message = (
                f"list one number for each of the {len(question.parts)} parts that are printed, or give their total."
            )
            raise self.source.error((*self.place, "points"), message)
        return attrs.evolve(slot, part_points=tuple(points))

    def _require_a_form(self, question_type: QuestionType, slot: Slot) -> None:
        """Otherwise the seed would decide which part a letter means."""
        form = question_type.options.get("ask")
        if form and form.default is None and "ask" not in (self.table.options or {}):
            forms = ", ".join(
                map(json.dumps, question_type.data_forms if slot.data and question_type.data_forms else form.values)
            )
            raise self.source.error(
                (*self.place, "drop" if self.table.drop else "points"),
                phrased(
                    f"its parts depend on its form. Add options = {{ ask = ... }} with one of {forms}.",
                    studio="its parts depend on what it asks, so choose that first.",
                ),
            )

    def _with_dropped(self, question_type: QuestionType, slot: Slot) -> Slot:
        whole = _trial(question_type, slot)
        slot = attrs.evolve(slot, dropped=tuple(sorted({ascii_lowercase.index(letter) for letter in self.table.drop})))
        rest = _trial(question_type, slot)
        for index in slot.dropped:
            prompt = textwrap.shorten(to_plain(whole.parts[index].prompt), 70, placeholder=" …")
            message = f"part {ascii_lowercase[index]} is left out: “{prompt}”"
            if any(_builds_on(whole, later, index) for later in range(len(whole.parts)) if later not in slot.dropped):
                message += " A later part builds on it, so students still have to work it out."
            self.source.note((*self.place, "drop"), message)
        for part in rest.parts[slot.dropped[0] :]:
            if _REFERS_BACK.search(part.prompt):
                message = f"check that this still makes sense without it, or reword it: “{to_plain(part.prompt)}”"
                self.source.note((*self.place, "drop"), message)
        return slot

    def _with_data(self, question_type: QuestionType, slot: Slot, table: DataTable) -> Slot:
        if not question_type.data:
            raise QuizgenError(f"{question_type.id} makes its own data. {self._alternatives(table, question_type)}")
        reading = read_data(table, question_type.data, self.assets.folder)
        data = reading.dataset
        for name in (data.name, *data.features, data.target, *data.classes):
            self.assets.proofread(escape(name))
        slot = attrs.evolve(slot, data=data)
        try:
            for number in range(_DATA_TRIALS):
                _trial(question_type, slot, number, _TRIAL_ATTEMPTS)
        except NoFairQuestion as error:
            raise QuizgenError(
                f"these data give no fair {question_type.id} question, mostly because of this: {error.commonest}. "
                f"Try other features or another form. {self._alternatives(table, question_type)}"
            ) from error
        if reading.incomplete:
            self.source.note((*self.place, "data"), f"rows left out for a missing value: {reading.incomplete}.")
        if len(data.rows) == MOST_ROWS:
            self.source.note((*self.place, "data"), f"questions draw on {MOST_ROWS:,} rows, taken at random.")
        return slot

    def _alternatives(self, table: DataTable, failed: QuestionType) -> str:
        working = []
        for found in self._types_that_work(table, failed):
            working.append(found)
            if len(working) == _ENOUGH_ALTERNATIVES:
                return f"These data work with {', '.join(working)}, and maybe with more."
        return f"These data work with {', '.join(working)}." if working else "No other type was found that they suit."

    def _types_that_work(self, table: DataTable, failed: QuestionType) -> Iterator[str]:
        """Those for the same kind of data come first."""
        datasets: dict[str, Dataset | None] = {}
        for found in sorted(self.known.types.values(), key=lambda found: found.data != failed.data):
            if not found.data or found is failed:
                continue
            if found.data not in datasets:
                datasets[found.data] = _readable(table, found, self.assets.folder)
            options = found.settle(options_for_data(found, {}, found.id), generator(found.id))
            if datasets[found.data] and _is_fair(found, Slot("", found.id, options, data=datasets[found.data])):
                yield f"{found.id} (ask = {json.dumps(options['ask'])})" if "ask" in options else found.id


def _readable(table: DataTable, question_type: QuestionType, folder: Path) -> Dataset | None:
    assert question_type.data
    try:
        return read_data(table, question_type.data, folder).dataset
    except QuizgenError:
        return None


def _is_fair(question_type: QuestionType, slot: Slot) -> bool:
    try:
        _trial(question_type, slot, attempts=_PROBE_ATTEMPTS)
    except QuizgenError:
        return False
    return True


def _trial(question_type: QuestionType, slot: Slot, number: int = 0, attempts: int = MAX_ATTEMPTS) -> Question:
    stream = "trial", number, slot.stream
    return Job(question_type, slot.options, stream, dropped=slot.dropped, data=slot.data, attempts=attempts).run()


def _builds_on(question: Question, later: int, earlier: int) -> bool:
    formulas = [number.follows for number in numbers_of(question.parts[later].answer) if number.follows]
    return any(
        parsed(formula).names & addressed(earlier, question.parts[earlier].answer).keys() for formula in formulas
    )
