"""Explore's refits in the form that the app loads."""

import re
from collections.abc import Iterable
from typing import Any

import attrs

from quizgen.model.figure import Figure, Panel, Sweep
from quizgen.model.labels import Labels
from quizgen.model.question import Question
from quizgen.render.alt_text import describe_panel
from quizgen.render.legend import legend_entries
from quizgen.render.maths.formula import label
from quizgen.render.panels import draw_panel
from quizgen.writers import html

_STATED_VALUE = re.compile(r"= ([^$]+)\$")  # in a panel's note, such as "$C = 0.1$"


def sliders(question: Question, sweeps: Iterable[Sweep], labels: Labels) -> list[dict[str, Any]]:
    asked = list(question.figure.labelled().values()) if question.figure else []
    return [
        {
            "name": label(sweep.name).text,
            "legend": _legend(sweep),
            "stops": [_stop(value, panel, asked, labels) for value, panel in sweep.stops.items()],
        }
        for sweep in sweeps
    ]


def _legend(sweep: Sweep) -> list[dict[str, Any]]:
    """One for all stops, so that the slider stays where it is."""
    entries = legend_entries(Figure(sweep.stops.values(), alt=""))
    return [{"html": str(html.label_html(text)), **html.image_of(swatch)} for swatch, text in entries]


def _stop(value: str, panel: Panel, asked: list[Panel], labels: Labels) -> dict[str, Any]:
    same = [other.label for other in asked if _is_fit_at(value, panel, other)]
    picture = attrs.evolve(panel, label="", note="")  # a heading on some stops would make the picture jump
    return {
        "value": value,
        "panels": [panel.label] if panel.label else same,
        "alt": describe_panel(picture, labels),
        **html.image_of(draw_panel(picture)),
    }


def _is_fit_at(value: str, stop: Panel, asked: Panel) -> bool:
    """Equal marks are not enough where the note names another value: a fit can stop changing."""
    stated = _STATED_VALUE.findall(asked.note)
    if len(stated) == 1:
        return stated == [value]
    return asked.marks == stop.marks and (value in stated or not stated)
