from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Ints, marks

from . import _lines, _mistake_bound
from ._dual_form import by_counting_updates, by_inner_products, by_listing_mistakes, by_the_drawn_points
from ._updates import NAMES, PASSES, Training, Visit, converged, mistakes, padded, sample

TEXT = qg.Messages(
    title="The perceptron",
    stem="""Its learning rate is 1, so an update changes each parameter by plus or minus its input. A score of exactly 0
        counts as a mistake.""",
    hint="Only a mistake changes the weights, and it changes them before the next sample is looked at.",
    model={
        "bias": r"A perceptron has the parameters $(\weight_1, \weight_2, \offset)$, where the bias $\offset$ has the input 1.",
        "plain": r"A perceptron has the parameters $(\weight_1, \weight_2)$, and no bias.",
    },
    setting={
        "one-pass": "The parameters start at ${{ start | vec }}$, and each sample is visited once, from the top. {{ table | table }}",
        "converge": """The parameters start at zero. The perceptron cycles through the samples from the top until it makes no more
            mistakes. {{ table | table }}""",
        "counts": """The parameters started at zero. The table says how often each sample was misclassified during training.
            {{ table | table }}""",
        "picture": "The parameters are now ${{ start | vec }}$. All the samples in the figure have integer coordinates.",
    },
    heading={"sample": "Sample", "score": "Score", "after": "Parameters afterwards", "mistakes": "Mistakes"},
    alt="Five named points of two classes on squared paper.",
    legend={"before": "boundary now", "after": "boundary after the update"},
    ask={
        "triggers": "Which samples cause an update?",
        "trigger": "Exactly one sample would cause an update if it came next. Which?",
        "updates": "How many updates does it make in all?",
        "score": r"What score does the trained perceptron give to $\mathbf{x} = {{ query | vec }}$?",
        "moved": r"After that one update, what score does the perceptron give to $\mathbf{x} = {{ query | vec }}$?",
    },
    rule={
        "bias": r"""The score is $\weights \cdot \mathbf{x} + \offset$. A mistake adds $y\, \mathbf{x}$ to $\weights$ and $y$ to
            $\offset$, and a correct sample changes nothing.""",
        "plain": r"""The score is $\weights \cdot \mathbf{x}$. A mistake adds $y\, \mathbf{x}$ to $\weights$, and a correct sample
            changes nothing.""",
    },
    trace="{{ trace | table }}",
    vector="${{ entries | vec }}$",
    seen="Its score is ${{ score }}$, and its label is ${{ label }}$.",
    total="The table lists the mistakes only. After the last of them, every sample is correct.",
    count="${{ count }}$",
    too_few="After so many updates, a sample is still misclassified.",
    too_many="Training has ended after {{ updates }} updates.",
    summed=r"""The order of the mistakes does not matter to their sum: each sample counts as often as it was a mistake, with the
        sign of its label. So $\weight_1 = {{ signed | products(first) }} = {{ final[0] }}$ and
        $\weight_2 = {{ signed | products(second) }} = {{ final[1] }}$.""",
    summed_bias=r"The bias is $\offset = {{ signed | terms }} = {{ final[2] }}$.",
    update=r"The update adds ${{ change | vec }}$ to ${{ start | vec }}$. One update is not always enough to put a sample right.",
    score="The parameters end as ${{ final | vec }}$, which gives the score ${{ final | products(input) }} = {{ answer }}$.",
    slip={
        "every": "Updates on every sample, even a correct one.",
        "no_bias": "Does not update the bias.",
        "zero": "Counts a score of 0 as correct.",
        "unsigned": "Adds the input without its label.",
        "reversed": "Subtracts where the update rule adds.",
        "once": "Counts each misclassified sample only once.",
        "one_pass": "Stops after one pass.",
    },
)


