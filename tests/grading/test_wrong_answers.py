"""One misconception has one name on all papers, with or without ids in the record."""

import pytest

from quizgen.grading.wrong_answers import find_name, wrong_answers
from quizgen.model.answers import Choice, Numeric, Option, Slip, Unreadable


def number(*slips):
    return Numeric(0, 0, 0, tuple(Slip(place, *slip) for place, slip in enumerate(slips, start=1)))


def names(*answers):
    return [[wrong.name for wrong in paper] for paper in wrong_answers(dict(enumerate(answers))).values()]


def test_drawn_numbers_and_letters_do_not_split_a_slip():
    first, second = names(number(["Takes P and Q, at ${-1.5}$."]), number(["Takes A, B and R, at $12$."]))
    assert first == second


def test_two_slips_that_differ_only_in_a_number_stay_two():
    paper = number(["Divides by 2."], ["Divides by 4."])
    first, second = names(paper, number(["Divides by 4."]))
    assert first[0] != first[1] == second[0]
    assert find_name("by 4", wrong_answers({"": paper})) == first[1]
    with pytest.raises(Unreadable, match="fits 2 slips"):
        find_name("divides", wrong_answers({"": paper}))


def test_options_without_reasons_are_told_apart_by_their_text():
    options = (Option("0.1"), Option("0.2"), Option("0.3"))
    first, second = names(Choice(options, "A"), Choice(options[::-1], "C"))
    assert len(set(first)) == 2
    assert first == second[::-1]


def test_ids_join_different_wordings_and_papers_from_before_the_ids():
    old = number(["Too large by 3."])
    papers = [old, number(["Too large by 5.", "scale"]), number(["Zu klein.", "scale"])]
    assert names(*papers) == [["scale"]] * 3
    [[earlier_name]] = names(old)
    assert find_name(earlier_name, wrong_answers(dict(enumerate(papers)))) == "scale"
