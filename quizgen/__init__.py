"""quizgen's public API. Apart from `quizgen.kit`, every module is private.

Names load on first use, so that `quizgen --help` does not wait for numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quizgen.engine.authoring import Draft as Draft
    from quizgen.engine.authoring import question_type as question_type
    from quizgen.engine.by_hand import Sketch as Sketch
    from quizgen.engine.draw import Draw as Draw
    from quizgen.engine.draw import require as require
    from quizgen.engine.explore import Slider as Slider
    from quizgen.engine.formulas import Formula as Formula
    from quizgen.engine.lookup import text as text
    from quizgen.engine.messages import Message as Message
    from quizgen.engine.messages import Messages as Messages
    from quizgen.engine.messages import paragraphs as paragraphs
    from quizgen.engine.messages import reminder as reminder
    from quizgen.engine.messages import sentences as sentences
    from quizgen.engine.parts import Ask as Ask
    from quizgen.engine.parts import choice as choice
    from quizgen.engine.parts import matching as matching
    from quizgen.engine.parts import multiple as multiple
    from quizgen.engine.parts import numeric as numeric
    from quizgen.engine.parts import ordering as ordering
    from quizgen.engine.parts import table as table
    from quizgen.engine.picture import picture as picture
    from quizgen.engine.verify import Computed as Computed
    from quizgen.engine.verify import Finding as Finding
    from quizgen.engine.verify import Seen as Seen
    from quizgen.engine.verify import Shown as Shown
    from quizgen.errors import QuizgenError as QuizgenError
    from quizgen.exam.api import build as build
    from quizgen.exam.api import generate as generate
    from quizgen.exam.writing import export as export
    from quizgen.grading.grade import grade as grade
    from quizgen.grading.scan.batch import scan as scan
    from quizgen.kit.candidates import Candidates as Candidates
    from quizgen.kit.ladder import Contrast as Contrast
    from quizgen.kit.ladder import Cue as Cue
    from quizgen.kit.ladder import Ladder as Ladder
    from quizgen.kit.ladder import LadderForm as LadderForm
    from quizgen.kit.trends import Trends as Trends
    from quizgen.model.figure import Figure as Figure
    from quizgen.model.figure import Panel as Panel
    from quizgen.model.figure import View as View
    from quizgen.model.marks import Arrow as Arrow
    from quizgen.model.marks import Bars as Bars
    from quizgen.model.marks import Cells as Cells
    from quizgen.model.marks import Edge as Edge
    from quizgen.model.marks import Ellipse as Ellipse
    from quizgen.model.marks import Image as Image
    from quizgen.model.marks import Label as Label
    from quizgen.model.marks import Lines as Lines
    from quizgen.model.marks import Mark as Mark
    from quizgen.model.marks import Node as Node
    from quizgen.model.marks import Points as Points
    from quizgen.model.marks import Region as Region
    from quizgen.model.question import Margin as Margin
    from quizgen.model.question import Question as Question
    from quizgen.practice.app import practice_app as practice_app

_EXPORTS = {
    "errors": "QuizgenError",
    "exam.api": "build generate",
    "exam.writing": "export",
    "engine.authoring": "Draft question_type",
    "engine.by_hand": "Sketch",
    "engine.draw": "Draw require",
    "engine.explore": "Slider",
    "kit.ladder": "Contrast Cue Ladder LadderForm",
    "kit.candidates": "Candidates",
    "kit.trends": "Trends",
    "engine.formulas": "Formula",
    "engine.messages": "Message Messages paragraphs reminder sentences",
    "engine.parts": "Ask choice matching multiple numeric ordering table",
    "engine.picture": "picture",
    "engine.verify": "Computed Finding Seen Shown",
    "engine.lookup": "text",
    "grading.grade": "grade",
    "grading.scan.batch": "scan",
    "model.figure": "Figure Panel View",
    "model.marks": "Arrow Bars Cells Edge Ellipse Image Label Lines Mark Node Points Region",
    "model.question": "Margin Question",
    "practice.app": "practice_app",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'quizgen' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"quizgen.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
