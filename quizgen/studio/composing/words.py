"""What the keys and values of an exam file are called on a page."""

import tomllib
from pathlib import Path

from quizgen.model.question import OptionValue
from quizgen.model.topics import areas_of

STYLES = {"figure": "Reading a figure", "calculation": "Calculation", "concept": "Concept"}
DIFFICULTIES = {"easy": "Easy", "medium": "Medium", "hard": "Hard"}
KINDS = {
    "single": "One right option",
    "multiple": "Several right options",
    "ordering": "Put in order",
    "matching": "Match pairs",
    "numeric": "A number",
    "table": "A table of numbers",
    "open": "Written answer",
}
REMARKS = {
    "justify": "with a reason",
    "sketch": "with a sketch",
    "same_for_all": "same for all",
    "wording": "reworded",
    "drop": "parts left out",
    "data": "your data",
    "variables": "own numbers on each paper",
}
OTHER_KEYS = {
    "wording": "Your own wording",
    "drop": "Parts left out",  # only of a type that cannot be drawn
    "data": "Your own data",
    "slips": "Known mistakes",
    "options": "Further options",
    "labels": "Reworded fixed words",
    "font": "Font",
    "translations": "Folder of your translations",
    "type_folders": "Folders of your own question types",
}
_FORMS_BY_TYPE: dict[str, dict[str, str]] = tomllib.loads(
    Path(__file__).with_name("form_names.toml").read_text(encoding="utf-8")
)
# Forms that mean the same in every type.
_FORMS = {
    "increasing": "Put in increasing order",
    "decreasing": "Put in decreasing order",
    "largest": "Find the largest",
    "smallest": "Find the smallest",
    "match": "Match them up",
    "own-data": "Each panel has its own data",
    "pick": "Pick one",
    "identify": "Identify one",
    "remedy": "Choose the remedy",
}
_OPTIONS = {
    "panels": "Number of panels",
    "points": "Number of data points",
    "samples": "Number of samples",
    "clusters": "Number of clusters",
    "components": "Number of components",
    "classes": "Number of classes",
    "dimensions": "Number of dimensions",
    "neighbours": "Number of neighbours",
    "iterations": "Number of iterations",
    "folds": "Number of folds",
    "units": "Number of hidden units",
    "projects": "Number of projects described",
    "metric": "Distance",
    "mask": "Attention mask",
    "model": "Regression model",
    "margin": "Kind of margin",
    "data": "Data given as",
    "total": "Loss over the samples",
    "scale": "Scaling of the squared error",
    "coefficient": "Weight of a weak learner",
    "family": "Distribution",
    "order": "Order of the eigenvalues",
    "setting": "Setting that varies",
    "bias": "With a bias term",
    "draw_tube": "Draw the tube",
    "support_vectors": "Mark the support vectors",
    "penalty": "Soft-margin penalty",
    "distance": "Exponent in soft k-means",
    "divisor": "Covariance divides by",
    "rbf": "RBF parameter",
    "labels": "Class labels",
}
# By option, since "plain" or "sum" means something else under another name.
_VALUES = {
    "rbf": {"sigma": "A width σ", "gamma": "γ, as in scikit-learn"},
    "penalty": {"C": "C times the sum of slacks", "C/M": "C times the mean slack"},
    "divisor": {"M": "The number of samples", "M-1": "The number of samples less 1"},
    "distance": {
        "squared": "Squared distance",
        "halved": "Half the squared distance",
        "plain": "Plain distance",
    },
    "labels": {"-1/+1": "−1 and +1", "0/1": "0 and 1"},
    "coefficient": {"half-log": "Half the log-odds", "log": "The log-odds"},
    "kernel": {"rbf": "RBF"},
    "activation": {"relu": "ReLU", "tanh": "tanh"},
    "criterion": {"gini": "Gini impurity", "error": "Misclassification rate"},
    "scale": {"sum": "The sum", "half": "Half the sum", "mean": "The mean"},
    "setting": {"depth": "Greatest depth", "leaf-size": "Fewest samples in a leaf"},
}


def form(type_id: str, value: OptionValue) -> str:
    names = _FORMS | _FORMS_BY_TYPE.get(type_id, {})
    return names.get(str(value)) or _spelt_out(str(value))


def option(name: str) -> str:
    return _OPTIONS.get(name) or _spelt_out(name)


def option_value(name: str, value: OptionValue) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, str):
        return _VALUES.get(name, {}).get(value) or _spelt_out(value)
    return str(value)


def topic(topic_id: str) -> str:
    return areas_of([topic_id])[0].topics[0].name


def _spelt_out(name: str) -> str:
    spaced = name.replace("-", " ").replace("_", " ")
    return spaced[:1].upper() + spaced[1:]
