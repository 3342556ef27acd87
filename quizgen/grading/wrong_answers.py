"""Name a part's foreseen wrong answers, so that one misconception has one name on every paper."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import attrs

from quizgen.exam.notices import some
from quizgen.model.answers import Answer, Choice, Closed, Multiple, Numeric, Ordering, Unreadable
from quizgen.model.serial import digest

REVERSED = "reversed"
_DRAWN_VALUE = re.compile(r"\{?[-−]?\d+(?:\.\d+)?\}?|(?<![\\\w])[A-Z]\b")
_LISTED_VALUES = re.compile(r"#(?:(?:, | and |, and )#)+")
_WORDS_IN_A_NAME = 5


@attrs.frozen
class WrongAnswer:
    """`as_key` is the part's answer with this one as its key. For several ticks, it is one wrong tick.

    `text` is the reason, or the option itself where there is none. `name` is the same on all papers.
    """

    as_key: Closed
    text: str
    why_id: str = ""
    has_reason: bool = True
    name: str = ""

    def is_given(self, response: str) -> bool:
        if not response:
            return False
        if isinstance(self.as_key, Multiple):
            return self.as_key.key in response.upper()
        return self.as_key.credit(response) == 1


def wrong_answers(answers: Mapping[str, Answer]) -> dict[str, list[WrongAnswer]]:
    """`answers` holds one part of the exam as each paper has it, by version code."""
    offered = {code: list(_offered(answer)) for code, answer in answers.items()}
    literal = _literal_patterns(offered)

    def name_by_text(wrong: WrongAnswer) -> str:
        pattern = without_values(wrong.text)
        return _name(wrong.text if pattern in literal or not wrong.has_reason else pattern)

    # Papers that were added to an exam may have ids where the first ones have none.
    ids = {name_by_text(wrong): wrong.why_id for paper in offered.values() for wrong in paper if wrong.why_id}

    def named(wrong: WrongAnswer) -> WrongAnswer:
        by_text = name_by_text(wrong)
        return attrs.evolve(wrong, name=wrong.why_id or ids.get(by_text, by_text))

    return {code: list(map(named, paper)) for code, paper in offered.items()}


def find_name(typed: str, offered: Mapping[str, list[WrongAnswer]]) -> str:
    """The name of the one wrong answer that is called `typed`, or has those words in its text."""
    everything = [wrong for paper in offered.values() for wrong in paper]
    texts = {wrong.name: wrong.text for wrong in everything}
    if not texts:
        raise Unreadable("this part has no named slips. For a wrong answer that you name, use [[accept]] with `points`")
    if typed in texts:
        return typed
    fitting = {wrong.name for wrong in everything if _is_meant(typed, wrong)}
    if len(fitting) == 1:
        return fitting.pop()
    listing = some([f"{name} ({' '.join(texts[name].split())[:70]})" for name in sorted(fitting or texts)], 12, "\n  ")
    problem = f"{typed!r} fits {len(fitting)} slips" if fitting else f"this part has no slip {typed!r}"
    raise Unreadable(f"{problem}. Give one of these names:\n  {listing}")


@lru_cache(maxsize=4096)
def without_values(text: str) -> str:
    """With # for each number or lone capital, or list of them, since those are drawn for each paper."""
    return _LISTED_VALUES.sub("#", _DRAWN_VALUE.sub("#", " ".join(text.split())))


def has_words(text: str, typed: str) -> bool:
    """Whatever their case, punctuation or markup."""
    return _words(typed) in _words(text)


def _is_meant(typed: str, wrong: WrongAnswer) -> bool:
    was_its_name = typed in (_name(wrong.text), _name(without_values(wrong.text)))  # before papers with ids were added
    return was_its_name or has_words(wrong.text, typed)


def _words(text: str) -> str:
    """With a space at each end, so that only whole words match."""
    words = re.findall(r"-?\d+(?:\.\d+)?|[^\W\d_]+", text.casefold())
    return f" {' '.join(words)} "


@lru_cache(maxsize=4096)
def _name(text: str) -> str:
    """Its first words, and a hash that tells apart the texts that begin alike."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\$[^$]*\$", " ", text).casefold())
    return "-".join([*words[:_WORDS_IN_A_NAME], digest(text).hex()[:6]])


def _offered(answer: Answer) -> Iterator[WrongAnswer]:
    if isinstance(answer, Choice | Multiple):
        for letter, option in zip(answer.letters, answer.options, strict=True):
            if letter not in answer.key:
                as_key = attrs.evolve(answer, key=letter)
                yield WrongAnswer(as_key, option.why or option.text, option.why_id, has_reason=bool(option.why))
    elif isinstance(answer, Numeric):
        for slip in answer.slips:
            yield WrongAnswer(attrs.evolve(answer, value=slip.value), slip.why, slip.why_id)
    elif isinstance(answer, Ordering):
        yield WrongAnswer(attrs.evolve(answer, key=answer.key[::-1]), "The order is reversed.", REVERSED)


def _literal_patterns(offered: Mapping[str, list[WrongAnswer]]) -> set[str]:
    """Where the values are the reason itself, as in "Divides by 2" beside "Divides by 4".

    Two slips of one number are always two mistakes. Two options may share a mistake, as "Its margin is 3 mm" and
    "Its margin is 5 mm" do; they count as two only if each text comes back on another paper.
    """
    papers_with_text: Counter[str] = Counter()
    side_by_side = set()
    of_numbers = set()
    for paper in offered.values():
        texts = {wrong.text for wrong in paper}
        papers_with_text.update(texts)
        side_by_side |= {pattern for pattern, count in Counter(map(without_values, texts)).items() if count > 1}
        of_numbers |= {without_values(wrong.text) for wrong in paper if isinstance(wrong.as_key, Numeric)}
    recurs: dict[str, bool] = defaultdict(lambda: True)
    for text, papers in papers_with_text.items():
        recurs[without_values(text)] &= papers > 1 or len(offered) == 1
    return {pattern for pattern in side_by_side if pattern in of_numbers or recurs[pattern]}
