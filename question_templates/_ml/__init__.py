"""Algorithms and samplers that belong beside the one topic that uses them."""
