import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
from lxml import etree
from support import EVERY_KIND, contents, exam_of

import quizgen as qg
from quizgen.model.answers import Open
from quizgen.model.question import Part, Question
from quizgen.writers.lms.pools import empty_pools
from quizgen.writers.lms.variants import variant_of

ESSAY = Question("fixed", "Own", "Discuss.", (Part("", Open(4), 2, basis="instructor"),))
HOSTILE = "<b>&=1+1 ]]> {1:SA:=x}"


def alone(kind, **changes):
    """The part of that kind as a question of its own, with any changes to its answer."""
    (part,) = (part for part in EVERY_KIND.parts if part.answer.kind == kind)
    return attrs.evolve(EVERY_KIND, parts=(attrs.evolve(part, answer=attrs.evolve(part.answer, **changes)),))


@cache
def with_figure():
    return qg.generate("svm.slack", seed=1)


def export(writer, *questions, copies=1, **sheet):
    exam, _ = exam_of(*questions, **sheet)
    with TemporaryDirectory() as scratch, TemporaryDirectory() as folder:
        pools = empty_pools(exam, Path(scratch))
        for pool, question in zip(pools, questions, strict=True):
            variant = variant_of(question, "")
            for copy in range(copies):
                pool.add(attrs.evolve(variant, name=f"V{copy}"))
        writer(exam, pools, Path(folder))
        return contents(folder)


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
