import socket

import pytest
from support import QUICK_TYPE

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.explore import Slider
from quizgen.engine.generate import single_job

EXPLORABLE = (
    "svm.order-c svm.kernel-width svr.what-changed svr.order-c soft-kmeans.beta knn.order-k dbscan.eps lwr.width "
    "gmm.em-order gmm.covariance-type"
)


@pytest.fixture(scope="module")
def client():
    return qg.practice_app([QUICK_TYPE, "svm.order-c"]).test_client()


def test_a_question_is_a_function_of_its_type_and_seed(client):
    first, again, other = (client.get(f"/api/question/svm.order-c/{seed}") for seed in (1, 1, 2))
    assert first.json == again.json
    assert first.json["check"] != other.json["check"]
    assert f'"key": "{qg.generate("svm.order-c", seed=1).key[0]}"' in first.json["html"]
    assert "Set-Cookie" not in first.headers


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/api/question/svm.order-k/1", 404, "Did you mean 'svm.order-c'"),
        ("/api/question/svm.kernel-width/1", 404, "No question type"),
        (f"/api/question/{'x' * 5000}/1", 404, "No question type"),
        ("/api/question/svm.order-c/-1", 400, "whole number"),
        ("/api/explore/svm.order-c/1e9", 400, "whole number"),
        (f"/api/question/svm.order-c/{'9' * 5000}", 400, "15 digits"),
        ("/..%2Fpyproject.toml", 404, "not found"),
        ("/quiz.html", 404, "no such page"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_gets_a_4xx_with_a_short_message(client, path, status, message):
    response = client.get(path)
    assert response.status_code == status
    assert message in response.json["error"]
    assert len(response.data) < 400


def test_a_port_in_use_gets_a_clear_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert f"Port {port} is in use" in cli("practice", "--port", port, "--no-browser", status=1).stderr


@pytest.mark.parametrize("type_id", EXPLORABLE.split())
def test_sliders_refit_the_questions_own_data(type_id):
    def positions(panel):
        return sorted(xy for role in ("data", "faint", "noise") for xy in panel.points(role).tolist())

    job = single_job(registry.load().get(type_id), 1, {})
    question, sweeps = job.run(), job.sweeps()
    assert sweeps
    for sweep in sweeps:
        panels = list(sweep.stops.values())
        assert 6 <= len(panels) <= 11
        assert positions(panels[0]) in map(positions, question.figure.panels)
        assert all(positions(panel) == positions(panels[0]) for panel in panels)
        assert panels[0] != panels[len(panels) // 2] != panels[-1]


def test_exam_builds_pay_nothing_for_sliders(tmp_path, monkeypatch):
    monkeypatch.delattr(Slider, "sweep")
    assert (qg.build(types="svm.order-c", formats="html,anki", versions=1, output=tmp_path) / "quiz").is_dir()
