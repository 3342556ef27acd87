"""An ordering or a matching as one drop-down, since platforms mark several drop-downs one by one."""

from collections.abc import Iterable
from itertools import islice, permutations, product

from quizgen.model.answers import Answer, Matching, Ordering

# The 120 orders of five items still make a usable drop-down; the 720 of six do not.
MOST = 120


def arrangements(answer: Answer) -> list[str]:
    """Every way to fill its places, or none if it has no places or too many ways."""
    if not isinstance(answer, Ordering | Matching):
        return []
    places = len(answer.key)
    repeats_letters = len(set(answer.key)) < places
    ways = product(answer.letters, repeat=places) if repeats_letters else permutations(answer.letters, places)
    listed = [menu_entry(answer, way) for way in islice(ways, MOST + 1)]
    return listed if len(listed) <= MOST else []


def menu_entry(answer: Ordering | Matching, letters: Iterable[str]) -> str:
    return (" → " if isinstance(answer, Ordering) else ", ").join(letters)


def is_one_menu(answer: Answer) -> bool:
    """Whether it is marked as a whole, and a single drop-down can do that."""
    return isinstance(answer, Ordering | Matching) and answer.whole and bool(arrangements(answer))


def loses_its_rule(answer: Answer) -> bool:
    return isinstance(answer, Ordering | Matching) and answer.whole and not arrangements(answer)
