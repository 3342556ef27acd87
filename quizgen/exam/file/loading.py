"""Turn an exam file into a plan, finding every mistake in it before anything is written."""

from collections.abc import Sequence
from pathlib import Path

import attrs

from quizgen.engine import by_hand, registry
from quizgen.engine.authoring import CLOSED_BOOK, COMMON_OPTIONS, JUSTIFY, SKETCH, QuestionType
from quizgen.errors import suggestion
from quizgen.exam import limits
from quizgen.exam.file import notation, picks
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.office import extra_times
from quizgen.exam.file.other_languages import translated
from quizgen.exam.file.own_entry import own_slot
from quizgen.exam.file.own_wording import WordingCheck
from quizgen.exam.file.schema import ExamFile, QuestionTable, validate
from quizgen.exam.file.sheet import SheetReader
from quizgen.exam.file.source import Place, Source
from quizgen.exam.file.tailoring import Tailor, options_for_data
from quizgen.exam.languages import spoken
from quizgen.exam.plan import Plan, Planner
from quizgen.model.exam import Exam, LmsQuiz, Slot, Wording
from quizgen.model.question import OptionValue


def load_plan(
    path: Path, seed: int | None, fallback_seed: int, folders: Sequence[Path], recorded: Sequence[str] = ()
) -> Plan:
    """`seed` overrides the file's, and `fallback_seed` stands in if it has none.

    `recorded` has the type of each slot, if the exam has been built. Its picks then stay as they are.
    """
    return plan_of(Source.read(path), Assets(path.parent), seed, fallback_seed, folders, recorded)


def plan_of(
    source: Source,
    assets: Assets,
    seed: int | None,
    fallback_seed: int,
    folders: Sequence[Path],
    recorded: Sequence[str] = (),
) -> Plan:
    """As `load_plan`, for a text that need not be saved yet."""
    path = source.path
    file = validate(source)
    is_repeatable = seed is not None or file.seed is not None
    seed = next(value for value in (seed, file.seed, fallback_seed) if value is not None)
    folders = (*folders, *(path.parent.absolute() / folder for folder in file.type_folders))
    with source.at("type_folders"):
        known = registry.load(folders)
    translations = path.parent / file.translations

    def planned(source: Source, file: ExamFile) -> Plan:
        plan = _Loader(source, file, known, assets, Planner(seed), is_repeatable, recorded).plan(folders)
        types = [known.get(type_id) for type_id in plan.practice]
        return attrs.evolve(plan, exam=spoken(plan.exam, types, translations, file.labels, str(path)))

    plan = planned(source, file)
    others = {
        language: translated(source, plan.exam, language, translations, lambda twin: planned(twin, validate(twin)).exam)
        for language in dict.fromkeys(map(str.lower, file.other_languages))
        if language != file.language.lower()
    }
    return attrs.evolve(plan, exam=attrs.evolve(plan.exam, other_languages=others))


def _question_tables(file: ExamFile) -> dict[Place, QuestionTable]:
    tables: dict[Place, QuestionTable] = {("question", number): table for number, table in enumerate(file.question)}
    for index, section in enumerate(file.section):
        for number, table in enumerate(section.question):
            tables["section", index, "question", number] = table
    return tables


