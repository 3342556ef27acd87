"""What an exam file prints around its questions."""

import attrs

from quizgen.exam.file.assets import Assets
from quizgen.exam.file.schema import ExamFile
from quizgen.exam.file.source import Source
from quizgen.model.answer_sheet import NEWEST_LAYOUT
from quizgen.model.exam import Section, Sheet
from quizgen.model.labels import PLACEHOLDER, Labels
from quizgen.model.office import Cover
from quizgen.model.scoring import Scoring


@attrs.frozen
class SheetReader:
    source: Source
    file: ExamFile
    assets: Assets

    def sheet(self) -> Sheet:
        file = self.file
        if file.font:
            with self.source.at("font"):
                self.assets.load_font(file.font)
        if file.logo:
            with self.source.at("logo"):
                self.assets.load_image(file.logo)
        for name, text in file.labels.items():
            self._check_label(name, text)
        return Sheet(
            **{key: self._plain(getattr(file, key), key) for key in ("title", "course", "date", "duration")},
            instructions=self._markdown(file.instructions, "instructions"),
            cover=Cover(self._markdown(file.cover.rules, "cover", "rules")) if file.cover else None,
            logo=file.logo,
            font=self.assets.font,
            paper=file.paper,
            language=file.language,
            answer_sheet=file.answer_sheet,
            id_digits=file.id_digits,
            layout=NEWEST_LAYOUT if file.answer_sheet else Sheet().layout,
            labels=Labels(**file.labels),
            scoring=Scoring(**file.scoring.model_dump()),
        )

    def sections(self) -> tuple[Section, ...]:
        """The first has no heading, and is for the questions that stand in none."""
        sections = [Section()]
        for index, table in enumerate(self.file.section):
            title = self._plain(table.title, "section", index, "title")
            instructions = self._markdown(table.instructions, "section", index, "instructions")
            sections.append(Section(title, instructions))
        return tuple(sections)

    def _check_label(self, name: str, text: str) -> None:
        self._plain(text, "labels", name)
        needed = set(PLACEHOLDER.findall(getattr(Labels(), name)))
        if set(PLACEHOLDER.findall(text)) != needed:
            wanted = " and ".join(f"{{{word}}}" for word in sorted(needed)) or "no {placeholder}"
            raise self.source.error(("labels", name), f"this label must hold {wanted}.")

    def _plain(self, text: str, *place: str | int) -> str:
        with self.source.at(*place):
            self.assets.setter.plain(text)
        return text

    def _markdown(self, text: str, *place: str | int) -> str:
        with self.source.at(*place):
            return self.assets.proofread(text)
