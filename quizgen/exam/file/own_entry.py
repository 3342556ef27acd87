"""Turn an entry with `text` into its slot."""

import attrs

from quizgen.engine.script import MOST_WORKSPACE_MM, WORKSPACE_MM_PER_POINT
from quizgen.exam import own_options
from quizgen.exam.file.assets import Assets
from quizgen.exam.file.fixed import FixedReader
from quizgen.exam.file.recipes import RecipeReader
from quizgen.exam.file.schema import QuestionTable
from quizgen.exam.file.source import Place, Source
from quizgen.exam.plan import Planner
from quizgen.model.answers import numbers_of
from quizgen.model.exam import Slot
from quizgen.model.question import FIXED_TYPE, Question
from quizgen.model.serial import digest
from quizgen.render.proof import texts_of

_MINUTES_PER_PART = 2.0


def own_slot(
    source: Source, assets: Assets, planner: Planner, table: QuestionTable, place: Place, shuffles: bool
) -> Slot:
    recipes = RecipeReader(source, table, place)
    recipe = recipes.recipe()
    values, results = recipes.sample(recipe)
    reader = FixedReader(source, assets, values if recipe.variables else None, results)
    template = reader.question(table, place)
    if not template.stem and not table.part:
        raise source.error((*place, "text"), "the text is empty. Write the question.")

    trials = recipes.trials(template, recipe)
    if recipe.variables:
        with source.at(*place, "text"):
            for text in dict.fromkeys(text for trial in trials for text in texts_of(trial)):
                assets.proofread(text)
    for part in trials[0].parts:
        if shuffles and (naming := own_options.naming_a_letter(trials[0], part)):
            source.note(place, f"the options keep their order, since {naming[:60]!r} may name one of them.")

    stream = planner.stream(f"{FIXED_TYPE} {digest(template.stem).hex()[:8]}")
    if table.redraw:
        stream += f" redraw {table.redraw}"
    return Slot(
        stream,
        FIXED_TYPE,
        fixed=_with_workspace(template) if recipe.variables else trials[0],
        recipe=recipe if recipe.variables else None,
        same_for_all=table.same_for_all,
        minutes=_MINUTES_PER_PART * len(template.parts) if table.minutes is None else table.minutes,
        difficulty=table.difficulty or "",
        pinned=reader.pinned(table, template, place),
    )


def _with_workspace(question: Question) -> Question:
    calculated = sum(part.points for part in question.parts if numbers_of(part.answer))
    return attrs.evolve(question, workspace=min(MOST_WORKSPACE_MM, WORKSPACE_MM_PER_POINT * calculated))
