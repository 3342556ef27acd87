"""Students who know no machine learning, and the test of whether they beat chance."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import attrs
from scipy.stats import binom

from quizgen.engine.wording import numbers_in
from quizgen.model.answers import Choice, Lettered, Matching, Multiple, Numeric
from quizgen.model.question import Part

# A written number has no chance level of its own, so it is held to that of four options.
NUMERIC_CHANCE = 0.25
MIN_TRIALS = 5


@attrs.frozen
class Guess:
    guesser: str
    rule: str
    hit: bool
    chance: float


@attrs.frozen
class Score:
    """How one fixed rule did on one part. `p` is how often luck alone would do as well."""

    guesser: str
    rule: str
    part: str
    trials: int
    rate: float
    chance: float
    p: float


def scores(questions: Iterable[Sequence[Part]]) -> list[Score]:
    """Every rule's score, on each part as a whole and on each wording of its prompt."""
    groups: dict[str, list[Part]] = defaultdict(list)
    for parts in questions:
        for number, part in enumerate(parts, start=1):
            name = f"part {number} ({part.answer.kind})"
            groups[name].append(part)
            groups[f"{name}, asked as {_masked(part.prompt)!r}"].append(part)
    distinct = {tuple(map(id, parts)): name for name, parts in reversed(groups.items())}
    return [score for name in reversed(distinct.values()) for score in _score_group(name, groups[name])]


def _score_group(name: str, parts: Sequence[Part]) -> Iterator[Score]:
    tried: dict[tuple[str, str], list[Guess]] = defaultdict(list)
    for guess in [*_number_guesses(parts), *(guess for part in parts for guess in _option_guesses(part))]:
        tried[guess.guesser, guess.rule].append(guess)
    for (guesser, rule), guesses in tried.items():
        trials, hits = len(guesses), sum(guess.hit for guess in guesses)
        if trials >= MIN_TRIALS:
            chance = sum(guess.chance for guess in guesses) / trials
            # Where chances differ between trials, the binomial at their mean has the heavier tail.
            p = float(binom.sf(hits - 1, trials, chance)) if hits > trials * chance else 1.0
            yield Score(guesser, rule, name, trials, hits / trials, chance, p)


def _number_guesses(parts: Sequence[Part]) -> Iterator[Guess]:
    answers = [part.answer for part in parts if isinstance(part.answer, Numeric) and part.basis != "theory"]
    for value, _ in Counter(answer.value for answer in answers).most_common(8):
        for answer in answers:
            yield Guess("constant answer", f"{value:g}", answer.accepts(value), NUMERIC_CHANCE)


def _option_guesses(part: Part) -> Iterator[Guess]:
    answer = part.answer
    if not isinstance(answer, Lettered):
        return
    places = [("", answer.key)]
    if not isinstance(answer, Choice | Multiple):
        places = [(f" in place {place}", letter) for place, letter in enumerate(answer.key, start=1)]
    for where, right in places:
        chance = len(right) / len(answer.options)
        for letter in answer.letters:
            yield Guess("position", f"{letter}{where}", letter in right, chance)
        for guesser, rule, letter in _by_looks(answer):
            if not (part.basis == "theory" and guesser != "longest option"):
                yield Guess(guesser, f"{rule}{where}", letter in right, chance)
    if isinstance(answer, Matching) and part.basis != "theory" and not answer.bare:
        for item, right in zip(answer.prompts, answer.key, strict=True):
            for letter, option in zip(answer.letters, answer.options, strict=True):
                rule = f"{option.text!r} for {item!r}"
                yield Guess("constant answer", rule, letter == right, 1 / len(answer.options))


def _by_looks(answer: Lettered) -> Iterator[tuple[str, str, str]]:
    """The options that each rule would pick from their text alone."""
    if answer.bare:
        return
    texts = dict(zip(answer.letters, (option.text for option in answer.options), strict=True))
    masked = Counter(map(_masked, texts.values()))
    for letter, text in texts.items():
        yield "constant answer", repr(_masked(text) if masked[_masked(text)] == 1 else text), letter
    lengths = {letter: len(re.sub(r"\\[a-zA-Z]+", "x", re.sub(r"[${}*]", "", text))) for letter, text in texts.items()}
    for rule, length in [("longest", max(lengths.values())), ("shortest", min(lengths.values()))]:
        if list(lengths.values()).count(length) == 1:
            yield "longest option", rule, next(letter for letter in texts if lengths[letter] == length)
    values = {letter: numbers_in(text) for letter, text in texts.items()}
    if all(values.values()):
        for rank, letter in enumerate(sorted(values, key=values.__getitem__), start=1):
            yield "numeric rank", f"number {rank} of {len(values)} from the smallest", letter


def _masked(text: str) -> str:
    return re.sub(r"\{?-?\d+(\.\d+)?\}?", "#", text)
