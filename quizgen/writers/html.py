"""Self-contained web pages: the self-marking quiz, the gallery, and a question in a notebook."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

import attrs
import jinja2
from markupsafe import Markup

from quizgen.model.answers import Answer, Lettered, Numeric, Open, Table, addressed
from quizgen.model.exam import Exam, Paper
from quizgen.model.expressions import Term, parsed
from quizgen.model.labels import Labels, fill
from quizgen.model.question import Question
from quizgen.model.scoring import Scoring
from quizgen.model.serial import digest, to_plain
from quizgen.model.topics import by_area
from quizgen.render import markdown
from quizgen.render.alt_text import describe_panel
from quizgen.render.drawing import Drawing
from quizgen.render.images import width_on_screen
from quizgen.render.legend import legend_entries
from quizgen.render.panels import draw_panel
from quizgen.render.to_svg import to_svg
from quizgen.writers import screen_figures
from quizgen.writers.explain import in_tex, rubric_lines, slip_heading, stated_key

# What a page needs to take, keep and mark answers, in the order of loading.
PLAYER_SCRIPTS = (
    "scoring.js",
    "following.js",
    "store.js",
    "controls.js",
    "wide.js",
    "taps.js",
    "sketching.js",
    "player.js",
)

_FORMULA_AND_STOP = re.compile(r"<math(?:(?!</math>).)*</math>[,.;:?)]+")
_FORMULA_HEADER = re.compile(r"<th[^>]*>(<math(?:(?!</math>).)*</math>)(?=</th>)")


def quiz_html(exam: Exam, paper: Paper) -> bytes:
    settings = {"scoring": to_plain(exam.sheet.scoring), "labels": to_plain(exam.sheet.labels)}
    # Names the answers in the browser, so that no other quiz, and no rebuilt one with other questions, finds them.
    quiz_id = digest(paper.code, [check_of(question) for question in paper.questions]).hex()[:16]
    values = {"exam": exam, "paper": paper, "labels": exam.sheet.labels, "settings": settings, "quiz_id": quiz_id}
    return render("quiz.html", exam.assets, scripts=[*PLAYER_SCRIPTS, "quiz.js"], **values).encode()


def gallery_html(variants: Mapping[str, Sequence[Question]]) -> bytes:
    return render("gallery.html", {}, variants=variants, areas=by_area(variants), labels=Labels()).encode()


def notebook_view(question: Question) -> str:
    return render("notebook.html", {}, question=question, labels=Labels())


def check_of(question: Question) -> str:
    """Changes with what the question shows or its key, and not with its solution."""
    asked: list[object] = []
    for part in question.parts:
        answer = part.answer
        options = [option.text for option in answer.options] if isinstance(answer, Lettered) else []
        asked.append([part.prompt, options, getattr(answer, "prompts", ()), answer.spelling()])
    figure = question.figure.unsolved() if question.figure else None
    return digest(question.stem, asked, figure).hex()[:8]


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def marking_data(answer: Answer, index: int = 0) -> dict[str, Any]:
    """What scoring.js needs to mark a response to the part with this index."""
    numbers = [_number_data(address, number) for address, number in addressed(index, answer).items()]
    if isinstance(answer, Lettered):
        return {"kind": answer.kind, "key": answer.key, "letters": answer.letters, "whole": answer.whole}
    if isinstance(answer, Table):
        return {"kind": answer.kind, "cells": numbers}
    if isinstance(answer, Open):
        return {"kind": answer.kind, "hasRubric": bool(answer.rubric)}
    return numbers[0]


def _number_data(address: str, number: Numeric) -> dict[str, Any]:
    data = attrs.asdict(number, filter=attrs.filters.include("value", "tolerance", "decimals", "unit", "decimal_mark"))
    data |= {"kind": number.kind, "address": address, "slips": [slip.value for slip in number.slips]}
    if number.follows:
        formula = parsed(number.follows)
        data["follows"] = formula.value({name: Term.named(name) for name in formula.names}).tree
    return data


def render(template: str | jinja2.Template, assets: Mapping[str, bytes], **values: Any) -> str:
    def image_url(name: str) -> str:
        return data_url(assets[name], "image/png")

    def picture(name: str) -> markdown.ImageSource:
        return image_url(name), width_on_screen(assets[name])

    def block(text: str) -> Markup:
        return _polished(markdown.to_html(text, picture))

    def inline(text: str) -> Markup:
        return _polished(markdown.to_html(text, picture, inline=markdown.is_one_line(text)))

    return _environment().get_template(template).render(values, block=block, inline=inline, image_url=image_url)


def template_in(file: Traversable) -> jinja2.Template:
    """Another package's template, which may import the macros here."""
    return _environment().from_string(file.read_text(encoding="utf-8"))


def _polished(html: str) -> Markup:
    """Keep a comma with the formula before it, and give each table header a name or make it a plain cell."""
    html = re.sub(r"<th([^>]*)></th>", r"<td\1></td>", html)
    html = _FORMULA_HEADER.sub(_with_spoken_name, html)
    return Markup(_FORMULA_AND_STOP.sub(r'<span class="unbroken">\g<0></span>', html))


def _with_spoken_name(header: re.Match[str]) -> str:
    name = re.sub("<[^>]*>", "", header[1])
    return f'{header[0]}<span class="spoken">{name}</span>'


def image_of(drawing: Drawing) -> dict[str, Any]:
    return {
        "url": data_url(to_svg(drawing).encode(), "image/svg+xml"),
        "width": round(drawing.width * screen_figures.PIXELS_PER_POINT) + 1,
        "height": round(drawing.height * screen_figures.PIXELS_PER_POINT) + 1,
    }


@cache
def _asset(name: str) -> Markup:
    content = (files("quizgen.writers") / "assets" / name).read_bytes()
    return Markup(data_url(content, "font/woff2") if name.endswith(".woff2") else content.decode())


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("quizgen.writers", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        asset=_asset,
        describe_panel=describe_panel,
        draw_panel=draw_panel,
        fill=fill,
        image=image_of,
        label_html=label_html,
        legend_entries=legend_entries,
        marking_data=marking_data,
        usual_scoring=Scoring(),
        plain=markdown.to_plain,
        rubric_lines=rubric_lines,
        screen=screen_figures,
        in_tex=in_tex,
        slip_heading=slip_heading,
        stated_key=stated_key,
        zip=zip,
    )
    return environment


def label_html(text: str) -> Markup:
    return Markup(markdown.to_html(markdown.of_label(text), inline=True))
