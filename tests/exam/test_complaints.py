"""Mistakes in an exam file are explained in plain words, never in a library's."""

import re

import pytest
from exam_files import build_text, own_question
from support import QUICK_TYPE

import quizgen as qg
from quizgen.exam.file.schema import ExamFile, QuestionTable

TYPE = f'[[question]]\ntype = "{QUICK_TYPE}"\n'
JARGON = re.compile(r"Input|String|List|Value|valid|instance|pattern|Expected|Invalid|statement|Table|True|False|None")
ODD_VALUES = ["-1", "1e30", "true", '"?"', f'"{"x" * 301}"', "[]", "[[1]]", "{ a = 1 }", "12:30:00", "nan"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title = 'Bayes' rule'\n", "line 1: something follows the value"),
        ('title = "One\nTwo"\n', "line 1: a quote is not closed"),
        ("title = '''One\n", "at its end: a quote is not closed"),
        ("title = “Midterm”\n", "line 1: text needs quotes, and straight ones"),
        ('title = "One"\ntitle = "Two"\n', "line 2: this key is set twice"),
        ('title = "One\x0bTwo"\n', "line 1: the line holds an invisible control character"),
        ("[[question]\n", "line 1: a table's name needs its closing brackets"),
        ("Midterm exam\n", "line 1: a line must read key = value"),
        ('type_folders = ["a" "b"]\n', "line 1: a list needs commas"),
        ("[scoring]\n[scoring]\n", "line 2: this table or key is given twice"),
        (f"seed = {'1' * 5000}\n", "a number has thousands of digits"),
        ('language = "German"\n', 'it should be a language tag such as "en"'),
        (f'title = "{"x" * 301}"\n', "over the limit of 300 characters"),
        ("id_digits = 31\n", "it should be at most 30, not 31"),
        (own_question("Sort.", "ordering", answer=["a", "b"], ends=["x"]), "too few entries. Give at least 2"),
        (TYPE + "wording.stem = '$\\frac{{a}}{{b + }}$'\n", "line 1 of the text has a broken placeholder"),
        (TYPE + "wording.stem = '{{ eigenvalues }}'\n", "Lists need a filter"),
    ],
)
def test_a_mistake_is_explained(tmp_path, text, expected):
    with pytest.raises(qg.QuizgenError, match=re.escape(expected)):
        build_text(tmp_path, text + TYPE)


@pytest.mark.parametrize("table", [ExamFile, QuestionTable])
def test_no_wrong_value_of_any_key_brings_out_a_validators_words(tmp_path, table):
    messages = []
    for key in (field.alias or name for name, field in table.model_fields.items()):
        for value in ODD_VALUES:
            setting = f"{key} = {value}\n"
            # The second entry is always wrong, so that nothing is ever built.
            first = f"{setting}[[section]]" if table is ExamFile else f"[[question]]\n{setting}[[question]]"
            with pytest.raises(qg.QuizgenError) as caught:
                build_text(tmp_path, first)
            messages.append(str(caught.value).removeprefix(str(tmp_path)))
    assert [message for message in messages if JARGON.search(message) or "cannot be used here" in message] == []
