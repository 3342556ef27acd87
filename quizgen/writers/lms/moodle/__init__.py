"""Moodle: a whole quiz as an activity backup, and its questions alone as Moodle XML for a question bank."""
