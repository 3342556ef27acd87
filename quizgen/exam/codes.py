"""The version code on a sheet: a salted hash of the paper, and a check character."""

from quizgen.model.serial import digest

# No 0, 1, I, L or O. With a prime count, the check catches every single typo and every swap.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_HASHED = 7


def version_code(seed: int, *content: object) -> str:
    number = int.from_bytes(digest(seed, *content))
    digits = [number // len(ALPHABET) ** place % len(ALPHABET) for place in range(_HASHED)]
    code = "".join(ALPHABET[digit] for digit in [*digits, _check(digits)])
    return f"{code[:4]}-{code[4:]}"


def is_well_formed(code: str) -> bool:
    """Whether some build could have made this code, which is given without its dash."""
    digits = [ALPHABET.find(character) for character in code]
    return len(digits) == _HASHED + 1 and -1 not in digits and _check(digits[:-1]) == digits[-1]


def _check(digits: list[int]) -> int:
    return sum(weight * digit for weight, digit in enumerate(digits, start=2)) % len(ALPHABET)
