"""Write files that belong to no build, so that a full disk or an interruption leaves the earlier ones whole.

click's atomic files would not do: they put the draft in the file's place even when writing it has failed.
"""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from quizgen.errors import QuizgenError

UNWRITABLE_ADVICE = "Check the permissions and the free space, and close it in other programs."


def save_whole(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until all have been written."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = _followed(path).parent / f".quizgen-draft-{secrets.token_hex(8)}"
            _write(drafts[path], content)
            if path.is_file():
                shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(_followed(path))
    except OSError as error:
        raise QuizgenError(f"Cannot write {path}: {error.strerror or error}. {UNWRITABLE_ADVICE}") from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _followed(path: Path) -> Path:
    """A link stays a link, and the file behind it changes."""
    return Path(os.path.realpath(path))


def _write(draft: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # a network drive may only now say that it is full
