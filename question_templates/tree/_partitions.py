"""Which divisions of a square a tree can make, and how deep a tree has to be for one."""

from collections.abc import Sequence
from math import inf

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, marks

from . import _layouts, _tree
from ._tree import Box

TEXT = qg.Messages(
    "partitions",
    possible={
        "stem": "Each panel divides the space of two features into regions.",
        "alt": "Four squares, each divided into regions by straight lines.",
        "ask": "In which panels can the regions be the leaves of a standard decision tree, with one leaf for each region?",
        "look": """A node compares one feature with a threshold. Its cut is parallel to an axis, and runs right across the
            rectangle that reaches the node. So look for such a cut, and then do the same on each side of it. The
            solution's figure marks the lines at which that gets stuck.""",
    },
    why={
        "tree": "Every line can be drawn as a cut right across a rectangle that earlier cuts have made.",
        "pinwheel": "Its regions are rectangles, but four lines end on each other in a ring, so none of them can come first.",
        "notch": "One region is L-shaped, but a leaf is a rectangle.",
        "slant": "One line is slanted, and so depends on both features at once.",
    },
    stuck="no split makes this line",
    depth={
        "stem": "The figure shows the regions of the leaves of a decision tree with binary splits on single features.",
        "alt": "A square that is divided into seven rectangles.",
        "ask": "What is the depth of the tree, counted as the number of splits on its longest path?",
        "option": "${{ depth }}$",
        "look": """The root's cut is the only line that crosses the whole square. Each child's cut runs right across its
            side of that line, and so on. The number in each region is the number of cuts that it took to make it, and the
            largest is {{ depth }}.""",
        "shallow": "Some regions take {{ depth }} cuts to make, each within a side of the one before.",
        "deep": "Cuts on different sides of an earlier cut lie on different paths, so they do not add up.",
    },
)
SIDE = 10
WHOLE = _layouts.square(SIDE)
PLAIN = qg.View((0, SIDE), (0, SIDE), (36, 36), "box", marks.AXES)
LINES = 6
LEAVES = 7
# In millimetres. Cuts keep a gap, so that two of them never pass for one line.
DEEP_SIDE = 62
DEEP_GAP = 6
DEEP = _layouts.square(DEEP_SIDE)
DEPTHS = (3, 4, 5, 6)
# How many lines each flaw takes, and how wide a rectangle it needs.
FLAWS = {"pinwheel": (4, 5), "notch": (2, 3), "slant": (1, 3)}


def _flaw(draw: qg.Draw, name: str, box: Box) -> list[Floats]:
    (left, bottom), (right, top) = box
    x1, x2 = np.sort(draw.rng.choice(np.arange(left + 1, right), 2, replace=False))
    y1, y2 = np.sort(draw.rng.choice(np.arange(bottom + 1, top), 2, replace=False))
    lines = {
        "pinwheel": [[(left, y2), (x2, y2)], [(x2, top), (x2, y1)], [(right, y1), (x1, y1)], [(x1, bottom), (x1, y2)]],
        "notch": [[(left, y2), (x2, y2)], [(x2, y2), (x2, bottom)]],
        "slant": [[(left, bottom + 0.5), (right, top - 1)]],
    }
    # Mirrored at random, about the middle of the box.
    return list(box.centre + (np.array(lines[name]) - box.centre) * draw.rng.choice([-1, 1], 2))


def _division(draw: qg.Draw, kind: str) -> qg.Panel:
    """Every kind has the same number of lines."""
    taken, needed = FLAWS.get(kind, (0, 0))
    leaves = LINES + 1 - taken
    tree = _layouts.random_tree(draw, leaves, min(leaves - 1, draw.pick([3, 4])), SIDE)
    if kind == "tree":
        return qg.Panel(PLAIN, [qg.Lines(tree.cuts(WHOLE))])
    boxes = tree.boxes(WHOLE)
    roomy = [boxes[path] for path in tree.leaves if np.subtract(boxes[path].high, boxes[path].low).min() >= needed]
    qg.require(roomy, "no room for the flaw")
    flaw = _flaw(draw, kind, draw.pick(roomy))
    return qg.Panel(
        PLAIN, [qg.Lines([*tree.cuts(WHOLE), *flaw]), qg.Lines(flaw, "accent", legend=TEXT.stuck, reveal=True)]
    )


def least_depth(lines: Sequence[Floats], box: Box) -> float:
    """Of a tree that draws the lines within the box. It is infinite if no tree does."""
    inside = [line for line in lines if (line.max(axis=0) > box.low).all() and (line.min(axis=0) < box.high).all()]
    depths = [inf if inside else 0]
    for feature in (0, 1):
        low = box.low[1 - feature]
        high = box.high[1 - feature]
        parallel = [line for line in inside if line[0, feature] == line[1, feature]]
        for threshold in {line[0, feature] for line in parallel}:
            spans = [line[:, 1 - feature] for line in parallel if line[0, feature] == threshold]
            if sum(np.ptp(span.clip(low, high)) for span in spans) >= high - low:
                depths.append(1 + max(least_depth(inside, half) for half in box.halves(feature, threshold)))
    return min(depths)


def _by_peeling_cuts(shown: qg.Shown) -> qg.Computed:
    return qg.Computed([label for label, panel in shown.panels.items() if least_depth(panel.paths(), WHOLE) < inf])


def _by_counting_cuts(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(TEXT.depth.option(depth=int(least_depth(shown.panel.paths(), DEEP))))


def which_are_possible(draw: qg.Draw) -> qg.Draft:
    count = draw.per_entry([1, 2])
    kinds = [*["tree"] * count, "pinwheel", *draw.shuffled(FLAWS)][:4]
    letters = qg.Candidates(draw, range(len(kinds)))
    why = {place: TEXT.why[kind] for place, kind in enumerate(kinds)}
    part = letters.pick_all(
        TEXT.possible.ask, range(count), why, explain=TEXT.possible.look, points=2, check=_by_peeling_cuts
    )
    panels = letters.panels({place: _division(draw, kind) for place, kind in enumerate(kinds)})
    return qg.Draft([part], qg.Figure(panels, TEXT.possible.alt), stem=TEXT.possible.stem)


def how_deep(draw: qg.Draw) -> qg.Draft:
    """The number of leaves is fixed, so it says nothing."""
    tree = _layouts.random_tree(draw, LEAVES, draw.key(DEPTHS), DEEP_SIDE, DEEP_GAP)
    boxes = tree.boxes(DEEP)
    depths = [qg.Label(boxes[path].centre, _tree.TEXT.label(label=len(path)), reveal=True) for path in tree.leaves]
    view = qg.View((0, DEEP_SIDE), (0, DEEP_SIDE), (DEEP_SIDE, DEEP_SIDE), "box", marks.AXES)
    panel = qg.Panel(view, [qg.Lines(tree.cuts(DEEP)), *depths])
    too_shallow = TEXT.depth.shallow(depth=tree.depth)
    options = {TEXT.depth.option(depth=each): too_shallow if each < tree.depth else TEXT.depth.deep for each in DEPTHS}
    key = TEXT.depth.option(depth=tree.depth)
    working = TEXT.depth.look(depth=tree.depth)
    part = qg.choice(TEXT.depth.ask, options | {key: ""}, key, shuffle=False, explain=working, check=_by_counting_cuts)
    return qg.Draft([part], qg.Figure([panel], TEXT.depth.alt), stem=TEXT.depth.stem)
