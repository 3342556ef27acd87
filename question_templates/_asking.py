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


def two_claims(prompt: str, first: Claim, second: Claim) -> qg.Ask:
    """A theory part whose four options cross two claims, so that no wording stands out."""
    options = {}
    for holds in product([True, False], repeat=2):
        halves = [claim.true if ok else claim.false for claim, ok in zip((first, second), holds, strict=True)]
        reasons = [claim.because for claim, ok in zip((first, second), holds, strict=True) if not ok]
        options[f"{halves[0]}, and {halves[1]}."] = " ".join(reasons)
    return qg.choice(prompt, options, next(iter(options)), theory=True)
