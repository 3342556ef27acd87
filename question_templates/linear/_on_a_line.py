"""Features that make classes on a number line separable."""

from collections.abc import Callable

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, classifiers

from . import _lines

TEXT = qg.Messages(
    "separable_on_a_line",
    stem=r"""Each sample has one input $x$ and a label $y$. A linear classifier with a bias is trained on the features
        $\phi(x)$ alone. {{ table | table }}""",
    ask="With which features can it classify every sample correctly?",
    method="""With a single feature, the classifier is a threshold on that feature. With two, ask how often, and where, a
        weighted sum of them and a constant can change its sign.""",
    option={
        "square": r"$\phi(x) = x^2$",
        "distance": r"$\phi(x) = |x {{ (-centre) | signed }}|$",
        "cosine": r"$\phi(x) = \cos(\pi x)$",
        "sine": r"$\phi(x) = \sin(\pi x / 2)$",
        "ramp": r"$\phi(x) = (x,\; \max(0, x {{ (-centre) | signed }}))$",
        "parabola": r"$\phi(x) = (x,\; x^2)$",
        "affine": r"$\phi(x) = (x,\; 2x {{ (-centre) | signed }})$",
    },
    values="The positive samples get the values ${{ positive | vec }}$, and the negative ones ${{ negative | vec }}$.",
    threshold={"fits": "A threshold divides them.", "fails": "No threshold divides them."},
    reach={
        "ramp": "The score is two straight pieces that meet at $x = {{ centre }}$, so its sign changes at most once on each side.",
        "parabola": "The score is a parabola, so its sign can change at any two places, but at no more.",
        "affine": "The score is still linear in $x$, so its sign changes at most once.",
    },
    verdict={"fits": "That is enough for these labels.", "fails": "These labels need more."},
    degree={
        "ask": r"""Another set has positive samples at $x = {{ positive | join(", ") }}$ and negative ones at
            $x = {{ negative | join(", ") }}$. What is the smallest $d$ for which $\phi(x) = (x, x^2, \dots, x^d)$ makes it
            separable?""",
        "count": "${{ count }}$",
        "why": """The score is a polynomial of degree $d$, whose sign can change at any $d$ places, but at no more. From left to
            right the labels are {{ signs }}, so the sign has to change {{ changes }} times.""",
        "too_low": "Such a polynomial has too few roots.",
        "too_high": "That works, but so does a lower degree.",
    },
)
BASES: dict[str, Callable[[Floats, int], list[Floats]]] = {
    "square": lambda x, centre: [x**2],
    "distance": lambda x, centre: [np.abs(x - centre)],
    "cosine": lambda x, centre: [np.cos(np.pi * x)],
    "sine": lambda x, centre: [np.sin(np.pi * x / 2)],
    "ramp": lambda x, centre: [x, np.maximum(0, x - centre)],
    "parabola": lambda x, centre: [x, x**2],
    "affine": lambda x, centre: [x, 2 * x - centre],
}
WITH_CENTRE = ("distance", "ramp", "affine")
# A parabola separates whatever these do.
WEAKER_THAN_PARABOLA = ("square", "distance", "ramp")
COUNT = 6
TRIES = 60
DEGREES = range(2, 6)


def features(basis: str, x: Floats, centre: int) -> Floats:
    return np.column_stack(BASES[basis](x, centre)).round(6) + 0.0


def is_separable(rows: Floats, labels: Ints) -> bool:
    best = _lines.best_stump(rows, labels) if rows.shape[1] == 1 else _lines.best_line(rows, labels)
    return best.errors == 0


def reason(basis: str, rows: Floats, labels: Ints, centre: int, verdict: str) -> qg.Message:
    if basis in TEXT.reach:
        return qg.sentences(TEXT.reach[basis](centre=centre), TEXT.verdict[verdict])
    values = TEXT.values(positive=rows[labels == 1, 0], negative=rows[labels == 0, 0])
    return qg.sentences(values, TEXT.threshold[verdict])


