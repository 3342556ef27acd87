"""Options that an exam sets for all its questions at once, with the formula that each value stands for.

A type follows a convention by taking an option of that name: `penalty`, `distance`, `divisor` or `labels`.
"""

from typing import Literal

Penalty = Literal["C", "C/M"]
Divisor = Literal["M", "M-1"]
Labels = Literal["-1/+1", "0/1"]

RBF_KERNEL = r"$k(\mathbf{x}, \mathbf{x}') = \exp(-\|\mathbf{x} - \mathbf{x}'\|^2 / (2\sigma^2))$"
SOFT_MARGIN = r"$\frac{1}{2}\|\mathbf{w}\|^2 + {% if penalty == 'C' %}C{% else %}\frac{C}{M}{% endif %} \sum_i \xi_i$"


def penalty_factor(penalty: Penalty, count: int) -> int:
    """The printed C divided by scikit-learn's."""
    return count if penalty == "C/M" else 1
