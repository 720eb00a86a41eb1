"""Sparse polynomials in atoms, with rational exponents. FLINT factors and divides them."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm
from operator import itemgetter

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from derivations.proofs.algebra.atoms import Atom, Exponent, Monomial, OutOfReach, Polynomial
from derivations.terms import build
from derivations.terms.nodes import Add, Divide, Multiply, Negate, Power, Term

MOST_PRODUCTS = 40_000
MOST_BITS = 200_000
_MOST_FACTORED_DEGREE = 60
_MOST_FACTORED_TERMS = 400
_BACKWARDS = itemgetter(slice(None, None, -1))
ONE = fmpq(1)
UNIT: Polynomial = {(): ONE}


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def rational(value: Exponent) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def merged(first: Monomial, second: Monomial, times: Exponent = 1) -> Monomial:
    """`first · second^times`, with no relation applied."""
    if not second:
        return first
    if times == 1 and (not first or first[-1][0] < second[0][0]):
        return first + second
    exponents = dict(first)
    for atom, exponent in second:
        exponents[atom] = exponents.get(atom, 0) + times * exponent
    return tuple(sorted(filter(itemgetter(1), exponents.items())))


def divides(divisor: Monomial, monomial: Monomial) -> bool:
    exponents = dict(monomial)
    return all(exponents.get(atom, 0) >= exponent for atom, exponent in divisor)


def leading(polynomial: Polynomial) -> Monomial:
    """The greatest monomial in lexicographic order, larger atoms first."""
    return max(polynomial, key=_BACKWARDS)


def atoms_of(polynomials: Iterable[Polynomial]) -> list[Atom]:
    return sorted({atom for each in polynomials for monomial in each for atom, _ in monomial})


def accumulate(total: Polynomial, monomial: Monomial, coefficient: fmpq) -> None:
    known = total.get(monomial)
    if value := coefficient if known is None else known + coefficient:
        total[monomial] = value
    else:
        total.pop(monomial, None)


def plus(first: Polynomial, second: Polynomial, times: fmpq | int = 1) -> Polynomial:
    total = dict(first)
    for monomial, coefficient in second.items():
        accumulate(total, monomial, coefficient * times)
    return total


def _accumulate_reduced(total: Polynomial, monomial: Monomial, coefficient: fmpq) -> None:
    for at, (atom, exponent) in enumerate(monomial):
        if atom.idempotent and exponent != 1:
            once = (*monomial[:at], (atom, 1), *monomial[at + 1 :])
            return _accumulate_reduced(total, once, coefficient)
        if atom.period and exponent >= atom.period[0]:
            period, value = atom.period
            whole = exponent // period
            rest = merged(monomial, ((atom, whole * period),), -1)
            for part, scale in times({rest: coefficient}, raised(value, whole)).items():
                accumulate(total, part, scale)
            return None
    return accumulate(total, monomial, coefficient)


def times(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > MOST_PRODUCTS:
        raise OutOfReach
    total: Polynomial = {}
    for left, a in first.items():
        for right, b in second.items():
            _accumulate_reduced(total, merged(left, right), a * b)
    return total


def raised(base: Polynomial, exponent: int) -> Polynomial:
    if exponent < 2:
        return base if exponent else UNIT
    bits = max((value.height_bits() - 1 for value in base.values()), default=0)
    if bits * exponent > MOST_BITS or exponent.bit_length() > 64:
        raise OutOfReach
    half = raised(base, exponent // 2)
    square = times(half, half)
    return times(square, base) if exponent % 2 else square


def content(polynomial: Polynomial) -> Monomial:
    """The least power of each atom over all the monomials."""
    powers: dict[Atom, list[Exponent]] = {}
    for monomial in polynomial:
        for atom, exponent in monomial:
            powers.setdefault(atom, []).append(exponent)
    return tuple(
        (atom, least)
        for atom, each in sorted(powers.items())
        if (least := min(each)) < 0 or (least and len(each) == len(polynomial))
    )


def shifted(polynomial: Polynomial, by: Monomial, power: int) -> Polynomial:
    if not by:
        return dict(polynomial)
    return {merged(monomial, by, power): value for monomial, value in polynomial.items()}


def numeric_content(polynomial: Polynomial) -> fmpq:
    """The divisor that leaves coprime integers, the leading one positive."""
    divisor = fmpq(0)
    for value in polynomial.values():
        divisor = divisor.gcd(value)
    return divisor if polynomial[leading(polynomial)] > 0 else -divisor


def cleared(polynomial: Polynomial) -> Polynomial:
    """The least multiple with no negative exponent and no fraction, which has the same zeros."""
    below = tuple(item for item in content(polynomial) if item[1] < 0)
    whole = shifted(polynomial, below, -1)
    return plus({}, whole, 1 / numeric_content(whole))


class Ring:
    """FLINT's ring for polynomials with no negative exponent. A generator is a root of an atom."""

    def __init__(self, polynomials: Sequence[Polynomial]) -> None:
        self.roots = dict.fromkeys(reversed(atoms_of(polynomials)), 1)
        for polynomial in polynomials:
            for monomial in polynomial:
                for atom, exponent in monomial:
                    self.roots[atom] = lcm(self.roots[atom], exponent.denominator)
        self.context = fmpq_mpoly_ctx.get(("x", len(self.roots)), "degrevlex")

    def export(self, polynomial: Polynomial) -> fmpq_mpoly:
        places = {atom: (at, root) for at, (atom, root) in enumerate(self.roots.items())}
        terms = {}
        for monomial, value in polynomial.items():
            powers = [0] * len(places)
            for atom, exponent in monomial:
                at, root = places[atom]
                powers[at] = int(exponent * root)
            terms[tuple(powers)] = value
        return self.context.from_dict(terms)

    def restore(self, polynomial: fmpq_mpoly) -> Polynomial:
        return {
            tuple(
                (atom, int(power) if root == 1 else Fraction(int(power), root))
                for (atom, root), power in zip(self.roots.items(), powers, strict=True)
                if power
            )[::-1]: value
            for powers, value in polynomial.terms()
        }


