"""Ways to draw values. Generic ones catch a false identity, and special ones its exceptions."""

from random import Random
from typing import NamedTuple

from flint import fmpq

from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.matrices import Value, multiply, transpose
from derivations.evidence.numbers.reals import ONE, ZERO, Real
from derivations.evidence.sampling.domains import SYMMETRIC_TRAITS, Domain
from derivations.terms.nodes import Trait


class Style(NamedTuple):
    numbers: tuple[fmpq, ...]
    counts: tuple[int, ...]
    """For integers that size no array."""
    generic: bool = False
    """Whether agreement at such points is evidence about nearly all points."""


def _numbers(text: str, signs: tuple[int, ...] = (1, -1)) -> tuple[fmpq, ...]:
    return tuple(fmpq(word) * sign for word in text.split() for sign in signs)


_ORDINARY = "1 2 3 4 5 7 1/2 3/2 5/2 1/3 2/3 4/3 7/3 3/4 7/4 6/5"
_FRACTIONS = "1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/5 4/5 1/7 3/7 6/7 1/10 9/10"

MIXED = Style(_numbers(_ORDINARY), (2, 3, 4, 5, 6, 7), generic=True)
POSITIVE = Style(_numbers(_ORDINARY, (1,)), (5, 6, 7, 8, 9, 10), generic=True)
NEGATIVE = Style(_numbers(_ORDINARY, (-1,)), (1, 2, 3, 4), generic=True)
FRACTIONS = Style(_numbers(_FRACTIONS, (1,)), (8, 9, 11, 12, 13), generic=True)
LARGE = Style(_numbers("6 9 11 12 15 20 29/2 26 37 50 100"), (16, 17, 24, 33, 41, 64, 100), True)
SMALL = Style(_numbers("1/8 1/12 1/20 1/30 3/100 1/100 1/1000"), (1, 2, 3), generic=True)
SPARSE = Style(_numbers("0 0 1"), (0, 1, 2))
SIMPLE = Style(_numbers("0 1 1 1 2", (1,)) + _numbers("1", (-1,)), (0, 1, 2, 3, 4, 5))
ZEROS = Style((ZERO,), (0,))
ONES = Style((ONE,), (1,))
TWOS = Style((fmpq(2),), (2,))

HUGE = Style(_numbers("300 1000 1000000"), (130, 300, 1000))
TINY = Style(_numbers("1/10000 1/1000000"), (1, 2, 3))

STYLES = (MIXED, POSITIVE, NEGATIVE, FRACTIONS, LARGE, SMALL, SPARSE, SIMPLE, ZEROS, ONES, TWOS)


def placed(x: fmpq, domain: Domain) -> Real:
    """`x` if it is within the bounds, and otherwise a number that is."""
    low, high = domain.low, domain.high
    if low is not None and high is not None and not low <= x <= high:
        x = low + (high - low) * abs(x) / (abs(x) + 1)
    elif low is not None and x < low:
        x = low + abs(x)
    elif high is not None and x > high:
        x = high - abs(x)
    if Trait.INTEGER in domain.traits:
        x = -reals.floor(-x)
        return x - 1 if high is not None and x > high else x
    return x


def draw(domain: Domain, height: int, width: int, style: Style, seeded: Random) -> Value:
    """A value in the domain, as far as that can be had by construction."""
    if domain.choices:
        return seeded.choice(domain.choices)
    for attempt in range(8):
        value = _constructed(
            domain,
            height,
            width,
            style if attempt < 2 else SIMPLE if attempt < 5 else MIXED,
            seeded,
        )
        if not _is_excluded(value, domain):
            break
    return value


def _is_excluded(value: Value, domain: Domain) -> bool:
    for excluded in domain.excluded:
        if matrices.size_of(excluded) == (1, 1):
            if excluded in matrices.entries(value):
                return True
        elif list(excluded.cells) == list(matrices.entries(value)):
            return True
    needs_rank = not domain.traits.isdisjoint([Trait.INVERTIBLE, Trait.FULL_COLUMN_RANK])
    return needs_rank and matrices.rank(value) < matrices.size_of(value)[1]


def _constructed(domain: Domain, height: int, width: int, style: Style, seeded: Random) -> Value:
    traits = domain.traits
    if Trait.ORTHOGONAL in traits and height >= width:
        return _orthogonal_of_kind(traits, height, width, style, seeded)
    if Trait.INTEGER in traits and seeded.random() < 0.7:
        signs = [reals.sign(x) or 1 for x in seeded.choices(style.numbers, k=height * width)]
        cells = [fmpq(seeded.choice(style.counts) * sign) for sign in signs]
    else:
        cells = seeded.choices(style.numbers, k=height * width)
    if domain.low is not None or domain.high is not None or Trait.INTEGER in traits:
        cells = [placed(x, domain) for x in cells]
    value = matrices.shaped(height, width, cells)
    if not traits or height != width:
        return value
    if Trait.DIAGONAL in traits:
        value = matrices.diagonal(matrices.main_diagonal(value))
    if Trait.POSITIVE_DEFINITE in traits:
        ridge = abs(seeded.choice(style.numbers)) or ONE
        return matrices.add(multiply(transpose(value), value), matrices.diagonal([ridge] * height))
    if Trait.POSITIVE_SEMIDEFINITE in traits:
        factor = matrices.from_rows(matrices.rows_of(value)[: seeded.randint(1, height + 1)])
        return multiply(transpose(factor), factor)
    if not traits.isdisjoint(SYMMETRIC_TRAITS):
        rows = matrices.rows_of(value)
        return matrices.tabulate(height, width, lambda i, j: rows[min(i, j)][max(i, j)])
    return value


def orthonormal(height: int, width: int, style: Style, seeded: Random) -> Value:
    """Some columns of a Cayley transform `(I - S)(I + S)⁻¹`, each with a sign."""
    upper = [seeded.choices(style.numbers, k=height) for _ in range(height)]
    skew = matrices.tabulate(
        height, height, lambda i, j: upper[min(i, j)][max(i, j)] * ((i < j) - (i > j))
    )
    unit = matrices.identity(height)
    turn = multiply(matrices.subtract(unit, skew), matrices.inverse(matrices.add(unit, skew)))
    rows, signs = matrices.rows_of(turn), seeded.choices((1, -1), k=width)
    columns = seeded.sample(range(height), width)
    return matrices.tabulate(height, width, lambda i, j: rows[i][columns[j]] * signs[j])


def _orthogonal_of_kind(
    traits: frozenset[Trait], height: int, width: int, style: Style, seeded: Random
) -> Value:
    frame = orthonormal(height, width, style, seeded)
    if traits.isdisjoint([Trait.SYMMETRIC, Trait.DIAGONAL]):
        return frame
    flips = matrices.diagonal(seeded.choices((ONE, -ONE), k=width))
    return flips if Trait.DIAGONAL in traits else multiply(multiply(frame, flips), transpose(frame))
