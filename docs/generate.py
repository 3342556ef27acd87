"""Rewrite what comes from the product: the catalogue and kit pages, the index of types, the pictures and sample."""

import ast
import json
import re
import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import pypdfium2
from PIL import Image
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

import quizgen
from quizgen.engine import listing, registry
from quizgen.exam.previews import preview
from quizgen.exam.scaffolding import write_exam_file
from quizgen.model.topics import by_area
from quizgen.studio.app import studio_app
from quizgen.studio.catalogue import examples, pictures
from quizgen.studio.guard import HOST

DOCS = Path(__file__).parent
SOME_ANSWERS = """() => {
  const credits = {"knn.order-k": [0, 1, 0], "dbscan.eps": [0.5], "bayes.boundary": [1, 1], "gmm.em-order": [1]};
  const attempts = Object.entries(credits).flatMap(([type, each]) => each.map((credit, seed) => ({
    id: newId(), sitting: newId(), time: Date.now() + seed, type, seed, check: "", credit,
    responses: ["A"], misconceptions: [],
  })));
  return store.save({attempts});
}"""
INTRODUCTION = """# Catalogue

<!-- Written by docs/generate.py from the registry and the approved texts. -->

`quizgen show TYPE` previews a type and `quizgen gallery` shows them all. A default value is in bold; an option without
one is drawn once per exam, and a form in italics is a deeper one, which an exam draws nine times in ten. Every
type also takes `numeric_as_choice`, `closed_book` and `justify`. Difficulties and minutes are model-labelled.
"""
KIT_INTRODUCTION = """# The kit

<!-- Written by docs/generate.py from the source. -->

What [question types](question-types.md) of several topics share. Import a module as in `from quizgen.kit import marks`.
`quizgen.kit` also has the array types `Floats` and `Ints`.
"""
WITHOUT_A_SECOND_ROUTE = """## Without a second route

The checks of `evaluation.cross-validation`, and of the remedy in `evaluation.fit-diagnosis`, apply nearly the same rule
as their samplers, and that of the form `growth` of `pipeline.cost` reads a second table of costs.
The numbers in `evaluation.cross-validation` and `gmm.choose-model` are constructed, and not fitted.

Every other part is [solved twice](verification.md), but for these. They have a key that no data can change and no
check, and their solutions label it as theory.
Experiments in the tests back those of their statements that are not definitions.
"""
APPROVED = DOCS.parent / "tests/catalogue/approved"
# These are reached through the top-level package, and question-types.md has them.
NOT_IN_THE_KIT_PAGE = ("__init__", "candidates", "ladder", "rungs", "trends")


def catalogue_page() -> str:
    lines = [INTRODUCTION]
    known = registry.load()
    for area, ids in by_area(known.types).items():
        lines += [f"## {area.name}", "", f"The pattern `{area.id}` selects all {len(ids)}.", ""]
        lines += ["| Type | Asks about | Style | Options |", "|---|---|---|---|"]
        for found in map(known.get, ids):
            style = [found.style, found.difficulty, f"{found.minutes:g} min", *["text only"] * found.text_only]
            style += ["sketch"] * found.has_sketch + [f"own data: {found.data}"] * bool(found.data)
            options = []
            for name, option in found.options.items():
                values = []
                for value in option.values:
                    emphasis = "**" if value == option.default else "*" if name == "ask" and value in found.deep else ""
                    values.append(emphasis + json.dumps(value).strip('"') + emphasis)
                options.append(f"`{name}`: {', '.join(values)}")
            lines.append(f"| `{found.id}` | {found.title} | {', '.join(style)} | {'<br>'.join(options)} |")
        lines.append("")
    return "\n".join([*lines, WITHOUT_A_SECOND_ROUTE, *unchecked_parts(), ""])


def unchecked_parts():
    """From the approved texts, which show every form of every type."""
    for path in sorted(APPROVED.glob("*.md")):
        numbers = re.findall(r"^### Part (\d) \(.*, theory\b", path.read_text(encoding="utf-8"), re.MULTILINE)
        for number in sorted(set(numbers)):
            yield f"- `{path.stem}`, part {number}"


def kit_page() -> str:
    package = DOCS.parent / "quizgen"
    files = [*package.glob("kit/*.py"), package / "numerics/geometry.py", package / "numerics/rounding.py"]
    lines = [KIT_INTRODUCTION]
    for file in sorted(files, key=lambda path: path.stem):
        if file.stem not in NOT_IN_THE_KIT_PAGE:
            module = ast.parse(file.read_text(encoding="utf-8"))
            entries = [f"- `{name}`{about and ': '}{about}" for name, about in public_names(module.body)]
            lines += [f"## {file.stem}", "", ast.get_docstring(module), "", *entries, ""]
    return "\n".join(lines)


