"""What a method of proof takes and returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement

T = TypeVar("T")


@dataclass(frozen=True)
class Proof:
    method: str
    facts: tuple[Statement, ...] = ()
    """The hypotheses that it used."""
    conditions: tuple[Statement, ...] = ()
    """What it takes for the claim to be defined, where the context does not prove that."""


class Prover(Protocol):
    """Proves that a subgoal is defined and true, within what is left of the budget.

    It is a side question, unless it is asked `in_full`: then every method is tried.
    """

    def __call__(self, claim: Claim, /, *, in_full: bool = False) -> Proof | None: ...

    def consult(self, function: Callable[..., T], *args: object) -> T | None:
        """A library call that may not return. `None` once the proof's time for those is used up."""

    def spend(self, steps: int) -> None:
        """Counts steps of algebra over the whole proof, which `LimitExceeded` ends."""

    def affords(self, script: str) -> bool:
        """Whether z3 may be given this. Side questions share a budget for the length of theirs."""


Method = Callable[[Claim, Prover], Proof | None]


def combine(method: str, proofs: Iterable[Proof | None]) -> Proof | None:
    """One proof that rests on all of `proofs`. It stops reading them at the first that failed."""
    facts: dict[Statement, None] = {}
    for proof in proofs:
        if proof is None:
            return None
        facts.update(dict.fromkeys(proof.facts))
    return Proof(method, tuple(facts))


def prove_all(
    method: str, goals: Iterable[Statement], context: tuple[Statement, ...], prover: Prover
) -> Proof | None:
    return combine(method, (prover(Claim(goal, context)) for goal in goals))


def first(proofs: Iterable[Proof | None]) -> Proof | None:
    return next(filter(None, proofs), None)
