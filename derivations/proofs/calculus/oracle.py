"""Ask SymPy, in a process that can be killed. This process never imports it."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto

from derivations.proofs.forms import integer, nonnegative, nonzero, positive
from derivations.proofs.hypotheses import Context
from derivations.proofs.proof import Proof, Prover, combine
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Statement, Symbol, Term
from derivations.terms.walk import children, free_names

Value = tuple[Term, Proof]

_NOT_ASKED_ABOUT = (Function.LEGENDRE, Function.CHEBYSHEV, Function.FLOOR, Function.CEILING)
_SIGNS = {
    "positive": positive,
    "negative": lambda term: positive(n.Negate(term)),
    "nonnegative": nonnegative,
    "nonzero": nonzero,
    "integer": integer,
}


class Task(Enum):
    ROOTS = auto()
    ANTIDERIVATIVE = auto()
    INTEGRAL = auto()
    SUM = auto()
    LIMIT = auto()


def ask(
    task: Task, body: Term, x: Symbol, ends: tuple[Term, ...], context: Context, prover: Prover
) -> Iterator[Value]:
    """SymPy's answers whose conditions we can prove. `ends` is a range, or a point and a side."""
    leaves = [leaf for term in (body, *ends) for leaf in _leaves(term)]
    if any(x.name in free_names(leaf) and leaf != x for leaf in leaves):
        return
    traits: dict[Term, tuple[str, ...]] = {x: ("integer",) if task is Task.SUM else ()}
    used = []
    for leaf in leaves:
        if leaf not in traits:
            proofs = {word: prover(Claim(sign(leaf), context)) for word, sign in _SIGNS.items()}
            traits[leaf] = tuple(word for word, proof in proofs.items() if proof)
            used += list(filter(None, proofs.values()))
    for value, condition in prover.consult(_in_the_worker, task, body, x, ends, traits) or ():
        if proof := combine("SymPy", (*used, prover(Claim(condition, context)))):
            yield value, proof


def _leaves(term: Term) -> Iterator[Term]:
    """The symbols, and the largest parts that are not elementary functions of scalars."""
    parts = [part for part in children(term) if not isinstance(part, Statement)]
    elementary = isinstance(term, n.Add | n.Negate | n.Multiply | n.Divide | n.Power | n.Call)
    unknown = isinstance(term, n.Call) and term.function in _NOT_ASKED_ABOUT
    if elementary and not unknown and all(part.shape.is_scalar for part in parts):
        for part in parts:
            yield from _leaves(part)
    elif not isinstance(term, n.Number | n.Constant):
        yield term


def _in_the_worker(
    task: Task,
    body: Term,
    x: Symbol,
    ends: tuple[Term, ...],
    traits: Mapping[Term, tuple[str, ...]],
) -> list[tuple[Term, Statement]]:
    from derivations.proofs.calculus.questions import answers

    return answers(task, body, x, ends, traits)
