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


class _Scaled(NamedTuple):
    """A vector of integers over one denominator, which spares a long gcd for each entry."""

    integers: fmpz_mat
    scale: fmpz

    def plus(self, factor: fmpq, other: "_Scaled") -> "_Scaled":
        ratio = factor * self.scale / other.scale
        integers, scale = self.integers * ratio.q + other.integers * ratio.p, self.scale * ratio.q
        common = reduce(fmpz.gcd, integers.entries(), scale)
        return _Scaled(integers / common, scale // common)

    def over(self, scale: fmpz) -> fmpz_mat:
        return self.integers * (scale // self.scale)


@dataclass(frozen=True)
class Segment:
    """From the knot `lam` up to the knot before, w = end − (λ − lam)/2·slope."""

    lam: fmpq
    end: _Scaled
    slope: _Scaled

    def weights(self, lam: fmpq) -> fmpq_mat:
        w = self.end if lam == self.lam else self.end.plus((self.lam - lam) / 2, self.slope)
        return fmpq_mat(w.integers) / w.scale


def segments(gram: fmpq_mat, moment: fmpq_mat, factors: Sequence[fmpq]) -> Iterator[Segment]:
    """The linear pieces of the path. The first reaches up to λ = ∞, and the last down to 0."""
    rows = zip(gram.tolist(), moment.entries(), factors, strict=True)
    table = fmpq_mat([[*row, b, p] for row, b, p in rows]).numer_denom()[0].tolist()
    G = fmpz_mat([row[:-2] for row in table])
    b, p = (fmpz_mat([[row[k]] for row in table]) for k in (-2, -1))
    free = [j for j, factor in enumerate(factors) if not factor]
    signs = {free[k]: 0 for k in independent_columns(submatrix(gram, free, free))}
    # On each piece w = offset − (λ/2)·slope. At λ = ∞ only the free weights are fitted.
    offset, slope = _solve(table, {j: b[j, 0] for j in signs}), _solve(table, {})
    previous = None
    while True:
        scale = offset.scale.lcm(slope.scale)
        u, v = offset.over(scale), slope.over(scale)
        event = _first(_events(signs, u, v, b * scale - G * u, G * v, p * scale))
        lam = fmpq(0) if event is None else fmpq(2 * event.above, event.below)
        end = offset.plus(-lam / 2, slope)
        if lam != previous:
            yield Segment(lam, end, slope)
        if event is None:
            return
        previous = lam
        if event.sign:
            signs[event.variable] = event.sign
        else:
            del signs[event.variable]
        slope = _solve(table, {j: sign * p[j, 0] for j, sign in signs.items()})
        offset = end.plus(lam / 2, slope)  # The path is continuous, which saves a second solve.


def _solve(gram: list[list[fmpz]], right: Mapping[int, fmpz]) -> _Scaled:
    """The x with (Gx)ⱼ = right[j] on the variables of `right`, and zero on the others."""
    x = fmpz_mat(len(gram), 1)
    if not right:
        return _Scaled(x, fmpz(1))
    block = fmpz_mat([[gram[i][j] for j in right] for i in right])
    solution = block.solve(fmpz_mat([[entry] for entry in right.values()]))
    integers, scale = cast(fmpq_mat, solution).numer_denom()
    for j, entry in zip(right, integers.entries(), strict=True):
        x[j, 0] = entry
    return _Scaled(x, scale)


def _events(signs: Mapping[int, int], *columns: fmpz_mat) -> Iterator[_Event]:
    """Where each condition that fails on this line at λ = 0 begins to fail.

    The columns are u, v, c, d and p, for w = u − (λ/2)·v and the correlations c + (λ/2)·d.
    """
    rows = zip(*(column.entries() for column in columns), strict=True)
    for j, (u, v, c, d, p) in enumerate(rows):
        if j in signs:
            if signs[j] * u < 0:
                yield _Event(abs(u), abs(v), j, 0)
        elif c:
            sign = 1 if c > 0 else -1
            yield _Event(abs(c), p - sign * d, j, sign)


def _first(events: Iterator[_Event]) -> _Event | None:
    """The event at the largest λ, and of those the one of least index."""
    first = next(events, None)
    if first is not None:
        for event in events:
            if event.above * first.below > first.above * event.below:
                first = event
    return first
