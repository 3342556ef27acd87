"""What every page and every action shares.

A page is rendered whole, and static/showing.js morphs it into the one on screen. An action is a form's POST: it
changes files through `changing`, and answers with `done`.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import flask
from werkzeug.exceptions import BadRequest
from werkzeug.test import create_environ

from quizgen.studio.history import Sequel
from quizgen.studio.workspace import workspace


def page(template: str, shows: Iterable[Path] = (), **values: Any) -> str:
    """When one of the files that it `shows` changes, the page follows. Read them after calling `seen`."""
    return flask.render_template(template, revisions=seen(shows), **values)


def seen(paths: Iterable[Path]) -> dict[str, str]:
    """Their revisions as first noted in this request, so that a change while the page is made is not missed."""
    noted: dict[str, str] = flask.g.setdefault("revisions", {})
    noted.update(workspace().revisions(path for path in paths if workspace().name_of(path) not in noted))
    return noted


@contextmanager
def changing(
    description: str, *paths: Path, after_undo: Sequel = None, shown_at: str = "", checks_itself: Path | None = None
) -> Iterator[None]:
    """One action, which can be undone. It is refused if the page showed one of the files as it no longer is.

    Undo leads to the address `shown_at`. In a file that the action `checks_itself`, other places may have changed.
    """
    names = {workspace().name_of(path) for path in paths if path != checks_itself}
    with workspace().history.action(description, paths, after_undo, shown_at):
        workspace().check_unchanged({name: each for name, each in shown_revisions().items() if name in names})
        yield


def shown_revisions() -> dict[str, str]:
    """Those of the page that sent this request."""
    try:
        return {str(name): str(each) for name, each in json.loads(flask.request.headers["X-Revisions"]).items()}
    except (KeyError, ValueError, AttributeError) as error:
        raise BadRequest("This request does not come from a page of the studio.") from error


def done(said: str = "Saved", go_to: str = "") -> flask.Response:
    """The page says this, and is shown afresh or leads on."""
    return flask.jsonify(said=said, go_to=go_to)


def done_with_page(said: str, go_to: str) -> flask.Response:
    """Like `done`, but it saves the browser the request for the next page. Call it once the files are written."""
    app = flask.current_app
    with app.app_context():  # a fresh `g`, which has noted no revision from before the action
        following = flask.Response.from_app(app, create_environ(go_to, flask.request.host_url), buffered=True)
    return flask.jsonify(said=said, go_to=go_to, page=following.get_data(as_text=True))
