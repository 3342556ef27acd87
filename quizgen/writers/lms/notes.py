"""The short note beside an export: what to do by hand, and where the platform scores differently."""

import textwrap
from collections.abc import Sequence

from quizgen.model.answers import Answer, Open, Table, builds_on_earlier, numbers_of
from quizgen.model.exam import Exam
from quizgen.writers.files import File
from quizgen.writers.lms import arrangements, settings
from quizgen.writers.lms.pools import Pool


def note(platform: str, steps: Sequence[str], differences: Sequence[str], table: Sequence[str] = ()) -> File:
    return f"lms/{platform}-notes.txt", _text(steps, differences, table)


def moodle_gradebook_note(most: str, matched_by: str) -> File:
    """`most` is empty if the file holds grades in place of points."""
    measure = f"a Maximum grade of {most}" if most else "the scale or the range of your grades"
    steps = [
        f"In Grades, Gradebook setup, add a grade item with {measure}. "
        'Do not let the import make a "New grade item": that is always out of 100.',
        "In Grades choose Import and CSV file, and upload moodle.csv.",
        f'Set both "Map from" and "Map to" to {matched_by}. "Map to" starts at Moodle\'s internal user ID, '
        "which would give the grades to the wrong people or to nobody.",
        "Map the last column to the item that you added, and ignore the others.",
    ]
    return "gradebook/moodle-notes.txt", _text(steps)


def _text(steps: Sequence[str], differences: Sequence[str] = (), table: Sequence[str] = ()) -> bytes:
    lines = ["To import", ""]
    lines += [
        textwrap.fill(step, 100, initial_indent=f"{n}. ", subsequent_indent="   ")
        for n, step in enumerate(steps, start=1)
    ]
    if table:
        lines += ["", *(f"   {row}" for row in table)]
    if differences:
        lines += ["", "Where it differs from the exam file", ""]
        lines += [textwrap.fill(text, 100, initial_indent="- ", subsequent_indent="  ") for text in differences]
    return ("\n".join(lines) + "\n").encode()


def summary(exam: Exam, points: float) -> str:
    """The settings that a whole quiz arrives with."""
    minutes = settings.time_limit(exam)
    attempts = "any number of attempts" if settings.is_practice(exam) else "one attempt"
    limit = f"a time limit of {minutes} minutes" if minutes else "no time limit"
    return f"It is out of {points:g}, with {attempts} and {limit}."


def answers_in(pools: Sequence[Pool]) -> list[Answer]:
    return [part.answer for pool in pools for part in pool.form.parts]


def has_decimals(pools: Sequence[Pool]) -> bool:
    return any(number.decimals for answer in answers_in(pools) for number in numbers_of(answer))


def layout_differences(exam: Exam) -> list[str]:
    has_headings = exam.sheet.instructions or any(section.title or section.instructions for section in exam.sections)
    return applying(
        (has_headings, "Instructions and section headings are not imported. Add them to the quiz by hand."),
        (
            exam.shuffle_questions,
            "The import does not shuffle the questions. That is a setting of the quiz.",
        ),
    )


def no_follow_through(exam: Exam, pools: Sequence[Pool]) -> tuple[bool, str]:
    chained = [pool.name for pool in pools if any(builds_on_earlier(part.answer) for part in pool.form.parts)]
    remark = (
        "There are no follow-through marks here: each number is marked against its key alone. To give them, go through "
        f"the wrong answers to {'; '.join(chained)}."
    )
    return bool(chained and exam.sheet.scoring.followed_share), remark


def tables_by_cell(exam: Exam, answers: Sequence[Answer]) -> tuple[bool, str]:
    has_table = any(isinstance(answer, Table) for answer in answers)
    return has_table and exam.sheet.scoring.rule != "partial", "A table earns partial credit, cell by cell."


def reasons_apart(answers: Sequence[Answer]) -> tuple[bool, str]:
    remark = "A part that asks for a reason may come with another variant, so it asks for the answer again as well."
    return any(isinstance(answer, Open) and answer.about for answer in answers), remark


def too_long_for_one_menu(answers: Sequence[Answer]) -> tuple[bool, str]:
    remark = (
        f"A part that is marked as a whole, but has over {arrangements.MOST} possible answers, "
        "is a drop-down for each place and earns partial credit."
    )
    return any(map(arrangements.loses_its_rule, answers)), remark


def applying(*remarks: tuple[object, str]) -> list[str]:
    """The remarks whose conditions hold."""
    return [remark for condition, remark in remarks if condition]