def public_names(statements, owner=""):
    """Each with its parameters, and its docstring on one line."""
    for node in statements:
        if isinstance(node, ast.Assign) and not ast.unparse(node.targets[0]).startswith("_"):
            yield owner + ast.unparse(node.targets[0]), ""
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith("_"):
            continue
        about = " ".join((ast.get_docstring(node) or "").split())
        if isinstance(node, ast.ClassDef):
            fields = [ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
            yield node.name + (f"({', '.join(fields)})" if fields else ""), about
            yield from public_names(node.body, f"{node.name}.")
        else:
            parameters = [each.arg for each in [*node.args.args, *node.args.kwonlyargs] if each.arg != "self"]
            is_property = any("property" in ast.unparse(decorator) for decorator in node.decorator_list)
            yield owner + node.name + ("" if is_property else f"({', '.join(parameters)})"), about


def type_index() -> str:
    types = ",\n".join(json.dumps(found.summary()) for found in registry.load().types.values())
    return f'{{"modules": {json.dumps(listing.installed_modules())},\n"types": [\n{types}\n]}}\n'


def write_picture() -> None:
    with pypdfium2.PdfDocument(preview(quizgen.generate("svm.kernel-width", seed=4, ask="largest"), "pdf")) as pdf:
        pdf[0].render(scale=2, crop=(42, 341, 42, 186)).to_pil().save(DOCS / "question.png", optimize=True)


def write_tiles() -> None:
    """The pictures of the studio's catalogue."""
    for stale in pictures.TILES.glob("*.webp"):
        stale.unlink()
    for question_type in registry.load().types.values():
        if question_type.is_built_in:
            pictures.shipped(question_type.id).write_bytes(pictures.picture_of(question_type))


def write_examples() -> None:
    """What each form asks, for the studio."""
    by_type = {}
    for found in registry.load().types.values():
        if found.is_built_in and "ask" in found.options:
            drawn = examples.drawn_examples(found, "ask")
            by_type[found.id] = {form: [each.setting, each.asked] for form, each in drawn.items()}
    examples.SHIPPED.write_text(json.dumps(by_type, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def write_screenshot() -> None:
    """The home page after a few answers, beside a question that is being answered by tapping."""
    types = ["svm.kernel-width", "knn.order-k", "bayes.boundary", "logistic.weights", "gmm.em-order", "dbscan.eps"]
    types += ["pca.direction", "kmeans.valid-partition", "ica.versus-pca"]
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = quizgen.build(types=types, versions=2, seed=5, formats="site", output=scratch) / "site"
        address = (site / "index.html").as_uri()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 880, "height": 760})
        page.goto(address)
        page.wait_for_selector("#next")
        page.evaluate(SOME_ANSWERS)
        page.reload()
        page.wait_for_selector("#next")
        page.evaluate("Promise.all([...document.querySelectorAll('#next img')].map(image => image.decode()))")
        shots = [page.screenshot()]
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 360, "height": 760})
        page.goto(f"{address}#/question/svm.kernel-width/0")
        page.click(".panel[data-name=C]")
        page.locator("form").evaluate("form => scrollTo(0, form.offsetTop)")
        shots.append(page.screenshot())
    both = Image.new("RGB", (1260, 760), "white")
    for left, shot in zip((0, 900), shots, strict=True):
        both.paste(Image.open(BytesIO(shot)), (left, 0))
    both.save(DOCS / "practice.png", optimize=True)


def ready_made(name: str, folder: Path, seed: int) -> Path:
    exam_file = write_exam_file(folder, name)
    text = re.sub(r"seed = \d+", f"seed = {seed}", exam_file.read_text(encoding="utf-8"))
    exam_file.write_text(text, encoding="utf-8")
    return exam_file


def write_sample() -> None:
    """One paper of a ready-made exam, just as a build writes it."""
    with TemporaryDirectory() as scratch:
        exam_file = ready_made("intro-midterm", Path(scratch), seed=1)
        built = quizgen.build(exam_file, formats="pdf,solutions", output=Path(scratch, "built"))
        for name in ("handout", "solutions"):
            [paper] = (built / name).glob("*.pdf")
            shutil.copyfile(paper, DOCS / f"sample-{name}.pdf")


def write_studio_screenshot() -> None:
    """The catalogue, for a ready-made exam."""
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "my-exam")
        ready_made("svm-quiz", folder, seed=2)
        server = make_server(HOST, 0, studio_app(folder, "token"), threaded=True)
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1260, "height": 760})
        page.goto(f"http://{HOST}:{server.port}/token/")
        page.get_by_role("navigation").get_by_role("link", name="Catalogue").click()
        page.wait_for_url("**/catalogue/")  # and for its scripts
        page.get_by_label("Area").select_option(label="Classification")
        page.get_by_role("heading", name="Regression", exact=True).wait_for(state="hidden")
        page.wait_for_timeout(1500)  # for its pictures; the page never stops asking for news
        page.screenshot(path=DOCS / "studio.png")
        server.shutdown()


if __name__ == "__main__":
    (DOCS / "catalogue.md").write_text(catalogue_page(), encoding="utf-8")
    (DOCS / "kit.md").write_text(kit_page(), encoding="utf-8")
    listing.INDEX.write_text(type_index(), encoding="utf-8")
    write_picture()
    write_sample()
    write_tiles()
    write_examples()
    write_screenshot()
    write_studio_screenshot()
