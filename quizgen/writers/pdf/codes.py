"""Squares of black and white modules: QR codes and corner marks."""

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from quizgen.render.boxes import Box
from quizgen.render.drawing import Pen, Shape, rectangle

_SOLID = Pen(fill="#000000")


def qr_modules(text: str, sturdy: bool) -> NDArray[np.bool_]:
    """A code that is not `sturdy` has less to correct errors with, and so has fewer and larger modules."""
    from reportlab.graphics.barcode import qrencoder

    levels = qrencoder.QRErrorCorrectLevel
    code = qrencoder.QRCode(None, levels.Q if sturdy else levels.M)
    code.addData(text)
    code.make()
    return np.array(code.modules, dtype=bool)


def square_of(black: NDArray[np.bool_], side: float) -> Box:
    size = side / len(black)
    runs = []
    for number, modules in enumerate(black, start=1):
        edges = np.flatnonzero(np.diff(modules, prepend=False, append=False)).tolist()
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            runs.append(rectangle(start * size, side - number * size, (end - start) * size, size))
    return Box(side, side, items=[Shape(Path.make_compound_path(*runs), _SOLID)])
