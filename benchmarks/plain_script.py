"""The usual way to make kernel-width questions: pyplot and a PNG per question, with nothing verified."""

import sys
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from sklearn.datasets import make_moons
from sklearn.svm import SVC

WIDTHS = (0.1, 0.4, 2.0)


def figure_png(seed: int) -> BytesIO:
    points, labels = make_moons(64, noise=0.2, random_state=seed)
    xs, ys = np.meshgrid(np.linspace(-2, 3, 80), np.linspace(-2.25, 2.75, 80))
    figure, panels = plt.subplots(1, len(WIDTHS), figsize=(6.85, 2.5))
    for panel, letter, width in zip(panels, "ABC", WIDTHS, strict=True):
        model = SVC(C=10, gamma=1 / (2 * width**2)).fit(points, labels)
        values = model.decision_function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
        panel.contourf(xs, ys, values, levels=[-1e9, 0, 1e9], alpha=0.3)
        panel.scatter(*points.T, c=labels, s=8)
        panel.set_title(letter)
    figure.tight_layout()
    png = BytesIO()
    figure.savefig(png, dpi=200)
    plt.close(figure)
    png.seek(0)
    return png


def main(count: int, path: str) -> None:
    plt.switch_backend("agg")
    canvas = Canvas(path, A4)
    for number in range(count):
        top = 800 - 250 * (number % 3)
        canvas.drawString(50, top, f"{number + 1}. Which panel has the largest kernel width?")
        canvas.drawImage(ImageReader(figure_png(number)), 50, top - 190, 493, 180)
        if number % 3 == 2:
            canvas.showPage()
    canvas.save()


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
