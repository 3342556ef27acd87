"""The picture that stands for a topic: a panel from one of its own questions."""

from collections.abc import Container, Sequence

import attrs

from quizgen.engine.authoring import QuestionType
from quizgen.engine.draw import generator
from quizgen.engine.generate import Job
from quizgen.engine.registry import Registry
from quizgen.engine.voice import Voice
from quizgen.model.figure import Panel, View
from quizgen.model.marks import Label, Node
from quizgen.render.panels import draw_panel
from quizgen.render.targets import mark_names
from quizgen.render.to_svg import to_svg

_LONGEST_SIDE_MM = 40  # smaller than in print, which leaves markers and lines bold enough for a tile
_TYPES_COMPARED = 3  # each costs a draw while the home page waits
_STAND_IN_VIEW = View((0, 1), (0, 1), (12, 9), "none")


def topic_picture(
    offered: Sequence[QuestionType], known: Registry, voice: Voice, avoid: Container[bytes] = ()
) -> bytes:
    """An SVG for the topic of the `offered` types: from them, or else from its other types, or else its initial."""
    topic = offered[0].topic
    panels = _candidates(offered, voice, avoid) or _candidates(known.select([f"{topic}.*"]), voice, avoid)
    initial = Panel(_STAND_IN_VIEW, [Label((0.5, 0.5), topic[0].upper())])
    picture = best_panel(panels) if panels else initial
    return to_svg(draw_panel(picture)).encode()


def best_panel(panels: Sequence[Panel]) -> Panel:
    """The one that says most, made small and without its axes."""
    return _plain(max(panels, key=_appeal))


def _candidates(types: Sequence[QuestionType], voice: Voice, avoid: Container[bytes]) -> list[Panel]:
    drawing_types = [found for found in types if not found.text_only]
    drawing_types.sort(key=lambda found: found.style != "figure")
    return [panel for found in drawing_types[:_TYPES_COMPARED] for panel in _panels(found, voice, avoid)]


def _panels(question_type: QuestionType, voice: Voice, avoid: Container[bytes]) -> Sequence[Panel]:
    """Of the form that is drawn, or else of the first that shows more than empty axes."""
    stream = 0, "picture", question_type.id
    drawn = question_type.settle({}, generator(*stream, "form"))
    forms = question_type.options["ask"].values if "ask" in question_type.options else ()
    for options in [drawn, *(drawn | {"ask": form} for form in forms if form != drawn["ask"])]:
        figure = Job(question_type, options, stream, avoid=avoid, voice=voice).run().figure
        if figure and (panels := [panel for panel in figure.unsolved().panels if panel.marks]):
            return panels
    return ()


def _appeal(panel: Panel) -> float:
    """Data with regions and a fit say more than data alone. Named marks are mostly a question's scaffolding."""
    looks = {(type(mark), getattr(mark, "role", ""), mark.group) for mark in panel.marks}
    return len(looks) / (2 if mark_names(panel) else 1)


def _plain(panel: Panel) -> Panel:
    width, height = panel.view.size
    # Nodes, and the names along a number line, keep their size on paper and would collide in a smaller panel.
    is_a_strip = width > 3 * height
    shrink = 1.0 if panel.find(Node) or is_a_strip else min(1.0, _LONGEST_SIDE_MM / max(width, height))
    view = View(panel.view.xlim, panel.view.ylim, (width * shrink, height * shrink), "none")
    return attrs.evolve(panel, view=view, label="", caption="")
