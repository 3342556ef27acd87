from functools import partial

import quizgen as qg
from question_templates.svr._tubes import KERNEL, refitted, tube_panels
from quizgen.kit import cues as _cues
from quizgen.kit import curves, kernels
from quizgen.numerics.rounding import geometric

STEM = rf"""
Support vector regression with the kernel {KERNEL} was fitted twice to the same data.
Between the two fits, either the tolerance $\varepsilon$ or the kernel width $\sigma$ was changed, but not both.
"""
SOLUTION = r"""
The dashed lines lie $\varepsilon$ above and below the prediction, so the tube's height, measured vertically, shows
$\varepsilon$ and nothing else. The kernel width decides how quickly the curve can bend.
{% if "varepsilon" in key %}Here the tube's height goes from ${{ 2 * before[0] }}$ to ${{ 2 * after[0] }}$.
Only points on or outside the tube are support vectors, and their number goes from
{{ supports[0] }} to {{ supports[1] }}.
{% else %}Here the tube keeps its height of ${{ 2 * before[0] }}$, while the curve becomes
{{ "smoother" if after[1] > before[1] else "more wiggly" }}:
$\sigma$ went from ${{ before[1] }}$ to ${{ after[1] }}$.{% endif %}
"""
CHANGES = {
    ("epsilon", True): r"$\varepsilon$ was increased",
    ("epsilon", False): r"$\varepsilon$ was decreased",
    ("width", True): r"$\sigma$ was increased",
    ("width", False): r"$\sigma$ was decreased",
}
EFFECTS = {
    ("epsilon", True): "That would increase the tube's height.",
    ("epsilon", False): "That would reduce the tube's height.",
    ("width", True): "That would smooth the curve and leave the tube's height alone.",
    ("width", False): "That would make the curve more wiggly and leave the tube's height alone.",
}


@qg.question_type(
    "svr.what-changed",
    title="What changed between two SVR fits",
    stem=STEM,
    solution=SOLUTION,
    hint="Compare the vertical distance between the dashed lines first, and only then the shape of the curve.",
    difficulty="easy",
    minutes=2,
)
def what_changed(draw: qg.Draw, *, support_vectors: bool = True) -> qg.Draft:
    parameter, increased = draw.key(CHANGES)
    points = curves.sample(draw.rng, curves.curve(draw.rng, draw.key(curves.FAMILIES)), 45, 0.2)
    if parameter == "epsilon":
        width = draw.pick([1.0, 1.2, 1.5])
        settings = [(draw.pick([0.1, 0.12, 0.15]), width), (draw.pick([0.35, 0.4]), width)]
    else:
        epsilon = draw.pick([0.12, 0.15, 0.2])
        settings = [(epsilon, draw.pick([0.2, 0.25])), (epsilon, draw.pick([1.2, 1.5]))]
    before, after = settings if increased else settings[::-1]
    models = [kernels.fit_svr(points, 5, *setting) for setting in (before, after)]
    fits = tube_panels(points, models, (74, 46), "ticks", rings=support_vectors, steps=141)
    panels = [
        qg.Panel(fit.view, fit.marks, name, note=rf"$\varepsilon = {epsilon:g}$, $\sigma = {width:g}$")
        for name, fit, (epsilon, width) in zip(("Before", "After"), fits, (before, after), strict=True)
    ]
    refit = partial(refitted, fits[0].view, points, 5)
    key = CHANGES[parameter, increased]
    options = {text: "" if text == key else EFFECTS[change] for change, text in CHANGES.items()}
    return qg.Draft(
        [qg.choice("What was changed to get from the first fit to the second?", options, key)],
        qg.Figure(panels, "Two regression curves on the same points, each inside a tube."),
        work={
            "key": key,
            "before": before,
            "after": after,
            "supports": [len(model.support_) for model in models],
        },
        explore=[
            qg.Slider(r"Tolerance $\varepsilon$", geometric(0.03, 0.9, 9, 1), lambda e: refit(e, before[1])),
            qg.Slider(r"Kernel width $\sigma$", geometric(0.15, 8, 9), lambda width: refit(before[0], width)),
        ],
    )


@what_changed.verifier
def by_tube_and_bending(shown: qg.Shown) -> qg.Seen:
    before, after = shown.panels.values()
    tubes = [float(_cues.band_heights(panel).mean()) for panel in (before, after)]
    bends = [_cues.bending(panel) for panel in (before, after)]
    if max(tubes) - min(tubes) < 0.2:
        return qg.Seen(
            CHANGES["width", bends[1] < bends[0]],
            qg.Margin("ratio of bending", max(bends) / min(bends), 2),
            qg.Margin("mm between the curves", _cues.curve_distance(before, after), 2),
        )
    margins = [
        qg.Margin("ratio of tube heights", max(tubes) / min(tubes), 2),
        qg.Margin("mm of tube height", max(tubes) - min(tubes), 2.5),
        qg.Margin("likeness of bending", min(bends) / max(bends), 1 / 1.4),
    ]
    if shown["support_vectors"]:
        thin, tall = (before, after) if tubes[0] < tubes[1] else (after, before)
        margins.append(qg.Margin("support vectors lost to the taller tube", _cues.ringed(thin) - _cues.ringed(tall), 3))
    return qg.Seen(CHANGES["epsilon", tubes[1] > tubes[0]], *margins)
