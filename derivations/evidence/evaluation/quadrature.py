"""Double-exponential quadrature in balls, which neither overflow nor underflow.

After the substitution the integrand falls so fast that the trapezoid rule doubles its digits each
time the step is halved. The result is a ball as wide as the last halving changed it.
"""

from collections.abc import Callable
from functools import cache

from flint import arb, fmpq

from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import Divergent, NoValue, Undecided
from derivations.evidence.numbers.reals import Real

Curve = Callable[[Real], Real]

_FIRST_STEPS, _MOST_STEPS = 4, 128
"""Nodes in each unit of the substituted variable."""
_NEAREST_END, _FARTHEST_END = 2, 5
_NEGLIGIBLE = 1e-21
_SETTLED, _BARELY_SETTLED = 1e-13, 1e-11
_DOUBLING = 1e-8
"""Once the digits are seen to double, the last change overstates the error."""
_NARROW = 1000
_UNSETTLED = "an integral does not settle numerically, and may diverge"


@cache
def _node(count: int, steps: int, is_endless: bool) -> tuple[arb, arb]:
    """The place and the weight at `t = count / steps`."""
    t = arb(fmpq(count, steps))
    inner, slope = t.sinh() * arb.pi() / 2, t.cosh() * arb.pi() / 2
    if is_endless:
        return inner.exp().mid(), (inner.exp() * slope).mid()
    return ((1 + inner.tanh()) / 2).mid(), (slope / inner.cosh() ** 2 / 2).mid()


def from_zero(curve: Curve, *, is_endless: bool) -> arb:
    """The integral from 0 to 1, or to infinity."""
    if (peak := _peak(curve, is_endless)) is None:
        return _trapezoids(curve, is_endless)
    rest = 1 if is_endless else 1 - peak
    before = _trapezoids(lambda u: curve(peak * u), False) * peak
    return before + _trapezoids(lambda u: curve(peak + rest * u), is_endless) * rest


def _trapezoids(curve: Curve, is_endless: bool) -> arb:
    def term(count: int, steps: int) -> arb:
        place, weight = _node(count, steps, is_endless)
        return arb(curve(place)) * weight

    steps = _FIRST_STEPS
    terms = [term(count, steps) for count in range(1 - _NEAREST_END * steps, _NEAREST_END * steps)]
    low, high = (_tail(term, terms, side) for side in (-1, 1))
    result, share = reals.total(terms) / steps, arb(0)
    while steps < _MOST_STEPS:
        steps, low, high = 2 * steps, 2 * low, 2 * high
        terms = [term(count, steps) for count in range(low + 1, high, 2)]
        before, result = result, result / 2 + reals.total(terms) / steps
        scale = reals.total(map(abs, terms)) * 2 / steps
        error = abs(result - before).upper()
        share, earlier = error / scale if scale > 0 else error, share
        if share < _DOUBLING and share**2 < earlier**3:
            error = (scale * share**1.5).upper() if share > 0 else error
        if error <= scale * (_SETTLED if steps < _MOST_STEPS else _BARELY_SETTLED):
            return arb(result + arb(0, (4 * error + scale * 1e-18).upper()))
    raise Undecided(_UNSETTLED)


def _tail(term: Callable[[int, int], arb], terms: list[arb], side: int) -> int:
    """Adds terms on one side until two in a row are negligible, and says where that is."""
    height, quiet = max(abs(x).mid() for x in terms), 0
    for count in range(_NEAREST_END * _FIRST_STEPS, _FARTHEST_END * _FIRST_STEPS + 1):
        terms.append(latest := term(side * count, _FIRST_STEPS))
        height = max(height, abs(latest).mid())
        quiet = quiet + 1 if abs(latest) <= height * _NEGLIGIBLE else 0
        if quiet == 2:
            return side * count
    if abs(latest) <= height * _SETTLED**1.4:
        return side * count
    # Without the substitution's own growth, a term is the integrand times the distance.
    ends = (_FARTHEST_END - 1, _FARTHEST_END)
    near, far = (term(side * t, 1) / arb(t).cosh() for t in ends)
    is_steady = all(x * far > 0 for x in terms[-2 * _FIRST_STEPS :])
    if is_steady and (abs(far / near - 1) < 1e-9 or far / near > 1e6):
        raise Divergent("an integral diverges", reals.sign(far))
    raise Undecided(_UNSETTLED)


def _peak(curve: Curve, is_endless: bool) -> arb | None:
    """Where a narrow peak stands, which the nodes might all miss."""

    def height(u: float) -> arb:
        try:
            return abs(arb(curve(arb(u)))).mid()
        except NoValue:
            return arb(0)

    places = [3.0**k for k in range(-3, 13)] if is_endless else [k / 12 for k in range(1, 12)]
    heights = list(map(height, places))
    best = heights.index(max(heights))
    if (
        best in (0, len(places) - 1)
        or heights[best - 1] * _NARROW > heights[best] < heights[best + 1] * _NARROW
    ):
        return None
    low, high = places[best - 1], places[best + 1]
    for _ in range(24):
        a, b = low + (high - low) / 3, high - (high - low) / 3
        low, high = (a, high) if height(a) < height(b) else (low, b)
    return arb(low)