def is_small(polynomial: fmpq_mpoly) -> bool:
    return (
        len(polynomial) <= _MOST_FACTORED_TERMS
        and polynomial.total_degree() <= _MOST_FACTORED_DEGREE
    )


def quotient(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The exact quotient, if there is one and it is cheap to find."""
    if not 2 <= len(dividend) <= _MOST_FACTORED_TERMS:
        return None
    if not set(atoms_of([divisor])) <= set(atoms_of([dividend])):
        return None
    common = content(dividend)
    dividend = shifted(dividend, common, -1)
    if not divides(leading(divisor), leading(dividend)):
        return None
    ring = Ring([dividend, divisor])
    if not is_small(exported := ring.export(dividend)):
        return None
    result, remainder = divmod(exported, ring.export(divisor))
    return shifted(ring.restore(result), common, 1) if remainder.is_zero() else None


def as_atom(polynomial: Polynomial) -> Atom:
    atom = Atom.of(polynomial_term(polynomial))
    atom.period = 1, polynomial
    return atom


def factored(polynomial: Polynomial) -> tuple[fmpq, Monomial]:
    """A number times powers of atoms and of irreducible polynomials, which become atoms."""
    if len(polynomial) == 1:
        [(monomial, value)] = polynomial.items()
        return value, monomial
    factors = content(polynomial)
    rest = shifted(polynomial, factors, -1)
    constant, parts = fmpq(1), [(rest, 1)]
    if any(len(monomial) > 1 or (monomial and monomial[0][1] != 1) for monomial in rest):
        ring = Ring([rest])
        if is_small(exported := ring.export(rest)):
            constant, found = exported.factor()
            parts = [(ring.restore(part), int(count)) for part, count in found]
    for part, count in parts:
        scale = numeric_content(part)
        constant *= scale**count
        factors = merged(factors, ((as_atom(plus({}, part, 1 / scale)), count),))
    return constant, factors


def monomial_term(monomial: Monomial, coefficient: fmpq | int = 1) -> Term:
    above: list[Term] = [] if abs(coefficient) == 1 else [_number(abs(fmpq(coefficient)))]
    below: list[Term] = []
    for atom, exponent in monomial:
        size = abs(exponent)
        factor = atom.term if size == 1 else Power(atom.term, build.number(size))
        (above if exponent > 0 else below).append(factor)
    term = Divide(_product(above), _product(below)) if below else _product(above)
    return Negate(term) if coefficient < 0 else term


def polynomial_term(polynomial: Polynomial) -> Term:
    if polynomial.keys() <= {()}:
        return _number(polynomial.get((), fmpq(0)))
    order = sorted(polynomial, key=_BACKWARDS, reverse=True)
    terms = tuple(monomial_term(monomial, polynomial[monomial]) for monomial in order)
    return terms[0] if len(terms) == 1 else Add(terms)


def _number(value: fmpq) -> Term:
    return build.number(int(value.p) if value.q == 1 else fraction(value))


def _product(factors: list[Term]) -> Term:
    if len(factors) > 1:
        return Multiply(tuple(factors))
    return factors[0] if factors else build.number(1)
