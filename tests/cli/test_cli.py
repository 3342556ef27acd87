import json
import shutil
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest
from support import QUICK_TYPE, ROOT, page_texts

import quizgen as qg


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "quizgen", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    return imported


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_import_nothing_heavy(argument):
    assert not imported_by(argument) & {"sklearn", "matplotlib", "numpy"}


def test_what_reads_a_record_imports_no_scikit_learn(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/format-1", tmp_path / "exam")
    every_format = "pdf,solutions,html,proof,latex,json,moodle-quiz,moodle,canvas,qti21"
    assert "sklearn" not in imported_by("export", folder, "-f", every_format)
    assert "sklearn" not in imported_by("scan", folder, folder / "sheet.png")
    assert "sklearn" not in imported_by("grade", folder)


def test_a_small_pdf_loads_no_other_writer(tmp_path):
    imported = imported_by("build", "-t", QUICK_TYPE, "--versions", 3, "-f", "pdf", "-o", tmp_path / "exam")
    assert "reportlab" in imported
    assert not imported & {"pydantic", "openpyxl", "genanki", "matplotlib.text", "quizgen.writers.latex"}


def test_every_public_name_loads():
    assert all(getattr(qg, name) is not None for name in qg.__all__)


def test_list_takes_ids_topics_and_globs(cli):
    def ids(*patterns):
        return [entry["id"] for entry in json.loads(cli("list", *patterns, "--json").stdout)]

    assert ids("SVM") == ids("svm.*") == [name for name in ids() if name.startswith("svm.")]
    assert ids("svm.order-c", QUICK_TYPE, "svm.order-c") == ["svm.order-c", QUICK_TYPE]
    assert "panels = 3 | 4  (default 3)" in cli("list", "svm.order-c").stdout


def test_list_groups_the_types_by_area(cli):
    listed = cli("list")
    every_id = [entry["id"] for entry in json.loads(cli("list", "--json").stdout)]
    assert sorted(line.split()[0] for line in listed.stdout.splitlines() if " min" in line) == every_id
    under_the_heading = listed.output.partition("Regression (regression)\n")[2].partition("\n\n")[0]
    in_the_area = [entry["id"] for entry in json.loads(cli("list", "regression", "--json").stdout)]
    assert [line.split()[0] for line in under_the_heading.splitlines()] == in_the_area
    assert "ols.fit" in in_the_area and "svm.order-c" not in in_the_area


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "-t", "svm.kernel-widht"], "Did you mean 'svm.kernel-width'"),
        (["show", "svm.order-k"], "'svm.order-c'"),
        (["build", "-f", "pdf,htlm"], "Did you mean 'html'"),
        (["build", "--versions", "10000000"], "from 1 to 10,000"),
        (["build", "-n", "0"], "from 1 to 500"),
        (["build", "--seed", "-1"], "The seed must be"),
        (["export", "nowhere", "-f", "pdf"], "nowhere holds no record"),
        (["show", QUICK_TYPE, "-f", "png"], "has no figure"),
        (["show", "svm.order-c", "--set", "ask=biggest"], "'largest'"),
    ],
)
def test_bad_input_gets_a_short_error_and_writes_nothing(cli, arguments, message):
    result = cli(*arguments, status=1)
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert list(Path().iterdir()) == []


def test_show_writes_each_format(cli):
    def show(file_format):
        return cli("show", "svm.order-c", "--seed", 5, "--set", "panels=4", "-f", file_format).stdout.strip()

    question = qg.generate("svm.order-c", seed=5, panels=4)
    assert json.loads(show("json"))["parts"][0]["answer"]["key"] == question.key[0]
    first, *rest = page_texts(show("pdf").removeprefix("Open "))
    assert "Answer:" not in first
    assert "Answer:" in " ".join(rest)
    with PIL.Image.open(show("png").removeprefix("Open ")) as image:
        assert image.convert("L").getextrema()[0] < 50 < image.convert("L").getpixel((0, 0)) == 255
    assert "<math" in Path(show("html").removeprefix("Open ")).read_text(encoding="utf-8")


def test_gallery_shows_three_variants_of_each_type(cli):
    cli("gallery", QUICK_TYPE, "svr.what-changed", "-o", "shown")
    assert Path("shown/index.html").read_text(encoding="utf-8").count("<article") == 6


def test_a_question_displays_itself_in_a_notebook():
    html = qg.generate("svm.order-c", seed=1)._repr_html_()
    assert html.count("data:image/svg+xml") >= 6
    assert "<details" in html
    assert "<script" not in html


def test_an_export_names_the_file_to_upload_and_opens_something_new(cli):
    cli("build", "-t", QUICK_TYPE, "-f", "pdf", "-o", "exam")
    said = cli("export", "exam", "-f", "moodle,canvas").stdout
    assert all(name in said for name in ("moodle.xml", "canvas.zip", "print.pdf"))
    assert said.endswith("-notes.txt\n")
