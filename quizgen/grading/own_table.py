"""The folder's responses.csv, for the commands that add to it and then save it with commas."""

from quizgen.exam.folder import Staging
from quizgen.grading.identify import Register
from quizgen.grading.problems import maybe_thousands, placed, refuse
from quizgen.grading.responses import Responses, read_responses
from quizgen.model.record import Record
from quizgen.model.results import columns
from quizgen.writers.tables import RESPONSES, blank_responses


def open_own_table(stage: Staging, record: Record, refusal: str) -> Responses:
    """A blank one if there is none. `refusal` opens the message about cells that must be mended first."""
    path = stage.folder / RESPONSES
    if not path.exists():
        path = stage.scratch / RESPONSES
        path.write_bytes(blank_responses(record))
    table = read_responses(path, record.columns(), advice="Save it as CSV UTF-8.")
    # Once it is saved with commas, nothing shows any more that its numbers had decimal commas.
    register = Register(record.index)
    complaints = []
    for row in table.rows:
        if row.maybe_thousands and (listed := register.find_paper(row.cells["version"])):
            complaints += placed(f"{path}, row {row.number}", maybe_thousands(columns(record.paper(listed)), row))
    refuse(refusal, complaints)
    return table


def lines_of(table: Responses) -> list[list[str]]:
    """Any title rows, the headings and the rows. A heading that only some rows have comes last."""
    added = [heading for row in table.rows for heading in row.cells]
    headings = list(dict.fromkeys([*table.headings, *added]))
    rows = [[row.cells.get(heading, "") for heading in headings] for row in table.rows]
    return [*table.above, headings, *rows]
