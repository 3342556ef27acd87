"""XML files in an archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lxml import etree

from quizgen.writers.files import Archive

# Moodle knows a backup by this very spelling, and lxml would use single quotes.
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'


def add_xml(archive: Archive, name: str, tree: Any) -> None:
    archive.add(name, DECLARATION + etree.tostring(tree, encoding="UTF-8", xml_declaration=False))


@contextmanager
def streamed_xml(archive: Archive, name: str, scratch: Path) -> Iterator[Any]:
    """lxml's incremental writer, for a file that a large cohort would make too big for memory.

    An archive takes one file at a time, so this one waits in `scratch` while its images are being added.
    """
    draft = scratch / "draft.xml"
    with draft.open("wb") as file, etree.xmlfile(file, encoding="UTF-8") as xml:
        xml.write_declaration()
        yield xml
    archive.copy(name, draft)
    draft.unlink()
