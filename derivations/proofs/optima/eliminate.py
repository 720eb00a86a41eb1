"""Take one optimum out of a claim: check the stated solution, find one, or name it."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from derivations.proofs.convexity import degree
from derivations.proofs.domains import requirements
from derivations.proofs.forms import (
    ORDERS,
    ZERO,
    against_zero,
    apply,
    equals,
    open_parts,
    positive,
    replaced,
    times,
)
from derivations.proofs.hypotheses import Context, is_certain, random_names, traced
from derivations.proofs.normal import Normaliser
from derivations.proofs.optima.guesses import guesses, landmarks
from derivations.proofs.optima.minimiser import attained, first_order, no_better_than
from derivations.proofs.optima.problem import Problem
from derivations.proofs.proof import Proof, Prover, combine, first, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import subtract, zero
from derivations.terms.choices import is_choice
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme, Function, Optimum, Relation, Sign, Statement, Term
from derivations.terms.walk import free_names, substitute, subtrees

_POINTS = (Extreme.ARGMIN, Extreme.ARGMAX)
_MOST_RIVALS = 5
_MOST_SUMMANDS = 150


def prove_optimum(claim: Claim, prover: Prover) -> Proof | None:
    trees = (claim.statement, *claim.context)
    found = (part for tree in trees for part in open_parts(tree) if isinstance(part, Optimum))
    optimum = next(found, None)
    if optimum is None or is_choice(optimum) or not is_certain(optimum, claim.context):
        return None
    problem = Problem.of(optimum, claim, prover)
    return _inner_first(optimum, problem) or first(_attempts(optimum, problem, claim))


def prove_by_minimising(claim: Claim, prover: Prover) -> Proof | None:
    """A quadratic in a vector is nonnegative if its least value is."""
    goal = claim.statement
    if not isinstance(goal, Relation) or goal.sign not in ORDERS:
        return None
    sign, gap = against_zero(goal)
    if _summands(gap) > _MOST_SUMMANDS:
        return None
    random = random_names(claim.context)
    vectors = (p for p in open_parts(gap) if isinstance(p, n.Symbol) and p.shape.is_vector)
    quadratic = (w for w in vectors if w.name not in random and degree(gap, w.name) == 2)
    return first(_at_least_value(sign, gap, w, claim.context, prover) for w in quadratic)


def _summands(term: Term) -> int:
    """About how many there are once it is multiplied out."""
    match term:
        case n.Add(terms):
            return sum(map(_summands, terms))
        case n.Multiply(factors):
            return prod(map(_summands, factors))
        case n.Power(base, n.Number(exponent)) if exponent > 0:
            return int(_summands(base) ** min(int(exponent), 8))
        case n.Negate(inner) | n.Transpose(inner) | n.Divide(inner) | n.Call(_, (inner,)):
            return _summands(inner)
    return 1


def _at_least_value(
    sign: Sign, gap: Term, w: n.Symbol, context: Context, prover: Prover
) -> Proof | None:
    """What is supposed of w is not used, since w is to range over all vectors."""
    context = tuple(fact for fact in context if w.name not in free_names(fact))
    claim = Claim(Relation(sign, gap, ZERO), context)
    problem = Problem.of(Optimum(Extreme.MIN, gap, w), claim, prover)
    for guess in guesses(problem):
        if solved := problem.strict_convexity and problem.solved_by(guess, alone=False):
            least = Claim(Relation(sign, problem.at(guess, problem.objective), ZERO), context)
            return combine("the least value of a quadratic", (solved, prover(least, in_full=True)))
    return None


def _inner_first(outer: Optimum, problem: Problem) -> Proof | None:
    """In `min min f`, the inner value is found for every value of the outer variable."""
    inner = substitute(outer.body, {outer.variable.name: problem.variable})
    if not isinstance(inner, Optimum) or inner.kind in _POINTS or is_choice(inner):
        return None
    claim = problem.claim
    within = Claim(equals(inner, inner), (*claim.context, *problem.constraints))
    nested = Problem.of(inner, within, problem.prover)
    for guess in guesses(nested):
        if solved := nested.solved_by(guess, alone=False):
            value = substitute(inner.body, {inner.variable.name: guess})
            flat = Optimum(outer.kind, value, problem.variable, problem.constraints)
            rest = problem.prover(
                Claim(replaced(claim.statement, outer, flat), claim.context), in_full=True
            )
            return combine(solved.method, (solved, rest))
    return None


def _attempts(optimum: Optimum, problem: Problem, claim: Claim) -> Iterator[Proof | None]:
    is_point = optimum.kind in _POINTS
    stated = _other_side(claim.statement, optimum)
    if is_point and isinstance(stated, Optimum) and stated.kind in _POINTS:
        if is_choice(stated):
            return
        yield _same_minimisers(problem, Problem.of(stated, claim, problem.prover))
    elif is_point and stated is not None:
        yield _in_logarithms(problem, stated)
        yield problem.solved_by(stated, alone=True)
    for guess in guesses(problem):
        if solved := problem.solved_by(guess, alone=is_point):
            yield combine(solved.method, (solved, _at(guess, optimum, problem, claim, {})))
            break
    yield _by_name(optimum, problem, claim, is_evaluated=stated is not None)


def _in_logarithms(problem: Problem, point: Term) -> Proof | None:
    """A positive likelihood has the maximiser of its logarithm."""
    match problem.objective:
        case n.Negate(n.Multiply() | n.Divide() | n.Product() | n.Power() | n.Call() as likelihood):
            everywhere = (*problem.context, *problem.admissible)
            if is_positive := problem.prover(Claim(positive(likelihood), everywhere)):
                normaliser = Normaliser(everywhere)
                objective = normaliser.normal(n.Negate(apply(Function.LOG, likelihood)))
                # The logarithm is compared at the points where the likelihood is defined.
                defined = prove_all("", requirements(objective), everywhere, problem.prover)
                admitted = defined and problem.holds_at(point, *problem.admissible)
                solved = admitted and replace(problem, objective=objective).solved_by(
                    point, alone=True
                )
                support = (solved, is_positive, defined, admitted, Proof("", normaliser.facts))
                return solved and combine(solved.method, support)
    return None


def _other_side(goal: Statement, optimum: Optimum) -> Term | None:
    if (
        isinstance(goal, Relation)
        and goal.sign is Sign.EQUAL
        and optimum in (goal.left, goal.right)
    ):
        return goal.right if goal.left == optimum else goal.left
    return None


def _at(
    point: Term, optimum: Optimum, problem: Problem, claim: Claim, known: dict[Statement, Proof]
) -> Proof | None:
    """The claim with the optimum attained at `point`, given what is `known` of that."""
    value = substitute(optimum.body, {optimum.variable.name: point})
    new = point if optimum.kind in _POINTS else value
    origins: dict[Statement, Context] = {
        replaced(fact, optimum, new): (fact,) for fact in claim.context
    }
    origins |= {fact: proof.facts for fact, proof in known.items() if fact not in origins}
    goal = Claim(replaced(claim.statement, optimum, new), tuple(origins))
    return traced(problem.prover(goal, in_full=True), origins)


def _by_name(optimum: Optimum, problem: Problem, claim: Claim, is_evaluated: bool) -> Proof | None:
    """Conditions that no point meets would prove anything, so they wait for a minimiser to exist.

    One is taken to exist if a hypothesis speaks of it, or if the objective is an unknown function.
    """
    w = problem.variable
    supposed = any(optimum in open_parts(fact) for fact in claim.context) or any(
        isinstance(part, n.Apply) and w.name in free_names(part)
        for part in subtrees(problem.objective)
    )
    exists = attained(problem) or (Proof("") if supposed else None)
    comparisons = dict(no_better_than(problem, _rivals(optimum, problem, claim)))
    if exists is None and (is_evaluated or not comparisons):
        return None
    known = dict.fromkeys(problem.admissible, Proof("")) | comparisons
    if exists and (stationary := first_order(problem)):
        fact, regular = stationary
        known[fact] = Proof("", (*exists.facts, *regular.facts))
    return combine("the conditions for an optimum", (_at(w, optimum, problem, claim, known),))


def _rivals(optimum: Optimum, problem: Problem, claim: Claim) -> list[Term]:
    w = problem.variable
    parts = [p for p in open_parts(claim.statement) if isinstance(p, n.Symbol | Optimum)]
    parameters = free_names(optimum)
    named = [p for p in parts if p.shape == w.shape and p != optimum]
    named = [p for p in named if not isinstance(p, Optimum) or p.kind in _POINTS]
    named.sort(key=lambda p: isinstance(p, n.Symbol) and p.name in parameters)
    kinks = landmarks(problem) if w.shape.is_scalar else []
    return list(dict.fromkeys((*named[:_MOST_RIVALS], *kinks[:_MOST_RIVALS], zero(w.shape))))


def _same_minimisers(one: Problem, other: Problem) -> Proof | None:
    """The objectives, or their logarithms, differ by a positive factor and a constant."""
    w = one.variable
    if w.shape != other.variable.shape:
        return None
    renamed = {other.variable.name: w}
    if {substitute(fact, renamed) for fact in other.constraints} != set(one.constraints):
        return None
    rival = other.at(w, other.objective)
    # Both must range over the same points, so each is to be defined wherever the other is.
    domains = combine(
        "",
        (
            prove_all(
                "", requirements(a), (*one.context, *one.constraints, *requirements(b)), one.prover
            )
            for a, b in ((one.objective, rival), (rival, one.objective))
        ),
    )
    u = one.fresh("u", w.shape)
    context = (*one.context, *one.admissible, *(substitute(f, {w.name: u}) for f in one.admissible))
    proof = domains and first(
        _rise_together(
            subtract(f, one.at(u, f)), subtract(g, one.at(u, g)), (w, u), context, one.prover
        )
        for f in _increasing_in(one.objective)
        for g in _increasing_in(rival)
    )
    return combine("objectives that rise together", (domains, proof))


def _increasing_in(objective: Term) -> Iterator[Term]:
    """Strictly increasing functions of the objective, wherever they are defined."""
    yield objective
    if isinstance(objective, n.Negate):
        yield n.Negate(apply(Function.LOG, objective.operand))


def _rise_together(
    rise: Term, other: Term, points: tuple[n.Symbol, ...], context: Context, prover: Prover
) -> Proof | None:
    ratio = Normaliser(context).normal(n.Divide(rise, other))
    if not free_names(ratio).isdisjoint(point.name for point in points):
        return None
    return prove_all("", (positive(ratio), equals(rise, times(ratio, other))), context, prover)
