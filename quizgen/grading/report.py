"""analysis.html."""

from collections.abc import Mapping

import numpy as np

from quizgen.grading.statistics import SMALLEST_CLASS, Analysis
from quizgen.model.exam import Exam
from quizgen.model.figure import Panel, View
from quizgen.model.marks import Bars, Lines, Mark, Points
from quizgen.writers.html import render

_SIZE = (95, 62)


def analysis_html(exam: Exam, titles: Mapping[str, str], analysis: Analysis, absent: int) -> bytes:
    counts = np.histogram(analysis.percents, bins=10, range=(0, 100))[0]
    items = [part for question in analysis.questions for part in question.parts]
    return render(
        "analysis.html",
        exam.assets,
        sheet=exam.sheet,
        titles=titles,
        analysis=analysis,
        absent=absent,
        median=np.median(analysis.percents),
        counts=counts,
        flagged=[item for item in items if item.flagged],
        smallest_class=SMALLEST_CLASS,
        distribution=_distribution(counts.tolist()),
        item_map=_item_map(analysis),
    ).encode()


def _distribution(counts: list[int]) -> Panel:
    step = 1 if max(counts) < 8 else 0
    view = View((0, 100), (0, 1.1 * max(counts)), _SIZE, "ticks", ("score in %", "students"), (10, step))
    return Panel(view, [Bars([(10 * index + 5, count) for index, count in enumerate(counts) if count], 10)])


def _item_map(analysis: Analysis) -> Panel | None:
    known = {item.name: (100 * item.mean, r) for item in analysis.questions if (r := item.discrimination) is not None}
    if not known:
        return None
    xy = np.array(list(known.values()))
    left, bottom = np.minimum(xy.min(axis=0), 0) - (5, 0.1)
    view = View((left, 105), (bottom, 1), _SIZE, "ticks", ("share of the points earned, in %", "discrimination"))
    marks: list[Mark] = [Lines([[(left, 0), (105, 0)]], "guide"), Points(xy, names=tuple(known))]
    return Panel(view, marks)
