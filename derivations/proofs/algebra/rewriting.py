"""Products of words, and their reduction by matrix equations, with bounded completion.

An inverse is a letter `X` with the equations `XA = AX = I`. Each equation rewrites its leading
word, and the overlaps of two leading words give new equations, as in Buchberger's algorithm.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from derivations.proofs.algebra.atoms import Letter, OutOfReach, Word
from derivations.proofs.algebra.blocks import meeting
from derivations.proofs.algebra.indexing import diagonal_matrix
from derivations.proofs.algebra.ratios import ONE, Ratio
from derivations.proofs.algebra.traces import trace_of_word
from derivations.proofs.algebra.words import Words, word_shape
from derivations.terms import nodes as n
from derivations.terms import shapes
from derivations.terms.nodes import Trait
from derivations.terms.shapes import Shape

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_MOST_RULES = 80
_LONGEST_OVERLAP = 9
_LONGEST_WORD = 64


class Rule(NamedTuple):
    value: Words
    sources: frozenset[int]


class Rules:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        outer = scope.outer.rules if scope.outer else None
        self.rules: dict[Word, Rule] = dict(outer.rules) if outer else {}
        self.inverses: set[Letter] = set(outer.inverses) if outer else set()
        self._overlapped: set[tuple[Word, Word]] = set()

    def times(self, left: Words, right: Words) -> Words:
        if left.shape.is_scalar:
            return right.scaled(left.value)
        if right.shape.is_scalar:
            return left.scaled(right.value)
        shape = Shape(left.shape.rows, right.shape.columns)
        products = (
            self.joined(first + second, shape).scaled(a * b)
            for first, a in left.parts.items()
            for second, b in right.parts.items()
            if not (first and second and meeting(first[-1], second[0]) is False)
        )
        return Words.total(shape, products)

    def joined(self, word: Word, shape: Shape) -> Words:
        """The normal form of any product of letters that has this shape."""
        self.scope.attempt.budget.spend()
        if len(word) > _LONGEST_WORD:
            raise OutOfReach
        start = None
        for at, letter in enumerate(word):
            if at and (met := meeting(word[at - 1], letter)) is not None:
                rest = word[: at - 1] + word[at + 1 :]
                return self.joined(rest, shape) if met else Words(shape, {})
            if at and letter.diagonal and word[at - 1].diagonal:
                parts = self._diagonal_product(word[at - 1], letter).parts.items()
                merged = [(word[: at - 1] + new + word[at + 1 :], value) for new, value in parts]
                return self._total(merged, shape)
            rows, columns = letter.term.shape
            if rows == shapes.ONE:
                start = at
            elif start is not None and columns == shapes.ONE:
                factor = trace_of_word(self.scope, word[start : at + 1], shapes.ONE)
                return self.joined(word[:start] + word[at + 1 :], shape).scaled(factor)
        if (step := self.step(word)) is None:
            return Words(shape, {word: ONE})
        self.scope.use(step[1])
        return self._total(step[0], shape)

    def _total(self, parts: Iterable[tuple[Word, Ratio]], shape: Shape) -> Words:
        return Words.total(shape, (self.joined(word, shape).scaled(value) for word, value in parts))

    def _diagonal_product(self, first: Letter, second: Letter) -> Words:
        def entry(k: n.Term) -> n.Term:
            return n.Multiply((n.Entry(first.term, k, k), n.Entry(second.term, k, k)))

        return self.scope.matrix(diagonal_matrix(first.term.shape.rows, entry))

    def reduced(self, form: Words) -> Words:
        return self._total(form.parts.items(), form.shape)

    def step(self, word: Word) -> tuple[list[tuple[Word, Ratio]], frozenset[int]] | None:
        """The word with one rule applied, and the hypotheses behind that rule."""
        for letter in word:
            if letter.inverts is not None and letter not in self.inverses:
                self.add_inverse(letter)
        if self.rules:
            for start in range(len(word)):
                for end in range(start + 1, len(word) + 1):
                    if rule := self.rules.get(word[start:end]):
                        parts = rule.value.parts.items()
                        return [(word[:start] + w + word[end:], v) for w, v in parts], rule.sources
        return None

    def add_inverse(self, letter: Letter) -> None:
        self.inverses |= {letter, letter.transposed}
        assert letter.inverts is not None
        matrix, inverse = Words(letter.term.shape, letter.inverts), Words.word(letter)
        for pair in ((inverse, matrix), (matrix, inverse)):
            with self.scope.tracking():
                self.add_identity(self.times(*pair) - Words.identity(matrix.shape.rows))

    def add_identity(self, zero: Words) -> None:
        self.add(zero)
        self.add(zero.transposed)

    def add(self, zero: Words) -> None:
        """Let an equation, which rests on the hypotheses used so far, rewrite its leading word."""
        zero = self.reduced(zero)
        if not zero or not (lead := zero.words[0]) or len(self.rules) >= _MOST_RULES:
            return
        if self.scope.signs.may_divide_by(zero.parts[lead]):
            value = zero.only(zero.words[1:]).scaled(-(zero.parts[lead] ** -1))
            self.rules[lead] = Rule(value, frozenset(self.scope.attempt.used))

    def complete(self) -> bool:
        """One round of completion. Says whether it found a new rule."""
        before = len(self.rules), len(self.scope.hypotheses.vanishing)
        pairs = [(a, b) for a in self.rules for b in self.rules if (a, b) not in self._overlapped]
        self._overlapped.update(pairs)
        overlaps = [(word, at, a, b) for a, b in pairs for word, at in _overlaps(a, b)]
        for word, at, first, second in sorted(overlaps, key=lambda each: len(each[0])):
            if len(self.rules) < _MOST_RULES:
                with self.scope.tracking():
                    zero = self._applied(word, 0, first) - self._applied(word, at, second)
                    if zero.words == [()]:
                        self.scope.hypotheses.add_scalar_rule(zero.value)
                    else:
                        self.add(zero)
        self.scope.forget()
        return before != (len(self.rules), len(self.scope.hypotheses.vanishing))

    def _applied(self, word: Word, at: int, lead: Word) -> Words:
        value, sources = self.rules[lead]
        self.scope.use(sources)
        parts = [(word[:at] + new + word[at + len(lead) :], c) for new, c in value.parts.items()]
        return self._total(parts, word_shape(word, shapes.ONE))

    def is_invertible(self, form: Words, ask: bool = True) -> bool:
        if not form or not form.shape.is_square:
            return False
        if form.words == [()]:
            return self.scope.signs.nonzero(form.value, ask)
        if len(form.words) == 1 and all(letter.inverts for letter in form.letters):
            return self.scope.signs.nonzero(form.parts[form.words[0]], ask)
        for fact in list(self.scope.hypotheses.facts):
            match fact.statement:
                case n.Has(term, Trait.INVERTIBLE) if term.shape == form.shape:
                    with suppress(OutOfReach):
                        if self._is_multiple(form, self.scope.matrix(term), ask):
                            self.scope.use(fact.sources)
                            return True
        return ask and self.scope.ask(n.Has(form.term, Trait.INVERTIBLE))

    def _is_multiple(self, form: Words, invertible: Words, ask: bool) -> bool:
        for other in (invertible, invertible.transposed):
            if other.words == form.words:
                mine, theirs = form.parts[form.words[0]], other.parts[form.words[0]]
                if not form - other:
                    return True
                if not form.scaled(theirs) - other.scaled(mine):
                    return self.scope.signs.nonzero(mine * theirs, ask)
        return False


def _overlaps(first: Word, second: Word) -> Iterator[tuple[Word, int]]:
    """Each word that begins with `first` and holds `second` at a place where they share letters."""
    for at in range(len(first)):
        shared = first[at : at + len(second)]
        if shared == second[: len(shared)] and (at or first != second):
            word = first + second[len(shared) :]
            if len(word) <= max(_LONGEST_OVERLAP, len(first)):
                yield word, at
