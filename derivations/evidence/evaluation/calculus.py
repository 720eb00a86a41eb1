"""Integrals, limits and series of a function that can be evaluated in any number system.

Polynomials are integrated exactly. The rest is numerical: it is computed twice, the second time
more finely, and given as a ball much wider than the difference, or not at all.
"""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import pairwise
from typing import Any

from flint import arb, fmpq

from derivations.evidence.evaluation.quadrature import Curve, from_zero
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.duals import Dual, split
from derivations.evidence.numbers.failures import (
    Divergent,
    Nonexistent,
    NoValue,
    Opaque,
    Undecided,
    Undefined,
)
from derivations.evidence.numbers.floats import mpmath_at, to_ball, to_mpmath
from derivations.evidence.numbers.germs import Piece, between, pieces
from derivations.evidence.numbers.polynomials import Polynomial, as_polynomial
from derivations.evidence.numbers.reals import ONE, ZERO, Real, is_infinite
from derivations.limits.budget import Budget

_DIGITS = (16, 24)
_AGREEMENT = 1e-7
_LATER_TERMS = (48, 100, 300, 1000, 10**4, 10**5)
_FAR = (20, 40, 80, 160)
"""A limit is approached to within 10 to the minus each of these."""


def _linear(operator: Callable[[Curve], Real], curve: Curve, sample: Real) -> Real:
    """`operator` on the value and on each slope, where the curve's value `sample` is a dual."""
    if not isinstance(sample, Dual):
        return operator(lambda x: reals.plain(curve(x)))

    def part(key: Hashable | None, y: Real) -> Real:
        value, slopes = split(y, sample.level)
        if not slopes.keys() <= sample.slopes.keys():
            raise Undecided("a derivative of an integral, limit or series is piecewise")
        return value if key is None else slopes.get(key, ZERO)

    def result(key: Hashable | None) -> Real:
        return _linear(operator, lambda x: part(key, curve(x)), part(key, sample))

    return Dual(sample.level, result(None), {key: result(key) for key in sample.slopes})


def _agreed(rough: Real, fine: Real, scale: Real, what: str) -> arb:
    difference = abs(arb(rough) - fine).upper()
    if not difference <= scale * _AGREEMENT:
        raise Undecided(f"{what} does not settle numerically, and may diverge")
    return arb(fine) + arb(0, (difference * 4 + scale * 1e-15).upper())


def exact_integral(curve: Curve, low: Real, high: Real, budget: Budget) -> Real | None:
    if is_infinite(low) or is_infinite(high):
        return None
    is_plain = isinstance(low, fmpq) and isinstance(high, fmpq) and low < high
    with suppress(Opaque):
        result = _piece_by_piece(curve, low, high) if is_plain else None
        return _term_by_term(curve, low, high, budget) if result is None else result
    return None


