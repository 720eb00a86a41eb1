"""A wrong sign in a relation that would hold only on a later reading, or with older lines.

The search for repairs looks at the likeliest reading alone. This one looks at the others, and so
can afford only the commonest slip.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from derivations.checking.judge import passes
from derivations.checking.screening import disproves
from derivations.meaning import sets
from derivations.meaning.interpret import Reading, read_again
from derivations.meaning.roles import Question
from derivations.notation.syntax import Kind, Syntax

_MOST_READINGS = 4
_MOST_SIGNS = 10
_OPPOSITE = {"+": "-", "-": "+"}


def with_one_sign_changed(question: Question, failed: Sequence[Reading]) -> str | None:
    """The right side with the one sign changed under which some of these readings holds."""
    link = question.link
    left, right = link.sides
    if link.options or link.sign not in ("=", r"\approx"):
        return None
    distinct = {reading.claim.statement: reading for reading in reversed(failed)}
    for reading in islice(reversed(distinct.values()), _MOST_READINGS):
        for at, changed in islice(_flips(right), _MOST_SIGNS):
            goal = replace(question.goal, tree=sets.related(left, link.sign, changed))
            again = read_again(question.scope, reading, goal) if changed != left else None
            if again and not disproves(again.claim) and passes(again.claim):
                side, text = link.right.side, link.right.text.text
                sign = "-" if text[at] == "+" else "+"
                return " ".join(f"{text[side.start : at]}{sign}{text[at + 1 : side.end]}".split())
    return None


def _flips(tree: Syntax) -> Iterator[tuple[int, Syntax]]:
    """The place of each sign between two terms, and the tree with the other sign there."""
    for place, part in enumerate(tree.parts[:1] if tree.kind is Kind.SUB else tree.parts):
        variants = _flips(part)
        if tree.kind is Kind.SUM and place and part.text in _OPPOSITE:
            variants = iter([(part.start, replace(part, text=_OPPOSITE[part.text])), *variants])
        for at, variant in variants:
            yield at, replace(tree, parts=(*tree.parts[:place], variant, *tree.parts[place + 1 :]))
