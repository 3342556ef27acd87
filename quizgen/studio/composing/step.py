"""The Exam step, with the routes of all its pages."""

from quizgen.studio.composing import own_views, sample, settings, translations, views
from quizgen.studio.composing.shared import blueprint

__all__ = ["blueprint", "own_views", "sample", "settings", "translations", "views"]
