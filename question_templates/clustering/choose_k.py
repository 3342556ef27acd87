from math import atan2, degrees, log
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import kmeans
from quizgen.kit import datasets
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
k-means was run on two datasets for $K = 1$ to 7, keeping the lowest residual sum of squares (RSS) for each $K$. Dataset
2 has $M = {{ count }}$ points in $N = 2$ dimensions. Use $\mathrm{AIC} = \mathrm{RSS} + 2KN$ and
$\mathrm{BIC} = \mathrm{RSS} + KN \ln M$.
{% if ask == "curves" %}Curves P, Q and R are the RSS, AIC and BIC of dataset 2, in some order.
{% else %}The table gives the RSS of dataset 2.
{{ table | table }}{% endif %}
"""
ELBOW = """
The RSS falls with every added cluster, so its minimum says nothing. It falls steeply up to $K = {{ elbow }}$; after
that, a new centre only splits a group that was compact already.
"""
CRITERION = r"""
Each cluster costs $2N = 4$ under AIC and $N \ln M = {{ price | dp(1) }}$ under BIC.
{% if ask == "curves" %}So the lowest curve, {{ names[0] }}, is the RSS, {{ names[1] }} is AIC and the highest,
{{ names[2] }}, is BIC. {% endif %}Smaller is better, and {{ criterion }} is smallest at $K = {{ best }}$.
{{ scores | table }}
"""
KS, CHOICES = np.arange(1, 8), (2, 3, 4, 5)
CLEAR_MM = 1.3


def rss_curve(points: Floats) -> Floats:
    return np.round([kmeans.best_fit(points, k, 4).inertia_ for k in KS.tolist()], 1)


def evenly_spaced_groups(rng: np.random.Generator, groups: int) -> Floats:
    """In five dimensions up to five groups can be about equally far apart, which gives one sharp elbow."""
    middles = np.eye(5)[:groups] * rng.uniform(3.5, 6, (groups, 1))
    return np.round(np.repeat(middles, 20, axis=0) + rng.normal(0, rng.uniform(0.35, 0.6), (20 * groups, 5)), 2)


def groups_with_close_pair(rng: np.random.Generator, groups: int, count: int) -> Floats:
    """Telling the closest two groups apart lowers the RSS by more than AIC charges, but by less than BIC does."""
    size, middles = count // groups, np.zeros((1, 2))
    for gap in [1, *rng.uniform(1.3, 1.5, groups - 2)]:
        spots = rng.normal(0, 2, (400, 2))
        middles = np.vstack([middles, spots[np.abs(geometry.nearest_distances(spots, middles) - gap).argmin()]])
    apart = np.sqrt(2 * rng.uniform(6.8, 7.8) / size)
    return datasets.labelled([datasets.gaussian(rng, size, apart * middle, apart / 4.5) for middle in middles])[0]


def plot(curves: dict[str, Floats], top: float, caption: str, y_label: str, best: tuple[int, float]) -> qg.Panel:
    view = qg.View((0.7, 7.6), (0, top), (68, 64), "grid", ("$K$", y_label), (1, 0))
    marks: list[qg.Mark] = [qg.Points([best], "ring", reveal=True)]
    for name, values in sorted(curves.items()):
        xy = np.column_stack([KS, values])
        marks += [qg.Lines([xy], "thin"), qg.Points(xy[values < top], names=[""] * (sum(values < top) - 1) + [name])]
    return qg.Panel(view, marks, caption=caption)


@qg.question_type(
    "clustering.choose-k",
    title="Choosing the number of clusters",
    stem=STEM,
    hint="The RSS never stops falling. Which criterion charges more for each added cluster?",
    minutes=4,
)
def choose_k(draw: qg.Draw, *, ask: Literal["curves", "table"], criterion: Literal["AIC", "BIC"]) -> qg.Draft:
    elbow, best, names, count = draw.key(CHOICES), draw.key(CHOICES), draw.shuffled("PQR"), draw.key([180, 240, 300])
    rss = rss_curve(groups_with_close_pair(draw.rng, best + (criterion == "BIC"), count))
    scores = {"RSS": rss, "AIC": rss + 4 * KS, "BIC": rss + 2 * np.log(count) * KS}
    chosen = {name: int(KS[values.argmin()]) for name, values in scores.items()}
    rival = "AIC" if criterion == "BIC" else "BIC"
    qg.require(chosen[criterion] == best != chosen[rival], "the criteria choose other values")
    falling = rss_curve(evenly_spaced_groups(draw.rng, elbow))
    qg.require((np.diff([falling, rss]) < 0).all(), "a fit missed its optimum")

    panels = [plot({"": falling}, 1.08 * falling[0], "Dataset 1", "RSS", (elbow, falling[elbow - 1]))]
    if ask == "curves":
        curves, lowest = dict(zip(names, scores.values(), strict=True)), scores[criterion].min()
        top = 1.08 * max(scores["BIC"][-1], scores[criterion][best - 2])
        panels.append(plot(curves, top, "Dataset 2", "value", (best, lowest)))
    early, late = "The next cluster still lowers the RSS steeply.", "The curve has flattened before this."
    bends = {f"$K = {k}$": "" if k == elbow else early if k < elbow else late for k in CHOICES}
    minima = {f"$K = {k}$": f"{criterion} is {scores[criterion][k - 1]:.1f} here, above its minimum." for k in CHOICES}
    minima[f"$K = {best}$"] = ""
    if chosen[rival] in CHOICES:
        minima[f"$K = {chosen[rival]}$"] = f"This is the choice of {rival}."
    prompts = (
        "Which $K$ does the elbow method suggest for dataset 1?",
        "Which $K$ does **{{ criterion }}** choose for dataset 2?",
    )
    table = [["$K$", *KS], *([name, *(f"{value:.1f}" for value in values)] for name, values in scores.items())]
    return qg.Draft(
        [
            qg.choice(prompts[0], bends, f"$K = {elbow}$", shuffle=False, explain=ELBOW),
            qg.choice(prompts[1], minima, f"$K = {best}$", shuffle=False, explain=CRITERION),
        ],
        qg.Figure(panels, "Measures of fit plotted against the number of clusters."),
        given={"count": count} | ({"table": table[:2]} if ask == "table" else {}),
        work={"elbow": elbow, "best": best, "names": names, "price": 2 * np.log(count), "scores": table},
    )


def lowest_point(values: list[float], unit: str, needed: float) -> tuple[str, qg.Margin]:
    least, second = sorted(values)[:2]
    return f"$K = {values.index(least) + 1}$", qg.Margin(f"{unit} to the second lowest value", second - least, needed)


@choose_k.verifier
def by_bend_and_minimum(shown: qg.Shown) -> list[qg.Finding]:
    steps = np.diff(shown.panel.view.mm(shown.panel.points()), axis=0)
    bends = np.diff([degrees(atan2(rise, run)) for run, rise in steps])
    second, sharpest = np.sort(bends)[-2:]
    elbow = qg.Seen(f"$K = {bends.argmax() + 2}$", qg.Margin("degrees more than any other bend", sharpest - second, 25))
    if shown["ask"] == "table":
        price = 2 * (2 if shown["criterion"] == "AIC" else log(shown["count"]))
        values = [float(rss) + price * k for k, rss in enumerate(shown["table"][1][1:], start=1)]
        return [elbow, qg.Computed(*lowest_point(values, "units", 1))]
    panel = shown.figure.panels[1]
    _, aic, bic = sorted((panel.view.mm(path)[:, 1].tolist() for path in panel.paths("thin")), key=lambda ys: ys[-1])
    return [elbow, qg.Seen(*lowest_point(aic if shown["criterion"] == "AIC" else bic, "mm", CLEAR_MM))]
