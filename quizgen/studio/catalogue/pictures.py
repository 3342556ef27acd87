"""The picture that stands for a type: a panel of its solved figure, or else its table or its formulas.

Those of the built-in types are drawn by docs/generate.py, since drawing them all takes a minute.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from pathlib import Path

import attrs
import pypdfium2
from PIL import Image, ImageOps
from reportlab.pdfgen.canvas import Canvas

from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import single_job
from quizgen.model.question import Question
from quizgen.practice.pictures import best_panel
from quizgen.render import markdown
from quizgen.render.boxes import column
from quizgen.render.panels import draw_panel
from quizgen.render.prose import Setter
from quizgen.render.to_png import pixels_of

TILES = Path(__file__).with_name("tiles")
_SIZE = 400, 260  # twice that on the screen
_DPI = 260
_TEXT_WIDTH = 150.0
_MARGIN = 10
_TEXT_SCALE = 3.4
_TABLE = re.compile(r"(?:^\|.*\n?){3,6}", re.MULTILINE)
_CELL = re.compile(r"\|((?:\$[^$]*\$|[^|$])*)(?=\|)")
_MOST_COLUMNS = 5
_BRACKETS = ("{", "}"), (r"\begin", r"\end"), (r"\left", r"\right")
_FORMULAS_SHOWN = 2
_FORMULA_LENGTHS = range(16, 140)
_MOST_DIGITS_IF_GENERAL = 3  # exponents and indices
_EXCERPT_WORDS = 24


def shipped(type_id: str) -> Path:
    return TILES / f"{type_id}.webp"


@lru_cache(maxsize=256)
def picture_of(question_type: QuestionType) -> bytes:
    questions = []
    for question in _one_of_each_form(question_type):
        questions.append(question)
        if question.figure or (question_type.text_only and _formulas(questions)):
            break
    if figure := questions[-1].figure:
        panel = attrs.evolve(best_panel(figure.panels), note="")
        image = Image.fromarray(pixels_of(draw_panel(panel), _DPI))
    else:
        image = _typeset(_table(questions[0]) or _formulas(questions) or _excerpt(questions[0]))
    return _as_tile(image)


def _as_tile(image: Image.Image) -> bytes:
    """Without its white margins, and in the middle."""
    image = image.convert("RGB")
    image = image.crop(ImageOps.invert(image).getbbox())
    image.thumbnail(_SIZE, Image.Resampling.LANCZOS)
    tile = Image.new("RGB", _SIZE, "white")
    tile.paste(image, ((tile.width - image.width) // 2, (tile.height - image.height) // 2))
    file = BytesIO()
    tile.save(file, "WEBP", quality=60, method=6)
    return file.getvalue()


def _one_of_each_form(question_type: QuestionType) -> Iterator[Question]:
    form = question_type.options.get("ask")
    for options in [{"ask": value} for value in form.values] if form else [{}]:
        yield single_job(question_type, 1, options).run()


def _table(question: Question) -> str:
    """Its top left corner."""
    found = _TABLE.search(question.stem)
    rows = [_CELL.findall(row)[:_MOST_COLUMNS] for row in found[0].splitlines()] if found else []
    return "\n".join(f"|{'|'.join(cells)}|" for cells in rows)


def _formulas(questions: list[Question]) -> str:
    """General ones say more about a type than one variant's numbers."""
    texts = [text for question in questions for text in (question.stem, question.hint, question.solution)]
    pieces = [piece for text in texts for tex, _ in markdown.formulas(text) for piece in tex.split(r"\qquad")]
    formulas = dict.fromkeys(piece.strip(" ,.\n") for piece in pieces if _is_whole(piece))
    equations = [tex for tex in formulas if "=" in tex and len(tex) in _FORMULA_LENGTHS]
    equations.sort(key=lambda tex: len(re.findall(r"\d", tex)) > _MOST_DIGITS_IF_GENERAL)
    return "\n\n".join(f"$${tex}$$" for tex in equations[:_FORMULAS_SHOWN])


def _is_whole(tex: str) -> bool:
    return all(tex.count(opening) == tex.count(closing) for opening, closing in _BRACKETS)


def _excerpt(question: Question) -> str:
    words = markdown.to_plain(question.stem or question.parts[0].prompt).partition("\n")[0].split()
    return markdown.escape(" ".join(words[:_EXCERPT_WORDS]) + " …")


def _typeset(text: str) -> Image.Image:
    width = _TEXT_WIDTH if text.endswith("…") else 4 * _TEXT_WIDTH  # so that no table or formula is broken
    box = column(Setter().lines(text, width))
    file = BytesIO()
    canvas = Canvas(file, (width + 2 * _MARGIN, box.height + 2 * _MARGIN))
    box.draw(canvas, _MARGIN, box.height + _MARGIN)
    canvas.save()
    document = pypdfium2.PdfDocument(file.getvalue())
    image: Image.Image = document[0].render(scale=_TEXT_SCALE).to_pil().copy()
    document.close()
    return image
