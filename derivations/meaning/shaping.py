"""The shape of a symbol: as it was declared, or else as its use suggests."""

from derivations.meaning.entries import Array, Declaration, Standing
from derivations.meaning.names import Name, mentions
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.usage import likely_arrays
from derivations.notation.syntax import Face, Syntax
from derivations.terms import build
from derivations.terms.nodes import (
    Number,
    Power,
    Symbol,
)
from derivations.terms.shapes import SCALAR, Dim, Shape
from derivations.terms.walk import free_names

_HIGHEST_POWER = 100
ALL_PLAIN = "all plain small letters are scalars"


def dimension(s: Session, tree: Syntax) -> Dim:
    s.survey.indices.update(mentions(tree))
    size = s.term(tree)
    match size:
        case Power(Number(base), Number(exponent)) if exponent in range(_HIGHEST_POWER):
            size = Number(base ** int(exponent))
    if build.as_dim(size) is None:
        # A letter that once had a formula is here a size again.
        with s.binding({name.single.key: Symbol(s.spelt(name.single)) for name in mentions(tree)}):
            size = s.term(tree)
    if (dim := build.as_dim(size)) is None or (dim.fixed is not None and dim.fixed < 1):
        raise Unsupported("a size is no whole number or sum of names")
    s.counters.update(free_names(size))
    return dim


def is_plain(name: Name) -> bool:
    return name.face is Face.PLAIN and not name.is_capital


def _is_resized(s: Session, declared: Declaration) -> bool:
    """A vector of an earlier section is often taken up again with another length."""
    section = declared.section if declared.sized_in is None else declared.sized_in
    is_old = len(declared.sizes) == 1 and section < s.scope.section
    return is_old and s.choose("lengths from earlier sections", True, False)


def shape_of(s: Session, name: Name, spelt: str) -> Shape:
    declared = s.scope.declaration(name)
    if declared and declared.free and declared.standing is Standing.FIRM:
        s.declared.add(spelt)
    if name.key in s.ranges or name in s.survey.indices:
        is_scalar = bool(declared and declared.array is Array.SCALAR)
        s.shaped.update([spelt] * is_scalar)
        return SCALAR
    is_old = declared and declared.section < s.scope.section and is_plain(name)
    if declared and declared.array and not (is_old and s.guess(ALL_PLAIN, (False, True))):
        array = declared.array
        sized = bool(declared.sizes) and not _is_resized(s, declared)
        if sized or array is Array.SCALAR:
            s.shaped.add(spelt)
        if sized:
            with s.binding({}):
                s.locals = {}
                return Shape(*(dimension(s, size) for size in declared.sizes))
    elif name.face is Face.SCRIPT or (is_plain(name) and s.guess(ALL_PLAIN, (False, True))):
        array = Array.SCALAR
    elif name in s.survey.scalars and name.face is Face.PLAIN:
        array = s.guess(spelt, (Array.SCALAR, Array.VECTOR))
    else:
        array = s.guess(spelt, likely_arrays(s.scope.usage, name, s.survey.has_arrays))
    rows, columns = Dim.of(f"?{spelt}"), Dim.of(f"?{spelt} across")
    shapes = {Array.VECTOR: Shape(rows), Array.MATRIX: Shape(rows, columns)}
    return SCALAR if array is Array.SCALAR else shapes.get(array, Shape(rows, rows))
