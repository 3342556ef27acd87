"""Marking the reason for an answer, in a class with two languages."""

import html
import shutil

import pytest
from instructors import get
from marked_class import Class

import quizgen as qg

EXAM = 'seed = 5\nother_languages = ["de"]\n[[question]]\ntype = "evaluation.confusion"\njustify = true\n'
EXAM += 'options = { ask = "precision-recall" }\n[[question]]\ntype = "svm.order-c"\njustify = true'
ANN, JORG = range(2)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("reasons")
    (home / "exam.toml").write_text(EXAM, encoding="utf-8")
    (home / "roster.csv").write_text("Student ID,Name,Language\n101,Ann Lee,\n102,Jorg Roy,German\n", encoding="utf-8")
    qg.build(home / "exam.toml", roster=home / "roster.csv", formats="json", output=home / "exam", jobs=1)
    return home


@pytest.fixture
def course(built, app, folder):
    shutil.copytree(built, folder, dirs_exist_ok=True)
    return Class(app, folder / "exam")


def answer_shown(course, part):
    return course.text("by-hand", ANN, part=part).partition("Answer to (a): ")[2].partition(" Take the paper")[0]


def test_a_reason_is_shown_with_the_answer_that_it_is_for(course):
    assert answer_shown(course, "2b") == "(not entered or settled yet)"
    course.send("type", ANN, {"part-1a": "7.25", "finish": "yes"})
    assert answer_shown(course, "1c") == "7.25 (differs from the key)"
    assert answer_shown(course, "2b") == "(no answer)"

    key = course.column(ANN, "2a").answer.key
    shown = "-"
    for typed, remark in [(key.lower(), "agrees with"), (key[::-1], "differs from"), (f"_{key[1:]}", "differs from")]:
        course.send("type", ANN, {"part-2a": typed, "shown_part-2a": shown})
        shown = typed
        answer = answer_shown(course, "2b")
        assert answer.endswith(f"({remark} the key)")
        assert "".join(sign for sign in answer if sign in f"{key}_") == typed.upper()


def test_a_reason_s_rubric_is_shown_in_the_main_language(course):
    english, german = (course.column(paper, "2b").answer.rubric[0].comment for paper in (ANN, JORG))
    for text in (course.text("by-hand", JORG, part="2b"), course.text("type", JORG)):
        assert english in text
        assert german not in text


def test_a_rubric_that_is_in_use_leads_to_the_students_who_have_it(course, app):
    course.send("by-hand", JORG, {"toggle": "a"}, part="2b")
    course.send("by-hand", ANN, {"points": "1"}, part="2b")
    page = html.unescape(get(app, course.address("rubric", part="2b")).text)
    link = page.partition('">Jorg Roy</a>')[0].rpartition('href="')[2]
    assert app.test_client().get(link).text.count('aria-pressed="true"') == 1
    assert ">Ann Lee</a>" not in page
