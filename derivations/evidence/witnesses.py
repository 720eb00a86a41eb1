"""Points that show at a glance that a side question of a proof is false, and not worth asking.

This only saves time: an error here could lose a proof, and could never make one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal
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
_MOST_POINTS = 20
_USUAL_QUESTIONS = 3
_STEPS_FOR_A_QUESTION = 300
_SLOW = (n.Optimum, n.Integral, n.Limit, n.Expectation, n.Random, n.Independent)


class Disproved(Exception):
    """The claim itself fails at a point, so the search for its proof may end."""


class Witnesses:
    """The points that met a claim's context. A long search for a proof pays for more."""

    def __init__(self, searches: Sequence[Search]) -> None:
        self._searches = [(search, search.spent, list[_Witness]()) for search in searches]
        self._open_questions = 0

    def refute(self, question: Claim) -> bool:
        """Whether one of them meets its hypotheses, and it is false there. Raises `Disproved`."""
        with reals.precision(reals.BITS):
            if _is_quick(question.statement) and any(x.refutes(question) for x in self._each()):
                return True
        self._open_questions += 1
        if (paid := self._open_questions - _USUAL_QUESTIONS) > 0:
            for search, spent, _ in self._searches:
                search.look_at_small_cases(spent + paid * _STEPS_FOR_A_QUESTION)
                if search.failure is not None:
                    raise Disproved
        return False

    def _each(self) -> Iterator["_Witness"]:
        for search, _, witnesses in self._searches:
            for at, point in enumerate(search.points[:_MOST_POINTS]):
                if at == len(witnesses):
                    witnesses.append(_Witness(point, search.goal))
                yield witnesses[at]


class _Witness:
    def __init__(self, point: Point, goal: Goal) -> None:
        self._scope = Scope(Run(forked(point)))
        self._truths: dict[Statement, Truth | None] = dict.fromkeys(goal.context, Truth.TRUE)
        self._names = set(free_names(n.And((goal.statement, *goal.context))))

    def refutes(self, question: Claim) -> bool:
        for index in _integers(question.context):
            if index.name not in self._names:  # A drawn value would seldom lie in its range.
                self._names.add(index.name)
                run = self._scope.run
                if Slot(index.name) not in run.read:
                    run.point = run.point.changed({Slot(index.name): reals.ONE})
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


@lru_cache(maxsize=1 << 8)
def _integers(context: tuple[Statement, ...]) -> list[n.Symbol]:
    stated = (x.term for x in context if isinstance(x, n.Has) and x.trait is n.Trait.INTEGER)
    return [term for term in stated if isinstance(term, n.Symbol) and term.shape.is_scalar]


@lru_cache(maxsize=1 << 12)
def _is_quick(statement: Statement) -> bool:
    """Whether it is computed exactly, with no numerical method."""
    parts = subtrees(statement)
    return n.INFINITY not in parts and not any(isinstance(part, _SLOW) for part in parts)
