"""What the command line does, as functions."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from quizgen.engine import registry
from quizgen.engine.authoring import QuestionType
from quizgen.engine.generate import single_job
from quizgen.errors import QuizgenError
from quizgen.exam import limits
from quizgen.exam.building import add_papers, build_exam
from quizgen.exam.languages import without_a_file
from quizgen.exam.people.roster import RosterFile
from quizgen.exam.plan import Plan, fresh_seed, from_patterns
from quizgen.exam.seating import new_seats
from quizgen.exam.workers import Progress, Workers
from quizgen.model.exam import Seat
from quizgen.model.question import OptionValue, Question
from quizgen.model.record import Record
from quizgen.writers.formats import DEFAULT, FOR_STUDENTS, parse_formats
from quizgen.writers.html import notebook_view

Folders = str | Path | Iterable[str | Path]


@attrs.frozen
class _NotebookQuestion(Question):
    """Shows itself in Jupyter."""

    def _repr_html_(self) -> str:
        return notebook_view(self)


def generate(
    type: str | QuestionType, *, seed: int | None = None, type_folders: Folders = (), **options: OptionValue
) -> Question:
    """One verified question, of a type given by its id or as the decorated function. Further keywords are options."""
    question_type = registry.load(_paths(type_folders)).get(type) if isinstance(type, str) else type
    job = single_job(question_type, fresh_seed() if seed is None else int(seed), options)
    return _NotebookQuestion(**attrs.asdict(job.proofread(job.run()), recurse=False))


def build(
    exam: str | Path | None = None,
    *,
    types: str | Iterable[str] = (),
    questions: int | None = None,
    versions: int | None = None,
    roster: str | Path | None = None,
    id_column: str | None = None,
    name_columns: str | Iterable[str] = (),
    encoding: str | None = None,
    spares: int = 0,
    seed: int | None = None,
    formats: str | Iterable[str] | None = None,
    output: str | Path | None = None,
    jobs: int | None = None,
    add: bool = False,
    force: bool = False,
    type_folders: Folders = (),
    progress: Progress | None = None,
    language: str | None = None,
    resit: str | Path | None = None,
    allow_repeats: bool = False,
) -> Path:
    """Build an exam and return its folder. The arguments are the flags of `quizgen build`."""
    patterns = [types] if isinstance(types, str) else list(types)
    folders = _paths(type_folders)
    for name, value, low, high in [
        ("The seed", seed, 0, limits.MAX_SEED),
        ("The number of versions", versions, 1, limits.MAX_PAPERS),
        ("The number of spares", spares, 0, limits.MAX_PAPERS),
        ("The number of questions", questions, 1, limits.MAX_QUESTIONS),
    ]:
        if value is not None:
            limits.check_range(name, value, low, high)
    for clash, message in [
        (exam and (patterns or questions), "An exam file names its own questions. Leave out -t and -n."),
        (exam and language, f'An exam file names its own language. Write language = "{language}" at its top.'),
        (roster and versions, "A roster sets the number of papers. Use --spares, not --versions, for unnamed ones."),
        (
            not roster and (id_column or name_columns or encoding),
            "--id-column, --name-columns and --encoding say how to read a roster. Give one with --roster.",
        ),
        (
            resit and (patterns or questions or language),
            "A resit has the questions and the language of the earlier exam. Leave out -t, -n and --language.",
        ),
        (resit and add, "A resit's folder remembers the earlier exam. To add papers to it, leave out --resit."),
        (
            resit and set(parse_formats(formats or DEFAULT)) & set(FOR_STUDENTS),
            "Practice material would show which types the resit has. Build it from the exam file, without --resit.",
        ),
        (allow_repeats and not (resit or add), "--allow-repeats is for a resit. Name the earlier exam with --resit."),
        (add and force, "--add keeps the exam and --force replaces it. Choose one."),
        (add and output is None, "--add needs the folder to add to. Give it with -o."),
        (add and formats, "--add writes the formats that the folder already has. For others, use `quizgen export`."),
    ]:
        if clash:
            raise QuizgenError(message)
    copies = spares + (versions or (0 if roster or (add and spares) else 1))
    name_headings = [name_columns] if isinstance(name_columns, str) else list(name_columns)
    roster_file = RosterFile(Path(roster), encoding, id_column, name_headings) if roster else None

    def prepare(record: Record | None) -> tuple[Plan, Sequence[Seat]]:
        fallback = record.exam.seed if record else fresh_seed()
        recorded = [slot.type for slot in record.exam.slots] if record else []
        file = Path(exam) if exam else None
        flags_name_an_exam = patterns or questions or language or seed is not None
        # Only what reads an exam file waits for its schema to load.
        if resit:
            from quizgen.exam.resit.planning import resit_plan

            plan = resit_plan(Path(resit), file, seed, folders, folder)
        elif record and record.exam.sitting and not flags_name_an_exam:
            from quizgen.exam.resit.planning import plan_to_add

            plan = plan_to_add(record, file, folders)
        elif file:
            from quizgen.exam.file.loading import load_plan

            plan = load_plan(file, seed, fallback, folders, recorded)
        elif record and not flags_name_an_exam:
            plan = Plan(record.exam, {}, folders)
        else:
            plan = from_patterns(folders, patterns, questions, fallback if seed is None else seed, recorded)
            if spoken := language or (record and record.exam.sheet.language):
                chosen = registry.load(folders).select(list(plan.practice))
                plan = attrs.evolve(plan, exam=without_a_file(plan.exam, spoken, chosen))
        seated = [listed.seat for listed in record.index.papers] if record else []
        plan = attrs.evolve(plan, allow_repeats=allow_repeats)
        return plan, new_seats(plan, roster_file, copies, seated)

    workers = Workers(jobs, progress)
    folder = None if output is None else Path(output)
    if add and folder:
        return add_papers(folder, prepare, workers)
    wanted = parse_formats(formats or DEFAULT)
    return build_exam(*prepare(None), wanted, folder, force, workers, versions)


def _paths(folders: Folders) -> tuple[Path, ...]:
    """Absolute, because a worker may have started in another directory."""
    return tuple(Path(folder).absolute() for folder in ([folders] if isinstance(folders, str | Path) else folders))
