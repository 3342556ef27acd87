"""What holds for every built-in type."""

import ast
import copy
import json
import re
import shutil
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import approved
import pytest
from each_type import TYPE_IDS, every_type, jobs_of, type_of
from frozen import ids_in, messages_of, walk
from proofreading import CODE, FORMULA, objections, pseudo_translated, without_code, words_in
from support import ROOT

import quizgen as qg
from quizgen.engine import registry
from quizgen.engine.auditing.report import report
from quizgen.engine.auditing.trials import run_trials
from quizgen.engine.generate import Job
from quizgen.engine.lookup import Lookup
from quizgen.engine.messages import SHARED, by_id
from quizgen.engine.replacing import known_values
from quizgen.engine.texts import all_texts, handout_texts
from quizgen.engine.translation.catalogues import Translation
from quizgen.engine.voice import Voice
from quizgen.exam.file import released
from quizgen.model.answers import Lettered
from quizgen.model.exam import Wording
from quizgen.model.labels import Labels

RELEASED = json.loads((ROOT / "tests/stored/wording-0.1.json").read_text(encoding="utf-8"))
FEWEST_POINTS_A_MINUTE = 0.25
MOST_POINTS_A_MINUTE = 1.0


@every_type
def test_the_wording_is_as_approved(type_id):
    page = approved.page(type_of(type_id), approved.stored(type_id)[1])
    assert page == (approved.FOLDER / f"{type_id}.md").read_text(encoding="utf-8"), approved.__doc__


def shared_sets():
    list(registry.load().types.values())  # which defines them
    return {path.stem[1:] for path in approved.FOLDER.glob("_*.md")}


def test_the_shared_wording_is_as_approved():
    names = shared_sets()
    used = {id.partition(":")[0] for type_id in TYPE_IDS for id in ids_in(approved.stored(type_id)[1]) if ":" in id}
    assert used <= names
    for name in names:
        assert approved.shared_page(name) == approved.shared_file(name).read_text(encoding="utf-8"), approved.__doc__


@pytest.mark.parametrize(
    "template",
    ["${{ names | join('$ and $') }}$", "{{ names | join(' or ') }}", r"${{ '\\text{odd}' if count % 2 }}$"],
)
def test_a_word_in_a_placeholders_string_is_objected_to(template):
    (objection,) = objections(SimpleNamespace(name="example", template=template))
    assert objection.endswith("splices in a word")


def test_the_shared_wording_can_be_translated():
    for name in shared_sets():
        assert [(id, found) for id, each in by_id(SHARED[name]).items() for found in objections(each)] == []


@every_type
def test_the_same_data_gets_the_approved_keys_and_messages(type_id):
    """Other libraries may draw other data, or fit them a little differently. Nothing else may change."""
    libraries, cases = approved.stored(type_id)
    is_as_approved = libraries == approved.LIBRARIES
    keeps_numbers = is_as_approved and type_of(type_id).style == "calculation"
    for case, job in zip(cases, jobs_of(type_id), strict=True):
        drawn = json.loads(json.dumps(approved.case_of(job)))
        if is_as_approved or drawn["data"] == case["data"]:
            assert comparable(drawn, keeps_numbers) == comparable(case, keeps_numbers), approved.__doc__


def comparable(value, keeps_numbers):
    if isinstance(value, dict):
        return {key: comparable(inner, keeps_numbers) for key, inner in value.items()}
    if isinstance(value, list):
        return [comparable(inner, keeps_numbers) for inner in value]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return pytest.approx(value, abs=1e-3) if keeps_numbers else None
    return value


@every_type
def test_a_pseudo_translation_leaves_no_english_and_moves_no_key(type_id):
    for job in jobs_of(type_id):
        translated = Lookup(translate=pseudo_translated).question(job.accepted.script)
        assert [word for text in all_texts(translated) for word in words_in(text)] == []
        assert translated.key == job.run().key
        assert all(isinstance(slider.name, qg.Message) for slider in job.sliders)


@every_type
def test_a_translation_moves_no_key_and_has_the_decimal_comma_throughout(type_id):
    for job, language in product(jobs_of(type_id), ["fr", "de"]):
        spoken = copy.copy(job)
        spoken.voice = Voice(Translation(language), punctuation=Labels(decimal_mark=","))
        spoken.accepted = job.accepted  # drawing it again would show nothing more
        question = spoken.run()
        assert question.key == job.run().key
        outside_code = [CODE.sub("", text) for text in all_texts(question)]
        assert [text for text in outside_code if re.search(r"\d\.\d", text.replace("C4.5", ""))] == []
        # In English these would be two numbers, and here they would be read as one.
        in_english = [re.sub(r"_\{[^{}]*\}", "", CODE.sub("", text)) for text in all_texts(job.run())]
        assert [text for text in in_english if re.search(r"\d(,|\{,\})\d", text)] == []


