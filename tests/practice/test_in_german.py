"""The practice app in another language."""

from accessibility import violations
from playwright.sync_api import expect
from students import SEED, answer, press
from support import QUICK_TYPE

import quizgen as qg


def test_the_site_is_german_throughout(tab, tmp_path):
    (tmp_path / "exam.toml").write_text(f'language = "de"\n[[question]]\ntype = "{QUICK_TYPE}"\n', encoding="utf-8")
    folder = qg.build(tmp_path / "exam.toml", versions=2, seed=SEED, formats="site", output=tmp_path / "exam")
    page = tab((folder / "site/index.html").as_uri())
    expect(page.locator("html")).to_have_attribute("lang", "de")
    expect(page.locator("h1")).to_have_text("Maschinelles Lernen: Übung")
    press(page, "Für mich auswählen")
    page.wait_for_selector("main:not([inert]) form")
    answer(page.locator("form"))
    press(page, "Prüfen")
    expect(page.locator(".verdict").first).to_contain_text("Richtig")
    assert " the " not in page.inner_text("body")
    assert violations(page) == []


def test_the_server_speaks_the_language_too():
    client = qg.practice_app(QUICK_TYPE, language="fr").test_client()
    assert "Examen blanc" in client.get("/catalogue.js").text
    assert "Solution détaillée" in client.get(f"/api/question/{QUICK_TYPE}/1").json["html"]
