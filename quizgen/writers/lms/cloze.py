"""Moodle's cloze question, which holds several parts as gaps in its text."""

import re
from fractions import Fraction
from math import ceil, gcd, lcm

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Ordering
from quizgen.model.scoring import Scoring
from quizgen.writers.lms.markup import Markup
from quizgen.writers.lms.variants import Variant


def cloze_text(markup: Markup, variant: Variant, scoring: Scoring) -> str:
    """Gaps hold only letters and numbers; formulas stay outside, where nothing in them needs escaping."""
    parts = variant.question.lettered_parts()
    # Gap weights are whole numbers, in the proportions of the points.
    shares = [Fraction(part.points).limit_denominator(100) / _gap_count(part.answer) for _, part in parts]
    unit = Fraction(gcd(*(share.numerator for share in shares)), lcm(*(share.denominator for share in shares)))
    html = _inert(markup.statement(variant))
    for (letter, part), share in zip(parts, shares, strict=True):
        answer = part.answer
        html += _inert(
            markup.prompt(letter, part) + (markup.option_list(answer) if isinstance(answer, Lettered) else "")
        )
        for caption, gap in _gaps(markup, answer, scoring):
            html += f"<p>{_inert(caption)} {{{share / unit}:{gap}}}</p>"
    return html


def _inert(html: str) -> str:
    """Text that Moodle cannot mistake for a gap."""
    return re.sub(r"\{(?=\d*:|#)", "&#123;", html)


def _gap_count(answer: Answer) -> int:
    return len(answer.key) if isinstance(answer, Ordering | Matching) else 1


def _gaps(markup: Markup, answer: Answer, scoring: Scoring) -> list[tuple[str, str]]:
    def menu(letters: str, key: str, wrong: str = "") -> str:
        return "~".join(("=" if letter == key else wrong) + letter for letter in letters)

    match answer:
        case Choice():
            wrong = f"%-{round(100 * scoring.penalty)}%" if scoring.penalty else ""
            return [("", f"MULTICHOICE_H:{menu(answer.letters, answer.key, wrong)}")]
        case Multiple():
            # Older sites take whole percentages only. Moodle scales the positive ones to a sum of 100.
            right = len(answer.key)
            loss = ceil(100 / answer.ticks_to_lose_all)
            ticks = (f"%{round(100 / right) if letter in answer.key else -loss}%{letter}" for letter in answer.letters)
            return [("", f"MULTIRESPONSE_H:{'~'.join(ticks)}")]
        case Ordering() | Matching():
            captions = markup.places(answer) if isinstance(answer, Ordering) else map(markup.inline, answer.prompts)
            return [
                (caption, f"MULTICHOICE:{menu(answer.letters, key)}")
                for caption, key in zip(captions, answer.key, strict=True)
            ]
        case Numeric():
            return [(markup.number_caption(answer), f"NUMERICAL:={answer.spelling()}:{answer.tolerance_spelling()}")]
    raise AssertionError("a question with an open part is split, not made a cloze")
