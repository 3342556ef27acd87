from functools import cache
from itertools import product
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Ints, classifiers

from . import _in_the_plane, _models, _on_a_line

TEXT = qg.Messages(
    title="Linear separability",
    stem="The table gives four Boolean functions of the inputs $x_1$, $x_2$ and $x_3$. {{ table | table }}",
    hint="Which boundaries can the model form? Look for a few samples that none of them can divide.",
    ask="Which of the functions can a single perceptron with a bias represent?",
    method="""The weight of an input has one sign. So switching that input on can only ever raise the output, or only ever lower
        it, whatever the other inputs are. Look for an input that does both, as in XOR.""",
    fits="It is 1 exactly where ${{ weights | linear(['x_1', 'x_2', 'x_3', '']) }} > 0$.",
    fails="""Switching on $x_{{ input }}$ raises it at ${{ raises | vec }}$, but lowers it at ${{ lowers | vec }}$.""",
)
CORNERS = np.array(list(product([0, 1], repeat=3)))
NAMES = "ABCD"


def effects(outputs: Ints) -> Ints:
    """The change of the output when an input is switched on, indexed [input, corner at which it is off]."""
    return np.array([np.diff(outputs.reshape(2, 2, 2), axis=axis).ravel() for axis in range(3)])


@cache
def threshold_functions() -> dict[tuple[int, ...], tuple[float, ...]]:
    """Each with its smallest weights and bias. Three inputs need no weight beyond 2."""
    candidates = product(*[range(-2, 3)] * 3, np.arange(-4.5, 5))
    largest_first = sorted(candidates, key=lambda each: np.abs(each).sum(), reverse=True)
    return {tuple((CORNERS @ each[:3] + each[3] > 0).astype(int).tolist()): each for each in largest_first}


@cache
def functions(are_separable: bool) -> list[tuple[int, ...]]:
    """Those that depend on every input, with three to five ones, so that counting ones tells nothing."""
    balanced = (each for each in product([0, 1], repeat=len(CORNERS)) if 3 <= sum(each) <= 5)
    proper = (each for each in balanced if effects(np.array(each)).any(axis=1).all())
    return [each for each in proper if (each in threshold_functions()) == are_separable]


def reason(outputs: tuple[int, ...]) -> qg.Message:
    if outputs in threshold_functions():
        return qg.sentences(TEXT.fits(weights=threshold_functions()[outputs]))
    changes = effects(np.array(outputs))
    axis = int(np.ptp(changes, axis=1).argmax())
    off = CORNERS[CORNERS[:, axis] == 0]
    raises = off[changes[axis].argmax()]
    lowers = off[changes[axis].argmin()]
    return qg.sentences(TEXT.fails(input=axis + 1, raises=raises, lowers=lowers))


def boolean(draw: qg.Draw) -> qg.Draft:
    key = draw.shuffled(NAMES)[: draw.per_entry([1, 2])]
    chosen = {name: draw.pick(functions(name in key)) for name in NAMES}
    qg.require(len(set(chosen.values())) == len(NAMES), "two functions are the same")
    options = {name: reason(outputs) for name, outputs in chosen.items()}
    part = qg.multiple(TEXT.ask, options, key, explain=TEXT.method, points=2, check=by_linear_programs)
    table = [["$x_1$", "$x_2$", "$x_3$", *NAMES], *np.column_stack([CORNERS, *chosen.values()]).tolist()]
    return qg.Draft([part], given={"table": table})


def by_linear_programs(shown: qg.Shown) -> qg.Computed:
    rows = np.array(shown["table"][1:])
    outputs = dict(zip(shown["table"][0][3:], rows[:, 3:].T, strict=True))
    return qg.Computed([name for name, labels in outputs.items() if classifiers.separable(rows[:, :3], labels)])


@qg.question_type("linear.separable", TEXT, style="concept", minutes=4, deep=["models", "features", "boolean"])
def separable(draw: qg.Draw, *, ask: Literal["models", "errors", "features", "boolean"]) -> qg.Draft:
    forms = {
        "models": _models.draft,
        "errors": _in_the_plane.least_errors,
        "features": _on_a_line.draft,
        "boolean": boolean,
    }
    return forms[ask](draw)
