"""The quiz settings that follow from an exam file, whichever the platform."""

from quizgen.model.exam import Exam
from quizgen.model.office import minutes_in


def is_practice(exam: Exam) -> bool:
    return exam.lms.mode == "practice"


def time_limit(exam: Exam) -> int:
    """In minutes, and 0 for none."""
    if exam.lms.time_limit is not None:
        return exam.lms.time_limit
    return 0 if is_practice(exam) else minutes_in(exam.sheet.duration)


def unread_duration(exam: Exam) -> str:
    """A warning, if the exam states a duration that gave no time limit."""
    if not exam.sheet.duration or exam.lms.time_limit is not None or is_practice(exam) or time_limit(exam):
        return ""
    return (
        f"The quiz has no time limit, since the duration {exam.sheet.duration!r} is not plain hours and minutes. "
        "Set one in the platform, or give time_limit under [lms] in the exam file."
    )
