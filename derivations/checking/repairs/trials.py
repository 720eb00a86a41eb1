"""Trying variants of a false claim, within a budget of steps."""

from derivations.checking.judge import passes
from derivations.checking.screening import all_agree, screened
from derivations.terms.claim import Claim
from derivations.terms.walk import subtrees

_MOST_STEPS = 150_000
_STEPS_TO_READ_A_PART = 20
_USUAL_PARTS = 20
_STEPS_TO_JUDGE = 30_000


class Trials:
    def __init__(self, original: Claim | None) -> None:
        self._seen = {original}
        self._spent = 0

    @property
    def is_spent(self) -> bool:
        return self._spent > _MOST_STEPS

    def spend(self, steps: int) -> None:
        self._spent += steps

    def count_reading(self, claim: Claim | None) -> None:
        parts = len(subtrees(claim.statement)) if claim else _USUAL_PARTS
        self._spent += _STEPS_TO_READ_A_PART * parts

    def holds(self, claim: Claim | None) -> bool:
        """Whether it could be read, is new and checks."""
        self.count_reading(claim)
        if claim is None or claim in self._seen or self.is_spent:
            return False
        self._seen.add(claim)
        searches = screened(claim)
        self._spent += sum(search.spent for search in searches)
        if not (searches and all_agree(searches)):
            return False
        self._spent += _STEPS_TO_JUDGE
        return passes(claim)
