"""A part's key and its feedback in Markdown, for every writer that shows a solution."""

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.labels import Labels, fill
from quizgen.render.decimals import in_formula
from quizgen.render.markdown import escape, is_one_line

_WIDEST_MATRIX = 5


def stated_key(answer: Answer, labels: Labels) -> str:
    match answer:
        case Choice() | Multiple():
            between = ", " if answer.bare else f"{labels.semicolon} "
            return between.join(_named(answer, letter, labels) for letter in answer.key)
        case Ordering():
            order = ", ".join(_named(answer, letter, labels) for letter in answer.key)
            return f"{order} ({' → '.join(answer.ends)})" if all(answer.ends) else order
        case Matching():
            pairs = zip(answer.prompts, answer.key, strict=True)
            matches = (f"{item.removesuffix('.')} → {_named(answer, letter, labels)}" for item, letter in pairs)
            return f"{labels.semicolon} ".join(matches)
        case Numeric():
            key = _equation(answer.symbol, answer.spelling(), labels)
            accepted = labels.for_range(answer)
            return " ".join(filter(None, [key, escape(answer.unit), accepted and f"({escape(accepted)})"]))
        case Table():
            key = _equation(answer.symbol, in_tex(answer, [cell.spelling() for cell in answer.cells]), labels)
            cell = answer.cells[0]
            if not cell.tolerance:
                return key
            within = fill(labels.each_within, tolerance=labels.for_number(cell.tolerance_spelling()))
            return f"{key} ({escape(within)})" if within else key
        case Open():
            return escape(labels.by_hand)


def _equation(symbol: str, tex: str, labels: Labels) -> str:
    value = in_formula(tex, labels)
    return f"${symbol} = {value}$" if symbol else f"${value}$"


def in_tex(table: Table, entries: list[str]) -> str:
    rows = table.in_rows([f"{{{entry}}}" for entry in entries])  # braces keep a minus close to its number
    if len(rows) == 1 or table.width > _WIDEST_MATRIX:  # a line can break between rows, but not within a matrix
        return r";\ ".join(f"({', '.join(row)})" for row in rows)
    return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"


def _named(answer: Lettered, letter: str, labels: Labels) -> str:
    text = answer.option(letter).text
    if answer.bare or not is_one_line(text):
        return f"**{letter}**"
    has_brackets = text.startswith(("$(", r"$\begin"))
    return f"**{letter}**{labels.colon} {text}" if has_brackets else f"**{letter}** ({text.removesuffix('.')})"


def slip_lines(answer: Answer, labels: Labels) -> list[str]:
    slips = []
    if isinstance(answer, Table):
        slips = [(in_tex(answer, entries), why) for (why, _), entries in answer.slips().items()]
    elif isinstance(answer, Numeric):
        slips = [(answer.format(slip.value), slip.why) for slip in answer.slips]
    return [f"{slip_heading(value, labels)} {why}" for value, why in slips]


def slip_heading(tex: str, labels: Labels) -> str:
    return f"${in_formula(tex, labels)}${labels.colon}"


def rubric_lines(answer: Answer, labels: Labels) -> list[str]:
    """With the code that a marker types for each item."""
    rubric = answer.rubric if isinstance(answer, Open) else ()
    lines = []
    for item in rubric:
        worth = escape(labels.for_points(round(item.points, 2)))
        lines.append(f"**{item.code}** ({worth}){labels.colon} {item.comment}")
    return lines
