from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple, TypeVar

import quizgen as qg
from quizgen.kit import diagrams

from . import _dags, _neighbourhood
from ._dags import Dag

TEXT = qg.Messages(
    title="Independence in a Bayesian network",
    stem="The diagram shows the graph of a Bayesian network.",
    hint="List the paths between the two variables, whichever way the arrows point, and look for colliders on them.",
    alt="A directed acyclic graph.",
    legend="observed",
    ask={
        "statements": r"""Which of these statements does the graph guarantee? $X \perp Y \mid Z$ says that $X$ and $Y$ are
            independent given $Z$.""",
        "observed": """The shaded variables are observed. Given these, which variables does the graph guarantee to be
            independent of $X_{{ first }}$?""",
        "separator": "Given which set does the graph guarantee that $X_{{ first }}$ and $X_{{ second }}$ are independent?",
    },
    statement=r"$X_{{ first }} \perp X_{{ second }} \mid X_{{ observed | join(', X_') }}$",
    variable="$X_{{ second }}$",
    set=r"$\{ X_{{ observed | join(', X_') }} \}$",
    rule="""Independence is guaranteed exactly when every path between the two variables is blocked. A collider is a node
        into which both of the path's arrows point. It blocks the path unless it or one of its descendants is observed.
        Any other node on the path blocks it only if it is observed.""",
    blocked={
        "observed": "The path ${{ path }}$ is blocked at the observed $X_{{ node }}$.",
        "collider": "The path ${{ path }}$ is blocked at the collider $X_{{ node }}$.",
    },
    open={
        "plain": "The path ${{ path }}$ is open: it has no collider, and passes no observed node.",
        "path": "The path ${{ path }}$ is open.",
        "collider": "The collider $X_{{ node }}$ is observed.",
        "descendant": "The collider $X_{{ node }}$ has the observed descendant $X_{{ below }}$.",
    },
)
# With seven nodes, this leaves one cycle when directions are ignored, and so at most two paths between two nodes.
ARROWS = 7
OPTIONS = 4
INDEPENDENT = ("cut off", "closed collider")
OPENED = {"observed collider", "observed descendant"}
RAREST_FIRST = ("observed descendant", "observed collider", "closed collider", "cut off", "plain path")
FURTHER_KINDS = (
    ("observed descendant", "cut off", "plain path"),
    ("observed descendant", "cut off", "closed collider"),
    ("observed descendant", "cut off", "cut off"),
    ("observed collider", "cut off", "plain path"),
)

T = TypeVar("T")


class Query(NamedTuple):
    first: int
    second: int
    observed: tuple[int, ...]


def kind_of(dag: Dag, query: Query) -> str:
    """What it takes to get it right. Common sense has it that any observed node blocks, and nothing else does."""
    paths = list(dag.paths(query.first, query.second))
    unblocked = dag.open_paths(*query)
    if not unblocked:
        is_cut_off = all(set(path) & set(query.observed) for path in paths)
        return "cut off" if is_cut_off else "closed collider"
    if any(not dag.colliders(path) for path in unblocked):
        return "plain path"
    is_direct = any(set(dag.colliders(path)) <= set(query.observed) for path in unblocked)
    return "observed collider" if is_direct else "observed descendant"


def opener(dag: Dag, collider: int, observed: tuple[int, ...]) -> str:
    """Why a collider lets a path through."""
    if collider in observed:
        return str(TEXT.open.collider(node=collider))
    return str(TEXT.open.descendant(node=collider, below=min(dag.descendants(collider) & set(observed))))


def reason(dag: Dag, query: Query) -> str:
    if unblocked := dag.open_paths(*query):
        path = min(unblocked, key=len)
        openers = [opener(dag, node, query.observed) for node in dag.colliders(path)]
        return qg.sentences(TEXT.open["path" if openers else "plain"](path=dag.spelt(path)), *openers)
    reasons = []
    for path in dag.paths(query.first, query.second):
        node = dag.blockers(path, query.observed)[0]
        blocked = TEXT.blocked.observed if node in query.observed else TEXT.blocked.collider
        reasons.append(blocked(path=dag.spelt(path), node=node))
    return qg.sentences(*reasons)


def distant_pairs(dag: Dag) -> list[tuple[int, int]]:
    return [pair for pair in combinations(dag.nodes, 2) if pair not in dag.arrows and pair[::-1] not in dag.arrows]


def queries_about(dag: Dag, pair: tuple[int, int], size: int) -> list[Query]:
    return [Query(*pair, observed) for observed in combinations(sorted(set(dag.nodes) - set(pair)), size)]


def in_random_order(draw: qg.Draw, items: Sequence[T]) -> list[T]:
    return [items[index] for index in draw.rng.permutation(len(items))]


