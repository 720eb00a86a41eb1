"""Points that show at a glance that a side question of a proof is false, and not worth asking.

This only saves time: an error here could lose a proof, and could never make one.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

from derivations.evidence.evaluation.point import Point
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.sampling.draws import forked
from derivations.evidence.search import Search
from derivations.limits.budget import Budget, Limit, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement
from derivations.terms.walk import free_names, subtrees

_GLANCE = Limit(1_500, "steps at a glance")
_MOST_POINTS = 8
_SLOW = (n.Optimum, n.Integral, n.Limit, n.Expectation, n.Random, n.Independent)


class Witnesses:
    """The points at which a claim was seen to hold."""

    def __init__(self, searches: Iterable[Search]) -> None:
        self._searches = searches

    @cached_property
    def _witnesses(self) -> list["_Witness"]:
        return [
            _Witness(sample.point, search.goal.context)
            for search in self._searches
            for sample in search.agreed[:_MOST_POINTS]
        ]

    def refute(self, question: Claim) -> bool:
        """Whether one of them meets its hypotheses, and it is false there."""
        if not _is_quick(question.statement):
            return False
        with reals.precision(reals.BITS):
            return any(witness.refutes(question) for witness in self._witnesses)


class _Witness:
    def __init__(self, point: Point, met: Iterable[Statement]) -> None:
        self._point = forked(point)
        self._scope = Scope(Run(self._point))
        self._truths: dict[Statement, Truth | None] = dict.fromkeys(met, Truth.TRUE)
        self._names = frozenset[str]().union(*map(free_names, self._truths))

    def refutes(self, question: Claim) -> bool:
        return self._truth(question.statement) is Truth.FALSE and all(
            self._truth(fact) is Truth.TRUE for fact in question.context
        )

    def _truth(self, statement: Statement) -> Truth | None:
        if statement not in self._truths:
            self._truths[statement] = None
            run = self._scope.run
            run.budget = Budget(_GLANCE)
            with suppress(NoValue, LimitExceeded):
                self._truths[statement] = (
                    self._scope.truth(statement) if _is_quick(statement) else None
                )
        return self._truths[statement]


@lru_cache(maxsize=1 << 12)
def _is_quick(statement: Statement) -> bool:
    """Whether it is computed exactly, with no numerical method."""
    parts = subtrees(statement)
    return n.INFINITY not in parts and not any(isinstance(part, _SLOW) for part in parts)
