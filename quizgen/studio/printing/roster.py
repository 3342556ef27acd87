"""The class list, and how it is read. The choices stand in the page's address until clean_copy.py saves them."""

import re
from pathlib import Path

import attrs
import flask

from quizgen.errors import QuizgenError
from quizgen.exam.people.columns import Column
from quizgen.exam.people.recognising import id_key
from quizgen.exam.people.roster import Roster, RosterFile, read_columns, read_roster
from quizgen.exam.people.sheet import Sheet
from quizgen.exam.people.unsettled import Unsettled
from quizgen.model.exam import Exam, Seat
from quizgen.studio import history
from quizgen.studio.pages import changing, done, seen
from quizgen.studio.phrasing import sentence, without_paths
from quizgen.studio.printing.step import blueprint, form_address
from quizgen.studio.tables import SUFFIXES, place_for, uploaded_table
from quizgen.studio.workspace import workspace

FOLDER = "rosters"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)",
    "cp1257": "Baltic (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
COPY_ENDING = "-confirmed"
_NUMBERED_COPY_ENDING = re.compile(rf"{COPY_ENDING}(-\d+)?$")
_USUAL_NAMES = ("roster", "students", "class")


@attrs.frozen
class Reading:
    """Without a `roster`, `problem` says why. `setting` names the menu that settles it, if one does."""

    file: RosterFile
    sheet: Sheet | None = None
    columns: list[Column] = attrs.field(factory=list)
    roster: Roster | None = None
    problem: str = ""
    setting: str = ""

    @property
    def seats(self) -> list[Seat]:
        return self.roster.seats if self.roster else []

    @property
    def has_choices(self) -> bool:
        return bool(self.file.encoding or self.file.id_column or self.file.name_columns)

    @property
    def accented_names(self) -> list[str]:
        return [seat.name for seat in self.seats if not seat.name.isascii()]


def tables() -> list[Path]:
    """Those that could be a class list, the newest first."""
    root = workspace().root
    found = [*root.glob(f"{FOLDER}/*"), *root.glob("*")]
    visible = [path for path in found if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~"))]
    own = [path for path in visible if path.is_file() and path.resolve() == path]
    return sorted(own, key=lambda path: -path.stat().st_mtime)


def original_stem(path: Path) -> str:
    """That of the list which this is a clean copy of, or else its own."""
    return _NUMBERED_COPY_ENDING.sub("", path.stem)


def is_named_as_a_copy(path: Path) -> bool:
    return original_stem(path) != path.stem


def chosen_table(has_default: bool) -> Path | None:
    """One whose upload was undone is no longer chosen. Where a clean copy was undone, the page shows its original."""
    name = flask.request.args.get("roster")
    if name is not None:
        found = [path for path in tables() if workspace().name_of(path) == name]
        if flask.request.method == "GET" and is_named_as_a_copy(Path(name)):
            found += [path for path in tables() if path.stem == original_stem(Path(name))]
        return next(iter(found), None)
    likely = [path for path in tables() if path.parent.name == FOLDER or path.stem.lower().startswith(_USUAL_NAMES)]
    return next(iter(likely), None) if has_default else None


def read_chosen(path: Path, exam: Exam, seated: list[Seat]) -> Reading:
    """`seated` already have their papers, and so decide the column of IDs."""
    seen([path])
    arguments = flask.request.args
    encoding = arguments.get("encoding")
    names = list(dict.fromkeys(filter(None, arguments.getlist("name"))))
    reading = Reading(RosterFile(path, encoding if encoding in ENCODINGS else None, arguments.get("id") or None, names))
    try:
        sheet, columns = read_columns(reading.file)
        filled = [column for column in columns if column.heading and column.values]
        reading = Reading(_with_known_headings(reading.file, filled), sheet, filled)
        languages = [exam.sheet.language, *exam.other_languages]
        return attrs.evolve(reading, roster=read_roster(reading.file, id_key(seated[0]) if seated else "", languages))
    except Unsettled as error:
        return attrs.evolve(reading, problem=sentence(error.doubt), setting=error.setting)
    except QuizgenError as error:
        return attrs.evolve(reading, problem=without_paths(error).removeprefix(f"{FOLDER}/"))


def _with_known_headings(file: RosterFile, columns: list[Column]) -> RosterFile:
    """Another encoding spells the headings differently, and they then have to be chosen again."""
    known = {column.heading for column in columns}
    id_column = file.id_column if file.id_column in known else None
    return attrs.evolve(
        file, id_column=id_column, name_columns=file.name_columns if known >= {*file.name_columns} else ()
    )


@blueprint.post("/roster")
def upload_roster() -> flask.Response:
    name, content = uploaded_table("file")
    with workspace().history.lock:
        path = place_for(content, FOLDER, name)
        with changing(f"Add the class list {path.name}", path):
            history.write(path, content)
    return done(f"Kept as {path.name}", form_address(roster=workspace().name_of(path)))
