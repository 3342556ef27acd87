"""A binary tree as plain data, its diagram, and the rectangles into which it cuts the plane."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, diagrams

TEXT = qg.Messages(
    "tree_diagram",
    rule=r"$x_{{ feature }} \le {{ threshold }}$",
    feature="$x_{{ feature }}$",
    label="${{ label }}$",
    counts="{{ counts | join(' : ') }}",
    answer={"yes": "yes", "no": "no"},
)
ANSWERS = (TEXT.answer.yes, TEXT.answer.no)
BITS = (TEXT.label(label=0), TEXT.label(label=1))


class Box(NamedTuple):
    low: tuple[float, ...]
    high: tuple[float, ...]

    def halves(self, feature: int, threshold: float) -> tuple["Box", "Box"]:
        def moved(corner: tuple[float, ...]) -> tuple[float, ...]:
            return tuple(threshold if axis == feature else value for axis, value in enumerate(corner))

        return Box(self.low, moved(self.high)), Box(moved(self.low), self.high)

    def cut(self, feature: int, threshold: float) -> Floats:
        below, above = self.halves(feature, threshold)
        return np.array([above.low, below.high])

    @property
    def centre(self) -> Floats:
        return np.asarray(np.add(self.low, self.high) / 2)

    @property
    def ring(self) -> Floats:
        (left, bottom), (right, top) = self
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


@dataclass(frozen=True)
class Tree:
    """The first child takes the values up to the threshold. A node's path spells its turns, such as "01"."""

    label: int = 0
    counts: tuple[int, ...] = ()
    feature: int = 0
    threshold: float = 0.5
    children: tuple["Tree", ...] = ()

    @classmethod
    def of(cls, model: Any, node: int = 0) -> "Tree":
        """From a classifier that scikit-learn has fitted."""
        fitted = model.tree_
        counts = (fitted.value[node, 0] * fitted.n_node_samples[node]).round().astype(int)
        leaf = cls(int(counts.argmax()), tuple(counts.tolist()))
        if fitted.children_left[node] < 0:
            return leaf
        children = cls.of(model, fitted.children_left[node]), cls.of(model, fitted.children_right[node])
        threshold = round(float(fitted.threshold[node]), 4)
        return replace(leaf, feature=int(fitted.feature[node]), threshold=threshold, children=children)

    @cached_property
    def nodes(self) -> dict[str, "Tree"]:
        found = {"": self}
        for turn, child in enumerate(self.children):
            found |= {f"{turn}{path}": node for path, node in child.nodes.items()}
        return found

    @property
    def leaves(self) -> dict[str, "Tree"]:
        return {path: node for path, node in self.nodes.items() if not node.children}

    @property
    def splits(self) -> dict[str, "Tree"]:
        return {path: node for path, node in self.nodes.items() if node.children}

    @property
    def depth(self) -> int:
        return max(map(len, self.nodes))

    def path(self, point: Sequence[float] | Floats | Ints) -> str:
        if not self.children:
            return ""
        turn = int(point[self.feature] > self.threshold)
        return f"{turn}{self.children[turn].path(point)}"

    def grafted(self, path: str, branch: "Tree") -> "Tree":
        """This tree with another branch at the end of `path`."""
        if not path:
            return branch
        children = list(self.children)
        children[int(path[0])] = children[int(path[0])].grafted(path[1:], branch)
        return replace(self, children=tuple(children))

    def boxes(self, whole: Box) -> dict[str, Box]:
        """The rectangle that reaches each node."""
        found = {"": whole}
        for path, node in self.splits.items():
            found[f"{path}0"], found[f"{path}1"] = found[path].halves(node.feature, node.threshold)
        return found

    def cuts(self, whole: Box) -> list[Floats]:
        boxes = self.boxes(whole)
        return [boxes[path].cut(node.feature, node.threshold) for path, node in self.splits.items()]


def rule(node: Tree) -> Any:
    return TEXT.rule(feature=node.feature + 1, threshold=node.threshold)


def with_rules(node: Tree) -> Any:
    return rule(node) if node.children else TEXT.label(label=node.label)


def with_features(node: Tree) -> Any:
    return TEXT.feature(feature=node.feature + 1) if node.children else TEXT.label(label=node.label)


def with_counts(node: Tree) -> Any:
    return rule(node) if node.children else TEXT.counts(counts=node.counts)


def diagram(
    tree: Tree,
    text: Callable[[Tree], str],
    branches: Sequence[str] = ANSWERS,
    *,
    hidden: Mapping[str, str] | None = None,
    followed: str = "",
    **settings: Any,
) -> qg.Panel:
    """`hidden` has stand-ins for the texts at some paths, which the solution reveals. It also marks the path `followed`."""
    nodes = []
    edges = []
    for path, node in tree.nodes.items():
        is_round = not node.children and text is not with_counts
        role: Literal["circle", "box"] = "circle" if is_round else "box"
        stand_in = (hidden or {}).get(path)
        nodes.append(qg.Node(f"n{path}", stand_in or text(node), role))
        if stand_in:
            nodes.append(qg.Node(f"n{path}", text(node), role, reveal=True))
        if path:
            edges.append(qg.Edge(f"n{path[:-1]}", f"n{path}", branches[int(path[-1])]))
        if path and followed.startswith(path):
            edges.append(qg.Edge(f"n{path[:-1]}", f"n{path}", role="accent", reveal=True))
    return diagrams.tree(nodes, edges, **settings)


def read(panel: qg.Panel) -> Tree:
    """For a check: the tree that a diagram shows."""
    structure = diagrams.Structure.of(panel.marks)

    def below(node: str) -> Tree:
        text = structure.nodes[node].text
        values = text.values if isinstance(text, qg.Message) else {}
        children = tuple(map(below, structure.children(node)))
        feature = values.get("feature", 1) - 1
        return Tree(values.get("label", 0), values.get("counts", ()), feature, values.get("threshold", 0.5), children)

    return below(*structure.roots)
