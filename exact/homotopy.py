"""Follow the minimiser of wᵀGw − 2bᵀw + λ·Σ pⱼ|wⱼ| as λ falls from ∞ to 0.

With the correlations c = b − Gw, a point is optimal exactly when it meets the KKT conditions

    cⱼ = (λ/2)·pⱼ·sign(wⱼ) where wⱼ ≠ 0,        |cⱼ| ≤ (λ/2)·pⱼ where wⱼ = 0.

For fixed active variables and signs, w and c are linear in λ. That holds until a weight reaches
zero, and leaves, or a correlation reaches its bound, and enters. Ties are taken one at a time,
least index first, which is Murty's rule and cannot cycle. A column that depends on the active
ones keeps its correlation in proportion to λ and never enters, so each system is invertible.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, cast

from flint import fmpq, fmpq_mat, fmpz, fmpz_mat

from exact.matrices import independent_columns, submatrix


class _Event(NamedTuple):
    """At λ/2 = above/below a variable takes this sign; 0 means that it leaves."""

    above: fmpz
    below: fmpz
    variable: int
    sign: int


@dataclass(frozen=True)
class Segment:
    """From the knot `lam` up to the knot before, w = line·(1, −λ/2)/denominator."""

    lam: fmpq
    line: fmpz_mat
    denominator: fmpz

    def weights(self, lam: fmpq) -> fmpq_mat:
        integers = self.line * fmpz_mat([[2 * lam.q], [-lam.p]])
        scale = 2 * lam.q * self.denominator
        common = reduce(fmpz.gcd, integers.entries(), scale)  # At a knot, half of the digits.
        return fmpq_mat(integers / common) / (scale // common)


def segments(gram: fmpq_mat, moment: fmpq_mat, factors: Sequence[fmpq]) -> Iterator[Segment]:
    """The linear pieces of the path. The first reaches up to λ = ∞, and the last down to 0."""
    width = len(factors)
    rows = zip(gram.tolist(), moment.entries(), factors, strict=True)
    table = fmpq_mat([[*row, b, p] for row, b, p in rows]).numer_denom()[0].tolist()
    integer_gram = fmpz_mat([row[:width] for row in table])
    free = [j for j in range(width) if not factors[j]]
    signs = {free[k]: 0 for k in independent_columns(submatrix(gram, free, free))}
    previous = None
    while True:
        line, denominator = _solve_active(table, signs)
        event = _first(_events(table, signs, line, integer_gram * line, denominator))
        lam = fmpq(0) if event is None else fmpq(2 * event.above, event.below)
        if lam != previous:
            yield Segment(lam, line, denominator)
        if event is None:
            return
        previous = lam
        if event.sign:
            signs[event.variable] = event.sign
        else:
            del signs[event.variable]


def _solve_active(table: list[list[fmpz]], signs: Mapping[int, int]) -> tuple[fmpz_mat, fmpz]:
    """Solve G·(u, v) = (b, sign·p) on the active variables; each row of `table` is (G, b, p)."""
    line = fmpz_mat(len(table), 2)
    if not signs:
        return line, fmpz(1)
    block = fmpz_mat([[table[i][j] for j in signs] for i in signs])
    right = fmpz_mat([[table[i][-2], sign * table[i][-1]] for i, sign in signs.items()])
    solution, denominator = cast(fmpq_mat, block.solve(right)).numer_denom()
    for j, (u, v) in zip(signs, solution.tolist(), strict=True):
        line[j, 0], line[j, 1] = u, v
    return line, denominator


def _events(
    table: list[list[fmpz]],
    signs: Mapping[int, int],
    line: fmpz_mat,
    fitted: fmpz_mat,
    denominator: fmpz,
) -> Iterator[_Event]:
    """Where each condition that fails on this line at λ = 0 begins to fail."""
    for j, (*_, b, p) in enumerate(table):
        if j in signs:
            if signs[j] * line[j, 0] < 0:
                yield _Event(abs(line[j, 0]), abs(line[j, 1]), j, 0)
        elif correlation := b * denominator - fitted[j, 0]:
            sign = 1 if correlation > 0 else -1
            yield _Event(abs(correlation), p * denominator - sign * fitted[j, 1], j, sign)


def _first(events: Iterator[_Event]) -> _Event | None:
    """The event at the largest λ, and of those the one of least index."""
    first = next(events, None)
    if first is not None:
        for event in events:
            if event.above * first.below > first.above * event.below:
                first = event
    return first
