"""How every stem defines locally weighted regression."""

from question_templates._regression import WEIGHTED_COST

METHOD = (
    f"To predict at a query $x_q$, locally weighted regression fits the line $wx + b$ that minimises {WEIGHTED_COST}, "
    r"where $\beta_i = \exp(-(x_i - x_q)^2 / (2\sigma^2))$, and evaluates it at $x_q$."
)
