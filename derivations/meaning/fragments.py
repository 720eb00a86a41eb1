"""Terms that an author has spread over several formulas. A part must not pass for the whole."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from derivations.meaning.clauses import Phrase, Stream
from derivations.meaning.cues import spoken
from derivations.notation.syntax import Kind, Syntax, Unreadable

_OPERATION = r" ?(?:[+×÷·/]|" + spoken("plus|minus|times|(?:divided|multiplied) by") + ") ?"
_OPERATION_ALONE, _OPERATION_ON_A_NUMBER = re.compile(_OPERATION), re.compile(_OPERATION + r"\d")
_OPERATION_AFTER_A_NUMBER = re.compile(r"\d ?[+×÷·/] ?$")
_LEADING = re.compile(r"\+|\\(?:times|cdot)\b")
_TRAILING = re.compile(r"(?:[-+]|\\times|\\cdot)$")


def mark_fragments(streams: Sequence[Stream]) -> None:
    """Makes each side unreadable that goes on, or begins, outside its formula."""
    for stream in streams:
        for first, second in pairwise(stream.phrases):
            if _are_one_term(first, second, second.before):
                _cut(first, second)
            elif _OPERATION_ON_A_NUMBER.match(second.before):
                _cut(first)
        for phrase in stream.phrases:
            if _OPERATION_AFTER_A_NUMBER.search(phrase.before[-20:]):
                _cut(None, phrase)
        if stream.phrases and _OPERATION_ON_A_NUMBER.match(stream.after):
            _cut(stream.phrases[-1])
    for above, below in pairwise(streams):
        if above.phrases and below.phrases:
            first, second = above.phrases[-1], below.phrases[0]
            are_displays = first.formula.display and second.formula.display
            if are_displays and _are_one_term(first, second, above.after + second.before):
                _cut(first, second)


def _are_one_term(first: Phrase, second: Phrase, words: str) -> bool:
    end, start = first.chain.sides[-1], second.chain.sides[0]
    trees = (side.tree for side in (end, start))
    if second.connective or any(isinstance(x, Syntax) and x.kind is Kind.EMPTY for x in trees):
        return False
    left = first.formula.text[end.start : end.end]
    right = second.formula.text[start.start : start.end]
    if first.formula is second.formula:
        return second.new_row and right.startswith("+")
    if words.strip():
        return bool(_OPERATION_ALONE.fullmatch(words))
    touch = not (words or first.formula.display or second.formula.display)
    subtracts = right.startswith("-") and not second.chain.signs
    return bool(touch or subtracts or _LEADING.match(right) or _TRAILING.search(left))


def _cut(first: Phrase | None, second: Phrase | None = None) -> None:
    if first and first.chain.signs:
        *whole, end = first.chain.sides
        fault = Unreadable("its term goes on outside the formula", end.end - 1)
        first.chain = replace(first.chain, sides=(*whole, replace(end, tree=fault)))
    if second and second.chain.signs:
        start, *whole = second.chain.sides
        fault = Unreadable("its term begins outside the formula", start.start)
        second.chain = replace(second.chain, sides=(replace(start, tree=fault), *whole))
