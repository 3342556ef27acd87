"""Each student's language, which is a column of the class list's clean copy."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import attrs
import flask

from quizgen.engine.translation import own
from quizgen.errors import QuizgenError
from quizgen.exam.file.own_texts import own_entries
from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.model.exam import Exam, Seat
from quizgen.model.record import Record
from quizgen.studio.composing.languages import translations_folder
from quizgen.studio.exam_file import Loaded
from quizgen.studio.printing import roster
from quizgen.studio.problems import FieldError
from quizgen.studio.workspace import chosen_build, workspace


def asked_languages(exam: Exam, seats: Sequence[Seat]) -> dict[str, str]:
    """What the form sent, by `Seat.who`. As on a seat, the exam's own language is empty."""
    form = flask.request.form
    students = [who.casefold() for who in form.getlist("who")]
    languages = form.getlist("language")
    if not students or not {*students} <= {seat.who for seat in seats}:
        raise FieldError("who", "Choose a student from the list.")
    if len(languages) != len(students) or not {*languages} <= {"", *exam.other_languages}:
        raise FieldError("language", "Choose one of the exam's languages.")
    return dict(zip(students, languages, strict=True))


def other_languages_of(seats: Iterable[Seat]) -> dict[str, str]:
    return {seat.who: seat.language for seat in seats if seat.language}


def with_languages(seats: Iterable[Seat], languages: Mapping[str, str]) -> list[Seat]:
    return [attrs.evolve(seat, language=languages.get(seat.who, seat.language)) for seat in seats]


def untranslated(exam: Loaded, students: Iterable[Seat]) -> dict[str, list[str]]:
    """For each other language that a student has, the instructor's texts that it would print as they were written."""
    entries = own_entries(exam.data, workspace().exam_file)
    left = {}
    for language in sorted({seat.language for seat in students if seat.language}):
        translation = own.load(translations_folder(exam.data), language, entries)
        if texts := [entry.english for entry in entries if not translation.find(entry)]:
            left[language] = texts
    return left


def chosen_before(exam: Exam, students: Sequence[Seat]) -> list[Seat]:
    """Those who had another language in the chosen build or the latest clean copy, which a new list does not know."""
    earlier: list[Seat] = []
    if folder := chosen_build():
        with suppress(QuizgenError):
            earlier += [listed.seat for listed in Record.open(folder).index.papers]
    if copy := next(filter(roster.is_named_as_a_copy, roster.tables()), None):
        with suppress(QuizgenError):
            earlier += read_roster(RosterFile(copy), "", [exam.sheet.language, *exam.other_languages]).seats
    seats = with_languages(students, other_languages_of(earlier))
    return [seat for seat in seats if seat.language in exam.other_languages]
