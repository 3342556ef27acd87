from functools import partial
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import quizgen as qg
from quizgen.kit import datasets, kernels
from quizgen.numerics.arrays import Floats, Ints

STEM = """
{{ task }} is chosen by {{ folds }}-fold cross-validation on $M = {{ count }}$ samples. Each fold holds
{{ count // folds }} samples, and the table gives how many of them were misclassified when it was held out. The last
column gives the errors when a setting is trained and tested on all {{ count }} samples.
{{ table | table }}
"""
CHOICE = r"""
Every sample is held out once, so add each row's folds and divide by {{ count }}. The last column is training error: it
rewards memorising the data, and plays no part in the choice.
{{ totals | table }}
"""
SEARCH = r"""
Another study has {{ size }} samples and tries every combination of {{ grid[0] }} values of $C$ and {{ grid[1] }} kernel
widths for an SVM. It scores each by {{ "leave-one-out" if ask == "leave-one-out" else inner ~ "-fold" }}
cross-validation, and then trains the best once more on
{{ "all the samples given to the search" if ask == "nested" else "all the samples" }}.
{% if ask == "nested" %}This whole search is done inside each round of an outer {{ outer }}-fold cross-validation, and
nowhere else. {% endif %}How many SVMs are trained in all?
"""
FITS = r"""
Each of the ${{ grid[0] }} \cdot {{ grid[1] }} = {{ settings }}$ settings is trained once for each held-out
{{ "sample" if ask == "leave-one-out" else "fold" }}, and the winner once more:
${{ settings }} \cdot {{ rounds }} + 1 = {{ settings * rounds + 1 }}$.
{% if ask == "nested" %}The outer loop repeats this:
${{ outer }} \cdot {{ settings * rounds + 1 }} = {{ fits }}$.{% endif %}
"""


class Study(NamedTuple):
    task: str
    symbol: str
    values: tuple[float, ...]
    models: list[Any]
    data: datasets.Labelled


COUNT, LEAD = 120, 2
NEIGHBOURS = [(1, 7, 15, 45), (1, 7, 17, 41), (1, 7, 15, 35)]
WIDTHS = [(0.1, 0.5, 2.5, 12.5), (0.2, 1, 5, 25), (0.05, 0.3, 2, 10), (0.5, 2, 8, 32), (0.01, 0.05, 0.25, 1.25)]
# A pattern and its share of wrong labels: the coarser and noisier, the more neighbours suit it.
PATTERNS: list[tuple[datasets.Sampler, float]] = [
    (partial(datasets.spirals, noise=0.25), 0),
    (datasets.spirals, 0.1),
    (partial(datasets.moons, noise=0.3), 0.22),
    (partial(datasets.blobs, apart=2.5), 0.25),
]


def neighbours_study(draw: qg.Draw, winner: int) -> Study:
    values = draw.key(NEIGHBOURS)
    models = [KNeighborsClassifier(k, weights="uniform", algorithm="kd_tree", p=2) for k in values]
    sampler, wrong = PATTERNS[winner]
    points, labels = sampler(draw.rng, COUNT)
    data = points, np.where(draw.rng.random(COUNT) < wrong, 1 - labels, labels)
    return Study("The number of neighbours $K$ of a k-NN classifier", "K", values, models, data)


def width_study(draw: qg.Draw, winner: int) -> Study:
    values = draw.key(WIDTHS)
    models = [SVC(kernel="rbf", C=10, gamma=kernels.gamma(sigma), tol=1e-6) for sigma in values]
    points, labels = datasets.moons(draw.rng, COUNT, noise=0.6)
    # Scaling the data lets any width be the best, so that no value is a good guess in itself.
    data = np.round(points * values[winner] / 1.2, 4), labels
    return Study(r"The kernel width $\sigma$ of an RBF SVM", r"\sigma", values, models, data)


def held_out_errors(model: Any, points: Floats, labels: Ints, folds: int) -> list[int]:
    splits = KFold(folds, shuffle=True, random_state=0).split(points)
    return [
        int((model.fit(points[rest], labels[rest]).predict(points[out]) != labels[out]).sum()) for rest, out in splits
    ]


