"""Recognise a question that has been drawn before."""

import attrs

from quizgen.model.answers import Lettered, Matching
from quizgen.model.question import Question
from quizgen.model.serial import digest


def fingerprint(question: Question) -> bytes:
    """The same for two questions that differ only in the order of their options or panels."""
    panels = question.figure.unsolved().panels if question.figure else ()
    pictures = sorted(digest(attrs.evolve(panel, label="")).hex() for panel in panels)
    parts = []
    for part in question.parts:
        options = [option.text for option in part.answer.options] if isinstance(part.answer, Lettered) else []
        items = part.answer.prompts if isinstance(part.answer, Matching) else ()
        parts.append([part.prompt, sorted(options), sorted(items)])
    return digest(question.stem, parts, pictures)
