"""The trials that a search makes: at which sizes, and with values of which styles."""

from collections.abc import Mapping
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from flint import fmpq

from derivations.evidence.sampling import styles
from derivations.evidence.sampling.mend import Daring
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use


class Sizing(Enum):
    APART = auto()
    """All different, from 2 up; and next time in the opposite order."""
    ANY = auto()


_LEAST, _ALIKE = 1, 3


class Trial(NamedTuple):
    palette: tuple[Style, ...]
    sizing: Sizing | int
    """A number is the size of every dimension."""
    daring: Daring = Daring.USUAL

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


GENERIC = (
    Trial((styles.MIXED,), Sizing.APART),
    Trial((styles.MIXED,), Sizing.APART),
    Trial((styles.POSITIVE,), _ALIKE),
    Trial((styles.NEGATIVE,), _LEAST),
)
SPECIAL = (
    Trial((styles.ZEROS,), _LEAST),
    Trial((styles.SPARSE,), Sizing.APART),
    Trial((styles.FRACTIONS,), Sizing.APART),
    Trial((styles.LARGE,), Sizing.ANY),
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
