"""The search for one proof: it takes connectives apart, tries the methods, and keeps the budget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from derivations.limits.budget import Budget, Limit
from derivations.limits.worker import Allowance
from derivations.proofs.domains import requirements
from derivations.proofs.hypotheses import consequences, sources_of, traced, unpacked
from derivations.proofs.logic import prove_connective
from derivations.proofs.proof import Method, Proof, T, combine
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.walk import subtrees

_MOST_DEPTH = 14
_MOST_PARTS, _LONG_GOAL = 1500, 60
"""Over all the methods: the parts and hypotheses of the subgoals that need more than rules."""
_ALGEBRA = Limit(80_000, "steps of algebra in a proof")
_MOST_SCRIPT = 200_000
"""Characters, over all the side questions that are put to z3."""


class Effort(IntEnum):
    """How far a question is pursued."""

    RULES = 0
    """Signs and traits, read off the term."""
    DECISION = 1
    """Also normal forms and the solver: what a side question deserves."""
    STRATEGY = 2
    """Also the methods that reduce a claim to other claims."""


_MOST_GOALS = {Effort.RULES: 1000, Effort.DECISION: 120, Effort.STRATEGY: 24}


Screen = Callable[[Claim], bool]
"""Whether a subgoal is known to be false. Then no costly method is tried on it."""


@dataclass(frozen=True)
class Tactic:
    method: Method
    takes: Effort
    asks: Effort = Effort.DECISION
    """The most effort that its side questions get."""
    is_cited: bool = False
    """It takes facts on trust, so a proof names it even if it proved only a subgoal."""


class Search:
    """Goals are counted and not timed, so the outcome is the same on every machine."""

    def __init__(self, tactics: Sequence[Tactic], is_false: Screen | None = None) -> None:
        self._tactics, self._is_false = tactics, is_false
        self._goals_left = dict(_MOST_GOALS)
        self.cited: list[str] = []
        self.allowance = Allowance()
        self.algebra = Budget(_ALGEBRA)
        self.script_left = _MOST_SCRIPT
        self._parts_left = _MOST_PARTS
        self._depth = 0
        self._in_tactic = False
        self._known: dict[tuple[Claim, Effort], Proof | None] = {}

    def defined_and_true(self, effort: Effort, claim: Claim) -> Proof | None:
        side = min(effort, Effort.DECISION)
        needs = (need for need in requirements(claim.statement) if need not in claim.context)
        defined = combine("", (self.where_defined(side, Claim(x, claim.context)) for x in needs))
        proof = defined and self.where_defined(effort, claim)
        return proof and combine(proof.method, (proof, defined))

    def where_defined(self, effort: Effort, claim: Claim) -> Proof | None:
        key = (claim, effort)
        if key not in self._known:
            if self._depth >= _MOST_DEPTH or self._goals_left[effort] <= 0:
                return None
            if effort > Effort.RULES and self._depth:
                if self._parts_left <= 0:
                    return None
                self._parts_left -= min(
                    len(subtrees(claim.statement)) + len(claim.context), _LONG_GOAL
                )
            self._goals_left[effort] -= 1
            self._known[key] = None  # A goal that comes up within its own proof fails there.
            self._depth += 1
            self._known[key] = self._attempt(effort, claim)
            self._depth -= 1
        return self._known[key]

    def _attempt(self, effort: Effort, claim: Claim) -> Proof | None:
        statement = claim.statement
        if statement in claim.context:
            return Proof("a hypothesis", (statement,))
        origins = dict(unpacked(claim.context))
        if isinstance(statement, n.And | n.Implies | n.Every):
            whole = Claim(statement, tuple(origins))
            proof = prove_connective(whole, partial(self.where_defined, effort))
            if proof is None and isinstance(statement, n.Every):
                proof = self._by_tactics(effort, whole)
            return traced(proof, origins)
        for need in requirements(statement):
            origins.setdefault(need, ())
        rules = _Asker(self, Effort.RULES, Effort.RULES)
        for fact, sources in consequences(Claim(statement, tuple(origins)), rules).items():
            origins[fact] = sources_of(sources, origins)
        proof = self._by_tactics(effort, Claim(statement, tuple(origins)))
        return traced(proof, origins)

    def _by_tactics(self, effort: Effort, claim: Claim) -> Proof | None:
        outermost, self._in_tactic = not self._in_tactic, True
        proof, screen = None, None if outermost else self._is_false
        for tactic in self._tactics:
            if tactic.takes <= effort and proof is None:
                if screen and tactic.takes > Effort.RULES:
                    if screen(claim):
                        break
                    screen = None
                if outermost:
                    self._refill()
                proof = tactic.method(claim, _Asker(self, min(effort, tactic.asks), effort))
                self.cited += [proof.method] if proof and tactic.is_cited else []
        self._in_tactic = not outermost
        return proof

    def _refill(self) -> None:
        """Each method gets the whole budget for the claim itself, whatever the last one spent."""
        if min(self._goals_left.values()) <= 0:
            self._known = {key: proof for key, proof in self._known.items() if proof}
        self._goals_left = dict(_MOST_GOALS)


@dataclass
class _Asker:
    """The `Prover` that a method is given."""

    search: Search
    usual: Effort
    full: Effort

    def __call__(self, claim: Claim, /, *, in_full: bool = False) -> Proof | None:
        return self.search.defined_and_true(self.full if in_full else self.usual, claim)

    def consult(self, function: Callable[..., T], *args: object) -> T | None:
        return self.search.allowance.run(function, *args)

    def spend(self, steps: int) -> None:
        self.search.algebra.spend(steps)

    def affords(self, script: str) -> bool:
        if self.full is Effort.STRATEGY:
            return True
        self.search.script_left -= len(script)
        return self.search.script_left >= 0
