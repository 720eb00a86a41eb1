"""Connectives, restated hypotheses and case splits."""

from collections.abc import Callable
from dataclasses import replace

from derivations.proofs.forms import (
    against_zero,
    denial,
    fresh_symbol,
    guarded_branches,
    index_range,
    open_parts,
    replaced,
)
from derivations.proofs.hypotheses import Context, random_names
from derivations.proofs.proof import Proof, Prover, combine, first
from derivations.terms import nodes as n
from derivations.terms.build import both
from derivations.terms.claim import Claim
from derivations.terms.nodes import Sign, Statement
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import Tree, free_names, substitute, subtrees

_Attempt = Callable[[Claim], Proof | None]


def prove_connective(claim: Claim, prover: _Attempt) -> Proof | None:
    """`And` part by part, `Implies` under its premise, `Every` at an arbitrary index."""
    match claim.statement:
        case n.And(parts):
            return _all_of([Claim(part, claim.context) for part in parts], prover)
        case n.Implies(premise, conclusion):
            return prover(Claim(conclusion, (*claim.context, premise)))
        case n.Every(body, variable, low, high):
            index = fresh_symbol(variable.name, SCALAR, claim.statement, *claim.context)
            context = (*claim.context, *index_range(index, low, high))
            return prover(Claim(substitute(body, {variable.name: index}), context))
    return None


def _all_of(claims: list[Claim], prover: _Attempt, prefix: str = "") -> Proof | None:
    proofs = []
    for claim in claims:
        if (proof := prover(claim)) is None:
            return None
        proofs.append(proof)
    methods = dict.fromkeys(proof.method for proof in proofs)
    return combine(prefix + ("; ".join(methods) or "logic"), proofs)


def prove_restated(claim: Claim, _: Prover) -> Proof | None:
    for fact in claim.context:
        if fact == claim.statement or _is_mirror(fact, claim.statement):
            return Proof("a hypothesis", (fact,))
    return None


def _is_mirror(fact: Statement, goal: Statement) -> bool:
    if not (isinstance(fact, n.Relation) and isinstance(goal, n.Relation)):
        return False
    if (fact.left, fact.right) != (goal.right, goal.left):
        return False
    if fact.sign in (Sign.EQUAL, Sign.UNEQUAL):
        return fact.sign == goal.sign
    return against_zero(fact) == against_zero(goal)


def prove_one_alternative(claim: Claim, prover: Prover) -> Proof | None:
    if not isinstance(claim.statement, n.Or):
        return None
    return first(prover(Claim(part, claim.context)) for part in claim.statement.parts)


def prove_by_cases(claim: Claim, prover: Prover) -> Proof | None:
    """Split on the branches of a `Cases` term, or else on a hypothesis with alternatives."""
    tables = [part for part in subtrees(claim.statement) if isinstance(part, n.Cases)]
    nested = {part for table in tables for part in subtrees(table)[1:]}
    for part in tables:
        if part not in nested and part in open_parts(claim.statement) and _is_fixed(part, claim):
            branches = [
                Claim(replaced(claim.statement, part, value), (*claim.context, both(*guards)))
                for value, guards in guarded_branches(part)
            ]
            return _all_of(branches, _or_impossible(prover), "cases: ")
    for fact in claim.context:
        if _is_choice(fact, claim) and isinstance(fact, n.Or):
            rest: Context = tuple(other for other in claim.context if other != fact)
            cases = [Claim(claim.statement, (*rest, part)) for part in fact.parts]
            proof = _all_of(cases, _or_impossible(prover), "cases: ")
            return proof and replace(proof, facts=(fact, *proof.facts))
    return None


def _or_impossible(prover: Prover) -> _Attempt:
    """A case also holds if its last hypothesis contradicts the others."""

    def prove_case(case: Claim) -> Proof | None:
        denied = denial(case.context[-1])
        return prover(case, in_full=True) or (
            prover(Claim(denied, case.context[:-1])) if denied else None
        )

    return prove_case


def _is_choice(fact: Statement, claim: Claim) -> bool:
    """Alternatives that each state a value, such as y = 1 or y = -1."""
    return (
        isinstance(fact, n.Or)
        and all(
            any(isinstance(p, n.Relation) and p.sign is Sign.EQUAL for p in subtrees(part))
            for part in fact.parts
        )
        and not free_names(fact).isdisjoint(free_names(claim.statement))
        and _is_fixed(fact, claim)
    )


def _is_fixed(tree: Tree, claim: Claim) -> bool:
    """A random variable may fall in one case at one outcome, and in another at the next."""
    return random_names(claim.context).isdisjoint(free_names(tree))
