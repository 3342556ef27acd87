from typing import Literal

import numpy as np

import quizgen as qg
from question_templates._ml.components import independent
from question_templates._ml.sources import WAVES, wave
from question_templates.ica import _recordings
from quizgen.numerics.arrays import Floats
from quizgen.numerics.geometry import rotation

STEM = r"""
{% if ask == "outputs" -%}
Two independent source signals are mixed linearly, $\mathbf{x}(t) = \mathbf{A}\mathbf{s}(t)$. ICA is given only the two
mixtures. Each panel shows a pair of signals over the same span of time.
{%- else -%}
In each of four recordings, two independent sources $s_1$ and $s_2$ with the distributions below are mixed into $x_1$
and $x_2$. ICA is given many samples of the two mixtures, in no particular order, and nothing else.
{{ table | table }}
{%- endif %}
"""
SOLUTION = r"""
{% if ask == "outputs" -%}
Swapping the sources, or multiplying one by any number other than zero, can be undone in the columns of $\mathbf{A}$
without changing $\mathbf{x}$. So ICA recovers the sources only up to **order, sign and scale**. Nothing else is open:
each output must have the shape and timing of one source, and both sources must appear.
{%- else -%}
ICA needs two things. The mixing matrix must have an inverse, so neither mixture may be a multiple of the other. And at
most one source may be Gaussian: whitening leaves a rotation to be found, and two white Gaussians look the same at every
angle. A single Gaussian source does no harm, since the other source fixes the rotation.
{%- endif %}
"""
# The order and signs in which the recovered sources are drawn.
VALID = {
    "swapped": ([1, 0], [1, 1]),
    "one flipped": ([0, 1], [1, -1]),
    "swapped, one flipped": ([1, 0], [-1, 1]),
    "both flipped": ([0, 1], [-1, -1]),
}
INVALID = {
    "still mixed": "These signals are uncorrelated, but each still holds both sources.",
    "one still mixed": "One signal is a source, but the other still holds both.",
    "one source twice": "Both signals are the same source, so they are not independent and the other is lost.",
    "wrong frequency": "One signal has another frequency than its source, which no weighted sum of the mixtures has.",
}
SAMPLES, LANES = 120, (1.2, -1.2)
VIEW = qg.View((-2, SAMPLES + 1), (-2.5, 2.5), (82, 25))


def traces(signals: Floats, scales: Floats | float = 1.0) -> list[qg.Mark]:
    """Two signals, one above the other. At scale 1, each fills its lane."""
    fitted = (2 * (signals - signals.min(axis=0)) / np.ptp(signals, axis=0) - 1) * scales + LANES
    return [qg.Lines([np.column_stack([np.arange(SAMPLES), heights.round(2)]) for heights in fitted.T], "thin")]


def outputs(draw: qg.Draw) -> qg.Draft:
    count, kinds = draw.key([1, 2, 2, 3]), draw.shuffled(WAVES)[:2]
    cases = draw.shuffled(draw.shuffled(VALID)[:count] + draw.shuffled(INVALID)[count - 4 :])
    cycles, phases = draw.rng.permutation(draw.pick([(3, 5), (3, 7), (4, 7), (4, 5), (2, 5)])), draw.rng.random(2)
    true = np.column_stack([wave(*settings, SAMPLES) for settings in zip(kinds, cycles, phases, strict=True)])
    mixed = np.round(true @ (draw.rng.uniform(0.6, 1, (2, 2)) * [[1, 1], [1, -1]]), 3)
    found = independent(mixed).sources
    # Line the outputs up with the sources, so that the solution can say what was swapped or flipped.
    found = found[:, np.abs(true.T @ found).argmax(axis=1)]
    found = found * np.sign((true * found).sum(axis=0))
    kept, blend = draw.pick([0, 1]), found @ rotation(draw.rng.uniform(38, 52))
    retimed = wave(kinds[kept], cycles[kept] * (2 if cycles[kept] < 5 else 0.5), phases[kept], SAMPLES)
    wrong = {
        "still mixed": blend,
        "one still mixed": np.column_stack([found[:, kept], blend[:, kept]]),
        "one source twice": np.outer(found[:, kept], [1, -1]),
        "wrong frequency": np.column_stack([retimed, found[:, 1 - kept]]),
    }
    panels = [qg.Panel(VIEW, traces(true), caption="Sources"), qg.Panel(VIEW, traces(mixed), caption="Mixtures")]
    for letter, case in zip("ABCD", cases, strict=True):
        if case in VALID:
            signals = found[:, VALID[case][0]] * VALID[case][1]
        else:
            signals = draw.rng.permutation(wrong[case], axis=1) * draw.rng.choice([-1, 1], 2)
        note = f"{case}, rescaled: valid" if case in VALID else case
        panels.append(qg.Panel(VIEW, traces(signals, draw.rng.permutation([1, 0.6])), letter, note=note))
    options = {letter: INVALID.get(case, "") for letter, case in zip("ABCD", cases, strict=True)}
    keys = [letter for letter, reason in options.items() if not reason]
    part = qg.multiple("Which panels could show the output of a successful run of ICA?", options, keys)
    return qg.Draft([part], qg.Figure(panels, "Two source signals, two mixtures of them, and four pairs of signals."))


@qg.question_type(
    "ica.sources",
    title="What ICA can recover",
    stem=STEM,
    solution=SOLUTION,
    hint="ICA only forms weighted sums of the mixtures, and only asks that the results be independent.",
    minutes=3,
)
def sources(draw: qg.Draw, *, ask: Literal["outputs", "separable"]) -> qg.Draft:
    return outputs(draw) if ask == "outputs" else _recordings.recordings(draw)


def stray(trace: Floats, source: Floats) -> float:
    """How far a trace lies, at worst, from the best shifted and scaled copy of a source."""
    return float(np.abs(trace - np.polyval(np.polyfit(source, trace, 1), source)).max())


@sources.verifier
def by_shape_or_conditions(shown: qg.Shown) -> qg.Finding:
    if shown["ask"] == "separable":
        return qg.Computed(_recordings.separable(shown["table"]))
    (one, other), *candidates = (
        [panel.view.mm(path)[:, 1] for path in panel.paths("thin")] for panel in [shown.panel, *shown.panels.values()]
    )
    strays = {
        label: min(max(map(stray, pair, order)) for order in [(one, other), (other, one)])
        for label, pair in zip(shown.panels, candidates, strict=True)
    }
    copies = [label for label, distance in strays.items() if distance < 1.25]
    margins = [
        qg.Margin("mm to spare in a copy of the sources", 0.5 - distance, 0)
        if label in copies
        else qg.Margin("mm by which a wrong pair strays", distance, 2)
        for label, distance in strays.items()
    ]
    return qg.Seen(copies, *margins)
