"""The French and German catalogues. `quizgen translate fr -o quizgen/locale` brings one up to date."""

import subprocess
import sys
from collections import defaultdict
from functools import cache

import pytest

from quizgen.engine.translation import po_files
from quizgen.engine.translation.catalogues import BUILT_IN
from quizgen.engine.translation.fidelity import fault_in_label, fault_in_message

LABEL_FILES = ("paper", "practice", "datasets")

each_language = pytest.mark.parametrize("language", ["fr", "de"])


@cache
def items_of(language):
    return [(path.stem, item) for path in sorted((BUILT_IN / language).glob("*.po")) for item in po_files.read(path)]


@each_language
def test_every_text_has_a_current_translation_and_none_is_left_over(language, tmp_path):
    """In a process of its own, since other tests define messages too."""
    command = [sys.executable, "-m", "quizgen", "translate", language, "-t", "*", "-o", tmp_path]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [line for line in said.splitlines() if "0 missing, 0 outdated" not in line] == [
        "Nothing is left to translate."
    ]
    for path in (tmp_path / language).iterdir():
        assert path.read_bytes() == (BUILT_IN / language / path.name).read_bytes().replace(b"\r\n", b"\n"), path.name


@each_language
def test_each_keeps_its_placeholders_formulas_and_numbers(language):
    faults = {
        item.context: (fault_in_label if file in LABEL_FILES else fault_in_message)(item.english, item.text)
        for file, item in items_of(language)
    }
    assert len(faults) > 6000
    assert {context: fault for context, fault in faults.items() if fault} == {}


@each_language
def test_alternatives_such_as_largest_and_smallest_stay_different(language):
    originals = defaultdict(set)
    for file, item in items_of(language):
        if file not in LABEL_FILES:
            home, _, name = item.context.partition(":")
            originals[home, name.rpartition(".")[0], item.text].add(item.english)
    assert [english for english in originals.values() if len(english) > 1] == []
