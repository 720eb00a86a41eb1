"""Traits of matrices, by rules on how they are built. A scalar is a 1×1 matrix.

Each rule lists the ways to a trait; a way is the facts about smaller parts that suffice.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

from derivations.proofs.domains import entrywise
from derivations.proofs.forms import (
    UNITY,
    ZERO,
    apply,
    at_most,
    constant_value,
    equals,
    integer,
    linear,
    names_in,
    nonnegative,
    nonzero,
    plus,
    positive,
    squared_norm,
    times,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import number, size, subtract, zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Has, Relation, Sign, Statement, Term, Trait
from derivations.terms.shapes import ONE
from derivations.terms.walk import subtrees

Ways = Iterator[list[Statement]]

_LARGEST_WRITTEN_OUT = 4
_DEFINITE, _SEMIDEFINITE = Trait.POSITIVE_DEFINITE, Trait.POSITIVE_SEMIDEFINITE
_STRONGER = {
    Trait.SYMMETRIC: (_SEMIDEFINITE, _DEFINITE, Trait.DIAGONAL),
    _SEMIDEFINITE: (_DEFINITE,),
    Trait.INVERTIBLE: (_DEFINITE, Trait.ORTHOGONAL, Trait.FULL_COLUMN_RANK),
    Trait.FULL_COLUMN_RANK: (_DEFINITE, Trait.ORTHOGONAL, Trait.INVERTIBLE),
}
_OF_SCALARS: dict[Trait, Callable[[Term], Statement]] = {
    _DEFINITE: positive,
    _SEMIDEFINITE: nonnegative,
    Trait.INVERTIBLE: nonzero,
    Trait.FULL_COLUMN_RANK: nonzero,
    Trait.SYMMETRIC: lambda _: n.TRUE,
    Trait.DIAGONAL: lambda _: n.TRUE,
}


def prove_trait(claim: Claim, prover: Prover) -> Proof | None:
    match claim.statement:
        case Has(term, trait):
            ways = _ways(term, trait, claim.context)
            method = "integer arithmetic" if trait is Trait.INTEGER else "rules of definiteness"
        case Relation(Sign.UNEQUAL, left, right) if not left.shape.is_scalar:
            ways, method = _unequal(left, right), "rules of rank"
        case _:
            return None
    return first(prove_all(method, way, claim.context, prover) for way in ways)


def prove_by_length(claim: Claim, prover: Prover) -> Proof | None:
    """Two matrices are equal if their difference could have no length were they not."""
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign is not Sign.EQUAL or goal.left.shape.is_scalar:
        return None
    gap = _differences(goal.left, goal.right)[0]
    names = {
        part.name
        for part in subtrees(gap)
        if isinstance(part, n.Symbol) and not part.shape.is_scalar
    }
    relations = (fact for fact in claim.context if isinstance(fact, Relation))
    if names.isdisjoint(names_in(relations)):
        return None
    context = (*claim.context, nonzero(gap))
    return prove_all(
        "a difference of length 0", [at_most(squared_norm(gap), ZERO)], context, prover
    )


def _ways(term: Term, trait: Trait, context: Context) -> Ways:
    if trait is Trait.INTEGER:
        yield from _integer(term)
        return
    if term.shape.is_scalar and not _is_chain(term) and trait in _OF_SCALARS:
        yield [_OF_SCALARS[trait](term)]
        return
    if not term.shape.is_square and trait is not Trait.FULL_COLUMN_RANK:
        return
    for stronger in _STRONGER.get(trait, ()):
        if Has(term, stronger) in context:
            yield [Has(term, stronger)]
    if isinstance(term, n.Identity):
        yield []
    elif isinstance(term, n.Transpose) and term.shape.is_square:
        yield [Has(term.operand, trait)]
    elif trait in (_DEFINITE, _SEMIDEFINITE):
        yield from _definite(term, trait, context)
    elif trait in (Trait.SYMMETRIC, Trait.DIAGONAL):
        yield from _patterned(term, trait)
    elif trait is Trait.ORTHOGONAL:
        yield from _orthogonal(term)
    else:
        yield from _injective(term, context)
    for fact in context:
        if isinstance(fact, Relation) and fact.sign is Sign.EQUAL and fact.left == term:
            yield [fact, Has(fact.right, trait)]


def _is_chain(term: Term) -> bool:
    return isinstance(term, n.Multiply) and not any(f.shape.is_scalar for f in term.factors)


@lru_cache(maxsize=1 << 12)
def factored(term: Term) -> tuple[list[Term], list[Term]]:
    """The scalar factors of a product, and its chain of matrices with transposes pushed in."""
    match term:
        case n.Multiply(factors):
            parts = [([f], []) if f.shape.is_scalar else factored(f) for f in factors]
            return [s for part in parts for s in part[0]], [m for part in parts for m in part[1]]
        case n.Divide(numerator, denominator):
            scalars, chain = factored(numerator)
            return [*scalars, n.Divide(UNITY, denominator)], chain
        case n.Negate(operand):
            scalars, chain = factored(operand)
            return [number(-1), *scalars], chain
        case n.Transpose(operand):
            scalars, chain = factored(operand)
            return scalars, [_transposed(link) for link in reversed(chain)]
    return ([term], []) if term.shape.is_scalar else ([], [term])


def _transposed(matrix: Term) -> Term:
    return matrix.operand if isinstance(matrix, n.Transpose) else n.Transpose(matrix)


def _mirrored(left: Term, right: Term) -> list[Statement] | None:
    """What it takes for `left` to be the transpose of `right`."""
    if left == _transposed(right):
        return []
    if left == right and left.shape.is_square:
        return [Has(left, Trait.SYMMETRIC)]
    if left.shape == right.shape.transposed and isinstance(left, n.Add | n.Power):
        return [Relation(Sign.EQUAL, left, n.Transpose(right))]
    return None


def _congruence(chain: list[Term], trait: Trait) -> Ways:
    """BᵀMB has M's trait. To be definite it needs B of full column rank."""
    for depth in range(1, len(chain) // 2 + 1):
        mirrors = [_mirrored(chain[at], chain[-1 - at]) for at in range(depth)]
        if None in mirrors:
            return
        way = [fact for mirror in mirrors for fact in mirror or ()]
        way += [Has(times(*middle), trait)] if (middle := chain[depth:-depth]) else []
        way += [Has(times(*chain[-depth:]), Trait.FULL_COLUMN_RANK)] if trait is _DEFINITE else []
        yield way


def _definite(term: Term, trait: Trait, context: Context) -> Ways:
    sign = _OF_SCALARS[trait]
    scalars, chain = factored(term)
    match term:
        case _ if scalars and chain:
            yield [Has(times(*chain), trait), sign(times(*scalars))]
        case _ if len(chain) > 1:
            yield from _congruence(chain, trait)
        case n.Add(terms):
            weak: list[Statement] = [Has(part, _SEMIDEFINITE) for part in terms]
            yield [*weak, n.Or(tuple(Has(part, trait) for part in terms))]
            if trait is _SEMIDEFINITE and any(isinstance(p, n.Identity) for p in terms):
                yield [equals(term, times(n.Transpose(term), term))]  # A projection.
        case n.Power(base, exponent):
            yield [Has(base, trait)]
            if (value := constant_value(exponent)) is not None and value % 2 == 0:
                regular = [Has(base, Trait.INVERTIBLE)] if trait is _DEFINITE else []
                yield [Has(base, Trait.SYMMETRIC), *regular]
        case n.Sum(body, index, low, high):
            filled = [at_most(low, high)] if trait is _DEFINITE else []
            yield [n.Every(Has(body, trait), index, low, high), *filled]
        case n.Expectation(operand):
            yield [Has(operand, trait)]
        case n.Filled(value) if trait is _SEMIDEFINITE:
            yield [nonnegative(value)]
        case n.Call(Function.DIAG, (vector,)):
            yield [entrywise(sign, vector)]
        case n.Call(Function.HADAMARD, arguments):
            yield [Has(argument, trait) for argument in arguments]
        case n.Matrix(rows) if all(cell.shape.is_scalar for row in rows for cell in row):
            yield from _by_minors(rows, trait)
    if trait is _DEFINITE and Has(term, Trait.INVERTIBLE) in context:
        yield [Has(term, _SEMIDEFINITE), Has(term, Trait.INVERTIBLE)]


def _by_minors(rows: tuple[tuple[Term, ...], ...], trait: Trait) -> Ways:
    """Sylvester's criterion: the leading minors, or for semidefiniteness all principal ones."""
    order = len(rows)
    if order > _LARGEST_WRITTEN_OUT:
        return
    if trait is _DEFINITE:
        subsets = [tuple(range(count)) for count in range(1, order + 1)]
    else:
        subsets = [s for count in range(order) for s in combinations(range(order), count + 1)]
    minors = [_determinant([[rows[i][j] for j in subset] for i in subset]) for subset in subsets]
    yield [Has(n.Matrix(rows), Trait.SYMMETRIC), *map(_OF_SCALARS[trait], minors)]


def _determinant(rows: list[list[Term]]) -> Term:
    if len(rows) == 1:
        return rows[0][0]
    minors = ([row[:at] + row[at + 1 :] for row in rows[1:]] for at in range(len(rows)))
    return plus(
        *(times(number((-1) ** at), rows[0][at], _determinant(m)) for at, m in enumerate(minors))
    )


def _patterned(term: Term, trait: Trait) -> Ways:
    """Symmetric and diagonal matrices are closed under sums, scaling and powers."""
    scalars, chain = factored(term)
    match term:
        case _ if scalars and chain:
            yield [Has(times(*chain), trait)]
        case _ if len(chain) > 1:
            yield [Has(link, Trait.DIAGONAL) for link in chain]
            if trait is Trait.SYMMETRIC:
                yield from _congruence(chain, trait)
        case n.Add(terms):
            yield [Has(part, trait) for part in terms]
        case n.Power(base) | n.Expectation(base):
            yield [Has(base, trait)]
        case n.Call(Function.DIAG):
            yield []
        case n.Matrix(rows) if all(cell.shape.is_scalar for row in rows for cell in row):
            pairs = [(rows[i][j], rows[j][i]) for i, j in combinations(range(len(rows)), 2)]
            if trait is Trait.DIAGONAL:
                pairs = [(cell, ZERO) for pair in pairs for cell in pair]
            yield [Relation(Sign.EQUAL, a, b) for a, b in pairs if a != b]
    if trait is Trait.SYMMETRIC:
        yield [Relation(Sign.EQUAL, n.Transpose(term), term)]


def _orthogonal(term: Term) -> Ways:
    if isinstance(term, n.Multiply | n.Power):
        parts = term.factors if isinstance(term, n.Multiply) else (term.base,)
        yield [Has(part, Trait.ORTHOGONAL) for part in parts]
    yield [Relation(Sign.EQUAL, times(n.Transpose(term), term), n.Identity(term.shape.rows))]


def _injective(term: Term, context: Context) -> Ways:
    """Full column rank: invertibility for a square matrix, and not being 0 for a column."""
    scalars, chain = factored(term)
    gram = times(_transposed(term), term)
    match term:
        case _ if scalars and chain:
            yield [Has(times(*chain), Trait.FULL_COLUMN_RANK), *map(nonzero, scalars)]
        case _ if len(chain) > 1:
            yield [Has(link, Trait.FULL_COLUMN_RANK) for link in chain]
        case n.Power(base, exponent):
            yield [] if (constant_value(exponent) or 0) < 0 else [Has(base, Trait.INVERTIBLE)]
        case n.Call(Function.DIAG, (vector,)) if vector.shape.is_vector:
            yield [entrywise(nonzero, vector)]
        case n.Unit():
            yield []
        case n.Filled(value) if term.shape.columns == ONE:
            yield [nonzero(value)]
    for fact in context:
        if _shows_full_rank(fact, term, gram):
            yield [fact]
    if term.shape.is_square and not isinstance(term, n.Symbol):
        yield [Has(term, _DEFINITE)]
    if any(isinstance(part, n.Matrix) for part in subtrees(term)):
        yield [nonzero(apply(Function.DET, term if term.shape.is_square else gram))]
    determinant = apply(Function.DET, term)
    if any(determinant in subtrees(fact) for fact in context):
        yield [nonzero(determinant)]


def _shows_full_rank(fact: Statement, matrix: Term, gram: Term) -> bool:
    is_column = matrix.shape.columns == ONE
    match fact:
        case Has(whole, Trait.INVERTIBLE | Trait.POSITIVE_DEFINITE) | Relation(
            Sign.EQUAL, whole, n.Identity()
        ):
            chain = factored(whole)[1]
            return bool(chain) and (
                chain[-1] == matrix or (matrix.shape.is_square and chain[0] == matrix)
            )
        case Relation(Sign.UNEQUAL, left, right) if is_column and matrix in _differences(
            left, right
        ):
            return True
        case Relation(Sign.EQUAL, n.Call(Function.RANK, (ranked,)), rank):
            return ranked == matrix and rank == size(matrix.shape.columns)
        case Relation(sign, left, right) if is_column and left in (
            gram,
            apply(Function.NORM_2, matrix),
        ):
            bound = constant_value(right)
            above = sign in (Sign.EQUAL, Sign.AT_LEAST, Sign.GREATER) and (bound or 0) > 0
            return above or (bound == 0 and sign in (Sign.GREATER, Sign.UNEQUAL))
    return False


def _differences(left: Term, right: Term) -> list[Term]:
    if right == zero(right.shape):
        return [left]
    return [subtract(left, right), subtract(right, left)]


def _unequal(left: Term, right: Term) -> Ways:
    yield [Has(_differences(left, right)[0], Trait.FULL_COLUMN_RANK)]


def _integer(term: Term) -> Ways:
    form = linear(term)
    match term:
        case _ if form != {term: 1} or term == UNITY:
            if all(scale.denominator == 1 for scale in form.values()):
                yield [integer(part) for part in form if part != UNITY]
        case n.Multiply(parts) | n.Call(Function.ABS | Function.MAX | Function.MIN, parts):
            yield [integer(part) for part in parts]
        case n.Call(Function.FACTORIAL | Function.BINOMIAL, parts):
            yield [integer(part) for part in parts]
        case n.Call(Function.FLOOR | Function.CEILING | Function.SIGN | Function.RANK):
            yield []
        case n.Power(base, exponent) if base.shape.is_scalar:
            yield [integer(base), integer(exponent), nonnegative(exponent)]
        case n.Cases(branches):
            yield [integer(value) for value, _ in branches]
