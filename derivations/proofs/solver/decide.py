"""Ask z3 whether the hypotheses and the lemmas leave room for the statement to fail."""

from collections.abc import Iterator
from fractions import Fraction

from derivations.proofs.algebra import possible_zeros
from derivations.proofs.forms import (
    PIECEWISE,
    against_zero,
    at_most,
    computes_with_infinity,
    is_piecewise,
    less,
    linear,
    written_places,
)
from derivations.proofs.hypotheses import connected
from derivations.proofs.intervals import Interval
from derivations.proofs.normal import Normaliser
from derivations.proofs.proof import Proof, Prover, prove_all
from derivations.proofs.signs import Bounds
from derivations.proofs.solver.elementary import elementary_lemmas, product_lemmas
from derivations.proofs.solver.geometry import geometric_lemmas, projections
from derivations.proofs.solver.running import unsatisfiable_core
from derivations.proofs.solver.script import Script
from derivations.terms import nodes as n
from derivations.terms.build import number
from derivations.terms.claim import Claim
from derivations.terms.nodes import Relation, Sign, Statement, Term
from derivations.terms.walk import subtrees

_EXTREMES = {n.Function.MAX, n.Function.MIN}
_PLAIN = n.Number | n.Symbol | n.Add | n.Negate | n.Multiply | n.Divide | n.Power | n.Call | n.Cases
_MOST_ATOMS = 24
_METHOD = "real arithmetic (z3)"


def prove_by_branches(claim: Claim, prover: Prover) -> Proof | None:
    """An equation in numbers with cases or maxima is one question for z3, and many for algebra."""
    goal, parts = claim.statement, subtrees(claim.statement)
    if not isinstance(goal, Relation) or goal.sign is not Sign.EQUAL:
        return None
    functions = {part.function for part in parts if isinstance(part, n.Call)}
    branches = functions & _EXTREMES or any(isinstance(part, n.Cases) for part in parts)
    terms = (part for part in parts if isinstance(part, Term))
    is_plain = functions <= PIECEWISE and all(
        isinstance(x, _PLAIN) and x.shape.is_scalar for x in terms
    )
    return prove_by_solver(claim, prover) if branches and is_plain else None


def prove_by_solver(claim: Claim, prover: Prover) -> Proof | None:
    goal = claim.statement
    origins = dict(projections(goal, claim.context)) | {fact: fact for fact in claim.context}
    facts = connected(goal, tuple(filter(is_arithmetic, origins)))
    if not is_arithmetic(goal) or not _is_worth_asking(goal, facts):
        return None
    if isinstance(goal, Relation) and goal.sign is Sign.UNEQUAL and goal.left.shape.is_scalar:
        factors, proof = possible_zeros(against_zero(goal)[1], claim.context)
        is_free = all(map(_is_inequation, facts))
        if not factors or (is_free and any(map(_is_line, factors))):
            return None if factors else proof
    normaliser = Normaliser(claim.context)
    script = Script(normaliser.normal)
    script.require(f"(not {script.formula(goal)})")
    labels = {}
    for fact in facts:
        labels[label := script.declare("Bool")] = origins[fact]
        script.require(f"(=> {label} {script.formula(fact)})")
    atoms = tuple(script.atoms)
    if len(atoms) > _MOST_ATOMS:
        return None
    support: dict[str, tuple[Statement, ...]] = {label: (fact,) for label, fact in labels.items()}
    for lemma, used in _lemmas(script, normaliser, claim, prover):
        formula = script.formula(lemma)
        if used:
            support[label := script.declare("Bool")] = used
            formula = f"(=> {label} {formula})"
        script.require(formula)
    core = _core(script, tuple(support), prover)
    if core is None and (products := tuple(product_lemmas(atoms))):
        script.require(script.formula(n.And(products)))
        core = _core(script, tuple(support), prover)
    if core is None:
        return None
    return Proof(_METHOD, (*(fact for label in core for fact in support[label]), *normaliser.facts))


def _core(script: Script, labels: tuple[str, ...], prover: Prover) -> list[str] | None:
    text = "\n".join(script.lines)
    return unsatisfiable_core(text, labels) if prover.affords(text) else None


def is_arithmetic(statement: Statement) -> bool:
    match statement:
        case Relation(_, left):
            infinite = computes_with_infinity(statement)
            return not infinite and (left.shape.is_scalar or bool(written_places(left)))
        case n.And(parts) | n.Or(parts):
            return all(map(is_arithmetic, parts))
        case n.Implies(premise, conclusion):
            return is_arithmetic(premise) and is_arithmetic(conclusion)
        case n.Has(term, n.Trait.INTEGER):
            return term.shape.is_scalar
    return False


def _is_worth_asking(goal: Statement, facts: tuple[Statement, ...]) -> bool:
    """Not if cheaper methods were complete: that keeps z3 unloaded for most documents."""
    if not all(map(_is_plain_bound, facts)) or isinstance(goal, n.Or):
        return True
    if not isinstance(goal, Relation):
        return False
    if goal.sign is Sign.EQUAL:
        return any(map(is_piecewise, subtrees(goal)))
    return not all(map(_is_variable, _linear_parts(goal)))


def _linear_parts(relation: Relation) -> list[Term]:
    sides = (relation.left, relation.right)
    return [part for side in sides for part in linear(side) if not isinstance(part, n.Number)]


def _is_inequation(fact: Statement) -> bool:
    return isinstance(fact, Relation) and fact.sign is Sign.UNEQUAL


def _is_line(term: Term) -> bool:
    """Then it has a zero, and z3 need not be loaded to say so."""
    return all(isinstance(part, n.Number) or _is_variable(part) for part in linear(term))


def _is_variable(term: Term) -> bool:
    return isinstance(term, n.Symbol | n.Member)


def _is_plain_bound(fact: Statement) -> bool:
    if not isinstance(fact, Relation):
        return isinstance(fact, n.Has)
    parts = _linear_parts(fact)
    bounds_one = len(parts) == 1 and _is_variable(parts[0])
    return fact.sign is Sign.UNEQUAL or (bounds_one and fact.sign is not Sign.EQUAL)


def _lemmas(
    script: Script, normaliser: Normaliser, claim: Claim, prover: Prover
) -> Iterator[tuple[Statement, tuple[Statement, ...]]]:
    """Each lemma with the hypotheses that it rests on. Stating one may bring in further atoms."""
    known = set(script.atoms)
    terms = list(dict.fromkeys((*script.compounds, *script.atoms)))
    for lemma in list(geometric_lemmas(terms, claim, normaliser.normal)):
        if lemma.about is not None:
            trial = Script(normaliser.normal)
            trial.scalar(lemma.about)
            if not known.issuperset(a for a in trial.atoms if not isinstance(a, n.Symbol)):
                continue
        if proof := prove_all("", lemma.premises, claim.context, prover):
            yield lemma.statement, proof.facts
    for statement in list(elementary_lemmas(list(script.atoms))):
        yield statement, ()
    for term in dict.fromkeys((*terms, *script.atoms)):
        if not _is_variable(term):
            bounds = Bounds(claim.context, prover)
            if stated := _within(term, bounds.of(term)):
                yield n.And(stated), bounds.facts


def _within(term: Term, bounds: Interval) -> tuple[Statement, ...]:
    facts: list[Statement] = []
    if isinstance(bounds.low, Fraction):
        facts.append((less if bounds.low_open else at_most)(number(bounds.low), term))
    if isinstance(bounds.high, Fraction):
        facts.append((less if bounds.high_open else at_most)(term, number(bounds.high)))
    return () if bounds.is_empty else tuple(facts)
