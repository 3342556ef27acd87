"""The least training error of simple classifiers on a few points of squared paper."""

from itertools import combinations

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, Ints, datasets, geometry, marks

from . import _lines

TEXT = qg.Messages(
    "separable_in_the_plane",
    alt="Points of two classes on squared paper.",
    errors={
        "stem": "Each panel shows a training set with two classes. All points have integer coordinates.",
        "caption": "Set {{ number }}",
        "with_bias": "What is the smallest number of errors on set 1 that a linear classifier **with a bias** can achieve?",
        "without_bias": """What is the smallest number of errors on set 2 that a linear classifier **without a bias** can
            achieve?""",
        "count": "${{ count }}$",
        "any_line": """The boundary can be any straight line, and either side can be the positive one. The dashed line
            misclassifies {{ least }} of the points.""",
        "proof": """No line does better. If the convex hulls of some positive and some negative points meet, every line gets
            one of those points wrong.""",
        "one_group": "The solid outline marks a place where they meet.",
        "two_groups": "The solid outlines mark two places where they meet, which have no point in common.",
        "origin": """Without a bias the score is 0 at the origin, so the boundary passes through it. Turn a line once round the
            origin: the count changes only when the line passes a point. One of the best is drawn, and misclassifies {{ least }} of
            the points.""",
        "too_few": "No such boundary makes so few errors.",
        "too_many": "The boundary that is drawn makes fewer errors.",
        "needs_bias": "That would take a bias.",
        "best": "a best boundary",
        "wrong": "misclassified",
        "conflict": "hulls that meet",
    },
)
LIMITS = (-3, 3)
VIEW = qg.View.squared(LIMITS, LIMITS)
COUNT = 10
TRIES = 60
# In grid units, so that a ruler shows on which side each point lies.
CLEARANCE = 0.2
# Finer than the angle between any two points of the grid.
ALL_NORMALS = np.array([geometry.direction(degrees + 0.5) for degrees in range(360)])


def scattered(rng: np.random.Generator, count: int) -> Floats:
    """No two lie on one line through the origin, so it does not matter to which class a score of zero goes."""
    points = rng.permutation(datasets.crossings(LIMITS, LIMITS)).astype(float)
    points = points[points.any(axis=1)]
    degrees = np.round(np.degrees(np.arctan2(points[:, 1], points[:, 0]))) % 180
    _, firsts = np.unique(degrees, return_index=True)
    return np.asarray(points[np.sort(firsts)[:count]])


def with_errors(rng: np.random.Generator, least: int, has_bias: bool) -> tuple[Floats, Ints, _lines.Cut]:
    is_fit = False
    for _ in range(TRIES):
        points = scattered(rng, COUNT)
        scores = points @ rng.choice(ALL_NORMALS) + (rng.uniform(-1.5, 1.5) if has_bias or least else 0)
        labels = (scores > 0).astype(int)
        # Flipped labels cause errors. Without a bias, the offset of the true line causes some already.
        flips = least if has_bias else max(0, least - 2)
        labels[:flips] = 1 - labels[:flips]
        cut = _lines.best_line(points, labels, has_bias)
        if cut.errors != least or cut.clearance < CLEARANCE or abs(labels.sum() - COUNT / 2) > 1:
            continue
        # The other convention about the bias must not give the key, unless nothing else is possible.
        is_telling = _lines.best_line(points, labels, not has_bias).errors != least or not (least or has_bias)
        is_fit = is_telling and _lines.best_stump(points, labels).errors > (least if has_bias else 0)
        if is_fit:
            break
    qg.require(is_fit, "no set has that many errors")
    return points, labels, cut


def solved_marks(points: Floats, labels: Ints, cut: _lines.Cut) -> list[qg.Mark]:
    wrong = points[(cut.score(points) > 0) != labels]
    line = marks.straight(VIEW, cut.score.w, cut.score.b, role="dashed", legend=TEXT.errors.best, reveal=True)
    rings = [qg.Points(wrong, "ring", legend=TEXT.errors.wrong, reveal=True)] if len(wrong) else []
    return [line, *marks.classes(points, labels, marks.SIGNED_CLASSES), *rings]


def conflict_marks(points: Floats, labels: Ints, count: int) -> list[qg.Mark]:
    groups = combinations(_lines.conflicts(points, labels), count)
    disjoint = [each for each in groups if len(frozenset().union(*each)) == sum(map(len, each))]
    qg.require(disjoint, "no separate groups prove the count")
    pairs = [pair for group in disjoint[0] for pair in combinations(sorted(group), 2)]
    edges = [points[[first, second]] for first, second in pairs if labels[first] == labels[second]]
    return [qg.Lines(edges, "accent", legend=TEXT.errors.conflict, reveal=True)] if count else []


def count_options(counts: range, least: int) -> dict[str, str]:
    reasons = {count: TEXT.errors.too_few if count < least else TEXT.errors.too_many for count in counts} | {least: ""}
    return {TEXT.errors.count(count=count): reason for count, reason in reasons.items()}


def least_errors(draw: qg.Draw) -> qg.Draft:
    least = draw.key(range(3))
    least_through_origin = draw.key(range(4))
    points, labels, cut = with_errors(draw.rng, least, has_bias=True)
    first_marks = [*conflict_marks(points, labels, least), *solved_marks(points, labels, cut)]
    groups = TEXT.errors.one_group if least == 1 else TEXT.errors.two_groups
    explain = qg.sentences(TEXT.errors.any_line(least=least), qg.sentences(TEXT.errors.proof, groups) if least else "")
    options = count_options(range(3), least)
    key = TEXT.errors.count(count=least)
    first = qg.choice(TEXT.errors.with_bias, options, key, shuffle=False, explain=explain, check=by_convex_hulls)

    points, labels, cut = with_errors(draw.rng, least_through_origin, has_bias=False)
    options = count_options(range(4), cut.errors)
    key = TEXT.errors.count(count=cut.errors)
    if cut.errors:
        options[TEXT.errors.count(count=_lines.best_line(points, labels).errors)] = TEXT.errors.needs_bias
    explain = TEXT.errors.origin(least=cut.errors)
    second = qg.choice(TEXT.errors.without_bias, options, key, shuffle=False, explain=explain, check=by_turning_a_line)
    sets = [first_marks, solved_marks(points, labels, cut)]
    panels = [qg.Panel(VIEW, each, caption=TEXT.errors.caption(number=number)) for number, each in enumerate(sets, 1)]
    return qg.Draft([first, second], qg.Figure(panels, TEXT.alt), stem=TEXT.errors.stem)


def drawn_set(panel: qg.Panel) -> tuple[Floats, Ints]:
    return datasets.labelled([panel.points(group=label) for label in (0, 1)])


def by_convex_hulls(shown: qg.Shown) -> qg.Computed:
    """The fewest points whose removal breaks up every conflict."""
    groups = _lines.conflicts(*drawn_set(shown.panel))
    removals = (removed for size in range(COUNT) for removed in combinations(range(COUNT), size))
    fewest = next(removed for removed in removals if all(group.intersection(removed) for group in groups))
    return qg.Computed(TEXT.errors.count(count=len(fewest)))


def by_turning_a_line(shown: qg.Shown) -> qg.Computed:
    points, labels = drawn_set(shown.figure.panels[1])
    return qg.Computed(TEXT.errors.count(count=int(((ALL_NORMALS @ points.T > 0) != labels).sum(axis=1).min())))
