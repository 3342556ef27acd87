from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry, marks

from . import _on_the_grid as grid

TEXT = qg.Messages(
    title="k-NN predictions by hand",
    stem="""The figure shows the training set of a k-NN classifier, whose classes are the circles and the triangles,
        and two query points, P and Q. All coordinates are integers, and no tie affects an answer.""",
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
        The estimate is the class's share of the {{ k }} nearest neighbours, which lie inside the dashed outline. It
        has {{ votes }} of them.

        {{ tables[1] | table }}
    """,
    other_class="That is the share of the other class.",
    miscounted="The dashed outline holds {{ votes }} of that class, not {{ claimed }}.",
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
KS = (1, 3, 5)
# If all K agreed, the nearest point alone would give the answer.
VERDICTS = [verdicts for verdicts in product((0, 1), repeat=len(KS)) if len(set(verdicts)) > 1]
INNER = datasets.crossings((2, 6)).astype(float)
# Each is the reciprocal of a whole number under its metric.
WEIGHTS = {
    "euclidean": qg.Formula("1/d^2", lambda distance: 1 / distance**2, distance="d"),
    "manhattan": qg.Formula("1/d", lambda distance: 1 / distance, distance="d"),
}


class Query(NamedTuple):
    """`order` lists the training points from the nearest outwards, and `ranked` their distances."""

    position: Floats
    order: Ints
    ranked: Floats

    @classmethod
    def at(cls, position: Floats, xy: Floats, metric: str) -> "Query":
        distances = grid.distances(position[None], xy, metric)[0]
        return cls(position, np.argsort(distances, kind="stable"), np.sort(distances))

    def verdicts(self, labellings: Ints) -> Ints:
        """Indexed [labelling, K]."""
        return np.column_stack([labellings[:, self.order[:k]].mean(axis=1) > 0.5 for k in KS]).astype(int)

    def outline(self, k: int, metric: str) -> Floats:
        """The circle or diamond that passes between the last voter and the next point."""
        angles = range(0, 361, 10 if metric == "euclidean" else 90)
        corners = np.array([geometry.direction(angle) for angle in angles])
        return np.asarray(self.position + self.ranked[k - 1 : k + 1].mean() * corners).round(2)

    def table(self, k: int, xy: Floats, labels: Ints) -> list[list[str]]:
        voters = self.order[:k]
        return [
            [TEXT.heading.point, *(TEXT.position(position=position) for position in xy[voters])],
            ["$d$", *map(grid.printed, self.ranked[:k])],
            [TEXT.heading.label, *(grid.CLASSES[label] for label in labels[voters])],
        ]


def place_queries(draw: qg.Draw, xy: Floats, k: int, metric: str) -> list[Query]:
    free = INNER[geometry.nearest_distances(INNER, xy) > 0]
    for_p = free[grid.gaps_after(free, xy, KS, metric) > grid.CLEAR_GAP]
    for_q = free[grid.gaps_after(free, xy, [k], metric) > grid.CLEAR_GAP]
    pairs = [(p, q) for p in for_p for q in for_q if np.abs(p - q).sum() >= 4]
    qg.require(pairs, "no two queries without a tie")
    return [Query.at(position, xy, metric) for position in draw.pick(pairs)]


def classes_part(xy: Floats, labels: Ints, p: Query, metric: str) -> qg.Ask:
    key = {}
    for k in KS:
        (label,) = grid.classifier(xy, labels, k, metric).predict([p.position])
        key[TEXT.classes.item(k=k)] = grid.CLASSES[label]
    return qg.matching(TEXT.classes.ask, key, explain=TEXT.classes.working, check=classes_by_counting)


def ranking_of(shown: qg.Shown, name: str) -> list[grid.Neighbour]:
    (stars,) = shown.panel.find(qg.Points, "query")
    return grid.neighbours(shown.panel, stars.xy[stars.names.index(name)], shown["metric"])


def classes_by_counting(shown: qg.Shown) -> qg.Computed:
    ranked = ranking_of(shown, "P")
    ks = {item: item.values["k"] for item in shown.part.items}
    verdicts = {item: grid.CLASSES[grid.majority(ranked, k)] for item, k in ks.items()}
    return qg.Computed(verdicts, grid.no_tie(*((ranked, k) for k in ks.values())))


def probability_part(share: float, k: int, wanted: int, counts: range) -> qg.Ask:
    votes = round(share * k)
    options = {}
    for count in counts:
        why = TEXT.other_class if count == k - votes else TEXT.miscounted(claimed=count)
        options[TEXT.fraction(votes=count, k=k)] = "" if count == votes else why
    prompt = TEXT.probability[grid.SHAPES[wanted]](k=k)
    key = TEXT.fraction(votes=votes, k=k)
    return qg.choice(prompt, options, key, shuffle=False, explain=TEXT.probability_working, check=share_by_counting)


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


def figure(xy: Floats, labels: Ints, p: Query, q: Query, k: int, metric: str) -> qg.Figure:
    drawn: list[qg.Mark] = [
        *marks.classes(xy, labels),
        qg.Points([p.position, q.position], "query", names="PQ", legend=TEXT.query),
        qg.Lines([p.outline(each, metric) for each in KS], "accent", legend=TEXT.around.P, reveal=True),
        qg.Lines([q.outline(k, metric)], "dashed", legend=TEXT.around.Q, reveal=True),
    ]
    return qg.Figure([qg.Panel(qg.View.squared(grid.LIMITS, grid.LIMITS), drawn)], TEXT.alt)


@qg.question_type("knn.predict", TEXT, style="calculation", difficulty="easy", minutes=4)
def predict(
    draw: qg.Draw, *, ask: Literal["probability", "weighted"], metric: grid.Metric, points: Literal[10, 12, 14] = 12
) -> qg.Draft:
    verdicts = draw.key(VERDICTS)
    wanted = draw.key([0, 1])
    k = draw.per_entry([5, 7]) if ask == "probability" else 3
    counts = range(max(1, k // 2 - 1), min(k, k // 2 + 3))
    votes = draw.key(counts)
    xy = datasets.lattice(draw.rng, points, grid.LIMITS, grid.LIMITS)
    p, q = place_queries(draw, xy, k, metric)
    labellings = grid.likely_labellings(draw.rng, xy)
    has_verdicts = (p.verdicts(labellings) == verdicts).all(axis=1)
    has_votes = (labellings[:, q.order[:k]] == wanted).sum(axis=1) == votes
    qg.require((has_verdicts & has_votes).any(), "no labels give these votes")
    labels = labellings[has_verdicts & has_votes][0]

    weights = "uniform" if ask == "probability" else WEIGHTS[metric]
    share = grid.classifier(xy, labels, k, metric, weights).predict_proba([q.position])[0, wanted]
    agree = labels[q.order[:k]] == wanted
    denominators = np.round(1 / WEIGHTS[metric](q.ranked[:k])).astype(int)
    if ask == "probability":
        second = probability_part(share, k, wanted, counts)
    else:
        second = weighted_part(share, denominators, agree, wanted, metric)
    work = {
        "tables": [p.table(KS[-1], xy, labels), q.table(k, xy, labels)],
        "triangles": [labels[p.order[:each]].sum() for each in KS],
        "k": k,
        "votes": votes,
        "own": unit_fractions(denominators[agree]),
        "every": unit_fractions(denominators),
        # For an instructor's own wording.
        "share": share,
        "wanted": grid.CLASSES[wanted],
    }
    stem = qg.sentences(TEXT.stem, TEXT.uses[metric], grid.definition(metric))
    parts = [classes_part(xy, labels, p, metric), second]
    return qg.Draft(parts, figure(xy, labels, p, q, k, metric), work=work, stem=stem)
