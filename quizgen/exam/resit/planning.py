"""Plan a resit from an earlier exam's record, which is only read."""

import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.engine.translation.own import USUAL_FOLDER
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.languages import spoken
from quizgen.exam.notices import log
from quizgen.exam.plan import Plan, fresh_seed
from quizgen.exam.resit.front import with_front
from quizgen.exam.resit.history import History
from quizgen.exam.resit.same_task import asked_again
from quizgen.model.answer_sheet import NEWEST_LAYOUT
from quizgen.model.exam import Exam, Sheet
from quizgen.model.labels import Labels
from quizgen.model.record import Record
from quizgen.model.serial import digest

# By their tables in grading.toml. The others concern single students.
_OUTLIVING_A_SITTING = {
    "void": "voided questions",
    "accept": "accepted answers",
    "slip": "part marks",
    "rubric": "rubrics",
    "grade": "grade boundaries",
    "scale": "grade boundaries",
}


def resit_plan(
    earlier: Path, file: Path | None, seed: int | None, folders: Sequence[Path], output: Path | None
) -> Plan:
    """The exam keeps its seed, which decides its forms and how hard they are. `seed` only names the sitting."""
    record = Record.open(earlier)
    if (output or Path("output")).resolve().is_relative_to(earlier.resolve()):
        fix = phrased("Choose a folder outside it with -o.", studio="Choose another name.")
        raise QuizgenError(f"A resit leaves {earlier} as it is. {fix}")
    undated = _with_sheets(record.exam, lambda sheet: attrs.evolve(sheet, date=""))
    plan, files_seed = with_front(undated, file, folders) if file else (Plan(undated, {}, tuple(folders)), None)
    known = registry.load(plan.folders)
    exam = asked_again(attrs.evolve(record, index=attrs.evolve(record.index, exam=plan.exam)), known)
    if not next(record.papers()).fingerprints:
        exam = _with_words_of_today(exam, known)
    _report_date(record.exam.sheet.date, exam.sheet.date)
    _report_rulings(earlier / "grading.toml")
    seed = next(value for value in (seed, files_seed, fresh_seed()) if value is not None)
    sitting = f"resit {digest(record.exam.sitting, seed).hex()[:24]}"
    exam = attrs.evolve(_with_sheets(exam, _with_newest_layout), sitting=sitting)
    return attrs.evolve(plan, exam=exam, history=History.including(record))


def plan_to_add(record: Record, file: Path | None, folders: Sequence[Path]) -> Plan:
    """For late papers of a resit."""
    plan = with_front(record.exam, file, folders)[0] if file else Plan(record.exam, {}, tuple(folders))
    return attrs.evolve(plan, history=History.before(record))


def _with_sheets(exam: Exam, change: Callable[[Sheet], Sheet]) -> Exam:
    others = {tag: attrs.evolve(other, sheet=change(other.sheet)) for tag, other in exam.other_languages.items()}
    return attrs.evolve(exam, sheet=change(exam.sheet), other_languages=others)


def _with_newest_layout(sheet: Sheet) -> Sheet:
    return attrs.evolve(sheet, layout=NEWEST_LAYOUT) if sheet.answer_sheet else sheet


def _with_words_of_today(exam: Exam, known: registry.Registry) -> Exam:
    """A record from before translations has English labels, whatever its language, but for the instructor's own."""
    usual = attrs.asdict(Labels())
    own = {name: text for name, text in attrs.asdict(exam.sheet.labels).items() if text != usual[name]}
    types = [known.get(slot.type) for slot in exam.slots if not slot.fixed]
    return spoken(exam, types, Path(USUAL_FOLDER), own)


def _report_rulings(path: Path) -> None:
    """An amended key or a voided question would otherwise come back unnoticed."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):  # grading reports a broken file
        return
    if left_behind := [what for key, what in _OUTLIVING_A_SITTING.items() if tables.get(key)]:
        log.warning(
            "The resit does not take over the earlier exam's %s, which are in %s. Set again those that still apply.",
            ", ".join(dict.fromkeys(left_behind)),
            path,
        )


def _report_date(earlier: str, new: str) -> None:
    if earlier and not new:
        log.warning("The resit has no date. To print one, give an exam file with a line such as date = '4 May'.")
    elif earlier and new == earlier:
        log.warning("The resit has the date of the earlier exam, %s. Change it in the exam file.", earlier)
