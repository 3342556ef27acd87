from math import sqrt
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._linear_models import exact_score
from question_templates._ml.exact_svm import Separator
from question_templates._ml.linear_classifiers import Line, signs, svm
from question_templates.svm import _changes, _grid
from question_templates.svm._changes import NARROWER, NONE, SAME, WIDER
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.rounding import exact

STEM = f"""
A hard-margin SVM {_grid.SCORE} was trained on the points shown, which lie on grid crossings. It has {_grid.WEIGHTS}.
Its margin is the band between the dashed lines, of width $2/\\|\\mathbf{{w}}\\|$. Every change is made to the original
data, one at a time, and the SVM is then trained again.
"""
SOLUTION = r"""
The margin is as wide as the gap between the convex hulls of the two classes, here {{ width | dp }}.
{% if ask == "rescale" %}When all points are scaled or shifted alike, the hulls and the margin go along with them:
the same points are support vectors, and each keeps its value of $f$.
{% elif ask == "remove" %}It is held in place where the hulls face each other squarely across the band. A point can
lie on a margin line without being needed for that.
{% else %}It is held in place by the support vectors; any other point matters only once it has $y f < 1$.
{% endif %}
"""
NOUNS = ("circle", "triangle")


def single_changes(draw: qg.Draw, f: Line, xy: Floats, labels: Ints, moved: bool) -> tuple[qg.Ask, list[qg.Mark]]:
    effects = [SAME, NARROWER, NONE, *[WIDER] * moved]
    names, taken, key, lines = [""] * len(xy), xy, {}, []
    marks: list[qg.Mark] = []
    for aim in draw.shuffled(effects * 2)[:3]:
        change = _changes.aimed_at(draw, aim, f, xy, labels, taken, moved)
        qg.require(change, "no clear change has the wanted effect")
        assert change
        taken, place = np.vstack([taken, change.target]), qg.text("${{ x | vec }}$", x=change.target)
        if change.source is None:
            item = f"A {NOUNS[change.label]} is added at {place}"
            marks.append(qg.Points([change.target], "start", group=change.label, reveal=True))
        else:
            names[change.source] = names[change.source] or "PQR"[len(set(names)) - 1]
            item = f"{names[change.source]} moves to {place}"
            marks.append(qg.Arrow(xy[change.source], change.target, "accent", reveal=True))
        key[item], width = _changes.effect(f, *change.applied(xy, labels))
        value = qg.text("{{ value }}", value=round(float((2 * change.label - 1) * f(change.target)), 4) + 0.0)
        lines.append(f"- {item}, where $y f = {value}$: " + _changes.REASONS[key[item]].format(width=width))
    prompt = "What does each change do? An answer may be used more than once."
    part = qg.matching(prompt, key, effects, explain="\n".join(lines), points=2)
    return part, [*_grid.data(xy, labels, names), *marks]


def removals(draw: qg.Draw, f: Line, xy: Floats, labels: Ints) -> tuple[qg.Ask, list[qg.Mark]]:
    names, options, needed = draw.shuffled(ascii_uppercase[: len(xy)]), {}, []
    for index, (name, value) in enumerate(zip(names, signs(labels) * f(xy), strict=True)):
        width = Line.of(svm(np.delete(xy, index, axis=0), np.delete(labels, index))).width
        if width > f.width + 1e-5:
            needed.append(index)
            options[name] = f"Without it the hulls are {width:.2f} apart."
        elif np.isclose(value, 1):
            options[name] = "It is on a margin line, but without it the hulls still face each other across this band."
        else:
            options[name] = r"It lies beyond its margin line, so it has $\alpha = 0$."
    prompt = "Which points would, if removed on their own, leave a wider margin?"
    part = qg.multiple(prompt, options, [names[index] for index in needed], points=2)
    return part, [*_grid.data(xy, labels, names), qg.Points(xy[needed], "ring", legend="holds the margin", reveal=True)]


