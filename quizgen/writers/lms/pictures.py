"""A figure as PNGs: panel by panel, so that a narrow page can wrap it without shrinking it, or in one piece."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil

import attrs
import PIL.Image

from quizgen.model.figure import Figure
from quizgen.model.figure_labels import FigureLabels
from quizgen.render.alt_text import describe_figure, describe_panel
from quizgen.render.drawing import Drawing, Group
from quizgen.render.images import SCREEN_DPI
from quizgen.render.panels import LEGEND_GAP, draw_figure, figure_rows
from quizgen.render.to_png import DPI, MARGIN, to_png

# A whole quiz is one upload. These keep 20 pools of 30 under 15 MB, unless nearly all have the heaviest figures.
_QUESTION_DPI = 144
_SOLUTION_DPI = 120
_LEGEND_DPI = 192  # variants share their legend, so it costs little
# In points. With more, three panels of 55 mm would not fit side by side on Moodle's attempt page.
_SIDE_MARGIN = 2.0
# In points: what that page leaves on a phone 360 pixels wide.
_LEGEND_WIDTH = 215.0
_WHOLE_ENLARGED = 1.1


@attrs.frozen
class Png:
    """`width` is in CSS pixels, and no less than the size at which the figure was verified."""

    data: bytes
    alt: str
    width: int


@attrs.frozen
class FigurePngs:
    """Holds only the forms that were asked for, since each takes time to draw."""

    panels: tuple[Png, ...] = ()
    legend: tuple[Png, ...] = ()
    whole: Png | None = None


def pngs_of(
    figure: Figure, words: FigureLabels, *, in_pieces: bool, whole: bool, asked: FigurePngs | None = None
) -> FigurePngs:
    """For a solution's figure, `asked` is the question's picture, whose unchanged panels it shares."""
    picture = _in_pieces(figure, words, asked) if in_pieces else FigurePngs()
    if not whole:
        return picture
    data = to_png(draw_figure(figure))
    width = round(PIL.Image.open(BytesIO(data)).width * SCREEN_DPI / DPI * _WHOLE_ENLARGED)
    return attrs.evolve(picture, whole=Png(data, describe_figure(figure, words), width))


def _in_pieces(figure: Figure, words: FigureLabels, asked: FigurePngs | None) -> FigurePngs:
    rows = figure_rows(figure, width=0)  # with no room, each panel and each legend entry gets a row
    panels = []
    for index, panel in enumerate(figure.panels):
        described = describe_panel(panel, words)
        alt = described if index else f"{figure.alt} {described}".strip()
        if asked is None:
            panels.append(_piece(rows[index], alt, _QUESTION_DPI))
        elif panel != panel.unsolved():
            panels.append(_piece(rows[index], alt, _SOLUTION_DPI))
        else:
            panels.append(asked.panels[index])
    # The panels' descriptions already quote the legend.
    legend = (_piece(strip, "", _LEGEND_DPI) for strip in _strips(rows[len(panels) :]))
    return FigurePngs(tuple(panels), tuple(legend))


def _strips(entries: Sequence[Drawing]) -> list[Drawing]:
    """Legend entries, joined into strips that fit a phone. Every image is a file that the platform must store."""
    strips: list[Drawing] = []
    left = LEGEND_GAP / 2
    for entry in entries:
        width = entry.width + LEGEND_GAP
        if not strips or strips[-1].width + width > _LEGEND_WIDTH:
            strips.append(Drawing(0, entry.height, []))
        strip = strips.pop()
        placed = Group(entry.items, strip.width + left)
        strips.append(Drawing(strip.width + width, strip.height, [*strip.items, placed]))
    return strips


def _piece(drawing: Drawing, alt: str, dpi: int) -> Png:
    cut = MARGIN - _SIDE_MARGIN
    narrowed = Drawing(drawing.width - 2 * cut, drawing.height, [Group(drawing.items, -cut)])
    image = PIL.Image.open(BytesIO(to_png(narrowed, dpi)))
    packed = BytesIO()
    image.save(packed, "PNG", compress_level=9)  # slower than the painter's level, and a quarter smaller
    return Png(packed.getvalue(), alt, ceil(image.width * SCREEN_DPI / dpi))
