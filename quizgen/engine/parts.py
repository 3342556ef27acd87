"""How a question type asks. An option is named by its message or text; the engine shuffles and letters them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any, SupportsFloat, TypedDict, TypeVar, Unpack

import attrs
import numpy as np
from numpy.typing import ArrayLike

from quizgen.engine.draw import require, shuffled
from quizgen.engine.messages import Message, id_of
from quizgen.model.answers import (
    MOST_CELLS,
    Choice,
    Closed,
    Lettered,
    Matching,
    Multiple,
    Numeric,
    Option,
    Ordering,
    Slip,
    Table,
    letters_from,
)
from quizgen.numerics.rounding import half_up, significant

if TYPE_CHECKING:
    from quizgen.engine.verify import Finding, Shown

L = TypeVar("L", bound=Lettered)

Options = Mapping[str, str] | Iterable[tuple[str, str]]
Check = Callable[["Shown"], "Finding"]
ONE_BIT_POINTS = 0.5


class Settings(TypedDict, total=False):
    explain: str
    check: Check | None
    points: float
    theory: bool
    one_bit: bool
    whole: bool
    shuffle: bool
    first_letter: str


@attrs.frozen
class Ask:
    """One part of a draft. `check` answers it from what a student sees; `theory` marks a key that no data moves.

    The formula that a later part `follows` knows this one by its `name`.
    """

    prompt: str
    answer: Closed | Table
    explain: str = ""
    points: float = 1.0
    theory: bool = False
    shuffle: bool = True
    unrounded: Any = math.nan
    check: Check | None = attrs.field(default=None, kw_only=True)
    one_bit: bool = attrs.field(default=False, kw_only=True)
    name: str = attrs.field(default="", kw_only=True)
    follows: str | Sequence[str] = attrs.field(default="", kw_only=True)

    @check.validator
    def _sees_nothing_of_the_sampler(self, _: object, check: Check | None) -> None:
        is_local = "<locals>" in getattr(check, "__qualname__", "")
        defaults = getattr(check, "__defaults__", None) or getattr(check, "__kwdefaults__", None)
        if getattr(check, "__closure__", None) or (is_local and defaults):
            raise ValueError("define a part's check outside the sampler, so that it knows only what is shown")


def choice(prompt: str, options: Options, key: str, **settings: Unpack[Settings]) -> Ask:
    """Tick one. `options` maps each option to why it is wrong (or right)."""
    listed = _options(options, right=[key])
    return _lettered(prompt, Choice(listed, ""), [key], settings)


def multiple(prompt: str, options: Options, key: Iterable[str], **settings: Unpack[Settings]) -> Ask:
    """Tick all that apply. At least one option must be right and one wrong."""
    right = set(key)
    listed = _options(options, right)
    require(0 < len(right) < len(listed), "all options are right, or none")
    return _lettered(prompt, Multiple(listed, ""), right, settings)


def ordering(prompt: str, key: Sequence[str], ends: tuple[str, str], **settings: Unpack[Settings]) -> Ask:
    """Put items in order. `key` lists them from `ends[0]` to `ends[1]`."""
    listed = _options([(item, "") for item in sorted(key)], right=key)
    return _lettered(prompt, Ordering(listed, "", ends), key, settings)


def matching(prompt: str, key: Mapping[str, str], extra: Iterable[str] = (), **settings: Unpack[Settings]) -> Ask:
    """Give each item an option. `key` maps items to options; `extra` options may fit no item."""
    texts = sorted({*key.values(), *extra})
    listed = _options([(text, "") for text in texts], right=texts)
    return _lettered(prompt, Matching(listed, "", tuple(key)), key.values(), settings)


def numeric(
    prompt: str,
    value: SupportsFloat,
    *,
    decimals: int = 2,
    slips: Mapping[str, Any],
    tolerance: float | None = None,
    symbol: str = "",
    unit: str = "",
    name: str = "",
    follows: str = "",
    **settings: Unpack[Settings],
) -> Ask:
    """Write a number. `slips` maps each misconception, in words, to the number that it leads to.

    The tolerance defaults to one unit in the last decimal, and to zero for whole numbers.
    A message that explains the part or a slip can print its number as `answer`.
    `follows` is a formula over the question's values and the `name` of any earlier part, for follow-through marks.
    """
    _check_slips(slips)
    value = float(value)
    tolerance = _tolerance(tolerance, decimals)
    rounded = {why: half_up(slip, decimals) for why, slip in slips.items() if math.isfinite(slip)}
    require(math.isfinite(value), "the answer is not a finite number")
    key = half_up(value, decimals)
    require(all(apart(slip, key, tolerance) for slip in rounded.values()), "a slip gives the right answer")
    if isinstance(prompt, Message):
        require(len(set(rounded.values())) == len(rounded), "two slips give the same number")
        require(key == 0 or abs(key) > tolerance + 1e-9, "writing 0 would earn the points")
    answer = Numeric(key, tolerance, decimals, (), symbol.strip("$"), unit)
    listed = tuple(Slip(slip, _ending_in(why, answer.format(slip)), id_of(why)) for why, slip in rounded.items())
    explain = _ending_in(settings.get("explain", ""), answer.spelling())
    given: dict[str, Any] = {**settings, "explain": explain}
    return Ask(prompt, attrs.evolve(answer, slips=listed), unrounded=value, name=name, follows=follows, **given)


def table(
    prompt: str,
    values: ArrayLike,
    *,
    decimals: int = 2,
    slips: Mapping[str, ArrayLike],
    tolerance: float | None = None,
    symbol: str = "",
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    name: str = "",
    follows: str | Sequence[str] = "",
    **settings: Unpack[Settings],
) -> Ask:
    """Fill in a vector or a matrix, as `numeric` does one number. A vector is one row, unless it has `rows`.

    `follows` gives all cells at once, or is a list with a formula, or "", for each cell. That can use earlier cells.
    """
    _check_slips(slips)
    exact = np.array(values, dtype=float)
    tolerance = _tolerance(tolerance, decimals)
    require(np.isfinite(exact).all(), "the answer is not a finite number")
    width_of_a_vector = 1 if len(rows) > 1 else exact.size
    width = exact.shape[1] if exact.ndim == 2 else width_of_a_vector
    if not 2 <= exact.size <= MOST_CELLS or len(rows) not in (0, exact.size // width) or len(columns) not in (0, width):
        raise ValueError(f"a table has 2 to {MOST_CELLS} cells, and a heading for each row or column or for none")
    keys = [half_up(value, decimals) for value in exact.flat]
    require(2 * sum(abs(key) <= tolerance + 1e-9 for key in keys) < len(keys), "writing 0 would earn half the points")
    cell_slips: list[list[Slip]] = [[] for _ in keys]
    for why, wrong in slips.items():
        numbers = [half_up(value, decimals) for value in np.broadcast_to(wrong, exact.shape).flat]
        telling = [index for index, key in enumerate(keys) if apart(numbers[index], key, tolerance)]
        require(telling and np.isfinite(numbers).all(), "a slip gives the right answer")
        for index in telling:
            cell_slips[index].append(Slip(numbers[index], why, id_of(why)))
    cells = tuple(Numeric(key, tolerance, decimals, tuple(own)) for key, own in zip(keys, cell_slips, strict=True))
    answer = Table(cells, width, tuple(rows), tuple(columns), symbol.strip("$"))
    given: dict[str, Any] = dict(settings)
    return Ask(prompt, answer, unrounded=exact, name=name, follows=follows, **given)


def _check_slips(slips: object) -> None:
    if not isinstance(slips, Mapping) or not all(isinstance(why, str) for why in slips):
        raise ValueError("slips maps each mistake, in words, to the number that it gives: {TEXT.slip: 0.25}")


def _tolerance(given: float | None, decimals: int) -> float:
    usual = 10.0**-decimals if decimals else 0.0
    return significant(usual if given is None else given)


def _ending_in(text: str, answer: str) -> str:
    return text(answer=answer) if isinstance(text, Message) else text


def _lettered(
    prompt: str, answer: Choice | Multiple | Ordering | Matching, key: Iterable[str], settings: Settings
) -> Ask:
    given: dict[str, Any] = dict(settings)
    one_bit = given.get("one_bit", False)
    given.setdefault("points", ONE_BIT_POINTS if one_bit else 1.0)
    # Reversed, a series of three has its middle right, which would pay for the one thing that was not known.
    whole = given.pop("whole", one_bit) and isinstance(answer, Ordering | Matching)
    first_letter = given.pop("first_letter", "A")
    options = answer.options
    if sorted(option.text for option in options) == list(letters_from(first_letter, len(options))):
        options = tuple(sorted(options, key=lambda option: option.text))
    answer = attrs.evolve(answer, options=options, first_letter=first_letter, whole=whole)
    if len(answer.letters) < len(options):
        raise ValueError(f"there are not {len(options)} letters from {first_letter} on")
    return Ask(prompt, _with_key(answer, key), **given)


def apart(first: float, second: float, tolerance: float) -> bool:
    """Whether no response is within `tolerance` of both numbers."""
    return abs(first - second) > 2 * tolerance + 1e-9


def with_options_shuffled(answer: L, rng: np.random.Generator) -> L:
    if answer.bare:
        return answer
    return with_options(answer, tuple(shuffled(rng, answer.options)))


def with_options(answer: L, options: tuple[Option, ...]) -> L:
    """The same options in another order, and the key that goes with it."""
    right = [answer.option(letter).text for letter in answer.key]
    return _with_key(attrs.evolve(answer, options=options), right)


def _with_key(answer: L, right: Iterable[str]) -> L:
    letters = {option.text: letter for option, letter in zip(answer.options, answer.letters, strict=True)}
    key = [letters[text] for text in right]
    return attrs.evolve(answer, key="".join(sorted(key) if isinstance(answer, Multiple) else key))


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
    return tuple(Option(text, why, id_of(why)) for text, why in pairs)
