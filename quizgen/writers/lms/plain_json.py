"""The documented JSON export. Unlike the record, it is meant for other programs to read."""

import json
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import attrs

from quizgen.model.answers import Answer, Lettered, Matching, Numeric, Open, Ordering
from quizgen.model.exam import Exam
from quizgen.model.question import Part
from quizgen.writers.files import File
from quizgen.writers.lms.pools import Png, Pool, Variant

FORMAT = 1


def json_files(exam: Exam, pools: Sequence[Pool]) -> list[File]:
    sheet = exam.sheet
    document = {
        "format": FORMAT,
        "title": sheet.title,
        "scoring": attrs.asdict(sheet.scoring),
        "images": {name: b64encode(data).decode() for name, data in exam.assets.items() if name != sheet.font},
        "pools": [
            {
                "name": pool.name,
                "type": slot.type,
                "section": exam.sections[slot.section].title,
                "variants": list(map(_variant, pool.variants)),
            }
            for pool, slot in zip(pools, exam.slots, strict=True)
        ],
    }
    return [("questions.json", json.dumps(document, ensure_ascii=False, indent=1).encode())]


def _variant(variant: Variant) -> dict[str, Any]:
    question = variant.question
    return {
        "version": variant.name,
        "stem": question.stem,
        "figure": _picture(variant.figure),
        "parts": list(map(_part, question.parts)),
        "hint": question.hint,
        "solution": question.solution,
        "solution_figure": _picture(variant.solved or variant.figure),
    }


def _picture(png: Png | None) -> dict[str, Any] | None:
    return {"png": b64encode(png.data).decode(), "alt": png.alt, "width": png.width} if png else None


def _part(part: Part) -> dict[str, Any]:
    common = {"prompt": part.prompt, "kind": part.answer.kind, "points": part.points, "key": part.answer.spelling()}
    return common | _details(part.answer) | {"explanation": part.explanation, "basis": part.basis}


def _details(answer: Answer) -> dict[str, Any]:
    if isinstance(answer, Open):
        return {"lines": answer.lines}
    if isinstance(answer, Numeric):
        names = ("tolerance", "decimals", "symbol", "unit")
        return {name: getattr(answer, name) for name in names} | {
            "slips": [attrs.asdict(slip) for slip in answer.slips]
        }
    lettered: Lettered = answer
    details: dict[str, Any] = {
        "options": [{"letter": letter, **attrs.asdict(lettered.option(letter))} for letter in lettered.letters]
    }
    if isinstance(answer, Ordering):
        details["ends"] = answer.ends
    if isinstance(answer, Matching):
        details["items"] = answer.prompts
    return details
