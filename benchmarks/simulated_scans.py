"""Simulated students who fill in answer sheets, and simulated scanners and phones that spoil them."""

from io import BytesIO
from string import digits

import attrs
import cv2
import numpy as np
import pypdfium2
from PIL import Image

from quizgen.model.answer_sheet import BOX, STUDENT, WIDTH, Field
from quizgen.model.answers import Choice, Multiple, Numeric, Ordering
from quizgen.render.drawing import MM
from quizgen.writers.pdf.document import TOP

SCALE = 10  # pixels to the millimetre on the simulated paper
ACCIDENTS = ("faint", "erased", "doubled", "changed")


@attrs.define
class Hand:
    """One student's way of marking, and the sheet that they mark."""

    rng: np.random.Generator
    paper: np.ndarray
    style: str
    darkness: float
    thickness: float

    @classmethod
    def over(cls, pdf, page, rng):
        with pypdfium2.PdfDocument(pdf) as document:
            image = document[page % len(document)].render(scale=SCALE / MM, grayscale=True).to_pil()
            paper = np.array(image).astype(np.float32) / 255
        darkness = rng.uniform(0.42, 0.65) if rng.random() < 0.5 else rng.uniform(0.7, 0.92)  # pencil or pen
        return cls(rng, paper, rng.choice(["tick", "cross", "fill"]), darkness, rng.uniform(0.3, 0.55))

    def stroke(self, paths, x, y, strength=1.0, blur=0.7):
        """`paths` are in millimetres around the place (x, y) on the sheet."""
        reach, layer = 8 * SCALE, np.zeros((16 * SCALE, 16 * SCALE), np.uint8)
        for path in paths:
            points = np.round(np.asarray(path) * SCALE + reach).astype(np.int32)
            cv2.polylines(layer, [points], False, 255, round(self.thickness * SCALE))
        grain = 1 - self.rng.random(layer.shape) * (0.35 if self.darkness < 0.7 else 0.1)
        ink = cv2.GaussianBlur(layer / 255 * grain / grain.mean(), (0, 0), blur) * self.darkness * strength
        left = round((self.paper.shape[1] - WIDTH * SCALE) / 2 + x * SCALE) - reach
        top = round((TOP / MM + y) * SCALE) - reach
        self.paper[top : top + 2 * reach, left : left + 2 * reach] *= 1 - np.clip(ink, 0, 1)

    def mark(self, box, strength=1.0, blur=0.7):
        zigzag = [[(1 - 2 * (turn % 2), height) for turn, height in enumerate(np.linspace(-1, 1, 16))]]
        paths = {
            "tick": [[(-0.8, 0), (-0.25, 0.75), (1.1, -1.1)]],
            "cross": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
            "fill": zigzag,
        }[self.style]
        size, offset = self.rng.uniform(1.4, 2.1), self.rng.normal(0, 0.22, 2)
        shaky = [np.array(path) * size + offset + self.rng.normal(0, 0.13, (len(path), 2)) for path in paths]
        self.stroke(shaky, box.x + BOX / 2, box.y + BOX / 2, strength * self.rng.uniform(0.88, 1.08), blur)

    def enter(self, field: Field, response: str, accident: str = ""):
        """Marks `response`, which is still what the student means after any accident."""
        boxes = {(line.group, v): box for line in field.lines for v, box in zip(line.values, line.boxes(), strict=True)}
        meant = marks_for(field, response)
        others = [place for place in boxes if place not in meant]
        other = boxes[others[self.rng.integers(len(others))]]
        if accident == "changed":
            self.mark(other)
            scrawl = np.column_stack([np.linspace(-2, 2, 6), self.rng.uniform(-2, 2, 6)])
            self.stroke([scrawl], field.change.x + 7, field.change.y + 3.6)
            return
        for index, place in enumerate(meant):
            self.mark(boxes[place], self.rng.uniform(0.35, 0.6) if accident == "faint" and not index else 1.0)
        if accident == "erased":
            self.mark(other, self.rng.uniform(0.1, 0.4), blur=2)
        if accident == "doubled" and meant and not isinstance(field.answer, Multiple) and meant[-1][0] >= 0:
            self.mark(boxes[next(place for place in others if place[0] == meant[-1][0])])


def marks_for(field: Field, response: str) -> list[tuple[int, str]]:
    if response == "-":
        return []
    if isinstance(field.answer, Choice | Multiple):
        return [(0, letter) for letter in response]
    if not isinstance(field.answer, Numeric):
        return list(enumerate(response))
    rows = response.lstrip("-").replace(".", "")
    first = max(line.group for line in field.lines) + 1 - len(rows)
    return [(-1, "-")] * response.startswith("-") + list(enumerate(rows, start=first))


def random_response(field: Field, rng: np.random.Generator) -> str:
    answer = field.answer
    if field.name == STUDENT:
        return "".join(rng.choice(list(digits), len(field.lines)))
    if rng.random() < 0.06:
        return "-"
    if isinstance(answer, Numeric):
        return answer.format(rng.normal(0, rng.choice([1, 10, 100])))
    letters = list(answer.letters)
    if isinstance(answer, Multiple):
        return "".join(sorted(rng.choice(letters, rng.integers(1, len(letters)), replace=False)))
    return "".join(rng.choice(letters, len(answer.key), replace=not isinstance(answer, Ordering)))


def scanned(paper: np.ndarray, rng: np.random.Generator) -> bytes:
    """A JPEG from a scanner or, one time in three, a phone."""
    is_photo, dpi = rng.random() < 1 / 3, rng.uniform(150, 300)
    height, width = paper.shape
    size = np.array([width, height]) * dpi / 25.4 / SCALE
    if dpi / 25.4 < SCALE:
        paper = cv2.GaussianBlur(paper, (0, 0), 0.4 * SCALE * 25.4 / dpi)
    angle = np.radians(rng.uniform(-10, 10) + 180 * (rng.random() < 0.25))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    corners = (
        (square - 0.5) * size * rng.choice([1, 0.94]) + is_photo * rng.uniform(-0.05, 0.05, (4, 2)) * size
    ) @ turn
    corners -= corners.min(axis=0) - 10
    homography = cv2.getPerspectiveTransform(np.float32(square * (width, height)), np.float32(corners))
    canvas = np.int32(corners.max(axis=0) + 10).tolist()
    image = cv2.warpPerspective(paper, homography, canvas, borderValue=rng.uniform(0.2, 0.6) if is_photo else 0.97)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.0 if is_photo else 0.7))
    x, y = np.meshgrid(np.linspace(-1, 1, 200), np.linspace(-1, 1, 200))
    light = rng.uniform(0.9, 1) - 0.03 * x * rng.uniform(-1, 1)
    if is_photo:
        direction = rng.uniform(0, 2 * np.pi)
        edge = (x * np.cos(direction) + y * np.sin(direction) - rng.uniform(-0.5, 0.5)) / rng.uniform(0.03, 0.3)
        light *= (1 - 0.12 * (x**2 + y**2)) * (1 - rng.uniform(0.2, 0.5) * (1 + np.tanh(edge)) / 2)
    image *= cv2.resize(np.float32(light), canvas) * 255
    image += rng.standard_normal(image.shape, np.float32) * rng.uniform(1, 4)
    file = BytesIO()
    Image.fromarray(np.uint8(np.clip(image, 0, 255))).save(file, "JPEG", quality=int(rng.integers(50, 91)))
    return file.getvalue()
