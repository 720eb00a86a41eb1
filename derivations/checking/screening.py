"""A quick look at a claim, at a few points. It sorts out claims cheaply, and gives no verdict."""

import threading
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from derivations.evidence.goals import goals
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.sampling.setting import flattened, is_costly
from derivations.evidence.search import Search
from derivations.terms.claim import Claim

Entries = tuple[Fraction, ...]


def quick_look(claim: Claim) -> list[Search]:
    """One search for each goal, which the caller may carry on."""
    return [search.copy() for search in _looked(claim, threading.get_ident())]


@lru_cache(maxsize=32)
def _looked(claim: Claim, thread: int) -> list[Search]:
    """Kept, as a claim is screened and then judged. Points draw lazily, so threads share none."""
    searches = [Search(goal) for goal in goals(claim)]
    for search in searches:
        search.look()
        if search.failure is not None:
            break
    return searches


def failed(searches: Sequence[Search]) -> Search | None:
    return next((search for search in searches if search.failure is not None), None)


def all_agree(searches: Sequence[Search]) -> bool:
    return all(search.agreed and search.failure is None for search in searches)


def lighter(claim: Claim) -> Claim | None:
    """The claim without its hypotheses that are slow to sample, if it seems to need none."""
    context = tuple(flattened(claim.context))
    light = tuple(fact for fact in context if not is_costly(fact))
    weaker = Claim(claim.statement, light, claim.declared)
    return weaker if light != context and all_agree(quick_look(weaker)) else None


def screened(claim: Claim) -> list[Search]:
    """No searches, if looking raises: `judge` will meet the same, and say what it is."""
    try:
        return quick_look(lighter(claim) or claim)
    except Exception:
        return []


def disproves(claim: Claim) -> bool:
    """Whether a quick look finds a failing point. No verdict may rest on it."""
    return failed(screened(claim)) is not None


def failing_sides(claim: Claim) -> tuple[Entries, Entries] | None:
    """The entries of both sides, row by row, at a generic point where a relation fails.

    An irrational entry is given as the middle of its ball.
    """
    search = failed(screened(claim))
    if search is None or search.failure is None:
        return None
    sides = [matrices.entries(side) for side in search.failure.reading.sides if side is not None]
    if len(sides) < 2 or not all(reals.is_moderate(x) for side in sides for x in side):
        return None
    return tuple(map(reals.fraction, sides[0])), tuple(map(reals.fraction, sides[1]))
