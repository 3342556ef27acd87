"""analysis.html."""

import textwrap
from collections import Counter
from functools import lru_cache
from importlib.resources import files

import attrs
import numpy as np
from jinja2.environment import TemplateModule
from markupsafe import Markup

from quizgen.grading.analysis import significance, statistics, wordings
from quizgen.grading.analysis.findings import Findings, QuestionFindings
from quizgen.grading.analysis.misconceptions import Misconception
from quizgen.grading.identify import Register
from quizgen.grading.wrong_answers import WrongAnswer
from quizgen.model.answers import Choice, Closed, Numeric
from quizgen.model.exam import Paper
from quizgen.model.figure import Figure, Panel, View
from quizgen.model.labels import Labels
from quizgen.model.marks import Bars, Lines, Mark, Points
from quizgen.model.question import Part, Question
from quizgen.model.record import Record
from quizgen.model.results import by_cell
from quizgen.render.markdown import to_plain, tree
from quizgen.writers.explain import stated_key
from quizgen.writers.html import render, template_in

NAME = "analysis.html"
_ASSETS = files("quizgen.grading.analysis")
_SIZE = (90, 60)  # millimetres
_PAPERS_IN_MEMORY = 64
_LONGEST_TITLE = 70
_MOST_GRADES_LISTED = 25


@attrs.frozen
class Example:
    """A misconception as one paper has it. Several of its `answers` may share the reason."""

    code: str
    question: Question
    part: Part
    answers: list[WrongAnswer]
    is_same_for_all: bool

    @property
    def is_in_the_figure(self) -> bool:
        """Whether the answer is a bare letter, which means nothing without that paper's figure."""
        return bool(self.question.figure) and getattr(self.part.answer, "bare", False)

    @property
    def figure(self) -> Figure | None:
        """For a choice of panels, only these and the key."""
        figure = self.question.figure.unsolved() if self.question.figure else None
        answer = self.part.answer
        if figure and isinstance(answer, Choice) and set(answer.letters) <= set(figure.labelled()):
            wanted = ("", answer.key, *(wrong.as_key.spelling() for wrong in self.answers))
            return attrs.evolve(figure, panels=[panel for panel in figure.panels if panel.label in wanted])
        return figure


def analysis_html(record: Record, register: Register, findings: Findings, absent: int) -> bytes:
    return render(
        template_in(_ASSETS / NAME),
        {},
        sheet=record.exam.sheet,
        size=len(findings.results),
        absent=absent,
        mean=np.mean([result.percent for result in findings.results]),
        sections=sections_html(record, register, findings, template_in(_ASSETS / "advice.html").module),
    ).encode()


def sections_html(record: Record, register: Register, findings: Findings, advice: TemplateModule) -> Markup:
    """`advice` has the macros of advice.html."""

    @lru_cache(maxsize=_PAPERS_IN_MEMORY)
    def paper_with(code: str) -> Paper:
        return record.paper(register.paper(code))

    def question_on(code: str, number: int) -> Question:
        paper = paper_with(code)
        return paper.questions[paper.slots.index(number - 1)]

    def example(question: QuestionFindings, misconception: Misconception) -> Example:
        on_paper = misconception.reach.answers
        codes = [code for code in (question.sample, *misconception.given_on, *on_paper) if code in on_paper]
        in_own_language = (code for code in codes if not register.paper(code).seat.language)
        code = next(in_own_language, codes[0])
        printed = question_on(code, question.number)
        part = dict(by_cell(printed))[misconception.part.removeprefix(str(question.number))]
        return Example(code, printed, part, on_paper[code], question.is_same_for_all)

    samples = {question.number: question_on(question.sample, question.number) for question in findings.questions}
    percents = np.array([result.percent for result in findings.results])
    counts = np.histogram(percents, bins=10, range=(0, 100))[0].tolist()
    html = render(
        template_in(_ASSETS / "sections.html"),
        record.exam.assets,
        style=Markup((_ASSETS / "analysis.css").read_text(encoding="utf-8")),
        advice=advice,
        labels=Labels(),
        findings=findings,
        samples=samples,
        titles={number: title_of(question) for number, question in samples.items()},
        example=example,
        by_cell=by_cell,
        given_answer=_given_answer,
        percents=percents,
        median=np.median(percents),
        counts=counts,
        grades=_grade_counts(findings),
        smallest_class=statistics.SMALLEST_CLASS,
        smallest_group=wordings.SMALLEST_GROUP,
        level=significance.LEVEL,
        distribution=_distribution(counts),
        item_map=_item_map(findings),
    )
    return Markup(html)


def title_of(question: Question) -> str:
    """An instructor's own question has none, so its first words stand in."""
    if not question.is_own:
        return question.title
    for text in (question.stem, question.parts[0].prompt):
        for node in tree(text).children:
            if node.type in ("paragraph", "heading") and (words := to_plain(node.children[0].content)):
                return textwrap.shorten(words, _LONGEST_TITLE, placeholder=" …")
    return question.title


def _given_answer(answer: Closed) -> str:
    """In Markdown. A wrong number has no range of accepted values."""
    return stated_key(attrs.evolve(answer, tolerance=0) if isinstance(answer, Numeric) else answer, Labels())


def _grade_counts(findings: Findings) -> dict[str, int]:
    """From the best grade down. A fine scale says no more than the histogram does."""
    ranked = sorted(findings.results, key=lambda result: -result.percent)
    counts = Counter(result.grade for result in ranked if result.grade)
    return dict(counts) if len(counts) <= _MOST_GRADES_LISTED else {}


def _distribution(counts: list[int]) -> Panel:
    step = 1 if max(counts) < 8 else 0
    view = View((0, 100), (0, 1.1 * max(counts)), _SIZE, "ticks", ("score in %", "students"), (10, step))
    return Panel(view, [Bars([(10 * index + 5, count) for index, count in enumerate(counts) if count], 10)])


def _item_map(findings: Findings) -> Panel | None:
    items = [question.item for question in findings.questions]
    known = {item.name: (100 * item.mean, item.discrimination) for item in items if item.discrimination is not None}
    if not known:
        return None
    xy = np.array(list(known.values()))
    left, bottom = np.minimum(xy.min(axis=0), 0) - (5, 0.1)
    view = View((left, 105), (bottom, 1), _SIZE, "ticks", ("share of the points earned, in %", "discrimination"))
    marks: list[Mark] = [Lines([[(left, 0), (105, 0)]], "guide"), Points(xy, names=tuple(known))]
    return Panel(view, marks)
