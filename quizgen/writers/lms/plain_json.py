"""The documented JSON export. Unlike the record, it is meant for other programs to read."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import attrs

from quizgen.model.answers import Answer, Lettered, Matching, Numeric, Open, Ordering, Table
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.model.serial import to_json
from quizgen.writers.files import created
from quizgen.writers.lms.markup import is_sketch
from quizgen.writers.lms.pictures import FigurePngs
from quizgen.writers.lms.pools import Pool
from quizgen.writers.lms.variants import Variant

FORMAT = 1


def write_json(exam: Exam, pools: Sequence[Pool], folder: Path) -> None:
    sheet = exam.sheet
    images = {name: b64encode(data).decode() for name, data in exam.assets.items() if name != sheet.font}
    scoring = attrs.asdict(sheet.scoring) | {"follow_through": sheet.scoring.followed_share}
    fields = {"format": FORMAT, "title": sheet.title, "scoring": scoring, "images": images}
    listed = (
        _with_list(
            {"name": pool.name, "type": slot.type, "section": exam.sections[slot.section].title},
            "variants",
            ([to_json(_variant(variant))] for variant in pool),
        )
        for pool, slot in zip(pools, exam.slots, strict=True)
    )
    with created(folder / "questions.json") as file:
        file.writelines(_with_list(fields, "pools", listed))


def _with_list(fields: dict[str, Any], name: str, members: Iterable[Iterable[bytes]]) -> Iterator[bytes]:
    """An object that ends in a long list, piece by piece, with a line for each member."""
    yield to_json(fields | {name: []}).removesuffix(b"]}")
    for index, member in enumerate(members):
        yield b",\n" if index else b"\n"
        yield from member
    yield b"]}"


def _variant(variant: Variant) -> dict[str, Any]:
    question = variant.question
    return {
        "version": variant.name,
        "stem": question.stem,
        "figure": _picture(variant.figure),
        "parts": [_part(part, variant) for part in question.parts],
        "hint": question.hint,
        "solution": question.solution,
        "solution_figure": _picture(variant.solved or variant.figure),
    }


def _picture(picture: FigurePngs | None) -> dict[str, Any] | None:
    png = picture.whole if picture else None
    return {"png": b64encode(png.data).decode(), "alt": png.alt, "width": png.width} if png else None


def _part(part: Part, variant: Variant) -> dict[str, Any]:
    common: dict[str, Any] = {
        "prompt": part.prompt,
        "kind": part.answer.kind,
        "points": part.points,
        "key": part.answer.spelling(),
    }
    if is_sketch(part.answer):
        common |= {"figure": _picture(variant.sketch), "solution_figure": _picture(variant.solved_sketch)}
    return common | _details(part.answer) | {"explanation": part.explanation, "basis": part.basis}


def _details(answer: Answer) -> dict[str, Any]:
    if isinstance(answer, Open):
        rubric = {"rubric": list(map(attrs.asdict, answer.rubric))} if answer.rubric else {}
        return {"lines": answer.lines} | rubric
    if isinstance(answer, Table):
        cells = [{"key": cell.spelling()} | _details(cell) for cell in answer.cells]
        return {"rows": answer.rows, "columns": answer.columns, "symbol": answer.symbol, "cells": answer.in_rows(cells)}
    if isinstance(answer, Numeric):
        return _number_details(answer)
    return _option_details(answer)


def _number_details(answer: Numeric) -> dict[str, Any]:
    details: dict[str, Any] = {
        "tolerance": answer.tolerance,
        "decimals": answer.decimals,
        "symbol": answer.symbol,
        "unit": answer.unit,
        "slips": [{"value": slip.value, "why": slip.why} for slip in answer.slips],
    }
    if answer.follows:
        details["follows"] = answer.follows
    return details


def _option_details(answer: Lettered) -> dict[str, Any]:
    options = [
        {"letter": letter, "text": option.text, "why": option.why}
        for letter, option in zip(answer.letters, answer.options, strict=True)
    ]
    details: dict[str, Any] = {"options": options}
    if answer.whole:
        details["whole"] = True
    if isinstance(answer, Ordering):
        details["ends"] = answer.ends
    if isinstance(answer, Matching):
        details["items"] = answer.prompts
    return details