def _piece_by_piece(curve: Curve, low: fmpq, high: fmpq) -> fmpq | None:
    """For a piecewise polynomial with rational coefficients and thresholds."""
    result, start = ZERO, low
    for part in pieces(lambda x: [curve(x)], low, high):
        ratio = part.ratios[0] if part.ratios and part.certain else None
        if ratio is None or ratio.bottom.degree() > 0 or not isinstance(part.high, fmpq):
            return None
        antiderivative = (ratio.top // ratio.bottom).integral()
        result += antiderivative(part.high) - antiderivative(start)
        start = part.high
    return result


def _term_by_term(curve: Curve, low: Real, high: Real, budget: Budget) -> Real | None:
    """For a polynomial whose coefficients and ends are in any number system."""
    level = reals.new_level()
    terms = as_polynomial(lambda: curve(Polynomial.unknown(level, budget)), level)
    if terms is None:
        return None
    powers = ((len(monomial) + 1, value) for monomial, value in terms.items())
    return reals.total(
        (reals.integer_power(high, k) - reals.integer_power(low, k)) * value * fmpq(1, k)
        for k, value in powers
    )


def integral(curve: Curve, low: Real, high: Real) -> Real:
    """By quadrature between the kinks and poles of the curve."""
    a, b = reals.centre(low), reals.centre(high)
    if a > b:
        return -integral(curve, high, low)
    if not a < b:
        raise Undecided("the ends of an integral cannot be told apart")
    start, end = (None if is_infinite(x) else x for x in (a, b))
    try:
        parts = pieces(lambda x: [curve(x)], start, end)
    except Opaque:  # An inner integral. Were there a kink, the quadrature would not settle.
        parts = [Piece(start, end, [None], certain=False)]
    if any(part.ratios is None for part in parts):
        raise Undefined("an integrand is undefined on part of the range")
    cuts = [part.high for part in parts[:-1]]
    probe = curve(between(parts[0].low, parts[0].high))
    if cuts and isinstance(probe, Dual) and not all(part.is_rational for part in parts):
        _refuse_jumps(curve, cuts)
    if not cuts and is_infinite(a) and is_infinite(b):
        cuts = [ZERO]
    result, headings = ZERO, set[int]()
    for x, y in pairwise([low, *cuts, high]):
        try:
            result += _quadrature(curve, x, y)
        except Divergent as divergent:
            headings.add(divergent.heading)
    if len(headings) > 1 or (headings and (0 in headings or isinstance(probe, Dual))):
        raise Undecided("an integral does not settle numerically, and may diverge")
    return arb.pos_inf() * headings.pop() if headings else result


def _refuse_jumps(curve: Curve, cuts: Sequence[Real]) -> None:
    """A jump that moves adds to the derivative of an integral what no slope of the curve shows."""
    step = fmpq(1, 10**30)
    for cut in cuts:
        if not abs(reals.centre(curve(cut + step) - curve(cut - step))) < 1e-12:
            raise Undecided("an integral with a jump is differentiated")


def _quadrature(curve: Curve, low: Real, high: Real) -> Real:
    """The ends go into the integrand, so that they too may be duals."""

    def moved(u: Real) -> Real:
        if is_infinite(high):
            return curve(low + u)
        if is_infinite(low):
            return curve(high - u)
        # 3u² - 2u³ is flat at both ends, which takes away a singularity like that of 1/√x.
        return curve(low + (high - low) * (u * u * (3 - 2 * u))) * (high - low) * (6 * u * (1 - u))

    rule = partial(from_zero, is_endless=is_infinite(low) or is_infinite(high))
    with reals.precision(3 * reals.BITS):  # The nodes come very close to the ends.
        return _linear(rule, moved, moved(arb(0.37)))


def _in_mpmath(curve: Curve, mp: Any, scale: Real) -> Callable[[Any], Any]:
    def converted(x: Any) -> Any:
        y = arb(curve(to_ball(x))) * scale
        if not y.rad() < abs(y.mid()) * 1e-25 + 1e-25 or not abs(y) < 1e300:
            raise Undecided("a series does not settle numerically, and may diverge")
        return to_mpmath(y, mp) if abs(y.mid()) > 1e-300 else mp.zero

    return converted


def limit(curve: Curve, at: Real, side: int) -> Real:
    """From values ever closer to `at`. An end of the curve's domain is approached from within."""
    sides = (-reals.sign(at),) if is_infinite(at) else (side,) if side else (1, -1)
    found = []
    with reals.precision(reals.MOST_BITS):
        for direction in sides:
            try:
                found.append(_one_sided(curve, at, direction))
            except Undefined:
                if not found and direction == sides[-1]:
                    raise
    if len(found) == 2 and (found[0] < found[1] or found[0] > found[1]):
        raise Nonexistent("the limits from the two sides differ")
    return found[0]


def _one_sided(curve: Curve, at: Real, direction: int) -> Real:
    if is_infinite(at):
        # Even and odd integers, so that (-1)ⁿ has no limit.
        near = [arb(-direction * (10**k + odd)) for odd, k in enumerate(_FAR)]
    else:
        # Not the reciprocals of integers, at which sin(π/x) vanishes.
        near = [at + arb(fmpq(direction * 7919, 10007 * 10**k + 1)) for k in _FAR]
    values = [arb(reals.plain(curve(x))) for x in near]
    steps = [b - a for a, b in pairwise(values)]
    if all(b / a > 0.99 for a, b in pairwise(steps)):
        return _infinity(curve, at, direction, values[-1], reals.sign(steps[-1]))
    if abs(steps[-1]) > abs(steps[-2]):
        raise Undecided("a limit does not settle numerically")
    scale = abs(values[-1]) + 1
    result = _agreed(values[-2], values[-1], scale * 1e-5, "a limit")
    if is_infinite(at) and not _agrees_between_integers(curve, near[-1], result):
        raise Undecided("a limit depends on whether its variable is an integer")
    return result


def _infinity(curve: Curve, at: Real, direction: int, last: arb, heading: int) -> arb:
    """Steps that do not shrink are no proof: `x^0.001` has hardly begun to fall at x = 10⁻¹⁶⁰."""
    far = arb(10) ** (10**9)
    try:
        beyond = arb(
            reals.plain(curve(-direction * far if is_infinite(at) else at + direction / far))
        )
    except NoValue:
        beyond = arb.nan()
    is_lost = not beyond.is_finite() or beyond.contains(0)
    if (abs(last) > 1e15) if is_lost else ((beyond - last) * heading > abs(last) * 2):
        return arb.pos_inf() if heading > 0 else arb.neg_inf()
    raise Undecided("a limit does not settle numerically")


def _agrees_between_integers(curve: Curve, far: arb, result: arb) -> bool:
    try:
        return result.overlaps(arb(reals.plain(curve(far + 0.37))))
    except NoValue:
        return True


def limit_of_sequence(term: Curve) -> Real:
    """Where far terms cost too much, as with a mean of n things: by polynomials in 1/n."""
    counts = range(10, 28)
    values = [arb(reals.plain(term(fmpq(count)))) for count in counts]
    scale, guesses = max(abs(value).mid() for value in values), []
    for order in range(1, len(counts)):  # Neville's scheme, at 1/n = 0.
        pairs = zip(counts, pairwise(values), strict=False)
        values = [(b * (k + order) - a * k) / order for k, (a, b) in pairs]
        guesses.append(values[-1])
    return _agreed(guesses[-3], guesses[-1], scale * 1e-4 + 1e-200, "a limit")


def series(term: Curve, first: int) -> Real:
    """`Σ term(n)` from `first` on. Convergence is judged first: mpmath would sum 2ⁿ to -1."""
    return _linear(partial(_series, first), term, term(arb(first + 7)))


def _series(first: int, curve: Curve) -> Real:
    term = cache(lambda n: arb(curve(arb(n))))
    far = [[term(abs(first) + 10**k + j) for j in range(4)] for k in (6, 12, 24)]
    heights = [max(abs(y).mid() for y in run) for run in far]
    if not heights[2] <= heights[1] * 10**-13:
        if all(y > 0 for run in far for y in run) or all(y < 0 for run in far for y in run):
            if heights[2] > heights[1] * 0.999999999e-12:
                return arb.pos_inf() if far[0][0] > 0 else arb.neg_inf()
        elif heights[2] >= heights[1] * 0.99:
            raise Divergent("the terms of a series do not tend to zero")
        alternates = all(a * b < 0 for run in far for a, b in pairwise(run))
        if not (alternates and heights[2] < heights[1] * 0.01):
            raise Undecided("a series may diverge")
    height = max(abs(term(first + n)).mid() for n in range(24))
    if height.is_zero():
        raise Undecided("a series begins with many zeros")
    if heights[0] < height * 1e-300 and (direct := _summed_directly(term, first)) is not None:
        return direct
    if any(abs(term(first + n)) > height for n in _LATER_TERMS):
        raise Undecided("the terms of a series grow for too long to be summed")
    results = []
    for digits in _DIGITS:
        mp = mpmath_at(digits)
        scaled = _in_mpmath(lambda n: term(reals.whole(n)), mp, 1 / height)
        try:
            results.append(to_ball(mp.nsum(scaled, [first, mp.inf], strict=True, maxterms=150)))
        except mp.NoConvergence:
            raise Undecided("a series converges too slowly to be summed") from None
    return _agreed(results[0], results[1], ONE + abs(results[1]), "a series") * height


def _summed_directly(term: Callable[[int], arb], first: int) -> arb | None:
    """For terms that fall at least geometrically, if they are negligible soon enough."""
    result, height, quiet = arb(0), arb(0), 0
    for n in range(first, first + 1200):
        result, size = result + term(n), abs(term(n)).mid()
        height = max(height, size)
        quiet = quiet + 1 if size < height * 1e-30 else 0
        if quiet == 12:
            return result + arb(0, (height * 1e-26).upper())
    return None
