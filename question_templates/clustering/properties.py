from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import datasets, geometry, marks

from . import _methods
from ._shapes import SHAPES

TEXT = qg.Messages(
    title="A clustering method for stated needs",
    stem="""
        Each panel shows the groups that a project hopes to find, and the table says what else it needs.

        {{ needs | table }}

        The methods are tried in the order k-means, soft k-means, GMM, DBSCAN. The Gaussian mixture model (GMM) has full
        covariances. Each method is well tuned, and a few mistakes where groups meet do not count as failure.
    """,
    all_known="Every project knows its number of clusters.",
    own_outliers="The method itself must label the outliers: no threshold on densities or distances is added afterwards.",
    hint="Strike out methods by what they must be told, by what they return, and by the shapes they can express.",
    solution=r"""
        | Method | Suits groups with | Must be told | Gives each point |
        |:-|:-|:-|:-|
        | k-means | each point nearest its own mean | $\clusters$ | one cluster |
        | soft k-means | each point nearest its own mean | $\clusters$, $\beta$ | a weight for every cluster |
        | GMM | elliptical shapes | $\clusters$ | a weight for every cluster |
        | DBSCAN | gaps between them | $\varepsilon$, $\mathrm{minPts}$ | one cluster, or none |
    """,
    alt="One scatter plot for each project, in which markers show the groups.",
    project="Project {{ number }}",
    heading={"project": "Project", "count": "Number of clusters", "output": "Wanted for each point"},
    count={"known": "known", "unknown": "to be found in one run"},
    output={
        "label": "one cluster label",
        "prototype": "one cluster label, and a prototype of that cluster",
        "weights": "responsibilities, one per cluster",
        "outliers": "one cluster label, or “outlier”",
    },
    ask={
        1: "Which is the **first** method in this order that can do the job for project 1?",
        2: "Which is the **first** method in this order that can do the job for project 2?",
        3: "Which is the **first** method in this order that can do the job for project 3?",
    },
    cannot={
        "unknown": "It must be told the number of clusters.",
        "prototype": "It computes no prototypes: its clusters are just sets of connected points.",
        "weights": "It never shares a point among several clusters.",
        "outliers": "It has no label for outliers: every point counts towards at least one cluster.",
    },
    later={
        "able": "It could do the job too, but comes later in the order.",
        "doubtful": "It comes later in the order, and recovers these groups only in part.",
    },
    meets={
        "kmeans": "k-means is told the number of clusters, and puts each point in exactly one cluster.",
        "soft": "Soft k-means gives each point a responsibility for every cluster, and the nearest centre gets the largest.",
        "gmm": "A GMM gives each point a probability for every cluster, and so also a most likely one.",
        "dbscan": "DBSCAN assigns each point of a dense region to a cluster, and finds the number of clusters itself.",
    },
    provides={
        "prototype": "The mean of each cluster is its prototype.",
        "outliers": "It can label isolated points as noise.",
    },
)
# In the order in which they are offered, with the method whose borders each has.
METHODS = {"kmeans": "kmeans", "soft": "kmeans", "gmm": "gmm", "dbscan": "dbscan"}
UNABLE = {
    "unknown": ("kmeans", "soft", "gmm"),
    "weights": ("kmeans", "dbscan"),
    "outliers": ("kmeans", "soft", "gmm"),
    "prototype": ("dbscan",),
}
# The last two look too curved or too long for k-means.
STRAIGHT = ("touching", "distant arcs", "distant ellipses")
LONG = ("crossing", "stripes")
SEPARATE = ("two discs", "three discs", "stripes")
COUNT = 96
NAMES = _methods.TEXT.name


class Project(NamedTuple):
    shapes: tuple[str, ...]
    number: str
    output: str


# The plainest needs suggest the first method, so they come with shapes that defeat it.
PROJECTS = {
    "kmeans": [Project(STRAIGHT, "known", "prototype")],
    "soft": [Project(STRAIGHT, "known", "weights")],
    "gmm": [Project(LONG, "known", output) for output in ("label", "prototype", "weights")],
    "dbscan": [
        Project(("moons", "spirals"), "known", "label"),
        Project(SEPARATE, "unknown", "label"),
        Project(SEPARATE, "known", "outliers"),
    ],
}


