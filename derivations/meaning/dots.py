"""`x_1 + \\dots + x_N` as the sum that it abbreviates, and likewise for products."""

from dataclasses import replace

from derivations.meaning.session import Unsupported
from derivations.notation.syntax import Kind, Syntax, joined

_INDEX = Syntax(Kind.LETTER, r"\iota")
_UNCLEAR = Unsupported("the pattern that the dots continue is not clear")


def _generalised(first: Syntax, last: Syntax, ends: set[tuple[Syntax, Syntax]]) -> Syntax:
    """What two terms have in common, with the index wherever they differ."""
    if first == last:
        return first
    if first.parts and (first.kind, first.text, len(first.parts)) == (
        last.kind,
        last.text,
        len(last.parts),
    ):
        pairs = zip(first.parts, last.parts, strict=True)
        return replace(first, parts=tuple(_generalised(a, b, ends) for a, b in pairs))
    ends.add((first, last))
    return _INDEX


def _unsigned(tree: Syntax) -> Syntax:
    return tree.parts[0] if tree.kind is Kind.SIGNED and tree.text == "+" else tree


def _range(before: list[Syntax], last: Syntax) -> tuple[Syntax, Syntax, Syntax]:
    ends: set[tuple[Syntax, Syntax]] = set()
    pattern = _generalised(before[-1], last, ends)
    if len(ends) != 1:
        raise _UNCLEAR
    low, high = ends.pop()
    if not low.text.isdigit() or (high.text.isdigit() and int(high.text) <= int(low.text)):
        raise _UNCLEAR
    doubles = low.text == "2" and high.text.isdigit() and int(high.text).bit_count() == 1
    if doubles and pattern == _INDEX:
        raise _UNCLEAR
    earlier: set[tuple[Syntax, Syntax]] = set()
    if len(before) > 1 and _generalised(before[-2], before[-1], earlier) == pattern:
        if earlier != {(Syntax(Kind.NUMERAL, str(int(low.text) - 1)), low)}:
            raise _UNCLEAR
        return pattern, low, high
    scripts = (node.parts[1] for node in pattern.walk() if node.kind in (Kind.SUB, Kind.SUP))
    is_a_script = any(_INDEX in script.walk() for script in scripts)
    # Nothing else shows the step: 1 + … + (2n - 1) may well go by twos.
    if not is_a_script and (low.text != "1" or high.kind not in (Kind.LETTER, Kind.NUMERAL)):
        raise _UNCLEAR
    return pattern, low, high


def run_from_one(before: list[Syntax], last: Syntax) -> tuple[Syntax, Syntax, Syntax] | None:
    """The entries `x_1, x_2, \\dots, x_n` as a pattern, its index, and their number."""
    try:
        pattern, low, high = _range(before, last)
    except Unsupported:
        return None
    firsts = {_generalised(entry, last, set()) for entry in before}
    return (pattern, _INDEX, high) if low.text == str(len(before)) and firsts == {pattern} else None


def without_dots(parts: tuple[Syntax, ...], operator: str) -> list[Syntax]:
    """Summands or factors, with each run round dots made one `\\sum` or `\\prod`."""
    result: list[Syntax] = []
    pending = iter(parts)
    for part in pending:
        if not _unsigned(part).is_mark(r"\dots"):
            result.append(part)
            continue
        last = next((p for p in pending if not p.is_mark(r"\cdot", r"\times")), None)
        before = [_unsigned(p) for p in result if not p.is_mark(r"\cdot", r"\times")]
        if last is None or not before:
            raise _UNCLEAR
        pattern, low, high = _range(before, _unsigned(last))
        while result.pop().kind is Kind.MARK:
            pass
        start = joined(Kind.RELATION, [_INDEX, Syntax(Kind.MARK, "="), low])
        sign = joined(Kind.SUP, [joined(Kind.SUB, [Syntax(Kind.MARK, operator), start]), high])
        whole = joined(Kind.FACTORS, [sign, joined(Kind.FENCE, [pattern], "()")])
        result += [Syntax(Kind.MARK, r"\cdot")] * (operator == r"\prod" and bool(result))
        result.append(joined(Kind.FENCE, [whole], "()"))
    return result
