"""Expectations of scalars: by linearity down to products of entries, then by independence and laws.

What no hypothesis decides is left as an atom, `E[x]` and `E[xyᵀ]` as entries of letters.
"""

from __future__ import annotations

from itertools import combinations, pairwise
from typing import TYPE_CHECKING

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Letter, Monomial, sort_key
from derivations.proofs.algebra.elementary import is_zero
from derivations.proofs.algebra.givens import FIRST, is_infinite, is_total
from derivations.proofs.algebra.indexing import body_of, over, unit
from derivations.proofs.algebra.laws import by_law, by_mean_and_covariance, of_normal_exponential
from derivations.proofs.algebra.randomness import (
    RandomEntry,
    draws,
    entries_of,
    laws_of,
    position_of,
    random_names,
)
from derivations.proofs.algebra.ratios import (
    ONE,
    Ratio,
    partial_fractions,
    product,
    total,
)
from derivations.proofs.algebra.traces import is_row
from derivations.proofs.algebra.words import Words, word_term
from derivations.proofs.forms import replaced
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Symbol, Term
from derivations.terms.walk import (
    Tree,
)

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


def expectation(scope: Scope, operand: Term) -> Ratio:
    parts = partial_fractions(scope.scalar(operand), lambda a: bool(random_names(scope, a.term)))
    return total(factor * _moment(scope, monomial) for monomial, factor in parts)


def _moment(scope: Scope, monomial: Monomial) -> Ratio:
    if not monomial:
        return ONE
    scope.attempt.budget.spend(5)
    for atom, exponent in monomial:
        if exponent > 0 and exponent.denominator == 1:
            others = poly.monomial_term(poly.merged(monomial, ((atom, 1),), -1))
            if (opened := _sum_outside(scope, atom, others)) is not None:
                return scope.scalar(opened)
    for rule in (
        _of_independent_names,
        _of_independent_parts,
        by_law,
        by_mean_and_covariance,
        _of_product_over_family,
        of_normal_exponential,
    ):
        if (value := rule(scope, monomial)) is not None:
            return value
    return _undecided(scope, monomial)


def _sum_outside(scope: Scope, atom: Atom, others: Term) -> Term | None:
    """`E[atom · others]` with one sum, written or hidden in a product of matrices, taken out."""

    def mean(*factors: Term) -> Term:
        return n.Expectation(n.Multiply((*factors, others)))

    node, word = atom.term, atom.word
    if isinstance(node, n.Sum):
        bounds, index = n.Add((node.low, node.high)), scope.fresh()
        if is_infinite(bounds) or random_names(scope, bounds):
            return None
        return n.Sum(mean(body_of(node)(index)), index, node.low, node.high)
    if word and not is_row(word[0]):
        whole = word_term(word)
        return over(whole.shape.rows, lambda k: mean(n.Entry(whole, k, k)))
    joints = (
        at
        for at, pair in enumerate(pairwise(letter.upright for letter in word), 1)
        if any(random_names(scope, each) for each in pair) and n.Unit not in map(type, pair)
    )
    if (at := next(joints, None)) is None:
        return None
    row, column = word_term(word[:at]), word_term(word[at:])
    return over(column.shape.rows, lambda k: mean(build.entry(row, k), build.entry(column, k)))


def _of_independent_names(scope: Scope, monomial: Monomial) -> Ratio | None:
    groups: list[tuple[frozenset[str], Monomial]] = []
    for item in monomial:
        names, members = random_names(scope, item[0].term), poly.merged((), (item,))
        for group in [group for group in groups if group[0] & names]:
            groups.remove(group)
            names, members = names | group[0], poly.merged(members, group[1])
        groups.append((names, members))
    everything = frozenset().union(*(names for names, _ in groups))
    for fact in scope.hypotheses.facts if len(groups) > 1 else ():
        if isinstance(fact.statement, n.Independent) and everything <= set(fact.statement.names):
            scope.use(fact.sources)
            return product(_moment(scope, members) for _, members in groups)
    return None


