"""Everything that writes, against a full disk, a read-only folder and Ctrl-C. test_faults.py has more on `build`."""

import ctypes
import os
import shutil
import sys
from contextlib import chdir, contextmanager
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from instructors import TOKEN, post
from PIL import Image
from support import contents

import quizgen as qg
from quizgen.cli import main
from quizgen.exam.saving import save_whole
from quizgen.model.record import Record
from quizgen.studio import journal
from quizgen.studio.app import studio_app
from quizgen.studio.history import History, write_all
from quizgen.studio.jobs import Jobs

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are made by Linux's own limits")

TYPE = "evaluation.mse"
EXAM = """
seed = 31415926535
answer_sheet = true

[[question]]
variables = { x = "2..99" }
text = "Double {{ x }}."
kind = "numeric"
formula = "2 * x"
decimals = 0
"""
ROSTER = "Student ID,Name\n0101,Ada\n0102,Bob\n"


def command(line):
    def run():
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        return result.stderr.strip().splitlines()[-1] if result.exit_code else ""

    return run


def action(address, **fields):
    """A field that is a pair of a name and bytes is an upload."""

    def run():
        app = studio_app(Path.cwd(), TOKEN)
        app.testing = True
        uploads = {key: (BytesIO(value[1]), value[0]) for key, value in fields.items() if isinstance(value, tuple)}
        code = Record.open(Path.cwd() / "exam").index.papers[0].code
        try:
            with patch.object(Jobs, "start"):  # a job does what one of the commands does, in a slow new process
                response = post(app, address.format(code=code), fields | uploads)
        except KeyboardInterrupt:
            return "Aborted!"
        return "" if response.status_code == 200 else response.json["message"]

    return run


def png():
    file = BytesIO()
    Image.linear_gradient("L").save(file, "PNG")
    return file.getvalue()


WRITERS = {
    "export": command("export exam -f html,moodle,moodle-quiz,canvas,qti21,latex,json -j 1"),
    "a late paper": command("build exam.toml --add --spares 1 -o exam -j 1"),
    "a resit": command("build --resit exam -f json -o resit -j 1"),
    "the practice site": command(f"build -t {TYPE} --versions 2 -f site,anki -o site -j 1"),
    "scan": command("scan exam page.png -j 1"),
    "merge": command("merge exam marker.csv"),
    "grade, with feedback and history": command("grade exam marker.csv -j 1"),
    "translate": command("translate es exam.toml"),
    "init": command("init next"),
    "new": command("new mine.depth"),
    "show": command(f"show {TYPE} --seed 1 -f html"),
    "gallery": command(f"gallery {TYPE} -o gallery -j 1"),
    "studio: a setting": action("exam/settings", control="title", title="Final"),
    "studio: a logo": action("exam/logo", logo=("logo.png", png())),
    "studio: a roster": action("print/roster", file=("class.csv", f"{ROSTER}0103,Cy\n".encode())),
    "studio: scans": action("mark/scan", scans=("batch.png", png())),
    "studio: a typed answer": action("mark/type?version={code}&student=0101", **{"part-1": "7"}),
    "studio: a scale": action("grades/scale/number", worst="0", best="20", step="1", rounding="up"),
}


@contextmanager
def full_disk(folder, largest):
    """Smaller files still fit, and the largest breaks off in its middle."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with patch.object(sys, "dont_write_bytecode", True):  # Python would keep a truncated .pyc
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest // 2, usual[1]))
        try:
            yield "File too large"
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def read_only(folder, largest):
    folders = [folder, *(path for path in folder.rglob("*") if path.is_dir())]
    for each in folders:
        each.chmod(0o555)
    try:
        with heeding_permissions():
            yield "Permission denied"
    finally:
        for each in folders:
            each.chmod(0o755)


@contextmanager
def heeding_permissions():
    """Root may write anywhere, unless this thread puts that capability down for a while."""
    version, dac_override = 0x20080522, 1 << 1  # from linux/capability.h
    libc = ctypes.CDLL(None)
    header = (ctypes.c_uint32 * 2)(version, 0)
    sets = (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    effective = sets[0]
    sets[0] = effective & ~dac_override
    assert libc.capset(header, sets) == 0
    try:
        yield
    finally:
        sets[0] = effective
        libc.capset(header, sets)


@contextmanager
def ctrl_c(folder, largest):
    """At the last moment: all is written, and the first file is about to be moved."""
    with pytest.MonkeyPatch.context() as once:

        def interrupt(*paths):
            once.undo()
            raise KeyboardInterrupt

        once.setattr(os, "rename", interrupt)
        once.setattr(os, "replace", interrupt)
        yield "Aborted!"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """An exam that has been graded once, and earlier files of every kind that could be lost."""
    folder = tmp_path_factory.mktemp("course")
    (folder / "exam.toml").write_text(EXAM + "# More than a write buffer holds.\n" * 1000)
    (folder / "roster.csv").write_text(ROSTER)
    exam = qg.build(folder / "exam.toml", roster=folder / "roster.csv", formats="pdf", output=folder / "exam", jobs=1)
    ada, bob = (paper.code for paper in Record.open(exam).index.papers)
    (exam / "responses.csv").write_text(f"student,version,1\n0101,{ada},4\n0102,{bob},\n")
    qg.grade(exam, jobs=1)
    (folder / "marker.csv").write_text(f"student,version,1\n0102,{bob},6\n")
    (folder / "page.png").write_bytes(png())
    save_whole({folder / "gallery/index.html": b"earlier", folder / "translations/es/paper.po": b"# earlier\n"})
    return folder


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_a_fault_is_told_in_a_line_and_changes_nothing(course, tmp_path, write):
    before = contents(course)
    with chdir(shutil.copytree(course, tmp_path / "undisturbed")):
        assert write() == ""
    written = contents(tmp_path / "undisturbed").items() - before.items()
    # An action succeeds even if its step cannot be kept for Undo.
    largest = max(len(content) for name, content in written if not name.startswith(journal.FOLDER))

    folder = shutil.copytree(course, tmp_path / "course")
    for fault in (full_disk, read_only, ctrl_c):
        with chdir(folder), fault(folder, largest) as cause:
            said = write()
        assert cause in said
        assert len(said.replace(str(tmp_path), "")) < 200
        assert contents(folder) == before


def test_an_undo_that_does_not_fit_changes_no_file_and_can_be_tried_again(tmp_path):
    folder = tmp_path / "exam"
    small = folder / "small"
    large = folder / "large"
    save_whole({small: b"a", large: b"a" * 100})
    steps = History(tmp_path)
    with steps.action("Shorten", [small, large]):
        write_all({small: b"", large: b""})
    with full_disk(tmp_path, 100), pytest.raises(qg.QuizgenError, match="large: File too large"):
        steps.undo("Shorten")
    assert contents(folder) == {"small": b"", "large": b""}
    steps.undo("Shorten")
    assert contents(folder) == {"small": b"a", "large": b"a" * 100}


def test_a_saved_file_keeps_its_permissions_and_its_links(tmp_path):
    secret = tmp_path / "exam.toml"
    secret.touch(mode=0o600)
    link = tmp_path / "link.toml"
    link.symlink_to(secret)
    save_whole({link: b"seed = 1"})
    assert link.is_symlink()
    assert secret.read_bytes() == b"seed = 1"
    assert secret.stat().st_mode & 0o777 == 0o600
