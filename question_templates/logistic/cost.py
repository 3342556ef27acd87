from math import exp
from typing import Literal

import numpy as np
from scipy.special import expit
from sklearn.metrics import log_loss

import quizgen as qg
from question_templates._conventions import Labels
from question_templates._linear_models import exact_score, score_working
from question_templates._ml.linear_classifiers import Line, logistic
from question_templates.logistic._model import MODEL, POSITIVE, label_text, loss_by_hand, loss_tolerance
from quizgen.kit import datasets

STEM = rf"""
Logistic regression was fitted, without a penalty, to predict whether {{{{ story }}}}; $y = {POSITIVE}$ means yes.
The model is {MODEL} with
$z = \mathbf{{w}} \cdot \mathbf{{x}} + b$, $\mathbf{{w}} = {{{{ w | vec }}}}$ and $b = {{{{ b }}}}$. The log loss of an
example is {{% if labels == "0/1" %}}$-y \ln p - (1 - y) \ln(1 - p)$, where $p$ is this probability.
{{% else %}}$\ln(1 + e^{{-yz}})$.
{{% endif %}}{{{{ examples | table }}}}
"""
SOLUTION = rf"""
The sigmoid turns $z$ into the probability $p$ of $y = {POSITIVE}$; the other class has $1 - p$. The log loss is minus
the logarithm of the probability given to the true class, so a correct prediction costs less than $\ln 2 \approx 0.69$,
but never nothing.
{{{{ table | table }}}}
"""
STORIES = (
    "a student passes, from hours of study $x_1$ and lectures missed $x_2$",
    "a robot's grasp holds, from grip force $x_1$ and the object's weight $x_2$",
    "a seed sprouts, from water $x_1$ and planting depth $x_2$",
    "a loan is repaid, from income $x_1$ and existing debt $x_2$",
)
CANDIDATES = datasets.crossings((1, 7), (0, 6))
SCORES = (0.15, 2.25)  # sizes of z at which p is neither a half nor so small that rounding it spoils the loss


@qg.question_type(
    "logistic.cost",
    title="Logistic regression: probability and log loss",
    stem=STEM,
    solution=SOLUTION,
    hint="Work out $z$ first, then the sigmoid. Mind which class each probability belongs to.",
    style="calculation",
    difficulty="easy",
    minutes=4,
    text_only=True,
)
def cost(draw: qg.Draw, *, ask: Literal["single", "mean"], labels: Labels = "-1/+1") -> qg.Draft:
    story, positive = draw.key(STORIES), draw.key([True, False])
    sample = np.round(draw.rng.uniform(0, 7, (40, 2)), 1)
    odds = (sample - draw.rng.uniform(2, 5, 2)) @ (draw.rng.uniform(0.4, 1.2, 2) * (1, -1))
    outcomes = (draw.rng.random(len(sample)) < expit(odds)).astype(int)
    model = logistic(sample, outcomes) if 0 < outcomes.mean() < 1 else None
    qg.require(model, "the classes do not overlap")
    assert model
    f = Line.of(model).rounded(1)
    qg.require(f.w[0] > 0 > f.w[1] and f.b, "a weight is zero or goes against the story")
    model.coef_, model.intercept_ = f.w[None], np.array([f.b])

    names = "QR" if ask == "single" else "QRST"
    usable = CANDIDATES[(np.abs(f(CANDIDATES)) > SCORES[0]) & (np.abs(f(CANDIDATES)) < SCORES[1])]
    qg.require(len(usable) >= len(names), "too few examples near the boundary")
    x, y = draw.rng.permutation(usable)[: len(names)], draw.rng.integers(2, size=len(names))
    both, z = model.predict_proba(x), f(x)
    own = both[np.arange(len(y)), y]
    sign = 1 if positive else -1
    probability = qg.numeric(
        "What probability does the model give to $y = {{ wanted }}$ for example Q?",
        both[0, int(positive)],
        slips={
            "Gives the probability of the other class.": both[0, int(not positive)],
            "Leaves out the offset $b$.": expit(sign * (z[0] - f.b)),
        },
        explain=f"$z = {score_working(f, x[0])}$, so $p = {both[0, 1]:.3f}$"
        + ("." if positive else f" and $1 - p = {both[0, 0]:.3f}$."),
    )
    value = log_loss(y[1:], both[1:], labels=[0, 1])
    slips = {
        "Uses the probability of the wrong class.": -np.log(1 - own[1:]).mean(),
        "Takes logarithms to base 10.": value / np.log(10),
        "Takes logarithms to base 2.": value / np.log(2),
    } | ({"Adds the losses without dividing.": 3 * value} if ask == "mean" else {})
    losses = " + ".join(f"{-np.log(p):.3f}" for p in own[1:])
    loss = qg.numeric(
        "Find the log loss of example R." if ask == "single" else "Find the mean log loss of examples R, S and T.",
        value,
        tolerance=loss_tolerance(1 / (1 / own[1:]).mean()),
        slips=slips,
        explain=f"$({losses})/3 = {value:.2f}$."
        if ask == "mean"
        else rf"$z = {score_working(f, x[1])}$, and the loss is $-\ln {own[1]:.3f} = {value:.2f}$.",
    )
    truths = ["unknown", *(f"${label_text(bool(label), labels)}$" for label in y[1:])]
    examples = [["Example", *names], ["$x_1$", *x[:, 0]], ["$x_2$", *x[:, 1]], ["$y$", *truths]]
    table = [
        ["Example", "$z$", "$p$", "Probability of the true class", "Log loss"],
        *(
            [names[i], round(z[i], 1), *(f"{number:.3f}" for number in (both[i, 1], own[i], -np.log(own[i])))]
            for i in range(1, len(names))
        ),
    ]
    given = {"story": story, "w": f.w, "b": f.b, "examples": examples, "wanted": label_text(positive, labels)}
    return qg.Draft([probability, loss], given=given, work={"table": table})


@cost.verifier
def on_a_calculator(shown: qg.Shown) -> list[qg.Computed]:
    _, *columns = zip(*shown["examples"], strict=True)
    (z, _), *known = ((float(exact_score(shown["w"], shown["b"], x)), y) for _, *x, y in columns)
    losses = [loss_by_hand(score, shown.numbers(y) == [1]) for score, y in known]
    return [
        qg.Computed(1 / (1 + exp(-z if int(shown["wanted"]) == 1 else z))),
        qg.Computed(sum(losses) / len(losses)),
    ]
