"""The short note beside an export: what to do by hand, and where the platform scores differently."""

import textwrap
from collections.abc import Sequence

from quizgen.model.answers import Answer
from quizgen.model.exam import Exam
from quizgen.writers.files import File
from quizgen.writers.lms.pools import Pool


def note(platform: str, steps: Sequence[str], differences: Sequence[str], table: Sequence[str] = ()) -> File:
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
    return f"lms/{platform}-notes.txt", ("\n".join(lines) + "\n").encode()


def answers_in(pools: Sequence[Pool]) -> list[Answer]:
    return [part.answer for pool in pools for part in pool.form.parts]


def layout_differences(exam: Exam) -> list[str]:
    has_headings = exam.sheet.instructions or any(section.title or section.instructions for section in exam.sections)
    return applying(
        (has_headings, "Instructions and section headings are not imported. Add them to the quiz by hand."),
        (
            exam.shuffle_questions,
            "The import does not shuffle the questions. That is a setting of the quiz.",
        ),
    )


def applying(*remarks: tuple[object, str]) -> list[str]:
    """The remarks whose conditions hold."""
    return [remark for condition, remark in remarks if condition]
