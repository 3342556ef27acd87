"""Exams in French, in German, in two languages at once, and in one that an instructor adds."""

import re

import attrs
import pytest
from click.testing import CliRunner
from exam_files import build_text, own_question
from scanning import build, fill_in, rows, scanned, summary
from support import QUICK_TYPE, contents, page_texts

import quizgen as qg
from quizgen.cli import main
from quizgen.engine.translation import po_files
from quizgen.engine.translation.catalogues import Entry, Translation
from quizgen.engine.translation.fidelity import fault_in_message
from quizgen.grading.marking import Marker
from quizgen.model.record import Record

ENTRY = f'[[question]]\ntype = "{QUICK_TYPE}"\npoints = 1.5\n'
OWN = own_question("Which is a loss?", "single", options=["Hinge", "Tree"], answer="Hinge")
BILINGUAL = f'language = "en"\nother_languages = ["de"]\ntitle = "Final"\nanswer_sheet = true\nseed = 7\n{ENTRY}{OWN}'
ROSTER = "Student ID,Name,Language\n1001,Ann Lee,\n1002,Jörg Roth,Deutsch\n1003,Bo Wu,EN\n1004,Eva Lang,de_AT\n"
GERMAN = {"Final": "Endklausur", "Which is a loss?": "Was ist ein Verlust?", "Tree": "Baum", "Hinge": "Scharnier"}


def first_question(record):
    return next(record.papers()).questions[0]


def text_of(folder, pattern):
    return " ".join(page_texts(next(folder.glob(pattern))))


