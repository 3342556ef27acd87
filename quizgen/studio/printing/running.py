"""Run a build or an export as a job that can be undone."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import flask

from quizgen.exam import api, writing
from quizgen.exam.workers import Progress
from quizgen.model.record import Record
from quizgen.studio.history import Step
from quizgen.studio.outputs import address
from quizgen.studio.pages import done
from quizgen.studio.printing import shelving
from quizgen.studio.printing.step import PrintJob, form_address
from quizgen.studio.workspace import workspace


def start_new(folder: Path, arguments: Mapping[str, Any]) -> flask.Response:
    """`arguments` are those of `quizgen.build`."""
    history = workspace().history
    index = flask.url_for("printing.index", build=None)
    job = PrintJob(f"Building {folder.name}", index, folder=folder, form=form_address(), papers_before=0)

    def undo() -> None:
        shelving.set_aside(folder)

    step = Step(f"Build {folder.name}", undo)
    workspace().jobs.start(job, _build, {**arguments, "output": folder}, then=lambda _: history.add(step))
    return done("Building", index)


def start_adding(description: str, folder: Path, arguments: Mapping[str, Any]) -> flask.Response:
    """More papers, or more formats if the arguments name any."""
    history = workspace().history
    index = address("printing.index", folder)
    is_export = "formats" in arguments
    count = len(Record.open(folder).index.papers)
    form = index if is_export else form_address()
    job = PrintJob(description, index, folder=folder, form=form, papers_before=count)
    afterwards = shelving.before_adding_to(folder)
    function = _export if is_export else _build
    arguments = {**arguments, "folder": folder} if is_export else {**arguments, "output": folder, "add": True}
    workspace().jobs.start(job, function, arguments, then=lambda _: history.add(Step(description, afterwards())))
    return done("Started", index)


def _build(arguments: Mapping[str, Any], progress: Progress) -> Path:
    progress("Checking the questions, and who gets a paper", 0, 1)
    return api.build(**arguments, progress=progress)


def _export(arguments: Mapping[str, Any], progress: Progress) -> Path:
    progress("Opening the build", 0, 1)
    return writing.export(**arguments, progress=progress)
