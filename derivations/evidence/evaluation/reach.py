"""Which optima, integrals, limits and series the numerical methods may be trusted with."""

from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import Undecided
from derivations.terms import nodes as n
from derivations.terms.walk import free_names, subtrees

_EARLY = 12


def has_unknown_function(term: n.Optimum | n.Integral) -> bool:
    """Of its variable. The polynomial that stands for one has no least value, and never decays."""
    unknown = (part for part in subtrees(term.body) if isinstance(part, n.Apply))
    return any(term.variable.name in free_names(part) for part in unknown)


def counts_smooth_terms(limit: n.Limit) -> bool:
    """Whether its variable bounds a sum that no threshold or large number could bend later."""
    parts = subtrees(limit.body)
    ends = (part.high for part in parts if isinstance(part, n.Sum | n.Product))
    is_smooth = not any(
        isinstance(x, n.Cases) or (isinstance(x, n.Call) and x.function not in reals.SMOOTH)
        for x in parts
    )
    numbers = (x.value for x in parts if isinstance(x, n.Number))
    is_early = all(max(abs(x.numerator), x.denominator) <= _EARLY for x in numbers)
    return is_smooth and is_early and any(limit.variable.name in free_names(end) for end in ends)


def refuse_sequences(term: n.Sum | n.Limit) -> None:
    members = (part for part in subtrees(term.body) if isinstance(part, n.Member))
    if any(term.variable.name in free_names(member) for member in members):
        raise Undecided("a limit or a series of an unknown sequence cannot be sampled")
