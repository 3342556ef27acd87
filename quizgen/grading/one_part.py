"""Mark one cell under the exam's rules and the instructor's rulings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

import attrs

from quizgen.errors import phrased
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.decided import FurtherKey, Rulings
from quizgen.grading.rulings.rubric import Rubric
from quizgen.model.answers import Choice, Closed, Matching, Numeric, Open, Ordering, Unreadable
from quizgen.model.following import Written, followed
from quizgen.model.results import BY_THE_RULES, NO_ANSWER, Column, Marked, part_in, spelt
from quizgen.model.scoring import Scoring
from quizgen.numerics.rounding import half_up

DASHES = {NO_ANSWER, "–", "—", "−"}
_POINTS = Numeric(0, 0, 2)
_MONTH = r"(j[aä]n|f[eé][bv]|m[aä]r|mrz|a[pv]r|ma[iy]|ju[nli]|aug|aoû|sep|o[ck]t|nov|d[eé][cz])\w*\.?"
# What spreadsheets make of 3/4, 1.5 or 1-2: 2026-03-04 00:00:00 in a workbook, and 4-Mar or 01.05.2026 in a CSV.
_DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d( [\d:]+)?|\d\d?([./-])\d\d?\2(\d\d){{1,2}}|\d\d?[./-] ?{_MONTH}(-\d+)?|{_MONTH}[ -]\d\d",
    re.IGNORECASE,
)


def mark_part(
    code: str,
    column: Column,
    cell: str,
    scoring: Scoring,
    rulings: Rulings,
    adjust: schema.Adjust | None = None,
    written: Written | None = None,
) -> Marked:
    """Raises `Unreadable` if the cell matters and cannot be read. `written` has all numbers of its question."""
    part = column.part
    answer = column.answer
    target = code, column.name
    if target in rulings.removed:
        return Marked(_if_readable(cell, column, scoring), 0, 0, "void", basis="void")
    if target in rulings.credited:
        response = _if_readable(cell, column, scoring)
        return Marked(response, part.points, part.points, "credited", basis="void on this paper, with full points")
    refuse_doubtful(cell)
    try:
        if not isinstance(answer, Open):
            mark = _closed(answer, part.points, cell, scoring, rulings.keys.get(target, []))
        elif cell or not adjust:
            printed_rubric = Rubric(0, answer.rubric) if answer.rubric else None
            mark = _by_hand(cell, part.points, rulings.rubrics.get(target, printed_rubric))
        else:
            mark = Marked("", 0, part.points)
    except Unreadable:
        _refuse_date(cell)
        raise
    if isinstance(answer, Numeric) and written:
        mark = _followed_through(mark, answer, written, scoring.followed_share)
    return _adjusted(mark, adjust) if adjust else mark


def numbers_written(columns: Iterable[Column], cells: Mapping[str, str]) -> dict[int, Written]:
    """By question."""
    written: dict[int, dict[str, tuple[Numeric, str]]] = defaultdict(dict)
    for column in columns:
        if isinstance(answer := column.answer, Numeric):
            written[column.question][column.address] = answer, _tidied(cells.get(column.name, ""), answer)
    return dict(written)


def with_tables_whole(marks: Mapping[str, Marked]) -> dict[str, Marked]:
    """Under all-or-nothing, a cell without points takes those of the other cells, unless the instructor set them."""
    spoilt = {part_in(name) for name, mark in marks.items() if name != part_in(name) and mark.most and not mark.points}
    changed = {}
    for name, mark in marks.items():
        if part_in(name) in spoilt and mark.points and mark.ruling not in ("adjusted", "credited", "part_marks"):
            changed[name] = Marked(
                mark.response, 0, mark.most, "other_cell_wrong", f"{BY_THE_RULES}all-or-nothing table"
            )
    return {**marks, **changed}


def _followed_through(mark: Marked, answer: Numeric, written: Written, share: float) -> Marked:
    found = followed(answer, mark.response, written) if share and mark.points < mark.most else None
    if found is None:
        return mark
    if found.is_trivial and mark.ruling:
        return mark
    if found.is_trivial:
        basis = f"{BY_THE_RULES}trivial follow-through"
        return attrs.evolve(mark, ruling="followed_trivially", basis=basis, basis_in_words="")
    points = mark.most if found.is_from_right else share * mark.most
    own_key = answer.format(half_up(found.value, answer.decimals))
    basis = f"{BY_THE_RULES}follow-through, as the student's earlier numbers give {own_key}"
    return Marked(mark.response, points, mark.most, "followed", basis) if points > mark.points else mark


def refuse_doubtful(cell: str) -> None:
    if cell.startswith("?"):
        fix = phrased("Replace it with what the sheet says; see review.html", studio="Settle it under Mark")
        raise Unreadable(f"{cell[:30]!r} is still open. {fix}")


def _refuse_date(cell: str) -> None:
    if _DATE.fullmatch(cell):
        fix = "Format the spreadsheet's cells as text, then type it again"
        raise Unreadable(f"cannot read {cell[:30]!r}; what was typed has become a date. {fix}")


def _if_readable(cell: str, column: Column, scoring: Scoring) -> str:
    """The answer to a part whose points do not depend on it, so that its cell may hold anything."""
    if isinstance(column.answer, Open):
        return ""
    try:
        refuse_doubtful(cell)
        return _closed(column.answer, column.part.points, cell, scoring, []).response
    except Unreadable:
        return ""


def _closed(answer: Closed, most: float, cell: str, scoring: Scoring, further_keys: list[FurtherKey]) -> Marked:
    response = "" if cell in DASHES else _tidied(cell, answer) or cell
    try:
        mark = Marked(response, scoring.part(answer, most, response), most)
    except Unreadable as error:
        if isinstance(answer, Ordering | Matching):
            how = f"{error}, with _ in a place that is empty, or {NO_ANSWER} for no answer"
        elif isinstance(answer, Choice) and len(set(answer.letters) & set(response.upper())) > 1:
            earns = "earns 0 points and costs no penalty" if scoring.penalty else "earns 0 points"
            how = f"{error}. Unless it is clear which tick is meant, give {NO_ANSWER} for no answer, which {earns}"
        else:
            how = f"{error}, or {NO_ANSWER} for no answer"
        raise Unreadable(f"cannot read {cell[:30]!r}; {how}") from error
    for further in further_keys:
        if further.points is None:
            points = scoring.part(further.key, most, response)
        elif response and further.key.credit(response) == 1:
            points = further.points
        else:
            continue
        # An entry worth nothing more still brings its comment.
        if points > mark.points or (points == mark.points and further.points is not None and not mark.ruling):
            ruling = _ruling_for(further, is_gain=points > mark.points)
            words = further.basis_in_words
            mark = Marked(response, points, most, ruling, further.basis, comment=further.comment, basis_in_words=words)
    return mark


def _ruling_for(further: FurtherKey, is_gain: bool) -> str:
    if further.points is None:
        return "accepted_later"
    return "part_marks" if is_gain else ""


def _tidied(response: str, answer: Closed) -> str:
    if isinstance(answer, Numeric):
        return re.sub(r"^[-–−] ?", "-", response)
    return re.sub(r" and |[().+&]", " ", response).strip()


def _by_hand(cell: str, most: float, rubric: Rubric | None) -> Marked:
    if cell in DASHES:
        return Marked("", 0, most)
    if not (rubric and any(map(str.isalpha, cell))):
        return Marked(cell, _awarded(cell, most, rubric), most)
    criteria = rubric.applied(cell)
    exact = round(rubric.start + sum(criterion.points for criterion in criteria), 9)
    points = min(max(exact, 0), most)
    terms = [f"{criterion.code} {criterion.points:+g}" for criterion in criteria]
    basis = f"rubric: {', '.join([f'start {spelt(rubric.start)}', *terms])}"
    codes = " ".join(criterion.code for criterion in criteria)
    ruling = "" if points == exact else "capped"
    return Marked(codes, points, most, ruling, basis, criteria, basis_in_words=rubric.in_words(criteria))


def _awarded(cell: str, most: float, rubric: Rubric | None) -> float:
    advice = f"Enter its points, from 0 to {most:g}"
    if rubric:
        advice += ", or codes of its rubric"
    elif any(map(str.isalpha, cell)):
        advice += phrased(f". For codes, add a [[rubric]] to {schema.NAME} in the exam's folder", studio="")
    if not cell:
        raise Unreadable(f"this part is marked by hand, and has no mark yet. {advice}")
    complaint = Unreadable(f"cannot read {cell[:30]!r}; this part is marked by hand. {advice}")
    try:
        points = _POINTS.read(cell)
    except Unreadable:
        raise complaint from None
    if "/" in cell:  # "1/2" could be half a point or one point of two
        raise complaint
    if points > most:
        raise Unreadable(f"{cell[:30]!r} is more than this part is worth. {advice}")
    if points < 0:
        raise Unreadable(f"{cell[:30]!r} is below zero. {advice}")
    return points


def _adjusted(mark: Marked, adjust: schema.Adjust) -> Marked:
    basis = f"adjusted: {' '.join(adjust.reason.split())}"
    return attrs.evolve(
        mark, points=adjust.points, ruling="adjusted", basis=basis, basis_in_words="", comment=adjust.comment
    )
