"""Points and centres in TeX, in one dimension or two."""

import numpy as np

import quizgen as qg
from quizgen.numerics.arrays import Floats


def written(position: Floats) -> str:
    return qg.text("{{ x | vec if x | length > 1 else x[0] }}", x=np.round(position, 2))


def named_centres(centres: Floats) -> list[str]:
    return [rf"$\boldsymbol{{\mu}}_{k} = {written(centre)}$" for k, centre in enumerate(centres, start=1)]
