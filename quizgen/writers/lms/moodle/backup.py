"""A whole Moodle quiz as one activity backup, which a teacher restores into a course."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import Any

from lxml.builder import E

from quizgen.model.exam import Exam
from quizgen.writers.files import archive, save
from quizgen.writers.lms import notes
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.moodle import backup_quiz, controls, separators
from quizgen.writers.lms.moodle.backup_bank import BankWriter
from quizgen.writers.lms.moodle.backup_files import FileArea, FileStore
from quizgen.writers.lms.moodle.backup_note import backup_note
from quizgen.writers.lms.moodle.backup_questions import EntryWriter
from quizgen.writers.lms.moodle.questions import markup_for
from quizgen.writers.lms.moodle.records import DATE, QUIZ_ID, RELEASE, VERSION, record
from quizgen.writers.lms.moodle.text import inert
from quizgen.writers.lms.pools import Pool, build_ident, total_points
from quizgen.writers.lms.xml_files import add_xml, streamed_xml

NAME = "moodle-quiz.mbz"
_ACTIVITY = f"quiz_{QUIZ_ID}"
_FOLDER = f"activities/{_ACTIVITY}"
# A restore opens these even though they have nothing to say.
_EMPTY_FILES = {
    "roles.xml": "roles_definition",
    "groups.xml": "groups",
    "scales.xml": "scales_definition",
    "outcomes.xml": "outcomes_definition",
    f"{_FOLDER}/roles.xml": "roles",
}
_INCLUDED = ("activities", "files", "filters", "questionbank")
_LEFT_OUT = ("users", "anonymize", "role_assignments", "blocks", "comments", "logs", "groups")


def write_moodle_quiz(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    path = folder / "lms" / NAME
    build = build_ident(pools)
    points = total_points(pools)
    markup = markup_for(exam)
    with archive(path) as backup:
        add_xml(backup, "moodle_backup.xml", _contents(exam, build))
        files = FileStore(backup)
        intro = _intro(exam, pools, markup)
        intro_files = files.add(FileArea("mod_quiz", "intro", 0), markup.images_in(intro))
        with streamed_xml(backup, "questions.xml", path.parent) as xml, xml.element("question_categories"):
            bank = BankWriter(exam, xml, EntryWriter(build, markup, files))
            sections = bank.write(pools)
        with streamed_xml(backup, "files.xml", path.parent) as xml, xml.element("files"):
            for file in files.records():
                xml.write(file)
        add_xml(backup, f"{_FOLDER}/module.xml", backup_quiz.module_xml(exam))
        add_xml(backup, f"{_FOLDER}/quiz.xml", backup_quiz.quiz_xml(exam, intro, sections, points))
        add_xml(backup, f"{_FOLDER}/filters.xml", backup_quiz.filters_xml(exam))
        add_xml(backup, f"{_FOLDER}/grades.xml", backup_quiz.grades_xml(exam, points))
        add_xml(backup, f"{_FOLDER}/inforef.xml", _references(intro_files, bank.categories))
        for name, root in _EMPTY_FILES.items():
            add_xml(backup, name, E(root))
    save(folder, [backup_note(exam, pools, path)])


def _intro(exam: Exam, pools: Sequence[Pool], markup: Markup) -> str:
    """The instructions, and those rules of Moodle's marking that no single part states."""
    labels = exam.sheet.labels
    answers = notes.answers_in(pools)
    rules = notes.applying(
        (any(controls.earns_shares(answer, exam.sheet.scoring) for answer in answers), labels.partial),
        (separators.needs_a_word_on_numbers(exam, pools), labels.decimal_point),
    )
    return inert(markup.block(exam.sheet.instructions) + "".join(f"<p>{escape(rule)}</p>" for rule in rules))


def _contents(exam: Exam, build: str) -> Any:
    """The site and the course that the backup claims to come from are made up."""
    name = backup_quiz.quiz_name(exam)
    detail = record("detail", type="activity", format="moodle2", interactive=1, mode=10, execution=1, executiontime=0)
    detail.set("backup_id", build)
    activity = record("activity", moduleid=QUIZ_ID, sectionid=1, modulename="quiz", title=name, directory=_FOLDER)
    information = record(
        "information",
        None,
        E.details(detail),
        E.contents(E.activities(activity)),
        E.settings(*_backup_settings()),
        name=NAME,
        moodle_version=VERSION,
        moodle_release=RELEASE,
        backup_version=VERSION,
        backup_release=RELEASE,
        backup_date=DATE,
        mnet_remoteusers=False,
        include_files=True,
        original_wwwroot="https://quizgen.invalid",
        original_site_identifier_hash=build,
        original_course_id=2,
        original_course_format="topics",
        original_course_fullname=name,
        original_course_shortname="quizgen",
        original_course_startdate=0,
        original_course_contextid=2,
        original_system_contextid=1,
    )
    return E.moodle_backup(information)


def _backup_settings() -> Iterator[Any]:
    for name in (*_INCLUDED, *_LEFT_OUT):
        yield record("setting", level="root", name=name, value=name in _INCLUDED)
    yield record("setting", level="activity", activity=_ACTIVITY, name=f"{_ACTIVITY}_included", value=True)
    yield record("setting", level="activity", activity=_ACTIVITY, name=f"{_ACTIVITY}_userinfo", value=False)


def _references(files: Sequence[int], categories: int) -> Any:
    """What the activity needs from the rest of the backup. Anything missing here is skipped without a word."""
    return E.inforef(
        E.fileref(*(record("file", id=ident) for ident in files)),
        E.question_categoryref(*(record("question_category", id=ident) for ident in range(1, categories + 1))),
    )
