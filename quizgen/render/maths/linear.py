"""A formula as one line of plain text, for titles and screen readers."""

from xml.etree.ElementTree import Element

_QUADS = ("1em", "2em")


def as_line(node: Element) -> str:
    """Powers, fractions, roots and the cells of a matrix keep a sign of their own, or 2³ would read as 23."""
    match node.tag, [as_line(child) for child in node]:
        case "msup", [base, power]:
            return f"{base}^{_grouped(power)}"
        case "msubsup", [base, index, power]:
            return f"{base}{index}^{_grouped(power)}"
        case "mfrac", [above, below] if node.get("linethickness") == "0":  # a binomial coefficient
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", inner:
            return f"√{_grouped(''.join(inner))}"
        case "mroot", [inner, degree]:
            return f"{_grouped(inner)}^(1/{degree})"
        case "mtable", rows:
            return "; ".join(rows)
        case "mtr", cells:
            return _as_row(node, cells)
        case "mspace", _ if node.get("width") in _QUADS:
            return " "
        case _, inner:
            return (node.text or "") + "".join(inner)


def _as_row(row: Element, texts: list[str]) -> str:
    """In aligned equations, a cell that opens with an empty operator goes on from the last one."""
    line = ""
    for cell, text in zip(row, texts, strict=True):
        goes_on = len(cell) > 0 and cell[0].tag == "mo" and not cell[0].text
        line += f", {text}" if line and not goes_on else text
    return line


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdecimal() else f"({text})"
