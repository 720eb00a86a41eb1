"""A context together with a key: all that an answer may rely on, and cannot change."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derivations.checking.comparison.context import (
    Context,
    IllShaped,
    Meaning,
    Name,
    mentions,
    symbols_of,
    written_names,
)
from derivations.checking.comparison.result import Comparison, unreadable
from derivations.evidence.display import name_text
from derivations.notation.syntax import Kind, Syntax
from derivations.notation.typed import Names, Typed
from derivations.terms import nodes as n
from derivations.terms.shapes import ONE
from derivations.terms.walk import Tree, subtrees

_ASKS_FOR_AN_INTERVAL = re.compile(
    r"\b(?:intervals?|range|domain|inequalit(?:y|ies)|set of|values of|for (?:which|what))\b|区间",
    re.IGNORECASE,
)
_ASKS_FOR_A_VECTOR = re.compile(r"vector|weights|point|coordinates|gradient|coefficients|向量")
_CONSTANTS = frozenset(("e", r"\pi", "I", "i"))


class Question:
    def __init__(self, context: Context, key: str) -> None:
        self.context = context
        self.key = Typed(key, replace(context.names, is_open=True)).tree
        self.names = context.names | Names.of([self.key])
        self.symbols = context.symbols | symbols_of(self.key)
        is_index = any(script == "i" for _, script in self.names.subscripts)
        self.has_imaginary_unit = not is_index and not context.declares("i")
        self._axes: dict[str, int] = {}

    @property
    def asks_for_an_interval(self) -> bool:
        return bool(_ASKS_FOR_AN_INTERVAL.search(self.context.prose)) and not self.asks_for_a_vector

    @property
    def asks_for_a_vector(self) -> bool:
        return bool(_ASKS_FOR_A_VECTOR.search(self.context.prose))

    def settle(self, key: Tree) -> None:
        """What the key by itself shows to be a vector or a matrix stays one, whatever is answered."""
        self._axes = _axes_of(key)
        arrays = {name: () for name, axes in self._axes.items() if axes}
        self.names |= Names(arrays=arrays)

    def meanings(
        self, tree: Syntax, unbound: Name | None = None, may_round: bool = False
    ) -> Iterator[Meaning]:
        """Of the key and an answer together. Raises `Unreadable` if there is none."""
        is_read = False
        for meaning in self.context.meanings(tree, unbound, may_round):
            if self._keeps_shapes(meaning):
                is_read = True
                yield meaning
        if not is_read:
            raise IllShaped("its shapes do not fit those of the key", tree.start)

    def _keeps_shapes(self, meaning: Meaning) -> bool:
        guessed = {name for name, axes in self._axes.items() if axes} - meaning.declared
        if not guessed:
            return True
        found = _axes_of(meaning.statement)
        return all(found.get(name, 2) >= self._axes[name] for name in guessed)

    def may_be_matrices(self, key: Tree) -> bool:
        """Whether the key multiplies undeclared capitals that it was read to take as numbers."""
        capitals = {name for name, axes in self._axes.items() if not axes and name[0].isupper()}
        if len(capitals := {name for name in capitals if not self.context.declares(name)}) < 2:
            return False
        products = (part for part in subtrees(key) if isinstance(part, n.Multiply | n.Power))
        return any(len(written_names(part) & capitals) > 1 for part in products)

    def stranger(self, key: Tree, answer: Tree) -> Comparison | None:
        """A symbol that the question does not have may be the student's name for one that it has."""
        strangers = written_names(answer) - written_names(key) - self.symbols
        return self._refusal(strangers - {"i"} if self.has_imaginary_unit else strangers)

    def stranger_in(self, answer: Syntax) -> Comparison | None:
        """The same for an answer that has no term."""
        indices = {node.parts[1] for node in answer.walk() if node.kind is Kind.SUB}
        bound = {name.stem for index in indices for name in mentions(index)}
        stems = {name.stem for name in mentions(answer) if name.letter not in self.names.letters}
        return self._refusal(frozenset(stems - bound - _CONSTANTS))

    def _refusal(self, strangers: frozenset[str]) -> Comparison | None:
        if not strangers or self.context.is_empty:
            return None
        listed = ", ".join(sorted(map(name_text, strangers)))
        return unreadable("unknown-symbol", f"the question does not use {listed}")


def _axes_of(tree: Tree) -> dict[str, int]:
    """For each symbol: 0 for a scalar, 1 for a vector and 2 for a matrix."""
    symbols = (part for part in subtrees(tree) if isinstance(part, n.Symbol))
    return {symbol.name: sum(side != ONE for side in symbol.shape) for symbol in symbols}
