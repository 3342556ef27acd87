"""Mend latex2mathml's MathML where a browser or ziamath would show something else than LaTeX does."""

import re
import unicodedata
from xml.etree.ElementTree import Element

_LONG_SOLIDUS = "\u29f8"  # latex2mathml's \not
_STRUCK_THROUGH = "\N{COMBINING LONG SOLIDUS OVERLAY}"
_ANGLES = {"<": "⟨", ">": "⟩"}
_FENCES = set("⟨⟩⌊⌋⌈⌉‖|[]{}")
_NAMED_SPACES = {"thin": 0.167, "medium": 0.222, "thick": 0.278}
_LINE = "0.06em solid"
_BAR_SIDES = {"overline": "top", "underline": "bottom"}
_NARROW_ACCENTS = {"^": "\u02c6", "~": "\u02dc"}
_WIDE_ACCENTS = {"^": "\u0302", "~": "\u0303"}
_OTHER_ACCENTS = set("¯˙¨ˇ˘´`˚")
# Browsers draw no menclose.
_ENCLOSURES = {
    "top": f"border-top: {_LINE}; padding-top: 0.12em",
    "bottom": f"border-bottom: {_LINE}; padding-bottom: 0.12em",
    "box": f"border: {_LINE}; padding: 0.2em",
    "horizontalstrike": "background: linear-gradient(currentColor, currentColor) center / 100% 0.06em no-repeat",
}


def repair(node: Element) -> None:
    for child in node:
        repair(child)
    if side := _BAR_SIDES.get(node.get("class", "")):
        _enclose(node, side)
    elif node.tag == "mpadded" and node.get("width", "").startswith("+"):  # the label of \xrightarrow
        node.attrib.clear()
    elif node.tag == "mpadded":  # QTI's schema wants a unit even after a zero
        node.attrib.update({name: "0em" for name, length in node.attrib.items() if length == "0"})
    elif node.tag == "mover" and node[1].tag == "mo":
        _mark_accent(node)
    elif node.tag == "mtable":
        _rule_table(node)
    elif node.tag == "mspace":
        _measure_space(node)
    elif node.tag == "menclose" and node.get("notation") in _ENCLOSURES:
        node.set("style", _ENCLOSURES[node.attrib["notation"]])
    elif node.tag in ("mi", "mo") and node.text and len(node.text) == 1:
        _classify_sign(node, node.text)
    if node.tag in ("mrow", "mtd", "mstyle"):
        node[:] = _with_signs_joined(list(node))


def is_sized(node: Element) -> bool:
    r"""Whether \left, \right or \big says how tall this fence is."""
    return node.get("fence") == "true" or "minsize" in node.attrib


def ruled_sides(cell: Element) -> list[str]:
    """Of "top", "bottom", "left" and "right"."""
    return re.findall(r"border-(\w+)", cell.get("style", ""))


def _enclose(group: Element, side: str) -> None:
    content = Element("mrow")
    content[:] = _with_signs_joined(list(group))
    group[:] = [content]
    group.tag = "menclose"
    group.attrib = {"notation": side, "style": _ENCLOSURES[side]}


def _mark_accent(node: Element) -> None:
    mark = node[1]
    if mark.text in _NARROW_ACCENTS:
        is_wide = node.get("accent") != "true" and mark.get("stretchy") != "false"
        mark.text = (_WIDE_ACCENTS if is_wide else _NARROW_ACCENTS)[mark.text]
        mark.set("stretchy", "true" if is_wide else "false")
        node.set("accent", "true")
    elif mark.text in _OTHER_ACCENTS:
        node.set("accent", "true")


def _classify_sign(node: Element, sign: str) -> None:
    if is_sized(node):
        node.text = "" if sign == "." else _ANGLES.get(sign, sign)
        node.set("stretchy", "true")
    elif sign in "_&#$%":
        node.tag = "mtext"
    elif sign == "*":
        node.text = "∗"
    elif node.tag == "mi" and (sign in _FENCES or sign == ":" or unicodedata.category(sign) == "Sm"):
        node.tag = "mo"


def _with_signs_joined(row: list[Element]) -> list[Element]:
    r"""\not and the sign after it become one, and so do the two of :=."""
    joined: list[Element] = []
    for node in row:
        previous = "".join(joined[-1].itertext()) if joined else ""
        if previous == _LONG_SOLIDUS and node.text:
            node.text = unicodedata.normalize("NFC", node.text + _STRUCK_THROUGH)
            joined.pop()
        elif node.tag == "mo" and joined and joined[-1].tag == "mo" and previous + (node.text or "") in (":=", "=:"):
            node.text = "≔" if previous == ":" else "≕"
            joined.pop()
        joined.append(node)
    return joined


def _measure_space(node: Element) -> None:
    """Browsers know no named widths, and take a negative one only as a margin."""
    if named := re.fullmatch(r"(negative)?(thin|medium|thick)mathspace", node.get("width", "")):
        width = _NAMED_SPACES[named[2]]
        node.set("width", f"{-width if named[1] else width}em")
    if re.fullmatch(r"-[\d.]+em", node.get("width", "")):
        node.set("style", f"margin-left: {node.get('width')}")


def _rule_table(table: Element) -> None:
    r"""Turn the markers of an array's | and \hline into borders of its cells."""
    if not len(table):
        return
    table.attrib.pop("columnlines", None)
    columns = next((marker for marker in _markers(table[0]) if marker.startswith("columns ")), "")
    pattern = columns.removeprefix("columns ")
    ruled_above = ["hline" in _markers(row) for row in table]
    ends_in_a_rule = ruled_above[-1] and len(table) > 1 and not "".join(table[-1].itertext())
    if ends_in_a_rule:
        table.remove(table[-1])
    bars_after = [bool(bars) for bars in re.split("[lcr]", pattern)]  # the first is the left edge
    for row, is_ruled_above in zip(table, ruled_above, strict=False):
        for number, cell in enumerate(row, start=1):
            cell[:] = [child for child in cell if not child.get("class", "").startswith(("hline", "columns "))]
            sides = {
                "top": is_ruled_above,
                "bottom": ends_in_a_rule and row is table[-1],
                "left": number == 1 and bars_after[0],
                "right": number < len(bars_after) and bars_after[number],
            }
            if any(sides.values()):
                borders = [f"border-{side}: {_LINE}" for side, is_ruled in sides.items() if is_ruled]
                cell.set("style", "; ".join(borders))


def _markers(row: Element) -> list[str]:
    return [child.get("class", "") for cell in row for child in cell]
