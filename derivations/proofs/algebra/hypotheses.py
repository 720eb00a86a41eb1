"""The facts of a scope. An equation becomes a substitution if it can be solved, or else a rule."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Keyed, OutOfReach, Polynomial
from derivations.proofs.algebra.blocks import pieces
from derivations.proofs.algebra.givens import FIRST, NOUGHT, free_subscripts, is_total
from derivations.proofs.algebra.ratios import Ratio, product, total
from derivations.proofs.algebra.words import Words
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Statement, Term, Trait
from derivations.terms.walk import free_names, substitute, subtrees

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_INSTANCES = 12


class Fact(NamedTuple):
    statement: Statement
    sources: frozenset[int] = frozenset()
    """The positions, in the claim's context, of the hypotheses that it comes from."""
    is_instance: bool = False
    """Of a statement about every index."""


class Reliance(IntEnum):
    """How much of the context an attempt draws on, besides signs, ranges and laws."""

    NOTHING = 0
    SYMMETRY = 1
    EQUATIONS = 2


class Vanishing(NamedTuple):
    polynomial: Polynomial
    sources: frozenset[int]


@lru_cache(maxsize=1 << 12)
def consequences(statement: Statement) -> tuple[Statement, ...]:
    """A statement's parts, and the equations and simpler traits that a trait stands for."""
    return tuple(_consequences(statement))


def _consequences(statement: Statement) -> Iterator[Statement]:
    match statement:
        case n.And(parts):
            yield from (simple for part in parts for simple in consequences(part))
            return
        case n.Or(parts) if is_total(statement) and (gaps := _scalar_gaps(parts)):
            yield n.Relation(Sign.EQUAL, n.Multiply(gaps), NOUGHT)
        case n.Relation(Sign.EQUAL, left, right) if n.Transpose(left) == right:
            yield n.Has(left, Trait.SYMMETRIC)
        case n.Relation(Sign.EQUAL, left, right) if n.Transpose(right) == left:
            yield n.Has(right, Trait.SYMMETRIC)
        case n.Relation(Sign.EQUAL, left, n.Number(value)) if not value and (x := _normed(left)):
            yield n.Relation(Sign.EQUAL, x, build.zero(x.shape))
        case n.Implies(
            n.Relation(Sign.UNEQUAL, n.Symbol() as i, n.Symbol() as j), n.Relation(Sign.EQUAL, a, b)
        ) if is_total(statement) and {i, j} <= set(free_subscripts(statement)):
            gap = build.subtract(a, b)
            on_diagonal = build.indicator(build.equal(i, j)), substitute(gap, {i.name: j})
            yield n.Relation(Sign.EQUAL, gap, n.Multiply(on_diagonal))
        case n.Has(term, trait):
            yield from (simple for each in _implied(term, trait) for simple in consequences(each))
    yield statement


def _is_comparison(statement: Statement) -> bool:
    if not isinstance(statement, n.Relation):
        return False
    return statement.sign is not Sign.EQUAL and statement.left.shape.is_scalar


def _normed(term: Term) -> Term | None:
    """The matrix that this is a norm of, or a power of a norm."""
    match term:
        case n.Call(Function.NORM_1 | Function.NORM_2 | Function.NORM_MAX, (inside,)):
            return inside
        case n.Power(base, n.Number()):
            return _normed(base)
        case n.Multiply((n.Transpose(first), second)) if first == second:
            return first
    return None


def _scalar_gaps(parts: Sequence[Statement]) -> tuple[Term, ...]:
    gaps = tuple(
        build.subtract(part.left, part.right)
        for part in parts
        if isinstance(part, n.Relation) and part.sign is Sign.EQUAL and part.left.shape.is_scalar
    )
    return gaps if len(gaps) == len(parts) else ()


def _implied(term: Term, trait: Trait) -> Iterator[Statement]:
    square, gram = term.shape.is_square, n.Multiply((n.Transpose(term), term))
    determinant = n.Call(Function.DET, (term,))
    if trait in (Trait.POSITIVE_DEFINITE, Trait.POSITIVE_SEMIDEFINITE, Trait.DIAGONAL) and square:
        yield n.Has(term, Trait.SYMMETRIC)
    if trait is Trait.POSITIVE_DEFINITE:
        yield n.Has(term, Trait.INVERTIBLE)
        yield n.Relation(Sign.GREATER, determinant, NOUGHT)
    if trait is Trait.FULL_COLUMN_RANK:
        yield n.Has(term if square else gram, Trait.INVERTIBLE)
    if trait is Trait.INVERTIBLE and term.shape.is_scalar:
        yield n.Relation(Sign.UNEQUAL, term, NOUGHT)
    if trait is Trait.ORTHOGONAL and square:
        identity = n.Identity(term.shape.rows)
        yield n.Has(term, Trait.INVERTIBLE)
        yield n.Relation(Sign.EQUAL, gram, identity)
        yield n.Relation(Sign.EQUAL, n.Multiply((term, n.Transpose(term))), identity)
        yield n.Relation(Sign.EQUAL, n.Power(determinant, build.number(2)), FIRST)


