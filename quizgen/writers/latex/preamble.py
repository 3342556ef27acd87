"""Everything before the document begins: packages, fonts, the language, and the words that the class prints."""

import re
from collections.abc import Collection

from quizgen.model.exam import Seat, Sheet
from quizgen.model.labels import PLACEHOLDER, Labels
from quizgen.writers.latex.characters import stand_in
from quizgen.writers.latex.needs import Needs
from quizgen.writers.latex.prose import Prose
from quizgen.writers.latex.solutions import LINE_SPACING
from quizgen.writers.latex.source import comment, indented, lines, paragraphs

LARGE_SIZE = 18
_LONGEST_FOOTER = 46  # characters
_FOOTER_END = 14  # characters
# Babel's shorthands would turn typed quotation marks and punctuation into commands, or add space before them.
_BABEL = {
    "en": r"\usepackage[english]{babel}",
    "de": r"\usepackage[ngerman]{babel}",
    "fr": lines(r"\usepackage[french]{babel}", r"\frenchsetup{StandardLayout, AutoSpacePunctuation=false}"),
}
_LAYOUT = rf"""\setlength{{\parindent}}{{0pt}}
\setlength{{\parskip}}{{0.6ex}}
\setlength{{\emergencystretch}}{{4em}}
\setlength{{\linefillheight}}{{{LINE_SPACING}mm}}
\renewcommand{{\arraystretch}}{{1.15}}
\setlength{{\answerclearance}}{{0.6ex}}
\clubpenalty=9999 \widowpenalty=9999
\checkboxchar{{$\square$}}
\checkedchar{{$\boxtimes$}}
\renewcommand{{\questionshook}}{{\setlength{{\leftmargin}}{{0pt}}\setlength{{\labelwidth}}{{0pt}}%
  \setlength{{\itemindent}}{{\labelsep}}\setlength{{\itemsep}}{{3ex}}}}
\renewcommand{{\partshook}}{{\setlength{{\parsep}}{{0.6ex}}\setlength{{\itemsep}}{{1.5ex}}%
  \setlength{{\topsep}}{{0.6ex}}}}
\renewcommand{{\checkboxeshook}}{{\setlength{{\leftmargin}}{{1.5em}}\setlength{{\parsep}}{{0pt}}}}
% Lists are set close, and no page breaks before or within one unless it must.
\usepackage{{enumitem}}
\setlist{{topsep=0pt, itemsep=0.3ex, parsep=0pt, beginpenalty=9999, midpenalty=500}}"""


def package_lines(packages: Collection[str]) -> list[str]:
    encoding = [r"\usepackage[T1]{fontenc}"] if "fontenc" in packages else []
    others = ",".join(sorted(set(packages) - {"fontenc"}))
    return [*encoding, rf"\usepackage{{{others}}}"] if others else encoding


def engines_for(needs: Needs) -> str:
    return "pdflatex, lualatex or xelatex" if _suits_pdflatex(needs) else "lualatex or xelatex"


def _suits_pdflatex(needs: Needs) -> bool:
    return all(map(stand_in, needs.foreign))


def preamble(sheet: Sheet, seat: Seat, code: str, prose: Prose) -> str:
    """Call it last, when `prose` knows all that the paper needs."""
    words = _words(sheet, seat, code, prose)
    needs = prose.needs
    packages = (needs.packages | {"amsmath", "amssymb", "graphicx"}) - {"fontenc"}
    return paragraphs(
        lines(
            "" if _suits_pdflatex(needs) else "% !TeX program = lualatex",
            comment(f"Version {code}, written by quizgen. THIS SOURCE HOLDS THE KEYS: hand out only its PDF."),
            comment(f"Compile it twice, with {engines_for(needs)}. Add the class option `answers` for solutions."),
            comment("A question can be pasted into another exam by itself. Its first lines say what it needs."),
            rf"\documentclass[11pt,{sheet.paper}paper,addpoints]{{exam}}",
        ),
        lines(
            r"\usepackage{iftex,lmodern}",
            r"\ifPDFTeX\usepackage[T1]{fontenc}\fi",
            rf"\usepackage[fontsize={LARGE_SIZE}pt]{{scrextend}}" if seat.large_print else "",
            *package_lines(packages),
            r"\usepackage[textwidth=174mm, hcentering, top=16mm, bottom=24mm]{geometry}",
            _babel(sheet.language),
        ),
        _other_scripts(needs),
        _LAYOUT,
        words,
    )


