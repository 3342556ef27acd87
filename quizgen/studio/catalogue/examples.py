"""Say what each value of a type's option asks, by quoting what sets a question with that value apart from the others.

Those for the forms of the built-in types are written by docs/generate.py, since drawing them would keep a page waiting.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import attrs
from markupsafe import Markup

from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import single_job
from quizgen.engine.lock import engine_lock
from quizgen.errors import QuizgenError
from quizgen.model.question import OptionValue, Question
from quizgen.render import markdown
from quizgen.writers import html

Options = tuple[tuple[str, OptionValue], ...]

SHIPPED = Path(__file__).with_name("examples.json")
_TEMPLATE = html.template_in(files("quizgen.studio") / "templates" / "composing" / "example.html")
# A page waits while an instructor's own type is drawn once for each value.
_MOST_DRAWN = 12
_SENTENCES_QUOTED = 3
_PROMPTS_QUOTED = 3
_NOT_PROSE = re.compile(r"```.*?```|^\|[^\n]*|!\[[^\]]*\]\([^)]*\)", re.DOTALL | re.MULTILINE)
_SENTENCE = re.compile(r"(?:\\.|\$[^$]*\$|[^$\\])+?(?:[.?](?= )|$)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@attrs.frozen
class Example:
    """Both are Markdown on one line. `setting` comes from above the parts, and may be empty."""

    setting: str
    asked: str

    def as_html(self) -> Markup:
        with engine_lock:
            return Markup(html.render(_TEMPLATE, {}, example=self))


def examples_of(question_type: QuestionType, option: str) -> dict[str, Example]:
    """By the value's spelling. There are none if the values read alike. It takes `engine_lock`."""
    if question_type.is_built_in:
        return _shipped().get(question_type.id, {}) if option == "ask" else {}
    if len(question_type.options[option].values) > _MOST_DRAWN:
        return {}
    try:
        return drawn_examples(question_type, option)
    except QuizgenError:  # the preview says why
        return {}


def drawn_examples(question_type: QuestionType, option: str) -> dict[str, Example]:
    values = question_type.options[option].values
    return _told_apart({str(value): _sample(question_type, ((option, value),)) for value in values})


def plain_prompts(question_type: QuestionType, options: Options) -> list[str]:
    """Those of one question with these options. It takes `engine_lock`."""
    parts = _sample(question_type, options).parts
    with engine_lock:
        return [markdown.to_plain(_one_line(part.prompt)) for part in parts]


@lru_cache(maxsize=256)
def _sample(question_type: QuestionType, options: Options) -> Question:
    """Always from one seed, so that two samples differ only by their options."""
    with engine_lock:
        return single_job(question_type, 1, dict(options)).run()


def _told_apart(questions: Mapping[str, Question]) -> dict[str, Example]:
    stems = {value: _sentences(question.stem) for value, question in questions.items()}
    prompts = {value: [_one_line(part.prompt) for part in question.parts] for value, question in questions.items()}
    examples = {}
    for value in questions:
        setting = _telling(stems[value], stems, _SENTENCES_QUOTED)
        asked = _telling(prompts[value], prompts, _PROMPTS_QUOTED) or prompts[value][:_PROMPTS_QUOTED]
        examples[value] = Example(" ".join(setting), " ".join(asked))
    return examples if len(set(examples.values())) > 1 else {}


def _one_line(text: str) -> str:
    """Without its tables, code and images."""
    return " ".join(_NOT_PROSE.sub(" ", text).replace("$$", "$").split())


def _sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(_one_line(text))]


def _telling(texts: Sequence[str], by_value: Mapping[str, Sequence[str]], most: int) -> list[str]:
    """Those that the fewest values have, in their own order. One that over half of them have says little."""
    uses = Counter(text for each in by_value.values() for text in set(map(_without_numbers, each)))
    rare = [text for text in texts if uses[_without_numbers(text)] <= len(by_value) / 2]
    rarest = sorted(rare, key=lambda text: uses[_without_numbers(text)])[:most]
    return [text for text in rare if text in rarest]


def _without_numbers(text: str) -> str:
    return _NUMBER.sub("", text)


@cache
def _shipped() -> dict[str, dict[str, Example]]:
    by_type = json.loads(SHIPPED.read_bytes())
    return {type_id: {form: Example(*texts) for form, texts in forms.items()} for type_id, forms in by_type.items()}
