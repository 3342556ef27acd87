"""Try out an entry's `wording`. What a type's draws say about it comes from rewording.py."""

import json
import re
from collections.abc import Container, Mapping

import attrs

from quizgen.engine import inventory
from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import Job
from quizgen.engine.notation.setting import Notation
from quizgen.engine.replacing import plain_cause
from quizgen.engine.symbols import SYMBOLS, expanded
from quizgen.engine.wording import STATEMENT, WordingError, placeholders
from quizgen.errors import QuizgenError
from quizgen.exam.file import notation, rewording
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.source import Place, Source
from quizgen.model.exam import Slot, Wording
from quizgen.render import markdown
from quizgen.render.proof import texts_of

_PLACEHOLDER = re.compile(r"\{\{.*?\}\}", re.DOTALL)


@attrs.frozen
class WordingCheck:
    """`place` is that of the wording. The exam `is_repeatable` if it has a seed, and so draws the same forms again."""

    source: Source
    assets: Assets
    place: Place
    is_repeatable: bool

    def run(self, question_type: QuestionType, slot: Slot, chosen: Container[str], symbols: Mapping[str, str]) -> None:
        """`chosen` are the options that the entry sets, and `symbols` those that the exam changes."""
        wording = slot.wording
        in_force = Notation(question_type, {**SYMBOLS, **symbols})
        notation.check_wording(self.source, self.place, in_force, slot.options, wording)
        with self.source.at(*self.place):
            self._check_texts(question_type, slot, wording)
            self._check_drawn_form(question_type, slot, wording, chosen)
        if wording.solution and (caution := rewording.caution_on_solution(question_type)):
            self.source.note(self.place, caution)

    def _check_texts(self, question_type: QuestionType, slot: Slot, replaced: Wording) -> None:
        inventory.check_replacements(question_type, replaced.messages)
        for template in (replaced.stem, *replaced.parts, replaced.solution):
            try:
                placeholders(template)
            except WordingError as error:
                raise QuizgenError(f"{question_type.id}, replaced wording: {plain_cause(error, {})}") from error
        rewording.refuse_revised(question_type, slot.options, replaced)
        trial = Job(question_type, slot.options, ("trial",), replaced, dropped=slot.dropped, data=slot.data)
        for text in texts_of(trial.run()):
            self.assets.proofread(text)
        rewording.refuse_drawn_words(question_type, slot.options, replaced)
        # The trial misses some messages, and some branches of a template.
        for template in replaced.messages.values():
            self.assets.proofread(expanded(_PLACEHOLDER.sub("1", STATEMENT.sub("", template))))
        for template in (replaced.stem, *replaced.parts, replaced.solution):
            for name in markdown.image_names(template):
                self.assets.load_image(name)

    def _check_drawn_form(
        self, question_type: QuestionType, slot: Slot, wording: Wording, chosen: Container[str]
    ) -> None:
        """An option that the entry leaves open is drawn from the seed, and may ask the opposite of the new text."""
        drawn = [name for name, option in question_type.options.items() if option.default is None]
        for index in wording.replacements():
            deciding = rewording.deciding_options(question_type, slot.options, index)
            unsettled = [name for name in deciding if name in drawn and name not in chosen]
            if not unsettled:
                if index:
                    original = rewording.original(question_type, slot.options, index)
                    self.source.note(self.place, f"the key of part {index} answers {original}.")
                continue
            settings = ", ".join(f"{name} = {json.dumps(slot.options[name])}" for name in unsettled)
            message = (
                f"the seed decides what {rewording.place_name(index)} says. With options = {{ {settings} }}, it reads "
                f"{rewording.original(question_type, slot.options, index)}. Set the options that your text is for."
            )
            if index and not self.is_repeatable:
                raise QuizgenError(message)
            self.source.note(self.place, message)
