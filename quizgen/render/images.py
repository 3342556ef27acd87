"""The size at which an instructor's stored image is shown."""

from io import BytesIO

import PIL.Image

SCREEN_DPI = 96.0
_WIDEST_ON_SCREEN = 660  # CSS pixels, which is the width of the text on paper


def size_in_points(png: bytes) -> tuple[float, float]:
    image = PIL.Image.open(BytesIO(png))
    scale = 72 / max(SCREEN_DPI, float(image.info.get("dpi", (SCREEN_DPI,))[0]))
    return image.width * scale, image.height * scale


def width_on_screen(png: bytes) -> int:
    width, _ = size_in_points(png)
    return min(_WIDEST_ON_SCREEN, max(1, round(width * SCREEN_DPI / 72)))
