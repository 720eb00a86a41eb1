"""How a line looks, apart from the order of its terms and numbers. Nothing here is about truth."""

from collections.abc import Iterator
from functools import lru_cache

from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Term
from derivations.terms.walk import Tree, children, substitute, subtrees

_MIRRORED = {Sign.GREATER: Sign.LESS, Sign.AT_LEAST: Sign.AT_MOST}


def ascending(relation: n.Relation) -> n.Relation:
    """a > b as b < a."""
    sign, left, right = relation.fields
    return n.Relation(_MIRRORED[sign], right, left) if sign in _MIRRORED else relation


@lru_cache(maxsize=1 << 15)
def form(tree: Tree) -> str:
    """The same text for two trees that differ only by reordering, with nothing worked out."""
    match tree:
        case n.Relation(Sign.EQUAL | Sign.UNEQUAL as sign, left, right):
            return sign.join(sorted((form(left), form(right))))
        case n.Relation():
            sign, left, right = ascending(tree).fields
            return f"{form(left)}{sign}{form(right)}"
        case n.Add():
            return f"({'+'.join(sorted(map(form, summands(tree))))})"
        case n.Number() | n.Negate() | n.Multiply() | n.Divide():
            return _product(tree)
        case n.Symbol(name) | n.Constant(name):
            return str(name)
        case n.Filled(value):
            return form(value)
        case n.Derivative(body, variable, at):
            anonymous = substitute(body, {variable.name: n.Symbol("#", variable.shape)})
            return f"D({form(anonymous)},{form(at)})"
    words = (field for field in tree.fields if isinstance(field, str))
    return f"{type(tree).__name__}{''.join(words)}({','.join(map(form, children(tree)))})"


def summands(term: Term) -> list[Term]:
    if isinstance(term, n.Add):
        return [inner for part in term.terms for inner in summands(part)]
    return [term]


def _factors(term: Term, below: bool = False) -> Iterator[tuple[str, bool]]:
    """The form of each factor, and whether it commutes. A minus sign is a factor."""
    bar = "/" * below
    match term:
        case n.Negate(operand):
            yield "-", True
            yield from _factors(operand, below)
        case n.Multiply(factors) if not below or all(f.shape.is_scalar for f in factors):
            for factor in factors:
                yield from _factors(factor, below)
        case n.Divide(numerator, denominator):
            yield from _factors(numerator, below)
            yield from _factors(denominator, not below)
        case n.Number(value):
            yield "-" * (value < 0), True
            for digits, under in ((abs(value.numerator), below), (value.denominator, not below)):
                yield f"{'/' * under}{digits}" * (digits != 1), True
        case _:
            yield bar + form(term), term.shape.is_scalar


def _product(term: Term) -> str:
    factors = list(_factors(term))
    sign = "-" * (factors.count(("-", True)) % 2)
    scalars = sorted(text for text, commutes in factors if commutes and text not in ("", "-"))
    texts = scalars + [text for text, commutes in factors if not commutes]
    return sign + (texts[0] if len(texts) == 1 else f"[{'*'.join(texts)}]")


def unsigned(tree: Tree) -> str:
    return form(tree).removeprefix("-")


@lru_cache(maxsize=1 << 12)
def parts(tree: Tree) -> frozenset[str]:
    return frozenset(map(unsigned, subtrees(tree)))


def likeness(first: Tree, second: Tree) -> float:
    """The share of their parts that two lines have in common, from 0 to 1."""
    return 2 * len(parts(first) & parts(second)) / (len(parts(first)) + len(parts(second)))
