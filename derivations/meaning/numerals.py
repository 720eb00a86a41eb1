"""Numerals as exact rationals, and the digit to which each may have been rounded."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from operator import ge, gt, le, lt

from derivations.meaning.names import is_transpose_mark, name_of
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Negate, Number, Term

MAX_EXPONENT = 4000
TINY = Fraction(1, 10**9)
_ORDERS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "<": lt,
    r"\le": le,
    ">": gt,
    r"\ge": ge,
}
_PARTS = re.compile(r"(\d*)(?:\.(\d*)(?:\((\d+)\))?)?(?:e([-+]?\d{1,3}))?")


@lru_cache(maxsize=1 << 12)
def _digits(text: str, approximate: bool) -> Number | None:
    if not (found := _PARTS.fullmatch(text)):
        return None
    whole, decimals, period, exponent = found.groups("")
    scale = Fraction(10) ** (int(exponent or 0) - len(decimals))
    value = int(whole + decimals or 0) * scale
    if period:
        return Number(value + Fraction(int(period), 10 ** len(period) - 1) * scale)
    if decimals:
        return Number(value, scale)
    # Zeros at the end of an approximate integer need not be digits: 1024 ≈ 1000.
    zeros = len(whole) - len(whole.rstrip("0")) if value else 0
    return Number(value, scale * 10**zeros if approximate else None)


def _power_of_ten(tree: Syntax) -> Fraction | None:
    if tree.kind is Kind.SUP and tree.parts[0] == Syntax(Kind.NUMERAL, "10"):
        exponent = printed(tree.parts[1], approximate=False)
        if exponent and exponent.value.denominator == 1 and abs(exponent.value) <= MAX_EXPONENT:
            return Fraction(10) ** int(exponent.value)
    return None


def printed(tree: Syntax, approximate: bool) -> Number | None:
    """The value of a number as results are printed: `-0.769`, `75\\%`, `5.15 \\times 10^{-3}`."""
    scale: Fraction | None = None
    match tree:
        case Syntax(Kind.NUMERAL, text):
            return _digits(text, approximate)
        case Syntax(Kind.SIGNED, "-" | "+" as sign):
            scale = Fraction(-1 if sign == "-" else 1)
        case Syntax(Kind.POSTFIX, "%"):
            # 33% has two decimals.
            share = printed(tree.parts[0], approximate)
            return share and Number(share.value / 100, (share.step or Fraction(1)) / 100)
        case Syntax(Kind.FACTORS, _, (_, times, tens)) if times.is_mark(r"\times", r"\cdot"):
            scale = _power_of_ten(tens)
    if scale is None or (inner := printed(tree.parts[0], approximate)) is None:
        return None
    return Number(inner.value * scale, inner.step and inner.step * abs(scale))


def printed_entries(tree: Syntax) -> list[Syntax]:
    """The entries of a vector or matrix that is written out; any other tree is its only entry."""
    if tree.kind is Kind.SUP and is_transpose_mark(tree.parts[1]):
        return printed_entries(tree.parts[0]) if tree.parts[0].kind is Kind.FENCE else [tree]
    if tree.kind is Kind.FENCE and tree.text in ("()", "[]"):
        return printed_entries(tree.parts[0]) if tree.parts[0].kind is not Kind.SUM else [tree]
    if tree.kind in (Kind.LIST, Kind.GRID):
        return [entry for part in tree.parts for entry in printed_entries(part)]
    return [tree]


def is_printed(tree: Syntax) -> bool:
    return all(printed(entry, approximate=False) for entry in printed_entries(tree))


def meets(bound: Syntax, values: Mapping[str, Term]) -> bool:
    """False if a relation such as `0 \\le x` plainly fails for these values of its names."""
    left, sign, right = bound.parts
    numbers = []
    for side in (left, right):
        name = name_of(side)
        term = values.get(name.single.key) if name else printed(side, approximate=False)
        negated = isinstance(term, Negate)
        term = term.operand if isinstance(term, Negate) else term
        if not isinstance(term, Number):
            return True
        numbers.append(-term.value if negated else term.value)
    return _ORDERS[sign.text](*numbers) if sign.text in _ORDERS else True


def is_zero(tree: Syntax) -> bool:
    core = tree.core if tree.kind is Kind.SUB else tree
    return core.kind is Kind.NUMERAL and core.text == "0"
