"""Questions as the entries of a backup's question bank."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil, copysign
from typing import Any

import attrs
from lxml.builder import E

from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.moodle import cloze
from quizgen.writers.lms.moodle.backup_files import FileArea, FileStore
from quizgen.writers.lms.moodle.controls import Control
from quizgen.writers.lms.moodle.questions import MoodleQuestion
from quizgen.writers.lms.moodle.records import DATE, HTML, record

_TYPES = {
    "radio": "multichoice",
    "ticks": "multichoice",
    "menu": "multichoice",
    "number": "numerical",
    "essay": "essay",
}
# Only a cloze's gaps heed the layout: 0 is a drop-down, 1 a column and 2 a row.
_LAYOUTS = {"menu": 0, "radio": 1, "ticks": 2}
_NO_UNITS = 3
_STORED_STEPS = 10**7  # Moodle keeps seven decimals of a fraction


@attrs.frozen
class EntryWriter:
    """A bank entry, its one version and its question share an id. `build` makes their stamps unique."""

    build: str
    markup: Markup
    files: FileStore
    _ids: Iterator[int] = attrs.field(factory=lambda: count(1))

    def entries(self, category: int, question: MoodleQuestion) -> list[Any]:
        """The question's entry, and then one for each of its gaps."""
        ident = next(self._ids)
        if question.control:
            return [self._entry(category, ident, question, *self._details(question.control))]
        if not question.gaps:
            return [self._entry(category, ident, question, "description", [])]
        gaps = []
        for gap, source in zip(question.gaps, cloze.sources(question.gaps), strict=True):
            wrapped = MoodleQuestion(question.name, gap.points, source, solution="")
            gaps.append(self._entry(category, next(self._ids), wrapped, *self._details(gap), parent=ident))
        sequence = ",".join(gap.get("id") for gap in gaps)
        details = [E.answers(), record("multianswer", ident, question=ident, sequence=sequence)]
        return [self._entry(category, ident, question, "multianswer", details), *gaps]

    def _entry(
        self, category: int, ident: int, question: MoodleQuestion, kind: str, details: Sequence[Any], parent: int = 0
    ) -> Any:
        self._store_images("questiontext", ident, question.text)
        self._store_images("generalfeedback", ident, question.solution)
        plugin = [E(f"plugin_qtype_{kind}_question", *details)] if details else []
        stored = record(
            "question",
            ident,
            *plugin,
            parent=parent,
            name=question.name,
            questiontext=question.text,
            questiontextformat=HTML,
            generalfeedback=question.solution,
            generalfeedbackformat=HTML,
            defaultmark=question.points,
            penalty=0,
            qtype=kind,
            length=int(kind != "description"),
            stamp=f"quizgen+{self.build}+{ident}",
            timecreated=DATE,
            timemodified=DATE,
            createdby=None,
            modifiedby=None,
        )
        version = record("question_versions", ident, E.questions(stored), version=1, status="ready")
        return record(
            "question_bank_entry",
            ident,
            E.question_version(version),
            questioncategoryid=category,
            idnumber=None,
            ownerid=None,
        )

    def _details(self, control: Control) -> tuple[str, list[Any]]:
        """Moodle's name for the control's question type, and that type's own records."""
        kind = _TYPES[control.kind]
        if kind == "essay":
            return kind, [self._essay_options(control)]
        answers = self._answers(control)
        if kind == "multichoice":
            return kind, [answers, self._choice_options(control)]
        units = record(
            "numerical_option", next(self._ids), showunits=_NO_UNITS, unitsleft=0, unitgradingtype=0, unitpenalty=0
        )
        tolerances = (
            record("numerical_record", next(self._ids), answer=answer.get("id"), tolerance=reply.tolerance)
            for answer, reply in zip(answers, control.replies, strict=True)
        )
        return kind, [answers, E.numerical_units(), E.numerical_options(units), E.numerical_records(*tolerances)]

    def _answers(self, control: Control) -> Any:
        answers = E.answers()
        for reply in control.replies:
            ident = next(self._ids)
            self._store_images("answer", ident, reply.text)
            answers.append(
                record(
                    "answer",
                    ident,
                    answertext=reply.text,
                    answerformat=0 if control.kind == "number" else HTML,
                    fraction=_away_from_zero(reply.fraction) if control.kind == "ticks" else reply.fraction,
                    feedback="",
                    feedbackformat=HTML,
                )
            )
        return answers

    def _choice_options(self, control: Control) -> Any:
        return record(
            "multichoice",
            next(self._ids),
            layout=_LAYOUTS[control.kind],
            single=control.kind != "ticks",
            shuffleanswers=False,
            correctfeedback="",
            correctfeedbackformat=HTML,
            partiallycorrectfeedback="",
            partiallycorrectfeedbackformat=HTML,
            incorrectfeedback="",
            incorrectfeedbackformat=HTML,
            answernumbering="none",
            shownumcorrect=False,
            showstandardinstruction=False,
        )

    def _essay_options(self, control: Control) -> Any:
        return record(
            "essay",
            next(self._ids),
            responseformat="editor",
            responserequired=not control.attached,
            responsefieldlines=control.lines,
            minwordlimit=None,
            maxwordlimit=None,
            attachments=int(control.attached),
            attachmentsrequired=0,
            graderinfo="",
            graderinfoformat=HTML,
            responsetemplate="",
            responsetemplateformat=HTML,
            filetypeslist="",
            maxbytes=0,
        )

    def _store_images(self, field: str, ident: int, html: str) -> None:
        self.files.add(FileArea("question", field, ident), self.markup.images_in(html))


def _away_from_zero(fraction: float) -> float:
    """Three ticks of 0.3333333 would fall short of full marks, whereas Moodle cuts off any excess."""
    steps = ceil(round(abs(fraction) * _STORED_STEPS, 3))
    return copysign(steps / _STORED_STEPS, fraction)
