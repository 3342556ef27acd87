"""How alike a question's panels look to someone who squints at them in grey."""

import attrs
import numpy as np
import PIL.Image
from scipy.ndimage import gaussian_filter
from scipy.spatial.distance import cdist

from quizgen.model.answers import Lettered
from quizgen.model.figure import Panel
from quizgen.model.question import Part, Question
from quizgen.numerics.arrays import Floats
from quizgen.render.drawing import MM, Drawing, Group
from quizgen.render.painter import paint_marks
from quizgen.render.to_png import pixels_of

_SIDE = 48
_DPI = 44  # two pixels to each that is kept, on a panel of 55 mm
# In kept pixels, each of which is about a millimetre.
BLURS = {"sharp": 1.0, "blurred": 3.0}


@attrs.frozen(eq=False)
class Likeness:
    """For each blur, the distances between all panels. An unlabelled panel has an empty label."""

    labels: tuple[str, ...]
    distances: dict[str, Floats]

    def shows(self, part: Part) -> bool:
        """Whether the part's options are these panels."""
        answer = part.answer
        return isinstance(answer, Lettered) and answer.bare and set(answer.letters) <= set(self.labels)


def likeness_of(question: Question) -> Likeness | None:
    if not question.figure:
        return None
    panels = question.figure.unsolved().panels
    likeness = Likeness(tuple(panel.label for panel in panels), {})
    if not any(map(likeness.shows, question.parts)):
        return None
    images = [_in_grey(panel) for panel in panels]
    for name, blur in BLURS.items():
        flat = [gaussian_filter(image, blur).ravel() for image in images]
        likeness.distances[name] = cdist(flat, flat)
    return likeness


def _in_grey(panel: Panel) -> Floats:
    size = panel.view.size[0] * MM, panel.view.size[1] * MM
    under, over = paint_marks(panel)
    pixels = pixels_of(Drawing(*size, [Group([*under, *over], clip=size)]), _DPI, margin=0)
    image = PIL.Image.fromarray(pixels).convert("L").resize((_SIDE, _SIDE), PIL.Image.Resampling.BOX)
    return np.asarray(image, dtype=float)
