"""benchmarks/faults.py takes minutes. This only keeps its faults from going stale."""

import pytest
from faults import FAULTS, ROOT


@pytest.mark.parametrize(
    "fault", [fault for kind in FAULTS.values() for fault in kind], ids=lambda fault: fault["name"]
)
def test_a_fault_has_one_place_to_be_planted(fault):
    assert (ROOT / fault["file"]).read_text(encoding="utf-8").count(fault["old"]) == 1
