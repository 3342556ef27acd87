"""Figures as vector files, at the size at which their questions were verified."""

from quizgen.model.figure import Figure
from quizgen.render.panels import draw_figure
from quizgen.writers.latex.needs import Needs, pdf_of
from quizgen.writers.latex.source import environment, switched
from quizgen.writers.pdf.document import SMALLER_ZOOMS, TALLEST_FIGURE, TEXT_WIDTH


def figure_source(figure: Figure, name: str, needs: Needs, zoom: float) -> str:
    """The solved figure is a file of its own, so that nothing of it is in a PDF without answers."""
    unsolved = _included(figure.unsolved(), f"{name}.pdf", needs, zoom)
    has_solution = figure != figure.unsolved()
    solved = _included(figure, f"{name}-solved.pdf", needs, zoom) if has_solution else unsolved
    return environment("center", switched(solved, unsolved))


def _included(figure: Figure, name: str, needs: Needs, zoom: float) -> str:
    """In a narrower document, the box lets the figure reach into both margins."""
    return rf"\makebox[0pt]{{{needs.graphic(name, _magnified(figure, zoom))}}}"


def _magnified(figure: Figure, most: float) -> bytes:
    """For large print, as far as the page allows."""
    zooms = (most, *SMALLER_ZOOMS) if most > 1 else ()
    for zoom in zooms:
        drawing = draw_figure(figure, TEXT_WIDTH / zoom)
        if drawing.width * zoom <= TEXT_WIDTH and drawing.height * zoom <= TALLEST_FIGURE:
            return pdf_of(drawing, zoom)
    return pdf_of(draw_figure(figure, TEXT_WIDTH))
