"""The hypotheses that bear on a claim, as statements."""

from collections.abc import Iterator

from derivations.meaning import statements
from derivations.meaning.entries import Fact, trees_of
from derivations.meaning.names import stems
from derivations.meaning.session import Misfit, Session, Unsupported
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Statement, Term
from derivations.terms.shapes import ShapeClash
from derivations.terms.walk import children, free_names, subtrees, written


def customary(s: Session, statement: Statement) -> Iterator[Statement]:
    """The undeclared N of `\\frac{1}{N}` is the size of the sample, and so positive."""
    divisors = {part.denominator for part in subtrees(statement) if isinstance(part, n.Divide)}
    for name in sorted({"N", *s.scope.usage.counts} & free_names(statement) - s.declared):
        if n.Symbol(name) in divisors and name not in s.counters:
            yield build.relation(n.Sign.GREATER, n.Symbol(name), build.number(0))


def stated(s: Session, fact: Fact, goal: Statement) -> Statement | None:
    doubts = len(s.doubts)
    try:
        statement = statements.content(s, fact.content)
    except (Unsupported, Misfit, ShapeClash):
        del s.doubts[doubts:]
        free = {s.symbols[name].stem for name in free_names(goal) if name in s.symbols}
        if about := sorted(free & stems(*trees_of(fact.content))):
            s.doubt(f"a hypothesis on {about[0]} could not be read", is_a_gap=True)
        return None
    if not free_names(statement) & free_names(goal):
        del s.doubts[doubts:]
    return _for_every_index(statement)


def _for_every_index(statement: Statement) -> Statement:
    """`u_i > 0` is said of every i."""
    if isinstance(statement, n.Random):
        return statement
    ranges: dict[Term, tuple[Term, Term]] = {}
    operands: set[Term | Statement] = set()
    for part in subtrees(statement):
        if isinstance(part, n.Member):
            ranges |= dict.fromkeys(part.indices, (n.Negate(n.INFINITY), n.INFINITY))
        elif isinstance(part, n.Entry):
            for index, size in zip((part.row, part.column), part.matrix.shape, strict=True):
                ranges[index] = build.number(1), build.size(size)
        else:
            operands.update(children(part))
    for index, (low, high) in ranges.items():
        letter = isinstance(index, n.Symbol) and index.name in "ijklmnqt"
        if (
            letter
            and isinstance(index, n.Symbol)
            and index not in operands
            and index.name in free_names(statement)
        ):
            statement = n.Every(statement, index, low, high)
    return statement


def connected(roots: list[Statement], hypotheses: list[Statement]) -> list[Statement]:
    names = set().union(*map(free_names, roots))
    kept: set[Statement] = set()
    while fresh := [h for h in hypotheses if h not in kept and _links(h) & names]:
        kept.update(fresh)
        names.update(*map(free_names, fresh))
    return [hypothesis for hypothesis in dict.fromkeys(hypotheses) if hypothesis in kept]


def _links(hypothesis: Statement) -> frozenset[str]:
    return written(hypothesis) or free_names(hypothesis)
