"""Ridge regression and the lasso where each direction can be treated by itself."""

import numpy as np

import quizgen as qg
from quizgen.kit import Floats
from quizgen.kit.answers import require_fraction

from ._objective import Objective, Scale

TEXT = qg.Messages(
    "orthogonal_penalties",
    objective=r"""A linear model without an intercept is fitted to {{ count }} samples, the rows of $\mathbf{X}$, by minimising
        $${% if divisor > 1 %}\frac{1}{ {{ divisor }} }{% endif %} \|\mathbf{y} - \mathbf{X} \weights\|^2 + \lambda R(\weights)$$
        for a penalty $R$, with $\lambda = {{ strength }}$.""",
    orthogonal=r"""The features are orthogonal, with $\mathbf{X}^\top \mathbf{X} = {{ length }} \mathbf{I}$. Without a penalty,
        the weights would be $\hat{\weights} = {{ plain | vec }}$.""",
    lasso={
        "ask": r"For the lasso, with $R = \|\weights\|_1$, compute the value of $R$ at the solution.",
        "working": r"""With orthogonal features, the objective is a constant plus one term for each weight,
            ${{ length / divisor }} (\weight_j - \hat{\weight}_j)^2 + {{ strength }} |\weight_j|$. Its minimum lies
            ${{ strength }} / (2 \cdot {{ length / divisor }}) = {{ threshold }}$ nearer to zero than $\hat{\weight}_j$, or at
            zero if that would take it past. This soft thresholding gives $\weights = {{ weights | vec }}$, so
            $R = {{ sizes | terms }} = {{ answer }}$.""",
        "crossing": "Lets the small weights cross zero.",
        "hard": "Drops the small weights, but does not shrink the others.",
        "doubled": "Loses the factor 2 from the derivative of the square.",
    },
    ridge={
        "ask": r"For ridge regression, with $R = \|\weights\|_2^2$, compute $\weight_{{ index }}$.",
        "working": r"""The term for this weight is ${{ length / divisor }} (\weight_j - \hat{\weight}_j)^2 + {{ strength }} \weight_j^2$.
            Setting its derivative to zero shrinks $\hat{\weight}_j$ by a factor, so
            $\weight_{{ index }} = {{ plain[index - 1] }} \cdot {{ length / divisor }} / ({{ length / divisor }} + {{ strength }})
            = {{ answer }}$.""",
        "unit": r"Divides by $1 + \lambda$, as if the squared errors grew like $(\weight_j - \hat{\weight}_j)^2$.",
        "lasso": "Subtracts a fixed amount, as the lasso does.",
        "lost": "Gives what the weight loses, not what is left.",
    },
    spectrum=r"""Here $R = \|\weights\|_2^2$. There are three features, and $\mathbf{X}$ has the singular values
        {{ singular | listing }}.""",
    factors=r"""Along the right singular vector with the singular value $d$, $\mathbf{X}^\top \mathbf{X}$ has the eigenvalue
        $d^2$. The weights solve $(\mathbf{X}^\top \mathbf{X} + {{ price }} \mathbf{I}) \weights = \mathbf{X}^\top \mathbf{y}$, so
        that component of the least-squares weights is multiplied by $d^2 / (d^2 + {{ price }})$.""",
    factor={
        "ask": """Write the least-squares weights in the basis of the right singular vectors. The penalty multiplies each
            component by a factor. Compute the smallest of these factors.""",
        "working": """This is smallest for the smallest $d$, where the data say least:
            ${{ least }}^2 / ({{ least }}^2 + {{ price }}) = {{ answer }}$.""",
        "largest": "Takes the largest singular value, whose component is shrunk the least.",
    },
    freedom={
        "ask": "Compute the effective degrees of freedom, which is the trace of the hat matrix.",
        "working": r"""These factors are also the non-zero eigenvalues of the hat matrix, so its trace is
            $${% for d in singular %}\frac{ {{ d * d }} }{ {{ d * d + price }} }{{ " + " if not loop.last }}{% endfor %} = {{ answer }}.$$""",
        "all": "Counts the weights, as if there were no penalty.",
    },
    unsquared="Does not square the singular values.",
    undivided="Overlooks the factor in front of the squared errors.",
    complement="Puts the penalty in the numerator.",
    condition={
        "ask": "Compute the condition number of the objective's Hessian.",
        "working": r"""The Hessian is a multiple of $\mathbf{X}^\top \mathbf{X} + {{ price }} \mathbf{I}$. Its condition number is
            the ratio of its largest eigenvalue to its smallest,
            $({{ most }}^2 + {{ price }}) / ({{ least }}^2 + {{ price }}) = {{ answer }}$.""",
        "unpenalised": "Leaves out the penalty.",
        "inverted": "Divides the smallest eigenvalue by the largest.",
    },
)
COUNT = 10
FEATURES = 4


