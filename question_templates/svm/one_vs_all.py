from collections.abc import Iterable
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, classifiers, contours, datasets, geometry, marks, rounding
from quizgen.kit.answers import require_fraction
from quizgen.kit.classifiers import Score
from quizgen.kit.datasets import Labelled

TEXT = qg.Messages(
    title="Several classes by one-vs-all",
    stem=r"""
        A one-vs-all classifier for {{ classes }} classes consists of linear SVMs
        $f_k(\mathbf{x}) = \weight_1 x_1 + \weight_2 x_2 + \offset$.
    """,
    hint="Put a point's coordinates into every model. What does the sign of a score say about it, and what its size?",
    alt="The input plane of a one-vs-all classifier, on squared paper.",
    model="$f_{{ number }}$",
    position="${{ x | vec }}$",
    heading={"model": "Model", "point": "Point", "class": "Class"},
    shape={0: "circles", 1: "triangles", 2: "squares", 3: "diamonds"},
    match={
        "stem": """
            The figure shows the training data, and the table lists the models in no particular order.

            {{ models | table }}
        """,
        "ask": "Match each model to the class for which it was trained.",
        "working": r"""
            Each model is trained with $y = +1$ for its own class and $y = -1$ for all the others. So take a point from
            the middle of each class, and see which model gives it a positive score.

            {{ scores | table }}
        """,
    },
    predict={
        "stem": """
            Model $f_k$ was trained for class $k$, and the scores are used without rescaling. The figure shows the lines
            $f_k = 0$, and two new points with integer coordinates.

            {{ models | table }}
        """,
        "ask": "Which class is predicted for {{ point }}?",
        "claimed": "Several models give this point a positive score, so the signs do not decide.",
        "unclaimed": "No model gives this point a positive score, so the signs do not decide.",
        "working": """
            One-vs-all takes the class with the highest score, sign included.

            {{ own_scores | table }}
        """,
        "lower": "Its score is lower: ${{ score }} < {{ top }}$.",
    },
    slack={
        "stem": """
            Model $f_k$ was trained for class $k$, with a soft margin. The figure shows the training data, in which the
            point P has integer coordinates.

            {{ models | table }}
        """,
        "ask": r"Add up the slack $\xi$ of P over all the models.",
        "working": r"""
            Every model is trained on all the points. P belongs to class {{ own }}, so it has $y = +1$ for
            $f_{{ own }}$ and $y = -1$ for the other models. In each, its slack is $\xi = \max(0, 1 - y f)$.

            {{ steps | table }}

            The sum is ${{ slacks | terms }} = {{ answer }}$.
        """,
        "own_only": "Counts only the model for the class of P.",
        "all_positive": "Gives P the label $+1$ in every model: ${{ slacks | terms }} = {{ answer }}$.",
        "negative": "Lets a slack be negative: ${{ slacks | terms }} = {{ answer }}$.",
    },
    count={
        "one_vs_one": r"""Another problem has {{ count }} classes of {{ size }} training points each. How many
            multipliers $\alpha_i$, zero or not, do the dual problems of **one-vs-one** have in total?""",
        "one_vs_all": r"""Another problem has {{ count }} classes of {{ size }} training points each. How many
            multipliers $\alpha_i$, zero or not, do the dual problems of **one-vs-all** have in total?""",
    },
    one_vs_one={
        "working": r"""A dual problem has one multiplier for each of its training points. One-vs-one trains a model for
            each unordered pair of classes, on the points of those two alone:
            $\frac{ {{ count }} \cdot {{ count - 1 }} }{2} \cdot 2 \cdot {{ size }} = {{ answer }}$.""",
        "models": r"Counts the models: ${{ count }} \cdot {{ count - 1 }} / 2 = {{ answer }}$.",
        "all_points": r"""Trains every model on all the points:
            $\frac{ {{ count }} \cdot {{ count - 1 }} }{2} \cdot {{ count }} \cdot {{ size }} = {{ answer }}$.""",
        "ordered": r"Counts every pair twice: ${{ count }} \cdot {{ count - 1 }} \cdot 2 \cdot {{ size }} = {{ answer }}$.",
        "once": r"Counts each point once: ${{ count }} \cdot {{ size }} = {{ answer }}$.",
    },
    one_vs_all={
        "working": r"""A dual problem has one multiplier for each of its training points. One-vs-all trains a model for
            each class, on all the points: ${{ count }} \cdot {{ count }} \cdot {{ size }} = {{ answer }}$.""",
        "once": r"Trains each model on its own class alone: ${{ count }} \cdot {{ size }} = {{ answer }}$.",
        "one_short": r"""Counts for one-vs-one, or gives the last class no model:
            ${{ count - 1 }} \cdot {{ count }} \cdot {{ size }} = {{ answer }}$.""",
        "all_points": r"""Trains a model for each pair of classes, and each on all the points:
            $\frac{ {{ count }} \cdot {{ count - 1 }} }{2} \cdot {{ count }} \cdot {{ size }} = {{ answer }}$.""",
    },
)
VIEW = qg.View.squared((-5, 5), (-5, 5), 5.4)
LATTICE = datasets.crossings((-4, 4)).astype(float)
# In units of the score, which has one decimal: how clearly a sign or a winner must come out.
LEAD = 0.3
# In grid units, so that the two new points are in different places.
APART = 2
# Low enough for a point between two classes to keep its slack.
PRICE = 0.1


