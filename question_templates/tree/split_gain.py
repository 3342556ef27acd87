from math import log
from typing import Literal

import numpy as np
from scipy.stats import entropy

import quizgen as qg
from quizgen.kit import diagrams

from . import _best_cut, _gain_ratio, _gains, _impurity, _rivals, _tree
from ._impurity import Criterion, Split

TEXT = qg.Messages(
    title="The gain of a split",
    stem="""The table shows the training data for a decision tree with the label $y$. A split gives each value of a
        feature its own branch.""",
    data="{{ rows | table }}",
    hint="Count the classes in each branch. A large branch matters more than a small one.",
    root={
        "ask": "Compute the impurity of the root, which holds all the samples.",
        "entropy": r"""$$I = {% for count in counts %} - \frac{ {{ count }} }{ {{ total }} }
            \log_2 \frac{ {{ count }} }{ {{ total }} } {% endfor %} = {{ terms | terms(4) }} = {{ answer }}$$""",
        "gini": r"""$$I = 1 {% for count in counts %} - \left(\frac{ {{ count }} }{ {{ total }} }\right)^2 {% endfor %}
            = {{ answer }}$$""",
        "error": r"$$I = 1 - \frac{ {{ counts | max }} }{ {{ total }} } = {{ answer }}$$",
    },
    root_slip={
        "entropy": "Gives the entropy.",
        "gini": "Gives the Gini impurity.",
        "error": "Gives the misclassification rate.",
        "majority": "Gives the share of the most frequent class.",
    },
    gain="Compute the gain of splitting the root on $x_{{ feature }}$.",
    best={
        "ask": "Which feature has the largest gain, and so is chosen for the root?",
        "working": """Before the split, the impurity is {{ before | dp(3) }}. The table counts the samples with $y = 0$
            and with $y = 1$ in each branch, and the left branch is the one for the value 0. The gains are worked out
            before rounding.""",
    },
    counted={
        "stem": """The figure shows one split of a decision tree for three classes. Each node gives its number of
            training samples in each class.""",
        "alt": "A node of a decision tree and its two children, each with three counts.",
        "ask": "Compute the gain of this split.",
        "left": "left child",
        "right": "right child",
    },
)
ROWS = 12
# With more, the impurity of balanced classes would be within the tolerance of the key.
LARGEST_MINORITY = 0.4
CRITERIA: tuple[Criterion, ...] = ("entropy", "gini", "error")


def random_split(draw: qg.Draw, values: int, criterion: Criterion) -> Split:
    """At most one branch is pure, so that every paper has the same work."""
    rows = draw.pick(range(ROWS - 2, ROWS + 2))
    sizes = 2 + draw.rng.multinomial(rows - 2 * values, draw.rng.dirichlet(np.ones(values)))
    # One branch leans to each class, or there would be little to gain.
    leanings = draw.rng.permutation([0.2, 0.8, 0.5][:values])
    ones = draw.rng.binomial(sizes, leanings)
    split: Split = np.column_stack([sizes - ones, ones]).tolist()
    qg.require(sum(0 in branch for branch in split) <= 1, "several branches are pure")
    minority = min(ones.sum(), rows - ones.sum())
    qg.require(minority / rows <= LARGEST_MINORITY, "nearly balanced classes need no calculation")
    qg.require(_impurity.gain(split, criterion) > _rivals.LEAST_GAIN, "the gain is nearly zero")
    return split


def table_with(draw: qg.Draw, split: Split, feature: int) -> list[list[object]]:
    """Three features, of which the one with this number has this split."""
    column, labels = _impurity.samples_of(split)
    features = np.column_stack([draw.rng.permutation(np.arange(len(labels)) % 2) for _ in range(3)])
    features[:, feature - 1] = column
    order = draw.rng.permutation(len(labels))
    return _gains.sample_table(features[order], labels[order])


def root_part(counts: list[int], criterion: Criterion) -> qg.Ask:
    shares = np.divide(counts, sum(counts))
    value = _impurity.impurity(counts, criterion)
    slips = {TEXT.root_slip[other]: _impurity.impurity(counts, other) for other in CRITERIA if other != criterion}
    slips[TEXT.root_slip.majority] = shares.max()
    if criterion == "entropy":
        slips[_gains.TEXT.slip.nats] = value * log(2)
    working = TEXT.root[criterion](counts=counts, total=sum(counts), terms=-shares * np.log2(shares))
    explain = qg.sentences(_gains.TEXT.definition[criterion], working)
    tolerance = _gains.TOLERANCE[criterion]
    return qg.numeric(
        TEXT.root.ask,
        value,
        name="impurity",
        decimals=3,
        tolerance=tolerance,
        slips=slips,
        explain=explain,
        check=by_pairs,
    )


def by_pairs(shown: qg.Shown) -> qg.Computed:
    """From the share of the samples that agree with each sample."""
    _, labels = _gains.read_table(shown["rows"])
    agreeing = (labels[:, None] == labels).mean(axis=1)
    routes = {"entropy": entropy(np.bincount(labels), base=2), "gini": 1 - agreeing.mean(), "error": 1 - agreeing.max()}
    return qg.Computed(routes[shown["criterion"]])


def from_the_table(shown: qg.Shown) -> qg.Computed:
    features, labels = _gains.read_table(shown["rows"])
    split = _impurity.tally(features[:, shown["feature"] - 1], labels)
    return qg.Computed(_impurity.dependence(split, shown["criterion"]))


