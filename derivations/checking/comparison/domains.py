"""Whether an answer that agrees with the key is also defined wherever the key is."""

from collections.abc import Iterator
from itertools import combinations

from derivations.checking.comparison.context import Meaning
from derivations.checking.comparison.numbers import is_kinked
from derivations.checking.comparison.result import Comparison, different, undecided, unreadable
from derivations.checking.judge import disproves, judge
from derivations.checking.report import Counterexample, Verdict
from derivations.proofs.domains import requirements
from derivations.proofs.forms import denial
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Function, Sign, Statement, Term
from derivations.terms.walk import free_names, subtrees

_VANISHING_AT_POINTS = (Function.ABS, Function.NORM_1, Function.NORM_MAX, Function.SQRT)


def fault_of_domain(
    key: Term, answer: Term, meaning: Meaning, unproved: tuple[Statement, ...]
) -> Comparison | None:
    """`unproved` holds what the two sides need and the context does not give."""
    granted = requirements(key)
    context = (*meaning.hypotheses, *granted)
    cases = [part for part in subtrees(answer) if isinstance(part, n.Cases)]
    covers = {n.Or(tuple(when for _, when in part.branches)) for part in cases}
    for need in unproved:
        if need in granted or _fails_only_at_points(need):
            continue
        found = judge(Claim(need, context))
        if found.verdict.holds:
            continue
        is_cover = not covers.isdisjoint(subtrees(need))
        gap = "no case applies" if is_cover else f"it needs ${latex(need)}$, which fails"
        is_declared = free_names(need) <= meaning.declared and not isinstance(need, n.Has)
        if found.verdict is Verdict.REFUTED and (is_cover or is_declared):
            point = found.counterexample and Counterexample(found.counterexample.values)
            return different("domain", f"{gap} at a point where the key is defined", point)
        if is_cover or is_declared or not _is_left_unsaid(need, granted, context):
            return undecided("domain", f"it agrees with the key only where ${latex(need)}$")
    for part in cases:
        if part not in subtrees(key) and (fault := _fault_of_overlap(part, answer, context)):
            return fault
    return None


def _is_left_unsaid(
    need: Statement, granted: tuple[Statement, ...], context: tuple[Statement, ...]
) -> bool:
    """A key with a root or a logarithm of undeclared symbols takes them to be positive."""
    if _is_about_a_divisor(need) or all(map(_is_about_a_divisor, granted)):
        return False
    symbols = [x for x in subtrees(need) if isinstance(x, n.Symbol) and x.shape.is_scalar]
    positive = n.And(tuple(n.Relation(Sign.GREATER, x, build.number(0)) for x in symbols))
    can_be = disproves(Claim(denial(positive) or n.TRUE, context))
    return can_be and judge(Claim(need, (*context, positive))).verdict.holds


def _is_about_a_divisor(need: Statement) -> bool:
    return isinstance(need, n.Has) or (isinstance(need, n.Relation) and need.sign is Sign.UNEQUAL)


def _fails_only_at_points(need: Statement) -> bool:
    """A smooth divisor vanishes on a thin set, as in `x²/x`. One like `max(x, 0)` may not."""
    match need:
        case n.Implies(_, conclusion) | n.Every(conclusion):
            return _fails_only_at_points(conclusion)
        case n.Relation(Sign.UNEQUAL, divisor):
            return _vanishes_only_at_points(divisor)
    return False


def _vanishes_only_at_points(divisor: Term) -> bool:
    match divisor:
        case n.Multiply(factors):
            return all(map(_vanishes_only_at_points, factors))
        case n.Power(base):
            return _vanishes_only_at_points(base)
        case n.Call(function, (argument,)) if function in (*_VANISHING_AT_POINTS, Function.LOG):
            return _vanishes_only_at_points(argument)
    return not any(map(is_kinked, subtrees(divisor)))


def _fault_of_overlap(
    cases: n.Cases, answer: Term, context: tuple[Statement, ...]
) -> Comparison | None:
    """The judge takes the first case that applies, but an answer stands by all of them."""
    agreements = tuple(_agreements(cases))
    if not agreements or not free_names(cases) <= free_names(answer):
        return None
    found = judge(Claim(n.And(agreements), context))
    if found.verdict is Verdict.REFUTED:
        point = found.counterexample
        return unreadable("contradictory", f"two of its cases apply, and disagree, {point}")
    return None if found.verdict.holds else undecided("domain", "two of its cases may overlap")


def _agreements(cases: n.Cases) -> Iterator[Statement]:
    for (first, when), (second, also) in combinations(cases.branches, 2):
        apart = denial(n.And((when, also)))
        if also not in (n.TRUE, denial(when)) and isinstance(apart, n.Or):
            yield n.Or((*apart.parts, n.Relation(Sign.EQUAL, first, second)))
