"""Shuffle an instructor's own options without changing what any of them means.

A doubtful case keeps its order: that costs a little variety, while a wrong guess would cost marks.
"""

import re
from itertools import pairwise
from typing import TypeVar

import numpy as np

from quizgen.engine.draw import shuffled
from quizgen.engine.parts import with_options, with_options_shuffled
from quizgen.model.answers import Choice, Matching, Multiple, Ordering
from quizgen.model.question import Part, Question
from quizgen.render.markdown import formulas, to_plain

Ticked = TypeVar("Ticked", bound=Choice | Multiple)

# The words are English, French, German, Spanish, Italian, Dutch and Portuguese.
_ABOUT_THE_OTHERS = re.compile(
    r"""\b(the\ (above|below|preceding|foregoing)|(above|below)\W*$|(above|below)\ (is|are|options?|answers?)
    |(none|all|any|both|neither|each|one|two|some)\ of\ (these|them|those|above|below|the\ (others?|listed|previous))
    |(options|answers|choices|statements)|^\W*(none|all|both|neither|other)(\ (is|are)\ \w+)?\W*$
    |ci-dess(o?us)|précédent|réponses?|propositions?|^\W*(aucune?|toutes|tous|les\ deux)\W*$|ni\ l.une?\ ni
    |(aucune?|l.une?)\ des\ deux|weder.{1,3}noch\W*$|keine[rs]?\ von\ beiden|^\W*beides\W*$|ni\ un[oa]\ ni
    |de\ (los|las)\ dos\W*$|geen\ van\ (beide|deze)|^\W*(entramb[ei]|nessun[ao]|tutt[ei]|ambos|allebei|geen)\W*$
    |(oben)?genannten|obigen?|davon|antwort(en)?|aussagen?|^\W*(keine[rs]?|alle|beide)\W*$
    |anteriores|respuestas|opciones|^\W*(ningun[ao]|todas|ambas|nenhuma)\W*$
    |precedenti|risposte|bovenstaande?|antwoorden|acima|alternativas|respostas)""",
    re.IGNORECASE | re.VERBOSE,
)
_AND = r"(?:and|or|nor|not|but|et|ou|und|oder|y|e|o|en|of)"
_JOINED = rf"(?:\s*[,&+/]\s*|,?\s+{_AND}\s+(?:{_AND}\s+)?)"
_OPTION = r"(?i:options?|answers?|choices?|alternatives?|réponses?|antwort(?:en)?|respuestas?|rispost[ae]|antwoord)"
_ORDINAL = r"(?i:first|second|third|fourth|last|previous|next|former|latter)"
_BY_POSITION = re.compile(
    rf"\b{_ORDINAL}(?: two| three)? {_OPTION}\b|\b{_ORDINAL} (?:two|three)\W*$|\b(?i:the (?:former|latter))\b"
    rf"|\b(?:{_OPTION}|(?i:both)) \(?\d\)?(?:{_JOINED}\(?\d\b|\W*$| is\b)"
)
_COUNT = r"two|three|deux|trois|beiden|zwei|drei|dos|tres|due|tre|twee|drie|duas|dois|três"
_END = r"premi[eè]re?s?|derni[eè]re?s?|erste[nrs]?|letzte[nrs]?|primer[ao]s?|[uú]ltim[aoei]s?|prim[aoei]|eerste|laatste"
_OPTION_BY_POSITION = re.compile(
    rf"\b(?:(?:{_COUNT}) (?:{_END}|primeir[ao]s)|(?:{_END}) (?:{_COUNT}))(?:\W*$| {_OPTION}| propositions| aussagen)"
    rf"|\b(?:{_END}) (?:{_OPTION}|proposition|aussage)"
    r"|\b(?:as|like) (?:above|before|the previous)|\b(?:the same|same),? but\b|^\W*(?:ditto|idem)\b"
    r"|\bcomme (?:ci-dessus|précédemment)|\bwie (?:oben|zuvor)|\bcom[eo] (?:arriba|sopra|acima)|\bzoals hierboven",
    re.IGNORECASE,
)


def naming_a_letter(question: Question, part: Part) -> str:
    """The first text that names one of the part's options by its letter or its position, if any does."""
    answer = part.answer
    if not isinstance(answer, Choice | Multiple) or answer.bare:
        return ""
    for option in answer.options:
        if _option_names_another(option.text, answer.letters):
            return option.text
    for text in (question.stem, part.prompt):
        if found := re.search(rf"\b{_OPTION}\W{{1,3}}[{answer.letters}]\b(?! [a-z]+ing\b)", to_plain(text)):
            return found[0]
    for text in (question.solution, part.explanation):
        if found := _lone_letter(_without_formulas(text), answer.letters) or _BY_POSITION.search(text):
            return found.string[found.start() :].strip()
    return ""


def shuffled_choices(answer: Ticked, pinned: str, rng: np.random.Generator) -> Ticked:
    """Pinned letters stay. So does an option such as "All of the above", and no other option crosses it."""
    if answer.bare:
        return answer
    options = list(answer.options)
    fences = [place for place, option in enumerate(options) if _is_about_the_others(option.text)]
    for start, end in pairwise([-1, *fences, len(options)]):
        free = [place for place in range(start + 1, end) if answer.letters[place] not in pinned]
        for place, origin in zip(free, shuffled(rng, free), strict=True):
            options[place] = answer.options[origin]
    return with_options(answer, tuple(options))


def shuffled_items(answer: Ordering | Matching, rng: np.random.Generator) -> Ordering | Matching:
    """A matching's options have no written order, so "None of the above" goes last."""
    mixed = with_options_shuffled(answer, rng)
    if isinstance(mixed, Ordering):
        return mixed
    return with_options(mixed, tuple(sorted(mixed.options, key=lambda option: _is_about_the_others(option.text))))


def _is_about_the_others(text: str) -> bool:
    return bool(_ABOUT_THE_OTHERS.search(to_plain(text)))


def _option_names_another(text: str, letters: str) -> bool:
    plain = to_plain(text)
    letter = f"[{letters}{letters.lower()}]"
    two_letters = rf"(?<![\w(])\(?{letter}\)?,?\s+{_AND}\s+\(?{letter}\b"
    words = _without_formulas(text)
    small_letter = rf"(?<![\w(])\(?{letter}\)|\b{letter}{_JOINED}{letter}\b|\b(?:{_OPTION}|[Oo]nly) {letter}\W*$"
    return bool(
        _lone_letter(words, letters)
        or re.search(two_letters, plain)
        or re.search(small_letter, words)
        or _BY_POSITION.search(plain)
        or _OPTION_BY_POSITION.search(plain)
    )


def _lone_letter(words: str, letters: str) -> re.Match[str] | None:
    """A capital that stands alone, unless it is the article in "A linear kernel"."""
    for found in re.finditer(rf"(?<![\w-])[{letters}](?![\w'’-])", words):
        opens_a_sentence = re.search(r"(^|[.!?:]\s)\W*$", words[: found.start()])
        noun_follows = re.match(rf"\s+(?!(?:{_AND}|is|only|alone|ist|est|es)\b)\S", words[found.end() :])
        if not (found[0] == "A" and opens_a_sentence and noun_follows):
            return found
    return None


def _without_formulas(text: str) -> str:
    """In "Increase $C$", the letter is a symbol."""
    for tex, _ in formulas(text):
        text = text.replace(f"${tex}$", "x").replace(rf"\({tex}\)", "x")
    return text
