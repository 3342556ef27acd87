"""Every built-in type under each textbook's notation, and the kernel types under γ."""

import re

import approved
import numpy as np
import pytest
from each_type import every_type, type_of
from frozen import ids_in, messages_of

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.generate import Job
from quizgen.engine.inventory import forms_of
from quizgen.engine.lookup import ORIGINAL, Lookup
from quizgen.engine.notation.choices import PRESETS, notation_of
from quizgen.engine.notation.repertoire import repertoire, without_placeholders
from quizgen.engine.notation.setting import Notation
from quizgen.engine.notation.usage import Usage
from quizgen.engine.symbols import AS_MACROS, SYMBOLS
from quizgen.engine.tex_letters import letters_in
from quizgen.engine.texts import all_texts
from quizgen.engine.voice import Voice
from quizgen.kit import cues
from quizgen.kit.conventions import Rbf, gamma

TYPES = registry.load().select([])
KERNEL_TYPES = [each for each in TYPES if "rbf" in each.conventions]
# Their Gaussians are densities, noise or windows.
OTHER_SIGMAS = ("bayes.", "ensemble.", "gmm.", "lda.", "lwr.", "nn.", "probability.")


def by_id(question_type):
    return question_type.id


@every_type
def test_the_search_of_its_code_finds_every_message_that_was_ever_drawn(type_id):
    question_type = type_of(type_id)
    messages = messages_of(question_type)
    drawn = {without_placeholders(messages[id].template) for id in ids_in(approved.stored(type_id)[1])}
    assert drawn <= set(repertoire(question_type))


@every_type
def test_no_preset_clashes_or_leaves_a_default_symbol_in_any_form(type_id, monkeypatch):
    question_type = type_of(type_id)
    monkeypatch.setattr(approved, "ORIGINAL", Lookup(symbols=AS_MACROS))
    page = approved.page(question_type, approved.stored(type_id)[1]).partition("## Other messages")[0]
    printed = Usage.of_texts([page]).macros.keys()
    for preset in PRESETS:
        changed = notation_of(preset)
        notation = Notation(question_type, SYMBOLS | changed)
        notation.check_type()
        assert printed & changed.keys() <= notation.changed.keys()
        in_use = {letter for macro in printed for letter in letters_in(notation.symbols[macro])}
        retired = {letter for macro in changed for letter in letters_in(SYMBOLS[macro])} - in_use
        letters = Usage.of_texts([notation.rewriter().asking(page)]).letters
        assert not (retired - set(notation.fallbacks.values())) & letters.keys()


@every_type
def test_no_panel_point_or_option_has_the_capital_of_a_preset(type_id):
    """D is the one that the usual letters reach."""
    question_type = type_of(type_id)
    voice = Voice(symbols=SYMBOLS | notation_of("", {"dimensions": "D"}))
    capitals = Notation(question_type, voice.symbols).letters
    for options in forms_of(question_type) if capitals else ():
        question = Job(question_type, options, (1,), voice=voice).run()
        lettered = [getattr(part.answer, "letters", "") for part in question.parts]
        assert capitals.isdisjoint([*"".join(lettered), *(question.figure.labelled() if question.figure else ())])


def test_panels_that_make_way_keep_their_pictures_and_their_key():
    question_type = registry.load().get("knn.dimensionality")
    options = {"ask": "increasing", "panels": 4}
    usual = Job(question_type, options, (1,)).run()
    moved = Job(question_type, options, (1,), voice=Voice(symbols=SYMBOLS | notation_of("bishop"))).run()
    assert list(moved.figure.labelled()) == list("PQRS")
    assert moved.key[0] == usual.key[0].translate(str.maketrans("ABCD", "PQRS"))


def test_every_type_that_prints_a_kernel_width_follows_the_convention():
    printing = [each for each in TYPES if r"\sigma" in (approved.FOLDER / f"{each.id}.md").read_text("utf-8")]
    unconverted = [each.id for each in printing if each not in KERNEL_TYPES and not each.id.startswith(OTHER_SIGMAS)]
    assert unconverted == []


@pytest.mark.parametrize("question_type", KERNEL_TYPES, ids=by_id)
def test_no_form_has_a_sigma_or_a_long_number_under_gamma(question_type):
    with_gamma = 0
    usual = next(forms_of(question_type)) | {"rbf": "gamma", "sketch": question_type.has_sketch}
    for ask in question_type.options["ask"].values:
        job = Job(question_type, usual | {"ask": ask}, (2,))
        text = " ".join([*all_texts(job.run()), *(ORIGINAL.fill(slider.name) for slider in job.sliders)])
        assert not re.search(r"\\sigma(?!_[fn])|\\ell(?!\})", text)
        for value in re.findall(r"\\gamma = ([\d.]+)", text):
            assert len(value.replace(".", "").strip("0")) <= 2
        with_gamma += r"\gamma" in text
    assert with_gamma


def test_the_largest_gamma_is_the_panel_that_bends_most_and_the_largest_sigma_the_one_that_bends_least():
    for rbf, extreme in [("gamma", max), ("sigma", min)]:
        question = qg.generate("svm.kernel-width", seed=3, ask="largest", rbf=rbf)
        panels = question.figure.unsolved().labelled()
        assert question.key[0] == extreme(panels, key=lambda letter: cues.bending(panels[letter]))


def test_a_change_of_width_reads_the_other_way_in_gamma():
    for rbf, direction in [("gamma", "decreased"), ("sigma", "increased")]:
        questions = (qg.generate("svr.what-changed", seed=seed, ask="tube", rbf=rbf) for seed in range(12))
        smoothed = 0
        for question in questions:
            before, after = map(cues.bending, question.figure.unsolved().panels)
            answer = question.parts[0].answer
            if after < before / 2:
                assert answer.option(answer.key).text == rf"$\{rbf}$ was {direction}."
                smoothed += 1
        assert smoothed


@pytest.mark.parametrize("sigma", np.geomspace(0.03, 30, 9))
def test_the_printed_gamma_is_near_the_width_and_is_exactly_what_is_fitted(sigma):
    stated = Rbf.GAMMA.stated(sigma)
    fitted = Rbf.GAMMA.sigma(stated)
    assert fitted == pytest.approx(sigma, rel=0.11)
    assert gamma(fitted) == pytest.approx(stated)
    assert Rbf.GAMMA.kernel(sigma, stated) == pytest.approx(Rbf.SIGMA.kernel(sigma, fitted))
