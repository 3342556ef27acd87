"""The built-in catalogue: one question type per file, grouped by topic."""
