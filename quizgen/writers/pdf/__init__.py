"""Handouts, solutions and the file for the printer."""
