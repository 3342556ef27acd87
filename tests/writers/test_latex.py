"""The LaTeX source is judged as text, since TeX is not installed everywhere. The last test compiles it."""

import re
import shutil
import subprocess
from io import BytesIO

import attrs
import PIL.Image
import pytest
from exam_files import build_text, own_question
from pypdf import PdfReader
from support import CHAIN, EVERY_KIND, OPTIONS, QUICK_TYPE, contents, exam_of, page_texts

import quizgen as qg
from quizgen.errors import QuizgenError
from quizgen.model.answers import Choice, Matching, Multiple, Numeric, Open, Option, Ordering, Table
from quizgen.model.exam import Seat, Section
from quizgen.model.figure import Figure, Panel, View
from quizgen.model.labels import Labels
from quizgen.model.marks import Points
from quizgen.model.office import Cover, ExtraTime
from quizgen.model.question import Part, Question
from quizgen.render.panels import draw_figure
from quizgen.writers.files import save
from quizgen.writers.latex.paper import latex_files

HOSTILE = r"\input{x} 5% & #1 a_b ^^5c \end{verbatim}"
SPELT = (
    r"\textbackslash{}input\{x\} 5\% \& \#1 a\_b \textasciicircum{}\textasciicircum{}5c \textbackslash{}end\{verbatim\}"
)


def asking(stem="Stem.", answer=None, points=(1,), **fields):
    return Question("test.one", "One", stem, tuple(Part("Ask.", answer or Open(1), each) for each in points), **fields)


def source_of(exam, paper):
    return latex_files(exam, paper)[0][1].decode()


def flat(*questions, **sheet):
    """The source without its comments, on one line."""
    return " ".join(re.sub(r"(?m)^ *%.*", "", source_of(*exam_of(*questions, **sheet))).split())


def without_answers(source):
    """What the exam class is left to print when its switch is off."""
    source = re.sub(r"\\begin\{(solution\w*)\}(\[\w+\])?.*?\\end\{\1\}", r"\2", source)
    source = re.sub(r"\\ifprintanswers.*?(\\else|\\fi\b)", "", source)
    source = re.sub(r"\\fillin\[.*?\]\[", "[", source)
    return source.replace(r"\CorrectChoice", r"\choice")


def test_build_and_export_write_the_same_files(tmp_path):
    text = own_question("Why?") + f'[[question]]\ntype = "{QUICK_TYPE}"'
    build_text(tmp_path, text, "latex", versions=2)
    build_text(tmp_path, text, "json", versions=2, output=tmp_path / "later")
    qg.export(tmp_path / "later", "latex")
    built = contents(tmp_path / "out/latex")
    assert sum(name.endswith(".tex") for name in built) == 2
    assert built == contents(tmp_path / "later/latex")


def test_every_kind_has_its_place_and_its_key():
    source = flat(EVERY_KIND, CHAIN)
    assert re.findall(r"\\CorrectChoice \\textbf\{(\w)\}", source) == list("BACB")
    assert re.findall(r"\\fillin\[(.*?)\]\[", source) == [*"CABDA", "{$0.75$}", "{$2.50$}"]
    assert re.findall(r"\\ifprintanswers\$(.*?)\$", source) == ["0.50", "-1.50"]
    assert r"\begin{solutionorlines}[25mm]" in source
    for words in ["Reason about slack.", "Forgets to halve.", "The worked reasoning.", "Names the idea."]:
        assert words in source
        assert words not in without_answers(source)


@pytest.mark.parametrize(
    "answers",
    [
        [Choice(OPTIONS, key) for key in "AD"],
        [Multiple(OPTIONS, key) for key in ("A", "BCD")],
        [Ordering(OPTIONS, key) for key in ("ABCD", "DCBA")],
        [Matching(OPTIONS, key, ("one", "two")) for key in ("AB", "DD")],
        [Numeric(value, 0.1, 1) for value in (1, -12345.5)],
        [Table((Numeric(value, 0.1, 1),) * 2, 2) for value in (1, -12345.5)],
    ],
)
def test_without_the_switch_nothing_depends_on_the_key(answers):
    first, second = (flat(asking(answer=answer)) for answer in answers)
    assert first != second
    assert without_answers(first) == without_answers(second)


def test_figures_keep_their_size_and_the_solved_one_is_apart():
    figure = Figure([Panel(View((0, 1), (0, 1), (80, 50)), [Points([(0.5, 0.5)])], note="secret")], "A point.")
    exam, paper = exam_of(asking(figure=figure))
    files = dict(latex_files(exam, paper))
    plain = files["latex/figures/TEST-CODE-1.pdf"]
    page = PdfReader(BytesIO(plain)).pages[0]
    assert float(page.mediabox.width) == pytest.approx(draw_figure(figure).width + 2, abs=0.01)
    assert not page.images
    assert "secret" not in page_texts(plain)[0]
    assert "secret" in page_texts(files["latex/figures/TEST-CODE-1-solved.pdf"])[0]
    printed = without_answers(flat(asking(figure=figure)))
    assert re.findall(r"\\includegraphics(.*?)\}", printed) == ["{figures/TEST-CODE-1.pdf"]


