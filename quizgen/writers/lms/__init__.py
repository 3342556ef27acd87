"""Exports for learning platforms, in which each exam entry is a pool of variants."""
