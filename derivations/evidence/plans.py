"""The trials that a search makes: at which sizes, and with values of which styles."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from random import Random

from flint import fmpq

from derivations.evidence.evaluation.point import Point
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.conditions import Condition
from derivations.evidence.sampling.draws import first_draw, forked
from derivations.evidence.sampling.mend import Daring, Mender, Unmet
from derivations.evidence.sampling.setting import Setting
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use
from derivations.limits.budget import Budget, Limit, LimitExceeded
from derivations.terms.nodes import TRUE, Statement


class Sizing(Enum):
    APART = auto()
    """All different, from 2 up; and next time in the opposite order."""
    ANY = auto()


_LEAST, _ALIKE = 1, 3


@dataclass(frozen=True, eq=False)
class Trial:
    palette: tuple[Style, ...]
    sizing: Sizing | int
    """A number is the size of every dimension."""
    daring: Daring = Daring.USUAL

    def point(
        self, setting: Setting, statement: Statement, number: int, budget: Budget
    ) -> tuple[Point, Sequence[Condition]]:
        """A point for trial `number` of a search, and the conditions that it meets.

        Raises `Unmet`, `NoValue` or `LimitExceeded`. The steps count even if the point was known.
        """
        reader = statement if setting.has_endless else TRUE
        found, steps = _mended(self, setting, reader, number, budget.limit)
        budget.spent += steps
        if isinstance(found, Exception):
            raise found.with_traceback(None)
        return forked(found[0]), found[1]

    def wishes(self, uses: Mapping[str, Use], number: int, seeded: Random) -> dict[str, int]:
        """A value for each integer, when this is trial `number` of a search."""
        extents = [name for name, use in uses.items() if use >= Use.LENGTH]
        sizes = self._sizes(len(extents), number, seeded)
        wishes = dict(zip(extents, sizes, strict=True))
        for name, use in uses.items():
            if use is Use.INDEX:
                wishes[name] = seeded.randint(1, min(sizes, default=4))
                wishes[name] += self.sizing is Sizing.ANY and seeded.choice((0, 0, 1, 2))
            elif use is Use.COUNT:
                wishes[name] = seeded.choice(seeded.choice(self.palette).counts)
        return wishes

    def _sizes(self, count: int, number: int, seeded: Random) -> list[int]:
        apart = [2 + (k + number // 2 * (count == 1)) % 4 for k in range(count)]
        if count > 2:
            Random(number // 2).shuffle(apart)
        drawn = seeded.choices((1, 2, 2, 3, 3, 4, 5), k=count)
        if isinstance(self.sizing, int):
            return [self.sizing] * count
        return drawn if self.sizing is Sizing.ANY else apart[:: -1 if number % 2 else 1]


@lru_cache(maxsize=1 << 11)
def _mended(
    trial: Trial, setting: Setting, statement: Statement, number: int, limit: Limit
) -> tuple[tuple[Point, Sequence[Condition]] | Exception, int]:
    """Meeting the hypotheses costs the most, and the links of a chain or the edits of a line have
    the same ones. No value is drawn at the point that is kept, so its users cannot sway each other.
    """
    seeded, budget = Random(number), Budget(limit)
    wishes = trial.wishes(setting.uses, number, seeded)
    try:
        point = first_draw(setting, statement, wishes, trial.palette, seeded, budget)
        mender = Mender(setting, trial.palette[0], seeded, budget, trial.daring)
        return mender.mended(point), budget.spent
    except (Unmet, NoValue, LimitExceeded) as failure:
        failure.__context__ = None
        return failure.with_traceback(None), budget.spent


GENERIC = (
    Trial((styles.MIXED,), Sizing.APART, Daring.THRIFTY),
    Trial((styles.MIXED,), Sizing.APART, Daring.THRIFTY),
    Trial((styles.POSITIVE,), _ALIKE, Daring.THRIFTY),
    Trial((styles.NEGATIVE,), _LEAST),
)
SPECIAL = (
    Trial((styles.ZEROS,), _LEAST),
    Trial((styles.SPARSE,), Sizing.APART),
    Trial((styles.FRACTIONS,), Sizing.APART, Daring.THRIFTY),
    Trial((styles.LARGE,), Sizing.ANY, Daring.THRIFTY),
)
EACH_STYLE = (
    *(Trial((style,), Sizing.APART) for style in styles.STYLES),
    *[Trial((styles.MIXED,), Sizing.ANY)] * 4,
)
EACH_STYLE_SMALL = tuple(Trial((style,), _LEAST) for style in reversed(styles.STYLES))
MEDLEY = (
    Trial((styles.MIXED,), Sizing.APART, Daring.BOLD),
    *[Trial(styles.STYLES, Sizing.ANY), Trial((styles.SPARSE, styles.SIMPLE), Sizing.ANY)] * 2,
    *[Trial(styles.STYLES, Sizing.ANY), Trial((styles.MIXED,), Sizing.ANY)] * 2,
) * 8
FAR_OUT = (
    *[
        Trial((styles.HUGE,), Sizing.ANY),
        Trial((styles.HUGE, styles.TINY, styles.MIXED), Sizing.ANY),
    ]
    * 3,
    Trial((styles.TINY,), Sizing.ANY),
)
LARGE_ARRAYS = tuple(
    Trial((style,), size) for size in (8, 17, 40) for style in (styles.ONES, styles.POSITIVE)
)
EACH_COUNT = tuple(
    Trial((styles.POSITIVE._replace(numbers=(fmpq(k),), counts=(k,), generic=False),), _ALIKE)
    for k in range(3, 65)
)
