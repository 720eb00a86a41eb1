"""Multiplying out: a term as a sum of products, in which the variable stands bare."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Term
from derivations.terms.shapes import ONE
from derivations.terms.walk import free_names
from derivations.tutor.derive import literals

_MOST_MONOMIALS, _HIGHEST_POWER = 60, 2


class NotPolynomial(Exception):
    def __init__(self, term: Term) -> None:
        self.term = term


@dataclass(frozen=True)
class Monomial:
    """coefficient · scalars / divisors · chain, where the chain is a product of arrays."""

    coefficient: Fraction = Fraction(1)
    scalars: tuple[Term, ...] = ()
    divisors: tuple[Term, ...] = ()
    chain: tuple[Term, ...] = ()

    def __mul__(self, other: "Monomial") -> "Monomial":
        above, below = (
            Counter(self.scalars + other.scalars),
            Counter(self.divisors + other.divisors),
        )
        chain = literals.joined(self.chain, other.chain)
        return Monomial(
            self.coefficient * other.coefficient,
            tuple((above - below).elements()),
            tuple((below - above).elements()),
            tuple(factor for factor in chain if not isinstance(factor, n.Identity)) or chain[:1],
        )

    def __neg__(self) -> "Monomial":
        return replace(self, coefficient=-self.coefficient)

    @property
    def reciprocal(self) -> "Monomial":
        return Monomial(1 / self.coefficient, self.divisors, self.scalars)

    def term(self, last: Callable[[Term], bool] = lambda _: False) -> Term:
        """Inner products, and the scalars that `last` picks, stand after the fraction."""
        trailing = [s for s in self.scalars if isinstance(s, n.Multiply | n.Sum) or last(s)]
        leading = [scalar for scalar in self.scalars if scalar not in trailing]
        leading.sort(key=lambda scalar: not isinstance(scalar, n.Symbol | n.Member | n.Entry))
        above = _powers(abs(self.coefficient.numerator), leading)
        if below := _powers(self.coefficient.denominator, self.divisors):
            above = [n.Divide(_product(above), _product(below))]
        trailing.sort(key=lambda scalar: (isinstance(scalar, n.Sum), last(scalar)))
        whole = _product([*above, *_powers(1, trailing), *self.chain])
        return n.Negate(whole) if self.coefficient < 0 else whole


def _powers(number: int, factors: Iterable[Term]) -> list[Term]:
    raised = (f if k == 1 else n.Power(f, build.number(k)) for f, k in Counter(factors).items())
    return [*[build.number(number)] * (number != 1), *raised]


def _product(factors: Sequence[Term]) -> Term:
    return build.multiply(*factors) if factors else build.number(1)


def collected(monomials: Iterable[Monomial]) -> list[Monomial]:
    """Like terms added up, where the first of them stood."""
    totals: dict[object, Monomial] = {}
    for each in monomials:
        key = (
            *(frozenset(Counter(part).items()) for part in (each.scalars, each.divisors)),
            each.chain,
        )
        first = totals.get(key, replace(each, coefficient=Fraction(0)))
        totals[key] = replace(first, coefficient=first.coefficient + each.coefficient)
    return [each for each in totals.values() if each.coefficient]


def total(monomials: Sequence[Monomial], zero: Term) -> Term:
    return build.add(*(each.term() for each in monomials)) if monomials else zero


class Expander:
    """A product that comes to 1×1 becomes a scalar, turned so that it begins with wᵀ if it can."""

    def __init__(self, variable: n.Symbol, is_symmetric: Callable[[Term], bool]) -> None:
        self.variable, self.is_symmetric = variable, is_symmetric
        self.row = n.Transpose(variable)

    def varies(self, term: Term) -> bool:
        return self.variable.name in free_names(term)

    def expand(self, term: Term) -> list[Monomial]:
        match term:
            case n.Number(value):
                return collected([Monomial(value)])
            case n.Negate(operand):
                return [-each for each in self.expand(operand)]
            case n.Add(terms) if self.varies(term) or term.shape.is_vector:
                return collected(each for part in terms for each in self.expand(part))
            case n.Multiply(factors):
                return self._multiplied(term, factors)
            case n.Divide(above, below) if not self.varies(below):
                return [each * self.atom(below).reciprocal for each in self.expand(above)]
            case n.Transpose(operand):
                return [replace(m, chain=self.transposed(m.chain)) for m in self.expand(operand)]
            case _ if term == self.variable or not self.varies(term):
                return [
                    Monomial(scalars=(term,)) if term.shape.is_scalar else Monomial(chain=(term,))
                ]
        return self._of_the_variable(term)

    def atom(self, scalar: Term) -> Monomial:
        """A scalar as one monomial: only its number, factors and divisors are told apart."""
        match scalar:
            case n.Number(value) if value:
                return Monomial(value)
            case n.Negate(operand):
                return -self.atom(operand)
            case n.Multiply(factors) if all(factor.shape.is_scalar for factor in factors):
                return reduce(Monomial.__mul__, map(self.atom, factors))
            case n.Divide(above, below):
                return self.atom(above) * self.atom(below).reciprocal
        return Monomial(scalars=(scalar,))

    def transposed(self, chain: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(map(self._turned, reversed(chain)))

    def _turned(self, factor: Term) -> Term:
        if isinstance(factor, n.Transpose):
            return factor.operand
        if (numbers := literals.value_of(factor)) is not None:
            return literals.written(numbers.T)
        return (
            factor if factor.shape.is_square and self.is_symmetric(factor) else n.Transpose(factor)
        )

    def _of_the_variable(self, term: Term) -> list[Monomial]:
        match term:
            case n.Power(n.Call(Function.NORM_2 | Function.ABS, (inside,)), n.Number(2)):
                squared = build.multiply(n.Transpose(inside), inside)
                if inside.shape.rows == ONE:
                    squared = build.multiply(inside, n.Transpose(inside))
                return self.expand(squared if squared.shape.is_scalar else _trace(squared))
            case n.Power(base, n.Number(k)) if k.denominator == 1 and 1 <= k <= _HIGHEST_POWER:
                return self._multiplied(term, (base,) * int(k))
            case n.Call(Function.TRACE, (inside,)):
                return collected(self._closed(each, _trace) for each in self.expand(inside))
            case n.Entry(vector, index, _) if vector.shape.columns == ONE:
                return self.expand(build.inner(vector, literals.unit(vector.shape.rows, index)))
            case n.Sum() if term.shape.is_scalar:
                return collected(self._summed(term, each) for each in self.expand(term.body))
        raise NotPolynomial(term)

    def _multiplied(self, whole: Term, factors: Sequence[Term]) -> list[Monomial]:
        products = [Monomial()]
        for factor in factors:
            products = collected(
                self._settled(a * b) for a in products for b in self.expand(factor)
            )
            if len(products) > _MOST_MONOMIALS:
                raise NotPolynomial(whole)
        return products

    def _settled(self, monomial: Monomial) -> Monomial:
        chain = monomial.chain
        if len(chain) == 1 and isinstance(chain[0], n.Number):
            return replace(monomial, chain=(), coefficient=monomial.coefficient * chain[0].value)
        is_number = chain and chain[0].shape.rows == ONE == chain[-1].shape.columns
        return self._closed(monomial, lambda product: product) if is_number else monomial

    def _closed(self, monomial: Monomial, close: Callable[[Term], Term]) -> Monomial:
        """A number is its own transpose, and a trace may also be rotated."""
        match monomial.chain:
            case (n.Transpose(n.Filled(n.Number(1))), n.Filled(n.Number(1), shape)):
                return replace(monomial, chain=()) * self.atom(build.size(shape.rows))
        ways = [monomial.chain, self.transposed(monomial.chain)]
        if close is _trace:
            ways = [way[at:] + way[:at] for way in ways for at in range(len(way))]
        best = min(ways, key=lambda way: (way[0] != self.row, len(latex(_product(way))), str(way)))
        return replace(monomial, chain=()) * Monomial(scalars=(close(_product(best)),))

    def opened(self, monomial: Monomial) -> tuple[int, Monomial]:
        """The degree in w, and what is left without it: M of wᵀMw, b of wᵀb, or the constant."""
        varying = [scalar for scalar in monomial.scalars if self.varies(scalar)]
        rest = replace(monomial, scalars=tuple(s for s in monomial.scalars if s not in varying))
        degree = len(varying)
        chain: tuple[Term, ...] = ()
        if varying and not self.variable.shape.is_scalar:
            first, *others = (s.factors if isinstance(s, n.Multiply) else (s,) for s in varying)
            chain = reduce(literals.joined, map(self.transposed, others), first)
            degree = sum(map(self.varies, chain))
            if chain[0] != self.row or (degree == 2 and chain[-1] != self.variable):
                raise NotPolynomial(monomial.term())
            chain = chain[1 : len(chain) - (degree == 2)] or (n.Identity(self.variable.shape.rows),)
        if degree > 2:
            raise NotPolynomial(monomial.term())
        return degree, replace(rest, chain=chain)

    def _summed(self, series: n.Sum, monomial: Monomial) -> Monomial:
        """The sum moves inside, until it holds only what depends on its index."""
        degree, opened = self.opened(monomial)

        def moves(factor: Term) -> bool:
            return series.variable.name in free_names(factor)

        places = [at for at, factor in enumerate(opened.chain) if moves(factor)] or [0, -1]
        before, after = opened.chain[: places[0]], opened.chain[places[-1] + 1 :]
        inside = Monomial(
            Fraction(1),
            tuple(filter(moves, opened.scalars)),
            tuple(filter(moves, opened.divisors)),
            opened.chain[places[0] : places[-1] + 1],
        )
        outside = replace(opened * inside.reciprocal, chain=())
        summed = _sum(series, inside)
        if self.variable.shape.is_scalar or not degree:
            return outside * summed * Monomial(scalars=(self.variable,) * degree)
        left, right = (self.row, *before), (*after, *[self.variable] * (degree - 1))
        return self._settled(outside * Monomial(chain=left) * summed * Monomial(chain=right))


def _trace(matrix: Term) -> Term:
    return build.call(Function.TRACE, matrix)


def _sum(series: n.Sum, inside: Monomial) -> Monomial:
    """Σ cₙeₙeₙᵀ is diag(c), Σ yₙeₙ is y, and Σ 1 is the number of terms."""
    starts_at_one = series.low == build.number(1)
    if inside == Monomial() and starts_at_one:
        return Monomial(scalars=(series.high,))
    size = build.as_dim(series.high)
    vectors = [
        entry.matrix
        for entry in inside.scalars
        if isinstance(entry, n.Entry) and entry.row == series.variable
        if entry.matrix.shape == (size, ONE)
    ]
    if size and starts_at_one and not inside.divisors and len(vectors) == len(inside.scalars):
        unit, diagonals = (
            n.Unit(size, series.variable),
            [build.call(Function.DIAG, v) for v in vectors],
        )
        if inside.chain == (unit, n.Transpose(unit)):
            return Monomial(chain=tuple(diagonals) or (n.Identity(size),))
        if inside.chain == (unit,):
            ones = n.Filled(build.number(1), unit.shape)
            return Monomial(chain=(*diagonals[:-1], vectors[-1] if vectors else ones))
    whole = replace(series, body=inside.term())
    return Monomial(chain=(whole,)) if inside.chain else Monomial(scalars=(whole,))
