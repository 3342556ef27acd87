"""All that a program can be written against. Run this file to record additions in public-surface.json."""

import inspect
import json
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import quizgen
from quizgen.cli import main
from quizgen.engine.listing import INDEX

RECORDED = Path(__file__).with_name("public-surface.json")
KIT_PAGE = Path(__file__).parents[1] / "docs/kit.md"


def surface():
    """Each name with what it accepts. An argument that can be given by position carries its number."""
    return {**functions(), **kit(), **commands(), **types(), "practice_app routes": routes()}


def functions():
    return {f"quizgen.{name}": arguments_of(getattr(quizgen, name)) for name in quizgen.__all__}


def kit():
    found = {}
    for section in KIT_PAGE.read_text(encoding="utf-8").split("\n## ")[1:]:
        name = section.partition("\n")[0]
        module = getattr(import_module("quizgen.kit"), name, None) or import_module(f"quizgen.kit.{name}")
        for member in re.findall(r"^- `([\w.]+)", section, re.MULTILINE):
            found[f"kit.{name}.{member}"] = arguments_of(attrgetter(member)(module))
    return found


def arguments_of(value):
    is_ours = str(getattr(value, "__module__", "")).startswith("quizgen")
    if not (
        is_ours and inspect.isfunction(getattr(value, "__init__" if inspect.isclass(value) else "__func__", value))
    ):
        return []
    if inspect.isclass(value) and issubclass(value, str):  # a convention's signature is Python's, and varies with it
        return []
    parameters = inspect.signature(value).parameters.values()
    return [
        f"{number}:{each.name}" if each.kind is each.POSITIONAL_OR_KEYWORD else each.name
        for number, each in enumerate(parameters)
    ]


def commands():
    return {
        f"quizgen {name}": [flag for parameter in command.params for flag in parameter.opts]
        for name, command in main.commands.items()
    }


def types():
    return {
        each["id"]: [f"{name}={value}" for name, option in each["options"].items() for value in option["values"]]
        for each in json.loads(INDEX.read_bytes())["types"]
    }


def routes():
    return [rule.rule for rule in quizgen.practice_app(["tree.depth"]).url_map.iter_rules()]


def missing(wanted, present):
    lost = [name for name in wanted if name not in present]
    return lost + [f"{name}: {item}" for name in wanted for item in wanted[name] if item not in present.get(name, ())]


def recorded():
    return json.loads(RECORDED.read_bytes())


if __name__ == "__main__":
    current = surface()
    if lost := missing(recorded(), current):
        raise SystemExit(f"These are released, and have to stay: {lost}")
    lines = [f"{json.dumps(name)}: {json.dumps(items)}" for name, items in sorted(current.items())]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
