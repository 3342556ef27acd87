"""The way out for a figure that no marks can express."""

from io import BytesIO
from typing import TYPE_CHECKING

from quizgen.model.figure import MAX_PANEL_MM, Figure, Panel, View
from quizgen.model.marks import Picture

if TYPE_CHECKING:
    import matplotlib.figure

_DPI = 200


def picture(figure: "matplotlib.figure.Figure", alt: str) -> Figure:
    """Store a matplotlib figure as an image. A verifier cannot measure it, so it must work from `given`."""
    file = BytesIO()
    figure.savefig(file, format="png", dpi=_DPI, facecolor="white", metadata={"Software": None})
    size = figure.get_size_inches() * 25.4
    view = View((0, 1), (0, 1), size * min(1.0, *((MAX_PANEL_MM[0] - 1, MAX_PANEL_MM[1] - 1) / size)), "none")
    return Figure([Panel(view, [Picture(file.getvalue())])], alt)
