from math import ceil
from statistics import mean
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import checking

from . import _batch_pictures

TEXT = qg.Messages(
    title="Batch, mini-batch and stochastic gradient descent",
    stem="A model is trained by mini-batch gradient descent. Each update uses the mean gradient of one batch.",
    hint="The gradient of a batch is the mean of a random sample of the gradients of single samples.",
    updates={
        "ask": """The training set has {{ count }} samples with {{ features }} features, and the batch size is {{ size }}. The
            last batch of an epoch is smaller, but is still used. How many times is each weight updated in {{ epochs }} epochs?""",
        "working": r"""An epoch is one pass through the training set, and each batch gives one update of all the weights. There
            are {{ batches - 1 }} complete batches and an incomplete one, which makes
            ${{ epochs }} \cdot {{ batches }} = {{ answer }}$ updates.""",
        "epochs": "Counts one update per epoch, as with the full batch.",
        "samples": "Counts one update per sample, as with a batch size of 1.",
        "dropped": "Drops the incomplete batch of each epoch.",
        "one_epoch": "Counts one epoch only.",
    },
    epochs={
        "ask": "The run with batch size {{ size }} is stopped after {{ updates }} updates. How many epochs is that?",
        "working": r"""An epoch is one pass through all {{ count }} samples, and each update uses {{ size }} of them. That makes
            ${{ updates }} \cdot {{ size }} / {{ count }} = {{ answer }}$ epochs.""",
        "updates": "Takes each update for an epoch, as with the full batch.",
        "single": "Lets each update use a single sample.",
        "divided": "Divides the number of updates by the batch size.",
    },
    noise={
        "ask": """In another run, the samples of a batch are drawn independently, with replacement. At the present weights and
            with batch size {{ before }}, one entry of the gradient has standard deviation {{ spread }}. What would that be with
            batch size {{ after }}?""",
        "working": r"""The gradient of a batch is a mean of independent terms, so its variance is inversely proportional to the
            batch size. The standard deviation becomes
            ${{ spread }} \cdot \sqrt{ {{ before }} / {{ after }} } = {{ answer }}$.""",
        "linear": "Scales the standard deviation as if it were the variance.",
        "reversed": "Lets the larger batch be the noisier one, as it would be for a sum.",
        "same": "Takes the noise to be the same for every batch size, as the expected gradient is.",
    },
    gradients={
        "stem": r"""The model $\hat{y} = \weight x$ has the loss $\frac{1}{2}(\hat{y} - y)^2$ on one sample, and the training loss
            is the mean over these samples. At present $\weight = {{ weight }}$. Stochastic gradient descent draws one
            sample uniformly at random for its next update. {{ table | table }}""",
        "heading": "Sample",
        "expected": r"What is the expected change of $\weight$ in that update, if the learning rate is $\rate = {{ rate }}$?",
        "working": r"""The gradient of one sample is $(\weight x - y)\, x$, which gives ${{ gradients | vec }}$. Each is equally
            likely, so the expected gradient is their mean, which is the full gradient. The expected change is
            $$-{{ rate }} \cdot \frac{ {{ gradients | terms }} }{ {{ gradients | length }} } = {{ answer }}.$$""",
        "ascent": "Steps along the gradient, not against it.",
        "summed": "Adds the gradients up, and does not average them.",
        "no_input": "Averages the errors, without their factor $x$.",
        "uphill": "For which samples does the update raise the training loss, however small the learning rate is?",
        "signs": """The full gradient is ${{ full }}$. A small step raises the training loss if the sample's own gradient has the
            opposite sign. With a small learning rate, stochastic gradient descent goes downhill on average, but not at
            every step.""",
        "own": "Its gradient is ${{ gradient }}$.",
    },
)
NAMES = "ABCDE"
NUDGE = 1e-4


def updates_part(draw: qg.Draw) -> qg.Ask:
    count = draw.pick(range(500, 5001, 100))
    size = draw.pick([16, 32, 64, 128])
    epochs = draw.pick(range(3, 13))
    qg.require(count % size, "no batch is incomplete")
    batches = ceil(count / size)
    mistaken = {"dropped": epochs * (batches - 1), "samples": epochs * count, "one_epoch": batches, "epochs": epochs}
    return qg.numeric(
        TEXT.updates.ask(count=count, features=draw.pick([10, 20, 30, 50]), size=size, epochs=epochs),
        epochs * batches,
        decimals=0,
        slips={TEXT.updates[name]: value for name, value in mistaken.items()},
        explain=TEXT.updates.working(batches=batches, epochs=epochs),
        check=by_listing_the_batches,
    )


