"""A WSGI app with no state and no accounts: a question is a function of its type and seed."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import attrs
import flask
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, UnprocessableEntity

from quizgen.engine import registry
from quizgen.engine.authoring import JUSTIFY, SKETCH, QuestionType
from quizgen.engine.generate import single_job
from quizgen.engine.lock import engine_lock
from quizgen.engine.translation import own
from quizgen.engine.translation.catalogues import Translation
from quizgen.engine.translation.entries import labels_in, message_entries, paper_entries
from quizgen.engine.voice import Voice
from quizgen.errors import QuizgenError
from quizgen.practice import site
from quizgen.practice.pictures import topic_picture
from quizgen.practice.sliders import sliders
from quizgen.practice.texts import practice_entries

_SEED = re.compile(r"[0-9]{1,15}")  # exact in JavaScript
_LONGEST_ID = 100
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".woff2": "font/woff2"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def practice_app(
    types: str | Iterable[str] = (),
    type_folders: Iterable[str | Path] = (),
    *,
    by_hand: bool = False,
    language: str = "en",
) -> flask.Flask:
    """The app behind `quizgen practice`, for any WSGI server. `types` are patterns; without any, all are offered.

    With `by_hand`, questions also ask for a reason and a sketch, which the student compares with a model answer.
    Your own catalogues for the `language` are read from the folder translations/.
    """
    known = registry.load(type_folders)
    chosen = known.select([types] if isinstance(types, str) else list(types))
    offered = registry.Registry({found.id: found for found in chosen})
    app = flask.Flask(__name__, static_folder=None)
    translation = _translation(language, chosen)
    labels = labels_in(translation, {})
    voice = Voice(translation, punctuation=labels)
    files = site.app_files("", [site.summary_of(found, voice) for found in chosen], None, labels, translation)

    @app.get("/")
    @app.get("/<name>")
    def file(name: str = "index.html") -> flask.Response:
        if name not in files:
            raise NotFound("There is no such page.")
        return flask.Response(files[name], mimetype=_MEDIA_TYPES[PurePosixPath(name).suffix])

    @cache
    def picture_of(topic: str) -> bytes:
        types = [found for found in chosen if found.topic == topic]
        if not types:
            raise NotFound("There is no such topic.")
        with engine_lock:
            try:
                return topic_picture(types, known, voice)
            except QuizgenError as error:
                app.logger.error("%s", error)
                raise UnprocessableEntity("This topic gives no picture.") from error

    @app.get("/pictures/<topic>.svg")
    def picture(topic: str) -> flask.Response:
        return flask.Response(picture_of(topic), mimetype="image/svg+xml")

    @app.get("/api/<any(question, explore):kind>/<type_id>/<seed>")
    def question(kind: str, type_id: str, seed: str) -> flask.Response:
        if not _SEED.fullmatch(seed):
            raise BadRequest("The seed must be a whole number of at most 15 digits.")
        try:
            found = offered.get(type_id[:_LONGEST_ID])
            options = {JUSTIFY: True, SKETCH: found.has_sketch} if by_hand else {}
            job = single_job(found, int(seed), options, site.deep_share(int(seed)))
            job = attrs.evolve(job, voice=voice)
        except QuizgenError as error:
            raise NotFound(str(error)) from error
        with engine_lock:
            try:
                drawn = job.run()
                if kind == "explore":
                    return flask.jsonify(sliders(drawn, job.sweeps(), labels))
                return flask.jsonify(site.card(drawn, int(seed), labels, bool(job.sliders)))
            except QuizgenError as error:
                app.logger.error("%s", error)  # it names files on the server, so students get less
                raise UnprocessableEntity("This seed gives no fair question. Try another.") from error

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[dict[str, Any], int]:
        return {"error": error.description}, error.code or 500

    @app.after_request
    def with_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _translation(language: str, types: Sequence[QuestionType]) -> Translation:
    own.check_tag(language)
    folder = Path(own.USUAL_FOLDER)
    if own.has_nothing_to_do(folder, language):
        return Translation(language)
    entries = [*paper_entries(), *practice_entries(), *message_entries(types)]
    return own.load_and_warn(folder, language, entries)
