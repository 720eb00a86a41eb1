"""What a name stands for: a local, a definition, a constant, or itself."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.meaning import attributes, members, numerals
from derivations.meaning.names import Name, mentions, syntax_of, with_symbols
from derivations.meaning.scope import Array, Binding, Declaration, Scope, Standing
from derivations.meaning.session import Session, Setting, Survey, Unsupported
from derivations.meaning.usage import likely_arrays
from derivations.notation.parser import parse
from derivations.notation.syntax import Face, Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import (
    Apply,
    Constant,
    Identity,
    Named,
    Symbol,
    Term,
)
from derivations.terms.shapes import SCALAR, Dim, Shape
from derivations.terms.walk import free_names

ALL_PLAIN = "all plain small letters are scalars"
_MAX_DEFINITION_DEPTH = 24
_MEAN = parse(r"\frac{1}{n} \sum_{i=1}^{n} x")
_CONSTANTS = {r"\pi": Constant(Named.PI), "e": Constant(Named.E)}


def binding_in(scope: Scope, setting: Setting, survey: Survey, name: Name) -> Binding | None:
    """The definition or value of a name that this attempt uses."""
    if setting.unbound and name.single == setting.unbound.single:
        return None
    for binding in scope.bindings(name):
        if binding.wrong and not setting.wrong:
            continue
        noise = None if setting.weak or survey.has_moments else binding.noise
        # In a derivative in the parameters of a model, its y is data.
        seen = survey.goal if {*survey.variables} & {*mentions(binding.body)} else survey.names
        if noise and not any(other.letter == noise.letter for other in seen):
            return None
        if binding.is_value and binding.standing is Standing.WEAK:
            # An old value says nothing about a formula in that name, but may explain a number.
            if survey.gives_a_number and (setting.weak or binding.data_set):
                return binding
        elif binding.standing is Standing.WEAK and not setting.weak:
            return None
        elif setting.definitions or binding.is_value:
            return binding
    return None


def binding_of(s: Session, name: Name) -> Binding | None:
    binding = binding_in(s.scope, s.setting, s.survey, name)
    # In E(w*), the definition of w* may itself use E.
    depth = 2 if binding and binding.parameters else 1
    return None if binding and s.expanding.count(binding) >= depth else binding


def is_known(s: Session, name: Name) -> bool:
    return bool(name.single.key in s.locals or s.scope.declaration(name) or binding_of(s, name))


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
    if name in s.survey.indices or (_is_plain(name) and s.guess(ALL_PLAIN, (False, True))):
        return name
    if name.indices and name.face is Face.PLAIN and not is_known(s, twin):
        return name
    if is_known(s, twin) or (name.face is Face.PLAIN and twin in s.survey.names):
        return s.choose(f"typeface of {name.stem}", twin, name)
    return name


def dimension(s: Session, tree: Syntax) -> Dim:
    s.survey.indices.update(mentions(tree))
    size = s.term(tree)
    if build.as_dim(size) is None:
        # A letter that once had a formula is here a size again.
        with s.binding({name.single.key: Symbol(s.spelt(name.single)) for name in mentions(tree)}):
            size = s.term(tree)
    if (dim := build.as_dim(size)) is None or (dim.fixed is not None and dim.fixed < 1):
        raise Unsupported("a size is no whole number or sum of names")
    s.counters.update(free_names(size))
    return dim


def _is_plain(name: Name) -> bool:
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
    is_old = declared and declared.section < s.scope.section and _is_plain(name)
    if declared and declared.array and not (is_old and s.guess(ALL_PLAIN, (False, True))):
        array = declared.array
        sized = bool(declared.sizes) and not _is_resized(s, declared)
        if sized or array is Array.SCALAR:
            s.shaped.add(spelt)
        if sized:
            with s.binding({}):
                s.locals = {}
                return Shape(*(dimension(s, size) for size in declared.sizes))
    elif name.face is Face.SCRIPT or (_is_plain(name) and s.guess(ALL_PLAIN, (False, True))):
        array = Array.SCALAR
    elif name in s.survey.scalars and name.face is Face.PLAIN:
        array = s.guess(spelt, (Array.SCALAR, Array.VECTOR))
    else:
        array = s.guess(spelt, likely_arrays(s.scope.usage, name, s.survey.has_arrays))
    rows, columns = Dim.of(f"?{spelt}"), Dim.of(f"?{spelt} across")
    shapes = {Array.VECTOR: Shape(rows), Array.MATRIX: Shape(rows, columns)}
    return SCALAR if array is Array.SCALAR else shapes.get(array, Shape(rows, rows))


def _holds_at(s: Session, binding: Binding, form: Syntax, arguments: Sequence[Term]) -> bool:
    """`D(P, Q) = \\sum p \\ln(p/q)` says nothing of `D(Q, P)`."""
    own = [parameter.single.stem for parameter in binding.parameters]
    given = [argument.name if isinstance(argument, Symbol) else "" for argument in arguments]
    if not arguments or given == own or len(mentions(form)) < 2:
        return True
    names = (name for parameter in binding.parameters for name in (parameter, parameter.twin))
    return any(s.scope.leads_to(form, name, any_member=True) for name in names)


def spread(s: Session, arguments: Sequence[Term], count: int) -> Sequence[Term]:
    """A function of several numbers may be taken at one vector, or at 0."""
    if len(arguments) != 1 or count < 2:
        return arguments
    [point] = arguments
    if not point.shape.is_vector:
        return [point] * count if point == build.number(0) else arguments
    s.unify(point.shape.rows, Dim.of(count))
    return [s.make(build.entry, point, build.number(at)) for at in range(1, count + 1)]


def expand(s: Session, binding: Binding, name: Name, arguments: Sequence[Term] = ()) -> Term:
    """The body of a definition. Without arguments its parameters stand for themselves."""
    if len(s.expanding) >= _MAX_DEFINITION_DEPTH:
        raise Unsupported(f"definitions are nested more than {_MAX_DEFINITION_DEPTH} deep")
    arguments = spread(s, arguments, len(binding.parameters))
    if arguments and len(arguments) != len(binding.parameters):
        raise Unsupported(f"{name.stem} was defined with another number of arguments")
    values = {p.single.key: a for p, a in zip(binding.parameters, arguments, strict=False)}
    if not all(numerals.meets(bound, values) for bound in binding.domain):
        raise Unsupported(f"{name.stem} is taken outside the range for which it was given")
    if binding.name.single != name.single:
        for pattern, index in zip(binding.name.indices, name.indices, strict=True):
            if pattern.kind is not Kind.LETTER:
                raise Unsupported(f"{name.stem} is defined by a recurrence")
            values[pattern.text] = s.term(index)
    if not binding.general and set(s.survey.variables) & set(mentions(binding.body)) - {name}:
        earlier = {other for other in mentions(binding.body) if other.key == name.key}
        if earlier.isdisjoint(s.survey.variables) and not any(o.is_numbered for o in earlier):
            raise Unsupported(f"the earlier members of {name.stem} vary too")
    s.used[binding] = None
    body = binding.body
    if binding.printed is not None:
        body = s.choose("a value or its printed rounding", body, binding.printed)
    else:
        forms = filter(None, (binding.restated, body))
        usable = [form for form in forms if _holds_at(s, binding, form, arguments)]
        if not usable:
            raise Unsupported(f"it is not said how {name.stem} depends on its arguments")
        body = s.choose(f"form of {name.stem}", *usable) if usable[1:] else usable[0]
    s.expanding.append(binding)
    try:
        with s.binding(values):
            return s.term(body)
    finally:
        s.expanding.pop()


def defined_value(s: Session, name: Name, arguments: Sequence[Term] = ()) -> Term | None:
    """None also for a name whose definition has no term: it then stands for itself."""
    if not s.setting.definitions and name in s.survey.dependents:
        return None
    if not s.setting.definitions and (hidden := s.scope.binding(name)) and not hidden.is_value:
        # Left as a symbol it would pass for a constant under d/dx, ∫ or E.
        bound = [s.symbols.get(key, Name(key)) for key in s.locals if key[0] != "?"]
        varies = not arguments and any(
            s.scope.leads_to(hidden.body, other.whole, any_member=True)
            for other in (*bound, *s.survey.variables)
        )
        is_a_family = name.indices and not s.survey.variables
        if not hidden.noise and (varies or s.survey.has_moments) and not is_a_family:
            raise Unsupported(f"{name.stem} cannot stand for itself here")
    try:
        if (binding := binding_of(s, name)) is None:
            return None
        return expand(s, _for_these(s, binding, arguments), name, arguments)
    except Unsupported as reason:
        s.doubt(f"the definition of {name.stem} could not be used: {reason}", is_a_gap=True)
        return None


def _for_these(s: Session, newest: Binding, arguments: Sequence[Term]) -> Binding:
    """`\\mathrm{Bias}(\\hat f)` and `\\mathrm{Bias}(\\hat\\theta)` may each have a definition."""
    if all(parameter.is_simple for parameter in newest.parameters):
        return newest
    given = [argument.name for argument in arguments if isinstance(argument, Symbol)]
    right = (b for b in s.scope.bindings(newest.name) if not b.wrong and b not in s.expanding)
    return next((b for b in right if [p.single.stem for p in b.parameters] == given), newest)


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
    return _mean(s, name) or free_symbol(s, name)


def free_symbol(s: Session, name: Name) -> Term:
    spelt = s.spelt(name.single, name)
    shape = shape_of(s, name, spelt)
    plain = replace(name, accents=())
    if name.accents == (r"\bar",) and any(x.whole == plain for x in s.survey.variables):
        raise Unsupported(f"it is not said how {spelt} depends on {plain.stem}")
    if variables := s.survey.dependents.pop(name, None):
        # It is taken out meanwhile, so that a circle of dependences ends.
        arguments = tuple(value(s, variable) for variable in variables)
        s.survey.dependents[name] = variables
        return Apply(spelt, arguments, shape)
    return Symbol(spelt, shape)


def _mean(s: Session, name: Name) -> Term | None:
    """An undefined `\\bar x` beside a sum of the `x_i` is their mean, by custom."""
    plain = replace(name, accents=())
    if name.accents != (r"\bar",) or s.survey.count is None or s.scope.declaration(name):
        return None
    if (caveat := s.scope.caveat(name)) and attributes.OTHER_MEANS.search(caveat.words):
        return None
    members = (other for other in s.survey.names if other.whole == plain)
    if not any(len(member.indices) == 1 for member in members):
        return None
    if not s.choose(f"{name.stem} as a mean", True, False):
        return None
    s.doubt(f"it is not said by a formula that {name.stem} is the mean")
    member = syntax_of(replace(plain, indices=(Syntax(Kind.LETTER, "i"),)))
    return s.term(with_symbols(_MEAN, {"x": member, "n": s.survey.count}))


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
    if declared and declared.function and declared.free:
        s.declared.add(spelt)
    arrays = likely_arrays(s.scope.usage, name, among_arrays=False)
    array = s.guess(spelt, (*arrays, Array.VECTOR))
    shape = SCALAR if array is Array.SCALAR else Shape.of(f"?{spelt}")
    return Apply(spelt, (*hidden, *arguments), shape)
