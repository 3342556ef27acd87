"""Load the images and the font that an exam file names, and proofread the text that uses them."""

import hashlib
import struct
from pathlib import Path
from urllib.parse import unquote

import attrs
from reportlab.pdfbase.ttfonts import TTFError

from quizgen.errors import QuizgenError, phrased, suggestion
from quizgen.exam import limits
from quizgen.exam.notices import log
from quizgen.render import markdown
from quizgen.render.fonts import Typeface
from quizgen.render.proof import check_text
from quizgen.render.prose import Setter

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
        from quizgen.exam.file import images  # most exams have none, and its libraries are slow to load

        file_name = unquote(name)
        self.files[name] = images.stored_png(file_name, self._read(file_name, limits.MAX_IMAGE_MB))
        if images.is_blank(self.files[name]):
            log.warning("%s is blank on white paper. If it is white on a clear ground, give it a dark one.", file_name)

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
            if not hint.startswith("Did"):
                hint = phrased(
                    "Paths start from the exam file's folder.",
                    studio="Add the image again, or take it out of the text.",
                )
            raise QuizgenError(f"there is no file {path}. {hint}")
        return limits.read_bytes(path, megabytes)
