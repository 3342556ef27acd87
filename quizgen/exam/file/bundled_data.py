"""The datasets that come with scikit-learn, as tables like any other."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import attrs

from quizgen.engine.own_data import DataKind
from quizgen.errors import QuizgenError, suggestion
from quizgen.exam.people.sheet import Sheet, squashed

if TYPE_CHECKING:
    from quizgen.exam.file.schema import DataTable


@attrs.frozen
class _Bundled:
    """`target` heads its own target. `measure` is the usual target of a regression, and `features` the usual ones."""

    target: str
    measure: str
    features: tuple[str, ...]
    classes: tuple[str, ...] = ()


_PETALS_AND_SEPALS = ("sepal length", "sepal width", "petal length", "petal width")
BUNDLED = {
    "iris": _Bundled("species", "petal width", _PETALS_AND_SEPALS, ("setosa", "versicolor", "virginica")),
    "wine": _Bundled(
        "cultivar",
        "total_phenols",
        ("alcohol", "malic_acid", "total_phenols", "flavanoids", "color_intensity", "hue", "proline"),
        ("cultivar 1", "cultivar 2", "cultivar 3"),
    ),
    "breast-cancer": _Bundled(
        "diagnosis",
        "mean concavity",
        ("mean radius", "mean texture", "mean smoothness", "mean compactness", "mean concavity", "mean symmetry"),
        ("malignant", "benign"),
    ),
    "diabetes": _Bundled("disease progression", "disease progression", ("age", "bmi", "bp", "s1", "s2", "s5")),
}
TITLES = [name.replace("-", " ") for name in BUNDLED]
_DIABETES_NAMES = {
    "age": "age (years)",
    "bmi": "body mass index",
    "bp": "blood pressure",
    "s1": "total cholesterol",
    "s2": "LDL cholesterol",
    "s3": "HDL cholesterol",
    "s4": "total over HDL cholesterol",
    "s5": "log triglycerides",
    "s6": "blood sugar",
}


def sheet_of(table: "DataTable", kind: DataKind) -> tuple[Sheet, "DataTable"]:
    """The table, and the entry's description of it with all that it leaves open filled in."""
    name = next((name for name in BUNDLED if squashed(name) == squashed(table.name)), None)
    if name is None:
        raise QuizgenError(
            f"no dataset {table.name!r} is bundled. {suggestion(table.name, BUNDLED)} "
            'For your own, write { file = "table.csv", features = ["x", "y"] }.'
        )
    bundled = BUNDLED[name]
    if kind == "classes" and not (bundled.classes or table.target):
        raise QuizgenError(f"this type needs classes, and {name} has none.")
    loaded = _load(name)
    targets = [bundled.classes[index] for index in loaded.target] if bundled.classes else loaded.target
    rows = [[*map(str, features), str(target)] for features, target in zip(loaded.data, targets, strict=True)]
    headings = [*map(str, loaded.feature_names), bundled.target]
    target = table.target or {"classes": bundled.target, "curve": bundled.measure, "points": ""}[kind]
    usual = [each for each in bundled.features if not squashed(target).startswith(squashed(each))]
    names = (_DIABETES_NAMES if name == "diabetes" else {}) | table.names
    filled = {"name": name.replace("-", " "), "target": target, "features": table.features or usual, "names": names}
    return Sheet(Path(name), list(enumerate([headings, *rows], start=1))), table.model_copy(update=filled)


@cache
def printed_names() -> list[str]:
    """Of the datasets, their columns and their classes."""
    names = list(TITLES)
    for name, bundled in BUNDLED.items():
        headings = [_DIABETES_NAMES.get(heading, heading) for heading in _load(name).feature_names]
        names += [heading.replace("_", " ") for heading in headings]
        names += bundled.classes or [bundled.target]
    return names


def _load(name: str) -> Any:
    from sklearn import datasets

    if name == "diabetes":
        return datasets.load_diabetes(scaled=False)
    return getattr(datasets, f"load_{name.replace('-', '_')}")()
