"""The entry points: equations proved outright or by cases, normal forms, and derivatives."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.proofs.algebra.atoms import OutOfReach
from derivations.proofs.algebra.blocks import grid, is_small, matrix_term
from derivations.proofs.algebra.givens import definedness, free_subscripts, size_names
from derivations.proofs.algebra.hypotheses import Fact, Reliance
from derivations.proofs.algebra.randomness import declared_random
from derivations.proofs.algebra.ratios import Ratio
from derivations.proofs.algebra.scope import Attempt, Budget, Scope
from derivations.proofs.algebra.vanishing import vanishes
from derivations.proofs.proof import Proof, Prover
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Member, Sign, Statement, Symbol, Term, Trait
from derivations.terms.shapes import ONE, ShapeClash
from derivations.terms.walk import Tree, free_names, subtrees

_GIVING_UP = OutOfReach, ShapeClash, RecursionError
"""An index may size an array, and side questions nest whole proofs on the stack."""
_MOST_CASES_DEEP = 3


@dataclass(frozen=True)
class _Problem:
    term: Term
    facts: tuple[Fact, ...]
    prover: Prover | None
    spelled_out: bool

    @staticmethod
    def of(term: Term, context: Sequence[Statement], prover: Prover | None) -> "_Problem":
        """What definedness gives comes first, so that no hypothesis is credited with it."""
        facts = [Fact(each) for each in definedness(term)]
        for at, statement in enumerate(context):
            facts += (Fact(each, frozenset({at})) for each in (statement, *definedness(statement)))
        return _Problem(term, tuple(facts), prover, _is_written_out(term))

    @contextmanager
    def scope(self, reliance: Reliance, budget: Budget) -> Iterator[Scope]:
        trees = dict.fromkeys((self.term, *(fact.statement for fact in self.facts)))
        names, sizes, random = (
            frozenset[str]().union(*map(names_in, trees))
            for names_in in (free_names, size_names, declared_random)
        )
        attempt = Attempt(budget, self.prover, reliance, self.spelled_out, sizes, random)
        indices = dict.fromkeys(index for tree in trees for index in free_subscripts(tree))
        with closing(attempt):
            scope = Scope(attempt, names | random)
            scope.hypotheses.assume(self.facts, list(indices))
            yield scope


def _is_written_out(term: Tree) -> bool:
    """Whether it speaks of particular entries of a matrix of small size."""
    for part in subtrees(term):
        match part:
            case n.Matrix() if all(map(is_small, part.shape)):
                return True
            case n.Entry(matrix, n.Number(), n.Number()) if all(map(is_small, matrix.shape)):
                return True
    return False


@lru_cache(maxsize=1 << 12)
def _has_small_sizes(term: Tree) -> bool:
    parts = (part for part in subtrees(term) if isinstance(part, Term))
    return any(dim != ONE and is_small(dim) for part in parts for dim in part.shape)


def _difference(statement: Statement) -> Term | None:
    match statement:
        case n.Relation(Sign.EQUAL, left, right):
            return build.subtract(left, right)
        case n.Has(term, Trait.SYMMETRIC) if term.shape.is_square:
            return build.subtract(term, n.Transpose(term))
        case n.Has(term, Trait.ORTHOGONAL) if term.shape.is_square:
            return build.subtract(
                n.Multiply((n.Transpose(term), term)), n.Identity(term.shape.rows)
            )
    return None


def prove_equality(claim: Claim, prover: Prover) -> Proof | None:
    """A proof of an equation wherever all that the claim and its context write is defined."""
    if (term := _difference(claim.statement)) is None:
        return None
    problems = [_Problem.of(term, claim.context, prover)]
    if any(map(_has_small_sizes, (term, *claim.context))):
        problems.append(replace(problems[0], spelled_out=not problems[0].spelled_out))
    for problem in problems:
        for method in (_by_form, _by_cases):
            budget = Budget()
            with suppress(*_GIVING_UP):
                if (used := method(problem, budget)) is not None:
                    return Proof(_method(term), tuple(claim.context[at] for at in sorted(used)))
            prover.spend(Budget.steps - budget.steps)
    return None


def _method(term: Term) -> str:
    parts = list(subtrees(term))
    for kinds, name in (
        (n.Expectation, "rules of expectation"),
        (n.Derivative, "differentiation"),
        (n.Sum | n.Product, "algebra of indexed sums"),
    ):
        if any(isinstance(part, kinds) for part in parts):
            return name
    matrices = any(isinstance(part, Term) and not part.shape.is_scalar for part in parts)
    return "matrix algebra" if matrices else "algebra"


def _by_form(problem: _Problem, budget: Budget) -> set[int] | None:
    """The hypotheses used, if the normal form is zero with no equation and no side question."""
    with replace(problem, prover=None).scope(Reliance.NOTHING, budget) as scope:
        return None if scope.matrix(problem.term) else scope.attempt.used


def _by_cases(problem: _Problem, budget: Budget, depth: int = _MOST_CASES_DEEP) -> set[int] | None:
    """The hypotheses used, if the term vanishes outright or in each case of an open comparison."""
    with problem.scope(Reliance.EQUATIONS, budget) as scope:
        if vanishes(scope, problem.term):
            return scope.attempt.used
        stated = {fact.statement for fact in problem.facts}
        certain = scope.names - scope.attempt.random
        doubts = (
            c for c in scope.attempt.undecided if free_names(c) <= certain and c not in stated
        )
        if not depth or (comparison := next(doubts, None)) is None:
            return None
        signs = [Sign.UNEQUAL] if comparison.sign is Sign.EQUAL else [Sign.GREATER, Sign.LESS]
        with scope.tracking() as used:
            if not scope.signs.nonzero(scope.scalar(comparison.left)):
                signs.append(Sign.EQUAL)
    for sign in signs:
        case = replace(problem, facts=(*problem.facts, Fact(replace(comparison, sign=sign))))
        if (found := _by_cases(case, budget, depth - 1)) is None:
            return None
        used |= found
    return used


@lru_cache(maxsize=1 << 12)
def canonical(term: Term, context: tuple[Statement, ...]) -> tuple[Term, tuple[Statement, ...]]:
    """An equal term in normal form, or itself if that is out of reach; and the hypotheses used.

    The context decides signs, ranges, laws and symmetry. Its equations are not applied.
    """
    try:
        with _Problem.of(term, context, None).scope(Reliance.SYMMETRY, Budget()) as scope:
            form = scope.matrix(term)
            used = tuple(context[at] for at in sorted(scope.attempt.used))
    except _GIVING_UP:
        return term, ()
    cells = grid(form) if form.letters else None
    return form.term if cells is None else matrix_term(cells), used


def possible_zeros(term: Term, context: Sequence[Statement]) -> tuple[list[Term], Proof]:
    """The factors of a scalar that are not evidently nonzero, and why the others are."""
    try:
        with _Problem.of(term, context, None).scope(Reliance.NOTHING, Budget()) as scope:
            value = scope.scalar(term)
            factors = [Ratio.atom(atom) for atom, exponent in value.factors[1] if exponent > 0]
            open_factors = [x.term for x in factors if not scope.signs.nonzero(x, ask=False)]
            used = tuple(context[at] for at in sorted(scope.attempt.used))
    except _GIVING_UP:
        return [term], Proof("")
    return open_factors if value else [term], Proof("factoring", used)


def differentiate(term: Term, variable: Symbol | Member) -> Term:
    """The derivative, gradient or Jacobian, wherever no part of the term has a kink.

    A `Derivative` is left only round an unknown function, or where no rule applies. An expectation
    is such a place, for only a context can say what is random.
    """
    derivative = build.derivative(term, variable)
    if any(isinstance(part, n.Expectation) for part in subtrees(term)):
        return derivative
    return canonical(derivative, ())[0]
