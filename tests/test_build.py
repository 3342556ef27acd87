import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from support import QUICK_TYPE, contents, page_texts

import quizgen as qg
from quizgen.engine.generate import Job
from quizgen.exam import building, codes
from quizgen.exam.folder import Staging
from quizgen.model.record import Record

SEED = 4815162342108


def build(folder, **changes):
    return qg.build(**{"types": [QUICK_TYPE, "svr.what-changed"], "seed": SEED, "output": folder} | changes)


def test_no_arguments_make_a_sample_exam_in_a_new_folder(cli):
    result = cli("build")
    (folder,) = Path("output").iterdir()
    assert result.stdout.splitlines()[-1] == f"Open {folder / 'print.pdf'}"
    assert {"handout", "print.pdf", "solutions", "quiz", "key.csv", "record"} <= {p.name for p in folder.iterdir()}
    (paper,) = Record.open(folder).papers()
    assert len(paper.questions) == 10
    assert len({question.type.partition(".")[0] for question in paper.questions}) >= 6
    assert next((folder / "handout").iterdir()).stat().st_size < 250_000
    cli("build", "-t", QUICK_TYPE)
    assert len(list(Path("output").iterdir())) == 2


def test_a_seed_gives_the_same_bytes_for_any_number_of_workers(tmp_path):
    one = contents(build(tmp_path / "one", versions=3, jobs=1))
    arguments = ["-t", QUICK_TYPE, "-t", "svr.what-changed", "--seed", str(SEED), "--versions", "3", "-j", "2"]
    subprocess.run([sys.executable, "-m", "quizgen", "build", *arguments, "-o", tmp_path / "two"], check=True)
    assert contents(tmp_path / "two") == one


def test_more_versions_leave_the_earlier_ones_unchanged(tmp_path):
    few, more = (contents(build(tmp_path / str(count), versions=count)) for count in (2, 3))
    assert more["key.csv"].startswith(few["key.csv"])
    papers = {name: data for name, data in few.items() if name.startswith(("handout", "quiz", "record/papers"))}
    assert len(papers) == 6
    assert papers.items() < more.items()


def test_versions_pose_the_same_task_on_different_data(tmp_path):
    papers = list(Record.open(build(tmp_path, types=QUICK_TYPE, questions=4, versions=3, formats="html")).papers())
    assert len({str([question.options for question in paper.questions]) for paper in papers}) == 1
    assert len({question.stem for paper in papers for question in paper.questions}) == 12


def test_key_csv_lists_every_part(tmp_path):
    (paper,) = Record.open(build(tmp_path, formats="pdf")).papers()
    rows = list(csv.DictReader((tmp_path / "key.csv").read_text().splitlines()))
    assert list(rows[0]) == ["version", "question", "part", "type", "kind", "answer", "tolerance", "points"]
    assert [(row["question"], row["part"], row["tolerance"]) for row in rows] == [
        ("1", "a", "0.1"),
        ("1", "b", ""),
        ("2", "", ""),
    ]
    assert [row["answer"] for row in rows] == [key for question in paper.questions for key in question.key]
    assert {row["version"] for row in rows} == {paper.code}


def test_export_reads_the_record_alone_and_matches_a_full_build(tmp_path, monkeypatch):
    full = contents(build(tmp_path / "full", versions=2))
    build(tmp_path / "later", versions=2, formats="html")
    monkeypatch.delattr(Job, "run")
    assert contents(qg.export(tmp_path / "later", "pdf,solutions")) == full


def test_each_handout_starts_on_a_fresh_sheet(tmp_path):
    pages = page_texts(build(tmp_path, types=QUICK_TYPE, versions=3, formats="pdf") / "print.pdf")
    assert ["Page 1 of 1" in page for page in pages] == [True, False] * 3
    assert pages[1] == ""


def test_the_seed_stays_in_the_record(tmp_path):
    files = contents(build(tmp_path))
    assert [name for name, data in files.items() if str(SEED).encode() in data] == ["record/exam.json"]


