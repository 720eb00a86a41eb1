"""A point: a value for each symbol, each member of a family and each unknown function."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from derivations.evidence.evaluation.chance import Chance
from derivations.evidence.numbers.failures import Undecided
from derivations.evidence.numbers.matrices import Value, size_of


class Slot(NamedTuple):
    name: str
    indices: tuple[int, ...] = ()


class Point(NamedTuple):
    """Families have no end, so a value is drawn when it is first needed."""

    draw: Callable[[Slot, int, int], Value]
    """Gives the same value each time for one slot, of this height and width."""
    chosen: Mapping[Slot, Value] = {}
    chance: Chance = Chance()
    reach: int = 6
    """How far an index with no bound is followed."""

    def value(self, slot: Slot, height: int, width: int) -> Value:
        found = self.chosen.get(slot)
        found = self.draw(slot, height, width) if found is None else found
        if size_of(found) != (height, width):
            raise Undecided(f"{slot.name} has more than one shape")
        return found

    def changed(self, values: Mapping[Slot, Value]) -> "Point":
        return Point(self.draw, {**self.chosen, **values}, self.chance, self.reach)
