"""The moments that a stated law decides."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Monomial
from derivations.proofs.algebra.elementary import exponential
from derivations.proofs.algebra.givens import FIRST, is_total
from derivations.proofs.algebra.randomness import (
    HIGHEST_MOMENT,
    RandomEntry,
    as_entry,
    draws,
    entries_of,
    laws_of,
    random_names,
)
from derivations.proofs.algebra.ratios import (
    HALF,
    ZERO,
    Ratio,
    partial_fractions,
    total,
)
from derivations.proofs.forms import replaced
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Law, Member, Symbol, Term
from derivations.terms.walk import (
    free_names,
    substitute,
    subtrees,
)

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_ONE, _TWO = build.number(1), build.number(2)


def _exp(*factors: Term) -> Term:
    return n.Call(Function.EXP, (n.Multiply(factors),))


def _normal(t: Term, mean: Term, variance: Term) -> Term:
    return n.Multiply((_exp(mean, t), _exp(n.Divide(variance, _TWO), t, t)))


def _bernoulli(t: Term, p: Term) -> Term:
    return build.add(_ONE, n.Negate(p), n.Multiply((p, _exp(t))))


def _uniform(t: Term, low: Term, high: Term) -> Term:
    width = build.subtract(high, low)
    return n.Divide(build.subtract(_exp(t, high), _exp(t, low)), n.Multiply((t, width)))


def _laplace(t: Term, mean: Term, scale: Term) -> Term:
    return n.Divide(_exp(mean, t), build.subtract(_ONE, n.Multiply((scale, scale, t, t))))


_GENERATING: dict[Law, Callable[..., Term]] = {
    Law.NORMAL: _normal,
    Law.BERNOULLI: _bernoulli,
    Law.BINOMIAL: lambda t, trials, p: n.Power(_bernoulli(t, p), trials),
    Law.POISSON: lambda t, rate: _exp(rate, build.subtract(_exp(t), _ONE)),
    Law.UNIFORM: _uniform,
    Law.EXPONENTIAL: lambda t, rate: n.Divide(rate, build.subtract(rate, t)),
    Law.LAPLACE: _laplace,
}
"""`E[exp(tX)]`, from `t` and the law's parameters."""

_CONVERGENCE: dict[Law, Callable[..., Term]] = {
    Law.UNIFORM: lambda t, low, high: n.Multiply((t, t)),
    Law.EXPONENTIAL: lambda t, rate: build.subtract(rate, t),
    Law.LAPLACE: lambda t, mean, scale: build.subtract(_ONE, n.Multiply((scale, scale, t, t))),
}
"""What must be positive for the formula to hold at a `t` other than 0."""


def _uniform_moment(degree: int, low: Term, high: Term) -> Term:
    terms = (n.Multiply((_ONE, *[low] * k, *[high] * (degree - k))) for k in range(degree + 1))
    return n.Divide(build.add(*terms), build.number(degree + 1))


def _rising(x: Term, count: int) -> Term:
    return n.Multiply((_ONE, *(build.add(x, build.number(k)) for k in range(count))))


_MOMENTS: dict[Law, Callable[..., Term]] = {
    Law.UNIFORM: _uniform_moment,
    Law.GAMMA: lambda k, shape, rate: n.Divide(_rising(shape, k), n.Power(rate, build.number(k))),
    Law.BETA: lambda k, a, b: n.Divide(_rising(a, k), _rising(build.add(a, b), k)),
}
"""`E[Xᵏ]`, where the generating function would not serve."""


def by_law(scope: Scope, monomial: Monomial) -> Ratio | None:
    """`E[Xᵏ exp(tX)]` for one scalar `X` is the k-th derivative of its generating function."""
    for law in laws_of(scope, monomial):
        kind, name = law.statement.law, law.statement.variable.name
        draw, *others = dict.fromkeys(draws(poly.monomial_term(monomial), name, by_entries=True))
        if others or kind not in _GENERATING | _MOMENTS or (entry := as_entry(draw)) is None:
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
    if degree not in range(HIGHEST_MOMENT + 1):
        return None
    if law in _MOMENTS and not t:
        return scope.scalar(_MOMENTS[law](int(degree), *parameters))
    if law not in _GENERATING:
        return None
    if t and law in _CONVERGENCE:
        margin = scope.scalar(_CONVERGENCE[law](t.term, *parameters))
        if not scope.signs.positive(margin):
            return None
    variable = scope.fresh()
    result = _GENERATING[law](variable, *parameters)
    for _ in range(int(degree)):
        result = scope.with_name(variable).scalar(n.Derivative(result, variable, variable)).term
    return scope.scalar(substitute(result, {variable.name: t.term}))


def by_mean_and_covariance(scope: Scope, monomial: Monomial) -> Ratio | None:
    """Stein's identity, `E[xᵢ f] = μᵢ E[f] + Σⱼ Σᵢⱼ E[∂f/∂xⱼ]`, which any law meets to degree 2."""
    entries = entries_of(scope, monomial)
    if entries is None or len({entry.leaf for entry in entries}) > 1:
        return None
    leaf = entries[0].leaf
    for law in laws_of(scope, monomial):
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


def _stein(entries: list[RandomEntry], mean: Term, variance: Term) -> Term:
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


def of_normal_exponential(scope: Scope, monomial: Monomial) -> Ratio | None:
    """`E[exp(wᵀx)] = exp(E[wᵀx] + Var[wᵀx]/2)` for a normal vector."""
    law = next((law for law in laws_of(scope, monomial) if law.statement.law is Law.NORMAL), None)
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
