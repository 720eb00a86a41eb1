"""Sums, products, integrals, limits and optima: operators that bind a variable in what follows."""

from dataclasses import replace

from derivations.meaning import members, symbols
from derivations.meaning.names import Name, mentions, name_of, spelling
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.sets import ONE, real_space
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import (
    INFINITY,
    Apply,
    Entry,
    Extreme,
    Function,
    Integral,
    Limit,
    Member,
    Negate,
    Optimum,
    Product,
    Sign,
    Sum,
    Symbol,
    Term,
    Unit,
)
from derivations.terms.shapes import SCALAR, Shape
from derivations.terms.walk import free_names, subtrees

_OPTIMA = {kind.value: kind for kind in Extreme}


def is_binder(factor: Syntax) -> bool:
    base, below, _ = factor.scripts
    if base.kind is Kind.WORD:
        return base.text in ("lim", "argmin", "argmax") or (base.text in _OPTIMA and bool(below))
    return base.is_mark(r"\sum", r"\prod", r"\int")


def _differential_at(factors: tuple[Syntax, ...]) -> int | None:
    for at in range(len(factors) - 2, -1, -1):
        if factors[at].kind is Kind.LETTER and factors[at].text == "d" and name_of(factors[at + 1]):
            return at
    return None


def _unsigned(summand: Syntax) -> Syntax:
    return _unsigned(summand.parts[0]) if summand.kind is Kind.SIGNED else summand


def _reaches(operator: Syntax, own: tuple[Syntax, ...], summand: Syntax) -> bool:
    base, below, _ = operator.scripts
    factors = _unsigned(summand).factors
    if base.text == r"\int":
        ends_here = _differential_at(factors) is not None and not any(map(is_binder, factors))
        return _differential_at(own) is None and ends_here
    if base.text.startswith("arg"):
        return True
    names = mentions(below) if below else ()
    if not names or any(f.scripts[0].text == base.text and f.scripts[1] for f in factors):
        return False
    if base.text in (r"\sum", r"\prod"):
        return _is_free_in(names[0], summand)
    return any(name.stem == names[0].stem for name in mentions(summand))


def _is_free_in(index: Name, tree: Syntax) -> bool:
    if tree.kind is Kind.LETTER:
        return tree.text == index.letter
    for part in tree.parts:
        if is_binder(part) and (below := part.scripts[1]) and index in mentions(below):
            return False
        if _is_free_in(index, part):
            return True
    return False


def with_reach(summands: list[Syntax]) -> list[Syntax]:
    """Bracket what an operator reaches: `\\min_w f(w) + g(w)` goes on while `w` does."""
    for at, summand in enumerate(summands[:-1]):
        factors = _unsigned(summand).factors
        for place, operator in enumerate(factors):
            if not is_binder(operator):
                continue
            own = factors[place + 1 :]
            later = range(at + 1, len(summands))
            reached = [n for n in later if _reaches(operator, own, summands[n])]
            if not reached or not own:
                continue
            last = reached[0] if operator.core.text == r"\int" else reached[-1]
            inside, tail = summands[at + 1 : last + 1], tuple[Syntax, ...]()
            if operator.core.text == r"\int":
                ending = _unsigned(inside[-1]).factors
                cut = _differential_at(ending) or len(ending)
                inside[-1] = replace(inside[-1], parts=(joined(Kind.FACTORS, ending[:cut]),))
                tail = ending[cut:]
            body = joined(Kind.SUM, [joined(Kind.FACTORS, own), *inside])
            whole = joined(
                Kind.FACTORS, [*factors[: place + 1], joined(Kind.FENCE, [body], "()"), *tail]
            )
            whole = replace(summand, parts=(whole,)) if summand.kind is Kind.SIGNED else whole
            return [*summands[:at], whole, *with_reach(summands[last + 1 :])]
    return summands


def bind(s: Session, operator: Syntax, rest: tuple[Syntax, ...]) -> tuple[Term, int]:
    """The operator applied to the factors after it, and how many of them that took."""
    base, below, above = operator.scripts
    if base.text == r"\int":
        return _integral(s, below, above, rest)
    if not rest:
        raise Unsupported(f"nothing follows {base.text}")
    if base.text in (r"\sum", r"\prod"):
        return _series(s, base.text == r"\sum", below, above, rest)
    if below is None or above is not None:
        raise Unsupported(f"{base.text} does not say over what")
    body = joined(Kind.FACTORS, rest)
    if base.text == "lim":
        return _limit(s, below, body), len(rest)
    return optimum(s, _OPTIMA[base.text], below, body), len(rest)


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


def _series(
    s: Session, is_sum: bool, below: Syntax | None, above: Syntax | None, rest: tuple[Syntax, ...]
) -> tuple[Term, int]:
    if below is not None and above is None and (picked := _picked(below)):
        if not is_sum:
            raise Unsupported("a product over a set is not read")
        return _over_a_set(s, *picked, joined(Kind.FACTORS, rest)), len(rest)
    if is_sum and below is not None and (condition := _skipping(s, below)):
        index, _, other = below.parts
        is_open = other.kind is Kind.LETTER and other.text not in s.locals
        both = is_open and s.choose("one index or two under ∑", False, True)
        below, rest = joined(Kind.LIST, [index, other], ",") if both else index, (condition, *rest)
        return _series(s, is_sum, below, above, rest)[0], len(rest) - 1
    ranges = _index_ranges(s, below, above, joined(Kind.FACTORS, rest))
    if not is_sum:
        # A factor after the last use of the index may or may not be under the product.
        uses = [at + 1 for at, factor in enumerate(rest) if _is_free_in(ranges[0][0], factor)]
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


