from typing import Literal, NamedTuple

import numpy as np

import quizgen as qg
from question_templates import _regression
from question_templates._ml import least_squares
from question_templates._ml.least_squares import Line
from quizgen.numerics import geometry
from quizgen.numerics.arrays import Floats

STEM = r"""
Ordinary least squares gives the line $y = {{ w }}x {{ b | signed }}$ for
{% if ask == "add" %}the dots. The crosses A to D are not part of the data.
{% else %}all the points shown, A to D included.
{% endif %}Each part below starts afresh from this fit.
"""
SOLUTION = r"""
A point works on the line like a force on a lever whose pivot is the mean of the data. It turns the line roughly in
proportion to its residual times its horizontal offset $x - \bar{x}$, anticlockwise if that product is positive.
{% if ask == "remove" %}Removing the point takes its pull away, so the line turns the other way.{% endif %}
{{ table | table(2) }}
"""
PREDICT = r"""
The line is fitted again after {{ change }}. What does the new line predict at $x = {{ query }}$?
"""
REFIT = r"""
The line moves with the data: {{ how }} The new line is $y = {{ new }}$, which gives ${{ value }}$.
"""
LOSERS = {
    "opposite": "It turns the line the other way.",
    "central": "Its residual is large, but so near the mean of $x$ it shifts the line and hardly turns it.",
    "aligned": "It is far out, but so close to the line that it hardly pulls.",
}


class Change(NamedTuple):
    """Every value on one axis is multiplied by `factor` and then raised by `shift`."""

    axis: str
    factor: int = 1
    shift: int = 0

    @property
    def wording(self) -> str:
        if self.shift:
            return f"every ${self.axis}_i$ is {'increased' if self.shift > 0 else 'decreased'} by {abs(self.shift)}"
        return f"every ${self.axis}_i$ is multiplied by {self.factor}"

    def applied(self, points: Floats) -> Floats:
        return np.where([self.axis == "x", self.axis == "y"], points * self.factor + self.shift, points)


def consequences(change: Change, line: Line) -> tuple[str, dict[str, Line]]:
    """What the change does to the line, in words, and the lines that misconceptions lead to."""
    (w, b), (axis, factor, shift) = line, change
    if shift and axis == "x":
        return "it slides sideways and keeps its slope.", {
            "Slides the line the wrong way.": Line(w, b + w * shift),
            "Slides the line vertically.": Line(w, b + shift),
        }
    if shift:
        return "it slides vertically and keeps its slope.", {
            "Slides the line the wrong way.": Line(w, b - shift),
            "Slides the line sideways.": Line(w, b - w * shift),
        }
    only_slope, both = Line(w * factor, b), Line(w / factor, b / factor)
    if axis == "x":
        return "stretching $x$ divides the slope by that factor and leaves the intercept.", {
            "Multiplies the slope instead of dividing it.": only_slope,
            "Divides the intercept too.": both,
        }
    return "stretching $y$ multiplies both slope and intercept by that factor.", {
        "Multiplies only the slope.": only_slope,
        "Multiplies only the intercept.": Line(w, b * factor),
    }


def lay_out(draw: qg.Draw, line: Line, pull: int, fitted: bool) -> tuple[Floats, Floats]:
    """A cloud, and four outliers of which the first pulls with the sign `pull`.

    The cloud is balanced so that `line` is its least-squares fit, together with the outliers if these are `fitted`.
    """
    sides = np.array([draw.key([1, -1]) for _ in range(4)])
    offsets = sides * draw.rng.uniform([3, 3, 0, 5.2], [4.4, 4.4, 0.3, 5.8])
    signs = [pull * sides[0], -pull * sides[1], draw.key([1, -1]), 0]
    residuals = signs * draw.rng.uniform([2, 2, 3.6, 0], [3, 3, 4.2, 0])
    count = draw.key([12, 16])
    x = np.round(np.linspace(-3.8, 3.8, count) + draw.rng.uniform(-0.15, 0.15, count), 2)
    noise, design = draw.rng.normal(0, 0.45, count), np.vander(x, 2).T
    imbalance = design @ noise + fitted * np.vander(offsets, 2).T @ residuals
    noise -= np.linalg.pinv(design) @ imbalance
    cloud, outliers = (
        np.round(np.column_stack([6 + along, line.at(6 + along) + off]), 4)
        for along, off in [(x, noise), (offsets, residuals)]
    )
    return cloud, outliers


