"""What a network's graph says without its tables: the factorisation, and the number of parameters."""

import re
from collections.abc import Iterable
from itertools import product
from math import prod

import numpy as np

import quizgen as qg

from . import _networks
from ._networks import Parents

TEXT = qg.Messages(
    "network_structure",
    stem="The diagram shows the graph of a Bayesian network.",
    alt="A directed acyclic graph.",
    count={
        "ask": """Suppose that the variables ${{ names | join(', ') }}$ could take {{ sizes | listing }} values, in that
            order. How many free parameters would the network's probability tables have in all?""",
        "working": """A variable has one distribution for each combination of its parents' values. Each distribution sums
            to 1, so it has one free parameter fewer than the variable has values. Variable by variable, that makes
            ${{ rows | products(free) }} = {{ answer }}$.""",
        "entries": "Counts every entry, though each distribution sums to 1: ${{ rows | products(free) }} = {{ answer }}$.",
        "added": "Adds the parents' numbers of values, and does not multiply them: ${{ rows | products(free) }} = {{ answer }}$.",
        "per_table": "Subtracts one for each table, and not one for each distribution in it.",
        "full": "Counts the parameters of an unrestricted joint distribution.",
    },
    factors={
        "ask": "Which product equals the joint distribution, whatever the probability tables are? It need not be the simplest that does.",
        "product": "${{ factors }}$",
        "rule": r"""The joint distribution is the product of one factor for each variable, given its parents:
            ${{ factors }}$. Given its parents, a variable is independent of its non-descendants, so these may be added to
            its condition without changing the factor.""",
        "plain": "${{ factor }}$ is the factor for ${{ name }}$.",
        "spare": "${{ factor }}$ equals the factor for ${{ name }}$, since ${{ other }}$ is not a descendant of it.",
        "missing": "${{ factor }}$ leaves out the parent ${{ other }}$.",
        "child": "${{ factor }}$ is conditioned on the child ${{ other }}$, which changes it.",
    },
)
NAMES = "ABCDE"
WRONG_KINDS = ("missing", "child")


def count_part(draw: qg.Draw, parents: Parents) -> qg.Ask:
    sizes = {name: draw.pick([2, 3, 4, 5]) for name in parents}
    values = list(sizes.values())
    free = [size - 1 for size in values]
    rows = [prod(sizes[parent] for parent in above) for above in parents.values()]
    added = [sum(sizes[parent] for parent in above) or 1 for above in parents.values()]
    slips = {
        TEXT.count.entries(rows=rows, free=values): np.dot(rows, values),
        TEXT.count.added(rows=added, free=free): np.dot(added, free),
        TEXT.count.per_table: np.dot(rows, values) - len(values),
        TEXT.count.full: prod(values) - 1,
    }
    prompt = TEXT.count.ask(names=list(sizes), sizes=values)
    working = TEXT.count.working(rows=rows, free=free)
    return qg.numeric(prompt, np.dot(rows, free), decimals=0, slips=slips, explain=working, check=by_listing_them)


def by_listing_them(shown: qg.Shown) -> qg.Computed:
    values = {name: range(size) for name, size in zip(shown["names"], shown["sizes"], strict=True)}
    parameters = [
        (name, row)
        for name, above in _networks.drawn_parents(shown).items()
        for row in product(values[name][1:], *(values[parent] for parent in above))
    ]
    return qg.Computed(len(parameters))


def sample_parents(draw: qg.Draw) -> dict[str, str]:
    """Five variables, two of which have two parents."""
    counts = [0, draw.pick([0, 1]), *draw.rng.permutation([1, 2, 2])]
    parents: dict[str, str] = {}
    for name, count in zip(NAMES, counts, strict=True):
        earlier = list(parents)
        parents[name] = "".join(sorted(draw.rng.choice(earlier, count, replace=False))) if count else ""
    with_children = "".join(parents.values())
    qg.require(all(parents[name] or name in with_children for name in NAMES), "a node stands alone")
    return parents


def variants(draw: qg.Draw, parents: Parents, name: str) -> dict[str, tuple[str, qg.Message]]:
    """Conditions for one variable's factor, by kind, each with what the solution says of it."""
    above = parents[name]
    others = {
        "spare": [each for each in NAMES if each < name and each not in above],
        "missing": list(above),
        "child": [each for each in NAMES if name in parents[each]],
    }
    found = {"plain": (above, TEXT.factors.plain(factor=_networks.conditional(name, above), name=name))}
    for kind in filter(others.get, others):
        other = draw.pick(others[kind])
        changed = "".join(sorted(set(above) ^ {other}))
        why = TEXT.factors[kind](factor=_networks.conditional(name, changed), other=other)
        found[kind] = changed, why(name=name) if kind == "spare" else why
    return found


def factors_part(draw: qg.Draw, parents: Parents) -> qg.Ask:
    """Two factors each come in a right and a wrong version. One right version does not just copy the arrows."""
    wanted = [["spare", draw.key(WRONG_KINDS)], ["plain", draw.key(WRONG_KINDS)]]
    versions = {name: variants(draw, parents, name) for name in NAMES}
    fitting = [[name for name in NAMES if set(kinds) <= set(versions[name])] for kinds in wanted]
    # Between a parent and its child, two wrong factors could cancel.
    pairs = [
        (one, other)
        for one, other in product(*fitting)
        if one not in other + parents[other] and other not in parents[one]
    ]
    qg.require(pairs, "no two factors have such versions")
    first, second = draw.pick(pairs)
    options = {}
    for one, other in product(*wanted):
        chosen = {first: versions[first][one], second: versions[second][other]}
        changed = {**parents, **{name: above for name, (above, _) in chosen.items()}}
        reasons = [why for _, why in chosen.values()]
        faults = [why for why in reasons if why.name in WRONG_KINDS]
        options[TEXT.factors.product(factors=_networks.factorised(changed))] = qg.sentences(*faults or reasons[:1])
    rule = TEXT.factors.rule(factors=_networks.factorised(parents))
    return qg.choice(TEXT.factors.ask, options, next(iter(options)), explain=rule, check=by_multiplying)


def by_multiplying(shown: qg.Shown) -> qg.Computed:
    """Gives the drawn graph some tables, and evaluates each product where every variable is 1."""
    parents = {name: "".join(above) for name, above in _networks.drawn_parents(shown).items()}
    rng = np.random.default_rng(0)
    network = _networks.Network(
        parents, {name: rng.uniform(0.1, 0.9, (2,) * len(above)) for name, above in parents.items()}
    )

    def all_ones(names: Iterable[str]) -> float:
        return network.probability(dict.fromkeys(names, 1))

    def value(option: qg.Message) -> float:
        factors = [re.findall("[A-Z]", inside) for inside in re.findall(r"\((.*?)\)", option.values["factors"])]
        return prod(all_ones(names) / all_ones(names[1:]) for names in factors)

    [only] = [option for option in shown.part.options if abs(value(option) / all_ones(parents) - 1) < 1e-10]
    return qg.Computed(only)


def draft(draw: qg.Draw) -> qg.Draft:
    parents = sample_parents(draw)
    figure = qg.Figure([_networks.graph_panel(parents)], TEXT.alt)
    return qg.Draft([factors_part(draw, parents), count_part(draw, parents)], figure, stem=TEXT.stem)
