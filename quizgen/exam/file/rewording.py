"""Find out whether an instructor's text can stand in for a type's, before any paper is drawn."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from quizgen.engine import wording
from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import Job
from quizgen.engine.lookup import ORIGINAL
from quizgen.engine.messages import Message, as_message
from quizgen.engine.replacing import known_values
from quizgen.errors import QuizgenError
from quizgen.exam.file import released
from quizgen.model.exam import Wording
from quizgen.model.question import OptionValue

# A word that one student in four gets is missed once in 100,000 times.
_TRIALS = 40
_LONGEST_QUOTE = 160


@attrs.frozen
class Trial:
    """One draw's stem and prompts, and the values that a replacement can print."""

    texts: list[Message]
    values: Mapping[str, Any]

    def text(self, index: int) -> str:
        return ORIGINAL.fill(self.texts[index])

    def wording(self, index: int) -> tuple[str, ...]:
        """The ids of that text's messages, or its template."""
        return tuple(leaf.id or leaf.template for text in self.texts[index : index + 1] for leaf in text.leaves())

    def names(self, index: int) -> set[str]:
        return {name for leaf in self.texts[index].leaves() for name in wording.names_used(leaf.template)}


def refuse_revised(question_type: QuestionType, options: Mapping[str, OptionValue], replaced: Wording) -> None:
    """A text that was written for what a part used to ask would now stand over another key."""
    for index in sorted(replaced.replacements().keys() & set(released.revised(question_type))):
        trials = [_trial(question_type, options, number) for number in range(_TRIALS // 4)]
        if index < len(trials[0].texts):
            refuse_drawn_words(question_type, options, replaced)  # the more useful reason, where it holds too
            raise QuizgenError(
                f"{question_type.id}: {place_name(index)} has been corrected, and now reads "
                f"{_quoted(trials[0], index)}. {_by_id_instead(question_type, trials, index)}"
            )


def caution_on_solution(question_type: QuestionType) -> str:
    """A solution moves no key, so it is let through, but it may explain what is no longer asked."""
    if places := " and ".join(map(place_name, released.revised(question_type))):
        return f"{question_type.id} has changed since version 0.1 in {places}. Check that your solution still fits."
    return ""


def refuse_drawn_words(question_type: QuestionType, options: Mapping[str, OptionValue], replaced: Wording) -> None:
    """The key follows each student's drawn word, so one text for all would make some keys wrong."""
    if not replaced.replacements():
        return
    trials = [_trial(question_type, options, number) for number in range(_TRIALS)]
    kept_names = set[str]().union(*map(wording.names_used, replaced.replacements().values()))
    for index, template in replaced.replacements().items():
        if index >= len(trials[0].texts):
            continue
        place = f"{question_type.id}: {place_name(index)}"
        if clash := _worded_differently(trials, index, template):
            raise QuizgenError(
                f"{place} is drawn for each student, and the key follows it. One gets {_quoted(clash[0], index)} "
                f"and another {_quoted(clash[1], index)}, so a fixed text would make keys wrong. "
                f"{_by_id_instead(question_type, trials, index)}"
            )
        for name in sorted(trials[0].names(index) - kept_names):
            if _is_drawn_word(name, index, trials):
                raise QuizgenError(
                    f"{place} has a word that is drawn for each student, so a fixed text could make keys wrong. "
                    f"Keep {{{{ {name} }}}} in your text."
                )


def _worded_differently(trials: Sequence[Trial], index: int, template: str) -> tuple[Trial, Trial] | None:
    """Two draws whose own wording differs, while the replacement has the same words for both."""
    names = sorted(wording.names_used(template))
    first_with: dict[tuple[str, ...], Trial] = {}
    for trial in trials:
        words = tuple(value for name in names if isinstance(value := trial.values.get(name), str))
        first = first_with.setdefault(words, trial)
        if first.wording(index) != trial.wording(index):
            return first, trial
    return None


def _by_id_instead(question_type: QuestionType, trials: Sequence[Trial], index: int) -> str:
    if not question_type.text:
        return "Write '' to keep it."
    ids = sorted({id for trial in trials for id in trial.wording(index)})
    return f"Write '' to keep it, or replace {' and '.join(map(repr, ids))} under wording.messages."


def deciding_options(question_type: QuestionType, options: Mapping[str, OptionValue], index: int) -> list[str]:
    """The options for which another value gives the stem (index 0), or that prompt, another wording."""
    usual = _trial(question_type, options, 0)
    deciding = []
    for name, values in released.option_values(question_type).items():
        others = [_trial(question_type, {**options, name: value}, 0) for value in values]
        is_rewritten = any(other.wording(index) != usual.wording(index) for other in others)
        if name in usual.names(index) or is_rewritten:
            deciding.append(name)
    return deciding


def original(question_type: QuestionType, options: Mapping[str, OptionValue], index: int) -> str:
    """An example of the text that is being replaced, in quotes."""
    return _quoted(_trial(question_type, options, 0), index)


def place_name(index: int) -> str:
    return f"the prompt of part {index}" if index else "the stem"


def _trial(question_type: QuestionType, options: Mapping[str, OptionValue], number: int) -> Trial:
    accepted = Job(question_type, options, ("trial", number)).accepted
    script = accepted.script
    texts = [script.stem, *(part.prompt for part in script.parts)]
    return Trial(list(map(as_message, texts)), known_values(script, accepted.draft))


def _is_drawn_word(name: str, index: int, trials: Sequence[Trial]) -> bool:
    values = [trial.values.get(name) for trial in trials]
    if not all(isinstance(value, str | int | np.integer | np.bool_) for value in values) or len(set(values)) == 1:
        return False
    if isinstance(values[0], str):
        return True
    # A whole number that is not printed chooses a word, as in shapes[group].
    return any(str(value) not in trial.text(index) for value, trial in zip(values, trials, strict=True))


def _quoted(trial: Trial, index: int) -> str:
    line = " ".join(trial.text(index).split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}…"'
