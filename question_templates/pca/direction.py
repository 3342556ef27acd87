from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, answers, cues, datasets, geometry, marks
from quizgen.kit.components import Principal, principal, spread

from . import _sketches

TEXT = qg.Messages(
    title="The direction of a principal component",
    stem=r"""PCA is applied to all {{ count }} points shown. Both axes have the same scale, and the arrows
        start at the mean. A direction and its opposite count as the same.""",
    hint="Project all the points onto a line through the mean. For which line do the projections spread most?",
    alt="A cloud of points with four arrows from its mean.",
    ellipse="covariance ellipse",
    ask={
        "first": "Which arrow lies along the **first** principal component?",
        "second": "Which arrow lies along the **second** principal component?",
        "least-error": """The points are projected onto the line through one arrow. Which arrow gives the **smallest**
            mean squared reconstruction error?""",
    },
    look={
        "stripes": """PCA knows nothing of groups. Take the stripes as one cloud: more of its variance comes from
            the distance between them than from their length, so its long axis is near the line through their centres.""",
        "outliers": """Variance averages squared distances from the mean, so the two distant groups outweigh the
            streak in the middle, although it has more points. The long axis is near the line through both groups.""",
        "bend": """A component is one straight line through the mean of all the points. This bend is nearly symmetric, and much
            wider than it is deep, so the points spread most from one of its ends to the other.""",
        "real": """Look for the long axis of the cloud as a whole. Variance averages squared distances from the mean, so the
            distant points count most.""",
    },
    verdict={
        "first": "The first component is the direction of largest variance: arrow {{ first }}.",
        "second": "So the variance is largest along arrow {{ first }}. The second component is perpendicular to it: arrow {{ second }}.",
        "least-error": """The mean squared error is the variance that the projection loses, so it is smallest along the
            direction of largest variance: arrow {{ first }}.""",
    },
    why={
        "first": "The points spread most along it, which makes it the first component.",
        "second": "The points spread least along it, which makes it the second component.",
        "between": """It is 45° off the long axis of the whole cloud, so the variance along it is the average of the
            largest ({{ largest | dp(1) }}) and the smallest ({{ smallest | dp(1) }}).""",
    },
    lure={
        "stripes": "It runs roughly along the stripes.",
        "outliers": "It runs roughly along the dense streak.",
        "bend": "It runs roughly along one arm, and ignores the other.",
    },
    scaling=r"""The eigenvalues of the covariance matrix are ${{ eigenvalues[0] }}$ and ${{ eigenvalues[1] }}$. Every point
        $\mathbf{x}$ is now replaced by ${{ factor }}\mathbf{x} + {{ shift | vec }}$, and PCA is run again.""",
    rounded_scaling=r"""To two decimals, the eigenvalues of the covariance matrix are ${{ eigenvalues[0] | dp(2) }}$ and
        ${{ eigenvalues[1] | dp(2) }}$. Every point $\mathbf{x}$ is now replaced by ${{ factor }}\mathbf{x} + {{ shift | vec }}$,
        and PCA is run again.""",
    variance={
        "first": "{{ scaling }} Find the variance of the scores on the **first** component.",
        "second": "{{ scaling }} Find the variance of the scores on the **second** component.",
    },
    variance_working=r"""
        The variance along a component is its eigenvalue, and the first component has the larger one. Centring removes
        the shift, and a variance grows with the square of the scale: ${{ factor }}^2 \cdot {{ own }} = {{ answer }}$.
    """,
    slip={
        "linear": r"Does not square the factor: ${{ factor }} \cdot {{ own }} = {{ answer }}$.",
        "other": r"Takes the other eigenvalue: ${{ factor }}^2 \cdot {{ other }} = {{ answer }}$.",
        "deviation": r"Takes the eigenvalue for a standard deviation: $({{ factor }} \cdot {{ own }})^2 = {{ answer }}$.",
        "unchanged": "Assumes that PCA undoes the scaling, and keeps the old eigenvalue.",
    },
    sketch={
        "ask": """PCA is applied to all the points of this other dataset. Both axes have the same scale. Draw its two principal
            components as lines through the mean, and label them 1 and 2.""",
        "alt": "Two long, narrow classes of points, side by side.",
        "explain": """PCA ignores the classes. The points spread most along the two bands, so the first component runs
            between them. The second crosses it at a right angle, at the mean of all the points.""",
        "rubric": {
            "first": "Line 1 runs along the bands, within 15° of the model.",
            "second": "Line 2 crosses line 1 at a right angle (within 15°), at most 5 mm from where the model's lines cross.",
        },
    },
)
# Four lines 45 degrees apart, from the first component on: none stands out, and none is the opposite of another.
ARROWS = ("first", "between", "second", "between too")
# In degrees: an arrow this close to a streak seems to follow it.
ALONG = 20
# Rounding to so many values hardly shows in the plot.
FINE_STEPS = 50


