"""The store's merge rules, as properties. They are why tabs, reloads and imports lose nothing."""

from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

KINDS = ["attempts", "mocks", "endings", "answers", "notes"]
EDITABLE = ["answers", "notes"]
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)

# Few ids and times, so that records clash and tie.
record = st.fixed_dictionaries(
    {"id": st.sampled_from("abc"), "time": st.integers(0, 2), "value": st.text("xy", max_size=2)}
)
batch = st.dictionaries(st.sampled_from(KINDS), st.lists(record, max_size=4))
batches = st.lists(batch, max_size=5)

HELPERS = """
const contents = (from) => Object.fromEntries(KINDS.map((kind) => [kind, from.all(kind)]));
function merged(batches) {
  const into = new Store();
  batches.forEach((batch) => into.merge(batch));
  return contents(into);
}
"""


@pytest.fixture(scope="module")
def run(browser, tmp_path_factory):
    blank = tmp_path_factory.mktemp("store") / "blank.html"
    blank.write_text("<!DOCTYPE html>")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(blank.as_uri())
        page.add_script_tag(path=ROOT / "quizgen/writers/assets/store.js")
        page.add_script_tag(content=HELPERS)
        yield page.evaluate


@quick
@given(batches, st.data())
def test_order_and_repetition_do_not_matter(run, changes, data):
    again = data.draw(st.permutations(changes + changes[:2]))
    assert run("changes => merged(changes)", changes) == run("changes => merged(changes)", again)


@quick
@given(batches, batches)
def test_two_devices_that_swap_exports_hold_all_that_either_did(run, here, there):
    exports = [run("changes => merged(changes)", changes) for changes in (here, there)]
    everything = run("changes => merged(changes)", here + there)
    assert run("changes => merged(changes)", [*here, exports[1]]) == everything
    assert run("changes => merged(changes)", [*there, exports[0]]) == everything


@quick
@given(batches)
def test_every_id_survives_with_its_first_fact_or_its_last_edit(run, changes):
    result = run("changes => merged(changes)", changes)
    for kind in KINDS:
        offered = [each for change in changes for each in change.get(kind, [])]
        assert {kept["id"] for kept in result[kind]} == {each["id"] for each in offered}
        for kept in result[kind]:
            times = [each["time"] for each in offered if each["id"] == kept["id"]]
            assert kept in offered
            assert kept["time"] == (max(times) if kind in EDITABLE else min(times))


@quick
@given(st.integers(0, 10**15))
def test_a_new_answer_beats_one_from_any_clock(run, time):
    script = """time => {
        const into = new Store();
        const imported = {answers: [{id: "a", time, value: "the old answer"}]};
        into.merge(imported);
        into.set("answers", "a", "new");
        into.merge(imported);
        return into.get("answers", "a").value;
    }"""
    assert run(script, time) == "new"


@settings(quick, max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 1), batch), max_size=5))
def test_what_two_tabs_save_is_what_a_later_visit_finds(run, steps):
    script = """async ([name, steps]) => {
        const [first, second, later] = [new Store(), new Store(), new Store()];
        const tabs = [first, second];
        for (const tab of tabs) await tab.open(name);
        for (const [index, batch] of steps) {
            await tabs[index].refresh();
            await tabs[index].save(batch);
        }
        await later.open(name);
        return contents(later);
    }"""
    found = run(script, [uuid4().hex, [list(step) for step in steps]])
    assert found == run("changes => merged(changes)", [change for _, change in steps])
