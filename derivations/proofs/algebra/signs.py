"""Side questions about a scalar: its sign, and whether it is an integer.

What is evident from its form and the stated bounds is settled here. The rest goes to the prover.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import (
    Atom,
    Monomial,
    OutOfReach,
    Polynomial,
    node_count,
    sort_key,
)
from derivations.proofs.algebra.givens import NOUGHT, is_infinite, is_total
from derivations.proofs.algebra.indexing import body_of
from derivations.proofs.algebra.ratios import ONE, Ratio
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign, Trait
from derivations.terms.walk import free_names, subtrees

if TYPE_CHECKING:
    from derivations.proofs.algebra.hypotheses import Fact
    from derivations.proofs.algebra.scope import Scope

_MOST_BOUNDS_COMBINED = 3
_SHORT = 16


class Reason(NamedTuple):
    """Why something is at least zero, or with `strict`, above it."""

    strict: bool
    sources: frozenset[int] = frozenset()


class Signs:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.reset()

    def reset(self) -> None:
        """Have the scope's comparisons read again when they are next needed."""
        self._read: set[n.Statement] = set()
        self._read_for: set[frozenset[str]] = set()
        self._bounds: list[tuple[Polynomial, Reason]] = []
        self._nonzero: dict[Atom, frozenset[int]] = {}
        self._of_atoms: dict[Atom, Reason | None] = {}
        self._answers: dict[n.Relation, bool] = {}

    def nonnegative(self, value: Ratio, ask: bool = True) -> bool:
        if (reason := self._reason(value)) is not None:
            self.scope.use(reason.sources)
            return True
        return ask and self._ask(Sign.AT_LEAST, value)

    def positive(self, value: Ratio, ask: bool = True) -> bool:
        return self.nonnegative(value, ask) and self.nonzero(value, ask)

    def nonzero(self, value: Ratio, ask: bool = True) -> bool:
        return bool(value) and all(
            exponent < 0 or self._nonzero_factor(atom, ask) for atom, exponent in value.factors[1]
        )

    def direction(self, value: Ratio) -> int | None:
        """1 if the value is at least zero, -1 if it is at most zero."""
        for ask in (False, True):
            for sign, oriented in ((1, value), (-1, -value)):
                if self.nonnegative(oriented, ask):
                    return sign
        return None

    def may_divide_by(self, value: Ratio) -> bool:
        """Whether it is evidently not zero. A factor in doubt is noted for a proof by cases."""
        if self.nonzero(value, ask=False):
            return True
        for atom, exponent in value.factors[1]:
            if exponent > 0 and not self._nonzero_factor(atom, ask=False):
                self.note(Sign.EQUAL, Ratio.atom(atom))
        return False

    def note(self, sign: Sign, value: Ratio) -> None:
        if self.scope.outer is None or is_total(value.term):
            self.scope.attempt.undecided[n.Relation(sign, value.term, NOUGHT)] = None

    def integer(self, value: Ratio) -> bool:
        return not value.denominator and all(
            coefficient.q == 1
            and all(e > 0 and e.denominator == 1 and self._whole(atom) for atom, e in monomial)
            for monomial, coefficient in value.numerator.items()
        )

    def _whole(self, atom: Atom) -> bool:
        match atom.term:
            case n.Call(Function.FLOOR | Function.CEILING | Function.SIGN):
                return True
        return atom.idempotent or self.scope.hypotheses.states(n.Has(atom.term, Trait.INTEGER))

    def _nonzero_factor(self, atom: Atom, ask: bool) -> bool:
        if atom.positive:
            return True
        self._read_comparisons(atom.names)
        if atom in self._nonzero:
            self.scope.use(self._nonzero[atom])
            return True
        match atom.term:
            case n.Call(Function.GAMMA):
                return True
            case n.Call(Function.ABS | Function.SIGN, (inside,)) | n.Power(inside):
                if self.nonzero(self.scope.scalar(inside), ask):
                    return True
            case n.Call(Function.DET, (matrix,)):
                if self.scope.rules.is_invertible(self.scope.matrix(matrix), ask):
                    return True
        value = Ratio.atom(atom)
        for reason in map(self._reason, (value, -value)):
            if reason is not None and reason.strict:
                self.scope.use(reason.sources)
                return True
        return ask and self._ask(Sign.UNEQUAL, value)

    def _ask(self, sign: Sign, value: Ratio) -> bool:
        question = n.Relation(sign, value.term, NOUGHT)
        if question not in self._answers:
            self._answers[question] = False
            self._answers[question] = self._is_worth_asking(value) and self.scope.ask(question)
        return self._answers[question]

    def _is_worth_asking(self, value: Ratio) -> bool:
        if value.constant is not None:
            return False
        # The prover takes a written range to be inhabited, which one of ours need not be.
        sums = (part for part in subtrees(value.term) if isinstance(part, n.Sum | n.Product))
        for length in (build.subtract(part.high, part.low) for part in sums):
            is_free = free_names(length) <= self.scope.names and not is_infinite(length)
            if is_free and not self.nonnegative(self.scope.scalar(length), ask=False):
                return False
        mentioned = (
            free_names(fact.statement) for fact in self.scope.hypotheses.facts if fact.sources
        )
        constrained = any(not names.isdisjoint(value.names) for names in mentioned)
        return constrained or not all(map(_is_free_linear, value.numerator))

    def _reason(self, value: Ratio) -> Reason | None:
        if value.constant is not None:
            return Reason(value.constant > 0) if value.constant >= 0 else None
        if not value.denominator and self._termwise(value.numerator, deep=False) == Reason(True):
            return Reason(True)
        self._read_comparisons(value.names)
        whole = None if value.denominator else self._combined(value.numerator, deep=True)
        if whole is not None or (len(value.numerator) > 1 and _is_linear(value)):
            return whole
        constant, factors = value.factors
        sign, strict, sources = (1 if constant > 0 else -1), True, frozenset[int]()
        for atom, exponent in factors:
            factor = Ratio.atom(atom).numerator
            reason = self._combined(factor, deep=True)
            if exponent.numerator % 2 == 0 or exponent.denominator % 2 == 0:
                reason = reason or Reason(False)
            elif reason is None:
                sign, reason = -sign, self._combined(poly.plus({}, factor, -1), deep=True)
            if reason is None:
                return None
            strict, sources = strict and (reason.strict or exponent < 0), sources | reason.sources
        return Reason(strict, sources) if sign > 0 else None

    def _combined(
        self, value: Polynomial, deep: bool, depth: int = _MOST_BOUNDS_COMBINED
    ) -> Reason | None:
        """`value` is a positive combination of stated bounds and of monomials of evident sign."""
        best = self._termwise(value, deep)
        if depth == 0 or (best is not None and best.strict):
            return best
        for bound, stated in self._bounds:
            shared = (m for m in bound if m and m in value and value[m] * bound[m] > 0)
            if (monomial := next(shared, None)) is not None:
                self.scope.attempt.budget.spend()
                rest = poly.plus(value, bound, -value[monomial] / bound[monomial])
                if (found := self._combined(rest, deep, depth - 1)) is not None:
                    reason = Reason(found.strict or stated.strict, found.sources | stated.sources)
                    if reason.strict:
                        return reason
                    best = best or reason
        return best

    def _termwise(self, value: Polynomial, deep: bool) -> Reason | None:
        if any(coefficient < 0 for coefficient in value.values()):
            return None
        strict, sources = False, frozenset[int]()
        for monomial in value:
            positive = True
            for atom, exponent in monomial:
                reason = self._of_atom(atom) if deep else _by_form(atom)
                even = exponent.numerator % 2 == 0 or exponent.denominator % 2 == 0
                if reason is None and not even:
                    return None
                reason = reason or Reason(False)
                sources |= reason.sources
                if not reason.strict and exponent > 0:
                    positive = positive and atom in self._nonzero
                    sources |= self._nonzero.get(atom, frozenset())
            strict = strict or positive
        return Reason(strict, sources)

    def _of_atom(self, atom: Atom) -> Reason | None:
        if atom not in self._of_atoms:
            self._of_atoms[atom] = _by_form(atom)
            if not atom.positive:
                found = self._combined(Ratio.atom(atom).numerator, deep=False)
                found = found if found and found.strict else self._of_sum(atom.term) or found
                self._of_atoms[atom] = found or _by_form(atom)
        return self._of_atoms[atom]

    def _of_sum(self, term: n.Term) -> Reason | None:
        if not isinstance(term, n.Sum) or is_infinite(term.low) or is_infinite(term.high):
            return None
        if (
            self.scope.outer
            and self.scope.is_entered
            and free_names(term) <= self.scope.outer.names
        ):
            return self.scope.outer.signs._of_sum(term)
        index = self.scope.fresh()
        inner = self.scope.with_index(index, term.low, term.high)
        each = inner.signs._reason(inner.scalar(body_of(term)(index)))
        if each is None or not each.strict:
            return each
        inhabited = self._reason(self.scope.scalar(term.high) - self.scope.scalar(term.low))
        return Reason(bool(inhabited), each.sources | (inhabited or each).sources)

    def _read_comparisons(self, names: frozenset[str]) -> None:
        """Take in those that may bear on these names."""
        if names in self._read_for:
            return
        self._read_for.add(names)
        scope, attempt = self.scope, self.scope.attempt
        facts, names = _relevant(scope, names)
        if scope.outer is not None:
            outer = scope.outer.signs
            outer._read_comparisons(names & scope.outer.names)
            self._bounds += [bound for bound in outer._bounds if bound not in self._bounds]
            self._nonzero |= outer._nonzero
        kept = scope.forms, scope.inner, attempt.prover, attempt.undecided
        attempt.prover, attempt.undecided = None, {}
        try:
            for fact in facts:
                if isinstance(fact.statement, n.Relation) and fact.statement not in self._read:
                    self._read.add(fact.statement)
                    scope.forget()
                    with scope.tracking(fact.sources) as sources, suppress(OutOfReach):
                        self._read_comparison(fact.statement, sources)
                    self._of_atoms.clear()
        finally:
            scope.forms, scope.inner, attempt.prover, attempt.undecided = kept
            self._of_atoms.clear()

    def _read_comparison(self, relation: n.Relation, sources: set[int]) -> None:
        gap = self.scope.scalar(build.subtract(relation.left, relation.right))
        if gap.constant is not None:
            return
        if relation.sign in (Sign.LESS, Sign.AT_MOST):
            gap = -gap
        strict = relation.sign not in (Sign.AT_LEAST, Sign.AT_MOST)
        for atom, _ in gap.factors[1] if strict else ():
            self._add_nonzero(atom, frozenset(sources))
        if relation.sign is not Sign.UNEQUAL:
            if not gap.denominator:
                self._add_bound(gap.numerator, strict, sources)
            if len(gap.factors[1]) > 1 or gap.denominator:
                self._add_bound(self._without_signed_factors(gap).numerator, strict, sources)

    def _add_nonzero(self, atom: Atom, sources: frozenset[int]) -> None:
        self._nonzero[atom] = min(self._nonzero.get(atom, sources), sources, key=len)
        match atom.term:
            case n.Call(Function.ABS, (inside,)):
                self._add_nonzero(Atom.of(inside), sources)

    def _without_signed_factors(self, value: Ratio) -> Ratio:
        """A polynomial of the same sign."""
        constant, factors = value.factors
        result = Ratio.number(constant)
        for atom, exponent in factors:
            factor = Ratio.atom(atom)
            if exponent.denominator % 2 == 0 or self.positive(factor):
                factor = ONE if self.nonzero(factor) else factor
            elif self.positive(-factor):
                factor = -ONE
            result *= factor ** (2 - exponent.numerator % 2)
        return result

    def _add_bound(self, bound: Polynomial, strict: bool, sources: set[int]) -> None:
        if strict and self.integer(Ratio(bound)):
            bound, strict = poly.plus(bound, poly.UNIT, -1), False
        if all(bound != known or strict > reason.strict for known, reason in self._bounds):
            self._bounds.append((bound, Reason(strict, frozenset(sources))))


