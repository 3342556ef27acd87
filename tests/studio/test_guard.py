"""Who may talk to the studio, and which files it may touch."""

import subprocess
import sys
from urllib.request import urlopen

import pytest
from instructors import TOKEN, get, post

import quizgen as qg
from quizgen.studio.workspace import Workspace


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "studio.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://localhost:8642"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(app, headers):
    assert get(app).status_code == 200
    assert get(app, headers=headers).status_code == 403


def test_every_route_needs_the_token(app):
    for rule in app.url_map.iter_rules():
        for prefix in ("", "/wrong", f"/{TOKEN}x", "/é"):
            for method in ("GET", "POST"):
                assert app.test_client().open(prefix + rule.rule, method=method).status_code == 403


def test_no_path_leads_out_of_the_folder(folder):
    (folder.parent / "keys.txt").write_text("private")
    names = ["../keys.txt", str(folder.parent / "keys.txt"), "a\0b"]
    if sys.platform != "win32":
        (folder / "link").symlink_to(folder.parent)
        names.append("link/keys.txt")
    for name in names:
        with pytest.raises(qg.QuizgenError):
            Workspace(folder).inside(name)


def test_a_form_has_a_limit(app):
    response = post(app, "undo", {"description": "x" * 3_000_000})
    assert (response.status_code, response.json["message"]) == (413, "That is over the limit of 2 MB.")


def test_the_command_needs_no_scanner_makes_its_folder_and_prints_a_secret_loopback_address(tmp_path):
    without_the_extra_scan = (
        "import runpy, sys; sys.modules.update(cv2=None, pillow_heif=None, zxingcpp=None); "
        "runpy.run_module('quizgen', run_name='__main__')"
    )
    command = [sys.executable, "-c", without_the_extra_scan, "studio", tmp_path / "new", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            with urlopen(address) as response:
                assert "frame-ancestors" in response.headers["Content-Security-Policy"]
        finally:
            process.terminate()
    assert address.startswith("http://127.0.0.1:")
    assert len(address.split("/")[3]) >= 32
    assert (tmp_path / "new").is_dir()


def test_the_practice_server_has_nothing_of_the_studio(app):
    practice = qg.practice_app("svm.order-c")
    assert all(rule.methods <= {"GET", "HEAD", "OPTIONS"} for rule in practice.url_map.iter_rules())
    for rule in app.url_map.iter_rules():
        assert rule.rule == "/" or practice.test_client().get(rule.rule).status_code == 404
