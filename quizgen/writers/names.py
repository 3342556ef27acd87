"""File names that are safe on every system, whatever a student is called."""

import unicodedata

from quizgen.model.exam import Seat


def slug(text: str, most: int = 40) -> str:
    decomposed = unicodedata.normalize("NFKD", text)
    unaccented = "".join(each for each in decomposed if _is_vowel_sign(each) or not unicodedata.combining(each))
    letters = unicodedata.normalize("NFC", unaccented)
    spaced = "".join(each if each.isalnum() or _is_vowel_sign(each) else " " for each in letters)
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
