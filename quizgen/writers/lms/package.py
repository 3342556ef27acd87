"""An IMS content package: XML files and images, zipped with a manifest that lists them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs
from lxml import etree
from lxml.builder import ElementMaker

from quizgen.writers.files import Archive, archive

IMAGES = "images/"


def maker(namespace: str) -> Any:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


_M = maker("http://www.imsglobal.org/xsd/imscp_v1p1")


@attrs.frozen
class Package:
    archive: Archive
    images: dict[str, None] = attrs.field(factory=dict)
    resources: list[Any] = attrs.field(factory=list)

    def add_xml(self, name: str, tree: Any) -> None:
        self.archive.add(name, etree.tostring(tree, encoding="UTF-8", xml_declaration=True))

    def add_images(self, images: Mapping[str, bytes]) -> None:
        for name, content in images.items():
            if name not in self.images:
                self.images[name] = None
                self.archive.add(IMAGES + name, content)

    def declare(
        self, identifier: str, kind: str, path: str, files: Iterable[str] = (), needs: Iterable[str] = ()
    ) -> None:
        listed = [_M.file(href=name) for name in (path, *files)] + [_M.dependency(identifierref=each) for each in needs]
        self.resources.append(_M.resource(*listed, identifier=identifier, type=kind, href=path))


@contextmanager
def packaging(path: Path, name: str) -> Iterator[Package]:
    with archive(path) as opened:
        package = Package(opened)
        yield package
        manifest = _M.manifest(_M.organizations(), _M.resources(*package.resources), identifier=f"{name}_manifest")
        package.add_xml("imsmanifest.xml", manifest)
