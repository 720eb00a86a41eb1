"""Floors and remainders of an integer, by cases on its remainder: n = qm + r for each r."""

from math import lcm

from derivations.proofs.forms import constant_value, fresh_symbol, integer, open_parts, plus, times
from derivations.proofs.proof import Proof, Prover, combine
from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import dimensions, free_names, substitute, subtrees

_LARGEST_MODULUS = 12
_QUOTIENT = r"\varkappa"


def prove_by_residues(claim: Claim, prover: Prover) -> Proof | None:
    goal, context = claim.statement, claim.context
    parts = [part for tree in (goal, *context) for part in subtrees(tree)]
    sizes = {name for part in parts for dim in dimensions(part) for name, _ in dim.names}
    for k in open_parts(goal):
        if not isinstance(k, n.Symbol) or integer(k) not in context or k.name in sizes:
            continue
        modulus = lcm(*(q for part in subtrees(goal) for q in _divisors(part, k)))
        if 1 < modulus <= _LARGEST_MODULUS and not k.name.startswith(_QUOTIENT):
            m = fresh_symbol(_QUOTIENT, SCALAR, goal, *context)
            values = ({k.name: plus(times(number(modulus), m), number(r))} for r in range(modulus))
            cases = (
                Claim(substitute(goal, at), (integer(m), *(substitute(x, at) for x in context)))
                for at in values
            )
            if combine("", (prover(case, in_full=True) for case in cases)):
                used = tuple(
                    fact for fact in context if not free_names(fact).isdisjoint(free_names(goal))
                )
                return Proof(f"cases on the remainder modulo {modulus}", used)
    return None


def _divisors(part: object, k: n.Symbol) -> list[int]:
    """The whole numbers that divide something with k in it, where it is rounded or said whole."""
    inside: Term
    match part:
        case n.Call(Function.FLOOR | Function.CEILING, (inside,)) | n.Has(inside, n.Trait.INTEGER):
            quotients = (x for x in subtrees(inside) if isinstance(x, n.Divide))
            values = (constant_value(x.denominator) for x in quotients if k.name in free_names(x))
            return [abs(value.numerator) for value in values if value]
    return []
