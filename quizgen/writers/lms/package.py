"""An IMS content package: XML files and images, zipped with a manifest that lists them."""

from collections.abc import Iterable, Mapping
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from quizgen.writers.files import zipped

IMAGES = "images/"


def maker(namespace: str) -> Any:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


_M = maker("http://www.imsglobal.org/xsd/imscp_v1p1")


def resource(identifier: str, kind: str, path: str, files: Iterable[str] = (), needs: Iterable[str] = ()) -> Any:
    listed = [_M.file(href=name) for name in (path, *files)] + [_M.dependency(identifierref=other) for other in needs]
    return _M.resource(*listed, identifier=identifier, type=kind, href=path)


def package(
    identifier: str, resources: Iterable[Any], documents: Mapping[str, Any], images: Mapping[str, bytes]
) -> bytes:
    manifest = _M.manifest(_M.organizations(), _M.resources(*resources), identifier=identifier)
    trees = {"imsmanifest.xml": manifest, **documents}
    files = {name: etree.tostring(tree, encoding="UTF-8", xml_declaration=True) for name, tree in trees.items()}
    return zipped(files | {IMAGES + name: content for name, content in images.items()})
