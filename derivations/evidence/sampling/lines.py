"""The places along a line where something changes: thresholds, poles and roots."""

from collections.abc import Callable, Sequence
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
from derivations.evidence.numbers.reals import Real, centre, fraction, integer, rational
from derivations.evidence.numbers.roots import crossings, scan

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
    return crossings(lambda x: gaps(x)[place], part.low, part.high)


def stations(marks: Sequence[Real], seeded: Random) -> list[Real]:
    """The landmarks, the integers next to them, and a point in each stretch that they leave."""
    fractional = (fraction(mark) for mark in marks if integer(mark) is None)
    inner = [fmpq(k) for k in sorted({x // 1 + step for x in fractional for step in (0, 1)})]
    for low, high in pairwise([None, *marks, None]):
        middle = between(low, high)
        if low is None or high is None:
            middle += fmpq(seeded.choice((0, 0, 1, 3, 8)), 2) * (1 if high is None else -1)
        inner.append(seeded.choice([middle, middle, between(low, middle), between(middle, high)]))
    return [*marks, *inner]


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
            found += [rational(fraction(x).limit_denominator(10)), x]
    return found
