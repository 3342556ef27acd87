"""A variant, or as much of it as Canvas can score fairly in one piece, as a Canvas question."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from math import isclose
from typing import Any

import attrs
from lxml.builder import E

from quizgen.errors import QuizgenError
from quizgen.model.answers import Answer, Choice, Matching, Multiple, Numeric, Open, Ordering, Table
from quizgen.model.exam import Section
from quizgen.model.question import Part, Question
from quizgen.model.serial import digest
from quizgen.writers.lms import styles
from quizgen.writers.lms.arrangements import arrangements, is_one_menu, spelt
from quizgen.writers.lms.canvas import blanks
from quizgen.writers.lms.markup import LetteredPart, Markup, is_sketch
from quizgen.writers.lms.portions import Portion
from quizgen.writers.lms.variants import Variant

LONGEST_STEM, MOST_DECIMALS = 16_384, 4
_RESPONSE = "response1"
_TYPES = {
    "single": "multiple_choice_question",
    "multiple": "multiple_answers_question",
    "ordering": "matching_question",
    "matching": "matching_question",
    "numeric": "numerical_question",
    "open": "essay_question",
}


def _material(text: str, kind: str = "text/html") -> Any:
    return E.material(E.mattext(text, texttype=kind))


def _score(condition: Any, value: str = "100", action: str = "Set") -> Any:
    attributes = {"continue": "No"} if action == "Set" else {}
    return E.respcondition(E.conditionvar(*condition), E.setvar(value, action=action, varname="SCORE"), attributes)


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
            kind = "multiple_dropdowns_question"
            body, responses, conditions = self._dropdowns(parts)
        elif isinstance(part.answer, Table):
            kind = "fill_in_multiple_blanks_question"
            body, responses, conditions = self._blanks(letter, part, part.answer)
        elif is_sketch(part.answer):
            kind = "file_upload_question"
            body, responses, conditions = markup.prompt(letter, part) + markup.sketch(variant, part), [], []
        else:
            kind = _TYPES[part.answer.kind]
            body = markup.prompt(letter, part)
            body += markup.option_list(part.answer) if isinstance(part.answer, Ordering | Matching) else ""
            responses, conditions = self._interaction(part)
        stem += body
        _refuse_what_canvas_spoils(_place(portion.name, variant.question), stem, part.answer)
        feedback = markup.solution(variant, parts)
        self.longest_feedback = max(self.longest_feedback, len(feedback))
        always = E.respcondition(
            E.conditionvar(E.other()),
            E.displayfeedback(feedbacktype="Response", linkrefid="general_fb"),
            {"continue": "Yes"},
        )
        outcomes = E.outcomes(E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"))
        return E.item(
            _metadata(kind, portion.points),
            E.presentation(_material(stem), *responses),
            E.resprocessing(outcomes, always, *conditions),
            E.itemfeedback(E.flow_mat(_material(feedback)), ident="general_fb"),
            ident=f"q{digest(portion.name, variant.ident).hex()[:24]}",
            title=f"{portion.name} {variant.name}",
        )

    def heading(self, section: Section, ident: str) -> Any:
        text = self.markup.heading(section)
        _refuse_long(f"The section {section.title!r}", text)
        return E.item(
            _metadata("text_only_question", 0), E.presentation(_material(text)), ident=ident, title=section.title
        )

    def _dropdowns(self, parts: Sequence[LetteredPart]) -> tuple[str, list[Any], list[Any]]:
        """The text of the parts, with a [name] where each drop-down goes, and their responses and conditions."""
        markup = self.markup
        share = 100 / sum(_menu_count(part) for _, part in parts)
        body = ""
        responses = []
        conditions = []
        for letter, part in parts:
            answer = part.answer
            assert isinstance(answer, Choice | Ordering | Matching)
            worth = [markup.worth(part)] if len(parts) > 1 else []
            entries: Iterable[str] = answer.letters
            if not isinstance(answer, Choice) and is_one_menu(answer):
                body += markup.prompt(letter, part, [markup.whole_rule(answer), *worth])
                body += markup.option_list(answer) + markup.ends(answer)
                entries = arrangements(answer)
                menus = [(markup.answer_caption(), spelt(answer, answer.key))]
            else:
                body += markup.prompt(letter, part, worth) + markup.option_list(answer)
                menus = markup.menus(answer)
            rows = []
            for number, (caption, key) in enumerate(menus, start=1):
                name = f"part_{letter or 'a'}_menu{number}"
                rows.append((caption, f"[{name}]"))
                ids = self._option_ids(entries)  # distinct across the gaps too
                responses.append(_menu(f"response_{name}", _material(name, "text/plain"), ids))
                conditions.append(_add(f"response_{name}", ids[key], share))
            body += styles.gap_rows(rows)
        return body, responses, conditions

    def _blanks(self, letter: str, part: Part, table: Table) -> tuple[str, list[Any], list[Any]]:
        """As `_dropdowns`, where every option of a blank is a right one."""
        names = [f"cell{number}" for number in range(1, len(table.cells) + 1)]
        responses = []
        conditions = []
        for name, cell in zip(names, table.cells, strict=True):
            ids = self._option_ids(blanks.spellings(cell))
            responses.append(_menu(f"response_{name}", _material(name, "text/plain"), ids))
            conditions.append(_add(f"response_{name}", ids[cell.spelling()], 100 / len(names)))
        grid = self.markup.grid(table, [f"[{name}]" for name in names])
        return self.markup.prompt(letter, part) + styles.grid(grid), responses, conditions

    def _option_ids(self, entries: Iterable[str]) -> dict[str, str]:
        return {entry: str(next(self._numbers)) for entry in entries}

    def _interaction(self, part: Part) -> tuple[list[Any], list[Any]]:
        answer, markup = part.answer, self.markup
        if isinstance(answer, Numeric | Open):
            blank = E.render_fib(
                E.response_label(ident="answer1"), {"fibtype": "Decimal"} if isinstance(answer, Numeric) else {}
            )
            response = E.response_str(blank, ident=_RESPONSE, rcardinality="Single")
            if isinstance(answer, Open):
                return [response], []
            low, high = (f"{bound:f}" for bound in answer.bounds())
            return [response], [_score([E.vargte(low, respident=_RESPONSE), E.varlte(high, respident=_RESPONSE)])]
        assert not isinstance(answer, Table)
        ids = self._option_ids(answer.letters)
        if isinstance(answer, Choice | Multiple):
            labels = (E.response_label(_material(markup.option(answer, letter)), ident=ids[letter]) for letter in ids)
            cardinality = "Single" if isinstance(answer, Choice) else "Multiple"
            ticked = {letter: E.varequal(ids[letter], respident=_RESPONSE) for letter in ids}
            condition = ticked[answer.key[0]]
            if isinstance(answer, Multiple):
                condition = E(
                    "and", *(tick if letter in answer.key else E("not", tick) for letter, tick in ticked.items())
                )
            response = E.response_lid(E.render_choice(*labels), ident=_RESPONSE, rcardinality=cardinality)
            return [response], [_score([condition])]
        # Canvas has no ordering, so places are matched to letters.
        responses = []
        conditions = []
        for prompt, key in markup.menus(answer):
            ident = f"response_{next(self._numbers)}"
            responses.append(_menu(ident, _material(prompt), ids))
            conditions.append(_add(ident, ids[key], 100 / len(answer.key)))
        return responses, conditions


def can_join(first: Part, second: Part) -> bool:
    """Canvas's one fair question of several parts is made of drop-downs, which all weigh the same."""
    counts = _menu_count(first), _menu_count(second)
    return all(counts) and isclose(first.points / counts[0], second.points / counts[1])


