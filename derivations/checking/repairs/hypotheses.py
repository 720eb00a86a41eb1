"""One further hypothesis under which a false claim holds as it is written."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from derivations.checking.repairs.trials import Trials
from derivations.terms import build
from derivations.terms.claim import Claim
from derivations.terms.nodes import Has, Independent, Random, Sign, Statement, Symbol, Trait
from derivations.terms.walk import free_names, subtrees


def missing_hypothesis(claim: Claim) -> Statement | None:
    trials = Trials(claim)
    for hypothesis in _further_hypotheses(claim):
        if trials.holds(replace(claim, context=(*claim.context, hypothesis))):
            return hypothesis
    return None


def free_symbols(claim: Claim) -> list[Symbol]:
    """Those of the statement in order, and then the sizes that the author named."""
    free = free_names(claim.statement)
    parts = subtrees(claim.statement)
    symbols = [part for part in parts if isinstance(part, Symbol) and part.name in free]
    sizes = {name for symbol in symbols for dim in symbol.shape for name, _ in dim.names}
    everything = dict.fromkeys((*symbols, *map(Symbol, sorted(sizes))))
    return [symbol for symbol in everything if not symbol.name.startswith("?")]


def _further_hypotheses(claim: Claim) -> Iterator[Statement]:
    symbols, free = free_symbols(claim), free_names(claim.statement)
    squares = [x for x in symbols if x.shape.is_square and not x.shape.is_scalar]
    random = [fact.variable.name for fact in claim.context if isinstance(fact, Random)]
    scalars = [x for x in symbols if x.shape.is_scalar and x.name not in random]
    symmetric = [Has(matrix, Trait.SYMMETRIC) for matrix in squares]
    positive = [build.relation(Sign.GREATER, x, build.number(0)) for x in scalars]
    if len(names := tuple(name for name in random if name in free)) > 1:
        yield Independent(names)
    yield from symmetric
    yield from positive
    yield from (build.both(*facts) for facts in (positive, symmetric) if len(facts) > 1)
    for first, second in combinations(squares, 2):
        if first.shape == second.shape:
            yield build.equal(build.multiply(first, second), build.multiply(second, first))
    for trait in (Trait.POSITIVE_DEFINITE, Trait.ORTHOGONAL):
        yield from (Has(matrix, trait) for matrix in squares)
