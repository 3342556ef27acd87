"""The practice app's files, and questions in the form that it loads. The server and the static site share them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any

from quizgen.model.figure import Sweep
from quizgen.model.labels import Labels
from quizgen.model.question import Question
from quizgen.model.scoring import Scoring
from quizgen.model.serial import digest, to_plain
from quizgen.render.alt_text import describe_panel
from quizgen.render.maths.formula import label
from quizgen.render.panels import draw_panel
from quizgen.writers import html
from quizgen.writers.files import File

_ASSETS = files("quizgen.writers") / "assets"
_SHARED_WITH_THE_QUIZ = ("scoring.js", "player.js", "page.css", "question.css", "math.woff2")
_TOPIC_NAMES = {
    "bayes": "Bayes classifiers",
    "evaluation": "Model evaluation",
    "gmm": "Gaussian mixtures",
    "gmr": "Gaussian mixture regression",
    "kmeans": "k-means",
    "knn": "k-NN",
    "logistic": "Logistic regression",
    "lwr": "Locally weighted regression",
    "nn": "Neural networks",
    "ols": "Least squares",
    "soft-kmeans": "Soft k-means",
    "svr": "Support vector regression",
    "wls": "Weighted least squares",
} | {name: name.upper() for name in ("dbscan", "ica", "pca", "svm")}


def app_files(
    title: str, types: Sequence[Mapping[str, Any]], bank_size: int | None, labels: Labels
) -> dict[str, bytes]:
    """Everything but the questions. Without a `bank_size`, the app asks a server for them."""
    catalogue = {
        "title": title,
        "bankSize": bank_size,
        "settings": {"scoring": to_plain(Scoring()), "labels": to_plain(labels)},
        "types": [
            {name: summary[name] for name in ("id", "title", "minutes")}
            | {"topic": _TOPIC_NAMES.get(summary["topic"], summary["topic"].replace("-", " ").capitalize())}
            for summary in types
        ],
    }
    static = [
        *(entry for entry in (files("quizgen.practice") / "assets").iterdir() if not entry.name.endswith(".ts")),
        *(_ASSETS / name for name in _SHARED_WITH_THE_QUIZ),
    ]
    script = f"const catalogue = {json.dumps(catalogue)};\n"
    return {entry.name: entry.read_bytes() for entry in static} | {"catalogue.js": script.encode()}


def card(question: Question, seed: int, labels: Labels, explorable: bool) -> dict[str, Any]:
    """`check` changes if an upgrade changes what the question shows or its key."""
    asked = [(part.prompt, part.answer) for part in question.parts]
    check = digest(question.stem, asked, question.figure).hex()[:8]
    return {
        "type": question.type,
        "seed": seed,
        "check": check,
        "title": question.title,
        "explorable": explorable,
        "html": html.practice_card(question, f"q{check}", labels),
    }


def sliders(sweeps: Iterable[Sweep]) -> list[dict[str, Any]]:
    return [
        {
            "name": label(sweep.name).text,
            "stops": [
                {"value": value, "alt": describe_panel(panel), **html.image_of(draw_panel(panel))}
                for value, panel in sweep.stops.items()
            ],
        }
        for sweep in sweeps
    ]


def bank_files(question: Question, number: int, sweeps: Sequence[Sweep], labels: Labels) -> Iterator[File]:
    """Scripts, because a page opened from disk may load those but may not fetch."""
    contents: dict[str, Any] = {"question": card(question, number, labels, bool(sweeps)), "explore": sliders(sweeps)}
    for kind, content in contents.items():
        if content:
            path = f"{kind}/{question.type}/{number}"
            yield f"site/bank/{path}.js", f"deliver({json.dumps(path)}, {json.dumps(content)});\n".encode()
