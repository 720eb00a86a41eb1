"""A context together with a key: all that an answer may rely on, and cannot change."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derivations.checking.comparison import wording
from derivations.checking.comparison.context import (
    Context,
    IllShaped,
    Meaning,
    Name,
    mentions,
    name_of,
    symbols_of,
    written_names,
)
from derivations.checking.comparison.offers import is_tuple
from derivations.checking.comparison.result import Comparison, unreadable
from derivations.evidence.display import name_text
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.notation.typed import Names, Typed
from derivations.terms import nodes as n
from derivations.terms.shapes import ONE
from derivations.terms.walk import Tree, subtrees

_IS_MARKED = re.compile(r"\\(?:hat|bar|tilde)|\*|_\{[A-Za-z]{2}")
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
        self.asks_for_a_vector = bool(wording.ASKS_FOR_A_VECTOR.search(context.prose))
        is_ranged = bool(wording.ASKS_FOR_AN_INTERVAL.search(context.prose))
        self.asks_for_an_interval = is_ranged and not self.asks_for_a_vector
        self.may_ask_for_a_set = bool(wording.MAY_ASK_FOR_A_SET.search(context.prose))

    def settle(self, key: Tree) -> None:
        """What the key by itself shows to be an array stays one, whatever is answered."""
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

    def rivals(self, answer: Syntax) -> Iterator[Syntax]:
        """What the answer may mean here: with the question's values put in, or the key's unit."""
        *earlier, last = answer.parts if answer.kind is Kind.RELATION else (answer,)
        others = [self.filled(last)] if self.context.values else []
        key = self.key.parts[-1] if self.key.kind is Kind.RELATION else self.key
        if key.parts and key.parts[0].kind is Kind.NUMERAL and _is_in_units(key):
            others.append(replace(key, parts=(joined(Kind.FENCE, [last], "()"), *key.parts[1:])))
        return (joined(Kind.RELATION, [*earlier, other]) for other in others if other != last)

    def filled(self, tree: Syntax) -> Syntax:
        """With each value put in that the question mentions, as in "at λ = 1"."""
        if tree in self.context.values and name_of(tree) not in mentions(self.key):
            value = self.context.values[tree]
            if is_tuple(value):
                rows = (Syntax(Kind.LIST, "&", (entry,)) for entry in value.parts[0].items)
                value = Syntax(Kind.GRID, "matrix", tuple(rows))
            return joined(Kind.FENCE, [value], "()")
        return replace(tree, parts=tuple(map(self.filled, tree.parts))) if tree.parts else tree

    def stranger(self, key: Tree, answer: Tree) -> Comparison | None:
        """A symbol that the question lacks may be the student's name for one that it has."""
        strangers = written_names(answer) - written_names(key) - self.symbols
        strangers -= {"i"} if self.has_imaginary_unit else set()
        functions = (
            {p.name for p in subtrees(answer) if isinstance(p, n.Apply)} if strangers else ()
        )
        if unknown := sorted(strangers.intersection(functions)):
            if " " in unknown[0]:
                return unreadable("unknown-symbol", f"{unknown[0]} is not read here")
            return unreadable(
                "unknown-symbol", f"the function {name_text(unknown[0])} is not known"
            )
        return self._refusal(strangers)

    def unexplained(self, key: Tree, answer: Tree, meaning: Meaning) -> str:
        """A name such as `w_lin` that is explained in words alone may stand for anything."""
        names = written_names(answer) - written_names(key) - meaning.declared
        marked = [
            name for name in names if _IS_MARKED.search(name) and name in self.context.symbols
        ]
        return f"no formula says what {name_text(min(marked))} is" if marked else ""

    def stranger_in(self, answer: Syntax) -> Comparison | None:
        """The same for an answer that has no term."""
        indices = {node.parts[1] for node in answer.walk() if node.kind is Kind.SUB}
        bound = {name.stem for index in indices for name in mentions(index)}
        stems = {name.stem for name in mentions(answer) if name.letter not in self.names.letters}
        return self._refusal(frozenset(stems - bound - _CONSTANTS))

    def _refusal(self, strangers: frozenset[str]) -> Comparison | None:
        if self.context.is_empty:
            strangers = frozenset(name for name in strangers if name.startswith(r"\mathrm"))
        if not strangers:
            return None
        listed = ", ".join(sorted(map(name_text, strangers)))
        return unreadable("unknown-symbol", f"the question does not use {listed}")


def _is_in_units(tree: Syntax) -> bool:
    """`50%`, `90°`, `12 cm`."""
    return tree.text == "%" or tree.parts[-1].is_mark(r"\circ") or tree.parts[-1].kind is Kind.WORD


def _axes_of(tree: Tree) -> dict[str, int]:
    """For each symbol: 0 for a scalar, 1 for a vector and 2 for a matrix."""
    symbols = (part for part in subtrees(tree) if isinstance(part, n.Symbol))
    return {symbol.name: sum(side != ONE for side in symbol.shape) for symbol in symbols}
