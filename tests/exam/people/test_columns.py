"""Which column is the ID, which are the name, and which rows are students."""

import pytest

import quizgen as qg
from quizgen.exam.people.report import report_roster
from quizgen.exam.people.roster import RosterFile, read_roster
from quizgen.writers.names import slug


@pytest.fixture
def read(tmp_path):
    def students(text, **settings):
        """In `text`, a slash with spaces ends a row."""
        (tmp_path / "roster.csv").write_text(text.replace(" / ", "\n"), encoding="utf-8")
        seats = read_roster(RosterFile(tmp_path / "roster.csv", **settings)).seats
        return "; ".join(f"{seat.student_id} {seat.name}" for seat in seats)

    return students


@pytest.mark.parametrize(
    "text",
    [
        "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator / #1001,#al,Lee,Ann,#",
        "Student number,Surname,First names / 1001,Lee,Ann",
        "Student ID,Full name,First name / 1001,Ann Lee,Ann",
        "Student ID,Name,First name / 1001,Ann Lee,Ann",
        "Student ID,Name,Surname / 1001,Ann,Lee",
        "Student ID,Name,Surname / 1001,Ann Lee,Lee",
        "Student ID,Surname,Other names / 1001,Lee,Ann",
        "Student ID,First name(s),Preferred name,Last name,Name / 1001,Ann,Annie,Lee,x",
        "Numéro étudiant;Nom;Prénom / 1001;Lee;Ann",
        "N°;N° ETUDIANT;NOM;PRENOM;Nom d'usage / 1;1001;Lee;Ann;",
        "Prénom,Nom de famille,Numéro d’identification,Adresse de courriel / Ann,Lee,1001,a@x.org",
        "Matrikelnummer;Name;Vorname;E-Mail / 1001;Lee;Ann;a@x.org",
        "Nr.;Matr.-Nr.;Name, Vorname / 1;1001;Ann Lee",
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse / Ann,Lee,1001,a@x.org",
        "Nombre,Apellido(s),Número de ID,Dirección de correo / Ann,Lee,1001,a@x.org",
        "DNI;NIA;Apellidos;Nombre / 12345678Z;1001;Lee;Ann",
        "Matricola;Cognome;Nome / 1001;Lee;Ann",
        "Studentnummer;Achternaam;Voorletters;Roepnaam / 1001;Lee;A.;Ann",
        "Nome,Sobrenome,Número de identificação / Ann,Lee,1001",
        "Número;Nome;Email / 1001;Ann Lee;a@x.org",
        "#,No.,Student ID,Name / 1,1,1001,Ann Lee",
        "ID,Matrikelnummer,Name / 1,1001,Ann Lee",
        "Student #,First name,Last name,Email / 1001,Ann,Lee,a@x.org",
        "Student No,ID,Name / 1,1001,Ann Lee",
        "S.No,Roll No,Name of the Student / 1,1001,Ann Lee",
        "ID,Name,Email / 1001,Ann Lee,a@x.org",
        "Student ID,Name / 1001,Ann Lee / Total,1",
        "Student ID,Name / 1001,Ann Lee / Total: 1 / ,Average / Summe,1 student / 1,Count",
        "Username,Student ID,First Name,Last Name / al,1001,Ann,Lee / t_previewuser,,T,Tutor_PreviewUser",
    ],
)
def test_usual_layouts(read, text):
    assert read(text) == "1001 Ann Lee"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ID,Last name,First name,Middle name / 71,Lee,Ann,May / 72,Ng,Bo,", "71 Ann May Lee; 72 Bo Ng"),
        ("NIA,Primer apellido,Segundo apellido,Nombre / 71,García,López,Ana", "71 Ana García López"),
        ("Studentnummer,Naam,Tussenvoegsel,Voornaam / 71,Berg,van den,Jan", "71 Jan van den Berg"),
        ("Studentnummer,Naam,Voorletters / 71,Berg,J.", "71 J. Berg"),
        ("Student ID,Name,Given name / 71,王小明,小明", "71 王小明"),
        ("Student number,Surname,First names / 71,Lee,Ann / 72,Lee,Cy", "71 Ann Lee; 72 Cy Lee"),
        ("Matrikelnummer;Name;Vorname;E-Mail / 71;Roth;Ida;i@x.org / 72;Roth;Tim;t@x.org", "71 Ida Roth; 72 Tim Roth"),
        ("Student ID,Name / 71,Bo Ng / 72,李华", "71 Bo Ng; 72 李华"),
        ("Student ID,Name / 71,Sum / 72,Count", "71 Sum; 72 Count"),
        ("Student ID,Name,Group / 71,Ann,Red / 72,Bo,Blue", "71 Ann; 72 Bo"),
        ("ID,Name / 1,Ann / 2,Bo", "1 Ann; 2 Bo"),
        ("Student #,Student / 1001,Ann Lee / 1002,Bo Ng", "1001 Ann Lee; 1002 Bo Ng"),
        ("Student ID,Name,Adviser / 71,Ann Lee,Kim / 72,Bo Ng,Roy", "71 Ann Lee; 72 Bo Ng"),
        ("Student ID,Name,Email / 1,Ann,a@x.org / 2,Bo,b@x.org", "1 Ann; 2 Bo"),
        ("Nr,Name,E-Mail / 1,Ann,A@x.org / 2,Bo,b@x.org", "a@x.org Ann; b@x.org Bo"),
        ('Student,ID,SIS Login ID,Section / "Lee, Ann",1,al,S', "1 Ann Lee"),
    ],
)
def test_whole_names_and_true_ids(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("No.,Name / 1,Ann / 2,Bo", "Give --id-column one of 'No.', 'Name'"),
        ("Nr,Name / 1,Ann / 2,Bo", "--id-column"),
        ("ID,Name,Email / 1,Ann,a@x.org / 2,Bo,b@x.org", r"could be 'ID' \(1\) or 'Email'"),
        ("ID,Kennziffer,Name / 1,1001,Ann / 2,1002,Bo", '--id-column "Kennziffer"'),
        ("Email,UIN,Name / a@x.org,1001,Ann / b@x.org,1002,Bo", '--id-column "UIN"'),
        ("ID,Matrikelnummer,Name / 583,1001,Ann", "could be 'Matrikelnummer' .* or 'ID'"),
        ("Student ID,Name,Fornavn / 71,Berg,Ann / 72,Berg,Bo", '--name-columns "Fornavn,Name"'),
        ("Student ID,Name,Fornavn / 71,Berg,Ann / 72,von Berg,Bo", '--name-columns "Fornavn,Name"'),
        ("NIA,Nombre,Apells. / 71,José Luis,García López / 72,Ana María,Ruiz Paz", "'Apells.' .* part of the name"),
        ("ID,Name,Uni code / 1,Ann Lee,abc12 / 2,Bo Ng,xyz99", '--id-column "Uni code"'),
        ("Student ID,Surname,Imię / 71,Nowak,Anna", "--name-columns"),
        ("Student ID,First name,Efternavn / 71,Ann,Berg", "--name-columns"),
        ("Student ID,Name,Vorname / 71,Ann Lee,Ann / 72,Ng,Bo", "in only some rows"),
        ("Student ID,Navn / 71,Ann Lee", "Give --name-columns some of 'Student ID', 'Navn'"),
        ("学号,姓名 / 71,王小明", "row 1: .* among '学号', '姓名'.*--id-column and --name-columns"),
        ("Student ID,Name,Name / 71,Ann,Lee", "two columns are headed 'Name'"),
        ("Student ID,Name / 71,Ann / Yhteensä,1", "row 3: .* looks like a total"),
        ("Student ID,Name / 71,#N/A", "row 2: a formula gave #N/A"),
    ],
)
def test_a_doubt_is_put_to_the_instructor(read, text, question):
    with pytest.raises(qg.QuizgenError, match=question):
        read(text)


