"""What the results say about the exam and the class."""
