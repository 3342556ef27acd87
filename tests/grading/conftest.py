import shutil

import marked_exam
import pytest


@pytest.fixture(scope="session")
def blank_midterm(tmp_path_factory):
    return marked_exam.build(tmp_path_factory.mktemp("midterm"))


@pytest.fixture
def midterm(blank_midterm, tmp_path):
    return shutil.copytree(blank_midterm, tmp_path / "midterm")
