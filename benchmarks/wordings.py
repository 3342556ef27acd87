"""How often the comparison of wordings cries wolf, and how often it finds a real gap.

python benchmarks/wordings.py [EXAMS]
"""

import sys

import numpy as np

from quizgen.grading.analysis import significance
from quizgen.grading.analysis.attempts import Attempt, Attempts
from quizgen.grading.analysis.wordings import compare_wordings
from quizgen.model.answers import Numeric
from quizgen.model.question import Part
from quizgen.model.results import Column, Marked

PARTS = 30
WORDS = ("large", "small", "wide", "narrow")
COLUMNS = [Column("1", "1", 1, Part(f"When is it {word}?", Numeric(0, 0, 0))) for word in WORDS]
HARDER_BY = 1.5  # logits; about 30 percentage points on a part of middling difficulty


def sit(rng, students, harder_by=0.0, parts=PARTS):
    """Right or wrong by ability and difficulty. Only the first part's first wording may be harder than its others."""
    ability = rng.normal(size=(students, 1))
    difficulty = rng.normal(-0.5, 1.2, parts)
    wordings = rng.integers(rng.integers(2, len(WORDS) + 1, parts), size=(students, parts))
    wordings[:, 0] = rng.integers(2, size=students)
    logits = ability - difficulty
    logits[:, 0] = ability[:, 0] + harder_by * (wordings[:, 0] - 0.5)
    scores = (rng.logistic(size=logits.shape) < logits).astype(float)
    marks = {score: Marked("", score, 1) for score in (0.0, 1.0)}
    sat = []
    for part in range(parts):
        attempts = [Attempt(str(n), COLUMNS[wordings[n, part]], marks[scores[n, part]]) for n in range(students)]
        sat.append(Attempts(str(part), attempts, scores.sum(axis=1) - scores[:, part]))
    return sat


def compare(parts):
    return compare_wordings(parts, results=[])


def main(exams):
    print(f"{exams} exams of {PARTS} parts for each size, at the level {significance.LEVEL}")
    print("students, false alarms (uncorrected), real gaps found (uncorrected), mean gap")
    for students in (20, 60, 200):
        rng = np.random.default_rng(students)
        fair = [compare(sit(rng, students)) for _ in range(exams)]
        unfair = [compare(sit(rng, students, HARDER_BY))[:1] for _ in range(exams // 4)]
        gap = np.mean([first.gap for [first] in unfair if first.p is not None])
        print(f"{students}, {alarms(fair)}, {alarms(unfair)}, {gap:.0%}", flush=True)


def alarms(exams):
    """The share of exams with any, with the correction and without."""
    tested = [[each for each in exam if each.p is not None] for exam in exams]
    corrected = np.mean([any(each.differs for each in exam) for exam in tested])
    alone = np.mean([any(each.p_alone <= significance.LEVEL for each in exam) for exam in tested])
    return f"{corrected:.1%} ({alone:.1%})"


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
