"""A matrix `M` from the scalar `pᵀMq`, for fresh vectors `p` and `q`.

Sums and expectations of matrices are so reduced to those of scalars. A sum that is left over
becomes a letter, with the constant factors at its two ends taken outside.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra.atoms import Atom, Letter, OutOfReach, Word, flipped
from derivations.proofs.algebra.givens import FIRST
from derivations.proofs.algebra.ratios import ONE, Ratio, partial_fractions
from derivations.proofs.algebra.traces import is_row
from derivations.proofs.algebra.words import Words, word_shape
from derivations.terms import nodes as n
from derivations.terms import shapes
from derivations.terms.nodes import Symbol, Term
from derivations.terms.shapes import Shape

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


class Probes(NamedTuple):
    """A side of length 1 has no probe."""

    left: Symbol | None
    right: Symbol | None

    @staticmethod
    def of(scope: Scope, shape: Shape) -> Probes:
        left, right = (
            None if size == shapes.ONE else Symbol(scope.fresh(name).name, Shape(size))
            for name, size in zip((r"\varpi_1", r"\varpi_2"), shape, strict=True)
        )
        return Probes(left, right)

    def around(self, term: Term) -> Term:
        return n.Multiply((n.Transpose(self.left or FIRST), term, self.right or FIRST))

    def within(self, atom: Atom) -> Probes:
        return Probes(*(each if each and each.name in atom.names else None for each in self))

    @property
    def shape(self) -> Shape:
        return Shape(*(each.shape.rows if each else shapes.ONE for each in self))


def through_probes(scope: Scope, operand: Term, operation: Callable[[Term], Term]) -> Words:
    """A linear operation on a matrix, from the same operation on scalars."""
    probes = Probes.of(scope, operand.shape)
    return _matrix_of(scope, scope.scalar(operation(probes.around(operand))), probes)


def _matrix_of(scope: Scope, value: Ratio, probes: Probes) -> Words:
    parts = []
    for monomial, factor in partial_fractions(value, lambda atom: any(probes.within(atom))):
        result = Words.scalar(factor)
        for atom, _ in sorted(monomial, key=lambda item: probes.within(item[0]).left is None):
            result = scope.rules.times(result, _matrix_of_atom(scope, atom, probes.within(atom)))
        parts.append(result)
    return Words.total(probes.shape, parts)


def _matrix_of_atom(scope: Scope, atom: Atom, probes: Probes) -> Words:
    if word := atom.word:
        if word[-1].upright == probes.left or word[0].upright == probes.right:
            word = flipped(word)
        middle = word[bool(probes.left) : len(word) - bool(probes.right)]
        return scope.rules.joined(middle, probes.shape)
    if not isinstance(node := atom.term, n.Sum):
        raise OutOfReach
    inner = scope.with_index(node.variable, node.low, node.high)
    body = _matrix_of(inner, inner.scalar(node.body), probes)
    parts = (_summed_word(scope, node, word, factor) for word, factor in body.parts.items())
    return Words.total(probes.shape, parts)


def _summed_word(scope: Scope, node: n.Sum, word: Word, factor: Ratio) -> Words:
    def is_fixed(letter: Letter) -> bool:
        return node.variable.name not in letter.names

    if all(map(is_fixed, word)):
        raise OutOfReach
    before = tuple(takewhile(is_fixed, word))
    after = flipped(tuple(takewhile(is_fixed, flipped(word))))
    middle = word[len(before) : len(word) - len(after)]
    upright = min(middle, flipped(middle), key=lambda each: (is_row(each[0]), each))
    body = Words(word_shape(upright, shapes.ONE), {upright: ONE}).scaled(factor)
    letter = Letter.of(n.Sum(body.term, node.variable, node.low, node.high))
    letter.expandable, letter.symmetric = True, middle == flipped(middle)
    letter.diagonal = letter.symmetric and len(middle) == 2 and isinstance(middle[0].term, n.Unit)
    own = letter if upright == middle else letter.transposed
    return scope.rules.joined((*before, own, *after), word_shape(word, shapes.ONE))
