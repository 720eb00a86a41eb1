"""The methods of proof, in the order in which they are tried: the cheapest first."""

from derivations.proofs.algebra import prove_equality
from derivations.proofs.calculus.evaluate import prove_by_evaluating
from derivations.proofs.induction import prove_by_induction
from derivations.proofs.jensen import prove_by_jensen
from derivations.proofs.logic import prove_by_cases, prove_one_alternative, prove_restated
from derivations.proofs.monotone import prove_by_derivative
from derivations.proofs.normal import prove_in_normal_form
from derivations.proofs.optima.eliminate import prove_by_minimising, prove_optimum
from derivations.proofs.optima.finite import prove_by_choosing
from derivations.proofs.orthogonal import prove_by_textbook
from derivations.proofs.residues import prove_by_residues
from derivations.proofs.search import Effort, Tactic
from derivations.proofs.signs import prove_sign
from derivations.proofs.solver.decide import prove_by_branches, prove_by_solver
from derivations.proofs.stacking import prove_by_stacking
from derivations.proofs.termwise import prove_entrywise, prove_termwise
from derivations.proofs.traits import prove_by_length, prove_trait

RULES, DECISION, STRATEGY = Effort

TACTICS = (
    Tactic(prove_restated, takes=RULES, asks=RULES),
    Tactic(prove_sign, takes=RULES, asks=RULES),
    Tactic(prove_trait, takes=RULES),
    Tactic(prove_by_branches, takes=DECISION, asks=RULES),
    Tactic(prove_equality, takes=DECISION),
    Tactic(prove_in_normal_form, takes=DECISION, asks=RULES),
    Tactic(prove_one_alternative, takes=RULES),
    Tactic(prove_by_choosing, takes=STRATEGY),
    Tactic(prove_by_stacking, takes=STRATEGY),
    Tactic(prove_optimum, takes=STRATEGY),
    Tactic(prove_by_solver, takes=DECISION, asks=RULES),
    Tactic(prove_by_length, takes=DECISION),
    Tactic(prove_by_textbook, takes=STRATEGY, is_cited=True),
    Tactic(prove_by_cases, takes=STRATEGY),
    Tactic(prove_by_residues, takes=STRATEGY),
    Tactic(prove_entrywise, takes=STRATEGY),
    Tactic(prove_termwise, takes=STRATEGY),
    Tactic(prove_by_minimising, takes=STRATEGY),
    Tactic(prove_by_jensen, takes=STRATEGY),
    Tactic(prove_by_induction, takes=STRATEGY),
    Tactic(prove_by_derivative, takes=STRATEGY),
    Tactic(prove_by_evaluating, takes=STRATEGY),
)
