"""Ways to move a point so that it meets one more condition. Each offers points to be checked."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from flint import fmpq

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Scope
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.matrices import Value, entries
from derivations.evidence.numbers.reals import ZERO, Real
from derivations.evidence.numbers.roots import newton
from derivations.evidence.sampling import lines, styles
from derivations.evidence.sampling.conditions import Condition
from derivations.evidence.sampling.domains import SYMMETRIC_TRAITS
from derivations.evidence.sampling.setting import Setting
from derivations.terms.nodes import Trait

_FACTORS = (fmpq(1, 5), fmpq(5), fmpq(-1), fmpq(1, 50), fmpq(50))
_LONGEST_FRAME = 40
"""Orthonormal columns take an exact inverse of this size."""


class Knob(NamedTuple):
    """One number that may be changed: an entry, with its mirror image in a symmetric matrix."""

    slot: Slot
    whole: Value
    places: tuple[int, ...]

    @property
    def value(self) -> Real:
        return entries(self.whole)[self.places[0]]


def knobs(setting: Setting, scope: Scope) -> list[Knob]:
    """Of the values read in this scope, those that their domains leave free to move."""
    found = []
    for slot, value in list(scope.run.read.items()):
        domain = setting.domain(slot, scope.run.point)
        if domain.choices or slot.name in setting.uses or Trait.ORTHOGONAL in domain.traits:
            continue
        height, width = matrices.size_of(value)
        mirrored = not domain.traits.isdisjoint(SYMMETRIC_TRAITS)
        for i in range(height):
            for j in range(i if mirrored else 0, width):
                if i == j or Trait.DIAGONAL not in domain.traits:
                    places = (i * width + j, j * width + i) if mirrored else (i * width + j,)
                    found.append(Knob(slot, value, places))
    return found


def turned(point: Point, chosen: Sequence[Knob], values: Sequence[Real]) -> Point:
    cells = {knob.slot: list(entries(knob.whole)) for knob in chosen}
    for knob, value in zip(chosen, values, strict=True):
        for place in knob.places:
            cells[knob.slot][place] = value
    return point.changed(
        {knob.slot: matrices.like(knob.whole, cells[knob.slot]) for knob in chosen}
    )


class Mover(NamedTuple):
    start: Scope
    names: frozenset[str]
    """Those that it moves."""
    target: Condition
    kept: Sequence[Condition]
    """The conditions that are met already, and must stay so."""
    style: styles.Style
    seeded: Random

    @property
    def point(self) -> Point:
        return self.start.run.point

    def _gaps(self, point: Point, conditions: Sequence[Condition]) -> list[Real]:
        scope = self.start.nearby(point, self.names)
        return [gap for condition in conditions for gap in condition.gaps(scope)]

    def _system(self, chosen: Sequence[Knob]) -> Callable[[list[Real]], list[Real]]:
        equations = [self.target, *(other for other in self.kept if other.is_equation)]

        def system(values: list[Real]) -> list[Real]:
            gaps = self._gaps(turned(self.point, chosen, values), equations)
            self.start.run.budget.spend(len(gaps) * len(values) * (1 + len(gaps) // 8))
            return gaps

        return system

    def linear(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        """One exact Newton step. The numbers that it does not need stay as they were drawn."""
        start = [knob.value for knob in chosen]
        gaps, rows = linearise(self._system(chosen), start)
        step, solved = matrices.solve(rows, gaps, self.seeded.sample(range(len(start)), len(start)))
        if solved:
            yield turned(self.point, chosen, [a - b for a, b in zip(start, step, strict=True)])

    def numerical(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        system, start = self._system(chosen), [knob.value for knob in chosen]
        yield turned(self.point, chosen, newton(system, start))

    def along_one(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        knob = self.seeded.choice(chosen)
        return self._along(lambda t: turned(self.point, [knob], [t]))

    def by_scaling(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        """It keeps signs and homogeneous equations, so it serves a norm or a sum that is 1."""
        return self._along(lambda t: turned(self.point, chosen, [t * x.value for x in chosen]))

    def by_trial(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        for factor in _FACTORS:
            yield turned(self.point, chosen, [factor * knob.value for knob in chosen])

    def _along(self, line: Callable[[Real], Point]) -> Iterator[Point]:
        watched = [self.target] if self.target.is_equation else [self.target, *self.kept]
        marks = lines.landmarks(lambda t: self._gaps(line(t), watched), numerically=True)
        stations = lines.stations(marks, self.seeded)
        return map(line, self.seeded.sample(stations, len(stations)))

    def gram(self, chosen: Sequence[Knob]) -> Iterator[Point]:
        """For `a·XᵀX = C`: orthonormal columns times a root of `C/a`. The same for `a·XXᵀ = C`."""
        slot, (height, width) = chosen[0].slot, matrices.size_of(chosen[0].whole)

        def gaps(value: Value) -> list[Real]:
            return self._gaps(self.point.changed({slot: value}), [self.target])

        at_zero = gaps(matrices.tabulate(height, width, lambda i, j: ZERO))
        for long, short, turn in ((height, width, _same), (width, height, matrices.transpose)):
            if _LONGEST_FRAME >= long >= short and len(at_zero) == short * short:
                frame = styles.orthonormal(long, short, self.style, self.seeded)
                scale = reals.reciprocal(at_zero[0] - gaps(turn(frame))[0])
                root = matrices.cholesky(
                    matrices.shaped(short, short, [x * scale for x in at_zero])
                )
                yield self.point.changed(
                    {slot: turn(matrices.multiply(frame, matrices.transpose(root)))}
                )


def _same(value: Value) -> Value:
    return value
