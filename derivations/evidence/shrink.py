"""Making a counterexample simple enough to redo by hand. One ordering defines "simpler"."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from random import Random

from flint import fmpq

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.goals import Goal
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.numbers.matrices import entries
from derivations.evidence.numbers.reals import Real
from derivations.evidence.samples import Sample, sample_at
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.draws import first_draw
from derivations.evidence.sampling.mend import Daring, Mender, Unmet
from derivations.evidence.sampling.moves import knobs, turned
from derivations.evidence.sampling.usage import Use
from derivations.limits.budget import Budget, Limit, LimitExceeded

_EFFORT = Limit(25_000, "steps of shrinking")
_PALETTES = [(styles.SIMPLE,)] * 3 + [(styles.SPARSE,), (styles.ONES,), (styles.MIXED,)]
_SIMPLEST = [fmpq(text) for text in ("0", "1", "-1", "2", "-2", "3", "4", "1/2")]


def _weight(x: Real) -> int:
    """0, 1, -1, 2 and so on come first, then fractions, and irrationals last."""
    if not isinstance(x, fmpq):
        return 10**4
    above = int(x.p)
    return 2 * abs(above) + (above < 0) + 8 * (int(x.q) - 1)


def _simpler_than(x: Real) -> list[Real]:
    options: list[Real] = list(_SIMPLEST)
    if reals.integer(x) is None and reals.is_moderate(x):
        options += (reals.rational(reals.fraction(x).limit_denominator(q)) for q in (1, 10, 100))
    weight = _weight(x)
    return [option for option in options if _weight(option) < weight]


def _complexity(goal: Goal, sample: Sample) -> tuple[int, int]:
    values = sample.with_context().run.read
    sizes = sum(_weight(x) for slot, x in values.items() if slot.name in goal.setting.uses)
    return sizes, sum(_weight(x) for value in values.values() for x in entries(value))


class _Shrinker:
    def __init__(self, goal: Goal, failure: Sample) -> None:
        self.goal, self.best = goal, failure
        self.complexity = _complexity(goal, failure)
        self.seeded = Random(0)

    def offer(self, point: Point, mender: Mender) -> bool:
        with suppress(Unmet, NoValue):
            sample = sample_at(self.goal, point, mender)
            if sample.fails and (complexity := _complexity(self.goal, sample)) < self.complexity:
                self.best, self.complexity = sample, complexity
                return True
        return False

    def _smaller_sizes(self) -> Iterator[dict[str, int]]:
        setting, values = self.goal.setting, self.best.with_context().run.read
        names = list(setting.uses)
        ranges = [
            range(
                setting.uses[name] is not Use.COUNT,
                min(reals.integer(values.get(Slot(name))) or 1, 12) + 1,
            )
            for name in names
        ]
        for sizes in sorted(islice(product(*ranges), 2000), key=sum)[:24]:
            yield dict(zip(names, sizes, strict=True))

    def redraw(self, budget: Budget) -> None:
        """Small integers, at each size from the least up."""
        setting, statement = self.goal.setting, self.goal.statement
        for wishes in self._smaller_sizes():
            for palette in _PALETTES:
                with suppress(Unmet, NoValue):
                    point = first_draw(setting, statement, wishes, palette, self.seeded, budget)
                    mender = Mender(setting, palette[0], self.seeded, budget)
                    if self.offer(point, mender):
                        return

    def simplify_entries(self, budget: Budget) -> None:
        setting = self.goal.setting
        options = knobs(setting, self.best.with_context())
        for place in range(len(options)):
            for knob in options[place : place + 1]:
                mender = Mender(
                    setting, styles.SIMPLE, self.seeded, budget, Daring.LINEAR, knob.slot
                )
                for value in _simpler_than(knob.value):
                    if self.offer(turned(self.best.point, [knob], [value]), mender):
                        options = knobs(setting, self.best.with_context())
                        break


def shrunk(goal: Goal, failure: Sample) -> Sample:
    if goal.is_determined:
        return failure
    with reals.precision(reals.BITS):
        shrinker = _Shrinker(goal, failure)
        for step in (shrinker.redraw, shrinker.simplify_entries):
            with suppress(LimitExceeded, NoValue):
                step(Budget(_EFFORT))
        return shrinker.best
