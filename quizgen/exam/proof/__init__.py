"""Go through a record once, one paper at a time, and gather what a colleague has to read."""

from collections import defaultdict
from collections.abc import Sequence

import attrs

from quizgen.exam.notices import counted, log
from quizgen.exam.proof.tally import Tally
from quizgen.model.exam import Paper
from quizgen.model.record import Listed, Record
from quizgen.writers.files import File
from quizgen.writers.pdf.proof import proof_pdf
from quizgen.writers.pdf.proof.contents import Edition, Entry, Specimen

PROOF = "proof.pdf"
# Figures decide the file's size and the time that it takes.
_THUMBNAILS_IN_ALL = 160
_FEWEST_THUMBNAILS = 2
_MOST_THUMBNAILS = 12


@attrs.define
class _Gathering:
    """One entry in one language. Variants that bring new words are the first to get a thumbnail."""

    room: int
    tally: Tally = attrs.field(factory=Tally)
    novel: list[Specimen] = attrs.field(factory=list)
    others: list[Specimen] = attrs.field(factory=list)

    def add(self, variant: Specimen) -> None:
        has_new_words = self.tally.add(variant.question, variant.code)
        is_first = self.tally.papers == 1
        (self.novel if has_new_words or is_first else self.others).append(variant)
        del self.novel[self.room :]
        del self.others[self.room - len(self.novel) :]

    def entry(self) -> Entry:
        return Entry([*self.novel, *self.others], self.tally.wordings())


def proof_file(record: Record) -> File:
    by_language = defaultdict(list)
    for listed in record.index.papers:
        by_language[listed.seat.language].append(listed)
    varying = sum(not slot.is_same_for_all for slot in record.exam.slots) * len(by_language)
    share = _THUMBNAILS_IN_ALL // max(1, varying) // 2 * 2  # they are set in pairs
    room = min(max(share, _FEWEST_THUMBNAILS), _MOST_THUMBNAILS)
    editions = [_edition(record, by_language[language], room) for language in sorted(by_language)]
    if left_out := sum(entry.left_out for edition in editions for entry in edition.entries):
        log.warning("%s has no room for %s. Its first page says where.", PROOF, counted(left_out, "wording"))
    return PROOF, proof_pdf(editions)


def _edition(record: Record, papers: Sequence[Listed], room: int) -> Edition:
    exam = record.exam.in_language(papers[0].seat.language)
    gatherings = [_Gathering(1 if slot.is_same_for_all else room) for slot in exam.slots]
    for paper in map(record.paper, papers):
        for number, (index, question) in enumerate(zip(paper.slots, paper.questions, strict=True), start=1):
            gatherings[index].add(Specimen(question, paper.code, number))
    entries = [gathering.entry() for gathering in gatherings]
    questions = tuple(entry.example.question for entry in entries)
    in_planned_order = Paper(papers[0].seat, papers[0].code, questions, tuple(range(len(entries))))
    return Edition(exam, in_planned_order, len(papers), entries)
