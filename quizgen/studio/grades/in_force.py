"""The rulings in grading.toml, in words."""

from collections.abc import Iterator
from contextlib import suppress

import attrs

from quizgen.errors import QuizgenError
from quizgen.exam.notices import counted, some
from quizgen.grading.responses import plain_heading
from quizgen.grading.rulings import schema
from quizgen.grading.rulings.reach import Reach
from quizgen.grading.wrong_answers import WrongAnswer, find_name, wrong_answers
from quizgen.model.answers import Unreadable
from quizgen.render.markdown import to_plain
from quizgen.studio.grades.standing import Standing

_MOST_PAPERS_LISTED = 6


@attrs.frozen
class InForce:
    """The entry with this `index` in the file's list of this `kind`."""

    kind: str
    index: int
    title: str
    detail: str = ""
    comment: str = ""


def in_force(file: schema.File, standing: Standing) -> Iterator[InForce]:
    for index, void in enumerate(file.void):
        state = "earns full points" if void.full_points else "is void"
        yield InForce("void", index, f"Question {void.question} {state}{_on_paper(void.version)}", _of_void(void))
    for index, accept in enumerate(file.accept):
        earns = "is accepted" if accept.points is None else f"earns {counted(accept.points, 'point')}"
        title = f"Question {accept.question}{_on_paper(accept.version)}: “{to_plain(accept.answer)}” {earns}"
        yield InForce("accept", index, title, comment=accept.comment)
    for index, slip in enumerate(file.slip):
        which, detail = _of_slip(slip, standing)
        title = f"Question {slip.question}: {which} earns {counted(slip.points, 'point')}"
        yield InForce("slip", index, title, detail, slip.comment)
    for index, adjust in enumerate(file.adjust):
        who = standing.name_of(adjust.student) or adjust.student
        title = f"{who} gets {counted(adjust.points, 'point')} for question {adjust.question}"
        yield InForce("adjust", index, title, adjust.reason, adjust.comment)
    for index, who in enumerate(file.allow):
        yield InForce("allow", index, f"{who} is graded", "Although not on the class list, or on another’s paper.")


def _on_paper(version: str) -> str:
    return f" on paper {version}" if version else ""


def _of_void(void: schema.Void) -> str:
    if void.wording:
        return f"Only where it is asked with the words “{void.wording}”. Those students get its full points."
    if void.version:
        return "Whoever sat that paper gets its full points."
    return "Everyone gets them, whatever the answer." if void.full_points else "It is taken out of everyone’s total."


def _of_slip(slip: schema.Slip, standing: Standing) -> tuple[str, str]:
    """Which answers it is for: in short, and paper by paper. While the rulings have a mistake, its names have to do."""
    with suppress(QuizgenError, Unreadable):
        item = plain_heading(slip.question)
        parts = standing.marker.parts
        offered = wrong_answers({code: each.answer for code in parts for each in parts[code] if each.item == item})
        names = [find_name(typed, offered) for typed in slip.name]
        reach = Reach.of(names, offered)
        papers = [f"{_spellings(answers)} on {code}" for code, answers in reach.answers.items()]
        reasons = [_reason(Reach.of([name], offered)) for name in names]
        return _in_short(reach), " ".join([f"That is {some(papers, _MOST_PAPERS_LISTED, '; ')}.", *reasons])
    return "a wrong answer", ", ".join(slip.name)


def _in_short(reach: Reach) -> str:
    if not reach.is_several:
        return "one wrong answer on each paper that has it"
    return "every wrong option" if reach.is_every_wrong_option else "each of several wrong answers on a paper"


def _spellings(answers: list[WrongAnswer]) -> str:
    return " and ".join(wrong.as_key.spelling() for wrong in answers)


def _reason(reach: Reach) -> str:
    """Its numbers differ between papers and options, so it says which it quotes."""
    code, answers = next(iter(reach.answers.items()))
    return f"For {answers[0].as_key.spelling()} on {code}, the solutions say: “{to_plain(answers[0].text)}”"
