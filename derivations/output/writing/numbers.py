"""Exact numbers, and the rounding that stands beside them."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.nodes import Term
from derivations.terms.to_sympy import NoCounterpart, to_sympy
from derivations.terms.walk import free_names, rebuild
from exact.rounding import decimal, is_short, significant

PLACES = 3
_MOST_EXACT_PLACES = 12
_LONGEST_IN_A_TABLE = 10**4
_WORKING_DIGITS = 60


def rounded(value: Fraction) -> str:
    """To `PLACES` decimals, or as many more as show that many digits; if fewer are exact, those."""
    if value and not Fraction(1, 10**5) <= abs(value) < 10**7:
        digits, _, power = f"{Decimal(significant(value, PLACES + 1)):e}".partition("e")
        return rf"{digits} \times 10^{{{int(power)}}}"
    places = PLACES
    while 0 < abs(value) * 10**places < 10 ** (PLACES - 1):
        places += 1
    return decimal(value, min(places, _places(value, otherwise=places)))


def is_brief(value: Fraction) -> bool:
    return abs(value.numerator) + value.denominator < _LONGEST_IN_A_TABLE


def with_rounding(value: Fraction, exactly: bool) -> str:
    """For a table: `1/3 \\approx 0.333`, or only the decimals."""
    beside = rounding(n.Number(value)) if exactly else None
    return " ".join([str(value), *beside]) if beside and beside[0] != "=" else rounded(value)


def rounding(term: Term) -> tuple[str, str] | None:
    """The sign and the decimals to put after a number or a column, if they add anything."""
    is_column = isinstance(term, n.Matrix) and len(term.rows[0]) == 1
    entries = _entries(term) if is_column else [term]
    values = [value for entry in entries if (value := _value(entry)) is not None]
    if len(values) < len(entries) or all(_is_decimal(entry) for entry in entries):
        return None
    texts = list(map(rounded, values))
    is_exact = all(
        r"\times" not in t and Fraction(t) == v for t, v in zip(texts, values, strict=True)
    )
    sign = "=" if is_exact else r"\approx"
    body = r" \\ ".join(texts)
    return sign, rf"\begin{{bmatrix}} {body} \end{{bmatrix}}" if is_column else body


def is_too_long(term: Term) -> bool:
    """Whether the exact fractions would tell a reader nothing."""
    return any(isinstance(e, n.Number) and not is_short(e.value) for e in _entries(term))


def in_decimals(node: Any) -> Any:
    """Each matrix whose entries all have short exact decimals is written in them, as data are."""
    entries = _entries(node) if isinstance(node, n.Matrix) else []
    places = [_places(e.value, -1) if isinstance(e, n.Number) else -1 for e in entries]
    if not entries or min(places) < 0:
        return rebuild(node, in_decimals)
    return rebuild(node, lambda e: n.Number(e.value, Fraction(1, 10 ** _places(e.value, 0))))


def _entries(term: Term) -> list[Term]:
    return [entry for row in term.rows for entry in row] if isinstance(term, n.Matrix) else [term]


def _places(value: Fraction, otherwise: int) -> int:
    counts = range(_MOST_EXACT_PLACES + 1)
    return next((count for count in counts if (value * 10**count).denominator == 1), otherwise)


def _is_decimal(term: Term) -> bool:
    return latex(term).lstrip("-").replace(".", "").isdigit()


def _value(term: Term) -> Fraction | None:
    if free_names(term) or not term.shape.is_scalar:
        return None
    try:
        value = to_sympy(term, {})
    except NoCounterpart:
        return None
    if value.is_Rational:
        return Fraction(value.p, value.q)
    return Fraction(str(value.evalf(_WORKING_DIGITS))) if value.is_real else None