class Form(NamedTuple):
    stem: str
    parts: list[qg.Ask]
    drawn: list[qg.Mark]
    scores: list[list[Any]]


def symbols(models: list[Score]) -> list[str]:
    return [TEXT.model(number=index + 1) for index in range(len(models))]


def score_table(models: list[Score], points: Floats, heading: str, names: list[str]) -> list[list[Any]]:
    rows = [
        [name, TEXT.position(x=x), *(round(float(f(x)), 1) + 0.0 for f in models)]
        for name, x in zip(names, points, strict=True)
    ]
    return [[heading, r"$\mathbf{x}$", *symbols(models)], *rows]


def boundaries(models: list[Score], reveal: bool) -> list[qg.Lines]:
    named = zip(models, symbols(models), strict=True)
    return [marks.straight(VIEW, f.w, f.b, role="thin", name=symbol, reveal=reveal) for f, symbol in named]


def printed_scores(shown: qg.Shown, x: Floats) -> list[Fraction]:
    x1, x2 = map(rounding.exact, x.tolist())
    rows = [map(rounding.exact, row[1:]) for row in shown["models"][1:]]
    return [w1 * x1 + w2 * x2 + b for w1, w2, b in rows]


def match_models(data: Labelled, models: list[Score], owners: list[int]) -> Form:
    points, labels = data
    key = {symbol: TEXT.shape[owner] for symbol, owner in zip(symbols(models), owners, strict=True)}
    part = qg.matching(TEXT.match.ask, key, explain=TEXT.match.working, points=2, check=by_every_training_point)
    middles = np.array([points[labels == label].mean(axis=0).round() + 0.0 for label in range(len(models))])
    qg.require(all(f(middles[owner]) > 0 for f, owner in zip(models, owners, strict=True)), "a middle is no example")
    scores = score_table(models, middles, TEXT.heading["class"], [TEXT.shape[label] for label in range(len(models))])
    return Form(TEXT.match.stem, [part], [*boundaries(models, reveal=True), *marks.classes(*data)], scores)


def by_every_training_point(shown: qg.Shown) -> qg.Seen:
    count = len(shown.part.items)
    scores = [np.array([printed_scores(shown, x) for x in shown.panel.points(group=group)]) for group in range(count)]
    owners = {}
    leads = []
    for place, item in enumerate(shown.part.items):
        least = [own[:, place].min() for own in scores]
        owner = least.index(max(least))
        owners[item] = TEXT.shape[owner]
        leads += [least[owner], *(-own[:, place].max() for group, own in enumerate(scores) if group != owner)]
    return qg.Seen(owners, qg.Margin("score of a training point, on its own side", float(min(leads)), LEAD, 3 * LEAD))


