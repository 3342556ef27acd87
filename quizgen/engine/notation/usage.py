"""Which of a course's symbols some texts print, and which letters they use for things of their own."""

import re
from collections import defaultdict
from collections.abc import Iterable

import attrs

from quizgen.engine.symbols import macros_in
from quizgen.engine.tex_letters import letters_in
from quizgen.engine.texts import Rewriter
from quizgen.model.answers import Lettered
from quizgen.model.question import Question

# Code is matched too, so that a dollar sign in it opens no formula.
CODE_OR_FORMULA = re.compile(r"```.*?```|`[^`\n]*`|(?<!\\)(?P<dollars>\$\$?)(?P<tex>[^$]+)(?P=dollars)", re.DOTALL)
# A capital on its own names a panel, a point or a model. A and I are also words, and the M of an M-step is no name.
_NAME = re.compile(r"(?<![\w'’-])[B-HJ-Z](?![\w'’-])")
_CONTEXT = 40


@attrs.define
class Usage:
    """Each of the `macros` has its subscripts. The `letters` of formulas and the `names` have a place of use."""

    macros: defaultdict[str, set[str]] = attrs.field(factory=lambda: defaultdict(set))
    letters: dict[str, str] = attrs.field(factory=dict)
    names: dict[str, str] = attrs.field(factory=dict)

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Usage":
        usage = cls()
        for text in texts:
            usage._add(text)
        return usage

    @classmethod
    def of_question(cls, question: Question, letters_are_fixed: bool) -> "Usage":
        """It has been filled in with AS_MACROS. The letters of options in words do not count unless they are fixed."""
        usage = cls()
        for label in question.figure.labelled() if question.figure else ():
            usage.names[label] = "the name of a panel"
        for part in question.parts:
            if isinstance(part.answer, Lettered) and (part.answer.bare or letters_are_fixed):
                usage.names = dict.fromkeys(part.answer.letters, "the letter of an option") | usage.names

        def add_symbol(tex: str) -> str:
            usage._add(f"${tex}$")
            return tex

        Rewriter(usage._add, usage._add, add_symbol).question(question)
        return usage

    def _add(self, text: str) -> str:
        if len(text) == 1:
            self.names.setdefault(text, "a name in its figure or its options")
        for name, index in macros_in(text):
            self.macros[name].add(index)
        for found in CODE_OR_FORMULA.finditer(text):
            for letter in set(letters_in(found["tex"] or "")) - self.letters.keys():
                self.letters[letter] = f"something else in {_quoted(text, found)}"
        prose = CODE_OR_FORMULA.sub(lambda found: " " * len(found[0]), text)
        for found in _NAME.finditer(prose):
            self.names.setdefault(found[0], f"a name in {_quoted(text, found)}")
        return text


def _quoted(text: str, found: re.Match[str]) -> str:
    """With the whole words before it, which usually say what it stands for."""
    start = text.find(" ", found.start() - _CONTEXT, found.start()) + 1 if found.start() > _CONTEXT else 0
    passage = " ".join(text[start : found.end()][-4 * _CONTEXT :].split())
    return f"“…{passage}”" if start else f"“{passage}”"
