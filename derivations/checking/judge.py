"""The one place where verdicts are made: evaluate first, prove second.

A proof counts only where evaluation, which shares no code with it, found a point that meets the
context and no point where the claim fails. A counterexample counts only if mpmath confirms it.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from derivations.checking.judgement import Judgement
from derivations.checking.kinds import kind_of
from derivations.checking.report import Counterexample, Verdict
from derivations.checking.screening import (
    all_agree,
    disproves,
    failed,
    failing_sides,
    lighter,
    quick_look,
)
from derivations.evidence import display
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue
from derivations.evidence.samples import replays
from derivations.evidence.sampling import usage
from derivations.evidence.sampling.setting import flattened, is_costly
from derivations.evidence.search import Obstacle, Search, unmeetable
from derivations.evidence.shrink import shrunk
from derivations.evidence.witnesses import Disproved, Witnesses
from derivations.limits.budget import LimitExceeded
from derivations.proofs import hypotheses
from derivations.proofs.definedness import conditions
from derivations.proofs.proof import Proof
from derivations.proofs.prove import prove
from derivations.proofs.search import Effort
from derivations.proofs.solver.models import suspect_values
from derivations.terms.claim import Claim
from derivations.terms.latex import latex
from derivations.terms.nodes import Has, Relation, Sign, Statement
from derivations.terms.sizes import generalised
from derivations.terms.walk import substitute

__all__ = ["disproves", "failing_sides", "holds", "judge", "passes"]

T = TypeVar("T")

_MOST_SET_ASIDE = 3

_log = logging.getLogger(__name__)


def judge(claim: Claim) -> Judgement:
    """Never raises: whatever goes wrong, the claim is unchecked and the rest of a text is read."""
    outcome = _outcome(claim)
    return outcome if isinstance(outcome, Judgement) else _explained(claim, outcome)


def holds(claim: Claim) -> Judgement | None:
    """As `judge`, but `None` if it fails at a point, which is not shrunk, replayed or shown."""
    outcome = _outcome(claim)
    return outcome if isinstance(outcome, Judgement) else None


def passes(claim: Claim) -> bool:
    """Whether it is proved or tested. For that, the slow methods of proof are not needed."""
    outcome = _outcome(claim, Effort.DECISION)
    return isinstance(outcome, Judgement) and outcome.verdict.holds


@lru_cache(maxsize=4096)
def _outcome(claim: Claim, effort: Effort = Effort.STRATEGY) -> Judgement | Search:
    return _guarded(lambda: _judge(claim, effort))


@lru_cache(maxsize=1024)
def _explained(claim: Claim, search: Search) -> Judgement:
    return _guarded(lambda: _refuted(claim, search))


def _guarded(work: Callable[[], T]) -> T | Judgement:
    try:
        return work()
    except LimitExceeded as excess:
        return _unchecked(Obstacle("too-large", str(excess)))
    except (RecursionError, MemoryError):
        return _unchecked(Obstacle("too-large", "it is too long or nested too deeply"))
    except NoValue as failure:
        return _unchecked(Obstacle("undecided", str(failure)))
    except Exception as error:
        _log.debug("judging failed", exc_info=True)
        reason = f"checking it raised {type(error).__name__}: this is our bug"
        return _unchecked(Obstacle("internal-error", reason))


def _judge(claim: Claim, effort: Effort) -> Judgement | Search:
    """The judgement, or the search that found a failing point."""
    if judgement := _by_a_stronger_claim(claim):
        return judgement
    searches = quick_look(claim)
    for search in [] if failed(searches) else searches:
        if not search.agreed and (obstacle := unmeetable(search.goal.context)) is not None:
            return _without(claim, obstacle)
        search.look_for_any()
        # An inequality that needs a hypothesis on a gradient is seldom true, and slow to try.
        is_costly_bound = kind_of(claim.statement) == "inequality" and any(
            map(is_costly, search.goal.context)
        )
        if search.goal.keeps_domain or is_costly_bound:
            search.look_thoroughly()
    if all_agree(searches):
        if (proved := _proved(claim, searches, effort)) is not None:
            return proved
        for search in searches:
            search.look_thoroughly()
            search.look_further()
            # z3 knows nothing of roundings, and would only point at a value that is rounded.
            if not search.is_over and not _rounds(searches):
                goal = Claim(search.goal.statement, tuple(search.goal.context))
                search.look_at(suspect_values(goal))
    if failing := failed(searches) or next((x for x in searches if x.suspect), None):
        return failing
    obstacle = next(filter(None, (search.shortfall() for search in searches)), None)
    return _tested(claim, searches) if obstacle is None else _unchecked(obstacle)


def _by_a_stronger_claim(claim: Claim) -> Judgement | None:
    """One that is cheaper to sample: of every size, or without its costly hypotheses."""
    judgement, sizes = None, {}
    if general := generalised(claim):
        judgement, sizes = holds(general[0]), general[1]
    elif light := lighter(claim):
        searches = quick_look(light)
        if not any(search.goal.keeps_domain for search in searches):
            judgement = _proved(light, searches, Effort.DECISION)
    if judgement is None or judgement.verdict is not Verdict.PROVED:
        return None
    facts = tuple(substitute(fact, sizes) for fact in judgement.facts)
    return replace(judgement, facts=facts, conditions=judgement.conditions and conditions(claim))


def _without(claim: Claim, obstacle: Obstacle) -> Judgement:
    """A claim may hold without the hypotheses that no sample meets. It is never refuted so."""
    context, unmet = tuple(flattened(claim.context)), obstacle.hypothesis
    for _ in range(_MOST_SET_ASIDE):
        if unmet not in context:
            break
        context = tuple(fact for fact in context if fact != unmet)
        searches = quick_look(weaker := Claim(claim.statement, context, claim.declared))
        if all_agree(searches) and (judgement := holds(weaker)) and judgement.verdict.holds:
            return judgement
        stuck = [] if failed(searches) else [x.shortfall() for x in searches if not x.agreed]
        unmet = stuck[0].hypothesis if stuck and stuck[0] else None
    return _unchecked(obstacle)


def _rounds(searches: Sequence[Search]) -> bool:
    return any(sample.reading.rounded for search in searches for sample in search.agreed)


def _is_decided(search: Search) -> bool:
    """Whether the goal has one case only, and exact arithmetic or rigorous balls settled it."""
    sample = search.agreed[0]
    is_certain = sample.reading.truth is Truth.TRUE and not sample.scope.run.estimated
    return search.goal.is_determined and is_certain


def _proved(claim: Claim, searches: Sequence[Search], effort: Effort) -> Judgement | None:
    """The provers get only the hypotheses that a sample met, since others may be contradictory."""
    met = {fact for search in searches for fact in search.goal.context}
    context = tuple(fact for fact in flattened(claim.context) if fact in met)
    proof = None
    if all(map(_is_decided, searches)):
        sides = (side for search in searches for side in search.agreed[0].reading.sides)
        in_balls = any(map(display.is_irrational, sides))
        proof = Proof("ball arithmetic" if in_balls else "exact arithmetic", context)
    elif not _rounds(searches):
        with suppress(LimitExceeded, Disproved):
            goal = Claim(claim.statement, context + _understood(claim))
            proof = prove(goal, effort, Witnesses(searches).refute)
    if proof is None:
        return None
    code, message = kind_of(claim.statement), f"by {proof.method}"
    if _rounds(searches):
        code, message = "rounded", "correctly rounded"
    return Judgement(Verdict.PROVED, code, message, proof.method, proof.facts, proof.conditions)


def _understood(claim: Claim) -> tuple[Statement, ...]:
    """What sampling takes as said, and the provers do not: that the j of `z_j` is in range."""
    facts = usage.unspoken([claim.statement, *flattened(claim.context)])
    known = hypotheses.unspoken(claim)
    return tuple(fact for fact in facts if isinstance(fact, Relation) and fact not in known)


def _tested(claim: Claim, searches: Sequence[Search]) -> Judgement:
    samples = [sample for search in searches for sample in search.agreed]
    count = display.count_distinct(samples)
    message = f"agreed at {count} samples" if count > 1 else "agreed"
    if sizes := display.sizes_text(searches[0].goal, samples):
        message += f" ({sizes})"
    with reals.precision(reals.MOST_BITS):
        digits = display.digits_agreed(samples)
    if _rounds(searches):
        code, message = "rounded", message + ", correctly rounded"
    else:
        code = kind_of(claim.statement)
        message += "" if digits is None else f" to {digits} digits"
    if any("diverge" in obstacle.reason for search in searches for obstacle in search.obstacles):
        message += ", where it converges"
    needs = conditions(claim, Witnesses(searches).refute)
    return Judgement(Verdict.TESTED, code, message, "sampling", conditions=needs)


def _unchecked(obstacle: Obstacle) -> Judgement:
    message = obstacle.reason
    if obstacle.hypothesis is not None:
        message = (
            f"found no values that meet ${latex(obstacle.hypothesis)}$ with the other hypotheses"
        )
    return Judgement(Verdict.UNCHECKED, obstacle.code, message)


def _refuted(claim: Claim, search: Search) -> Judgement:
    goal, found = search.goal, search.failure or search.suspect
    assert found is not None
    if (obstacle := unmeetable(goal.unrelated)) is not None:
        return _unchecked(obstacle)
    sample = shrunk(goal, found)
    with reals.precision(reals.BITS):
        if sample.is_doubtful and not goal.is_determined:
            return _unchecked(
                Obstacle("undecided", "it fails numerically, but only at extreme values")
            )
        if not replays(goal, sample):
            reason = "FLINT found a counterexample and mpmath did not: this is our bug"
            return _unchecked(Obstacle("paths-disagree", reason))
        reading = sample.reading
        has_sides = isinstance(goal.statement, Relation)
        sides = display.sides_text(*reading.sides) if has_sides else ("", "")
        example = Counterexample(tuple(display.point_text(goal, sample)), *sides)
        message = reading.remark or _fault(goal.statement)
        if reading.better is not None:
            message = f"the point {display.value_text(reading.better)} does better"
    return Judgement(Verdict.REFUTED, kind_of(claim.statement), message, counterexample=example)


def _fault(statement: Statement) -> str:
    match statement:
        case Relation(Sign.EQUAL):
            return "the two sides differ"
        case Relation(Sign.UNEQUAL):
            return "the two sides can be equal"
        case Relation():
            return "the inequality fails"
        case Has(_, trait):
            return f"it need not be {trait}"
    return "it does not hold"
