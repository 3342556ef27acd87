"""File names that are safe on every system, whatever a student is called."""

import re
import unicodedata

from quizgen.model.exam import Seat


def slug(text: str, most: int = 40) -> str:
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", unaccented))
    return "-".join(words)[:most].strip("-")


def paper_name(seat: Seat, code: str) -> str:
    """The code keeps names unique even where letter case is ignored."""
    who = [slug(seat.student_id, 24), slug(seat.name, 32)] if seat.student_id else [f"{seat.number:03d}"]
    return "-".join(filter(None, [*who, code]))
