from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._ml.components import principal
from question_templates._spread import heading, spread
from quizgen.kit import datasets
from quizgen.kit.marks import AXES
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import angle_between, rotation

STEM = r"""
PCA is applied to the $M = {{ count }}$ points shown. Both axes have the same scale, and the arrows start at the mean of
the points. A direction and its opposite count as the same.
"""
SOLUTION = r"""
PCA centres the data, so only the spread about the mean counts. The first component is the direction of largest
variance: the long axis of the whole cloud{{ remark }}. That is arrow {{ first }}, which keeps {{ share | dp(0) }}% of
the variance. The second component is perpendicular to it: arrow {{ second }}.
{% if ask == "least-error" %}
The variance that a projection loses is its mean squared reconstruction error, so the first component has the least.
{% endif %}
"""
PROMPTS = {
    "first": "Which arrow lies along the **first** principal component?",
    "second": "Which arrow lies along the **second** principal component?",
    "least-error": "The points are projected onto the line through one arrow. Which arrow gives the **smallest** "
    "mean squared reconstruction error?",
}
REMARKS = {
    "ellipse": "",
    "arc": ", however it bends",
    "two groups": ", and not that of each group",
    "three groups": ", and not that of each group",
}


def elongated(rng: np.random.Generator, family: str, count: int) -> Floats:
    if family == "ellipse":
        return datasets.gaussian(rng, count, (0, 0), (1.5, 1.5 / rng.uniform(2.3, 4)))
    if family == "arc":
        return datasets.arc(rng, count, 3.2, (0, rng.uniform(110, 150)), 0.2)
    centres, tilt = (-2.2, 2.2) if family == "two groups" else (-2.6, 0, 2.6), rng.choice([45, 90, 135])
    return np.vstack([datasets.disc(rng, count // len(centres), (x, 0), (1.4, 0.4), tilt) for x in centres])


@qg.question_type(
    "pca.direction",
    title="The direction of a principal component",
    stem=STEM,
    solution=SOLUTION,
    hint="Along which line through the mean are the points, taken all together, most spread out?",
    difficulty="easy",
    minutes=2,
)
def direction(draw: qg.Draw, *, ask: Literal["first", "second", "least-error"]) -> qg.Draft:
    letters, family = draw.shuffled("ABCD"), draw.key(REMARKS)
    count, factor = draw.key([60, 72, 90]), draw.key([2, 3])
    shape = elongated(draw.rng, family, count) @ rotation(draw.rng.uniform(0, 360))
    points = np.round(shape - shape.mean(axis=0) + draw.rng.uniform(3, 9, 2), 2)
    fit = principal(points)
    # Four lines 45 degrees apart: no arrow stands out, and none is the opposite of another.
    axes = {letter: rotation(45 * step) @ fit.axes[0] for step, letter in enumerate(letters)}
    shares = {letter: 100 * (points @ axis).var() / fit.variances.sum() for letter, axis in axes.items()}
    first, second = letters[0], letters[2]
    roles = {first: "the first component", second: "the second component"}
    options = {
        letter: f"This is {roles.get(letter, 'neither component')}: it keeps {share:.0f}% of the variance."
        for letter, share in shares.items()
    }
    key = second if ask == "second" else first
    invariance = two_claims(
        f"Every point is multiplied by {factor} and then shifted by the same vector. What does PCA find now?",
        Claim(
            "The components keep their directions",
            "The components change their directions",
            "Centring removes the shift, and scaling all coordinates alike turns nothing.",
        ),
        Claim(
            f"the eigenvalues are {factor**2} times as large",
            f"the eigenvalues are {factor} times as large",
            "An eigenvalue is a variance, so it grows with the square of the scale.",
        ),
    )

    reach = 1.05 * np.hypot(*(points - fit.mean).T).max()
    marks: list[qg.Mark] = [
        qg.Points(points, "faint"),
        *(qg.Arrow(fit.mean, fit.mean + draw.pick([reach, -reach]) * axes[name], name=name) for name in "ABCD"),
        qg.Ellipse(fit.mean, np.cov(points.T, ddof=0), "accent", sigmas=1, legend="covariance ellipse", reveal=True),
    ]
    view = qg.View.around([fit.mean - reach, fit.mean + reach], (62, 62), pad=0.09, axes="ticks", labels=AXES)
    return qg.Draft(
        [qg.choice(PROMPTS[ask], options | {key: ""}, key), invariance],
        qg.Figure([qg.Panel(view, marks)], "A cloud of points with four arrows from its mean."),
        given={"count": count},
        work={"first": first, "second": second, "share": shares[first], "remark": REMARKS[family]},
    )


@direction.verifier
def by_elongation(shown: qg.Shown) -> list[qg.Seen | None]:
    panel, cloud = shown.panel, spread(shown.panel)
    wanted = cloud.axes[int(shown["ask"] == "second")]
    (_, nearest), (rival, _), *_ = sorted(
        (angle_between(heading(panel, arrow), wanted), arrow.name) for arrow in panel.find(qg.Arrow)
    )
    return [qg.Seen(nearest, cloud.margin(), qg.Margin("degrees to the nearest wrong arrow", rival, 30)), None]