def rescalings(f: Line, xy: Floats, labels: Ints, factor: float, shift: Ints) -> list[qg.Ask]:
    width = qg.numeric(
        r"Every point $\mathbf{x}$ is replaced by ${{ factor }}\,\mathbf{x}$. Find the new width of the margin.",
        Line.of(svm(factor * xy, labels)).width,
        tolerance=0.02 * max(1, factor * f.width / 2),  # admits a norm that was rounded to two decimals
        slips={
            "Assumes that the margin does not depend on the scale.": f.width,
            r"Scales $\mathbf{w}$ in the same way as the points.": f.width / factor,
            "Measures from the boundary to one margin line.": factor * f.width / 2,
            "Applies the factor twice.": factor**2 * f.width,
        },
        explain=r"$\mathbf{w}$ is divided by {{ factor }} and $b$ stays, so the width is "
        r"${{ factor }} \cdot 2/\sqrt{ {{ (w**2).sum() }} } = {{ (factor * width) | dp }}$.",
    )
    offset = qg.numeric(
        r"Every point $\mathbf{x}$ is replaced by $\mathbf{x} + {{ shift | vec }}$. Find the new offset $b$.",
        Line.of(svm(xy + shift, labels)).b,
        symbol="b",
        slips={
            "Assumes that the offset does not depend on the origin.": f.b,
            "Shifts the boundary in the opposite direction.": float(f(shift)),
            "Gives the change in the offset.": -float(f.w @ shift),
        },
        explain=r"$\mathbf{w}$ stays, and $b$ must cancel what the shift adds to $f$: "
        r"${{ b }} - {{ w | vec }} \cdot {{ shift | vec }} = {{ (b - (w * shift).sum()) | dp }}$.",
    )
    return [width, offset]


@qg.question_type(
    "svm.perturb",
    title="How an SVM responds to changed data",
    stem=STEM,
    solution=SOLUTION,
    hint="Sketch the convex hull of each class. What does the change do to the gap between the hulls?",
    minutes=4,
)
def perturb(draw: qg.Draw, *, ask: Literal["move", "add", "remove", "rescale"]) -> qg.Draft:
    supports, spare = draw.key([2, 3, 3]), draw.key([1, 2]) if ask == "remove" else 0
    normal, gap = _grid.friendly_margin(draw, supports)
    xy, labels = _grid.lay_out(draw, normal, [gap], supports, 7 if spare else 10, spare)
    f = Line.of(svm(xy, labels)).rounded(4)
    given = {"w": f.w, "b": f.b}
    marks: list[qg.Mark] = [*_grid.data(xy, labels)]
    if ask == "rescale":
        factor, shift = draw.pick([0.2, 0.25, 3, 4, 5]), draw.rng.choice([-3, -2, -1, 1, 2, 3, 4], 2)
        parts, given = rescalings(f, xy, labels, factor, shift), given | {"factor": factor, "shift": shift}
    else:
        part, marks = removals(draw, f, xy, labels) if spare else single_changes(draw, f, xy, labels, ask == "move")
        parts = [part]
    return qg.Draft(parts, _grid.figure([*marks, *_grid.margin_lines(f)]), given=given, work={"width": f.width})


def compared(old: Separator, new: Separator | None) -> str:
    if new is None:
        return NONE
    assert new == old or new.squared_norm != old.squared_norm, "the margin moves but keeps its width"
    return SAME if new == old else WIDER if new.squared_norm < old.squared_norm else NARROWER


@perturb.verifier
def in_exact_arithmetic(shown: qg.Shown) -> list[qg.Computed]:
    read, f = _grid.Reading.of(shown.panel), _grid.printed_separator(shown)
    assert f == read.hard_margin(), "the printed w and b are not the optimum"
    if shown["ask"] == "rescale":
        offset = exact_score(-shown["w"], shown["b"], shown["shift"])
        return [qg.Computed(2 * exact(shown["factor"]) / sqrt(f.squared_norm)), qg.Computed(float(offset))]
    if shown["ask"] == "remove":
        return [qg.Computed([name for name in read.names if compared(f, read.without(name).hard_margin()) == WIDER])]
    effects = {}
    for item in shown.parts[0].items:
        target = [int(number) for number in shown.numbers(item)]
        if shown["ask"] == "add":
            changed = read.plus(target, 1 if "triangle" in item else -1)
        else:
            changed = read.without(item[0]).plus(target, read.signs[read.names.index(item[0])])
        effects[item] = compared(f, changed.hard_margin())
    return [qg.Computed(effects)]
