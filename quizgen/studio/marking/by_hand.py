"""Mark one part for one student after another."""

import flask
from werkzeug.exceptions import NotFound

from quizgen.grading.responses import feedback_heading
from quizgen.model.results import NO_ANSWER, spelt
from quizgen.studio.marking.desk import Desk, cell_from, editing, file_in_build, open_desk
from quizgen.studio.marking.edits import check_cell, check_field, was_edited
from quizgen.studio.marking.open_parts import OpenPart, WrittenAnswer, open_items, open_part, open_parts
from quizgen.studio.marking.reasons import defended_by
from quizgen.studio.marking.step import address, blueprint, marking_page, named_script, named_student, own_address
from quizgen.studio.marking.variants import variant_of
from quizgen.studio.pages import done, done_with_page
from quizgen.studio.problems import Conflict

_RUBRIC_CHANGED = "The rubric has changed since this page showed it, so nothing was saved."


@blueprint.get("/by-hand")
def written() -> str:
    """The list of parts, one part's list of students, or one student's answer."""
    desk = open_desk()
    if "part" not in flask.request.args:
        return marking_page("parts.html", desk, parts=list(open_parts(desk)))
    part = named_part(desk)
    if "version" not in flask.request.args:
        others = [other for other in open_parts(desk) if other.item != part.item and other.waiting]
        return marking_page("part.html", desk, part=part, others=others)
    answer = _named_answer(desk, part)
    index = part.answers.index(answer)
    later = part.answers[index + 1 :]
    waiting = part.waiting
    return marking_page(
        "written.html",
        desk,
        part=part,
        answer=answer,
        index=index,
        marked=len(part.answers) - len(waiting),
        crops=_crops(answer),
        defended=defended_by(answer),
        variant=variant_of(desk, answer.script, part.item),
        is_doubled=_is_doubled(answer),
        previous=part.answers[index - 1] if index else None,
        following=later[0] if later else None,
        unmarked=next((each for each in later if each in waiting), None),
    )


@blueprint.post("/by-hand")
def mark_written() -> flask.Response:
    form = flask.request.form
    description = f"Mark {flask.request.args.get('part')} of {named_student()}"
    with editing(description, shown_at=own_address(), by_cell=True) as desk:
        part = named_part(desk)
        answer = _named_answer(desk, part)
        if (cell := _chosen_cell(answer)) is not None:
            check_cell(answer.cell)
            desk.enter(answer.script, answer.column, cell, "points")
        if was_edited("comment"):
            check_field("comment", answer.comment)
            heading = feedback_heading(answer.column.name)
            answer.script.row.cells[heading] = cell_from(form["comment"], "comment")
    mark = answer.mark
    said = f"{answer.script.who}: {spelt(mark.points)} of {spelt(mark.most)}" if mark else "Saved"
    if "go" not in form:
        return done(said)
    later = part.answers[part.answers.index(answer) + 1 :]
    return done_with_page(said, address("written", later[0].script.key if later else None, part=part.item))


@blueprint.get("/crop")
def crop() -> flask.Response:
    path = file_in_build(flask.request.args.get("file", ""))
    if not (path.is_relative_to(file_in_build("crops")) and path.suffix == ".jpg" and path.is_file()):
        raise NotFound("That picture is no longer in the exam’s folder.")
    response = flask.send_file(path)
    response.headers["Cache-Control"] = "private, max-age=3600"  # its name holds a hash of the scan
    return response


def named_item(desk: Desk) -> str:
    item = flask.request.args.get("part", "")
    if item not in open_items(desk):
        raise NotFound("This exam has no such part to mark by hand.")
    return item


def named_part(desk: Desk) -> OpenPart:
    return open_part(desk, named_item(desk))


def _named_answer(desk: Desk, part: OpenPart) -> WrittenAnswer:
    script = desk.script(named_script())
    for answer in part.answers:
        if answer.script is script:
            return answer
    raise Conflict(f"{script.who} has no answers, and counts as absent. Scan or type them first.")


def _chosen_cell(answer: WrittenAnswer) -> str | None:
    form = flask.request.form
    if "no_answer" in form:
        return NO_ANSWER
    if "toggle" not in form and "nothing_applies" not in form:
        return form["points"] if was_edited("points") else None
    rubric = answer.rubric
    if rubric is None:
        raise Conflict(_RUBRIC_CHANGED)
    if "nothing_applies" in form:
        return spelt(rubric.start)
    codes = [criterion.code for criterion in rubric.criteria]
    if form["toggle"] not in codes:
        raise Conflict(_RUBRIC_CHANGED)
    toggled = set(answer.applied) ^ {form["toggle"]}
    return " ".join(code for code in codes if code in toggled)


def _is_doubled(answer: WrittenAnswer) -> bool:
    """Whether a page of it has come in twice, which may be two students' copies."""
    pages = answer.desk.written_pages(answer.script)
    numbers = [page.page for page in pages if any(crop.part == answer.column.name for crop in page.crops)]
    return len(numbers) > len(set(numbers))


def _crops(answer: WrittenAnswer) -> list[tuple[str, str]]:
    """The address and the source of each picture."""
    pages = sorted(answer.desk.written_pages(answer.script), key=lambda page: page.page)
    own = [(crop, page) for page in pages for crop in page.crops if crop.part == answer.column.name]
    return [(address("crop", file=crop.file), page.source) for crop, page in own]
