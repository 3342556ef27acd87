"""The pieces of QTI 1.2 that Canvas's questions are made of."""

from collections.abc import Mapping, Sequence
from typing import Any

from lxml.builder import E

PLAIN = "text/plain"


def material(text: str, kind: str = "text/html") -> Any:
    return E.material(E.mattext(text, texttype=kind))


def metadata(kind: str, points: float) -> Any:
    fields = {"question_type": kind, "points_possible": f"{points:g}"}
    entries = (E.qtimetadatafield(E.fieldlabel(label), E.fieldentry(value)) for label, value in fields.items())
    return E.itemmetadata(E.qtimetadata(*entries))


def menu(ident: str, prompt: Any, ids: Mapping[str, str]) -> Any:
    """`ids` has the ident of each entry, by its text."""
    labels = (E.response_label(material(text, PLAIN), ident=ids[text]) for text in ids)
    return E.response_lid(prompt, E.render_choice(*labels), ident=ident)


def full_score_if(*tests: Any) -> Any:
    return E.respcondition(E.conditionvar(*tests), E.setvar("100", action="Set", varname="SCORE"), {"continue": "No"})


def share_if_chosen(response: str, option: str, percent: float) -> Any:
    is_chosen = E.varequal(option, respident=response)
    return E.respcondition(E.conditionvar(is_chosen), E.setvar(f"{percent:.2f}", action="Add", varname="SCORE"))


def processing(conditions: Sequence[Any]) -> Any:
    """The solution is shown whatever the response."""
    outcomes = E.outcomes(E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"))
    always = E.respcondition(
        E.conditionvar(E.other()),
        E.displayfeedback(feedbacktype="Response", linkrefid="general_fb"),
        {"continue": "Yes"},
    )
    return E.resprocessing(outcomes, always, *conditions)


def feedback(solution: str) -> Any:
    return E.itemfeedback(E.flow_mat(material(solution)), ident="general_fb")
