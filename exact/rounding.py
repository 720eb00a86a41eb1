"""Rationals as people print them, and whether a printed numeral is a correct rounding."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

SHORT = 10**9
"""A fraction is worth showing to a person if its numerator and denominator are below this."""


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


def significant(value: Fraction, digits: int) -> str:
    """`value` rounded to `digits` significant digits; very large and small ones get an exponent."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    return f"{context.divide(value.numerator, value.denominator):g}"


def is_short(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) < SHORT


def brief(value: Fraction) -> str:
    """The fraction if it is short, and otherwise its leading digits, marked as a rounding."""
    return str(value) if is_short(value) else f"≈{significant(value, 10)}"
