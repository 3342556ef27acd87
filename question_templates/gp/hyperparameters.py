from collections.abc import Container, Mapping
from typing import Literal

import attrs

import quizgen as qg
from quizgen.kit.conventions import Rbf

from . import _by_hand, _far_away, _in_gamma, _posteriors, _sketches
from ._posteriors import CUES, Settings

TEXT = qg.Messages(
    title="Gaussian process regression",
    stem="Each panel shows the posterior of $f$ for the same observations.",
    hint="Far from the data, the posterior is the prior. At the data, what is left of the uncertainty comes from the noise.",
    alt="Posterior means with bands, for the same five points.",
    look={
        "signal": r"Far from the data the posterior is the prior, so there the band reaches $\pm 2\sigma_f$, whatever the noise.",
        "noise": r"At the observations, the band closes almost completely if $\sigma_n$ is small, and stays open if it is large.",
        "length": r"""An observation has influence over a distance of about $\ell$. With a small $\ell$, the band swells between the
            points, and opens at once beyond them.""",
    },
    match={
        "ask": "Match each setting of the hyperparameters to its panel.",
        "length": r"The larger $\ell$ is in {{ panels | listing }}.",
        "signal": r"The larger $\sigma_f$ is in {{ panels | listing }}.",
        "noise": r"The larger $\sigma_n$ is in {{ panels | listing }}.",
    },
    changed={
        "ask": """From the first fit to the second, one hyperparameter stays the same, and the other two change by a factor
            of at least 2. What happens to each? A letter may be used more than once.""",
        "before": "First fit",
        "after": "Second fit",
        "symbol": {"length": r"$\ell$", "signal": r"$\sigma_f$", "noise": r"$\sigma_n$"},
        "up": "It is increased.",
        "down": "It is decreased.",
        "same": "It is unchanged.",
        "found": "Here {{ symbol }} goes from {{ before }} to {{ after }}.",
        "kept": "Here {{ symbol }} is {{ value }} in both fits.",
    },
    sketch={
        "ask": r"""Now $\ell = {{ length }}$, $\sigma_f = {{ signal }}$ and $\sigma_n = {{ noise }}$, and these four observations
            are made instead. Across the whole plot, sketch the posterior mean of $f$, and a band of two standard deviations of
            $f$ either side.""",
        "alt": "Four points in one half of a plot.",
        "explain": r"""The length scale is ten times the width of the plot, so $f$ is nearly constant on it, and all four
            observations measure that one value. The mean is their average, shrunk a little towards 0. The band reaches about
            $2\sigma_n / \sqrt{4}$ either side. No place in the plot is far enough from the data to return to the prior.""",
        "rubric": {
            "mean": "The mean is about level across the plot, and stays within 0.7 of $y = {{ level | dp(1) }}$.",
            "band": """The band is about equally wide everywhere. It reaches between 0.5 and 1.5 either side (the model:
                {{ reach | dp(1) }}).""",
        },
    },
)
SIZE = (70, 42)
# The small and the large values that each hyperparameter may have, at least a factor of 2 apart.
LEVELS = {"length": ((0.3, 0.35), (1.4, 1.5)), "signal": ((1.0,), (2.0,)), "noise": ((0.03, 0.05), (0.6, 0.7))}
# The least ratio of a cue between panels with the large and the small value. With equal values, it stays below.
RATIOS = {"length": 2.2, "signal": 1.6, "noise": 3.0}

Levels = Mapping[str, list[float]]


def text_in(rbf: Rbf) -> qg.Messages:
    return rbf.text(TEXT, _in_gamma.HYPERPARAMETERS)


def settings_at(levels: Levels, corner: tuple[int, ...]) -> Settings:
    return Settings(*(levels[name][level] for name, level in zip(Settings._fields, corner, strict=True)))


def flipped(corner: tuple[int, ...], places: Container[int]) -> tuple[int, ...]:
    """With the small and the large value exchanged at these places."""
    return tuple(1 - level if place in places else level for place, level in enumerate(corner))


def match(draw: qg.Draw, levels: Levels, rbf: Rbf) -> qg.Draft:
    """Each setting differs from the next in one hyperparameter, so each of the three has to be recognised."""
    text = text_in(rbf)
    corners = [tuple(draw.key([0, 1]) for _ in levels)]
    for place in draw.shuffled(range(len(levels))):
        corners.append(flipped(corners[-1], [place]))
    settings = sorted(settings_at(levels, corner) for corner in corners)
    candidates = qg.Candidates(draw, settings)
    points = _posteriors.sample(draw)
    panels = {each: _posteriors.picture(points, each, rbf, SIZE) for each in settings}
    steps = []
    for name in TEXT.look:
        larger = sorted(candidates[each] for each in settings if getattr(each, name) == levels[name][1])
        steps.append(qg.sentences(text.look[name], text.match[name](panels=larger)))
    items = {_posteriors.text_in(rbf).settings(**each._asdict()): each for each in settings}
    part = candidates.match(TEXT.match.ask, items, explain=qg.paragraphs(*steps), points=2, check=match_by_cues)
    explore = _posteriors.sliders(points, settings[-1], rbf, SIZE, candidates.letters)
    return qg.Draft([part], qg.Figure(candidates.panels(panels), TEXT.alt), explore=explore)


