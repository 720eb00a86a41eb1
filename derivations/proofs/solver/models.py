"""A point at which z3 thinks that a claim fails. It is only a hint: evaluation decides."""

from fractions import Fraction

from derivations.limits.budget import LimitExceeded
from derivations.proofs.domains import requirements
from derivations.proofs.hypotheses import connected, unspoken
from derivations.proofs.solver.decide import is_arithmetic
from derivations.proofs.solver.running import model
from derivations.proofs.solver.script import Script
from derivations.terms import nodes as n
from derivations.terms.claim import Claim


def suspect_values(claim: Claim) -> dict[str, Fraction]:
    """Only for a claim about real numbers that is algebraic, piece by piece."""
    goal = claim.statement
    facts = connected(goal, (*claim.context, *unspoken(claim), *requirements(goal)))
    if not all(map(is_arithmetic, (goal, *facts))):
        return {}
    script = Script(lambda term: term)
    script.require(f"(not {script.formula(goal)})")
    script.require(script.formula(n.And(facts)))
    names = {script.scalar(x): x.name for x in script.atoms if isinstance(x, n.Symbol)}
    if not names or len(names) < len(script.atoms):
        return {}
    try:
        values = model("\n".join(script.lines), list(names))
    except LimitExceeded:
        return {}
    return {names[unknown]: value for unknown, value in values.items()}