def _babel(language: str) -> str:
    tag = re.split("[^a-z]", language.lower())[0]
    if tag in _BABEL:
        return _BABEL[tag]
    imported = rf"\IfFileExists{{babel-{tag}.ini}}{{\babelprovide[import={tag}, main]{{paper}}}}{{}}"
    return lines(_BABEL["en"], imported)


def _other_scripts(needs: Needs) -> str:
    if not needs.fonts:
        return ""
    declared = []
    loaded = [r"\usepackage[no-math]{fontspec}"]
    for command, file in sorted(needs.fonts.items()):
        declared.append(rf"\newcommand{{{command}}}[1]{{#1}}")
        options = "Path=fonts/, Scale=MatchLowercase, AutoFakeBold, AutoFakeSlant"
        loaded.append(rf"\newfontfamily{{{command}Family}}{{{file}}}[{options}]")
        loaded.append(rf"\DeclareTextFontCommand{{{command}}}{{{command}Family}}")
    heading = "% Other scripts"
    if not _suits_pdflatex(needs):
        return lines(heading, r"\RequireTUTeX", *loaded)
    declared += [rf"\DeclareUnicodeCharacter{{{ord(each):04X}}}{{{stand_in(each)}}}" for each in sorted(needs.foreign)]
    return lines(heading, r"\ifPDFTeX", indented(lines(*declared)), r"\else", indented(lines(*loaded)), r"\fi")


def filled(label: str, prose: Prose, **commands: str) -> str:
    """A label, with a command in the place of each placeholder."""
    pieces = []
    for index, piece in enumerate(PLACEHOLDER.split(label)):
        if index % 2:
            pieces.append(f"{{{commands[piece]}}}" if piece in commands else prose.plain(f"{{{piece}}}"))
        else:
            pieces.append(prose.speller.text(piece))
    return "".join(pieces)


def _in_points(labels: Labels, prose: Prose) -> str:
    """A command that spells the class's whole and half points. Below two, languages differ in their plural."""
    half = prose.plain(labels.for_number(".5"))
    cases = []
    for points, written in [(0.5, half), (1, "1"), (1.5, f"1{half}")]:
        cases.append(rf"\ifthenelse{{\equal{{#1}}{{{written}}}}}{{{prose.plain(labels.for_points(points))}}}{{%")
    several = filled(labels.points, prose, points="#1")
    opening = rf"\newcommand{{\inpoints}}[1]{{{{\def\half{{{half}}}%"
    return lines(opening, indented(lines(*cases, several + "}" * (len(cases) + 2))))


def _words(sheet: Sheet, seat: Seat, code: str, prose: Prose) -> str:
    labels = sheet.labels
    table_words = {"hqword": labels.marks_question, "hpword": labels.marks_points}
    table_words |= {"hsword": labels.marks_earned, "htword": labels.marks_total}
    heading = filled(labels.question, prose, number=r"\thequestion")
    page = filled(labels.page, prose, page=r"\thepage", pages=r"\numpages")
    whose = seat.caption or sheet.title
    if len(whose) > _LONGEST_FOOTER:  # the end is kept, where the student's ID is
        whose = f"{whose[: _LONGEST_FOOTER - _FOOTER_END]}…{whose[-_FOOTER_END:]}"
    small = r"\fontsize{11}{13}\selectfont" if seat.large_print else r"\footnotesize"
    return lines(
        "% The words that the class prints",
        _in_points(labels, prose),
        r"\pointformat{(\inpoints{\themarginpoints})}",
        rf"\qformat{{\parbox[b]{{\textwidth}}{{\textbf{{\large {heading}}}\hfill",
        r"  \ifthenelse{\equal{\totalpoints}{0}}{}{\inpoints{\totalpoints}}\\[-1.5ex]\rule{\textwidth}{0.4pt}}}",
        rf"\renewcommand{{\solutiontitle}}{{\noindent\textbf{{{prose.plain(labels.answer + labels.colon)}}}\enspace}}",
        " ".join(rf"\{command}{{{prose.plain(word)}}}" for command, word in table_words.items()),
        r"\pagestyle{foot}",
        r"\footrule",
        rf"\footer{{{small} {prose.plain(whose)}}}{{}}",
        rf"  {{{small} {prose.plain(labels.version)} \textbf{{{prose.plain(code)}}}\qquad {page}}}",
    )
