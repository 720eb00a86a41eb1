"""One sample: a point that meets a goal's context, and what the goal comes to there."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import arb

from derivations.evidence.evaluation.point import Point
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal, Reading
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue, Undecided
from derivations.evidence.numbers.matrices import entries
from derivations.evidence.sampling.conditions import Condition
from derivations.evidence.sampling.mend import Mender
from derivations.evidence.sampling.setting import is_endless
from derivations.limits.budget import Budget, LimitExceeded

_REPLAY_DIGITS = (70, 400, 6000)
_MODERATE = 12
_ROOT_ERROR = arb(10) ** -45


class Sample(NamedTuple):
    scope: Scope
    """It has read the values that the statement needs, and no others."""
    conditions: Sequence[Condition]
    reading: Reading

    @property
    def point(self) -> Point:
        return self.scope.run.point

    @property
    def fails(self) -> bool:
        return self.reading.truth is Truth.FALSE

    @property
    def is_extreme(self) -> bool:
        """Whether a value is so large or small that a narrow peak or a tiny gap could be missed."""
        values = (abs(x) for value in self.scope.run.read.values() for x in entries(value))
        return any(x > _MODERATE or 0 < x * _MODERATE < 1 for x in values)

    @property
    def is_doubtful(self) -> bool:
        return self.scope.run.estimated and self.is_extreme

    def with_context(self) -> Scope:
        """A scope that has read the values of the hypotheses too, but not whole families."""
        scope = Scope(Run(self.point, read=dict(self.scope.run.read)))
        for condition in self.conditions:
            if not is_endless(condition.hypothesis):
                condition.is_met(scope)
        return scope


def sample_at(goal: Goal, point: Point, mender: Mender) -> Sample:
    """Raises `Unmet`, `NoValue` or `LimitExceeded` if the point gives no evidence."""
    return read_at(goal, *mender.mended(point), mender.budget)


def read_at(goal: Goal, point: Point, conditions: Sequence[Condition], budget: Budget) -> Sample:
    """At a point that meets these conditions."""
    scope = Scope(Run(point, budget))
    try:
        reading = goal.read(scope)
        is_tie = reading.truth is Truth.SEEMS_FALSE
        if not (is_tie or (goal.is_determined and reading.truth is Truth.SEEMS_TRUE)):
            return Sample(scope, conditions, reading)
    except Undecided:
        if scope.run.estimated:
            raise
    else:
        if scope.run.estimated:
            return Sample(scope, conditions, reading)
    return _finely(goal, point, conditions, budget)


def more_finely(goal: Goal, sample: Sample, budget: Budget) -> Sample:
    return _finely(goal, sample.point, sample.conditions, budget)


def _finely(goal: Goal, point: Point, conditions: Sequence[Condition], budget: Budget) -> Sample:
    with reals.precision(reals.MOST_BITS):
        scope = Scope(Run(point, budget))
        return Sample(scope, conditions, goal.read(scope))


def _is_met(condition: Condition, scope: Scope) -> bool:
    """A root that was found numerically is good to about 50 digits: `sin π` is not quite 0."""
    if condition.is_met(scope):
        return True
    is_inexact = any(
        isinstance(x, arb) for value in scope.run.read.values() for x in entries(value)
    )
    gaps = condition.gaps(scope) if condition.is_equation and is_inexact else None
    return gaps is not None and all(abs(reals.centre(gap)) < _ROOT_ERROR for gap in gaps)


def replays(goal: Goal, sample: Sample) -> bool:
    """Whether mpmath too finds that every hypothesis holds there, and that the goal does not."""
    hypotheses_hold = fails = False
    for digits in _REPLAY_DIGITS:
        scope = Scope(Run(sample.point, mpmath_digits=digits))
        with suppress(NoValue, LimitExceeded):
            hypotheses_hold = hypotheses_hold or all(_is_met(c, scope) for c in sample.conditions)
            fails = fails or goal.read(scope).truth is Truth.FALSE
        if hypotheses_hold and fails:
            return True
    return False
