"""The methods of proof, in the order in which they are tried: the cheapest first."""

from derivations.proofs.logic import prove_by_cases, prove_one_alternative, prove_restated
from derivations.proofs.search import Effort, Tactic
from derivations.proofs.signs import prove_sign
from derivations.proofs.traits import prove_trait

RULES, DECISION, STRATEGY = Effort

TACTICS = (
    Tactic(prove_restated, takes=RULES, asks=RULES),
    Tactic(prove_sign, takes=RULES, asks=RULES),
    Tactic(prove_trait, takes=RULES, asks=DECISION),
    Tactic(prove_one_alternative, takes=RULES, asks=DECISION),
    Tactic(prove_by_cases, takes=STRATEGY, asks=STRATEGY),
)
