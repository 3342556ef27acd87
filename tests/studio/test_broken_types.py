"""A question type whose file has a fault, in the exam's folder or in an installed package."""

import pytest
from composers import EXAM, text_of, tree_of
from instructors import get

from quizgen.engine import listing

BROKEN = 'import no_such_library\n# question_type("plugin.other")\n'


@pytest.fixture
def package(monkeypatch, tmp_path):
    site = tmp_path / "site"
    for name, text in {
        "faulty_types/__init__.py": "",
        "faulty_types/other.py": BROKEN,
        "faulty-1.dist-info/METADATA": "Name: faulty\nVersion: 1\n",
        "faulty-1.dist-info/entry_points.txt": "[quizgen.types]\nfaulty = faulty_types\n",
    }.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    monkeypatch.syspath_prepend(site)
    listing.installed_folders.cache_clear()
    yield
    listing.installed_folders.cache_clear()


def test_the_catalogue_names_an_installed_one_that_the_exam_does_not_use(app, folder, package):
    (folder / "exam.toml").write_text(EXAM)
    page = get(app, "catalogue/")
    assert "plugin.other is broken, so it is not offered" in text_of(page, "page")
    assert "no_such_library" in page.text


def test_an_installed_one_on_the_exam_is_not_blamed_on_the_exam_file(app, folder, package):
    (folder / "exam.toml").write_text('[[question]]\ntype = "plugin.other"\n')
    said = text_of(get(app, "exam/"), "broken")
    assert "other.py, line 1" in said
    assert "start the studio again" in said
    assert "exam.toml" not in said


@pytest.mark.parametrize("faulty", ["other.py", "_shared.py"])
def test_the_page_follows_the_files_of_one_in_the_folder(app, folder, faulty):
    (folder / "exam.toml").write_text(f'type_folders = ["types"]\n{EXAM}')
    (folder / "types").mkdir()
    (folder / "types/other.py").write_text("from . import _shared\n")
    (folder / "types/_shared.py").write_text("")
    (folder / "types" / faulty).write_text(BROKEN)
    page = get(app, "exam/")
    assert "Open types/other.py in a text editor" in text_of(page, "broken")
    assert "exam.toml" not in text_of(page, "broken")

    shown = {"X-Revisions": tree_of(page).get_element_by_id("page").get("data-revisions")}
    assert not get(app, "status", headers=shown).json["is_stale"]
    (folder / "types" / faulty).write_text("")
    assert get(app, "status", headers=shown).json["is_stale"]
    assert "Midterm" in text_of(get(app, "exam/"), "page")