def _menu_count(part: Part) -> int:
    if is_one_menu(part.answer):
        return 1
    return len(part.answer.key) if isinstance(part.answer, Choice | Ordering | Matching) else 0


def _menu(ident: str, prompt: Any, ids: Mapping[str, str]) -> Any:
    labels = (E.response_label(_material(letter, "text/plain"), ident=ids[letter]) for letter in ids)
    return E.response_lid(prompt, E.render_choice(*labels), ident=ident)


def _add(response: str, option: str, percent: float) -> Any:
    return _score([E.varequal(option, respident=response)], f"{percent:.2f}", "Add")


def _metadata(kind: str, points: float) -> Any:
    fields = {"question_type": kind, "points_possible": f"{points:g}"}
    entries = (E.qtimetadatafield(E.fieldlabel(label), E.fieldentry(value)) for label, value in fields.items())
    return E.itemmetadata(E.qtimetadata(*entries))


def _place(name: str, question: Question) -> str:
    """As the instructor finds it. A pool's name starts with its entry's number."""
    opening = textwrap.shorten(question.stem or question.parts[0].prompt, 40, placeholder="…")
    return f"Entry {name.split()[0].lstrip('0')} of the exam file (“{opening}”)"


def _refuse_what_canvas_spoils(place: str, stem: str, answer: Answer) -> None:
    _refuse_long(place, stem)
    if isinstance(answer, Table) and not all(map(blanks.accepted_values, answer.cells)):
        raise QuizgenError(
            f"{place}: Canvas must list each accepted number of a cell, and there are over {blanks.MOST_VALUES}. "
            "Ask for fewer decimals, or narrow the tolerance."
        )
    if isinstance(answer, Numeric) and answer.decimals > MOST_DECIMALS:
        raise QuizgenError(
            f"{place}: Canvas keeps only {MOST_DECIMALS} decimals. Ask for fewer, or rescale the answer."
        )


def _refuse_long(what: str, html: str) -> None:
    if len(html) > LONGEST_STEM:
        raise QuizgenError(f"{what} is over Canvas's limit of {LONGEST_STEM:,} characters of HTML. Shorten it.")
