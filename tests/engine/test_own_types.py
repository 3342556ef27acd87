import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import ROOT

import quizgen as qg

WITH_A_PICTURE = """
from matplotlib.figure import Figure
import quizgen as qg
from ._shared import FACTOR

@qg.question_type("own.scale", title="Scale", stem="The bar is {{ x }} high.", style="calculation")
def scale(draw):
    x = int(draw.rng.integers(1, 999))
    figure = Figure(figsize=(2, 1.5))
    figure.subplots().bar([0], [x])
    part = qg.numeric("Scale it.", FACTOR * x, decimals=0, slips={"Unscaled.": x})
    return qg.Draft([part], qg.picture(figure, "One bar."), given={"x": x})

@scale.verifier
def by_adding(shown):
    return qg.Computed(shown["x"] + shown["x"])
"""


def test_new_writes_a_type_that_shows_lists_and_passes_the_audit(cli):
    cli("new", "trees.by-depth")
    folder = ["--type-folder", "question_types"]
    assert json.loads(cli("list", "trees", "--json", *folder).stdout)[0]["id"] == "trees.by-depth"
    assert cli("show", "trees.by-depth", *folder).stdout.startswith("Open output")
    assert "1 of 1 types pass" in cli("audit", "trees", "--seeds", 30, *folder).stdout
    assert "already exists" in cli("new", "trees.by-depth", status=1).stderr
    assert "takes its place" in cli("new", "svm.order-c").stdout
    assert "no type id" in cli("new", "../x", status=1).stderr


def test_the_tutorial_runs(cli):
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    cli("new", "tree.depth")
    assert Path("question_types/tree_depth.py").read_text(encoding="utf-8") == code
    assert len(code.splitlines()) <= 55
    (part,) = qg.generate("tree.depth", seed=1, type_folders="question_types").parts
    assert part.margins


def test_a_matplotlib_figure_is_stored_as_an_image_and_workers_find_the_folder(cli):
    Path("mine").mkdir()
    Path("mine/scale.py").write_text(WITH_A_PICTURE)
    Path("mine/_shared.py").write_text("FACTOR = 2")
    cli("build", "-t", "own", "--type-folder", "mine", "--versions", 2, "-j", 2, "-f", "html", "-o", "out")
    Path("mine/scale.py").unlink()
    cli("export", "out", "-f", "pdf,moodle")
    assert len(PdfReader("out/print.pdf").pages[0].images) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("X_RANGE, 400)", "X_RANGE, 400", "never closed"),
        ("import numpy as np", "import numpi as np", "No module named 'numpi'"),
        ("view = qg.View.around(points", "view = qg.View.around(pints", "NameError"),
        ("panel.paths()[0]", "panel.paths()[5]", "IndexError"),
        ("{{ key }}, so its tree is deeper", "{{ key | tabel }}", "broken template"),
        ("a different maximum depth $d$.", "depth {{ dept }}.", "'dept' is undefined"),
        ("$2^d$", r"$\\twopower d$", "twopower is not a known command"),
        ("$2^d$ leaves", r"\\sigma leaves", "Put a formula between $ signs"),
        ("climb(draw, ask", 'climb(draw, "ascending"', "'increasing', 'decreasing', 'match', but not 'ascending'"),
        ('"faint", legend', '"feint", legend', "role cannot be 'feint'"),
    ],
)
def test_an_error_points_at_the_authors_line(cli, old, new, message):
    cli("new", "tree.depth")
    path = Path("question_types/tree_depth.py")
    code = path.read_text(encoding="utf-8")
    path.write_text(code.replace(old, new), encoding="utf-8")
    error = cli("show", "tree.depth", "--type-folder", "question_types", "--set", "ask=smallest", status=1).stderr
    assert f"tree_depth.py, line {code.partition(old)[0].count(chr(10)) + 1}: " in error
    assert message in error


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('hint="How', r'hint="With $\theta$, how', "Write TeX in a raw string"),
        ("import quizgen as qg", "import quizgen as qg, _helper", "from ._helper import"),
        ("curves.sample(draw.rng", "curves.sample(np.random.default_rng()", "the same seed gave two questions"),
        ("fit, picture)", "fit, picture, stops=[-1])", "max_depth"),
        ("legend=marks.LEGENDS.data", 'legend=f"The {marks.LEGENDS.data}"', "Give it to a template as a value"),
        ('"setting": "Maximum depth $d$",', "", "there is no message 'setting'"),
    ],
)
def test_the_audit_names_a_newcomers_mistake(cli, old, new, message):
    cli("new", "tree.depth")
    path = Path("question_types/tree_depth.py")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    path.with_name("_helper.py").touch()
    assert message in cli("audit", "tree.depth", "--seeds", 1, "--type-folder", "question_types", status=1).output


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('return LADDER.read(shown, shown["ask"])', 'return "A"', "line 40: the check must return Seen"),
        ("rungs.table}", '"{{ unfilled }}"}', "would print as it is"),
    ],
)
def test_the_audit_names_a_mistake_in_a_type_without_messages(cli, old, new, message):
    code = (ROOT / "tests/stored/types-0.1/tree_depth.py").read_text(encoding="utf-8")
    Path("mine").mkdir()
    Path("mine/tree_depth.py").write_text(code.replace(old, new), encoding="utf-8")
    assert message in cli("audit", "tree.depth", "--seeds", 1, "--type-folder", "mine", status=1).output


def test_the_examples_pass_the_audit(cli):
    folder = ROOT / "docs/examples/question_types"
    assert "2 of 2 types" in cli("audit", "tree.depth", "tree.gini", "--seeds", 40, "--type-folder", folder).stdout


def test_an_option_may_be_a_fraction(cli):
    cli("new", "tree.depth")
    path = Path("question_types/tree_depth.py")
    code = path.read_text(encoding="utf-8").replace("*, ask", "*, rate: Literal[0.5, 1.0], ask")
    path.write_text(f"from typing import Literal\n{code}", encoding="utf-8")
    folder = ["--type-folder", "question_types"]
    assert (
        json.loads(cli("show", "tree.depth", "--set", "rate=0.5", "-f", "json", *folder).stdout)["options"]["rate"]
        == 0.5
    )
    cli("build", "-t", "tree.depth", "-f", "json", "-o", "out", *folder)
    cli("export", "out", "-f", "html")


def test_an_id_cannot_be_taken_twice(cli):
    cli("new", "tree.depth")
    Path("question_types/copy.py").write_bytes(Path("question_types/tree_depth.py").read_bytes())
    assert "is taken by" in cli("list", "--type-folder", "question_types", status=1).stderr
