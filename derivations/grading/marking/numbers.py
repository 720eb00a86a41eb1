"""The exact value of a formula that is rational numbers and nothing else."""

from flint import fmpq

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.numbers import matrices
from derivations.evidence.numbers.failures import NoValue
from derivations.grading.assignment.values import Value
from derivations.limits.budget import LimitExceeded
from derivations.terms.nodes import Term
from derivations.terms.walk import Tree, free_names
from exact.rationals import fraction


def rational_value(tree: Tree) -> Value | None:
    """A row and a column are both a vector."""
    if not isinstance(tree, Term) or free_names(tree):
        return None
    try:
        value = Scope(Run(Point(_nothing))).value(tree)
    except (NoValue, LimitExceeded):
        return None
    if not all(isinstance(cell, fmpq) for cell in matrices.entries(value)):
        return None
    cells = tuple(map(fraction, matrices.entries(value)))
    height, width = matrices.size_of(value)
    if 1 in (height, width):
        return cells if len(cells) > 1 else cells[0]
    return tuple(cells[at : at + width] for at in range(0, len(cells), width))


def _nothing(slot: Slot, height: int, width: int) -> matrices.Value:
    raise NoValue(f"{slot.name} has no value")
