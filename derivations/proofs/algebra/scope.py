"""Where a term is brought to normal form: what is known there, and what the attempt has used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from derivations.proofs.algebra.atoms import Letter, OutOfReach
from derivations.proofs.algebra.givens import is_total
from derivations.proofs.algebra.hypotheses import Fact, Hypotheses, Reliance
from derivations.proofs.algebra.normal_form import normal_form
from derivations.proofs.algebra.ratios import Ratio
from derivations.proofs.algebra.rewriting import Rules
from derivations.proofs.algebra.signs import Signs
from derivations.proofs.algebra.words import Words
from derivations.proofs.proof import Prover
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Sign, Statement, Symbol, Term, Trait
from derivations.terms.shapes import Dim
from derivations.terms.walk import free_names, fresh_name

_MOST_DEPTH = 60
_MOST_NESTING = 14
_MOST_QUESTIONS = 24


@dataclass
class Budget:
    steps: int = 60_000

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfReach


@dataclass
class Attempt:
    """What all the scopes of one attempt share."""

    budget: Budget
    prover: Prover | None
    reliance: Reliance
    spelled_out: bool
    """Matrices of a small fixed size are taken entry by entry."""
    sizes: frozenset[str]
    random: frozenset[str]
    used: set[int] = field(default_factory=set)
    undecided: dict[n.Relation, None] = field(default_factory=dict)
    """Comparisons with zero that would have let a rule apply, in the order that they arose."""
    means: dict[Term, Letter] = field(default_factory=dict)
    """The expectations of matrices that no hypothesis decides."""
    questions: int = 0
    depth: int = 0
    scopes: list[Scope] = field(default_factory=list)

    def close(self) -> None:
        """A scope and its parts refer to each other, and the collector is slow to free them."""
        while self.scopes:
            vars(self.scopes.pop()).clear()


class Scope:
    """Facts and rules hold in a scope and in those inside it, never in the one outside."""

    def __init__(self, attempt: Attempt, names: frozenset[str], outer: Scope | None = None) -> None:
        self.attempt = attempt
        attempt.scopes.append(self)
        self.names = names
        self.outer = outer
        self.nesting: int = outer.nesting + 1 if outer else 0
        if self.nesting > _MOST_NESTING:
            raise OutOfReach
        self.is_entered = False
        self.hypotheses: Hypotheses = Hypotheses(self)
        self.signs: Signs = Signs(self)
        self.rules: Rules = Rules(self)
        self.forget()

    def forget(self) -> None:
        """Drop the forms that were found before the latest rule."""
        self.forms: dict[Term, tuple[Words, set[int]]] = {}
        self.inner: dict[tuple[Symbol, Term, Term], Scope] = {}

    def matrix(self, term: Term) -> Words:
        if term not in self.forms:
            outer = self.outer
            # What stands in a sum that may be empty is not known to be defined outside it.
            if outer and free_names(term) <= outer.names and (self.is_entered or is_total(term)):
                return outer.matrix(term)
            self.forms[term] = self._computed(term)
        form, sources = self.forms[term]
        self.attempt.used.update(sources)
        return form

    def _computed(self, term: Term) -> tuple[Words, set[int]]:
        attempt = self.attempt
        attempt.budget.spend()
        if attempt.depth >= _MOST_DEPTH:
            raise OutOfReach
        attempt.depth += 1
        outside = attempt.used
        sources: set[int] = set()
        attempt.used = sources
        try:
            form = self.hypotheses.simplified(normal_form(self, term))
        finally:
            attempt.depth -= 1
            attempt.used = outside
        attempt.budget.spend(sum([len(value.numerator) for value in form.parts.values()]) // 4)
        return form, sources

    @contextmanager
    def tracking(self, sources: Iterable[int] = ()) -> Iterator[set[int]]:
        """Collect the hypotheses that some work uses, apart from those of the proof so far."""
        outside, self.attempt.used = self.attempt.used, set(sources)
        try:
            yield self.attempt.used
        finally:
            self.attempt.used = outside

    def scalar(self, term: Term) -> Ratio:
        return self.matrix(term).value

    def size(self, dim: Dim) -> Ratio:
        return self.scalar(build.size(dim))

    def use(self, sources: Iterable[int]) -> None:
        self.attempt.used.update(sources)

    def fresh(self, name: str = r"\kappa") -> Symbol:
        return Symbol(fresh_name(name, self.names))

    def with_name(self, symbol: Symbol) -> Scope:
        """Inside a binder of a real variable, of which nothing is known."""
        return Scope(self.attempt, self.names | {symbol.name}, self)

    def with_only(self, facts: Iterable[Fact]) -> Scope:
        """A scope of its own, which knows no more than these facts."""
        scope = Scope(self.attempt, self.names)
        scope.hypotheses.assume(facts, ())
        return scope

    def with_index(self, index: Symbol, low: Term, high: Term) -> Scope:
        """Inside a sum over a finite range. The index must be fresh."""
        if (index, low, high) not in self.inner:
            scope = self.with_name(index)
            facts: tuple[Statement, ...] = (
                n.Has(index, Trait.INTEGER),
                n.Relation(Sign.AT_LEAST, index, low),
                n.Relation(Sign.AT_MOST, index, high),
            )
            with self.tracking():
                length = self.scalar(high) - self.scalar(low)
                scope.is_entered = self.signs.nonnegative(length, ask=False)
            scope.hypotheses.assume(map(Fact, facts), [index])
            self.inner[index, low, high] = scope
        return self.inner[index, low, high]

    def ask(self, statement: Statement) -> bool:
        """Put a side question to the other methods of proof."""
        attempt = self.attempt
        attempt.questions += 1
        if attempt.prover is None or attempt.questions > _MOST_QUESTIONS:
            return False
        sources = {fact.statement: fact.sources for fact in self.hypotheses.facts}
        proof = attempt.prover(Claim(statement, tuple(sources)))
        if proof is not None:
            self.use(at for fact in proof.facts for at in sources.get(fact, ()))
        return proof is not None
