"""What a method of proof takes and returns."""

from collections.abc import Callable
from dataclasses import dataclass

from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement


@dataclass(frozen=True)
class Proof:
    method: str
    facts: tuple[Statement, ...] = ()
    """The hypotheses that it used."""
    conditions: tuple[Statement, ...] = ()
    """What it takes for the claim to be defined, where the context does not prove that."""


Prover = Callable[[Claim], Proof | None]
"""Proves a subgoal by any method, within what is left of the budget."""

Method = Callable[[Claim, Prover], Proof | None]
