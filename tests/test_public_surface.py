"""Programs that were written against a release keep working, so the public surface only ever grows, and on purpose."""

from surface import missing, recorded, surface


def test_nothing_that_was_released_is_gone():
    assert missing(recorded(), surface()) == []


def test_every_addition_is_recorded():
    assert missing(surface(), recorded()) == [], "if it is meant to stay for good, run python tests/surface.py"