@attrs.frozen
class _Loader:
    source: Source
    file: ExamFile
    known: registry.Registry
    assets: Assets
    planner: Planner
    is_repeatable: bool
    recorded: Sequence[str]

    def plan(self, folders: Sequence[Path]) -> Plan:
        file = self.file
        reader = SheetReader(self.source, file, self.assets)
        sheet = reader.sheet()
        sections = reader.sections()
        tables = _question_tables(file)
        with self.source.at():
            total = sum(table.pick or table.count for table in tables.values())
            limits.check_range("The number of questions", total, 1, limits.MAX_QUESTIONS)

        types, possible = self._types(tables)
        notation.refuse_clashes(self.source, file.notation, possible)
        slots = [slot for place, table in tables.items() for slot in self._slots(table, place, types.get(place))]
        exam = Exam(
            self.planner.seed,
            tuple(slots),
            sheet,
            sections,
            file.shuffle_questions,
            self.assets.files,
            lms=LmsQuiz(**file.lms.model_dump()),
            notation=notation.notation_in(self.source, file.notation),
        )
        large = file.large_print if isinstance(file.large_print, bool) else frozenset(map(str, file.large_print))
        practice = self._practice(possible, slots)
        return Plan(exam, practice, tuple(folders), large, extra_times(self.source, file.extra_time))

    def _slots(self, table: QuestionTable, place: Place, types: Sequence[QuestionType] | None) -> list[Slot]:
        """An instructor's own question has no `types`."""
        if types is None:
            slots = [self._fixed(table, place)]
        else:
            slots = [self._generated(found, table, place) for found in types]
        section = int(place[1]) + 1 if place[0] == "section" else 0
        points = None if isinstance(table.points, list) else table.points
        shuffles = self._shuffles(table)
        return [attrs.evolve(slot, points=points, section=section, shuffle_options=shuffles) for slot in slots]

    def _practice(self, possible: Sequence[QuestionType], slots: Sequence[Slot]) -> dict[str, dict[str, OptionValue]]:
        """Each type's options in practice material: the exam's conventions, and any parts that it marks by hand."""
        practice = {found.id: self._conventions(found) for found in possible}
        for slot in slots:
            for name in (JUSTIFY, SKETCH):
                if slot.options.get(name) is True:
                    practice[slot.type][name] = True
        return practice

    def _shuffles(self, table: QuestionTable) -> bool:
        return self.file.shuffle_options if table.shuffle_options is None else table.shuffle_options

    def _types(self, tables: dict[Place, QuestionTable]) -> tuple[dict[Place, list[QuestionType]], list[QuestionType]]:
        """The types of each generated entry, and all that could have been picked."""
        named = {}
        wanted = {}
        slots_before = 0
        for place, table in tables.items():
            if table.pick:
                wanted[place] = self._pick(table, table.pick, place, self.recorded[slots_before:])
            elif "type" in table.given():
                with self.source.at(*place, "type"):
                    named[place] = [self.known.get(table.type)] * table.count
            slots_before += table.pick or table.count
        certain = [types[0] for types in named.values()]
        picked = picks.resolve(self.source, wanted, {found.id for found in certain})
        return named | picked, certain + [found for pick in wanted.values() for found in pick.candidates]

    def _pick(self, table: QuestionTable, count: int, place: Place, recorded: Sequence[str]) -> picks.Pick:
        with self.source.at(*place, "exclude"):
            excluded = self.known.select(table.exclude) if table.exclude else []
        with self.source.at(*place, "from"):
            matched = [found for found in self.known.select(table.patterns) if found not in excluded]
        candidates = picks.candidates(table, matched)
        offered = {*COMMON_OPTIONS, *(name for found in candidates for name in found.options)}
        if candidates and (unknown := sorted(set(table.options or ()) - offered)):
            message = f"none of these types has the option {unknown[0]!r}. {suggestion(unknown[0], offered)}"
            raise self.source.error((*place, "options"), message)
        stream = self.planner.seed, self.planner.stream(f"pick {table.patterns}")
        return picks.Pick(candidates, count, stream, table.redraw, picks.as_recorded(recorded, count, matched))

    def _conventions(self, question_type: QuestionType) -> dict[str, OptionValue]:
        conventions = self.file.conventions.model_dump(exclude_none=True)
        followed = {name: value for name, value in conventions.items() if name in question_type.options}
        return followed | {CLOSED_BOOK: True} if self.file.closed_book else followed

    def _generated(self, question_type: QuestionType, table: QuestionTable, place: Place) -> Slot:
        options = table.options or {}
        if table.pick:
            options = {
                name: value for name, value in options.items() if name in (*COMMON_OPTIONS, *question_type.options)
            }
        options = options | {name: True for name in (JUSTIFY, SKETCH) if getattr(table, name)}
        if table.data:
            with self.source.at(*place, "options"):
                options = options_for_data(question_type, options, self.planner.seed, question_type.id, table.redraw)
        wording = Wording(
            table.wording.stem, tuple(table.wording.parts), table.wording.solution, table.wording.messages
        )
        by_place = bool(wording.replacements() or wording.solution)
        blamed = "sketch" if table.sketch and not question_type.has_sketch else "options"
        with self.source.at(*place, blamed):
            slot = self.planner.slot(question_type, self._conventions(question_type) | options, table.redraw, by_place)
        added = sum(question_type.adds(name, slot.options) for name in (JUSTIFY, SKETCH))
        slot = attrs.evolve(slot, minutes=slot.minutes + added * by_hand.MINUTES)
        slot = self._tailor(table, place).fitted(question_type, slot)
        slot = attrs.evolve(slot, same_for_all=table.same_for_all, wording=wording)
        if wording != Wording():
            check = WordingCheck(self.source, self.assets, (*place, "wording"), self.is_repeatable)
            check.run(question_type, slot, options, notation.notation_in(self.source, self.file.notation))
        return slot

    def _tailor(self, table: QuestionTable, place: Place) -> Tailor:
        return Tailor(self.source, self.known, self.assets, table, place)

    def _fixed(self, table: QuestionTable, place: Place) -> Slot:
        slot = own_slot(self.source, self.assets, self.planner, table, place, self._shuffles(table))
        assert slot.fixed
        return self._tailor(table, place).with_points(slot, slot.fixed)
