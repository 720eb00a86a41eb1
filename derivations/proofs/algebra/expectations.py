"""Expectations of scalars: by linearity down to products of entries, then by independence and laws.

What no hypothesis decides is left as an atom, `E[x]` and `E[xyᵀ]` as entries of letters.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, pairwise
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Letter, Monomial, sort_key
from derivations.proofs.algebra.elementary import exponential, is_zero
from derivations.proofs.algebra.givens import FIRST, is_infinite, is_total
from derivations.proofs.algebra.indexing import body_of, over, replaced, unit
from derivations.proofs.algebra.laws import CONVERGENCE, GENERATING, uniform_moment
from derivations.proofs.algebra.ratios import (
    HALF,
    ONE,
    ZERO,
    Ratio,
    partial_fractions,
    product,
    total,
)
from derivations.proofs.algebra.traces import is_row
from derivations.proofs.algebra.words import Words, word_term
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Law, Member, Symbol, Term
from derivations.terms.walk import (
    Tree,
    bound_symbols,
    children,
    free_names,
    substitute,
    subtrees,
)

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_HIGHEST_MOMENT = 12


@lru_cache(maxsize=1 << 14)
def exposed_names(node: Tree) -> frozenset[str]:
    """The free names that no expectation encloses."""
    if isinstance(node, n.Expectation):
        return frozenset()
    own = {node.name} if isinstance(node, Symbol | Member | n.Apply) else set()
    return free_names(node) & own.union(*map(exposed_names, children(node)))


def random_names(scope: Scope, node: Tree) -> frozenset[str]:
    return exposed_names(node) & scope.attempt.random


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
        _by_law,
        _by_mean_and_covariance,
        _of_product_over_family,
        _of_normal_exponential,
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


class _Law(NamedTuple):
    statement: n.Random
    sources: frozenset[int]

    def parameters_at(self, leaf: Symbol | Member) -> tuple[Term, ...] | None:
        """Those of this member of the family."""
        family, values = self.statement.variable, dict[str, Term]()
        if isinstance(family, Member) and isinstance(leaf, Member):
            if len(family.indices) != len(leaf.indices):
                return None
            for own, index in zip(family.indices, leaf.indices, strict=True):
                if (
                    values.setdefault(own.name, index) if isinstance(own, Symbol) else own
                ) != index:
                    return None
        elif family != leaf:
            return None
        return tuple(substitute(parameter, values) for parameter in self.statement.parameters)


def _laws(scope: Scope, monomial: Monomial) -> list[_Law]:
    """What is stated of the monomial's random variable, if it has only one."""
    names = random_names(scope, poly.monomial_term(monomial))
    return [
        _Law(fact.statement, fact.sources)
        for fact in scope.hypotheses.facts
        if isinstance(fact.statement, n.Random) and not fact.is_instance
        if names == {fact.statement.variable.name}
        if not any(random_names(scope, each) for each in fact.statement.parameters)
    ]


def _draws(node: Tree, name: str, by_entries: bool) -> Iterator[Tree]:
    """The members or entries of a variable that occur, or else the binder that hides them."""
    if name in exposed_names(node):
        entry = by_entries and isinstance(node, n.Entry) and isinstance(node.matrix, Symbol)
        if entry or isinstance(node, Symbol | Member) or bound_symbols(node):
            yield node
        else:
            yield from (
                draw for child in children(node) for draw in _draws(child, name, by_entries)
            )


def _position(draw: Tree, name: str) -> tuple[Term, ...] | None:
    match draw:
        case Member(own, position) if own == name:
            pass
        case n.Entry(Symbol(own), row, column) if own == name:
            position = row, column
        case _:
            return None
    return None if any(name in exposed_names(index) for index in position) else position


def _of_independent_parts(
    scope: Scope, monomial: Monomial, apart: frozenset[tuple[Tree, Tree]] = frozenset()
) -> Ratio | None:
    """Two members are one variable where their indices agree, and independent elsewhere."""
    law = next((law for law in _laws(scope, monomial) if law.statement.independent_parts), None)
    if law is None:
        return None
    name, by_entries = law.statement.variable.name, isinstance(law.statement.variable, Symbol)
    groups: dict[Tree, Monomial] = {}
    positions: dict[Tree, tuple[Term, ...]] = {}
    for item in monomial:
        draw, *others = dict.fromkeys(_draws(item[0].term, name, by_entries))
        if others or (position := _position(draw, name)) is None:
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
    law = next((law for law in _laws(scope, monomial) if law.statement.independent_parts), None)
    index, factors, ranges = scope.fresh(), list[Term](), set[tuple[Term, Term]]()
    for atom, exponent in monomial:
        node, scale = atom.term, Ratio.number(exponent)
        if isinstance(node, n.Product):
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
    if {_position(draw, name) for draw in _draws(body, name, by_entries=False)} != {(index,)}:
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


def _of_normal_exponential(scope: Scope, monomial: Monomial) -> Ratio | None:
    """`E[exp(wᵀx)] = exp(E[wᵀx] + Var[wᵀx]/2)` for a normal vector."""
    law = next((law for law in _laws(scope, monomial) if law.statement.law is Law.NORMAL), None)
    if law is None or not all(atom.logarithm for atom, _ in monomial):
        return None
    exponent = total((atom.logarithm or ZERO) * Ratio.number(count) for atom, count in monomial)
    vector = law.statement.variable
    for part, _ in partial_fractions(exponent, lambda atom: bool(random_names(scope, atom.term))):
        letters = [letter.upright for atom, _ in part for letter in atom.word]
        drawn = [each for each in letters if random_names(scope, each)]
        if [count for _, count in part] != [1] or drawn != [vector] or isinstance(vector, Member):
            return None
    scope.use(law.sources)
    mean, variance = n.Expectation(exponent.term), build.covariance(exponent.term, exponent.term)
    return exponential(scope, scope.scalar(mean) + HALF * scope.scalar(variance))


