"""The step Mark: scans, doubts, hand-marked parts and typed answers, all of which go into responses.csv."""

from quizgen.studio.marking import by_hand, doubts, overview, rubrics, scanned_pages, scanning, typing_in
from quizgen.studio.marking.step import blueprint

# Importing a module adds its pages to the blueprint.
__all__ = ["blueprint", "by_hand", "doubts", "overview", "rubrics", "scanned_pages", "scanning", "typing_in"]
