"""Files in memory, and archives of them."""

import zipfile
from collections.abc import Mapping
from io import BytesIO

File = tuple[str, bytes]


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            opened.writestr(entry, content, zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED)
    return archive.getvalue()
