import zipfile
from functools import cache
from io import BytesIO

import attrs
from lxml import etree
from support import EVERY_KIND, exam_of

import quizgen as qg
from quizgen.model.answers import Open
from quizgen.model.question import Part, Question
from quizgen.writers.lms.pools import Pool, variant_of

ESSAY = Question("fixed", "Own", "Discuss.", (Part("", Open(4), 2, basis="instructor"),))
HOSTILE = "<b>&=1+1 ]]> {1:SA:=x}"


def alone(kind, **changes):
    """The part of that kind as a question of its own, with any changes to its answer."""
    (part,) = (part for part in EVERY_KIND.parts if part.answer.kind == kind)
    return attrs.evolve(EVERY_KIND, parts=(attrs.evolve(part, answer=attrs.evolve(part.answer, **changes)),))


@cache
def with_figure():
    return qg.generate("svm.order-c", seed=1)


def export(writer, *questions, copies=1, **sheet):
    exam, _ = exam_of(*questions, **sheet)
    variants = [variant_of(question, "") for question in questions]
    pools = [
        Pool(f"{n:02} {v.question.type}", tuple(attrs.evolve(v, name=f"V{copy}") for copy in range(copies)))
        for n, v in enumerate(variants, start=1)
    ]
    return dict(writer(exam, pools))


def unzipped(archive):
    with zipfile.ZipFile(BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def without_namespaces(xml):
    root = etree.fromstring(xml)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    etree.cleanup_namespaces(root)
    return root


def note(files):
    return " ".join(next(data for name, data in files.items() if name.endswith("notes.txt")).decode().split())
