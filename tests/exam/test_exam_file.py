import shutil
from functools import partial
from pathlib import Path

import matplotlib
import PIL.Image
import pytest
from exam_files import build_text
from support import QUICK_TYPE, ROOT, contents, page_texts

import quizgen as qg
from quizgen.exam.file.loading import load_plan
from quizgen.exam.plan import from_patterns
from quizgen.exam.scaffolding import ready_made
from quizgen.writers.lms.settings import time_limit

PCA = f'[[question]]\ntype = "{QUICK_TYPE}"\n'
OWN = '[[question]]\ntext = "Which?"\nkind = "single"\noptions = ["red", "green", "blue"]\nanswer = "green"\n'
EVERY_FORMAT = "pdf,solutions,html,json,moodle,canvas,qti21,anki"


@pytest.fixture
def build(tmp_path):
    return partial(build_text, tmp_path)


def handout(record):
    return " ".join(page_texts(min((record.folders[0] / "handout").iterdir())))


@pytest.mark.parametrize("name", ready_made())
def test_init_writes_an_exam_that_builds_as_it_is(cli, name):
    cli("init", "first", "--exam", name)
    cli("init", "second", "--exam", name)
    assert Path("first/exam.toml").read_bytes() != Path("second/exam.toml").read_bytes()
    assert "points, about" in cli("build", "first/exam.toml", "-f", "pdf").stdout
    assert "already exists" in cli("init", "first", status=1).stderr


@pytest.mark.parametrize("name", ready_made())
def test_a_ready_made_exam_fills_the_time_on_its_cover(name):
    """Whichever types its picks give."""
    for seed in range(12):
        exam = load_plan(ROOT / f"quizgen/exam/starters/{name}.toml", seed, 0, ()).exam
        assert 0.8 <= sum(slot.minutes for slot in exam.slots) / time_limit(exam) <= 1.05


@pytest.mark.parametrize("name", ["midterm", "weekly-quiz"])
def test_the_examples_build_in_every_format(tmp_path, name):
    files = contents(qg.build(ROOT / f"docs/examples/{name}.toml", formats=EVERY_FORMAT, output=tmp_path))
    expected = {"print.pdf", "questions.json", "lms/moodle.xml", "lms/canvas.zip", "lms/qti21.zip", "lms/practice.apkg"}
    assert expected <= set(files)


def test_the_sheet_shows_its_settings_labels_and_rules(build):
    record = build(
        'title = "Examen"\ncourse = "Apprentissage"\ndate = 2027-03-14\nduration = "2 h"\npaper = "Letter"\n'
        'instructions = "Sans **notes**."\n[scoring]\nrule = "all-or-nothing"\npenalty = 0.25\nfloor = "exam"\n'
        '[labels]\nname = "Nom"\npage = "Page {page} sur {pages}"\n'
        f'[[section]]\ntitle = "Partie A"\n[[section.question]]\ntype = "{QUICK_TYPE}"\n',
        "pdf",
    )
    for words in ("Examen", "Apprentissage", "2027-03-14", "2 h", "notes", "Nom", "Page 1 sur 1", "Partie A"):
        assert words in handout(record)
    assert all(rule in handout(record) for rule in ("entirely right", "costs 25%", "total cannot fall"))


def test_a_pick_is_made_once_and_never_repeats_a_type(build):
    pick = '[[question]]\npick = 1\nfrom = ["svr.what-changed", "gmm.covariance-type", "pca.explained-variance"]\n'
    for seed in range(3):
        papers = list(build(PCA + pick + pick, "html", versions=2, seed=seed).papers())
        (types,) = {tuple(question.type for question in paper.questions) for paper in papers}
        assert len(set(types)) == 3


def test_a_pick_can_be_limited_to_text_only_types(build):
    (paper,) = build("[[question]]\npick = 2\ntext_only = true\n").papers()
    assert [question.figure for question in paper.questions] == [None, None]


def test_a_redraw_changes_that_entry_alone(build):
    pick = '[[question]]\npick = 1\nfrom = "svr"\n'
    before, entry, picked = (
        next(build(text, "html").papers()).questions
        for text in (
            PCA + PCA + pick + OWN,
            PCA + "redraw = 1\n" + PCA + pick + OWN,
            PCA + PCA + pick + "redraw = 1\n" + OWN,
        )
    )
    assert [old != new for old, new in zip(before, entry, strict=True)] == [True, False, False, False]
    assert [old != new for old, new in zip(before, picked, strict=True)] == [False, False, True, False]


def test_a_question_can_be_the_same_for_everyone(build):
    first, second = build(PCA + PCA + "same_for_all = true\n", versions=2).papers()
    assert [one == other for one, other in zip(first.questions, second.questions, strict=True)] == [False, True]


