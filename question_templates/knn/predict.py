from itertools import product
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Ints, marks

from . import _on_the_grid as grid
from ._layouts import BY_EYE, KS, Layout, Query, Ruler, Votes, lay_out, offered_votes, real_layout

TEXT = qg.Messages(
    title="Nearest-neighbour predictions by hand",
    stem=r"""The figure shows the training set of a $\neighbours$-NN classifier, whose classes are the circles and the triangles,
        and two query points, P and Q. All coordinates are integers, and no tie affects an answer.""",
    real_stem=r"""The figure shows the training set of a $\neighbours$-NN classifier, and two query points, P and Q. All
        coordinates have been rounded to the grid, and no tie affects an answer. Measure distances in cells.""",
    excerpt=r"""The figure shows two query points, P and Q, and some training points of a $\neighbours$-NN classifier,
        whose classes are the circles and the triangles. The other training points are too far away to matter. All
        coordinates are integers, and no tie affects an answer.""",
    standardised="""It standardises the features first, but the figure is in the original units. The whole training
        set has the covariance matrix $${{ covariance | matrix }}.$$""",
    rescaling=r"""Standardising divides each feature by its standard deviation, the square root of its entry on the diagonal,
        and ignores the other entries. It divides $x_1$ by {{ deviations[0] }}, and $x_2$
        by {{ deviations[1] }}. The means cancel in a difference, and a common factor changes no ranking. So it is
        enough to count each step along $x_{{ doubled }}$ twice, as the distances $d$ below do.""",
    uses={
        "euclidean": "The classifier uses the Euclidean distance.",
        "manhattan": "The classifier uses the Manhattan distance.",
    },
    hint=r"List the training points around each star from the nearest outwards, and stop after $\neighbours$ of them.",
    alt="Two classes and two query points on squared paper.",
    query="query point",
    around={"P": "neighbourhoods of P", "Q": "neighbourhood of Q"},
    heading={"point": "Point", "label": "Class"},
    position="${{ position | vec }}$",
    classes={
        "ask": r"Which class is predicted at P for each $\neighbours$? A class may be used more than once.",
        "item": r"$\neighbours = {{ k }}$",
        "working": r"""
            Rank the training points by their distance from P, and take the majority of the first $\neighbours$. The
            solid outlines enclose them.

            {{ tables[0] | table }}

            The triangles have {{ triangles[0] }} of 1, {{ triangles[1] }} of 3 and {{ triangles[2] }} of 5 votes.
        """,
    },
    probability={
        "circle": r"With $\neighbours = {{ k }}$, what is the estimated probability that Q is a **circle**?",
        "triangle": r"With $\neighbours = {{ k }}$, what is the estimated probability that Q is a **triangle**?",
    },
    fraction="${{ votes }}/{{ k }}$",
    probability_working="""
        The estimate is the class's share of the {{ k }} nearest neighbours, which lie inside the dashed outline. The
        class has {{ votes }} of these {{ k }} votes.

        {{ tables[1] | table }}
    """,
    other_class="That is the share of the other class.",
    by_eye="That counts the {{ k }} points that look nearest on the page.",
    miscounted="""The class in question has {{ k - opponents | length }} of the {{ k }} votes, not {{ k - rest }}. The
        other class has the rest: {{ opponents | listing }}.""",
    weighted={
        "circle": r"""Now take $\neighbours = {{ k }}$, and weight each neighbour by ${{ weight }}$. What is the
            estimated probability that Q is a **circle**?""",
        "triangle": r"""Now take $\neighbours = {{ k }}$, and weight each neighbour by ${{ weight }}$. What is the
            estimated probability that Q is a **triangle**?""",
    },
    weighted_working=r"""
        Only the {{ k }} nearest neighbours vote. They lie inside the dashed outline.

        {{ tables[1] | table }}

        Divide the weight of the class in question by the weight of all three:
        $$\frac{ {{ own }} }{ {{ every }} } = {{ answer }}.$$
    """,
    slip={
        "unweighted": "Counts the votes without their weights: ${{ votes }}/{{ k }} = {{ answer }}$.",
        "other_class": r"Gives the share of the other class: $({{ others }}) / ({{ every }}) = {{ answer }}$.",
        "inverted": r"""Takes the reciprocal of each weight, so that far points count most:
            $({{ top | terms }}) / ({{ bottom | terms }}) = {{ answer }}$.""",
    },
)
# If all K agreed, the nearest point alone would give the answer.
VERDICTS = [verdicts for verdicts in product((0, 1), repeat=len(KS)) if len(set(verdicts)) > 1]
KS_AT_Q = {"probability": [5, 7], "weighted": [3], "standardised": [5]}
# Even, so that the other feature's, which is half as large, is a whole number too.
LARGER_DEVIATIONS = (6, 8, 10)
COVARIANCES = (-7, -5, -3, 3, 5, 7)
# Each is the reciprocal of a whole number under its metric.
WEIGHTS = {
    "euclidean": qg.Formula("1/d^2", lambda distance: 1 / distance**2, distance="d"),
    "manhattan": qg.Formula("1/d", lambda distance: 1 / distance, distance="d"),
}


