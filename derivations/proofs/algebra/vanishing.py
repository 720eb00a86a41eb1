"""Whether a term is zero in a scope, where its normal form alone does not show that."""

from functools import reduce

from derivations.proofs.algebra.alignment import aligned
from derivations.proofs.algebra.blocks import pieces
from derivations.proofs.algebra.ideals import follows_from_equations
from derivations.proofs.algebra.probes import Probes
from derivations.proofs.algebra.scope import Scope
from derivations.proofs.algebra.words import Words
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Term

_MOST_ROUNDS = 3
_MOST_ALIGNMENTS = 12
_MOST_CLEARINGS = 4


def vanishes(scope: Scope, term: Term) -> bool:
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
