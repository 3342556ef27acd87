from math import sqrt
from typing import Literal

import numpy as np

import quizgen as qg
from quizgen.kit import Floats

from . import _attend, _heat_map, _sizes
from ._attend import Mask

TEXT = qg.Messages(
    title="Attention weights",
    hint="A token compares its own query with the keys of the tokens that it may see. What is done to those scores?",
    seen={
        "none": "Token {{ token }} sees all three tokens, itself included.",
        "causal": "The mask lets token {{ token }} see itself and the tokens before it, but not the one after it.",
    },
    weight={
        "ask": "What attention weight does token {{ token }} give to token {{ other }}?",
        "working": r"""The dot products of its query with those keys are ${{ products | vec }}$. Divide them by the square root of the
            keys' dimension, $\sqrt{ {{ dimension }} }$, and take the softmax:""",
        "result": r"""$$\frac{ e^{ {{ own }} } }{ {% for each in logits %} e^{ {{ each }} } {{ '+' if not loop.last }} {% endfor %} }
            = {{ answer }}$$""",
    },
    row={
        "ask": "What attention weights does token {{ token }} give to tokens 1, 2 and 3?",
        "result": r"""$${% for own in logits %}
            \frac{ e^{ {{ own }} } }{ {% for each in logits %} e^{ {{ each }} } {{ '+' if not loop.last }} {% endfor %} }
            = {{ weights[loop.index0] | dp(2) }}{{ ', \\quad' if not loop.last }} {% endfor %}$$""",
        "column": "Token {{ number }}",
    },
    slip={
        "unscaled": "Does not scale the dot products.",
        "swapped": "Multiplies the token's key with the queries.",
        "columns": "Takes the softmax over the queries, not over the keys.",
        "late_mask": "Lets the masked token take part in the softmax.",
    },
    output={
        "ask": "Compute entry {{ entry }} of the head's output for token {{ token }}.",
        "working": "The output is the mean of the **values**, weighted by the token's attention weights ${{ row | vec }}$.",
        "result": "That gives ${{ row | products(entries) }} = {{ answer }}$.",
        "keys": "Mixes the keys, not the values.",
        "scores": "Weights the values by the scores, without the softmax.",
        "winner": "Takes only the value with the largest weight.",
    },
    projections={
        "stem": r"""It maps an embedding $\mathbf{x}$, written as a column, to the query $W_{\mathrm{Q}} \mathbf{x}$ and the key
            $W_{\mathrm{K}} \mathbf{x}$, with
            $$W_{\mathrm{Q}} = {{ to_query | matrix }}, \qquad W_{\mathrm{K}} = {{ to_key | matrix }}.$$""",
        "working": r"""The query of token {{ token }} is ${{ query | vec }}$, and the keys of the tokens are
            ${% for key in keys %}{{ key | vec }}{{ ', \\ ' if not loop.last }}{% endfor %}$.""",
        "unprojected": r"Compares the embeddings themselves, and so divides by $\sqrt{3}$.",
    },
)
# The token that is asked about sees three either way.
TOKENS = {"none": 3, "causal": 4}
SEEN = 3
# Its square root is whole.
DIMENSION = 4
# Admits weights that were rounded to two decimals.
OUTPUT_TOLERANCE = 0.05
LEAST_WEIGHT = 0.05


def asked_token(draw: qg.Draw, mask: Mask) -> int:
    """The one whose query is used."""
    return SEEN - 1 if mask == "causal" else draw.key(range(SEEN))


def mistaken_weights(queries: Floats, keys: Floats, mask: Mask) -> dict[str, Floats]:
    """The matrix of weights that each slip leads to."""
    logits = _attend.scores(queries, keys)
    mistaken = {
        TEXT.slip.unscaled: _attend.weights(logits * sqrt(keys.shape[1]), mask),
        TEXT.slip.swapped: _attend.weights(logits.T, mask),
    }
    if mask == "causal":
        mistaken[TEXT.slip.late_mask] = _attend.weights(logits, "none")
    else:
        mistaken[TEXT.slip.columns] = _attend.weights(logits.T, mask).T
    return mistaken


def scoring(queries: Floats, keys: Floats, token: int, mask: Mask) -> tuple[Floats, str]:
    """The token's scores on the tokens that it sees, as they are printed, and the working that leads to them."""
    products = keys[:SEEN] @ queries[token] + 0.0
    qg.require((products == products.max()).sum() == 1, "two scores tie for the top")
    dimension = keys.shape[1]
    working = qg.sentences(TEXT.seen[mask], TEXT.weight.working(products=products, dimension=dimension))
    return (products / sqrt(dimension)).round(3) + 0.0, working


def row_part(queries: Floats, keys: Floats, token: int, mask: Mask) -> qg.Ask:
    logits, method = scoring(queries, keys, token, mask)
    row = _attend.weights(_attend.scores(queries, keys), mask)[token, :SEEN]
    qg.require(row.min() > LEAST_WEIGHT, "a weight is nearly zero")
    qg.require(len(set(logits)) == SEEN, "two weights are equal")
    slips = {why: weights[token, :SEEN] for why, weights in mistaken_weights(queries, keys, mask).items()}
    return qg.table(
        TEXT.row.ask,
        row,
        columns=[TEXT.row.column(number=number) for number in range(1, SEEN + 1)],
        name="row",
        slips=slips,
        explain=qg.sentences(method, TEXT.row.result(logits=logits, weights=row)),
        points=2,
        check=row_by_a_loop,
    )


