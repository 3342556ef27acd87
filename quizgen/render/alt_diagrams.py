"""Say in words all that a tree, a graph or a grid shows."""

from collections import Counter
from collections.abc import Iterator

from quizgen.model.figure import Panel
from quizgen.model.figure_labels import FigureLabels
from quizgen.model.labels import fill
from quizgen.model.marks import Cells, Edge
from quizgen.render.graphs import visible_nodes
from quizgen.render.maths.formula import label


def diagram_phrases(panel: Panel, words: FigureLabels) -> list[str]:
    grids = [phrase for cells in panel.find(Cells) for phrase in _grid(cells, words)]
    return [*_graph(panel, words), *grids]


def _graph(panel: Panel, words: FigureLabels) -> Iterator[str]:
    nodes = visible_nodes(panel)
    order = [node.id for node in nodes]
    texts = {node.id: label(node.text).text for node in nodes}
    # Leaves of a tree often read the same, and are then told apart by their place in reading order.
    counts = Counter(texts.values())
    names = {}
    for number, (node_id, text) in enumerate(texts.items(), start=1):
        is_telling = text and counts[text] == 1
        names[node_id] = text if is_telling else f"{text} [{number}]".strip()
    for node in nodes:
        kind = words.alt_shaded_node if node.role == "shaded" else words.alt_node
        yield _labelled(fill(kind, name=names[node.id]), node.note, node.legend, words)
    for edge in sorted(panel.find(Edge), key=lambda edge: (order.index(edge.source), order.index(edge.target))):
        kind = words.alt_highlighted_edge if edge.role == "accent" else words.alt_edge
        phrase = fill(kind, source=names[edge.source], target=names[edge.target])
        yield _labelled(phrase, edge.text, edge.legend, words)


def _labelled(phrase: str, text: str, legend: str, words: FigureLabels) -> str:
    if text:
        phrase = fill(words.alt_labelled, marks=phrase, text=label(text).text)
    return fill(words.alt_meaning, marks=phrase, legend=label(legend).text) if legend else phrase


def _grid(cells: Cells, words: FigureLabels) -> Iterator[str]:
    height, width = cells.shape
    yield _labelled(fill(words.alt_grid, rows=height, columns=width), "", cells.legend, words)
    if cells.columns:
        yield fill(words.alt_columns, names=", ".join(label(name).text for name in cells.columns))
    for row in range(height):
        name = label(cells.rows[row]).text if cells.rows else row + 1
        entries = [_cell(cells, row, column, words) for column in range(width)]
        yield fill(words.alt_row, name=name, cells=", ".join(entries))


def _cell(cells: Cells, row: int, column: int, words: FigureLabels) -> str:
    name = cells.names[row * cells.shape[1] + column] if cells.names else ""
    said = [label(name).text, label(cells.texts[row][column]).text]
    if cells.shade.size and (shade := cells.shade[row, column]):
        said.append(f"({fill(words.alt_shade, percent=round(100 * shade))})")
    return " ".join(filter(None, said)) or words.alt_empty
