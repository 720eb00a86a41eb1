"""What a name stands for: a local, a definition, a constant, or itself."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.meaning import members
from derivations.meaning.customs import customary
from derivations.meaning.definitions import binding_of, defined_value, is_known
from derivations.meaning.entries import Array
from derivations.meaning.names import Name
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.shaping import ALL_PLAIN, dimension, is_plain, shape_of
from derivations.meaning.usage import likely_arrays
from derivations.notation.syntax import Face
from derivations.terms.nodes import (
    Apply,
    Constant,
    Identity,
    Named,
    Symbol,
    Term,
)
from derivations.terms.shapes import SCALAR, Shape

_CONSTANTS = {r"\pi": Constant(Named.PI), "e": Constant(Named.E)}


def in_its_typeface(s: Session, name: Name) -> Name:
    """Typefaces of one letter are one symbol, unless the text uses them apart."""
    twin = name.twin
    if twin == name or is_known(s, name):
        return name
    if name.stem in s.scope.usage.apart:
        if name.is_capital and is_known(s, twin):
            return s.choose(f"typeface of {name.stem}", twin, name)
        is_a_slip = name.is_capital and name.face is Face.PLAIN and twin in s.survey.names
        return s.choose(f"typeface of {name.stem}", name, twin) if is_a_slip else name
    if name in s.survey.indices or (is_plain(name) and s.guess(ALL_PLAIN, (False, True))):
        return name
    if name.indices and name.face is Face.PLAIN and not is_known(s, twin):
        return name
    if is_known(s, twin) or (name.face is Face.PLAIN and twin in s.survey.names):
        return s.choose(f"typeface of {name.stem}", twin, name)
    return name


def value(s: Session, name: Name) -> Term:
    name = in_its_typeface(s, name)
    if (local := s.locals.get(name.single.key)) is not None:
        return local
    if name.indices and not _is_identity(s, name):
        return members.indexed(s, name)
    is_an_index = name in s.survey.indices and (known := binding_of(s, name)) and known.parameters
    if not is_an_index and (defined := defined_value(s, name)):
        return defined
    declared = s.scope.declaration(name)
    if _is_identity(s, name):
        return Identity(dimension(s, name.indices[0]) if name.indices else s.loose_size())
    is_a_variable = (
        name in s.survey.variables or s.scope.binding(name) or (declared and declared.array)
    )
    if name.key in _CONSTANTS and not is_a_variable:
        if s.scope.caveat(name):
            s.doubt(f"{name.key} may not be the constant")
        return _CONSTANTS[name.key]
    if name.face is Face.DOUBLE:
        raise Unsupported("it is about sets")
    return customary(s, name) or free_symbol(s, name)


def free_symbol(s: Session, name: Name) -> Term:
    spelt = s.spelt(name.single, name)
    shape = shape_of(s, name, spelt)
    plain = replace(name, accents=()) if name.accents == (r"\bar",) else None
    if plain and any(x.whole == plain for x in s.survey.variables):
        raise Unsupported(f"it is not said how {spelt} depends on {plain.stem}")
    if variables := s.survey.dependents.pop(name, None):
        # It is taken out meanwhile, so that a circle of dependences ends.
        arguments = tuple(value(s, variable) for variable in variables)
        s.survey.dependents[name] = variables
        return Apply(spelt, arguments, shape)
    return Symbol(spelt, shape)


def _is_identity(s: Session, name: Name) -> bool:
    if name.letter != "I" or name.accents or name.mark or len(name.indices) > 1:
        return False
    declared = s.scope.declaration(name)
    return not (declared and declared.array is Array.SCALAR) and not s.scope.binding(name)


def apply(s: Session, name: Name, arguments: Sequence[Term]) -> Term:
    name = in_its_typeface(s, name)
    declared = s.scope.declaration(name)
    binding = binding_of(s, name)
    if binding and binding.parameters and (defined := defined_value(s, name, arguments)):
        return defined
    if declared and declared.special and len(name.indices) == len(arguments) == 1:
        return members.special(
            s, declared.special, members.index_term(s, name.indices[0]), arguments[0]
        )
    hidden = [] if name.is_numbered else [members.index_term(s, index) for index in name.indices]
    hidden += [local for key, local in s.locals.items() if key in name.label.split(",")]
    function = name.single if name.is_numbered else name.whole
    spelt = s.spelt(function, name)
    names = [argument.name for argument in arguments if isinstance(argument, Symbol)]
    if (
        s.survey.has_moments
        and r"\hat" in name.accents
        and len(names) == len(arguments)
        and not s.locals
    ):
        # Under an expectation it is the fitted function that is random, and not its argument.
        s.symbols[value := f"{spelt}({', '.join(names)})"] = name
        return Symbol(value)
    if declared and declared.function and declared.free:
        s.declared.add(spelt)
    arrays = likely_arrays(s.scope.usage, name, among_arrays=False)
    array = s.guess(spelt, (*arrays, Array.VECTOR))
    shape = SCALAR if array is Array.SCALAR else Shape.of(f"?{spelt}")
    return Apply(spelt, (*hidden, *arguments), shape)
