"""What each topic is called, and the areas that keep a long list of topics short."""

from collections.abc import Iterable

import attrs


@attrs.frozen
class Topic:
    """`id` is the part of a type's id before the dot. `also` holds further words that a search should find."""

    id: str
    name: str
    also: str = ""


@attrs.frozen
class Area:
    name: str
    topics: tuple[Topic, ...]


AREAS = (
    Area(
        "Foundations and evaluation",
        (
            Topic("probability", "Probability", "likelihood, priors"),
            Topic("loss", "Losses"),
            Topic("gd", "Gradient descent", "optimisation"),
            Topic("regularisation", "Regularisation", "ridge, lasso, regularization"),
            Topic("evaluation", "Model evaluation"),
            Topic("pipeline", "Pipelines", "preprocessing, leakage"),
        ),
    ),
    Area(
        "Regression",
        (
            Topic("ols", "Least squares", "linear regression"),
            Topic("wls", "Weighted least squares"),
            Topic("lwr", "Locally weighted regression"),
            Topic("svr", "Support vector regression"),
            Topic("gmr", "Gaussian mixture regression"),
            Topic("gp", "Gaussian processes"),
        ),
    ),
    Area(
        "Classification",
        (
            Topic("knn", "k-NN", "nearest neighbours, nearest neighbors"),
            Topic("bayes", "Bayes classifiers"),
            Topic("linear", "Linear classifiers", "perceptron"),
            Topic("logistic", "Logistic regression"),
            Topic("softmax", "Softmax regression"),
            Topic("svm", "SVM", "support vector machines"),
            Topic("tree", "Decision trees"),
            Topic("ensemble", "Ensembles", "bagging, boosting, random forests"),
        ),
    ),
    Area(
        "Clustering and projections",
        (
            Topic("kmeans", "k-means"),
            Topic("soft-kmeans", "Soft k-means"),
            Topic("gmm", "Gaussian mixtures", "EM, expectation maximisation"),
            Topic("dbscan", "DBSCAN", "density"),
            Topic("clustering", "Clustering"),
            Topic("pca", "PCA", "principal component analysis, dimensionality reduction"),
            Topic("ica", "ICA", "independent component analysis"),
            Topic("lda", "LDA", "linear discriminant analysis, Fisher"),
        ),
    ),
    Area(
        "Networks and agents",
        (
            Topic("nn", "Neural networks", "MLP, backpropagation, deep learning"),
            Topic("cnn", "Convolutional networks", "deep learning"),
            Topic("attention", "Attention", "transformers, deep learning"),
            Topic("graphical", "Graphical models", "Bayesian networks, Markov"),
            Topic("rl", "Reinforcement learning"),
        ),
    ),
)
OTHER_AREA = "More topics"


def areas_of(topic_ids: Iterable[str]) -> list[Area]:
    """These topics by area. Unknown ones, from an instructor's own types, come last and are named after their ids."""
    wanted = set(topic_ids)
    areas = [Area(area.name, tuple(topic for topic in area.topics if topic.id in wanted)) for area in AREAS]
    unknown = wanted - {topic.id for area in areas for topic in area.topics}
    others = tuple(Topic(each, each.replace("-", " ").capitalize()) for each in sorted(unknown))
    return [area for area in [*areas, Area(OTHER_AREA, others)] if area.topics]
