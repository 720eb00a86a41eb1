"""Equalities that hold because a numeral is a correct rounding of the other side."""

from derivations.evidence.evaluation.truth import Truth, compare, every
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.matrices import Value, entries, from_blocks, transpose
from derivations.evidence.numbers.reals import ZERO, Real
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Term
from derivations.terms.walk import subtrees


def has_numerals(statement: Statement) -> bool:
    return any(isinstance(part, n.Number) and part.step for part in subtrees(statement))


def as_rounding(equality: n.Relation, left: Value, right: Value) -> Truth:
    """Whether either side is written out, and each of its numerals is right to its last digit."""
    written = (_last_digits(side) for side in (equality.left, equality.right))
    grids = (entries(steps) for steps in written if steps is not None)
    truths = (every(map(_rounds, entries(left), entries(right), steps)) for steps in grids)
    return max(truths, default=Truth.FALSE)


def _last_digits(term: Term) -> Value | None:
    """The unit of each entry's last digit, which is 0 for an exact entry."""
    match term:
        case n.Number(_, step) if step:
            return reals.rational(step)
        case n.Negate(inside):
            return _last_digits(inside)
        case n.Transpose(inside):
            return transpose(_last_digits(inside))
        case n.Matrix(rows):
            blocks = [[_last_digits(cell) for cell in row] for row in rows]
            return None if any(None in row for row in blocks) else from_blocks(blocks)
    return ZERO if term.shape.is_scalar else None


def _rounds(a: Real, b: Real, step: Real) -> Truth:
    """At a tie both neighbours are correct."""
    if not step or reals.is_infinite(a) or reals.is_infinite(b):
        return compare(Sign.EQUAL, a, b)
    return compare(Sign.AT_MOST, 2 * reals.absolute(a - b), step)