def _over_a_set(s: Session, name: Name, among: Syntax | None, body: Syntax) -> Term:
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
        shape = symbols.shape_of(s, name, s.spelt(name.single))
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
    length = symbols.dimension(s, count)
    total = _nested(s, True, [(_index(index), None, count)], pattern)
    assert isinstance(total, Sum)
    entry = s.make(_scalar, total.body)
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


def _scalar(term: Term) -> Term:
    return build.relation(Sign.LESS, term, build.number(0)).left


def _without_differential(factor: Syntax) -> tuple[Syntax, ...]:
    """`\\frac{x\\,dx}{g}` as `\\frac{x}{g}`, `d` and `x`."""
    if factor.kind is not Kind.FRACTION or factor.parts[1].factors[0].core.text == "d":
        return ()
    above = factor.parts[0].factors
    if _differential_at(above[-2:]) != 0:
        return ()
    numerator = joined(Kind.FACTORS, above[:-2] or [ONE])
    return (replace(factor, parts=(numerator, factor.parts[1])), *above[-2:])


def _integral(
    s: Session, below: Syntax | None, above: Syntax | None, rest: tuple[Syntax, ...]
) -> tuple[Term, int]:
    for place, factor in enumerate(rest):
        if halves := _without_differential(factor):
            term, taken = _integral(s, below, above, (*rest[:place], *halves, *rest[place + 1 :]))
            return term, taken - 2 * (taken > place)
    depth, at = 0, None
    for place, factor in enumerate(rest):
        depth += factor.core.is_mark(r"\int")
        if _differential_at(rest[place : place + 2]) == 0:
            depth -= 1
            if depth < 0:
                at = place
                break
    if at is None or (name := name_of(rest[at + 1])) is None:
        raise Unsupported("the integral has no dx")
    variable = s.variable(name, SCALAR)
    factors = rest[: at - 1] if at and rest[at - 1].is_mark(r"\cdot") else rest[:at]
    declared = s.scope.declaration(name)
    is_vector = name.key != name.stem or bool(declared and declared.sizes)
    over_the_line = below is not None and real_space(below) == () and not is_vector
    if above is None and not over_the_line:
        indefinite = below is None and not is_vector and s.choose("∫ without limits", True, False)
        if not indefinite:
            integrand = joined(Kind.FACTORS, factors or [ONE])
            return _over_a_set(s, name, below, integrand), at + 2
    if is_vector:
        raise Unsupported("an integral over a vector is not read")
    with s.binding({name.single.key: variable}):
        body = s.term(joined(Kind.FACTORS, factors)) if factors else build.number(1)
    body = s.make(_scalar, body)
    if below is None and above is None:
        marker = Apply(f"?antiderivative {len(s.antiderivatives)}", (variable,))
        s.antiderivatives[marker] = body, variable
        return marker, at + 2
    if below is not None and above is None and real_space(below) == ():
        return Integral(body, variable, Negate(INFINITY), INFINITY), at + 2
    if below is None or above is None:
        raise Unsupported("an integral over a set is not read")
    low, high = (s.make(_scalar, s.term(end)) for end in (below, above))
    return Integral(body, variable, low, high), at + 2


def _limit(s: Session, below: Syntax, body: Syntax) -> Term:
    arrow = below.kind is Kind.RELATION and len(below.parts) == 3 and below.parts[1].text == r"\to"
    if not arrow or (name := name_of(below.parts[0])) is None:
        raise Unsupported("the limit does not say what tends where")
    target, side = below.parts[2], 0
    if target.kind is Kind.SUP and target.parts[1].is_mark("+", "-"):
        target, side = target.parts[0], 1 if target.parts[1].text == "+" else -1
    elif target.kind is Kind.SUM and target.parts[-1].is_mark("+", "-"):
        target, side = (
            joined(Kind.SUM, target.parts[:-1]),
            1 if target.parts[-1].text == "+" else -1,
        )
    variable = s.variable(name, SCALAR)
    with s.binding({name.single.key: variable}):
        inside = s.term(body)
    if variable.name not in free_names(inside):
        raise Unsupported(f"it is not said how this depends on {name.stem}")
    return Limit(inside, variable, s.make(_scalar, s.term(target)), side)


def optimum(s: Session, kind: Extreme, below: Syntax, body: Syntax) -> Term:
    first, *conditions = below.items
    names = mentions(first)
    if not names or any(condition.kind is not Kind.RELATION for condition in conditions):
        raise Unsupported("an optimum over several variables is not read")
    name, shape = names[0], None
    if name in s.survey.indices and first.kind is not Kind.RELATION:
        raise Unsupported(f"it is not said over which {name.stem} the optimum runs")
    if first.kind is Kind.RELATION:
        if (sizes := real_space(first.parts[-1])) is None:
            conditions.insert(0, first)
        else:
            shape = Shape(*(symbols.dimension(s, size) for size in sizes)) if sizes else SCALAR
    shape = shape or symbols.shape_of(s, name, s.spelt(name.single))
    variable = s.variable(name, shape)
    with s.binding({name.single.key: variable}):
        objective = s.make(_scalar, s.term(body))
        constraints = tuple(map(s.statement, conditions))
    if variable.name not in free_names(objective):
        raise Unsupported(f"it is not said how the objective depends on {name.stem}")
    return Optimum(kind, objective, variable, constraints)
