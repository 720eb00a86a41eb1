"""A derivation in the making. A step joins it only if the engine proves it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sympy

from derivations.checking.judge import disproves, judge
from derivations.checking.report import Verdict
from derivations.documents.model import InputError
from derivations.lecture import Define, Derivation, Remark, Step, verify
from derivations.lecture.conversion import READ
from derivations.lecture.derivation import says_nothing
from derivations.lecture.embedded import embedded
from derivations.proofs.hypotheses import unspoken
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Statement
from derivations.terms.walk import Tree
from derivations.tutor.derive.objective import Objective


class Stuck(Exception):
    """No rule applies. The message says why, with its formulas between dollar signs."""


@dataclass(frozen=True)
class Stop(Remark):
    """The last line of a derivation that did not reach its goal."""


def said(tree: Tree) -> str:
    return f"${latex(tree)}$"


class Account:
    def __init__(self, objective: Objective) -> None:
        self.objective, self.variable = objective, objective.variable
        self.w = embedded(objective.variable)
        self.J = Define(objective.name, embedded(objective.term), self.w)
        self.name = f"${objective.name}({self.variable.name})$"
        self.steps: list[Step | Remark] = []
        self._hypotheses = tuple(map(embedded, objective.hypotheses))

    def knows(self, statement: Statement, *assuming: Statement) -> bool:
        """Whether it is proved from the context."""
        given = (*self.objective.hypotheses, *assuming)
        sizes = unspoken(Claim(self.objective.at_zero, given))
        claim = Claim(statement, (*given, *sizes))
        return statement in given or (
            not disproves(claim) and judge(claim).verdict is Verdict.PROVED
        )

    def attempt(self, statement: sympy.Basic, reason: str, hint: str, **options: Any) -> bool:
        """Add the step if it is proved. One that says nothing new is passed over, and counts."""
        assumed = (*self._hypotheses, *options.get("assuming", ()))
        if says_nothing(statement) or READ.statement(statement) in map(READ.statement, assumed):
            return True
        step = Step(statement, reason, hint, **options)
        longer = Derivation("", (*self.steps, step), self._hypotheses)
        if holds := verify(longer).holds:
            self.steps.append(step)
        return holds

    def add(self, statement: sympy.Basic, reason: str, hint: str, **options: Any) -> None:
        if not self.attempt(statement, reason, hint, **options):
            raise Stuck(f"the next step ({reason}) was not proved, and so it is not written")

    def has(self, label: str) -> tuple[str, ...]:
        """The label for `using`, unless that step was passed over."""
        return (label,) * any(isinstance(s, Step) and s.label == label for s in self.steps)

    @contextmanager
    def as_far_as_possible(self) -> Iterator[None]:
        try:
            yield
        except Stuck as reason:
            if not self.steps:
                raise InputError(f"no step could be derived: {reason}") from None
            self.steps.append(Stop(f"The derivation stops here: {reason}."))

    def derivation(self, title: str) -> Derivation:
        return Derivation(title, tuple(self.steps), self._hypotheses)
