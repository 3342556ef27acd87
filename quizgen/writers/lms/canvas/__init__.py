"""Canvas Classic quizzes in QTI 1.2. Canvas recognises patterns, so these keep to those that it exports itself."""