def test_the_flags_settle_anything_else(read):
    text = "Spring / Lp;Indeks;Nazwisko;Imię;Email / 1;1001;Nowak;Anna;a@x.org"
    assert read(text, id_column="indeks", name_columns=["Imię, Nazwisko"]) == "1001 Anna Nowak"
    assert read(text, name_columns=["Nazwisko", "Imię"]) == "a@x.org Nowak Anna"
    assert read("#;Navn, helt / 1;Ann Lee", id_column="#", name_columns=["Navn, helt"]) == "1 Ann Lee"
    with pytest.raises(qg.QuizgenError, match=r"no column is headed 'Index'\. Give --id-column one of 'Lp', 'Indeks'"):
        read(text, id_column="Index", name_columns=["Nazwisko"])


def test_ids_that_count_the_rows_are_pointed_out(tmp_path, caplog):
    for ids, is_pointed_out in [((1001, 1002), False), ((1, 2), True)]:
        (tmp_path / "roster.csv").write_text("ID,Name\n{},Ann\n{},Bo".format(*ids))
        report_roster(read_roster(RosterFile(tmp_path / "roster.csv")))
        assert ("look like row numbers" in caplog.text) == is_pointed_out


def test_a_file_name_keeps_the_vowels_of_a_hindi_name():
    assert slug("प्रिया शर्मा / Zoë") == "प्रिया-शर्मा-Zoe"
