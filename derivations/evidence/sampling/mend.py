"""Turning a drawn point into one that meets every hypothesis."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import matrices
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.conditions import Condition, conditions
from derivations.evidence.sampling.domains import Domain
from derivations.evidence.sampling.moves import Knob, Mover, knobs
from derivations.evidence.sampling.setting import Setting
from derivations.evidence.sampling.usage import degree
from derivations.limits.budget import Budget, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Trait
from derivations.terms.walk import free_names

_MOST_STEPS = 15_000

_Move = Callable[[Mover, Sequence[Knob]], Iterator[Point]]


class Daring(Enum):
    LINEAR = auto()
    """Only the quickest moves."""
    THRIFTY = auto()
    """As usual, but an inequality is met by trial if it can be, with no search for its edge."""
    USUAL = auto()
    BOLD = auto()
    """Newton's method in all the values at once goes first: it finds branches that no single
    name leads to, such as the eigenvectors in `Av = λv`."""


class Unmet(Exception):
    def __init__(self, hypothesis: Statement) -> None:
        self.hypothesis = hypothesis


def _is_for_want_of_rank(unmet: Condition, scope: Scope) -> bool:
    """Then it is the sizes or the style that are at fault, and another draw serves better."""
    match unmet.statement:
        case n.Has(_, Trait.INVERTIBLE | Trait.FULL_COLUMN_RANK):
            return True
        case n.Has(term, Trait.POSITIVE_DEFINITE):
            return unmet._replace(statement=n.Has(term, Trait.POSITIVE_SEMIDEFINITE)).is_met(scope)
    return False


class Mender(NamedTuple):
    setting: Setting
    style: styles.Style
    seeded: Random
    budget: Budget
    daring: Daring = Daring.USUAL
    held: Slot | None = None

    def _scope(self, point: Point) -> Scope:
        return Scope(Run(point, self.budget))

    def mended(self, point: Point) -> tuple[Point, list[Condition]]:
        """A point that meets the context and the conditions that show it, or `Unmet`."""
        scope, everything = self._scope(point), []
        for hypothesis in self.setting.hypotheses:
            try:
                everything += conditions(self.setting, hypothesis, scope, self.seeded)
            except NoValue:
                raise Unmet(hypothesis) from None
        kept: list[Condition] = []
        waiting: list[Condition] = []
        for condition in everything:
            (kept if condition.is_met(scope) else waiting).append(condition)
        if not waiting:
            return point, everything
        with self.budget.at_most(_MOST_STEPS):
            for target in sorted(waiting, key=self._turn):
                try:
                    if not target.is_met(scope):
                        point = self._moved(point, target, kept)
                        scope = self._scope(point)
                except LimitExceeded:
                    raise Unmet(target.hypothesis) from None
                kept.append(target)
        return point, everything

    def _turn(self, condition: Condition) -> tuple[bool, float, int]:
        """Inequalities go first, and then the equations that leave the least choice."""
        names = free_names(condition.statement) - self.setting.uses.keys()
        degrees = [degree(condition.statement, frozenset([name])) for name in names]
        return condition.is_equation, -min(degrees, default=0), len(names)

    def _moved(self, point: Point, target: Condition, kept: Sequence[Condition]) -> Point:
        aim, start = self._aim(point, target), self._scope(point)
        for move, chosen in self._moves(point, aim, kept):
            names = frozenset(knob.slot.name for knob in chosen)
            touched = [c for c in kept if self.setting.laws or names & free_names(c.statement)]
            mover = Mover(start, names, aim, touched, self.style, self.seeded)
            try:
                for moved in move(mover, chosen):
                    scope = self._scope(moved)
                    if all(condition.is_met(scope) for condition in (target, *touched)):
                        return moved
            except NoValue:
                continue
        raise Unmet(target.hypothesis)

    def _aim(self, point: Point, target: Condition) -> Condition:
        """A trait of a compound term is met by making the term equal to a value that has it."""
        if not isinstance(stated := target.statement, n.Has):
            return target
        if _is_for_want_of_rank(target, self._scope(point)):
            raise Unmet(target.hypothesis)
        wanted = n.Symbol("?wanted", stated.term.shape)
        height, width = map(self._scope(point).size, stated.term.shape)
        domain = Domain(traits=frozenset([stated.trait]))
        value = styles.draw(domain, height, width, self.style, self.seeded)
        return target._replace(
            statement=n.Relation(Sign.EQUAL, stated.term, wanted),
            bound={**target.bound, Slot(wanted.name): value},
        )

    def _knobs(self, point: Point, wanted: Sequence[Condition]) -> list[Knob]:
        scope = self._scope(point)
        for condition in wanted:
            condition.is_met(scope)
        return [knob for knob in knobs(self.setting, scope) if knob.slot != self.held]

    def _moves(
        self, point: Point, aim: Condition, kept: Sequence[Condition]
    ) -> list[tuple[_Move, Sequence[Knob]]]:
        """Which name is solved for changes from sample to sample, so that no branch is missed."""
        by_name: dict[str, list[Knob]] = {}
        for knob in self._knobs(point, [aim]):
            by_name.setdefault(knob.slot.name, []).append(knob)
        linear: list[tuple[_Move, Sequence[Knob]]] = []
        curved: list[tuple[_Move, Sequence[Knob]]] = []
        for name, chosen in self.seeded.sample(list(by_name.items()), len(by_name)):
            order = degree(aim.statement, frozenset([name]))
            if aim.is_equation and order == 1:
                linear.append((Mover.linear, chosen))
            elif aim.is_equation and order == 2 and matrices.size_of(chosen[0].whole) != (1, 1):
                curved.insert(0, (Mover.gram, chosen))
            if not aim.is_equation or aim.statement.left.shape.is_scalar:  # type: ignore[union-attr]
                curved += [(Mover.along_one, chosen), (Mover.by_scaling, chosen)][: len(chosen)]
                if len(chosen) > 1 and self.seeded.random() < 0.5:
                    curved[-2:] = curved[:-3:-1]
        if not aim.is_equation and self.daring is Daring.THRIFTY:
            return [*((Mover.by_trial, chosen) for chosen in by_name.values()), *curved]
        if not aim.is_equation:
            return [] if self.daring is Daring.LINEAR else curved
        together = self._knobs(point, [aim, *(other for other in kept if other.is_equation)])
        if together and len({knob.slot.name for knob in together}) > 1:
            linear.append((Mover.linear, together))
        if self.daring is Daring.LINEAR or not together:
            return linear
        last: list[tuple[_Move, Sequence[Knob]]] = [(Mover.numerical, together)]
        if self.daring is Daring.BOLD and degree(aim.statement, frozenset(by_name)) > 1:
            return last + curved + linear
        return curved + linear + last if self.seeded.random() < 0.25 else linear + curved + last
