"""The place where each kind of answer is given, in the exam class's own commands, which fill in the key on request."""

from quizgen.model.answers import Answer, Choice, Lettered, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.labels import Labels
from quizgen.render import markdown
from quizgen.render.decimals import in_formula
from quizgen.writers.latex.prose import Prose
from quizgen.writers.latex.source import environment, lines
from quizgen.writers.latex.tables import width_of

# In ems.
_OPTION_LEAD = 4.5
_LETTER_BLANK = 2.5
_CELL = 4.0
_COLUMN_PADDING = 1.2
_SAFE_SHARE = 0.9  # of the line
_ROOM_TO_WRITE = r"\par\nopagebreak\bigskip\noindent"


def answer_area(answer: Answer, prose: Prose, labels: Labels) -> str:
    match answer:
        case Choice() | Multiple():
            return _checkboxes(answer, prose)
        case Ordering():
            first, last = (prose.line(end) for end in answer.ends)
            blanks = map(_letter_blank, answer.key)
            places = lines(_ROOM_TO_WRITE, first and rf"{first}\enspace", *blanks, last and rf"\enspace {last}")
            return lines(_options(answer, prose), places)
        case Matching():
            return lines(_options(answer, prose), _items(answer, prose))
        case Numeric():
            blank = rf"\fillin[{{{_key_of(answer, prose, labels)}}}][7em]"
            return lines(_ROOM_TO_WRITE, _symbol(answer, prose), blank, prose.plain(answer.unit))
        case Table():
            return lines(r"\par\nopagebreak\medskip\noindent", _grid(answer, prose, labels))
        case Open():
            return ""  # its lines give way to the solution, and so are written with that


def _symbol(answer: Numeric | Table, prose: Prose) -> str:
    return prose.formula(f"{answer.symbol} =") if answer.symbol else ""


def _key_of(number: Numeric, prose: Prose, labels: Labels) -> str:
    return prose.formula(in_formula(number.spelling(), labels))


def _letter_blank(letter: str) -> str:
    return rf"\fillin[{letter}][{_LETTER_BLANK}em]"


def _fit_one_line(texts: list[str], prose: Prose) -> bool:
    if not all(map(markdown.is_one_line, texts)) or any(map(markdown.image_names, texts)):
        return False
    return sum(_measured(text) + _OPTION_LEAD for text in texts) <= _SAFE_SHARE * prose.room


def _measured(text: str) -> float:
    return width_of(markdown.tree(text, inline=True))


def _texts(answer: Lettered) -> list[str]:
    return ["" if answer.bare else option.text for option in answer.options]


def _checkboxes(answer: Choice | Multiple, prose: Prose) -> str:
    """The letters are spelt out, since the solution and key.csv name them, and they need not start from A."""
    entries = []
    for letter, text in zip(answer.letters, _texts(answer), strict=True):
        command = r"\CorrectChoice" if letter in answer.key else r"\choice"
        words = prose.narrower(_OPTION_LEAD).phrase(text)
        entries.append(rf"{command} \textbf{{{letter}}}" + (words and rf"\enspace {words}"))
    if answer.bare or _fit_one_line(_texts(answer), prose):
        return lines(r"\par\nopagebreak\smallskip\noindent", environment("oneparcheckboxes", lines(*entries)))
    return environment("checkboxes", lines(*entries))


def _options(answer: Ordering | Matching, prose: Prose) -> str:
    if answer.bare:
        return ""
    texts = (prose.narrower(_OPTION_LEAD).phrase(text) for text in _texts(answer))
    options = list(zip(answer.letters, texts, strict=True))
    if _fit_one_line(_texts(answer), prose):
        entries = (rf"\textbf{{{letter}}}\enspace {text}" for letter, text in options)
        return lines(r"\par\nopagebreak\smallskip\noindent", "\\qquad\n".join(entries))
    return environment("itemize", lines(*(rf"\item[\textbf{{{letter}}}] {text}" for letter, text in options)))


def _items(answer: Matching, prose: Prose) -> str:
    """One row or one column, since the key follows the printed order and a grid can be read two ways."""
    narrow = prose.narrower(_OPTION_LEAD)
    pairs = zip(answer.key, answer.prompts, strict=True)
    items = [(_letter_blank(letter), narrow.phrase(prompt)) for letter, prompt in pairs]
    if _fit_one_line(list(answer.prompts), prose.narrower(len(items))):
        return lines(_ROOM_TO_WRITE, "\\qquad\n".join(rf"{blank}\enspace {text}" for blank, text in items))
    entries = (rf"\item[{{{blank}}}] {text}" for blank, text in items)
    shape = rf"{{}}{{\leftmargin={_LETTER_BLANK + 0.5}em \labelwidth={_LETTER_BLANK}em \labelsep=0.5em \itemsep=1ex}}"
    return environment("list", lines(*entries), shape)


def _grid(table: Table, prose: Prose, labels: Labels) -> str:
    """Every cell has the same width, whatever its key."""
    keys = (_key_of(cell, prose, labels) for cell in table.cells)
    cells = [rf"\makebox[{_CELL:g}em]{{\ifprintanswers{key}\fi}}" for key in keys]
    rows = table.in_rows(cells)
    lead = 1 if table.rows else 0
    rule = rf"\cline{{{lead + 1}-{lead + table.width}}}"
    headings = [rf"\multicolumn{{1}}{{c}}{{{prose.line(heading)}}}" for heading in table.columns]
    body = [" & ".join([r"\multicolumn{1}{c}{}"] * lead + headings) + r" \\"] if headings else []
    for index, row in enumerate(rows):
        names = [prose.line(heading) for heading in table.rows[index : index + 1]]
        body += [rule, "\n  & ".join([*names, *row]) + r" \\"]
    grid = environment("tabular", lines(*body, rule), f"{{{'l' * lead}|{'c|' * table.width}}}")
    source = lines(_symbol(table, prose), r"{\renewcommand{\arraystretch}{1.7}%", grid + "}")
    if _width(table) <= prose.room:
        return source
    prose.needs.packages.add("graphicx")
    return lines(r"\resizebox{\linewidth}{!}{%", source + "}")


def _width(table: Table) -> float:
    columns = [max(_CELL, _measured(heading)) for heading in table.columns] or [_CELL] * table.width
    leads = [max(map(_measured, table.rows), default=0.0), _measured(f"${table.symbol} =$") if table.symbol else 0.0]
    return sum(width + _COLUMN_PADDING for width in columns + leads if width)
