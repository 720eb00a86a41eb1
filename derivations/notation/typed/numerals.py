"""Numerals as people type them, in the spelling that the lexer reads."""

import re
from collections import deque
from collections.abc import Callable

from derivations.notation.syntax import Unreadable
from derivations.notation.typed.names import Names
from derivations.notation.typed.pieces import Piece, Pieces, Sort, split

Fork = Callable[[str, str], str]
"""Takes the usual reading and another one, and gives the one to use."""

_GROUPED = re.compile(r"(?<![\d.])[1-9]\d{0,2}(,\d{3})+(\.\d+)?(?![\d,])")
_LONGEST_PERIODIC = 60
_PERIOD = re.compile(r"(\d*\.\d*?)(?:(\d)\2{2,}|(\d{2,}?)\3+)")


def without_thousands(text: str, names: Names) -> str:
    """Outside all brackets, `1,000,000` is a number, and `2,361` may be either of two."""

    def joined(found: re.Match[str]) -> str:
        before = text[: found.start()]
        if sum(map(before.count, "([")) > sum(map(before.count, ")]")) or is_in_set(before):
            return found[0]
        if found[0].count(",") == 1 and not found[2] and not names.is_open:
            decimal, whole = found[0].replace(",", "."), found[0].replace(",", "")
            raise Unreadable(f"{found[0]} may mean {decimal} or {whole}", found.start())
        return found[0].replace(",", "")

    def is_in_set(before: str) -> bool:
        return bool(re.search(r"(?:\\|^|[= ])\{[^}]*$", before))

    return _GROUPED.sub(joined, text)


def refuse_decimal_commas(inside: Pieces) -> None:
    """In `(1,5; 2,5)` and `(1,5, 2)` some commas may be decimal points."""
    pairs = zip(inside, inside[1:], inside[2:], strict=False)
    separators = [(a, b, c) for a, b, c in pairs if b.text in (",", ";")]
    tight = [b for a, b, c in separators if b.text == "," and not c.gap and _are_whole(a, c)]
    loose = any(b.text == ";" or c.gap for _, b, c in separators)
    if tight and loose and all(len(item) < 3 for item in split(inside, ",", ";")):
        raise Unreadable("a comma may be a decimal point here: write 1.5", tight[0].start)


def _are_whole(*pieces: Piece) -> bool:
    return all(piece.text.isdigit() for piece in pieces)


def numeral(piece: Piece, rest: deque[Piece], names: Names, fork: Fork) -> str:
    """What belongs to the numeral is taken from `rest`."""
    text = piece.text.replace("E", "e").rstrip(".")
    following = [other.text for other in list(rest)[:4]]
    if text.isdigit():
        if following[1:2] != ["/"] or not _is_proper(list(rest)[:4]):
            return text
        above, _, below = (rest.popleft().text for _ in range(3))
        return rf"({text} + \frac{{{above}}}{{{below}}})"
    if re.fullmatch(r"\d+e[-+]\d", piece.text):
        with_euler = text.replace("e", " e ")
        return fork(with_euler, text) if "e" in names.letters else fork(text, with_euler)
    if re.fullmatch(r"\d+\{,\}\d{3}", text):
        decimal = text.replace("{,}", ".")
        return decimal if text[0] == "0" else fork(text, decimal)
    if re.fullmatch(r"\d*\.\d+", text) and following[:1] in (["..."], [r"\dots"], [r"\ldots"]):
        rest.popleft()
        return _continued(text, fork)
    return text


def _is_proper(fraction: Pieces) -> bool:
    """The `1/2` of the mixed number `2 1/2`."""
    if len(fraction) < 3 or not _are_whole(fraction[0], fraction[2]):
        return False
    ends = all(other.sort is Sort.SIGN and other.text not in "^**" for other in fraction[3:])
    return ends and int(fraction[0].text) < int(fraction[2].text)


def _continued(digits: str, fork: Fork) -> str:
    """`0.333…` repeats. `1.414…` was cut off, and its rounding may end one higher."""
    if len(digits) <= _LONGEST_PERIODIC and (period := _PERIOD.fullmatch(digits)):
        return fork(rf"{period[1]}\overline{{{period[2] or period[3]}}}", digits)
    whole, decimals = digits.split(".")
    higher = str(int(whole + decimals) + 1).zfill(len(decimals) + 1)
    return fork(digits, f"{higher[: -len(decimals)]}.{higher[-len(decimals) :]}")
