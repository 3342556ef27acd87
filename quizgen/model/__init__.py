"""Plain data: figures, answers and their scoring, questions, exams and the record."""