def printed_row(shown: qg.Shown) -> list[float]:
    vectors = _attend.printed(shown)
    if "embedding" in vectors:
        vectors = {name: [shown[f"to_{name}"] @ x for x in vectors["embedding"]] for name in ("query", "key")}
    return _attend.one_row(vectors["query"], vectors["key"], shown["token"], shown["mask"])


def row_by_a_loop(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(np.array(printed_row(shown)))


def by_a_loop(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(printed_row(shown)[shown["other"] - 1])


def output_part(queries: Floats, keys: Floats, values: Floats, token: int, entry: int, mask: Mask) -> qg.Ask:
    text = TEXT.output
    seen = _attend.visible(len(keys), mask)[token] == 1
    logits = _attend.scores(queries, keys)
    row = _attend.weights(logits, mask)[token, seen]
    entries = values[seen, entry]
    mistaken = {text.keys: (row.round(3), keys[seen, entry]), text.scores: (logits[token, seen], entries)}
    slips: dict[str, float] = {
        qg.sentences(why, text.result(row=factors, entries=mixed)): factors @ mixed
        for why, (factors, mixed) in mistaken.items()
    }
    slips[text.winner] = entries[row.argmax()]
    working = qg.sentences(text.working(row=row.round(3)), text.result(row=row.round(3), entries=entries))
    return qg.numeric(
        text.ask,
        row @ entries,
        tolerance=OUTPUT_TOLERANCE,
        follows="dot(row, entries)",
        slips=slips,
        explain=working,
        check=by_mixing,
    )


def by_mixing(shown: qg.Shown) -> qg.Computed:
    pairs = zip(printed_row(shown), _attend.printed(shown)["value"], strict=False)
    return qg.Computed(sum(weight * value[shown["entry"] - 1] for weight, value in pairs))


def from_vectors(draw: qg.Draw, mask: Mask) -> qg.Draft:
    token = asked_token(draw, mask)
    entry = draw.key([0, 1])
    queries, keys = draw.rng.choice([-1.0, 0.0, 0.0, 1.0, 1.0, 2.0], (2, TOKENS[mask], DIMENSION))
    # Halves give the weights many possible values.
    queries[:, draw.pick(range(DIMENSION))] = draw.rng.choice([-0.5, 0.5, 1.5], len(queries))
    values = np.column_stack([draw.rng.choice(np.arange(-3.0, 6.0), TOKENS[mask], replace=False) for _ in range(2)])
    parts = [row_part(queries, keys, token, mask), output_part(queries, keys, values, token, entry, mask)]
    table = _attend.table(query=queries, key=keys, value=values)
    given = {"tokens": table, "token": token + 1, "entry": entry + 1}
    return qg.Draft(parts, given=given, stem=qg.paragraphs(_attend.TEXT.layer[mask], _attend.TEXT.table))


def from_embeddings(draw: qg.Draw, mask: Mask) -> qg.Draft:
    """Embeddings are longer than keys, so that the scaling has to take the right dimension."""
    token = asked_token(draw, mask)
    other = draw.key(each for each in range(SEEN) if each != token)
    embeddings = np.array(
        [draw.rng.permutation([0.0, 1.0, draw.pick([-1.0, -0.5, 0.5, 1.5, 2.0])]) for _ in range(TOKENS[mask])]
    )
    to_query, to_key = draw.rng.choice([-1.0, 0.0, 1.0, 1.0], (2, 2, embeddings.shape[1]))
    queries = embeddings @ to_query.T + 0.0
    keys = embeddings @ to_key.T + 0.0
    text = TEXT.projections
    logits, method = scoring(queries, keys, token, mask)
    weight = _attend.weights(_attend.scores(queries, keys), mask)[token, other]
    qg.require(weight > LEAST_WEIGHT, "a weight is nearly zero")
    mistaken = {text.unprojected: _attend.weights(_attend.scores(embeddings, embeddings), mask)}
    mistaken |= mistaken_weights(queries, keys, mask)
    slips = {why: weights[token, other] for why, weights in mistaken.items()}
    projecting = text.working(query=queries[token], keys=keys.tolist())
    working = qg.sentences(projecting, method, TEXT.weight.result(own=logits[other], logits=logits))
    part = qg.numeric(TEXT.weight.ask, weight, slips=slips, explain=working, points=3, check=by_a_loop)
    given = {"tokens": _attend.table(embedding=embeddings), "to_query": to_query, "to_key": to_key}
    stem = qg.paragraphs(qg.sentences(_attend.TEXT.layer[mask], text.stem), _attend.TEXT.table)
    return qg.Draft([part], given=given | {"token": token + 1, "other": other + 1}, stem=stem)


FORMS = {"output": from_vectors, "projections": from_embeddings, "heat-map": _heat_map.draft, "sizes": _sizes.draft}


@qg.question_type("attention.weights", TEXT, style="calculation", minutes=5)
def attention_weights(
    draw: qg.Draw, *, ask: Literal["output", "projections", "heat-map", "sizes"], mask: Mask
) -> qg.Draft:
    return FORMS[ask](draw, mask)
