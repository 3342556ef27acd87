"""grading.toml: the instructor's decisions after the exam."""
