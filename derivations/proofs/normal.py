"""Normal forms for the methods that compare, with the hypotheses that they took."""

from derivations.proofs.algebra import canonical
from derivations.proofs.forms import against_zero
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover
from derivations.terms import nodes as n
from derivations.terms.build import zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement, Term
from derivations.terms.walk import free_names, subtrees

_LONGEST_COMPARISON = 12


class Normaliser:
    def __init__(self, context: Context) -> None:
        self._context = tuple(filter(_shapes_forms, context))
        self._normal: dict[Term, Term] = {}
        self.facts: Context = ()
        """The hypotheses that the forms found so far rest on."""

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            result, used = canonical(term, self._context_of(term))
            self._normal[term] = result
            self._normal.setdefault(result, result)
            self.facts += used if result != term else ()
        return self._normal[term]

    def _context_of(self, term: Term) -> Context:
        """Laws are always kept: without its law, a random variable would pass for a constant."""
        names = free_names(term)
        return tuple(
            fact
            for fact in self._context
            if isinstance(fact, n.Random | n.Independent) or not names.isdisjoint(free_names(fact))
        )


def _shapes_forms(fact: Statement) -> bool:
    """Traits, laws and simple comparisons do. Long facts are slow to read, and seldom help."""
    if isinstance(fact, n.Relation):
        return fact.sign is not n.Sign.EQUAL and len(subtrees(fact)) <= _LONGEST_COMPARISON
    return not isinstance(fact, n.Or | n.Implies)


def prove_in_normal_form(claim: Claim, prover: Prover) -> Proof | None:
    """A sign or a trait that shows once the term is multiplied out."""
    normaliser = Normaliser(claim.context)
    goal: Statement
    match claim.statement:
        case n.Relation(sign) as relation if sign is not n.Sign.EQUAL:
            sign, term = against_zero(relation)
            goal = n.Relation(sign, normaliser.normal(term), zero(term.shape))
        case n.Has(term, trait):
            goal = n.Has(normaliser.normal(term), trait)
        case _:
            return None
    proof = None if goal == claim.statement else prover(Claim(goal, claim.context))
    return proof and Proof(proof.method, (*proof.facts, *normaliser.facts))