@pytest.mark.parametrize(("points", "shares"), [(3, [1, 1, 1]), (5, [1.67, 1.66, 1.67]), (1, [0.33, 0.34, 0.33])])
def test_points_are_shared_among_the_parts(build, points, shares):
    entry = f'[[question]]\ntype = "svm.solve-by-hand"\noptions = {{ ask = "weights" }}\npoints = {points}\n'
    (paper,) = build(entry, "html").papers()
    assert [part.points for part in paper.questions[0].parts] == shares


def test_conventions_reach_the_stem(build):
    (paper,) = build('[conventions]\npenalty = "C/M"\n[[question]]\ntype = "svm.order-c"\n', "html").papers()
    assert r"\tfrac{C}{M}" in paper.questions[0].stem


def test_replaced_wording_keeps_the_numbers_and_the_key(build):
    (usual,) = next(build(PCA).papers()).questions
    wording = "wording.stem = 'Valeurs de {{ source }}: {{ eigenvalues | listing }}'\n"
    wording += "wording.parts = ['', 'Pour {{ target }}?']"
    (replaced,) = next(build(PCA + wording).papers()).questions
    assert replaced.stem.startswith("Valeurs de")
    assert replaced.parts[1].prompt.startswith("Pour")
    assert (replaced.key, replaced.parts[0].prompt) == (usual.key, usual.parts[0].prompt)


def test_shuffling_keeps_the_columns_and_the_right_option(build):
    papers = list(build("shuffle_questions = true\n" + OWN + PCA + OWN.replace("Which", "What"), versions=12).papers())
    assert {paper.slots for paper in papers} == {(0, 1, 2), (2, 1, 0)}
    answers = [paper.questions[0].parts[0].answer for paper in papers]
    assert {answer.key for answer in answers} == set("ABC")
    assert {answer.option(answer.key).text for answer in answers} == {"green"}


def test_without_shuffling_options_stay_as_written_but_an_order_is_not_given_away(build):
    order = '[[question]]\ntext = "Sort."\nkind = "ordering"\nanswer = ["a1", "b2", "c3", "d4", "e5", "f6"]\n'
    papers = list(build("shuffle_options = false\n" + OWN + order, versions=3).papers())
    ((single, ordering),) = {tuple(question.key[0] for question in paper.questions) for paper in papers}
    assert single == "B"
    assert ordering != "ABCDEF"


def test_own_questions_are_marked_as_unverified_and_carry_their_images(build, tmp_path):
    PIL.Image.new("RGB", (80, 40), "red").save(tmp_path / "my plot.jpg")
    record = build(OWN.replace("Which?", "![A plot](<my plot.jpg>)"), "solutions")
    (tmp_path / "my plot.jpg").unlink()
    files = contents(qg.export(tmp_path / "out", "html"))
    assert b'<img src="data:image/png' in next(data for name, data in files.items() if name.startswith("quiz/"))
    assert "not verified" in page_texts(min((tmp_path / "out/solutions").iterdir()))[0]
    assert next(record.papers()).questions[0].parts[0].basis == "instructor"


def test_an_own_font_is_embedded(build, tmp_path):
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSansMono.ttf"), tmp_path / "own.ttf")
    build('font = "own.ttf"\n' + PCA, "pdf")
    assert b"DejaVuSansMono" in (tmp_path / "out/print.pdf").read_bytes()


