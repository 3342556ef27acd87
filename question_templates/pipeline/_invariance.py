"""A part on which methods care about the units of a feature."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from sklearn import (
    cluster,
    decomposition,
    discriminant_analysis,
    ensemble,
    linear_model,
    naive_bayes,
    neighbors,
    svm,
    tree,
)

import quizgen as qg
from quizgen.kit import classifiers

TEXT = qg.Messages(
    "scale_invariance",
    ask={
        "sensitive": """Suppose that nothing is standardised. One of several features is multiplied by {{ factor }} in the
            training and the test data, and a method is trained again to convergence, with the same settings and seed. For which
            methods **can** this change the results on the test data?""",
        "invariant": """Suppose that nothing is standardised. One of several features is multiplied by {{ factor }} in the
            training and the test data, and a method is trained again to convergence, with the same settings and seed. For which
            methods do the results on the test data **always stay the same**, apart from rounding?""",
    },
    method={
        "knn": r"$\neighbours$-NN with Euclidean distance",
        "rbf": "SVM with an RBF kernel",
        "svm": "Linear soft-margin SVM",
        "ridge": "Ridge regression",
        "lasso": "Lasso",
        "kmeans": r"$\clusters$-means clustering",
        "pca": "Projection onto the first principal component",
        "tree": "Decision tree",
        "forest": "Random forest",
        "stumps": "AdaBoost with decision stumps",
        "ols": "Ordinary least squares",
        "logistic": "Unpenalised logistic regression",
        "bayes": "Gaussian naive Bayes",
        "lda": "LDA classifier",
    },
    working="""The units matter where a method adds up different features in a distance or a variance, or their weights in a
        penalty. They do not where it only compares values of one feature, or where a free parameter can absorb the
        factor.""",
    why={
        "knn": "The feature now counts for more in the distance, so other points can be nearest.",
        "rbf": "The kernel depends on the Euclidean distance, in which the feature now counts for more.",
        "svm": "The margin is a Euclidean distance, so stretching one axis can make another boundary the best.",
        "ridge": "The feature now needs a smaller weight for the same effect, so the penalty holds it back less.",
        "lasso": "The feature now needs a smaller weight for the same effect, so the penalty holds it back less.",
        "kmeans": "Points go to the nearest centre, and the feature now counts for more in that distance.",
        "pca": "The feature's variance grows, so the first component turns towards it.",
        "tree": "A split depends only on the order of a feature's values, and its threshold scales along.",
        "forest": "Each of its trees splits by the order of a feature's values, which stays the same.",
        "stumps": "Each stump splits by the order of a feature's values, which stays the same.",
        "ols": "The feature's weight is divided by the same factor, at no cost.",
        "logistic": "The feature's weight is divided by the same factor, at no cost.",
        "bayes": "The feature's mean and standard deviation are multiplied by the same factor in every class, so the posteriors stay the same.",
        "lda": "The means and the covariance are rescaled with the feature, so the Mahalanobis distances stay the same.",
    },
)
# Each with the method that gives its results.
METHODS: dict[str, tuple[Callable[[], Any], str]] = {
    "knn": (lambda: neighbors.KNeighborsClassifier(3), "predict"),
    "rbf": (lambda: svm.SVC(gamma=0.5, max_iter=100_000), "predict"),
    "svm": (lambda: svm.SVC(kernel="linear", C=0.03, max_iter=100_000), "predict"),
    "ridge": (lambda: linear_model.Ridge(10), "predict"),
    "lasso": (lambda: linear_model.Lasso(0.1), "predict"),
    "kmeans": (lambda: cluster.KMeans(3, n_init=1, random_state=0), "predict"),
    "pca": (lambda: decomposition.PCA(1), "transform"),
    "tree": (lambda: tree.DecisionTreeClassifier(random_state=0), "predict"),
    "forest": (lambda: ensemble.RandomForestClassifier(3, random_state=0), "predict_proba"),
    "stumps": (lambda: ensemble.AdaBoostClassifier(n_estimators=3, random_state=0), "predict"),
    "ols": (linear_model.LinearRegression, "predict"),
    "logistic": (lambda: classifiers.unpenalised_logistic(1e-9, 1000), "predict_proba"),
    "bayes": (lambda: naive_bayes.GaussianNB(var_smoothing=0), "predict_proba"),
    "lda": (discriminant_analysis.LinearDiscriminantAnalysis, "predict_proba"),
}
# What theory says: these measure a distance or a variance, or penalise the weights.
SENSITIVE = ("knn", "rbf", "svm", "ridge", "lasso", "kmeans", "pca")
FACTORS = (10, 12, 24, 60, 100)
OPTIONS = 4


@cache
def is_sensitive(name: str, factor: int) -> bool:
    rng = np.random.default_rng(0)
    train, test = rng.normal(size=(2, 60, 2))
    labels = (train.sum(axis=1) + rng.normal(size=len(train)) > 0).astype(int)
    build, result = METHODS[name]
    before, after = (
        getattr(build().fit(train * units, labels), result)(test * units) for units in ([1, 1], [factor, 1])
    )
    return not np.allclose(before, after, atol=1e-3)


def part(draw: qg.Draw) -> qg.Ask:
    asked = draw.key(["sensitive", "invariant"])
    ticks = draw.per_entry([1, 2, 2, 3])
    factor = draw.key(FACTORS)
    key: list[str] = []
    others: list[str] = []
    for name in draw.shuffled(METHODS):
        if is_sensitive(name, factor) == (asked == "sensitive"):
            key.append(name)
        else:
            others.append(name)
        if len(key) >= ticks and len(others) >= OPTIONS - ticks:
            break
    options = {TEXT.method[name]: TEXT.why[name] for name in key[:ticks] + others[: OPTIONS - ticks]}
    prompt = TEXT.ask[asked](factor=factor)
    return qg.multiple(prompt, options, list(options)[:ticks], explain=TEXT.working, theory=True, check=by_theory)


def by_theory(shown: qg.Shown) -> qg.Computed:
    wanted = shown.part.prompt.name == "sensitive"
    return qg.Computed([option for option in shown.part.options if (option.name in SENSITIVE) == wanted])
