from collections.abc import Sequence
from itertools import product
from statistics import mode
from typing import Any, Literal

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import quizgen as qg
from quizgen.kit import Ints

from . import _table_regression, _tables
from ._tables import NAMES, TRAINING, named, neighbourhoods, others

TEXT = qg.Messages(
    title="Nearest neighbours from a table of distances",
    stem="""The table gives the distances between {{ table | length - 2 }} points, and in its last row the class of each.

        {{ table | table }}""",
    hint="First cross out the columns of the points that may not be used as neighbours.",
    heading="**Class**",
    classify={
        "hold-out": r"Which test points does $\neighbours$-NN with $\neighbours = {{ k }}$ and an unweighted vote misclassify?",
        "leave-one-out": r"""$\neighbours$-NN with $\neighbours = {{ k }}$ and an unweighted vote is evaluated by leave-one-out
            cross-validation on all the points. Which of these points are misclassified?""",
    },
    method={
        "hold-out": """In the row of a test point, find the {{ k }} smallest distances to **training** points. Other test
            points have no vote, however near they are. Compare the majority class with the point's own.""",
        "leave-one-out": """In the row of a point, find the {{ k }} smallest distances, without the zero on the diagonal:
            the point that is left out cannot vote for itself. Compare the majority class with the point's own.""",
    },
    vote="""Its neighbours are {{ neighbours | listing }}, so class {{ predicted }} is predicted. Its own class is
        {{ actual }}.""",
)
# The points that are asked about come first.
CLASSIFIED = 4
LEFT_OUT_AMONG = 8
VOTERS = 3


def labels_with_errors(draw: qg.Draw, wrong: list[int], voters: Ints, mistaken: Sequence[Ints], count: int) -> Ints:
    """Classes under which exactly the `wrong` points are misclassified, but not with any `mistaken` set of voters."""
    labellings = np.array(list(product([0, 1], repeat=count)))
    wanted = np.isin(range(CLASSIFIED), wrong)

    def gives_the_key(neighbours: Ints) -> Any:
        predicted = labellings[:, neighbours].mean(axis=2) > 0.5
        return ((predicted != labellings[:, :CLASSIFIED]) == wanted).all(axis=1)

    is_fit = gives_the_key(voters) & ~np.any([gives_the_key(each) for each in mistaken], axis=0)
    is_fit &= labellings.sum(axis=1) == count // 2
    is_fit &= np.isin(labellings[:, :CLASSIFIED].sum(axis=1), [1, 2, 3])
    qg.require(is_fit.any(), "no classes give these errors")
    return np.asarray(draw.pick(labellings[is_fit]) + 1)


def classification(draw: qg.Draw, form: str, k: int) -> qg.Draft:
    is_split = form == "hold-out"
    count = CLASSIFIED + TRAINING if is_split else LEFT_OUT_AMONG
    wrong = draw.shuffled(range(CLASSIFIED))[: draw.per_entry([1, 2, 3])]
    distances = _tables.sample_distances(draw, count)
    pools = [list(range(CLASSIFIED, count)) if is_split else others(index, count) for index in range(CLASSIFIED)]
    voters = neighbourhoods(distances, pools, k)
    order = distances[:CLASSIFIED].argsort(axis=1, kind="stable")
    # The point itself votes, the farthest points vote, or the nearest decides alone.
    mistaken = [order[:, :k], order[:, -k:], voters[:, :1]]
    if is_split:
        mistaken.append(order[:, 1 : k + 1])  # other test points vote
    labels = labels_with_errors(draw, wrong, voters, mistaken, count)

    options = {}
    key = []
    for index, pool in enumerate(pools):
        model = KNeighborsClassifier(k, metric="precomputed").fit(distances[np.ix_(pool, pool)], labels[pool])
        [predicted] = model.predict(distances[np.ix_([index], pool)])
        options[NAMES[index]] = TEXT.vote(neighbours=named(voters[index]), predicted=predicted, actual=labels[index])
        if predicted != labels[index]:
            key.append(NAMES[index])
    prompt = TEXT.classify[form](k=k)
    method = TEXT.method[form](k=k)
    part = qg.multiple(prompt, options, key, explain=method, first_letter=NAMES[0], points=2, check=errors_by_sorting)
    given: dict[str, Any] = {"table": _tables.table(distances, TEXT.heading, labels)}
    if is_split:
        given["test"] = list(NAMES[:CLASSIFIED])
    return qg.Draft([part], given=given, stem=qg.paragraphs(TEXT.stem, _tables.TEXT.split if is_split else ""))


def errors_by_sorting(shown: qg.Shown) -> qg.Computed:
    rows = {name: _tables.read_row(shown, name) for name in shown.part.options}
    return qg.Computed([name for name, (own, near) in rows.items() if mode(label for _, label in near) != own])


@qg.question_type("knn.distance-table", TEXT, style="calculation", difficulty="easy", minutes=4, text_only=True)
def distance_table(draw: qg.Draw, *, ask: Literal["hold-out", "leave-one-out", "regression", "weighted"]) -> qg.Draft:
    if ask in ("regression", "weighted"):
        return _table_regression.draft(draw, ask, draw.per_entry([2, 3]))
    return classification(draw, ask, VOTERS)
