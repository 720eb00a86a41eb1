"""Proofs that a difference vanishes: by its normal form, modulo the equations, and by cases."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce

from derivations.proofs.algebra.alignment import aligned
from derivations.proofs.algebra.atoms import OutOfReach
from derivations.proofs.algebra.blocks import grid, is_small, matrix_term, pieces
from derivations.proofs.algebra.givens import definedness, size_names, subscripts
from derivations.proofs.algebra.hypotheses import Fact
from derivations.proofs.algebra.ideals import follows_from_equations
from derivations.proofs.algebra.probes import Probes
from derivations.proofs.algebra.scope import Attempt, Budget, Scope
from derivations.proofs.algebra.words import Words
from derivations.proofs.proof import Proof, Prover
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Member, Sign, Statement, Symbol, Term, Trait
from derivations.terms.shapes import ONE
from derivations.terms.walk import Tree, dimensions, free_names, subtrees

_GIVING_UP = OutOfReach, RecursionError
"""Side questions nest whole proofs, so our own limit of depth does not bound the stack."""
_MOST_ROUNDS = 3
_MOST_ALIGNMENTS = 12
_MOST_CLEARINGS = 4
_MOST_CASES_DEEP = 3


def _given(term: Term, context: Sequence[Statement]) -> list[Fact]:
    """What definedness gives comes first, so that no hypothesis is credited with it."""
    facts = [Fact(each) for each in definedness(term)]
    facts += (Fact(statement, frozenset({at})) for at, statement in enumerate(context))
    for at, statement in enumerate(context):
        facts += (Fact(each, frozenset({at})) for each in definedness(statement))
    return facts


def _scope(
    term: Term,
    facts: Sequence[Fact],
    budget: Budget,
    prover: Prover | None,
    *,
    uses_equations: bool,
    spelled_out: bool,
) -> Scope:
    everything = n.And((n.Relation(Sign.EQUAL, term, term), *(fact.statement for fact in facts)))
    names, parts = free_names(everything), list(subtrees(everything))
    random = {part.variable.name for part in parts if isinstance(part, n.Random)}
    random.update(name for part in parts if isinstance(part, n.Independent) for name in part.names)
    sizes = size_names(everything)
    attempt = Attempt(budget, prover, uses_equations, spelled_out, sizes, frozenset(random))
    scope = Scope(attempt, names | random)
    scope.hypotheses.assume(facts, _free_subscripts(parts, names))
    return scope


def _free_subscripts(parts: Sequence[Tree], names: frozenset[str]) -> list[Term]:
    """The indices at which a hypothesis about every index may be needed."""
    found = dict.fromkeys(index for part in parts for index in subscripts(part))
    return [index for index in found if free_names(index) <= names]


def _is_written_out(term: Tree) -> bool:
    """Whether it speaks of particular entries of a matrix of small size."""
    for part in subtrees(term):
        match part:
            case n.Matrix() if all(map(is_small, part.shape)):
                return True
            case n.Entry(matrix, n.Number(), n.Number()) if all(map(is_small, matrix.shape)):
                return True
    return False


def _has_small_sizes(term: Tree) -> bool:
    dims = (dim for part in subtrees(term) for dim in dimensions(part))
    return any(dim != ONE and is_small(dim) for dim in dims)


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
    facts, first = _given(term, claim.context), _is_written_out(term)
    everything = n.And((claim.statement, *claim.context))
    other = _has_small_sizes(everything) or _is_written_out(everything)
    for spelled_out in (first, not first)[: 1 + other]:
        with suppress(*_GIVING_UP):
            plain = _scope(
                term, facts, Budget(), None, uses_equations=False, spelled_out=spelled_out
            )
            if not plain.matrix(term):
                return _proof(claim, _method(term), plain.attempt.used)
        if (used := _by_cases(term, facts, Budget(), prover, spelled_out, 0)) is not None:
            return _proof(claim, _method(term), used)
    return None


def _proof(claim: Claim, method: str, used: set[int]) -> Proof:
    return Proof(method, tuple(claim.context[at] for at in sorted(used)))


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


def _by_cases(
    term: Term, facts: list[Fact], budget: Budget, prover: Prover, spelled_out: bool, depth: int
) -> set[int] | None:
    """The hypotheses used, if the term vanishes outright or in each case of an open comparison."""
    try:
        scope = _scope(term, facts, budget, prover, uses_equations=True, spelled_out=spelled_out)
        if _vanishes(scope, term):
            return scope.attempt.used
    except _GIVING_UP:
        return None
    stated = {fact.statement for fact in facts}
    for comparison in scope.attempt.undecided if depth < _MOST_CASES_DEEP else ():
        names = free_names(comparison)
        if names <= scope.names - scope.attempt.random and comparison not in stated:
            with scope.tracking() as used:
                may_be_zero = not scope.signs.nonzero(scope.scalar(comparison.left))
            for case in _cases(comparison, may_be_zero):
                more = [*facts, Fact(case)]
                if (found := _by_cases(term, more, budget, prover, spelled_out, depth + 1)) is None:
                    return None
                used |= found
            return used
    return None


def _cases(comparison: n.Relation, may_be_zero: bool) -> Iterator[Statement]:
    signs = [Sign.UNEQUAL] if comparison.sign is Sign.EQUAL else [Sign.GREATER, Sign.LESS]
    for sign in signs + [Sign.EQUAL] * may_be_zero:
        yield n.Relation(sign, comparison.left, comparison.right)


def _vanishes(scope: Scope, term: Term) -> bool:
    for _ in range(_MOST_ROUNDS):
        if _reduces_to_zero(scope, term, _MOST_CLEARINGS):
            return True
        if not (_add_inverses(scope) | scope.rules.complete()):
            return False
    return _reduces_to_zero(scope, term, _MOST_CLEARINGS)


def _add_inverses(scope: Scope) -> bool:
    """Bring in the inverse of each invertible factor of an equation, which lets it cancel."""
    before = len(scope.rules.inverses)
    for fact in list(scope.hypotheses.facts):
        if isinstance(fact.statement, n.Relation) and fact.statement.sign is Sign.EQUAL:
            for side in (fact.statement.left, fact.statement.right):
                for factor in side.factors if isinstance(side, n.Multiply) else ():
                    is_matrix = factor.shape.is_square and not factor.shape.is_scalar
                    if is_matrix and scope.rules.is_invertible(scope.matrix(factor)):
                        scope.matrix(build.inverse(factor))
    return len(scope.rules.inverses) > before


def _reduces_to_zero(scope: Scope, term: Term, clearings: int) -> bool:
    form = scope.matrix(term)
    for _ in range(_MOST_ALIGNMENTS):
        # A rule that the term itself brought may apply to its earlier parts.
        if not form or not (form := scope.matrix(form.term)):
            return True
        if (simpler := aligned(scope, form.term)) is None:
            break
        form = scope.matrix(simpler)
    if form.shape.is_scalar:
        return not form or follows_from_equations(scope, form.value)
    cleared = _without_outer_inverse(scope, form) if clearings else None
    if cleared is not None and _reduces_to_zero(scope, cleared.term, clearings - 1):
        return True
    if (parts := pieces(scope, form.term)) != [form.term]:
        return all(_reduces_to_zero(scope, part, clearings) for part in parts)
    probes = Probes.of(scope, form.shape)
    inner = reduce(Scope.with_name, filter(None, probes), scope)
    return _reduces_to_zero(inner, probes.around(form.term), clearings)


def _without_outer_inverse(scope: Scope, form: Words) -> Words | None:
    """`AM` or `AMᵀ`, where `A⁻¹` is at an end of a word of `M`. It is zero only if `M` is."""
    for side in (form, form.transposed):
        for word in side.words:
            if word and word[0].inverts is not None:
                return scope.rules.times(Words(word[0].term.shape, word[0].inverts), side)
    return None


def canonical(term: Term, context: Sequence[Statement], prover: Prover | None) -> Term:
    """An equal term in normal form, or the term itself if that is out of reach.

    The context decides signs, ranges and laws. Its equations are not applied. Each hypothesis
    that was used is put to the prover, which is how a caller learns of it.
    """
    try:
        facts, spelled_out = _given(term, context), _is_written_out(term)
        scope = _scope(term, facts, Budget(), prover, uses_equations=False, spelled_out=spelled_out)
        form = scope.matrix(term)
    except _GIVING_UP:
        return term
    if prover is not None:
        for at in sorted(scope.attempt.used):
            prover(Claim(context[at], (context[at],)))
    cells = grid(form) if form.letters else None
    return form.term if cells is None else matrix_term(cells)


def differentiate(term: Term, variable: Symbol | Member) -> Term:
    """The derivative, gradient or Jacobian, wherever no part of the term has a kink.

    A `Derivative` is left only round an unknown function, or where no rule applies. An expectation
    is such a place, for only a context can say what is random.
    """
    derivative = build.derivative(term, variable)
    if any(isinstance(part, n.Expectation) for part in subtrees(term)):
        return derivative
    return canonical(derivative, (), None)
