"""The images of a backup. Each is stored once, under its hash, however many texts show it."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from quizgen.writers.files import Archive
from quizgen.writers.lms.moodle.records import DATE, QUIZ_CONTEXT, record


class FileArea(NamedTuple):
    """A text field of one record. Only files listed for that very field can be shown in it."""

    component: str
    name: str
    item: int


class _Use(NamedTuple):
    area: FileArea
    name: str
    sha1: str
    size: int


@attrs.frozen
class FileStore:
    _archive: Archive
    _stored: set[str] = attrs.field(factory=set)
    _uses: list[_Use] = attrs.field(factory=list)

    def add(self, area: FileArea, images: Mapping[str, bytes]) -> list[int]:
        """Returns the ids of the new file records."""
        first = len(self._uses) + 1
        for name, content in images.items():
            sha1 = hashlib.sha1(content, usedforsecurity=False).hexdigest()
            if sha1 not in self._stored:
                self._stored.add(sha1)
                self._archive.add(f"files/{sha1[:2]}/{sha1}", content)
            self._uses.append(_Use(area, name, sha1, len(content)))
        return list(range(first, len(self._uses) + 1))

    def records(self) -> Iterator[Any]:
        for ident, use in enumerate(self._uses, start=1):
            yield record(
                "file",
                ident,
                contenthash=use.sha1,
                contextid=QUIZ_CONTEXT,
                component=use.area.component,
                filearea=use.area.name,
                itemid=use.area.item,
                filepath="/",
                filename=use.name,
                userid=None,
                filesize=use.size,
                mimetype="image/png",
                status=0,
                timecreated=DATE,
                timemodified=DATE,
                source=None,
                author=None,
                license=None,
                sortorder=0,
                repositorytype=None,
                repositoryid=None,
                reference=None,
            )