def with_outliers(rng: np.random.Generator, data: datasets.Labelled) -> datasets.Labelled:
    points, truth = data
    spots = datasets.disc(rng, 24, (0, 0), np.abs(points).max() + 0.5).round(2)
    spots = rng.permutation(spots[geometry.nearest_distances(spots, points) > 1.1])[:4]
    qg.require(len(spots) > 2, "no room for outliers")
    return np.vstack([points, spots]), np.append(truth, [-1] * len(spots))


def about_later(method: str, data: datasets.Labelled) -> str:
    """What would become of a method that is never tried, since an earlier one does the job."""
    score = _methods.agreement(method, data)
    if method == "dbscan" and score <= _methods.POOR:
        return str(_methods.TEXT.breaks.dbscan)
    return str(TEXT.later.able if score >= _methods.GOOD[method] else TEXT.later.doubtful)


def project_part(number: int, project: Project, data: datasets.Labelled, planned: str) -> qg.Ask:
    options: dict[str, str] = {}
    verdicts: dict[str, bool] = {}
    key = ""
    for method, fitted in METHODS.items():
        unmet = [TEXT.cannot[need] for need in (project.number, project.output) if method in UNABLE.get(need, ())]
        if unmet:
            options[NAMES[method]] = qg.sentences(*unmet)
            continue
        if key:
            options[NAMES[method]] = TEXT.later.able if verdicts.get(fitted) else about_later(fitted, data)
            continue
        if fitted not in verdicts:
            verdicts[fitted] = _methods.recovers(fitted, data)
        options[NAMES[method]] = "" if verdicts[fitted] else _methods.TEXT.breaks[fitted]
        if verdicts[fitted]:
            key = method
    qg.require(key == planned, "another method comes first")
    extra = TEXT.provides[project.output] if project.output in ("prototype", "outliers") else ""
    explain = qg.sentences(TEXT.meets[key], extra, _methods.TEXT.works[METHODS[key]])
    return qg.choice(TEXT.ask[number], options, NAMES[key], explain=explain, shuffle=False, check=by_elimination)


def by_elimination(shown: qg.Shown) -> qg.Seen:
    number = int(shown.part.prompt.name)
    needs = {cell.name for cell in shown["needs"][number][1:]}
    left = ["soft", "gmm"] if "weights" in needs else ["kmeans", "gmm", "dbscan"]
    if needs & {"unknown", "outliers"}:
        left = ["dbscan"]
    looks = []
    answer = ""
    for method in left:
        is_recoverable, margin = _methods.looks_recoverable(METHODS[method], shown.figure.panels[number - 1])
        looks.append(margin)
        if is_recoverable:
            answer = NAMES[method]
            break
    return qg.Seen(answer, _methods.verdicts_margin(looks), *looks)


@qg.question_type("clustering.properties", TEXT, style="concept", minutes=4)
def properties(draw: qg.Draw, *, projects: Literal[2, 3] = 3) -> qg.Draft:
    parts = []
    panels = []
    needs = [[TEXT.heading.project, TEXT.heading.count, TEXT.heading.output]]
    shapes: list[str] = []
    chosen: list[Project] = []
    for number, key in enumerate(draw.shuffled(list(METHODS))[:projects], start=1):
        project = draw.shuffled(PROJECTS[key])[0]
        chosen.append(project)
        shapes.append(min(draw.shuffled(project.shapes), key=shapes.count))
        data = SHAPES[shapes[-1]](draw.rng, COUNT)
        if project.output == "outliers":
            data = with_outliers(draw.rng, data)
        parts.append(project_part(number, project, data, key))
        drawn = [*marks.classes(*data), *_methods.pointers(METHODS[key], data)]
        panels.append(qg.Panel(qg.View.around(data[0], (48, 48)), drawn, caption=TEXT.project(number=number)))
        needs.append([str(number), TEXT.count[project.number], TEXT.output[project.output]])
    has_outliers = any(project.output == "outliers" for project in chosen)
    are_all_known = all(project.number == "known" for project in chosen)
    if are_all_known:
        needs = [[name, output] for name, _, output in needs]
    stem = qg.sentences(TEXT.stem, TEXT.all_known if are_all_known else "", TEXT.own_outliers if has_outliers else "")
    return qg.Draft(parts, qg.Figure(panels, TEXT.alt), given={"needs": needs}, stem=stem)
