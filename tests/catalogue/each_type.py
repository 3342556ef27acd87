"""For tests of every built-in type, in whatever file: one type after the other, on questions that are drawn once."""

from functools import lru_cache

import approved
import pytest

from quizgen.engine import registry

TYPE_IDS = list(registry.load().types)

# The scope makes pytest run all tests of one type together, while its questions and compiled templates are at hand.
every_type = pytest.mark.parametrize("type_id", TYPE_IDS, scope="session")


def type_of(type_id):
    return registry.load().get(type_id)


@lru_cache(maxsize=1)
def jobs_of(type_id):
    """The approved cases, drawn again."""
    _, cases = approved.stored(type_id)
    return [approved.job_for(type_of(type_id), case["options"], case["seed"]) for case in cases]


def one_question_of_each_form(type_id):
    by_form = {job.options.get("ask"): job for job in jobs_of(type_id)}
    forms = type_of(type_id).options.get("ask")
    return [by_form[form].run() for form in (forms.values if forms else [None])]
