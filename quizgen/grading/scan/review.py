"""review.html: everything about the scans that a person has to settle."""

from collections import Counter
from importlib.resources import files

from markupsafe import Markup

from quizgen.grading.scan import crops, settling
from quizgen.grading.scan.entering import Clerk
from quizgen.grading.scan.pending import Pending
from quizgen.model.answers import Answer, Choice, Lettered, Multiple, Numeric, Ordering
from quizgen.writers.files import File
from quizgen.writers.html import data_url, render, template_in

NAME = "review.html"
_NUMBER = r"-?([0-9]+[.,]?[0-9]*|[.,][0-9]+)"
_BETWEEN = "[ ,]*"


def review_file(clerk: Clerk, pending: Pending) -> File:
    own = files("quizgen.grading.scan")
    page = render(
        template_in(own / NAME),
        {},
        script=Markup((own / "review.js").read_text(encoding="utf-8")),
        title=clerk.record.exam.sheet.title,
        fates=Counter(page.fate for page in clerk.scans.pages.values()),
        pending=pending,
        roster=list(clerk.register.roster.values()),
        crops=crops.crop_index(clerk).crops,
        format=settling.FORMAT,
        data_url=data_url,
        entry_rule=entry_rule,
    )
    return NAME, page.encode()


def entry_rule(answer: Answer | None) -> tuple[str, str]:
    """A pattern that admits only what grading can read, and the same in words."""
    if isinstance(answer, Numeric):
        return rf"-|{_NUMBER}(/{_NUMBER})?", "A number such as 0.75 or 3/4, or - for no answer."
    if not isinstance(answer, Lettered):
        return r"[^?\s].*", "The student’s ID."
    span = f"from {answer.letters[0]} to {answer.letters[-1]}"
    letters = answer.letters + answer.letters.lower()
    if isinstance(answer, Choice):
        several = "If several are marked and none is clearly meant, enter - for no answer, which earns 0 points."
        return f"-|[{letters}]", f"One letter {span}. {several}"
    if isinstance(answer, Multiple):
        return f"-|([{letters}]{_BETWEEN})+", f"All chosen letters {span}, or - for no answer."
    count = len(answer.key)
    pattern = f"(?:[{letters}_]{_BETWEEN}){{{count}}}"
    words = f"{count} letters {span}, with _ for a row that is empty or spoilt, or - for no answer."
    if isinstance(answer, Ordering):
        return rf"-|(?!.*([{letters}]).*\1){pattern}", f"{words} No letter may come twice."
    return f"-|{pattern}", words
