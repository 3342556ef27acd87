"""What the `answers` option adds below a part: its key, the reasoning, and what is wrong with the alternatives."""

from quizgen.model.answers import Answer, Choice, Multiple, Open
from quizgen.model.labels import Labels
from quizgen.model.question import Part, Question
from quizgen.writers.explain import rubric_lines, slip_lines, stated_key
from quizgen.writers.latex.prose import Prose
from quizgen.writers.latex.source import environment, indented, lines, paragraphs

LINE_SPACING = 8  # mm
_FRAME = 1.5  # ems
_LIST = 2.5  # ems


def part_solution(question: Question, part: Part, prose: Prose, labels: Labels) -> str:
    prose = prose.narrower(_FRAME)
    answer = part.answer
    caveat = labels.instructor_key if question.is_own else labels.for_basis(question, part)
    # What a question says of itself as a whole belongs to its part, if it has only one.
    whole = question.solution if len(question.parts) == 1 else ""
    body = paragraphs(
        prose.line(stated_key(answer, labels)),
        rf"\emph{{{prose.plain(caveat)}}}" if caveat and not isinstance(answer, Open) else "",
        prose.text(whole),
        prose.text(part.explanation),
        _reasons(answer, prose.narrower(_LIST)),
        _listed(labels.slips, slip_lines(answer, labels), prose),
        _listed(labels.rubric, rubric_lines(answer, labels), prose),
    )
    if isinstance(answer, Open) and answer.lines and not answer.sketch:
        return environment("solutionorlines", body, f"[{answer.lines * LINE_SPACING + 1}mm]")
    return environment("solution", body)


def worked_solution(question: Question, prose: Prose, labels: Labels) -> str:
    if not question.solution or len(question.parts) == 1:
        return ""
    title = rf"\renewcommand{{\solutiontitle}}{{\noindent\textbf{{{prose.plain(labels.solution)}}}\par\nopagebreak}}"
    solution = environment("solution", prose.narrower(_FRAME).text(question.solution))
    return lines(r"\begingroup", indented(lines(title, solution)), r"\endgroup")


def _reasons(answer: Answer, prose: Prose) -> str:
    if not isinstance(answer, Choice | Multiple):
        return ""
    items = []
    for letter, option in zip(answer.letters, answer.options, strict=True):
        if option.why:
            sign = prose.formula(r"\checkmark" if letter in answer.key else r"\times")
            items.append(rf"\item[{sign}~\textbf{{{letter}}}] {prose.phrase(option.why)}")
    return environment("itemize", lines(*items)) if items else ""


def _listed(heading: str, entries: list[str], prose: Prose) -> str:
    if not entries:
        return ""
    items = (rf"\item {prose.narrower(_LIST).phrase(entry)}" for entry in entries)
    return lines(rf"\emph{{{prose.plain(heading)}}}", environment("itemize", lines(*items)))