def stripes(draw: qg.Draw, count: int, tilt: float) -> Floats:
    centres = draw.key([(-2.4, 2.4), (-3.0, 0.0, 3.0)])
    return np.vstack([datasets.disc(draw.rng, count // len(centres), (x, 0), (2.2, 0.22), tilt) for x in centres])


def outliers(draw: qg.Draw, count: int, tilt: float) -> Floats:
    distant = count // 6
    streak = datasets.disc(draw.rng, count - 2 * distant, (0, 0), (2.3, 0.25), tilt)
    return np.vstack([streak, *(datasets.disc(draw.rng, distant, (x, 0), 0.7) for x in (-4.0, 4.0))])


def bend(draw: qg.Draw, count: int, _tilt: float) -> Floats:
    """A V whose arms are nearly parallel to the two diagonal arrows."""
    x = np.linspace(-3.5, 3.5, count)
    points = np.column_stack([x, 0.85 * np.abs(x)])
    return np.asarray(points + draw.rng.normal(0, 0.15, points.shape))


# In each, what catches the eye runs along a wrong arrow.
SHAPES = {"stripes": stripes, "outliers": outliers, "bend": bend}


def cloud(draw: qg.Draw, shape: str, count: int, ask: str) -> Floats:
    """Stretched a little, so that its eigenvalues have one decimal."""
    # Stripes at 55 degrees pull the component towards themselves, which leaves them near a diagonal arrow.
    tilt = draw.key([55, 125] if ask == "second" else [55, 90, 125])
    points = SHAPES[shape](draw, count, tilt) @ geometry.rotation(draw.rng.uniform(0, 360)) * draw.rng.uniform(0.9, 2)
    fit = principal(points)
    scores = fit.whitened(points) * np.sqrt(fit.variances.round(1))
    return np.asarray(np.round(scores @ fit.axes + draw.rng.uniform(3, 9, 2), 4))


def real_cloud(draw: qg.Draw, count: int) -> Floats:
    """Standardised features always have diagonal components, so those of similar spread may keep their units."""
    assert draw.data
    points = draw.data.points(count, steps=draw.pick([0, FINE_STEPS]))
    narrower, wider = np.sort(points.std(axis=0))
    qg.require(wider < 2 * narrower, "one feature dwarfs the other")
    qg.require(principal(points).variances[1] > 0.05, "an eigenvalue is too small to print")
    return points


def headings(fit: Principal) -> dict[str, Floats]:
    return {name: geometry.rotation(45 * step) @ fit.axes[0] for step, name in enumerate(ARROWS)}


def reasons(shape: str, points: Floats, fit: Principal) -> dict[str, str]:
    # Every shape starts with a stripe, the streak or an arm.
    streak = principal(points[: len(points) // 3]).axes[0]
    largest, smallest = fit.variances
    why = {}
    for name, heading in headings(fit).items():
        is_between = name not in ("first", "second")
        variances = {"variance": (points @ heading).var(), "largest": largest, "smallest": smallest}
        reason = TEXT.why.between(**variances) if is_between else TEXT.why[name]
        lures = is_between if shape == "bend" else geometry.angle_between(heading, streak) < ALONG
        why[name] = qg.sentences(TEXT.lure[shape], reason) if lures and shape in SHAPES else reason
    return why


def arrow_part(arrows: qg.Candidates, ask: str, shape: str, why: dict[str, str]) -> qg.Ask:
    key = "second" if ask == "second" else "first"
    explain = qg.sentences(TEXT.look[shape], TEXT.verdict[ask])
    return arrows.pick_one(TEXT.ask[ask], key, why | {key: ""}, explain=explain, check=arrow_by_spread)


def arrow_by_spread(shown: qg.Shown) -> qg.Seen:
    panel = shown.panel
    seen = spread(panel)
    along, across = seen.axes
    wanted = across if shown.part.prompt.name == "second" else along
    angles = {arrow.name: geometry.angle_between(cues.heading(panel, arrow), wanted) for arrow in panel.find(qg.Arrow)}
    nearest, rival, *_ = sorted(angles, key=angles.__getitem__)
    return qg.Seen(nearest, seen.margin(), qg.Margin("degrees to the nearest wrong arrow", angles[rival], 30))


def variance_part(draw: qg.Draw, fit: Principal) -> qg.Ask:
    component = draw.key(["first", "second"])
    factor = draw.key([2, 3, 4])
    # The smaller eigenvalue of standardised features is too small for one decimal.
    decimals = 2 if draw.data else 1
    eigenvalues = fit.variances.round(decimals)
    own, other = eigenvalues if component == "first" else eigenvalues[::-1]
    variance = factor**2 * own
    answers.require_fraction(variance, decimals)
    numbers = {"factor": factor, "own": own, "other": other}
    slips = {
        TEXT.slip.linear(**numbers): factor * own,
        TEXT.slip.other(**numbers): factor**2 * other,
        TEXT.slip.deviation(**numbers): (factor * own) ** 2,
        TEXT.slip.unchanged: own,
    }
    shift = draw.rng.integers(1, 10, size=2)
    setting = TEXT.rounded_scaling if draw.data else TEXT.scaling
    scaling = setting(eigenvalues=draw.rng.permutation(eigenvalues), factor=factor, shift=shift)
    prompt = TEXT.variance[component](scaling=scaling)
    working = TEXT.variance_working(**numbers)
    return qg.numeric(prompt, variance, decimals=decimals, slips=slips, explain=working, check=variance_by_moving)


def variance_by_moving(shown: qg.Shown) -> qg.Computed:
    """Move the plotted points as the prompt says, and measure how much the eigenvalue grows."""
    scaling = shown["scaling"].values
    points = shown.panel.points("faint")
    moved = scaling["factor"] * points + scaling["shift"]
    extreme = np.max if shown.part.prompt.name == "first" else np.min
    before, after = (extreme(np.linalg.eigvalsh(np.cov(each.T, ddof=0))) for each in (points, moved))
    printed = before.round(2 if shown["scaling"].name == "rounded_scaling" else 1)
    return qg.Computed(printed * after / before)


def picture(draw: qg.Draw, points: Floats, fit: Principal, arrows: qg.Candidates) -> qg.Panel:
    reach = np.hypot(*(points - fit.mean).T).max()
    drawn: list[qg.Mark] = [qg.Points(points, "faint")]
    for name in sorted(ARROWS, key=arrows.__getitem__):
        heading = draw.pick([1, -1]) * headings(fit)[name]
        drawn.append(qg.Arrow(fit.mean, fit.mean + 0.6 * reach * heading, name=arrows[name]))
    covariance = np.cov(points.T, ddof=0)
    drawn.append(qg.Ellipse(fit.mean, covariance, "accent", sigmas=1.5, legend=TEXT.ellipse, reveal=True))
    corners = [fit.mean - reach, fit.mean + reach]
    return qg.Panel(qg.View.around(corners, (62, 62), pad=0.04, axes="ticks", labels=marks.AXES), drawn)


@qg.question_type("pca.direction", TEXT, difficulty="easy", minutes=3, deep=["second"], data="points")
def direction(draw: qg.Draw, *, ask: Literal["first", "second", "least-error"]) -> qg.Draft:
    arrows = qg.Candidates(draw, ARROWS)
    shape = draw.per_entry(SHAPES)
    count = draw.key([54, 60, 72])
    if draw.data:
        shape = "real"
        points = real_cloud(draw, count)
        count = len(points)
    else:
        points = cloud(draw, shape, count, ask)
    fit = principal(points)
    parts = [arrow_part(arrows, ask, shape, reasons(shape, points, fit)), variance_part(draw, fit)]
    figure = qg.Figure([picture(draw, points, fit, arrows)], TEXT.alt)
    work = {"first": arrows["first"], "second": arrows["second"]}
    # For an instructor's own wording.
    own_wording = {"share": 100 * fit.variances[0] / fit.variances.sum(), "remark": ""}
    return qg.Draft(
        parts,
        figure,
        given={"count": count},
        work=work | own_wording,
        sketch=lambda: _sketches.components(draw, TEXT.sketch),
    )