def test_a_question_names_its_own_needs_and_uses_no_macro_of_the_paper():
    source = source_of(*exam_of(asking("Plain."), asking(r"$\mathbb{R}$ « ą »"), CHAIN))
    needs = re.findall(r"% (?:Needs|Files): (.*)", source)
    assert needs[:2] == ["no package", r"\usepackage[T1]{fontenc} \usepackage{amsmath,amssymb}"]
    assert needs[3] == "figures/TEST-CODE-3e-sketch-solved.pdf figures/TEST-CODE-3e-sketch.pdf"
    macros = re.findall(r"\\newcommand\{(\\\w+)\}", source)
    assert macros
    assert not [macro for macro in macros if macro in source.partition(r"\begin{questions}")[2]]


def test_users_text_stays_text():
    code = f"`{HOSTILE}`"
    question = asking(f"```\n{HOSTILE}\n```", Choice((Option(code), Option("b")), "B"))
    question = attrs.evolve(question, title="a\n" + HOSTILE)
    labels = Labels(points="{points} " + HOSTILE, question=HOSTILE)
    sheet = {"title": HOSTILE, "course": HOSTILE, "instructions": code, "labels": labels}
    source = flat(question, seat=Seat(1, "7", HOSTILE), **sheet)
    assert source.count(SPELT) >= 8
    assert not re.search(r"\\input|\^\^|\\end\{verbatim", source)


def test_an_images_name_never_reaches_the_source():
    png = BytesIO()
    PIL.Image.new("L", (4000, 40)).save(png, "png")
    exam, paper = exam_of(asking("![wide](a&b.png)"), logo="a&b.png")
    exam = attrs.evolve(exam, assets={"a&b.png": png.getvalue()})
    (_, source), (name, content) = latex_files(exam, paper)
    assert content == png.getvalue()
    assert rf"[width=\linewidth]{{{name.removeprefix('latex/')}}}" in source.decode()
    assert b"b.png" not in source.replace(name.removeprefix("latex/").encode(), b"")


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("[3] points", r"{[}3] points"),  # or \question would take them
        ("a  \n[b]", r"\\ {[}b]"),
        ("`a--b <<`", r"a-\kern0pt{}-b \textless{}\kern0pt{}\textless{}"),
        ("`\"a 'b`", r"\textquotedbl{}a \textquotesingle{}b"),
        ("σ − × x² ’ Łódź", r"$\sigma$ $-$ $\times$ x\textsuperscript{2} ’ Łódź"),
        ("a\xa0b\u202fc\u202f; ﬁt", r"a~b\,c~; fit"),
        ("```\nif a:\n\n  b\n```", r"if a:\\ \mbox{}\\ \mbox{}~~b"),
        ("1. a\n2. b\n5. c", r"\item[5.] c"),
        (r"$1{,}5 + x_\max$", r"$1{,}5 + x_{\max}$"),
        (r"$x'_i^2$", r"$x'_i{}^2$"),
        (r"$x^2\rm ^3$", r"\rm {}^3"),
        (r"$\overset{a}{\color{red} b}$", r"{{\color[HTML]{FF0000} b}}"),
        (r"$α ≤ x² \lt 5% #$", r"$\alpha \leq x^2 < 5\% \#$"),
        (r"$\text{^^5cinput}$", r"\text{\textasciicircum{}\textasciicircum{}5cinput}"),
        (r"$\mathbb{1} \mathbf{\theta}$", r"${1\mkern-4.5mu\mathrm{l}} \boldsymbol{\theta}$"),
        (r"$\begin{matrix} a \\ [b] \end{matrix}$", r"\\ {}[b]"),
        (r"$\color{teal} x$", r"\color[HTML]{008080}"),
        (r"$\left(" + " + ".join(["x_1"] * 40) + r"\right)$", r"$\bigl(x_1 +"),
    ],
)
def test_what_tex_would_misread_is_respelt(typed, written):
    assert written in flat(asking(typed))


@pytest.mark.parametrize(
    "tex",
    [
        r"\newcommand{\y}{\input{secret}} a",
        r"\def\y{a} \y",
        r"\href{secret}{a}",
        "^^5cinput secret",
        r"\mathcal{l}",  # LaTeX would print another sign
        r"\begin{cases} a & b & c \end{cases}",
        r"\begin{matrix}" + "&".join("1" * 11) + r"\end{matrix}",
    ],
)
def test_a_formula_beyond_the_list_goes_in_as_a_drawing(tex):
    (_, source), (name, content) = latex_files(*exam_of(asking(f"${tex}$")))
    body = source.decode().partition(r"\begin{questions}")[2]
    assert name.startswith("latex/figures/formula-")
    assert content.startswith(b"%PDF")
    assert name.removeprefix("latex/") in body
    assert "$" not in body
    assert "secret" not in body