def table(query: Query, k: int, layout: Layout) -> list[list[str]]:
    voters = query.order[:k]
    return [
        [TEXT.heading.point, *(TEXT.position(position=position) for position in layout.printed(layout.xy[voters]))],
        ["$d$", *map(grid.printed, query.ranked[:k])],
        [TEXT.heading.label, *(grid.CLASSES[label] for label in layout.labels[voters])],
    ]


def classes_part(layout: Layout, ruler: Ruler, preamble: str) -> qg.Ask:
    """With standardising it is marked as a whole, since going by eye gets some of the classes right."""
    key = {}
    for k in KS:
        label = ruler.shares(layout.xy, layout.labels, layout.p.position, k).argmax()
        key[TEXT.classes.item(k=k)] = grid.CLASSES[label]
    working = qg.paragraphs(preamble, TEXT.classes.working)
    whole = ruler.is_stretched
    return qg.matching(TEXT.classes.ask, key, explain=working, whole=whole, points=2, check=classes_by_counting)


def ranking_of(shown: qg.Shown, name: str) -> list[grid.Neighbour]:
    (stars,) = shown.panel.find(qg.Points, "query")
    deviations = np.sqrt(np.diag(shown["covariance"]) if shown["ask"] == "standardised" else [1, 1])
    # A common factor keeps the margin in grid units.
    stretch = deviations.max() / deviations / shown.panel.view.step
    return grid.neighbours(shown.panel, stars.xy[stars.names.index(name)], shown["metric"], stretch)


def classes_by_counting(shown: qg.Shown) -> qg.Computed:
    ranked = ranking_of(shown, "P")
    ks = {item: item.values["k"] for item in shown.part.items}
    verdicts = {item: grid.CLASSES[grid.majority(ranked, k)] for item, k in ks.items()}
    return qg.Computed(verdicts, grid.no_tie(*((ranked, k) for k in ks.values())))


def probability_part(layout: Layout, share: float, k: int, wanted: int, counts: range) -> qg.Ask:
    xy, labels, _, q, _ = layout
    votes = round(share * k)
    voters = q.order[:k]
    opponents = [TEXT.position(position=layout.printed(xy[voter])) for voter in voters if labels[voter] != wanted]
    votes_by_eye = int(Query.at(q.position, xy, BY_EYE).votes(labels, k, wanted))
    slips = {k - votes: TEXT.other_class, votes_by_eye: TEXT.by_eye}
    options = {}
    for count in counts:
        miscounted = TEXT.miscounted(rest=k - count, opponents=opponents)
        options[TEXT.fraction(votes=count, k=k)] = "" if count == votes else slips.get(count, miscounted)
    prompt = TEXT.probability[grid.SHAPES[wanted]](k=k)
    key = TEXT.fraction(votes=votes, k=k)
    working = TEXT.probability_working
    # The first letters stand for the classes.
    return qg.choice(prompt, options, key, shuffle=False, first_letter="E", explain=working, check=share_by_counting)


def share_by_counting(shown: qg.Shown) -> qg.Computed:
    ranked = ranking_of(shown, "Q")
    k = shown["k"]
    votes = sum(grid.SHAPES[voter.group] == shown.part.prompt.name for voter in ranked[:k])
    return qg.Computed(TEXT.fraction(votes=votes, k=k), grid.no_tie((ranked, k)))


def unit_fractions(denominators: Ints) -> str:
    return " + ".join(rf"\frac{{1}}{{{denominator}}}" for denominator in denominators)


