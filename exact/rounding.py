"""Rationals as people print them, and whether a printed numeral is a correct rounding."""

from decimal import Decimal
from fractions import Fraction


def rounds_to(value: Fraction, printed: Fraction, step: Fraction) -> bool:
    """Whether `printed`, whose last digit is worth `step`, is correct to that digit.

    At a tie both neighbours are correct.
    """
    return 2 * abs(value - printed) <= step


def decimal(value: Fraction, places: int) -> str:
    """`value` rounded to `places` decimals (to tens at −1), a tie going away from zero."""
    steps = (2 * abs(value) * Fraction(10) ** places + 1) // 2
    negative = value < 0 and steps > 0
    return f"{Decimal((negative, Decimal(steps).as_tuple().digits, -places)):f}"