def draft(draw: qg.Draw) -> qg.Draft:
    key = draw.key([basis for basis in BASES if basis != "affine"])
    excluded = {key, "parabola"} if key in WEAKER_THAN_PARABOLA else {key}
    # The parabola is offered wherever it can be wrong, or else it would mostly be right.
    offered = sorted(draw.shuffled(BASES), key=lambda basis: basis != "parabola")
    rivals = [basis for basis in offered if basis not in excluded][:3]
    degree = degree_part(draw)
    for _ in range(TRIES):
        x = np.sort(draw.rng.choice(np.arange(-4.0, 5.0), COUNT, replace=False))
        centres = {basis: draw.pick([-3, -2, -1, 1, 2, 3]) for basis in (key, *rivals)}
        rows = {basis: features(basis, x, centre) for basis, centre in centres.items()}
        # The labels come from a random linear classifier on the right features.
        spanned = rows[key] / np.maximum(rows[key].std(axis=0), 1e-9)
        scores = (spanned @ draw.rng.standard_normal(spanned.shape[1])).round(6)
        labels = (scores > draw.pick(np.sort(scores)[1:-2])).astype(int)
        is_mixed = np.count_nonzero(np.diff(labels)) >= 2 and 2 <= labels.sum() <= COUNT - 2
        is_fit = is_mixed and not any(is_separable(rows[rival], labels) for rival in rivals)
        if is_fit:
            break
    qg.require(is_fit, "other features work too")

    named = {basis: TEXT.option[basis] for basis in centres}
    named |= {basis: named[basis](centre=centres[basis]) for basis in centres if basis in WITH_CENTRE}
    options = {
        named[basis]: reason(basis, rows[basis], labels, centres[basis], "fits" if basis == key else "fails")
        for basis in centres
    }
    part = qg.choice(TEXT.ask, options, named[key], explain=TEXT.method, points=2, check=by_linear_programs)
    table = [["$x$", *x], ["$y$", *classifiers.signs(labels)]]
    return qg.Draft([part, degree], given={"table": table}, stem=TEXT.stem)


def by_linear_programs(shown: qg.Shown) -> qg.Computed:
    x, y = (np.array(row[1:], dtype=float) for row in shown["table"])
    labels = (y > 0).astype(int)
    offered = {option: features(option.name, x, option.values.get("centre", 0)) for option in shown.part.options}
    (only,) = [option for option, rows in offered.items() if classifiers.separable(rows, labels)]
    return qg.Computed(only)


def degree_part(draw: qg.Draw) -> qg.Ask:
    changes = draw.key(DEGREES)
    x = np.sort(draw.rng.choice(np.arange(-5, 6), 8, replace=False))
    switches = draw.rng.permutation(np.arange(len(x) - 1) < changes)
    labels = np.cumsum([draw.pick([0, 1]), *switches]) % 2
    qg.require(changes != min(labels.sum(), len(x) - labels.sum()), "the size of the smaller class gives the key")
    reasons = {degree: TEXT.degree.too_low if degree < changes else TEXT.degree.too_high for degree in DEGREES}
    options = {TEXT.degree.count(count=degree): why for degree, why in (reasons | {changes: ""}).items()}
    prompt = TEXT.degree.ask(positive=x[labels == 1].tolist(), negative=x[labels == 0].tolist())
    why = TEXT.degree.why(signs=", ".join("$+$" if label else "$-$" for label in labels), changes=changes)
    return qg.choice(
        prompt, options, TEXT.degree.count(count=changes), shuffle=False, explain=why, check=by_raising_the_degree
    )


def by_raising_the_degree(shown: qg.Shown) -> qg.Computed:
    x = np.array([*shown["positive"], *shown["negative"]]) / 5
    labels = np.repeat([1, 0], [len(shown["positive"]), len(shown["negative"])])
    lowest = next(degree for degree in range(1, len(x)) if classifiers.separable(np.vander(x, degree + 1), labels))
    return qg.Computed(TEXT.degree.count(count=lowest))
