from itertools import combinations
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._linear_models import across, exact_score, spaced
from question_templates._ml.linear_classifiers import Line, one_versus_all
from quizgen.kit import contours, datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import nearest_distances

STEM = r"""
A one-vs-all classifier for {{ classes }} classes consists of linear SVMs $f_k(\mathbf{x}) = w_1 x_1 + w_2 x_2 + b$,
each trained with $y = +1$ for one class and $y = -1$ for all the others.
{% if ask == "match" %}The figure shows the training data. The table lists the models in no particular order.
{% else %}Model $f_k$ belongs to class $k$, and the scores are used as they are, without rescaling. The figure shows the
lines $f_k = 0$, and two new points on grid crossings.
{% endif %}{{ models | table }}
"""
SOLUTION = r"""
{% if ask == "match" %}A model is positive on its own class and negative on the rest, so test it on one point from the
middle of each class.
{% else %}One-vs-all predicts the class with the largest score. That also settles the regions in which several models
claim a point, or none does.
{% endif %}{{ scores | table }}
"""
CLASSES = ("circles", "triangles", "squares", "diamonds")
VIEW = qg.View.squared((-5, 5), (-5, 5), 5.4)
CROSSINGS = datasets.crossings((-4, 4))
LEAD = 0.3


def how_many_models(extra: bool, count: int) -> qg.Ask:
    """Never one-vs-all alone: the stem shows its number of models."""
    pairs, less = count * (count - 1) // 2, count * extra
    slips = {
        "Counts every pair of classes twice.": 2 * pairs - less,
        "Also pairs each class with itself.": pairs + count - less,
        "Pairs each class with the next one only.": count - 1 - less,
    }
    if extra:
        question = "How many **more** binary SVMs does one-vs-one train than one-vs-all?"
        slips["Gives one-vs-all no model for the last class."] = pairs - count + 1
    else:
        question = "How many binary SVMs does **one-vs-one** train?"
        slips["Counts one model per class, as in one-vs-all."] = count
    return qg.numeric(
        "Another problem has {{ count }} classes. " + question,
        pairs - less,
        decimals=0,
        slips={why: slip for why, slip in slips.items() if slip > 0},
        explain=rf"One-vs-one trains a model for each pair of classes, ${count} \cdot {count - 1}/2 = {pairs}$ in all. "
        f"One-vs-all trains {count}.",
    )


def ambiguous_points(draw: qg.Draw, models: list[Line]) -> Floats:
    """Two crossings that the signs of the scores alone do not classify, with winners drawn in advance."""
    scores = np.column_stack([f(CROSSINGS) for f in models])
    ranked = np.sort(scores, axis=1)
    clear = (ranked[:, -1] - ranked[:, -2] > LEAD + 0.01) & (np.abs(scores).min(axis=1) > 0.15)
    usable, points = clear & ((scores > 0).sum(axis=1) != 1), np.full((1, 2), 99)
    for winner in [draw.key(range(len(models))) for _ in "PQ"]:
        spots = CROSSINGS[usable & (scores.argmax(axis=1) == winner) & (nearest_distances(CROSSINGS * 1.0, points) > 2)]
        qg.require(len(spots), "no ambiguous crossing has the wanted winner")
        points = np.vstack([points, draw.pick(spots)])
    return points[1:].astype(float)


def class_regions(models: list[Line]) -> list[qg.Mark]:
    grid = VIEW.grid(60)
    regions = _drawing.winning_regions(grid, np.stack([contours.evaluate(f, grid) for f in models], axis=2))
    return [
        qg.Region(region.paths, group=k, legend=f"class {k + 1}", reveal=True)
        for k, region in enumerate(regions)
        if isinstance(region, qg.Region)
    ]