def test_a_file_from_notepad_reads_the_same(build):
    assert build("\ufeff" + (OWN + PCA).replace("\n", "\r\n")).index == build(OWN + PCA).index


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ('titel = "x"\n' + PCA, "line 1 (titel)", "Did you mean 'title'"),
        (PCA + PCA + "pionts = 2", "line 5 (question 2, pionts)", "Did you mean 'points'"),
        (PCA + "seed = 4", "line 3", "move it above"),
        (PCA + 'points = "two"', "line 3 (question 1, points)", "should be a number"),
        (PCA + "points = nan", "line 3", "finite"),
        ('paper = "a5"\n' + PCA, "line 1", "'a4' or 'letter'"),
        (PCA.replace("explained", "explaned"), "line 2 (question 1, type)", f"Did you mean '{QUICK_TYPE}'"),
        (PCA + 'options = { ask = "most" }', "line 3", "Choose from 'kept'"),
        (PCA + 'options = { aks = "kept" }', "line 3", "Did you mean 'ask'"),
        (PCA + 'kind = "open"', "line 3", "does not go with 'type'"),
        ('[[question]]\npick = 2\nfrom = "svm.order-c"', "line 2 (question 1, pick)", "Pick fewer"),
        ("[[section]]\n[[section.question]]\npoints = 1", "line 2 (section 1, question 1)", "exactly one of"),
        (PCA.replace("[[question]]", "[question]"), "line 1", "double brackets"),
        ('title = "Empty"', "exam.toml:", "no questions"),
        ("title = Midterm\n" + PCA, "line 1", "needs quotes"),
        (PCA + "count = 500\n" + PCA, "exam.toml:", "from 1 to 500"),
        ("format = 2\nnovelty = 1\n" + PCA, "line 1", "newer quizgen"),
        ('logo = "nowhere.png"\n' + PCA, "line 1 (logo)", "there is no file"),
        ('logo = "exam.toml"\n' + PCA, "line 1 (logo)", "Save it as PNG"),
        ('font = "exam.toml"\n' + PCA, "line 1 (font)", "TrueType"),
        ('title = "考试"\n' + PCA, "line 1 (title)", "U+8003"),
        ('[labels]\npage = "Seite {seite}"\n' + PCA, "line 2", "{page} and {pages}"),
        ('[labels]\nnmae = "Nom"\n' + PCA, "line 2", "Did you mean 'name'"),
        (OWN.replace("Which?", "![x](gone.png)"), "line 2 (question 1, text)", "there is no file"),
        (OWN.replace('"Which?"', r"'$\frac{1}{$'"), "line 2", "braces"),
        (OWN.replace('"Which?"', r"'$\sigmaa$'"), "line 2", "not a known command"),
        (OWN.replace('"Which?"', r"'Is $\sigma large?'"), "line 2", "between $ signs"),
        (OWN.replace("Which?", r"$\beta$"), "line 2", "single quotes"),
        (OWN.replace("Which?", r"$\theta$"), "line 2", "single quotes"),
        (OWN.replace("Which?", r"$\nu$"), "line 2", "single quotes"),
        (OWN.replace("Which?", r"$\sigma$"), "line 2", "single quotes"),
        (OWN.replace('answer = "green"', 'answer = "gren"'), "line 5", "Did you mean 'green'"),
        (OWN.replace('"blue"', '"red"'), "line 4", "appears twice"),
        (OWN.replace('"red"', '"C"').replace('answer = "green"', 'answer = "C"'), "line 5", "another's letter"),
        (OWN.replace('answer = "green"', ""), "line 1", "needs 'answer'"),
        (PCA + "wording = { stem = 'No numbers.' }", "line 3", "'eigenvalues' is given but never"),
        (PCA + "wording = { solution = '{{ totl }}' }", "line 3", "no value called 'totl'"),
        (PCA + "wording = { solution = '{{ zip.__class__.__mro__ }}' }", "line 3", "cannot be filled in"),
    ],
)
def test_mistakes_are_reported_with_place_and_fix_before_anything_is_written(build, tmp_path, text, place, advice):
    with pytest.raises(qg.QuizgenError) as caught:
        build(text)
    assert "exam.toml" in str(caught.value)
    assert place in str(caught.value)
    assert advice in str(caught.value)
    assert not (tmp_path / "out").exists()


def test_an_oversized_file_is_refused_unread(build):
    with pytest.raises(qg.QuizgenError, match="limit of 2 MB"):
        build("#" * 2_000_001)


@pytest.mark.parametrize(("seed", "count"), [(1, 1), (2, 3), (3, None)])
def test_the_sample_exam_opens_with_the_question_that_the_readme_shows(seed, count):
    slots = from_patterns((), [], count, seed).exam.slots
    assert (slots[0].type, slots[0].options["ask"]) == ("svm.kernel-width", "largest")
    assert len({slot.type.partition(".")[0] for slot in slots}) == len(slots) == (count or 10)


def test_the_two_penalties_and_the_two_labels_have_names_of_their_own(build):
    entry = '[[question]]\ntype = "logistic.cost"\n'
    record = build(f'[scoring]\ndeduction = 0.5\n[conventions]\nclass_labels = "0/1"\n{entry}')
    assert record.exam.sheet.scoring.penalty == 0.5
    assert record.exam.slots[0].options["labels"] == "0/1"
    assert build(f'[scoring]\npenalty = 0.5\n[conventions]\nlabels = "0/1"\n{entry}').exam == record.exam
    with pytest.raises(qg.QuizgenError, match=r"line 3.*'penalty' is another name for 'deduction'"):
        build(f"[scoring]\ndeduction = 0.5\npenalty = 0.25\n{entry}")


def test_a_closed_book_reaches_every_generated_question(build):
    assert build(f"closed_book = true\n{PCA}").exam.slots[0].options["closed_book"]


def test_the_manual_s_rewording_is_printed_and_keeps_the_key(build):
    manual = (ROOT / "docs/exam-file.md").read_text(encoding="utf-8").partition("## Rewording")[2]
    example = manual.partition("```toml\n")[2].partition("```")[0]
    example = example.replace("\n\n", '\noptions = { ask = "largest" }\n\n')
    (reworded,) = next(build(example).papers()).questions
    (original,) = next(build(example.partition("[question.wording")[0]).papers()).questions
    assert reworded.parts[0].prompt == "Which classifier has the **widest** kernel?"
    assert reworded.key == original.key


def test_the_words_that_describe_a_figure_are_labels(build):
    text = (
        '[labels]\nalt_panel = "Image {letter}"\n[[question]]\ntype = "svm.kernel-width"\noptions = { ask = "largest" }'
    )
    record = build(text, "html,json")
    for written in (next(record.folders[0].rglob("*.html")), record.folders[0] / "questions.json"):
        assert "Image A: " in written.read_text(encoding="utf-8")
