"""Write or change the rubric of a hand-marked part."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from string import ascii_lowercase

import flask

from quizgen.errors import QuizgenError
from quizgen.exam.notices import counted
from quizgen.grading.rulings.rubric import Rubric
from quizgen.model.answers import Criterion, Numeric, Unreadable
from quizgen.model.results import spelt
from quizgen.render.proof import check_text
from quizgen.studio.marking import grading_file
from quizgen.studio.marking.by_hand import named_item, named_part
from quizgen.studio.marking.desk import Desk, cell_from, editing, open_desk
from quizgen.studio.marking.open_parts import OpenPart, open_items
from quizgen.studio.marking.step import blueprint, marking_page, next_to_mark, own_address
from quizgen.studio.pages import done
from quizgen.studio.problems import FieldError, at_field

_ITEMS_ON_KEYS = 9
_FEWEST_ROWS = 5
_USUAL_SPARE_ROWS = 3
_POINTS = Numeric(0, 0, 2)


@blueprint.get("/rubric")
def rubric() -> str:
    desk = open_desk()
    part = named_part(desk)
    own = _own_rubric(desk, part.item)
    items = own.criteria if own else ()
    spare = _spare_rows(len(items))
    is_generated = not own and bool(getattr(open_items(desk)[part.item].answer, "rubric", ()))
    values = {"rubric": own, "rows": [*items, *[None] * spare], "uses": _uses(part), "is_generated": is_generated}
    return marking_page("rubric.html", desk, part=part, **values)


@blueprint.post("/rubric")
def save_rubric() -> flask.Response:
    item = named_item(open_desk())
    with editing(f"Change the rubric of {item}", shown_at=own_address()) as desk:
        part = named_part(desk)
        own = _own_rubric(desk, item)
        if not own and _uses(part):
            raise QuizgenError("Some answers are already marked by the rubric in their solutions, so it has to stay.")
        start = _points("start", flask.request.form.get("start") or "0", 0, part.points)
        criteria = tuple(_typed_criteria(part, own))
        if criteria and not start and all(criterion.points <= 0 for criterion in criteria):
            raise FieldError("start", f"No item adds points. To take them off, start from {spelt(part.points)}.")
        if not criteria and not own:
            raise FieldError("comment-0", "Write at least one item.")
        grading_file.set_rubric(item, Rubric(start, criteria))
        desk.shelf.marker()  # refuses a file that grading would refuse, which is then put back
    return done("Rubric saved", next_to_mark(part))


def _spare_rows(filled: int) -> int:
    """A few while there are number keys left for them, and always one."""
    wanted = max(_USUAL_SPARE_ROWS, _FEWEST_ROWS - filled)
    return max(1, min(wanted, _ITEMS_ON_KEYS - filled))


def _own_rubric(desk: Desk, item: str) -> Rubric | None:
    first_paper = next(iter(desk.marker.parts))
    return desk.marker.rulings.rubrics.get((first_paper, open_items(desk)[item].name))


def _uses(part: OpenPart) -> Counter[str]:
    """How many students have each code."""
    return Counter(code for answer in part.answers for code in answer.applied)


def _typed_criteria(part: OpenPart, own: Rubric | None) -> Iterator[Criterion]:
    """An item keeps its code, which is what the students' cells hold."""
    form = flask.request.form
    old = own.criteria if own else ()
    uses = _uses(part)
    fresh_codes = _codes_other_than({criterion.code.casefold() for criterion in old})
    for index in range(sum(name.startswith("comment-") for name in form)):
        field = f"comment-{index}"
        comment = cell_from(form.get(field, ""), field)
        points = form.get(f"points-{index}", "").strip()
        code = old[index].code if index < len(old) else ""
        if index < len(old) and comment == cell_from(old[index].comment, field):
            comment = old[index].comment  # with any line breaks that it has in the file
        if not comment and code in uses:
            raise FieldError(field, f"This item is given to {counted(uses[code], 'student')}. Take it from them first.")
        if not comment and points and not code:
            raise FieldError(field, "Say what these points are for. The student reads it.")
        if comment:
            with at_field(field):
                check_text(comment)
            worth = _points(f"points-{index}", points, -part.points, part.points)
            yield Criterion(code or next(fresh_codes), worth, comment)


def _codes_other_than(taken: set[str]) -> Iterator[str]:
    yield from (letter for letter in ascii_lowercase if letter not in taken)
    yield from (f"r{number}" for number in count(1) if f"r{number}" not in taken)


def _points(field: str, typed: str, least: float, most: float) -> float:
    complaint = FieldError(field, f"Give a number from {spelt(least)} to {spelt(most)}.")
    try:
        points = _POINTS.read(typed)
    except Unreadable:
        raise complaint from None
    if not least <= points <= most:
        raise complaint
    return points
