"""File names that are safe on every system, whatever a student is called."""

import unicodedata

from quizgen.model.exam import Seat


def slug(text: str, most: int = 40) -> str:
    letters = unicodedata.normalize("NFKD", text)
    unaccented = "".join(c for c in letters if _is_vowel_sign(c) or not unicodedata.combining(c))
    spaced = "".join(c if c.isalnum() or _is_vowel_sign(c) else " " for c in unicodedata.normalize("NFC", unaccented))
    return "-".join(spaced.split())[:most].strip("-")


def _is_vowel_sign(character: str) -> bool:
    """Indian scripts and Thai write vowels as marks, which are no letters to Unicode."""
    return unicodedata.category(character) in ("Mn", "Mc") and "\u0900" <= character <= "\u0eff"


def paper_name(seat: Seat, code: str) -> str:
    """The code keeps names unique even where letter case is ignored."""
    who = [slug(seat.student_id, 24), slug(seat.name, 32)] if seat.student_id else [f"{seat.number:03d}"]
    return "-".join(filter(None, [*who, code]))


def handout_name(seat: Seat, code: str) -> str:
    return f"handout/{paper_name(seat, code)}.pdf"
