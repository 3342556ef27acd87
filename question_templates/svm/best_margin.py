from itertools import pairwise
from string import ascii_uppercase
from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._linear_models import across, spaced
from question_templates._ml.linear_classifiers import DIRECTIONS, Line, facing_edges, signs, svm
from quizgen.kit import cues as _cues
from quizgen.kit import datasets
from quizgen.kit import marks as _drawing
from quizgen.kit.datasets import Labelled
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import angle_between, distances_to_line

STEM = r"""
Each panel shows the same training points and one straight decision boundary.
{% if ask == "outlier" %}The point P is an outlier of its class.
{% elif ask == "order" %}The margin of a boundary is the widest empty band that is centred on it.{% endif %}
"""
SOLUTION = r"""
{% if ask != "order" %}A hard-margin SVM classifies every training point correctly, and among such boundaries takes the
one farthest from its nearest point; that distance, $1/\|\mathbf{w}\|$, is half the margin's width.
{% endif %}Only the nearest point counts, not the bulk of a class. Each short stroke joins a boundary to its nearest
correctly classified point. The table gives each margin as a share of the widest shown.
{% if ask == "outlier" %}One outlier is enough to move the boundary, which is a reason to prefer a soft margin.
{% endif %}{{ table | table }}
"""
# Millimetres: how far a line keeps from any point, and by how much and what factor two margins differ.
CLEAR, STEP, RATIO = 1.2, 1.5, 1.4
SHAPES = [((1, 1.7), 0.0, 8), ((0.8, 2.0), 1.2, 8), ((1.2, 1.3), 0.6, 6), ((0.7, 2.2), 0.3, 10)]
# Corners of the box that holds the straggler: short of the middle of the gap, or past it and off to one side.
STRAGGLERS = {"svm": ((0.0, 0.8), (0.5, 2.6)), "outlier": ((-0.9, 2.6), (-0.4, 3.6))}


def two_classes(draw: qg.Draw, ask: str) -> Labelled:
    """Two clouds well apart. A straggler comes last, which keeps the best line away from their middle."""
    radii, stagger, count = draw.key(SHAPES)
    left = datasets.disc(draw.rng, count, (-1.35 - radii[0], 0), radii, draw.rng.uniform(-20, 20))
    right = datasets.disc(draw.rng, 9, (2.2, stagger), (1, 1.5), draw.rng.uniform(-30, 30))
    if ask in STRAGGLERS:
        right = np.vstack([right, draw.rng.uniform(*STRAGGLERS[ask]) * (1, draw.pick([-1, 1]))])
    return spaced(datasets.turned(draw.rng, datasets.labelled([left, right])), 0.4)


def between_means(data: Labelled) -> Line:
    xy, labels = data
    negative, positive = (xy[labels == label].mean(axis=0) for label in (0, 1))
    return Line(positive - negative, float(negative @ negative - positive @ positive) / 2)


def separator(draw: qg.Draw, data: Labelled, margin: float, avoided: Floats, clear: float) -> Line:
    """A line with this margin, parallel to the widest band or not, that stays `clear` of the `avoided` points."""
    xy, labels = data
    end, start = facing_edges(xy[labels == 1], xy[labels == 0])
    offsets = np.where(draw.rng.random(len(end)) < 0.5, end + margin, start - margin)
    fits = (start - end >= 2 * margin) & (np.abs(avoided @ DIRECTIONS.T - offsets).min(axis=0) >= clear)
    qg.require(fits.any(), "no line has the wanted margin")
    usable = np.flatnonzero(fits)
    # The extremes are the most tilted lines, which run down the middle of a narrow band.
    by_room = usable[np.argsort((start - end)[usable])]
    index = draw.pick([by_room[0], by_room[-1], draw.pick(usable)])
    return Line(DIRECTIONS[index], -float(offsets[index]))


def nearest_stroke(f: Line, data: Labelled) -> qg.Lines:
    xy, labels = data
    point = xy[np.argmin(signs(labels) * f(xy))]
    return qg.Lines([[point, point - f(point) * f.w / (f.w @ f.w)]], "accent", reveal=True)


def fault(f: Line, best: Line, data: Labelled) -> str:
    margin = f.margin(*data) / best.margin(*data)
    if margin < 0:
        return "It puts P on the wrong side, which a hard margin does not allow."
    how = "is parallel to the best line but off centre" if angle_between(f.w, best.w) < 2 else "runs at another angle"
    if np.allclose(f.w, between_means(data).w):
        how = "lies halfway between the class means"
    return f"It {how}, and its margin is only {margin:.0%} of the best."


