"""What z3 is told about inner products, norms, sums and moments.

An inner product is `uᵀv`, `tr(UᵀV)`, `uᵀMv` for a semidefinite M, `Σ f g`, `∫ f g` or `E[X Y]`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from derivations.proofs.forms import (
    UNITY,
    apply,
    at_most,
    constant_value,
    equals,
    index_range,
    indices_of,
    inner_product,
    is_infinite,
    nonnegative,
    open_parts,
    plus,
    positive,
    squared_norm,
    times,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.traits import factored
from derivations.terms import nodes as n
from derivations.terms.build import size, zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import ONE, Shape
from derivations.terms.walk import substitute

_MOST_VECTORS = 6
_MOST_PROBES = 3
_NORMS = (Function.NORM_1, Function.NORM_2, Function.NORM_MAX)


@dataclass(frozen=True)
class Lemma:
    statement: Statement
    premises: tuple[Statement, ...] = ()
    """To be proved before it may be used."""
    about: Term | None = None
    """It is of no use unless the claim already has this term's atoms."""


@dataclass(frozen=True)
class _Space:
    """An inner product: a total of 1, the identity for the plain one, or the matrix M."""

    pattern: Term
    premises: tuple[Statement, ...] = ()

    def pair(self, left: Term, right: Term) -> Term:
        match self.pattern:
            case n.Sum(_, index, low, high):
                return n.Sum(inner_product(left, right), index, low, high)
            case n.Integral(_, variable, low, high):
                return n.Integral(times(left, right), variable, low, high)
            case n.Expectation():
                return n.Expectation(inner_product(left, right))
            case n.Identity():
                return inner_product(left, right)
        return inner_product(left, times(self.pattern, right))


def geometric_lemmas(
    terms: Sequence[Term], claim: Claim, normal: Callable[[Term], Term]
) -> Iterator[Lemma]:
    yield from _definite_forms(terms, claim.context)
    yield from _cauchy_schwarz(terms)
    norms = [t for t in terms if isinstance(t, n.Call) and t.function in _NORMS]
    yield from _norm_comparisons(terms, norms)
    yield from _triangles(norms, normal)
    indices = dict.fromkeys(
        index for part in open_parts(claim.statement) for index in indices_of(part)
    )
    for term, index in product(terms, indices):
        if isinstance(term, n.Sum):
            every = n.Every(nonnegative(term.body), term.variable, term.low, term.high)
            one = substitute(term.body, {term.variable.name: index})
            yield Lemma(at_most(one, term), (*index_range(index, term.low, term.high), every))


def projections(goal: Statement, context: Context) -> Iterator[tuple[Statement, Statement]]:
    """Each equation between columns gives scalar ones: by its length, and along each symbol."""
    for fact in context:
        if isinstance(fact, n.Relation) and fact.sign is n.Sign.EQUAL and fact.left.shape.is_vector:
            parts = dict.fromkeys((*open_parts(fact), *open_parts(goal)))
            probes = [p for p in parts if isinstance(p, n.Symbol) and p.shape == fact.left.shape]
            yield equals(squared_norm(fact.left), squared_norm(fact.right)), fact
            for probe in probes[:_MOST_PROBES]:
                yield (
                    equals(inner_product(probe, fact.left), inner_product(probe, fact.right)),
                    fact,
                )