@pytest.mark.parametrize("tex", [r"\input{x}", r"\write18{x}", r"\catcode`a=0", r"\csname input\endcsname"])
def test_a_command_that_is_no_mathematics_is_refused(tex):
    with pytest.raises(QuizgenError, match="Question 1"):
        flat(asking(f"${tex}$"))


def test_lists_nest_no_deeper_than_latex_allows():
    source = flat(asking("".join(f"{'  ' * depth}- level{depth}\n" for depth in range(10))))
    assert source.count(r"\begin{itemize}") == 3
    assert "level9" in source


def test_a_wide_or_long_table_continues_below_itself():
    def table(columns, rows):
        return "\n".join("|" + f" {cell} |" * columns for cell in ["head", "-", *["12.34"] * rows])

    assert flat(asking(table(3, 3))).count(r"\begin{tabular}") == 1
    assert flat(asking(table(30, 1))).count(r"\begin{tabular}") > 1
    long = flat(asking(table(2, 70)))
    assert long.count("head & head") == 3
    assert long.count("12.34") == 140


@pytest.mark.parametrize(
    ("points", "written"),
    [
        ((0.5, 1.5, 2), [r"\question ", r"\part[\half]", r"\part[1\half]", r"\part[2]", r"\inpoints{\numpoints}"]),
        ((0.4, 1.6), [r"\question[2]", r"\part (0.4 points)", r"\part (1.6 points)"]),
        ((1.25,), [r"\question (1.25 points)", r"\mbox{1.25 points}"]),
    ],
)
def test_the_class_is_given_only_points_that_it_can_count(points, written):
    source = flat(asking(points=points))
    assert [each for each in written if each not in source] == []


def test_the_language_reaches_babel_and_the_words_of_the_class():
    labels = Labels(answer="Réponse", colon="\xa0:", decimal_mark=",", few_points="{points} pt", points="{points} pts")
    source = flat(asking(answer=Numeric(1.5, 0, 1)), language="fr-CA", labels=labels)
    for written in [r"[french]{babel}", r"\textbf{Réponse~:}", "{1,5 pt}", "{#1} pts", r"\fillin[{$1{,}5$}]"]:
        assert written in source
    assert "[ngerman]{babel}" in flat(asking(), language="de")
    assert "import=pl" in flat(asking(), language="pl")


def test_other_scripts_bring_their_font_and_name_their_engine():
    greek = latex_files(*exam_of(asking(), seat=Seat(1, "7", "Γιώργος")))
    assert [name for name, _ in greek[1:]] == ["latex/fonts/DejaVuSerif.ttf"]
    assert rb"\DeclareUnicodeCharacter{03CE}{\ensuremath{\acute{\omega}}}" in greek[0][1]
    assert b"!TeX" not in greek[0][1]
    russian = source_of(*exam_of(asking(), seat=Seat(1, "7", "Иван Петров")))
    assert russian.startswith("% !TeX program = lualatex")
    assert r"\InDejaVuSerif{Иван Петров}" in russian
    assert "王" not in flat(asking(), seat=Seat(1, "7", "王小明"))


def test_the_first_section_stands_before_the_list_of_questions():
    exam, paper = exam_of(asking(), asking())
    slots = (exam.slots[0], attrs.evolve(exam.slots[1], section=1))
    exam = attrs.evolve(exam, slots=slots, sections=(Section("First", "- a list"), Section("Second")))
    before, _, after = source_of(exam, paper).partition(r"\begin{questions}")
    assert r"\item a list" in before
    assert re.search(r"\\fullwidth\{.*Second", after)


def test_the_cover_and_extra_time_are_printed():
    seat = Seat(1, "7", "Ada", extra_time=ExtraTime(percent=25))
    source = flat(asking(points=(2,)), asking(points=(0.5,)), seat=seat, cover=Cover("No **notes**."), duration="1 h")
    cover, _, rest = source.partition(r"\clearpage")
    for written in [r"No \textbf{notes}.", "Signature", "Points & 2 & 0.5 & 2.5", r"25\% (15 minutes)"]:
        assert written in cover
    assert "75 minutes in all" in rest
    assert "1 h" not in source
    assert "Signature" not in flat(asking())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_it_compiles_with_and_without_answers(tmp_path):
    if not subprocess.run(["kpsewhich", "exam.cls"], capture_output=True).stdout:
        pytest.skip("the exam class is not installed")
    files = latex_files(*exam_of(EVERY_KIND, CHAIN, title=HOSTILE, cover=Cover()))
    save(tmp_path, files)
    texts = {}
    for option in ["noanswers", "answers"]:
        start = rf"\PassOptionsToClass{{{option}}}{{exam}}\input{{001-TEST-CODE}}"
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", f"-jobname={option}", start]
        log = subprocess.run(command, cwd=tmp_path / "latex", capture_output=True, check=True).stdout
        assert b"Overfull" not in log
        texts[option] = " ".join(page_texts(tmp_path / f"latex/{option}.pdf"))
    assert r"\input{x} 5% & #1" in texts["noanswers"]
    for secret in ["0.75", "Forgets to halve", "the line"]:
        assert secret in texts["answers"]
        assert secret not in texts["noanswers"]
