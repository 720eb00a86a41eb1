"""`x_1 + \\dots + x_N` as the sum that it abbreviates, and likewise for products and vectors."""

from dataclasses import replace

from derivations.meaning.session import Unsupported
from derivations.notation.syntax import Kind, Syntax, joined

_INDEX = Syntax(Kind.LETTER, r"\iota")
_UNCLEAR = Unsupported("the pattern that the dots continue is not clear")
_TIMES = (r"\cdot", r"\times")


def is_dots(tree: Syntax) -> bool:
    return tree.is_mark(r"\dots")


def _generalised(first: Syntax, last: Syntax, ends: set[tuple[Syntax, Syntax]]) -> Syntax:
    """What two terms have in common, with the index wherever they differ."""
    if first == last:
        return first
    is_alike = (first.kind, first.text, len(first.parts)) == (last.kind, last.text, len(last.parts))
    if first.parts and is_alike:
        pairs = zip(first.parts, last.parts, strict=True)
        return replace(first, parts=tuple(_generalised(a, b, ends) for a, b in pairs))
    ends.add((first, last))
    return _INDEX


def _range(before: list[Syntax], last: Syntax) -> tuple[Syntax, Syntax, Syntax]:
    """The pattern, and its index in the last term before the dots and in the term after them."""
    ends: set[tuple[Syntax, Syntax]] = set()
    pattern = _generalised(before[-1], last, ends)
    if len(ends) != 1:
        raise _UNCLEAR
    low, high = ends.pop()
    if not low.text.isdigit() or (high.text.isdigit() and int(high.text) <= int(low.text)):
        raise _UNCLEAR
    doubles = low.text == "2" and high.text.isdigit() and int(high.text).bit_count() == 1
    doubles = doubles or (high.kind is Kind.SUP and high.parts[0] == low)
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


def _over(operator: str, pattern: Syntax, low: Syntax, high: Syntax) -> Syntax:
    start = joined(Kind.RELATION, [_INDEX, Syntax(Kind.MARK, "="), low])
    sign = joined(Kind.SUP, [joined(Kind.SUB, [Syntax(Kind.MARK, operator), start]), high])
    whole = joined(Kind.FACTORS, [sign, joined(Kind.FENCE, [pattern], "()")])
    return joined(Kind.FENCE, [whole], "()")


def _signed(summand: Syntax) -> tuple[str, Syntax]:
    is_signed = summand.kind is Kind.SIGNED and summand.text in "+-"
    return (summand.text, summand.parts[0]) if is_signed else ("+", summand)


def summands_without_dots(summands: tuple[Syntax, ...]) -> list[Syntax]:
    """The terms round the dots have their sign; before the last, it may be left out."""
    result: list[Syntax] = []
    pending = iter(summands)
    for summand in pending:
        sign, (first, *glued) = (signed := _signed(summand))[0], signed[1].factors
        if not is_dots(first):
            result.append(summand)
            continue
        last = (sign, joined(Kind.FACTORS, glued)) if glued else next(map(_signed, pending), None)
        if last is None or not result or {last[0], _signed(result[-1])[0]} != {sign}:
            raise _UNCLEAR
        before = [term for its_sign, term in map(_signed, result[-2:]) if its_sign == sign]
        run = _range(before, last[1])
        others = (term for its_sign, term in map(_signed, result[-2:]) if its_sign != sign)
        if any(_generalised(term, last[1], set()) == run[0] for term in others):
            raise _UNCLEAR  # The signs may alternate.
        result[-1] = joined(Kind.SIGNED, [_over(r"\sum", *run)], sign)
    return result


def factors_without_dots(factors: tuple[Syntax, ...]) -> list[Syntax]:
    """As many factors make one member of the run as stand after the dots."""
    at = next((at for at, factor in enumerate(factors) if is_dots(factor)), None)
    if at is None:
        return list(factors)
    before, after = (
        [factor for factor in half if not factor.is_mark(*_TIMES)]
        for half in (factors[:at], factors[at + 1 :])
    )
    for width in range(1, min(len(before), len(after)) + 1):
        ends = len(before), len(before) - width
        members = [
            joined(Kind.FACTORS, before[end - width : end]) for end in ends[::-1] if end >= width
        ]
        is_cut = (
            len(after) > width
            and after[width].kind is Kind.FENCE
            and after[width - 1].kind is not Kind.FENCE
        )
        try:
            run = _range(members, joined(Kind.FACTORS, after[:width]))
        except Unsupported:
            continue
        if is_cut:
            continue
        times = [Syntax(Kind.MARK, r"\cdot")]
        kept = list(factors[: next(i for i, f in enumerate(factors) if f is before[-width])])
        kept = kept[:-1] if kept and kept[-1].is_mark(*_TIMES) else kept
        rest = list(factors[next(i for i, f in enumerate(factors) if f is after[width - 1]) + 1 :])
        return [
            *kept,
            *times * bool(kept),
            _over(r"\prod", *run),
            *factors_without_dots(tuple(rest)),
        ]
    raise _UNCLEAR
