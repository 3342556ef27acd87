from typing import Literal

from sklearn.svm import SVC

import quizgen as qg
from question_templates import _cues, _drawing
from question_templates._asking import Claim, across_the_panels, two_claims
from question_templates._conventions import SOFT_MARGIN, Penalty, penalty_factor
from quizgen.ml import datasets

STEM = f"""
A linear soft-margin SVM, which minimises {SOFT_MARGIN}, was trained on the same $M = {{{{ count }}}}$ points
with a different penalty $C$ for each panel.
"""
SOLUTION = r"""
$C$ is the price of slack. A small $C$ lets many points into the margin in return for a short $\mathbf{w}$, that is,
a wide margin $2/\|\mathbf{w}\|$. A large $C$ narrows the margin until few points violate it. Every point inside
the margin is a support vector, so here their number falls as the margin narrows.
{{ table }}
"""


def width_in_words(panel: qg.Panel) -> str:
    return f"{_cues.margin_width(panel) / panel.view.size[0]:.0%} of the panel"


LADDER = qg.Ladder(
    "penalty",
    "C",
    [
        qg.Cue("margin width", _cues.margin_width, rises=False, ratio=1.4, gap=2.5, show=width_in_words),
        qg.Cue("support vectors", _cues.ringed, rises=False, gap=3),
    ],
)
PENALTIES = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 10, 100)
WIDEST_MARGIN_MM, NARROWEST_MARGIN_MM = 35, 2


def two_classes(draw: qg.Draw, count: int) -> datasets.Labelled:
    share, sd = draw.key([(0.5, (1, 1)), (0.5, (0.9, 1.7)), (0.4, (1, 1.25))])
    sizes, tilt = (round(count * share), count - round(count * share)), draw.rng.uniform(-15, 15)
    clouds = [datasets.gaussian(draw.rng, size, (x, 0), sd, tilt) for size, x in zip(sizes, (0, 3.4), strict=True)]
    return datasets.turned(draw.rng, datasets.labelled(clouds))


def margin_is_visible(panel: qg.Panel) -> bool:
    return len(panel.paths("dashed")) == 2 and NARROWEST_MARGIN_MM <= _cues.margin_width(panel) <= WIDEST_MARGIN_MM


@qg.question_type(
    "svm.order-c",
    title="Soft-margin SVMs by their penalty C",
    stem=STEM,
    solution=SOLUTION,
    hint="Compare the distance between the dashed lines. What does the objective charge for a point between them?",
    difficulty="easy",
)
def order_c(
    draw: qg.Draw,
    *,
    ask: Literal["decreasing", "increasing", "largest", "smallest", "match"],
    panels: Literal[3, 4] = 3,
    penalty: Penalty = "C",
) -> qg.Draft:
    count, raised = draw.key([40, 50]), draw.key([True, False])
    points, labels = two_classes(draw, count)
    view = qg.View.around(points)
    data = _drawing.classes(points, labels, _drawing.SIGNED_CLASSES)
    factor = penalty_factor(penalty, count)

    def fit(c: float) -> qg.Panel:
        model = SVC(kernel="linear", C=c / factor, tol=1e-6).fit(points, labels)
        lines = _drawing.linear_margin(view, model.coef_[0], model.intercept_[0])
        return qg.Panel(view, [*data, *lines, _drawing.support_vectors(model.support_vectors_)])

    values = [round(c * factor, 3) for c in PENALTIES]
    fits = {c: panel for c in values if margin_is_visible(panel := fit(c))}
    rungs = LADDER.pick(draw, fits, panels)
    why = two_claims(
        across_the_panels("C", raised),
        Claim.either(
            r"$\|\mathbf{w}\|$ %s",
            ("grows", "shrinks"),
            raised,
            r"The larger $C$ is, the less $\|\mathbf{w}\|^2$ counts, so the longer $\mathbf{w}$ may be.",
        ),
        Claim.either(
            "the total slack %s",
            ("shrinks", "grows"),
            raised,
            "The larger $C$ is, the more each unit of slack costs, so the less of it the optimum accepts.",
        ),
    )
    figure = qg.Figure(rungs.panels, "Linear SVMs on one dataset, with margin lines and ringed support vectors.")
    return qg.Draft(
        [rungs.ask(ask), why],
        figure,
        given={"count": count},
        work={"table": rungs.table},
        explore=[qg.Slider("Penalty $C$", values[1:-1], fit)],
    )


@order_c.verifier
def by_margin_width(shown: qg.Shown) -> list[qg.Seen | None]:
    return [LADDER.read(shown, shown["ask"]), None]
