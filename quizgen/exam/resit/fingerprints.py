"""Recognise a variant again, whatever its language, its symbols and the order of its options and panels."""

import re

import attrs

from quizgen.engine.authoring import AS_CHOICE
from quizgen.engine.fingerprint import fingerprint
from quizgen.engine.generate import Job
from quizgen.model.answers import Choice, Open
from quizgen.model.exam import Wording
from quizgen.model.question import Part, Question
from quizgen.model.serial import from_plain, to_plain

_KEPT_BYTES = 10  # no two of a billion variants are likely to share these
_STARTS_WITH_A_NUMBER = re.compile(r"\$-?[\d.]+\$")


def of_job(job: Job, is_resit: bool) -> tuple[str, ...]:
    """Two variants are the same if they share any one of these."""
    original = job.accepted.original
    found = {_spelt(job.tally.fingerprint)}
    # The engine's own covers the parts that an entry drops, in which two variants may differ unseen.
    # And of an earlier record that has no fingerprints, only the printed words are known.
    if job.dropped or is_resit:
        found.add(as_printed(original))
    if is_resit and job.wording != Wording():
        found.add(as_printed(job.run()))
    return tuple(sorted(found))


def as_printed(question: Question) -> str:
    question = from_plain(to_plain(question), Question)  # as a record has it, with 1.0 for 1
    if question.options.get(AS_CHOICE):
        question = attrs.evolve(question, parts=tuple(map(_without_offered_numbers, question.parts)))
    return _spelt(fingerprint(question))


def _without_offered_numbers(part: Part) -> Part:
    """The same calculation with other wrong numbers to choose from is no new question."""
    answer = part.answer
    if isinstance(answer, Choice) and all(_STARTS_WITH_A_NUMBER.match(option.text) for option in answer.options):
        return attrs.evolve(part, answer=Open())
    return part


def _spelt(digest: bytes) -> str:
    return digest[:_KEPT_BYTES].hex()
