"""MathML spaces an operator by its place in the row. TeX looks at its neighbours, and readers expect that."""

from xml.etree.ElementTree import Element

from quizgen.render.maths.repairs import is_sized

OPENERS = set("([{⟨⌊⌈")
CLOSERS = set(")]}⟩⌋⌉")
RELATIONS = set("=≠<>≤≥≈≃≅∼∝≡≜≔≕≪≫≺≻⪯⪰⩽⩾∈∉∋⊂⊃⊆⊇→←↔↦⇒⇐⇔⟶⟵⟹⟸⟺⟼↑↓∣∥⫫⟂:")
SIGNS = {"−", "+", "±", "∓"}
PRODUCTS = set("⋅·×÷∗∘∙⊙⊗⊕⊘∪∩∧∨∖")
_POSTFIX = set("!′")
_BARS = set("|‖")
_ORDINARY = set("∞∅∇∀∃¬⊤⊥…⋯⋮⋱")
_BIG = set("∑∏⋃⋂⨁⨂⋀⋁")
_WITH_LIMITS = {"min", "max", "lim", "sup", "inf"}
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "munderover")
_ROWS = ("math", "mrow", "mtd", "mstyle", "msqrt")
_THIN = "0.167em"
_MEDIUM = "0.222em"
_THICK = "0.278em"
_SPACE_AROUND = {"relation": _THICK, "binary": _MEDIUM}


def respace(node: Element, display: bool, in_script: bool = False) -> None:
    display = {"true": True, "false": False}.get(node.get("displaystyle", ""), display)
    for index, child in enumerate(node):
        is_script = index > 0 and node.tag in (*_SCRIPTED, "mover")
        respace(child, display and node.tag in (*_ROWS, "mtable", "mtr"), in_script or is_script)
    if node.tag == "msup" and node[1].text in ("′", "″", "‴") and not in_script:  # the font's prime is raised already
        node.tag = "mrow"
        node[1].tag = "mi"
    elif node.tag in ("msub", "msubsup") and display and _takes_limits(node[0]):
        node.tag = "munder" if node.tag == "msub" else "munderover"
    elif node.tag == "mtable":
        is_aligned = node.get("columnspacing", "").startswith("0em 2em")
        node.set("columnspacing", "0em 1.5em" if is_aligned else "0.8em")
    elif node.text == "∂":
        node.tag = "mtext"
    elif node.text in _ORDINARY:
        _space(node, "0em", "0em")
    elif node.tag in ("mi", "mo") and node.text in (",", ";"):
        _space(node, "0em", _THIN)
    elif node.tag in _SCRIPTED and node[0].text in CLOSERS | _BARS and not is_sized(node[0]):
        node[0].set("stretchy", "false")
    elif node.text in _BIG and not display:
        node.set("largeop", "false")
    if node.get("class") == "nolimits" and len(node):
        node[0].set("movablelimits", "false")
    elif node.tag in ("mover", "munder", "munderover") and "".join(node[0].itertext()) in RELATIONS:
        node.set("class", "relation")
        for sign in node[0].iter("mo"):
            _space(sign, "0em", "0em")
            sign.attrib.pop("stretchy", None)
    elif node.tag in _ROWS:
        node[:] = _spaced_row(_with_matrices_grouped(list(node)), in_script)


def _space(node: Element, left: str, right: str) -> None:
    node.tag = "mo"
    node.attrib.update(lspace=left, rspace=right)


def _takes_limits(node: Element) -> bool:
    is_movable = node.get("movablelimits") == "true" or node.get("class") == "operator"
    return is_movable or node.text in _WITH_LIMITS | _BIG


def _with_matrices_grouped(row: list[Element]) -> list[Element]:
    """Brackets stretch to their whole row, so each matrix gets a row of its own."""
    for index in reversed(range(1, len(row) - 1)):
        three = row[index - 1 : index + 2]
        if [node.tag for node in three] == ["mo", "mtable", "mo"] and three[0].text in OPENERS | _BARS:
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
    is_word = len(text) > 1 and "".join(text.split()).isalpha()
    return base.get("class") in ("operator", "nolimits") or (base.tag in ("mi", "mo") and (text in _BIG or is_word))


def _is_space(node: Element) -> bool:
    return node.tag == "mspace" or (node.tag == "mtext" and not (node.text or "").strip())


def _is_operand(node: Element | None) -> bool:
    """Whether something ends here that a following sign or function acts on."""
    if node is None or _is_space(node) or (node.tag == "mi" and not node.text):
        return False
    if node.get("class") in _SPACE_AROUND or _is_named_operator(node):
        return False
    return _base(node).tag != "mo" or _base(node).text in CLOSERS | _POSTFIX | _BARS | _ORDINARY | {""}


def _spaced_row(row: list[Element], in_script: bool) -> list[Element]:
    spaced: list[Element] = []
    last_printed = None
    for node, after in zip(row, [*row[1:], None], strict=False):
        if _is_named_operator(node):
            spaced += _spaced_operator(spaced[-1] if spaced else None, node, after)
        elif node.get("class") in _SPACE_AROUND and not in_script:
            width = _SPACE_AROUND[node.attrib["class"]]
            spaced += [Element("mspace", width=width), node, Element("mspace", width=width)]
        else:
            if node.tag == "mo":
                _space_sign(last_printed, node, is_tight=len(row) == 1 or in_script)
            spaced.append(node)
        if not _is_space(node):
            last_printed = node
    return spaced


def _spaced_operator(before: Element | None, node: Element, after: Element | None) -> list[Element]:
    base = _base(node)
    if base.text in _BIG:
        _space(base, "0em", "0em")
    elif base.text:
        base.tag = "mtext"
        base.attrib = {}
    spaced = [node]
    if _is_operand(before):
        spaced.insert(0, Element("mspace", width=_THIN))
    bracket_follows = after is None or (after.text in OPENERS and base.text not in _BIG)
    if not bracket_follows:
        spaced.append(Element("mspace", width=_THIN))
    return spaced


def _space_sign(before: Element | None, node: Element, is_tight: bool) -> None:
    """Scripts are tight, and so is a sign in braces of its own, as in 0{,}5."""
    sign = (node.text or "")[:1]
    continues_a_sum = before is not None and before.tag == "mi" and not before.text  # after & in aligned
    is_negation = sign in SIGNS and not _is_operand(before) and not continues_a_sum
    if is_sized(node) and "lspace" in node.attrib:  # \middle has its own space
        return
    if is_tight or is_negation or sign in OPENERS | CLOSERS | _POSTFIX | _BARS | _ORDINARY | {"/", ""}:
        _space(node, "0em", "0em")
    elif sign in RELATIONS:
        _space(node, _THICK, _THICK)
    elif sign in SIGNS | PRODUCTS:
        _space(node, _MEDIUM, _MEDIUM)
    node.attrib.setdefault("stretchy", "false")
