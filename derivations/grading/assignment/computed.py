"""Keys that the lecture topics compute from a question's data, each with its worked solution.

As in the lectures, E_in = ‖Zw − y‖²/N and E_aug = E_in + (λ/N)·Ω(w). A vector x in place of Z
stands for the rows (1, x): a line is fitted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from inspect import signature
from operator import mul
from typing import Any

import exact
from derivations.grading.assignment.values import Rows, Value, Vector, as_latex, entries
from exact import legendre
from exact.rationals import DataError

MAX_DEGREE = 30


@dataclass(frozen=True)
class Computed:
    value: Value
    steps: Callable[[], str]
    """Markdown. It is written only when a solution is wanted."""
    mistakes: Mapping[str, Callable[[], Sequence[Value]]] = field(default_factory=dict)
    """What each built-in misconception leads to."""


def _dot(left: Vector, right: Vector) -> Fraction:
    return sum(map(mul, left, right), Fraction(0))


def _columns(Z: Rows) -> Rows:
    return tuple(zip(*Z, strict=True))


def _times(rows: Rows, vector: Vector) -> Vector:
    return tuple(_dot(row, vector) for row in rows)


def _inner_products(rows: Rows) -> Rows:
    return tuple(_times(rows, row) for row in rows)


def _residuals(Z: Rows, y: Vector, w: Vector) -> Vector:
    if len(w) != len(Z[0]) or len(y) != len(Z):
        raise DataError(f"Z is {len(Z)}×{len(Z[0])}, but y has {len(y)} entries and w {len(w)}")
    return tuple(fitted - target for fitted, target in zip(_times(Z, w), y, strict=True))


def _ridged(Z: Rows, lam: Fraction, *, free_bias: bool = False) -> Rows:
    return tuple(
        tuple(entry + lam * (i == j and (i > 0 or not free_bias)) for j, entry in enumerate(row))
        for i, row in enumerate(_inner_products(_columns(Z)))
    )


def _said(text: str, *values: Value) -> str:
    """The text with a value at each `@`. A vector stands upright."""
    for value in values:
        is_vector = isinstance(value, tuple) and value == entries(value)
        text = text.replace("@", as_latex(_columns((entries(value),)) if is_vector else value), 1)
    return text


def _only(fit: exact.Fit) -> Vector:
    if not fit.unique:
        raise DataError("the minimiser is not unique")
    return fit.weights


def _other_strengths(
    solve: Callable[[Fraction], Value], lam: Fraction, N: int
) -> dict[str, Callable[[], Sequence[Value]]]:
    return {
        "lambda-over-N": lambda: [solve(N * lam), solve(lam / N)],
        "lost-factor-2": lambda: [solve(lam / 2), solve(2 * lam)],
    }


def gram(Z: Rows) -> Computed:
    value = _inner_products(_columns(Z))
    text = r"Each entry is the inner product of two columns: $$@^\top @ = @.$$"
    return Computed(
        value, lambda: _said(text, Z, Z, value), {"gram-transposed": lambda: [_inner_products(Z)]}
    )


def ridge_weights(Z: Rows, y: Vector, lam: Fraction, *, free_bias: bool = False) -> Computed:
    def solve(strength: Fraction) -> Vector:
        return _only(exact.ridge(Z, y, strength, free_bias=free_bias))

    value, moments = solve(lam), _times(_columns(Z), y)
    penalty = "every diagonal entry but the first" if free_bias else "the diagonal"
    text = (
        rf"The gradient is zero where a linear system holds. Its matrix is $Z^\top Z$ with "
        rf"$\lambda$ added to {penalty}, and its right side is $Z^\top y$. "
        r"The weights are $$@^{-1} @ = @.$$"
    )
    mistakes = _other_strengths(solve, lam, len(y))
    mistakes["orthonormal"] = lambda: [tuple(moment / (1 + lam) for moment in moments)]
    if free_bias:
        mistakes["bias-penalised"] = lambda: [exact.ridge(Z, y, lam).weights]
    elif len(Z) == len(Z[0]):
        mistakes["gram-transposed"] = lambda: [
            _only(exact.least_squares(_ridged(_columns(Z), lam), moments))
        ]
    return Computed(
        value, lambda: _said(text, _ridged(Z, lam, free_bias=free_bias), moments, value), mistakes
    )


def free_bias_weights(Z: Rows, y: Vector, lam: Fraction) -> Computed:
    return ridge_weights(Z, y, lam, free_bias=True)


def in_sample_error(Z: Rows, y: Vector, w: Vector) -> Computed:
    residuals, value = _residuals(Z, y, w), exact.e_in(Z, y, w)
    text = (
        r"The residuals are $$@ @ - @ = @,$$ and their mean square is $$@ \left\|@\right\|^2 = @.$$"
    )
    mean = Fraction(1, len(y))
    return Computed(value, lambda: _said(text, Z, w, y, residuals, mean, residuals, value))


def radius(w: Vector) -> Computed:
    text = r"Add the squares of the weights: $$\left\|@\right\|^2 = @.$$"
    return Computed(_dot(w, w), lambda: _said(text, w, _dot(w, w)))


def augmented_error(Z: Rows, y: Vector, w: Vector, lam: Fraction) -> Computed:
    error, value = in_sample_error(Z, y, w), exact.e_aug(Z, y, w, lam)
    text = r" Add the penalty, with its factor $\lambda/N$: $$@ + @ \left\|@\right\|^2 = @.$$"
    return Computed(
        value,
        lambda: error.steps() + _said(text, error.value, lam / len(y), w, value),
        {"lambda-over-N": lambda: [exact.e_aug(Z, y, w, len(y) * lam)]},
    )


def gradient(Z: Rows, y: Vector, w: Vector) -> Computed:
    factor = Fraction(2, len(y))
    value = tuple(factor * entry for entry in _times(_columns(Z), _residuals(Z, y, w)))
    text = r"The gradient is $\frac{2}{N} Z^\top (Zw - y)$: $$@ @^\top \left(@ @ - @\right) = @.$$"
    return Computed(
        value,
        lambda: _said(text, factor, Z, Z, w, y, value),
        {"lost-factor-2": lambda: [tuple(entry / 2 for entry in value)]},
    )


def decay_step(Z: Rows, y: Vector, w: Vector, lam: Fraction, eta: Fraction) -> Computed:
    slope = gradient(Z, y, w)

    def step(strength: Fraction, rate: Fraction = eta) -> Vector:
        decay = 1 - 2 * rate * strength / len(y)
        return tuple(decay * a - rate * b for a, b in zip(w, entries(slope.value), strict=True))

    text = r" Shrink the weights by $1 - 2\eta\lambda/N$, then step: $$@ @ - @ @ = @.$$"
    factor = 1 - 2 * eta * lam / len(y)
    return Computed(
        step(lam),
        lambda: slope.steps() + _said(text, factor, w, eta, slope.value, step(lam)),
        {
            "lambda-over-N": lambda: [step(len(y) * lam)],
            "lost-factor-2": lambda: [step(lam / 2), step(lam, eta / 2)],
        },
    )


def degrees_of_freedom(Z: Rows, lam: Fraction) -> Computed:
    def solve(strength: Fraction) -> Fraction:
        return exact.degrees_of_freedom(Z, strength)

    if lam <= 0:
        raise DataError("λ must be positive")
    text = (
        r"Under the trace, the hat matrix becomes $(Z^\top Z + \lambda I)^{-1} Z^\top Z$: "
        r"$$\operatorname{tr}\left(@^{-1} @\right) = @.$$"
    )
    return Computed(
        solve(lam),
        lambda: _said(text, _ridged(Z, lam), gram(Z).value, solve(lam)),
        _other_strengths(solve, lam, len(Z)),
    )


def lasso_weights(Z: Rows, y: Vector, lam: Fraction) -> Computed:
    def solve(strength: Fraction) -> Vector:
        return _only(exact.lasso(Z, y, strength))

    value = solve(lam)
    pull = tuple(-2 * entry for entry in _times(_columns(Z), _residuals(Z, y, value)))
    text = (
        r"Each entry of $2 Z^\top (y - Zw)$ must be $\lambda$ times the sign of its weight, or at "
        r"most $\lambda$ in size where the weight is 0. That is so at $@$: "
        r"$$2 @^\top \left(@ - @ @\right) = @.$$"
    )
    mistakes = _other_strengths(solve, lam, len(y))
    mistakes["threshold-doubled"] = lambda: [solve(2 * lam)]
    return Computed(value, lambda: _said(text, value, Z, y, Z, value, pull), mistakes)


def soft_threshold(m: Fraction, lam: Fraction) -> Computed:
    """The minimiser of (w − m)² + λ|w|."""

    def solve(strength: Fraction) -> Fraction:
        return exact.lasso([[1]], [m], strength).weights[0]

    text = (
        r"The penalty moves the centre of the square towards 0 by $\lambda/2$, and stops at 0: "
        r"$$\operatorname{sign}\left(@\right) \max\left(\left|@\right| - @, 0\right) = @.$$"
    )
    return Computed(
        solve(lam),
        lambda: _said(text, m, m, lam / 2, solve(lam)),
        {"threshold-doubled": lambda: [solve(2 * lam)]},
    )


def legendre_norm(weights: Vector) -> Computed:
    """The integral over [−1, 1] of the square of Σ w_q·L_q."""
    if len(weights) > MAX_DEGREE + 1:
        raise DataError(f"the degree is at most {MAX_DEGREE}")
    monomials = legendre.to_monomials(weights)
    value = legendre.inner(monomials, monomials)
    terms = " + ".join(
        _said(rf"\left(@\right)^2 \cdot \frac{{2}}{{{2 * q + 1}}}", weight)
        for q, weight in enumerate(weights)
    )
    text = r"The cross terms integrate to 0, and the square of $L_q$ to $2/(2q + 1)$: "
    return Computed(
        value,
        lambda: text + _said(f"$${terms} = @.$$", value),
        {"orthonormal": lambda: [_dot(weights, weights)]},
    )


class Topic:
    """A function above, taking a question's data. Its annotations say what each must be."""

    def __init__(self, function: Callable[..., Computed]) -> None:
        self._function = function
        self.parameters = {
            parameter.name: parameter.annotation
            for parameter in signature(function).parameters.values()
            if parameter.kind is not parameter.KEYWORD_ONLY
        }

    def __call__(self, arguments: Sequence[Value | str]) -> Computed:
        return self._function(*map(self._fitted, self.parameters, arguments))

    def _fitted(self, name: str, value: Any) -> Any:
        if isinstance(value, str):
            raise DataError(f"{name} must be rational numbers")
        wanted = self.parameters[name]
        has = (
            type(value)
            if isinstance(value, Fraction)
            else Rows
            if type(value[0]) is tuple
            else Vector
        )
        if has == wanted:
            return value
        if (has, wanted) == (Vector, Rows):
            return tuple((Fraction(1), x) for x in value)
        kinds = {Fraction: "a number", Vector: "a vector", Rows: "a matrix"}
        raise DataError(f"{name} must be {kinds[wanted]}, and is {kinds[has]}")


COMPUTATIONS = {
    "lagrange.gradient": Topic(gradient),
    "closed-form.gram": Topic(gram),
    "closed-form.weights": Topic(ridge_weights),
    "augmented-error.E_in": Topic(in_sample_error),
    "augmented-error.E_aug": Topic(augmented_error),
    "augmented-error.C": Topic(radius),
    "weight-decay.step": Topic(decay_step),
    "legendre.norm": Topic(legendre_norm),
    "degrees-of-freedom.trace": Topic(degrees_of_freedom),
    "regularisers.lasso": Topic(lasso_weights),
    "regularisers.soft-threshold": Topic(soft_threshold),
    "priors.free-bias": Topic(free_bias_weights),
}
