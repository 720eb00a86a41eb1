"""The normal form of a scalar: a rational function of atoms.

Every rule keeps one invariant: a form is defined wherever the term that it came from is. So each
denominator is nonzero, and to cancel it is sound.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from flint import fmpq

from derivations.lazy import lazy
from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Exponent, Monomial, OutOfReach, Polynomial
from derivations.terms.nodes import Divide, Term

_MOST_SPLITS = 2000


@dataclass(eq=False)
class Ratio:
    numerator: Polynomial
    """Plain atoms may have negative exponents here."""
    denominator: Monomial = ()
    """Positive whole powers of irreducible polynomials."""

    @staticmethod
    def number(value: Exponent | fmpq) -> Ratio:
        exact = value if isinstance(value, fmpq) else poly.rational(value)
        return Ratio({(): exact} if exact else {})

    @staticmethod
    def atom(atom: Atom, exponent: Exponent = 1) -> Ratio:
        if not exponent:
            return ONE
        if not (atom.period or atom.idempotent):
            return Ratio({((atom, exponent),): poly.ONE})
        if exponent > 0 or not atom.period:
            return Ratio(poly.times({((atom, exponent),): fmpq(1)}, poly.UNIT))
        period, value = atom.period
        whole, rest = divmod(exponent, period)
        constant, factors = poly.factored(value)
        if factors == ((atom, 1),) and constant == 1:
            return Ratio.atom(atom, rest) * Ratio(poly.UNIT, ((atom, -whole),))
        return Ratio.atom(atom, rest) * Ratio(value) ** whole

    @staticmethod
    def monomial(monomial: Monomial, coefficient: fmpq | int = 1) -> Ratio:
        """Any powers of any atoms, with their relations applied."""
        if not coefficient:
            return ZERO
        plain = tuple(item for item in monomial if not (item[0].period or item[0].idempotent))
        related = (Ratio.atom(*item) for item in monomial if item not in plain)
        return product([Ratio({plain: fmpq(coefficient)}), *related])

    def __bool__(self) -> bool:
        return bool(self.numerator)

    def __add__(self, other: Ratio) -> Ratio:
        if not (self.numerator and other.numerator):
            return self if self.numerator else other
        if self.denominator == other.denominator:
            return _cancelled(poly.plus(self.numerator, other.numerator), self.denominator)
        mine = dict(self.denominator)
        most = mine | {atom: max(n, mine.get(atom, 0)) for atom, n in other.denominator}
        common = tuple(sorted(most.items()))
        left, right = (
            poly.times(side.numerator, {poly.merged(common, side.denominator, -1): fmpq(1)})
            for side in (self, other)
        )
        return _cancelled(poly.plus(left, right), common)

    def __neg__(self) -> Ratio:
        return Ratio({m: -c for m, c in self.numerator.items()}, self.denominator)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if self is ONE or other is ONE:
            return other if self is ONE else self
        for number, rest in ((self, other), (other, self)):
            if len(number.numerator) == 1 and () in number.numerator and not number.denominator:
                scale = number.numerator[()]
                return Ratio({m: c * scale for m, c in rest.numerator.items()}, rest.denominator)
        numerator = poly.times(self.numerator, other.numerator)
        return _cancelled(numerator, poly.merged(self.denominator, other.denominator))

    def __truediv__(self, other: Ratio) -> Ratio:
        return self * other**-1

    def __pow__(self, exponent: int) -> Ratio:
        if exponent == 1:
            return self
        if exponent >= 0:
            numerator = poly.raised(self.numerator, exponent)
            return _cancelled(numerator, poly.merged((), self.denominator, exponent))
        if not self:
            raise OutOfReach
        constant, factors = self.factors
        scale = Ratio.number(1 / constant) ** -exponent
        return scale * Ratio.monomial(poly.merged((), factors, exponent))

    @lazy
    def factors(self) -> tuple[fmpq, Monomial]:
        """A number, and the powers of atoms and irreducible polynomials that it multiplies."""
        if not self:
            return fmpq(0), ()
        constant, factors = poly.factored(self.numerator)
        return constant, poly.merged(factors, self.denominator, -1)

    @lazy
    def constant(self) -> Fraction | None:
        if self.denominator or not self.numerator.keys() <= {()}:
            return None
        return poly.fraction(self.numerator.get((), fmpq(0)))

    @property
    def integer(self) -> int | None:
        value = self.constant
        return None if value is None or value.denominator != 1 else value.numerator

    @lazy
    def term(self) -> Term:
        above = poly.polynomial_term(self.numerator)
        return Divide(above, poly.monomial_term(self.denominator)) if self.denominator else above

    @lazy
    def atoms(self) -> list[Atom]:
        """Those of the numerator and of each factor of the denominator."""
        below = (atom.period[1] for atom, _ in self.denominator if atom.period)
        return poly.atoms_of([self.numerator, *below])

    @lazy
    def names(self) -> frozenset[str]:
        return frozenset().union(*(atom.names for atom in self.atoms))

    def linear_in(self, atom: Atom) -> tuple[Ratio, Ratio] | None:
        """`(a, b)` if this is `a · atom + b`, and the atom is not itself among theirs."""
        slope: Polynomial = {}
        offset: Polynomial = {}
        for monomial, value in self.numerator.items():
            if (atom, 1) in monomial:
                slope[poly.merged(monomial, ((atom, 1),), -1)] = value
            else:
                offset[monomial] = value
        a, b = (_cancelled(part, self.denominator) for part in (slope, offset))
        return (a, b) if a and atom not in a.atoms + b.atoms else None


ZERO = Ratio({})
ONE = Ratio(poly.UNIT)
MINUS_ONE = -ONE
HALF = Ratio.number(Fraction(1, 2))


def total(parts: Iterable[Ratio]) -> Ratio:
    whole: Polynomial = {}
    result = ZERO
    for part in parts:
        if part.denominator:
            result += part
        else:
            for monomial, value in part.numerator.items():
                poly.accumulate(whole, monomial, value)
    return result + Ratio(whole)


def product(parts: Iterable[Ratio]) -> Ratio:
    result = ONE
    for part in parts:
        result *= part
    return result


def _cancelled(numerator: Polynomial, denominator: Monomial) -> Ratio:
    if not numerator:
        return ZERO
    if not denominator:
        return Ratio(numerator)
    left = []
    for atom, count in denominator:
        assert atom.period
        while count and (smaller := poly.quotient(numerator, atom.period[1])):
            numerator, count = smaller, count - 1
        if count:
            left.append((atom, count))
    return Ratio(numerator, tuple(left))


def partial_fractions(value: Ratio, varies: Callable[[Atom], bool]) -> list[tuple[Monomial, Ratio]]:
    """`value` as a sum of monomials in the atoms that vary, each times a factor that does not.

    A polynomial in a denominator counts as an atom, and is divided out as far as it goes, so that
    `u/(1+u)` and `1 - 1/(1+u)` split alike.
    """
    pending = poly.shifted(value.numerator, value.denominator, -1)
    groups: dict[Monomial, list[Ratio]] = {}
    for _ in range(_MOST_SPLITS):
        if not pending:
            sums = ((monomial, total(groups[monomial])) for monomial in sorted(groups))
            return [item for item in sums if item[1]]
        monomial = poly.leading(pending)
        coefficient = pending.pop(monomial)
        if (simpler := _divided(monomial, varies) or _parted(monomial, varies)) is not None:
            pending = poly.plus(pending, simpler, coefficient)
        else:
            moving = tuple(item for item in monomial if varies(item[0]))
            fixed = Ratio.monomial(poly.merged(monomial, moving, -1), coefficient)
            groups.setdefault(moving, []).append(fixed)
    raise OutOfReach


def _divided(monomial: Monomial, varies: Callable[[Atom], bool]) -> Polynomial | None:
    """`m/p = 1 - r/p`, where `p = m + r` and `m` leads."""
    for atom, exponent in monomial:
        if exponent < 0 and atom.period and atom.period[0] == 1 and varies(atom):
            divisor = atom.period[1]
            lead = max(divisor, key=lambda m: ([item for item in m[::-1] if varies(item[0])], m))
            if poly.divides(lead, monomial):
                whole = poly.plus({((atom, 1),): fmpq(1), lead: divisor[lead]}, divisor, -1)
                rest = poly.merged(monomial, lead, -1)
                return poly.plus({}, poly.shifted(whole, rest, 1), 1 / divisor[lead])
    return None


def _parted(monomial: Monomial, varies: Callable[[Atom], bool]) -> Polynomial | None:
    """`1/(pq) = (1/q - λ/p)/c`, where `p - λq` is the number `c`."""
    below = [atom for atom, exponent in monomial if exponent <= -1 and varies(atom)]
    for first, second in combinations(below, 2):
        p, q = Ratio.atom(first).numerator, Ratio.atom(second).numerator
        if (lead := poly.leading(q)) in p:
            scale = p[lead] / q[lead]
            gap = poly.plus(p, q, -scale)
            if gap.keys() == {()}:
                unit: Polynomial = {((first, 1),): 1 / gap[()], ((second, 1),): -scale / gap[()]}
                return poly.shifted(unit, monomial, 1)
    return None
