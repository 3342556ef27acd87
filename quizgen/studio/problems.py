"""What can go wrong with an action, in the form that a page shows."""

from collections.abc import Iterator
from contextlib import contextmanager

from quizgen.errors import QuizgenError


class FieldError(QuizgenError):
    """It is shown at the form's field of this name."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Conflict(QuizgenError):
    """A file is no longer what the page showed, so the action would overwrite another change."""


@contextmanager
def at_field(name: str) -> Iterator[None]:
    """Blame any error that is raised inside on this field."""
    try:
        yield
    except (FieldError, Conflict):
        raise
    except QuizgenError as error:
        raise FieldError(name, str(error)) from error


def status_of(error: Exception) -> int:
    return 409 if isinstance(error, Conflict) else 422


def refusal(error: Exception, message: str) -> dict[str, str]:
    """The answer to an action, as static/forms.js reads it."""
    return {"message": message, "field": error.field if isinstance(error, FieldError) else ""}
