"""k-means, the scores of clusterings and classifiers, and the conventions that their keys depend on."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, KFold, LeaveOneOut, cross_validate

from question_templates.evaluation.confusion import measures
from question_templates.evaluation.cross_validation import number_of_fits
from quizgen.engine.draw import Draw, Redraw


def accepted(sample, count):
    """What `sample` makes of the first seeds, without the draws that it rejects."""
    for seed in range(count):
        try:
            yield sample(Draw((seed,), 0))
        except Redraw:
            continue


def test_measures_of_a_confusion_matrix():
    cells = [6, 2, 4, 8]  # TP, FP, FN, TN
    found = measures(np.repeat([1, 0, 1, 0], cells), np.repeat([1, 1, 0, 0], cells))
    expected = {
        "precision": 0.75,
        "recall": 0.6,
        "false positive rate": 0.2,
        "error rate": 0.3,
        "F1 score": 2 / 3,
    }
    assert {name: found[name][0] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("ask", ["grid", "leave-one-out", "nested"])
def test_the_number_of_fits_is_what_a_real_search_makes(ask, monkeypatch):
    part, given, _ = min(accepted(lambda draw: number_of_fits(draw, ask), 100), key=lambda found: found[0].answer.value)
    fits = []
    monkeypatch.setattr(DummyClassifier, "fit", lambda model, *_: fits.append(model))
    grid = {"constant": range(given["grid"][0]), "random_state": range(given["grid"][1])}
    inner = LeaveOneOut() if ask == "leave-one-out" else KFold(given["inner"])
    search = GridSearchCV(DummyClassifier(), grid, cv=inner, scoring=lambda *_: 0.0)
    data = np.zeros((given["size"], 1)), np.arange(given["size"]) % 2
    if ask == "nested":
        cross_validate(search, *data, cv=KFold(given["outer"]))
    else:
        search.fit(*data)
    assert len(fits) == part.answer.value
