"""Sweep a type over many seeds, and report whether it keeps the promise."""
