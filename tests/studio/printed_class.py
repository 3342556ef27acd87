"""A small class with an exam of the instructor's own, and what its pages say."""

import csv
import html
import pickle
import re

from instructors import TOKEN, get, post

import quizgen as qg
from quizgen.model.record import Record
from quizgen.model.results import columns

EXAM = """\
# My midterm
title = "Midterm"
seed = 1234567890123

[[question]]
text = "Which loss?"
kind = "single"
options = ["Hinge", "Squared", "Logistic"]
answer = "Hinge"

[[question]]
text = "How much?"
kind = "numeric"
answer = 0.75
points = 2

[[question]]
text = "Why?"
kind = "open"
points = 3
"""
NAMES = {"0101": "Ann Lee", "0102": "Bob <b>Ng", "0103": "Zoë Roy"}


def set_up(folder):
    (folder / "exam.toml").write_text(EXAM, encoding="utf-8")
    rows = "".join(f"{who},{name}\n" for who, name in NAMES.items())
    (folder / "students.csv").write_text(f"Student ID,Name\n{rows}", encoding="utf-8")


def build(folder, formats="json"):
    """As the command line would."""
    output = folder / "output/midterm"
    return qg.build(folder / "exam.toml", roster=folder / "students.csv", formats=formats, output=output)


def respond(exam, answers):
    """By student, the answers to the exam's questions in its own order. A choice is given by its text."""
    record = Record.open(exam)
    with (exam / "responses.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["student", "version", "1", "2", "3"])
        for paper in record.papers():
            given = answers.get(paper.seat.student_id, ["", "", ""])
            cells = [_cell(column.answer, given[int(column.item) - 1]) for column in columns(paper)]
            writer.writerow([paper.seat.student_id, paper.code, *cells])


def _cell(answer, given):
    letters = {option.text: chr(ord("A") + place) for place, option in enumerate(getattr(answer, "options", ()))}
    return letters.get(given, given)


def graded(exam, heading):
    return [row[heading] for row in csv.DictReader((exam / "grades.csv").read_text(encoding="utf-8").splitlines())]


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def action(page, ending):
    """The address of the page's form whose path ends so."""
    found = re.search(rf'action="/{TOKEN}/([^"?]*{ending}(\?[^"]*)?)"', page.text)
    return html.unescape(found[1])


def undo(app):
    return post(app, "undo", {"description": app.extensions["workspace"].history.latest.description}, get(app))


class AtOnce:
    """Stands in for `Jobs.start`, since a process of its own costs seconds. One build and one scan use the real one."""

    def __init__(self, jobs):
        self.jobs = jobs

    def __call__(self, job, function, *arguments, then=None):
        self.jobs.latest = job
        try:
            job.result = _sent(_sent(function)(*_sent(arguments), job.advance))
        except qg.QuizgenError as error:
            job.error = str(error)
        if then and not job.error:
            then(job)
        job.state = "failed" if job.error else "done"


def _sent(value):
    """As it would arrive in another process."""
    return pickle.loads(pickle.dumps(value))


def run_jobs_at_once(app, monkeypatch):
    jobs = app.extensions["workspace"].jobs
    monkeypatch.setattr(type(jobs), "start", AtOnce(jobs))
