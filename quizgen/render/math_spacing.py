"""MathML spaces an operator by its place in the row. TeX looks at its neighbours, and readers expect that."""

from xml.etree.ElementTree import Element

_OPENERS, _CLOSERS = set("([{⟨"), set(")]}⟩!′%")
_BARS = set("|‖")
_SIGNS = {"−", "+", "±"}
_BIG = set("∑∏")
_WITH_LIMITS = {"min", "max", "lim", "sup", "inf"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_ROWS = ("math", "mrow", "mtd", "mstyle", "msqrt")
_THIN, _MEDIUM = "0.167em", "0.222em"


def respace(node: Element, display: bool) -> None:
    for child in node:
        respace(child, display and node.tag in (*_ROWS, "mtable", "mtr"))
    if node.tag == "msup" and node[1].text == "′":  # the font's prime is raised already
        node.tag, node[1].tag = "mrow", "mi"
    elif node.tag == "msub" and display and node[0].text in _WITH_LIMITS:
        node.tag = "munder"
    elif node.tag == "mtable":
        node.set("columnspacing", "0em 0.3em" if node.get("columnspacing") == "0em 2em" else "0.8em")
    elif node.text == "∂":
        node.tag = "mtext"
    elif node.tag in ("mi", "mo") and node.text in (",", ";"):
        _space(node, "0em", _THIN)
    elif node.tag in ("mi", "mo") and node.text == "×":
        _space(node, _MEDIUM, _MEDIUM)
    if node.tag in _ROWS:
        node[:] = _spaced_row(_with_matrices_grouped(list(node)))


def _space(node: Element, left: str, right: str) -> None:
    node.tag = "mo"
    node.attrib.update(lspace=left, rspace=right)


def _with_matrices_grouped(row: list[Element]) -> list[Element]:
    """Brackets stretch to their whole row, so each matrix gets a row of its own."""
    for index in reversed(range(1, len(row) - 1)):
        three = row[index - 1 : index + 2]
        if [node.tag for node in three] == ["mo", "mtable", "mo"] and three[0].text in _OPENERS | _BARS:
            for fence in three[::2]:
                _space(fence, "0em", "0em")
                fence.set("stretchy", "true")
            group = Element("mrow")
            group.extend([three[0], Element("mspace", width=_THIN), three[1], Element("mspace", width=_THIN), three[2]])
            row[index - 1 : index + 2] = [group]
    return row


def _base(node: Element) -> Element:
    return _base(node[0]) if node.tag in _SCRIPTED and len(node) else node


def _is_named_operator(node: Element) -> bool:
    base = _base(node)
    text = base.text or ""
    return base.tag in ("mi", "mo") and (text in _BIG or (len(text) > 1 and text.isalpha()))


def _is_operand(node: Element | None) -> bool:
    """Whether something ends here that a following sign or function acts on."""
    if node is None or node.tag == "mspace" or (node.tag == "mi" and not node.text):
        return False
    return node.tag != "mo" or node.text in _CLOSERS | _BARS


def _spaced_row(row: list[Element]) -> list[Element]:
    spaced: list[Element] = []
    for node, after in zip(row, [*row[1:], None], strict=False):
        before = spaced[-1] if spaced else None
        if _is_named_operator(node):
            base = _base(node)
            if base.text in _BIG:
                _space(base, "0em", "0em")
            else:
                base.tag, base.attrib = "mtext", {}
            bracket_follows = after is None or (after.text in _OPENERS and base.text not in _BIG)
            thin = [Element("mspace", width=_THIN)]
            spaced += [*thin * _is_operand(before), node, *thin * (not bracket_follows)]
            continue
        continues_a_sum = before is not None and before.tag == "mi" and not before.text  # after & in aligned
        if node.text in _SIGNS and node.tag != "mtext" and not _is_operand(before) and not continues_a_sum:
            _space(node, "0em", "0em")
        elif node.tag == "mo" and node.text in _OPENERS | _CLOSERS | _BARS | {"/"}:
            _space(node, "0em", "0em")
            node.attrib.setdefault("stretchy", "false")
        spaced.append(node)
    return spaced
