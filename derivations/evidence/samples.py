"""One sample: a point that meets a goal's context, and what the goal comes to there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from flint import arb

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal, Reading
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue, Undecided
from derivations.evidence.numbers.matrices import entries
from derivations.evidence.sampling.conditions import Condition
from derivations.evidence.sampling.mend import Mender, Unmet
from derivations.evidence.sampling.styles import Style
from derivations.limits.budget import Budget, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.walk import subtrees

_REPLAY_DIGITS = (70, 400, 6000)
_SIZE_ATTEMPTS = 40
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
            if not _is_endless(condition.hypothesis):
                condition.is_met(scope)
        return scope


def _is_endless(hypothesis: n.Statement) -> bool:
    return isinstance(hypothesis, n.Every) and n.INFINITY in subtrees(hypothesis)


def first_draw(
    goal: Goal, wishes: Mapping[str, int], palette: Sequence[Style], seeded: Random, budget: Budget
) -> Point:
    """A point whose sizes meet what is said of them, as near to those wished for as that allows."""
    setting = goal.setting
    for attempt in range(_SIZE_ATTEMPTS):
        point = setting.point(wishes, palette, seeded)
        scope = Scope(Run(point, budget))
        unmet = next((h for h in setting.about_sizes if not Condition(h, h).is_met(scope)), None)
        if unmet is None:
            return _reaching_far_enough(goal, point, scope)
        spread = 1 + attempt // 6
        wishes = {
            name: max(1, wish + seeded.randint(-spread, spread)) for name, wish in wishes.items()
        }
    assert unmet is not None
    raise Unmet(unmet)


def _reaching_far_enough(goal: Goal, point: Point, scope: Scope) -> Point:
    """What is said of a whole family must hold of every member that is read."""
    hypotheses = goal.setting.hypotheses
    if not any(map(_is_endless, hypotheses)):
        return point
    for statement in (goal.statement, *(h for h in hypotheses if not isinstance(h, n.Every))):
        with suppress(NoValue):
            list(scope.gaps(statement))
            scope.truth(statement)
    indices = [abs(index) for slot in scope.run.read for index in slot.indices]
    ends = [
        reals.integer(scope.run.read.get(Slot(name), reals.ZERO)) or 0 for name in goal.setting.uses
    ]
    return replace(point, reach=max([1, *indices, *ends]) + 1)


def sample_at(goal: Goal, point: Point, mender: Mender) -> Sample:
    """Raises `Unmet`, `NoValue` or `LimitExceeded` if the point gives no evidence."""
    point, conditions = mender.mended(point)
    scope = Scope(Run(point, mender.budget))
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
    return _finely(goal, point, conditions, mender.budget)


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
