"""The deck, through Anki's own importer."""

import json
import time

import attrs
import pytest
from export_support import export, unzipped, with_figure
from support import EVERY_KIND, QUICK_TYPE

import quizgen as qg
from quizgen.model.record import Record
from quizgen.writers.lms.anki import write_anki
from quizgen.writers.lms.pools import Pool

anki = pytest.importorskip("anki.collection", reason="Anki does not install on this Python")


@pytest.fixture
def imported(tmp_path):
    collection = anki.Collection(str(tmp_path / "collection.anki2"))

    def load(deck):
        (tmp_path / "deck.apkg").write_bytes(deck)
        request = anki.ImportAnkiPackageRequest(
            package_path=str(tmp_path / "deck.apkg"), options=anki.ImportAnkiPackageOptions()
        )
        collection.import_anki_package(request)
        return collection, [collection.get_card(card) for card in collection.find_cards("", order="c.id")]

    yield load
    collection.close()


def deck(*questions):
    def write(exam, pools, folder):
        named = [Pool(pool.name[3:], folder / pool.name) for pool in pools]
        for pool, [variant] in zip(named, pools, strict=True):
            pool.add(attrs.evolve(variant, name=pool.name))
        write_anki(exam.sheet, named, folder)

    return export(write, *questions)["lms/practice.apkg"]


def test_cards_show_every_kind_and_no_media_is_missing(imported):
    collection, (text, figure) = imported(deck(EVERY_KIND, with_figure()))
    assert all(words in text.question() for words in (r"\(k &lt; 3\)", "slack", "one", "Number?"))
    assert "The worked reasoning." not in text.question()
    assert all(words in text.answer() for words in ("The worked reasoning.", "Forgets to halve."))
    assert (figure.question().count("<img"), figure.answer().count("<img")) == (2, 4)  # a panel and a legend
    report = collection.media.check()
    assert (list(report.missing), list(report.unused)) == ([], [])


def test_a_corrected_deck_updates_its_notes(imported, monkeypatch):
    imported(deck(EVERY_KIND))
    later = time.time() + 5
    monkeypatch.setattr(time, "time", lambda: later)
    _, (card,) = imported(deck(attrs.evolve(EVERY_KIND, stem="Corrected.")))
    assert "Corrected." in card.question()


def test_the_deck_gives_away_nothing_of_the_exam(imported, tmp_path):
    (tmp_path / "exam.toml").write_text(
        f'seed = 918273645\n[[question]]\npick = 1\nfrom = ["{QUICK_TYPE}", "svr.what-changed"]\n'
        '[[question]]\ntype = "svm.solve-by-hand"\n[[question]]\ntext = "Secret essay"\nkind = "open"\n'
    )
    folder = qg.build(tmp_path / "exam.toml", versions=2, formats="anki,json", output=tmp_path / "out")
    apkg = (folder / "lms/practice.apkg").read_bytes()
    _, cards = imported(apkg)
    assert sorted(card.note().tags[0] for card in cards) == sorted(
        [QUICK_TYPE, "svr.what-changed", "svm.solve-by-hand"] * 2
    )
    everything = b"".join(unzipped(apkg).values())
    variants = json.loads((folder / "questions.json").read_bytes())["pools"][1]["variants"]
    codes = [listed.code for listed in Record.open(folder).index.papers]
    assert b"circles" in everything
    for secret in ["Secret essay", "918273645", *codes, *(variant["figure"]["alt"] for variant in variants)]:
        assert secret.encode() not in everything
    with pytest.raises(qg.QuizgenError, match="quizgen build -f anki"):
        qg.export(folder, "anki")