@qg.question_type(
    "svm.best-margin",
    title="The boundary with the largest margin",
    stem=STEM,
    solution=SOLUTION,
    hint="For each line, find the training point that is closest to it, measured at a right angle.",
    difficulty="easy",
    minutes=2,
)
def best_margin(draw: qg.Draw, *, ask: Literal["svm", "order", "outlier"], panels: Literal[3, 4] = 3) -> qg.Draft:
    letters, spare_ignores_p = draw.shuffled(ascii_uppercase[:panels]), draw.key([True, False])
    data = xy, labels = two_classes(draw, ask)
    view = qg.View.around(xy, pad=0.08)
    scale = view.scale[0]
    datas = [data, (xy[:-1], labels[:-1])] if ask == "outlier" else [data]
    bests = [Line.of(svm(*own)) for own in datas]
    lines, least = list(bests), 1.1 * CLEAR / scale
    if ask == "svm":
        lines.append(between_means(data))
        qg.require(lines[-1].margin(*data) > 0, "the line between the means does not separate the classes")
    for rank in range(panels - len(lines)):
        task = (rank + spare_ignores_p) % len(bests)
        share = ((0.5, 0.2), (0.64, 0.38, 0.15))[panels - 3][rank] if ask == "order" else draw.rng.uniform(0.2, 0.55)
        lines.append(separator(draw, datas[task], max(least, share * bests[task].width / 2), xy, least))

    names = [""] * (len(xy) - 1) + ["P" if ask == "outlier" else ""]
    points = _drawing.classes(xy, labels, _drawing.SIGNED_CLASSES, names)
    drawn, notes = dict(sorted(zip(letters, lines, strict=True))), ["SVM"]
    if ask == "order":
        ends = ("largest margin", "smallest margin")
        ranked = sorted(drawn, key=lambda letter: -drawn[letter].margin(*data))
        parts = [qg.ordering("Sort the boundaries by **decreasing** margin.", ranked, ends)]
    else:
        when = [" if P is **included**", " if P is **left out**"] if ask == "outlier" else [""]
        notes = ["SVM with P", "SVM without P"] if ask == "outlier" else notes
        parts = [
            qg.choice(
                f"Which boundary does a hard-margin linear SVM find{words}?",
                {letter: "" if f is best else fault(f, best, own) for letter, f in drawn.items()},
                key,
            )
            for words, key, best, own in zip(when, letters, bests, datas, strict=False)
        ]
    pictures = []
    for letter, f in drawn.items():
        stroke = nearest_stroke(f, data if f.margin(*data) > 0 else datas[-1])
        note = dict(zip(letters, notes, strict=False)).get(letter, "")
        pictures.append(qg.Panel(view, [*points, qg.Lines(across(view, f)), stroke], letter, note=note))
    table = [["Boundary", *drawn]]
    for title, own in zip(["Margin", "Margin without P"], datas, strict=False):
        margins = [f.margin(*own) for f in drawn.values()]
        table.append([title, *(f"{margin / max(margins):.0%}" if margin > 0 else "none" for margin in margins)])
    figure = qg.Figure(pictures, "Two classes of points, with a different straight boundary in each panel.")
    return qg.Draft(parts, figure, work={"table": table})


def margin_on_paper(panel: qg.Panel, left_out: str | None) -> float:
    """Millimetres from the line to the nearest point; negative if the line does not separate the classes."""
    (line,), sides = _cues.on_paper(panel), []
    for mark in panel.find(qg.Points):
        kept = mark.xy[[name != left_out for name in mark.names]]
        sides.append(distances_to_line(panel.view.mm(kept), line) * (1 if mark.group else -1))
    distances = np.concatenate(sides)
    return float(max(distances.min(), -distances.max()))


@best_margin.verifier
def by_nearest_point(shown: qg.Shown) -> list[qg.Seen]:
    findings = []
    for part in shown.parts:
        seen = {
            letter: margin_on_paper(panel, "P" if "left out" in part.prompt else None)
            for letter, panel in shown.panels.items()
        }
        ranked = sorted(seen, key=seen.__getitem__, reverse=True)
        steps = list(pairwise(seen[letter] for letter in ranked[: None if shown["ask"] == "order" else 2]))
        margins = (
            qg.Margin("mm between a line and a point", min(map(abs, seen.values())), CLEAR),
            qg.Margin("margin, difference", min(wide - narrow for wide, narrow in steps), STEP),
            qg.Margin("margin, ratio", min(wide / max(narrow, CLEAR) for wide, narrow in steps), RATIO),
        )
        findings.append(qg.Seen(ranked if shown["ask"] == "order" else ranked[0], *margins))
    return findings
