"""What students type, against exact arithmetic and against the page's JavaScript."""

import json
import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from fuzz_inputs import ANSWERS
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import ROOT

from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Option, Ordering, Unreadable
from quizgen.model.following import followed
from quizgen.numerics.rounding import half_up
from quizgen.writers.html import marking_data

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
# A number is these digits, shifted by its decimals.
digits = st.integers(-(10**12) + 1, 10**12 - 1)
decimals = st.integers(0, 10)
OPTIONS = tuple(map(Option, "pqrst"))


def shifted(whole, places):
    return Decimal(whole).scaleb(-places)


def credit(answer, text):
    try:
        return answer.credit(text)
    except Unreadable:
        return None


@seeded
@given(digits, decimals, st.integers(0, 2), st.integers(-3, 3))
@example(2**30, 0, 0, 1)
@example(3, 10, 0, -3)
def test_a_number_is_right_exactly_within_its_tolerance(key, places, tolerance, miss):
    answer = Numeric(float(shifted(key, places)), float(shifted(tolerance, places)), places)
    assert answer.credit(f"{shifted(key + miss, places):f}") == (abs(miss) <= tolerance)


@seeded
@given(digits, decimals, st.integers(0, 9))
@example(999_999_999_998, 0, 0)
def test_a_key_is_rounded_as_on_paper(key, places, further_digit):
    exact = shifted(10 * key + further_digit, places + 1)
    assert half_up(float(exact), places) == float(exact.quantize(shifted(1, places), ROUND_HALF_UP))


def test_a_key_that_was_held_down_is_refused_at_once():
    """A pattern that can split the digits in many ways would take hours."""
    assert credit(Numeric(1, 0, 0), "9" * 500_000 + "x") is None


def test_follow_through_does_not_forgive_the_last_digit_of_a_large_number():
    written = {"a": (Numeric(2**30, 0, 0), str(2**30))}
    assert followed(Numeric(2**31, 0, 0, follows="2 * a"), str(2**31 + 1), written) is None


@seeded
@given(st.integers(-99999, 99999), st.integers(0, 4), st.integers(1, 99), st.sampled_from(".,"), st.data())
def test_every_spelling_of_a_number_has_its_value_or_is_queried(whole, places, divisor, mark, data):
    number = shifted(whole, places)
    text, value = data.draw(
        st.sampled_from(
            [(f"{number:f}", number), (f"{number:+E}", number), (f"{number:f} / {divisor}", Fraction(number) / divisor)]
        )
    )
    text = text.replace(".", mark).replace("-", data.draw(st.sampled_from("-−")))
    answer = Numeric(1, 0, 2, unit="ms")
    if text == f"{number:f}".replace(".", ",").replace("-", text[0]) and places == 3 and abs(whole) >= 1000:
        assert credit(answer, text) is None  # 1,250 could be over a thousand
    else:
        assert answer.read(text + data.draw(st.sampled_from(["", " ", "ms", "\xa0ms"]))) == pytest.approx(float(value))


@seeded
@given(st.permutations("ABCDE"), st.lists(st.sampled_from("ABCDE_"), min_size=1, max_size=5), st.data())
def test_letters_earn_what_the_sheet_promises(shuffled, typed, data):
    text = data.draw(st.sampled_from(["", " ", ", ", " > ", ";"])).join(typed).lower()
    key = "".join(shuffled)
    letters = [letter for letter in typed if letter != "_"]
    in_place = sum(map(str.__eq__, typed, key))

    is_one_letter = len(typed) == len(letters) == 1
    assert credit(Choice(OPTIONS, key[0]), text) == (in_place if is_one_letter else None)
    worth = [1 / 2 if letter in key[:2] else -1 / 3 for letter in set(letters)]
    assert credit(Multiple(OPTIONS, key[:2]), text) == (None if "_" in typed else pytest.approx(max(0, sum(worth))))
    is_an_order = len(typed) == 5 and len(set(letters)) == len(letters)
    assert credit(Ordering(OPTIONS, key), text) == (in_place / 5 if is_an_order else None)
    assert credit(Matching(OPTIONS, key[:2], ("x", "y")), text) == (in_place / 2 if len(typed) == 2 else None)


def test_the_page_marks_random_responses_as_python_does(page):
    answers = [
        *(Choice(OPTIONS, "B"), Multiple(OPTIONS, "AC"), Ordering(OPTIONS[:3], "CAB")),
        *(Matching(OPTIONS, "DA", ("x", "y"), whole=whole) for whole in (False, True)),
        *(Numeric(1.25, 0.01, places, unit="%", decimal_mark=mark) for places in (0, 2, 3) for mark in ".,"),
        Numeric(9999999990, 0, 0),
    ]
    words = [word for word in ANSWERS if word != "\ufeff"]  # white space to JavaScript alone
    chance = random.Random(1)
    texts = sorted({"".join(chance.choices(words, k=chance.randint(1, 4))) for _ in range(3000)} | {"9999999991"})
    for name in ("scoring.js", "following.js"):
        page.add_script_tag(path=ROOT / "quizgen/writers/assets" / name)
    in_the_page = page.evaluate(
        "([answers, texts]) => JSON.stringify(texts.map(text => answers.map(answer => credit(answer, text))))",
        [list(map(marking_data, answers)), texts],
    )
    in_python = [[credit(answer, text) for answer in answers] for text in texts]
    assert dict(zip(texts, json.loads(in_the_page), strict=True)) == dict(zip(texts, in_python, strict=True))
    assert sum(any(credits) for credits in in_python) > 50
    assert page.evaluate("halfUp(999999999998, 0)") == 999_999_999_998
