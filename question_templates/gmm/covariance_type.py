from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats, geometry, marks, mixtures

from . import _sketches
from ._covariances import KINDS, covariance_matrices
from ._extra_parameters import by_naming_entries, extra_part
from ._groups import real_groups, stretched_groups, suiting

TEXT = qg.Messages(
    title="Covariance types of a Gaussian mixture",
    stem=r"""
        Three Gaussian mixtures with $\clusters = {{ components }}$ components were fitted to the same data. They differ
        in the form that the covariance matrix $\boldsymbol{\Sigma}_k$ of each component $k$ must have. Each ellipse
        shows one component at two standard deviations. Both axes have the same scale.
    """,
    own_data=r"""
        Four Gaussian mixtures with $\clusters = {{ components }}$ components were fitted, each to a dataset of its own.
        They differ in their type of covariance matrix. Each ellipse shows one component at two standard deviations.
        Both axes have the same scale.
    """,
    hint="Which entries of a covariance matrix stretch an ellipse, and which tilt it?",
    alt="Gaussian mixtures on their data, with each component drawn as an ellipse.",
    component="component",
    axes="axes of an ellipse",
    setting="Type of covariance matrix",
    kind={"spherical": "spherical", "diagonal": "diagonal", "tied": "tied", "full": "full"},
    form={
        "spherical": r"$\begin{pmatrix} u_k & 0 \\ 0 & u_k \end{pmatrix}$",
        "diagonal": r"$\begin{pmatrix} u_k & 0 \\ 0 & v_k \end{pmatrix}$",
        "full": r"$\begin{pmatrix} u_k & c_k \\ c_k & v_k \end{pmatrix}$",
    },
    match=r"Match each form of $\boldsymbol{\Sigma}_k$ to its panel.",
    match_kinds="Match each type of covariance matrix to its panel.",
    identify=r"Which panel shows the mixture whose $\boldsymbol{\Sigma}_k$ may be any matrices of the form {{ form }}, and no others?",
    method="""
        Look at the axes of the ellipses. A spherical covariance matrix has one variance for all directions, so it draws
        circles (panel {{ panel.spherical }}). A diagonal one has a variance for each feature but no correlation, so it
        stretches an ellipse only along $x_1$ or $x_2$ (panel {{ panel.diagonal }}).
    """,
    only_full="Only an entry off the diagonal can tilt an ellipse, as in a full matrix (panel {{ panel.full }}).",
    tied_or_full="""
        A tilt needs a non-zero covariance. A tied matrix is shared by all
        components, so their ellipses are copies of each other (panel {{ panel.tied }}). With full matrices, each
        ellipse can have its own shape and tilt (panel {{ panel.full }}).
    """,
    looks={
        "spherical": "It draws circles round clouds that are stretched, so its two variances must be forced to be equal.",
        "diagonal": "At least one of its ellipses is stretched, but none is tilted: two variances and no correlation.",
        "full": "It has a tilted ellipse, which needs a non-zero covariance.",
    },
    circles="All its ellipses are circles: each component has one variance for all directions.",
    sketch={
        "ask": """A mixture of two Gaussians with **diagonal** covariance matrices is fitted to this other dataset, with one component
            for each cloud. Both axes have the same scale. Sketch each component as an ellipse, at about two standard deviations.""",
        "alt": "Two long, slanted clouds of points.",
        "explain": """Each component takes the mean of its cloud, and the cloud's variance along each axis. It has no covariance,
            so its ellipse cannot follow the slant.""",
        "rubric": {
            "upright": "Both ellipses are centred on their clouds (within 5 mm), and neither is tilted (by more than 10°).",
            "stretched": """One is stretched horizontally and the other vertically, as in the model. Sizes do not matter, but circles
                and tilted ellipses do not count.""",
        },
    },
)
# From this ratio of its axes, an ellipse has a direction that is plain to see.
ELONGATED = 1.8


def fit(groups: list[Floats], kind: str) -> Any:
    return mixtures.fit_from_groups(groups, kind=KINDS.get(kind, kind), tol=1e-3)


def ellipses_of(model: Any) -> list[qg.Ellipse]:
    shapes = zip(model.means_, covariance_matrices(model), strict=True)
    return [qg.Ellipse(*shape, group=0, legend=TEXT.component) for shape in shapes]


def view_of(groups: list[Floats], models: list[Any], side: float) -> qg.View:
    outlines = [ellipse.outline() for model in models for ellipse in ellipses_of(model)]
    return qg.View.around(np.vstack([*groups, *outlines]), (side, side), pad=0.03, labels=marks.AXES)


def picture(view: qg.View, groups: list[Floats], model: Any, kind: str) -> qg.Panel:
    ellipses = ellipses_of(model)
    drawn: list[qg.Mark] = [qg.Points(np.vstack(groups), "faint", legend=marks.LEGENDS.data), *ellipses]
    for ellipse in ellipses:
        variances, directions = np.linalg.eigh(ellipse.covariance)
        radii = (ellipse.sigmas * np.sqrt(variances) * directions).T
        strokes = [[ellipse.centre - radius, ellipse.centre + radius] for radius in radii]
        drawn.append(qg.Lines(strokes, "accent", legend=TEXT.axes, reveal=True))
    return qg.Panel(view, drawn, note=TEXT.kind[kind])


def refitted(groups: list[Floats], kind: str) -> qg.Panel:
    """In a view that holds the fits of all kinds."""
    models = {each: fit(groups, each) for each in TEXT.kind}
    return picture(view_of(groups, list(models.values()), 50), groups, models[kind], kind).unsolved()


