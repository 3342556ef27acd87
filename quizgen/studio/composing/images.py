"""Take in an image for a logo or an own question."""

from itertools import count
from pathlib import Path

import flask
from werkzeug.utils import secure_filename

from quizgen.engine.lock import engine_lock
from quizgen.exam import limits
from quizgen.studio.problems import FieldError, at_field
from quizgen.studio.workspace import workspace

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp", ".svg", ".pdf")
_FOLDER = "images"
_LONGEST_NAME = 60


def uploaded_image(field: str) -> tuple[Path, bytes]:
    """The image in this field, once it has been read without trouble, and a path at which it replaces nothing."""
    from quizgen.exam.file.images import stored_png  # its libraries are slow to load

    flask.request.max_content_length = limits.MAX_IMAGE_MB * 1_000_000
    upload = flask.request.files.get(field)
    if not upload or not upload.filename:
        raise FieldError(field, "Choose an image.")
    given = Path(upload.filename)
    suffix = given.suffix.lower()
    if suffix not in SUFFIXES:
        raise FieldError(field, "Choose a PNG, JPEG, GIF, WebP, TIFF, BMP or SVG image, or a PDF of one page.")
    stem = secure_filename(given.stem[:_LONGEST_NAME]) or "image"
    content = upload.read()
    with at_field(field), engine_lock:
        stored_png(stem + suffix, content)
    names = (f"{stem}{suffix}" if number == 1 else f"{stem}-{number}{suffix}" for number in count(1))
    paths = (workspace().inside(f"{_FOLDER}/{name}") for name in names)
    return next(path for path in paths if not path.exists() or _holds(path, content)), content


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