def stem_for(criterion: Criterion) -> str:
    return qg.paragraphs(qg.sentences(TEXT.stem, _gains.criterion_of(criterion)), TEXT.data)


def one_feature(draw: qg.Draw, criterion: Criterion, is_ratio: bool) -> qg.Draft:
    values = 3 if is_ratio else draw.per_entry([2, 3])
    split = random_split(draw, values, criterion)
    feature = draw.pick([1, 2, 3])
    branches = [_gains.TEXT.branch(feature=feature, value=value) for value in range(values)]
    given = {"rows": table_with(draw, split, feature)}
    if is_ratio:
        recall = qg.sentences(qg.reminder(_gain_ratio.TEXT.definition), qg.reminder(_gains.TEXT.definition.entropy))
        stem = qg.paragraphs(qg.sentences(TEXT.stem, _gain_ratio.TEXT.criterion, recall), TEXT.data)
        return qg.Draft([_gain_ratio.part(split, feature, branches)], given=given, stem=stem)
    root = root_part(_impurity.totals(split), criterion)
    prompt = TEXT.gain(feature=feature)
    gain = _gains.gain_part(prompt, split, criterion, branches, from_the_table, follows="impurity - remaining")
    work = {"remaining": _impurity.remaining(split, criterion)}
    return qg.Draft([root, gain], given=given, work=work, stem=stem_for(criterion))


def best_feature(draw: qg.Draw, criterion: Criterion) -> qg.Draft:
    ones = draw.pick([3, 4, 5, 7, 8, 9])
    ranked = _rivals.three_splits(draw, (ROWS - ones, ones), criterion, draw.key(_rivals.TRAPS))
    splits = [ranked[rank] for rank in draw.shuffled(range(3))]
    labels = draw.rng.permutation(np.arange(ROWS) < ones).astype(int)
    features = _rivals.columns(draw.rng, splits, labels)
    key = _impurity.chosen_feature(features, labels, criterion)

    names = [_tree.TEXT.feature(feature=number) for number in (1, 2, 3)]
    options = {name: _gains.why_not(split, splits[key], criterion) for name, split in zip(names, splits, strict=True)}
    options[names[key]] = ""
    before = _impurity.impurity([ROWS - ones, ones], criterion)
    method = qg.sentences(_gains.TEXT.definition[criterion], _gains.TEXT.method, TEXT.best.working(before=before))
    working = qg.paragraphs(method, _gains.comparison(dict(zip(names, splits, strict=True)), criterion))
    part = qg.choice(TEXT.best.ask, options, names[key], shuffle=False, explain=working, points=3, check=by_trying_each)
    return qg.Draft([part], given={"rows": _gains.sample_table(features, labels)}, stem=stem_for(criterion))


def by_trying_each(shown: qg.Shown) -> qg.Computed:
    features, labels = _gains.read_table(shown["rows"])
    splits = {each: _impurity.tally(features[:, each.values["feature"] - 1], labels) for each in shown.part.options}
    return _impurity.best_of(splits, shown["criterion"])


def from_counts(draw: qg.Draw, criterion: Criterion) -> qg.Draft:
    shares = draw.rng.permutation([0.7, 0.2, 0.1])
    sizes = draw.rng.permutation([draw.pick([10, 12, 15]), draw.pick([25, 30, 40])])
    split = [draw.rng.multinomial(size, np.roll(shares, turn)).tolist() for turn, size in enumerate(sizes)]
    qg.require(np.count_nonzero(split) >= 5, "too many classes are absent")
    qg.require(_impurity.gain(split, criterion) > _rivals.LEAST_GAIN, "the gain is nearly zero")
    counts = {"parent": _impurity.totals(split), "left": split[0], "right": split[1]}
    nodes = [qg.Node(name, _tree.TEXT.counts(counts=each), "box") for name, each in counts.items()]
    panel = diagrams.tree(nodes, [qg.Edge("parent", "left"), qg.Edge("parent", "right")], pitch=(26, 15))
    branches = [TEXT.counted.left, TEXT.counted.right]
    part = _gains.gain_part(TEXT.counted.ask, split, criterion, branches, from_the_diagram, is_first=True)
    stem = qg.sentences(TEXT.counted.stem, _gains.criterion_of(criterion))
    return qg.Draft([part], qg.Figure([panel], TEXT.counted.alt), stem=stem)


def from_the_diagram(shown: qg.Shown) -> qg.Computed:
    split = [child.counts for child in _tree.read(shown.panel).children]
    return qg.Computed(_impurity.dependence(split, shown["criterion"]))


@qg.question_type("tree.split-gain", TEXT, style="calculation", difficulty="medium", minutes=6)
def split_gain(
    draw: qg.Draw, *, ask: Literal["gain", "best", "counts", "plane", "ratio"], criterion: Criterion = "entropy"
) -> qg.Draft:
    if ask == "best":
        return best_feature(draw, criterion)
    if ask == "counts":
        return from_counts(draw, criterion)
    if ask == "plane":
        return _best_cut.draft(draw, criterion)
    # The gain ratio is defined for the entropy alone.
    return one_feature(draw, "entropy" if ask == "ratio" else criterion, is_ratio=ask == "ratio")
