"""Which fields of a form were edited, and whether saving them would overwrite what the page did not show.

Beside a field NAME, a form has the hidden `shown_NAME`. `shown_cell` is the cell that a doubt or a mark goes into.
"""

import flask

from quizgen.exam.people.sheet import cleaned
from quizgen.studio.marking.desk import file_in_build
from quizgen.studio.pages import seen, shown_revisions
from quizgen.studio.problems import Conflict, FieldError
from quizgen.studio.workspace import workspace
from quizgen.writers.tables import RESPONSES

_LONGEST_QUOTE = 60


def was_edited(field: str) -> bool:
    """A field that the marker left alone says nothing, since the form may be older than the file."""
    form = flask.request.form
    return field in form and (form.get("changed") == field or form[field] != form.get(f"shown_{field}"))


def check_field(field: str, saved: str) -> None:
    """`saved` is what a fresh page would show. The refusal lasts, or the next field's save would carry this one in."""
    form = flask.request.form
    shown = form.get(f"shown_{field}", saved)
    if cleaned(saved) not in (cleaned(shown), cleaned(form[field])):
        advice = "Reload the page, and type yours again if it is right."
        raise FieldError(field, f"{_changed_to(saved)}, so yours is not saved. {advice}")


def check_cell(saved: str) -> None:
    """A page that has seen the whole file passes: its form may only be older than its own last action."""
    if saved == flask.request.form.get("shown_cell"):
        return
    path = file_in_build(RESPONSES)
    name = workspace().name_of(path)
    revision = seen([path])[name]
    if shown_revisions().get(name, revision) != revision:
        raise Conflict(f"{_changed_to(saved)}, so yours was not saved. The page now shows it as it is.")


def _changed_to(saved: str) -> str:
    if not saved:
        return "This entry was cleared in another tab or program"
    return f"This entry was changed to “{saved[:_LONGEST_QUOTE]}” in another tab or program"