class _Entry(NamedTuple):
    leaf: Symbol | Member
    row: Term
    column: Term


def _as_entry(term: Tree) -> _Entry | None:
    match term:
        case Symbol() | Member() if term.shape.is_scalar:
            return _Entry(term, FIRST, FIRST)
        case n.Entry(Symbol() | Member() as leaf, row, column):
            return _Entry(leaf, row, column)
    return None


def _entries(scope: Scope, monomial: Monomial) -> list[_Entry] | None:
    """The monomial as a product of entries of random matrices, at places that are not random."""
    entries = []
    for atom, exponent in monomial:
        entry = _as_entry(atom.term)
        if entry is None or exponent not in range(1, _HIGHEST_MOMENT + 1):
            return None
        if any(random_names(scope, part) for part in (*entry[1:], *children(entry.leaf))):
            return None
        entries += [entry] * int(exponent)
    return entries


def _by_law(scope: Scope, monomial: Monomial) -> Ratio | None:
    """`E[Xᵏ exp(tX)]` for one scalar `X` is the k-th derivative of its generating function."""
    for law in _laws(scope, monomial):
        kind, name = law.statement.law, law.statement.variable.name
        draw, *others = dict.fromkeys(_draws(poly.monomial_term(monomial), name, by_entries=True))
        if others or kind not in GENERATING or (entry := _as_entry(draw)) is None:
            continue
        parameters = law.parameters_at(entry.leaf)
        entrywise = law.statement.independent_parts and isinstance(entry.leaf, Symbol)
        if parameters is None or not (entrywise or entry.leaf.shape.is_scalar):
            continue
        assert isinstance(draw, Symbol | Member | n.Entry)
        if (value := _scalar_moment(scope, monomial, Atom.of(draw), kind, parameters)) is not None:
            scope.use(law.sources)
            return value
    return None


def _scalar_moment(
    scope: Scope, monomial: Monomial, x: Atom, law: Law, parameters: tuple[Term, ...]
) -> Ratio | None:
    body = poly.monomial_term(monomial)
    if not all(parameter.shape.is_scalar for parameter in parameters):
        return None
    is_plain = not any(isinstance(part, n.Expectation | n.Entry) for part in subtrees(body))
    if law is Law.BERNOULLI and is_plain and is_total(body):
        lose, win = (scope.scalar(replaced(body, x.term, build.number(k))) for k in (0, 1))
        if not random_names(scope, n.Add((lose.term, win.term))):
            return lose + scope.scalar(parameters[0]) * (win - lose)
    degree, t = dict(monomial).get(x, 0), ZERO
    for atom, exponent in poly.merged(monomial, ((x, degree),), -1):
        line = atom.logarithm.linear_in(x) if atom.logarithm else None
        if line is None or line[1] or random_names(scope, line[0].term):
            return None
        t += line[0] * Ratio.number(exponent)
    if degree not in range(_HIGHEST_MOMENT + 1):
        return None
    if law is Law.UNIFORM and not t:
        return scope.scalar(uniform_moment(int(degree), *parameters))
    if t and law in CONVERGENCE:
        margin = scope.scalar(CONVERGENCE[law](t.term, *parameters))
        if not scope.signs.positive(margin):
            return None
    variable = scope.fresh()
    result = GENERATING[law](variable, *parameters)
    for _ in range(int(degree)):
        result = scope.with_name(variable).scalar(n.Derivative(result, variable, variable)).term
    return scope.scalar(substitute(result, {variable.name: t.term}))


def _by_mean_and_covariance(scope: Scope, monomial: Monomial) -> Ratio | None:
    """Stein's identity, `E[xᵢ f] = μᵢ E[f] + Σⱼ Σᵢⱼ E[∂f/∂xⱼ]`, which any law meets to degree 2."""
    entries = _entries(scope, monomial)
    if entries is None or len({entry.leaf for entry in entries}) > 1:
        return None
    leaf = entries[0].leaf
    for law in _laws(scope, monomial):
        most = {Law.NORMAL: 6, Law.MOMENTS: 2}.get(law.statement.law, 0)
        if len(entries) > most or (parameters := law.parameters_at(leaf)) is None:
            continue
        mean, variance = parameters
        if leaf.name in free_names(variance if len(entries) > 1 else mean):
            continue
        entrywise = law.statement.independent_parts and isinstance(leaf, Symbol)
        if entrywise and len(set(entries)) == 1 and variance.shape.is_scalar:
            fits = mean.shape.is_scalar
        else:
            rows = leaf.shape.rows
            fits = mean.shape == leaf.shape == (rows, rows.of(1)) and variance.shape == (rows, rows)
        if fits:
            scope.use(law.sources)
            return scope.scalar(_stein(entries, mean, variance))
    return None


def _stein(entries: list[_Entry], mean: Term, variance: Term) -> Term:
    if not entries:
        return FIRST
    first, *rest = entries

    def at(matrix: Term, column: Term) -> Term:
        return matrix if matrix.shape.is_scalar else n.Entry(matrix, first.row, column)

    paired = (
        n.Multiply((at(variance, other.row), _stein(rest[:k] + rest[k + 1 :], mean, variance)))
        for k, other in enumerate(rest)
    )
    return build.add(n.Multiply((at(mean, FIRST), _stein(rest, mean, variance))), *paired)


def _undecided(scope: Scope, monomial: Monomial) -> Ratio:
    entries = sorted(_entries(scope, monomial) or [], key=lambda entry: sort_key(entry.leaf))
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


def _columns(*entries: _Entry) -> bool:
    return all(entry.leaf.shape.columns.fixed == 1 for entry in entries)
