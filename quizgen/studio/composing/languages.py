"""The languages that an exam can have."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quizgen.engine.translation.own import USUAL_FOLDER
from quizgen.model.language_names import language_name
from quizgen.studio.composing.controls import Choice, listed
from quizgen.studio.workspace import workspace

_BUILT_IN = ("en", "fr", "de")


def language_choices(data: Mapping[str, Any]) -> list[Choice]:
    """quizgen's, those that the exam has, and those that have a folder among the instructor's translations."""
    own = [path.parent.name.replace("_", "-") for path in sorted(translations_folder(data).glob("*/*.po"))]
    tags = [*_BUILT_IN, *own, *listed(data.get("language")), *listed(data.get("other_languages"))]
    return [(tag, language_name(tag)) for tag in dict.fromkeys(map(str.lower, tags))]


def translations_folder(data: Mapping[str, Any]) -> Path:
    return workspace().inside(str(data.get("translations", USUAL_FOLDER)))