def table_of(training: Training, *further: list[Any]) -> list[list[Any]]:
    """Each further column starts with its heading."""
    first, second = training.inputs[:, :2].T.tolist()
    columns = [[TEXT.heading.sample, *NAMES[: len(first)]], ["$x_1$", *first], ["$x_2$", *second]]
    return [list(row) for row in zip(*columns, ["$y$", *training.labels.tolist()], *further, strict=True)]


def trace_of(visits: list[Visit]) -> qg.Message:
    rows = [[NAMES[visit.row], visit.score, TEXT.vector(entries=visit.after)] for visit in visits]
    return qg.sentences(TEXT.trace(trace=[[TEXT.heading.sample, TEXT.heading.score, TEXT.heading.after], *rows]))


def score_part(
    draw: qg.Draw,
    prompt: qg.Message,
    training: Training,
    final: Ints,
    mistaken: dict[str, Any],
    method: str = "",
    points: int = 1,
) -> qg.Ask:
    """A new input has every parameter enter one number."""
    has_bias = len(final) == 3
    query = draw.rng.choice([-5, -4, -3, -2, 2, 3, 4, 5], 2, replace=False)
    extended = padded(query, has_bias)
    mistaken = mistaken | {"reversed": 2 * training.start - final}
    if has_bias:
        mistaken["no_bias"] = np.append(final[:2], training.start[2])
    return qg.numeric(
        prompt(query=query),
        final @ extended,
        decimals=0,
        slips={TEXT.slip[name]: weights @ extended for name, weights in mistaken.items()},
        explain=qg.sentences(method, TEXT.score(final=final, input=extended)),
        points=points,
        check=by_inner_products,
    )


def one_pass(draw: qg.Draw, has_bias: bool, rule: str) -> tuple[list[qg.Ask], dict[str, Any]]:
    wanted = sorted(draw.shuffled(range(len(NAMES)))[: draw.per_entry([2, 3])])
    inputs, _, start = sample(draw, len(NAMES), has_bias, starts_at_zero=False)
    # Each label is chosen to make its sample a mistake or not.
    labels = np.zeros(len(NAMES), dtype=int)
    weights = start
    for row, each in enumerate(inputs):
        side = np.sign(each @ weights) or draw.pick([-1, 1])
        labels[row] = -side if row in wanted else side
        if row in wanted:
            weights = weights + labels[row] * each
    training = Training(inputs, labels, start)
    visits = training.visits()
    qg.require(mistakes(visits) == wanted, "other samples are mistakes")
    qg.require(abs(labels.sum()) == 1, "one class is rare")
    qg.require(np.flatnonzero(labels * (inputs @ start) <= 0).tolist() != wanted, "the first weights give the key")
    options = {NAMES[visit.row]: TEXT.seen(score=visit.score, label=labels[visit.row]) for visit in visits}
    key = [NAMES[row] for row in wanted]
    explain = qg.paragraphs(rule, trace_of(visits))
    triggers = qg.multiple(TEXT.ask.triggers, options, key, explain=explain, points=2, check=by_listing_mistakes)
    mistaken: dict[str, Any] = {"every": start + labels @ inputs}
    if any(visit.score == 0 for visit in visits):
        mistaken["zero"] = training.visits(zero_is_wrong=False)[-1].after
    score = score_part(draw, TEXT.ask.score, training, training.fitted(), mistaken)
    return [triggers, score], {"start": start, "table": table_of(training)}


def until_convergence(draw: qg.Draw, has_bias: bool, rule: str) -> tuple[list[qg.Ask], dict[str, Any]]:
    offered = range(3, 7)
    updates = draw.key(offered)
    training, visits = converged(draw, 3, has_bias, range(updates, updates + 1))
    wrong = [visit for visit in visits if visit.is_mistake]
    reasons = {count: TEXT.too_few if count < updates else TEXT.too_many(updates=updates) for count in offered}
    reasons[updates] = ""
    options = {TEXT.count(count=count): why for count, why in reasons.items()}
    explain = qg.paragraphs(qg.sentences(rule, TEXT.total), trace_of(wrong))
    key = TEXT.count(count=updates)
    total = qg.choice(
        TEXT.ask.updates,
        options,
        key,
        shuffle=False,
        first_letter="P",
        explain=explain,
        points=2,
        check=by_counting_updates,
    )
    score = score_part(draw, TEXT.ask.score, training, training.fitted(PASSES), {"one_pass": training.fitted()})
    return [total, score], {"table": table_of(training)}


