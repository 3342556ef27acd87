"""Papers that are added to an exam after quizgen, or a type of the instructor's, has changed."""

from collections.abc import Sequence

import attrs

from quizgen.engine.draw import generator, pick
from quizgen.engine.registry import Registry
from quizgen.engine.translation.catalogues import Translation
from quizgen.engine.translation.entries import TITLE
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.file import rewording
from quizgen.exam.notices import log, some
from quizgen.exam.papers import Precedent
from quizgen.model.exam import Exam, Seat, Slot
from quizgen.model.question import Question
from quizgen.model.record import Record


def is_same_exam(planned: Exam, recorded: Exam) -> bool:
    """Whether an exam file is the one that was built. What a corrected type now makes of its entry does not count."""
    if planned.seed != recorded.seed or len(planned.slots) != len(recorded.slots):
        return False
    pairs = list(zip(planned.slots, recorded.slots, strict=True))
    if all(new.edition == old.edition for new, old in pairs):
        languages = ["", *planned.other_languages, *recorded.other_languages]
        return all(_essence(planned.in_language(each)) == _essence(recorded.in_language(each)) for each in languages)
    return all(_as_chosen(new) == _as_chosen(old) for new, old in pairs)


def _essence(exam: Exam) -> Exam:
    """Without the words, pixels and sheet layout that quizgen itself supplies, which an upgrade may improve."""
    usual = Exam(0, ()).sheet
    sheet = attrs.evolve(exam.sheet, labels=usual.labels, layout=usual.layout)
    if sheet.title == Translation(sheet.language, exam.translations).text(TITLE):
        sheet = attrs.evolve(sheet, title=usual.title)
    return attrs.evolve(exam, sheet=sheet, assets=dict.fromkeys(exam.assets, b""), other_languages={})


def _as_chosen(slot: Slot) -> tuple[object, ...]:
    return slot.stream, slot.points, slot.section, slot.same_for_all, slot.wording, slot.dropped, slot.part_points


def precedents(record: Record, seats: Sequence[Seat], known: Registry) -> list[Precedent]:
    """Each seat gets a recorded variant of every type that would now be asked differently."""
    changed = []
    for index, slot in enumerate(record.exam.slots):
        if slot.fixed:
            continue
        question_type = known.get(slot.type)
        if question_type.edition != slot.edition:
            changed.append(index)
        else:  # a record may hold replaced wording that an exam file no longer could
            rewording.refuse_drawn_words(question_type, slot.options, slot.wording)
    if changed:
        types = some(list(dict.fromkeys(record.exam.slots[index].type for index in changed)))
        log.warning(
            "These types have changed since the exam was built: %s. So that everyone faces the same task, "
            "the new papers reuse their recorded variants from other papers.%s",
            types,
            phrased(" If one of them is your own, you may have left out --type-folder.", studio=""),
        )
    first = next(record.papers())
    points = {
        index: [part.points for part in question.parts]
        for index, question in zip(first.slots, first.questions, strict=True)
    }
    return [Precedent(points, {index: _recorded(record, seat, index) for index in changed}) for seat in seats]


def _recorded(record: Record, seat: Seat, index: int) -> Question:
    alike = [listed for listed in record.index.papers if listed.seat.language == seat.language]
    if not alike:
        raise QuizgenError(
            f"No earlier paper is in the language of {seat.caption or 'the new paper'}, so none has a variant to lend. "
            "Give it a language that other papers have."
        )
    listed = pick(generator(record.exam.seed, seat.stream, "reused", index), alike)
    paper = record.paper(listed)
    return paper.questions[paper.slots.index(index)]
