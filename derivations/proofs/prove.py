"""The entry to the provers."""

from derivations.proofs.algebra.givens import definedness, free_subscripts
from derivations.proofs.definedness import are_ruled_out, conditions
from derivations.proofs.hypotheses import connected, unspoken
from derivations.proofs.proof import Proof
from derivations.proofs.search import Effort, Screen, Search
from derivations.proofs.tactics import TACTICS
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Statement, Symbol


def prove(
    claim: Claim, effort: Effort = Effort.STRATEGY, is_false: Screen | None = None
) -> Proof | None:
    """A proof that the claim holds for all sizes and values, wherever it is defined.

    `None` says nothing about its truth.
    """
    context = connected(claim.statement, (*claim.context, *unspoken(claim), *_entries_exist(claim)))
    goal = Claim(claim.statement, context)
    search = Search(TACTICS, is_false)
    proof = search.where_defined(effort, goal)
    if proof is None or are_ruled_out(needs := conditions(claim, is_false), claim):
        return None
    facts = tuple(fact for fact in dict.fromkeys(claim.context) if fact in proof.facts)
    cited = (method for method in dict.fromkeys(search.cited) if method not in proof.method)
    return Proof("; ".join((proof.method, *cited)), facts, needs)


def _entries_exist(claim: Claim) -> list[Statement]:
    """Where `v_j` is defined, j lies within the vector."""
    indices = [x for x in free_subscripts(claim.statement) if isinstance(x, Symbol)]
    facts = definedness(claim.statement) if indices else ()
    return [fact for fact in facts if isinstance(fact, Relation) and fact.left in indices]
