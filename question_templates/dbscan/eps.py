from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml import dbscan
from question_templates.dbscan._rules import CORE_RULE, MIN_POINTS
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = rf"""
DBSCAN was run on the same data with ${MIN_POINTS} = {{{{ least }}}}$ and a different radius $\varepsilon$ for each
panel. {CORE_RULE} Within a panel, each cluster has its own marker.
"""
SOLUTION = r"""
A larger $\varepsilon$ can only add neighbours, so core points stay core points and sparser areas join clusters. The
share of noise, the crosses, therefore falls as $\varepsilon$ grows. The number of clusters is no safe guide: it falls
when clusters merge, but rises when a patch of noise becomes a cluster.
{{ table }}
"""
# Pale markers first: on a photocopy, a small dark dot looks much like the cross that marks noise.
GROUPS = np.array([1, 3, 2, 5, 0, 4])
NOISE_SHARES = (0.56, 0.48, 0.41, 0.35, 0.29, 0.23, 0.17, 0.09, 0.03)


def noise_share(panel: qg.Panel) -> float:
    noise = len(panel.points("noise"))
    return 100 * noise / (noise + len(panel.points()))


def clusters(panel: qg.Panel) -> float:
    return len(panel.find(qg.Points, "data"))


LADDER = qg.Ladder(
    "radius",
    r"\varepsilon",
    [
        qg.Cue("share of noise", noise_share, rises=False, gap=10, show="{:.0f}%"),
        # Not a law, but a variant must not punish those who look at the count too.
        qg.Cue("clusters", clusters, rises=False),
    ],
)


def fading_groups(rng: np.random.Generator, family: str) -> Floats:
    """Points that thin out steadily with their distance from a few dense spines, so that noise recedes steadily."""
    if family == "blobs":
        spines = [datasets.disc(rng, 20, centre, 0.4) for centre in datasets.polygon(rng, 3, 4.2, 0.3)]
    elif family == "stripes":
        spines = [np.linspace((-1.8 + shift, 3 * shift), (1.8 + shift, 3 * shift), 30) for shift in (-0.6, 0.6)]
    elif family == "hook":
        spines = [datasets.arc(rng, 50, 2.6, (-65, 65), 0.02), datasets.disc(rng, 20, (-1.6, 0), 0.45)]
    else:
        spines = [datasets.arc(rng, 40, 2.5, (start, start + 90), 0.02) for start in (0, 180)]
    spine = np.vstack(spines) @ geometry.rotation(rng.uniform(0, 360))
    candidates = rng.uniform(-4, 4, (2500, 2))
    away = geometry.nearest_distances(candidates, spine)
    return dbscan.spaced(candidates[away.argsort()], 0.2 + 0.52 * np.sort(away))


def certainty(draw: qg.Draw) -> qg.Ask:
    """What holds on any dataset when one of the two parameters changes."""
    symbol, raised = draw.key([r"\varepsilon", MIN_POINTS]), draw.key([True, False])
    counted = draw.key(["noise", "core"])
    easier = raised == (symbol != MIN_POINTS)
    right, wrong = ("fall", "rise") if easier == (counted == "core") else ("rise", "fall")
    options = {
        f"The number of {counted} points does not {right}.": "",
        f"The number of {counted} points does not {wrong}.": (
            f"It becomes {'easier' if easier else 'harder'} to be a core point, so this number can only {wrong}."
        ),
        "The number of clusters does not rise.": "New clusters can form." if easier else "A cluster can split.",
        "The number of clusters does not fall.": "Clusters can merge." if easier else "A cluster can turn into noise.",
    }
    prompt = f"What holds on every dataset if ${symbol}$ alone is **{'raised' if raised else 'lowered'}**?"
    return qg.choice(prompt, options, next(iter(options)), theory=True)


@qg.question_type(
    "dbscan.eps",
    title="DBSCAN results by their radius ε",
    stem=STEM,
    solution=SOLUTION,
    hint="Look at the crosses. What happens to a point's neighbours when the radius grows?",
    difficulty="easy",
)
def eps(
    draw: qg.Draw,
    *,
    ask: Literal["increasing", "decreasing", "largest", "smallest", "match"],
    panels: Literal[3, 4] = 3,
) -> qg.Draft:
    family, least, why = draw.key(["blobs", "stripes", "hook", "arcs"]), draw.key([4, 5]), certainty(draw)
    points = fading_groups(draw.rng, family)
    view = qg.View.around(points, pad=0.04)

    def fit(radius: float) -> qg.Panel | None:
        found = dbscan.cluster(points, radius, least)
        if not found or not 1 <= found.clusters <= len(GROUPS):
            return None
        return qg.Panel(view, _drawing.classes(points, np.where(found.labels < 0, -1, GROUPS[found.labels])))

    fits = {radius: panel for radius in dbscan.radii_leaving(points, least, NOISE_SHARES) if (panel := fit(radius))}
    rungs = LADDER.pick(draw, fits, panels)
    figure = qg.Figure(rungs.panels, "Several DBSCAN clusterings of one dataset.")
    slider = qg.Slider(r"Radius $\varepsilon$", [*fits, *(round(max(fits) * n, 2) + 0.003 for n in (1.3, 2))], fit)
    return qg.Draft([rungs.ask(ask), why], figure, {"least": least}, {"table": rungs.table}, [slider])


@eps.verifier
def by_noise_share(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]