def weighted_part(share: float, denominators: Ints, agree: Any, wanted: int, metric: str) -> qg.Ask:
    """Of each voter, `denominators` has the reciprocal of its weight, and `agree` whether it is of the wanted class."""
    own = denominators[agree]
    slips = {
        TEXT.slip.unweighted: agree.mean(),
        TEXT.slip.other_class(others=unit_fractions(denominators[~agree])): 1 - share,
        TEXT.slip.inverted(top=own, bottom=denominators): own.sum() / denominators.sum(),
    }
    prompt = TEXT.weighted[grid.SHAPES[wanted]](k=len(agree), weight=WEIGHTS[metric])
    return qg.numeric(prompt, share, slips=slips, explain=TEXT.weighted_working, check=share_by_weighing)


def share_by_weighing(shown: qg.Shown) -> qg.Computed:
    ranked = ranking_of(shown, "Q")
    totals = dict.fromkeys(grid.SHAPES, 0.0)
    for voter in ranked[: shown["k"]]:
        totals[grid.SHAPES[voter.group]] += shown["weight"](voter.distance)
    return qg.Computed(totals[shown.part.prompt.name] / sum(totals.values()), grid.no_tie((ranked, shown["k"])))


def figure(layout: Layout, k: int, ruler: Ruler) -> qg.Figure:
    xy, labels, p, q, _ = layout
    around_p = [layout.printed(p.outline(each, ruler)) for each in KS]
    drawn: list[qg.Mark] = [
        *marks.classes(layout.printed(xy), labels),
        qg.Points(layout.printed(np.array([p.position, q.position])), "query", names="PQ", legend=TEXT.query),
        qg.Lines(around_p, "accent", legend=TEXT.around.P, reveal=True),
        qg.Lines([layout.printed(q.outline(k, ruler))], "dashed", legend=TEXT.around.Q, reveal=True),
    ]
    return qg.Figure([qg.Panel(layout.view, drawn)], TEXT.alt)


@qg.question_type(
    "knn.predict",
    TEXT,
    style="calculation",
    difficulty="easy",
    minutes=5,
    deep=["standardised"],
    data="classes",
    data_forms=["probability", "weighted"],
)
def predict(
    draw: qg.Draw,
    *,
    ask: Literal["probability", "weighted", "standardised"],
    metric: grid.Metric,
    points: Literal[10, 12, 14] = 12,
) -> qg.Draft:
    verdicts = draw.key(VERDICTS)
    wanted = draw.key([0, 1])
    k = draw.per_entry(KS_AT_Q[ask])
    counts = offered_votes(k)
    votes = draw.key(counts)
    ruler = Ruler(metric)
    stem = qg.sentences(TEXT.real_stem if draw.data else TEXT.stem, TEXT.uses[metric], grid.definition(metric))
    preamble = ""
    if ask == "standardised":
        ruler = Ruler(metric, draw.key([(2, 1), (1, 2)]))
        deviations = draw.pick(LARGER_DEVIATIONS) // np.array(ruler.stretch)
        covariance = np.diag(deviations**2) + draw.pick(COVARIANCES) * (1 - np.eye(2, dtype=int))
        stem = qg.sentences(TEXT.excerpt, TEXT.uses[metric], TEXT.standardised(covariance=covariance))
        preamble = TEXT.rescaling(deviations=deviations, doubled=ruler.stretch.index(2) + 1)
    planned = Votes(verdicts, k, wanted, votes)
    layout = real_layout(draw, points, ruler, planned) if draw.data else lay_out(draw, points, ruler, planned)
    xy, labels, p, q, _ = layout

    share = ruler.shares(xy, labels, q.position, k, WEIGHTS[metric] if ask == "weighted" else "uniform")[wanted]
    agree = labels[q.order[:k]] == wanted
    denominators = np.round(1 / WEIGHTS[metric](q.ranked[:k])).astype(int)
    if ask == "weighted":
        second = weighted_part(share, denominators, agree, wanted, metric)
    else:
        second = probability_part(layout, share, k, wanted, counts)
    work = {
        "tables": [table(p, KS[-1], layout), table(q, k, layout)],
        "triangles": [labels[p.order[:each]].sum() for each in KS],
        "k": k,
        "votes": votes,
        "own": unit_fractions(denominators[agree]),
        "every": unit_fractions(denominators),
        # For an instructor's own wording.
        "share": share,
        "wanted": grid.CLASSES[wanted],
    }
    return qg.Draft([classes_part(layout, ruler, preamble), second], figure(layout, k, ruler), work=work, stem=stem)
