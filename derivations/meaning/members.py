"""What an indexed name stands for: an entry, a row, a member of a family, or itself."""

from dataclasses import replace
from functools import partial

from derivations.meaning import recurrences, symbols
from derivations.meaning.definitions import binding_in, binding_of, defined_value, expand
from derivations.meaning.entries import Array, Declaration
from derivations.meaning.names import Name, mentions
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.shaping import shape_of
from derivations.meaning.usage import likely_arrays
from derivations.notation.syntax import Face, Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import (
    Add,
    Entry,
    Function,
    Member,
    Number,
    Symbol,
    Term,
    Transpose,
    Unit,
)
from derivations.terms.shapes import ONE, Dim
from derivations.terms.walk import free_names


def index_term(s: Session, tree: Syntax) -> Term:
    s.survey.indices.update(mentions(tree) if tree.kind is not Kind.FACTORS else ())
    index = s.term(tree)
    if not index.shape.is_scalar:
        raise Unsupported("a subscript is no index")
    s.counters.update(free_names(index))
    return index


def indexed(s: Session, name: Name) -> Term:
    indices = [index_term(s, tree) for tree in name.indices]
    numbers = [dim.fixed for dim in map(build.as_dim, indices) if dim and dim.fixed is not None]
    if len(numbers) == len(indices) and min(numbers) >= 0:
        name = replace(name, indices=tuple(Syntax(Kind.NUMERAL, str(n)) for n in numbers))
    declared = s.scope.declaration(name)
    is_local = name.whole.key in s.locals or name.whole.twin.key in s.locals
    if not is_local and (defined := defined_value(s, name)):
        return defined
    if not is_local and (defined := _for_one_example(s, name)):
        return defined
    if not is_local and (defined := recurrences.unrolled(s, name, indices[0])):
        return defined
    is_delta = (
        name.key == r"\delta"
        and len(indices) == 2
        and not s.scope.declaration(name.whole)
        and not declared
    )
    if is_delta and s.choose("Kronecker's delta", True, False):
        return build.indicator(build.equal(*indices))
    if declared and declared.special:
        return special(s, declared.special, indices[0], symbols.value(s, Name("x")))
    if declared and declared.basis:
        return Unit(s.loose_size(), indices[0])
    if (row := _row(s, name, declared, indices)) is not None:
        return row
    if (whole := _whole(s, name, declared)) is not None:
        return entry(s, whole, name.stem, name.indices)
    if listed := _listed_members(s, name):
        return s.make(build.entry, s.make(build.column, *listed), indices[0])
    others = [other for other in s.survey.names if other.key == name.key and other.indices]
    if name.is_numbered and all(other.is_numbered for other in others):
        return symbols.free_symbol(s, name)
    spelt = s.spelt(replace(name.whole, mark=name.mark + "{}" * s.survey.has_whole(name)), name)
    for place, index in enumerate(indices):
        if isinstance(index, Symbol) and index.name in s.ranges:
            low, high = s.ranges[index.name]
            if low == build.number(1) and (count := build.as_dim(high)):
                s.lengths.append((Dim.of(f"?members {place} of {spelt}"), count))
    return Member(spelt, tuple(indices), shape_of(s, name, spelt))


def _for_one_example(s: Session, name: Name) -> Term | None:
    """After the model `y = a + b x + \\epsilon`, the member `y_i` is `a + b x_i + \\epsilon_i`.

    So too for a prediction ŷ. But the y_i of a line `y = a + b x` are data, and need not lie on it.
    """
    model = binding_in(s.scope, replace(s.setting, weak=True), s.survey, name.whole)
    if model is None or model.parameters or model.is_value or not s.setting.definitions:
        return None
    if not (model.noise or name.accents):
        return None
    stems = {other.stem for other in mentions(model.body)}
    families = [
        x.whole
        for x in s.survey.names
        if x.stem in stems
        and len(x.indices) == len(name.indices)
        and x.indices[0].kind is name.indices[0].kind
    ]
    families += [
        x for x in mentions(model.body) if x == model.noise or (x.letter == "x" and not x.indices)
    ]
    inputs = [replace(x, indices=name.indices) for x in dict.fromkeys(families)]
    if not inputs or model in s.expanding or not s.choose(f"{name.stem} by example", False, True):
        return None
    with s.binding({x.whole.key: symbols.value(s, x) for x in inputs}):
        return expand(s, model, name.whole)


def special(s: Session, family: Function, degree: Term, argument: Term) -> Term:
    s.arguments |= free_names(degree) | free_names(argument)
    return s.make(partial(build.call, family), degree, argument)


