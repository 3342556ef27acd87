"""A later roster against the seats in a record, which may have been read under other rules."""

import pytest

import quizgen as qg
from quizgen.exam.people.recognising import id_key, newcomers
from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.model.exam import Seat

BY_EMAIL = [
    Seat(0, "jan@x.org", "Müller", {"Name": "Müller", "E-Mail": "Jan@x.org"}),
    Seat(0, "eva@x.org", "Müller", {"Name": "Müller", "E-Mail": "eva@x.org"}),
]
BY_COUNTER = [Seat(0, str(n), name, {"ID": str(n), "Name": name}) for n, name in [(1, "Ann Lee"), (2, "Cy Ng")]]
WITH_HASH = [Seat(0, "#jdoe", "Jane Doe", {"Username": "#jdoe", "Last Name": "Doe", "First Name": "Jane"})]
GERMAN = "Matrikelnummer;Name;Vorname;E-Mail\n1001;Müller;Jan;jan@x.org\n1003;Müller;Uwe;uwe@x.org\n"


@pytest.fixture
def added(tmp_path):
    def new_ids(seated, text, **settings):
        path = tmp_path / "roster.csv"
        path.write_text(text, encoding="utf-8")
        roster = read_roster(RosterFile(path, **settings), id_key(seated[0]))
        return [seat.student_id for seat in newcomers(path, roster.seats, seated)]

    return new_ids


def test_the_earlier_id_column_goes_on_being_used(added):
    assert added(BY_EMAIL, GERMAN + "1002;Müller;Eva;eva@x.org") == ["uwe@x.org"]


def test_students_are_known_under_another_id_column(added):
    assert added(BY_EMAIL, GERMAN + "1002;Müller;Eva;eva@x.org", id_column="Matrikelnummer") == ["1003"]


def test_brightspace_ids_match_with_or_without_their_mark(added):
    text = "OrgDefinedId,Username,Last Name,First Name\n#1001,#jdoe,Doe,Jane\n#1002,#rroe,Roe,Rick"
    assert added(WITH_HASH, text) == ["rroe"]
    assert added(WITH_HASH, text, id_column="OrgDefinedId") == ["1002"]


def test_a_row_counter_that_has_shifted_gives_way_to_a_real_id(added):
    assert added(BY_COUNTER, "ID,Matrikel,Name\n1,1001,Ann Lee\n2,1003,Bo Li\n3,1002,Cy Ng") == ["1003"]


def test_a_row_counter_alone_must_not_shift(added):
    assert added(BY_COUNTER, "ID,Name\n1,Ann Lee\n2,Cy Ng\n3,Bo Li") == ["3"]
    with pytest.raises(qg.QuizgenError, match="'Cy Ng' has the ID '3', but already has a paper as '2'"):
        added(BY_COUNTER, "ID,Name\n1,Ann Lee\n2,Bo Li\n3,Cy Ng")


def test_without_a_shared_id_nobody_gets_a_second_paper(added):
    with pytest.raises(qg.QuizgenError, match=r"already has a paper as 'jan@x\.org'"):
        added(BY_EMAIL, "Matrikelnummer;Name;Vorname\n1001;Müller;Jan")


def test_a_list_of_latecomers_may_hold_a_new_student_with_a_known_surname(added):
    assert added(BY_EMAIL, GERMAN) == ["uwe@x.org"]
