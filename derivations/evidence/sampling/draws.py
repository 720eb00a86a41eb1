"""The first draw of a point: each value in its own domain, before the hypotheses are mended."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.numbers.matrices import Value
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.conditions import Condition
from derivations.evidence.sampling.domains import ANYTHING, Domain
from derivations.evidence.sampling.mend import Unmet
from derivations.evidence.sampling.setting import Setting
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use
from derivations.limits.budget import Budget
from derivations.terms.nodes import Every, Statement

_SIZE_ATTEMPTS = 40
_MULTIPLES = tuple(map(fmpq, (1, 1, 1, -1, 2)))


def first_draw(
    setting: Setting,
    statement: Statement,
    wishes: Mapping[str, int],
    palette: Sequence[Style],
    seeded: Random,
    budget: Budget,
) -> Point:
    """A point whose sizes meet what is said of them, as near to those wished for as that allows."""
    for attempt in range(_SIZE_ATTEMPTS):
        point = Point(_Draws(setting, wishes, palette, seeded), chance=setting.chance(seeded))
        scope = Scope(Run(point, budget))
        unmet = next((h for h in setting.about_sizes if not Condition(h, h).is_met(scope)), None)
        if unmet is None:
            return _reaching_far_enough(setting, statement, scope) if setting.has_endless else point
        spread = 1 + attempt // 6
        wishes = {
            name: max(1, wish + seeded.randint(-spread, spread)) for name, wish in wishes.items()
        }
    assert unmet is not None
    raise Unmet(unmet)


def _reaching_far_enough(setting: Setting, statement: Statement, scope: Scope) -> Point:
    """What is said of a whole family must hold of every member that is read."""
    for reader in (statement, *(h for h in setting.hypotheses if not isinstance(h, Every))):
        with suppress(NoValue):
            list(scope.gaps(reader))
            scope.truth(reader)
    read = scope.run.read
    indices = [abs(index) for slot in read for index in slot.indices]
    ends = [reals.integer(read.get(Slot(name), reals.ZERO)) or 0 for name in setting.uses]
    return scope.run.point._replace(reach=max([1, *indices, *ends]) + 1)


def forked(point: Point) -> Point:
    """The same point, at which further values can be drawn with no effect on this one."""
    assert isinstance(point.draw, _Draws)
    return Point(point.draw.fork(), *point[1:])


class _Draws:
    """Each name takes one style of the palette, and each size what is nearest to its wish."""

    def __init__(
        self, setting: Setting, sizes: Mapping[str, int], palette: Sequence[Style], seeded: Random
    ) -> None:
        self.setting, self.sizes, self.palette, self.seeded = setting, sizes, palette, seeded
        self.drawn: dict[Slot, Value] = {}
        self.style_of: dict[str, Style] = {}
        self._borrows = False
        """Whether `seeded` is shared with a fork. It is slow to copy, and often not needed."""

    def fork(self) -> "_Draws":
        other = _Draws(self.setting, self.sizes, self.palette, self.seeded)
        self._borrows = other._borrows = True
        other.drawn, other.style_of = dict(self.drawn), dict(self.style_of)
        return other

    def __call__(self, slot: Slot, height: int, width: int) -> Value:
        if (value := self.drawn.get(slot)) is None:
            if self._borrows:
                state, self.seeded = self.seeded.getstate(), Random.__new__(Random)
                self.seeded.setstate(state)
                self._borrows = False
            value = self.drawn[slot] = self._draw(slot, height, width)
        return value

    def _draw(self, slot: Slot, height: int, width: int) -> Value:
        domain, seeded = self.setting.domain(slot, Point(self)), self.seeded
        if slot.name in self.sizes:
            least = 0 if self.setting.uses[slot.name] is Use.COUNT else 1
            wish = seeded.randint(least, 3) if slot.indices else self.sizes[slot.name]
            return _size(wish, domain, seeded)
        if len(self.palette) > 1 and domain is ANYTHING and seeded.random() < 0.2:
            # Inequalities are tight at equal or parallel values.
            earlier = [x for x in self.drawn.values() if matrices.size_of(x) == (height, width)]
            if earlier:
                return matrices.multiply(seeded.choice(_MULTIPLES), seeded.choice(earlier))
        style = self.style_of.setdefault(slot.name, seeded.choice(self.palette))
        return styles.draw(domain, height, width, style, seeded)


def _size(wish: int, domain: Domain, seeded: Random) -> Value:
    if domain.choices:
        return seeded.choice(domain.choices)
    options = (styles.placed(fmpq(wish + k), domain) for k in (0, 1, -1, 2))
    return next((size for size in options if size not in domain.excluded), fmpq(wish))
