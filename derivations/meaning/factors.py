"""A run of factors: what each operator or function in it reaches, and the product of it all."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from derivations.meaning import (
    applications,
    binders,
    derivatives,
    differentials,
    functions,
    opaque,
)
from derivations.meaning.definitions import binding_of, expand, is_known
from derivations.meaning.dots import factors_without_dots
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import (
    Name,
    head_of,
    is_bracket,
    mentions,
    name_of,
    unbracketed,
)
from derivations.meaning.reach import is_binder
from derivations.meaning.series import summed
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import Function, Matrix, Symbol, Term, Transpose
from derivations.terms.shapes import ONE

_TIMES = (r"\cdot", r"\times", "*")
_INFIX = (*_TIMES, "/", r"\div", r"\odot", r"\circ", r"\otimes", r"\mod", r"\bmod")
_SUMMED_LETTERS = frozenset([*"ijklmnpqab", r"\ell"])
Factors = tuple[Syntax, ...]


def product(s: Session, factors: Factors) -> Term:
    factors = tuple(factors_without_dots(factors))
    repeated = _repeated_indices(s, factors) if s.scope.usage.sums_repeated else []
    if len(repeated) > 0 and s.choose("a sum over repeated indices", True, False):
        return summed(s, repeated, joined(Kind.FACTORS, factors))
    if factors[-1].core.is_mark("|"):
        return _evaluated(s, joined(Kind.FACTORS, factors[:-1]), factors[-1])
    terms, rest = _juxtaposed(s, factors)
    while rest:
        sign = rest[0].text
        following, rest = _juxtaposed(s, rest[1:])
        left = _multiplied(s, terms)
        if sign in s.scope.usage.operators:
            raise Unsupported(f"{sign} has a meaning of its own here")
        if sign in ("/", r"\div"):
            cut = len(following)
            if cut > 1:
                cut = s.choose(f"reach of the / before {len(rest)} more", cut, 1)
            terms = [s.make(build.divide, left, _multiplied(s, following[:cut])), *following[cut:]]
        elif sign in (r"\odot", r"\circ"):
            pair = s.alike(left, _multiplied(s, following))
            if pair[0].shape.is_scalar and sign == r"\circ":
                raise Unsupported("a composition of functions is not read")
            terms = [s.make(partial(build.call, Function.HADAMARD), *pair)]
        elif sign == r"\bmod":
            terms = [s.make(build.modulo, left, _multiplied(s, following))]
        elif sign not in _TIMES:
            raise Unsupported(f"{sign} is not read")
        elif _is_column(s, left) and _is_column(s, right := _multiplied(s, following)):
            if sign != r"\cdot":
                raise Unsupported(f"{sign} between two vectors is not read")
            terms = [s.make(build.inner, *s.alike(left, right))]
        else:
            terms += following
    return _multiplied(s, terms)


def _repeated_indices(s: Session, factors: Factors) -> list[Name]:
    """The free indices that stand in two factors."""
    if any(map(is_binder, factors)):
        return []
    counts = Counter(index for factor in factors for index in _indices(factor))
    return [Name(index) for index, count in counts.items() if count == 2 and index not in s.locals]


def _indices(factor: Syntax) -> list[str]:
    scripts = (node.parts[1] for node in factor.walk() if node.kind is Kind.SUB)
    letters = (
        node.text for script in scripts for node in script.walk() if node.kind is Kind.LETTER
    )
    return list(dict.fromkeys(letter for letter in letters if letter in _SUMMED_LETTERS))


def _is_column(s: Session, term: Term) -> bool:
    shape = s.shape(term)
    return shape.is_vector and shape.columns == ONE


def _multiplied(s: Session, terms: list[Term]) -> Term:
    arrays = [at for at, term in enumerate(terms) if not term.shape.is_scalar]
    for at, after in pairwise(arrays):
        if isinstance(first := terms[at], Transpose) and terms[after] in s.tuples:
            # (1, 2)^T (3, 4) is an inner product.
            terms[at] = (
                first.operand
                if isinstance(first.operand, Matrix) and first.shape.columns == ONE
                else first
            )
        if terms[at] in s.tuples and s.shape(terms[after]).rows != ONE:
            terms[at] = Transpose(terms[at])
        if ONE not in (s.size(terms[at].shape.columns), s.size(terms[after].shape.rows)):
            s.unify(terms[at].shape.columns, terms[after].shape.rows)
    result = s.make(build.multiply, *terms)
    if len(arrays) == 1 and terms[arrays[0]] in s.tuples:
        s.tuples.add(result)
    return result


def _evaluated(s: Session, body: Syntax, bar: Syntax) -> Term:
    """`F(x)\\big|_a^b` and `f|_{x = a}`."""
    _, below, above = bar.scripts
    if below is None:
        raise Unsupported("the bar does not say where")
    name = name_of(below.parts[0]) if below.kind is Kind.RELATION else None
    if name is None:
        names = [n for n in mentions(body) if n.letter not in ("e", r"\pi")]
        name = names[0] if len(names) == 1 else Name("x")
    ends = [end.parts[-1] if end.kind is Kind.RELATION else end for end in (above, below) if end]
    if name not in s.survey.names or below.kind is Kind.LIST:
        raise Unsupported("the bar does not say which variable it sets")
    values = []
    for end in ends:
        with s.binding({name.single.key: s.term(end)}):
            values.append(s.term(body))
    return values[0] if len(values) == 1 else s.make(build.subtract, *values)


def _juxtaposed(s: Session, factors: Factors) -> tuple[list[Term], Factors]:
    terms = []
    while factors and not factors[0].is_mark(*_INFIX):
        term, taken = _first(s, factors)
        terms.append(term)
        factors = factors[taken:]
    if not terms:
        raise Unsupported("an operator has nothing to act on")
    return terms, factors


def _until(factors: Factors, stops: Callable[[Syntax], object]) -> Factors:
    return factors[: next((at for at, f in enumerate(factors) if at and stops(f)), len(factors))]


def _first(s: Session, factors: Factors) -> tuple[Term, int]:
    """The term that the run begins with, and how many factors it takes."""
    head, rest = factors[0], factors[1:]
    following = rest[0] if rest else None
    if known := _known_product(s, factors):
        return expand(s, known, known.name), len(known.factors)
    if is_binder(head):
        term, taken = binders.bind(s, head, rest)
        return term, taken + 1
    if following is not None and _is_a_segment(s, head, following):
        length = Symbol("".join(sorted(head.text + following.core.text)))
        power = following.scripts[2]
        return length if power is None else s.raised(length, power), 2
    if head.text == "d" and rest and s.survey.varied is not None and not s.expanding:
        operand, taken = _first(s, rest) if rest[0].core.kind is Kind.WORD else (s.term(rest[0]), 1)
        return differentials.differential_of(s, operand, s.survey.varied), taken + 1
    if following is not None and (distance := _distance(s, head, following)):
        return distance, 2
    if _is_hessian(s, head, rest):
        return _derivative(s, derivatives.Differential((), order=2), rest)
    if operator := derivatives.differential(head):
        return _derivative(s, operator, rest)
    if word := functions.known_function(s, head, following):
        return _function(s, word, head, rest)
    if (
        following is not None
        and (applied := applications.application(s, head, following)) is not None
    ):
        return applied, 2
    if head.kind is Kind.NUMERAL and following is not None:
        if following.core.kind is Kind.NUMERAL and following.core.face is Face.PLAIN:
            raise Unsupported("two numerals stand side by side")
        digits = [part.text for part in following.parts if part.text.isdigit()]
        proper = (
            following.kind is Kind.FRACTION and len(digits) == 2 and int(digits[0]) < int(digits[1])
        )
        if (
            proper
            and head.text.isdigit()
            and s.choose(f"mixed number at {head.start}", True, False)
        ):
            return s.make(build.add, s.term(head), s.term(following)), 2
    if (
        head.kind is Kind.LETTER
        and head.text in (r"\Delta", "d")
        and following
        and name_of(following)
    ):
        if (
            head.text == r"\Delta"
            and (changed := s.term(following))
            and isinstance(changed, Symbol)
        ):
            s.doubt(f"Δ{changed.name} is taken for one symbol")
            s.symbols[name := rf"\Delta {changed.name}"] = Name(r"\delta", label=changed.name)
            return Symbol(name, changed.shape), 2
        if head.text == r"\Delta" or head.face is Face.UPRIGHT:
            raise Unsupported("a difference or differential is not read")
        if not is_known(s, Name("d")):
            s.doubt("d may mark a differential")
    return s.term(head), 1


def _is_a_segment(s: Session, head: Syntax, following: Syntax) -> bool:
    """In geometry `AB` is one length."""
    ends = head, following.scripts[0]
    are_points = all(
        e.kind is Kind.LETTER and e.text.isupper() and e.face is Face.PLAIN for e in ends
    )
    return s.scope.usage.geometry and are_points and following.scripts[1] is None


def _distance(s: Session, head: Syntax, following: Syntax) -> Term | None:
    """`AB`, where A and B are points with coordinates."""
    names = [name for name in map(name_of, (head, following)) if name and name.is_capital]
    bodies = [binding.body for name in names if (binding := binding_of(s, name))]
    if len(bodies) < 2 or not all(b.text == "()" and b.parts[0].kind is Kind.LIST for b in bodies):
        return None
    s.doubt("two points side by side are taken for their distance")
    return s.call(
        Function.NORM_2, s.make(build.subtract, *s.alike(s.term(head), s.term(following)))
    )


def _is_hessian(s: Session, head: Syntax, rest: Factors) -> bool:
    """`H f(x)`, where H is nothing else and f is defined."""
    is_free = head.kind is Kind.LETTER and head.text == "H" and len(rest) > 1
    is_free = is_free and not is_known(s, Name("H", head.face))
    return is_free and applications.is_defined(s, rest[0]) and is_bracket(rest[1])


def _known_product(s: Session, factors: Factors) -> Binding | None:
    """A product such as ZᵀZ, whose value the author has given."""
    name = name_of(factors[0].core) if len(factors) > 1 else None
    for binding in s.scope.latest(Binding, name) if name else ():
        if binding.factors and factors[: len(binding.factors)] == binding.factors:
            shadowed = any(n.key in s.locals for f in binding.factors for n in mentions(f))
            return binding if binding.standing is Standing.FIRM and not shadowed else None
    return None


def _derivative(s: Session, operator: derivatives.Differential, rest: Factors) -> tuple[Term, int]:
    if operator.operand:
        point = rest[0] if rest and rest[0].kind is Kind.FENCE and rest[0].text == "()" else None
        if point is None or len(operator.operand) > 1 or not name_of(operator.operand[0]):
            return derivatives.differentiate(s, operator, operator.operand), 1
        # In df/dx (x) the bracket holds a point; in df/dx (a + b) it may be a factor.
        simple = all(head_of(item) or not mentions(item) for item in point.parts[0].items)
        if not simple:
            s.doubt("the bracket after the derivative may hold a point")
            return derivatives.differentiate(s, operator, operator.operand), 1
        return derivatives.differentiate(s, operator, (*operator.operand, point)), 2
    if not rest:
        raise Unsupported("a derivative has nothing to act on")
    far = rest if any(map(is_binder, rest[:2])) else _until(rest, lambda f: f.is_mark(*_TIMES))
    applied = len(rest) > 1 and name_of(rest[0]) and is_bracket(rest[1].scripts[0])
    if applied and applications.is_function(s, rest[0], rest[1].scripts[0]):
        if rest[1].kind is Kind.SUP and not operator.variables:
            inside = derivatives.differentiate(s, operator, (rest[0], rest[1].parts[0]))
            return s.raised(inside, rest[1].parts[1]), 3
        reaches = [2, len(far), len(rest)]
    elif is_bracket(rest[0]) or (
        not operator.variables and not operator.has_layout and applications.is_defined(s, rest[0])
    ):
        reaches = [len(far), 1, len(rest)] if operator.variables else [1, len(far)]
    else:
        reaches = [len(far), len(rest)]
    reach = s.choose(f"reach of the derivative at {rest[0].start}", *dict.fromkeys(reaches))
    return derivatives.differentiate(s, operator, rest[:reach]), reach + 1


def _function(s: Session, word: str, head: Syntax, rest: Factors) -> tuple[Term, int]:
    _, below, above = head.scripts
    if word == "indicator":
        condition = below or rest[0]
        return build.indicator(s.statement(unbracketed(condition))), 1 if below else 2
    if not rest:
        raise Unsupported(f"{word} has nothing to act on")
    base, _, power = rest[0].scripts
    inverted = above is not None and above.kind is Kind.SIGNED
    if is_bracket(base) and not functions.has_term(s, word, below, inverted, base.parts[0]):
        term = opaque.atom(s, joined(Kind.FACTORS, [head, base]), like=word in functions.LINEAR)
        return term if power is None else s.raised(term, power), 2
    if word == "expectation" and s.survey.has_several_laws:
        raise Unsupported("expectations under different laws are not read")
    if inverted:
        word, above = functions.inverse_of(word), None
    listed = is_bracket(base) and base.parts[0].kind is not Kind.GRID and rest[0].scripts[1] is None
    may_reach = word in ("ln", "log", "det") or (word == "expectation" and base.text == "()")
    # The brackets of E(X)^2 would be idle, were the square under the E.
    if listed and power is not None and may_reach and not name_of(base.parts[0]):
        listed = s.choose(f"{word} before a power", False, True)
    if listed:
        arguments, taken = [s.term(item) for item in base.parts[0].items], 1
    else:
        power, (argument, taken) = None, _bare_argument(s, word, rest)
        arguments = [argument]
    term = functions.call(s, word, arguments, below)
    for script in (above, power):
        term = term if script is None else s.raised(term, script)
    return term, taken + 1


def _bare_argument(s: Session, word: str, rest: Factors) -> tuple[Term, int]:
    """`\\cos 3\\theta \\sin x`, `\\ln \\det A`, `\\log g(z)`."""
    first, taken = _first(s, rest)
    if taken > 1 or (rest[0].kind is Kind.FRACTION and len(rest) == 1):
        return first, taken

    def ends(factor: Syntax) -> bool:
        core = factor.core
        return core.kind in (Kind.MARK, Kind.WORD) or (
            core.kind is Kind.LETTER and core.text == "d"
        )

    run = _until(rest, ends)
    is_one_word = all(a.end == b.start and b.kind is Kind.LETTER for a, b in pairwise(run))
    reaches = [len(run), len(run) if is_one_word else 1]
    if rest[len(run) : len(run) + 1] and rest[len(run)].is_mark("/") and len(run) + 2 == len(rest):
        reaches.append(len(rest))
    reach = s.choose(f"reach of {word} at {rest[0].start}", *dict.fromkeys(reaches))
    return (first if reach == 1 else product(s, rest[:reach])), reach
