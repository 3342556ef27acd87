"""Find out whether an instructor's fixed text can stand in for wording that a type draws."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

from quizgen.engine import wording
from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import Job
from quizgen.engine.statement import templates_of
from quizgen.errors import QuizgenError
from quizgen.model.exam import Wording
from quizgen.model.question import OptionValue

# A word that one student in four gets is missed once in 100,000 times.
_TRIALS = 40
_LONGEST_QUOTE = 160


@attrs.frozen
class Trial:
    """One draw's own templates, the stem first, and the values that fill them."""

    templates: list[str]
    values: Mapping[str, Any]

    def text(self, index: int) -> str:
        return wording.render(self.templates[index], self.values)


def refuse_drawn_words(question_type: QuestionType, options: Mapping[str, OptionValue], replaced: Wording) -> None:
    """The key follows each student's drawn word, so one text for all would make some keys wrong."""
    if not replaced.replacements():
        return
    trials = [_trial(question_type, options, number) for number in range(_TRIALS)]
    kept_names = set[str]().union(*map(wording.names_used, replaced.replacements().values()))
    for index in replaced.replacements():
        place = f"{question_type.id}: {place_name(index)}"
        first, *others = trials
        for other in others:
            if other.templates[index] != first.templates[index]:
                raise QuizgenError(
                    f"{place} is drawn for each student, and the key follows it. One gets {_quoted(first, index)} "
                    f"and another {_quoted(other, index)}, so a fixed text would make keys wrong. Write '' to keep it."
                )
        for name in sorted(wording.names_used(first.templates[index]) - kept_names):
            if _is_drawn_word(name, index, trials):
                raise QuizgenError(
                    f"{place} has a word that is drawn for each student, so a fixed text could make keys wrong. "
                    f"Keep {name!r} in your text, as the type does in {_shortened(first.templates[index])}."
                )


def deciding_options(question_type: QuestionType, options: Mapping[str, OptionValue], index: int) -> list[str]:
    """The options for which another value gives the stem (index 0), or that prompt, another wording."""
    usual = _trial(question_type, options, 0)
    deciding = []
    for name, option in question_type.options.items():
        others = [_trial(question_type, {**options, name: value}, 0) for value in option.values]
        is_printed = name in wording.names_used(usual.templates[index])
        is_rewritten = any(other.templates[index : index + 1] != [usual.templates[index]] for other in others)
        if is_printed or is_rewritten:
            deciding.append(name)
    return deciding


def original(question_type: QuestionType, options: Mapping[str, OptionValue], index: int) -> str:
    """An example of the text that is being replaced, in quotes."""
    return _quoted(_trial(question_type, options, 0), index)


def place_name(index: int) -> str:
    return f"the prompt of part {index}" if index else "the stem"


def _trial(question_type: QuestionType, options: Mapping[str, OptionValue], number: int) -> Trial:
    draft = Job(question_type, options, ("trial", number)).draft()
    return Trial(templates_of(question_type, draft), {**options, **draft.given})


def _is_drawn_word(name: str, index: int, trials: Sequence[Trial]) -> bool:
    values = [trial.values.get(name) for trial in trials]
    if not all(isinstance(value, str | int | np.integer | np.bool_) for value in values) or len(set(values)) == 1:
        return False
    if isinstance(values[0], str):
        return True
    # A whole number that is not printed chooses a word, as in shapes[group].
    return any(str(value) not in trial.text(index) for value, trial in zip(values, trials, strict=True))


def _quoted(trial: Trial, index: int) -> str:
    return _shortened(trial.text(index))


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}…"'