def _relevant(scope: Scope, names: frozenset[str]) -> tuple[list[Fact], frozenset[str]]:
    """The comparisons to read, simplest first, and the names that they reach.

    A short one need only share a name. A long one is costly, and must bring no name of its own.
    """
    comparisons = sorted(scope.hypotheses.comparisons, key=lambda fact: sort_key(fact.statement))
    values = scope.hypotheses.values.items()
    links = [free_names(leaf) | free_names(value) for leaf, (value, _) in values]
    links += (free_names(f.statement) for f in comparisons if node_count(f.statement) <= _SHORT)
    # Every matrix names its sizes, so a size links comparisons only in a question about sizes.
    sizes = frozenset() if names <= scope.attempt.sizes else scope.attempt.sizes
    for _ in range(_MOST_BOUNDS_COMBINED):
        names = names.union(*(link for link in links if (link & names) - sizes))
    names |= scope.attempt.sizes
    return [fact for fact in comparisons if free_names(fact.statement) <= names], names


def _by_form(atom: Atom) -> Reason | None:
    return Reason(atom.positive) if atom.positive or atom.nonnegative or atom.idempotent else None


def _is_free_linear(monomial: Monomial) -> bool:
    return all(e == 1 and isinstance(a.term, n.Symbol | n.Member | n.Entry) for a, e in monomial)


def _is_linear(value: Ratio) -> bool:
    linear = all([e for _, e in monomial] in ([], [1]) for monomial in value.numerator)
    return linear and not value.denominator
