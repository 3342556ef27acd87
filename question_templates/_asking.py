"""Ways of asking that several types share."""

from itertools import product
from typing import NamedTuple

import quizgen as qg


class Claim(NamedTuple):
    """Half of an option, worded truly and falsely in parallel, and the reason that settles it."""

    true: str
    false: str
    because: str

    @classmethod
    def either(cls, template: str, words: tuple[str, str], first_holds: bool, because: str) -> "Claim":
        """`template` has a `%s` where one of the two `words` goes."""
        true, false = words if first_holds else words[::-1]
        return cls(template % true, template % false, because)


def across_the_panels(symbol: str, rising: bool) -> str:
    """Anchored in the values shown, since beyond them a fit may stop changing."""
    start, end = ("smallest", "largest") if rising else ("largest", "smallest")
    return f"What happens to the optimum as ${symbol}$ goes from its {start} value in these panels to its {end}?"


def two_claims(prompt: str, first: Claim, second: Claim, theory: bool = True) -> qg.Ask:
    """A part whose four options cross two claims, so that no wording stands out."""
    options = {}
    for holds in product([True, False], repeat=2):
        halves = [claim.true if ok else claim.false for claim, ok in zip((first, second), holds, strict=True)]
        reasons = [claim.because for claim, ok in zip((first, second), holds, strict=True) if not ok]
        options[f"{halves[0]}, and {halves[1]}."] = " ".join(reasons)
    return qg.choice(prompt, options, next(iter(options)), theory=theory)
