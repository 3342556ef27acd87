"""A variant, or as much of it as Canvas can score fairly in one piece, as a Canvas question."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from math import isclose
from typing import Any

import attrs
from lxml.builder import E

from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.exam import Section
from quizgen.model.question import Part
from quizgen.model.serial import digest
from quizgen.writers.lms import styles
from quizgen.writers.lms.arrangements import arrangements, is_one_menu, menu_entry
from quizgen.writers.lms.canvas import blanks, elements, limits
from quizgen.writers.lms.canvas.elements import material
from quizgen.writers.lms.markup import LetteredPart, Markup, is_sketch
from quizgen.writers.lms.portions import Portion
from quizgen.writers.lms.solutions import solution_html
from quizgen.writers.lms.variants import Variant

_RESPONSE = "response1"


@attrs.define
class _Asked:
    """What follows the stem: text, the responses that it takes, and the conditions that score them.

    `kind` is Canvas's name for the type of question.
    """

    kind: str
    html: str = ""
    responses: list[Any] = attrs.field(factory=list)
    conditions: list[Any] = attrs.field(factory=list)


@attrs.define
class ItemWriter:
    markup: Markup
    longest_feedback: int = 0
    # Canvas takes the first run of digits in an option's ident as its id, so they are plain, distinct integers.
    _numbers: Iterator[int] = attrs.field(factory=lambda: count(1001))

    def item(self, portion: Portion, variant: Variant) -> Any:
        markup = self.markup
        parts = portion.parts(variant)
        letter, part = parts[0]
        stem = markup.reference(variant) + markup.statement(variant)
        # Of an own question with a single variant, the earlier parts stand just above.
        if not variant.question.is_own or len(portion.pool.variant_names) > 1:
            stem += markup.earlier_prompts(variant, letter)
        if len(parts) > 1 or is_one_menu(part.answer):
            asked = self._dropdowns(parts)
        else:
            stem += markup.prompt(letter, part) + markup.sketch(variant, part)
            asked = self._lone(part)
        stem += asked.html
        limits.check_item(portion.name, variant.question, stem, part.answer)
        solution = solution_html(markup, variant, parts)
        self.longest_feedback = max(self.longest_feedback, len(solution))
        return E.item(
            elements.metadata(asked.kind, portion.points),
            E.presentation(material(stem), *asked.responses),
            elements.processing(asked.conditions),
            elements.feedback(solution),
            ident=f"q{digest(portion.name, variant.ident).hex()[:24]}",
            title=f"{portion.name} {variant.name}",
        )

    def heading(self, section: Section, ident: str) -> Any:
        text = self.markup.heading(section)
        limits.check_length(f"The section {section.title!r}", text)
        metadata = elements.metadata("text_only_question", 0)
        return E.item(metadata, E.presentation(material(text)), ident=ident, title=section.title)

    def _dropdowns(self, parts: Sequence[LetteredPart]) -> _Asked:
        markup = self.markup
        share = 100 / sum(_menu_count(part) for _, part in parts)
        asked = _Asked("multiple_dropdowns_question")
        for letter, part in parts:
            answer = part.answer
            assert isinstance(answer, Choice | Ordering | Matching)
            worth = [markup.worth(part)] if len(parts) > 1 else []
            entries: Iterable[str] = answer.letters
            if not isinstance(answer, Choice) and is_one_menu(answer):
                asked.html += markup.prompt(letter, part, [markup.whole_rule(answer), *worth])
                asked.html += markup.option_list(answer) + markup.ends(answer)
                entries = arrangements(answer)
                menus = [(markup.answer_caption(), menu_entry(answer, answer.key))]
            else:
                asked.html += markup.prompt(letter, part, worth) + markup.option_list(answer)
                menus = markup.menus(answer)
            rows = []
            for number, (caption, key) in enumerate(menus, start=1):
                gap = self._add_gap(asked, f"part_{letter or 'a'}_menu{number}", entries, key, share)
                rows.append((caption, gap))
            asked.html += styles.gap_rows(rows)
        return asked

    def _lone(self, part: Part) -> _Asked:
        answer = part.answer
        match answer:
            case Choice() | Multiple():
                return self._choices(answer)
            case Ordering() | Matching():
                return self._matching(answer)
            case Table():
                return self._blanks(answer)
            case Numeric():
                low, high = (f"{bound:f}" for bound in answer.bounds())
                in_range = elements.full_score_if(
                    E.vargte(low, respident=_RESPONSE), E.varlte(high, respident=_RESPONSE)
                )
                return _Asked("numerical_question", "", [_text_box(fibtype="Decimal")], [in_range])
            case Open() if is_sketch(answer):
                return _Asked("file_upload_question")
            case Open():
                return _Asked("essay_question", "", [_text_box()])

    def _choices(self, answer: Choice | Multiple) -> _Asked:
        ids = self._option_ids(answer.letters)
        labels = (E.response_label(material(self.markup.option(answer, letter)), ident=ids[letter]) for letter in ids)
        ticked = {letter: E.varequal(ids[letter], respident=_RESPONSE) for letter in ids}
        if isinstance(answer, Choice):
            kind = "multiple_choice_question"
            cardinality = "Single"
            is_right = ticked[answer.key]
        else:
            kind = "multiple_answers_question"
            cardinality = "Multiple"
            as_in_key = (tick if letter in answer.key else E("not", tick) for letter, tick in ticked.items())
            is_right = E("and", *as_in_key)
        response = E.response_lid(E.render_choice(*labels), ident=_RESPONSE, rcardinality=cardinality)
        return _Asked(kind, "", [response], [elements.full_score_if(is_right)])

    def _matching(self, answer: Ordering | Matching) -> _Asked:
        """Canvas has no ordering, so places are matched to letters."""
        asked = _Asked("matching_question", self.markup.option_list(answer))
        ids = self._option_ids(answer.letters)
        for prompt, key in self.markup.menus(answer):
            ident = f"response_{next(self._numbers)}"
            asked.responses.append(elements.menu(ident, material(prompt), ids))
            asked.conditions.append(elements.share_if_chosen(ident, ids[key], 100 / len(answer.key)))
        return asked

    def _blanks(self, table: Table) -> _Asked:
        """A blank is written like a drop-down, and Canvas takes each of its entries for a right one."""
        asked = _Asked("fill_in_multiple_blanks_question")
        share = 100 / len(table.cells)
        gaps = []
        for number, cell in enumerate(table.cells, start=1):
            gaps.append(self._add_gap(asked, f"cell{number}", blanks.spellings(cell), cell.spelling(), share))
        asked.html = styles.grid(self.markup.grid(table, gaps))
        return asked

    def _add_gap(self, asked: _Asked, name: str, entries: Iterable[str], key: str, percent: float) -> str:
        """Returns what stands for it in the text."""
        ident = f"response_{name}"
        ids = self._option_ids(entries)  # distinct across the gaps too
        asked.responses.append(elements.menu(ident, material(name, elements.PLAIN), ids))
        asked.conditions.append(elements.share_if_chosen(ident, ids[key], percent))
        return f"[{name}]"

    def _option_ids(self, entries: Iterable[str]) -> dict[str, str]:
        return {entry: str(next(self._numbers)) for entry in entries}


def can_join(first: Part, second: Part) -> bool:
    """Canvas's one fair question of several parts is made of drop-downs, which all weigh the same."""
    counts = _menu_count(first), _menu_count(second)
    return all(counts) and isclose(first.points / counts[0], second.points / counts[1])


def _menu_count(part: Part) -> int:
    if is_one_menu(part.answer):
        return 1
    return len(part.answer.key) if isinstance(part.answer, Choice | Ordering | Matching) else 0


def _text_box(**attributes: str) -> Any:
    blank = E.render_fib(E.response_label(ident="answer1"), attributes)
    return E.response_str(blank, ident=_RESPONSE, rcardinality="Single")
