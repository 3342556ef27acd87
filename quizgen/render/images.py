"""An instructor's stored image, and the size at which it is shown."""

from collections.abc import Mapping
from io import BytesIO

import PIL.Image

from quizgen.errors import QuizgenError

SCREEN_DPI = 96.0
_WIDEST_ON_SCREEN = 660  # CSS pixels, which is the width of the text on paper


def stored_image(assets: Mapping[str, bytes], name: str) -> bytes:
    if name not in assets:
        raise QuizgenError(f"the image {name!r} is not part of the exam. Images belong in an exam file's own text.")
    return assets[name]


def size_in_points(png: bytes) -> tuple[float, float]:
    image = PIL.Image.open(BytesIO(png))
    scale = 72 / max(SCREEN_DPI, float(image.info.get("dpi", (SCREEN_DPI,))[0]))
    return image.width * scale, image.height * scale


def width_on_screen(png: bytes) -> int:
    width, _ = size_in_points(png)
    return min(_WIDEST_ON_SCREEN, max(1, round(width * SCREEN_DPI / 72)))
