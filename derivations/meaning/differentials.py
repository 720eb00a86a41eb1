"""Differentials: `d(uv) = u\\,dv + v\\,du`, `d(X^{-1}) = -X^{-1} (dX) X^{-1}`."""

from functools import lru_cache
from itertools import pairwise

from derivations.meaning import derivatives
from derivations.meaning.names import is_bracket, mentions, name_of
from derivations.meaning.session import Session
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import Derivative, Symbol, Term
from derivations.terms.walk import free_names, fresh_name, substitute, subtrees, written

_VARIABLES = (*"xyztuvwrsfgXYWL", r"\theta", r"\phi")


def _is_d(tree: Syntax) -> bool:
    return tree.kind is Kind.LETTER and tree.text == "d"


def _after_d(tree: Syntax) -> list[Syntax | None]:
    """What follows each d that belongs to no derivative; None if nothing does."""
    if _is_d(tree):
        return [None]
    if derivatives.is_differential(tree):
        return []
    found: list[Syntax | None] = []
    for part, following in pairwise((*tree.parts, None)):
        is_prefix = part is not None and _is_d(part) and tree.kind is Kind.FACTORS
        found += [following] if is_prefix else _after_d(part) if part else []
    return found


@lru_cache(maxsize=1 << 10)
def varied_in(relation: Syntax) -> frozenset[str] | None:
    """The symbols after its d's; None unless every d marks a differential, on both sides."""
    sides = [_after_d(side) for side in relation.parts[::2]]
    if relation.kind is not Kind.RELATION or not all(sides):
        return None
    if any(node.is_mark(r"\int") for node in relation.walk()):
        return None
    operands = [operand for side in sides for operand in side]
    names = [name for operand in operands if operand and (name := name_of(operand))]
    # In d(x + 1) the d is a factor: nobody writes the differential of a constant.
    brackets = [
        x for x in operands if x and is_bracket(x) and all(map(mentions, x.parts[0].summands))
    ]
    compounds = brackets + [x for x in operands if x and x.core.kind is Kind.WORD]
    if len(names) + len(compounds) < len(operands) or not any(
        n.letter in _VARIABLES for n in names
    ):
        return None
    return frozenset(name.single.stem for name in names)


def differential_of(s: Session, term: Term, varied: frozenset[str]) -> Term:
    """The change of the term, to first order, when each variable v moves by dv."""
    symbols = (p for p in subtrees(term) if isinstance(p, Symbol) and p.name in written(term))
    moving = [symbol for symbol in symbols if symbol.name in varied or symbol.name in _VARIABLES]
    s.doubt("it is not said which symbols vary")
    changes: dict[Term, Term] = {v: Symbol(rf"\mathrm{{d}}{v.name}", v.shape) for v in moving}
    step = Symbol(fresh_name(r"\tau", free_names(term)))
    moved = {v.name: build.add(v, build.multiply(step, changes[v])) for v in moving}
    return changes.get(term) or Derivative(substitute(term, moved), step, build.number(0))
