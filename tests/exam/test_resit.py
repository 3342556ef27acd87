"""A resit asks the same in variants that nobody has had."""

import json
import re
import shutil

import pytest
from exam_files import build_text, own_question
from support import QUICK_TYPE, ROOT, contents, page_texts

import quizgen as qg
from quizgen.exam.resit import fresh
from quizgen.model.office import ExtraTime
from quizgen.model.record import Record

# Six variants, which hang on a choice that no retry changes. Part b has many more.
FEW = """
import quizgen as qg

TEXT = qg.Messages(
    title="Multiples",
    stem="Take {{ number }} in all {{ times }} times.",
    sum="What is the sum?",
    option="${{ value }}$",
    why="Count again.",
    other="What is {{ other }} less 1?",
)


@qg.question_type("few.multiples", TEXT, style="calculation")
def multiples(draw, *, long: bool = False):
    times = draw.per_entry(range(2, 1000))
    number = draw.key(range(2, 8))
    other = draw.pick(range(10**6)) if long else 0
    options = {TEXT.option(value=number * times + step): TEXT.why for step in range(4)}
    parts = [qg.choice(TEXT.sum, options, next(iter(options)))]
    if long:
        slips = {TEXT.why: other + 1}
        working = TEXT.option(value=other - 1)
        parts.append(qg.numeric(TEXT.other(other=other), other - 1, decimals=0, slips=slips, explain=working))
    return qg.Draft(parts=parts, given={"number": number, "times": times})


@multiples.verifier
def solve(shown):
    total = TEXT.option(value=shown["number"] * shown["times"])
    return [qg.Computed(total), *(qg.Computed(part.prompt.values["other"] - 1) for part in shown.parts[1:])]
"""
GENERATED = "type_folders = ['types']\n[[question]]\ntype = 'few.multiples'\n"
OWN = """
[[question]]
text = 'Take {{ n }} in all 2 times, and add 0.5.'
variables = { n = "2..7" }
kind = "numeric"
formula = "2 * n + 0.5"
decimals = 1
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(fresh, "TRIES", 40)
    (tmp_path / "types").mkdir()
    (tmp_path / "types/few.py").write_text(FEW)
    return tmp_path


def resit(home, earlier, name, file=None, **settings):
    if file is not None:
        (home / "resit.toml").write_text(file)
    settings = {"formats": "json", "seed": 2, "type_folders": home / "types", "jobs": 1} | settings
    exam = None if file is None else home / "resit.toml"
    return Record.open(qg.build(exam, resit=home / earlier, output=home / name, **settings))


def numbers(record, which=0):
    """For each paper, the drawn number or else the one that is drawn for the entry."""
    return [int(re.findall(r"\d+", paper.questions[0].stem)[which]) for paper in record.papers()]


def roster(home, *rows, heading="Student ID,Name"):
    (home / "roster.csv").write_text("\n".join([heading, *rows]))
    return home / "roster.csv"


@pytest.mark.parametrize(
    "entry",
    [
        GENERATED,
        GENERATED + "same_for_all = true",
        GENERATED + "options = { long = true }\ndrop = ['b']",
        OWN,
        OWN + "same_for_all = true",
    ],
    ids=["type", "shared", "dropped-part", "own", "own-shared"],
)
def test_a_chain_of_resits_uses_each_variant_once_and_then_stops(home, entry):
    sittings = [build_text(home, entry, output=home / "0")]
    for number in range(1, 6):
        sittings.append(resit(home, str(number - 1), str(number)))
    assert sorted(numbers(record)[0] for record in sittings) == [2, 3, 4, 5, 6, 7]
    assert len({numbers(record, 1)[0] for record in sittings}) == 1
    with pytest.raises(qg.QuizgenError, match=r"used up the variants of question 1 \(.*--allow-repeats"):
        resit(home, "5", "6")
    assert not (home / "6").exists()


def test_a_shared_entry_stays_shared(home):
    first = build_text(home, GENERATED + "same_for_all = true", roster=roster(home, "11,Ada", "15,Bo"))
    (shared,) = set(numbers(resit(home, "out", "again", roster=home / "roster.csv", spares=3)))
    assert shared not in numbers(first)


def test_allowed_repeats_are_reported_and_are_never_a_students_own(home, caplog):
    students = roster(home, *(f"s{number},Name" for number in range(30)))
    first = build_text(home, OWN, roster=students)
    assert len(set(numbers(first))) == 6
    second = resit(home, "out", "again", roster=students, allow_repeats=True)
    assert all(old != new for old, new in zip(numbers(first), numbers(second), strict=True))
    assert "question 1 (your own) repeats an earlier one on 30 papers." in caplog.text


@pytest.mark.parametrize("entry", [GENERATED, OWN], ids=["type", "own"])
def test_a_variant_that_was_printed_in_another_language_counts_as_used(home, entry):
    english = "Take {{ number }} in all {{ times }} times." if entry == GENERATED else OWN.split("'")[1]
    context = "few:stem" if entry == GENERATED else "question"
    (home / "translations/de").mkdir(parents=True)
    catalogue = f'msgctxt "{context}"\nmsgid "{english}"\nmsgstr "{english.replace("Take", "Nimm")}"\n'
    (home / "translations/de/own.po").write_text(catalogue)
    heading = "Student ID,Name,Language"
    students = roster(home, *(f"s{number},Name,de" for number in range(4)), heading=heading)
    first = build_text(home, f"other_languages = ['de']\n{entry}", roster=students)
    assert all(paper.questions[0].stem.startswith("Nimm") for paper in first.papers())
    students = roster(home, *(f"s{number},Name,{'de' * (number % 2)}" for number in range(12)), heading=heading)
    assert set(numbers(resit(home, "out", "again", roster=students))).isdisjoint(numbers(first))


def test_a_record_without_fingerprints_is_known_by_its_words(home):
    first = build_text(home, GENERATED, versions=4)
    for file in (home / "out/record/papers").iterdir():
        stored = json.loads(file.read_bytes())
        del stored["fingerprints"]
        file.write_text(json.dumps(stored))
    assert set(numbers(resit(home, "out", "again", versions=12))).isdisjoint(numbers(first))


def test_late_papers_are_new_too_even_without_the_earlier_folder(home):
    first = numbers(build_text(home, OWN, versions=4))
    resit(home, "out", "again")
    shutil.rmtree(home / "out")
    later = Record.open(qg.build(versions=12, add=True, output=home / "again"))
    assert len(numbers(later)) == 13
    assert set(numbers(later)).isdisjoint(first)


def test_the_same_task_under_a_new_front_and_the_earlier_folder_unchanged(home, caplog):
    questions = f"[[question]]\npick = 1\nfrom = ['{QUICK_TYPE}', 'evaluation.mse']\npoints = 7\n{own_question('Why?')}"
    front = "title = 'Final'\ncourse = 'ML'\ndate = '1 May'\nduration = '60 min'\nlarge_print = ['12']\n"
    needs = "[extra_time]\n11 = 10\n13 = 20\n"
    first = build_text(home, front + needs + questions, roster=roster(home, "11,Ada", "12,Bo", "13,Cy", "17,Di"))
    before = contents(home / "out")
    file = "title = 'Resit'\ndate = '9 June'\ncover = true\n[extra_time]\n13 = 20\n17 = '50%'\n[scoring]\npenalty = 1"
    second = resit(home, "out", "again", file, roster=roster(home, "11,Ada", "12,Bo", "17,Di"), formats="pdf")
    assert contents(home / "out") == before

    def task(record):
        slots = [(slot.type, slot.options, slot.minutes) for slot in record.exam.slots]
        return slots, [(each.name, each.part.points) for each in record.columns()], record.exam.sheet.scoring

    assert task(second) == task(first)
    assert not {listed.code for listed in first.index.papers} & {listed.code for listed in second.index.papers}
    seats = [(listed.seat.extra_time, listed.seat.large_print) for listed in second.index.papers]
    assert seats == [(ExtraTime(10), False), (None, True), (ExtraTime(percent=50), False)]
    cover = page_texts(home / "again/print.pdf")[0]
    assert all(words in cover for words in ("ML Resit 9 June", "70 minutes in all", "Signature"))
    assert "cannot change, so the resit repeats these: 2." in caplog.text
    assert "and not from this file: scoring." in caplog.text


def test_the_earlier_date_is_never_printed_unasked(home, caplog):
    build_text(home, f"date = '1 May'\n{OWN}")
    assert resit(home, "out", "again").exam.sheet.date == ""
    assert "The resit has no date." in caplog.text
    resit(home, "out", "third", (home / "exam.toml").read_text())
    assert "The resit has the date of the earlier exam" in caplog.text


def test_a_reworded_type_is_drawn_with_a_warning(home, caplog):
    build_text(home, GENERATED)
    (home / "new").mkdir()
    (home / "new/few.py").write_text(FEW.replace("Take", "Add"))
    second = resit(home, "out", "again", type_folders=home / "new")
    assert next(second.papers()).questions[0].stem.startswith("Add")
    assert "reworded since the earlier exam: question 1 (few.multiples)" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["-o", "out", "--force"], "leaves out as it is"),
        (["-o", "out/resit"], "leaves out as it is"),
        (["-o", "again", "-t", "svm"], "Leave out -t"),
        (["-o", "out", "--add"], "leave out --resit"),
        (["-o", "again", "-f", "site"], "would show which types"),
    ],
)
def test_what_does_not_go_with_a_resit_is_refused(home, cli, arguments, complaint):
    build_text(home, OWN)
    before = contents(home)
    assert complaint in cli("build", "--resit", "out", *arguments, status=1).output
    assert contents(home) == before


def test_a_first_format_record_whose_type_now_asks_otherwise_is_refused_by_name(tmp_path):
    with pytest.raises(qg.QuizgenError, match=r"question 2 \(gmm.covariance-type\) cannot be asked as it was"):
        qg.build(resit=ROOT / "tests/stored/format-1", output=tmp_path / "again")
    assert not (tmp_path / "again").exists()


def test_rulings_that_a_resit_leaves_behind_are_named(home, caplog):
    build_text(home, OWN, output=home / "first")
    (home / "first/grading.toml").write_text("allow = ['7']\n[[void]]\nquestion = '1'\n[scale]\npass = 50\n")
    resit(home, "first", "second")
    assert "does not take over the earlier exam's voided questions, grade boundaries, which are in" in caplog.text