def test_the_check_character_catches_every_typo_and_swap():
    def is_valid(code):
        *digits, check = (codes.ALPHABET.index(character) for character in code)
        return sum(weight * digit for weight, digit in enumerate(digits, start=2)) % 31 == check

    code = codes.version_code(1, "paper").replace("-", "")
    typos = {code[:at] + other + code[at + 1 :] for at in range(8) for other in codes.ALPHABET}
    swaps = {code[:at] + code[at + 1] + code[at] + code[at + 2 :] for at in range(7)}
    assert set(filter(is_valid, typos | swaps)) == {code}
    assert codes.version_code(2, "paper") != codes.version_code(1, "paper")


class TestNothingIsLost:
    @pytest.fixture
    def earlier(self, tmp_path):
        build(tmp_path, types=QUICK_TYPE)
        (tmp_path / "notes.txt").write_text("mine")
        return contents(tmp_path)

    def test_without_force(self, tmp_path, earlier):
        with pytest.raises(qg.QuizgenError, match="--force"):
            build(tmp_path)
        assert contents(tmp_path) == earlier

    def test_force_replaces_the_build_and_nothing_else(self, tmp_path, earlier):
        now = contents(build(tmp_path, force=True, formats="html"))
        assert set(now) & set(earlier) == {"notes.txt", "key.csv", "responses.csv", "record/exam.json"}
        assert now["key.csv"] != earlier["key.csv"]

    def test_force_spares_an_exam_with_responses(self, tmp_path, earlier):
        (tmp_path / "responses.csv").write_text("student,version,1a\nZoe,ABCD-EFGH,3\n")
        with pytest.raises(qg.QuizgenError, match="never replaced"):
            build(tmp_path, force=True)

    def test_files_that_quizgen_did_not_write_are_not_overwritten(self, tmp_path):
        (tmp_path / "print.pdf").write_text("mine")
        with pytest.raises(qg.QuizgenError, match="in the way"):
            build(tmp_path, force=True)

    def test_an_interruption_while_drawing(self, tmp_path, earlier):
        def interrupt(activity, done, total):
            if done == 2:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            build(tmp_path, force=True, versions=3, progress=interrupt)
        assert contents(tmp_path) == earlier

    @pytest.mark.parametrize("failing", [1, 2, 5, 8, 11])
    def test_a_failure_at_any_step_of_the_swap(self, tmp_path, earlier, monkeypatch, failing):
        calls, rename = iter(range(1, 100)), Path.rename

        def unreliable(path, target):
            if next(calls) == failing:
                raise OSError(28, "No space left on device")
            return rename(path, target)

        monkeypatch.setattr(Path, "rename", unreliable)
        with pytest.raises(qg.QuizgenError, match="No space left"):
            build(tmp_path, types=QUICK_TYPE, seed=1, force=True)
        assert contents(tmp_path) == earlier

    def test_a_run_killed_in_the_swap_is_undone_by_the_next(self, tmp_path, earlier):
        with pytest.raises(FileNotFoundError):
            Staging(tmp_path).replace()  # moves the old build aside, then finds no new one
        with pytest.raises(qg.QuizgenError, match="already holds an exam"):
            build(tmp_path)
        assert contents(tmp_path) == earlier

    def test_a_failed_first_build_leaves_no_folder(self, tmp_path, monkeypatch):
        monkeypatch.delattr(building, "draw_paper")
        with pytest.raises(NameError):
            build(tmp_path / "new")
        assert list(tmp_path.iterdir()) == []

    def test_two_runs_in_one_folder(self, tmp_path, earlier):
        with FileLock(tmp_path / ".quizgen-lock"), pytest.raises(qg.QuizgenError, match="Another quizgen"):
            build(tmp_path, force=True)
        assert contents(tmp_path) == earlier

    def test_a_damaged_or_newer_record_is_named(self, tmp_path, earlier):
        index = tmp_path / "record/exam.json"
        index.write_bytes(earlier["record/exam.json"][:50])
        with pytest.raises(qg.QuizgenError, match=r"exam\.json is missing or damaged"):
            qg.export(tmp_path, "html")
        index.write_text(json.dumps({"format": 99}))
        with pytest.raises(qg.QuizgenError, match="newer quizgen"):
            qg.export(tmp_path, "html")
