"""Hypotheses at one point, with their quantifiers and alternatives resolved."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from random import Random
from typing import NamedTuple

from flint import fmpq

from derivations.evidence.evaluation.chance import OUTCOMES, always
from derivations.evidence.evaluation.point import Slot
from derivations.evidence.evaluation.scope import Scope
from derivations.evidence.numbers.failures import NoValue, Undecided
from derivations.evidence.numbers.matrices import Value
from derivations.evidence.numbers.reals import Real, is_infinite
from derivations.evidence.sampling.setting import Setting
from derivations.terms import nodes as n
from derivations.terms.nodes import Law, Sign, Statement
from derivations.terms.walk import Tree, children, free_names, subtrees


class Condition(NamedTuple):
    statement: Statement
    hypothesis: Statement
    """The one that it is a part of."""
    bound: Mapping[Slot, Value] = {}
    outcome: int | None = None
    """What is said of a random variable holds at each of its outcomes."""

    @property
    def is_equation(self) -> bool:
        return isinstance(self.statement, n.Relation) and self.statement.sign is Sign.EQUAL

    def _within(self, scope: Scope) -> Scope:
        for slot, value in self.bound.items():
            scope = scope.bind(slot, value)
        outcome = self.outcome
        return scope if outcome is None else scope.at_outcome(always(fmpq(outcome)))

    def is_met(self, scope: Scope) -> bool:
        try:
            return self._within(scope).truth(self.statement).accepted
        except NoValue:
            return False

    def gaps(self, scope: Scope) -> list[Real]:
        return [gap for _, gap in self._within(scope).gaps(self.statement)]


def conditions(
    setting: Setting, hypothesis: Statement, scope: Scope, seeded: Random
) -> list[Condition]:
    """Conditions that together imply the hypothesis."""
    if isinstance(hypothesis, n.Relation | n.Has) and not setting.laws:
        return [Condition(hypothesis, hypothesis)]
    parts = _parts(hypothesis, scope, seeded)
    outcomes = _outcomes(setting, hypothesis)
    return [Condition(part, hypothesis, bound, k) for part, bound in parts for k in outcomes]


def _parts(
    statement: Statement, scope: Scope, seeded: Random
) -> Iterator[tuple[Statement, Mapping[Slot, Value]]]:
    match statement:
        case n.And(parts):
            for part in parts:
                yield from _parts(part, scope, seeded)
        case n.Or(parts) if parts and not Condition(statement, statement).is_met(scope):
            yield from _parts(seeded.choice(parts), scope, seeded)
        case n.Implies(_, conclusion) if not Condition(statement, statement).is_met(scope):
            yield from _parts(conclusion, scope, seeded)
        case n.Every(body, variable, low, high):
            members = (part for part in subtrees(body) if isinstance(part, n.Member))
            endless = is_infinite(scope.value(low)) or is_infinite(scope.value(high))
            if endless and not any(variable.name in free_names(member) for member in members):
                raise Undecided("it speaks of infinitely many integers")
            for instance in scope.instances(statement):
                yield from _parts(body, instance, seeded)
        case _:
            yield statement, scope.bound


def _outcomes(setting: Setting, hypothesis: Statement) -> list[int | None]:
    variables = [x for x in _unaveraged(hypothesis) if x.name in setting.laws]
    if not variables:
        return [None]
    laws = [setting.laws[variable.name] for variable in variables]
    in_step = len(variables) == 1 and isinstance(hypothesis, n.Relation | n.Every | n.Or | n.Has)
    in_step |= not setting.independent and not any(law.independent_parts for law in laws)
    if not in_step or any(law.law is not Law.ANY for law in laws):
        raise Undecided("it restricts a random variable whose law is given")
    return list(range(OUTCOMES))


@lru_cache(maxsize=1 << 12)
def _unaveraged(node: Tree) -> frozenset[n.Symbol | n.Member]:
    """The variables that stand outside every expectation."""
    inner = () if isinstance(node, n.Expectation) else map(_unaveraged, children(node))
    return frozenset([node] if isinstance(node, n.Symbol | n.Member) else []).union(*inner)