@qg.question_type(
    "svm.one-vs-all",
    title="Several classes by one-vs-all",
    stem=STEM,
    solution=SOLUTION,
    hint="Put a point's coordinates into every model. What does a large positive score say about the point?",
    style="calculation",
    minutes=4,
)
def one_vs_all(draw: qg.Draw, *, ask: Literal["match", "predict"], classes: Literal[3, 4] = 3) -> qg.Draft:
    owners = draw.shuffled(range(classes))
    centres = datasets.polygon(draw.rng, classes, 4.8, 0.5) + draw.rng.uniform(-0.7, 0.7, 2)
    clouds = [datasets.disc(draw.rng, 9, c, draw.rng.uniform(0.8, 1.3, 2), draw.rng.uniform(0, 90)) for c in centres]
    xy, labels = spaced(datasets.labelled(draw.shuffled(clouds)), 0.4)
    fitted = one_versus_all(xy, labels)
    models = [fitted[owner].rounded(1) for owner in owners]
    symbols = [f"$f_{k + 1}$" for k in range(classes)]
    marks: list[qg.Mark] = [
        qg.Lines(across(VIEW, f), "thin", name=symbol, reveal=ask == "match")
        for f, symbol in zip(models, symbols, strict=True)
    ]
    if ask == "match":
        probes = np.array([xy[labels == label].mean(axis=0).round() + 0.0 for label in range(classes)])
        names = list(CLASSES[:classes])
        key = {symbol: CLASSES[owner] for symbol, owner in zip(symbols, owners, strict=True)}
        parts = [qg.matching("Which class has $y = +1$ in each model?", key, points=2)]
        marks += _drawing.classes(xy, labels)
    else:
        probes, names, parts = ambiguous_points(draw, models), ["P", "Q"], []
        for name, point in zip(names, probes, strict=True):
            own = {f"class {k + 1}": float(f(point)) for k, f in enumerate(models)}
            winner = max(own, key=own.__getitem__)
            options = {
                text: "" if text == winner else f"Its score, ${score:.1f}$, is below ${own[winner]:.1f}$."
                for text, score in own.items()
            }
            parts.append(qg.choice(f"Which class is predicted for {name}?", options, winner, shuffle=False))
        marks += [qg.Points(probes, "query", names=names), *class_regions(models)]
    count = draw.pick(range(5, 41))
    parts.append(how_many_models(draw.key([True, False]), count))
    table = [["Model", "$w_1$", "$w_2$", "$b$"], *([s, *f.w, f.b] for s, f in zip(symbols, models, strict=True))]
    scores = [
        [qg.text("{{ name }} ${{ x | vec }}$", name=name, x=x), *(round(float(f(x)), 1) + 0.0 for f in models)]
        for name, x in zip(names, probes, strict=True)
    ]
    figure = qg.Figure([qg.Panel(VIEW, marks)], "The input plane of a one-vs-all classifier, on squared paper.")
    return qg.Draft(
        parts, figure, given={"models": table, "count": count}, work={"scores": [["Point", *symbols], *scores]}
    )


@one_vs_all.verifier
def by_scores(shown: qg.Shown) -> list[qg.Finding]:
    models = {symbol: (w, b) for symbol, *w, b in shown["models"][1:]}
    findings: list[qg.Finding] = []
    if shown["ask"] == "match":
        owners, leads = {}, []
        for symbol, (w, b) in models.items():
            scores = {
                name: [exact_score(w, b, x) for x in shown.panel.points(group=group).tolist()]
                for group, name in enumerate(CLASSES[: len(models)])
            }
            owners[symbol] = max(scores, key=lambda name: min(scores[name]))
            leads += [min(scores.pop(owners[symbol])), -max(map(max, scores.values()))]
        findings.append(qg.Seen(owners, qg.Margin("score of a training point, on its own side", min(leads), LEAD)))
    for x in shown.panel.points("query").tolist():
        *_, second, top = sorted((exact_score(w, b, x), k) for k, (w, b) in enumerate(models.values(), start=1))
        findings.append(qg.Computed(f"class {top[1]}", qg.Margin("lead of the top score", top[0] - second[0], LEAD)))
    pairs = len(list(combinations(range(shown["count"]), 2)))
    return [*findings, qg.Computed(pairs - shown["count"] if "more" in shown.parts[-1].prompt else pairs)]
