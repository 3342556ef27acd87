"""Bring the files of several markers into responses.csv."""
