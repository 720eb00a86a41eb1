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
from derivations.evidence.sampling.draws import forked
from derivations.evidence.sampling.setting import is_endless
from derivations.evidence.search import Search
from derivations.limits.budget import Budget, Limit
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
        # What is said of every integer was met only as far as the point's reach.
        met = (fact for fact in goal.context if not is_endless(fact))
        self._truths: dict[Statement, Truth | None] = dict.fromkeys(met, Truth.TRUE)
        parts = subtrees(n.And(goal.setting.hypotheses)) if goal.setting.laws else ()
        has_means = any(isinstance(part, n.Expectation) for part in parts)
        self._unsure = set(goal.setting.laws if has_means else ())
        """A bound on one of these bounds its mean too, which a single outcome does not show."""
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
            if _is_quick(statement) and self._unsure.isdisjoint(free_names(statement)):
                self._scope.run.budget = Budget(_GLANCE)
                with suppress(Exception):  # Whatever it is, the provers can do without a glance.
                    self._truths[statement] = self._scope.truth(statement)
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
