"""Reading an edited relation quickly: what the edit leaves alone means what it meant before.

The result only sorts out edits. One that survives is read afresh before it is offered.
"""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from derivations.meaning.elaborate import Elaborator
from derivations.meaning.interpret import Fault, Goal, Reading, readings, statement_of
from derivations.meaning.scope import Scope
from derivations.meaning.session import Misfit, Setting, Unsupported
from derivations.notation.syntax import Syntax
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement, Term
from derivations.terms.shapes import ShapeClash

_Part = tuple[Syntax, tuple[tuple[str, Term], ...]]
"""A part of a formula, with the values of the local names where it stands."""


class _Remembering(Elaborator):
    """Notes the term of each part. In a copy that is given `recalled`, it looks them up."""

    def __init__(self, reader: "Rereader", *arguments: Any) -> None:
        super().__init__(*arguments)
        self.reader = reader
        self.noted: dict[_Part, Term | None] = {}
        """None for a part that had two terms, as `I` may."""
        self.recalled: dict[_Part, Term | None] | None = None

    def term(self, tree: Syntax) -> Term:
        self.reader.parts_read += 1
        if self.expanding:
            return super().term(tree)
        part = tree, tuple(self.locals.items())
        if self.recalled is not None:
            return self.recalled.get(part) or super().term(tree)
        term = super().term(tree)
        is_settled = self.noted.get(part, term) is term and not self.antiderivatives
        self.noted[part] = term if is_settled else None
        return term


class Rereader:
    def __init__(self, scope: Scope, setting: Setting, goal: Goal) -> None:
        self._scope, self._setting, self._goal = scope, setting, goal
        self.parts_read = 0
        self.first = next(readings(scope, setting, goal, self._begin))
        self.claim = _claim_of(self.first)
        self._session = self._latest
        sides = (values for tree, values in self._session.noted if tree in goal.tree.parts)
        self._outer = dict(next(sides, ()))
        """The local names round the whole relation, such as an unknown at its optimum."""
        self._is_faithful = False
        with suppress(Unsupported, ShapeClash, Misfit):
            again = self.claim and self._reread(goal.tree, recalled={})
            self._is_faithful = self.claim is not None and again == self.claim.statement

    def afresh(self, tree: Syntax) -> Claim | None:
        is_exact = self._goal.exact and tree.parts[1] == self._goal.tree.parts[1]
        goal = replace(self._goal, tree=tree, exact=is_exact)
        return _claim_of(next(readings(self._scope, self._setting, goal, self._begin)))

    def quickly(self, tree: Syntax) -> Claim | None:
        if self.claim is None or not self._is_faithful:
            return self.afresh(tree)
        try:
            return replace(self.claim, statement=self._reread(tree, self._session.noted))
        except Unsupported:
            return None
        except (ShapeClash, Misfit):
            # The slip itself may have forced an unlikely guess at a shape.
            return self.afresh(tree) if self._session.choices else None

    def _begin(self, *arguments: Any) -> Elaborator:
        self._latest = _Remembering(self, *arguments)
        return self._latest

    def _reread(self, tree: Syntax, recalled: dict[_Part, Term | None]) -> Statement:
        session = copy(self._session)
        session.recalled, session.antiderivatives = recalled, {}
        with session.binding(self._outer):
            return session.settled(statement_of(session, replace(self._goal, tree=tree))[0])


def _claim_of(reading: Reading | Fault) -> Claim | None:
    return reading.claim if isinstance(reading, Reading) else None
