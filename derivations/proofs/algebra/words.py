"""The normal form of a matrix: a sum of words in letters that do not commute."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from derivations.lazy import lazy
from derivations.proofs.algebra.atoms import Letter, OutOfReach, Word, flipped
from derivations.proofs.algebra.polynomials import MOST_PRODUCTS
from derivations.proofs.algebra.ratios import MINUS_ONE, ONE, ZERO, Ratio
from derivations.terms import build
from derivations.terms.nodes import Add, Identity, Multiply, Term
from derivations.terms.shapes import SCALAR, Dim, Shape


def word_order(word: Word) -> tuple[int, Word]:
    return len(word), word


def word_shape(word: Word, size: Dim) -> Shape:
    """The empty word is the identity of this size."""
    if not word:
        return Shape(size, size)
    return Shape(word[0].term.shape.rows, word[-1].term.shape.columns)


def word_term(word: Word) -> Term:
    return word[0].term if len(word) == 1 else Multiply(tuple(letter.term for letter in word))


@dataclass(eq=False)
class Words:
    """No word holds a run that comes to 1×1: that is a scalar, and part of the coefficient.

    A scalar is thus a multiple of the empty word.
    """

    shape: Shape
    parts: dict[Word, Ratio]

    @staticmethod
    def scalar(value: Ratio) -> Words:
        return Words(SCALAR, {(): value} if value else {})

    @staticmethod
    def identity(size: Dim) -> Words:
        return Words(Shape(size, size), {(): ONE})

    @staticmethod
    def word(*letters: Letter) -> Words:
        return Words(word_shape(letters, Dim()), {letters: ONE})

    @staticmethod
    def total(shape: Shape, summands: Iterable[Words]) -> Words:
        parts: dict[Word, Ratio] = {}
        for summand in summands:
            for word, value in summand.parts.items():
                parts[word] = parts[word] + value if word in parts else value
        return Words(shape, {word: value for word, value in parts.items() if value.numerator})

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __add__(self, other: Words) -> Words:
        return Words.total(self.shape, (self, other))

    def __sub__(self, other: Words) -> Words:
        return self + other.scaled(MINUS_ONE)

    def scaled(self, factor: Ratio) -> Words:
        if factor is ONE:
            return self
        parts, terms = {}, 0
        for word, value in self.parts.items():
            terms += len(value.numerator)
            if terms * len(factor.numerator) > MOST_PRODUCTS:
                raise OutOfReach
            if (product := value * factor).numerator:
                parts[word] = product
        return Words(self.shape, parts)

    def only(self, words: Iterable[Word]) -> Words:
        return Words(self.shape, {word: self.parts[word] for word in words})

    @property
    def transposed(self) -> Words:
        parts = {flipped(word): value for word, value in self.parts.items()}
        return Words(self.shape.transposed, parts)

    @property
    def value(self) -> Ratio:
        """The coefficient of the empty word: of a scalar, the scalar itself."""
        return self.parts.get((), ZERO)

    @lazy
    def words(self) -> list[Word]:
        """The leading word first."""
        return sorted(self.parts, key=word_order, reverse=True)

    @lazy
    def letters(self) -> list[Letter]:
        return sorted({letter for word in self.parts for letter in word})

    @lazy
    def term(self) -> Term:
        if self.shape.is_scalar:
            return self.value.term
        terms = []
        for word in self.words:
            factors = [letter.term for letter in word] or [Identity(self.shape.rows)]
            if self.parts[word].constant != 1:
                factors.insert(0, self.parts[word].term)
            terms.append(factors[0] if len(factors) == 1 else Multiply(tuple(factors)))
        if len(terms) > 1:
            return Add(tuple(terms))
        return terms[0] if terms else build.zero(self.shape)