def by_listing_the_batches(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(sum(1 for _ in range(shown["epochs"]) for _ in range(0, shown["count"], shown["size"])))


def epochs_part(draw: qg.Draw, count: int, size: int) -> qg.Ask:
    # A multiple of the batch size, so that every slip gives a whole number too.
    epochs = size * draw.pick(range(2, 16))
    updates = epochs * count // size
    mistaken = {"updates": updates, "single": updates / count, "divided": updates / size}
    return qg.numeric(
        TEXT.epochs.ask(size=size, updates=updates),
        epochs,
        decimals=0,
        slips={TEXT.epochs[name]: value for name, value in mistaken.items()},
        explain=TEXT.epochs.working(size=size, updates=updates),
        check=by_counting_fresh_starts,
    )


def by_counting_fresh_starts(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(sum(update * shown["size"] % shown["count"] == 0 for update in range(shown["updates"])))


def noise_part(draw: qg.Draw) -> qg.Ask:
    before, after = draw.rng.choice([4, 8, 16, 32, 64, 128], 2, replace=False).tolist()
    spread = draw.pick(range(11, 60)) / 10
    ratio = before / after
    mistaken = {"linear": spread * ratio, "reversed": spread / np.sqrt(ratio), "same": spread}
    values = {"before": before, "after": after, "spread": spread}
    return qg.numeric(
        TEXT.noise.ask(**values),
        spread * np.sqrt(ratio),
        slips={TEXT.noise[name]: value for name, value in mistaken.items()},
        explain=TEXT.noise.working(**values),
        check=by_adding_variances,
    )


def by_adding_variances(shown: qg.Shown) -> qg.Computed:
    of_one_sample = (shown["spread"] * shown["before"]) ** 2 / shown["before"]
    return qg.Computed(np.sqrt(sum([of_one_sample] * shown["after"])) / shown["after"])


def single_gradients(draw: qg.Draw) -> qg.Draft:
    uphill = np.array(draw.shuffled(range(len(NAMES)))) < draw.per_entry([1, 2])
    direction = draw.key([-1, 1])
    weight = draw.pick([-2, -1, 2, 3])
    rate = draw.pick([0.1, 0.2, 0.3])
    x = draw.rng.choice([-3, -2, -1, 1, 2, 3], len(NAMES), replace=False)
    gradient_signs = np.where(uphill, -direction, direction)
    errors = gradient_signs * np.sign(x) * draw.rng.integers(1, 4, len(NAMES))
    gradients = errors * x
    full = gradients.mean()
    qg.require(full * direction > 0.5, "the full gradient is small, or follows the minority")
    qg.require(len(set(np.sign(errors[~uphill]))) == 2, "the signs of the errors give the samples away")

    mistaken = {"ascent": rate * full, "summed": -rate * gradients.sum(), "no_input": -rate * errors.mean()}
    expected = qg.numeric(
        TEXT.gradients.expected,
        -rate * full,
        slips={TEXT.gradients[name]: value for name, value in mistaken.items()},
        explain=TEXT.gradients.working,
        points=2,
        check=by_the_full_loss,
    )
    options = {name: TEXT.gradients.own(gradient=own) for name, own in zip(NAMES, gradients, strict=True)}
    key = [NAMES[index] for index in np.flatnonzero(uphill)]
    raising = qg.multiple(TEXT.gradients.uphill, options, key, explain=TEXT.gradients.signs, check=by_trying_each)
    table = [[TEXT.gradients.heading, *NAMES], ["$x$", *x], ["$y$", *(weight * x - errors)]]
    given = {"weight": weight, "rate": rate, "table": table}
    work = {"gradients": gradients, "full": full}
    return qg.Draft([expected, raising], given=given, work=work, stem=TEXT.gradients.stem)


def printed_losses(shown: qg.Shown, change: float) -> list[float]:
    _, inputs, targets = (row[1:] for row in shown["table"])
    return [float((shown["weight"] + change) * x - y) ** 2 / 2 for x, y in zip(inputs, targets, strict=True)]


def by_the_full_loss(shown: qg.Shown) -> qg.Computed:
    slope = checking.slope(lambda change: mean(printed_losses(shown, change)))
    return qg.Computed(-shown["rate"] * slope)


def by_trying_each(shown: qg.Shown) -> qg.Computed:
    lower, present, higher = (printed_losses(shown, change) for change in (-NUDGE, 0, NUDGE))
    after = [lower if down < up else higher for down, up in zip(lower, higher, strict=True)]
    return qg.Computed([name for name, losses in zip(NAMES, after, strict=True) if mean(losses) > mean(present)])


@qg.question_type("gd.batch-size", TEXT, style="calculation", minutes=4, deep=["paths", "gradients"])
def batch_size(draw: qg.Draw, *, ask: Literal["curves", "paths", "gradients", "counts"]) -> qg.Draft:
    if ask == "gradients":
        return single_gradients(draw)
    if ask == "counts":
        return qg.Draft([updates_part(draw), noise_part(draw)])
    count = draw.pick([120, 160, 200, 240])
    if ask == "paths":
        return _batch_pictures.paths(draw, count, noise_part(draw))
    middle = draw.pick([4, 5])
    return _batch_pictures.curves(draw, count, middle, epochs_part(draw, count, middle))
