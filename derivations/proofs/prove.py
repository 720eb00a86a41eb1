"""The entry to the provers."""

from derivations.proofs.definedness import conditions, is_nowhere_defined
from derivations.proofs.hypotheses import connected, unspoken
from derivations.proofs.proof import Proof
from derivations.proofs.search import Effort, Search
from derivations.proofs.tactics import TACTICS
from derivations.terms.claim import Claim


def prove(claim: Claim, effort: Effort = Effort.STRATEGY) -> Proof | None:
    """A proof that the claim holds for all sizes and values, wherever it is defined.

    `None` says nothing about its truth.
    """
    context = connected(claim.statement, (*claim.context, *unspoken(claim)))
    goal = Claim(claim.statement, context, claim.declared)
    search = Search(TACTICS)
    proof = search.where_defined(effort, goal)
    if proof is None or is_nowhere_defined(claim):
        return None
    facts = tuple(fact for fact in dict.fromkeys(claim.context) if fact in proof.facts)
    cited = (method for method in dict.fromkeys(search.cited) if method not in proof.method)
    return Proof("; ".join((proof.method, *cited)), facts, conditions(claim))
