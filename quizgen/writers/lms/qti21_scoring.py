"""An exam's marking rules as QTI 2.1 response processing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lxml.builder import ElementMaker

from quizgen.model.answers import Choice, Closed, Matching, Multiple, Numeric, Open, Ordering
from quizgen.model.scoring import Scoring

NAMESPACE = "http://www.imsglobal.org/xsd/imsqti_v2p1"
E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


def item_id(index: int) -> str:
    """The identifier of an item to be matched; options go by their letters."""
    return f"item{index + 1}"


def declaration(name: str, answer: Closed | Open, points: float) -> Any:
    match answer:
        case Open():
            base = "file" if answer.sketch else "string"
            return E.responseDeclaration(identifier=name, cardinality="single", baseType=base)
        case Numeric():
            return _declared(name, "single", "float", [answer.spelling()])
        case Choice():
            return _declared(name, "single", "identifier", [answer.key])
        case Ordering():
            return _declared(name, "ordered", "identifier", answer.key)
        case Multiple():
            gain = points / len(answer.key)
            loss = points / answer.ticks_to_lose_all
            worths = {letter: gain if letter in answer.key else -loss for letter in answer.letters}
            return _declared(name, "multiple", "identifier", answer.key, worths)
        case Matching():
            pairs = [f"{item_id(index)} {letter}" for index, letter in enumerate(answer.key)]
            return _declared(name, "multiple", "directedPair", pairs, dict.fromkeys(pairs, points / len(pairs)))


def _declared(
    name: str, cardinality: str, base: str, key: Iterable[str], worths: Mapping[str, float] | None = None
) -> Any:
    """`worths` has the points that each value adds under partial credit."""
    content = [E.correctResponse(*map(E.value, key))]
    if worths:
        entries = (E.mapEntry(mapKey=value, mappedValue=repr(points)) for value, points in worths.items())
        content.append(E.mapping(*entries, lowerBound="0", defaultValue="0"))
    return E.responseDeclaration(*content, identifier=name, cardinality=cardinality, baseType=base)


def part_rules(name: str, answer: Closed, points: float, scoring: Scoring) -> Iterator[Any]:
    """Rules that add this part's points to SCORE, working in the outcome PART."""

    # lxml moves an element that is used twice, so each use makes its own.
    def response() -> Any:
        return E.variable(identifier=name)

    def is_answered() -> Any:
        return E("not", E.isNull(response()))

    yield set_outcome("PART", number(0))
    if isinstance(answer, Numeric):
        # Some players ignore the tolerance of `equal`, so the bounds are explicit.
        low, high = (E.baseValue(f"{bound:f}", baseType="float") for bound in answer.bounds())
        # And some compare a blank as if it were 0.
        is_right = E("and", is_answered(), E.gte(response(), low), E.lte(response(), high))
        yield _when(is_right, set_outcome("PART", number(points)))
    else:
        if scoring.gives_shares(answer) and isinstance(answer, Multiple | Matching):
            yield _when(is_answered(), set_outcome("PART", E.mapResponse(identifier=name)))
        elif scoring.gives_shares(answer) and isinstance(answer, Ordering):
            for place, letter in enumerate(answer.key, start=1):
                in_place = E.match(E.index(response(), n=str(place)), E.baseValue(letter, baseType="identifier"))
                yield _when(in_place, _add("PART", number(points / len(answer.key))))
        yield _when(E.match(response(), E.correct(identifier=name)), set_outcome("PART", number(points)))
        if scoring.penalty:
            earned_nothing = E("and", is_answered(), E.lt(E.variable(identifier="PART"), number(1e-9)))
            yield _when(earned_nothing, set_outcome("PART", number(-scoring.penalty * points)))
    yield _add("SCORE", E.variable(identifier="PART"))


def floor_at_zero() -> Any:
    return _when(E.lt(E.variable(identifier="SCORE"), number(0)), set_outcome("SCORE", number(0)))


def outcome(name: str, default: float) -> Any:
    return E.outcomeDeclaration(
        E.defaultValue(E.value(f"{default:g}")), identifier=name, cardinality="single", baseType="float"
    )


def number(value: float) -> Any:
    return E.baseValue(repr(float(value)), baseType="float")


def set_outcome(name: str, value: Any) -> Any:
    return E.setOutcomeValue(value, identifier=name)


def _when(condition: Any, rule: Any) -> Any:
    return E.responseCondition(E.responseIf(condition, rule))


def _add(name: str, value: Any) -> Any:
    return set_outcome(name, E.sum(E.variable(identifier=name), value))
