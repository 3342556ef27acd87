from fractions import Fraction

import quizgen as qg

STEM = r"""
A node of a decision tree holds these training points.
{{ [["Class", "A", "B", "C"], ["Points"] + counts] | table }}
"""
WORKING = r"The class shares are $p = {{ shares | vec(3) }}$, and $G = 1 - \sum_k p_k^2 = {{ gini | dp }}$."


@qg.question_type("tree.gini", title="Gini impurity", stem=STEM, style="calculation", text_only=True)
def gini(draw):
    counts = draw.rng.permutation([draw.rng.integers(1, 5), draw.rng.integers(1, 15), draw.rng.integers(10, 60)])
    shares = counts / counts.sum()
    impurity = 1 - (shares**2).sum()
    slips = {"Gives the sum of squares itself.": 1 - impurity, "Gives the error rate.": 1 - shares.max()}
    part = qg.numeric("What is its Gini impurity?", impurity, slips=slips, symbol="G", explain=WORKING)
    return qg.Draft([part], given={"counts": counts.tolist()}, work={"shares": shares, "gini": impurity})


@gini.verifier
def by_drawing_two_points(shown):
    """Another route: the chance that two random points differ in class."""
    total = sum(shown["counts"])
    return qg.Computed(float(sum(Fraction(count * (total - count), total**2) for count in shown["counts"])))
