"""Load the images and the font that an exam file names, and proofread the text that uses them."""

import hashlib
import struct
import warnings
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

import attrs
import PIL.Image
import PIL.ImageOps
from reportlab.pdfbase.ttfonts import TTFError

from quizgen.errors import QuizgenError, suggestion
from quizgen.exam import limits
from quizgen.render import markdown
from quizgen.render.fonts import Typeface
from quizgen.render.proof import check_text
from quizgen.render.prose import Setter

_LONGEST_SIDE = 2000
_PROOF_WIDTH = 480.0


@attrs.define
class Assets:
    """Paths are relative to `folder`. Images are kept as PNG under the name that the text uses."""

    folder: Path
    files: dict[str, bytes] = attrs.field(factory=dict)
    font: str = ""

    def load_font(self, name: str) -> None:
        content = self._read(name, limits.MAX_FONT_MB)
        self.font = f"font-{hashlib.sha256(content).hexdigest()[:12]}"
        self.files[self.font] = content
        try:
            Typeface.of(self.font, self.files)
        except (TTFError, struct.error, IndexError, KeyError) as error:
            raise QuizgenError(
                f"{name} cannot be embedded. Use a TrueType font (.ttf) that allows embedding."
            ) from error

    def load_image(self, name: str) -> None:
        if name in self.files:
            return
        content = self._read(unquote(name), limits.MAX_IMAGE_MB)
        try:
            with warnings.catch_warnings(action="error", category=PIL.Image.DecompressionBombWarning):
                opened = PIL.Image.open(BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
            image = PIL.ImageOps.exif_transpose(opened).convert("RGBA")
        except (PIL.Image.DecompressionBombWarning, PIL.Image.DecompressionBombError) as error:
            raise QuizgenError(f"{name} has too many pixels. Scale it down.") from error
        except (OSError, SyntaxError, ValueError) as error:
            raise QuizgenError(f"{name} cannot be read as an image. Save it as PNG or JPEG.") from error
        inches = image.width / max(96.0, float(opened.info.get("dpi", (96,))[0]))
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        on_white = PIL.Image.alpha_composite(PIL.Image.new("RGBA", image.size, "white"), image).convert("RGB")
        file = BytesIO()
        on_white.save(file, "PNG", dpi=(image.width / inches,) * 2)
        self.files[name] = file.getvalue()

    def proofread(self, text: str) -> str:
        """Load its images, then typeset it once, so that broken TeX or a missing letter shows up here."""
        for name in markdown.image_names(text):
            self.load_image(name)
        check_text(text)
        self.setter.lines(text, _PROOF_WIDTH)
        return text.strip()

    @property
    def setter(self) -> Setter:
        return Setter(Typeface.of(self.font, self.files), self.files)

    def _read(self, name: str, megabytes: int) -> bytes:
        if "://" in name or name.startswith("data:"):
            raise QuizgenError(f"{name[:60]} is not a file. Save a copy beside the exam file and give its name.")
        path = self.folder / name
        if not path.is_file():
            neighbours = [other.name for other in path.parent.glob("*.*")] if path.parent.is_dir() else []
            hint = suggestion(path.name, neighbours)
            hint = hint if hint.startswith("Did") else "Paths start from the exam file's folder."
            raise QuizgenError(f"there is no file {path}. {hint}")
        return limits.read_bytes(path, megabytes)
