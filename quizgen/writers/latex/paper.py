"""A paper as one .tex file, with the files that it reads."""

from collections.abc import Iterator

import attrs

from quizgen.model.exam import Exam, Paper, Section
from quizgen.writers.files import File
from quizgen.writers.latex.characters import Speller
from quizgen.writers.latex.front import front_matter
from quizgen.writers.latex.needs import Needs
from quizgen.writers.latex.preamble import LARGE_SIZE, preamble
from quizgen.writers.latex.prose import SIZE, Prose
from quizgen.writers.latex.questions import QuestionWriter
from quizgen.writers.latex.source import environment, folded, lines, paragraphs
from quizgen.writers.names import paper_name
from quizgen.writers.outline import by_section, named_in_errors
from quizgen.writers.pdf.document import TEXT_WIDTH, Document

FOLDER = "latex"


def latex_files(exam: Exam, paper: Paper) -> list[File]:
    sheet = exam.sheet
    document = Document(exam, paper)
    seat = document.seat  # less a name that no font prints
    size = LARGE_SIZE if seat.large_print else SIZE
    prose = Prose(Speller(Needs(), exam.assets, sheet.font), TEXT_WIDTH / size)
    body = paragraphs(
        r"\begin{document}",
        front_matter(document, prose),
        *_questions(exam, paper, prose, size / SIZE),
        r"\end{questions}",
        lines(r"\nopagebreak", environment("center", rf"\emph{{{prose.plain(sheet.labels.end)}}}")),
        r"\end{document}",
    )
    source = folded(paragraphs(preamble(sheet, seat, paper.code, prose), body))
    files = {f"{paper_name(paper.seat, paper.code)}.tex": source.encode()} | prose.needs.files
    return [(f"{FOLDER}/{name}", content) for name, content in files.items()]


def _questions(exam: Exam, paper: Paper, prose: Prose, zoom: float) -> Iterator[str]:
    for section, questions in by_section(exam, paper):
        heading = _section(section, prose)
        for number, question in questions.items():
            # Each question says what it needs by itself, so it gathers that apart.
            own = attrs.evolve(prose, speller=attrs.evolve(prose.speller, needs=Needs()))
            with named_in_errors(number, question):
                source = QuestionWriter(question, f"{paper.code}-{number}", exam.sheet, own, zoom).source(number)
            prose.needs.include(own.needs)
            if number == 1:  # a list cannot hold another before its first item
                opening = [*(rf"\bigskip{{{block}\par}}" for block in heading), r"\begin{questions}"]
            else:
                opening = [rf"\fullwidth{{{block}\par}}" for block in heading]
            # \filbreak starts a new page unless the whole question fits on this one.
            yield lines(r"\filbreak", *opening, source)
            heading = []


def _section(section: Section, prose: Prose) -> list[str]:
    r"""Block by block, since no page can break within one \fullwidth."""
    title = section.title and rf"\raggedright\Large\bfseries {prose.plain(section.title)}"
    return list(filter(None, [title, *prose.blocks(section.instructions)]))
