"""What is wrong with a cell, as someone who is marking reads it."""

from quizgen.studio.marking.scripts import UNTYPED
from quizgen.studio.phrasing import without_paths


def sentence(clause: str) -> str:
    """A problem with a cell, standing by itself."""
    return without_paths(f"{clause[:1].upper()}{clause[1:]}.")


def still_open(name: str, cell: str) -> str:
    """For a cell that starts with a question mark, but is none of the scanner's doubts."""
    if cell == UNTYPED:
        return "This paper is only partly typed in."
    if cell.startswith("?page "):
        return f"Page {cell.removeprefix('?page ')} of the answer sheet is missing. Scan it, or type in its answers."
    return f"The entry for {name} is still open. Type what the paper says."
