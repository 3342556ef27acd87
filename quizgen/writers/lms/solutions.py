"""The worked solution that a platform shows as feedback."""

from collections.abc import Iterable
from html import escape

from quizgen.model.answers import Answer, Choice, Multiple, Numeric, Table
from quizgen.model.labels import Labels
from quizgen.model.question import Part
from quizgen.writers.explain import rubric_lines, slip_lines, stated_key
from quizgen.writers.lms import styles
from quizgen.writers.lms.markup import LetteredPart, Markup, is_sketch, justified_letter
from quizgen.writers.lms.variants import Variant


def solution_html(markup: Markup, variant: Variant, parts: Iterable[LetteredPart]) -> str:
    """For these parts, and for any of which they ask the reason."""
    question = variant.question
    html = markup.figure(variant.solved) + markup.block(question.solution)
    if question.is_own:
        html += _caveat(markup.labels.instructor_key)
    shown = dict(parts)
    needed = {*shown, *filter(None, map(justified_letter, shown.values()))}
    for letter, part in question.lettered_parts():
        if letter in needed:
            html += _worked_part(markup, variant, letter, part)
    return html


def _worked_part(markup: Markup, variant: Variant, letter: str, part: Part) -> str:
    labels = markup.labels
    heading = f"({letter}) {markup.answer_caption()}" if letter else markup.answer_caption()
    key = markup.inline(stated_key(part.answer, labels))
    html = styles.line(f"<strong>{heading}</strong> {key}", spaced=True)
    if basis := labels.for_basis(variant.question, part):
        html += _caveat(basis)
    if is_sketch(part.answer):
        html += markup.figure(variant.solved_sketch)
    html += markup.block(part.explanation)
    for line in [*_reasons(part.answer, labels), *rubric_lines(part.answer, labels)]:
        html += styles.line(markup.inline(line))
    return html


def _caveat(text: str) -> str:
    return f"<p><em>{escape(text)}</em></p>"


def _reasons(answer: Answer, labels: Labels) -> list[str]:
    """Why each option is right or wrong, or how each slip comes about."""
    if isinstance(answer, Numeric | Table):
        return [f"✗ {line}" for line in slip_lines(answer, labels)]
    if not isinstance(answer, Choice | Multiple):
        return []
    reasons = []
    for letter, option in zip(answer.letters, answer.options, strict=True):
        verdict = "✓" if letter in answer.key else "✗"
        if option.why:
            reasons.append(f"{verdict} **{letter}** {option.why}")
    return reasons
