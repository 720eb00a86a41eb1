"""The normal form of each kind of term, from those of its parts."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, assert_never

from derivations.proofs.algebra import elementary
from derivations.proofs.algebra.atoms import Atom, Letter, OutOfReach
from derivations.proofs.algebra.binders import bound_name, renamed_binder
from derivations.proofs.algebra.blocks import spelled, written_out
from derivations.proofs.algebra.cases import piecewise
from derivations.proofs.algebra.differentials import (
    NoRule,
    Opaque,
    as_partial_derivative,
    carried_out,
    partial_derivative,
)
from derivations.proofs.algebra.expectations import expectation
from derivations.proofs.algebra.functions import scalar_function
from derivations.proofs.algebra.givens import squared_norm
from derivations.proofs.algebra.hypotheses import Reliance
from derivations.proofs.algebra.indexing import (
    body_of,
    by_entries,
    diagonal_matrix,
    tabulated,
    unit,
)
from derivations.proofs.algebra.inverses import determinant, matrix_power, primitive
from derivations.proofs.algebra.probes import through_probes
from derivations.proofs.algebra.products import integrated, multiplied
from derivations.proofs.algebra.randomness import random_names
from derivations.proofs.algebra.ratios import HALF, MINUS_ONE, ONE, Ratio, product, total
from derivations.proofs.algebra.sums import Span, summed
from derivations.proofs.algebra.traces import trace
from derivations.proofs.algebra.words import Words
from derivations.terms import nodes as n
from derivations.terms.nodes import ENTRYWISE, Function, Named, Term, Trait
from derivations.terms.walk import free_names, substitute, subtrees

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


def normal_form(scope: Scope, term: Term) -> Words:
    match term:
        case n.Number(value):
            return Words.scalar(Ratio.number(value))
        case n.Constant(name):
            if name is Named.INFINITY:
                raise OutOfReach
            return Words.scalar(Ratio.atom(elementary.PI if name is Named.PI else elementary.E))
        case n.Symbol():
            return _leaf(scope, term)
        case n.Member(name, indices, shape):
            return _leaf(scope, n.Member(name, _each(scope, indices), shape))
        case n.Apply(name, arguments, shape):
            return _leaf(scope, n.Apply(name, _each(scope, arguments), shape))
        case n.Add(terms):
            if term.shape.is_scalar:
                return Words.scalar(total(map(scope.scalar, terms)))
            return Words.total(term.shape, map(scope.matrix, terms))
        case n.Negate(operand):
            return scope.matrix(operand).scaled(MINUS_ONE)
        case n.Multiply(factors):
            return reduce(scope.rules.times, map(scope.matrix, factors))
        case n.Divide(numerator, denominator):
            return scope.matrix(numerator).scaled(_reciprocal(scope, denominator))
        case n.Power():
            return _power(scope, term)
        case n.Transpose(operand):
            return scope.rules.reduced(scope.matrix(operand).transposed)
        case n.Identity(size):
            return spelled(scope, Words.identity(size))
        case n.Filled(value, shape):
            if not scope.scalar(value):
                return Words(shape, {})
            return scope.matrix(tabulated(shape, lambda i, j: value))
        case n.Unit(size, index):
            if term.shape.is_scalar:
                return Words.scalar(ONE)
            return _whole(scope, n.Unit(size, scope.scalar(index).term))
        case n.Matrix():
            return written_out(scope, term)
        case n.Entry():
            return _entry(scope, term)
        case n.Call():
            return _call(scope, term)
        case n.Sum() | n.Product():
            return _over_range(scope, term)
        case n.Integral():
            return Words.scalar(integrated(scope, term))
        case n.Derivative():
            return _derivative(scope, term)
        case n.Limit():
            return _whole(scope, renamed_binder(scope, term))
        case n.Optimum(kind, body, variable, constraints):
            bound = n.Symbol(bound_name(scope, term).name, variable.shape)
            renaming = {variable.name: bound}
            renamed = tuple(substitute(each, renaming) for each in constraints)
            return _whole(scope, n.Optimum(kind, substitute(body, renaming), bound, renamed))
        case n.Cases():
            form = piecewise(scope, term)
            return _whole(scope, term) if form is None else form
        case n.Expectation(operand):
            if term.shape.is_scalar:
                return Words.scalar(expectation(scope, operand))
            if operand in scope.attempt.means:
                return _whole(scope, term, scope.attempt.means[operand].symmetric)
            return through_probes(scope, operand, n.Expectation)
        case _:
            assert_never(term)


def _each(scope: Scope, terms: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(scope.matrix(term).term for term in terms)


def _whole(scope: Scope, term: Term, symmetric: bool = False) -> Words:
    """The term as one atom or letter."""
    if term.shape.is_scalar:
        return Words.scalar(Ratio.atom(Atom.of(term)))
    letter = Letter.of(term)
    letter.symmetric = symmetric
    return spelled(scope, scope.rules.joined((letter,), term.shape))


def _has(scope: Scope, term: Term, trait: Trait) -> bool:
    square = term.shape.is_square and not term.shape.is_scalar
    needs = Reliance.SYMMETRY if trait is Trait.SYMMETRIC else Reliance.EQUATIONS
    return (
        square and scope.attempt.reliance >= needs and scope.hypotheses.states(n.Has(term, trait))
    )


def _leaf(scope: Scope, leaf: n.Symbol | n.Member | n.Apply) -> Words:
    if (value := scope.hypotheses.value_of(leaf)) is not None:
        return scope.matrix(value)
    if _has(scope, leaf, Trait.DIAGONAL):
        return scope.matrix(diagonal_matrix(leaf.shape.rows, lambda k: n.Entry(leaf, k, k)))
    return _whole(scope, leaf, _has(scope, leaf, Trait.SYMMETRIC))


def _reciprocal(scope: Scope, term: Term) -> Ratio:
    """Factor by factor, which saves expanding a product only to factor it again."""
    match term:
        case n.Multiply(factors) if all(factor.shape.is_scalar for factor in factors):
            return product(_reciprocal(scope, factor) for factor in factors)
        case n.Power(base, n.Number(value)) if value > 0 and value.denominator == 1:
            return _reciprocal(scope, base) ** int(value)
    return scope.scalar(term) ** -1


def _power(scope: Scope, term: n.Power) -> Words:
    base, exponent = scope.matrix(term.base), scope.scalar(term.exponent)
    if not term.shape.is_scalar:
        return spelled(scope, matrix_power(scope, base, exponent))
    return Words.scalar(elementary.power(scope, base.value, exponent))


def _entry(scope: Scope, term: n.Entry) -> Words:
    matrix, row, column = term.matrix, term.row, term.column
    is_leaf = isinstance(matrix, n.Symbol | n.Member | n.Apply)
    if is_leaf and _has(scope, matrix, Trait.DIAGONAL) and not scope.hypotheses.value_of(matrix):
        i, j = scope.scalar(row), scope.scalar(column)
        on_diagonal = Ratio.atom(Atom.of(n.Entry(matrix, i.term, i.term)))
        return Words.scalar(elementary.is_zero(scope, i - j) * on_diagonal)
    rows, columns = matrix.shape
    return scope.matrix(n.Multiply((n.Transpose(unit(rows, row)), matrix, unit(columns, column))))


def _call(scope: Scope, term: n.Call) -> Words:
    function, first = term.function, term.arguments[0]
    if all(argument.shape.is_scalar for argument in term.arguments):
        arguments = [scope.scalar(argument) for argument in term.arguments]
        return Words.scalar(scalar_function(scope, function, arguments))
    if function in ENTRYWISE or function in (Function.DIAG, Function.NORM_1):
        return scope.matrix(by_entries(term))
    match function:
        case Function.TRACE:
            return Words.scalar(trace(scope, scope.matrix(first)))
        case Function.DET:
            return Words.scalar(determinant(scope, scope.matrix(first)))
        case Function.NORM_2:
            return Words.scalar(elementary.power(scope, scope.scalar(squared_norm(first)), HALF))
        case Function.NORM_MAX if form := scope.matrix(first):
            scale, rest = primitive(form)
            return _whole(scope, n.Call(function, (rest.term,))).scaled(
                elementary.absolute(scope, scale)
            )
    return _whole(scope, n.Call(function, _each(scope, term.arguments)))


def _over_range(scope: Scope, term: n.Sum | n.Product) -> Words:
    span, value = Span.of(scope, term), None
    if span is not None and (terms := span.unrolled(term)) is not None:
        if isinstance(term, n.Product):
            return Words.scalar(product(map(scope.scalar, terms)))
        return Words.total(term.shape, map(scope.matrix, terms))
    if span is not None:
        if isinstance(term, n.Product):
            value = multiplied(span, term)
        elif term.shape.is_scalar:
            value = summed(span, term)
        else:
            body = body_of(term)(span.index)
            return spelled(scope, through_probes(scope, body, lambda x: n.Sum(x, *span.range)))
    return _whole(scope, renamed_binder(scope, term)) if value is None else Words.scalar(value)


def _derivative(scope: Scope, term: n.Derivative) -> Words:
    def is_invertible(matrix: Term) -> bool:
        is_free = free_names(matrix) <= free_names(term)
        return is_free and scope.rules.is_invertible(scope.matrix(matrix))

    if (parts := as_partial_derivative(term)) is not None:
        return _partial_derivative(scope, *parts)
    if not _moves_a_law(scope, term):
        with suppress(NoRule):
            return scope.matrix(carried_out(term, is_invertible))
    elif (explicit := _with_laws_applied(scope, term)) is not None:
        return scope.matrix(explicit)
    return _whole(scope, term)


def _partial_derivative(scope: Scope, function: Opaque, slots: list[int]) -> Words:
    function = replace(function, arguments=_each(scope, function.arguments))
    match function:
        case n.Call(kind, (n.Number() as degree, point)):
            x = scope.fresh()
            inner, result = scope.with_name(x), n.Call(kind, (degree, x))
            polynomial = inner.scalar(result).term
            if polynomial != result:
                for _ in slots:
                    polynomial = inner.scalar(n.Derivative(polynomial, x, x)).term
                return scope.matrix(substitute(polynomial, {x.name: point}))
    is_hessian = function.shape.is_scalar and len(slots) == 2 and slots[0] == slots[1]
    return _whole(scope, partial_derivative(function, slots), is_hessian)


def _with_laws_applied(scope: Scope, term: n.Derivative) -> Term | None:
    """With each expectation worked out by what also holds nearby, if that leaves nothing random."""
    local = scope.attempt.random | {term.variable.name}
    lasting = [
        fact
        for fact in scope.hypotheses.facts
        if isinstance(fact.statement, n.Random | n.Independent)
        or local.isdisjoint(free_names(fact.statement))
    ]
    if term.at != term.variable or term.variable.name in scope.attempt.random:
        return None
    body = scope.with_only(lasting).matrix(term.body).term
    return replace(term, body=body) if scope.attempt.random.isdisjoint(free_names(body)) else None


def _moves_a_law(scope: Scope, term: n.Derivative) -> bool:
    """A derivative passes into an expectation only if no distribution depends on its variable."""
    parts = list(subtrees(term))
    if not any(isinstance(part, n.Expectation) for part in parts):
        return False
    derivatives = [part for part in parts if isinstance(part, n.Derivative)]
    variables = {part.variable.name for part in derivatives}
    stated = (free_names(fact.statement) for fact in scope.hypotheses.facts)
    return any(random_names(scope, part.at) for part in derivatives) or any(
        names & variables and names & scope.attempt.random for names in stated
    )