def number_of_fits(draw: qg.Draw, ask: str) -> tuple[qg.Ask, dict[str, Any], dict[str, Any]]:
    grid, inner = draw.rng.integers(3, 10, 2).tolist(), draw.pick([3, 4, 5, 10])
    size, outer = (
        draw.pick([30, 40, 50, 60, 80] if ask == "leave-one-out" else [300, 600, 900]),
        draw.pick(sorted({3, 5, 10} - {inner})),
    )
    settings, rounds = grid[0] * grid[1], size if ask == "leave-one-out" else inner
    repeats = outer if ask == "nested" else 1
    fits = repeats * (settings * rounds + 1)
    slips = {
        "Adds the numbers of values instead of multiplying them.": repeats * (sum(grid) * rounds + 1),
        "Trains each setting once, not once in each round.": repeats * (settings + 1),
        "Also trains every setting with nothing held out.": fits + repeats * settings,
        "Forgets to train the best setting once more.": fits - repeats,
    }
    given = {"grid": grid, "size": size, "inner": inner, "outer": outer}
    part = qg.numeric(SEARCH, fits, decimals=0, slips=slips, explain=FITS)
    return part, given, {"settings": settings, "rounds": rounds, "fits": fits}


@qg.question_type(
    "evaluation.cross-validation",
    title="Choosing a hyper-parameter by cross-validation",
    stem=STEM,
    hint="Which errors were made on samples that the model had not been trained on?",
    style="calculation",
    difficulty="easy",
    minutes=4,
    text_only=True,
)
def cross_validation(
    draw: qg.Draw, *, ask: Literal["grid", "leave-one-out", "nested"], folds: Literal[3, 4, 5] = 4
) -> qg.Draft:
    winner = draw.key(range(4))
    task, symbol, values, models, (points, labels) = draw.key([neighbours_study, width_study])(draw, winner)
    errors = np.array([held_out_errors(model, points, labels, folds) for model in models])
    totals = errors.sum(axis=1)
    qg.require(np.delete(totals, winner).min() >= totals[winner] + LEAD, "the intended value does not win clearly")
    qg.require((errors <= errors[winner]).sum() > folds, "the winner leads in every fold, so nothing needs adding")
    second, given, work = number_of_fits(draw, ask)

    table: list[list[Any]] = [[f"${symbol}$", *(f"Fold {n}" for n in range(1, folds + 1)), "No hold-out"]]
    for value, model, row in zip(values, models, errors.tolist(), strict=True):
        table.append([value, *row, int((model.fit(points, labels).predict(points) != labels).sum())])
    options = {
        f"${symbol} = {value}$": f"It makes {total} held-out errors, against {totals[winner]}."
        for value, total in zip(values, totals, strict=True)
    }
    key = list(options)[winner]
    prompt = "Which value does cross-validation choose?"
    work["totals"] = [
        [f"${symbol}$", *values],
        ["Held-out errors", *totals],
        ["Error rate", *(f"{total / COUNT:.1%}" for total in totals)],
    ]
    return qg.Draft(
        [qg.choice(prompt, options | {key: ""}, key, shuffle=False, explain=CHOICE), second],
        given=given | {"task": task, "count": COUNT, "table": table},
        work=work,
    )


@cross_validation.verifier
def by_adding_up(shown: qg.Shown) -> list[qg.Computed]:
    (least, value), (second, _), *_ = sorted((sum(row[1:-1]), row[0]) for row in shown["table"][1:])
    (option,) = (text for text in shown.parts[0].options if shown.numbers(text) == [value])
    held_out = range(shown["size" if shown["ask"] == "leave-one-out" else "inner"])
    search = [*product(*map(range, shown["grid"]), held_out), "the best setting, once more"]
    return [
        qg.Computed(option, qg.Margin("errors fewer than the runner-up", second - least, LEAD)),
        qg.Computed(len(search * shown["outer"] if shown["ask"] == "nested" else search)),
    ]
