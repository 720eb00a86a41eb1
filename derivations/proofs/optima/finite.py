"""The greatest or least of finitely many numbers is one of them, and bounds the others."""

from derivations.proofs.forms import at_most, fresh_symbol, index_range, open_parts, replaced
from derivations.proofs.hypotheses import is_certain
from derivations.proofs.proof import Proof, Prover, combine
from derivations.terms import nodes as n
from derivations.terms.choices import range_of
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import substitute


def prove_by_choosing(claim: Claim, prover: Prover) -> Proof | None:
    for part in open_parts(claim.statement):
        if not (isinstance(part, n.Optimum) and is_certain(part, claim.context)):
            continue
        if (ends := range_of(part)) is not None:
            best = fresh_symbol("j", SCALAR, claim.statement, *claim.context)
            index = fresh_symbol("i", SCALAR, claim.statement, *claim.context)
            chosen, other = (substitute(part.body, {part.variable.name: k}) for k in (best, index))
            is_least = part.kind in (Extreme.MIN, Extreme.ARGMIN)
            bound = at_most(chosen, other) if is_least else at_most(other, chosen)
            known = (*index_range(best, *ends), n.Every(bound, index, *ends))
            value = chosen if part.kind in (Extreme.MIN, Extreme.MAX) else best
            goal = Claim(replaced(claim.statement, part, value), (*claim.context, *known))
            return combine("an index at which it is attained", [prover(goal, in_full=True)])
    return None
