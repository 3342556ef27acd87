"""The roster's column that gives some students another of the exam's languages."""

from collections.abc import Sequence

import attrs

from quizgen.errors import is_in_the_studio
from quizgen.exam.people.headings import LANGUAGE
from quizgen.exam.people.sheet import Sheet, squashed
from quizgen.exam.people.student_rows import StudentRows

_NAMED_IN = ("en", "fr", "de")


@attrs.frozen
class Languages:
    """`tags` has each student's, as `Seat.language` has it. `unoffered` are the cells that name none of the exam's."""

    tags: list[str]
    has_column: bool = False
    unoffered: list[str] = attrs.field(factory=list)


def languages_of(sheet: Sheet, rows: StudentRows, offered: Sequence[str]) -> Languages:
    """The first one `offered` is the exam's own.

    The studio shows every student's language before a build and lets it be chosen, so a gap is no error there.
    """
    own_for_all = Languages([""] * len(rows.numbers))
    if len(offered) < 2:
        return own_for_all
    columns = rows.columns
    column = columns.first(LANGUAGE) or next((each for each in columns.all if each.key in LANGUAGE), None)
    if column is None:
        if is_in_the_studio():
            return own_for_all
        raise columns.error(
            f"the exam has other_languages, but no column is headed 'Language' among {columns.listing()}. "
            "Add or rename one."
        )
    columns.refuse_repeated([column])
    by_name = _by_name(offered)
    languages = []
    unoffered = []
    for number, cell in zip(rows.numbers, column.cells, strict=True):
        general = cell.replace("_", "-").partition("-")[0].partition("(")[0]
        language = by_name.get(squashed(cell)) or by_name.get(squashed(general))
        if cell and not language:
            unoffered.append(cell)
        if unoffered and not is_in_the_studio():
            raise sheet.error(
                number,
                f"{cell[:40]!r} is not one of the exam's languages ({', '.join(offered)}). "
                "Correct or empty the cell, or add its tag to other_languages.",
            )
        languages.append(language if language and language != offered[0] else "")
    return Languages(languages, True, list(dict.fromkeys(unoffered)))


def _by_name(offered: Sequence[str]) -> dict[str, str]:
    """de, German, allemand and Deutsch all give de."""
    from babel import Locale, localedata

    names: dict[str, str] = {}
    for tag in offered:
        general = tag.lower().partition("-")[0]
        speakers = [Locale(each) for each in (*_NAMED_IN, general) if localedata.exists(each)]
        for name in [general, *(speaker.languages.get(general, general) for speaker in speakers)]:
            names.setdefault(squashed(name), tag)
    return names | {squashed(tag): tag for tag in offered}
