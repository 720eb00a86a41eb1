"""What a context says beyond its letter: parts, instances, consequences and unspoken facts."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from derivations.proofs.domains import requirements
from derivations.proofs.forms import (
    MINUS_INFINITY,
    UNITY,
    against_zero,
    apply,
    at_most,
    bound_names,
    constant_value,
    counts_of,
    fresh_symbol,
    index_range,
    indices_of,
    integer,
    is_infinite,
    less,
    linear,
    names_in,
    open_parts,
    rewrite,
    shifted,
)
from derivations.proofs.proof import Proof, Prover, prove_all
from derivations.terms import nodes as n
from derivations.terms.build import as_dim, size, subtract, zero
from derivations.terms.claim import Claim
from derivations.terms.nodes import Sign, Statement, Term
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import Tree, dimensions, free_names, substitute, subtrees

Context = tuple[Statement, ...]
Origins = Mapping[Statement, Context]
"""Facts, each with the hypotheses that it follows from."""

_MOST_INSTANCES = 24
_EITHER = {
    frozenset((Sign.GREATER, Sign.EQUAL)): Sign.AT_LEAST,
    frozenset((Sign.LESS, Sign.EQUAL)): Sign.AT_MOST,
    frozenset((Sign.LESS, Sign.GREATER)): Sign.UNEQUAL,
}


def conjuncts(statement: Statement) -> Iterator[Statement]:
    match statement:
        case n.And(parts):
            for part in parts:
                yield from conjuncts(part)
        case n.Or((only,)):
            yield from conjuncts(only)
        case n.Or((n.Relation(first, left, right), n.Relation(second, same, other))) if (
            sign := _EITHER.get(frozenset((first, second)))
        ) and (left, right) == (same, other):
            yield from (statement, n.Relation(sign, left, right))
        case n.Every(n.And() as body, index, low, high):
            yield from (n.Every(part, index, low, high) for part in conjuncts(body))
        case _:
            yield statement


@lru_cache(maxsize=1 << 10)
def unpacked(context: Context) -> Origins:
    """The conjuncts of the hypotheses, and what it takes for them to be defined."""
    origins: dict[Statement, Context] = {}
    for hypothesis in context:
        for part in conjuncts(hypothesis):
            origins.setdefault(part, (hypothesis,))
    for hypothesis in context:
        for need in _presupposed(hypothesis):
            origins.setdefault(need, (hypothesis,))
    return origins


def _presupposed(fact: Statement) -> Iterator[Statement]:
    """A true fact is defined, except that one alternative, or a premise, need not be."""
    for part in conjuncts(fact):
        if not any(isinstance(inner, n.Or | n.Implies) for inner in subtrees(part)):
            yield from requirements(part)


def sources_of(facts: Context, origins: Origins) -> Context:
    return tuple(dict.fromkeys(source for fact in facts for source in origins.get(fact, ())))


def traced(proof: Proof | None, origins: Origins) -> Proof | None:
    """The proof with its facts traced to their origins. Local assumptions drop out."""
    return proof and Proof(proof.method, sources_of(proof.facts, origins))


def unspoken(claim: Claim) -> Context:
    """Sizes are integers of at least 1, indices are integers, and ranges are not empty."""
    trees = (claim.statement, *claim.context)
    return tuple(dict.fromkeys(fact for tree in trees for fact in _unspoken(tree)))


@lru_cache(maxsize=1 << 12)
def _unspoken(tree: Tree) -> Context:
    facts: list[Statement] = []
    for part in subtrees(tree):
        for dim in dimensions(part):
            facts += [integer(n.Symbol(name)) for name, _ in dim.names]
            facts += [at_most(UNITY, size(dim))] if dim.names else []
        dims = [as_dim(count) for count in counts_of(part)]
        facts += [integer(n.Symbol(name)) for dim in dims if dim for name, _ in dim.names]
        if isinstance(part, n.Sum | n.Product) and None not in dims:
            facts.append(at_most(part.low, part.high))
    free = free_names(tree) - bound_names(tree)
    return tuple(fact for fact in facts if free_names(fact) and free_names(fact) <= free)


def connected(statement: Statement, context: Context) -> Context:
    """The hypotheses that share a name with the statement, directly or through one another."""
    names = free_names(statement)
    while True:
        linked = tuple(fact for fact in context if not names.isdisjoint(free_names(fact)))
        reached = names | names_in(linked)
        if reached == names:
            return linked
        names = reached


def random_names(context: Context) -> frozenset[str]:
    return frozenset(fact.variable.name for fact in context if isinstance(fact, n.Random))


def is_certain(term: Term, context: Context) -> bool:
    """Whether every random variable in the term stands under an expectation."""
    outside = rewrite(
        term, lambda part: zero(part.shape) if isinstance(part, n.Expectation) else part
    )
    return random_names(context).isdisjoint(free_names(outside))


def consequences(claim: Claim, prover: Prover) -> Origins:
    """Instances of `Every` at the indices in use, and conclusions whose premises hold."""
    found: dict[Statement, Context] = {}
    rules = [fact for fact in claim.context if isinstance(fact, n.Every | n.Implies)]
    plain = tuple(fact for fact in claim.context if fact not in rules)
    pending: list[tuple[Statement, Context]] = [(rule, (rule,)) for rule in rules]
    equations = (x for x in plain if isinstance(x, n.Relation) and x.sign is n.Sign.EQUAL)
    wanted = n.And((claim.statement, *equations)) if rules else n.TRUE
    while pending and len(found) < _MOST_INSTANCES:
        rule, origin = pending.pop(0)
        for premises, conclusion in _applications(rule, wanted):
            if conclusion in claim.context:
                continue
            if proof := prove_all("premises", premises, (*plain, *found), prover):
                used = tuple(source for fact in proof.facts for source in found.get(fact, (fact,)))
                for part in (*conjuncts(conclusion), *_presupposed(conclusion)):
                    if part not in claim.context and part not in found:
                        found[part] = origin + used
                        pending.append((part, found[part]))
    return found


def _applications(rule: Statement, goal: Statement) -> Iterator[tuple[Context, Statement]]:
    match rule:
        case n.Implies(premise, conclusion):
            yield (premise,), conclusion
        case n.Every(body, index, low, high):
            for value in _matching_indices(body, index, goal):
                yield index_range(value, low, high), substitute(body, {index.name: value})


def _matching_indices(body: Statement, index: n.Symbol, goal: Statement) -> list[Term]:
    """The values of `index` at which some indexed part of `body` may be a part of `goal`."""
    values: dict[Term, None] = {}
    wanted = [slot for part in open_parts(goal) for slot in _slots(part)]
    for pattern in subtrees(body):
        for family, place, written in _slots(pattern):
            form = linear(written)
            if form.get(index) == 1 and form.keys() <= {index, UNITY}:
                for other, other_place, value in wanted:
                    if place == other_place and family == other:
                        values[shifted(value, -form.get(UNITY, 0))] = None
    return list(values)


def _slots(tree: Tree) -> list[tuple[str, int, Term]]:
    """Each index or argument with its family's name and its place. Arrays count as one family."""
    if isinstance(tree, n.Apply):
        return [(tree.name, at, x) for at, x in enumerate(tree.arguments) if x.shape.is_scalar]
    if isinstance(tree, n.Member):
        return [(tree.name, at, index) for at, index in enumerate(tree.indices)]
    return [("", 0, index) for index in indices_of(tree)]


def inside(
    total: n.Sum | n.Product | n.Integral, context: Context
) -> tuple[n.Symbol, Term, Context]:
    """A fresh variable, the body at it, and what holds there if the total is defined.

    An integral's variable lies strictly between its ends, in either order.
    """
    variable = fresh_symbol(total.variable.name, SCALAR, total, *context)
    body = substitute(total.body, {total.variable.name: variable})
    low, high = total.low, total.high
    if not isinstance(total, n.Integral):
        return variable, body, (*context, *index_range(variable, low, high), *requirements(body))
    return variable, body, (*context, *strictly_between(variable, low, high))


def strictly_between(point: Term, start: Term, end: Term) -> Context:
    rises = (constant_value(subtract(end, start)) or 0) > 0
    if rises or start == MINUS_INFINITY or end == n.INFINITY:
        bounds = (less(start, point), less(point, end))
        return tuple(fact for fact in bounds if not is_infinite(against_zero(fact)[1]))
    if is_infinite(start) or is_infinite(end):
        return ()
    lowest, highest = (apply(extreme, start, end) for extreme in (n.Function.MIN, n.Function.MAX))
    return less(lowest, point), less(point, highest)
