"""One part of a variant as a Canvas question."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import attrs
from lxml.builder import E

from quizgen.errors import QuizgenError
from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.question import Part
from quizgen.model.serial import digest
from quizgen.writers.lms.markup import Markup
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

    def item(self, name: str, variant: Variant, letter: str, part: Part) -> Any:
        answer, markup = part.answer, self.markup
        stem = markup.lone_part(variant, letter, part)
        stem += markup.option_list(answer) if isinstance(answer, Ordering | Matching) else ""
        if len(stem) > LONGEST_STEM:
            raise QuizgenError(f"Question {name} is over Canvas's limit of {LONGEST_STEM:,} characters. Shorten it.")
        if isinstance(answer, Numeric) and answer.decimals > MOST_DECIMALS:
            raise QuizgenError(
                f"Question {name}: Canvas keeps only {MOST_DECIMALS} decimals. Ask for fewer, or rescale the answer."
            )
        feedback = markup.solution(variant, [(letter, part)])
        self.longest_feedback = max(self.longest_feedback, len(feedback))
        responses, conditions = self._interaction(part)
        fields = {"question_type": _TYPES[answer.kind], "points_possible": f"{part.points:g}"}
        always = E.respcondition(
            E.conditionvar(E.other()),
            E.displayfeedback(feedbacktype="Response", linkrefid="general_fb"),
            {"continue": "Yes"},
        )
        outcomes = E.outcomes(E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"))
        return E.item(
            E.itemmetadata(
                E.qtimetadata(*(E.qtimetadatafield(E.fieldlabel(k), E.fieldentry(v)) for k, v in fields.items()))
            ),
            E.presentation(_material(stem), *responses),
            E.resprocessing(outcomes, always, *conditions),
            E.itemfeedback(E.flow_mat(_material(feedback)), ident="general_fb"),
            ident=f"q{digest(name, variant.ident).hex()[:24]}",
            title=f"{name} {variant.name}",
        )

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
        ids = {letter: str(next(self._numbers)) for letter in answer.letters}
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
        prompts = markup.places(answer) if isinstance(answer, Ordering) else list(map(markup.inline, answer.prompts))
        responses, conditions = [], []
        for prompt, key in zip(prompts, answer.key, strict=True):
            ident = f"response_{next(self._numbers)}"
            labels = (E.response_label(_material(letter, "text/plain"), ident=ids[letter]) for letter in ids)
            responses.append(E.response_lid(_material(prompt), E.render_choice(*labels), ident=ident))
            conditions.append(_score([E.varequal(ids[key], respident=ident)], f"{100 / len(prompts):.2f}", "Add"))
        return responses, conditions
