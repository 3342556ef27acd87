"""Read [notation], and find out before any paper is drawn whether the exam's types and wording can take it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BeforeValidator

from quizgen.engine.authoring import SKETCH, QuestionType
from quizgen.engine.generate import Job
from quizgen.engine.inventory import forms_of
from quizgen.engine.notation.choices import MEANINGS, key_of, notation_of, symbol_for
from quizgen.engine.notation.repertoire import without_placeholders
from quizgen.engine.notation.setting import Clash, Notation
from quizgen.engine.notation.usage import Usage
from quizgen.engine.retries import NoFairQuestion
from quizgen.engine.symbols import SYMBOLS
from quizgen.engine.tex_letters import letters_in
from quizgen.engine.voice import Voice
from quizgen.errors import phrased
from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.tables import ShortText, Table, lowered
from quizgen.model.exam import Wording
from quizgen.model.question import OptionValue

# A width or a length scale. With a subscript or in bold, their letters mean other things.
_KERNEL_WIDTH = re.compile(r"(?:\\sigma|σ)(?!_)|\\ell(?![}_])")


class NotationTable(Table):
    preset: Annotated[Literal["bishop", "hastie", "murphy"] | None, BeforeValidator(lowered)] = None
    samples: ShortText | None = None
    dimensions: ShortText | None = None
    clusters: ShortText | None = None
    neighbours: ShortText | None = None
    weights: ShortText | None = None
    offset: ShortText | None = None
    learning_rate: ShortText | None = None


def notation_in(source: Source, table: NotationTable) -> dict[str, str]:
    """The symbols that differ from quizgen's."""
    chosen = {}
    for key, written in table.model_dump(exclude={"preset"}, exclude_none=True).items():
        with source.at("notation", key):
            chosen[key] = symbol_for(key, written)
    return notation_of(table.preset or "", chosen)


def refuse_clashes(source: Source, table: NotationTable, types: Iterable[QuestionType]) -> None:
    """`types` are all that the exam or its practice could draw."""
    symbols = tuple((SYMBOLS | notation_in(source, table)).items())
    for question_type in types:
        try:
            _try_out(question_type, symbols)
        except Clash as clash:
            key = clash.key if clash.key in table.given() else "preset"
            raise source.error(("notation", key), str(clash)) from clash


@lru_cache(maxsize=1024)
def _try_out(question_type: QuestionType, symbols: tuple[tuple[str, str], ...]) -> None:
    """A job reads all the type's messages. The names of panels and points take a draw of each form."""
    voice = Voice(symbols=dict(symbols))
    if not Notation(question_type, voice.symbols).changed:
        return
    for options in forms_of(question_type):
        with suppress(NoFairQuestion):  # the exam may not ask for that form
            Job(question_type, options | {SKETCH: question_type.has_sketch}, ("notation",), voice=voice).run()


def check_wording(
    source: Source, place: Place, notation: Notation, options: Mapping[str, OptionValue], wording: Wording
) -> None:
    """An instructor's text that was written for other symbols must not stand beside the type's own in these."""
    templates = [wording.stem, *wording.parts, wording.solution, *wording.messages.values()]
    texts = list(map(without_placeholders, templates))
    if options.get("rbf") == "gamma" and (found := _KERNEL_WIDTH.search(" ".join(texts))):
        advice = phrased(
            'Reword it for γ, or give this entry options = { rbf = "sigma" }.',
            studio="Reword it for γ, or set that question's RBF parameter to σ.",
        )
        raise source.error(place, f"the text has {found[0]}, but the values and the key are for γ. {advice}")
    letters = Usage.of_texts(texts).letters
    for macro, letter in notation.changed.items():
        meaning = MEANINGS[key_of(macro)]
        if letter in letters and letter in notation.fallbacks:
            advice = f"Write \\{macro} for {meaning}, and {notation.fallbacks[letter]} for the type's own {letter}."
            raise source.error(place, f"under this notation, the text's {letter} could mean two things. {advice}")
        usual = next(letters_in(SYMBOLS[macro]))
        if usual in letters and usual not in (letter, *notation.fallbacks.values()):
            source.note(place, f"the text has {usual}. If that is {meaning}, write \\{macro} to follow [notation].")