def orthogonal_form(draw: qg.Draw, scale: Scale) -> qg.Draft:
    divisor = Objective.of(scale, COUNT, 0).divisor
    curvature = draw.pick([2, 4, 5])
    tenths = draw.pick([5, 6, 8, 10, 12, 15])
    threshold = tenths / 10
    objective = Objective(divisor, round(2 * curvature * threshold, 1))
    # One weight or two fall below the threshold, and the others have both signs.
    removed = draw.per_entry([1, 2])
    small = draw.rng.choice(np.arange(1, tenths), removed, replace=False)
    large = draw.rng.choice(np.arange(tenths + 3, 50), FEATURES - removed, replace=False)
    plain = draw.rng.permutation(np.concatenate([small, large]) * np.resize([1, -1], FEATURES)) / 10
    x = np.eye(COUNT, FEATURES) * np.sqrt(curvature * divisor)
    y = x @ plain

    weights = objective.lasso(x, y).round(6) + 0.0
    sizes = np.abs(plain)
    require_fraction(np.abs(weights).sum())
    slips = {
        TEXT.lasso.crossing: np.abs(sizes - threshold).sum(),
        TEXT.lasso.hard: sizes[sizes > threshold].sum(),
        TEXT.lasso.doubled: np.maximum(sizes - 2 * threshold, 0).sum(),
    }
    working = TEXT.lasso.working(threshold=threshold, weights=weights, sizes=np.abs(weights))
    lasso = qg.numeric(
        TEXT.lasso.ask, np.abs(weights).sum(), symbol="R", slips=slips, explain=working, points=2, check=lasso_by_search
    )

    index = int(sizes.argmax())
    shrunk = objective.ridge(x, y).coef_[index]
    require_fraction(shrunk)
    slips = {
        TEXT.ridge.unit: plain[index] / (1 + objective.strength),
        TEXT.ridge.lasso: weights[index],
        TEXT.ridge.lost: plain[index] - shrunk,
    }
    prompt = TEXT.ridge.ask(index=index + 1)
    working = TEXT.ridge.working(index=index + 1)
    ridge = qg.numeric(
        prompt, shrunk, symbol=rf"\weight_{index + 1}", slips=slips, explain=working, check=ridge_by_search
    )
    given = {"count": COUNT, "length": curvature * divisor, "plain": plain, **objective._asdict()}
    return qg.Draft([lasso, ridge], given=given, stem=qg.sentences(TEXT.objective, TEXT.orthogonal))


def searched(shown: qg.Shown, plain: float, power: int) -> float:
    return Objective.printed(shown).best_weight(lambda weight: np.sqrt(shown["length"]) * (plain - weight), power)


def lasso_by_search(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(sum(abs(searched(shown, plain, 1)) for plain in shown["plain"]))


def ridge_by_search(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(searched(shown, shown["plain"][shown["index"] - 1], 2))


def spectrum_form(draw: qg.Draw, scale: Scale) -> qg.Draft:
    asked = draw.per_entry(["factor", "freedom"])
    objective = Objective.of(scale, COUNT, draw.pick(range(2, 16)) / (10 if scale == "mean" else 1))
    singular = np.sort(draw.rng.choice(np.arange(2, 11), 3, replace=False))[::-1]
    price = round(objective.price)
    x = np.eye(COUNT, len(singular)) * singular
    # The least-squares weights are all 1, so the fit gives the factors.
    factors = objective.ridge(x, x.sum(axis=1)).coef_
    combine = np.sum if asked == "freedom" else np.min
    slips = {TEXT.unsquared: combine(singular / (singular + price))}
    if asked == "freedom":
        slips |= {TEXT.complement: np.sum(1 - factors), TEXT.freedom.all: len(singular)}
    else:
        slips |= {TEXT.complement: 1 - factors.min(), TEXT.factor.largest: factors[0]}
    if objective.divisor > 1:
        slips[TEXT.undivided] = combine(singular**2 / (singular**2 + objective.strength))
    working = qg.sentences(objective.cleared, TEXT.factors, TEXT[asked].working)
    shrinkage = qg.numeric(
        TEXT[asked].ask, combine(factors), slips=slips, explain=working, points=2, check=by_hat_matrix
    )

    most, *_, least = singular
    ratio = (most**2 + price) / (least**2 + price)
    require_fraction(ratio)
    require_fraction(combine(factors))
    slips = {
        TEXT.condition.unpenalised: (most / least) ** 2,
        TEXT.condition.inverted: 1 / ratio,
        TEXT.unsquared: (most + price) / (least + price),
    }
    condition = qg.numeric(TEXT.condition.ask, ratio, slips=slips, explain=TEXT.condition.working, check=by_hessian)
    given = {"count": COUNT, "singular": singular.tolist(), **objective._asdict()}
    work = {"price": price, "most": most, "least": least}
    return qg.Draft([shrinkage, condition], given=given, work=work, stem=qg.sentences(TEXT.objective, TEXT.spectrum))


def some_design(shown: qg.Shown) -> tuple[Floats, Floats]:
    """A full matrix with the printed singular values, and half the Hessian of the printed objective."""
    size = len(shown["singular"])
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=(shown["count"], size)), full_matrices=False)
    x = left * shown["singular"] @ right
    return x, x.T @ x / shown["divisor"] + shown["strength"] * np.eye(size)


def by_hat_matrix(shown: qg.Shown) -> qg.Computed:
    x, curvature = some_design(shown)
    hat = x @ np.linalg.solve(curvature, x.T / shown["divisor"])
    is_trace = shown.part.prompt == TEXT.freedom.ask
    return qg.Computed(np.trace(hat) if is_trace else np.linalg.eigvalsh(hat)[-x.shape[1]])


def by_hessian(shown: qg.Shown) -> qg.Computed:
    return qg.Computed(np.linalg.cond(some_design(shown)[1]))
