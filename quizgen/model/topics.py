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
class TopicArea:
    """`id` selects all its types, as a topic does."""

    id: str
    name: str
    topics: tuple[Topic, ...]


AREAS = (
    TopicArea(
        "foundations",
        "Foundations and evaluation",
        (
            Topic("probability", "Probability", "likelihood, priors"),
            Topic("loss", "Losses"),
            Topic("gd", "Gradient descent", "optimisation"),
            Topic("regularisation", "Regularisation", "ridge, lasso, regularization"),
            Topic("evaluation", "Model evaluation"),
            Topic("pipeline", "Pipelines", "preprocessing, leakage"),
            Topic("problem", "Long problems"),
        ),
    ),
    TopicArea(
        "regression",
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
    TopicArea(
        "classification",
        "Classification",
        (
            Topic("knn", "k-NN", "nearest neighbours, nearest neighbors"),
            Topic("bayes", "Bayes classifiers"),
            Topic("lda", "LDA", "linear discriminant analysis, Fisher"),
            Topic("linear", "Linear classifiers", "perceptron"),
            Topic("logistic", "Logistic regression"),
            Topic("softmax", "Softmax regression"),
            Topic("svm", "SVM", "support vector machines"),
            Topic("tree", "Decision trees"),
            Topic("ensemble", "Ensembles", "bagging, boosting, random forests"),
        ),
    ),
    TopicArea(
        "unsupervised",
        "Clustering and projections",
        (
            Topic("kmeans", "k-means"),
            Topic("soft-kmeans", "Soft k-means"),
            Topic("gmm", "Gaussian mixtures", "EM, expectation maximisation"),
            Topic("dbscan", "DBSCAN", "density"),
            Topic("clustering", "Clustering"),
            Topic("pca", "PCA", "principal component analysis, dimensionality reduction"),
            Topic("ica", "ICA", "independent component analysis"),
        ),
    ),
    TopicArea(
        "networks",
        "Neural networks",
        (
            Topic("nn", "Feed-forward networks", "MLP, neural networks, backpropagation, deep learning"),
            Topic("cnn", "Convolutional networks", "deep learning"),
            Topic("attention", "Attention", "transformers, deep learning"),
        ),
    ),
    TopicArea(
        "graphs",
        "Graphical models and agents",
        (
            Topic("graphical", "Graphical models", "Bayesian networks, hidden Markov models, HMM"),
            Topic("rl", "Reinforcement learning", "Markov decision processes, MDP, Q-learning"),
        ),
    ),
)
OTHER_AREA = "More topics"


def areas_of(topic_ids: Iterable[str]) -> list[TopicArea]:
    """These topics by area. Unknown ones, from an instructor's own types, come last and are named after their ids."""
    wanted = set(topic_ids)
    areas = [attrs.evolve(area, topics=tuple(each for each in area.topics if each.id in wanted)) for area in AREAS]
    unknown = wanted - {topic.id for area in areas for topic in area.topics}
    others = tuple(Topic(each, each.replace("-", " ").capitalize()) for each in sorted(unknown))
    return [area for area in [*areas, TopicArea("", OTHER_AREA, others)] if area.topics]


def by_area(type_ids: Iterable[str]) -> dict[TopicArea, list[str]]:
    """Within an area, the ids come topic by topic."""
    by_topic: dict[str, list[str]] = {}
    for type_id in type_ids:
        by_topic.setdefault(type_id.partition(".")[0], []).append(type_id)
    return {area: [each for topic in area.topics for each in by_topic[topic.id]] for area in areas_of(by_topic)}