def stretch(panel: qg.Panel) -> float:
    return max(geometry.ellipse_shape(panel.view.mm(each.outline()))[0] for each in panel.find(qg.Ellipse))


def tilt(panel: qg.Panel) -> float:
    shapes = (geometry.ellipse_shape(panel.view.mm(each.outline())) for each in panel.find(qg.Ellipse))
    return max((degrees for aspect, degrees in shapes if aspect >= ELONGATED), default=0)


def unlikeness(panel: qg.Panel) -> float:
    """The millimetres by which two of its ellipses differ when one is laid on the other."""
    outlines = [panel.view.mm(each.outline() - each.centre) for each in panel.find(qg.Ellipse)]
    return max(geometry.hausdorff(*pair) for pair in combinations(outlines, 2))


def panels_by_kind(shown: qg.Shown) -> tuple[dict[str, str], list[qg.Margin]]:
    panels = shown.panels
    by_tilt = sorted(panels, key=lambda label: tilt(panels[label]))
    spherical, diagonal = sorted(by_tilt[:2], key=lambda label: stretch(panels[label]))
    *tied, full = sorted(by_tilt[2:], key=lambda label: unlikeness(panels[label]))
    seen = {"spherical": spherical, "diagonal": diagonal, "full": full}
    margins = [
        qg.Margin("degrees of tilt", tilt(panels[by_tilt[2]]), 20),
        qg.Margin("aspect of the diagonal model", stretch(panels[diagonal]), 1.5),
    ]
    if tied:
        seen["tied"] = tied[0]
        margins.append(qg.Margin("mm between the full model's ellipses", unlikeness(panels[full]), 3))
    return seen, margins


def by_shape_and_entries(shown: qg.Shown) -> qg.Computed:
    seen, _ = panels_by_kind(shown)
    sizes = {letter: by_naming_entries(kind, shown["components"], shown["features"]) for kind, letter in seen.items()}
    return qg.Computed(abs(sizes[shown["one"]] - sizes[shown["other"]]))


def by_ellipse_shape(shown: qg.Shown) -> qg.Seen:
    seen, margins = panels_by_kind(shown)
    if shown.part.prompt.name == "identify":
        return qg.Seen(seen[shown["form"].name], *margins)
    return qg.Seen({item: seen[item.name] for item in shown.part.items}, *margins)


@qg.question_type(
    "gmm.covariance-type",
    TEXT,
    deep=["own-data"],
    data="points",
    data_forms=["match", "identify"],
    fallbacks={"k": "j"},
)
def covariance_type(
    draw: qg.Draw, *, ask: Literal["match", "identify", "own-data"], components: Literal[2, 3, 4]
) -> qg.Draft:
    has_own_data = ask == "own-data"
    kinds = list(TEXT.kind if has_own_data else KINDS)
    letters = qg.Candidates(draw, kinds)
    wanted = draw.key(KINDS)
    extra = extra_part(draw, letters, kinds, components, by_shape_and_entries)
    if has_own_data:
        data = {kind: suiting(draw, kind, components) for kind in kinds}
        models = {kind: fit(data[kind], kind) for kind in kinds}
        views = {kind: view_of(data[kind], [models[kind]], 36) for kind in kinds}
    else:
        groups = real_groups(draw, components) if draw.data else stretched_groups(draw, components)
        data = dict.fromkeys(kinds, groups)
        models = {kind: fit(groups, kind) for kind in kinds}
        views = dict.fromkeys(kinds, view_of(groups, list(models.values()), 50))
    panels = letters.panels({kind: picture(views[kind], data[kind], models[kind], kind) for kind in kinds})

    explain = qg.sentences(TEXT.method, TEXT.tied_or_full if has_own_data else TEXT.only_full)
    if ask == "identify":
        prompt = TEXT.identify(form=TEXT.form[wanted])
        looks = {kind: TEXT.looks[kind] for kind in kinds}
        if draw.data:  # its clouds need not be stretched
            looks["spherical"] = TEXT.circles
        part = letters.pick_one(prompt, wanted, looks, explain=explain, one_bit=True, check=by_ellipse_shape)
    elif has_own_data:
        # Printed matrices would give the shapes away, whereas the word "diagonal" suggests a tilt to the unprepared.
        key = {TEXT.kind[kind]: kind for kind in draw.shuffled(kinds)}
        part = letters.match(TEXT.match_kinds, key, explain=explain, whole=True, check=by_ellipse_shape)
    else:
        # On the same data, the three panels sort themselves by how well they fit, which leaves only the direction.
        key = {TEXT.form[kind]: kind for kind in draw.shuffled(kinds)}
        part = letters.match(TEXT.match, key, explain=explain, one_bit=True, check=by_ellipse_shape)
    names = {kind: TEXT.kind[kind] for kind in TEXT.kind}
    slider = qg.Slider(TEXT.setting, names, partial(refitted, data["full"]), letters.letters)
    # All but the first are for an instructor's own wording.
    work = {
        "panel": letters.letters,
        "wanted": TEXT.kind[wanted],
        "score": {kind: model.lower_bound_ for kind, model in models.items()},
        "extreme": "largest",
    }
    return qg.Draft(
        [part, extra],
        qg.Figure(panels, TEXT.alt, shared_axes=not has_own_data),
        work=work,
        explore=[slider],
        sketch=lambda: _sketches.diagonal_ellipses(draw, TEXT.sketch),
        stem=TEXT.own_data if has_own_data else "",
    )
