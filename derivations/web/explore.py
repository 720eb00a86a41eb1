"""A line fitted by ridge and by the lasso: `exact`'s numbers, and coordinates to draw them by."""

import math
from collections.abc import Sequence
from fractions import Fraction

import exact
from derivations.web.shown import Json, formula
from derivations.web.shown import value as value_shown
from exact.irrationals import Irrational, Real
from exact.rationals import DataError, nonnegative, rational
from exact.rounding import decimal, is_short

_LARGEST = 1000
_FINEST = 10**6
_PATH_POINTS = 60
_PLACES = 4


def explore(points: Sequence[tuple[str, str]], control: str, amount: str) -> Json:
    """`control` is `lambda` or `C`, and `amount` is its value, for both penalties."""
    xs, y = (_coordinates(points, axis) for axis in (0, 1))
    if len(set(xs)) < 2:
        raise DataError("a line needs points at two different x")
    Z = [(1, x) for x in xs]
    given = _moderate(nonnegative(amount, name := "λ" if control == "lambda" else "C"), name, 10**6)
    ridge, lasso = exact.ridge_path(Z, y), exact.lasso_path(Z, y)
    lam = given if control == "lambda" else ridge.lam_for(given)
    sparse = lasso.at(given) if control == "lambda" else lasso.constrained(given)
    free = lasso.knots[-1]
    reach = _round_above(max(lasso.knots[0].lam, Fraction(1)))
    samples = [reach * Fraction(k, _PATH_POINTS) ** 2 for k in range(_PATH_POINTS + 1)]
    knots = [(knot.lam, knot.weights) for knot in reversed(lasso.knots)]
    return {
        "value": float(given),
        "points": [[float(a), float(b)] for a, b in zip(xs, y, strict=True)],
        "least_squares": _fit(free.lam, free.weights, free.omega, free.e_in),
        "curvature": [
            [float(sum(row[i] * row[j] for row in Z) / len(Z)) for j in (0, 1)] for i in (0, 1)
        ],
        "ridge": {
            **_fit(lam, [w(lam) for w in ridge.weights], ridge.omega(lam), ridge.e_in(lam)),
            "path": [[float(at), *(float(w(at)) for w in ridge.weights)] for at in samples],
        },
        "lasso": {
            **_fit(sparse.lam, sparse.weights, sparse.omega, sparse.e_in),
            "path": [[float(at), *map(float, w)] for at, w in (*knots, (reach, knots[-1][1]))],
        },
        "reach": {
            "lambda": float(reach),
            "C": float(_round_above(max(free.omega, ridge.omega(0), Fraction(1)))),
        },
    }


def _coordinates(points: Sequence[tuple[str, str]], axis: int) -> list[Fraction]:
    values = []
    for number, point in enumerate(points, 1):
        name = f"{'xy'[axis]} of point {number}"
        try:
            value = rational(point[axis].replace("−", "-"))
        except DataError as error:
            raise DataError(f"{name}: {error}") from None
        values.append(_moderate(value, name, _LARGEST))
    return values


def _moderate(value: Fraction, name: str, largest: int) -> Fraction:
    if abs(value) > largest or value.denominator > _FINEST:
        raise DataError(f"{name} may be at most {largest:,} in size, with at most six decimals")
    return value


def _round_above(value: Fraction) -> Fraction:
    """The next of 1, 1.5, 2, 3, 5, 10, 15, …: the end of a slider."""
    unit = 10 ** math.floor(math.log10(value))
    return next(end for k in (3, 4, 6, 10, 20, 30) if (end := Fraction(k * unit, 2)) > value)


def _fit(lam: Real, weights: Sequence[Real], omega: Real, e_in: Real) -> Json:
    return {
        "lambda": _number(lam),
        "weights": list(map(_number, weights)),
        "C": _number(omega),
        "e_in": _number(e_in),
    }


def _number(number: Real) -> Json:
    """`exact` is None for an irrational, and for a fraction too long to read."""
    if isinstance(number, Irrational):
        spelt, digits = None, number.decimal(_PLACES)
    else:
        spelt, digits = str(number) if is_short(number) else None, decimal(number, _PLACES)
    shown = formula(rf"\approx {digits}") if spelt is None else value_shown(spelt)
    return {"exact": spelt, "decimal": digits, "float": float(number), "html": shown["html"]}
