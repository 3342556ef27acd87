"""Make sure that today's types can still ask what an earlier exam asked."""

from collections.abc import Sequence

import attrs

from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.engine.registry import Registry
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file import rewording
from quizgen.exam.notices import log, some
from quizgen.exam.resit.fresh import named
from quizgen.model.exam import Exam, Slot
from quizgen.model.question import Question
from quizgen.model.record import Record
from quizgen.model.results import by_cell


def asked_again(record: Record, known: Registry) -> Exam:
    """The recorded exam, with each part's points as they were printed."""
    exam = record.exam
    paper = next(record.papers())
    printed = dict(zip(paper.slots, paper.questions, strict=True))
    slots = []
    for index, slot in enumerate(exam.slots):
        try:
            slots.append(slot if slot.fixed else _renewed(slot, printed[index], known, exam.seed))
        except QuizgenError as error:
            fix = phrased(
                "If the type is your own, give its --type-folder. Otherwise build a new exam from the exam file.",
                studio="Build a new exam from the exam file.",
            )
            raise QuizgenError(
                f"{record.folders[0]}: {named(exam, index)} cannot be asked as it was: {error} {fix}"
            ) from error
    _report(exam, slots)
    others = {
        language: attrs.evolve(other, slots=tuple(map(_like, slots, other.slots)))
        for language, other in exam.other_languages.items()
    }
    return attrs.evolve(exam, slots=tuple(slots), other_languages=others)


def _renewed(slot: Slot, printed: Question, known: Registry, seed: int) -> Slot:
    question_type = known.get(slot.type)
    options = question_type.settle(slot.options, generator(seed, "form", slot.stream))
    if question_type.edition != slot.edition:
        rewording.refuse_revised(question_type, options, slot.wording)
    rewording.refuse_drawn_words(question_type, options, slot.wording)
    stream = seed, "trial", slot.stream
    trial = Job(question_type, options, stream, slot.wording, dropped=slot.dropped, data=slot.data).run()
    if _form(trial) != _form(printed):
        raise QuizgenError("its parts have changed since.")
    points = tuple(part.points for part in printed.parts)
    return attrs.evolve(slot, options=options, edition=question_type.edition, part_points=points)


def _form(question: Question) -> list[tuple[str, str]]:
    return [(name, part.answer.kind) for name, part in by_cell(question)]


def _like(renewed: Slot, translated: Slot) -> Slot:
    return attrs.evolve(translated, options=renewed.options, edition=renewed.edition, part_points=renewed.part_points)


def _report(exam: Exam, renewed: Sequence[Slot]) -> None:
    if fixed := [str(number) for number, slot in enumerate(exam.slots, start=1) if not slot.is_drawn]:
        log.warning(
            "Your own questions without variables cannot change, so the resit repeats these: %s.",
            some(fixed, most=len(fixed)),
        )
    if changed := [index for index, slot in enumerate(exam.slots) if slot.edition != renewed[index].edition]:
        log.warning(
            "These types have been reworded since the earlier exam: %s. Their parts and points are as they were, but "
            "an earlier variant may go unrecognised in the new words. %s",
            some([named(exam, index) for index in changed], most=len(changed)),
            phrased("Compare the two exams with -f proof.", studio="Compare the proofs of the two exams."),
        )
