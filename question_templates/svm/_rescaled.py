"""A question in which the penalty and the scale of the inputs vary against each other."""

from itertools import permutations

import attrs
import numpy as np

import quizgen as qg
from quizgen.kit import classifiers, cues
from quizgen.kit.classifiers import Score
from quizgen.kit.rungs import Rungs

TEXT = qg.Messages(
    "rescaled_inputs",
    stem=r"""Each panel shows a linear SVM that minimises ${{ penalty.objective }}$ on the same
        $\samples = {{ count }}$ points. Each SVM has its own penalty $C$, and all its inputs were multiplied by a
        factor $s$ before training. The panels show the inputs before that multiplication.""",
    ask="Match each setting to its panel.",
    setting="$C = {{ c }}$, $s = {{ factor }}$",
    explain=r"""
        On inputs that are $s$ times as large, the weights $\weights / s$ give the same scores, and so the same slack,
        as $\weights$ did. Their cost is $\|\weights\|^2 / (2 s^2)$ in place of $\|\weights\|^2 / 2$. Multiply the
        objective by $s^2$, and it is that of the original inputs with the penalty $C s^2$.

        Now compare the gaps between the dashed lines. The larger $C s^2$ is, the more slack costs, and the narrower
        the margin becomes: it is widest in panel {{ lowest }} and narrowest in panel {{ highest }}.

        {{ rows | table }}
    """,
    panel="Panel",
)
FACTORS = (0.1, 0.2, 0.5, 2, 5, 10)
# A penalty outside this range is awkward to read.
LEAST_C = 0.001
MOST_C = 5000


def is_misleading(values: list[float]) -> bool:
    """Whether sorting by these values, up or down, fails to give the order in which they stand."""
    return len(set(values)) == len(values) and sorted(values) not in (values, values[::-1])


def settings_for(draw: qg.Draw, penalties: list[float]) -> list[tuple[float, float]]:
    """A pair (C, s) that acts as each of the rising `penalties`. Neither C nor s alone tells their order."""
    suitable = []
    for factors in permutations(FACTORS, len(penalties)):
        printed = [round(penalty / factor**2, 8) for penalty, factor in zip(penalties, factors, strict=True)]
        is_legible = all(LEAST_C <= c <= MOST_C and c == round(c, 3) for c in printed)
        if is_legible and is_misleading(printed) and is_misleading(list(factors)):
            suitable.append(list(zip(printed, factors, strict=True)))
    qg.require(suitable, "no factors hide the order")
    return suitable[draw.rng.integers(len(suitable))]


def rescaled(draw: qg.Draw, rungs: Rungs, count: int) -> qg.Draft:
    settings = dict(zip(rungs.order, settings_for(draw, list(rungs.values.values())), strict=True))
    printed = {letter: TEXT.setting(c=c, factor=factor) for letter, (c, factor) in settings.items()}
    key = {printed[rungs.order[place]]: rungs.order[place] for place in draw.shuffled(range(len(printed)))}
    rows = [[TEXT.panel, "$C$", "$s$", "$C s^2$"]]
    rows += [[letter, *settings[letter], value] for letter, value in rungs.values.items()]
    explain = TEXT.explain(lowest=rungs.order[0], highest=rungs.order[-1], rows=rows)
    part = qg.matching(TEXT.ask, key, explain=explain, check=by_training_again, points=2, whole=True, first_letter="P")
    panels = [attrs.evolve(panel, note=printed[panel.label]) for panel in rungs.panels]
    figure = qg.Figure(panels, rungs.ladder.text.alt)
    explore = [rungs.slider] if rungs.slider else []
    return qg.Draft(
        [part], figure, given={"count": count}, work={"table": rungs.table}, explore=explore, stem=TEXT.stem
    )


def by_training_again(shown: qg.Shown) -> qg.Seen:
    """Really multiplies the inputs, and finds the panel whose margin is as wide as that of the new fit."""
    classes = [shown.panel.points(group=group) for group in (0, 1)]
    labels = np.repeat([0, 1], list(map(len, classes)))
    widths = {letter: cues.margin_width(panel) for letter, panel in shown.panels.items()}

    def panel_of(item: str) -> str:
        c, factor = shown.numbers(item)
        model = classifiers.svm(factor * np.vstack(classes), labels, shown["penalty"].price(c, shown["count"]))
        width = Score.of(model).width / factor * shown.panel.view.scale[0]
        return min(widths, key=lambda letter: abs(widths[letter] - width))

    ordered = np.sort(list(widths.values()))
    return qg.Seen(
        [panel_of(item) for item in shown.part.items],
        qg.Margin("ratio of margin widths", (ordered[1:] / ordered[:-1]).min(), 1.4),
        qg.Margin("mm between margin widths", np.diff(ordered).min(), 2.5),
    )
