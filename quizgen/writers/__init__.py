"""Records in, files out. Writers know answer kinds and marks, never a question type."""
