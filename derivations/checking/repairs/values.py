"""Edits that are computed from the values of the two sides: a numeral, or a constant factor."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from derivations.checking.repairs.writing import Change, Writing, fraction_text, rational, unsigned
from derivations.checking.screening import Entries
from derivations.meaning import numerals
from derivations.notation.syntax import Kind, Syntax
from exact.rounding import decimal

_MOST_PLACES = 12
_MOST_ZEROS = 30
_SIMPLE = 1000
"""The largest numerator or denominator of a factor that someone may have dropped."""
_DIGITS = re.compile(r"([-+−]?\s*\d*(?:\.(\d*))?)(.*)", re.DOTALL)


@dataclass(frozen=True)
class Values:
    """The right side comes to `found` at a point where the left comes to `wanted`."""

    side: Writing
    wanted: Entries
    found: Entries
    has_variables: bool
    found_after: Callable[[Change], Entries | None]
    """What the right side comes to at that point, once it is changed."""

    def reprinted(self, approximate: bool) -> Iterator[Change]:
        """A number, vector or matrix that is written out, as it should be and to as many digits."""
        side, entries = self.side, numerals.printed_entries(self.side.tree)
        is_written_out = all(_value(entry) is not None for entry in entries)
        if is_written_out and len(entries) == len(self.wanted):
            changes = [
                side.put(entry, _printed_like(side.source(entry), entry, right, approximate))
                for entry, right, printed in zip(entries, self.wanted, self.found, strict=True)
                if right != printed
            ]
            if changes and all(
                len(change.text) < 60 + change.end - change.start for change in changes
            ):
                yield side.merged(changes)

    def solved(self) -> Iterator[Change]:
        """Each numeral, each coefficient, and a constant term, as would close the gap."""
        side = self.side
        for node in [node for node in side.nodes if node.kind is Kind.NUMERAL][:_MOST_PLACES]:
            if (old := _value(node)) is not None:
                moved = side.put(node, _printed_like(node.text, node, old + 1, False))
                yield moved
                step = self._steps(moved)
                places = len(node.text.partition(".")[2])
                if step and old + step > 0 and ((old + step) * 10**places).denominator == 1:
                    yield side.put_number(node, decimal(old + step, places))
        terms = side.tree.summands[:_MOST_PLACES]
        for term in map(unsigned, terms if self.has_variables or len(terms) == 1 else ()):
            yield (tripled := side.scaled(term, Fraction(3)))
            if (step := self._steps(tripled)) and 1 + 2 * step > 0:
                yield side.scaled(term, 1 + 2 * step)
        ratio = next((a / b for a, b in zip(self.wanted, self.found, strict=False) if b), None)
        if side.tree.kind is Kind.SUM and ratio and (simple := _simple(ratio)):
            factor = "-" if simple == -1 else fraction_text(simple)
            yield side.put(side.tree, factor + side.as_factor(side.tree))
        is_formula = self.has_variables and len(self.found) == 1 and not side.is_printed
        if is_formula and (gap := _simple(self.wanted[0] - self.found[0])):
            constant = f" {'+-'[gap < 0]} {fraction_text(abs(gap))}"
            yield Change(side.tree.end, side.tree.end, constant)

    def rounded(self) -> str | None:
        """The left side as a decimal, for where no short numeral is exactly right."""
        if len(self.wanted) > 1 or (printed := _value(self.side.tree)) is None:
            return None
        if self.side.tree.kind is Kind.NUMERAL and abs(printed - self.wanted[0]) < Fraction(
            1, 1000
        ):
            return self.side.source(self.side.tree)
        return decimal(self.wanted[0], 3)

    def _steps(self, change: Change) -> Fraction | None:
        """How many times the change would close the gap, were the side linear in it."""
        after = self.found_after(change) or ()
        for wanted, found, moved in zip(self.wanted, self.found, after, strict=False):
            if moved != found:
                return _simple((wanted - found) / (moved - found))
        return None


def _simple(value: Fraction) -> Fraction | None:
    """The simple fraction that it is. It may come from the midpoints of balls."""
    near = value.limit_denominator(_SIMPLE)
    is_simple = abs(near - value) < Fraction(1, 10**12) and abs(near.numerator) <= _SIMPLE**2
    return near if is_simple else None


def _value(node: Syntax) -> Fraction | None:
    printed = numerals.printed(node, approximate=False)
    return printed.value if printed else rational(node)


def _printed_like(text: str, node: Syntax, value: Fraction, approximate: bool) -> str:
    """To as many places, and with the same `%` or power of ten, as the numeral that it replaces."""
    number, parts = numerals.printed(node, approximate), _DIGITS.fullmatch(text)
    if number is None or parts is None or not (number.step or parts[3]):
        command = re.search(r"\\[td]frac", text)
        return fraction_text(value).replace(r"\frac", command[0] if command else r"\frac")
    places = len(parts[2] or "")
    unit = number.step * 10**places if number.step and parts[2] else _scale(parts[1], number.value)
    while value and abs(value / unit) * 10**places < 1 and places < _MOST_ZEROS:
        places += 1
    return decimal(value / unit, places) + parts[3]


def _scale(digits: str, value: Fraction) -> Fraction:
    mantissa = int(re.sub(r"\D", "", digits) or 0)
    return abs(value) / mantissa if mantissa else Fraction(1)