def statements(draw: qg.Draw, dag: Dag) -> qg.Ask:
    """Every paper has the same kinds of statement, each about a pair of its own."""
    size = draw.per_entry([1, 2])
    wanted = ["closed collider", "observed collider", *draw.per_entry(FURTHER_KINDS)]
    chosen: list[Query] = []
    for pair in in_random_order(draw, distant_pairs(dag)):
        if not wanted:
            break
        kinds = {kind_of(dag, query): query for query in in_random_order(draw, queries_about(dag, pair, size))}
        if kind := next((kind for kind in RAREST_FIRST if kind in wanted and kind in kinds), None):
            wanted.remove(kind)
            chosen.append(kinds[kind])
    qg.require(not wanted, "the graph lacks a kind of statement")
    texts = {query: TEXT.statement(**query._asdict()) for query in chosen}
    return ticking(TEXT.ask.statements, dag, texts)


def ticking(prompt: str, dag: Dag, texts: dict[Query, str], shuffle: bool = True) -> qg.Ask:
    options = {text: reason(dag, query) for query, text in texts.items()}
    key = [text for query, text in texts.items() if not dag.open_paths(*query)]
    return qg.multiple(prompt, options, key, explain=TEXT.rule, points=2, shuffle=shuffle, check=by_correlation)


def given_the_shaded(draw: qg.Draw, dag: Dag) -> tuple[qg.Ask, list[qg.Node]]:
    independent = draw.per_entry([1, 2])

    def is_fit(queries: list[Query]) -> bool:
        kinds = [kind_of(dag, query) for query in queries]
        return sum(kind in INDEPENDENT for kind in kinds) == independent and not OPENED.isdisjoint(kinds)

    settings = [(first, seen) for first in dag.nodes for seen in combinations(dag.nodes, 2) if first not in seen]
    candidates = (
        [Query(first, second, seen) for second in dag.nodes if second not in (first, *seen)]
        for first, seen in in_random_order(draw, settings)
    )
    queries = next(filter(is_fit, candidates), [])
    qg.require(queries, "no observed collider matters")
    texts = {query: TEXT.variable(second=query.second) for query in queries}
    shaded = [qg.Node(str(node), f"$X_{node}$", "shaded", legend=TEXT.legend) for node in queries[0].observed]
    # The nodes are numbered at random, so the options can stay in their order.
    return ticking(TEXT.ask.observed(first=queries[0].first), dag, texts, shuffle=False), shaded


def separator(draw: qg.Draw, dag: Dag) -> qg.Ask:
    """The key leaves a path to a collider, and one wrong set fails only because it opens a collider."""
    for first, second in in_random_order(draw, distant_pairs(dag)):
        kinds = {query: kind_of(dag, query) for query in in_random_order(draw, queries_about(dag, (first, second), 2))}
        right = [query for query, kind in kinds.items() if kind == "closed collider"]
        opened = [query for query, kind in kinds.items() if kind in OPENED]
        plain = [query for query, kind in kinds.items() if kind == "plain path"]
        if is_fit := right and opened and plain and len(opened + plain) >= OPTIONS - 1:
            break
    qg.require(is_fit, "no pair has all kinds of set")
    # A variable that all the wrong sets share would make the key the odd one out.
    shared = set(opened[0].observed) & set(plain[0].observed) - set(right[0].observed)
    thirds = [query for query in [*opened[1:], *plain[1:]] if shared.isdisjoint(query.observed)]
    qg.require(thirds, "all wrong sets share a variable")
    wrong = [opened[0], plain[0], draw.pick(thirds)]
    options = {TEXT.set(observed=query.observed): reason(dag, query) for query in [right[0], *wrong]}
    prompt = TEXT.ask.separator(first=first, second=second)
    return qg.choice(prompt, options, next(iter(options)), explain=TEXT.rule, points=2, check=by_correlation)


def by_correlation(shown: qg.Shown) -> qg.Computed:
    nodes = diagrams.Structure.of(shown.panel.marks).nodes
    shaded = [int(name) for name, node in nodes.items() if node.role == "shaded"]
    dag = _dags.read(shown)
    known = {"observed": shaded, **shown.part.prompt.values}
    found = [option for option in shown.part.options if _dags.are_uncorrelated(dag, **known | option.values)]
    if shown["ask"] == "separator":
        [only] = found
        return qg.Computed(only)
    return qg.Computed(found)


@qg.question_type("graphical.d-separation", TEXT, style="concept", difficulty="medium", minutes=4)
def d_separation(
    draw: qg.Draw, *, ask: Literal["statements", "observed", "separator", "blanket", "equivalent"]
) -> qg.Draft:
    dag, places = _dags.sample(draw, ARROWS)
    shaded: list[qg.Node] = []
    if ask == "observed":
        part, shaded = given_the_shaded(draw, dag)
    else:
        forms = {
            "statements": statements,
            "separator": separator,
            "blanket": _neighbourhood.blanket,
            "equivalent": _neighbourhood.reversible,
        }
        part = forms[ask](draw, dag)
    return qg.Draft([part], qg.Figure([_dags.panel(dag, places, *shaded)], TEXT.alt))
