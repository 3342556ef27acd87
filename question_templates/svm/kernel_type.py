from typing import Literal

import numpy as np
from sklearn.svm import SVC

import quizgen as qg
from question_templates._asking import Claim, two_claims
from question_templates._conventions import RBF_KERNEL
from question_templates._ml import curved_classes
from question_templates._ml.transversals import Transversal, most_crossings
from quizgen.kit import contours, datasets, kernels
from quizgen.kit import cues as _cues
from quizgen.kit import marks as _drawing
from quizgen.numerics.arrays import Floats, Ints
from quizgen.numerics.rounding import significant

STEM = (
    r"""
Soft-margin SVMs were trained on the same data, one with each of these kernels: the linear kernel
$\mathbf{x} \cdot \mathbf{x}'$, the polynomial kernel $(1 + \mathbf{x} \cdot \mathbf{x}')^p$ of degree
$p = 2${% if panels == 4 %} and of degree $p = 3${% endif %}, and the RBF kernel
"""
    + f"{RBF_KERNEL}."
)
SOLUTION = r"""
With a kernel of degree $p$, the decision function is a polynomial of degree $p$ at most, so a straight line crosses the
boundary at most $p$ times. The RBF kernel has no such limit. It can also imitate the simpler boundaries, so start with
the most intricate panel and eliminate. The test lines show the crossings.

{% for kernel, letter in letters.items() | reverse %}- **{{ letter }}: {{ kernel }}.** {{ reasons[kernel] }}
{% endfor %}
"""
LINEAR, QUADRATIC, CUBIC, RBF = "linear", "polynomial of degree 2", "polynomial of degree 3", "RBF"
KERNELS = {3: (LINEAR, QUADRATIC, RBF), 4: (LINEAR, QUADRATIC, CUBIC, RBF)}
REASONS = {
    LINEAR: "Its boundary is straight, and every other panel needs a more flexible kernel.",
    QUADRATIC: "Its boundary is a conic section. A line crosses it twice, which rules out the linear kernel.",
    CUBIC: "A line crosses its boundary three times, which rules out degrees 1 and 2.",
    RBF: "A line crosses its boundary more often than any of the other kernels allows.",
}
FAMILIES: tuple[datasets.Sampler, ...] = (curved_classes.bay, curved_classes.hook, curved_classes.patches)
CLEARANCE_MM = 2.0


def decision_values(kernel: str, points: Floats, labels: Ints, grid: contours.Grid) -> Floats:
    if kernel == RBF:
        width = significant(0.13 * kernels.typical_distance(points))
        return kernels.decision_on_grid(kernels.fit_svc(points, labels, 10, width), grid)
    degree = KERNELS[4].index(kernel) + 1
    model = SVC(kernel="poly", degree=degree, gamma=1, coef0=int(degree > 1), C=3, tol=1e-4).fit(points, labels)
    return contours.evaluate(model.decision_function, grid)


def transversal(panel: qg.Panel) -> Transversal:
    return most_crossings(_cues.on_paper(panel), CLEARANCE_MM)


def crossing_line(panel: qg.Panel) -> qg.Lines:
    _, normal, offset = transversal(panel)
    view = panel.view
    line = contours.straight(normal * view.scale, float(normal @ view.mm((0, 0))) - offset, view.grid(2))
    return qg.Lines(line, "accent", legend="test line", reveal=True)


@qg.question_type(
    "svm.kernel-type",
    title="SVMs by their kernel",
    stem=STEM,
    solution=SOLUTION,
    hint="How often can a straight line cross the curve on which a polynomial of degree $p$ is zero?",
    difficulty="easy",
)
def kernel_type(draw: qg.Draw, *, ask: Literal["match", "pick"], panels: Literal[3, 4] = 3) -> qg.Draft:
    letters = dict(zip(KERNELS[panels], draw.shuffled("ABCD"[:panels]), strict=True))
    family, wanted, described = draw.key(FAMILIES), draw.key(KERNELS[panels][1:]), draw.key([RBF, "polynomial"])
    points, labels = family(draw.rng, 66)
    points = np.round(points / 2.5, 3)  # near unit size, where the polynomial kernels train quickly
    view = qg.View.around(points, pad=0.1)
    data, drawn = _drawing.classes(points, labels, _drawing.SIGNED_CLASSES), []
    for kernel in sorted(letters, key=letters.__getitem__):
        grid = view.grid({LINEAR: 2, RBF: 80}.get(kernel, 45))
        panel = qg.Panel(view, [*data, *_drawing.decision_regions(grid, decision_values(kernel, points, labels, grid))])
        qg.require(panel.paths(), "a model predicts one class everywhere")
        working = [] if kernel == LINEAR else [crossing_line(panel)]
        drawn.append(qg.Panel(view, [*panel.marks, *working], letters[kernel], note=kernel))

    if ask == "match":
        first = qg.matching("Which panel belongs to each kernel?", letters)
    else:
        options = {letter: f"Its kernel is {kernel}." * (kernel != wanted) for kernel, letter in letters.items()}
        first = qg.choice("Which panel belongs to this kernel: **{{ wanted }}**?", options, letters[wanted])
    second = two_claims(
        f"What holds for the {described} kernel and its decision function $f$?",
        Claim.either(
            "The feature space has %s dimension",
            ("infinite", "finite"),
            described == RBF,
            "A polynomial kernel expands into finitely many monomials; the exponential's series never ends.",
        ),
        Claim.either(
            "far from the data $f$ %s",
            ("tends to a constant", "can grow without limit"),
            described == RBF,
            "With distance, RBF kernel values die out and leave the offset $b$, whereas polynomial ones grow.",
        ),
    )
    return qg.Draft(
        [first, second],
        qg.Figure(drawn, "The decision regions of SVMs with different kernels on one dataset with two classes."),
        given={"wanted": wanted} if ask == "pick" else {},
        work={"letters": letters, "reasons": REASONS},
    )


@kernel_type.verifier
def by_counting_crossings(shown: qg.Shown) -> list[qg.Seen | None]:
    counts = {letter: transversal(panel).crossings for letter, panel in shown.panels.items()}
    found = dict(zip(KERNELS[shown["panels"]], sorted(counts, key=counts.__getitem__), strict=True))
    # Each panel must need more than the next simpler kernel can give; then only one matching is possible.
    margins = [
        qg.Margin(f"crossings, {kernel}", counts[letter], max(degree, 4) if kernel == RBF else degree)
        for degree, (kernel, letter) in enumerate(found.items(), start=1)
    ]
    return [qg.Seen(found if shown["ask"] == "match" else found[shown["wanted"]], *margins), None]
