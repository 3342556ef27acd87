from dataclasses import replace
from itertools import permutations
from typing import Any, Literal

import numpy as np

import quizgen as qg

from . import _layouts, _leaf_counts, _partitions, _tree
from ._tree import Tree

TEXT = qg.Messages(
    title="Reading a decision tree",
    stem="The figure shows a decision tree for the classes 1, 2 and 3, and four ways to divide the plane among them.",
    hint="The root's cut crosses the whole plane. Any other cut stays within the rectangle that reaches its node.",
    regions={
        "alt": "A decision tree, and four squares that are divided into rectangles with class numbers.",
        "ask": "Which panel shows the tree's predictions?",
        "look": r"""The root's cut at $x_{{ feature }} = {{ threshold }}$ crosses the whole plane, and every other cut stays
            on its own side of it. At each node, the branch “yes” takes the side with the smaller values.""",
        "swapped": r"The classes on the two sides of $x_{{ feature }} = {{ threshold }}$ are swapped.",
        "crossing": r"The cut at $x_{{ feature }} = {{ threshold }}$ crosses the whole plane, but it belongs to a child of the root.",
    },
    rules={
        "stem": """The figure shows a decision tree whose tests are hidden, and the class that it predicts in each part of
            the plane.""",
        "alt": "A decision tree with four numbered nodes, and a square that is divided into rectangles with class numbers.",
        "ask": "Match each node to its test.",
        "node": "node {{ number }}",
        "look": """The root has the cut that crosses the whole plane. Its branch “yes” leads to the side on which its test
            holds, and the child there has the cut that runs right across that side. Go on in this way down to the leaves,
            whose classes confirm the result. The solution's figure shows the tests in place of the nodes, which are
            numbered level by level from left to right.""",
    },
)
# Small panels need a coarser grid.
COARSE = 7
FINE = 10
DEPTH = 3
# Fewer unit squares than this could be overlooked.
CLEAR_DIFFERENCE = 2


def random_tree(draw: qg.Draw, leaves: int, side: int) -> Tree:
    return _layouts.with_classes(draw, _layouts.random_tree(draw, leaves, DEPTH, side))


def turned(tree: Tree, side: int) -> Tree:
    """The root's child on this side cuts first, and the root's cut survives beside only one of its branches."""
    child = tree.children[side]
    kept = max((0, 1), key=lambda turn: len(child.children[turn].leaves))
    return child.grafted(str(kept), tree.grafted(str(side), child.children[kept]))


def swapped(tree: Tree, rule: Tree) -> Tree:
    """With the two leaves exchanged below the node that has this rule."""
    path, node = next((path, node) for path, node in tree.splits.items() if node == rule)
    return tree.grafted(path, replace(node, children=node.children[::-1]))


def cuts_inside_its_boxes(tree: Tree, side: int) -> bool:
    boxes = tree.boxes(_layouts.square(side)).values()
    return all(np.less(box.low, box.high).all() for box in boxes)


def place_of(node: Tree) -> dict[str, Any]:
    return {"feature": node.feature + 1, "threshold": node.threshold}


def which_regions(draw: qg.Draw) -> qg.Draft:
    """Two mistakes, alone and together, so that no panel is more typical than another."""
    letters = qg.Candidates(draw, ["right", "swapped", "crossing", "both"])
    tree = random_tree(draw, 6, COARSE)
    side = draw.pick(side for side, child in enumerate(tree.children) if child.depth == DEPTH - 1)
    other = turned(tree, side)
    qg.require(cuts_inside_its_boxes(other, COARSE), "a cut misses its rectangle")
    lowest = draw.pick(node for node in tree.splits.values() if node.depth == 1)
    variants = {"right": tree, "swapped": swapped(tree, lowest), "crossing": other, "both": swapped(other, lowest)}
    swap = TEXT.regions.swapped(**place_of(lowest))
    crossing = TEXT.regions.crossing(**place_of(other))
    why = {"swapped": swap, "crossing": crossing, "both": qg.sentences(crossing, swap)}
    working = TEXT.regions.look(**place_of(tree))
    part = letters.pick_one(TEXT.regions.ask, "right", why, explain=working, check=by_unit_squares)
    panels = letters.panels({name: _layouts.regions(each, COARSE, 31) for name, each in variants.items()})
    # So wide that the four panels get a row of their own.
    diagram = _tree.diagram(tree, _tree.with_rules, pitch=(25, 15))
    return qg.Draft([part], qg.Figure([diagram, *panels], TEXT.regions.alt))


def by_unit_squares(shown: qg.Shown) -> qg.Computed:
    tree = _tree.read(shown.panel)
    wrong = {label: _layouts.disagreement(tree, panel) for label, panel in shown.panels.items()}
    best, rival, *_ = sorted(wrong, key=wrong.__getitem__)
    return qg.Computed("" if wrong[best] else best, qg.Margin("squares that differ", wrong[rival], CLEAR_DIFFERENCE))


def which_rules(draw: qg.Draw) -> qg.Draft:
    tree = random_tree(draw, 5, FINE)
    paths = sorted(tree.splits, key=lambda path: (len(path), path))
    names = {path: TEXT.rules.node(number=number) for number, path in enumerate(paths, start=1)}
    key = {names[path]: _tree.rule(tree.nodes[path]) for path in paths}
    # A threshold of the picture, on the wrong axis.
    mirrored = [_tree.rule(replace(node, feature=1 - node.feature)) for node in tree.splits.values()]
    extra = [rule for rule in mirrored if rule not in key.values()]
    qg.require(extra, "every threshold is used on both axes")
    part = qg.matching(TEXT.rules.ask, key, [draw.pick(extra)], explain=TEXT.rules.look, check=by_trying_all)
    diagram = _tree.diagram(tree, _tree.with_rules, hidden=names, pitch=(18, 16))
    return qg.Draft(
        [part], qg.Figure([diagram, _layouts.regions(tree, FINE, 52)], TEXT.rules.alt), stem=TEXT.rules.stem
    )


def by_trying_all(shown: qg.Shown) -> qg.Computed:
    blank = _tree.read(shown.panel)
    picture = shown.figure.panels[1]
    paths = sorted(blank.splits, key=lambda path: (len(path), path))
    fitting = []
    for rules in permutations(shown.part.options, len(paths)):
        tree = blank
        for path, rule in zip(paths, rules, strict=True):
            node = replace(tree.nodes[path], feature=rule.values["feature"] - 1, threshold=rule.values["threshold"])
            tree = tree.grafted(path, node)
        if cuts_inside_its_boxes(tree, FINE) and not _layouts.disagreement(tree, picture):
            fitting.append(rules)
    return qg.Computed(fitting[0], qg.Margin("assignments that fit", len(fitting), 1, 1))


@qg.question_type("tree.predict", TEXT, difficulty="easy", minutes=3, deep=["possible", "depth"])
def predict(draw: qg.Draw, *, ask: Literal["regions", "rules", "leaves", "possible", "depth"]) -> qg.Draft:
    forms = {
        "regions": which_regions,
        "rules": which_rules,
        "leaves": _leaf_counts.draft,
        "possible": _partitions.which_are_possible,
        "depth": _partitions.how_deep,
    }
    return forms[ask](draw)