def _square_root_of(term: Term) -> Term | None:
    """The u of which `term` is visibly the square, or the squared length."""
    match term:
        case n.Power(n.Call(Function.NORM_2, (vector,)), exponent) if constant_value(exponent) == 2:
            return vector
        case n.Power(base, exponent) if (value := constant_value(exponent)) and value % 2 == 0:
            return base if value == 2 else n.Power(base, n.Number(value / 2))
        case n.Multiply(factors) if all(factor.shape.is_scalar for factor in factors):
            if len(factors) == 2 and factors[0] == factors[1]:
                return factors[0]
            roots = list(filter(None, map(_square_root_of, factors)))
            return times(*roots) if len(roots) == len(factors) else None
        case n.Multiply() | n.Call(Function.TRACE):
            scalars, chain = factored(term if isinstance(term, n.Multiply) else term.arguments[0])
            half = times(*chain[len(chain) // 2 :])
            if (
                not scalars
                and len(chain) > 1
                and factored(times(n.Transpose(half), half))[1] == chain
            ):
                return half
    return None


def _vectors(term: Term) -> Iterator[tuple[_Space, Term]]:
    """Each space in which `term` is a squared length or a length, with the vector."""
    match term:
        case n.Sum(body) | n.Integral(body) | n.Expectation(body):
            if (root := _square_root_of(body)) is not None:
                ordered = isinstance(term, n.Integral) and not is_infinite(term.high)
                space = _Space(
                    type(term)(UNITY, *term.fields[1:]),
                    (at_most(term.low, term.high),)
                    if isinstance(term, n.Integral) and ordered
                    else (),
                )
                yield space, root
                if root.shape.is_scalar:
                    yield from _with_constants(space, root)
        case n.Call(Function.NORM_2, (vector,)):
            yield _Space(n.Identity(ONE)), vector
        case _ if (root := _square_root_of(term)) is not None:
            yield _Space(n.Identity(ONE)), root
        case n.Multiply((n.Transpose(left), matrix, right)) if left == right:
            yield _Space(matrix, (n.Has(matrix, n.Trait.POSITIVE_SEMIDEFINITE),)), right
            if isinstance(matrix, n.Power) and constant_value(matrix.exponent) == -1:
                definite = (n.Has(matrix.base, n.Trait.POSITIVE_SEMIDEFINITE),)
                yield _Space(matrix.base, definite), times(matrix, right)


def _with_constants(space: _Space, root: Term) -> Iterator[tuple[_Space, Term]]:
    """Pairing with 1 bounds a mean; pairing |f| with it bounds a mean absolute value."""
    finite = not any(map(is_infinite, space.pattern.fields[2:]))
    if finite:
        yield space, UNITY
        yield space, apply(Function.ABS, root)


def _definite_forms(terms: Sequence[Term], context: Context) -> Iterator[Lemma]:
    """`vᵀAv > 0` unless v is 0. Multiplied out, it no longer shows that for an A that is a sum."""
    regular = (n.Trait.INVERTIBLE, n.Trait.POSITIVE_DEFINITE)
    stated = (fact.term for fact in context if isinstance(fact, n.Has) and fact.trait in regular)
    sums = dict.fromkeys(matrix for matrix in stated if isinstance(matrix, n.Add))
    vectors = dict.fromkeys(filter(None, map(_square_root_of, terms)))
    for matrix, v in product(sums, vectors):
        if matrix.shape.is_square and v.shape == Shape(matrix.shape.rows) and v.shape.is_vector:
            form = times(n.Transpose(v), matrix, v)
            definite = n.Has(matrix, n.Trait.POSITIVE_DEFINITE)
            yield Lemma(n.Implies(positive(squared_norm(v)), positive(form)), (definite,), form)


def _cauchy_schwarz(terms: Sequence[Term]) -> Iterator[Lemma]:
    spaces: dict[_Space, dict[Term, None]] = {}
    for term in terms:
        for space, vector in _vectors(term):
            spaces.setdefault(space, {})[vector] = None
    for space, vectors in spaces.items():
        for u, v in combinations(list(vectors)[:_MOST_VECTORS], 2):
            if u.shape == v.shape:
                cross = space.pair(u, v)
                bound = times(space.pair(u, u), space.pair(v, v))
                yield Lemma(at_most(times(cross, cross), bound), space.premises, cross)


def _norm_comparisons(terms: Sequence[Term], norms: Sequence[n.Call]) -> Iterator[Lemma]:
    others = dict.fromkeys(x.arguments[0] for x in norms if x.function is not Function.NORM_2)
    vectors = dict.fromkeys(norm.arguments[0] for norm in norms)
    for vector in others:
        one, largest = apply(Function.NORM_1, vector), apply(Function.NORM_MAX, vector)
        square, count = squared_norm(vector), times(*map(size, vector.shape))
        yield Lemma(n.And((nonnegative(largest), at_most(largest, one))))
        yield Lemma(at_most(one, times(count, largest)))
        yield Lemma(at_most(times(largest, largest), square), about=square)
        yield Lemma(at_most(square, times(one, largest)), about=square)
        yield Lemma(at_most(times(one, one), times(count, square)), about=square)
        for other in others:
            if other != vector and other.shape == vector.shape:
                cross = inner_product(vector, other)
                holder = times(one, apply(Function.NORM_MAX, other))
                yield Lemma(at_most(apply(Function.ABS, cross), holder), about=cross)
    for vector, term in product(others, terms):
        if isinstance(term, n.Entry) and term.matrix == vector:
            yield Lemma(at_most(apply(Function.ABS, term), apply(Function.NORM_MAX, vector)))
    for term in terms:
        if isinstance(term, n.Entry):
            square = squared_norm(term.matrix)
            yield Lemma(at_most(times(term, term), square), about=square)
    for vector in vectors:
        scalars, chain = factored(vector)
        if len(chain) > 1 and not scalars:
            bound = times(*map(squared_norm, chain))
            yield Lemma(at_most(squared_norm(vector), bound), about=bound)


def _triangles(norms: Sequence[n.Call], normal: Callable[[Term], Term]) -> Iterator[Lemma]:
    """If three vectors add up to 0 with some signs, each norm is at most the sum of the others."""
    for triple in combinations(norms[:_MOST_VECTORS], 3):
        vectors = [norm.arguments[0] for norm in triple]
        if len({(norm.function, norm.arguments[0].shape) for norm in triple}) == 1:
            a, b, c = vectors
            signed = product((b, n.Negate(b)), (c, n.Negate(c)))
            if any(normal(plus(a, *others)) == zero(a.shape) for others in signed):
                yield Lemma(n.And(tuple(at_most(plus(x, x), plus(*triple)) for x in triple)))