def from_counts(draw: qg.Draw, has_bias: bool, rule: str) -> tuple[list[qg.Ask], dict[str, Any]]:
    training, visits = converged(draw, 4, has_bias, range(4, 10))
    counts = np.bincount(mistakes(visits), minlength=4)
    inputs, labels, _ = training
    final = training.fitted(PASSES)
    mistaken = {"unsigned": counts @ inputs, "once": (np.sign(counts) * labels) @ inputs}
    sums = {"signed": counts * labels, "final": final}
    weights = TEXT.summed(first=inputs[:, 0], second=inputs[:, 1], **sums)
    method = qg.sentences(rule, weights, TEXT.summed_bias(**sums) if has_bias else "")
    score = score_part(draw, TEXT.ask.score, training, final, mistaken, method, points=2)
    return [score], {"table": table_of(training, [TEXT.heading.mistakes, *counts.tolist()])}


def picture(draw: qg.Draw, has_bias: bool, rule: str, stem: str) -> qg.Draft:
    wrong = draw.key(range(len(NAMES)))
    inputs, _, start = sample(draw, len(NAMES), has_bias, starts_at_zero=False)
    scores = inputs @ start
    labels = np.sign(scores) * np.where(np.arange(len(NAMES)) == wrong, -1, 1)
    qg.require(scores.all() and abs(labels.sum()) == 1, "a sample lies on the boundary, or one class is rare")
    places = inputs[:, :2].astype(float)
    classes = (labels > 0).astype(int)
    qg.require(_lines.best_line(places, classes).errors == 0, "the mistake stands out among the other class")
    training = Training(inputs, labels, start)
    final = start + labels[wrong] * inputs[wrong]
    qg.require(final[:2].all(), "a weight vanishes, and the boundary may hide on an axis")
    options = {
        name: TEXT.seen(score=score, label=label) for name, score, label in zip(NAMES, scores, labels, strict=True)
    }
    trigger = qg.choice(TEXT.ask.trigger, options, NAMES[wrong], explain=rule, check=by_the_drawn_points)
    score = score_part(draw, TEXT.ask.moved, training, final, {}, TEXT.update(change=final - start))
    view = qg.View.squared((-3, 3), (-3, 3))
    lines = [
        marks.straight(view, weights[:2], weights[2:].sum(), role=role, legend=TEXT.legend[name], reveal=True)
        for name, role, weights in [("before", "main", start), ("after", "dashed", final)]
    ]
    points = marks.classes(places, classes, marks.SIGNED_CLASSES, list(NAMES))
    figure = qg.Figure([qg.Panel(view, [*lines, *points])], TEXT.alt)
    return qg.Draft([trigger, score], figure, given={"start": start}, stem=stem)


@qg.question_type("linear.perceptron", TEXT, style="calculation", difficulty="easy", minutes=5)
def perceptron(
    draw: qg.Draw, *, ask: Literal["one-pass", "converge", "counts", "picture", "bound"], bias: bool
) -> qg.Draft:
    """The form "bound" has no bias, like the theorem."""
    if ask == "bound":
        return _mistake_bound.draft(draw)
    kind = "bias" if bias else "plain"
    stem = qg.sentences(TEXT.model[kind], TEXT.stem, TEXT.setting[ask])
    if ask == "picture":
        return picture(draw, bias, TEXT.rule[kind], stem)
    form = {"one-pass": one_pass, "converge": until_convergence, "counts": from_counts}[ask]
    parts, given = form(draw, bias, TEXT.rule[kind])
    return qg.Draft(parts, given=given, stem=stem)
