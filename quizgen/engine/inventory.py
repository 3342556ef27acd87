"""The messages of a type, which an instructor can list and replace."""

from collections.abc import Iterator, Mapping

import attrs

from quizgen.engine import wording
from quizgen.engine.authoring import AS_CHOICE, JUSTIFY, SKETCH, QuestionType
from quizgen.engine.generate import Job
from quizgen.engine.messages import SHARED, Message, by_id, messages_in
from quizgen.engine.replacing import plain_cause
from quizgen.engine.statement import asking_messages
from quizgen.engine.texts import all_texts
from quizgen.errors import QuizgenError, phrased, suggestion
from quizgen.model.question import OptionValue

_DRAWS_OF_EACH_FORM = 3


@attrs.frozen
class Listed:
    """`only_in_solution` is known of the messages that the trial draws used."""

    id: str
    template: str
    placeholders: list[str]
    only_in_solution: bool


def forms_of(question_type: QuestionType) -> Iterator[dict[str, OptionValue]]:
    """Settings among which each value of each option occurs."""
    usual = {
        name: option.values[0] if option.default is None else option.default
        for name, option in question_type.options.items()
    }
    yield usual
    for name, option in question_type.options.items():
        yield from (usual | {name: value} for value in option.values if value != usual[name])


def inventory(question_type: QuestionType) -> dict[str, Listed]:
    """All its own messages, and then the shared ones that it is seen to use."""
    asking: dict[str, Message] = {}
    used: dict[str, Message] = {}
    for options in forms_of(question_type):
        for number in range(_DRAWS_OF_EACH_FORM):
            extras = {AS_CHOICE: number == 1, JUSTIFY: number == 2, SKETCH: number == 2 and question_type.has_sketch}
            accepted = Job(question_type, extras | options, ("inventory", number)).accepted
            asking |= {each.id: each for each in asking_messages(accepted.draft.given, accepted.script)}
            texts = [*all_texts(accepted.script), *accepted.draft.work.values()]
            used |= {
                each.id: each for each in messages_in([*texts, *(slider.name for slider in accepted.draft.explore)])
            }
    own = by_id(question_type.text) if question_type.text else {}
    shared = {id: message for id, message in sorted((used | asking).items()) if ":" in id}
    return {id: _listed(message, id in used and id not in asking) for id, message in (own | shared).items()}


def _listed(message: Message, only_in_solution: bool) -> Listed:
    return Listed(message.id, message.template, sorted(wording.placeholders(message.template)), only_in_solution)


def check_replacements(question_type: QuestionType, replacements: Mapping[str, str]) -> None:
    """Refuse a text that could change what is asked without its author meaning to."""
    if not replacements:
        return
    listed = inventory(question_type)
    rarely_used = {id: _listed(each, False) for messages in SHARED.values() for id, each in by_id(messages).items()}
    known = rarely_used | listed
    for id, template in replacements.items():
        if id not in known:
            where = phrased(f"`quizgen show {question_type.id} --messages` lists them.", studio="")
            advice = f"{suggestion(id, listed)} {where}".strip()
            raise QuizgenError(f"{question_type.id} has no message {id!r}. {advice}")
        _check_placeholders(known[id], template)
    texts = {id: " ".join(replacements.get(id, each.template).split()) for id, each in known.items()}
    for id in replacements:
        for other in known:
            differed = known[other].template != known[id].template
            if differed and texts[other] == texts[id] and _group(other) == _group(id):
                raise QuizgenError(f"{id!r} and {other!r} would read the same, but they say different things.")


def _group(id: str) -> str:
    return id.rpartition(".")[0] or id.rpartition(":")[0]


def _check_placeholders(original: Listed, template: str) -> None:
    if not template.strip():
        raise QuizgenError(f"the text for {original.id!r} is empty. Write it, or leave the key out.")
    try:
        names = wording.placeholders(template)
    except wording.WordingError as error:
        raise QuizgenError(f"{original.id!r}: {plain_cause(error, {})}") from error
    if unknown := sorted(names - set(original.placeholders)):
        usable = ", ".join(original.placeholders) or "none"
        raise QuizgenError(f"{original.id!r} has no placeholder {unknown[0]!r}. It has: {usable}.")
    missing = sorted(set(original.placeholders) - names)
    if missing and not original.only_in_solution:
        raise QuizgenError(
            f"the text for {original.id!r} must keep {{{{ {missing[0]} }}}}, as in {original.template!r}."
        )
