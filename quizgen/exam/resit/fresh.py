"""Draw until a variant is new, and say so if none is."""

from collections import Counter
from collections.abc import Callable, Iterable

import attrs

from quizgen.engine.draw import Stream
from quizgen.errors import QuizgenError, phrased
from quizgen.exam.notices import counted, log, some
from quizgen.model.exam import Exam, Paper
from quizgen.model.question import Question

# Where one draw in twenty is still new, all of these miss it for one paper in 28,000.
TRIES = 200


@attrs.frozen
class Drawn:
    question: Question
    fingerprints: tuple[str, ...] = ()
    on_this_paper: bytes = b""  # what the engine keeps apart within a paper


@attrs.frozen
class Used:
    """The fingerprints of earlier sittings, as one seat has to avoid them."""

    by_anyone: frozenset[str] = frozenset()
    by_this_student: frozenset[str] = frozenset()
    may_repeat: bool = False

    def fresh(self, draw: Callable[[Stream], Drawn], stream: Stream, is_shared: bool) -> Drawn:
        """Failing that, one that this student has not had. A shared question must not depend on the student."""
        own = frozenset() if is_shared else self.by_this_student
        seed, who, entry = stream
        second_best = None
        for number in range(TRIES):
            # A whole new stream, since retries within one keep their key. Its ends stay, and with them `per_entry`.
            drawn = draw((seed, f"{who} try {number}" if number else who, entry))
            if self.by_anyone.isdisjoint(drawn.fingerprints):
                return drawn
            if second_best is None and own.isdisjoint(drawn.fingerprints):
                second_best = drawn
        return second_best or drawn

    def repeats_on(self, paper: Paper, exam: Exam) -> dict[int, bool]:
        """The slots whose variant was used before, and whether by this student. Unless allowed, any is an error."""
        repeats = {
            index: not self.by_this_student.isdisjoint(fingerprints)
            for index, fingerprints in sorted(paper.fingerprints.items())
            if not self.by_anyone.isdisjoint(fingerprints)
        }
        if repeats and not self.may_repeat:
            allowing = phrased("With --allow-repeats", studio="If you allow repeats")
            raise QuizgenError(
                f"The earlier papers have used up the variants of {some([named(exam, index) for index in repeats])}: "
                f"{TRIES} draws gave no new one, so nothing was written. {allowing}, a student gets a "
                "variant that only others have had, if there is one."
            )
        return repeats


def report_repeats(exam: Exam, repeats: Iterable[tuple[int, bool]]) -> None:
    counts = Counter(repeats)
    for index in sorted({index for index, _ in counts}):
        papers = counted(counts[index, False] + counts[index, True], "paper")
        own = f", on {counts[index, True]} of them the student's own" if counts[index, True] else ""
        log.warning("For lack of new variants, %s repeats an earlier one on %s%s.", named(exam, index), papers, own)


def named(exam: Exam, index: int) -> str:
    slot = exam.slots[index]
    return f"question {index + 1} ({'your own' if slot.fixed else slot.type})"