class Hypotheses:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        outer = scope.outer.hypotheses if scope.outer else None
        self.known: dict[Statement, Fact] = dict(outer.known) if outer else {}
        self.indices: list[Term] = list(outer.indices) if outer else []
        self.values: dict[Term, tuple[Term, frozenset[int]]] = dict(outer.values) if outer else {}
        self.vanishing: list[Vanishing] = list(outer.vanishing) if outer else []
        self.comparisons: list[Fact] = []

    @property
    def facts(self) -> Iterable[Fact]:
        return self.known.values()

    def states(self, statement: Statement) -> bool:
        if (fact := self.known.get(statement)) is not None:
            self.scope.use(fact.sources)
        return fact is not None

    def value_of(self, leaf: Term) -> Term | None:
        value, sources = self.values.get(leaf, (None, ()))
        self.scope.use(sources)
        return value

    def assume(self, facts: Iterable[Fact], indices: Sequence[Term]) -> None:
        """Take in facts, with the instances at these indices of all that holds for every index."""
        older = [(fact, indices) for fact in self.facts if isinstance(fact.statement, n.Every)]
        self.indices += indices
        added = fresh = self._add(facts)
        while older or fresh:
            pending = older + [(fact, self.indices) for fact in fresh]
            instances = [each for pair in pending for each in self._instances(*pair)]
            older, fresh = [], self._add(instances)
            added = added + fresh
        if self.scope.attempt.reliance is Reliance.EQUATIONS:
            self._learn(added)

    def _add(self, facts: Iterable[Fact]) -> list[Fact]:
        added = []
        for fact in facts:
            for statement in consequences(fact.statement):
                if statement not in self.known:
                    self.known[statement] = part = Fact(statement, fact.sources, fact.is_instance)
                    added.append(part)
                    if _is_comparison(statement):
                        self.comparisons.append(part)
        if added:
            self._changed()
        return added

    def _instances(self, fact: Fact, indices: Sequence[Term]) -> list[Fact]:
        every, found = fact.statement, list[Fact]()
        if not isinstance(every, n.Every):
            return found
        if every.variable.name not in free_names(every.body):
            indices = [every.low, *indices]
        match every.low, every.high:
            case n.Number(low), n.Number(high) if high - low < _MOST_INSTANCES:
                indices = [*map(build.number, range(int(low), int(high) + 1)), *indices]
        for index in indices:
            with self.scope.tracking(fact.sources) as sources, suppress(OutOfReach):
                is_whole = self.scope.signs.integer(self.scope.scalar(index))
                if (
                    is_whole
                    and self._at_most(every.low, index)
                    and self._at_most(index, every.high)
                ):
                    body = substitute(every.body, {every.variable.name: index})
                    found.append(Fact(body, frozenset(sources), is_instance=True))
        return found

    def _at_most(self, low: Term, high: Term) -> bool:
        if high == n.INFINITY or low == n.Negate(n.INFINITY):
            return True
        stated = n.Relation(Sign.AT_MOST, low, high), n.Relation(Sign.AT_LEAST, high, low)
        return any(map(self.states, stated)) or self.scope.signs.nonnegative(
            self.scope.scalar(build.subtract(high, low)), ask=False
        )

    def _learn(self, facts: Sequence[Fact]) -> None:
        """First solve what can be solved, so that the rules speak of the symbols that are left."""
        equations = []
        for fact in facts:
            match fact.statement:
                case n.Relation(Sign.EQUAL, left, right):
                    equations.append((fact, left, right))
                case n.Has(term, Trait.SYMMETRIC):
                    equations.append((fact, n.Transpose(term), term))
        for solving in (True, False):
            for fact, left, right in equations:
                with self.scope.tracking(fact.sources), suppress(OutOfReach):
                    for piece in pieces(self.scope, build.subtract(left, right)):
                        if not (gap := self.scope.matrix(piece)):
                            continue
                        if not solving:
                            self._add_rule(gap)
                        elif not self._solve(gap, left, fact) and gap.shape.is_scalar:
                            self._solve_inside(gap.value, fact)

    def _changed(self) -> None:
        self.scope.signs.reset()
        self.scope.forget()

    def _solve(self, gap: Words, preferred: Term, fact: Fact) -> bool:
        """Eliminate a symbol that stands once, with a factor that is not zero."""
        options: list[tuple[Keyed, Ratio, Words]] = []
        if gap.shape.is_scalar:
            value = Ratio(poly.cleared(gap.value.numerator))
            for atom in value.atoms:
                if self._is_unknown(atom.term, fact) and (line := value.linear_in(atom)):
                    options.append((atom, line[0], Words.scalar(line[1])))
        else:
            options = [
                (word[0], factor, gap.only(other for other in gap.words if other != word))
                for word, factor in gap.parts.items()
                if len(word) == 1 and self._is_unknown(word[0].term, fact)
            ]
        options.sort(key=lambda o: (o[0].term == preferred, o[1].constant is not None, o[0]))
        for unknown, factor, rest in reversed(options):
            alone = not any(_mentions(part, unknown.term) for part in (factor.term, rest.term))
            if alone and self.scope.signs.nonzero(factor, ask=False):
                solution = rest.scaled(-(factor**-1)).term
                self.values[unknown.term] = solution, frozenset(self.scope.attempt.used)
                self._changed()
                return True
        return False

    def _solve_inside(self, gap: Ratio, fact: Fact) -> bool:
        """Eliminate a symbol from within a logarithm or an exponential that stands alone."""
        gap = Ratio(poly.cleared(gap.numerator))
        for atom in gap.atoms:
            line = gap.linear_in(atom) if atom.names else None
            if line is None or not self.scope.signs.nonzero(line[0], ask=False):
                continue
            value = (-line[1] / line[0]).term
            match atom.term:
                case n.Call(Function.LOG, (inside,)):
                    inner = build.subtract(inside, n.Call(Function.EXP, (value,)))
                case n.Call(Function.EXP) | n.Power() if atom.logarithm is not None:
                    inner = build.subtract(atom.logarithm.term, n.Call(Function.LOG, (value,)))
                case _:
                    continue
            if self._solve(self.scope.matrix(inner), inner, fact):
                return True
        return False

    def _is_unknown(self, term: Term, fact: Fact) -> bool:
        if isinstance(term, n.Symbol):
            return not fact.is_instance and term.name not in self.scope.attempt.sizes
        return isinstance(term, n.Member)

    def _add_rule(self, gap: Words) -> None:
        if gap.words == [()]:
            self.add_scalar_rule(gap.value)
        else:
            self.scope.rules.add_identity(gap)
            self._changed()

    def add_scalar_rule(self, zero: Ratio) -> None:
        if factors := self._possible_zeros(self._remainder(zero)):
            polynomial = product(map(Ratio.atom, factors)).numerator
            self.vanishing.append(Vanishing(polynomial, frozenset(self.scope.attempt.used)))
            self._changed()

    def _possible_zeros(self, value: Ratio) -> list[Atom]:
        factors = [atom for atom, exponent in value.factors[1] if exponent > 0]
        for ask in (False, True):
            if len(factors) > 1:
                nonzero = self.scope.signs.nonzero
                factors = [atom for atom in factors if not nonzero(Ratio.atom(atom), ask)]
        return factors

    def simplified(self, form: Words) -> Words:
        """With the scalar equations applied to each coefficient."""
        if not self.vanishing:
            return form
        parts = ((word, self._remainder(value)) for word, value in form.parts.items())
        return Words(form.shape, {word: value for word, value in parts if value})

    def _remainder(self, value: Ratio) -> Ratio:
        while True:
            multiples = []
            for polynomial, sources in self.vanishing:
                lead = poly.leading(polynomial)
                for monomial, coefficient in value.numerator.items():
                    if lead and poly.divides(lead, monomial):
                        cofactor = {poly.merged(monomial, lead, -1): coefficient / polynomial[lead]}
                        multiples.append(Ratio(cofactor, value.denominator) * Ratio(polynomial))
                        self.scope.use(sources)
                if multiples:
                    break
            if not multiples:
                return value
            self.scope.attempt.budget.spend(10 * len(multiples))
            value -= total(multiples)


def _mentions(term: Term, leaf: Term) -> bool:
    """A member of the same family under a binder may be this very one."""
    assert isinstance(leaf, n.Symbol | n.Member)
    if isinstance(leaf, n.Symbol) or leaf.name not in free_names(term):
        return leaf.name in free_names(term)
    return any(part == leaf or isinstance(part, n.Sum | n.Product) for part in subtrees(term))
