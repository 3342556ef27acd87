"""The fixed words on a sheet, which an exam file can translate."""

import re
from collections.abc import Iterable

import attrs

from quizgen.model.answers import Answer, Lettered, Numeric, Table, builds_on_earlier
from quizgen.model.figure_labels import FigureLabels
from quizgen.model.office_labels import OfficeLabels
from quizgen.model.question import Part, Question
from quizgen.model.scoring import Scoring

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(label: str, **values: object) -> str:
    # Not str.format: a label comes from a user's file and must not reach attributes.
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), label)


@attrs.frozen
class Labels(OfficeLabels, FigureLabels):
    name: str = "Name"
    student_id: str = "Student ID"
    version: str = "Version"
    page: str = "Page {page} of {pages}"
    question: str = "Question {number}"
    continued: str = "continued"
    one_question: str = "1 question"
    questions: str = "{count} questions"
    one_point: str = "1 point"
    points: str = "{points} points"
    few_points: str = ""  # for fewer than two, in a language that has the singular for those
    single: str = "Tick one."
    multiple: str = "Tick all that apply."
    ordering: str = "Use each letter once."
    matching: str = "Give one letter for each."
    whole: str = "No partial credit."
    whole_number: str = "Give a whole number."
    whole_numbers: str = "Give whole numbers."
    one_decimal: str = "Give 1 decimal place."
    decimals: str = "Give {decimals} decimal places."
    number_format: str = "Type it with a decimal point, like -0.75, and no unit."
    asked_apart: str = "(This part is asked separately.)"
    asked_again: str = (
        "(The data here may differ from those of the last question. Answer this afresh, with your reason.)"
    )
    reference: str = "Ref. {version}/{number}"
    whole_order: str = "Choose the whole order. It earns points only if it is entirely right."
    whole_matching: str = "Choose the letters for the numbered items, in their order. All must be right to earn points."
    wrong_choice: str = "A wrong choice costs {percent}% of this part’s points. A blank costs nothing."
    decimal_point: str = (
        "Type numbers with a decimal point and no thousands separator, like 1250.75. Written that way, they are marked "
        "even if Moodle calls them incomplete. Written otherwise, they may be marked wrong."
    )
    workspace: str = "Space for working (not marked)"
    end: str = "End of the paper"
    partial: str = (
        "Unless a part says otherwise, ordering and matching earn a share of the points for each letter in the right "
        "place. "
        "Where several options may be ticked, each right tick adds a share and each wrong one costs a share."
    )
    all_or_nothing: str = "A part earns its points only if it is entirely right."
    by_cell: str = "The cells of a table share its points equally."
    each_cell: str = "Fill in every cell."
    cell: str = "Cell {number}"
    follows: str = "Follow-through applies."
    follow_through: str = (
        "Where follow-through applies, a number that is right for your own earlier numbers earns {percent}% of its "
        "points, even if those are wrong. It earns nothing if they make it trivial, as all zeros would."
    )
    no_penalty: str = "No part scores below zero."
    penalty: str = (
        "A choice, ordering or matching that earns nothing costs {percent}% of that part’s points. "
        "A blank or a wrong number costs nothing."
    )
    floor_question: str = "No question scores below zero."
    floor_exam: str = "The paper’s total cannot fall below zero."
    solutions: str = "Solutions"
    solution: str = "Worked solution"
    key: str = "Answer key"
    answer: str = "Answer"
    accepted: str = "accepted from {low} to {high}"
    each_within: str = "each accepted within {tolerance}"
    slips: str = "Common slips"
    instructor_key: str = "Instructor’s key, not verified by quizgen"
    reworded_key: str = "Reworded by the instructor, so this key is not verified by quizgen"
    theory_key: str = "This answer follows from theory"
    check: str = "Check"
    check_all: str = "Check all answers"
    confirm_check_all: str = "Unfinished parts: {count}. Check anyway, and show all solutions?"
    score: str = "Score: {score} of {points}"
    right: str = "Right"
    partly_right: str = "Partly right"
    wrong: str = "Wrong"
    unanswered: str = "Not answered"
    by_hand: str = "Marked by hand"
    rubric: str = "Marking scheme"
    compare: str = "Compare your answer with the model answer below."
    draw_here: str = "Draw on the figure, or on paper."
    undo_stroke: str = "Undo"
    attach_sketch: str = "Draw on a copy of this figure, and attach a picture of it."
    unreadable_number: str = "Write a number such as 0.75 or 3/4."
    unclear_comma: str = "That comma could mark thousands. Use a decimal point, or leave the comma out."
    missed: str = "missed"
    nothing_entered: str = "You have not answered yet."
    half_entered: str = "Some places here are still empty."
    check_anyway: str = "Check anyway"
    misconception: str = "The likely mistake:"
    why_wrong: str = "Why this is wrong:"
    reversed_order: str = "You gave the right order backwards."
    hint: str = "Hint"
    shares: str = (
        "Where you may tick several, each right tick adds a share of the points and each wrong one takes a share away."
    )
    tap: str = "You can tap your answer in the figure."
    tap_next: str = "Tap in the figure for: {item}"
    tap_order: str = "Tap in the figure in order, starting with: {item}"
    tap_again: str = "Tap a choice again to take it back."
    tap_part: str = "Taps answer part:"
    enlarge: str = "Enlarge"
    start_again: str = "Start again"
    confirm_start_again: str = "Clear all your answers and start again?"
    not_saved: str = "This browser is not saving your answers, so they last only while this page stays open."
    reasons: str = "Option by option"
    feedback: str = "Feedback"
    grade: str = "Grade: {grade}"
    grade_out_of: str = "Grade: {grade} of {top}"
    your_answer: str = "Your answer"
    void: str = "This part does not count."
    credited: str = "This part earns full points, whatever the answer."
    accepted_later: str = "The instructor accepts a further answer here."
    part_marks: str = "The instructor gives points for this answer."
    followed: str = "This follows correctly from your own earlier answers, so it earns follow-through points."
    followed_trivially: str = (
        "This follows from your own earlier answers, but they make it trivial, so it earns nothing."
    )
    other_cell_wrong: str = "A table earns its points only if every cell is right."
    adjusted: str = "The instructor has set the points for this part."
    capped: str = "A part earns no less than zero, and no more than its points."
    comment: str = "Marker’s comment"
    use_answer_sheet: str = "Copy every choice and number to the answer sheet at the end. Only that copy is marked."
    in_the_booklet: str = "Reasons and sketches stay on these pages, and are marked here."
    answer_sheet: str = "Answer sheet {page} of {pages}"
    how_to_mark: str = (
        "Cross, tick or fill boxes with a dark pen or pencil. Rows 1, 2, … stand for a question’s letter boxes, "
        "in order. For a number, mark one digit in each row that you need, and “−” if it is negative. "
        "To correct a mark, do not erase it: write that part’s whole answer in its box “Change”."
    )
    how_to_write: str = "You may also write each digit in the wide box that starts its row, but you must mark it too."
    how_to_enter_cells: str = "{name} is cell 1 of a table in question {question}. Enter or change each cell by itself."
    change: str = "Change"
    blank_page: str = "This page is left blank."

    def for_points(self, points: float) -> str:
        if points == 1:
            return self.one_point
        label = self.few_points if self.few_points and points < 2 else self.points
        return fill(label, points=self.for_number(f"{points:g}"))

    def for_share(self, share: float) -> str:
        """In per cent."""
        return self.for_number(f"{100 * share:.3g}")

    def for_questions(self, count: int) -> str:
        return self.one_question if count == 1 else fill(self.questions, count=count)

    def how_to_answer(self, answer: Answer, scoring: Scoring | None = None) -> str:
        """Give the `scoring` where quizgen does the marking."""
        if scoring and scoring.followed_share and builds_on_earlier(answer):
            return f"{self.how_to_answer(answer)} {self.follows}"
        if isinstance(answer, Table):
            cell = answer.cells[0]
            return f"{self.each_cell} {self.how_to_answer(cell) if cell.decimals else self.whole_numbers}"
        if isinstance(answer, Numeric):
            usual = fill(self.decimals, decimals=answer.decimals)
            return {0: self.whole_number, 1: self.one_decimal}.get(answer.decimals, usual)
        how: str = getattr(self, answer.kind, "")
        return f"{how} {self.whole}" if isinstance(answer, Lettered) and answer.whole else how

    def for_range(self, answer: Numeric) -> str:
        low, high = (self.for_number(f"{bound:f}") for bound in answer.bounds())
        return fill(self.accepted, low=low, high=high) if answer.tolerance else ""

    def for_basis(self, question: Question, part: Part) -> str:
        """What a solution says of a generated part whose key has had no second solution."""
        if question.is_reworded(part):
            return self.reworded_key
        return self.theory_key if part.basis == "theory" else ""

    def for_follow_through(self, scoring: Scoring, answers: Iterable[Answer]) -> str:
        applies = scoring.followed_share and any(map(builds_on_earlier, answers))
        return fill(self.follow_through, percent=self.for_share(scoring.followed_share)) if applies else ""

    def for_scoring(self, scoring: Scoring, questions: Iterable[Question]) -> str:
        """The rules that bear on these questions."""
        answers = [part.answer for question in questions for part in question.parts]
        if scoring.rule != "partial":
            rule = self.all_or_nothing
        else:
            rule = self.partial if any(map(scoring.gives_shares, answers)) else ""
            if any(isinstance(answer, Table) for answer in answers):
                rule = f"{rule} {self.by_cell}"
        rule = f"{rule} {self.for_follow_through(scoring, answers)}".strip()
        if not scoring.penalty:
            return f"{rule} {self.no_penalty}".strip()
        floor = self.floor_question if scoring.floor == "question" else self.floor_exam
        return f"{rule} {fill(self.penalty, percent=self.for_share(scoring.penalty))} {floor}".strip()
