"""The places along a line where something changes: thresholds, poles and roots."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from random import Random

from flint import fmpq

from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.numbers.germs import (
    Piece,
    TooManyPieces,
    between,
    in_order,
    inside,
    pieces,
    real_roots,
)
from derivations.evidence.numbers.reals import (
    Real,
    centre,
    fraction,
    integer,
    is_infinite,
    rational,
)
from derivations.evidence.numbers.roots import FARTHEST, crossings, scan

Gaps = Callable[[Real], Sequence[Real]]

_MOST_PIECES = 24


def landmarks(gaps: Gaps, *, numerically: bool) -> list[Real]:
    """Where the formula of a gap changes, and where a gap is zero. All, if each is rational."""
    try:
        parts = pieces(gaps, most=_MOST_PIECES)
    except TooManyPieces as endless:
        return endless.cuts
    found = [part.high for part in parts[:-1]]
    for part in parts:
        ratios = part.ratios or []
        roots = (root for ratio in ratios if ratio for root in real_roots(ratio.top))
        found += [root for root in roots if inside(root, part.low, part.high)]
        if numerically and None in ratios:
            found += _crossings(gaps, ratios.index(None), part)
    return in_order(found)


def _crossings(gaps: Gaps, place: int, part: Piece) -> list[Real]:
    with suppress(NoValue):
        if is_infinite(gaps(between(part.low, part.high))[place]):
            return []
    return crossings(lambda x: gaps(x)[place], part.low, part.high)


def stations(marks: Sequence[Real], seeded: Random) -> list[Real]:
    """The landmarks, the integers next to them, and a point in each stretch that they leave."""
    fractional = (fraction(mark) for mark in marks if integer(mark) is None)
    inner = [fmpq(k) for k in sorted({x // 1 + step for x in fractional for step in (0, 1)})]
    for low, high in pairwise([None, *marks, None]):
        mid = between(low, high)
        if low is None or high is None:
            mid += fmpq(seeded.choice((0, 0, 1, 3, 8)), 2) * (1 if high is None else -1)
        inner.append(seeded.choice([mid, mid, between(low, mid), between(mid, high)]))
    return [*marks, *inner]


def turning_points(gap: Callable[[Real], Real]) -> list[fmpq] | None:
    """As `tightest`, but with no scan, for a gap that is rational piece by piece."""
    try:
        parts = pieces(lambda x: [gap(x)], most=_MOST_PIECES)
    except NoValue:
        return None
    if not all(part.is_rational for part in parts):
        return None
    found = [-FARTHEST, FARTHEST]
    for part in parts:
        for ratio in filter(None, part.ratios or ()):
            roots = (x for x in real_roots(ratio.turning()) if inside(x, part.low, part.high))
            found += [_near(x, most) for x in roots for most in (10, 10**6)]
    return found


def _near(x: Real, denominator: int) -> fmpq:
    return rational(fraction(x).limit_denominator(denominator))


def tightest(gap: Callable[[Real], Real]) -> list[fmpq]:
    """Rationals near the local extremes of a gap, where an inequality is most likely to fail."""

    def height(x: fmpq) -> Real | None:
        try:
            return centre(gap(x))
        except NoValue:
            return None

    scanned = scan(gap, None, None)
    found = [x for x, _ in (scanned[:1] + scanned[-1:])]
    for (a, before), (x, y), (b, after) in zip(scanned, scanned[1:], scanned[2:], strict=False):
        if (y - before) * (after - y) < 0 and len(found) < 8:
            side = 1 if y < before else -1
            for _ in range(16):
                trial = (x + b) / 2 if b - x > x - a else (a + x) / 2
                if (z := height(trial)) is not None and (z - y) * side < 0:
                    a, b, x, y = (x, b, trial, z) if trial > x else (a, x, trial, z)
                else:
                    a, b = (a, trial) if trial > x else (trial, b)
            found += [_near(x, 10), x]
    return found
