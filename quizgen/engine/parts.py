"""How a question type asks. Options are named by their text; the engine shuffles and letters them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import TypedDict, TypeVar, Unpack

import attrs
import numpy as np

from quizgen.engine.draw import require, shuffled
from quizgen.ml.rounding import half_up, significant
from quizgen.model.answers import Choice, Closed, Lettered, Matching, Multiple, Numeric, Option, Ordering, Slip

L = TypeVar("L", bound=Lettered)

Options = Mapping[str, str] | Iterable[tuple[str, str]]


class Settings(TypedDict, total=False):
    explain: str
    points: float
    theory: bool
    shuffle: bool


@attrs.frozen
class Ask:
    """One part of a draft. `prompt` and `explain` are templates; `theory` marks a key that no data moves."""

    prompt: str
    answer: Closed
    explain: str = ""
    points: float = 1.0
    theory: bool = False
    shuffle: bool = True
    unrounded: float = math.nan


def choice(prompt: str, options: Options, key: str, **settings: Unpack[Settings]) -> Ask:
    """Tick one. `options` maps each option's text to why it is wrong (or right)."""
    listed = _options(options, right=[key])
    return Ask(prompt, Choice(listed, letters_of(listed, [key])), **settings)


def multiple(prompt: str, options: Options, key: Iterable[str], **settings: Unpack[Settings]) -> Ask:
    """Tick all that apply. At least one option must be right and one wrong."""
    right = set(key)
    listed = _options(options, right)
    require(0 < len(right) < len(listed), "all options are right, or none")
    return Ask(prompt, Multiple(listed, "".join(sorted(letters_of(listed, right)))), **settings)


def ordering(prompt: str, key: Sequence[str], ends: tuple[str, str], **settings: Unpack[Settings]) -> Ask:
    """Put items in order. `key` lists them from `ends[0]` to `ends[1]`."""
    listed = _options([(item, "") for item in sorted(key)], right=key)
    return Ask(prompt, Ordering(listed, letters_of(listed, key), ends), **settings)


def matching(prompt: str, key: Mapping[str, str], extra: Iterable[str] = (), **settings: Unpack[Settings]) -> Ask:
    """Give each item an option. `key` maps items to options; `extra` options may fit no item."""
    texts = sorted({*key.values(), *extra})
    listed = _options([(text, "") for text in texts], right=texts)
    return Ask(prompt, Matching(listed, letters_of(listed, key.values()), tuple(key)), **settings)


def numeric(
    prompt: str,
    value: float,
    *,
    decimals: int = 2,
    slips: Mapping[str, float],
    tolerance: float | None = None,
    symbol: str = "",
    unit: str = "",
    **settings: Unpack[Settings],
) -> Ask:
    """Write a number. `slips` maps each misconception, in words, to the number that it leads to.

    The tolerance defaults to one unit in the last decimal, and to zero for whole numbers.
    """
    if tolerance is None:
        tolerance = 10.0**-decimals if decimals else 0.0
    tolerance = significant(tolerance)
    rounded = {why: half_up(slip, decimals) for why, slip in slips.items() if math.isfinite(slip)}
    require(math.isfinite(value), "the answer is not a finite number")
    key = half_up(value, decimals)
    require(all(apart(slip, key, tolerance) for slip in rounded.values()), "a slip gives the right answer")
    listed = tuple(Slip(slip, why) for why, slip in rounded.items())
    answer = Numeric(key, tolerance, decimals, listed, symbol.strip("$"), unit)
    return Ask(prompt, answer, unrounded=float(value), **settings)


def apart(first: float, second: float, tolerance: float) -> bool:
    """Whether no response is within `tolerance` of both numbers."""
    return abs(first - second) > 2 * tolerance + 1e-9


def letters_of(options: Sequence[Option], texts: Iterable[str]) -> str:
    letters = {option.text: letter for option, letter in zip(options, ascii_uppercase, strict=False)}
    return "".join(letters[text] for text in texts)


def with_options_shuffled(answer: L, rng: np.random.Generator) -> L:
    if answer.bare:
        return answer
    return with_options(answer, tuple(shuffled(rng, answer.options)))


def with_options(answer: L, options: tuple[Option, ...]) -> L:
    """The same options in another order, and the key that goes with it."""
    key = letters_of(options, (answer.option(letter).text for letter in answer.key))
    return attrs.evolve(answer, options=options, key="".join(sorted(key)) if isinstance(answer, Multiple) else key)


def _options(options: Options, right: Iterable[str]) -> tuple[Option, ...]:
    pairs = [(str(text), why) for text, why in (options.items() if isinstance(options, Mapping) else options)]
    texts = [text for text, _ in pairs]
    require(len(set(texts)) == len(texts), "two options read the same")
    if not 2 <= len(pairs) <= len(ascii_uppercase):
        raise ValueError(f"a part needs 2 to 26 options, not {len(pairs)}; a matching can list further ones in extra")
    if strangers := [text for text in right if text not in texts]:
        raise ValueError(f"the key {strangers[0]!r} is not the text of an option, which are {texts}")
    if unexplained := {text for text, why in pairs if not why} - set(right):
        raise ValueError(f"say why the option {min(unexplained)!r} is wrong")
    if sorted(texts) == list(ascii_uppercase[: len(texts)]):
        pairs.sort()
    return tuple(Option(text, why) for text, why in pairs)
