from fractions import Fraction

import quizgen as qg

TEXT = qg.Messages(
    title="Gini impurity",
    stem="The three classes have {{ counts | listing }} training points in a node of a decision tree.",
    hint="Start from the share of each class.",
    ask="What is the node's Gini impurity?",
    working=r"""With the share $p_k$ of each class,
        $$G = 1 - \sum_k p_k^2 = 1 - ({{ shares | squares(3) }}) = {{ answer }}.$$""",
    slip={
        "purity": "Gives the sum of squares itself: ${{ shares | squares(3) }} = {{ answer }}$.",
        "error_rate": "Gives the error rate: $1 - {{ shares.max() | dp(3) }} = {{ answer }}$.",
    },
)


def by_drawing_two_points(shown):
    """Another route: the chance that two random points differ in class."""
    total = sum(shown["counts"])
    return qg.Computed(float(sum(Fraction(count * (total - count), total**2) for count in shown["counts"])))


@qg.question_type("tree.gini", TEXT, style="calculation", minutes=2, text_only=True)
def gini(draw):
    counts = draw.rng.permutation([draw.rng.integers(1, 5), draw.rng.integers(1, 15), draw.rng.integers(10, 60)])
    shares = counts / counts.sum()
    purity = (shares**2).sum()
    slips = {TEXT.slip.purity: purity, TEXT.slip.error_rate: 1 - shares.max()}
    part = qg.numeric(TEXT.ask, 1 - purity, slips=slips, symbol="G", explain=TEXT.working, check=by_drawing_two_points)
    return qg.Draft([part], given={"counts": counts.tolist()}, work={"shares": shares})
