"""Describe a figure in words, from its marks."""

from collections.abc import Iterable

from quizgen.model.figure import Figure, Panel
from quizgen.model.marks import DASH_NAMES, SHAPE_NAMES, Arrow, Bars, Ellipse, Label, Lines, Mark, Points, Region
from quizgen.render.maths.formula import label

_MOST_LISTED = 20
_POINT_WORDS = {"noise": "crosses", "ring": "rings", "query": "a star", "faint": "pale dots", "node": "nodes"}


def describe_figure(figure: Figure) -> str:
    return " ".join([figure.alt, *map(describe_panel, figure.panels)]).strip()


def describe_panel(panel: Panel) -> str:
    """What kinds of mark there are; on squared paper, where the points lie too."""
    title = " ".join(
        filter(None, [panel.label and f"Panel {panel.label}", _spoken(panel.caption), _spoken(panel.note)])
    )
    phrases = sorted({_phrase(mark, panel.view.axes == "grid") for mark in panel.marks} - {""})
    if not phrases:
        return f"{title}." if title else ""
    return f"{title or 'Plot'}: {'; '.join(phrases)}."


def _phrase(mark: Mark, exact: bool) -> str:
    where = ""
    match mark:
        case Points():
            shape = "dots" if mark.group is None else SHAPE_NAMES[mark.group]
            large = "crosses" if mark.group is None else shape
            words = _POINT_WORDS | {"centre": f"large {large}", "start": f"large hollow {large}"}
            what = words.get(mark.role, shape)
            if exact and 0 < len(mark.xy) <= _MOST_LISTED:
                where = " at " + _positions(mark.names or [""] * len(mark.xy), mark.xy.tolist())
        case Lines() | Ellipse() | Arrow():
            dash: str = mark.role if mark.role in ("dashed", "dotted") else "solid"
            if mark.role == "main" and mark.group is not None:
                dash = DASH_NAMES[mark.group]
            what = f"{dash} {type(mark).__name__.lower().removesuffix('s')} {_spoken(mark.name)}".strip()
        case Region():
            what = "tinted area"
        case Bars():
            what = "bars"
        case Label():
            what = f"label {_spoken(mark.text)}"
        case _:
            return ""
    return f"{what} ({_spoken(mark.legend)}){where}" if mark.legend else f"{what}{where}"


def _positions(names: Iterable[str], rows: Iterable[list[float]]) -> str:
    return ", ".join(
        f"{_spoken(name)} ({x:g}, {y:g})".strip() for name, (x, y) in sorted(zip(names, rows, strict=True))
    )


def _spoken(text: str) -> str:
    return label(text).text