def match_by_cues(shown: qg.Shown) -> qg.Seen:
    """Each cue divides the panels into those with the small and with the large value."""
    seen: dict[str, dict[str, float]] = {label: {} for label in shown.panels}
    margins = []
    for name, cue in CUES.items():
        stated = [item.values[name] for item in shown.part.items]
        values = sorted(stated, reverse=_posteriors.falls_with(name, shown["rbf"]))
        readings = sorted((cue(panel), label) for label, panel in shown.panels.items())
        for value, (_, label) in zip(values, readings, strict=True):
            seen[label][name] = value
        small = values.count(values[0])
        margins.append(
            qg.Margin(f"ratio of the cue for {name}", readings[small][0] / readings[small - 1][0], RATIOS[name])
        )
    found = {item: label for item in shown.part.items for label in seen if seen[label] == item.values}
    return qg.Seen(found, *margins)


def changed(draw: qg.Draw, levels: Levels, rbf: Rbf) -> qg.Draft:
    """Two of the three change."""
    text = text_in(rbf)
    kept = draw.key(range(len(levels)))
    corner = tuple(draw.key([0, 1]) for _ in levels)
    before = settings_at(levels, corner)
    after = settings_at(levels, flipped(corner, set(range(len(levels))) - {kept}))
    points = _posteriors.sample(draw)
    captions = {before: TEXT.changed.before, after: TEXT.changed.after}
    panels = [
        attrs.evolve(_posteriors.picture(points, each, rbf, SIZE), caption=caption)
        for each, caption in captions.items()
    ]
    key = {}
    steps = []
    for name, old, new in zip(Settings._fields, before, after, strict=True):
        symbol = text.changed.symbol[name]
        if old == new:
            key[symbol] = TEXT.changed.same
            found = TEXT.changed.kept(value=old)
        else:
            key[symbol] = TEXT.changed["up" if new > old else "down"]
            found = TEXT.changed.found(before=old, after=new)
        steps.append(qg.sentences(text.look[name], found(symbol=symbol)))
    options = [TEXT.changed[name] for name in ("up", "down", "same")]
    part = qg.matching(
        TEXT.changed.ask, key, options, explain=qg.paragraphs(*steps), points=2, whole=True, check=changes_by_cues
    )
    return qg.Draft(
        [part], qg.Figure(panels, TEXT.alt), explore=_posteriors.sliders(points, before, rbf, SIZE, captions)
    )


def changes_by_cues(shown: qg.Shown) -> qg.Seen:
    before, after = shown.figure.panels
    found = {}
    margins = []
    for name, cue in CUES.items():
        ratio = cue(after) / cue(before)
        size = max(ratio, 1 / ratio)
        is_same = size < RATIOS[name] ** 0.5
        is_up = (ratio > 1) != _posteriors.falls_with(name, shown["rbf"])
        symbol = text_in(shown["rbf"]).changed.symbol[name]
        if is_same:
            found[symbol] = TEXT.changed.same
        else:
            found[symbol] = TEXT.changed["up" if is_up else "down"]
            margins.append(qg.Margin(f"ratio of the cue for {name}", size, RATIOS[name]))
    return qg.Seen(found, *margins)


@qg.question_type("gp.hyperparameters", TEXT, difficulty="medium", minutes=4, deep=("match", "changed", "by-hand"))
def hyperparameters(draw: qg.Draw, *, ask: Literal["match", "changed", "far", "by-hand"], rbf: Rbf) -> qg.Draft:
    if ask == "by-hand":
        draft = _by_hand.draft(draw, rbf)
    elif ask == "far":
        draft = _far_away.draft(draw, rbf)
    else:
        levels = {name: [draw.pick(small), draw.pick(large)] for name, (small, large) in LEVELS.items()}
        levels["length"] = sorted(map(rbf.stated, levels["length"]))
        draft = match(draw, levels, rbf) if ask == "match" else changed(draw, levels, rbf)
        draft = attrs.evolve(draft, stem=qg.sentences(_posteriors.text_in(rbf).model, TEXT.stem))
    return attrs.evolve(draft, sketch=lambda: _sketches.long_length_scale(draw, text_in(rbf).sketch, rbf))