def _listed_members(s: Session, name: Name) -> list[Term]:
    """The values of `x_1`, `x_2`, …, where the author gave them one by one."""
    members: list[Term] = []
    while len(name.indices) == 1 and not name.is_numbered:
        member = replace(name, indices=(Syntax(Kind.NUMERAL, str(len(members) + 1)),))
        if not (binding := binding_of(s, member)) or not binding.is_value:
            break
        members.append(expand(s, binding, member))
    return members if len(members) > 1 and all(m.shape.is_scalar for m in members) else []


def _array_named(s: Session, *candidates: Name) -> Term | None:
    """The first of these names that is a vector or a matrix here."""
    for name in candidates:
        declared = s.scope.declaration(name)
        present = name.key in s.locals or name in s.survey.names
        if present or (declared and declared.array) or binding_of(s, name):
            if declared and declared.function:
                continue
            term = symbols.value(s, name)
            if not term.shape.is_scalar:
                return term
    return None


def _row(s: Session, name: Name, declared: Declaration | None, indices: list[Term]) -> Term | None:
    """`x_n` as a row of X: where the text says so, or by custom where both are in the claim."""
    if len(indices) != 1:
        return None
    if declared and (stated := declared.rows_of or declared.columns_of):
        matrix, as_row = symbols.value(s, stated), declared.rows_of is not None
    else:
        capital = name.whole.in_case(capital=True)
        present = [other for other in (capital, capital.twin) if other in s.survey.names]
        if name.is_capital or not present or (found := _array_named(s, *present)) is None:
            return None
        usual = likely_arrays(s.scope.usage, name, among_arrays=True)[0]
        if (declared.array if declared and declared.array else usual) is not Array.VECTOR:
            return None
        if found.shape.is_vector:
            return None
        matrix, as_row = found, True
        if not {name.stem, capital.stem} <= s.scope.usage.rows:
            as_row = s.choose(f"rows or columns of {capital.stem}", True, False)
            s.doubt(f"it is not said that the {name.stem} are the rows of {capital.stem}")
    matrix = Transpose(matrix) if as_row else matrix
    place = _place(s, name.stem, indices[0], matrix.shape.columns)
    return s.make(build.multiply, matrix, Unit(matrix.shape.columns, place))


def _whole(s: Session, name: Name, declared: Declaration | None) -> Term | None:
    """The vector or matrix of which an indexed name is an entry."""
    if name.face is not Face.PLAIN or (declared and declared.array not in (None, Array.SCALAR)):
        return None
    candidates = [name.whole, name.whole.twin]
    if len(name.indices) == 2 and not name.is_capital:
        candidates = [other.in_case(capital=True) for other in candidates]
    if (whole := _array_named(s, *candidates)) is None:
        return None
    digits = name.is_numbered and len(name.indices[0].text) == 2 and not whole.shape.is_vector
    if len(name.indices) != (1 if whole.shape.is_vector or digits else 2):
        return None
    usual = likely_arrays(s.scope.usage, name, s.survey.has_arrays)[0]
    order = (True, False) if usual is Array.SCALAR else (False, True)
    s.symbols.setdefault(f"entries of {name.stem}", name)
    return whole if s.guess(f"entries of {name.stem}", order) else None


def _place(s: Session, stem: str, index: Term, length: Dim) -> Term:
    """An index as counted from 1. Its range hints at the length, if that was left open."""
    origin = 1
    low, high = (
        s.ranges.get(index.name, (index, index)) if isinstance(index, Symbol) else (index, index)
    )
    if stem in s.scope.usage.from_zero and not any(n[0] == "?" for n in free_names(high)):
        origins = (0, 1) if s.scope.usage.from_zero[stem] == s.scope.section else (1, 0)
        origin = 0 if low == build.number(0) else s.choose(f"first index of {stem}", *origins)
    if (isinstance(high, Number) or high is not index) and (last := build.as_dim(high)):
        s.lengths.append((length, last.plus(ONE, 1 - origin)))
    if origin == 1:
        return index
    return (
        build.number(index.value + 1)
        if isinstance(index, Number)
        else Add((index, build.number(1)))
    )


def entry(s: Session, whole: Term, stem: str, scripts: tuple[Syntax, ...]) -> Term:
    shape = s.shape(whole)
    if not shape.is_vector and len(scripts) == 1 and len(scripts[0].text) == 2:
        scripts = tuple(Syntax(Kind.NUMERAL, digit) for digit in scripts[0].text if digit.isdigit())
    sides = [side for side in shape if side != ONE]
    if len(sides) != len(scripts):
        raise Unsupported(f"a {shape} array has {len(scripts)} indices")
    places = [_place(s, stem, index_term(s, t), n) for t, n in zip(scripts, sides, strict=True)]
    return s.make(build.entry, whole, *places) if len(places) == 1 else Entry(whole, *places)