def disputed_points(draw: qg.Draw, models: list[Score]) -> Floats:
    """Two points that the signs of the scores do not classify, and whose largest score in size is not the winner's."""
    winners = [draw.key(range(len(models))) for _ in range(2)]
    scores = np.round(np.column_stack([f(LATTICE) for f in models]), 1)
    ranked = np.sort(scores, axis=1)
    usable = (scores > 0).sum(axis=1) != 1
    usable &= -ranked[:, 0] > ranked[:, -1]
    usable &= (ranked[:, -1] - ranked[:, -2] > LEAD + 0.01) & (np.abs(scores).min(axis=1) > LEAD / 2)
    chosen = []
    for winner in winners:
        spots = LATTICE[usable & (scores.argmax(axis=1) == winner)]
        qg.require(len(spots), "no disputed point has the wanted winner")
        chosen.append(draw.pick(spots))
        usable &= geometry.nearest_distances(LATTICE, np.array(chosen)) > APART
    return np.array(chosen)


def predict(draw: qg.Draw, models: list[Score]) -> Form:
    points = disputed_points(draw, models)
    names = ["P", "Q"]
    header, *rows = score_table(models, points, TEXT.heading.point, names)
    classes = marks.NUMBERED_CLASSES[: len(models)]
    parts = []
    for row in rows:
        name, _, *scores = row
        top = max(scores)
        why = [TEXT.predict.lower(score=score, top=top) if score < top else "" for score in scores]
        options = dict(zip(classes, why, strict=True))
        dispute = TEXT.predict["claimed" if top > 0 else "unclaimed"]
        working = qg.sentences(dispute, TEXT.predict.working(own_scores=[header, row]))
        prompt = TEXT.predict.ask(point=name)
        winner = classes[scores.index(top)]
        parts.append(qg.choice(prompt, options, winner, explain=working, shuffle=False, check=by_duels))
    drawn: list[qg.Mark] = [*boundaries(models, reveal=False), qg.Points(points, "query", names=names)]
    return Form(TEXT.predict.stem, parts, [*drawn, *class_regions(models)], [header, *rows])


def by_duels(shown: qg.Shown) -> qg.Computed:
    """The predicted class is the one whose score beats each of the others."""
    (queries,) = shown.panel.find(qg.Points, "query")
    scores = printed_scores(shown, queries.xy[queries.names.index(shown["point"])])
    leads = [min(score - other for other in scores[:place] + scores[place + 1 :]) for place, score in enumerate(scores)]
    (winner,) = (place for place, lead in enumerate(leads) if lead > 0)
    (option,) = (option for option in shown.part.options if option.values["number"] == winner + 1)
    return qg.Computed(option, qg.Margin("lead of the top score", float(leads[winner]), LEAD))


def class_regions(models: list[Score]) -> list[qg.Region]:
    grid = VIEW.grid(60)
    drawn = marks.winning_regions(grid, np.stack([contours.evaluate(f, grid) for f in models], axis=2))
    regions = [mark for mark in drawn if isinstance(mark, qg.Region)]
    return [
        qg.Region(region.paths, group=group, legend=marks.NUMBERED_CLASSES[group], reveal=True)
        for group, region in enumerate(regions)
    ]


def total_slack(models: list[Score], data: Labelled) -> Form:
    """About the last point."""
    points, labels = data
    scores = np.round([f(points[-1]) for f in models], 1) + 0.0
    signs = np.where(np.arange(len(models)) == labels[-1], 1, -1)
    shortfalls = np.round(1 - signs * scores, 1) + 0.0
    slacks = shortfalls.clip(0)
    qg.require(slacks[labels[-1]] > 0 and np.count_nonzero(slacks) > 1, "P has slack in too few models")
    require_fraction(slacks.sum())
    as_positive = np.round(1 - scores, 1).clip(0)

    text = TEXT.slack
    slips = {
        text.own_only: slacks[labels[-1]],
        text.all_positive(slacks=as_positive): as_positive.sum(),
        text.negative(slacks=shortfalls): shortfalls.sum(),
    }
    steps = [[TEXT.heading.model, *symbols(models)], ["$f$", *scores], ["$y$", *signs], [r"$\xi$", *slacks]]
    working = text.working(own=labels[-1] + 1, steps=steps, slacks=slacks)
    part = qg.numeric(
        text.ask, slacks.sum(), decimals=1, tolerance=0.05, slips=slips, explain=working, points=2, check=by_least_slack
    )
    classes = marks.classes(*data, marks.NUMBERED_CLASSES, [""] * (len(points) - 1) + ["P"])
    return Form(text.stem, [part], [*classes], score_table(models, points[-1:], TEXT.heading.point, ["P"]))


