"""The side conditions of a claim: what it takes to be defined, beyond what its context proves."""

from derivations.limits.budget import LimitExceeded
from derivations.proofs.domains import requirements
from derivations.proofs.forms import denial
from derivations.proofs.hypotheses import Context, connected, unspoken
from derivations.proofs.search import Effort, Screen, Search
from derivations.proofs.tactics import TACTICS
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Statement


def conditions(claim: Claim, is_false: Screen | None = None) -> tuple[Statement, ...]:
    """Divisors that may be zero, inverses that may not exist, arguments that may be out of range,
    and kinks under a derivative. None follows from the context and the conditions before it."""
    if not requirements(claim.statement):
        return ()
    return _unproved(claim.statement, (*claim.context, *unspoken(claim)), Search(TACTICS, is_false))


def are_ruled_out(needs: tuple[Statement, ...], claim: Claim) -> bool:
    """Whether the context plainly denies one of them, so that any proof would be empty."""
    context, search = (*claim.context, *unspoken(claim)), Search(TACTICS)
    return any(
        search.where_defined(Effort.RULES, Claim(denied, connected(denied, context)))
        for denied in filter(None, map(denial, needs))
    )


def _unproved(statement: Statement, context: Context, search: Search) -> Context:
    found: Context = ()
    match statement:
        case n.And(parts):
            for part in parts:
                found += _unproved(part, context + found, search)
        case n.Implies(premise, conclusion):
            found = _unproved(premise, context, search)
            found += _unproved(conclusion, (*context, *found, premise), search)
        case _:
            for need in requirements(statement):
                question = Claim(need, connected(need, context + found))
                if not _follows(question, search):
                    found += (need,)
    return found


def _follows(question: Claim, search: Search) -> bool:
    try:
        return search.where_defined(Effort.DECISION, question) is not None
    except LimitExceeded:
        return False
