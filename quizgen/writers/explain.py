"""A part's key and its feedback in Markdown, for every writer that shows a solution."""

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.labels import Labels
from quizgen.render.markdown import escape, is_one_line


def stated_key(answer: Answer, labels: Labels) -> str:
    match answer:
        case Choice() | Multiple():
            return ("; " if not answer.bare else ", ").join(_named(answer, letter) for letter in answer.key)
        case Ordering():
            order = ", ".join(_named(answer, letter) for letter in answer.key)
            return f"{order} ({' → '.join(answer.ends)})" if all(answer.ends) else order
        case Matching():
            pairs = zip(answer.prompts, answer.key, strict=True)
            return "; ".join(f"{item.removesuffix('.')} → {_named(answer, letter)}" for item, letter in pairs)
        case Numeric():
            value = f"${answer.symbol} = {answer.spelling()}$" if answer.symbol else f"${answer.spelling()}$"
            accepted = labels.for_range(answer)
            return " ".join(filter(None, [value, escape(answer.unit), accepted and f"({escape(accepted)})"]))
        case Open():
            return escape(labels.by_hand)


def _named(answer: Lettered, letter: str) -> str:
    text = answer.option(letter).text
    if answer.bare or not is_one_line(text):
        return f"**{letter}**"
    has_brackets = text.startswith(("$(", r"$\begin"))
    return f"**{letter}**: {text}" if has_brackets else f"**{letter}** ({text.removesuffix('.')})"


def slip_lines(answer: Numeric) -> list[str]:
    return [f"${answer.format(slip.value)}$: {slip.why}" for slip in answer.slips]