def translate(*arguments):
    result = CliRunner().invoke(main, ["translate", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return result.output


def rewrite(path, change):
    items = [attrs.evolve(item, text=change(item)) for item in po_files.read(path)]
    path.write_bytes(po_files.to_bytes(path.parent.name, items))


def in_spanish(home, change=lambda item: f"¡{item.english}"):
    (home / "exam.toml").write_text(f'language = "es"\n{ENTRY}', encoding="utf-8")
    translate("es", home / "exam.toml")
    for path in (home / "translations/es").iterdir():
        rewrite(path, change)


@pytest.mark.parametrize(
    ("language", "handout", "solutions"),
    [
        ("fr", ["Examen d’apprentissage", "1,5 point ", "Fin du sujet"], ["Corrigé", "accepté de"]),
        ("DE", ["Klausur Maschinelles Lernen", "1,5 Punkte", "Aufgabe 1"], ["Lösungen", "akzeptiert von"]),
    ],
)
def test_a_whole_paper_is_in_its_language_with_the_same_keys(tmp_path, caplog, language, handout, solutions):
    english = first_question(build_text(tmp_path, ENTRY))
    record = build_text(tmp_path, f'language = "{language}"\n{ENTRY}', "pdf,solutions,html,moodle")
    assert first_question(record).key == english.key
    assert first_question(record).stem != english.stem
    assert caplog.messages == []
    for pattern, wanted in [("handout/*", handout), ("solutions/*", solutions)]:
        text = text_of(tmp_path / "out", pattern)
        assert [words for words in wanted if words not in text] == []
        assert not re.search(r"\d\.\d|\bthe\b", text)
    assert "Answer" not in (tmp_path / "out/lms/moodle.xml").read_text(encoding="utf-8")


def test_swiss_german_and_a_label_keep_the_decimal_point(tmp_path):
    for top in ('language = "de-CH"', 'language = "de"\nlabels = { decimal_mark = "." }'):
        build_text(tmp_path, f"{top}\n{ENTRY}", "solutions")
        text = text_of(tmp_path / "out", "solutions/*")
        assert "1.5 Punkte" in text
        assert re.search(r"akzeptiert von \d+\.\d", text)


def test_axes_take_the_comma(tmp_path):
    text = 'language = "de"\n[[question]]\ntype = "evaluation.roc"\n'
    build_text(tmp_path, text, "solutions")
    assert "0,4" in text_of(tmp_path / "out", "solutions/*")
    assert "0.4" not in text_of(tmp_path / "out", "solutions/*")


def test_labels_and_wording_win(tmp_path):
    wording = '[question.wording.messages]\nhint = "Mein Tipp: 0.5"\n'
    record = build_text(tmp_path, f'language = "de"\n[labels]\nname = "Nachname"\n{ENTRY}{wording}')
    assert (record.exam.sheet.labels.name, record.exam.sheet.labels.answer) == ("Nachname", "Antwort")
    assert first_question(record).hint == "Mein Tipp: 0,5"


def test_own_text_stays_as_written_unless_its_numbers_are_drawn(tmp_path):
    fixed = own_question("Python 3.11 gives $(1,5)$?", "numeric", answer=1.5)
    drawn = own_question("Halve {{ a }}.", "numeric", formula="a / 2", decimals=2) + "variables = { a = [0.5] }\n"
    paper = next(build_text(tmp_path, f'language = "fr"\n{fixed}{drawn}').papers())
    assert [question.stem for question in paper.questions] == ["Python 3.11 gives $(1,5)$?", "Halve 0,5."]
    assert paper.questions[0].parts[0].answer.credit("1,500") == 1


def test_a_bundled_dataset_is_named_in_the_language(tmp_path):
    entry = '[[question]]\ntype = "svm.kernel-width"\ndata = { name = "iris", classes = ["setosa", "virginica"] }\n'
    record = build_text(tmp_path, f'language = "de"\n{entry}')
    assert all("blatt" in name for name in first_question(record).figure.panels[0].view.labels)


def test_a_language_without_translation_is_reported_and_stays_english(tmp_path, caplog):
    english = first_question(build_text(tmp_path, ENTRY))
    assert first_question(build_text(tmp_path, f'language = "es"\n{ENTRY}')) == english
    assert "no translation for the language 'es'" in caplog.text


def test_an_instructor_adds_a_language_and_late_papers_keep_it(tmp_path, caplog):
    in_spanish(tmp_path)
    record = build_text(tmp_path, f'language = "es"\n{ENTRY}')
    assert caplog.messages == []
    assert record.exam.sheet.labels.decimal_mark == ","
    (tmp_path / "translations").rename(tmp_path / "moved")
    qg.build(add=True, output=tmp_path / "out", versions=1)
    assert [paper.questions[0].stem[0] for paper in Record.open(tmp_path / "out").papers()] == ["¡", "¡"]


def test_missing_and_outdated_texts_are_reported_and_never_used(tmp_path, caplog):
    in_spanish(tmp_path)
    path = tmp_path / "translations/es/pca.po"
    items = po_files.read(path)
    title = next(item for item in items if item.context == "pca.explained_variance:title")
    outdated = attrs.evolve(title, english="What it used to say")
    path.write_bytes(po_files.to_bytes("es", [outdated if item is title else item for item in items]))
    for _ in ("as the translator left it", "once updated, and so fuzzy"):
        caplog.clear()
        assert first_question(build_text(tmp_path, f'language = "es"\n{ENTRY}')).title == title.english
        assert "missing or outdated: pca.po (1)" in caplog.text
        assert "pca.po: 0 missing, 1 outdated" in translate("es", tmp_path / "exam.toml")
    assert f'#| msgid "{outdated.english}"' in path.read_text(encoding="utf-8")
    assert title.text in path.read_text(encoding="utf-8")
    assert "# |" not in path.read_text(encoding="utf-8")


def test_updating_keeps_a_text_that_is_no_longer_used(tmp_path):
    in_spanish(tmp_path)
    path = tmp_path / "translations/es/kit.po"
    path.write_bytes(path.read_bytes() + b'\nmsgctxt "gone"\nmsgid "Gone"\nmsgstr "Ido"\n')
    translate("es", tmp_path / "exam.toml")
    once = contents(tmp_path / "translations")
    translate("es", tmp_path / "exam.toml")
    assert b'#~ msgstr "Ido"' in once["es/kit.po"]
    assert contents(tmp_path / "translations") == once


@pytest.mark.parametrize(
    ("translated", "fault"),
    [
        (r"Für $\sigma = {{ width }}$ und 2 Punkte: $\text{Rest} = 1$", ""),
        (r"Für $\sigma = 3$ und 2 Punkte: $\text{Rest} = 1$", "lacks the placeholder"),
        (r"Für $\sigma = {{ width * 2 }}$ und 2 Punkte: $\text{Rest} = 1$", "lacks the placeholder"),
        (r"Für $\sigma = {{ width }}$ und 2 {{ key }}: $\text{Rest} = 1$", "uses 'key'"),
        (r"Für $\sigma^2 = {{ width }}$ und 2 Punkte: $\text{Rest} = 1$", "lacks the formula"),
        (r"Für $\sigma = {{ width }}$ und 3 Punkte: $\text{Rest} = 1$", "lacks the number 2"),
        (r"Für $\sigma = {{ width }$ und 2 Punkte: $\text{Rest} = 1$", "broken placeholder"),
        (r"Für $\sigma = {{ width }}$ und 2 Punkte: $\text{Rest} = 1", "without its partner"),
    ],
)
def test_a_translation_keeps_its_placeholders_formulas_and_numbers(translated, fault):
    found = fault_in_message(r"For $\sigma = {{ width }}$ and 2 points: $\text{rest} = 1$", translated)
    assert fault in found
    assert bool(found) == bool(fault)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace('"¡Page {page} of', '"¡Page of'), r"paper.po, line \d+: .* placeholder \{page\}"),
        (lambda text: text.replace('msgstr "¡Name"', "msgstr Nombre"), r"paper.po, line \d+: put the text in"),
    ],
)
def test_a_faulty_catalogue_is_refused_with_its_line(tmp_path, spoil, message):
    in_spanish(tmp_path)
    path = tmp_path / "translations/es/paper.po"
    path.write_text(spoil(path.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(qg.QuizgenError, match=message):
        build_text(tmp_path, f'language = "es"\n{ENTRY}')
    assert not (tmp_path / "out").exists()


def bilingual(home, own_texts, roster=ROSTER, text=BILINGUAL):
    (home / "exam.toml").write_text(text, encoding="utf-8")
    (home / "roster.csv").write_text(roster, encoding="utf-8")
    translate("de", home / "exam.toml")
    rewrite(home / "translations/de/exam-exam.po", lambda item: own_texts.get(item.english, ""))
    return build(home, text, roster=home / "roster.csv")


def test_two_languages_are_one_exam_from_paper_to_gradebook(tmp_path, caplog):
    exam = bilingual(tmp_path, GERMAN)
    assert caplog.messages == []
    assert [path.name for path in (tmp_path / "translations/de").iterdir()] == ["exam-exam.po"]
    papers = list(Record.open(exam).papers())
    assert [paper.seat.language for paper in papers] == ["", "de", "", "de"]
    assert re.search("Endklausur.*Was ist ein Verlust.*Antwortbogen", text_of(exam, "handout/*1002*"))
    assert re.search("Final.*Which is a loss.*Answer sheet", text_of(exam, "handout/*1001*"))

    alone = build_text(tmp_path, BILINGUAL.replace('["de"]', "[]"), roster=tmp_path / "roster.csv", seed=7)
    assert [[each.key for each in paper.questions] for paper in alone.papers()] == [
        [each.key for each in paper.questions] for paper in papers
    ]

    summary(exam, *(scanned(fill_in(exam, index)[0], tmp_path / f"scan{index}") for index in (0, 1)))
    qg.grade(exam)
    assert [row["points"] for row in rows(exam, "grades.csv")][:2] == ["2.5", "2.5"]
    assert "Punkte: 2,5 von 2,5" in text_of(exam, "feedback/*1002*")

    qg.export(exam, "json,moodle")
    for folder, stem in [(exam, "Which is a loss?"), (exam / "lms/de", "Was ist ein Verlust?")]:
        exported = (folder / "questions.json").read_text(encoding="utf-8")
        assert [each for each in ("Which is a loss?", "Was ist ein Verlust?") if each in exported] == [stem]


def test_own_texts_that_stay_untranslated_are_named(tmp_path, caplog):
    bilingual(tmp_path, {"Final": "Endklausur"})
    assert "papers in 'de' keep 3 texts of yours untranslated: 'Which is a loss?'" in caplog.text


def test_a_translation_that_moves_an_own_key_is_refused(tmp_path):
    pairs = '[[question]]\ntext = "Match"\nkind = "matching"\nanswer = { a = "speed", b = "velocity", c = "mass" }\n'
    with pytest.raises(qg.QuizgenError, match="question 3 has another key"):
        bilingual(tmp_path, {"speed": "Geschwindigkeit", "velocity": "Geschwindigkeit"}, text=BILINGUAL + pairs)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        (ROSTER.replace("Deutsch", "French"), r"row 3: 'French' is not one of the exam's languages \(en, de\)"),
        (ROSTER.replace("Language", "Tongue"), "no column is headed 'Language'"),
    ],
)
def test_a_roster_must_name_one_of_the_languages(tmp_path, roster, message):
    with pytest.raises(qg.QuizgenError, match=message):
        bilingual(tmp_path, {}, roster)


