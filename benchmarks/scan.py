"""Read simulated answer sheets and compare with what was marked. Usage: scan.py [SHEETS [SEED]]"""

import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from simulated_scans import ACCIDENTS, Hand, marks_for, random_response, scanned

import quizgen
from quizgen.grading.scan.readings import READ, Scans
from quizgen.model.answer_sheet import sheet_pages
from quizgen.model.record import Record

VERSIONS, ACCIDENT_RATE = 10, 0.01
EXAM = """
answer_sheet = true
id_digits = 7
question = [
    { type = "svm.order-c", options = { ask = "increasing" } },
    { type = "svm.solve-by-hand", options = { ask = "offset-and-margin" } },
    { type = "svm.perturb" },
    { type = "gmm.covariance-type", options = { ask = "match" } },
    { type = "pca.explained-variance" },
    { type = "dbscan.point-roles" },
]
"""


def simulate(folder: Path, scans: Path, sheets: int, seed: int) -> dict[str, dict]:
    """For each file, what every field means, how many marks that takes, and any accident."""
    record, truth = Record.open(folder), {}
    papers = list(zip(record.papers(), sorted(folder.glob("handout/*.pdf")), strict=True))
    for number in range(sheets):
        rng, (paper, pdf) = np.random.default_rng([seed, number]), papers[number % VERSIONS]
        pages = sheet_pages(record.exam.sheet, paper)
        hand, meant = Hand.over(pdf, -len(pages), rng), {}
        for field in pages[0]:
            response, accident = (
                random_response(field, rng),
                str(rng.choice(ACCIDENTS)) * (rng.random() < ACCIDENT_RATE),
            )
            hand.enter(field, response, accident)
            meant[field.name] = response, len(marks_for(field, response)), accident
        (scans / f"{number}.jpg").write_bytes(scanned(hand.paper, rng))
        truth[f"{number}.jpg, page 1"] = meant
    return truth


def main(sheets: int = 300, seed: int = 1) -> None:
    cv2.setNumThreads(1)
    with TemporaryDirectory() as scratch:
        exam, scans = Path(scratch, "exam.toml"), Path(scratch, "scans")
        exam.write_text(EXAM)
        scans.mkdir()
        folder = quizgen.build(exam, versions=VERSIONS, seed=seed, formats="pdf", output=Path(scratch, "exam"))
        truth = simulate(folder, scans, sheets, seed)
        start = time.process_time()
        quizgen.scan(folder, scans, jobs=1)
        seconds = time.process_time() - start
        pages = Scans.open(folder).pages.values()
    tally, reasons = Counter(), Counter()
    for page in pages:
        for name, (response, marks, accident) in truth[page.source].items():
            doubt = page.cells[name].doubt if page.fate == READ else page.problem
            tally.update(fields=1, marks=marks, accidents=bool(accident))
            if doubt:
                tally.update(reviewed_fields=1, reviewed_marks=marks)
                reasons[doubt, accident or "no accident"] += 1
            elif page.cells[name].value != response:
                tally.update(wrong=1)
                print(f"WRONG {page.source}, {name}: {page.cells[name].value} for {response} {accident}")
    for (doubt, accident), count in reasons.most_common():
        print(f"{count:5} {accident}: {doubt}")
    print(f"{len(pages)} sheets, {tally['fields']} fields, {tally['marks']} marks, {tally['accidents']} accidents")
    print(f"silently wrong: {tally['wrong']}")
    print(f"sent to review: {tally['reviewed_fields'] / tally['fields']:.2%} of fields,", end=" ")
    print(f"which hold {tally['reviewed_marks'] / tally['marks']:.2%} of marks")
    print(f"{seconds / sheets:.2f} CPU s per sheet")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
