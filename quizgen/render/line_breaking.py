"""Break words into lines.

reportlab's Paragraph treats a formula as a word of its own, so a comma after it can open the next line,
and it takes markup, which users' text must never become. Hence this small line breaker.
"""

from collections.abc import Iterator, Sequence

import attrs

from quizgen.render.boxes import Box, Words
from quizgen.render.fonts import font

# In ems.
_ASCENT = 0.92
_DESCENT = 0.36
SPACE = 0.25

Word = list[Words | Box]


def break_lines(words: Sequence[Word], size: float, width: float) -> list[Box]:
    lines: list[list[Word]] = []
    used = width
    for word in (piece for whole in words if whole for piece in _fitting(whole, width)):
        needed = word_width(word)
        if not lines or used + SPACE * size + needed > width:
            lines.append([])
            used = -SPACE * size
        lines[-1].append(word)
        used += SPACE * size + needed
    return [_line(line, size).shrunk_to(width) for line in lines]


def _line(words: Sequence[Word], size: float) -> Box:
    boxes = [piece for word in words for piece in word if isinstance(piece, Box)]
    ascent = max([_ASCENT * size, *(box.first_baseline + 1 for box in boxes)])
    descent = max([_DESCENT * size, *(box.height - box.first_baseline + 1 for box in boxes)])
    runs: list[Words] = []
    children = []
    x = 0.0
    previous = None  # the font and size of the run that a further piece can join
    for word in words:
        for index, piece in enumerate(word):
            gap = " " if index == 0 and x else ""
            if isinstance(piece, Words) and previous == (piece.font, piece.size):
                runs[-1] = attrs.evolve(runs[-1], text=runs[-1].text + gap + piece.text)
                x += font(piece.font).stringWidth(gap, piece.size)
            else:
                x += SPACE * size * len(gap)
                if isinstance(piece, Words):
                    runs.append(Words(piece.text, piece.font, piece.size, piece.colour, x, descent))
                else:
                    children.append((x, ascent - piece.first_baseline, piece))
            previous = (piece.font, piece.size) if isinstance(piece, Words) else None
            x += _width(piece)
    return Box(x, ascent + descent, children, words=runs, baseline=ascent)


def word_width(word: Word) -> float:
    return sum(map(_width, word))


def _width(piece: Words | Box) -> float:
    return piece.width if isinstance(piece, Box) else font(piece.font).stringWidth(piece.text, piece.size)


def _fitting(word: Word, width: float) -> Iterator[Word]:
    """The word, cut into pieces if it is text too long for a line, as in scripts without spaces."""
    if word_width(word) <= width or any(isinstance(piece, Box) for piece in word):
        yield word
        return
    line: Word = []
    used = 0.0
    runs = [piece for piece in word if isinstance(piece, Words)]
    letters = (attrs.evolve(run, text=character) for run in runs for character in run.text)
    for letter in letters:
        if line and used + _width(letter) > width:
            yield line
            line = []
            used = 0.0
        line.append(letter)
        used += _width(letter)
    yield line
