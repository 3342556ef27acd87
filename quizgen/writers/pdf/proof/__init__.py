"""One PDF for a colleague: each entry in full, its other wordings, and thumbnails. Only staff read its headings."""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.model.answers import Choice, Multiple, Table
from quizgen.model.exam import Seat, Slot
from quizgen.model.question import Part
from quizgen.render.boxes import Box, column
from quizgen.render.markdown import escape, is_one_line, led_by
from quizgen.writers.pdf.document import MUTED, Document
from quizgen.writers.pdf.pages import BETWEEN_LINES, FREE, Block
from quizgen.writers.pdf.proof.contents import Edition, Entry
from quizgen.writers.pdf.proof.thumbnails import thumbnail_blocks
from quizgen.writers.pdf.proof.wordings import wording_blocks
from quizgen.writers.pdf.solutions import Asides, worked_questions

_HOW_TO_READ = (
    "Each question is shown once, from paper {code}, with its key and solution. Below it is every sentence, option "
    "and legend that is not the same on all papers, with the number of papers that have it. Texts that differ only "
    "in numbers or letters count as one. Thumbnails then show variants as students get them, with their keys."
)


@attrs.frozen
class _Proof(Document):
    def version_line(self) -> Box:
        return self.text.but(size=8.5, style="b", colour=MUTED).plain("Proof, with keys. Not for students.")


def proof_pdf(editions: Sequence[Edition]) -> bytes:
    """Each language starts a new page."""
    documents = [_Proof(each.exam, attrs.evolve(each.examples, seat=Seat())) for each in editions]
    pages = []
    for document, edition in zip(documents, editions, strict=True):
        subtitle = f"Proof ({edition.exam.sheet.language})" if len(editions) > 1 else "Proof"
        blocks = [Block(document.title_block(subtitle)), *_preface(document, edition), *_entries(document, edition)]
        pages += document.paginated(blocks)
    return documents[0].printed(pages)


def _preface(document: Document, edition: Edition) -> Iterator[Block]:
    sheet = edition.exam.sheet
    labels = document.labels
    about = [f"Papers covered: {edition.papers}.", _HOW_TO_READ.format(code=edition.examples.code)]
    if edition.exam.shuffle_questions:
        about.append("Questions are numbered as in the exam file; the papers shuffle them.")
    yield from _section(document, "How to read this", " ".join(about))
    yield from _section(document, "What is left out", "\n".join(f"- {each}" for each in _omissions(edition)))
    if sheet.cover:
        rules = sheet.cover.rules or escape(labels.do_not_open)
        yield from _section(document, "On the cover", f"{rules}\n\n{escape(labels.declaration)}")
    scoring = escape(labels.for_scoring(sheet.scoring, edition.examples.questions))
    yield from _section(document, "Above the questions", f"{sheet.instructions}\n\n{scoring}")


def _omissions(edition: Edition) -> Iterator[str]:
    numbered = list(enumerate(edition.entries, start=1))
    if crowded := [f"{entry.left_out} in question {number}" for number, entry in numbered if entry.left_out]:
        yield f"**Wordings for which there is no room: {', '.join(crowded)}.**"
    else:
        yield "No wording is left out."
    if sampled := [str(number) for number, entry in numbered if entry.has_other_formulas]:
        yield f"In these questions, one formula stands for many, and is marked so: {', '.join(sampled)}."
    drawn = [entry for entry, slot in zip(edition.entries, edition.exam.slots, strict=True) if not slot.is_same_for_all]
    if drawn and len(drawn[0].variants) < edition.papers:
        yield (
            f"Only {len(drawn[0].variants)} of each question's {edition.papers} variants have a thumbnail. "
            "Those that bring new words come first. key.csv has every key."
        )
    if drawn and edition.papers > 1:
        yield "The worked solutions of the other papers are not here. The format `solutions` has them."


def _section(document: Document, title: str, markdown: str) -> Iterator[Block]:
    yield Block(document.text.but(style="b").plain(title), 8, BETWEEN_LINES)
    first, *rest = document.text.but(size=9.5).lines(markdown, document.width)
    yield Block(first, 1)
    yield from (Block(line, 0, BETWEEN_LINES) for line in rest)


def _entries(document: Document, edition: Edition) -> Iterator[Block]:
    asides = {
        f"{number}{letter or 'a'}": _as_asked(part)
        for number, question in enumerate(edition.examples.questions, start=1)
        for letter, part in question.lettered_parts()
    }
    worked: list[list[Block]] = []
    for block in worked_questions(document, Asides(comments=asides)):
        if block.cost == FREE:  # only the start of a question is
            worked.append([])
        worked[-1].append(block)
    for number, (blocks, entry, slot) in enumerate(zip(worked, edition.entries, edition.exam.slots, strict=True), 1):
        yield from blocks
        if edition.papers > 1:
            resumes = document.text.but(size=9, style="i", colour=MUTED).plain(f"Question {number}, continued")
            further = _on_other_papers(document, entry, slot, edition.papers)
            yield from (attrs.evolve(block, resumes=resumes) for block in further)


def _as_asked(part: Part) -> str:
    """What the handout has, and a solution does without."""
    answer = part.answer
    paragraphs = []
    if isinstance(answer, Table):
        paragraphs += [" · ".join(headings) for headings in (answer.rows, answer.columns) if headings]
    if isinstance(answer, Choice | Multiple):
        right = {letter: answer.option(letter) for letter in answer.key}
        unquoted = [letter for letter, option in right.items() if not (option.why or is_one_line(option.text))]
        paragraphs += [led_by(f"**{letter}**", right[letter].text) for letter in unquoted]
    return "\n\n".join(paragraphs)


def _on_other_papers(document: Document, entry: Entry, slot: Slot, papers: int) -> Iterator[Block]:
    if slot.is_same_for_all:
        yield _heading(
            document, "The same on all papers", "Only the order of options can differ, and so their letters."
        )
        return
    if entry.wordings:
        yield _heading(document, "Wordings that vary")
        yield from wording_blocks(document, entry)
    else:
        yield _heading(document, "Wordings that vary", "None. The papers differ only in their data.")
    yield _heading(document, f"Variants: {len(entry.variants)} of {papers}")
    yield from thumbnail_blocks(document, entry.variants)


def _heading(document: Document, title: str, remark: str = "") -> Block:
    text = document.text
    lines = [text.but(style="b").plain(title), text.but(size=9.5).plain(remark, document.width)]
    return Block(column(lines), 9, BETWEEN_LINES / 2)
