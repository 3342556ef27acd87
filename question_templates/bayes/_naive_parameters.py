"""How many free parameters a naive Bayes classifier has."""

from itertools import product

import quizgen as qg

TEXT = qg.Messages(
    "naive_parameters",
    ask={
        "categorical": """Another naive Bayes classifier has {{ classes }} classes and {{ features }} features, each with
            {{ levels }} possible values. How many free parameters does it have, priors included?""",
        "multinomial": """Another multinomial naive Bayes classifier has {{ classes }} classes and a vocabulary of
            {{ features }} words. How many free parameters does it have, priors included?""",
        "bernoulli": """Another Bernoulli naive Bayes classifier has {{ classes }} classes and a vocabulary of
            {{ features }} words. How many free parameters does it have, priors included?""",
        "gaussian": """Another Gaussian naive Bayes classifier has {{ classes }} classes and {{ features }} features, and
            shares nothing between classes. How many free parameters does it have, priors included?""",
    },
    per_class={
        "categorical": r"""A distribution over {{ levels }} values sums to 1, so it has {{ levels - 1 }} free parameters.
            Each class has one such distribution per feature, which makes ${{ features }} \cdot {{ levels - 1 }} = {{ own }}$ parameters.""",
        "multinomial": "Each class has one distribution over the words. It sums to 1, so it has ${{ own }}$ free parameters.",
        "bernoulli": "Each class has one probability of presence for every word, and these ${{ own }}$ need not sum to 1.",
        "gaussian": "Each class has a mean and a variance for every feature and no covariances, which makes ${{ own }}$ parameters.",
    },
    result=r"""The priors sum to 1, so the total is ${{ classes }} \cdot {{ own }} + {{ classes - 1 }} = {{ answer }}$.""",
    slip={
        "no_priors": r"Leaves out the priors: ${{ classes }} \cdot {{ own }} = {{ answer }}$.",
        "all_priors": r"Counts every prior, although the last follows from the others: ${{ classes }} \cdot {{ own }} + {{ classes }} = {{ answer }}$.",
        "one_class": "Lets all classes share their distributions: ${{ own }} + {{ classes - 1 }} = {{ answer }}$.",
        "constraint": "Counts every class-conditional probability, although each distribution sums to 1.",
        "covariances": "Gives each class a full covariance matrix, which is not naive.",
    },
)


def part(draw: qg.Draw, model: str) -> qg.Ask:
    classes = draw.pick([3, 4, 5, 6])
    levels = draw.pick([3, 4, 5])
    features = draw.pick(range(4, 13) if model in ("categorical", "gaussian") else range(20, 210, 10))
    # Per class: the free parameters, and what the model's own misconception counts.
    own, inflated = {
        "categorical": (features * (levels - 1), features * levels),
        "multinomial": (features - 1, features),
        "bernoulli": (features, 2 * features),
        "gaussian": (2 * features, features * (features + 3) // 2),
    }[model]
    text = TEXT.slip
    slips = {
        text.no_priors(own=own, classes=classes): classes * own,
        text.all_priors(own=own, classes=classes): classes * own + classes,
        text.one_class(own=own, classes=classes): own + classes - 1,
        text.covariances if model == "gaussian" else text.constraint: classes * inflated + classes - 1,
    }
    sizes = {"classes": classes, "features": features} | ({"levels": levels} if model == "categorical" else {})
    working = qg.sentences(TEXT.per_class[model](own=own, **sizes), TEXT.result(own=own, classes=classes))
    total = classes * own + classes - 1
    return qg.numeric(TEXT.ask[model](**sizes), total, decimals=0, slips=slips, explain=working, check=by_listing)


def by_listing(shown: qg.Shown) -> qg.Computed:
    """List every stored number by its distribution. Each discrete distribution loses one to its sum."""
    model = shown.part.prompt.name
    classes = shown["classes"]
    features = shown["features"]
    if model == "gaussian":
        return qg.Computed(len(list(product(range(classes), range(features), ("mean", "variance")))) + classes - 1)
    if model == "multinomial":
        sizes = [features]
    else:
        levels = shown["levels"] if model == "categorical" else 2
        sizes = [levels] * features
    distributions = [classes, *sizes * classes]
    return qg.Computed(sum(distributions) - len(distributions))
