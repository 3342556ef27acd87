"""An IMS content package: XML files and images, zipped with a manifest that lists them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import attrs
from lxml import etree
from lxml.builder import E

from quizgen.writers.files import Archive, archive

IMAGES = "images/"
_NAMESPACE = "http://www.imsglobal.org/xsd/imscp_v1p1"


class _Resource(NamedTuple):
    identifier: str
    kind: str
    path: str
    files: tuple[str, ...]
    needs: tuple[str, ...]


@attrs.frozen
class Package:
    archive: Archive
    images: dict[str, None] = attrs.field(factory=dict)
    resources: list[_Resource] = attrs.field(factory=list)

    def add_images(self, images: Mapping[str, bytes]) -> None:
        for name, content in images.items():
            if name not in self.images:
                self.images[name] = None
                self.archive.add(IMAGES + name, content)

    def declare(
        self, identifier: str, kind: str, path: str, files: Iterable[str] = (), needs: Iterable[str] = ()
    ) -> None:
        self.resources.append(_Resource(identifier, kind, path, tuple(files), tuple(needs)))


@contextmanager
def packaging(path: Path, name: str) -> Iterator[Package]:
    with archive(path) as opened:
        package = Package(opened)
        yield package
        opened.add("imsmanifest.xml", _manifest(f"{name}_manifest", package.resources))


def _manifest(identifier: str, resources: Iterable[_Resource]) -> bytes:
    """Written piece by piece, since a large cohort's would take hundreds of megabytes as a tree."""
    file = BytesIO()
    with etree.xmlfile(file, encoding="UTF-8") as xml:
        xml.write_declaration()
        with xml.element("manifest", identifier=identifier, nsmap={None: _NAMESPACE}):
            xml.write(E.organizations())
            with xml.element("resources"):
                for each in resources:
                    files = (E.file(href=name) for name in (each.path, *each.files))
                    needs = (E.dependency(identifierref=other) for other in each.needs)
                    xml.write(E.resource(*files, *needs, identifier=each.identifier, type=each.kind, href=each.path))
    return file.getvalue()
