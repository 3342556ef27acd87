import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
import PIL.Image
from lxml import etree
from support import EVERY_KIND, contents, exam_of

from quizgen.model.answers import Open
from quizgen.model.figure import Figure, Panel, View
from quizgen.model.marks import Points
from quizgen.model.question import Part, Question
from quizgen.writers.lms.plain_json import write_json
from quizgen.writers.lms.pools import empty_pools
from quizgen.writers.lms.variants import variant_of

ESSAY = Question("fixed", "Own", "Discuss.", (Part("", Open(4), 2, basis="instructor"),))
HOSTILE = "<b>&=1+1 ]]> {1:SA:=x}"


def _png():
    file = BytesIO()
    PIL.Image.new("L", (1, 1)).save(file, "PNG")
    return file.getvalue()


PIXEL = _png()


def alone(kind, **changes):
    """The part of that kind as a question of its own, with any changes to its answer."""
    (part,) = (part for part in EVERY_KIND.parts if part.answer.kind == kind)
    return attrs.evolve(EVERY_KIND, parts=(attrs.evolve(part, answer=attrs.evolve(part.answer, **changes)),))


def with_figure():
    """One panel with a legend, to which the solution adds a mark."""
    marks = [Points([(0.2, 0.3), (0.7, 0.6)], legend="training points"), Points([(0.2, 0.3)], "ring", reveal=True)]
    figure = Figure([Panel(View((0, 1), (0, 1)), marks)], "Two points in a square.")
    return attrs.evolve(alone("single"), figure=figure)


def export(writer, *questions, copies=1, **sheet):
    exam, _ = exam_of(*questions, **sheet)
    return export_exam(writer, exam, questions, copies)


def export_exam(writer, exam, questions, copies=1):
    with TemporaryDirectory() as scratch, TemporaryDirectory() as folder:
        pools = empty_pools(exam, Path(scratch))
        for pool, question in zip(pools, questions, strict=True):
            variant = variant_of(question, exam.sheet.labels, "", 1, whole=writer is write_json)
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