@every_type
def test_every_message_can_be_translated(type_id):
    messages = messages_of(type_of(type_id))
    assert [(id, found) for id, each in by_id(type_of(type_id).text).items() for found in objections(each)] == []
    for outer in walk(approved.stored(type_id)[1]):
        for name, inner in outer.items() if "$id" in outer else ():
            template = messages[outer["$id"]].template
            is_in_a_table = re.search(rf"\b{re.escape(name)}\b[^}}]*\| *table\b", template)
            for id in () if is_in_a_table else outermost_ids(inner):
                prose = without_code(messages[id].template).strip()
                is_whole = not words_in(prose) or prose.endswith((".", "?", ":", ".$$"))
                assert is_whole, f"{id} is spliced into {outer['$id']}"


def outermost_ids(value):
    if isinstance(value, dict) and "$id" in value:
        yield value["$id"]
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from outermost_ids(inner)


@every_type
def test_every_part_is_explained_and_priced_by_its_work(type_id):
    for job in jobs_of(type_id):
        question = job.run()
        assert all(part.explanation for part in question.parts)
        assert question.hint
        points = sum(part.points for part in question.parts if part.basis != "marker")
        assert FEWEST_POINTS_A_MINUTE <= points / job.type.minutes <= MOST_POINTS_A_MINUTE


@every_type
def test_no_letter_of_a_panel_or_a_point_is_also_a_symbol(type_id):
    for job in jobs_of(type_id):
        question = job.run()
        formulas = " ".join(tex for text in handout_texts(question) for _, tex in FORMULA.findall(text))
        symbols = set(re.sub(r"\\(mathrm|mathcal|text)\{[^{}]*\}|\\[A-Za-z]+", "", formulas))
        for part in question.parts:
            if isinstance(part.answer, Lettered) and part.answer.bare:
                assert not symbols & set(part.answer.letters)


@every_type
def test_wording_written_for_the_first_release_keeps_its_placeholders(type_id):
    question_type = type_of(type_id)
    old = RELEASED.get(type_id, {"cases": []})
    revised = released.revised(question_type)
    for case in old["cases"]:
        options = {
            name: option.values[0] if option.default is None else option.default
            for name, option in question_type.options.items()
        }
        prompts = tuple("" if number in revised else text for number, text in enumerate(case["prompts"], start=1))
        replaced = Wording("" if 0 in revised else old["stem"], prompts, old["solution"])
        job = Job(question_type, options | case["options"], (1,), replaced)
        assert {*case["given"], *case["work"]} <= set(known_values(job.accepted.script, job.accepted.draft))
        kinds = [part.answer.kind for part in job.run().parts]
        for number, kind in enumerate(case["kinds"], start=1):
            assert number in revised or kinds[number - 1] == kind


@every_type
def test_the_audit_passes_on_a_few_seeds(type_id):
    assert report(type_of(type_id), run_trials(type_of(type_id), range(4, 7))).problems == []


@every_type
def test_a_copy_runs_on_the_public_api_alone(type_id, tmp_path):
    source = Path(type_of(type_id).file)
    folder = tmp_path / source.parent.name
    folder.mkdir()
    waiting = [source]
    while waiting:
        path = waiting.pop()
        shutil.copy(path, folder)
        tree = ast.parse(path.read_text(encoding="utf-8"))
        assert [name for name in imports_in(tree) if not is_public(name)] == [], path.name
        assert all(map(is_constant, templates_in(tree))), f"{path.name} builds a message at run time"
        neighbours = [path.with_name(f"{name}.py") for name in neighbours_in(tree)]
        waiting += [neighbour for neighbour in neighbours if not (folder / neighbour.name).exists()]
    job = jobs_of(type_id)[0]
    copied = registry.load([tmp_path]).get(type_id)
    assert Path(copied.file).parent == folder.resolve()
    assert Job(copied, job.options, job.stream).run() == job.run()


def imports_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level <= 1, "a type may import only from its own topic"
            yield from (f"{node.module}.{alias.name}" for alias in node.names if not node.level)


def is_public(name):
    if name.startswith("quizgen."):
        return name.startswith("quizgen.kit.") and "._" not in name
    return not name.startswith("question_templates")


def neighbours_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from [node.module] if node.module else (alias.name for alias in node.names)


def templates_in(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "qg.Messages":
            yield from (keyword.value for keyword in node.keywords)


def is_constant(node):
    return all(map(is_constant, node.values)) if isinstance(node, ast.Dict) else isinstance(node, ast.Constant)
