"""After the exam: responses, grades, statistics and scans, all from the record alone."""
