"""The indivisible parts of a normal form: atoms, which commute, and letters, which do not.

Each is a string that identifies its term, so that hashing and sorting cost little, and give the
same order in every process. Smaller terms sort first.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, Self, TypeAlias

from flint import fmpq

from derivations.lazy import lazy
from derivations.terms.nodes import Member, Node, Number, Symbol, Term, Transpose, Unit
from derivations.terms.walk import Tree, children, free_names

if TYPE_CHECKING:
    from derivations.proofs.algebra.ratios import Ratio

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", Exponent], ...]
Polynomial: TypeAlias = dict[Monomial, fmpq]
Word: TypeAlias = tuple["Letter", ...]

_SIZE_DIGITS = 4


class OutOfReach(Exception):
    """The term is past a limit of size, or has no normal form here. Nothing follows from it."""


def _spelled(value: object) -> str:
    if isinstance(value, Node):
        return sort_key(value)
    if isinstance(value, Fraction):
        return f"{value.numerator:x}/{value.denominator:x}"
    return f"({','.join(map(_spelled, value))})" if type(value) is tuple else repr(value)


@lru_cache(maxsize=1 << 16)
def sort_key(node: Tree) -> str:
    """The number of nodes, the name if there is one, and a digest of the whole."""
    size = 1 + sum(map(node_count, children(node)))
    name = node.name if isinstance(node, Symbol | Member) else ""
    digest = blake2b((type(node).__name__ + _spelled(node.fields)).encode(), digest_size=16)
    return f"{min(size, 10**_SIZE_DIGITS - 1):0{_SIZE_DIGITS}}{name} {digest.hexdigest()}"


def node_count(node: Tree) -> int:
    return int(sort_key(node)[:_SIZE_DIGITS])


class Keyed(str):
    term: Term

    @classmethod
    def of(cls, term: Term, least: bool = False) -> Self:
        """With `least` it sorts before all others, so that an equation rewrites those first."""
        result = cls(" " * least + sort_key(term))
        result.term = term
        return result

    @lazy
    def names(self) -> frozenset[str]:
        return free_names(self.term)


class Atom(Keyed):
    """A scalar. Its maker records here what holds of it by its very form."""

    period: tuple[int, Polynomial] | None = None
    """`(n, p)` if `atomⁿ = p`. With n = 1 the atom is a polynomial that stands under a root or in
    a denominator."""
    idempotent = False
    nonnegative = False
    positive = False
    logarithm: Ratio | None = None
    word: Word = ()
    """The product of matrices whose trace, or only entry, this is."""


class Letter(Keyed):
    """A matrix that is no scalar."""

    symmetric = False
    diagonal = False
    expandable = False
    """A finite sum of matrices, which is carried out when a word closes round it."""
    inverts: dict[Word, Ratio] | None = None

    @lazy
    def transposed(self) -> Letter:
        if self.symmetric:
            return self
        other = Letter.of(Transpose(self.term))
        other.expandable = self.expandable
        if self.inverts is not None:
            other.inverts = {flipped(word): value for word, value in self.inverts.items()}
        other.__dict__["transposed"] = self
        return other

    @lazy
    def place(self) -> tuple[object, object] | None:
        """For the letter that puts a block into a column: the partition, and the block's number."""
        if isinstance(self.term, Unit) and isinstance(index := self.term.index, Number):
            return self.term.size, index.value.as_integer_ratio()
        return None

    @property
    def upright(self) -> Term:
        """The term without its transposition."""
        return self.term.operand if isinstance(self.term, Transpose) else self.term


def flipped(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))
