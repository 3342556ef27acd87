"""The MAP hypothesis against the Bayes-optimal prediction."""

from itertools import product

import numpy as np

import quizgen as qg

from . import _discrete

TEXT = qg.Messages(
    "hypotheses",
    stem="""A learner considers four hypotheses. The table gives the prior of each, the likelihood of the training data $S$
        under it, and the label that it predicts for a new input. {{ rows | table }}""",
    prediction="Prediction",
    name="$h_{{ number }}$",
    which="Which is the MAP hypothesis?",
    products=r"""The posterior is proportional to prior times likelihood. In the order of the table, these products are
        ${{ joint | vec }}$. The MAP hypothesis has the largest.""",
    smaller=r"Its product is ${{ prior }} \cdot {{ likelihood }} = {{ prior * likelihood }}$, which is less than ${{ best }}$.",
    likeliest="It has the largest likelihood, but its prior counts too.",
    ask="What probability does the Bayes-optimal classifier give to the label $+$?",
    working=r"""It lets every hypothesis vote with its posterior. Add the products of those that predict $+$, and divide by
        the sum of all four: $({{ votes | terms }}) / {{ total }} = {{ answer }}$.""",
    overruled="So it overrules the MAP hypothesis, which predicts the other label.",
    agrees="So here it predicts the same label as the MAP hypothesis.",
    map_only="Lets the MAP hypothesis decide alone.",
    by_prior="Weights the votes by the priors alone.",
    by_likelihood="Weights the votes by the likelihoods alone.",
    equal="Gives every hypothesis the same vote.",
)
COUNT = 4
NAMES = [TEXT.name(number=number) for number in range(1, COUNT + 1)]
TRIES = 60
CLEAR_LEAD = 0.02
# Every way in which the hypotheses can disagree about the label.
VOTES = np.array(list(product([False, True], repeat=COUNT))[1:-1])
LABELS = {True: "$+$", False: "$-$"}


def draft(draw: qg.Draw) -> qg.Draft:
    best = draw.key(range(COUNT))
    is_overruled = draw.key([True, False])
    for _ in range(TRIES):
        priors = _discrete.distribution(draw.rng, COUNT, 20)
        likelihoods = draw.rng.choice(np.arange(1, 10), COUNT, replace=False) / 10
        joint = (priors * likelihoods).round(4)
        if priors[joint.argmax()] < priors.max() and joint.argmax() != likelihoods.argmax():
            break
    else:
        qg.require(False, "the prior or the likelihood alone finds the hypothesis")
    priors, likelihoods, joint = (np.roll(values, best - joint.argmax()) for values in (priors, likelihoods, joint))
    qg.require(np.sort(joint)[-2] < joint[best], "two hypotheses tie")
    chances = VOTES @ joint / joint.sum()
    overrules = (chances > 0.5) != VOTES[:, best]
    is_clear = abs(chances - 0.5) > CLEAR_LEAD
    usable = np.flatnonzero((overrules == is_overruled) & is_clear)
    qg.require(len(usable), "the vote goes the other way")
    says_plus = VOTES[draw.pick(usable)]
    chance = joint[says_plus].sum() / joint.sum()

    options = {}
    for index, name in enumerate(NAMES):
        smaller = TEXT.smaller(prior=priors[index], likelihood=likelihoods[index], best=joint[best])
        options[name] = qg.sentences(TEXT.likeliest if index == likelihoods.argmax() else "", smaller)
    explain = TEXT.products(joint=joint)
    which = qg.choice(
        TEXT.which, options | {NAMES[best]: ""}, NAMES[best], shuffle=False, explain=explain, check=by_tickets
    )
    slips = {
        TEXT.map_only: float(says_plus[best]),
        TEXT.by_prior: priors[says_plus].sum(),
        TEXT.by_likelihood: likelihoods[says_plus].sum() / likelihoods.sum(),
        TEXT.equal: says_plus.mean(),
    }
    working = qg.sentences(
        TEXT.working(votes=joint[says_plus], total=joint.sum()), TEXT.overruled if is_overruled else TEXT.agrees
    )
    vote = qg.numeric(TEXT.ask, chance, slips=slips, explain=working, points=2, check=by_tickets)
    rows = [
        ["$h$", *NAMES],
        ["$P(h)$", *priors],
        [r"$P(S \mid h)$", *likelihoods],
        [TEXT.prediction, *(LABELS[bool(each)] for each in says_plus)],
    ]
    return qg.Draft([which, vote], given={"rows": rows}, stem=TEXT.stem)


def by_tickets(shown: qg.Shown) -> qg.Computed:
    """Of a thousand equally likely worlds, list those that produce the data."""
    _, *columns = zip(*shown["rows"], strict=True)
    worlds = [(name, label) for name, prior, fit, label in columns for _ in range(round(1000 * prior * fit))]
    if shown.part.prompt == TEXT.which:
        return qg.Computed(max(set(worlds), key=worlds.count)[0])
    return qg.Computed(sum(label == LABELS[True] for _, label in worlds) / len(worlds))
