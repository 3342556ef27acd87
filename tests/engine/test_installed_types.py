"""Types that another package offers through its entry point."""

from pathlib import Path

import pytest
from support import QUICK_TYPE

import quizgen as qg
from quizgen.engine import listing, registry

FAULTS = {
    "a missing library": "import no_such_library\n",
    "bad syntax": "def f(:\n",
    "two threads failing at once": "import sys; del sys.modules[__name__]; import no_such_library\n",
    "an exit": "raise SystemExit(3)\n",
}


@pytest.fixture
def package(cli, monkeypatch, tmp_path):
    """It has the types plugin.sound and plugin.other."""
    for type_id in ("plugin.sound", "plugin.other"):
        cli("new", type_id, "--type-folder", "course_types")
    Path("course-1.dist-info").mkdir()
    Path("course-1.dist-info/METADATA").write_text("Name: course\nVersion: 1\n")
    Path("course-1.dist-info/entry_points.txt").write_text("[quizgen.types]\ncourse = course_types\n")
    monkeypatch.syspath_prepend(tmp_path)
    listing.installed_folders.cache_clear()
    listing.report_broken.cache_clear()
    yield tmp_path / "course_types"
    listing.installed_folders.cache_clear()


def spoil(path, fault=FAULTS["a missing library"], type_id="plugin.other"):
    path.write_text(fault + path.read_text(encoding="utf-8").replace("plugin.other", type_id), encoding="utf-8")


def test_its_types_are_found(package):
    assert qg.generate("plugin.sound", seed=1).type == "plugin.sound"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_type_is_reported_once_and_the_others_work(cli, package, fault):
    spoil(package / "plugin_other.py", FAULTS[fault])
    said = cli("build", "-t", "plugin.sound", "-t", QUICK_TYPE, "-f", "json").output
    assert said.count("plugin_other.py, line 1") == 1
    assert "Mend or uninstall the package course_types" in said


def test_the_list_goes_on_without_it(cli, package, caplog):
    spoil(package / "plugin_other.py")
    listed = cli("list").stdout
    assert "plugin.sound" in listed
    assert "plugin.other" not in listed
    assert "no_such_library" in caplog.text


@pytest.mark.parametrize("pattern", ["plugin.other", "plugin", "*"])
def test_what_needs_it_stops_with_the_cause(cli, package, pattern):
    spoil(package / "plugin_other.py")
    said = cli("build", "-t", pattern, status=1).stderr
    assert "plugin.other is broken" in said
    assert "no_such_library" in said


def test_the_built_in_type_that_it_replaces_does_not_come_back(package):
    spoil(package / "plugin_other.py", type_id=QUICK_TYPE)
    with pytest.raises(qg.QuizgenError, match="is broken"):
        qg.generate(QUICK_TYPE)
    assert QUICK_TYPE not in registry.load().types


def test_an_id_in_a_constant_is_recognised_in_a_broken_file(package):
    (package / "plugin_other.py").write_text(f"import no_such_library\nID = '{QUICK_TYPE}'\n")
    with pytest.raises(qg.QuizgenError, match="is broken"):
        qg.generate(QUICK_TYPE)


def test_neither_of_two_types_with_one_id_is_used(package):
    spoil(package / "plugin_other.py", fault="", type_id="plugin.sound")
    with pytest.raises(qg.QuizgenError, match="is taken by"):
        qg.generate("plugin.sound")


def test_a_mended_copy_in_a_folder_stands_in(cli, package):
    spoil(package / "plugin_other.py")
    cli("new", "plugin.other", "--type-folder", "mended")
    assert qg.generate("plugin.other", seed=1, type_folders="mended").type == "plugin.other"


@pytest.mark.parametrize("module", ["gone", "gone.too"])
def test_an_entry_point_that_names_no_package(package, caplog, module):
    Path("course-1.dist-info/entry_points.txt").write_text(f"[quizgen.types]\ncourse = {module}\n")
    assert qg.generate(QUICK_TYPE, seed=1).type == QUICK_TYPE
    assert "entry point 'course' must name an installed package" in caplog.text