def _of_independent_parts(
    scope: Scope, monomial: Monomial, apart: frozenset[tuple[Tree, Tree]] = frozenset()
) -> Ratio | None:
    """Two members are one variable where their indices agree, and independent elsewhere."""
    law = next((law for law in laws_of(scope, monomial) if law.statement.independent_parts), None)
    if law is None:
        return None
    name, by_entries = law.statement.variable.name, isinstance(law.statement.variable, Symbol)
    groups: dict[Tree, Monomial] = {}
    positions: dict[Tree, tuple[Term, ...]] = {}
    for item in monomial:
        draw, *others = dict.fromkeys(draws(item[0].term, name, by_entries))
        if others or (position := position_of(draw, name)) is None:
            return None
        groups[draw], positions[draw] = (*groups.get(draw, ()), item), position
    if len(groups) == 1 or len(set(map(len, positions.values()))) > 1:
        return None
    scope.use(law.sources)
    for first, second in combinations(groups, 2):
        indices = zip(positions[first], positions[second], strict=True)
        same = product(is_zero(scope, scope.scalar(build.subtract(*pair))) for pair in indices)
        if same and (first, second) not in apart:
            body = poly.monomial_term(monomial)
            distinct = _of_independent_parts(scope, monomial, apart | {(first, second)})
            if distinct is None or not is_total(body):
                return None
            equal = scope.scalar(n.Expectation(replaced(body, second, first)))
            return same * equal + (ONE - same) * distinct
    return product(_moment(scope, members) for members in groups.values())


def _of_product_over_family(scope: Scope, monomial: Monomial) -> Ratio | None:
    """`E[Π f(xᵢ)] = Π E[f(xᵢ)]` for independent members. `exp(Σ …)` is such a product."""
    law = next((law for law in laws_of(scope, monomial) if law.statement.independent_parts), None)
    index, factors, ranges = scope.fresh(), list[Term](), set[tuple[Term, Term]]()
    for atom, exponent in monomial:
        node, scale = atom.term, Ratio.number(exponent)
        if isinstance(node, n.Product) and exponent.denominator == 1:
            factors.append(n.Power(body_of(node)(index), scale.term))
        elif (summed := _summed_exponent(scope, atom)) is not None:
            node, scale = summed[0], scale * summed[1]
            factors.append(
                n.Call(n.Function.EXP, (n.Multiply((scale.term, body_of(node)(index))),))
            )
        else:
            return None
        ranges.add((node.low, node.high))
    body, bounds = n.Multiply(tuple(factors)), ranges.pop()
    if law is None or ranges or is_infinite(n.Add(bounds)) or random_names(scope, n.Add(bounds)):
        return None
    name = law.statement.variable.name
    if {position_of(draw, name) for draw in draws(body, name, by_entries=False)} != {(index,)}:
        return None
    scope.use(law.sources)
    return scope.scalar(n.Product(n.Expectation(body), index, *bounds))


def _summed_exponent(scope: Scope, atom: Atom) -> tuple[n.Sum, Ratio] | None:
    """The sum and the constant `c`, if the atom is `exp(c · Σ …)`."""
    for part in atom.logarithm.atoms if atom.logarithm else ():
        if isinstance(part.term, n.Sum) and atom.logarithm:
            scale = atom.logarithm / Ratio.atom(part)
            if not random_names(scope, scale.term):
                return part.term, scale
    return None


def _undecided(scope: Scope, monomial: Monomial) -> Ratio:
    entries = sorted(entries_of(scope, monomial) or [], key=lambda entry: sort_key(entry.leaf))
    match [entry for entry in entries if not entry.leaf.shape.is_scalar]:
        case [only]:
            scalars = [entry.leaf for entry in entries if entry is not only]
            inside = build.multiply(*scalars, only.leaf)
            row, column, symmetric = only.row, only.column, False
        case [x, y] if len(entries) == 2 and x.column == y.column == FIRST and _columns(x, y):
            inside = n.Multiply((x.leaf, n.Transpose(y.leaf)))
            row, column, symmetric = x.row, y.row, x.leaf == y.leaf
        case _:
            atom = Atom.of(n.Expectation(poly.monomial_term(monomial)))
            atom.nonnegative = all(exponent % 2 == 0 for _, exponent in monomial)
            return Ratio.atom(atom)
    letter = scope.attempt.means.setdefault(inside, Letter.of(n.Expectation(inside)))
    letter.symmetric = symmetric
    left, right = (
        scope.matrix(unit(*pair)) for pair in zip(inside.shape, (row, column), strict=True)
    )
    times = scope.rules.times
    return times(times(left.transposed, Words.word(letter)), right).value


def _columns(*entries: RandomEntry) -> bool:
    return all(entry.leaf.shape.columns.fixed == 1 for entry in entries)