def test_flags_and_previews_take_a_language(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = qg.build(types=QUICK_TYPE, language="fr", formats="pdf")
    assert "Fin du sujet" in text_of(folder, "handout/*")
    CliRunner().invoke(main, ["show", QUICK_TYPE, "--language", "de", "-o", "shown.pdf"])
    assert "Lösungsschlüssel" in text_of(tmp_path, "shown.pdf")
    with pytest.raises(qg.QuizgenError, match="no language tag"):
        qg.build(types=QUICK_TYPE, language="../fr")


def test_a_late_paper_borrows_only_variants_in_its_own_language(tmp_path):
    exam = bilingual(tmp_path, GERMAN)
    index = exam / "record/exam.json"
    edition = Record.open(exam).exam.slots[0].edition
    index.write_bytes(index.read_bytes().replace(edition.encode(), b"older"))
    late = "".join(f"200{number},Late {name},de\n" for number, name in enumerate(["Ada", "Ben", "Cem", "Dan"]))
    (tmp_path / "roster.csv").write_text(ROSTER + late, encoding="utf-8")
    qg.build(tmp_path / "exam.toml", roster=tmp_path / "roster.csv", add=True, output=exam)
    papers = list(Record.open(exam).papers())
    assert {paper.questions[0].title for paper in papers[4:]} == {papers[1].questions[0].title}
    assert [row["language"] for row in rows(exam, "papers.csv")] == ["en", "de", "en", *["de"] * 5]


def test_a_translation_cannot_change_the_duration(tmp_path):
    with pytest.raises(qg.QuizgenError, match=r"'3 Stunden', which is another length of time.*exam-exam\.po"):
        bilingual(tmp_path, {"2 hours": "3 Stunden"}, text=f'duration = "2 hours"\n{BILINGUAL}')


def test_the_language_column_is_never_taken_for_half_a_name(tmp_path):
    roster = "Student ID,Name,Langue d’examen\n1001,Ann,anglais\n1002,Ben,allemand\n"
    papers = Record.open(bilingual(tmp_path, GERMAN, roster)).index.papers
    assert [(each.seat.name, each.seat.language) for each in papers] == [("Ann", ""), ("Ben", "de")]


def test_a_resits_file_is_in_the_earlier_language_and_can_be_translated(tmp_path, caplog):
    (tmp_path / "roster.csv").write_text("Student ID,Name,Language\n1001,Ann Lee,en\n", encoding="utf-8")
    settings = {"roster": tmp_path / "roster.csv"}
    build_text(tmp_path, f'language = "fr"\nother_languages = ["en"]\n{ENTRY}', **settings)
    (tmp_path / "resit.toml").write_text('title = "Rattrapage"\nother_languages = ["en"]\n', encoding="utf-8")
    translate("en", tmp_path / "resit.toml")
    rewrite(tmp_path / "translations/en/exam-resit.po", lambda item: "Resit")
    resit = qg.build(tmp_path / "resit.toml", resit=tmp_path / "out", output=tmp_path / "resit", **settings)
    assert caplog.messages == []
    assert "Resit" in text_of(resit, "handout/*")


def test_swiss_german_has_no_sharp_s():
    largest = Entry("kit", "ladder:largest", "Which panel has the **largest** ${{ symbol }}$?")
    assert "größte" in Translation("de").find(largest)
    assert "grösste" in Translation("de-CH").find(largest)


def test_a_ruling_by_words_says_which_language_it_misses(tmp_path, caplog):
    exam = bilingual(tmp_path, GERMAN, text=BILINGUAL.replace(ENTRY, ""))
    record = Record.open(exam)

    def notes(rulings):
        (exam / "grading.toml").write_text(rulings, encoding="utf-8")
        caplog.clear()
        Marker.of(record, exam)
        return " ".join(caplog.messages)

    accept = '[[accept]]\nquestion = "1"\nanswer = "{}"\n'
    assert "(accept 1): it applies to no paper in 'de'" in notes(accept.format("Tree"))
    assert "applies to no paper" not in notes(accept.format("Tree") + accept.format("Baum"))
    assert "no paper in the exam's own language" in notes('[[void]]\nquestion = "1"\nwording = "Verlust"\n')
