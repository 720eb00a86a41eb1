"""Normal forms for the methods that compare, with the hypotheses that they took."""

from derivations.proofs.algebra import canonical, prove_equality
from derivations.proofs.forms import against_zero, equals
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover
from derivations.terms import nodes as n
from derivations.terms.build import zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement, Term


class Normaliser:
    def __init__(self, context: Context, prover: Prover) -> None:
        self._context = context
        self._prover = prover
        self._normal: dict[Term, Term] = {}

    def normal(self, term: Term) -> Term:
        if term not in self._normal:
            result = self._normal[term] = canonical(term, self._context, self._prover)
            self._normal.setdefault(result, result)
        return self._normal[term]

    @property
    def facts(self) -> Context:
        """The hypotheses that the forms found so far rest on. Ask only once a proof stands."""
        changed = (equals(term, normal) for term, normal in self._normal.items() if term != normal)
        proofs = (prove_equality(Claim(step, self._context), self._prover) for step in changed)
        return tuple(fact for proof in proofs if proof for fact in proof.facts)


def prove_in_normal_form(claim: Claim, prover: Prover) -> Proof | None:
    """A sign or a trait that shows once the term is multiplied out."""
    normaliser = Normaliser(claim.context, prover)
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
