"""Sums and products: over a range, over the whole range of an index, or over an unknown set."""

from derivations.meaning import members
from derivations.meaning.names import Name, mentions, name_of, spelling
from derivations.meaning.reach import is_binder, is_free_in
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.sets import ONE
from derivations.meaning.shaping import dimension, shape_of
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import (
    Apply,
    Entry,
    Function,
    Member,
    Product,
    Sign,
    Sum,
    Symbol,
    Term,
    Unit,
)
from derivations.terms.shapes import SCALAR
from derivations.terms.walk import free_names, subtrees


def _index(tree: Syntax) -> Name:
    if tree.kind is not Kind.LETTER:
        raise Unsupported("only a sum or product over a range of integers is read")
    return Name(tree.text)


def _index_ranges(
    s: Session, below: Syntax | None, above: Syntax | None, body: Syntax
) -> list[tuple[Name, Syntax | None, Syntax | None]]:
    if below is None:
        letters = [i for n in mentions(body) for i in n.indices if i.kind is Kind.LETTER]
        letters = [i for i in dict.fromkeys(letters) if i.text not in s.locals]
        if len(letters) != 1:
            raise Unsupported("the sum does not say over what")
        return [(_index(letters[0]), None, above)]
    *others, last = below.items
    match last.parts if last.kind is Kind.RELATION else ():
        case (index, sign, low) if sign.text in ("=", r"\ge"):
            high = Syntax(Kind.MARK, r"\infty") if sign.text == r"\ge" else above
            return [(_index(tree), low, high) for tree in (*others, index)]
        case (low, first, index, second, high) if (
            first.text == second.text == r"\le" and not others
        ):
            return [(_index(index), low, high)]
        case (low, first, index, less, other, second, high) if (
            first.text == second.text == r"\le" and less.text == "<" and not others
        ):
            before = joined(Kind.SUM, [other, joined(Kind.SIGNED, [ONE], "-")])
            return [(_index(other), low, high), (_index(index), low, before)]
    return [(_index(part), None, above) for item in below.items for part in item.factors]


def series(
    s: Session, is_sum: bool, below: Syntax | None, above: Syntax | None, rest: tuple[Syntax, ...]
) -> tuple[Term, int]:
    if below is not None and above is None and (picked := _picked(below)):
        if not is_sum:
            raise Unsupported("a product over a set is not read")
        return over_a_set(s, *picked, joined(Kind.FACTORS, rest)), len(rest)
    if is_sum and below is not None and (condition := _skipping(s, below)):
        index, _, other = below.parts
        is_open = other.kind is Kind.LETTER and other.text not in s.locals
        both = is_open and s.choose("one index or two under ∑", False, True)
        below, rest = joined(Kind.LIST, [index, other], ",") if both else index, (condition, *rest)
        return series(s, is_sum, below, above, rest)[0], len(rest) - 1
    ranges = _index_ranges(s, below, above, joined(Kind.FACTORS, rest))
    if not is_sum:
        # A factor after the last use of the index may or may not be under the product.
        uses = [at + 1 for at, factor in enumerate(rest) if is_free_in(ranges[0][0], factor)]
        again = next((at for at, f in enumerate(rest) if at and is_binder(f)), len(rest))
        used = max((at for at in uses if at <= again), default=len(rest))
        if used < len(rest):
            order = (used, len(rest)) if again < len(rest) else (len(rest), used)
            rest = rest[: s.choose(f"reach of the product at {rest[0].start}", *order)]
    return _nested(s, is_sum, ranges, joined(Kind.FACTORS, rest)), len(rest)


def _picked(below: Syntax) -> tuple[Name, Syntax] | None:
    """The `i` and the `B` of `i \\in B`."""
    among = below.kind is Kind.RELATION and len(below.parts) == 3 and below.parts[1].text == r"\in"
    name = name_of(below.parts[0]) if among else None
    return (name, below.parts[2]) if name else None


def _skipping(s: Session, below: Syntax) -> Syntax | None:
    """`k \\ne j` as an Iverson bracket."""
    skips = below.kind is Kind.RELATION and len(below.parts) == 3 and below.parts[1].text == r"\ne"
    return (
        joined(Kind.FENCE, [below], "⟦⟧") if skips and below.parts[0].text not in s.locals else None
    )


def over_a_set(s: Session, name: Name, among: Syntax | None, body: Syntax) -> Term:
    """A sum or an integral over a set of which nothing is known.

    It is taken as a finite sum with any weights at any points. What holds for all of those rests
    on linearity alone, and so holds for the sum or integral that is meant.
    """
    where = f"{name.single.stem} in {spelling(among)}" if among else f"all {name.single.stem}"
    if among and any(other.single.key in s.locals for other in mentions(among)):
        raise Unsupported("a set that depends on an index is not read")
    s.doubt(f"nothing is known of the set of {where}", is_a_gap=True)
    index = s.variable(Name(r"\kappa"), SCALAR)
    point: Term = index
    if name not in s.survey.indices:
        shape = shape_of(s, name, s.spelt(name.single))
        point = Member(f"?points of {where}", (index,), shape)
    with s.binding({name.single.key: point, f"?{index.name}": index}):
        inside = s.term(body)
    weight = build.call(Function.ABS, Member(f"?weights of {where}", (index,)))
    weighted = s.make(build.multiply, weight, inside)
    return Sum(weighted, index, build.number(1), Symbol(f"?size of the set of {where}"))


def summed(s: Session, indices: list[Name], body: Syntax) -> Term:
    """Over the whole range of each index."""
    return _nested(s, True, [(index, None, None) for index in indices], body)


def vector_of(s: Session, pattern: Syntax, index: Syntax, count: Syntax) -> Term:
    """The column whose entry at each index, from 1, is the pattern."""
    length = dimension(s, count)
    total = _nested(s, True, [(_index(index), None, count)], pattern)
    assert isinstance(total, Sum)
    entry = s.make(scalar, total.body)
    body = s.make(build.multiply, entry, Unit(length, total.variable))
    return Sum(body, total.variable, total.low, total.high)


def _nested(
    s: Session, is_sum: bool, ranges: list[tuple[Name, Syntax | None, Syntax | None]], body: Syntax
) -> Term:
    if not ranges:
        return s.term(body)
    (name, first, last), *inner = ranges
    variable = s.variable(name, SCALAR)
    low = members.index_term(s, first) if first else build.number(1)
    high = members.index_term(s, last) if last else Symbol(f"?range of {variable.name}")
    outer = s.ranges
    s.ranges = {**outer, variable.name: (low, high), name.key: (low, high)}
    try:
        with s.binding({name.key: variable}):
            term = _nested(s, is_sum, inner, body)
    finally:
        s.ranges = outer
    if last is None and not any(variable.name in free_names(i) for i in _indices_in(term)):
        raise Unsupported(f"the sum does not say over which {name.stem} it runs")
    if not is_sum and not term.shape.is_scalar:
        raise Unsupported("a product of matrices over an index is not read")
    return (Sum if is_sum else Product)(term, variable, low, high)


def _indices_in(term: Term) -> list[Term]:
    found: list[Term] = []
    for part in subtrees(term):
        match part:
            case Member(indices=indices) | Apply(arguments=indices):
                found += indices
            case Entry(_, row, column):
                found += (row, column)
            case Unit(_, index):
                found.append(index)
    return found


def scalar(term: Term) -> Term:
    return build.relation(Sign.LESS, term, build.number(0)).left
