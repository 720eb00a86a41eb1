"""Induction on an integer: a base and a step, each an ordinary claim."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from derivations.proofs.forms import (
    at_most,
    bound_names,
    constant_value,
    counts_of,
    integer,
    linear,
    names_in,
    open_parts,
    plus,
    rewrite,
    shifted,
    times,
)
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, combine, first
from derivations.proofs.signs import Bounds
from derivations.terms import nodes as n
from derivations.terms.build import number, subtract
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Statement, Symbol, Term
from derivations.terms.walk import dimensions, free_names, substitute, subtrees


def prove_by_induction(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign is n.Sign.UNEQUAL:
        return None
    return first(
        combine(f"induction on {k.name}", _base_and_step(goal, k, claim.context, prover))
        for k in _counters(goal, claim.context)
    )


def _counters(goal: Statement, context: Context) -> list[Symbol]:
    """Integers that bound a sum, index a family or are an exponent, and in no size or summand."""
    parts = [part for tree in (goal, *context) for part in subtrees(tree)]
    sizes = {name for part in parts for dim in dimensions(part) for name, _ in dim.names}
    counts = [count for part in subtrees(goal) for count in counts_of(part)]
    counts += [part.exponent for part in subtrees(goal) if isinstance(part, n.Power)]
    bodies = [part.body for part in subtrees(goal) if isinstance(part, n.Sum | n.Product)]
    counted = names_in(counts) - sizes - names_in(bodies)
    symbols = [p for p in open_parts(goal) if isinstance(p, Symbol) and p.name in counted]
    return [k for k in symbols if integer(k) in context]


def _base_and_step(
    goal: Relation, k: Symbol, context: Context, prover: Prover
) -> Iterator[Proof | None]:
    bounds = Bounds(context, prover)
    least = bounds.of(k).low
    if not isinstance(least, Fraction):
        yield None
        return
    start = ceil(least)
    fixed = tuple(fact for fact in context if k.name not in free_names(fact))
    ranged = (*fixed, integer(k), at_most(number(start), k))
    following = {k.name: shifted(k, 1)}
    # Other hypotheses on k are kept if they pass down from k + 1 to k.
    moving = [
        fact
        for fact in context
        if fact not in ranged and prover(Claim(fact, (*ranged, substitute(fact, following))))
    ]
    yield Proof("", (integer(k), *bounds.facts, *moving))
    at_start = {k.name: number(start)}
    yield prover(
        Claim(substitute(goal, at_start), (*fixed, *(substitute(f, at_start) for f in moving)))
    )
    known = (*ranged, *moving, *(substitute(fact, following) for fact in moving), goal)
    yield prover(Claim(_peeled(substitute(goal, following), k, start), known))


def _peeled(goal: Statement, k: Symbol, start: int) -> Statement:
    """Sums and products up to k + c give up their last term, wherever they surely have one."""

    def peel(term: Term) -> Term:
        if not isinstance(term, n.Sum | n.Product) or linear(term.high).get(k) != 1:
            return term
        spare = constant_value(substitute(subtract(term.high, term.low), {k.name: number(start)}))
        if spare is None or spare < 0 or k.name in free_names(term.low):
            return term
        rest = type(term)(term.body, term.variable, term.low, shifted(term.high, -1))
        last = substitute(term.body, {term.variable.name: term.high})
        return plus(rest, last) if isinstance(term, n.Sum) else times(rest, last)

    return goal if k.name in bound_names(goal) else rewrite(goal, peel)
