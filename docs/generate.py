"""Rewrite the docs that come from the product: the catalogue page and the README's picture."""

import json
from itertools import groupby
from pathlib import Path

import pypdfium2

import quizgen
from quizgen.engine import registry
from quizgen.exam.previews import preview

DOCS = Path(__file__).parent
INTRODUCTION = """# Catalogue

<!-- Written by docs/generate.py from the registry. -->

`quizgen show TYPE` previews a type and `quizgen gallery` shows them all. A default value is in bold; an option without
one is drawn once per exam. Every type also takes `numeric_as_choice`. Difficulties and minutes are model-labelled.
"""


def catalogue_page() -> str:
    lines = [INTRODUCTION]
    for topic, types in groupby(registry.load().types.values(), key=lambda found: found.topic):
        lines += [f"## {topic}", "", "| Type | Asks about | Style | Options |", "|---|---|---|---|"]
        for found in types:
            style = [found.style, found.difficulty, f"{found.minutes:g} min", *["text only"] * found.text_only]
            options = []
            for name, option in found.options.items():
                values = {json.dumps(value).strip('"'): value == option.default for value in option.values}
                options.append(
                    f"`{name}`: " + ", ".join(f"**{text}**" if bold else text for text, bold in values.items())
                )
            lines.append(f"| `{found.id}` | {found.title} | {', '.join(style)} | {'<br>'.join(options)} |")
        lines.append("")
    return "\n".join(lines)


def write_picture() -> None:
    with pypdfium2.PdfDocument(preview(quizgen.generate("svm.kernel-width", seed=4, ask="largest"), "pdf")) as pdf:
        pdf[0].render(scale=2, crop=(42, 372, 42, 186)).to_pil().save(DOCS / "question.png", optimize=True)


if __name__ == "__main__":
    (DOCS / "catalogue.md").write_text(catalogue_page(), encoding="utf-8")
    write_picture()
