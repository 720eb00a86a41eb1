"""Words that close into scalars: traces, and products that come to 1×1."""

from __future__ import annotations

from typing import TYPE_CHECKING

from derivations.proofs.algebra.atoms import Atom, Letter, Word, flipped
from derivations.proofs.algebra.blocks import meeting
from derivations.proofs.algebra.elementary import is_zero
from derivations.proofs.algebra.givens import FIRST
from derivations.proofs.algebra.ratios import ONE, ZERO, Ratio, total
from derivations.proofs.algebra.words import Words, word_order, word_term
from derivations.terms import nodes as n
from derivations.terms import shapes
from derivations.terms.nodes import Function, Term
from derivations.terms.shapes import Dim
from derivations.terms.walk import substitute

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope


def trace(scope: Scope, form: Words) -> Ratio:
    parts = form.parts.items()
    return total(value * trace_of_word(scope, word, form.shape.rows) for word, value in parts)


def is_row(letter: Letter) -> bool:
    return letter.term.shape.rows == shapes.ONE


def rotations(word: Word) -> list[Word]:
    """The words with the same trace by rotation and transposition. A row, if any, comes first."""
    turned = [each[at:] + each[:at] for each in (word, flipped(word)) for at in range(len(word))]
    return sorted({each for each in turned if is_row(each[0])} or set(turned)) or [()]


def trace_of_word(scope: Scope, word: Word, size: Dim) -> Ratio:
    """`size` is that of the identity, should the word be empty."""
    if not word:
        return scope.size(size)
    scope.attempt.budget.spend()
    variants = rotations(word)
    least = variants[0]
    if sum(map(is_row, least)) > 1:
        return scope.rules.joined(least, shapes.SCALAR).value
    for variant in variants:
        if len(variant) > 1 and (met := meeting(variant[0], variant[1])) is not None:
            return trace_of_word(scope, variant[2:], variant[0].term.shape.rows) if met else ZERO
        if (value := _rewritten(scope, variant, least)) is not None:
            return value
    for at, letter in enumerate(least):
        if letter.expandable:
            return scope.scalar(_expanded(scope, least, at))
    match [letter.upright for letter in least]:
        case [n.Unit(_, row), n.Unit(_, column)]:
            return is_zero(scope, scope.scalar(row) - scope.scalar(column))
    atom = Atom.of(_closed_term(least))
    atom.word = least
    atom.nonnegative = any(each == flipped(each) and len(each) % 2 == 0 for each in variants)
    return Ratio.atom(atom)


def _rewritten(scope: Scope, variant: Word, least: Word) -> Ratio | None:
    """By a rule, if that leads to smaller traces, or to a multiple of this one and smaller ones."""
    if (step := scope.rules.step(variant)) is None:
        return None
    parts = [(rotations(word)[0], value) for word, value in step[0]]
    rest = ONE - total(value for word, value in parts if word == least)
    if not rest.constant or any(word_order(word) > word_order(least) for word, _ in parts):
        return None
    scope.use(step[1])
    size = variant[0].term.shape.rows
    smaller = (value * trace_of_word(scope, w, size) for w, value in parts if w != least)
    return total(smaller) / rest


def _expanded(scope: Scope, word: Word, at: int) -> Term:
    """The trace with the sum that one letter stands for moved to the outside."""
    letter, index = word[at], scope.fresh()
    node = letter.upright
    assert isinstance(node, n.Sum)
    body = substitute(node.body, {node.variable.name: index})
    factors = [each.term for each in word]
    factors[at] = body if letter.term == node else n.Transpose(body)
    return n.Sum(n.Call(Function.TRACE, (n.Multiply(tuple(factors)),)), index, node.low, node.high)


def _closed_term(word: Word) -> Term:
    if not is_row(word[0]):
        return n.Call(Function.TRACE, (word_term(word),))
    first, last = word[0].upright, word[-1].upright
    row, middle = (first.index, word[1:]) if isinstance(first, n.Unit) else (FIRST, word)
    column, middle = (last.index, middle[:-1]) if isinstance(last, n.Unit) else (FIRST, middle)
    if middle == word:
        return word_term(word)
    if len(middle) == 1 and isinstance(middle[0].term, n.Transpose):
        return n.Entry(middle[0].upright, column, row)
    return n.Entry(word_term(middle), row, column)
