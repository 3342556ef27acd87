"""How many parameters and attention weights a multi-head layer has."""

import numpy as np

import quizgen as qg

from ._attend import Mask

TEXT = qg.Messages(
    "attention_sizes",
    stem="""A standard multi-head self-attention layer has {{ heads }} heads, and its embeddings have {{ width }} dimensions,
        which are divided evenly among the heads. It is applied to a sequence of {{ length }} tokens.""",
    mask={"none": "There is no mask.", "causal": "It has a causal mask, as in a language model."},
    parameters={
        "ask": "How many parameters do its projections have in all, including the output projection? There are no biases.",
        "working": r"""Each head projects an embedding to a query, a key and a value of {{ width // heads }} dimensions each. The
            heads' outputs are concatenated and projected once more. All tokens share these matrices, so the length of the
            sequence plays no part:
            $${{ heads }} \cdot 3 \cdot {{ width }} \cdot {{ width // heads }} + {{ width }} \cdot {{ width }} = {{ answer }}$$""",
        "full_heads": r"Gives every head the full width: ${{ heads }} \cdot 4 \cdot {{ width }}^2 = {{ answer }}$.",
        "no_output": r"Leaves out the output projection: $3 \cdot {{ width }}^2 = {{ answer }}$.",
        "per_token": r"Gives each token its own matrices: ${{ length }} \cdot 4 \cdot {{ width }}^2 = {{ answer }}$.",
        "small_inputs": r"""Lets each head read only its own share of the embedding:
            ${{ heads }} \cdot 3 \cdot {{ width // heads }}^2 + {{ width }}^2 = {{ answer }}$.""",
    },
    count={
        "ask": "How many non-zero attention weights does it compute for this sequence, over all heads?",
        "one_head": "Counts a single head.",
        "per_token": r"Counts one weight for each token and head: ${{ heads }} \cdot {{ length }} = {{ answer }}$.",
    },
    pairs={
        "none": r"""Each head has a weight for every query and every key, a token's own included:
            ${{ heads }} \cdot {{ length }}^2 = {{ answer }}$.""",
        "causal": r"""In each head, a token sees itself and the tokens before it:
            ${{ heads }} \cdot {{ length }} \cdot {{ length + 1 }} / 2 = {{ answer }}$.""",
    },
    not_itself="Does not let a token attend to itself.",
    other_mask={
        "none": "Counts each pair of tokens once, but the weights are not symmetric.",
        "causal": "Ignores the mask.",
    },
)


def by_building_the_matrices(shown: qg.Shown) -> qg.Computed:
    width = shown["width"]
    shares = np.array_split(np.arange(width), shown["heads"])
    shapes = [(width, len(share)) for share in shares for _ in ("query", "key", "value")]
    shapes.append((len(np.concatenate(shares)), width))
    return qg.Computed(sum(rows * columns for rows, columns in shapes))


def by_listing_the_pairs(shown: qg.Shown) -> qg.Computed:
    tokens = range(shown["length"])
    pairs = [(query, key) for query in tokens for key in tokens if shown["mask"] == "none" or key <= query]
    return qg.Computed(shown["heads"] * len(pairs))


def draft(draw: qg.Draw, mask: Mask) -> qg.Draft:
    heads = draw.pick([2, 4, 6, 8])
    width = heads * draw.pick([5, 8, 10, 12, 16, 20, 32])
    length = draw.pick(range(7, 31))
    text = TEXT.parameters
    square = width**2
    slips = {
        text.full_heads: 4 * heads * square,
        text.no_output: 3 * square,
        text.per_token: 4 * length * square,
        text.small_inputs: 3 * square // heads + square,
    }
    first = qg.numeric(
        text.ask, 4 * square, decimals=0, slips=slips, explain=text.working, check=by_building_the_matrices
    )

    text = TEXT.count
    full = length**2
    triangle = length * (length + 1) // 2
    pairs, other = (triangle, full) if mask == "causal" else (full, triangle)
    slips = {
        text.one_head: pairs,
        text.per_token: heads * length,
        TEXT.not_itself: heads * (pairs - length),
        TEXT.other_mask[mask]: heads * other,
    }
    second = qg.numeric(
        text.ask, heads * pairs, decimals=0, slips=slips, explain=TEXT.pairs[mask], check=by_listing_the_pairs
    )
    given = {"heads": heads, "width": width, "length": length}
    return qg.Draft([first, second], given=given, stem=qg.sentences(TEXT.stem, TEXT.mask[mask]))