def by_least_slack(shown: qg.Shown) -> qg.Computed:
    """How far each score must move to reach the side of its margin on which the point belongs."""
    (own,) = (mark for mark in shown.panel.find(qg.Points) if "P" in mark.names)
    scores = printed_scores(shown, own.xy[own.names.index("P")])
    one = Fraction(1)
    allowed = [max(score, one) if place == own.group else min(score, -one) for place, score in enumerate(scores)]
    return qg.Computed(float(sum(abs(goal - score) for goal, score in zip(allowed, scores, strict=True))))


def with_borderline_point(draw: qg.Draw, data: Labelled) -> Labelled:
    """A further point comes last. It lies between its own class and another, with room for its name."""
    points, labels = data
    own, other = draw.shuffled(np.unique(labels).tolist())[:2]
    share = draw.rng.uniform(0.3, 0.65)
    between = (1 - share) * points[labels == own].mean(axis=0) + share * points[labels == other].mean(axis=0)
    spots = LATTICE[
        (np.linalg.norm(LATTICE - between, axis=1) < 1.5) & (geometry.nearest_distances(LATTICE, points) > 1)
    ]
    qg.require(len(spots), "no room between the classes")
    return np.vstack([points, draw.pick(spots)]), np.append(labels, own)


def count_part(asked: str, count: int, size: int) -> qg.Ask:
    text = TEXT[asked]
    pairs = count * (count - 1) // 2
    slips = {text.once: count * size, text.all_points: pairs * count * size}
    if asked == "one_vs_one":
        total = pairs * 2 * size
        slips |= {text.models: pairs, text.ordered: 2 * total}
    else:
        total = count * count * size
        slips |= {text.one_short: (count - 1) * count * size}
    return qg.numeric(TEXT.count[asked], total, decimals=0, slips=slips, explain=text.working, check=by_listing)


def by_listing(shown: qg.Shown) -> qg.Computed:
    classes = range(shown["count"])
    labels = np.repeat(classes, shown["size"])
    if shown.part.prompt.name == "one_vs_one":
        problems = [labels[np.isin(labels, pair)] for pair in combinations(classes, 2)]
    else:
        problems = [labels == own for own in classes]
    return qg.Computed(sum(map(len, problems)))


def clouds(draw: qg.Draw, count: int) -> Labelled:
    centres = datasets.polygon(draw.rng, count, 4.8, 0.5) + draw.rng.uniform(-0.7, 0.7, 2)
    groups = [
        datasets.disc(draw.rng, 9, centre, draw.rng.uniform(0.8, 1.3, 2), draw.rng.uniform(0, 90)) for centre in centres
    ]
    return datasets.spaced(datasets.labelled(draw.shuffled(groups)), 0.4)


def one_for_each(data: Labelled, owners: Iterable[int], **settings: float) -> list[Score]:
    """One fit for each class: given all the labels, scikit-learn would train a model for each pair."""
    points, labels = data
    return [Score.of(classifiers.svm(points, (labels == owner).astype(int), **settings)).rounded(1) for owner in owners]


@qg.question_type("svm.one-vs-all", TEXT, style="calculation", minutes=4, deep=["slack"])
def one_vs_all(draw: qg.Draw, *, ask: Literal["match", "predict", "slack"], classes: Literal[3, 4] = 3) -> qg.Draft:
    owners = draw.shuffled(range(classes))
    count = draw.pick(range(6, 16))
    size = draw.pick(range(20, 100, 10))
    data = clouds(draw, classes)
    if ask == "slack":
        data = with_borderline_point(draw, data)
        models = one_for_each(data, range(classes), c=PRICE)
        form = total_slack(models, data)
    else:
        models = one_for_each(data, owners)
        form = match_models(data, models, owners) if ask == "match" else predict(draw, models)

    parts = [*form.parts, count_part(draw.per_entry(TEXT.count), count, size)]
    rows = [[symbol, *f.w, f.b] for symbol, f in zip(symbols(models), models, strict=True)]
    header = [TEXT.heading.model, r"$\weight_1$", r"$\weight_2$", r"$\offset$"]
    given = {"models": [header, *rows], "count": count, "size": size}
    figure = qg.Figure([qg.Panel(VIEW, form.drawn)], TEXT.alt)
    return qg.Draft(parts, figure, given=given, work={"scores": form.scores}, stem=qg.sentences(TEXT.stem, form.stem))
