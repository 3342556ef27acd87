"""The version code on a sheet: a salted hash of the paper, and a check character."""

from quizgen.model.serial import digest

# No 0, 1, I, L or O. With a prime count, the check catches every single typo and every swap.
ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_HASHED = 7


def version_code(seed: int, *content: object) -> str:
    number = int.from_bytes(digest(seed, *content))
    digits = [number // len(ALPHABET) ** place % len(ALPHABET) for place in range(_HASHED)]
    check = sum(weight * digit for weight, digit in enumerate(digits, start=2)) % len(ALPHABET)
    code = "".join(ALPHABET[digit] for digit in [*digits, check])
    return f"{code[:4]}-{code[4:]}"
