"""An answer as Moodle's controls, and the share of the marks that each reply earns."""

from collections.abc import Iterable
from math import ceil
from typing import Literal

import attrs

from quizgen.model.answers import Answer, Choice, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.question import Part, Question
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.arrangements import arrangements, is_one_menu, menu_entry
from quizgen.writers.lms.markup import Markup

# A cloze's box is as wide as its longest reply, and would show the key's length and sign without this one.
_WIDE_WRONG_NUMBER = "9" * 12
# The editor's toolbars count towards its height, and on a phone they fill five lines.
_FEWEST_LINES = 10
# The heights that Moodle's form offers.
_LINES_STEP = 5
_MOST_LINES = 40


@attrs.frozen
class Reply:
    text: str
    fraction: float
    tolerance: str = "0"


@attrs.frozen
class Control:
    """`caption` stands before it in a cloze, and `lines` is the height of an essay's box. A sketch is `attached`."""

    kind: Literal["radio", "ticks", "menu", "number", "essay"]
    points: float
    replies: tuple[Reply, ...] = ()
    caption: str = ""
    lines: int = 0
    attached: bool = False


def is_whole_order(answer: Answer, scoring: Scoring) -> bool:
    """Drop-downs are marked one by one, so all-or-nothing takes a single one that lists every order."""
    if isinstance(answer, Ordering) and scoring.rule != "partial":
        return bool(arrangements(answer))
    return is_one_menu(answer)


def earns_shares(answer: Answer, scoring: Scoring) -> bool:
    return isinstance(answer, Multiple | Ordering | Matching) and not is_whole_order(answer, scoring)


def penalty_for(answer: Answer, question: Question, scoring: Scoring) -> float:
    """Moodle has no floor, so a penalty that the floor would always cancel is left out."""
    is_one_choice = isinstance(answer, Choice) or is_whole_order(answer, scoring)
    is_cancelled = scoring.floor == "question" and len(question.parts) == 1
    return scoring.penalty if is_one_choice and not is_cancelled else 0.0


def lone_control(markup: Markup, part: Part, penalty: float) -> Control | None:
    """For a question type of Moodle's that holds just this part, or None if it takes a cloze."""
    answer = part.answer
    match answer:
        case Choice() | Multiple():
            fractions = _fractions(answer, penalty)
            replies = tuple(Reply(markup.option(answer, letter), fractions[letter]) for letter in answer.letters)
            return Control("radio" if isinstance(answer, Choice) else "ticks", part.points, replies)
        case Numeric():
            return Control("number", part.points, (_key(answer),))
        case Open():
            steps = ceil(max(_FEWEST_LINES, answer.lines) / _LINES_STEP)
            lines = min(_MOST_LINES, steps * _LINES_STEP)
            return Control("essay", part.points, lines=lines, attached=answer.sketch is not None)
    # Moodle's ordering question submits its shuffle when left untouched, and so earns marks for a blank.
    return None


def gaps(markup: Markup, part: Part, scoring: Scoring, penalty: float) -> list[Control]:
    """For a cloze. Choices are drop-downs, since its radio buttons cannot be cleared."""
    answer = part.answer
    match answer:
        case Ordering() | Matching() if is_whole_order(answer, scoring):
            replies = _one_of(arrangements(answer), menu_entry(answer, answer.key), penalty)
            return [Control("menu", part.points, replies, markup.answer_caption())]
        case Choice() | Ordering() | Matching():
            menus = markup.menus(answer)
            share = part.points / len(menus)
            return [Control("menu", share, _one_of(answer.letters, key, penalty), caption) for caption, key in menus]
        case Multiple():
            fractions = _fractions(answer, penalty)
            return [Control("ticks", part.points, tuple(Reply(letter, fractions[letter]) for letter in fractions))]
        case Numeric():
            replies = _key(answer), Reply(_WIDE_WRONG_NUMBER, 0)
            return [Control("number", part.points, replies, markup.number_caption(answer))]
        case Table():
            share = part.points / len(answer.cells)
            return [Control("number", share, (_key(cell), Reply(_WIDE_WRONG_NUMBER, 0))) for cell in answer.cells]
    raise AssertionError("an open part is a question of its own")


def _one_of(texts: Iterable[str], key: str, penalty: float) -> tuple[Reply, ...]:
    """Here and below, a loss is taken from 0, since negating none would be written as -0."""
    return tuple(Reply(text, 1 if text == key else 0 - penalty) for text in texts)


def _fractions(answer: Choice | Multiple, penalty: float) -> dict[str, float]:
    gain = 1 / len(answer.key)
    loss = 1 / answer.ticks_to_lose_all if isinstance(answer, Multiple) else penalty
    return {letter: gain if letter in answer.key else 0 - loss for letter in answer.letters}


def _key(answer: Numeric) -> Reply:
    return Reply(answer.spelling(), 1, answer.tolerance_spelling())