@qg.question_type(
    "ols.perturb",
    title="How a least-squares line reacts to changes",
    stem=STEM,
    solution=SOLUTION,
    hint="Think of the line as a lever that pivots on the mean of the data, with each residual pulling on it.",
    minutes=3,
)
def perturb(draw: qg.Draw, *, ask: Literal["add", "remove"]) -> qg.Draft:
    turn, letters, adding = draw.key([1, -1]), draw.shuffled("ABCD"), ask == "add"
    slope = draw.key([1, -1]) * draw.pick(range(2, 9)) / 10
    line = Line(slope, draw.pick(range(3, 13)) / 2 + 7 * (slope < 0))
    cloud, outliers = lay_out(draw, line, turn if adding else -turn, fitted=not adding)
    everything = np.vstack([outliers, cloud])
    data = cloud if adding else everything
    altered = [np.vstack([cloud, outliers[i]]) if adding else np.delete(everything, i, axis=0) for i in range(4)]
    refits = [least_squares.fit(points) for points in altered]
    best = int(np.argmax([turn * refit.slope for refit in refits]))
    qg.require(best == 0, "another point turns the line further")
    first = qg.choice(
        f"One of A to D is {'added to' if adding else 'removed from'} the data. Which one would "
        f"**{'increase' if turn > 0 else 'decrease'}** the slope most, that is, turn the line furthest "
        f"{'anticlockwise' if turn > 0 else 'clockwise'}?",
        zip(letters, ["", *LOSERS.values()], strict=True),
        letters[best],
    )

    axis, query = draw.pick("xxy"), draw.pick(range(3, 12))
    change = draw.pick([Change(axis, draw.pick([2, 2, 5])), Change(axis, shift=draw.pick([-3, -2, 2, 3, 5]))])
    new, (how, mistaken) = least_squares.fit(change.applied(data)), consequences(change, line)
    slips = {why: float(other.at(query)) for why, other in (mistaken | {"Keeps the old line.": line}).items()}
    second = qg.numeric(PREDICT, float(new.at(query)), slips=slips, explain=REFIT)

    view = qg.View.around(everything, (62, 56), equal=False, pad=0.09, axes="ticks", labels=_regression.AXES)
    clearance = geometry.nearest_distances(view.mm(outliers), view.mm(cloud)).min()
    qg.require(min(clearance, geometry.smallest_gap(view.mm(outliers))) > 4, "a named point is crowded")
    mean = data.mean(axis=0)
    marks: list[qg.Mark] = [
        qg.Points(cloud),
        qg.Points(outliers[np.argsort(letters)], "start" if adding else "data", names=sorted(letters)),
        _regression.across(view, line),
        _regression.across(view, refits[best], role="dashed", legend="new line in (a)", reveal=True),
        qg.Points([mean], "centre", legend="mean", reveal=True),
    ]
    rows = [
        [letter, y - float(line.at(x)), x - mean[0], refit.slope]
        for letter, (x, y), refit in zip(letters, outliers, refits, strict=True)
    ]
    return qg.Draft(
        [first, second],
        qg.Figure([qg.Panel(view, marks)], "A cloud of points with its fitted line, and four named points."),
        given={"w": line.slope, "b": line.intercept, "change": change.wording, "query": query},
        work={
            "table": [["Point", "Residual", r"$x - \bar{x}$", "New slope"], *sorted(rows)],
            "how": how,
            "new": _regression.equation(new),
            "value": round(float(new.at(query)), 2),
        },
    )


@perturb.verifier
def by_leverage(shown: qg.Shown) -> list[qg.Finding]:
    panel = shown.panel
    [named] = [mark for mark in panel.find(qg.Points) if mark.names]
    arms = panel.view.mm(named.xy)[:, 0] - panel.view.mm(panel.points())[:, 0].mean()
    sign = (1 if "increase" in shown.parts[0].prompt else -1) * (1 if shown["ask"] == "add" else -1)
    *_, (rival, _), (lead, name) = sorted(
        zip(sign * arms * _regression.heights_above(panel, named.xy), named.names, strict=True)
    )
    leverage = qg.Margin("ratio of residual times offset", lead / max(rival, 1), 2.5)

    text, x = shown["change"], shown["query"]
    amount = shown.numbers(text)[-1] * (-1 if "decreased" in text else 1)
    factor, shift = (amount, 0.0) if "multiplied" in text else (1.0, amount)
    if "$x" in text:
        value = shown["w"] * (x - shift) / factor + shown["b"]
    else:
        value = (shown["w"] * x + shown["b"]) * factor + shift
    return [qg.Seen(name, leverage), qg.Computed(value)]
