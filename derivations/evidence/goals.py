"""A claim as goals: single statements, each with the hypotheses that bear on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.evidence.evaluation.scope import Scope
from derivations.evidence.evaluation.truth import Truth, compare, every, some
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import (
    Divergent,
    Nonexistent,
    NoValue,
    OutsideDomain,
    Undefined,
)
from derivations.evidence.numbers.matrices import Value, entries, shaped
from derivations.evidence.numerals import as_rounding, has_numerals
from derivations.evidence.sampling.setting import flattened, linked, setting_of
from derivations.evidence.sampling.usage import Use
from derivations.lazy import lazy
from derivations.terms import nodes as n
from derivations.terms.choices import is_choice
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme, Function, Sign, Statement, Term
from derivations.terms.walk import Tree, free_names, fresh_name, substitute, subtrees

_INFINITIES = {n.INFINITY, n.Negate(n.INFINITY)}
_RATIONAL = (n.Number, n.Add, n.Negate, n.Multiply, n.Divide, n.Power, n.Relation, n.And)
_KINKED = {
    *(Function.ABS, Function.SIGN, Function.FLOOR, Function.CEILING, Function.MAX, Function.MIN),
    *(Function.NORM_1, Function.NORM_MAX, Function.RANK, Function.ARCSIN, Function.ARCCOS),
    *(Function.ARCTAN, Function.BINOMIAL, Function.GCD),
}


class Reading(NamedTuple):
    """What a goal comes to at one point."""

    truth: Truth
    sides: tuple[Value | None, Value | None] = (None, None)
    rounded: bool = False
    remark: str = ""
    """Why it fails, where the two sides do not show that."""
    better: Value | None = None
    """A point that does better than the one offered as an optimum."""


class Goal:
    def __init__(
        self,
        statement: Statement,
        context: Sequence[Statement],
        declared: frozenset[str] = frozenset(),
        unrelated: Sequence[Statement] = (),
    ) -> None:
        self.statement, self.context, self.unrelated = statement, context, unrelated
        self.setting = setting_of(statement, context)
        names = free_names(statement)
        self.is_determined = all(map(self.setting.is_pinned, names))
        """Whether there is only one case, which one evaluation decides."""
        extents = {name for name, use in self.setting.uses.items() if use >= Use.INDEX}
        self.is_declared = names <= declared | extents
        """Whether the author stated the whole domain of every name."""
        self.keeps_domain = self.is_declared and _can_lose_domain(statement)

    @lazy
    def is_plain(self) -> bool:
        """Whether it is an analytic identity, which a few generic points decide."""
        statement = self.statement
        if not (isinstance(statement, n.Relation) and statement.sign is Sign.EQUAL):
            return False
        facts = [part for fact in self.setting.hypotheses for part in subtrees(fact)]
        if any(isinstance(part, n.Relation) and part.sign is Sign.EQUAL for part in facts):
            return False
        return not any(map(_has_thresholds, subtrees(statement)))

    @lazy
    def has_one_unknown(self) -> bool:
        """Whether all is about one real number, which a rational equation ties down."""
        everything = n.And((self.statement, *self.context))
        parts = [part for part in subtrees(everything) if not isinstance(part, _RATIONAL)]
        powers = (part.exponent for part in subtrees(everything) if isinstance(part, n.Power))
        if len(parts) != 1 or not isinstance(parts[0], n.Symbol) or not parts[0].shape.is_scalar:
            return False
        equations = (x for x in self.context if isinstance(x, n.Relation) and x.sign is Sign.EQUAL)
        is_whole = all(isinstance(x, n.Number) and x.value.denominator == 1 for x in powers)
        return is_whole and any(map(free_names, equations))

    def read(self, scope: Scope) -> Reading:
        statement = self.statement
        if not isinstance(statement, n.Relation):
            return _read(statement, scope)
        try:
            reading = _read(statement, scope)
        except NoValue as failure:
            is_equality = statement.sign is Sign.EQUAL
            if not is_equality or (despite := self._despite(failure, statement, scope)) is None:
                raise
            return despite
        if any(map(reals.is_infinite, reading.sides)) and _INFINITIES.isdisjoint(statement.fields):
            is_asserted_finite = self.is_determined or self.is_declared
            if not (is_asserted_finite and reading.truth is Truth.FALSE):
                raise Undefined("a series, an integral or a limit diverges")
        return reading

    def _despite(self, failure: NoValue, statement: n.Relation, scope: Scope) -> Reading | None:
        """An equality can be false though one side has no value."""
        left, right = sides = (
            _value_or_none(statement.left, scope),
            _value_or_none(statement.right, scope),
        )
        if (left is None) == (right is None):
            return None
        missing, offered = (statement.left, right) if left is None else (statement.right, left)
        if isinstance(missing, n.Optimum) and (beaten := _beaten(missing, offered, scope)):
            return beaten._replace(sides=sides)
        loses_domain = isinstance(failure, OutsideDomain) and self.keeps_domain
        loses_domain |= isinstance(failure, Divergent) and self.is_declared
        if self.is_determined:
            loses_domain = isinstance(failure, Nonexistent)
        if loses_domain:
            side = "left" if left is None else "right"
            return Reading(Truth.FALSE, sides, remark=f"the {side} side is undefined: {failure}")
        return None


def _beaten(optimum: n.Optimum, offered: Value, scope: Scope) -> Reading | None:
    """A better point refutes a stated optimum, whether or not there is one."""
    if is_choice(optimum):
        return None
    problem = scope.problem(optimum)
    if optimum.kind in (Extreme.MIN, Extreme.MAX):
        x, cost = problem.start, offered if optimum.kind is Extreme.MIN else -offered
    elif problem.allows(x := list(entries(offered))):
        cost = problem.cost(x)
    else:
        return Reading(Truth.FALSE, remark="the point breaks the constraint")
    if reals.is_infinite(cost) or (better := problem.better_point(x, cost)) is None:
        return None
    return Reading(Truth.FALSE, better=shaped(problem.height, problem.width, better))


def _has_domain(node: Tree) -> bool:
    match node:
        case n.Power(_, n.Number(value) | n.Negate(n.Number(value))):
            return value.denominator > 1
        case n.Power(base):
            return not isinstance(base, n.Constant)
    return isinstance(node, n.Call) and node.function in (Function.LOG, Function.SQRT)


def _has_thresholds(node: Tree) -> bool:
    is_kinked = isinstance(node, n.Call) and node.function in _KINKED
    return is_kinked or _has_domain(node) or isinstance(node, n.Cases | n.Optimum | n.Limit)


def _can_lose_domain(statement: Statement) -> bool:
    """`(ln x)' = 1/x` is about where the logarithm is defined, whatever was said of x."""
    parts = list(subtrees(statement))
    return any(map(_has_domain, parts)) and not any(isinstance(x, n.Derivative) for x in parts)


def _value_or_none(term: Term, scope: Scope) -> Value | None:
    try:
        return scope.value(term)
    except NoValue:
        return None


def _read(statement: Statement, scope: Scope) -> Reading:
    match statement:
        case n.Relation(sign, left, right):
            sides = scope.value(left), scope.value(right)
            truth = compare(sign, *sides)
            may_round = sign is Sign.EQUAL and not truth.accepted
            if may_round and (near := as_rounding(statement, *sides)).accepted:
                return Reading(near, sides, rounded=True)
            return Reading(truth, sides)
        case n.And(parts) | n.Or(parts) if any(map(has_numerals, parts)):
            readings = [_read(part, scope) for part in parts]
            truth = (every if isinstance(statement, n.And) else some)(x.truth for x in readings)
            return Reading(truth, rounded=any(x.rounded for x in readings))
    return Reading(scope.truth(statement))


def goals(claim: Claim) -> list[Goal]:
    return list(_goals(claim.statement, tuple(flattened(claim.context)), claim.declared))


def _goals(
    statement: Statement, context: tuple[Statement, ...], declared: frozenset[str]
) -> Iterator[Goal]:
    match statement:
        case n.And(parts) if parts:
            for part in parts:
                yield from _goals(part, context, declared)
        case n.Implies(premise, conclusion):
            # An implication is refuted only where its conclusion is defined.
            yield from _goals(conclusion, (*context, *flattened([premise])), frozenset())
        case n.Every(body, variable, low, high):
            taken = free_names(n.And((statement, *context)))
            index = n.Symbol(fresh_name(variable.name, taken))
            ends = [n.Relation(Sign.AT_MOST, low, index), n.Relation(Sign.AT_MOST, index, high)]
            finite = [end for end in ends if n.INFINITY not in subtrees(end)]
            integers = [
                n.Has(term, n.Trait.INTEGER) for term in (index, low, high) if free_names(term)
            ]
            body = substitute(body, {variable.name: index})
            yield from _goals(body, (*context, *integers, *finite), declared | {index.name})
        case _:
            related = linked(free_names(statement), context)
            yield Goal(statement, related, declared, [x for x in context if x not in related])
