"""A minimum to be found, and the search for a point that beats a given one."""

from collections.abc import Callable, Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

from flint import fmpq

from derivations.evidence.evaluation.truth import Truth, compare
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undefined
from derivations.evidence.numbers.reals import ONE, Real, vanishes
from derivations.limits.budget import Budget
from derivations.terms.nodes import Sign

Vector = list[Real]


class Problem(NamedTuple):
    height: int
    width: int
    cost: Callable[[Vector], Real]
    allows: Callable[[Vector], bool]
    gaps: Callable[[Vector], list[tuple[Sign, Real]]]
    """`left - right` of each constraint."""
    budget: Budget

    @property
    def size(self) -> int:
        return self.height * self.width

    @property
    def start(self) -> Vector:
        """A point in no special position, with positive entries whose sum is below 1."""
        return [fmpq(k + 2, (self.size + 2) ** 2 - 2) for k in range(self.size)]

    def cost_if_allowed(self, x: Vector) -> Real | None:
        try:
            return self.cost(x) if self.allows(x) else None
        except Undefined:
            return None

    def is_beaten(self, cost: Real, by: Vector) -> bool:
        try:
            rival = self.cost_if_allowed(by)
            return rival is not None and compare(Sign.LESS, rival, cost) is Truth.TRUE
        except NoValue:
            return False

    def better_point(self, x: Vector, cost: Real) -> Vector | None:
        """A point that meets the constraints and certainly costs less, if one is seen near `x`."""
        return next((y for y in _neighbours(x) if self.is_beaten(cost, y)), None)


def gradient(function: Callable[[Vector], Real], x: Vector) -> Vector:
    return linearise(lambda y: [function(y)], x)[1][0]


def _neighbours(x: Vector) -> Iterator[Vector]:
    """Points at several distances: along each axis, each pair of axes, and towards the origin."""
    size = len(x)
    axes = [[ONE * side * (k == i) for k in range(size)] for i in range(size) for side in (1, -1)]
    pairs = [[a + b for a, b in zip(*two, strict=True)] for two in combinations(axes, 2)]
    pairs = Random(size).sample(pairs, min(len(pairs), 24))
    for distance in (ONE, fmpq(1, 10), fmpq(1, 10**6), fmpq(20)):
        for direction in (*axes, *pairs, [-entry for entry in x]):
            if not all(map(vanishes, direction)):
                yield [a + b * distance for a, b in zip(x, direction, strict=True)]
